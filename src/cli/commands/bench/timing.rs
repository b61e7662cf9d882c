//! Timed and verified runs of the fixed work.

use std::sync::Barrier;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use queencount::load::{Found, Load, Scratch, Work};
use rayon::ThreadPool;

use crate::cli::failure::Failure;

const FEWEST_RUNS: usize = 5;
const MOST_RUNS: usize = 15;
const STEADY: f64 = 0.025;
/// No run is added for steadiness after this long.
const PATIENCE: Duration = Duration::from_secs(8);
/// Threads take so many tasks at a time, so that hundreds of them do not queue at the cursor.
const TASKS_IN_TURN: usize = 32;

/// The work, and what it must come to.
pub(super) struct Job {
    pub(super) work: Work,
    pub(super) solutions: u64,
}

/// In millions of nodes per second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Score {
    pub(super) median: f64,
    /// The interquartile range, as a share of the median.
    pub(super) spread: f64,
    pub(super) runs: usize,
}

impl Score {
    fn of(rates: &[f64]) -> Self {
        let mut sorted = rates.to_vec();
        sorted.sort_by(f64::total_cmp);
        let quantile = |share: f64| {
            let place = share * (sorted.len() - 1) as f64;
            let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
            below + (above - below) * place.fract()
        };
        let median = quantile(0.5);
        Self { median, spread: (quantile(0.75) - quantile(0.25)) / median, runs: rates.len() }
    }

    /// Of the rates that `run` gives: more of them while they disagree.
    fn settled(mut run: impl FnMut() -> Result<f64, Failure>) -> Result<Self, Failure> {
        let (started, mut rates) = (Instant::now(), Vec::new());
        loop {
            rates.push(run()?);
            let score = Self::of(&rates);
            let gives_up = score.runs == MOST_RUNS || started.elapsed() >= PATIENCE;
            if score.runs >= FEWEST_RUNS && (score.is_steady() || gives_up) {
                return Ok(score);
            }
        }
    }

    pub(super) fn is_steady(self) -> bool {
        self.spread <= STEADY
    }
}

pub(super) fn thread_pool(threads: usize) -> Result<ThreadPool, Failure> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| queencount::Error::ThreadsRefused(cause.to_string()).into())
}

impl Job {
    /// The score, and the nodes in the work.
    pub(super) fn score(&self, load: Load, threads: usize) -> Result<(Score, u64), Failure> {
        let pool = thread_pool(threads)?;
        let (warm_up, _) = self.run(load, &pool)?;
        let rate = |(found, time): (Found, Duration)| found.nodes as f64 / time.as_secs_f64() / 1e6;
        let score = Score::settled(|| self.run(load, &pool).map(rate))?;
        Ok((score, warm_up.nodes / threads as u64))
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
            let turns = std::iter::repeat_with(|| cursor.fetch_add(TASKS_IN_TURN, Relaxed));
            let places = turns.flat_map(|first| first..first + TASKS_IN_TURN);
            for place in places.take_while(|&place| place < threads * tasks) {
                found = found + self.work.run(load, place % tasks, &mut scratch);
            }
            (found, started, Instant::now())
        });
        let (found, started, ended) = by_thread
            .into_iter()
            .reduce(|a, b| (a.0 + b.0, a.1.min(b.1), a.2.max(b.2)))
            .expect("a pool has a thread");
        let expected = self.solutions * threads as u64;
        if found.solutions != expected {
            let (load, solutions) = (super::name(load), found.solutions);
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
        let score = |rates: &[f64]| {
            let mut rates = rates.iter().copied().cycle();
            Score::settled(|| Ok(rates.next().unwrap())).ok().unwrap()
        };
        assert_eq!(
            score(&[100.0, 101.0, 99.0, 50.0, 200.0]),
            Score { median: 100.0, spread: 0.02, runs: 5 }
        );
        assert_eq!(score(&[90.0, 90.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0]).runs, 8);
        assert_eq!(score(&[90.0, 110.0]).runs, MOST_RUNS);
    }

    #[test]
    fn a_run_with_a_wrong_count_gives_no_score() {
        let job =
            Job { work: Work::new(11, queencount::Kernel::Portable).unwrap(), solutions: 2681 };
        let Err(Failure::Work(cause)) = job.score(Load::Vector, 2) else { panic!("it passed") };
        assert!(cause.ends_with("gave 5360, not 5362"), "{cause}");
    }
}
