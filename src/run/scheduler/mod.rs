//! Hands blocks to CPU threads and to GPUs, and reports their subtotals and their progress.
//!
//! The blocks to compute stand in numbered *slots*. A worker takes a *chunk* of consecutive slots
//! from a queue, computes them, and comes back for more.

mod progress;
mod queue;
#[cfg(all(test, feature = "cuda"))]
mod tests;
mod threads;

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;
use std::sync::mpsc::{self, Sender};
use std::time::Instant;

use progress::Meter;
pub use progress::Progress;
pub(crate) use queue::{Queue, Scatter};
pub(crate) use threads::Threads;

use super::devices::{Devices, FailedDevices};
use crate::backend::Backend;
use crate::checkpoint::Record;
use crate::run::backends::Schedulable;
use crate::run::gpu::FEEDERS_PER_GPU;
use queencount_board::Error;
use queencount_core::{BatchWorker, Subtotal};

/// The blocks to compute.
pub(crate) struct Assignment<'a> {
    pub(crate) plan: &'a dyn Schedulable,
    /// `block_in` gives the block in each slot below `slots`, or `None` if it is done already.
    pub(crate) slots: u64,
    pub(crate) block_in: &'a (dyn Fn(u64) -> Option<u64> + Sync),
    /// The work in all slots, and in those that are done already.
    pub(crate) work: f64,
    pub(crate) work_done: f64,
}

impl<'a> Assignment<'a> {
    pub(crate) fn whole(plan: &'a dyn Schedulable) -> Self {
        let (slots, work) = (plan.block_count(), plan.total_work());
        Self { plan, slots, block_in: &Some, work, work_done: 0.0 }
    }
}

/// It is told the blocks that were finished since the last call, and, except in the last call, the
/// progress. Returning `Break` stops the workers.
pub(crate) type Report<'a> = &'a mut dyn FnMut(Vec<Record>, Option<Progress>) -> ControlFlow<()>;

/// Computes the blocks of `assignment`. `report` is called on this thread, ten times a second, and
/// once more when the workers have ended, so no finished block is lost to a stop or a failure.
pub(super) fn run(assignment: &Assignment, devices: Devices, report: Report) -> Result<(), Error> {
    let &Assignment { plan, slots, work, work_done, .. } = assignment;
    let devices = Devices { threads: slots.max(1).min(devices.threads as u64) as usize, ..devices };
    let longest_chunk = devices.cpu_chunk(plan, slots).max(devices.gpu_chunk(plan, slots));
    let feeders = (0..devices.gpus.len()).flat_map(|gpu| [Some(gpu); FEEDERS_PER_GPU]);
    let workers = feeders.chain(std::iter::repeat_n(None, devices.threads));
    let workers: Vec<(Option<usize>, Meter)> = workers.map(|gpu| (gpu, Meter::default())).collect();
    let (results, finished) = mpsc::channel();
    let shared = Shared {
        assignment,
        devices,
        queue: Queue::new(slots, longest_chunk),
        failed: FailedDevices::none_of(devices),
        threads: Threads::new(workers.len())?,
        results,
    };

    let started = Instant::now();
    let progress = || {
        let done: f64 = workers.iter().map(|(_, meter)| meter.get()).sum();
        let [done_at_start, done] = [0.0, done].map(|done| ((work_done + done) / work).min(1.0));
        Progress { done, elapsed: started.elapsed(), done_at_start }
    };
    let mut report = |progress| report(finished.try_iter().collect(), progress);
    // A GPU can give its chunk back after the others have found nothing left, and ended.
    let outcome = loop {
        let work = |thread: usize| match &workers[thread] {
            (Some(gpu), meter) => shared.feed(*gpu, meter),
            (None, meter) => shared.compute(meter),
        };
        shared.threads.run(&work, &mut || report(Some(progress())));
        match shared.failed.check() {
            _ if shared.queue.left() == 0 => break Ok(()),
            Err(nobody_left) => break Err(nobody_left),
            Ok(()) if shared.threads.are_stopped() => break Err(Error::Stopped),
            Ok(()) => {}
        }
    };
    let _nothing_left_to_stop = report(None);
    outcome
}

