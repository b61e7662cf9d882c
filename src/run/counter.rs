//! The public way to count: choose a method, a kernel, threads and GPUs, and get a [`Count`].

use std::ops::ControlFlow::{self, Continue};
use std::time::{Duration, Instant};

use super::devices::{Devices, Warnings};
use super::scheduler::{self, Assignment, Progress};
use crate::backend::Backend;
use crate::run::gpu::Gpu;
use queencount_board::{Error, MAX_THREADS};
use queencount_core::{Answer, Method, Plan, PlanName, Problem, Question, Request, Sums, Version};
use queencount_simd::Kernel;

/// A finished count, and how it was made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Count {
    /// The size of the board.
    pub n: u32,
    /// The number of solutions; for a half or a quarter turn, of those that it leaves unchanged.
    pub total: u128,
    /// The answer to the question that was asked.
    pub answer: Answer,
    /// The number of solutions for each column of the first row's queen (OEIS A059963).
    /// [`Question::ByColumn`] gives it, and so does [`Method::Backtrack`] on a plain board.
    pub by_column: Option<Vec<u128>>,
    /// The method used.
    pub method: Method,
    /// The version of the plan used.
    pub plan: u32,
    /// The GPUs if they counted alone, or else the CPU with its kernel.
    pub backend: Backend,
    /// The threads allowed. A small board has too little work to start them all.
    pub threads: usize,
    /// The GPUs allowed, by [`Gpu::index`].
    pub gpus: Vec<usize>,
    /// The time taken by the clock on the wall, for all but the `resumed` blocks.
    pub elapsed: Duration,
    /// How many blocks a checkpoint held already.
    pub resumed: u64,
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
    /// For this and the next two, `None` leaves the choice to the library.
    method: Option<Method>,
    plan: Option<u32>,
    kernel: Option<Kernel>,
    threads: usize,
    gpus: Vec<Gpu>,
    cpu_beside_gpus: bool,
    warnings: Warnings,
}

impl Default for Counter {
    fn default() -> Self {
        Self::new()
    }
}

impl Counter {
    /// A counter that picks the faster method for each problem, uses the fastest kernel, and has a
    /// thread for each CPU that affinity and container quotas allow.
    pub fn new() -> Self {
        Self {
            method: None,
            plan: None,
            kernel: None,
            threads: num_cpus::get().min(MAX_THREADS),
            gpus: Vec::new(),
            cpu_beside_gpus: false,
            warnings: Warnings::default(),
        }
    }

    /// Counts by `method`, even where the other would be faster.
    #[must_use]
    pub fn with_method(self, method: Method) -> Self {
        Self { method: Some(method), ..self }
    }

    /// Counts by this version of the method's plan. Shards add up only if they have the same plan.
    /// A count fails with [`Error::Unsupported`] if the version does not serve its problem.
    #[must_use]
    pub fn with_plan(self, version: u32) -> Self {
        Self { plan: Some(version), ..self }
    }

