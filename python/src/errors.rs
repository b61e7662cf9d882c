//! Chooses the Python exception for each of the library's errors.

use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use queencount::Error;

pub(crate) trait IntoException {
    /// The exception, with the library's message.
    fn into_exception(self) -> PyErr;

    /// Whether it says only that the work obeyed its observer.
    fn is_stop(&self) -> bool;
}

impl IntoException for Error {
    fn into_exception(self) -> PyErr {
        let message = self.to_string();
        match self {
            _ if self.is_bad_input() => PyValueError::new_err(message),
            Self::Locked(_) | Self::CannotSave { .. } => PyOSError::new_err(message),
            _ => PyRuntimeError::new_err(message),
        }
    }

    fn is_stop(&self) -> bool {
        *self == Self::Stopped
    }
}

/// Lets `?` raise one of the library's errors.
pub(crate) trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: IntoException> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(E::into_exception)
    }
}
