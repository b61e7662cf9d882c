//! A checkpoint that is open for writing.

use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;

use super::header::plan_difference;
use super::journal::Journal;
use super::ledger::Ledger;
use super::record::{Entries, Finished, Record};
use super::run::{Run, RunId};
use queencount_board::Error;
use queencount_core::Request;
use queencount_core::{Method, Problem, Question, ShardRange};

/// A file that a count is saved in, locked for as long as this value lives. See
/// [`Counter::resume`](crate::Counter::resume).
///
/// If the file is deleted or replaced meanwhile, its records are written again. Where that is not
/// possible, the count or the audit fails with [`Error::CannotSave`].
#[derive(Debug)]
pub struct Checkpoint {
    ledger: Ledger,
    journal: Journal,
}

/// Saves finished blocks. It must be called often, even with none. `Break` means that they cannot
/// be saved, so that the work must stop.
pub(crate) type Save<'a> = &'a mut dyn FnMut(&[Finished]) -> ControlFlow<()>;

impl Checkpoint {
    /// Opens the checkpoint of the count of `n` by `method`, or starts it if the file is absent or
    /// empty. A torn last line is cut off; a file that cannot be used is left as it was.
    ///
    /// # Errors
    /// [`Error::Locked`] at once if it is in use; [`Error::BadCheckpoint`], [`Error::Conflict`],
    /// [`Error::CannotSave`], [`Error::TooLarge`].
    pub fn open(path: impl AsRef<Path>, n: u32, method: Method) -> Result<Self, Error> {
        let problem = &Problem::plain(n, Question::Total)?;
        Self::open_for(path.as_ref(), Request { problem, method: Some(method), version: None })
    }

    pub(crate) fn open_for(path: &Path, request: Request) -> Result<Self, Error> {
        // A request that no plan serves is refused before a file is made.
        let new_plan = request.choose()?;
        let (journal, ledger) = Journal::open(path, |saved| {
            saved.map_or(Ok(new_plan), |saved| request.choose_to_resume(saved))
        })?;
        Ok(Self { ledger, journal })
    }

    /// What the file holds.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Adds to the file the records of `other` that it lacks, with their runs. A block that two
    /// runs computed keeps both records, so that it stays confirmed.
    ///
    /// # Errors
    /// [`Error::BadCheckpoint`] if `other` is another count, and [`Error::Conflict`], both before
    /// anything is written; [`Error::CannotSave`].
    pub fn absorb(&mut self, other: &Ledger) -> Result<(), Error> {
        if let Some(cause) = plan_difference(self.ledger.plan(), other.plan()) {
            return Err(Error::bad_file(self.path())(cause));
        }
        other.refuse_conflicts()?;
        self.ledger.refuse_conflicts_with(other)?;
        self.add(self.ledger.lacking(Entries { shards: Vec::new(), ..other.entries() }))
    }

    pub(crate) fn path(&self) -> &Path {
        self.journal.path()
    }

    /// Whether the file can say which run computed a record. Format 1 cannot.
    pub(crate) fn names_runs(&self) -> bool {
        self.journal.names_runs()
    }

    /// Notes that the file is for `shards`, so that a merge can say how to finish it.
    pub(crate) fn begin(&mut self, shards: ShardRange) -> Result<(), Error> {
        if shards == ShardRange::WHOLE || self.ledger.has_begun(shards) {
            return Ok(());
        }
        self.add(Entries { shards: vec![shards], ..Entries::default() })
    }

    fn add(&mut self, entries: Entries) -> Result<(), Error> {
        let written = self.journal.write(entries, &self.ledger);
        written.and(self.journal.finish(&mut self.ledger))
    }

    /// Calls `work` with what the file holds and with the means to save more, as part of `run`. A
    /// run that finishes no block leaves no trace.
    pub(crate) fn save_run<T>(
        &mut self,
        run: Run,
        work: impl FnOnce(&Ledger, Save) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let id = RunId::parse(&run.id).filter(|_| self.names_runs());
        let (mut unannounced, mut saved) = (id.map(|id| (id, run)), Ok(()));
        let record = |finished: &Finished| Record {
            block: finished.block,
            subtotal: finished.subtotal.clone(),
            kernel: Some(finished.kernel),
            run: id,
            file: 0,
        };
        let outcome = work(&self.ledger, &mut |blocks| {
            if saved.is_ok() {
                let runs = unannounced.take_if(|_| !blocks.is_empty()).into_iter().collect();
                let records = blocks.iter().map(record).collect();
                let entries = Entries { shards: Vec::new(), runs, records };
                saved = self.journal.write(entries, &self.ledger);
            }
            if saved.is_ok() { Continue(()) } else { Break(()) }
        });
        saved.and(self.journal.finish(&mut self.ledger)).and(outcome)
    }
}
