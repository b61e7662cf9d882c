//! Joins a plan to the back ends that compute its units.

use queencount_core::{BatchWorker, Error, Plan, UnitWorker, Units};
use queencount_simd::Instructions;

use super::gpu::Gpu;

/// Units, with the means to compute them. The scheduler knows no more of a plan than this.
pub(crate) trait Schedulable: Units {
    fn cpu_worker(&self, instructions: Instructions) -> Box<dyn UnitWorker + '_>;

    fn gpu_worker(&self, gpu: &Gpu) -> Result<Box<dyn BatchWorker + '_>, Error>;

    /// A *chunk* is the consecutive blocks that a worker takes at once. This is the most that a
    /// CPU worker gains from.
    fn cpu_chunk(&self) -> u64;

    /// The same for a GPU worker.
    fn gpu_chunk(&self) -> u64;
}

impl Schedulable for Plan {
    fn cpu_worker(&self, instructions: Instructions) -> Box<dyn UnitWorker + '_> {
        Box::new(self.worker_on(instructions))
    }

    fn gpu_worker(&self, gpu: &Gpu) -> Result<Box<dyn BatchWorker + '_>, Error> {
        gpu.worker(self.for_gpus().expect("a GPU is given only plans that it can count"))
    }

    fn cpu_chunk(&self) -> u64 {
        self.blocks_worth_joining()
    }

    // From n = 24 on, a chunk is between 20 seconds and a few minutes of one CPU core's work.
    fn gpu_chunk(&self) -> u64 {
        match self.for_gpus().map(|plan| plan.layout().queens()) {
            Some(..=23) => 512,
            Some(24) => 256,
            Some(25 | 26) => 64,
            Some(27 | 28) => 16,
            Some(29) => 8,
            _ => 1,
        }
    }
}
