//! Runs the fixed work, times it, and checks its count.

use std::fmt;
use std::sync::Barrier;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::workload::{self, Found, Scratch, Work};
use rayon::ThreadPool;
use serde::{Deserialize, Serialize};

use crate::cli::failure::Failure;

const FEWEST_RUNS: usize = 5;
const MOST_RUNS: usize = 15;
/// Runs are added while their spread is larger than this.
pub(super) const STEADY_SPREAD: f64 = 0.025;
/// After this long, no more runs are added to bring the spread down.
const TIME_FOR_RUNS: Duration = Duration::from_secs(8);
/// A thread takes this many tasks at a time, so that hundreds of threads do not queue for them.
pub(super) const TASKS_IN_CHUNK: usize = 32;

/// The library's [`workload::Load`], with the names that results give it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Load {
    Scalar,
    Vector,
}

impl Load {
    pub(super) const BOTH: [Self; 2] = [Self::Scalar, Self::Vector];
}

impl fmt::Display for Load {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl From<Load> for workload::Load {
    fn from(load: Load) -> Self {
        match load {
            Load::Scalar => Self::Scalar,
            Load::Vector => Self::Vector,
        }
    }
}

/// The work, and the number of solutions that it must find.
pub(super) struct Job {
    pub(super) work: Work,
    pub(super) solutions: u64,
}

/// The timed runs of one load on one number of threads. There is at least one.
pub(super) struct Runs {
    /// In millions of nodes per second, in the order in which they ran.
    pub(super) scores: Vec<f64>,
}

impl Runs {
    /// Calls `run` a few times, and then again while the scores that it returns disagree.
    fn until_steady(mut run: impl FnMut() -> Result<f64, Failure>) -> Result<Self, Failure> {
        let (started, mut runs) = (Instant::now(), Self { scores: Vec::new() });
        loop {
            runs.scores.push(run()?);
            let gives_up = runs.scores.len() == MOST_RUNS || started.elapsed() >= TIME_FOR_RUNS;
            if runs.scores.len() >= FEWEST_RUNS && (runs.spread() <= STEADY_SPREAD || gives_up) {
                return Ok(runs);
            }
        }
    }

    pub(super) fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    /// The interquartile range, as a share of the median.
    pub(super) fn spread(&self) -> f64 {
        (self.quantile(0.75) - self.quantile(0.25)) / self.median()
    }

    fn quantile(&self, share: f64) -> f64 {
        let mut sorted = self.scores.clone();
        sorted.sort_by(f64::total_cmp);
        let place = share * (sorted.len() - 1) as f64;
        let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
        below + (above - below) * place.fract()
    }
}

pub(super) fn thread_pool(threads: usize) -> Result<ThreadPool, Failure> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| queencount::Error::ThreadsRefused(cause.to_string()).into())
}

impl Job {
    /// Returns the timed runs, and the number of nodes in the work.
    pub(super) fn time(&self, load: Load, threads: usize) -> Result<(Runs, u64), Failure> {
        let pool = thread_pool(threads)?;
        let (warm_up, _) = self.run(load, &pool)?;
        let rate = |(found, time): (Found, Duration)| found.nodes as f64 / time.as_secs_f64() / 1e6;
        let runs = Runs::until_steady(|| self.run(load, &pool).map(rate))?;
        Ok((runs, warm_up.nodes / threads as u64))
    }

    /// Does the work once per thread, so that a run lasts as long on any number of them. The tasks
    /// come from one cursor, so fast and slow cores finish together.
    fn run(&self, load: Load, pool: &ThreadPool) -> Result<(Found, Duration), Failure> {
        let (threads, tasks) = (pool.current_num_threads(), self.work.tasks());
        let (cursor, ready) = (AtomicUsize::new(0), Barrier::new(threads));
        let by_thread = pool.broadcast(|_| {
            let (mut found, mut scratch) = (Found::default(), Scratch::default());
            ready.wait();
            let started = Instant::now();
            let chunks = std::iter::repeat_with(|| cursor.fetch_add(TASKS_IN_CHUNK, Relaxed));
            let places = chunks.flat_map(|first| first..first + TASKS_IN_CHUNK);
            for place in places.take_while(|&place| place < threads * tasks) {
                found = found + self.work.run(load.into(), place % tasks, &mut scratch);
            }
            (found, started, Instant::now())
        });
        let (found, started, ended) = by_thread
            .into_iter()
            .reduce(|a, b| (a.0 + b.0, a.1.min(b.1), a.2.max(b.2)))
            .expect("a pool has a thread");
        let (solutions, expected) = (found.solutions, self.solutions * threads as u64);
        if solutions != expected {
            return Err(Failure::Work(format!(
                "miscount: the {load} load on {threads} threads gave {solutions}, not {expected}"
            )));
        }
        Ok((found, ended - started))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_added_only_while_they_disagree() {
        let runs = |scores: &[f64]| {
            let mut scores = scores.iter().copied().cycle();
            Runs::until_steady(|| Ok(scores.next().unwrap())).ok().unwrap()
        };
        let scores = [100.0, 101.0, 99.0, 50.0, 200.0];
        let steady = runs(&scores);
        assert_eq!((steady.median(), steady.spread(), steady.scores), (100.0, 0.02, scores.into()));
        let settling = [90.0, 90.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0];
        assert_eq!(runs(&settling).scores.len(), 8);
        assert_eq!(runs(&[90.0, 110.0]).scores.len(), MOST_RUNS);
    }

    #[test]
    fn a_run_with_a_wrong_count_gives_no_score() {
        let job =
            Job { work: Work::new(11, queencount::Kernel::Portable).unwrap(), solutions: 2681 };
        let Err(Failure::Work(cause)) = job.time(Load::Vector, 2) else { panic!("it passed") };
        assert!(cause.ends_with("gave 5360, not 5362"), "{cause}");
    }
}
