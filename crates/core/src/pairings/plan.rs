//! Plans 4 and 5 for the quarter turn. docs/units.md defines them.
//!
//! **This file is frozen.** Checkpoints hold subtotals by the number of their unit, so a change to
//! what a unit means needs a new version of the plan.

use crate::{Units, binomial};

const SETS_PER_UNIT: u64 = 32;

/// A set of lines is a mask, in which bit 0 is the line nearest the centre.
pub struct PairingPlan {
    n: u32,
    cut: Cut,
    /// The numbered sets are of this many lines.
    candidates: u32,
    /// Their sizes, in the order of their numbers.
    sizes: Vec<u32>,
}

/// Which pairs are inner, and which are outer.
enum Cut {
    /// In the order of their greater lines, the first half are inner. Their sets are numbered.
    Plan4,
    /// Those that avoid the `lowest` lines are outer, up to half of all. Their sets are numbered.
    /// Pairs with a low line clash the most, so this cut has fewer and more equal lists.
    Plan5 { lowest: u32 },
}

/// The lines of the inner pairs, or those of the outer ones.
pub(super) struct Half {
    pub(super) lines: u64,
    /// No two of these lines make a pair, since that pair would belong to the other half.
    pub(super) apart: u64,
}

impl PairingPlan {
    pub fn plan_4(n: u32) -> Self {
        let pairs = n / 4;
        Self { n, cut: Cut::Plan4, candidates: pairs + pairs / 2, sizes: vec![pairs / 2 * 2] }
    }

    pub fn plan_5(n: u32) -> Self {
        let pairs = n / 4;
        let lowest = (2 * pairs + 1) / 3;
        let sizes = (pairs - lowest..=pairs / 2).map(|outer| 2 * outer).collect();
        Self { n, cut: Cut::Plan5 { lowest }, candidates: 2 * pairs - lowest, sizes }
    }

    /// The diagonals that a pair takes, with bit d - 1 for diagonal d. Line i is i + 1 from the
    /// centre of an odd board, and i + 1/2 from that of an even one.
    pub(super) fn diagonals(&self, greater: usize, lesser: usize) -> u128 {
        let sum = greater + lesser + 1 + self.n as usize % 2;
        1 << (sum - 1) | 1 << (greater - lesser - 1)
    }

    /// The solutions that a pairing stands for.
    pub(super) fn weight(&self) -> u128 {
        1 << (self.n / 4)
    }

    /// The inner and the outer half of each set that `unit` counts.
    pub(super) fn halves(&self, unit: u64) -> Vec<[Half; 2]> {
        let all = (1_u64 << (self.n / 2)) - 1;
        let halves = |set: u64| match self.cut {
            Cut::Plan4 => {
                let below_the_last = u64::MAX.unbounded_shr(set.leading_zeros());
                let lines = all ^ set;
                [Half { lines: set, apart: 0 }, Half { lines, apart: lines & below_the_last }]
            }
            Cut::Plan5 { lowest } => {
                let (outer, is_full) =
                    (set << lowest, self.sizes.last() == Some(&set.count_ones()));
                let first = if is_full { outer.trailing_zeros() } else { lowest };
                let (lines, from_the_first) = (all ^ outer, u64::MAX.unbounded_shl(first));
                [Half { lines, apart: lines & from_the_first }, Half { lines: outer, apart: 0 }]
            }
        };
        let ranks = unit * SETS_PER_UNIT..(unit + 1) * SETS_PER_UNIT;
        ranks.map_while(|rank| self.set(rank)).map(halves).collect()
    }

    /// The set that has `rank` others before it, if there are so many.
    fn set(&self, mut rank: u64) -> Option<u64> {
        let mut sizes = self.sizes.iter();
        let mut size = *sizes.next()?;
        while rank >= binomial(self.candidates, size) {
            rank -= binomial(self.candidates, size);
            size = *sizes.next()?;
        }
        let mut set = 0_u64;
        for line in (0..self.candidates).rev() {
            let without_it = binomial(line, size - set.count_ones());
            if rank >= without_it {
                rank -= without_it;
                set |= 1 << line;
            }
        }
        Some(set)
    }
}

impl Units for PairingPlan {
    fn units(&self) -> u64 {
        let sets: u64 = self.sizes.iter().map(|&size| binomial(self.candidates, size)).sum();
        // An odd number of lines cannot be paired off.
        if self.n % 4 < 2 { sets.div_ceil(SETS_PER_UNIT) } else { 0 }
    }
}
