//! The units of backtracking: the ways to fill the first columns.
//!
//! A unit's number is read as digits, one per column. The first is the queen's row, in the upper
//! half of the board; each later one picks among the rows still empty. A number whose queens
//! attack each other is a unit with the subtotal 0. docs/units.md defines it in full.

use crate::unit::Plan;

/// A partial solution, as the next column sees it: a bit per row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prefix {
    pub(super) empty_rows: u32,
    pub(super) rising: u32,
    pub(super) falling: u32,
}

impl Prefix {
    pub(super) fn empty(n: usize) -> Self {
        Self { empty_rows: ((1_u64 << n) - 1) as u32, rising: 0, falling: 0 }
    }

    pub(super) fn safe_rows(self) -> u32 {
        self.empty_rows & !(self.rising | self.falling)
    }

    pub(super) fn columns_left(self) -> usize {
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
    pub(super) fn children(self) -> impl ExactSizeIterator<Item = Self> {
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

pub(crate) struct BacktrackPlan {
    n: usize,
    /// How many values each column's digit has.
    radices: Vec<u64>,
}

impl BacktrackPlan {
    pub(crate) fn new(n: usize) -> Self {
        let radix = |column: usize| if column == 0 { n.div_ceil(2) } else { n - column } as u64;
        Self { n, radices: (0..depth(n)).map(radix).collect() }
    }

    /// The row of the unit's first queen; the empty board has none.
    fn first_row(&self, unit: u64) -> Option<usize> {
        self.radices.first().map(|rows| (unit % rows) as usize)
    }

    /// 2 if the unit stands for its mirror image too, else 1.
    pub(super) fn weight(&self, unit: u64) -> u128 {
        self.first_row(unit).map_or(1, |row| if 2 * row + 1 == self.n { 1 } else { 2 })
    }

    /// Adds a unit's subtotal to the counts by the first queen's place. Transposing a solution
    /// gives another, so these are also the counts by the column of the first row's queen.
    pub(crate) fn share_out(&self, unit: u64, subtotal: u128, by_place: &mut [u128]) {
        if let Some(row) = self.first_row(unit) {
            let each = subtotal / self.weight(unit);
            by_place[row] += each;
            by_place[self.n - 1 - row] += subtotal - each;
        }
    }

    /// `None` if two of the unit's queens attack each other.
    pub(super) fn prefix(&self, mut unit: u64) -> Option<Prefix> {
        self.radices.iter().try_fold(Prefix::empty(self.n), |prefix, radix| {
            let queen = single_bits(prefix.empty_rows).nth((unit % radix) as usize)?;
            unit /= radix;
            (prefix.safe_rows() & queen != 0).then(|| prefix.with_queen(queen))
        })
    }
}

impl Plan for BacktrackPlan {
    fn units(&self) -> u64 {
        self.radices.iter().product()
    }

    // Units are many and alike, and those that are empty are spread evenly among the rest.
    fn work(&self, _unit: u64) -> f64 {
        1.0
    }

    fn total_work(&self) -> f64 {
        self.units() as f64
    }
}

/// How many columns a unit fills.
fn depth(n: usize) -> usize {
    match n {
        0..=3 => n.min(1),
        4..=14 => 2,
        // Two columns give fewer than 256 subproblems here, and a count is long enough to share.
        15..=21 => 3,
        // Leaving 18 or 19 columns keeps a unit under a minute.
        _ => (n - 18).min(13),
    }
}
