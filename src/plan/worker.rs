//! What a back end does: it turns units into subtotals.

use std::ops::ControlFlow::{self, Continue};
use std::time::Instant;

use super::Subtotal;

/// A worker cuts a unit into short *pieces*, and calls this after each with the share of the unit
/// that the piece was. That gives progress, and `Break` abandons the unit.
pub(crate) type AfterPiece<'a> = &'a mut dyn FnMut(f64) -> ControlFlow<()>;

/// Computes one unit at a time, on one thread, and keeps its buffers between units.
pub(crate) trait Worker {
    fn subtotal(&mut self, unit: u64, after_piece: AfterPiece) -> ControlFlow<(), Subtotal>;

    /// Computes a random part of `unit`. A worker that cannot do that computes all of it.
    fn guess(
        &mut self,
        unit: u64,
        _random: &mut fastrand::Rng,
        after_piece: AfterPiece,
    ) -> ControlFlow<(), Guess> {
        Guess::timing(|| self.subtotal(unit, after_piece).map_continue(|it| it.total))
    }

    /// The subtotal, for a caller that needs no progress and never stops.
    fn finish(&mut self, unit: u64) -> Subtotal {
        let subtotal = self.subtotal(unit, &mut |_| Continue(()));
        subtotal.continue_value().expect("nothing stops the unit")
    }
}

/// What a random part of a unit suggests for the whole unit. It is right on average.
#[derive(Clone, Copy, Default)]
pub(crate) struct Guess {
    pub(crate) subtotal: f64,
    pub(crate) seconds: f64,
}

impl Guess {
    /// The subtotal that `work` gives, and the time that it takes.
    pub(crate) fn timing(work: impl FnOnce() -> ControlFlow<(), u128>) -> ControlFlow<(), Self> {
        let started = Instant::now();
        let subtotal = work()? as f64;
        Continue(Self { subtotal, seconds: started.elapsed().as_secs_f64() })
    }

    /// The guess for a whole that has this many times the solutions, and the work, of this part.
    pub(crate) fn scaled(self, solutions: f64, work: f64) -> Self {
        Self { subtotal: self.subtotal * solutions, seconds: self.seconds * work }
    }
}

/// Computes many units at a time, on a device that can fail.
pub(crate) trait BatchWorker {
    /// Here `after_piece` is told the work done, on the scale of [`Plan::work`](super::Plan::work).
    fn subtotals(&mut self, units: &[u64], after_piece: AfterPiece) -> Result<Vec<u128>, Halt>;

    /// Prepares what `unit` shares with many other units, so that a timed sample can leave it out.
    fn warm_up(&mut self, _unit: u64) {}
}

/// Why a device cannot go on, in words.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault(pub(crate) String);

/// Why a [`BatchWorker`] gives no subtotals.
#[derive(Debug, PartialEq)]
pub(crate) enum Halt {
    Stopped,
    Failed(Fault),
}

impl Halt {
    /// Turns a request to stop into an error.
    pub(crate) fn unless(going_on: ControlFlow<()>) -> Result<(), Self> {
        going_on.continue_value().ok_or(Self::Stopped)
    }
}

impl<F: Into<Fault>> From<F> for Halt {
    fn from(fault: F) -> Self {
        Self::Failed(fault.into())
    }
}
