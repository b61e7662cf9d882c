//! What a cluster's worker needs. Plans, runs and records travel as the text of a checkpoint.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use queencount::{Backend, Batch, Header, Run, Units};

use crate::counter::Counter;
use crate::errors::OrRaise;
use crate::watch::watched;

#[pyclass(frozen, module = "queencount._native")]
pub(crate) struct Plan(queencount::Plan);

#[pymethods]
impl Plan {
    #[new]
    fn new(py: Python, header: &str) -> PyResult<Self> {
        py.detach(|| header.parse::<Header>()?.plan()).map(Self).or_raise()
    }

    #[getter]
    fn work(&self) -> f64 {
        self.0.total_work()
    }

    fn work_of(&self, blocks: Vec<u64>) -> f64 {
        blocks.into_iter().map(|block| self.0.work_of(block)).sum()
    }

    /// The records of `blocks`, by another kernel than `other_than` if this machine has one.
    fn compute(
        &self,
        py: Python,
        counter: &Counter,
        run: &str,
        blocks: Vec<u64>,
        other_than: Option<&str>,
    ) -> PyResult<Vec<String>> {
        let maker = other_than.and_then(|name| name.parse::<Backend>().ok());
        let counter = maker.map_or_else(|| counter.0.clone(), |it| counter.0.other_than(it));
        let run = read_run(run)?;
        let batch =
            watched(py, None, |watch| counter.compute(&self.0, &blocks, &run, |_| watch.poll()))?;
        Ok(batch.records.iter().map(ToString::to_string).collect())
    }
}

/// The id and the description of a run that starts now.
#[pyfunction]
pub(crate) fn new_run() -> (String, String) {
    let run = queencount::Counter::new().new_run();
    (run.id.to_string(), to_json(&run))
}

pub(crate) fn read_batch(run: &str, records: &[String]) -> PyResult<Batch> {
    let read = |text: &String| {
        text.parse().map_err(|cause| PyValueError::new_err(format!("'{text}' {cause}")))
    };
    Ok(Batch { run: read_run(run)?, records: records.iter().map(read).collect::<PyResult<_>>()? })
}

fn read_run(json: &str) -> PyResult<Run> {
    serde_json::from_str(json).map_err(|it| PyValueError::new_err(format!("that is no run: {it}")))
}

pub(crate) fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("the library's reports are plain data")
}
