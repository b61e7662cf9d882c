//! Merges and audits. Their reports reach Python as the JSON that the command prints.

use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use queencount::{AuditScope, Checkpoint, Error, Finding, Ledger, Record};

use crate::answer::Checked;
use crate::arguments::{self, flag, natural, path, paths};
use crate::batch::{read_batch, to_json};
use crate::counter::Counter;
use crate::errors::OrRaise;
use crate::watch::{Meter, watched};

/// Python gets it as a dictionary.
#[derive(IntoPyObject)]
pub(crate) struct Merged {
    outcome: &'static str,
    answer: Option<Checked>,
    error: Option<String>,
    missing_shards: Vec<(u32, u32)>,
    summary: String,
}

#[pyfunction]
pub(crate) fn merge(
    py: Python,
    files: &Bound<PyAny>,
    output: Option<&Bound<PyAny>>,
    unique: &Bound<PyAny>,
) -> PyResult<Merged> {
    let (mut files, unique) = (paths(files)?, flag(unique, "unique")?);
    let output = output.map(|it| path(it, "output")).transpose()?;
    files.extend(output.clone().filter(|path| path.is_file()));
    watched(py, None, |watch| {
        let ledger = Ledger::read(files)?;
        let finding = ledger.finding();
        if let Some(output) = output.filter(|_| finding != Finding::Conflict) {
            ledger.open_checkpoint(output)?.absorb(&ledger)?;
        }
        let (outcome, answer, error) = match finding {
            Finding::Complete { total, answer, .. } => {
                let found = (ledger.plan().problem(), total, answer);
                match Checked::of(&queencount::Counter::new(), found, unique, |_| watch.poll()) {
                    Err(Error::Inconsistent(cause)) => ("wrong", None, Some(cause)),
                    checked => ("complete", Some(checked?), None),
                }
            }
            Finding::Incomplete => ("incomplete", None, None),
            Finding::Conflict => ("conflict", None, None),
            Finding::Wrong(error) => ("wrong", None, Some(error.to_string())),
        };
        let shards = ledger.unfinished_shards().into_iter();
        let missing_shards = shards.map(|it| (*it.indices().start(), it.of())).collect();
        let summary = to_json(&ledger.summary());
        Ok::<_, Error>(Merged { outcome, answer, error, missing_shards, summary })
    })
}

/// An audit that is under way. `close` frees the lock of its checkpoint.
#[pyclass(module = "queencount._native")]
pub(crate) struct Auditor {
    audit: Option<queencount::Audit>,
    repaired: Option<PathBuf>,
}

#[pymethods]
impl Auditor {
    #[new]
    fn new(
        files: &Bound<PyAny>,
        all: &Bound<PyAny>,
        sample: Option<&Bound<PyAny>>,
        seed: Option<String>,
        shard: Option<&Bound<PyAny>>,
        checkpoint: Option<&Bound<PyAny>>,
        repair: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let scope = AuditScope {
            all: flag(all, "all")?,
            sample: sample.map(|it| natural(it, "sample")).transpose()?.map(u64::from),
            seed,
            shard: shard.map(arguments::shard).transpose()?,
            of_each_run: repair.is_some(),
        };
        if scope.sample == Some(0) {
            return Err(PyValueError::new_err("sample must be at least 1"));
        }
        if scope.all && (scope.sample.is_some() || scope.seed.is_some()) {
            return Err(PyValueError::new_err("all=True draws no sample, so give no size or seed"));
        }
        let (py, files) = (files.py(), paths(files)?);
        let own = checkpoint.map(|it| path(it, "checkpoint")).transpose()?;
        let repaired = repair.map(|it| path(it, "repair")).transpose()?;
        let audit = py.detach(|| {
            repaired.iter().try_for_each(Checkpoint::must_be_new)?;
            let ledger = Ledger::read(files)?;
            let own = own.map(|path| ledger.open_checkpoint(path)).transpose()?;
            queencount::Audit::begin(ledger, scope, own)
        });
        Ok(Self { audit: Some(audit.or_raise()?), repaired })
    }

    fn header(&mut self) -> PyResult<String> {
        Ok(self.audit()?.ledger().header().to_string())
    }

    fn unchecked(&mut self) -> PyResult<Vec<u64>> {
        Ok(self.audit()?.unchecked().collect())
    }

    fn records_of(&mut self, block: u64) -> PyResult<Vec<String>> {
        Ok(self.audit()?.ledger().records_of(block).iter().map(ToString::to_string).collect())
    }

    /// Takes in those records that agree with the files. The other blocks stay unchecked.
    fn add_confirmations(&mut self, py: Python, run: &str, records: Vec<String>) -> PyResult<()> {
        let (mut batch, audit) = (read_batch(run, &records)?, self.audit()?);
        let agrees = |new: &Record| {
            audit.ledger().records_of(new.block).iter().all(|old| old.subtotal == new.subtotal)
        };
        batch.records.retain(agrees);
        py.detach(|| audit.add(batch)).or_raise()
    }

    /// Recomputes the unchecked blocks on this machine, repairs if that was asked for, and reports.
    fn finish(&mut self, py: Python, counter: &Counter, meter: &Meter) -> PyResult<String> {
        let (repaired, audit) = (self.repaired.clone(), self.audit()?);
        watched(py, Some(meter), |watch| {
            counter.0.audit(audit, |progress| watch.report(progress.done))?;
            if audit.unchecked().next().is_some() {
                return Err(Error::Stopped);
            }
            if let Some(path) = repaired {
                audit.repair(path)?;
            }
            Ok(to_json(&audit.report()))
        })
    }

    fn sync(&mut self, py: Python) -> PyResult<()> {
        let audit = self.audit()?;
        py.detach(|| audit.sync()).or_raise()
    }

    fn close(&mut self, py: Python) -> PyResult<()> {
        self.audit.take().map_or(Ok(()), |mut audit| py.detach(move || audit.sync()).or_raise())
    }
}

impl Auditor {
    fn audit(&mut self) -> PyResult<&mut queencount::Audit> {
        self.audit.as_mut().ok_or_else(|| PyValueError::new_err("the audit is closed"))
    }
}
