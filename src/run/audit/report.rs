//! What an audit has found, as plain data.

use serde::Serialize;

use super::state::Audit;
use crate::backend::Backend;
use crate::checkpoint::{Finding, Record, RunId, Summary};
use crate::text::Text;
use queencount_core::Shard;

/// What an audit has found. It serialises as the object of `audit --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AuditReport {
    /// `passed`, `failed`, or `stopped` if blocks are unchecked, whatever was found.
    pub outcome: &'static str,
    /// Whether the audit reached its end, and found nothing wrong.
    pub passed: bool,
    /// What is wrong, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// How the answer differs from an unconfirmed value, if it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
    /// How many blocks were recomputed, and compared with their records.
    pub checked: Text<u64>,
    /// How many blocks were not reached.
    pub unchecked: Text<u64>,
    /// How many of the checked blocks came from the audit's checkpoint.
    pub resumed: Text<u64>,
    /// The share of the whole count's blocks that was checked.
    pub share: f64,
    /// What recomputed them, with any GPU first.
    pub kernels: Vec<Text<Backend>>,
    /// How many were recomputed by the back end that made them, which is a weaker check.
    pub by_same_kernel: Text<u64>,
    /// The records that differ, by block.
    pub mismatches: Vec<Mismatch>,
    /// The seed, if a sample was drawn.
    pub seed: Option<String>,
    /// The shard that the audit kept to.
    pub shard: Option<Text<Shard>>,
    /// The sum of the records, if no block is missing or in conflict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded_count: Option<Text<u128>>,
    /// The count and its files.
    #[serde(flatten)]
    pub summary: Summary,
    /// The numbers of the checked blocks, in order.
    pub checked_blocks: Vec<Text<u64>>,
}

/// A record whose block came out differently.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mismatch {
    /// The number of the block.
    pub block: Text<u64>,
    /// If the totals agree, the first column that does not. The two counts are then that column's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    /// The subtotal in the record.
    pub recorded: Text<u128>,
    /// The subtotal now.
    pub computed: Text<u128>,
    /// The file that holds the record.
    pub file: String,
    /// The run that made the record, if it names one.
    pub run: Option<RunId>,
}

impl Audit {
    /// What has been found so far.
    pub fn report(&self) -> AuditReport {
        let (ledger, checked) = (&self.ledger, self.recomputed.recorded());
        let (mut kernels, mut by_same_kernel) = (Vec::new(), 0);
        for record in self.recomputed.by_block().flatten() {
            let Some(backend) = record.backend else { continue };
            by_same_kernel += u64::from(self.is_made_by(record.block, backend));
            if !kernels.contains(&Text(backend)) {
                kernels.push(Text(backend));
            }
        }
        kernels.sort_by_key(|&Text(backend)| backend != Backend::Gpu);
        let mismatches: Vec<Mismatch> = self.wrong_records().map(|(_, it)| it).collect();
        let wrong = mismatches.chunk_by(|a, b| a.block == b.block).count();
        let (error, warning) = match ledger.finding() {
            _ if wrong > 0 => (Some(format!("{wrong} of {checked} records differ")), None),
            Finding::Conflict => {
                (Some("the files disagree about a block that was not checked".into()), None)
            }
            Finding::Wrong(error) => (Some(error.to_string()), None),
            Finding::Complete { warning, .. } => (None, warning),
            Finding::Incomplete => (None, None),
        };
        let outcome = match error {
            _ if !self.unchecked.is_empty() => "stopped",
            Some(_) => "failed",
            None => "passed",
        };
        AuditReport {
            outcome,
            passed: outcome == "passed",
            error,
            warning,
            checked: Text(checked),
            unchecked: Text(self.unchecked.len() as u64),
            resumed: Text(self.resumed),
            share: if ledger.blocks() == 0 { 1.0 } else { checked as f64 / ledger.blocks() as f64 },
            kernels,
            by_same_kernel: Text(by_same_kernel),
            mismatches,
            seed: self.seed.clone(),
            shard: self.shard.map(Text),
            recorded_count: ledger.total().map(Text),
            summary: ledger.summary(),
            checked_blocks: self.recomputed.by_block().map(|it| Text(it[0].block)).collect(),
        }
    }

    /// The records that differ from what was recomputed, in the order of their blocks.
    pub(super) fn wrong_records(&self) -> impl Iterator<Item = (&Record, Mismatch)> {
        self.recomputed.by_block().flatten().flat_map(move |again| {
            self.ledger.records_of(again.block).iter().filter_map(move |record| {
                let (column, counts) = record.subtotal.difference_from(&again.subtotal)?;
                let [recorded, computed] = counts.map(Text);
                let file = self.ledger.path_of(record).display().to_string();
                let (block, run) = (Text(record.block), record.run);
                Some((record, Mismatch { block, column, recorded, computed, file, run }))
            })
        })
    }
}
