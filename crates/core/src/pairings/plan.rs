//! Plan 4 for the quarter turn. docs/units.md defines it.
//!
//! **This file is frozen.** Checkpoints hold subtotals by the number of their unit, so a change to
//! what a unit means needs a new version of the plan, in a new file.

use crate::Units;

const SETS_PER_UNIT: u64 = 32;

/// A set of lines is a mask, in which bit 0 is the line nearest the centre.
pub struct PairingPlan {
    n: u32,
    inner_pairs: u32,
    outer_pairs: u32,
}

impl PairingPlan {
    pub fn new(n: u32) -> Self {
        let pairs = n / 4;
        Self { n, inner_pairs: pairs / 2, outer_pairs: pairs.div_ceil(2) }
    }

    pub(super) fn all_lines(&self) -> u64 {
        (1 << (self.n / 2)) - 1
    }

    /// The diagonals that a pair takes, with bit d - 1 for diagonal d. Line i is i + 1 from the
    /// centre of an odd board, and i + 1/2 from that of an even one.
    pub(super) fn diagonals(&self, greater: usize, lesser: usize) -> u128 {
        let sum = greater + lesser + 1 + self.n as usize % 2;
        1 << (sum - 1) | 1 << (greater - lesser - 1)
    }

    /// The solutions that a pairing stands for.
    pub(super) fn weight(&self) -> u128 {
        1 << (self.inner_pairs + self.outer_pairs)
    }

    /// The inner lines are among this many, since each outer pair has a line above them all.
    fn candidates(&self) -> u32 {
        2 * self.inner_pairs + self.outer_pairs
    }

    /// An odd number of lines cannot be paired off.
    fn sets(&self) -> u64 {
        if self.n % 4 < 2 { binomial(self.candidates(), 2 * self.inner_pairs) } else { 0 }
    }

    /// The sets of inner lines that `unit` counts.
    pub(super) fn inner_sets(&self, unit: u64) -> Vec<u64> {
        let ranks = unit * SETS_PER_UNIT..self.sets().min((unit + 1) * SETS_PER_UNIT);
        ranks.map(|rank| self.inner_set(rank)).collect()
    }

    /// The set that has `rank` smaller numbers among the sets.
    fn inner_set(&self, mut rank: u64) -> u64 {
        let mut set = 0_u64;
        for line in (0..self.candidates()).rev() {
            let without_it = binomial(line, 2 * self.inner_pairs - set.count_ones());
            if rank >= without_it {
                rank -= without_it;
                set |= 1 << line;
            }
        }
        set
    }
}

impl Units for PairingPlan {
    fn units(&self) -> u64 {
        self.sets().div_ceil(SETS_PER_UNIT)
    }
}

fn binomial(n: u32, k: u32) -> u64 {
    (0..k).fold(1, |ways, i| ways * u64::from(n.saturating_sub(i)) / u64::from(i + 1))
}
