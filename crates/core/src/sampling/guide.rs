//! The odds by which a walk picks a square.
//!
//! A queen is best put where it takes the least from the later rows. So the odds of a square fall
//! with the *load* of its column and of its diagonals, which is the sum of the odds of the other
//! open squares on that line. A walk knows only how many those are. The guide knows what one of
//! them weighs on average at each step, and learns that from the density of queens with the most
//! entropy: the finite form of Simkin's queenon.

use super::lines::Lines;
use super::walk::Walk;

const ROUNDS_OF_SCALING: usize = 30;
/// The weights are worked out anew whenever one in so many of the empty rows has been filled.
const ROWS_PER_RENEWAL: usize = 64;

pub(super) struct Guide {
    /// The mean weight of an open square on each line.
    tables: Vec<Vec<f32>>,
    table_of_step: Vec<usize>,
}

impl Guide {
    pub(super) fn new(start: &Walk) -> Self {
        let rows: Vec<usize> = start.empty_rows.iter().rev().copied().collect();
        let factors = fit_density(start, &rows);
        let (mut tables, mut table_of_step) = (Vec::new(), Vec::new());
        while table_of_step.len() < rows.len() {
            let empty_rows = &rows[table_of_step.len()..];
            let steps = empty_rows.len().div_ceil(ROWS_PER_RENEWAL);
            table_of_step.extend(std::iter::repeat_n(tables.len(), steps));
            tables.push(mean_weights(start, &empty_rows[steps.div_ceil(2)..], &factors));
        }
        Self { tables, table_of_step }
    }

    /// The odds of an open square. They are finite and above zero, so no solution is missed.
    #[inline]
    pub(super) fn odds(&self, step: usize, walk: &Walk, row: usize, column: usize) -> f64 {
        let weights = &self.tables[self.table_of_step[step]];
        let load = |line: usize| f64::from(weights[line]) * f64::from(walk.open_on(line) - 1);
        let [_, column, up, down] = walk.lines.through(row, column);
        // A diagonal may stay empty, but a column must be filled. Its last square is all but sure.
        1.0 / ((1e-9 + load(column)) * (1.0 + load(up)) * (1.0 + load(down)))
    }
}

/// Calls `visit` with the lines of each square of `rows` that is open at the start.
fn for_each_square(start: &Walk, rows: &[usize], mut visit: impl FnMut([usize; 4])) {
    for &row in rows {
        start.open_columns(row).for_each(|column| visit(start.lines.through(row, column)));
    }
}

/// 1 for a line that may stay empty, and 0 for one that may not.
fn slack(lines: Lines, line: usize) -> f64 {
    f64::from(lines.diagonals().contains(&line))
}

/// A factor for each line, such that the density of a square is the product of its four. The
/// factor of a diagonal is the chance that it stays empty.
fn fit_density(start: &Walk, rows: &[usize]) -> Vec<f64> {
    let mut factors = vec![1.0; start.lines.count()];
    // Each kind of line in turn is scaled so that its chances add up to 1.
    for kind in (0..4).cycle().take(4 * ROUNDS_OF_SCALING) {
        let mut masses = vec![0.0; factors.len()];
        for_each_square(start, rows, |lines| masses[lines[kind]] += product(&factors, lines));
        for (line, mass) in masses.into_iter().enumerate().filter(|&(_, mass)| mass > 0.0) {
            factors[line] /= mass + slack(start.lines, line) * factors[line];
        }
    }
    factors
}

/// What an open square weighs on each line, on average, when only `rows` are empty.
fn mean_weights(start: &Walk, rows: &[usize], factors: &[f64]) -> Vec<f32> {
    let all_lines = 0..factors.len();
    let (mut masses, mut open) = (vec![0.0; factors.len()], vec![0.0; factors.len()]);
    let add = |sums: &mut [f64], [_, others @ ..]: [usize; 4], value: f64| {
        others.into_iter().for_each(|line| sums[line] += value);
    };
    for_each_square(start, rows, |lines| add(&mut masses, lines, product(factors, lines)));
    let chance_free = |line: usize| masses[line] + slack(start.lines, line) * factors[line];
    let mut free: Vec<f64> = all_lines.clone().map(chance_free).collect();
    free[..start.size()].fill(1.0);
    for_each_square(start, rows, |lines| add(&mut open, lines, product(&free, lines)));

    let weight = |line: usize| (masses[line] / factors[line]) / (open[line] / free[line]);
    // A line with no square left gives no number, and a board with no solution may give any.
    let tame = |weight: f64| if weight.is_nan() { 1.0 } else { weight.clamp(1e-6, 1e6) as f32 };
    all_lines.map(weight).map(tame).collect()
}

#[inline]
fn product(values: &[f64], [row, column, up, down]: [usize; 4]) -> f64 {
    values[row] * values[column] * values[up] * values[down]
}
