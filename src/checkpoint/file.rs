//! A checkpoint that is open for writing.
//!
//! Lines are appended for as long as the file is just as this writer left it. If it is not, then
//! somebody has deleted it, replaced it or written to it. The writer then puts a whole new file in
//! its place, with all the records of both. So no record rests on the lock, or on atomic appends.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::contents::Contents;
use super::disk::GrowingFile;
use super::header::{Header, must_serve};
use super::ledger::{Ledger, SourceFile};
use super::line::Checksum;
use super::lock::Lock;
use super::record::{Batch, Entries, Record};
use super::run::RunId;
use queencount_board::Error;
use queencount_core::{Plan, PlanName, Shard};

/// This is the most that a power cut can take of the finished blocks.
const SYNC_EVERY: Duration = Duration::from_secs(2);

/// A file that a count is saved in, locked for as long as this value lives. It comes from
/// [`Counter::open_checkpoint`](crate::Counter::open_checkpoint).
///
/// Every method that writes can fail with [`Error::CannotSave`]. What the file held is then still
/// good.
#[derive(Debug)]
pub struct Checkpoint {
    /// All that the file holds.
    ledger: Ledger,
    file: GrowingFile,
    /// The file's name in messages.
    path: PathBuf,
    /// The last header in the file, which the new lines follow.
    header: Header,
    discredited: HashSet<Option<RunId>>,
    last_sync: Instant,
    _lock: Option<Lock>,
}

impl Ledger {
    /// Opens a checkpoint of the same count as this ledger, or starts one.
    ///
    /// # Errors
    /// As [`Counter::open_checkpoint`](crate::Counter::open_checkpoint).
    pub fn open_checkpoint(&self, path: impl AsRef<Path>) -> Result<Checkpoint, Error> {
        Checkpoint::open(path.as_ref(), |_| Ok(Arc::clone(&self.plan)))
    }
}

impl Checkpoint {
    /// Locks and reads the file, or starts it. `choose_plan` is given the plan that the file has,
    /// if any, and says which plan it must serve. A file that is refused is left as it was.
    pub(crate) fn open(
        path: &Path,
        choose_plan: impl FnOnce(Option<&PlanName>) -> Result<Arc<Plan>, Error>,
    ) -> Result<Self, Error> {
        must_name_a_file(path)?;
        let mut file = GrowingFile::open(path).map_err(Error::cannot_save(path))?;
        let lock = Lock::take(path)?;
        let bytes = file.read().map_err(Error::bad_file(path))?;
        let contents = Contents::parse(&bytes).map_err(Error::bad_file(path))?;
        let (saved, intact_len) = (contents.headers().last().cloned(), contents.intact_len);
        let mut ledger = Ledger::empty(choose_plan(saved.as_ref().map(Header::name))?);
        saved.iter().try_for_each(|saved| must_serve(path, saved.name(), ledger.plan()))?;
        ledger.add_file(SourceFile::new(path, &bytes), contents).map_err(Error::bad_file(path))?;

        let header = saved.clone().unwrap_or_else(|| ledger.header());
        let mut prepare = || {
            file.keep(&bytes, intact_len)?;
            if saved.is_none() {
                file.append(&Checksum::FIRST.line(&header.to_string()))?;
                file.sync_folder();
            }
            file.sync()
        };
        prepare().map_err(Error::cannot_save(path))?;
        let (path, discredited, last_sync) = (path.into(), HashSet::new(), Instant::now());
        Ok(Self { ledger, file, path, header, discredited, last_sync, _lock: lock })
    }

    /// Makes sure that a checkpoint at `path` would hold nothing but what is put there now.
    ///
    /// # Errors
    /// [`Error::BadCheckpoint`] if something other than an empty file is there.
    pub fn must_be_new(path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        if path.metadata().is_ok_and(|found| !found.is_file() || found.len() > 0) {
            return Err(Error::bad_file(path)("it exists already; name a new file"));
        }
        must_name_a_file(path)
    }

    /// What the file holds.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// The name by which it was opened.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Notes that the file is for `shard`, so that a merge can say how to finish it.
    pub fn begin(&mut self, shard: Shard) -> Result<(), Error> {
        let shards = if shard == Shard::WHOLE { Vec::new() } else { vec![shard] };
        self.write(Entries { shards, ..Entries::default() })
    }

