//! The colour split just as the formula states it.
//!
//! The tests hold the fast kernels to this, and those fall back on it when a count outgrows them.

use super::job::{Job, RowRun, SplitPlan};
use super::layout::{Fold, Layout, OpenSquares, PerColour};
use super::sets::{Lines, Set};
use crate::Subtotal;

/// The subtotal of one unit.
pub fn unit(plan: &dyn SplitPlan, unit: u64) -> Subtotal {
    let job = plan.job(unit);
    let sets = job.runs_of(unit).map(RowRun::sets);
    sum(plan.layout(), &job, sets.as_ref().map(Vec::as_slice))
}

/// The sum of the job's terms in which each colour has one of these sets of rows on the table
/// columns.
pub fn sum(layout: &Layout, job: &Job, rows: PerColour<&[Set]>) -> Subtotal {
    let cases: Vec<(Option<usize>, OpenSquares)> = match layout.marked_column {
        None => vec![(None, layout.open)],
        Some(_) => (0..layout.n).map(|row| (Some(row), layout.open_with_mark_in(row))).collect(),
    };
    let mut sum = Subtotal::zero(layout.marked_column.map_or(0, |_| layout.n));
    for (mark, open) in &cases {
        for &white in rows.white {
            for &black in rows.black {
                sum.add_in(*mark, terms(layout, open, job, PerColour { black, white }));
            }
        }
    }
    sum
}

/// The weighted sum, over every Co, of black's placements times white's.
pub fn terms(layout: &Layout, open: &OpenSquares, job: &Job, rows: PerColour<Set>) -> u128 {
    job.seams.boards(layout).map(|board| terms_on(&board, open, job, rows)).sum()
}

fn terms_on(layout: &Layout, open: &OpenSquares, job: &Job, rows: PerColour<Set>) -> u128 {
    let Layout { even_rows: even, odd_rows: odd, .. } = layout;
    let (ro, re) = (rows.black, even.all() ^ rows.white);
    let seed_columns = job.seed_columns(layout);
    let black = table(layout, open, even.lines(re), seed_columns.black, odd.lines(ro));
    let white =
        table(layout, open, odd.lines(odd.all() ^ ro), seed_columns.white, even.lines(rows.white));
    let term = |&(co, weight): &(Set, u32)| {
        let not_co = layout.table_columns.all() ^ co;
        u128::from(black[co.index()]) * u128::from(white[not_co.index()]) * u128::from(weight)
    };
    job.columns.iter().map(term).sum::<u128>() * u128::from(job.row_weights.of(rows))
}

/// For each set of table columns: in how many ways `seed_rows` fill `seed_columns` while
/// `table_rows` fill that set. The ways are counted one by one, so 64 bits last for centuries.
fn table(
    layout: &Layout,
    open: &OpenSquares,
    mut seed_rows: Vec<usize>,
    seed_columns: Set,
    mut table_rows: Vec<usize>,
) -> Vec<u64> {
    if layout.fold == Fold::Even {
        table_rows.append(&mut seed_rows);
    }
    let mut seed_squares = squares(layout, open, &seed_rows, &layout.seed_columns);
    seed_squares.iter_mut().for_each(|row| row.retain(|it| seed_columns.holds(it.columns)));
    let table_squares = squares(layout, open, &table_rows, &layout.table_columns);
    let mut ways = vec![0; layout.table_columns.all().index() + 1];
    place(&seed_squares, Taken::default(), &mut |seed| {
        let seed = Taken { columns: Set::EMPTY, ..seed };
        let safe = |row: &Vec<Taken>| row.iter().copied().filter(|&it| seed.allows(it)).collect();
        let safe_squares: Vec<Vec<Taken>> = table_squares.iter().map(safe).collect();
        place(&safe_squares, seed, &mut |all| ways[all.columns.index()] += 1);
    });
    ways
}

/// The lines that some queens take.
#[derive(Clone, Copy, Default)]
struct Taken {
    columns: Set,
    diagonals: [u64; 2],
}

impl Taken {
    #[inline]
    fn allows(self, other: Self) -> bool {
        let shared = |i: usize| self.diagonals[i] & other.diagonals[i];
        (self.columns & other.columns).is_empty() & (shared(0) | shared(1) == 0)
    }

    #[inline]
    fn with(self, other: Self) -> Self {
        let both = |i: usize| self.diagonals[i] | other.diagonals[i];
        Self { columns: self.columns | other.columns, diagonals: [both(0), both(1)] }
    }
}

/// Puts a queen on a square of each of `rows`, in every way.
fn place(rows: &[Vec<Taken>], taken: Taken, found: &mut impl FnMut(Taken)) {
    let Some((squares, later_rows)) = rows.split_first() else { return found(taken) };
    for &queen in squares {
        if taken.allows(queen) {
            place(later_rows, taken.with(queen), found);
        }
    }
}

/// For each of `rows`, what a queen takes on each of its open squares in `columns`.
fn squares(
    layout: &Layout,
    open: &OpenSquares,
    rows: &[usize],
    columns: &Lines,
) -> Vec<Vec<Taken>> {
    let of_row = |&row: &usize| {
        let open = columns.all().members().filter(|&bit| open[row] >> columns.line(bit) & 1 == 1);
        let square = |(bit, side)| {
            let diagonals = diagonals(layout, row, layout.column(row, columns.line(bit), side))?;
            Some(Taken { columns: Set::only(bit), diagonals })
        };
        open.flat_map(|bit| (0..layout.sides()).map(move |side| (bit, side)))
            .filter_map(square)
            .collect()
    };
    rows.iter().map(of_row).collect()
}

/// A bit for each of the two diagonals through a square. On a folded board a diagonal has the same
/// bit as its image, and no queen may stand on one that is its own image.
fn diagonals(layout: &Layout, row: usize, column: usize) -> Option<[u64; 2]> {
    let (last, both) = (layout.n - 1, [row + column, row + layout.n - 1 - column]);
    if layout.fold == Fold::None {
        return Some(both.map(|diagonal| 1 << diagonal));
    }
    (!both.contains(&last)).then(|| both.map(|diagonal| 1 << diagonal.abs_diff(last)))
}
