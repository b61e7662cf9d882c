//! Counts.

use std::ffi::CString;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyRuntimeError, PyRuntimeWarning};
use pyo3::prelude::*;
use queencount::{Answer, Count, Problem, Progress, Published, Question, Sequence, Shard};

use crate::arguments::{named, natural, path};
use crate::errors::OrRaise;
use crate::puzzle::Puzzle;
use crate::watch::{Meter, watched};

/// The share of the progress that goes to the total, in a count up to symmetry. The symmetric
/// solutions, which are counted afterwards, cost far less.
const SHARE_OF_TOTAL: f64 = 0.95;

/// The settings of one count.
#[pyclass(frozen, module = "queencount._native")]
pub(crate) struct Counter(pub(crate) queencount::Counter);

#[pymethods]
impl Counter {
    #[new]
    fn new(method: Option<&Bound<PyAny>>, threads: Option<&Bound<PyAny>>) -> PyResult<Self> {
        let mut counter = queencount::Counter::new();
        if let Some(method) = method {
            counter = counter.with_method(named(method, "method")?);
        }
        if let Some(threads) = threads {
            counter = counter.with_threads(natural(threads, "threads")? as usize).or_raise()?;
        }
        Ok(Self(counter))
    }

    fn answer(
        &self,
        py: Python,
        puzzle: &Puzzle,
        question: &Bound<PyAny>,
        checkpoint: Option<&Bound<PyAny>>,
        meter: &Meter,
    ) -> PyResult<Py<PyAny>> {
        let problem = puzzle.problem(named(question, "question")?)?;
        let count = self.solve(py, &problem, checkpoint, meter, 1.0)?;
        match count.answer {
            Answer::ByColumn(columns) => columns.into_py_any(py),
            Answer::BySquare(rows) => rows.into_py_any(py),
            _ => count.total.into_py_any(py),
        }
    }

    fn unique(
        &self,
        py: Python,
        n: &Bound<PyAny>,
        checkpoint: Option<&Bound<PyAny>>,
        meter: &Meter,
    ) -> PyResult<u128> {
        let n = natural(n, "n")?;
        let problem = Problem::plain(n, Question::Total).or_raise()?;
        let total = self.solve(py, &problem, checkpoint, meter, SHARE_OF_TOTAL)?.total;
        let classes = watched(py, Some(meter), |watch| {
            self.0.classes(&problem, total, |_| watch.report(SHARE_OF_TOTAL))
        })?;
        hold_to_published(py, n, classes.unique(), Sequence::Unique.published(n))?;
        Ok(classes.unique())
    }
}

impl Counter {
    /// Counts `problem`, while the progress goes from 0 to `share`.
    fn solve(
        &self,
        py: Python,
        problem: &Problem,
        checkpoint: Option<&Bound<PyAny>>,
        meter: &Meter,
        share: f64,
    ) -> PyResult<Count> {
        let checkpoint = checkpoint.map(|it| path(it, "checkpoint")).transpose()?;
        let count = watched(py, Some(meter), |watch| {
            let observe = |progress: Progress| watch.report(share * progress.done);
            let Some(path) = &checkpoint else {
                return self.0.solve_observed(problem, observe);
            };
            let mut checkpoint = self.0.open_checkpoint(path, problem)?;
            let count = self.0.resume(&mut checkpoint, Shard::WHOLE, observe)?;
            Ok(count.expect("the whole shard has every block"))
        })?;
        hold_to_published(py, count.n, count.total, problem.published_total())?;
        Ok(count)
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
