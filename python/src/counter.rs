//! Counts and estimates.

use std::ffi::CString;
use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyRuntimeError, PyRuntimeWarning, PyValueError};
use pyo3::prelude::*;
use queencount::{
    Answer, Count, Method, Problem, Progress, Published, Question, Sequence, Shard, UnknownName,
};

use crate::arguments::{natural, seconds, wrong_type};
use crate::errors::OrRaise;
use crate::puzzle::Puzzle;
use crate::watch::watched;

/// The share of the progress that goes to the total, in a count up to symmetry. The symmetric
/// solutions, which are counted afterwards, cost far less.
const SHARE_OF_TOTAL: f64 = 0.95;

/// The settings of one count.
#[pyclass(frozen, module = "queencount._native")]
pub(crate) struct Counter {
    counter: queencount::Counter,
    checkpoint: Option<PathBuf>,
    progress: Option<Py<PyAny>>,
}

#[pymethods]
impl Counter {
    #[new]
    fn new(
        method: Option<&Bound<PyAny>>,
        threads: Option<&Bound<PyAny>>,
        checkpoint: Option<&Bound<PyAny>>,
        progress: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let mut counter = queencount::Counter::new();
        if let Some(method) = method {
            let name: String =
                method.extract().map_err(|_| wrong_type(method, "method", "a str"))?;
            counter = counter.with_method(name.parse::<Method>().map_err(unknown_name)?);
        }
        if let Some(threads) = threads {
            counter = counter.with_threads(natural(threads, "threads")? as usize).or_raise()?;
        }
        if let Some(progress) = progress.filter(|it| !it.is_callable()) {
            return Err(wrong_type(progress, "progress", "a function of the share that is done"));
        }
        let path = |it: &Bound<PyAny>| {
            it.extract().map_err(|_| wrong_type(it, "checkpoint", "a str or a pathlib.Path"))
        };
        let checkpoint = checkpoint.map(path).transpose()?;
        Ok(Self { counter, checkpoint, progress: progress.map(|it| it.clone().unbind()) })
    }

    fn total(&self, py: Python, puzzle: &Puzzle) -> PyResult<Py<PyAny>> {
        self.answer(py, &puzzle.problem(Question::Total)?)
    }

    fn by_column(&self, py: Python, puzzle: &Puzzle) -> PyResult<Py<PyAny>> {
        self.answer(py, &puzzle.problem(Question::ByColumn)?)
    }

    fn by_square(&self, py: Python, puzzle: &Puzzle) -> PyResult<Py<PyAny>> {
        self.answer(py, &puzzle.problem(Question::BySquare)?)
    }

    fn unique(&self, py: Python, n: &Bound<PyAny>) -> PyResult<u128> {
        let n = natural(n, "n")?;
        let problem = Problem::plain(n, Question::Total).or_raise()?;
        let total = self.solve(py, &problem, SHARE_OF_TOTAL)?.total;
        let unique = watched(py, self.progress.as_ref(), |watch| {
            self.counter.count_unique_observed(n, total, |progress| {
                watch.report(SHARE_OF_TOTAL + (1.0 - SHARE_OF_TOTAL) * progress.done)
            })
        })?;
        hold_to_published(py, n, unique, Sequence::Unique.published(n))?;
        self.report_the_end(py)?;
        Ok(unique)
    }

    /// The fields of the Python class `Estimate`, in its order.
    fn estimate(
        &self,
        py: Python,
        puzzle: &Puzzle,
        sample_for: &Bound<PyAny>,
    ) -> PyResult<(f64, f64, f64, f64, u64, bool)> {
        let problem = puzzle.problem(Question::Total)?;
        let duration = seconds(sample_for, "sample_for")?;
        let it = watched(py, self.progress.as_ref(), |watch| {
            self.counter.estimate_observed(&problem, duration, |now| watch.report(now.done))
        })?;
        self.report_the_end(py)?;
        Ok((it.count, it.count_error, it.seconds, it.seconds_error, it.samples, it.is_steady()))
    }
}

impl Counter {
    fn answer(&self, py: Python, problem: &Problem) -> PyResult<Py<PyAny>> {
        let count = self.solve(py, problem, 1.0)?;
        self.report_the_end(py)?;
        match count.answer {
            Answer::ByColumn(columns) => columns.into_py_any(py),
            Answer::BySquare(rows) => rows.into_py_any(py),
            _ => count.total.into_py_any(py),
        }
    }

    /// Counts `problem`, while the progress goes from 0 to `share`.
    fn solve(&self, py: Python, problem: &Problem, share: f64) -> PyResult<Count> {
        let count = watched(py, self.progress.as_ref(), |watch| {
            let observe = |progress: Progress| watch.report(share * progress.done);
            let Some(path) = &self.checkpoint else {
                return self.counter.solve_observed(problem, observe);
            };
            let mut checkpoint = self.counter.open_checkpoint(path, problem)?;
            let count = self.counter.resume(&mut checkpoint, Shard::WHOLE, observe)?;
            Ok(count.expect("the whole shard has every block"))
        })?;
        hold_to_published(py, count.n, count.total, problem.published_total())?;
        Ok(count)
    }

    /// Fills the caller's progress bar, even if the work was too short to be observed.
    fn report_the_end(&self, py: Python) -> PyResult<()> {
        self.progress.as_ref().map_or(Ok(()), |progress| progress.call1(py, (1.0,)).map(drop))
    }
}

/// Raises if `total` contradicts a confirmed value, and warns if it contradicts an unconfirmed one.
fn hold_to_published(py: Python, n: u32, total: u128, known: Option<Published>) -> PyResult<()> {
    let Some(Published { count, source, is_confirmed, .. }) = known else { return Ok(()) };
    if count == total {
        return Ok(());
    }
    let differs = format!("the total for n = {n} is {total}, but {count} is published ({source})");
    if is_confirmed {
        return Err(PyRuntimeError::new_err(differs));
    }
    PyErr::warn(py, &py.get_type::<PyRuntimeWarning>(), &CString::new(differs)?, 2)
}

fn unknown_name(error: UnknownName) -> PyErr {
    PyValueError::new_err(error.to_string())
}
