//! Recomputes saved blocks, with another kernel than made them, and compares.

use std::ops::ControlFlow;
use std::time::Instant;

use super::counter::Counter;
use super::scheduler::{self, Assignment, Progress, Report};
use crate::checkpoint::{Ledger, Record};
use crate::error::Error;
use crate::plan::Plan;
use crate::simd::Kernel;

/// What an audit found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    /// How many records were recomputed.
    pub checked: u64,
    /// How many of those by the kernel that made them, which is a weaker check.
    pub by_same_kernel: u64,
    /// The kernels used.
    pub kernels: Vec<Kernel>,
    /// The records that differ, by block. The audit is passed if there is none.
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
}

impl Counter {
    /// Recomputes `sample` records of `ledger`, chosen by `seed`; all of them if it has no more.
    /// Each gets the fastest kernel other than its own, unless [`Counter::with_kernel`] chose one.
    /// GPUs count as the fastest kernel, and as the only one unless the CPU is beside them.
    /// `observe` is as in [`Counter::count_observed`].
    ///
    /// # Errors
    /// [`Error::Stopped`], [`Error::ThreadsRefused`], [`Error::GpuFailed`].
    pub fn audit(
        &self,
        ledger: &Ledger,
        sample: u64,
        seed: u64,
        mut observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Audit, Error> {
        let sample = sample.min(ledger.records.len() as u64) as usize;
        let chosen = fastrand::Rng::with_seed(seed).choose_multiple(&ledger.records, sample);
        let counter = self.following(ledger.plan());
        let mut available = if counter.uses_cpu() { counter.cpu_kernels() } else { Vec::new() };
        if !counter.gpus().is_empty() {
            available.insert(0, Kernel::Gpu);
        }
        let kernel_for = |record: &Record| {
            let other = available.iter().find(|&&kernel| Some(kernel) != record.kernel);
            *other.unwrap_or(&available[0])
        };
        let by_same_kernel = chosen.iter().filter(|it| it.kernel == Some(kernel_for(it))).count();
        let (checked, by_same_kernel) = (sample as u64, by_same_kernel as u64);
        let mut audit = Audit { checked, by_same_kernel, kernels: vec![], mismatches: vec![] };

        let (plan, started) = (&ledger.computation, Instant::now());
        let work = chosen.iter().map(|record| plan.work_of(record.block)).sum();
        let mut work_done = 0.0;
        for &kernel in &available {
            let records = chosen.iter().filter(|record| kernel_for(record) == kernel);
            let mut blocks: Vec<u64> = records.map(|record| record.block).collect();
            if blocks.is_empty() {
                continue;
            }
            blocks.sort_unstable();
            let report: Report = &mut |finished, progress| {
                audit.mismatches.extend(finished.iter().filter_map(|it| {
                    let (block, recorded) = (it.block, &ledger.record_of(it.block)?.subtotal);
                    let (column, [recorded, computed]) = recorded.difference_from(&it.subtotal)?;
                    Some(Mismatch { block, column, recorded, computed })
                }));
                progress.map_or(ControlFlow::Continue(()), |it| observe(it.since(started)))
            };
            let (slots, block_in) = (blocks.len() as u64, &|slot| Some(blocks[slot as usize]));
            let assignment = Assignment { plan, slots, block_in, work, work_done };
            scheduler::run(&assignment, counter.only_with(kernel).devices()?, report)?;
            work_done += blocks.iter().map(|&block| plan.work_of(block)).sum::<f64>();
            audit.kernels.push(kernel);
        }
        audit.mismatches.sort_unstable_by_key(|mismatch| mismatch.block);
        Ok(audit)
    }
}
