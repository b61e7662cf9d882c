//! Hands blocks to workers, and reports their subtotals and how far they are.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use crate::error::Error;
use crate::kernel::Instructions;
use crate::unit::Plan;

const REPORT_EVERY: Duration = Duration::from_millis(100);
/// Workers need many turns to finish together.
const TURNS_PER_THREAD: u64 = 256;

/// How far a count is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the work that is done, from 0 to 1. It includes what a checkpoint held.
    pub done: f64,
    /// The time since the workers started.
    pub elapsed: Duration,
    done_at_start: f64,
}

impl Progress {
    /// The time left at the pace so far; `None` until some work is done.
    pub fn remaining(&self) -> Option<Duration> {
        let still_to_do = (1.0 - self.done) / (self.done - self.done_at_start);
        Duration::try_from_secs_f64(self.elapsed.as_secs_f64() * still_to_do).ok()
    }

    /// As part of a longer run, which began at `started` with nothing done.
    pub(crate) fn since(self, started: Instant) -> Self {
        Self { elapsed: started.elapsed(), done_at_start: 0.0, ..self }
    }
}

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

/// Gets the blocks finished since the last call, with their subtotals; and the progress, except
/// in the last call. `Break` stops the workers.
pub(crate) type Report<'a> = &'a mut dyn FnMut(&[(u64, u128)], Option<Progress>) -> ControlFlow<()>;

/// Every number below a limit once, in an order of which any beginning is a fair sample.
pub(crate) struct Scatter {
    limit: u64,
    stride: u64,
}

impl Scatter {
    pub(crate) fn below(limit: u64) -> Self {
        // Steps of the golden ratio leave the most even gaps; coprime ones reach every number.
        let mut stride = (limit as f64 * 0.618_033_988_749_895) as u64;
        while gcd(stride, limit) != 1 {
            stride += 1;
        }
        Self { limit, stride }
    }

