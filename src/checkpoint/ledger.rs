//! What is known of one count: the records of any number of files.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::header::Header;
use super::record::{Batch, Entries, Record};
use super::run::{Run, RunId};
use queencount_board::Error;
use queencount_core::{Plan, PlanName, Shard, Sums, Units};

/// No block comes near 2 to this power, and no memory holds enough such records for a sum to wrap.
const LARGEST_SUBTOTAL_BITS: u32 = 90;

/// The subtotals that one or more checkpoints of a count hold together.
///
/// ```no_run
/// use queencount::{Finding, Ledger};
///
/// let ledger = Ledger::read(["first.ckpt", "second.ckpt"])?;
/// match ledger.finding() {
///     Finding::Complete { total, .. } => println!("{}: {total}", ledger.plan()),
///     other => println!("{other:?}, with {} blocks missing", ledger.missing()),
/// }
/// # Ok::<(), queencount::Error>(())
/// ```
pub struct Ledger {
    pub(crate) plan: Arc<Plan>,
    pub(super) files: Vec<SourceFile>,
    /// Every record of every file, by block. Those of one block are in the order of reading.
    records: BTreeMap<u64, Vec<Record>>,
    pub(super) runs: BTreeMap<RunId, Run>,
    /// The shards that were begun, each with the place of its file.
    pub(super) shards: Vec<(Shard, usize)>,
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

impl Ledger {
    pub(crate) fn empty(plan: Arc<Plan>) -> Self {
        let (records, runs) = Default::default();
        Self { plan, files: Vec::new(), records, runs, shards: Vec::new() }
    }

    pub(crate) fn check_batch(&self, batch: &Batch) -> Result<(), Error> {
        self.check(&batch.records).map_err(|cause| {
            Error::Inconsistent(format!("cannot use the work of run {}: {cause}", batch.run.id))
        })
    }

    /// Fails, with the cause in words, if the plan cannot have one of these records.
    pub(super) fn check(&self, records: &[Record]) -> Result<(), String> {
        let (blocks, columns) = (self.blocks(), self.plan.columns());
        for Record { block, subtotal, .. } in records {
            if *block >= blocks {
                return Err(format!("it has a block that the plan lacks, {block}"));
            } else if subtotal.by_column.len() != columns {
                return Err(format!("block {block} does not have {columns} counts by column"));
            } else if subtotal.total >> LARGEST_SUBTOTAL_BITS != 0 {
                return Err(format!("the subtotal of block {block} is impossibly large"));
            }
        }
        Ok(())
    }

    /// Takes in lines of the file with this place. They have passed [`Ledger::check`].
    pub(crate) fn insert(&mut self, Entries { shards, runs, records }: Entries, file: usize) {
        for record in records {
            let known = self.records.entry(record.block).or_insert_with(|| Vec::with_capacity(1));
            known.push(Record { file, ..record });
        }
        self.shards.extend(shards.into_iter().map(|shard| (shard, file)));
        self.runs.extend(runs);
    }

    /// Drops every record of `run`, and returns the blocks that are then missing again.
    pub(super) fn remove(&mut self, run: Option<RunId>) -> Vec<u64> {
        let mut emptied = Vec::new();
        self.records.retain(|&block, records| {
            records.retain(|record| record.run != run);
            emptied.extend(records.is_empty().then_some(block));
            !records.is_empty()
        });
        self.runs.retain(|&id, _| Some(id) != run);
        emptied
    }

    /// The lines for those of its `records`, with their runs and with all the shards.
    pub(crate) fn entries<'a>(&self, records: impl Iterator<Item = &'a Record>) -> Entries {
        let records: Vec<Record> = records.cloned().collect();
        let ids: BTreeSet<RunId> = records.iter().filter_map(|record| record.run).collect();
        let runs = ids.into_iter().filter_map(|id| Some((id, self.runs.get(&id)?.clone())));
        let shards = self.shards.iter().map(|&(shard, _)| shard).collect();
        Entries { shards, runs: runs.collect(), records }
    }