    /// Saves the records of `batch` at once, where `kill -9` cannot take them. A block that another
    /// run has computed keeps both records. Returns the blocks on which those disagree.
    ///
    /// Call it often, even with no records, since it also gets earlier ones to the disk.
    ///
    /// # Errors
    /// Also [`Error::Inconsistent`] if the plan cannot have one of the records.
    pub fn add(&mut self, batch: Batch) -> Result<Vec<u64>, Error> {
        self.ledger.check_batch(&batch)?;
        let mut blocks: Vec<u64> = batch.records.iter().map(|record| record.block).collect();
        self.write(batch.into())?;
        blocks.retain(|&block| Record::disagree(self.ledger.records_of(block)));
        Ok(blocks)
    }

    /// Adds the records of `other` that the file lacks, with their runs.
    ///
    /// # Errors
    /// Also [`Error::BadCheckpoint`] if `other` is another count, and [`Error::Conflict`], both
    /// before anything is written.
    pub fn absorb(&mut self, other: &Ledger) -> Result<(), Error> {
        must_serve(&self.path, self.ledger.plan(), other.plan())?;
        other.must_agree_with(other)?;
        self.ledger.must_agree_with(other)?;
        self.write(Entries { shards: Vec::new(), ..other.entries(other.by_block().flatten()) })?;
        self.sync()
    }

    /// Drops all the records of `run` from the file, and takes no more of them. `None` stands for
    /// the records that name no run. A block that another run has confirmed stays, through that
    /// run's record. Returns the blocks that are missing again.
    pub fn discredit(&mut self, run: Option<RunId>) -> Result<Vec<u64>, Error> {
        self.discredited.insert(run);
        let missing = self.ledger.remove(run);
        self.rewrite().map(|()| missing)
    }

    /// Returns once the disk holds all the records, under the file's name.
    pub fn sync(&mut self) -> Result<(), Error> {
        self.last_sync = Instant::now();
        self.file.sync().map_err(Error::cannot_save(&self.path))?;
        if self.file.is_as_left() { Ok(()) } else { self.rewrite() }
    }

    pub(crate) fn write(&mut self, entries: Entries) -> Result<(), Error> {
        let entries = self.news_in(entries);
        if entries.is_empty() {
            // Only the earlier lines may need a sync.
        } else if self.header.has_newest_format() && self.file.is_as_left() {
            self.file
                .append(&entries.text(&self.header))
                .map_err(Error::cannot_save(&self.path))?;
            self.ledger.insert(entries, 0);
        } else {
            self.ledger.insert(entries, 0);
            self.rewrite()?;
        }
        if self.last_sync.elapsed() >= SYNC_EVERY { self.sync() } else { Ok(()) }
    }

    /// Those of `entries` that belong in the file, and are not there yet.
    fn news_in(&self, mut entries: Entries) -> Entries {
        entries.records.retain(|record| !self.discredited.contains(&record.run));
        entries.runs.retain(|&id, _| !self.discredited.contains(&Some(id)));
        self.ledger.lacking(entries)
    }

    /// Replaces the file by one in the newest format, with the ledger and all that the file holds
    /// besides. Anything but a checkpoint of this count is left alone.
    ///
    /// A run that the ledger does not know has begun to write since this writer opened the file,
    /// and this writer gives way to it. The later writer knows the earlier one, and so goes on.
    fn rewrite(&mut self) -> Result<(), Error> {
        let path = self.path.clone();
        let lost = |cause: String| {
            Error::cannot_save(&path)(format!(
                "it was deleted or replaced during the run, and cannot be written again: {cause}"
            ))
        };
        GrowingFile::open(self.file.path()).map_err(|cause| lost(cause.to_string()))?;
        let bytes = self.file.read().map_err(|cause| lost(cause.to_string()))?;
        let found = Contents::salvage(&bytes).map_err(lost)?;
        self.ledger.check_contents(&found).map_err(lost)?;
        let news = self.news_in(found.entries);
        let has_rival = !news.runs.is_empty();
        self.ledger.insert(news, 0);

        let header = self.header.in_newest_format();
        let entries = self.ledger.entries(self.ledger.by_block().flatten());
        let text = Checksum::FIRST.line(&header.to_string()) + &entries.text(&header);
        self.file.replace(&text).map_err(Error::cannot_save(&path))?;
        self.header = header;
        if has_rival {
            return Err(Error::cannot_save(&path)(
                "another run writes to it too, so this one stops; the records of both are kept",
            ));
        }
        Ok(())
    }
}

fn must_name_a_file(path: &Path) -> Result<(), Error> {
    if path.as_os_str() == "-" {
        return Err(Error::bad_file(path)(
            "a checkpoint is a file, and cannot be standard output; write ./- for a file of that \
             name",
        ));
    }
    Ok(())
}
