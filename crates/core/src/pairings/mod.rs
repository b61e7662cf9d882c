//! Counts the solutions that a quarter turn leaves unchanged, as pairings of lines.
//!
//! Put the origin at the centre of the board. A queen at (x, y) and its three images take the
//! *lines* |x| and |y|, both as rows and as columns, and the *diagonals* |x + y| and |x - y|, in
//! both directions. So a board of 4k or 4k + 1 has 2k lines, and a solution pairs them off so that
//! all sums and differences are distinct. Each pair can stand in two ways, as (x, y) or as (y, x).
//! For n = 13 the lines are 1 to 6, and the only such pairing is {6, 4}, {5, 1}, {3, 2}: its sums are
//! 10, 6 and 5, and its differences are 2, 4 and 1. That gives 8 solutions.
//!
//! The count meets in the middle. A [`plan`] calls about half of the pairs *inner* and the rest
//! *outer*, and numbers the ways in which the lines can fall to the two halves. For each of these:
//!
//! 1. [`lists`] makes the inner pairings and the outer pairings. Each is a mask of diagonals.
//! 2. [`join`] counts the ways to take one of each so that they share no diagonal.

mod block;
mod join;
mod lists;
mod plan;

use std::ops::ControlFlow::{self, Continue};

use queencount_simd::{Instructions, Lanes, with_vectors};

use crate::{AfterPiece, Subtotal, UnitWorker};
use join::Join;
use lists::Lists;
pub use plan::PairingPlan;

pub fn worker(plan: &PairingPlan, instructions: Instructions) -> Box<dyn UnitWorker + '_> {
    with_vectors!(v = instructions => Box::new(PairingWorker::new(v, plan)))
}

struct PairingWorker<'a, V: Lanes> {
    v: V,
    plan: &'a PairingPlan,
    /// Each inner pair has a low line, so its diagonals fit two words.
    inner: Lists<2>,
    outer: Lists<3>,
    join: Join<V>,
}

impl<'a, V: Lanes> PairingWorker<'a, V> {
    fn new(v: V, plan: &'a PairingPlan) -> Self {
        Self { v, plan, inner: Lists::new(), outer: Lists::new(), join: Join::new(v) }
    }
}

/// A piece is one set of lines.
impl<V: Lanes> UnitWorker for PairingWorker<'_, V> {
    fn count(&mut self, unit: u64, after_piece: AfterPiece) -> ControlFlow<(), Subtotal> {
        let (halves, mut pairings) = (self.plan.halves(unit), 0);
        for [inner, outer] in &halves {
            let inner = self.inner.pairings(self.v, self.plan, inner);
            let outer = self.outer.pairings(self.v, self.plan, outer);
            pairings += u128::from(self.join.count_disjoint(inner, outer));
            after_piece(1.0 / halves.len() as f64)?;
        }
        Continue((pairings * self.plan.weight()).into())
    }
}
