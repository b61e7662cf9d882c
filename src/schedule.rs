//! Hands a plan's units to workers, and tells an observer how far they are.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::error::Error;
use crate::unit::{Plan, Worker};

const REPORT_EVERY: Duration = Duration::from_millis(100);

/// How far a count is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the work that is done, from 0 to 1.
    pub done: f64,
    /// The time since the workers started.
    pub elapsed: Duration,
}

impl Progress {
    /// The time left at the pace so far; `None` until some work is done.
    pub fn remaining(&self) -> Option<Duration> {
        Duration::try_from_secs_f64(self.elapsed.as_secs_f64() * (1.0 - self.done) / self.done).ok()
    }
}

/// Gives out each unit once. The order is scattered, so that the units done are a fair sample and
/// the pace so far predicts the rest. Small units are kept for a second sweep, so that all workers
/// finish together.
struct Cursor<'a, P> {
    plan: &'a P,
    units: u64,
    stride: u64,
    /// Units with less work than this wait for the second sweep.
    small: f64,
    next: AtomicU64,
}

impl<'a, P: Plan> Cursor<'a, P> {
    fn new(plan: &'a P) -> Self {
        let units = plan.units();
        // Steps of the golden ratio leave the most even gaps; coprime ones reach every unit.
        let mut stride = (units as f64 * 0.618_033_988_749_895) as u64;
        while gcd(stride, units) != 1 {
            stride += 1;
        }
        let small = plan.total_work() / units as f64 / 2.0;
        Self { plan, units, stride, small, next: AtomicU64::new(0) }
    }

    fn take(&self) -> Option<u64> {
        loop {
            let place = self.next.fetch_add(1, Relaxed);
            if place / 2 >= self.units {
                return None;
            }
            let unit =
                (u128::from(place) * u128::from(self.stride) % u128::from(self.units)) as u64;
            if (self.plan.work(unit) >= self.small) == (place < self.units) {
                return Some(unit);
            }
        }
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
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

/// Calls `record` with each unit and its subtotal, in no fixed order. `observe` is called on this
/// thread, ten times a second.
pub(crate) fn run<W: Worker>(
    plan: &impl Plan,
    threads: usize,
    new_worker: impl Fn() -> W + Sync,
    record: impl FnMut(u64, u128) + Send,
    observe: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<(), Error> {
    let threads = plan.units().clamp(1, threads as u64) as usize;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|cause| Error::ThreadsRefused(cause.to_string()))?;
    let (cursor, record, stop) = (Cursor::new(plan), Mutex::new(record), AtomicBool::new(false));
    let meters: Vec<Meter> = (0..threads).map(|_| Meter::default()).collect();

    let work = |meter: &Meter| {
        let _guard = StopOnPanic(&stop);
        let (mut worker, mut done) = (new_worker(), 0.0);
        while let Some(unit) = cursor.take() {
            let work = plan.work(unit);
            let outcome = worker.subtotal(unit, &mut |share| {
                done += share * work;
                meter.0.store(done.to_bits(), Relaxed);
                if stop.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            let ControlFlow::Continue(subtotal) = outcome else { return };
            record.lock().unwrap_or_else(PoisonError::into_inner)(unit, subtotal);
        }
    };

    let (started, total_work) = (Instant::now(), plan.total_work());
    pool.in_place_scope(|scope| {
        let _guard = StopOnPanic(&stop);
        // Nothing is sent: the channel closes when the last worker drops its end.
        let (running, all_done) = mpsc::channel::<()>();
        for meter in &meters {
            let running = running.clone();
            scope.spawn(|_| {
                work(meter);
                drop(running);
            });
        }
        drop(running);
        while all_done.recv_timeout(REPORT_EVERY) == Err(RecvTimeoutError::Timeout) {
            let done: f64 = meters.iter().map(|meter| f64::from_bits(meter.0.load(Relaxed))).sum();
            let progress =
                Progress { done: (done / total_work).min(1.0), elapsed: started.elapsed() };
            if observe(progress).is_break() {
                stop.store(true, Relaxed);
                break;
            }
        }
    });
    if stop.into_inner() { Err(Error::Stopped) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::unit::AfterPiece;

    /// Unit u has the work u + 1 and the subtotal u.
    struct Ramp(u64);

    impl Plan for Ramp {
        fn units(&self) -> u64 {
            self.0
        }
        fn work(&self, unit: u64) -> f64 {
            unit as f64 + 1.0
        }
        fn total_work(&self) -> f64 {
            (self.0 * (self.0 + 1) / 2) as f64
        }
    }

    impl Worker for Ramp {
        fn subtotal(&mut self, unit: u64, after_piece: AfterPiece) -> ControlFlow<(), u128> {
            after_piece(1.0).map_continue(|()| unit.into())
        }
    }

    #[test]
    fn every_unit_is_recorded_once() {
        for units in (0..40).chain([210, 1024]) {
            for threads in [1, 3] {
                let mut seen = Vec::new();
                let record = |unit, subtotal| seen.push((unit, subtotal));
                let observe = &mut |_| ControlFlow::Continue(());
                run(&Ramp(units), threads, || Ramp(units), record, observe).unwrap();
                seen.sort_unstable();
                assert_eq!(seen, (0..units).map(|unit| (unit, unit.into())).collect::<Vec<_>>());
            }
        }
    }

    #[test]
    fn large_units_come_first_and_scattered() {
        let plan = Ramp(1000);
        let cursor = Cursor::new(&plan);
        let order: Vec<u64> = std::iter::from_fn(|| cursor.take()).collect();
        assert!(order[..750].iter().all(|&unit| unit >= 250));
        let mean_of_first = order[..25].iter().sum::<u64>() / 25;
        assert!((595..655).contains(&mean_of_first), "{mean_of_first}");
    }

    #[test]
    fn time_left_follows_the_pace() {
        let after_a_minute = |done| Progress { done, elapsed: Duration::from_secs(60) }.remaining();
        assert_eq!(after_a_minute(0.0), None);
        assert_eq!(after_a_minute(0.25), Some(Duration::from_secs(180)));
        assert_eq!(after_a_minute(1.0), Some(Duration::ZERO));
    }
}
