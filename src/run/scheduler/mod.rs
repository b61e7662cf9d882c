//! Hands blocks to CPU threads and to GPUs, and reports their subtotals and how far they are.

mod crew;
mod cursor;
mod progress;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

pub(crate) use crew::{Casualties, Crew};
use cursor::Cursor;
pub(crate) use cursor::Scatter;
use progress::Meter;
pub use progress::Progress;

use crate::error::Error;
use crate::plan::{FEEDERS_PER_GPU, Feeder, Halt, Plan};
use crate::simd::Kernel;

const REPORT_EVERY: Duration = Duration::from_millis(100);

/// The blocks to compute.
pub(crate) struct Workload<'a> {
    pub(crate) plan: &'a dyn Plan,
    /// `block_at` gives the block in each place below `places`, or `None` if it is done already.
    pub(crate) places: u64,
    pub(crate) block_at: &'a (dyn Fn(u64) -> Option<u64> + Sync),
    /// The work in all places, and in those that are done already.
    pub(crate) work: f64,
    pub(crate) work_done: f64,
}

impl<'a> Workload<'a> {
    pub(crate) fn whole(plan: &'a dyn Plan) -> Self {
        let (places, work) = (plan.blocks(), plan.total_work());
        Self { plan, places, block_at: &Some, work, work_done: 0.0 }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Finished {
    pub(crate) block: u64,
    pub(crate) subtotal: u128,
    pub(crate) kernel: Kernel,
}

impl Finished {
    pub(crate) fn sum(blocks: &[Self]) -> u128 {
        blocks.iter().map(|finished| finished.subtotal).sum()
    }
}

/// Gets the blocks finished since the last call; and the progress, except in the last call.
/// `Break` stops the workers.
pub(crate) type Report<'a> = &'a mut dyn FnMut(&[Finished], Option<Progress>) -> ControlFlow<()>;

/// Stops the workers if its thread panics: they might otherwise go on for years.
struct StopOnPanic<'a>(&'a AtomicBool);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(std::thread::panicking(), Relaxed);
    }
}

pub(crate) fn thread_pool(threads: usize) -> Result<ThreadPool, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| Error::ThreadsRefused(cause.to_string()))
}

/// Computes the blocks of `workload`. `report` is called on this thread, ten times a second, and
/// once more when the workers have ended, so no finished block is lost to a stop or a failure.
pub(crate) fn run(workload: &Workload, crew: Crew, report: Report) -> Result<(), Error> {
    let &Workload { plan, places, work, work_done, .. } = workload;
    let crew = Crew { threads: places.max(1).min(crew.threads as u64) as usize, ..crew };
    let longest_turn = crew.cpu_turn(plan, places).max(crew.gpu_turn(plan, places));
    let (results, finished) = mpsc::channel();
    let shift = Shift {
        workload,
        crew,
        cursor: Cursor::new(places, longest_turn),
        casualties: Casualties::none_in(crew),
        stop: AtomicBool::new(false),
        results,
    };
    let feeders = (0..crew.gpus.len()).flat_map(|gpu| [Some(gpu); FEEDERS_PER_GPU]);
    let hands = feeders.chain(std::iter::repeat_n(None, crew.threads));
    let hands: Vec<(Option<usize>, Meter)> = hands.map(|gpu| (gpu, Meter::default())).collect();
    let pool = thread_pool(hands.len())?;

    let started = Instant::now();
    let progress = || {
        let done: f64 = hands.iter().map(|(_, meter)| meter.get()).sum();
        let [done_at_start, done] = [0.0, done].map(|done| ((work_done + done) / work).min(1.0));
        Progress { done, elapsed: started.elapsed(), done_at_start }
    };
    let mut report = |progress| report(&finished.try_iter().collect::<Vec<_>>(), progress);
    // A GPU can give its turn back after the others have found nothing left, and ended.
    let outcome = loop {
        pool.in_place_scope(|scope| {
            let _guard = StopOnPanic(&shift.stop);
            // Nothing is sent: the channel closes when the last worker drops its end.
            let (running, all_done) = mpsc::channel::<()>();
            for (gpu, meter) in &hands {
                let (running, shift) = (running.clone(), &shift);
                scope.spawn(move |_| {
                    let _guard = StopOnPanic(&shift.stop);
                    match *gpu {
                        Some(gpu) => shift.feed(gpu, meter),
                        None => shift.compute(meter),
                    }
                    drop(running);
                });
            }
            drop(running);
            while all_done.recv_timeout(REPORT_EVERY) == Err(RecvTimeoutError::Timeout) {
                if report(Some(progress())).is_break() {
                    shift.stop.store(true, Relaxed);
                    break;
                }
            }
        });
        match shift.casualties.check() {
            _ if shift.cursor.left() == 0 => break Ok(()),
            Err(nobody_left) => break Err(nobody_left),
            Ok(()) if shift.stop.load(Relaxed) => break Err(Error::Stopped),
            Ok(()) => {}
        }
    };
    let _nothing_left_to_stop = report(None);
    outcome
}

