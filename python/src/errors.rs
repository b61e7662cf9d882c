//! Chooses the Python exception for each of the library's errors.

use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use queencount::{BoardError, Error};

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
            Self::SizeTooLarge(_)
            | Self::Unsupported(_)
            | Self::BadThreadCount(_)
            | Self::BadCheckpoint { .. } => PyValueError::new_err(message),
            Self::Locked(_) | Self::CannotSave { .. } => PyOSError::new_err(message),
            _ => PyRuntimeError::new_err(message),
        }
    }

    fn is_stop(&self) -> bool {
        *self == Self::Stopped
    }
}

impl IntoException for BoardError {
    fn into_exception(self) -> PyErr {
        match self {
            Self::Count(error) => error.into_exception(),
            Self::WrongTotal { .. } | Self::Stopped => PyRuntimeError::new_err(self.to_string()),
            _ => PyValueError::new_err(self.to_string()),
        }
    }

    fn is_stop(&self) -> bool {
        matches!(self, Self::Stopped | Self::Count(Error::Stopped))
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
