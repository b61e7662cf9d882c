//! Why work on a GPU ends early.

use std::ops::ControlFlow;

/// Why a device cannot go on, in words.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault(pub(crate) String);

/// Why a feeder gives no subtotals.
#[derive(Debug, PartialEq)]
pub(crate) enum Halt {
    Stopped,
    Failed(Fault),
}

impl Halt {
    /// Turns a request to stop into an error.
    pub(crate) fn unless(going_on: ControlFlow<()>) -> Result<(), Self> {
        going_on.continue_value().ok_or(Self::Stopped)
    }
}

impl<F: Into<Fault>> From<F> for Halt {
    fn from(fault: F) -> Self {
        Self::Failed(fault.into())
    }
}
