//! Lets the caller of a search watch it and stop it.

use std::ops::ControlFlow;

use crate::Error;

/// A step places one queen, so this many take some hundredths of a second. That is often enough for
/// a stop to feel prompt, and seldom enough for a slow observer to cost little.
const STEPS_BETWEEN_CALLS: u64 = 1 << 20;

pub(super) struct Observer<'a> {
    observe: &'a mut dyn FnMut(u32) -> ControlFlow<()>,
    steps_to_next_call: u64,
    /// What the observer is told: how many queens of the next solution are certain.
    pub(super) settled: u32,
}

impl<'a> Observer<'a> {
    pub(super) fn new(observe: &'a mut dyn FnMut(u32) -> ControlFlow<()>) -> Self {
        Self { observe, steps_to_next_call: STEPS_BETWEEN_CALLS, settled: 0 }
    }

    /// A search calls this before each short stretch of work.
    pub(super) fn allow(&mut self, steps: u64) -> Result<(), Error> {
        self.steps_to_next_call = self.steps_to_next_call.saturating_sub(steps);
        if self.steps_to_next_call > 0 {
            return Ok(());
        }
        self.steps_to_next_call = STEPS_BETWEEN_CALLS;
        (self.observe)(self.settled).continue_value().ok_or(Error::Stopped)
    }
}

/// The outcome of a search whose observer never stops it.
pub(super) fn unobserved<T>(search: impl FnOnce(fn() -> ControlFlow<()>) -> Result<T, Error>) -> T {
    search(|| ControlFlow::Continue(())).expect("a search fails only if it is stopped")
}
