//! Counts on this machine.

use pyo3::prelude::*;
use queencount::{Error, Progress, Shard};

use crate::answer::Checked;
use crate::arguments::{self, named, natural, path};
use crate::errors::OrRaise;
use crate::puzzle::Puzzle;
use crate::watch::{Meter, watched};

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

    /// A shard has no answer.
    fn count(
        &self,
        puzzle: &Puzzle,
        question: &Bound<PyAny>,
        wants_classes: bool,
        checkpoint: Option<&Bound<PyAny>>,
        shard: Option<&Bound<PyAny>>,
        meter: &Meter,
    ) -> PyResult<Option<Checked>> {
        let problem = &puzzle.problem(named(question, "question")?)?;
        let checkpoint = checkpoint.map(|it| path(it, "checkpoint")).transpose()?;
        let shard = shard.map(arguments::shard).transpose()?;
        watched(question.py(), Some(meter), |watch| {
            let observe = |progress: Progress| watch.report(progress.done);
            let count = match checkpoint {
                None => Some(self.0.solve_observed(problem, observe)?),
                Some(path) => {
                    let file = &mut self.0.open_checkpoint(path, problem)?;
                    self.0.count_into(file, shard.unwrap_or(Shard::WHOLE), None, observe)?
                }
            };
            let Some(count) = count else { return Ok(None) };
            let found = (problem, count.total, count.answer);
            let checked = Checked::of(&self.0, found, wants_classes, |_| watch.poll())?;
            Ok::<_, Error>(shard.is_none().then_some(checked))
        })
    }
}
