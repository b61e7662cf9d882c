//! Runs work on a pool of threads, while the calling thread watches and can stop it.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::Error;

const WATCH_EVERY: Duration = Duration::from_millis(100);

pub(crate) struct Threads {
    pool: ThreadPool,
    count: usize,
    stop: AtomicBool,
}

impl Threads {
    pub(crate) fn new(count: usize) -> Result<Self, Error> {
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

/// Stops the other threads if its own thread panics, since they might otherwise go on for years.
struct StopOnPanic<'a>(&'a AtomicBool);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(std::thread::panicking(), Relaxed);
    }
}
