//! Plan 1 of backtracking, for a plain board: a unit is a way to fill the first columns.
//!
//! The ways to fill up to four columns are listed, with the first queen in the upper half of the
//! board. Any further column is a digit of the unit's number, which picks among the rows still
//! empty; if that queen is attacked, the subtotal is 0.

use crate::Units;

/// The list of five columns would have five million entries.
const LISTED_COLUMNS: usize = 4;

/// A partial solution, as the next column sees it: a bit per row.
#[derive(Clone, Copy, Debug)]
pub(in crate::backtrack) struct Prefix {
    pub(in crate::backtrack) empty_rows: u32,
    pub(in crate::backtrack) rising: u32,
    pub(in crate::backtrack) falling: u32,
}

impl Prefix {
    pub(in crate::backtrack) fn empty(n: usize) -> Self {
        Self { empty_rows: ((1_u64 << n) - 1) as u32, rising: 0, falling: 0 }
    }

    pub(in crate::backtrack) fn safe_rows(self) -> u32 {
        self.empty_rows & !(self.rising | self.falling)
    }

    pub(in crate::backtrack) fn columns_left(self) -> usize {
        self.empty_rows.count_ones() as usize
    }

    fn with_queen(self, queen: u32) -> Self {
        Self {
            empty_rows: self.empty_rows ^ queen,
            rising: (self.rising | queen) << 1,
            falling: (self.falling | queen) >> 1,
        }
    }

    /// Every way to fill one more column.
    pub(in crate::backtrack) fn children(self) -> impl ExactSizeIterator<Item = Self> {
        single_bits(self.safe_rows()).map(move |queen| self.with_queen(queen))
    }
}

fn single_bits(mut bits: u32) -> impl ExactSizeIterator<Item = u32> {
    (0..bits.count_ones()).map(move |_| {
        let lowest = bits & bits.wrapping_neg();
        bits ^= lowest;
        lowest
    })
}

/// A way to fill the listed columns.
struct Start {
    /// The empty board has no first queen.
    first_row: Option<u8>,
    prefix: Prefix,
}

pub struct Plan1 {
    n: usize,
    /// In lexicographic order.
    starts: Vec<Start>,
    /// How many values each further column's digit has, and their product.
    radices: Vec<u64>,
    units_per_start: u64,
}

impl Plan1 {
    pub fn new(n: usize) -> Self {
        let (board, listed) = (Prefix::empty(n), depth(n).min(LISTED_COLUMNS));
        let upper_half = (0..).zip(board.children()).take(n.div_ceil(2));
        let mut starts: Vec<Start> = match n {
            0 => vec![Start { first_row: None, prefix: board }],
            _ => upper_half.map(|(row, prefix)| Start { first_row: Some(row), prefix }).collect(),
        };
        for _ in 1..listed {
            let longer = |Start { first_row, prefix }| {
                prefix.children().map(move |prefix| Start { first_row, prefix })
            };
            starts = starts.into_iter().flat_map(longer).collect();
        }
        let radices: Vec<u64> = (listed..depth(n)).map(|column| (n - column) as u64).collect();
        Self { n, starts, units_per_start: radices.iter().product(), radices }
    }

    fn start(&self, unit: u64) -> &Start {
        &self.starts[(unit / self.units_per_start) as usize]
    }

    /// 2 if the unit stands for its mirror image too, else 1.
    pub(in crate::backtrack) fn weight(&self, unit: u64) -> u128 {
        let row = self.start(unit).first_row;
        row.map_or(1, |row| if usize::from(2 * row + 1) == self.n { 1 } else { 2 })
    }

    /// `None` if two of the unit's queens attack each other.
    pub(in crate::backtrack) fn prefix(&self, unit: u64) -> Option<Prefix> {
        let mut digits = unit % self.units_per_start;
        self.radices.iter().try_fold(self.start(unit).prefix, |prefix, radix| {
            let queen = single_bits(prefix.empty_rows).nth((digits % radix) as usize)?;
            digits /= radix;
            (prefix.safe_rows() & queen != 0).then(|| prefix.with_queen(queen))
        })
    }
}

impl Units for Plan1 {
    fn units(&self) -> u64 {
        self.starts.len() as u64 * self.units_per_start
    }

    // Transposing a solution gives another, so the counts by the row of the first column's queen
    // are also those by the column of the first row's queen.
    fn column_of(&self, block: u64) -> Option<usize> {
        self.start(block).first_row.map(usize::from)
    }
}

/// How many columns a unit fills.
fn depth(n: usize) -> usize {
    match n {
        0..=3 => n.min(1),
        4..=14 => 2,
        // Two columns give fewer than 256 subproblems here, and a count is long enough to share.
        15..=21 => 3,
        // The fewest that keep a unit under about a minute.
        22 | 23 => 4,
        24..=27 => n - 19,
        _ => n - 20,
    }
}
