//! `queencount bench --stress`. Every thread repeats the whole work by itself and checks each
//! count, while the calling thread samples their speed.

use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::workload::{Found, Scratch};

use super::throughput::Sample;
use super::timing::{Job, Load, TASKS_IN_CHUNK, thread_pool};
use crate::cli::failure::Failure;

/// A test has about this many samples, as long as they are a second to a minute apart.
const WANTED_SAMPLES: u64 = 30;

pub(super) struct Outcome {
    /// How many counts were checked. Each thread makes at least one with each load.
    pub(super) counts: u64,
    /// The nodes in one count.
    pub(super) nodes: u64,
    pub(super) samples: Vec<Sample>,
}

/// Calls `show` with each sample as soon as it is taken.
pub(super) fn run(
    job: &Job,
    threads: usize,
    duration: Duration,
    show: impl FnMut(&Sample) -> io::Result<()>,
) -> Result<Outcome, Failure> {
    let pool = thread_pool(threads)?;
    let test = &Test {
        job,
        duration,
        started: Instant::now(),
        meters: (0..threads).map(|_| Mutex::default()).collect(),
        counts: AtomicU64::new(0),
        nodes: AtomicU64::new(0),
        failure: OnceLock::new(),
    };
    let (running, ended) = mpsc::channel();
    let samples = pool.in_place_scope(|scope| {
        scope.spawn_broadcast(move |_, context| {
            // The channel closes when the last worker has left this closure.
            let _running = &running;
            test.work(context.index());
        });
        test.watch(&ended, show)
    });
    match test.failure.get() {
        Some(Stop::Miscount(cause)) => Err(Failure::Work(cause.clone())),
        _ => Ok(Outcome {
            counts: test.counts.load(Relaxed),
            nodes: test.nodes.load(Relaxed),
            samples: samples?,
        }),
    }
}

/// Why a test ends before its time.
enum Stop {
    Miscount(String),
    CannotShow,
}

/// What one thread has done with one load since the last sample.
#[derive(Clone, Copy, Default)]
struct Meter {
    nodes: u64,
    time: Duration,
}

struct Test<'a> {
    job: &'a Job,
    duration: Duration,
    started: Instant,
    /// By thread, and then by load. Each thread has its own lock, so they do not wait for another.
    meters: Vec<Mutex<[Meter; 2]>>,
    counts: AtomicU64,
    nodes: AtomicU64,
    failure: OnceLock<Stop>,
}

impl Test<'_> {
    fn work(&self, worker: usize) {
        let mut scratch = Scratch::default();
        for (done, load) in Load::BOTH.into_iter().cycle().enumerate() {
            let is_over = done >= Load::BOTH.len() && self.started.elapsed() >= self.duration;
            if is_over || self.failure.get().is_some() {
                break;
            }
            let Found { nodes, solutions } = self.count(load, worker, &mut scratch);
            if solutions != self.job.solutions {
                let (expected, seconds) = (self.job.solutions, self.started.elapsed().as_secs());
                self.failure.get_or_init(|| {
                    Stop::Miscount(format!(
                        "miscount: worker {worker} got {solutions}, not {expected}, \
                         from the {load} load after {seconds} s"
                    ))
                });
            }
            self.counts.fetch_add(1, Relaxed);
            self.nodes.store(nodes, Relaxed);
        }
    }

    /// Does the whole work once. It is metered in chunks, since it may outlast an interval.
    fn count(&self, load: Load, worker: usize, scratch: &mut Scratch) -> Found {
        let (work, mut total) = (&self.job.work, Found::default());
        for first in (0..work.tasks()).step_by(TASKS_IN_CHUNK) {
            let (started, nodes_before) = (Instant::now(), total.nodes);
            for task in first..work.tasks().min(first + TASKS_IN_CHUNK) {
                total = total + work.run(load.into(), task, scratch);
            }
            let mut meters = self.meters[worker].lock().expect("no thread panics with a meter");
            meters[load as usize].nodes += total.nodes - nodes_before;
            meters[load as usize].time += started.elapsed();
        }
        total
    }

    /// Takes a sample after each interval, until the workers have `ended`.
    fn watch(
        &self,
        ended: &Receiver<()>,
        mut show: impl FnMut(&Sample) -> io::Result<()>,
    ) -> io::Result<Vec<Sample>> {
        let interval = Duration::from_secs((self.duration.as_secs() / WANTED_SAMPLES).clamp(1, 60));
        let mut samples = Vec::new();
        loop {
            let waiting = Instant::now();
            let has_ended = ended.recv_timeout(interval) != Err(RecvTimeoutError::Timeout);
            // At the very end some threads are idle already, so a short remainder would mislead.
            if !has_ended || samples.is_empty() || waiting.elapsed() >= interval / 2 {
                let sample = self.sample();
                show(&sample).inspect_err(|_| {
                    self.failure.get_or_init(|| Stop::CannotShow);
                })?;
                samples.push(sample);
            }
            if has_ended {
                return Ok(samples);
            }
        }
    }

    /// Reads the meters, and sets them back to zero.
    fn sample(&self) -> Sample {
        let mut totals = [Meter::default(); 2];
        for meters in &self.meters {
            let meters =
                std::mem::take(&mut *meters.lock().expect("no thread panics with a meter"));
            for (total, meter) in totals.iter_mut().zip(meters) {
                total.nodes += meter.nodes;
                total.time += meter.time;
            }
        }
        // The threads share their time between the loads. A load's speed is what all of them would
        // reach with that load alone, so it can be compared with a score.
        let threads = self.meters.len() as f64;
        let [scalar, vector] = totals.map(|Meter { nodes, time }| {
            (nodes > 0 && !time.is_zero())
                .then(|| threads * nodes as f64 / time.as_secs_f64() / 1e6)
        });
        Sample { seconds: self.started.elapsed().as_secs_f64(), scalar, vector }
    }
}

#[cfg(test)]
mod tests {
    use super::super::workload::Work;
    use queencount::Kernel;

    use super::*;

    fn job(solutions: u64) -> Job {
        Job { work: Work::new(11, Kernel::Portable).unwrap(), solutions }
    }

    #[test]
    fn a_miscount_ends_the_test_and_names_its_worker() {
        let outcome = run(&job(2681), 1, Duration::MAX, |_| Ok(()));
        let Err(Failure::Work(cause)) = outcome else { panic!("it passed") };
        assert!(cause.starts_with("miscount: worker 0 got 2680, not 2681"), "{cause}");
    }

    #[test]
    fn a_sample_is_the_speed_of_all_threads_since_the_last_one() {
        let meter = |nodes, millis| Meter { nodes, time: Duration::from_millis(millis) };
        let idle = Meter::default();
        let test = Test {
            job: &job(2680),
            duration: Duration::ZERO,
            started: Instant::now(),
            meters: vec![
                [meter(3_000_000, 250), idle].into(),
                [meter(5_000_000, 750), idle].into(),
            ],
            counts: AtomicU64::new(0),
            nodes: AtomicU64::new(0),
            failure: OnceLock::new(),
        };
        let (first, second) = (test.sample(), test.sample());
        assert_eq!([first.scalar, first.vector, second.scalar], [Some(16.0), None, None]);
    }
}
