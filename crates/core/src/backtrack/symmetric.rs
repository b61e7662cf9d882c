//! Counts the solutions that a rotation leaves unchanged. Each queen is placed together with its
//! images, so the search fills at most half of the rows.

use std::ops::ControlFlow;

use super::SymmetricPlan;
use super::plans::symmetric::{Orbits, Taken};
use crate::{AfterPiece, Subtotal, UnitWorker};

pub fn worker(plan: &SymmetricPlan) -> Box<dyn UnitWorker + '_> {
    Box::new(plan)
}

fn completions(orbits: &Orbits, taken: Taken) -> u64 {
    if orbits.is_full(taken) {
        return 1;
    }
    orbits.children(taken).map(|child| completions(orbits, child)).sum()
}

/// A unit takes well under a second, so it is a single piece.
impl UnitWorker for &SymmetricPlan {
    fn count(&mut self, unit: u64, after_piece: AfterPiece) -> ControlFlow<(), Subtotal> {
        let (taken, weight) = self.unit(unit);
        let count = weight * u128::from(completions(self.orbits(), taken));
        after_piece(1.0).map_continue(|()| count.into())
    }
}
