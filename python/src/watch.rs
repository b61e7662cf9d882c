//! Runs long work without the GIL, and lets Python watch it and stop it.
//!
//! Nothing here calls a caller's function. Before Python 3.14, a daemon thread that runs Python
//! code at the interpreter's exit is unwound by force, which aborts if it meets a frame of Rust.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use pyo3::prelude::*;

use crate::errors::{IntoException, OrRaise};

/// Lets one thread see how far the work of another has come, and stop it.
#[pyclass(frozen, module = "queencount._native")]
pub(crate) struct Meter {
    /// The bits of an `f64`, which is NaN until the work first reports.
    done: AtomicU64,
    is_stopped: AtomicBool,
}

#[pymethods]
impl Meter {
    #[new]
    fn new() -> Self {
        Self { done: f64::NAN.to_bits().into(), is_stopped: false.into() }
    }

    #[getter]
    fn done(&self) -> Option<f64> {
        Some(f64::from_bits(self.done.load(Relaxed))).filter(|done| !done.is_nan())
    }

    fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }
}

/// What the work's observer calls, about ten times a second. It keeps the exception that is to end
/// the work.
pub(crate) struct Watch<'a> {
    meter: Option<&'a Meter>,
    raised: Option<PyErr>,
}

impl Watch<'_> {
    /// Lets Python handle its signals, which is where Ctrl-C raises `KeyboardInterrupt`.
    pub(crate) fn poll(&mut self) -> ControlFlow<()> {
        if self.raised.is_none() {
            // A daemon thread can outlive the interpreter, and then nobody waits for its result.
            let Some(outcome) = Python::try_attach(|py| py.check_signals()) else {
                return Break(());
            };
            self.raised = outcome.err();
        }
        let is_stopped = self.meter.is_some_and(|meter| meter.is_stopped.load(Relaxed));
        if is_stopped || self.raised.is_some() { Break(()) } else { Continue(()) }
    }

    /// As [`Watch::poll`], and puts the share that is `done` on the meter.
    pub(crate) fn report(&mut self, done: f64) -> ControlFlow<()> {
        if let Some(meter) = self.meter {
            meter.done.store(done.to_bits(), Relaxed);
        }
        self.poll()
    }
}

/// Releases the GIL while `work` runs. An exception from a signal handler is raised even if the
/// work ended before it could be stopped.
pub(crate) fn watched<T: Send, E: IntoException + Send>(
    py: Python,
    meter: Option<&Meter>,
    work: impl FnOnce(&mut Watch) -> Result<T, E> + Send,
) -> PyResult<T> {
    let mut watch = Watch { meter, raised: None };
    let outcome = py.detach(|| work(&mut watch));
    let Some(raised) = watch.raised else { return outcome.or_raise() };
    // Saving can fail while a count stops, and the caller must not believe that all was saved.
    if let Some(failure) = outcome.err().filter(|error| !error.is_stop()) {
        raised.set_cause(py, Some(failure.into_exception()));
    }
    Err(raised)
}
