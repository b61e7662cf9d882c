//! The public way to count: choose a method, a kernel and threads, and get a [`Count`].

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use crate::checkpoint::Checkpoint;
use crate::error::{Error, MAX_THREADS};
use crate::kernel::Kernel;
use crate::method::Method;
use crate::schedule::{self, Progress, Report, Workload};
use crate::shard::Shard;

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
    /// The time taken by the clock on the wall; for a resumed count, by its last part.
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
    /// `None` leaves the choice to the library.
    kernel: Option<Kernel>,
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
        Self { method: Method::default(), kernel: None, threads }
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
        kernel.checked().map(|_| Self { kernel: Some(kernel), ..self })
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

    /// The method that a count will use.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The kernel that a count will use.
    pub fn kernel(&self) -> Kernel {
        self.kernel.unwrap_or_else(|| Kernel::available()[0])
    }

    pub(crate) fn chosen_kernel(&self) -> Option<Kernel> {
        self.kernel
    }

    /// The most threads that a count will use.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Counts the solutions on a board of `n` by `n`.
    ///
    /// # Errors
    /// [`Error::SizeTooLarge`] above [`MAX_N`](crate::MAX_N); [`Error::ThreadsRefused`].
    pub fn count(&self, n: u32) -> Result<Count, Error> {
        self.count_observed(n, |_| Continue(()))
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
        let started = Instant::now();
        let (method, kernel, plan) = (self.method, self.kernel(), &*self.method.plan(n)?);
        // Q(n) is at most n!, and 32! is below 2^118.
        let (mut total, mut by_column) = (0, plan.by_column(&mut std::iter::empty()));
        let report: Report = &mut |finished, progress| {
            total += finished.iter().map(|(_, subtotal)| subtotal).sum::<u128>();
            let more = plan.by_column(&mut finished.iter().copied()).unwrap_or_default();
            by_column.iter_mut().flatten().zip(more).for_each(|(sum, more)| *sum += more);
            progress.map_or(Continue(()), &mut observe)
        };
        self.run(&Workload::whole(plan), kernel, report)?;
        let (threads, elapsed) = (self.threads, started.elapsed());
        Ok(Count { n, total, by_column, method, kernel, threads, elapsed })
    }

    /// Computes the blocks of `shard` that `checkpoint` lacks, by the checkpoint's method, and saves
    /// each as it is finished. Returns the count if the file then holds all of it. `observe` is as
    /// in [`Counter::count_observed`].
    ///
    /// ```
    /// use std::ops::ControlFlow::Continue;
    /// use queencount::{Checkpoint, Counter, Method, Shard};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("q12.ckpt");
    /// let mut checkpoint = Checkpoint::open(path, 12, Method::Split)?;
    /// let half = Counter::new().resume(&mut checkpoint, Shard::new(0, 2)?, |_| Continue(()))?;
    /// assert!(half.is_none());
    /// let whole = Counter::new().resume(&mut checkpoint, Shard::WHOLE, |_| Continue(()))?;
    /// assert_eq!(whole.unwrap().total, 14_200);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Stopped`], with the finished blocks saved; [`Error::CannotSave`];
    /// [`Error::ThreadsRefused`].
    pub fn resume(
        &self,
        checkpoint: &mut Checkpoint,
        shard: Shard,
        mut observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Option<Count>, Error> {
        let (started, kernel) = (Instant::now(), self.kernel());
        checkpoint.begin(shard)?;
        let Checkpoint { ledger, journal } = &mut *checkpoint;
        let (plan, mut saved) = (&*ledger.plan, Ok(()));
        let recorded = ledger.records.iter().map(|record| record.block);
        let own = recorded.filter(|&block| Shard::holding(block, shard.of()) == shard);
        let workload = Workload {
            plan,
            places: shard.len(plan.blocks()),
            block_at: &|place| {
                Some(shard.block(place)).filter(|&it| ledger.record_of(it).is_none())
            },
            work: shard.work(plan),
            work_done: own.map(|block| plan.work_of(block)).sum(),
        };
        let computed = self.run(&workload, kernel, &mut |finished, progress| {
            if saved.is_ok() {
                saved = journal.save(finished, kernel);
            }
            if saved.is_ok() { progress.map_or(Continue(()), &mut observe) } else { Break(()) }
        });
        saved.and(checkpoint.settle()).and(computed)?;

        let ledger = checkpoint.ledger();
        Ok(ledger.total().map(|total| Count {
            n: ledger.n(),
            total,
            by_column: ledger.by_column(),
            method: ledger.method(),
            kernel,
            threads: self.threads,
            elapsed: started.elapsed(),
        }))
    }

    pub(crate) fn run(
        &self,
        workload: &Workload,
        kernel: Kernel,
        report: Report,
    ) -> Result<(), Error> {
        schedule::run(workload, kernel.checked()?, self.threads, report)
    }
}
