//! Runs long work without the GIL, and lets Python stop it.

use std::ops::ControlFlow::{self, Break, Continue};

use pyo3::prelude::*;

use crate::errors::{IntoException, OrRaise};

/// What the work's observer calls, about ten times a second. It keeps the exception that is to end
/// the work.
pub(crate) struct Watch<'a> {
    progress: Option<&'a Py<PyAny>>,
    raised: Option<PyErr>,
}

impl Watch<'_> {
    /// Lets Python handle its signals, which is where Ctrl-C raises `KeyboardInterrupt`.
    pub(crate) fn poll(&mut self) -> ControlFlow<()> {
        self.in_python(|py| py.check_signals())
    }

    /// As [`Watch::poll`], and tells the progress callback the share that is `done`.
    pub(crate) fn report(&mut self, done: f64) -> ControlFlow<()> {
        let progress = self.progress;
        self.poll()?;
        progress.map_or(Continue(()), |it| self.in_python(|py| it.call1(py, (done,)).map(drop)))
    }

    fn in_python(&mut self, call: impl FnOnce(Python) -> PyResult<()>) -> ControlFlow<()> {
        if self.raised.is_none() {
            // A daemon thread can outlive the interpreter, and then nobody waits for its result.
            let Some(outcome) = Python::try_attach(call) else { return Break(()) };
            self.raised = outcome.err();
        }
        if self.raised.is_some() { Break(()) } else { Continue(()) }
    }
}

/// Releases the GIL while `work` runs. An exception from a signal handler or from `progress` is
/// raised even if the work ended before it could be stopped.
pub(crate) fn watched<T: Send, E: IntoException + Send>(
    py: Python,
    progress: Option<&Py<PyAny>>,
    work: impl FnOnce(&mut Watch) -> Result<T, E> + Send,
) -> PyResult<T> {
    let mut watch = Watch { progress, raised: None };
    let outcome = py.detach(|| work(&mut watch));
    let Some(raised) = watch.raised else { return outcome.or_raise() };
    // Saving can fail while a count stops, and the caller must not believe that all was saved.
    if let Some(failure) = outcome.err().filter(|error| !error.is_stop()) {
        raised.set_cause(py, Some(failure.into_exception()));
    }
    Err(raised)
}
