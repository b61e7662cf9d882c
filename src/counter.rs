//! The public way to count: choose a method, a kernel and threads, and get a [`Count`].

use std::fmt;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crate::backtrack::{BacktrackPlan, BacktrackWorker};
use crate::error::{Error, MAX_N, MAX_THREADS};
use crate::kernel::{Kernel, with_vectors};
use crate::schedule::{self, Progress};
use crate::split::{SplitPlan, SplitWorker};

/// How to count. The methods share no counting logic, so each checks the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Counts the black and the white squares apart, and multiplies. Far faster.
    #[default]
    Split,
    /// Visits every solution by bitmask backtracking.
    Backtrack,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Split => "split",
            Self::Backtrack => "backtrack",
        })
    }
}

/// A finished count, and how it was made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Count {
    /// The size of the board.
    pub n: u32,
    /// The number of solutions.
    pub total: u128,
    /// The number of solutions for each column of the first row's queen (OEIS A059963).
    /// [`Method::Backtrack`] gives it.
    pub by_column: Option<Vec<u128>>,
    /// The method used.
    pub method: Method,
    /// The kernel used.
    pub kernel: Kernel,
    /// The threads allowed. A small board has too little work to start them all.
    pub threads: usize,
    /// The time taken, by the clock on the wall.
    pub elapsed: Duration,
}

/// Settings for counting. It keeps nothing from one count to the next.
///
/// ```
/// use queencount::{Counter, Method};
///
/// let counter = Counter::new().with_method(Method::Backtrack).with_threads(2)?;
/// let count = counter.count(6)?;
/// assert_eq!(count.total, 4);
/// assert_eq!(count.by_column, Some(vec![0, 1, 1, 1, 1, 0]));
/// # Ok::<(), queencount::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Counter {
    method: Method,
    kernel: Kernel,
    threads: usize,
}

impl Default for Counter {
    fn default() -> Self {
        Self::new()
    }
}

impl Counter {
    /// The colour split, the fastest kernel, and a thread for each CPU that affinity and container
    /// quotas allow.
    pub fn new() -> Self {
        let threads = num_cpus::get().min(MAX_THREADS);
        Self { method: Method::default(), kernel: Kernel::available()[0], threads }
    }

    /// Counts by `method`.
    #[must_use]
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Counts with `kernel`.
    ///
    /// # Errors
    /// [`Error::KernelUnavailable`] if this CPU cannot run it.
    pub fn with_kernel(self, kernel: Kernel) -> Result<Self, Error> {
        kernel
            .instructions()
            .map(|_| Self { kernel, ..self })
            .ok_or(Error::KernelUnavailable(kernel))
    }

    /// Counts with up to `threads` threads.
    ///
    /// # Errors
    /// [`Error::BadThreadCount`] for zero, or more than 4096.
    pub fn with_threads(self, threads: usize) -> Result<Self, Error> {
        match threads {
            1..=MAX_THREADS => Ok(Self { threads, ..self }),
            _ => Err(Error::BadThreadCount(threads)),
        }
    }

    /// The kernel that a count will use.
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// The most threads that a count will use.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Counts the solutions on a board of `n` by `n`.
    ///
    /// # Errors
    /// [`Error::SizeTooLarge`] above [`MAX_N`]; [`Error::ThreadsRefused`].
    pub fn count(&self, n: u32) -> Result<Count, Error> {
        self.count_observed(n, |_| ControlFlow::Continue(()))
    }

    /// As [`Counter::count`], and calls `observe` on this thread about ten times a second.
    ///
    /// # Errors
    /// Also [`Error::Stopped`], once `observe` has returned `Break`.
    pub fn count_observed(
        &self,
        n: u32,
        mut observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Count, Error> {
        self.run(n, &mut observe)
    }

    // Not generic, so that the kernels are compiled once, in this crate.
    fn run(
        &self,
        n: u32,
        observe: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Count, Error> {
        if n > MAX_N {
            return Err(Error::SizeTooLarge(n));
        }
        let (started, size) = (Instant::now(), n as usize);
        let Self { method, kernel, threads } = *self;
        let instructions = kernel.instructions().ok_or(Error::KernelUnavailable(kernel))?;
        // Q(n) is at most n!, and 32! is below 2^118.
        let mut total = 0;
        let mut by_column = None;
        match method {
            Method::Split => {
                let plan = SplitPlan::new(size);
                let record = |_, subtotal| total += subtotal;
                with_vectors!(v = instructions => {
                    schedule::run(&plan, threads, || SplitWorker::new(v, &plan), record, observe)?;
                });
            }
            Method::Backtrack => {
                let (plan, columns) = (BacktrackPlan::new(size), by_column.insert(vec![0; size]));
                let record = |unit, subtotal| {
                    total += subtotal;
                    plan.share_out(unit, subtotal, columns);
                };
                with_vectors!(v = instructions => {
                    schedule::run(&plan, threads, || BacktrackWorker::new(v, &plan), record, observe)?;
                });
            }
        }
        Ok(Count { n, total, by_column, method, kernel, threads, elapsed: started.elapsed() })
    }
}
