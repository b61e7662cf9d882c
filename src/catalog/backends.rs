//! Joins each plan to the back ends that compute its units.

use crate::backtrack;
use crate::plan::{BatchWorker, Fault, Plan, Worker};
use crate::simd::Instructions;
use crate::split::cuda::{self, Gpu};
use crate::split::{self, SplitPlan};

/// A plan, with the means to compute it.
pub(crate) trait Backends: Plan {
    fn cpu_worker(&self, instructions: Instructions) -> Box<dyn Worker + '_>;

    fn gpu_worker(&self, _gpu: &Gpu) -> Result<Box<dyn BatchWorker + '_>, Fault> {
        Err(Fault("it counts only the total of a plain board, by the split method".into()))
    }

    /// A *chunk* is the consecutive blocks that a worker takes at once. This is the most that a
    /// CPU worker gains from.
    fn cpu_chunk(&self) -> u64 {
        1
    }

    /// The same for a GPU worker.
    fn gpu_chunk(&self) -> u64 {
        1
    }
}

/// The plans of the colour split for the total of a plain board.
trait PlainSplit: SplitPlan {}
impl PlainSplit for split::Plan1 {}
impl PlainSplit for split::Plan3 {}

impl<P: PlainSplit> Backends for P {
    fn cpu_worker(&self, instructions: Instructions) -> Box<dyn Worker + '_> {
        split::cpu::worker(self, instructions)
    }

    fn gpu_worker(&self, gpu: &Gpu) -> Result<Box<dyn BatchWorker + '_>, Fault> {
        Ok(Box::new(cuda::SplitFeeder::new(self, gpu)?))
    }

    // Consecutive units share a job, and a chunk is just long enough to repay its preparation.
    // Longer ones would delay an honest estimate of the time left, which needs many jobs.
    fn cpu_chunk(&self) -> u64 {
        match self.layout().queens() {
            ..=23 => 64,
            24 => 16,
            25 | 26 => 4,
            _ => 1,
        }
    }

    // From n = 24 on, a chunk is between 20 seconds and a few minutes of one CPU core's work.
    fn gpu_chunk(&self) -> u64 {
        match self.layout().queens() {
            ..=23 => 512,
            24 => 256,
            25 | 26 => 64,
            27 | 28 => 16,
            29 => 8,
            _ => 1,
        }
    }
}

impl Backends for split::Plan2 {
    fn cpu_worker(&self, instructions: Instructions) -> Box<dyn Worker + '_> {
        split::cpu::worker(self, instructions)
    }
}

impl Backends for backtrack::Plan1 {
    fn cpu_worker(&self, instructions: Instructions) -> Box<dyn Worker + '_> {
        backtrack::plain::worker(self, instructions)
    }
}

impl Backends for backtrack::Plan2 {
    fn cpu_worker(&self, instructions: Instructions) -> Box<dyn Worker + '_> {
        backtrack::completions::worker(self, instructions)
    }
}

impl Backends for backtrack::SymmetricPlan {
    fn cpu_worker(&self, _: Instructions) -> Box<dyn Worker + '_> {
        backtrack::symmetric::worker(self)
    }
}