/// What the workers share. A slot that one of them takes is reported, or else given back.
struct Shared<'a> {
    assignment: &'a Assignment<'a>,
    devices: Devices<'a>,
    queue: Queue,
    failed: FailedDevices<'a>,
    threads: Threads,
    results: Sender<Record>,
}

impl Shared<'_> {
    fn finish(&self, block: u64, subtotal: Subtotal, backend: Backend) {
        let sent = self.results.send(Record::new(block, subtotal, backend));
        sent.expect("the receiver outlives the workers");
    }

    /// The slots that a chunk is measured against. Devices differ in speed, so with several of them
    /// the chunks shrink towards the end, and none is left with a long one.
    fn slots_to_share(&self) -> u64 {
        let devices = self.devices.gpus.len() + usize::from(self.devices.threads > 0);
        if devices > 1 { self.queue.left() } else { self.assignment.slots }
    }

    /// A CPU thread's work.
    fn compute(&self, meter: &Meter) {
        let &Assignment { plan, block_in, .. } = self.assignment;
        let backend = Backend::Cpu(self.devices.kernel);
        let mut worker = plan.cpu_worker(self.devices.instructions);
        let mut add_unit = |mut sum: Subtotal, unit| {
            let work = plan.work(unit);
            let subtotal = worker.count(unit, &mut |share| {
                meter.set(meter.get() + share * work);
                self.threads.go_on()
            });
            sum += &subtotal?;
            Continue(sum)
        };
        while let Some(slots) = self.queue.take(self.devices.cpu_chunk(plan, self.slots_to_share()))
        {
            for (slot, block) in slots.clone().filter_map(|it| Some((it, block_in(it)?))) {
                match plan.units_of(block).try_fold(Subtotal::zero(plan.columns()), &mut add_unit) {
                    Continue(subtotal) => self.finish(block, subtotal, backend),
                    Break(()) => return self.queue.give_back(slot..slots.end),
                }
            }
        }
    }

    /// The work of one of the threads that feed a GPU.
    fn feed(&self, gpu: usize, meter: &Meter) {
        let (plan, mut unreported) = (self.assignment.plan, None);
        let mut feed = || {
            Error::unless(self.may_go_on(gpu))?;
            let mut feeder = plan.gpu_worker(&self.devices.gpus[gpu])?;
            while let Some(slots) =
                self.queue.take(self.devices.gpu_chunk(plan, self.slots_to_share()))
            {
                unreported = Some((slots.clone(), meter.get()));
                Error::unless(self.may_go_on(gpu))?;
                self.compute_chunk(&mut *feeder, gpu, slots, meter)?;
                unreported = None;
            }
            Ok(())
        };
        if let Err(fault @ Error::GpuFailed { .. }) = feed() {
            self.failed.add(gpu, fault);
        }
        // The chunk goes back only after the failure is known. Otherwise another thread of the same
        // GPU could take it.
        if let Some((slots, done_before)) = unreported {
            meter.set(done_before);
            self.queue.give_back(slots);
        }
    }

    fn may_go_on(&self, gpu: usize) -> ControlFlow<()> {
        if self.failed.include(gpu) { Break(()) } else { self.threads.go_on() }
    }

    /// Reports all the blocks in `slots`, or none.
    fn compute_chunk(
        &self,
        feeder: &mut dyn BatchWorker,
        gpu: usize,
        slots: Range<u64>,
        meter: &Meter,
    ) -> Result<(), Error> {
        let &Assignment { plan, block_in, .. } = self.assignment;
        let blocks: Vec<u64> = slots.filter_map(block_in).collect();
        let units: Vec<u64> = blocks.iter().flat_map(|&block| plan.units_of(block)).collect();
        let done_after = meter.get() + units.iter().map(|&unit| plan.work(unit)).sum::<f64>();
        let subtotals = feeder.subtotals(&units, &mut |work| {
            meter.set(done_after.min(meter.get() + work));
            self.may_go_on(gpu)
        })?;
        assert_eq!(subtotals.len(), units.len());
        meter.set(done_after);
        let mut subtotals = subtotals.into_iter();
        for block in blocks {
            let own = subtotals.by_ref().take(plan.units_of(block).count());
            self.finish(block, own.sum::<u128>().into(), Backend::Gpu);
        }
        Ok(())
    }
}
