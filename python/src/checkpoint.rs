//! A checkpoint that the caller of a cluster fills with its workers' records.

use std::collections::BTreeMap;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use queencount::{RunId, Shard};

use crate::arguments::{self, named, path};
use crate::batch::read_batch;
use crate::counter::Counter;
use crate::errors::OrRaise;
use crate::puzzle::Puzzle;

/// Python may keep an object alive for long, as in a traceback, so `close` frees the lock.
#[pyclass(module = "queencount._native")]
pub(crate) struct Checkpoint {
    file: Option<queencount::Checkpoint>,
    shard: Shard,
}

#[pymethods]
impl Checkpoint {
    #[new]
    fn new(
        py: Python,
        counter: &Counter,
        puzzle: &Puzzle,
        question: &Bound<PyAny>,
        checkpoint: &Bound<PyAny>,
        shard: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let problem = puzzle.problem(named(question, "question")?)?;
        let path = path(checkpoint, "checkpoint")?;
        let shard = shard.map_or(Ok(Shard::WHOLE), arguments::shard)?;
        let mut file = py.detach(|| counter.0.open_checkpoint(path, &problem)).or_raise()?;
        file.begin(shard).or_raise()?;
        Ok(Self { file: Some(file), shard })
    }

    fn header(&mut self) -> PyResult<String> {
        Ok(self.file()?.ledger().header().to_string())
    }

    fn remaining(&mut self) -> PyResult<Remaining> {
        let shard = self.shard;
        Ok(Remaining(queencount::Remaining::of(self.file()?.ledger(), shard, None)))
    }

    /// For each run, how many of its blocks have another record too, and the blocks that do not.
    fn blocks_by_run(&mut self) -> PyResult<BTreeMap<String, (u64, Vec<u64>)>> {
        let mut by_run = BTreeMap::<RunId, (u64, Vec<u64>)>::new();
        for records in self.file()?.ledger().by_block() {
            for run in records.iter().filter_map(|record| record.run) {
                let (confirmed, unconfirmed) = by_run.entry(run).or_default();
                match records {
                    [only] => unconfirmed.push(only.block),
                    _ => *confirmed += 1,
                }
            }
        }
        Ok(by_run.into_iter().map(|(run, blocks)| (run.to_string(), blocks)).collect())
    }

    fn conflicts(&mut self) -> PyResult<Vec<u64>> {
        Ok(self.file()?.ledger().conflicts().map(|conflict| conflict.block.0).collect())
    }

    fn records_of(&mut self, block: u64) -> PyResult<Vec<String>> {
        Ok(self.file()?.ledger().records_of(block).iter().map(ToString::to_string).collect())
    }

    /// Saves the records, and returns the blocks on which they contradict earlier ones.
    fn add(&mut self, py: Python, run: &str, records: Vec<String>) -> PyResult<Vec<u64>> {
        let (batch, file) = (read_batch(run, &records)?, self.file()?);
        py.detach(|| file.add(batch)).or_raise()
    }

    /// Drops the records of `run`, and returns the blocks that are then missing.
    fn discredit(&mut self, py: Python, run: Option<&str>) -> PyResult<Vec<u64>> {
        let run = run.map(str::parse).transpose().map_err(PyValueError::new_err)?;
        let file = self.file()?;
        py.detach(|| file.discredit(run)).or_raise()
    }

    fn sync(&mut self, py: Python) -> PyResult<()> {
        let file = self.file()?;
        py.detach(|| file.sync()).or_raise()
    }

    fn close(&mut self, py: Python) -> PyResult<()> {
        self.file.take().map_or(Ok(()), |mut file| py.detach(move || file.sync()).or_raise())
    }
}

impl Checkpoint {
    fn file(&mut self) -> PyResult<&mut queencount::Checkpoint> {
        self.file.as_mut().ok_or_else(|| PyValueError::new_err("the checkpoint is closed"))
    }
}

/// An iterator of the blocks that a checkpoint lacked when it was asked.
#[pyclass(module = "queencount._native")]
pub(crate) struct Remaining(queencount::Remaining);

#[pymethods]
impl Remaining {
    #[getter]
    fn work(&self) -> f64 {
        self.0.work
    }

    #[getter]
    fn work_done(&self) -> f64 {
        self.0.work_done
    }

    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&mut self) -> Option<u64> {
        self.0.next().map(|(block, _)| block)
    }
}
