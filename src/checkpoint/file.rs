//! A checkpoint that is being written: its lock, and what makes it survive a crash.

use std::fs::{File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::format::{self, Record, Seal};
use super::ledger::{Ledger, conflict};
use crate::catalog::Request;
use crate::error::Error;
use crate::plan::{Finished, Method, Problem, Question, Shard};

/// The most that a power cut can take of the finished blocks.
const SYNC_EVERY: Duration = Duration::from_secs(2);

/// A file that a count is saved in, locked for as long as this value lives. See
/// [`Counter::resume`](crate::Counter::resume).
#[derive(Debug)]
pub struct Checkpoint {
    pub(crate) ledger: Ledger,
    pub(crate) journal: Journal,
}

impl Checkpoint {
    /// Opens the checkpoint of the count of `n` by `method`, or starts it if the file is absent or
    /// empty. A torn last line is cut off; a file that cannot be used is left as it was.
    ///
    /// # Errors
    /// [`Error::Locked`] at once if it is in use; [`Error::BadCheckpoint`], [`Error::Conflict`],
    /// [`Error::CannotSave`], [`Error::SizeTooLarge`].
    pub fn open(path: impl AsRef<Path>, n: u32, method: Method) -> Result<Self, Error> {
        let problem = &Problem::plain(n, Question::Total)?;
        Self::open_for(path.as_ref(), Request { problem, method: Some(method), version: None })
    }

    pub(crate) fn open_for(path: &Path, request: Request) -> Result<Self, Error> {
        // A request that no plan serves is refused before a file is made.
        let new_plan = request.choose()?;
        let file = open_and_lock(path)?;
        let bytes = format::read(&file).map_err(Error::bad_file(path))?;
        let contents = format::parse(&bytes).map_err(Error::bad_file(path))?;
        let (mut ledger, seal, intact, ending) = match contents {
            Some(contents) => {
                let mut ledger = Ledger::empty(request.choose_to_resume(&contents.header.plan)?);
                let (seal, intact) = (Seal::after(&contents.header), contents.intact);
                let ending = if contents.lacks_newline { "\n".into() } else { String::new() };
                ledger.add(path, contents)?;
                (ledger, seal, intact, ending)
            }
            None => {
                let mut ledger = Ledger::empty(new_plan);
                ledger.files.push(path.into());
                // One write, smaller than a sector: the header is there whole or not at all.
                let (seal, line) =
                    (Seal::after(&ledger.header), format::header_line(&ledger.header));
                (ledger, seal, 0, line)
            }
        };
        ledger.settle()?;

        let len = intact as u64;
        let (unsynced_since, unsettled) = (None, Vec::new());
        let mut journal = Journal { file, path: path.into(), seal, len, unsynced_since, unsettled };
        journal.cut_to_len().map_err(Error::cannot_save(path))?;
        journal.write(&ending)?;
        journal.sync()?;
        sync_folder_of(path);
        Ok(Self { ledger, journal })
    }

    /// What the file holds.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Adds to the file the records of `other` that it lacks.
    ///
    /// # Errors
    /// [`Error::BadCheckpoint`] if `other` is another count, and [`Error::Conflict`], both before
    /// anything is written; [`Error::CannotSave`].
    pub fn absorb(&mut self, other: &Ledger) -> Result<(), Error> {
        if let Some(cause) = self.ledger.header.difference_from(&other.header) {
            return Err(Error::bad_file(&self.journal.path)(cause));
        }
        let mut news = Vec::new();
        for record in &other.records {
            match self.ledger.record_of(record.block) {
                None => news.push(Record { file: 0, ..record.clone() }),
                Some(own) if own.subtotal == record.subtotal => {}
                Some(own) => return Err(conflict([(&self.ledger, own), (other, record)])),
            }
        }
        let written = self.journal.append(news);
        self.settle().and(written)
    }

    /// Notes that the file is for `shard`, so that a merge can say how to finish it.
    pub(crate) fn begin(&mut self, shard: Shard) -> Result<(), Error> {
        if shard != Shard::WHOLE && self.ledger.shards().all(|(begun, _)| begun != shard) {
            let mut line = String::new();
            self.journal.seal.write_shard(&mut line, shard);
            self.journal.write(&line)?;
            self.ledger.shards.push((shard, self.journal.path.clone()));
        }
        Ok(())
    }

    /// Brings the ledger up to date with the file, and the disk too.
    pub(crate) fn settle(&mut self) -> Result<(), Error> {
        self.ledger.records.append(&mut self.journal.unsettled);
        self.ledger.settle().and(self.journal.sync())
    }
}

fn open_and_lock(path: &Path) -> Result<File, Error> {
    // Opening a pipe could wait for ever, and a device would keep nothing.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(Error::cannot_save(path)("it is not a regular file"));
    }
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
    let file = file.map_err(Error::cannot_save(path))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Error::Locked(path.into())),
        Err(TryLockError::Error(cause)) => {
            Err(Error::cannot_save(path)(format!("it cannot be locked: {cause}")))
        }
    }
}

/// Makes a new file's name last. Not every system can open or sync a folder, and the rest works
/// without it.
fn sync_folder_of(path: &Path) {
    let folder = path.canonicalize().ok().and_then(|path| File::open(path.parent()?).ok());
    let _ = folder.map(|folder| folder.sync_all());
}

/// The writing end of a checkpoint.
#[derive(Debug)]
pub(crate) struct Journal {
    file: File,
    path: PathBuf,
    seal: Seal,
    /// Of the whole lines in the file.
    len: u64,
    unsynced_since: Option<Instant>,
    /// Written, and not yet in the ledger.
    unsettled: Vec<Record>,
}

impl Journal {
    /// Writes the blocks at once, where `kill -9` cannot take them. Call it often, even with none:
    /// it also gets them to the disk.
    pub(crate) fn save(&mut self, blocks: &[Finished]) -> Result<(), Error> {
        let record = |&Finished { block, ref subtotal, kernel }| Record {
            block,
            subtotal: subtotal.clone(),
            kernel: Some(kernel),
            file: 0,
        };
        self.append(blocks.iter().map(record).collect())?;
        match self.unsynced_since {
            Some(since) if since.elapsed() >= SYNC_EVERY => self.sync(),
            _ => Ok(()),
        }
    }

    fn append(&mut self, records: Vec<Record>) -> Result<(), Error> {
        let mut lines = String::new();
        records.iter().for_each(|record| self.seal.write_record(&mut lines, record));
        self.write(&lines)?;
        self.unsettled.extend(records);
        Ok(())
    }

    fn write(&mut self, lines: &str) -> Result<(), Error> {
        if lines.is_empty() {
            return Ok(());
        }
        self.unsynced_since.get_or_insert_with(Instant::now);
        if let Err(cause) = self.file.write_all(lines.as_bytes()) {
            // A later write must not follow half a line. If this fails too, so will that.
            let _ = self.cut_to_len();
            return Err(Error::cannot_save(&self.path)(cause));
        }
        self.len += lines.len() as u64;
        Ok(())
    }

    fn cut_to_len(&mut self) -> io::Result<()> {
        if self.file.metadata()?.len() != self.len {
            self.file.set_len(self.len)?;
        }
        self.file.seek(SeekFrom::Start(self.len)).map(drop)
    }

    fn sync(&mut self) -> Result<(), Error> {
        self.unsynced_since = None;
        self.file.sync_data().map_err(Error::cannot_save(&self.path))
    }
}
