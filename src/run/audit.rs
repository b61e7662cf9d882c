//! Recomputes saved blocks, with another kernel than made them, and compares.

use std::ops::ControlFlow::{self, Continue};
use std::time::Instant;

use sha2::{Digest, Sha256};

use super::counter::Counter;
use super::scheduler::{self, Assignment, Progress};
use crate::checkpoint::{Checkpoint, Ledger, Record, Run, Save};
use queencount_board::Error;
use queencount_core::{ShardRange, Subtotal, Units};
use queencount_simd::Kernel;

/// Which blocks an audit recomputes. Those whose records are in conflict are always among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AuditScope {
    sample: u64,
    seed: u64,
    shards: ShardRange,
}

impl AuditScope {
    /// Every block that has a record.
    pub const ALL: Self = Self { sample: u64::MAX, seed: 0, shards: ShardRange::WHOLE };

    /// Only the blocks whose records are in conflict.
    pub const CONFLICTS: Self = Self { sample: 0, ..Self::ALL };

    /// This many of the blocks that have a record, chosen by `seed`, which may be any text. A whole
    /// number below 2^64 chooses as it does in [`Counter::audit`].
    pub fn sample(size: u64, seed: &str) -> Self {
        let hashed = |_| {
            let digest: [u8; 32] = Sha256::digest(seed).into();
            u64::from_be_bytes(*digest.first_chunk().expect("a digest has eight bytes and more"))
        };
        Self { sample: size, seed: seed.parse().unwrap_or_else(hashed), ..Self::ALL }
    }

    /// Those of its blocks that are in `shards`, so that several machines can share an audit.
    #[must_use]
    pub fn within(self, shards: ShardRange) -> Self {
        Self { shards, ..self }
    }

    /// The records of each chosen block, in the order of the blocks.
    fn choose(self, ledger: &Ledger) -> Vec<&[Record]> {
        let size = self.sample.min(ledger.blocks() - ledger.missing()) as usize;
        let mut chosen =
            fastrand::Rng::with_seed(self.seed).choose_multiple(ledger.by_block(), size);
        chosen.extend(ledger.by_block().filter(|records| Record::disagree(records)));
        chosen.retain(|records| self.shards.holds(records[0].block));
        chosen.sort_unstable_by_key(|records| records[0].block);
        chosen.dedup_by_key(|records| records[0].block);
        chosen
    }
}

/// What an audit found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    /// How many blocks were recomputed, and compared with their records.
    pub checked: u64,
    /// The numbers of those blocks, in order.
    pub checked_blocks: Vec<u64>,
    /// How many of them an earlier audit had recomputed, and saved in the same checkpoint.
    pub resumed: u64,
    /// How many of them were recomputed by the kernel that made them, which is a weaker check.
    pub by_same_kernel: u64,
    /// How many blocks of the scope were not reached, because the audit was stopped.
    pub unchecked: u64,
    /// The kernels used.
    pub kernels: Vec<Kernel>,
    /// The records that differ, by block. The audit is passed if there is none, and no block is
    /// unchecked.
    pub mismatches: Vec<Mismatch>,
}

/// A record whose block came out differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// The number of the block.
    pub block: u64,
    /// If the totals agree, the first column that does not. The two counts are then that column's.
    pub column: Option<u32>,
    /// The subtotal in the record.
    pub recorded: u128,
    /// The subtotal now.
    pub computed: u128,
    /// The place of the record's file in [`Ledger::files`].
    pub file: usize,
}

impl Audit {
    fn of_no_block(unchecked: u64) -> Self {
        Self {
            checked: 0,
            checked_blocks: Vec::new(),
            resumed: 0,
            by_same_kernel: 0,
            unchecked,
            kernels: Vec::new(),
            mismatches: Vec::new(),
        }
    }

