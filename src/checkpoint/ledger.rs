//! What is known of one count: the records of any number of files, each block once.

use std::collections::HashSet;
use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::format::{self, Contents, Record};
use super::header::Header;
use crate::catalog::{Computation, PlanName, Sums};
use crate::error::Error;
use crate::plan::{Answer, Method, Plan, Shard};

/// The subtotals that one or more checkpoints of a count hold together.
///
/// ```no_run
/// let ledger = queencount::Ledger::read(["first.ckpt", "second.ckpt"])?;
/// match ledger.total() {
///     Some(total) => println!("Q({}) = {total}", ledger.n()),
///     None => println!("{} blocks are missing", ledger.missing()),
/// }
/// # Ok::<(), queencount::Error>(())
/// ```
pub struct Ledger {
    pub(super) header: Header,
    pub(crate) computation: Computation,
    /// By block, once [`Ledger::settle`] has run.
    pub(crate) records: Vec<Record>,
    pub(super) shards: Vec<(Shard, PathBuf)>,
    pub(super) files: Vec<PathBuf>,
    confirmations: u64,
}

impl Ledger {
    /// Reads checkpoints of one count, which may be in use. A file named twice is read once, and
    /// an empty one adds nothing.
    ///
    /// # Errors
    /// [`Error::BadCheckpoint`], [`Error::Conflict`], or [`Error::NoCheckpoint`] if all are empty.
    pub fn read(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let (mut ledger, mut seen) = (None, HashSet::new());
        for path in paths {
            let path = path.as_ref();
            if !seen.insert(path.canonicalize().unwrap_or_else(|_| path.into())) {
                continue;
            }
            let bytes = File::open(path).and_then(format::read).map_err(Error::bad_file(path))?;
            if let Some(contents) = format::parse(&bytes).map_err(Error::bad_file(path))? {
                let ledger = match &mut ledger {
                    Some(ledger) => ledger,
                    None => ledger.insert(Self::empty(contents.header.plan.clone())),
                };
                ledger.add(path, contents)?;
            }
        }
        let mut ledger = ledger.ok_or(Error::NoCheckpoint)?;
        ledger.settle()?;
        Ok(ledger)
    }

    pub(super) fn empty(plan: PlanName) -> Self {
        let computation = Computation::new(plan);
        let (records, shards, files) = (Vec::new(), Vec::new(), Vec::new());
        Self {
            header: Header::of(&computation),
            computation,
            records,
            shards,
            files,
            confirmations: 0,
        }
    }

    pub(super) fn add(&mut self, path: &Path, contents: Contents) -> Result<(), Error> {
        if let Some(mut cause) = contents.header.difference_from(&self.header) {
            cause.extend(
                self.files.first().map(|first| format!(" (the first file is {})", first.display())),
            );
            return Err(Error::bad_file(path)(cause));
        }
        let columns = self.computation.columns();
        if let Some(record) =
            contents.records.iter().find(|it| it.subtotal.by_column.len() != columns)
        {
            let cause = format!("block {} does not have {columns} counts by column", record.block);
            return Err(Error::bad_file(path)(cause));
        }
        let file = self.files.len() as u32;
        self.files.push(path.into());
        self.records.extend(contents.records.into_iter().map(|record| Record { file, ..record }));
        self.shards.extend(contents.shards.into_iter().map(|shard| (shard, path.into())));
        Ok(())
    }

    /// Sorts the records, and keeps the first of each block.
    pub(super) fn settle(&mut self) -> Result<(), Error> {
        self.records.sort_by_key(|record| record.block);
        let differ = |pair: &&[Record]| {
            pair[0].block == pair[1].block && pair[0].subtotal != pair[1].subtotal
        };
        if let Some(pair) = self.records.windows(2).find(differ) {
            return Err(conflict([(self, &pair[0]), (self, &pair[1])]));
        }
        let with_repeats = self.records.len();
        self.records.dedup_by_key(|record| record.block);
        self.confirmations += (with_repeats - self.records.len()) as u64;
        // No count comes near this, and under it no sum can wrap, whatever is still to be added.
        self.records.iter().try_fold(0_u128, |sum, record| {
            sum.checked_add(record.subtotal.total).filter(|sum| sum >> 120 == 0).ok_or_else(|| {
                Error::bad_file(self.file_of(record))("its subtotals are impossibly large")
            })
        })?;
        Ok(())
    }

    fn file_of(&self, record: &Record) -> &Path {
        &self.files[record.file as usize]
    }

    pub(crate) fn record_of(&self, block: u64) -> Option<&Record> {
        let place = self.records.binary_search_by_key(&block, |record| record.block).ok()?;
        Some(&self.records[place])
    }

    /// What is counted, and by which plan.
    pub fn plan(&self) -> &PlanName {
        self.computation.name()
    }

    /// The size of the board.
    pub fn n(&self) -> u32 {
        self.plan().problem().board().size()
    }

    /// The method of the count.
    pub fn method(&self) -> Method {
        self.plan().method()
    }

    /// How many blocks the whole count has.
    pub fn blocks(&self) -> u64 {
        self.computation.blocks()
    }

    /// How many blocks have no record.
    pub fn missing(&self) -> u64 {
        self.blocks() - self.records.len() as u64
    }

    /// How many records repeated another, with the same subtotal.
    pub fn confirmations(&self) -> u64 {
        self.confirmations
    }

    /// The sums of the records, once no block is missing.
    pub(crate) fn sums(&self) -> Option<Sums<'_>> {
        (self.missing() == 0).then(|| {
            let mut sums = Sums::new(&self.computation);
            self.records.iter().for_each(|record| sums.add(record.block, &record.subtotal));
            sums
        })
    }

    /// As [`Count::total`](crate::Count::total), once no block is missing.
    pub fn total(&self) -> Option<u128> {
        self.sums().map(|sums| sums.total())
    }

    /// As [`Count::by_column`](crate::Count::by_column), once no block is missing.
    pub fn by_column(&self) -> Option<Vec<u128>> {
        self.sums()?.by_column()
    }

    /// The answer to the question that the files were made for, once no block is missing.
    ///
    /// # Errors
    /// [`Error::Inconsistent`] if the records contradict each other.
    pub fn answer(&self) -> Result<Option<Answer>, Error> {
        self.sums().map(|sums| sums.answer()).transpose()
    }

    /// The shards that were begun, each with its file.
    pub fn shards(&self) -> impl Iterator<Item = (Shard, &Path)> {
        self.shards.iter().map(|(shard, path)| (*shard, path.as_path()))
    }

    /// Of all the shards with the K of `like`, those that have a block missing.
    pub fn unfinished(&self, like: Shard) -> Vec<Shard> {
        let mut recorded = vec![0; like.of() as usize];
        for record in &self.records {
            recorded[Shard::holding(record.block, like.of()).index() as usize] += 1;
        }
        let lacks = |shard: &Shard| recorded[shard.index() as usize] < shard.len(self.blocks());
        like.siblings().filter(lacks).collect()
    }
}

/// For two records of one block, each with its ledger.
pub(super) fn conflict(records: [(&Ledger, &Record); 2]) -> Error {
    Error::Conflict {
        block: records[0].1.block,
        subtotals: records[0]
            .1
            .subtotal
            .difference_from(&records[1].1.subtotal)
            .expect("they differ")
            .1,
        files: records.map(|(ledger, record)| ledger.file_of(record).into()),
    }
}

impl fmt::Debug for Ledger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Ledger");
        fields
            .field("header", &self.header)
            .field("missing", &self.missing())
            .finish_non_exhaustive()
    }
}
