//! The plan for the solutions that a rotation leaves unchanged.
//!
//! An *orbit* is a queen together with its images under the rotation. A unit is a way to place the
//! first few orbits, from the middle row upwards.

use std::ops::BitOr;

use crate::Units;
use queencount_board::{MAX_N, Turn};

pub struct SymmetricPlan {
    orbits: Box<Orbits>,
    units: Vec<Taken>,
}

impl SymmetricPlan {
    pub fn new(n: usize, turn: Turn) -> Self {
        let (n, orbits) = (n as u32, Box::new(Orbits::new(n as u32, turn)));
        // The middle row of an odd board is its own image, so its queen is at the centre.
        let start = if n % 2 == 1 { Taken::by_queen(n, (n / 2, n / 2)) } else { Taken::default() };
        let placed_orbits = if n <= 1 { 0 } else { (n / 8).max(1) };
        let units = (0..placed_orbits).fold(vec![start], |units, _| {
            units.into_iter().flat_map(|taken| orbits.children(taken)).collect()
        });
        Self { orbits, units }
    }

    pub(in crate::backtrack) fn orbits(&self) -> &Orbits {
        &self.orbits
    }

    /// The lines that the unit's queens take, and the weight of each solution that it leads to.
    pub(in crate::backtrack) fn unit(&self, unit: u64) -> (Taken, u128) {
        (self.units[unit as usize], if self.orbits.n <= 1 { 1 } else { 2 })
    }
}

impl Units for SymmetricPlan {
    fn units(&self) -> u64 {
        self.units.len() as u64
    }
}

/// A bit for each line that holds a queen.
#[derive(Clone, Copy, Default)]
pub(in crate::backtrack) struct Taken {
    rows: u32,
    columns: u32,
    rising: u64,
    falling: u64,
}

impl Taken {
    fn by_queen(n: u32, (row, column): (u32, u32)) -> Self {
        let (rising, falling) = (1 << (row + column), 1 << (column + n - 1 - row));
        Self { rows: 1 << row, columns: 1 << column, rising, falling }
    }

    /// Returns `None` if the queens of the orbit attack each other.
    fn by_orbit(n: u32, turn: Turn, (row, column): (u32, u32)) -> Option<Self> {
        let (far_row, far_column) = (n - 1 - row, n - 1 - column);
        let orbit = [(row, column), (far_row, far_column), (column, far_row), (far_column, row)];
        let orbit = match turn {
            Turn::Half => &orbit[..2],
            Turn::Quarter => &orbit[..],
        };
        let taken = orbit.iter().fold(Self::default(), |all, &at| all | Self::by_queen(n, at));
        let kinds = [taken.rows.into(), taken.columns.into(), taken.rising, taken.falling];
        kinds.iter().all(|kind| kind.count_ones() as usize == orbit.len()).then_some(taken)
    }
}

impl BitOr for Taken {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            rows: self.rows | other.rows,
            columns: self.columns | other.columns,
            rising: self.rising | other.rising,
            falling: self.falling | other.falling,
        }
    }
}

/// The orbit of each square.
pub(in crate::backtrack) struct Orbits {
    n: u32,
    /// For each row, the columns whose orbit does not attack itself.
    usable: [u32; MAX_N as usize],
    taken: [[Taken; MAX_N as usize]; MAX_N as usize],
}

impl Orbits {
    fn new(n: u32, turn: Turn) -> Self {
        let mut orbits = Self { n, usable: Default::default(), taken: Default::default() };
        for (row, column) in (0..n).flat_map(|row| (0..n).map(move |column| (row, column))) {
            if let Some(taken) = Taken::by_orbit(n, turn, (row, column)) {
                orbits.usable[row as usize] |= 1 << column;
                orbits.taken[row as usize][column as usize] = taken;
            }
        }
        // Solutions with the first queen on the right are the mirror images of the others.
        if let Some(first_row) = (n as usize / 2).checked_sub(1) {
            orbits.usable[first_row] &= (1 << (n / 2)) - 1;
        }
        orbits
    }

    fn empty_upper_rows(&self, taken: Taken) -> u32 {
        !taken.rows & ((1 << (self.n / 2)) - 1)
    }

    pub(in crate::backtrack) fn is_full(&self, taken: Taken) -> bool {
        self.empty_upper_rows(taken) == 0
    }

    /// Every way to fill the empty row nearest the middle, where a queen attacks the most. All
    /// queens come in orbits, so the images of a safe queen are safe too.
    #[inline(always)]
    pub(in crate::backtrack) fn children(&self, taken: Taken) -> impl Iterator<Item = Taken> {
        let row = self.empty_upper_rows(taken).ilog2();
        let diagonals = taken.rising >> row | taken.falling >> (self.n - 1 - row);
        let mut safe = self.usable[row as usize] & !(taken.columns | diagonals as u32);
        let orbits = &self.taken[row as usize];
        std::iter::from_fn(move || {
            let orbit = orbits.get(safe.trailing_zeros() as usize)?;
            safe &= safe - 1;
            Some(taken | *orbit)
        })
    }
}