    /// Those of `entries` that would add something to this ledger. Each computation of a block is
    /// kept once, however often it was copied.
    pub(super) fn lacking(
        &self,
        Entries { mut shards, mut runs, mut records }: Entries,
    ) -> Entries {
        if !shards.is_empty() {
            let mut begun: HashSet<Shard> = self.shards.iter().map(|&(shard, _)| shard).collect();
            shards.retain(|&shard| begun.insert(shard));
        }
        runs.retain(|id, _| !self.runs.contains_key(id));
        records.sort_by_key(|record| record.block);
        let mut new: Vec<Record> = Vec::new();
        for record in records {
            let earlier = new.iter().rev().take_while(|it| it.block == record.block);
            if !earlier.chain(self.records_of(record.block)).any(|it| record.is_copy_of(it)) {
                new.push(record);
            }
        }
        Entries { shards, runs, records: new }
    }

    /// For each block that has any, in order, its records.
    pub fn by_block(&self) -> impl Iterator<Item = &[Record]> {
        self.records.values().map(Vec::as_slice)
    }

    /// The records of `block`. There are several if it was computed again or copied.
    pub fn records_of(&self, block: u64) -> &[Record] {
        self.records.get(&block).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn path_of(&self, record: &Record) -> &Path {
        &self.files[record.file].path
    }

    pub(crate) fn run_of(&self, record: &Record) -> Option<&Run> {
        self.runs.get(&record.run?)
    }

    /// What is counted, and by which plan.
    pub fn plan(&self) -> &PlanName {
        self.plan.name()
    }

    /// The plan, in a form that can be sent to another machine.
    pub fn header(&self) -> Header {
        Header::of(&self.plan)
    }

    /// How many blocks the whole count has.
    pub fn blocks(&self) -> u64 {
        self.plan.block_count()
    }

    /// How many blocks have a record.
    pub fn recorded(&self) -> u64 {
        self.records.len() as u64
    }

    /// How many blocks have no record.
    pub fn missing(&self) -> u64 {
        self.blocks() - self.recorded()
    }

    /// An estimate of the work in `block`, on a scale of the plan's own.
    pub fn work_of(&self, block: u64) -> f64 {
        self.plan.work_of(block)
    }

    /// The share of the whole count's work that the records hold, from 0 to 1. Blocks differ in
    /// cost, so this says more about the time left than their number does.
    pub fn work_done(&self) -> f64 {
        if self.missing() == 0 {
            return 1.0;
        }
        let done = self.records.keys().fold(0.0, |sum, &block| sum + self.work_of(block));
        (done / self.plan.total_work().max(f64::MIN_POSITIVE)).min(1.0_f64.next_down())
    }

    /// How many blocks were computed by two different runs, with the same subtotal. A copy of a
    /// record confirms nothing.
    pub fn confirmations(&self) -> u64 {
        let is_confirmed = |records: &&[Record]| {
            let first = records.iter().find(|record| record.has_known_origin());
            first.is_some_and(|first| records.iter().any(|other| other.is_independent_of(first)))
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

    /// The sums of the records, once every block has one subtotal.
    pub(crate) fn sums(&self) -> Option<Sums<'_>> {
        (self.missing() == 0 && !self.by_block().any(Record::disagree)).then(|| {
            let mut sums = Sums::new(&self.plan);
            self.by_block().for_each(|records| sums.add(records[0].block, &records[0].subtotal));
            sums
        })
    }

    /// The sum of the records, once no block is missing or in conflict. Unlike
    /// [`Ledger::finding`], this checks nothing.
    pub fn total(&self) -> Option<u128> {
        self.sums().map(|sums| sums.total())
    }
}

impl fmt::Debug for Ledger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Ledger");
        fields.field("plan", self.plan()).field("missing", &self.missing()).finish_non_exhaustive()
    }
}
