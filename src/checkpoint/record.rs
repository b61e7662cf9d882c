//! A record is the subtotal of one block, together with what computed it.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::run::{Run, RunId};
use crate::backend::Backend;
use crate::text::serde_as_text;
use queencount_core::{Shard, Subtotal};

/// The subtotal of one block. It displays, parses and serialises as its line in a checkpoint,
/// without the checksum.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The number of the block.
    pub block: u64,
    /// What the block adds to the count.
    pub subtotal: Subtotal,
    /// What computed it, unless that is something which this release does not know.
    pub backend: Option<Backend>,
    /// The run that computed it, if that is known. A copy keeps the run of its original.
    pub run: Option<RunId>,
    /// The place of its file in [`Ledger::files`](crate::Ledger::files).
    pub file: usize,
}

/// Some records, and the run that computed them all. It can travel between machines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Batch {
    /// The run. The records need not name it themselves.
    pub run: Run,
    /// The records, in any order.
    pub records: Vec<Record>,
}

impl Record {
    pub(crate) fn new(block: u64, subtotal: Subtotal, backend: Backend) -> Self {
        Self { block, subtotal, backend: Some(backend), run: None, file: 0 }
    }

    /// Whether the two records of one block are certainly the results of different runs. Where
    /// neither names its run, only the back end can tell.
    pub(crate) fn is_independent_of(&self, other: &Self) -> bool {
        self.has_known_origin() && other.has_known_origin() && !self.has_origin_of(other)
    }

    pub(super) fn has_known_origin(&self) -> bool {
        self.run.is_some() || self.backend.is_some()
    }

    /// Whether nothing shows that this is more than a copy of `other`, a record of the same block.
    pub(crate) fn is_copy_of(&self, other: &Self) -> bool {
        self.subtotal == other.subtotal && self.has_origin_of(other)
    }

    fn has_origin_of(&self, other: &Self) -> bool {
        self.run == other.run && (self.run.is_some() || self.backend == other.backend)
    }

    /// Whether these records of one block are in conflict.
    pub(crate) fn disagree(records: &[Self]) -> bool {
        records.windows(2).any(|pair| pair[0].subtotal != pair[1].subtotal)
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.block, self.subtotal.total)?;
        for (column, count) in self.subtotal.by_column.iter().enumerate() {
            write!(f, "{}{count}", if column == 0 { ':' } else { ',' })?;
        }
        match self.backend {
            Some(backend) => write!(f, " {backend}")?,
            None => write!(f, " other")?,
        }
        self.run.map_or(Ok(()), |run| write!(f, "/{run}"))
    }
}

impl FromStr for Record {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        parse_record(text).ok_or("is no record")
    }
}

serde_as_text!(Record);

fn parse_record(text: &str) -> Option<Record> {
    let mut words = text.split(' ');
    let (block, subtotal) = (words.next()?.parse().ok()?, parse_subtotal(words.next()?)?);
    let origin = words.next()?;
    let (backend, run) = origin.split_once('/').unwrap_or((origin, ""));
    let (backend, run) = (backend.parse().ok(), run.parse().ok());
    words.next().is_none().then_some(Record { block, subtotal, backend, run, file: 0 })
}

/// Reads `TOTAL`, or `TOTAL:A,B,C` with counts by column that add up to the total.
fn parse_subtotal(text: &str) -> Option<Subtotal> {
    let Some((total, columns)) = text.split_once(':') else {
        return text.parse::<u128>().ok().map(Subtotal::from);
    };
    let by_column: Box<[u128]> =
        columns.split(',').map(|it| it.parse().ok()).collect::<Option<_>>()?;
    let sum = by_column.iter().try_fold(0_u128, |sum, &count| sum.checked_add(count))?;
    (total.parse() == Ok(sum)).then_some(Subtotal { total: sum, by_column })
}

/// All the lines of a checkpoint other than its header.
#[derive(Default)]
pub(crate) struct Entries {
    pub(super) shards: Vec<Shard>,
    pub(super) runs: BTreeMap<RunId, Run>,
    pub(super) records: Vec<Record>,
}

impl Entries {
    pub(super) fn is_empty(&self) -> bool {
        self.shards.is_empty() && self.runs.is_empty() && self.records.is_empty()
    }
}

/// A run that has finished no block leaves no trace.
impl From<Batch> for Entries {
    fn from(Batch { run, mut records }: Batch) -> Self {
        records.iter_mut().for_each(|record| record.run = Some(run.id));
        let runs = (!records.is_empty()).then_some((run.id, run)).into_iter().collect();
        Self { shards: Vec::new(), runs, records }
    }
}
