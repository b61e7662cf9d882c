//! What the rest of the library knows of a method: a count is the sum of its numbered units.

mod shard;

pub(crate) use shard::MAX_SHARDS;
pub use shard::Shard;

use std::ops::{ControlFlow, Range};
use std::time::Instant;

use crate::simd::Instructions;
use crate::split::cuda::{Fault, Gpu};

/// Says what the units are. It depends on the size and the method alone: never on the kernel,
/// the threads or the machine.
pub(crate) trait Plan: Send + Sync {
    /// The units are numbered from 0 up to this.
    fn units(&self) -> u64;
    /// The work in a unit, estimated, on a scale of the plan's own.
    fn work(&self, unit: u64) -> f64;
    /// The sum of [`Plan::work`] over all units.
    fn total_work(&self) -> f64;
    fn worker(&self, instructions: Instructions) -> Box<dyn Worker + '_>;

    /// One of [`FEEDERS_PER_GPU`].
    fn feeder(&self, _gpu: &Gpu) -> Result<Box<dyn Feeder + '_>, Fault> {
        Err(Fault("only the split method runs on a GPU".into()))
    }

    /// A *block* is so many consecutive units: what is saved, and shared out, as one.
    fn units_per_block(&self) -> u64 {
        1
    }

    /// How many consecutive blocks a worker should get, if it gains from that.
    fn blocks_in_turn(&self) -> u64 {
        1
    }

    /// The same for a feeder.
    fn blocks_in_gpu_turn(&self) -> u64 {
        1
    }

    /// The counts by the first queen's place, from every block's subtotal; `None` if the method
    /// cannot tell.
    fn by_column(&self, _blocks: &mut dyn Iterator<Item = (u64, u128)>) -> Option<Vec<u128>> {
        None
    }
}

impl dyn Plan + '_ {
    pub(crate) fn blocks(&self) -> u64 {
        self.units().div_ceil(self.units_per_block())
    }

    pub(crate) fn units_of(&self, block: u64) -> Range<u64> {
        block * self.units_per_block()..self.units().min((block + 1) * self.units_per_block())
    }

    pub(crate) fn work_of(&self, block: u64) -> f64 {
        self.units_of(block).map(|unit| self.work(unit)).sum()
    }
}

/// Hears, after each piece, which share of its unit the piece was. `Break` abandons the unit.
pub(crate) type AfterPiece<'a> = &'a mut dyn FnMut(f64) -> ControlFlow<()>;

/// What a random part of a unit suggests for the whole unit. Right on average.
#[derive(Clone, Copy, Default)]
pub(crate) struct Guess {
    pub(crate) subtotal: f64,
    pub(crate) seconds: f64,
}

impl Guess {
    pub(crate) fn exact(worker: &mut (impl Worker + ?Sized), unit: u64) -> Self {
        let started = Instant::now();
        let subtotal = worker.subtotal(unit, &mut |_| ControlFlow::Continue(())).continue_value();
        let subtotal = subtotal.expect("nothing stops the unit") as f64;
        Self { subtotal, seconds: started.elapsed().as_secs_f64() }
    }
}

/// Turns units into subtotals, and keeps one thread's buffers between them.
pub(crate) trait Worker {
    fn subtotal(&mut self, unit: u64, after_piece: AfterPiece) -> ControlFlow<(), u128>;

    /// Unless a worker can sample a part, the guess is exact.
    fn guess(&mut self, unit: u64, _random: &mut fastrand::Rng) -> Guess {
        Guess::exact(self, unit)
    }
}

/// While one host thread prepares its next launches, those of the others keep the GPU busy.
pub(crate) const FEEDERS_PER_GPU: usize = 4;

/// Has a GPU turn units into subtotals, many at a time.
pub(crate) trait Feeder {
    /// `after_piece` hears of work done, roughly, on the scale of [`Plan::work`].
    fn subtotals(&mut self, units: &[u64], after_piece: AfterPiece) -> Result<Vec<u128>, Halt>;

    /// Does what `unit` needs and a whole count does only once, so that a sample can leave it out.
    fn warm_up(&mut self, _unit: u64) {}
}

/// Why a feeder gives no subtotals.
#[derive(Debug, PartialEq)]
pub(crate) enum Halt {
    Stopped,
    Failed(Fault),
}

impl Halt {
    pub(crate) fn unless(going_on: ControlFlow<()>) -> Result<(), Self> {
        going_on.continue_value().ok_or(Self::Stopped)
    }
}

impl<F: Into<Fault>> From<F> for Halt {
    fn from(fault: F) -> Self {
        Self::Failed(fault.into())
    }
}
