//! How far a count is.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// How far a count is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the work that is done, from 0 to 1. It includes what a checkpoint held.
    pub done: f64,
    /// The time since the workers started.
    pub elapsed: Duration,
    pub(super) done_at_start: f64,
}

impl Progress {
    /// The time left at the pace so far; `None` until some work is done.
    pub fn remaining(&self) -> Option<Duration> {
        let still_to_do = (1.0 - self.done) / (self.done - self.done_at_start);
        Duration::try_from_secs_f64(self.elapsed.as_secs_f64() * still_to_do).ok()
    }

    /// The progress of work that began at `started` with nothing done.
    pub(crate) fn of_share(started: Instant, done: f64) -> Self {
        Self { done, elapsed: started.elapsed(), done_at_start: 0.0 }
    }

    /// This progress, seen as part of a longer run that began at `started` with nothing done.
    pub(crate) fn since(self, started: Instant) -> Self {
        Self { elapsed: started.elapsed(), done_at_start: 0.0, ..self }
    }
}

/// The work that one worker has done, as the bits of a float. It has a cache line of its own.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Meter(AtomicU64);

impl Meter {
    pub(super) fn get(&self) -> f64 {
        f64::from_bits(self.0.load(Relaxed))
    }

    pub(super) fn set(&self, work: f64) {
        self.0.store(work.to_bits(), Relaxed);
    }
}