    /// Compares the `records` of one block with the subtotal that `kernel` has computed.
    fn compare(&mut self, records: &[Record], computed: &Subtotal, kernel: Option<Kernel>) {
        self.checked += 1;
        self.unchecked -= 1;
        self.checked_blocks.push(records[0].block);
        self.by_same_kernel += u64::from(kernel.is_some_and(|it| was_made_by(records, it)));
        self.kernels.extend(kernel.filter(|it| !self.kernels.contains(it)));
        self.mismatches.extend(records.iter().filter_map(|record| {
            let (column, [recorded, computed]) = record.subtotal.difference_from(computed)?;
            Some(Mismatch { block: record.block, column, recorded, computed, file: record.file() })
        }));
    }
}

/// Where the records of a block agree, any other kernel than that of the first one checks them.
/// Where they do not, the judge should be a kernel that made none of them.
fn was_made_by(records: &[Record], kernel: Kernel) -> bool {
    let suspects = if Record::disagree(records) { records } else { &records[..1] };
    suspects.iter().any(|record| record.kernel == Some(kernel))
}

/// The first of `kernels` that `is_maker` denies, or else the first of all.
fn first_other(kernels: &[Kernel], is_maker: impl Fn(Kernel) -> bool) -> Kernel {
    kernels.iter().copied().find(|&kernel| !is_maker(kernel)).unwrap_or(kernels[0])
}

