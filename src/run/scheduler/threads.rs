//! Runs work on a pool of threads, while the calling thread watches and can stop it.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use queencount_board::Error;

const WATCH_EVERY: Duration = Duration::from_millis(100);
/// A stack of 2 MiB, and room for what a thread allocates as it starts.
const MEMORY_PER_THREAD: usize = (2 << 20) + (256 << 10);
/// A system may refuse one very large request although it would grant the many stacks.
const MOST_THREADS_TRIED: usize = 256;

pub(crate) struct Threads {
    pool: ThreadPool,
    count: usize,
    stop: AtomicBool,
}

impl Threads {
    pub(crate) fn new(count: usize) -> Result<Self, Error> {
        check_memory_for(count)?;
        let pool = ThreadPoolBuilder::new().num_threads(count).build();
        let pool = pool.map_err(|cause| Error::ThreadsRefused(cause.to_string()))?;
        Ok(Self { pool, count, stop: AtomicBool::new(false) })
    }

    /// Calls `work` once for each thread, with its number, and returns when all have ended. Until
    /// then it calls `watch` ten times a second, on this thread. `Break` asks the work to stop.
    pub(crate) fn run(
        &self,
        work: &(dyn Fn(usize) + Sync),
        watch: &mut dyn FnMut() -> ControlFlow<()>,
    ) {
        self.pool.in_place_scope(|scope| {
            let _guard = StopOnPanic(&self.stop);
            // Nothing is ever sent. The channel closes when the last thread drops its end.
            let (running, all_done) = mpsc::channel::<()>();
            for thread in 0..self.count {
                let running = running.clone();
                scope.spawn(move |_| {
                    let _guard = StopOnPanic(&self.stop);
                    work(thread);
                    drop(running);
                });
            }
            drop(running);
            while all_done.recv_timeout(WATCH_EVERY) == Err(RecvTimeoutError::Timeout) {
                if watch().is_break() {
                    self.stop.store(true, Relaxed);
                    break;
                }
            }
        });
    }

    pub(crate) fn are_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    /// The work asks this often.
    pub(crate) fn go_on(&self) -> ControlFlow<()> {
        if self.are_stopped() { Break(()) } else { Continue(()) }
    }
}

/// A thread that gets its stack, but then finds no memory to start with, aborts the process. So the
/// memory is asked for once beforehand, where a refusal can be reported.
fn check_memory_for(threads: usize) -> Result<(), Error> {
    let mut trial = Vec::<u8>::new();
    let reserved = trial.try_reserve_exact(threads.min(MOST_THREADS_TRIED) * MEMORY_PER_THREAD);
    std::hint::black_box(&trial);
    reserved.map_err(|_| Error::ThreadsRefused("out of memory".into()))
}

/// Stops the other threads if its own thread panics, since they might otherwise go on for years.
struct StopOnPanic<'a>(&'a AtomicBool);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(std::thread::panicking(), Relaxed);
    }
}
