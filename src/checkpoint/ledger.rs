//! What is known of one count: the records of any number of files.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::{Serialize, Serializer};
use sha2::{Digest, Sha256};

use super::contents::{self, Contents};
use super::header::{Header, plan_difference};
use super::record::{Entries, Record};
use super::run::{Run, RunId};
use queencount_board::Error;
use queencount_core::{Answer, Method, Question, Shard, ShardRange, Units};
use queencount_core::{Plan, PlanName, Sums};
use queencount_simd::Kernel;

/// No count comes near 2 to this power. Below it no sum can wrap, whatever is still to be added.
const LARGEST_SUM_BITS: u32 = 120;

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
    computation: Plan,
    files: Vec<SourceFile>,
    /// Every record of every file, sorted by block. Those of one block are in the order of reading.
    records: Vec<Record>,
    /// How many different blocks the records have.
    recorded_blocks: u64,
    has_conflict: bool,
    /// Weighing a million blocks takes a while, so it is done once, and only if it is asked for.
    work_done: OnceLock<f64>,
    runs: BTreeMap<RunId, Run>,
    /// The shards that were begun, each with the place of its file.
    shards: Vec<(ShardRange, usize)>,
}

/// A file that was read into a [`Ledger`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SourceFile {
    /// The name by which it was opened.
    #[serde(serialize_with = "as_text")]
    pub path: PathBuf,
    /// The SHA-256 of the bytes that were read, in hexadecimal.
    pub sha256: String,
}

fn as_text<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

impl SourceFile {
    pub(super) fn new(path: &Path, bytes: &[u8]) -> Self {
        Self { path: path.into(), sha256: format!("{:x}", Sha256::digest(bytes)) }
    }
}

impl Ledger {
    /// Reads checkpoints of one count, which may be in use. A file named twice is read once, and
    /// an empty one adds nothing.
    ///
    /// # Errors
    /// [`Error::BadCheckpoint`], [`Error::Conflict`], or [`Error::NoCheckpoint`] if all are empty.
    pub fn read(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let ledger = Self::read_with_conflicts(paths)?;
        ledger.refuse_conflicts().map(|()| ledger)
    }