impl Counter {
    /// Recomputes `sample` records of `ledger`, chosen by `seed`; all of them if it has no more.
    /// Each gets the kernel that [`Counter::kernel_to_audit`] names. `observe` is as in
    /// [`Counter::count_observed`].
    ///
    /// # Errors
    /// [`Error::Stopped`], [`Error::ThreadsRefused`], [`Error::GpuFailed`].
    pub fn audit(
        &self,
        ledger: &Ledger,
        sample: u64,
        seed: u64,
        observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Audit, Error> {
        let scope = AuditScope { sample, seed, ..AuditScope::ALL };
        let audit = self.audit_scope(ledger, scope, None, observe)?;
        if audit.unchecked == 0 { Ok(audit) } else { Err(Error::Stopped) }
    }

    /// Recomputes the blocks of `scope`. If `observe` stops it, the result is what it has found so
    /// far, and [`Audit::unchecked`] is above zero.
    ///
    /// With a `checkpoint`, each recomputed block is saved there, and a later audit with the same
    /// checkpoint takes it from there. That file must hold only what audits have recomputed.
    ///
    /// ```
    /// use std::ops::ControlFlow::Continue;
    /// use queencount::{AuditScope, Checkpoint, Counter, Method, Shard};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let (first, second) = (folder.path().join("a"), folder.path().join("b"));
    /// let (counter, go_on) = (Counter::new(), |_| Continue(()));
    /// let mut count = Checkpoint::open(first, 12, Method::Split)?;
    /// counter.resume(&mut count, Shard::WHOLE, go_on)?;
    /// let mut again = Checkpoint::open(second, 12, Method::Split)?;
    /// let audit = counter.audit_scope(count.ledger(), AuditScope::ALL, Some(&mut again), go_on)?;
    /// assert!(audit.mismatches.is_empty() && audit.unchecked == 0);
    /// assert_eq!(again.ledger().total(), Some(14_200));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::BadCheckpoint`] if the checkpoint is of another count, or holds records that prove
    /// nothing; [`Error::CannotSave`], [`Error::ThreadsRefused`], [`Error::GpuFailed`].
    pub fn audit_scope(
        &self,
        ledger: &Ledger,
        scope: AuditScope,
        checkpoint: Option<&mut Checkpoint>,
        mut observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Audit, Error> {
        let (counter, chosen) = (self.following(ledger.plan()), scope.choose(ledger));
        let mut audit = match checkpoint {
            None => {
                counter.recompute(ledger, &chosen, None, &mut |_| Continue(()), &mut observe)?
            }
            Some(checkpoint) => {
                must_hold_only_recomputed(checkpoint, ledger)?;
                checkpoint.save_run(Run { audit: true, ..counter.new_run() }, |earlier, save| {
                    counter.recompute(ledger, &chosen, Some(earlier), save, &mut observe)
                })?
            }
        };
        audit.checked_blocks.sort_unstable();
        audit.mismatches.sort_by_key(|mismatch| mismatch.block);
        Ok(audit)
    }

    /// The kernel that audits a record which was `made_by` this one: the fastest other kernel,
    /// unless [`Counter::with_kernel`] chose one. GPUs count as the fastest kernel, and as the only
    /// one unless the CPU is beside them.
    pub fn kernel_to_audit(&self, made_by: Kernel) -> Kernel {
        first_other(&self.audit_kernels(), |kernel| kernel == made_by)
    }

    /// The kernels that an audit may use, fastest first.
    fn audit_kernels(&self) -> Vec<Kernel> {
        let gpu = (!self.gpus().is_empty()).then_some(Kernel::Gpu);
        let cpu = if self.uses_cpu() { self.cpu_kernels() } else { Vec::new() };
        gpu.into_iter().chain(cpu).collect()
    }

    /// Checks the `chosen` blocks of `ledger`, by what an `earlier` audit saved or else by computing.
    fn recompute(
        &self,
        ledger: &Ledger,
        chosen: &[&[Record]],
        earlier: Option<&Ledger>,
        save: Save,
        observe: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Audit, Error> {
        let (plan, kernels, started) = (ledger.computation(), self.audit_kernels(), Instant::now());
        let mut audit = Audit::of_no_block(chosen.len() as u64);
        let mut to_compute = Vec::new();
        for &records in chosen {
            let block = records[0].block;
            match earlier.and_then(|earlier| earlier.records_of(block).first()) {
                Some(saved) => audit.compare(records, &saved.subtotal, saved.kernel),
                None => {
                    to_compute.push((block, first_other(&kernels, |it| was_made_by(records, it))))
                }
            }
        }
        audit.resumed = audit.checked;

        let work = to_compute.iter().map(|&(block, _)| plan.work_of(block)).sum();
        let (mut work_done, mut going_on) = (0.0, Continue(()));
        for kernel in kernels {
            let own = to_compute.iter().filter(|&&(_, chosen)| chosen == kernel);
            let blocks: Vec<u64> = own.map(|&(block, _)| block).collect();
            if blocks.is_empty() || going_on.is_break() {
                continue;
            }
            let (slots, block_in) = (blocks.len() as u64, &|slot| Some(blocks[slot as usize]));
            let assignment = Assignment { plan, slots, block_in, work, work_done };
            let counter = self.only_with(kernel);
            let outcome =
                scheduler::run(&assignment, counter.devices()?, &mut |finished, progress| {
                    for it in finished {
                        audit.compare(ledger.records_of(it.block), &it.subtotal, Some(it.kernel));
                    }
                    if save(finished).is_break()
                        || progress.is_some_and(|it| observe(it.since(started)).is_break())
                    {
                        going_on = ControlFlow::Break(());
                    }
                    going_on
                });
            outcome.or_else(|error| if error == Error::Stopped { Ok(()) } else { Err(error) })?;
            work_done += blocks.iter().map(|&block| plan.work_of(block)).sum::<f64>();
        }
        Ok(audit)
    }
}

/// An audit believes its own checkpoint, so no record there may be a copy of one that it checks.
fn must_hold_only_recomputed(checkpoint: &Checkpoint, audited: &Ledger) -> Result<(), Error> {
    let own = checkpoint.ledger();
    own.must_serve(audited.plan())?;
    let is_copy = |record: &Record| {
        let others = audited.records_of(record.block);
        !others.is_empty() && !others.iter().any(|other| other.is_independent_of(record))
    };
    let cause = if !checkpoint.names_runs() {
        "it has format 1, which cannot say that an audit recomputed a record"
    } else if own
        .by_block()
        .flatten()
        .any(|record| !own.run_of(record).is_some_and(|run| run.audit))
    {
        "it holds records that no audit has recomputed"
    } else if own.by_block().flatten().any(is_copy) {
        "it holds copies of the records that are to be checked"
    } else {
        return Ok(());
    };
    Err(Error::bad_file(checkpoint.path())(format!(
        "{cause}; give the audit a new file to save in"
    )))
}