    pub(crate) fn nth(&self, i: u64) -> u64 {
        (u128::from(i) * u128::from(self.stride) % u128::from(self.limit)) as u64
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Gives out each place once, in scattered turns, so that the pace so far predicts the rest.
struct Cursor {
    places: u64,
    places_in_turn: u64,
    turns: Scatter,
    next: AtomicU64,
}

impl Cursor {
    fn new(places: u64, most_in_turn: u64, threads: usize) -> Self {
        let places_in_turn = (places / TURNS_PER_THREAD / threads as u64).clamp(1, most_in_turn);
        let turns = Scatter::below(places.div_ceil(places_in_turn));
        Self { places, places_in_turn, turns, next: AtomicU64::new(0) }
    }

    fn take(&self) -> Option<Range<u64>> {
        let turn = Some(self.next.fetch_add(1, Relaxed)).filter(|&turn| turn < self.turns.limit)?;
        let first = self.turns.nth(turn) * self.places_in_turn;
        Some(first..self.places.min(first + self.places_in_turn))
    }
}

/// One worker's work done, as the bits of a float, in a cache line of its own.
#[derive(Default)]
#[repr(align(128))]
struct Meter(AtomicU64);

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
/// once more when the workers have ended, so no finished block is lost to a stop.
pub(crate) fn run(
    workload: &Workload,
    instructions: Instructions,
    threads: usize,
    report: Report,
) -> Result<(), Error> {
    let &Workload { plan, places, block_at, work, work_done } = workload;
    let threads = places.clamp(1, threads as u64) as usize;
    let (pool, cursor) =
        (thread_pool(threads)?, Cursor::new(places, plan.blocks_in_turn(), threads));
    let meters: Vec<Meter> = (0..threads).map(|_| Meter::default()).collect();
    let (stop, (results, finished)) = (AtomicBool::new(false), mpsc::channel());

    let compute = |meter: &Meter| {
        let _guard = StopOnPanic(&stop);
        let (mut worker, mut done) = (plan.worker(instructions), 0.0);
        for block in std::iter::from_fn(|| cursor.take()).flatten().filter_map(block_at) {
            let mut subtotal = 0;
            for unit in plan.units_of(block) {
                let work = plan.work(unit);
                subtotal += worker.subtotal(unit, &mut |share| {
                    done += share * work;
                    meter.0.store(done.to_bits(), Relaxed);
                    if stop.load(Relaxed) { Break(()) } else { Continue(()) }
                })?;
            }
            results.send((block, subtotal)).expect("the receiver outlives the workers");
        }
        Continue(())
    };

    let started = Instant::now();
    let progress = || {
        let done: f64 = meters.iter().map(|meter| f64::from_bits(meter.0.load(Relaxed))).sum();
        let [done_at_start, done] = [0.0, done].map(|done| ((work_done + done) / work).min(1.0));
        Progress { done, elapsed: started.elapsed(), done_at_start }
    };
    let mut report = |progress| report(&finished.try_iter().collect::<Vec<_>>(), progress);
    let abandoned = AtomicBool::new(false);
    pool.in_place_scope(|scope| {
        let _guard = StopOnPanic(&stop);
        // Nothing is sent: the channel closes when the last worker drops its end.
        let (running, all_done) = mpsc::channel::<()>();
        for meter in &meters {
            let running = running.clone();
            scope.spawn(|_| {
                abandoned.fetch_or(compute(meter).is_break(), Relaxed);
                drop(running);
            });
        }
        drop(running);
        while all_done.recv_timeout(REPORT_EVERY) == Err(RecvTimeoutError::Timeout) {
            if report(Some(progress())).is_break() {
                stop.store(true, Relaxed);
                break;
            }
        }
    });
    let _nothing_left_to_stop = report(None);
    if abandoned.into_inner() { Err(Error::Stopped) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Kernel;
    use crate::unit::{AfterPiece, Worker};

    /// Unit u has the subtotal u, and a block has three.
    #[derive(Clone)]
    struct Ramp(u64);

    impl Plan for Ramp {
        fn units(&self) -> u64 {
            self.0
        }
        fn work(&self, _unit: u64) -> f64 {
            1.0
        }
        fn total_work(&self) -> f64 {
            self.0 as f64
        }
        fn worker(&self, _: Instructions) -> Box<dyn Worker> {
            Box::new(self.clone())
        }
        fn units_per_block(&self) -> u64 {
            3
        }
        fn blocks_in_turn(&self) -> u64 {
            7
        }
    }

    impl Worker for Ramp {
        fn subtotal(&mut self, unit: u64, after_piece: AfterPiece) -> ControlFlow<(), u128> {
            after_piece(1.0).map_continue(|()| unit.into())
        }
    }

    #[test]
    fn every_block_that_is_not_done_is_reported_once() {
        for units in (0..40).chain([630, 3072, 20_000]) {
            for threads in [1, 3] {
                let plan: &dyn Plan = &Ramp(units);
                let block_at = &|place| Some(place).filter(|place| place % 5 != 1);
                let places = plan.blocks();
                let workload = Workload { plan, places, block_at, work: 1.0, work_done: 0.0 };
                let mut seen = Vec::new();
                let report: Report = &mut |finished, _| {
                    seen.extend_from_slice(finished);
                    Continue(())
                };
                run(&workload, Kernel::Portable.instructions().unwrap(), threads, report).unwrap();
                seen.sort_unstable();
                let sum = |block| (3 * block..units.min(3 * block + 3)).map(u128::from).sum();
                let expected = (0..places).filter_map(block_at).map(|block| (block, sum(block)));
                assert_eq!(seen, expected.collect::<Vec<_>>());
            }
        }
    }

    #[test]
    fn the_first_turns_are_a_fair_sample() {
        let cursor = Cursor::new(100_000, 64, 2);
        let mean = (0..40).map(|_| cursor.take().unwrap().start).sum::<u64>() / 40;
        assert!((47_000..53_000).contains(&mean), "{mean}");
    }

    #[test]
    fn time_left_follows_the_pace() {
        let after_a_minute = |done_at_start, done| {
            Progress { done, elapsed: Duration::from_secs(60), done_at_start }.remaining()
        };
        assert_eq!([after_a_minute(0.0, 0.0), after_a_minute(0.5, 0.5)], [None, None]);
        assert_eq!(after_a_minute(0.0, 0.25), Some(Duration::from_secs(180)));
        assert_eq!(after_a_minute(0.5, 0.75), Some(Duration::from_secs(60)));
        assert_eq!(after_a_minute(0.0, 1.0), Some(Duration::ZERO));
    }
}
