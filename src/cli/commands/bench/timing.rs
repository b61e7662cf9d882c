//! Runs the fixed work, times it, and checks its count.

use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use queencount::Error;
use queencount::search::workload::{Found, Scratch, Work};
use rayon::ThreadPool;

use super::scores::{Load, STEADY_SPREAD, spread};
use crate::cli::failure::Failure;

const FEWEST_RUNS: usize = 5;
const MOST_RUNS: usize = 15;
/// After this long, no more runs are added to bring the spread down.
const TIME_FOR_RUNS: Duration = Duration::from_secs(8);
/// A thread takes this many tasks at a time, so that hundreds of threads do not queue for them.
pub(super) const TASKS_IN_CHUNK: usize = 32;

pub(super) fn thread_pool(threads: usize) -> Result<ThreadPool, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| Error::ThreadsRefused(cause.to_string()))
}

/// Returns the score of each timed run, and the number of nodes in the work.
pub(super) fn time(work: &Work, load: Load, threads: usize) -> Result<(Vec<f64>, u64), Failure> {
    let (pool, expected) = (thread_pool(threads)?, work.solutions * threads as u64);
    let checked_run = || match run(work, load, &pool) {
        (Found { nodes, solutions }, time) if solutions == expected => Ok((nodes, time)),
        (Found { solutions, .. }, _) => Err(Failure::Work(format!(
            "miscount: the {load} load on {threads} threads gave {solutions}, not {expected}"
        ))),
    };
    // The first run only warms the CPU up.
    checked_run()?;
    let (started, mut scores) = (Instant::now(), Vec::new());
    loop {
        let (nodes, time) = checked_run()?;
        scores.push(nodes as f64 / time.as_secs_f64() / 1e6);
        let gives_up = scores.len() == MOST_RUNS || started.elapsed() >= TIME_FOR_RUNS;
        if scores.len() >= FEWEST_RUNS && (spread(&scores) <= STEADY_SPREAD || gives_up) {
            return Ok((scores, nodes / threads as u64));
        }
    }
}

/// Does the work once per thread, so that a run lasts as long on any number of them. The tasks
/// come from one cursor, so fast and slow cores finish together.
fn run(work: &Work, load: Load, pool: &ThreadPool) -> (Found, Duration) {
    let (threads, tasks) = (pool.current_num_threads(), work.tasks());
    let (cursor, ready) = (AtomicUsize::new(0), Barrier::new(threads));
    let by_thread = pool.broadcast(|_| {
        let (mut found, mut scratch) = (Found::default(), Scratch::default());
        ready.wait();
        let started = Instant::now();
        let chunks = std::iter::repeat_with(|| cursor.fetch_add(TASKS_IN_CHUNK, Relaxed));
        let places = chunks.flat_map(|first| first..first + TASKS_IN_CHUNK);
        for place in places.take_while(|&place| place < threads * tasks) {
            found = found + load.run(work, place % tasks, &mut scratch);
        }
        (found, started, Instant::now())
    });
    let whole = by_thread.into_iter().reduce(|a, b| (a.0 + b.0, a.1.min(b.1), a.2.max(b.2)));
    whole.map(|(found, started, ended)| (found, ended - started)).expect("a pool has a thread")
}

#[test]
fn a_run_with_a_wrong_count_gives_no_score() {
    let work = Work::new(11, 2681, queencount::Kernel::Portable).unwrap();
    let Err(Failure::Work(cause)) = time(&work, Load::Vector, 2) else { panic!("it passed") };
    assert!(cause.ends_with("gave 5360, not 5362"), "{cause}");
}
