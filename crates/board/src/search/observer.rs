//! Lets the caller of a search stop it.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crate::Error;

const OBSERVE_EVERY: Duration = Duration::from_millis(100);

/// A search calls its poll after each short stretch of work, and ends with the poll's error.
pub(super) trait Poll<E>: FnMut() -> Result<(), E> {}

impl<E, F: FnMut() -> Result<(), E>> Poll<E> for F {}

/// The poll of a search that nobody observes.
pub(super) fn never_stop() -> Result<(), std::convert::Infallible> {
    Ok(())
}

/// A poll that calls `observe` ten times a second, so that a slow observer costs little.
pub(super) fn polling(mut observe: impl FnMut() -> ControlFlow<()>) -> impl Poll<Error> {
    let mut last_call = Instant::now();
    move || {
        if last_call.elapsed() < OBSERVE_EVERY {
            return Ok(());
        }
        let verdict = observe();
        last_call = Instant::now();
        verdict.continue_value().ok_or(Error::Stopped)
    }
}
