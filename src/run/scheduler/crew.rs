//! Who computes: CPU threads, GPUs, or both.

use std::sync::{Mutex, PoisonError};

use crate::error::Error;
use crate::plan::{FEEDERS_PER_GPU, Plan};
use crate::simd::{Instructions, Kernel};
use crate::split::cuda::{Fault, Gpu};

/// Workers need many turns to finish together. Feeders need fewer, since those of one GPU take up
/// each other's slack.
const TURNS_PER_THREAD: u64 = 256;
const TURNS_PER_FEEDER: u64 = 16;

/// It has a CPU thread or a GPU, at least.
#[derive(Clone, Copy)]
pub(crate) struct Crew<'a> {
    pub(crate) kernel: Kernel,
    pub(crate) instructions: Instructions,
    /// Of the CPU, and not counting the GPUs' feeders.
    pub(crate) threads: usize,
    pub(crate) gpus: &'a [Gpu],
    /// Hears of a GPU that failed, if the others go on.
    pub(crate) warn: fn(&Error),
}

impl Crew<'_> {
    pub(super) fn cpu_turn(&self, plan: &dyn Plan, places: u64) -> u64 {
        (places / TURNS_PER_THREAD / self.threads.max(1) as u64).clamp(1, plan.blocks_in_turn())
    }

    pub(crate) fn gpu_turn(&self, plan: &dyn Plan, places: u64) -> u64 {
        let turns = TURNS_PER_FEEDER * (FEEDERS_PER_GPU * self.gpus.len()) as u64;
        places.checked_div(turns).unwrap_or(0).clamp(1, plan.blocks_in_gpu_turn())
    }
}

/// Which GPUs of a crew have failed. One that has gets no more work.
pub(crate) struct Casualties<'a> {
    crew: Crew<'a>,
    /// Each one's place in the crew, and its error, in the order of failing.
    failed: Mutex<Vec<(usize, Error)>>,
}

impl<'a> Casualties<'a> {
    pub(crate) fn none_in(crew: Crew<'a>) -> Self {
        Self { crew, failed: Mutex::default() }
    }

    fn with_list<R>(&self, read: impl FnOnce(&mut Vec<(usize, Error)>) -> R) -> R {
        read(&mut self.failed.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// A GPU's first fault is the cause, and any others follow from it.
    pub(crate) fn add(&self, gpu: usize, fault: Fault) {
        self.with_list(|failed| {
            if failed.iter().all(|&(earlier, _)| earlier != gpu) {
                let error = self.crew.gpus[gpu].failure(fault);
                if self.crew.threads + self.crew.gpus.len() > failed.len() + 1 {
                    (self.crew.warn)(&error);
                }
                failed.push((gpu, error));
            }
        });
    }

    pub(crate) fn include(&self, gpu: usize) -> bool {
        self.with_list(|failed| failed.iter().any(|&(failed, _)| failed == gpu))
    }

    /// The error of the last GPU, if nobody is left.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let everyone = self.crew.threads + self.crew.gpus.len();
        self.with_list(|failed| failed.get(everyone - 1).map_or(Ok(()), |it| Err(it.1.clone())))
    }
}
