//! The public way to count: choose a method, a kernel, threads and GPUs, and get a [`Count`].

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use crate::catalog::Method;
use crate::checkpoint::Checkpoint;
use crate::error::{Error, MAX_THREADS};
use crate::plan::Shard;
use crate::run::scheduler::{self as schedule, Crew, Finished, Progress, Report, Workload};
use crate::simd::Kernel;
use crate::split::cuda::Gpu;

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
    /// The kernel used: [`Kernel::Gpu`] if GPUs counted alone, or else the CPU's.
    pub kernel: Kernel,
    /// The threads allowed. A small board has too little work to start them all.
    pub threads: usize,
    /// The GPUs allowed, by [`Gpu::index`].
    pub gpus: Vec<usize>,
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
    gpus: Vec<Gpu>,
    cpu_beside_gpus: bool,
    warn: fn(&Error),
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
        let (method, gpus) = (Method::default(), Vec::new());
        Self { method, kernel: None, threads, gpus, cpu_beside_gpus: false, warn: |_| () }
    }

    /// Counts by `method`.
    #[must_use]
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Counts with `kernel` on the CPU.
    ///
    /// # Errors
    /// [`Error::KernelUnavailable`] if this CPU cannot run it.
    pub fn with_kernel(self, kernel: Kernel) -> Result<Self, Error> {
        kernel.checked().map(|_| Self { kernel: Some(kernel), ..self })
    }

    /// Counts with up to `threads` threads on the CPU.
    ///
    /// # Errors
    /// [`Error::BadThreadCount`] for zero, or more than 4096.
    pub fn with_threads(self, threads: usize) -> Result<Self, Error> {
        match threads {
            1..=MAX_THREADS => Ok(Self { threads, ..self }),
            _ => Err(Error::BadThreadCount(threads)),
        }
    }

    /// Counts on `gpus` instead of the CPU; with none, on the CPU. GPUs serve [`Method::Split`]:
    /// backtracking, completions and symmetric solutions stay on the CPU.
    #[must_use]
    pub fn with_gpus(self, gpus: impl IntoIterator<Item = Gpu>) -> Self {
        let mut gpus: Vec<Gpu> = gpus.into_iter().collect();
        gpus.sort_by_key(Gpu::index);
        gpus.dedup_by_key(|gpu| gpu.index());
        Self { gpus, ..self }
    }

    /// Lets the CPU count beside the GPUs, less one of its threads for each GPU to be fed.
    #[must_use]
    pub fn with_cpu_beside_gpus(self) -> Self {
        Self { cpu_beside_gpus: true, ..self }
    }

    /// Calls `warn`, on any thread, with the [`Error::GpuFailed`] of a GPU whose work goes to the
    /// other devices. The failure of the last device is the count's error instead.
    #[must_use]
    pub fn with_warnings(self, warn: fn(&Error)) -> Self {
        Self { warn, ..self }
    }

    /// The method that a count will use.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The kernel that a count will use, as in [`Count::kernel`].
    pub fn kernel(&self) -> Kernel {
        if self.uses_cpu() { self.cpu_kernels()[0] } else { Kernel::Gpu }
    }

    /// The CPU's kernels that may be used, fastest first.
    pub(crate) fn cpu_kernels(&self) -> Vec<Kernel> {
        self.kernel.map_or_else(Kernel::available, |kernel| vec![kernel])
    }

    /// The GPUs that a count will use.
    pub fn gpus(&self) -> &[Gpu] {
        if self.method == Method::Split { &self.gpus } else { &[] }
    }

    pub(crate) fn uses_cpu(&self) -> bool {
        self.cpu_beside_gpus || self.gpus().is_empty()
    }

    /// `kernel` is [`Kernel::Gpu`], or one of [`Counter::cpu_kernels`].
    pub(crate) fn only_with(&self, kernel: Kernel) -> Self {
        match kernel {
            Kernel::Gpu => Self { cpu_beside_gpus: false, ..self.clone() },
            _ => Self { kernel: Some(kernel), gpus: Vec::new(), ..self.clone() },
        }
    }

    /// The most threads that a count will use.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Counts the solutions on a board of `n` by `n`.
    ///
    /// # Errors
    /// [`Error::SizeTooLarge`] above [`MAX_N`](crate::MAX_N); [`Error::ThreadsRefused`];
    /// [`Error::GpuFailed`].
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
        let plan = &*self.method.plan(n)?;
        // Q(n) is at most n!, and 32! is below 2^118.
        let (mut total, mut by_column) = (0, plan.by_column(&mut std::iter::empty()));
        let report: Report = &mut |finished, progress| {
            total += Finished::sum(finished);
            let subtotals = &mut finished.iter().map(|it| (it.block, it.subtotal));
            let more = plan.by_column(subtotals).unwrap_or_default();
            by_column.iter_mut().flatten().zip(more).for_each(|(sum, more)| *sum += more);
            progress.map_or(Continue(()), &mut observe)
        };
        schedule::run(&Workload::whole(plan), self.crew()?, report)?;
        Ok(Count { by_column, ..self.finished(n, total, started) })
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
    /// [`Error::ThreadsRefused`]; [`Error::GpuFailed`], also with the finished blocks saved.
    pub fn resume(
        &self,
        checkpoint: &mut Checkpoint,
        shard: Shard,
        mut observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Option<Count>, Error> {
        let (started, counter) =
            (Instant::now(), self.clone().with_method(checkpoint.ledger.method()));
        let crew = counter.crew()?;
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
        let computed = schedule::run(&workload, crew, &mut |finished, progress| {
            if saved.is_ok() {
                saved = journal.save(finished);
            }
            if saved.is_ok() { progress.map_or(Continue(()), &mut observe) } else { Break(()) }
        });
        saved.and(checkpoint.settle()).and(computed)?;

        let ledger = checkpoint.ledger();
        let count = ledger.total().map(|total| counter.finished(ledger.n(), total, started));
        Ok(count.map(|count| Count { by_column: ledger.by_column(), ..count }))
    }

    pub(crate) fn finished(&self, n: u32, total: u128, started: Instant) -> Count {
        let (method, kernel, threads) = (self.method, self.kernel(), self.threads);
        let (gpus, elapsed) = (self.gpus().iter().map(Gpu::index).collect(), started.elapsed());
        Count { n, total, by_column: None, method, kernel, threads, gpus, elapsed }
    }

    pub(crate) fn crew(&self) -> Result<Crew<'_>, Error> {
        let (gpus, kernel) = (self.gpus(), self.cpu_kernels()[0]);
        let threads =
            if self.uses_cpu() { self.threads.saturating_sub(gpus.len()).max(1) } else { 0 };
        Ok(Crew { kernel, instructions: kernel.checked()?, threads, gpus, warn: self.warn })
    }
}
