//! A record is the subtotal of one block, together with what computed it.

use std::collections::BTreeMap;

use super::run::{Run, RunId};
use queencount_core::{ShardRange, Subtotal};
use queencount_simd::Kernel;

/// A block that has been computed.
#[derive(Clone)]
pub(crate) struct Finished {
    pub(crate) block: u64,
    pub(crate) subtotal: Subtotal,
    pub(crate) kernel: Kernel,
}

#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub(crate) block: u64,
    pub(crate) subtotal: Subtotal,
    /// This is `None` for a kernel that this release does not know.
    pub(crate) kernel: Option<Kernel>,
    /// This is `None` if the record was first saved in a file that names no runs. A copy always
    /// keeps the run of its original.
    pub(super) run: Option<RunId>,
    /// The place of its file among the files of its ledger.
    pub(super) file: u32,
}

/// What tells two computations of a block from a record and its copy.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    Run(RunId),
    /// Without a run, only the kernel can tell. No run computes a block twice, so records by two
    /// kernels are from two runs.
    Kernel(Kernel),
}

impl Record {
    pub(crate) fn file(&self) -> usize {
        self.file as usize
    }

    pub(super) fn origin(&self) -> Option<Origin> {
        self.run.map(Origin::Run).or(self.kernel.map(Origin::Kernel))
    }

    /// Whether the two are certainly the results of different runs.
    pub(crate) fn is_independent_of(&self, other: &Self) -> bool {
        self.origin().zip(other.origin()).is_some_and(|(own, other)| own != other)
    }
}

/// All the lines of a checkpoint other than its header.
#[derive(Clone, Debug, Default)]
pub(super) struct Entries {
    pub(super) shards: Vec<ShardRange>,
    pub(super) runs: BTreeMap<RunId, Run>,
    pub(super) records: Vec<Record>,
}

impl Entries {
    pub(super) fn is_empty(&self) -> bool {
        self.shards.is_empty() && self.runs.is_empty() && self.records.is_empty()
    }

    pub(super) fn append(&mut self, mut other: Self) {
        self.shards.append(&mut other.shards);
        self.runs.extend(other.runs);
        self.records.append(&mut other.records);
    }
}