/// What the workers share. A place that one of them takes is reported, or else given back.
struct Shift<'a> {
    workload: &'a Workload<'a>,
    crew: Crew<'a>,
    cursor: Cursor,
    casualties: Casualties<'a>,
    stop: AtomicBool,
    results: Sender<Finished>,
}

impl Shift<'_> {
    fn finish(&self, block: u64, subtotal: u128, kernel: Kernel) {
        let sent = self.results.send(Finished { block, subtotal, kernel });
        sent.expect("the receiver outlives the workers");
    }

    /// The places that a turn is measured against. Devices differ in speed, so with several of them
    /// the turns shrink towards the end, and none is left with a long one.
    fn horizon(&self) -> u64 {
        let devices = self.crew.gpus.len() + usize::from(self.crew.threads > 0);
        if devices > 1 { self.cursor.left() } else { self.workload.places }
    }

    /// A CPU thread's work.
    fn compute(&self, meter: &Meter) {
        let &Workload { plan, block_at, .. } = self.workload;
        let mut worker = plan.worker(self.crew.instructions);
        let mut add_unit = |sum: u128, unit| {
            let work = plan.work(unit);
            let subtotal = worker.subtotal(unit, &mut |share| {
                meter.set(meter.get() + share * work);
                if self.stop.load(Relaxed) { Break(()) } else { Continue(()) }
            });
            subtotal.map_continue(|subtotal| sum + subtotal)
        };
        while let Some(places) = self.cursor.take(self.crew.cpu_turn(plan, self.horizon())) {
            for (place, block) in places.clone().filter_map(|it| Some((it, block_at(it)?))) {
                match plan.units_of(block).try_fold(0, &mut add_unit) {
                    Continue(subtotal) => self.finish(block, subtotal, self.crew.kernel),
                    Break(()) => return self.cursor.give_back(place..places.end),
                }
            }
        }
    }

    /// The work of one of the threads that feed a GPU.
    fn feed(&self, gpu: usize, meter: &Meter) {
        let (plan, mut in_hand) = (self.workload.plan, None);
        let mut feed = || {
            Halt::unless(self.wants(gpu))?;
            let mut feeder = plan.feeder(&self.crew.gpus[gpu])?;
            while let Some(places) = self.cursor.take(self.crew.gpu_turn(plan, self.horizon())) {
                in_hand = Some((places.clone(), meter.get()));
                Halt::unless(self.wants(gpu))?;
                self.take_turn(&mut *feeder, gpu, places, meter)?;
                in_hand = None;
            }
            Ok(())
        };
        if let Err(Halt::Failed(fault)) = feed() {
            self.casualties.add(gpu, fault);
        }
        // Only now, or another feeder of a failed GPU could take it.
        if let Some((places, done_before)) = in_hand {
            meter.set(done_before);
            self.cursor.give_back(places);
        }
    }

    fn wants(&self, gpu: usize) -> ControlFlow<()> {
        if self.stop.load(Relaxed) || self.casualties.include(gpu) {
            Break(())
        } else {
            Continue(())
        }
    }

    /// Reports all the blocks in `places`, or none.
    fn take_turn(
        &self,
        feeder: &mut dyn Feeder,
        gpu: usize,
        places: Range<u64>,
        meter: &Meter,
    ) -> Result<(), Halt> {
        let &Workload { plan, block_at, .. } = self.workload;
        let blocks: Vec<u64> = places.filter_map(block_at).collect();
        let units: Vec<u64> = blocks.iter().flat_map(|&block| plan.units_of(block)).collect();
        let done_after = meter.get() + units.iter().map(|&unit| plan.work(unit)).sum::<f64>();
        let subtotals = feeder.subtotals(&units, &mut |work| {
            meter.set(done_after.min(meter.get() + work));
            self.wants(gpu)
        })?;
        assert_eq!(subtotals.len(), units.len());
        meter.set(done_after);
        let mut subtotals = subtotals.into_iter();
        for block in blocks {
            let own = subtotals.by_ref().take(plan.units_of(block).count());
            self.finish(block, own.sum(), Kernel::Gpu);
        }
        Ok(())
    }
}
