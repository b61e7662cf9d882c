//! What a back end does: it turns units into subtotals.

use std::ops::ControlFlow::{self, Continue};

use crate::{Error, Subtotal};

/// A worker cuts a unit into short *pieces*, and calls this after each with the share of the unit
/// that the piece was. That gives progress, and `Break` abandons the unit.
pub type AfterPiece<'a> = &'a mut dyn FnMut(f64) -> ControlFlow<()>;

/// Tells the time in seconds, from any start.
pub type Clock<'a> = &'a dyn Fn() -> f64;

/// Computes one unit at a time, on one thread, and keeps its buffers between units.
pub trait UnitWorker {
    fn count(&mut self, unit: u64, after_piece: AfterPiece) -> ControlFlow<(), Subtotal>;

    /// Computes a random part of `unit`. A worker that cannot do that computes all of it.
    fn guess(
        &mut self,
        unit: u64,
        _random: &mut fastrand::Rng,
        clock: Clock,
        after_piece: AfterPiece,
    ) -> ControlFlow<(), Guess> {
        Guess::timing(clock, || self.count(unit, after_piece).map_continue(|it| it.total))
    }

    /// The subtotal, for a caller that needs no progress and never stops.
    fn finish(&mut self, unit: u64) -> Subtotal {
        let subtotal = self.count(unit, &mut |_| Continue(()));
        subtotal.continue_value().expect("nothing stops the unit")
    }
}

/// What a random part of a unit suggests for the whole unit. It is right on average.
#[derive(Clone, Copy, Default)]
pub struct Guess {
    pub subtotal: f64,
    pub seconds: f64,
}

impl Guess {
    /// The subtotal that `work` gives, and the time that it takes.
    pub fn timing(
        clock: Clock,
        work: impl FnOnce() -> ControlFlow<(), u128>,
    ) -> ControlFlow<(), Self> {
        let started = clock();
        let subtotal = work()? as f64;
        Continue(Self { subtotal, seconds: clock() - started })
    }

    /// The guess for a whole that has this many times the solutions, and the work, of this part.
    pub fn scaled(self, solutions: f64, work: f64) -> Self {
        Self { subtotal: self.subtotal * solutions, seconds: self.seconds * work }
    }
}

/// Computes many units at a time, on a device that can fail. `Break` gives [`Error::Stopped`].
pub trait BatchWorker {
    /// Here `after_piece` is told the work done, on the scale of [`Units::work`](super::Units::work).
    fn subtotals(&mut self, units: &[u64], after_piece: AfterPiece) -> Result<Vec<u128>, Error>;

    /// Prepares what `unit` shares with many other units, so that a timed sample can leave it out.
    fn warm_up(&mut self, _unit: u64) {}
}
