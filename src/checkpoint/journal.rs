//! The writing end of a checkpoint. It makes lines survive a crash, and writes them again if the
//! file is deleted or replaced.

use std::mem;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::contents::Contents;
use super::disk::AppendFile;
use super::header::Header;
use super::ledger::{Ledger, SourceFile};
use super::line::Checksum;
use super::lock::{Lock, try_lock};
use super::record::Entries;
use queencount_board::Error;
use queencount_core::{Plan, PlanName};

/// This is the most that a power cut can take of the finished blocks.
const SYNC_EVERY: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub(super) struct Journal {
    lock: Option<Lock>,
    file: AppendFile,
    /// The file's name in messages.
    path: PathBuf,
    /// The last header in the file, which the new lines follow.
    header: Header,
    /// The lines that are in the file, and not yet in its ledger.
    written: Entries,
    has_unsynced_lines: bool,
    last_sync: Instant,
}

impl Journal {
    /// Locks and reads the file, or starts it. `choose_plan` is given the plan that the file has,
    /// if any, and says which plan it must serve. A file that is refused is left as it was.
    pub(super) fn open(
        path: &Path,
        choose_plan: impl FnOnce(Option<&PlanName>) -> Result<PlanName, Error>,
    ) -> Result<(Self, Ledger), Error> {
        let mut file = AppendFile::open(path).map_err(Error::cannot_save(path))?;
        let lock = Lock::take(path, file.file())?;
        let bytes = file.read().map_err(Error::bad_file(path))?;
        let contents = Contents::parse(&bytes).map_err(Error::bad_file(path))?;
        let (saved, intact_len) = (contents.headers().last().cloned(), contents.intact_len());
        let computation = Plan::new(choose_plan(saved.as_ref().map(Header::plan))?);
        let ledger = Ledger::new(computation, vec![(SourceFile::new(path, &bytes), contents)])?;
        ledger.refuse_conflicts()?;
        // Release 0.1.0 can write to such a file too, and it heeds only this lock.
        if cfg!(unix) && saved.as_ref().is_some_and(Header::is_format_1) {
            try_lock(file.file(), path)?;
        }

        let header = saved.clone().unwrap_or_else(|| Header::of(ledger.computation()));
        let mut prepare = || {
            file.keep(&bytes, intact_len)?;
            if saved.is_none() {
                file.append(&Checksum::FIRST.line(&header.text()))?;
            }
            file.sync()
        };
        prepare().map_err(Error::cannot_save(path))?;
        file.sync_folder();
        let journal = Self {
            lock,
            file,
            path: path.into(),
            header,
            written: Entries::default(),
            has_unsynced_lines: false,
            last_sync: Instant::now(),
        };
        Ok((journal, ledger))
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the file can say which run computed a record.
    pub(super) fn names_runs(&self) -> bool {
        !self.header.is_format_1()
    }

    /// Writes `entries` at once, where `kill -9` cannot take them. `ledger` is the file's own. Call
    /// this often, even with nothing to write, since it also gets earlier lines to the disk.
    pub(super) fn write(&mut self, entries: Entries, ledger: &Ledger) -> Result<(), Error> {
        if !entries.is_empty() {
            self.restore_if_lost(ledger)?;
            self.append(&entries)?;
            self.written.append(entries);
        }
        if self.last_sync.elapsed() >= SYNC_EVERY { self.sync(ledger) } else { Ok(()) }
    }

    /// Makes sure that the disk holds all lines under the file's name, and moves the new ones into
    /// the file's `ledger`.
    pub(super) fn finish(&mut self, ledger: &mut Ledger) -> Result<(), Error> {
        let synced = self.sync(ledger);
        ledger.extend(mem::take(&mut self.written)).and(synced)
    }

    fn append(&mut self, entries: &Entries) -> Result<(), Error> {
        if entries.is_empty() {
            return Ok(());
        }
        self.has_unsynced_lines = true;
        self.file.append(&entries.text(&self.header)).map_err(Error::cannot_save(&self.path))
    }

    fn sync(&mut self, ledger: &Ledger) -> Result<(), Error> {
        self.restore_if_lost(ledger)?;
        self.last_sync = Instant::now();
        if mem::take(&mut self.has_unsynced_lines) {
            self.file.sync().map_err(Error::cannot_save(&self.path))?;
        }
        Ok(())
    }

    fn restore_if_lost(&mut self, ledger: &Ledger) -> Result<(), Error> {
        if self.file.is_in_place() {
            return Ok(());
        }
        self.restore(ledger).map_err(|error| {
            let cause = match error {
                Error::CannotSave { cause, .. } | Error::BadCheckpoint { cause, .. } => cause,
                other => other.to_string(),
            };
            Error::cannot_save(&self.path)(format!(
                "it was deleted or replaced during the run, and cannot be written again: {cause}"
            ))
        })
    }

    /// Opens whatever now has the file's name, and adds to it all that it lacks. A file that is not
    /// a checkpoint of this count is left alone.
    fn restore(&mut self, ledger: &Ledger) -> Result<(), Error> {
        self.lock = None;
        // The old file may be the new one, written over. If it stays locked, opening it fails.
        let _ = self.file.file().unlock();
        let (mut new, found) =
            Self::open(self.file.absolute_path(), |_| Ok(ledger.plan().clone()))?;
        let mut all = ledger.entries();
        all.append(self.written.clone());
        new.append(&found.lacking(all))?;
        *self = Self { path: self.path.clone(), written: mem::take(&mut self.written), ..new };
        Ok(())
    }
}