    /// Counts with `kernel` on the CPU.
    ///
    /// # Errors
    /// [`Error::KernelUnavailable`] if this CPU cannot run it.
    pub fn with_kernel(self, kernel: Kernel) -> Result<Self, Error> {
        kernel.instructions()?;
        Ok(Self { kernel: Some(kernel), ..self })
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

    /// Counts on `gpus` instead of the CPU; with none, on the CPU. GPUs count the total of a
    /// plain board by [`Method::Split`]. Every other count stays on the CPU.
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
    pub fn with_warnings(self, warn: impl Fn(&Error) + Send + Sync + 'static) -> Self {
        Self { warnings: Warnings::to(warn), ..self }
    }

    /// The method that a count of a plain board will use. See [`Counter::plan_for`] for others.
    pub fn method(&self) -> Method {
        self.method.unwrap_or_default()
    }

    /// The kernel with which the CPU will count.
    pub fn kernel(&self) -> Kernel {
        self.kernel.unwrap_or_else(Kernel::best)
    }

    /// What a count will use, as in [`Count::backend`].
    pub fn backend(&self) -> Backend {
        if self.uses_cpu() { Backend::Cpu(self.kernel()) } else { Backend::Gpu }
    }

    /// The GPUs that a count will use.
    pub fn gpus(&self) -> &[Gpu] {
        if self.method() == Method::Split { &self.gpus } else { &[] }
    }

    fn uses_cpu(&self) -> bool {
        self.cpu_beside_gpus || self.gpus().is_empty()
    }

    /// All the back ends that it may use, fastest first.
    pub(super) fn backends(&self) -> Vec<Backend> {
        let gpu = (!self.gpus().is_empty()).then_some(Backend::Gpu);
        let kernels = self.kernel.map_or_else(Kernel::available, |kernel| vec![kernel]);
        let cpu = kernels.into_iter().filter(|_| self.uses_cpu()).map(Backend::Cpu);
        gpu.into_iter().chain(cpu).collect()
    }

    /// This counter, restricted to one of its back ends.
    pub(super) fn only_with(&self, backend: Backend) -> Self {
        match backend {
            Backend::Gpu => Self { cpu_beside_gpus: false, ..self.clone() },
            Backend::Cpu(kernel) => Self { kernel: Some(kernel), gpus: Vec::new(), ..self.clone() },
        }
    }

    /// This counter, restricted to its fastest back end other than `maker`, so that it can check
    /// the work of that one. If it has no other, it stays as it is.
    #[must_use]
    pub fn other_than(&self, maker: Backend) -> Self {
        let other = self.backends().into_iter().find(|&backend| backend != maker);
        other.map_or_else(|| self.clone(), |other| self.only_with(other))
    }

    /// The most threads that a count will use.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Counts the solutions on a board of `n` by `n`.
    ///
    /// # Errors
    /// [`Error::TooLarge`] above [`MAX_N`](crate::MAX_N); [`Error::ThreadsRefused`];
    /// [`Error::GpuFailed`].
    pub fn count(&self, n: u32) -> Result<Count, Error> {
        self.solve(&Problem::plain(n, Question::Total)?)
    }

    /// Answers any question about any board.
    ///
    /// # Errors
    /// [`Error::Unsupported`] if the method or the plan that was set cannot count `problem`;
    /// [`Error::ThreadsRefused`]; [`Error::GpuFailed`].
    pub fn solve(&self, problem: &Problem) -> Result<Count, Error> {
        self.solve_observed(problem, |_| Continue(()))
    }

    /// As [`Counter::solve`], and calls `observe` on this thread about ten times a second.
    ///
    /// # Errors
    /// Also [`Error::Stopped`], once `observe` has returned `Break`.
    pub fn solve_observed(
        &self,
        problem: &Problem,
        mut observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Count, Error> {
        let started = Instant::now();
        let plan = Plan::new(self.plan_for(problem)?);
        let (counter, mut sums) = (self.following(plan.name()), Sums::new(&plan));
        scheduler::run(&Assignment::whole(&plan), counter.devices()?, &mut |blocks, progress| {
            blocks.iter().for_each(|finished| sums.add(finished.block, &finished.subtotal));
            progress.map_or(Continue(()), &mut observe)
        })?;
        counter.finished(plan.name(), &sums, started)
    }

    /// The plan by which a new count of `problem` would go. It is the same on every machine.
    ///
    /// # Errors
    /// [`Error::Unsupported`] if the method or the plan that was set cannot count `problem`.
    pub fn plan_for(&self, problem: &Problem) -> Result<PlanName, Error> {
        self.request(problem)?.choose()
    }

    pub(super) fn request<'a>(&self, problem: &'a Problem) -> Result<Request<'a>, Error> {
        Ok(Request {
            problem,
            method: self.method,
            version: self.plan.map(Version::try_from).transpose()?,
        })
    }

    /// This counter, with the method and the version of `plan`, and without GPUs that cannot count it.
    #[must_use]
    pub fn following(&self, plan: &PlanName) -> Self {
        let gpus = if plan.runs_on_gpus() { self.gpus.clone() } else { Vec::new() };
        Self {
            method: Some(plan.method()),
            plan: Some(plan.version().number()),
            gpus,
            ..self.clone()
        }
    }

    pub(super) fn finished(
        &self,
        plan: &PlanName,
        sums: &Sums,
        started: Instant,
    ) -> Result<Count, Error> {
        Ok(Count {
            n: plan.problem().size(),
            total: sums.total(),
            answer: sums.answer()?,
            by_column: sums.by_column(),
            method: plan.method(),
            plan: plan.version().number(),
            backend: self.backend(),
            threads: self.threads,
            gpus: self.gpus().iter().map(Gpu::index).collect(),
            elapsed: started.elapsed(),
            resumed: 0,
        })
    }

    pub(super) fn devices(&self) -> Result<Devices<'_>, Error> {
        let (gpus, kernel) = (self.gpus(), self.kernel());
        let threads =
            if self.uses_cpu() { self.threads.saturating_sub(gpus.len()).max(1) } else { 0 };
        Ok(Devices {
            kernel,
            instructions: kernel.instructions()?,
            threads,
            gpus,
            warnings: &self.warnings,
        })
    }
}
