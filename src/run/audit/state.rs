//! The blocks that an audit is to check, and what has come of them so far.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fastrand::Rng;
use sha2::{Digest, Sha256};

use crate::backend::Backend;
use crate::checkpoint::{Batch, Checkpoint, Ledger, Record, RunId, must_serve};
use queencount_board::Error;
use queencount_core::Shard;

const DEFAULT_SAMPLE: u64 = 64;
/// Up to this many runs each get a whole sample. More runs share that many samples, down to the
/// smallest size.
const RUNS_WITH_WHOLE_SAMPLES: usize = 16;
const SMALLEST_SAMPLE_OF_A_RUN: usize = 8;

/// Which blocks an audit recomputes. Those whose records are in conflict are always among them. The
/// default takes only those if there are any, and otherwise a sample.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AuditScope {
    /// Whether to take every block that has a record, and no sample.
    pub all: bool,
    /// How many blocks the sample has. The default is 64.
    pub sample: Option<u64>,
    /// Any text, which chooses the sample. The default is the seed of the audit that is being
    /// resumed, or else a fresh one.
    pub seed: Option<String>,
    /// Leaves out the blocks of other shards, so that several machines can share an audit.
    pub shard: Option<Shard>,
    /// Whether each run gets a sample of its own too. A [repair](Audit::repair) needs that, since
    /// it keeps every run in which no wrong record was found, however few of them were checked.
    pub of_each_run: bool,
}

/// An audit that is under way.
///
/// ```
/// use std::ops::ControlFlow::Continue;
/// use queencount::{Audit, AuditScope, Counter, Ledger, Problem, Question, Shard};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("q12.ckpt");
/// let (counter, go_on) = (Counter::new(), |_| Continue(()));
/// let mut checkpoint = counter.open_checkpoint(&path, &Problem::plain(12, Question::Total)?)?;
/// counter.count_into(&mut checkpoint, Shard::WHOLE, None, go_on)?;
///
/// let mut audit = Audit::begin(Ledger::read([path])?, AuditScope::default(), None)?;
/// counter.audit(&mut audit, go_on)?;
/// assert!(audit.report().passed);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Audit {
    pub(super) ledger: Ledger,
    pub(super) seed: Option<String>,
    pub(super) shard: Option<Shard>,
    pub(super) unchecked: BTreeSet<u64>,
    /// One record for each block that was checked.
    pub(super) recomputed: Ledger,
    /// How many of those came from the checkpoint.
    pub(super) resumed: u64,
    checkpoint: Option<Checkpoint>,
}

impl Audit {
    /// Chooses the blocks of `ledger` to check. With a `checkpoint`, each recomputed block is saved
    /// there, and those that it holds already count as checked.
    ///
    /// # Errors
    /// [`Error::NothingToAudit`]; [`Error::BadCheckpoint`] if the checkpoint is of another count,
    /// or holds anything but what audits have recomputed; [`Error::Conflict`] within it.
    pub fn begin(
        ledger: Ledger,
        scope: AuditScope,
        checkpoint: Option<Checkpoint>,
    ) -> Result<Self, Error> {
        if ledger.recorded() == 0 && ledger.blocks() > 0 {
            return Err(Error::NothingToAudit);
        }
        checkpoint.iter().try_for_each(|own| must_hold_only_recomputed(own, &ledger))?;
        let earlier = checkpoint.as_ref().map(Checkpoint::ledger);
        let AuditScope { all, sample, seed, shard, of_each_run } = scope;
        let mut chosen: BTreeSet<u64> = ledger.conflicts().map(|it| it.block.0).collect();
        let is_sampled = !all && (sample.is_some() || seed.is_some() || chosen.is_empty());
        let seed = is_sampled.then(|| {
            let earlier_seed = || earlier?.runs().iter().rev().find_map(|run| run.seed.clone());
            seed.or_else(earlier_seed).unwrap_or_else(|| RunId::random().to_string())
        });
        let recorded = ledger.by_block().map(|records| records[0].block);
        if let Some(seed) = &seed {
            let size = sample.unwrap_or(DEFAULT_SAMPLE).min(ledger.recorded()) as usize;
            let mut random = Rng::with_seed(number_of(seed));
            chosen.extend(random.choose_multiple(recorded, size));
            if of_each_run {
                sample_each_run(&ledger, size, &mut random, &mut chosen);
            }
        } else {
            chosen.extend(recorded.filter(|_| all));
        }
        let is_in_shard = |block: u64| shard.is_none_or(|shard| shard.holds(block));
        chosen.retain(|&block| is_in_shard(block));

        // Whatever an earlier run recomputed is compared again, so no fault is ever forgotten.
        let mut recomputed = Ledger::empty(Arc::clone(&ledger.plan));
        if let Some(earlier) = earlier {
            let is_audited = |block| is_in_shard(block) && !ledger.records_of(block).is_empty();
            let records = earlier.by_block().map(|records| &records[0]);
            recomputed.insert(earlier.entries(records.filter(|it| is_audited(it.block))), 0);
        }
        chosen.retain(|&block| recomputed.records_of(block).is_empty());
        let resumed = recomputed.recorded();
        Ok(Self { ledger, seed, shard, unchecked: chosen, recomputed, resumed, checkpoint })
    }

