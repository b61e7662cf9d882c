//! The devices that compute: the CPU's threads, GPUs, or both.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, PoisonError};

use crate::run::backends::Schedulable;
use crate::run::gpu::{FEEDERS_PER_GPU, Gpu};
use queencount_board::Error;
use queencount_simd::{Instructions, Kernel};

/// CPU threads need many chunks each to finish together. The threads that feed one GPU need fewer,
/// since they take up each other's slack.
const CHUNKS_PER_THREAD: u64 = 256;
const CHUNKS_PER_FEEDER: u64 = 16;

/// The caller's closure for warnings, if there is one. It is only ever called, so a panic cannot
/// leave a counter half changed.
#[derive(Default)]
pub(super) struct Warnings(Option<AssertUnwindSafe<Arc<WarningClosure>>>);

type WarningClosure = dyn Fn(&Error) + Send + Sync;

impl Warnings {
    pub(super) fn to(warn: impl Fn(&Error) + Send + Sync + 'static) -> Self {
        Self(Some(AssertUnwindSafe(Arc::new(warn))))
    }

    pub(super) fn send(&self, warning: &Error) {
        self.0.iter().for_each(|warn| (warn.0)(warning));
    }
}

impl Clone for Warnings {
    fn clone(&self) -> Self {
        Self(self.0.as_ref().map(|warn| AssertUnwindSafe(Arc::clone(warn))))
    }
}

impl fmt::Debug for Warnings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Warnings").finish_non_exhaustive()
    }
}

/// There is at least one CPU thread or one GPU.
#[derive(Clone, Copy)]
pub(super) struct Devices<'a> {
    pub(super) kernel: Kernel,
    pub(super) instructions: Instructions,
    /// The threads that count on the CPU. Those that feed the GPUs come on top.
    pub(super) threads: usize,
    pub(super) gpus: &'a [Gpu],
    /// It is told of a GPU that fails while other devices go on.
    pub(super) warnings: &'a Warnings,
}

impl Devices<'_> {
    /// How many blocks a CPU thread takes at once, out of this many `blocks`.
    pub(super) fn cpu_chunk(&self, plan: &dyn Schedulable, blocks: u64) -> u64 {
        // A thread that works alone has no other to finish together with.
        let is_alone = self.threads == 1 && self.gpus.is_empty();
        let chunks = if is_alone { 1 } else { CHUNKS_PER_THREAD * self.threads.max(1) as u64 };
        (blocks / chunks).clamp(1, plan.cpu_chunk())
    }

    /// The same for a thread that feeds a GPU.
    pub(super) fn gpu_chunk(&self, plan: &dyn Schedulable, blocks: u64) -> u64 {
        let chunks = CHUNKS_PER_FEEDER * (FEEDERS_PER_GPU * self.gpus.len()) as u64;
        blocks.checked_div(chunks).unwrap_or(0).clamp(1, plan.gpu_chunk())
    }
}

/// The GPUs that have failed. They get no more work.
pub(super) struct FailedDevices<'a> {
    devices: Devices<'a>,
    /// Each one's place among the GPUs, and its error, in the order in which they failed.
    failed: Mutex<Vec<(usize, Error)>>,
}

impl<'a> FailedDevices<'a> {
    pub(super) fn none_of(devices: Devices<'a>) -> Self {
        Self { devices, failed: Mutex::default() }
    }

    fn with_list<R>(&self, read: impl FnOnce(&mut Vec<(usize, Error)>) -> R) -> R {
        read(&mut self.failed.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Only a GPU's first fault is kept, since any later ones follow from it.
    pub(super) fn add(&self, gpu: usize, error: Error) {
        self.with_list(|failed| {
            if failed.iter().all(|&(earlier, _)| earlier != gpu) {
                if self.devices.threads + self.devices.gpus.len() > failed.len() + 1 {
                    self.devices.warnings.send(&error);
                }
                failed.push((gpu, error));
            }
        });
    }

    pub(super) fn include(&self, gpu: usize) -> bool {
        self.with_list(|failed| failed.iter().any(|&(failed, _)| failed == gpu))
    }

    /// Fails with the error of the last GPU if no device is left.
    pub(super) fn check(&self) -> Result<(), Error> {
        let all = self.devices.threads + self.devices.gpus.len();
        self.with_list(|failed| failed.get(all - 1).map_or(Ok(()), |it| Err(it.1.clone())))
    }
}
