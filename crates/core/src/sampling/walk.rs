//! A partly filled board, which knows how many open squares each line has left.

use std::cmp::Reverse;

use fastrand::Rng;

use super::lines::Lines;

/// A row with no more open squares than this is filled out of turn.
const FEW_SQUARES: i16 = 8;
/// The promise expects this share of the clashes that independent queens would have. It was found
/// by trial.
const SHARE_OF_CLASHES: f64 = 0.7;

#[derive(Clone)]
pub(super) struct Walk {
    pub(super) lines: Lines,
    /// The logarithm of the number of walks that this one stands for.
    pub(super) log_weight: f64,
    /// The queen's column in each row that is filled.
    pub(super) columns: Vec<u32>,
    /// The rows without a queen, in the reverse of the order in which they are meant to be filled.
    pub(super) empty_rows: Vec<usize>,
    /// A bit for each square that can still take a queen, with so many words for each row.
    open: Vec<u64>,
    words: usize,
    open_on_line: Vec<i16>,
}

impl Walk {
    pub(super) fn new(n: usize) -> Self {
        let (lines, words) = (Lines(n), n.div_ceil(64));
        let (mut open, mut open_on_line) = (vec![0; n * words], vec![0; lines.count()]);
        for row in 0..n {
            for column in 0..n {
                open[row * words + column / 64] |= 1 << (column % 64);
                lines.through(row, column).into_iter().for_each(|line| open_on_line[line] += 1);
            }
        }
        // The outer rows come last, since they have the shortest diagonals and stay open longest.
        let mut empty_rows: Vec<usize> = (0..n).collect();
        empty_rows.sort_by_key(|row| Reverse((2 * row + 1).abs_diff(n)));
        Self { lines, log_weight: 0.0, columns: vec![0; n], empty_rows, open, words, open_on_line }
    }

    pub(super) fn size(&self) -> usize {
        self.lines.0
    }

    pub(super) fn open_on(&self, line: usize) -> i16 {
        self.open_on_line[line]
    }

    pub(super) fn open_in_row(&self, row: usize) -> i16 {
        self.open_on(row)
    }

    pub(super) fn open_columns(&self, row: usize) -> impl Iterator<Item = usize> {
        let words = self.open[row * self.words..][..self.words].iter().enumerate();
        words.flat_map(|(place, &word)| ones(word).map(move |bit| 64 * place + bit))
    }

    /// The columns that have an open square.
    pub(super) fn free_columns(&self) -> impl Iterator<Item = usize> {
        let open = self.open_on_line[self.lines.columns()].iter();
        open.enumerate().filter(|&(_, &open)| open > 0).map(|(column, _)| column)
    }

    /// The square may be closed already. A branch on that would be too hard to predict.
    #[inline(always)]
    pub(super) fn close(&mut self, row: usize, column: usize) {
        let (word, bit) = (&mut self.open[row * self.words + column / 64], 1 << (column % 64));
        let was_open = i16::from(*word & bit != 0);
        *word &= !bit;
        for line in self.lines.through(row, column) {
            self.open_on_line[line] -= was_open;
        }
    }

    /// The row to fill next: the one whose turn it is, unless another is running out of squares.
    pub(super) fn next_row(&self) -> usize {
        let rows = self.empty_rows.iter().rev().copied();
        let in_turn = rows.clone().next().expect("a row is empty");
        let tightest = rows.min_by_key(|&row| self.open_in_row(row)).unwrap_or(in_turn);
        if self.open_in_row(tightest) <= FEW_SQUARES { tightest } else { in_turn }
    }

    pub(super) fn close_row(&mut self, row: usize) {
        self.empty_rows.retain(|&other| other != row);
        for place in 0..self.words {
            for bit in ones(self.open[row * self.words + place]) {
                self.close(row, 64 * place + bit);
            }
        }
    }

    /// Puts a queen on a row that has been closed, and closes what it attacks.
    pub(super) fn place(&mut self, row: usize, column: usize) {
        let empty_rows = std::mem::take(&mut self.empty_rows);
        self.columns[row] = column as u32;
        for &other in &empty_rows {
            let distance = other.abs_diff(row);
            for attacked in [column, column + distance, column.wrapping_sub(distance)] {
                if attacked < self.size() {
                    self.close(other, attacked);
                }
            }
        }
        self.empty_rows = empty_rows;
    }

    /// Gives a number of copies that is `mean` on average, and takes the weight of each.
    pub(super) fn split(&mut self, mean: f64, dice: &mut Rng) -> usize {
        self.log_weight -= mean.ln();
        (mean + dice.f64()) as usize
    }

    /// The logarithm of the weight times the promise, which is a guess at the number of
    /// completions, up to a factor that depends only on the number of empty rows.
    ///
    /// The guess takes all open squares to be equally likely. Rows and columns then add their
    /// choices, and each two open squares on one diagonal take a little away.
    pub(super) fn log_worth(&self) -> f64 {
        let empty_rows = &self.empty_rows;
        let queens = empty_rows.len() as f64;
        let in_rows = empty_rows.iter().map(|&row| f64::from(self.open_in_row(row)));
        let open: f64 = in_rows.clone().sum();
        let chance = queens / open;
        let in_columns = &self.open_on_line[self.lines.columns()];
        let taken = in_columns.iter().filter(|&&open| open == 0).count();
        if self.size() - taken < empty_rows.len() {
            return f64::NEG_INFINITY;
        }
        let in_columns = in_columns.iter().map(|&open| f64::from(open.max(1)));
        let choices = in_rows.product::<f64>().ln() + in_columns.product::<f64>().ln();
        let on_diagonals = self.open_on_line[self.lines.diagonals()].iter();
        let pairs: i32 = on_diagonals.map(|&open| i32::from(open) * i32::from(open - 1)).sum();
        let clashes = f64::from(pairs / 2) * chance * chance;
        self.log_weight + choices + queens * chance.ln() - SHARE_OF_CLASHES * clashes
    }
}

/// The places of the bits that are set in `word`.
fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}