    /// The records that are being checked.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// The seed, if a sample was drawn.
    pub fn seed(&self) -> Option<&str> {
        self.seed.as_deref()
    }

    /// The blocks that are still to be recomputed, in order.
    pub fn unchecked(&self) -> impl Iterator<Item = u64> {
        self.unchecked.iter().copied()
    }

    /// Takes in blocks that were recomputed. Those that are not [unchecked](Audit::unchecked) are
    /// left out.
    ///
    /// # Errors
    /// As [`Checkpoint::add`].
    pub fn add(&mut self, mut batch: Batch) -> Result<(), Error> {
        self.ledger.check_batch(&batch)?;
        (batch.run.audit, batch.run.seed) = (true, self.seed.clone());
        batch.records.retain(|record| self.unchecked.remove(&record.block));
        self.recomputed.insert(batch.clone().into(), 0);
        self.checkpoint.as_mut().map_or(Ok(()), |own| own.add(batch).map(drop))
    }

    /// Calls [`Checkpoint::sync`], if the audit has a checkpoint.
    ///
    /// # Errors
    /// [`Error::CannotSave`].
    pub fn sync(&mut self) -> Result<(), Error> {
        self.checkpoint.as_mut().map_or(Ok(()), Checkpoint::sync)
    }

    /// Whether `backend` would be a weak judge of `block`. Where its records agree, any other back
    /// end than that of the first one checks them. Where they do not, it should have made none.
    pub fn is_made_by(&self, block: u64, backend: Backend) -> bool {
        let records = self.ledger.records_of(block);
        let suspects = if Record::disagree(records) { records.len() } else { 1 };
        records.iter().take(suspects).any(|record| record.backend == Some(backend))
    }
}

/// Adds blocks to `chosen` until each run has a sample of `size`, or its share of such samples.
fn sample_each_run(ledger: &Ledger, size: usize, random: &mut Rng, chosen: &mut BTreeSet<u64>) {
    let mut by_run: BTreeMap<_, BTreeSet<u64>> = BTreeMap::new();
    for record in ledger.by_block().flatten() {
        // Records that name no run go by their file.
        by_run.entry(record.run.ok_or(record.file)).or_default().insert(record.block);
    }
    let share = size * RUNS_WITH_WHOLE_SAMPLES / by_run.len().max(1);
    let size = size.min(share.max(SMALLEST_SAMPLE_OF_A_RUN));
    for blocks in by_run.into_values() {
        let (taken, others): (Vec<u64>, Vec<u64>) =
            blocks.iter().partition(|it| chosen.contains(it));
        chosen.extend(random.choose_multiple(others, size.saturating_sub(taken.len())));
    }
}

/// A whole number stands for itself, and any other text for the beginning of its SHA-256.
fn number_of(seed: &str) -> u64 {
    seed.parse().unwrap_or_else(|_| {
        let digest: [u8; 32] = Sha256::digest(seed).into();
        u64::from_be_bytes(*digest.first_chunk().expect("a digest has eight bytes and more"))
    })
}

/// An audit believes its own checkpoint, so no record there may be a copy of one that it checks.
fn must_hold_only_recomputed(checkpoint: &Checkpoint, audited: &Ledger) -> Result<(), Error> {
    let own = checkpoint.ledger();
    must_serve(checkpoint.path(), own.plan(), audited.plan())?;
    let is_by_audit = |record: &Record| own.run_of(record).is_some_and(|run| run.audit);
    let is_copy = |record: &Record| {
        let others = audited.records_of(record.block);
        !others.is_empty() && !others.iter().any(|other| other.is_independent_of(record))
    };
    let cause = if !own.by_block().flatten().all(is_by_audit) {
        "it holds records that no audit has recomputed"
    } else if own.by_block().flatten().any(is_copy) {
        "it holds copies of the records that are to be checked"
    } else {
        return own.must_agree_with(own);
    };
    let advice = "give the audit a new file to save in";
    Err(Error::bad_file(checkpoint.path())(format!("{cause}; {advice}")))
}
