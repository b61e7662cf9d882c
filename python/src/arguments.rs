//! Reads what a caller passed. Every refusal is a `TypeError` or a `ValueError` that names the
//! argument.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFrozenSet, PyInt, PyIterator, PySet, PyString};
use queencount::{Shard, Square, UnknownName};

use crate::errors::OrRaise;

/// Longer than anyone samples for, and far from the end of the system's clock.
const YEAR_IN_SECONDS: f64 = 365.0 * 86_400.0;

/// An integer from 0: an `int`, or anything that can be an index, as NumPy's integers can.
pub(crate) fn natural(value: &Bound<PyAny>, name: &str) -> PyResult<u32> {
    if is_bool(value) {
        return Err(wrong_type(value, name, "an integer"));
    }
    value.extract().or_else(|error: PyErr| {
        if error.is_instance_of::<PyTypeError>(value.py()) {
            return Err(wrong_type(value, name, "an integer"));
        }
        let value = value.call_method0("__index__")?;
        let fault = if value.lt(0)? { "cannot be negative" } else { "is too large" };
        let shown = value.extract::<i128>().map_or("over 38 digits".into(), |it| it.to_string());
        Err(PyValueError::new_err(format!("{name} {fault}: got {shown}")))
    })
}

pub(crate) fn flag(value: &Bound<PyAny>, name: &str) -> PyResult<bool> {
    value.extract().map_err(|_| wrong_type(value, name, "True or False"))
}

/// A choice that is given by its name, such as a method.
pub(crate) fn named<T: FromStr<Err = UnknownName>>(
    value: &Bound<PyAny>,
    name: &str,
) -> PyResult<T> {
    let text: String = value.extract().map_err(|_| wrong_type(value, name, "a str"))?;
    text.parse().map_err(|error: UnknownName| PyValueError::new_err(error.to_string()))
}

pub(crate) fn path(value: &Bound<PyAny>, name: &str) -> PyResult<PathBuf> {
    value.extract().map_err(|_| wrong_type(value, name, "a str or a pathlib.Path"))
}

/// One path, or any number of them.
pub(crate) fn paths(value: &Bound<PyAny>) -> PyResult<Vec<PathBuf>> {
    if let Ok(path) = value.extract() {
        return Ok(vec![path]);
    }
    let items = value.try_iter().map_err(|_| wrong_type(value, "paths", "a path, or several"))?;
    let paths: Vec<_> = items.map(|it| path(&it?, "each of the paths")).collect::<PyResult<_>>()?;
    if paths.is_empty() { Err(PyValueError::new_err("paths names no file")) } else { Ok(paths) }
}

pub(crate) fn shard(value: &Bound<PyAny>) -> PyResult<Shard> {
    let expected = "a pair (I, K), for share I of K, such as (0, 64)";
    let numbers = in_order(value).ok_or_else(|| wrong_type(value, "shard", expected))?;
    match &numbers.take(3).collect::<PyResult<Vec<_>>>()?[..] {
        [index, of] => {
            Shard::new(natural(index, "I in shard")?, natural(of, "K in shard")?).or_raise()
        }
        _ => Err(PyValueError::new_err(format!("shard must be {expected}"))),
    }
}

pub(crate) fn seconds(value: &Bound<PyAny>, name: &str) -> PyResult<Duration> {
    let seconds = match value.extract::<f64>() {
        Ok(seconds) if !is_bool(value) => seconds,
        Err(error) if error.is_instance_of::<PyOverflowError>(value.py()) => f64::INFINITY,
        _ => return Err(wrong_type(value, name, "a number of seconds")),
    };
    if seconds > 0.0 && seconds <= YEAR_IN_SECONDS {
        return Ok(Duration::from_secs_f64(seconds));
    }
    Err(PyValueError::new_err(format!("{name} must be above 0 seconds, and at most a year")))
}

/// Reads pairs of row and column.
pub(crate) fn squares(value: &Bound<PyAny>, name: &str) -> PyResult<Vec<Square>> {
    let expected = "a list of (row, column) pairs, such as [(3, 5)]";
    let (row_name, column_name) = (format!("a row in {name}"), format!("a column in {name}"));
    let square = |pair: PyResult<Bound<PyAny>>| {
        value.py().check_signals()?;
        let pair = pair?;
        let numbers = in_order(&pair).ok_or_else(|| {
            let found = type_name(&pair);
            PyTypeError::new_err(format!("{name} must be {expected}, not a list of {found}"))
        })?;
        match &numbers.take(3).collect::<PyResult<Vec<_>>>()?[..] {
            [row, column] => {
                Ok(Square::new(natural(row, &row_name)?, natural(column, &column_name)?))
            }
            _ => Err(PyValueError::new_err(format!(
                "each square in {name} must have two numbers: its row and its column"
            ))),
        }
    };
    match value.try_iter() {
        Ok(pairs) if !value.is_instance_of::<PyString>() => pairs.map(square).collect(),
        _ => Err(wrong_type(value, name, expected)),
    }
}

/// The items of a collection whose order has a meaning. A set's has none, a dictionary gives only
/// its keys, and a string gives no numbers.
pub(crate) fn in_order<'py>(value: &Bound<'py, PyAny>) -> Option<Bound<'py, PyIterator>> {
    let is_unfit = value.is_instance_of::<PySet>()
        || value.is_instance_of::<PyFrozenSet>()
        || value.is_instance_of::<PyDict>()
        || value.is_instance_of::<PyString>();
    if is_unfit { None } else { value.try_iter().ok() }
}

pub(crate) fn wrong_type(value: &Bound<PyAny>, name: &str, expected: &str) -> PyErr {
    PyTypeError::new_err(format!("{name} must be {expected}, not {}", type_name(value)))
}

fn type_name(value: &Bound<PyAny>) -> String {
    value.get_type().name().map_or("this type".into(), |name| name.to_string())
}

/// Python takes `True` for 1, but a caller who passes it as a number has made a mistake. NumPy's
/// booleans are known by their type's name, since NumPy may not be installed.
fn is_bool(value: &Bound<PyAny>) -> bool {
    if value.is_instance_of::<PyInt>() {
        return value.is_instance_of::<PyBool>();
    }
    value.get_type().name().is_ok_and(|name| name == "bool" || name == "bool_")
}