    /// As [`Ledger::read`], but records may disagree. [`Ledger::conflicts`] then lists them, an
    /// audit can tell which are wrong, and the ledger has no total.
    ///
    /// # Errors
    /// [`Error::BadCheckpoint`], or [`Error::NoCheckpoint`] if all files are empty.
    pub fn read_with_conflicts(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, Error> {
        let (mut seen, mut files) = (HashSet::new(), Vec::new());
        for path in paths {
            let path = path.as_ref();
            if seen.insert(path.canonicalize().unwrap_or_else(|_| path.into())) {
                let bytes = File::open(path).and_then(contents::read);
                let bytes = bytes.map_err(Error::bad_file(path))?;
                let contents = Contents::parse(&bytes).map_err(Error::bad_file(path))?;
                files.push((SourceFile::new(path, &bytes), contents));
            }
        }
        let plans = || files.iter().flat_map(|(_, contents)| contents.headers().map(Header::plan));
        let first = plans().next().ok_or(Error::NoCheckpoint)?;
        // Where the same records give both the total and the columns, the columns say more.
        let by_column = plans().find(|plan| {
            plan.problem().question() == Question::ByColumn && plan.has_same_units_as(first)
        });
        Self::new(Plan::new(by_column.unwrap_or(first).clone()), files)
    }

    /// Fails unless all `files` are of this computation.
    pub(super) fn new(
        computation: Plan,
        files: Vec<(SourceFile, Contents)>,
    ) -> Result<Self, Error> {
        let (expected, columns) = (Header::of(&computation), computation.columns());
        let mut ledger = Self {
            computation,
            files: Vec::new(),
            records: Vec::new(),
            recorded_blocks: 0,
            has_conflict: false,
            work_done: OnceLock::new(),
            runs: BTreeMap::new(),
            shards: Vec::new(),
        };
        let mut first_count: Option<PathBuf> = None;
        for (file, contents) in files {
            let refuse = |cause: String| Err(Error::bad_file(&file.path)(cause));
            if let Some(header) = contents.headers().next() {
                if let Some(cause) = header.difference_from(&expected) {
                    let first =
                        first_count.map(|it| format!(" (the first file is {})", it.display()));
                    return refuse(cause + &first.unwrap_or_default());
                }
                first_count.get_or_insert_with(|| file.path.clone());
            }
            let entries = contents.into_entries();
            let mut records = entries.records.iter();
            if let Some(record) = records.find(|it| it.subtotal.by_column.len() != columns) {
                let block = record.block;
                return refuse(format!("block {block} does not have {columns} counts by column"));
            }
            ledger.files.push(file);
            ledger.push(entries);
        }
        ledger.sort_records()?;
        Ok(ledger)
    }

    /// Takes in lines that have been written to the last file.
    pub(super) fn extend(&mut self, entries: Entries) -> Result<(), Error> {
        self.push(entries);
        self.sort_records()
    }

    fn push(&mut self, Entries { shards, runs, records }: Entries) {
        let place = self.files.len() - 1;
        self.records.extend(records.into_iter().map(|it| Record { file: place as u32, ..it }));
        self.shards.extend(shards.into_iter().map(|shards| (shards, place)));
        self.runs.extend(runs);
    }

    fn sort_records(&mut self) -> Result<(), Error> {
        self.records.sort_by_key(|record| record.block);
        self.recorded_blocks = self.by_block().count() as u64;
        let has_conflict = self.by_block().any(Record::disagree);
        self.has_conflict = has_conflict;
        self.work_done.take();
        self.by_block().try_fold(0_u128, |sum, records| {
            let sum = sum.checked_add(records[0].subtotal.total);
            sum.filter(|sum| sum >> LARGEST_SUM_BITS == 0).ok_or_else(|| {
                Error::bad_file(self.path_of(&records[0]))("its subtotals are impossibly large")
            })
        })?;
        Ok(())
    }

    pub(crate) fn computation(&self) -> &Plan {
        &self.computation
    }

    /// For each block that has any, in order, its records.
    pub(crate) fn by_block(&self) -> impl Iterator<Item = &[Record]> {
        self.records.chunk_by(|a, b| a.block == b.block)
    }

    pub(crate) fn records_of(&self, block: u64) -> &[Record] {
        let from = &self.records[self.records.partition_point(|it| it.block < block)..];
        &from[..from.iter().take_while(|it| it.block == block).count()]
    }

    pub(crate) fn holds(&self, block: u64) -> bool {
        !self.records_of(block).is_empty()
    }

    pub(crate) fn path_of(&self, record: &Record) -> &Path {
        &self.files[record.file()].path
    }

    pub(crate) fn run_of(&self, record: &Record) -> Option<&Run> {
        self.runs.get(&record.run?)
    }

    pub(super) fn shard_ranges(&self) -> &[(ShardRange, usize)] {
        &self.shards
    }

    /// A copy of the lines of all files.
    pub(super) fn entries(&self) -> Entries {
        let shards = self.shards.iter().map(|&(shards, _)| shards).collect();
        Entries { shards, runs: self.runs.clone(), records: self.records.clone() }
    }

    /// Those of `entries` that would add something to this ledger. Each computation of a block is
    /// kept once, however often it was copied.
    pub(super) fn lacking(&self, mut entries: Entries) -> Entries {
        entries.shards.retain(|&shards| !self.has_begun(shards));
        entries.runs.retain(|id, _| !self.runs.contains_key(id));
        let mut known: HashSet<_> = self.records.iter().map(|it| (it.block, it.origin())).collect();
        entries.records.retain(|record| known.insert((record.block, record.origin())));
        entries
    }

    pub(super) fn has_begun(&self, shards: ShardRange) -> bool {
        let begun: HashSet<ShardRange> = self.shards.iter().map(|&(range, _)| range).collect();
        // Format 1 notes a range shard by shard.
        begun.contains(&shards) || shards.iter().all(|shard| begun.contains(&shard.into()))
    }

    /// Fails unless the records serve `plan`.
    pub(crate) fn must_serve(&self, plan: &PlanName) -> Result<(), Error> {
        let path = self.records.first().map_or(&*self.files[0].path, |it| self.path_of(it));
        plan_difference(self.plan(), plan).map_or(Ok(()), |cause| Err(Error::bad_file(path)(cause)))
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
        self.computation.block_count()
    }

    /// How many blocks have no record.
    pub fn missing(&self) -> u64 {
        self.blocks() - self.recorded_blocks
    }

    /// The share of the whole count's work that the records hold, from 0 to 1. Blocks differ in
    /// cost, so this says more about the time left than their number does.
    pub fn work_done(&self) -> f64 {
        if self.missing() == 0 {
            return 1.0;
        }
        *self.work_done.get_or_init(|| {
            let work = self.by_block().map(|records| self.computation.work_of(records[0].block));
            let all = self.computation.total_work().max(f64::MIN_POSITIVE);
            (work.fold(0.0, |sum, work| sum + work) / all).min(1.0_f64.next_down())
        })
    }

    /// How many blocks were computed by two different runs, with the same subtotal. A copy of a
    /// record confirms nothing.
    pub fn confirmations(&self) -> u64 {
        let is_confirmed = |records: &&[Record]| {
            let first = records.iter().find(|it| it.origin().is_some());
            first.is_some_and(|first| records.iter().any(|it| it.is_independent_of(first)))
                && !Record::disagree(records)
        };
        self.by_block().filter(is_confirmed).count() as u64
    }

    /// The files that were read, in order.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// The runs that the files describe, from the earliest on.
    pub fn runs(&self) -> Vec<&Run> {
        let mut runs: Vec<&Run> = self.runs.values().collect();
        runs.sort_by_key(|run| &run.date);
        runs
    }

    /// Whether any record was computed by `kernel`.
    pub fn has_records_by(&self, kernel: Kernel) -> bool {
        self.records.iter().any(|record| record.kernel == Some(kernel))
    }

    /// The sums of the records, once every block has one subtotal.
    pub(crate) fn sums(&self) -> Option<Sums<'_>> {
        (self.missing() == 0 && !self.has_conflict).then(|| {
            let mut sums = Sums::new(&self.computation);
            self.by_block().for_each(|records| sums.add(records[0].block, &records[0].subtotal));
            sums
        })
    }

    /// As [`Count::total`](crate::Count::total), once no block is missing or in conflict.
    pub fn total(&self) -> Option<u128> {
        self.sums().map(|sums| sums.total())
    }

    /// As [`Count::by_column`](crate::Count::by_column), once no block is missing or in conflict.
    pub fn by_column(&self) -> Option<Vec<u128>> {
        self.sums()?.by_column()
    }

    /// The answer to the question that the files were made for, once no block is missing or in
    /// conflict.
    ///
    /// # Errors
    /// [`Error::Inconsistent`] if the sums of the records contradict each other.
    pub fn answer(&self) -> Result<Option<Answer>, Error> {
        self.sums().map(|sums| sums.answer()).transpose()
    }

    /// The shards that were begun, each with its file.
    pub fn shards(&self) -> impl Iterator<Item = (Shard, &Path)> {
        self.shards.iter().flat_map(move |&(range, place)| {
            range.iter().map(move |shard| (shard, self.files[place].path.as_path()))
        })
    }
}

impl fmt::Debug for Ledger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Ledger");
        fields.field("plan", self.plan()).field("missing", &self.missing()).finish_non_exhaustive()
    }
}
