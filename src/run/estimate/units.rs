//! Estimates the time of a count by computing random parts of its units, on every device.
//!
//! Their subtotals give a count too. That is wanted only for a turn, which tours do not cover.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::steadiness::{self, Timings};
use super::survey::Survey;
use crate::run::backends::Schedulable;
use crate::run::devices::{Devices, FailedDevices};
use crate::run::gpu::{FEEDERS_PER_GPU, Gpu};
use crate::run::scheduler::{Scatter, Threads};
use queencount_board::Error;
use queencount_core::Guess;
use queencount_core::sampling::Tally;

/// Fewer samples than this say nothing of the error, so sampling goes on until it has them.
const FEWEST_SAMPLES: u64 = 8;
/// Where the count is wanted, sampling also goes on for up to this long until that can be trusted.
const PATIENCE: Duration = Duration::from_secs(10);
/// Speeds that differ by less than this share are the noise of any machine.
const STEADY: f64 = 0.15;

/// How long a count would take, with this counter on this machine.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EstimatedTime {
    /// The time by the clock.
    pub seconds: f64,
    /// One standard error of `seconds`.
    pub seconds_error: f64,
    /// How much longer a small fixed job took between the samples, on average, than at its
    /// quickest. 0.3 means 30%. The error of `seconds` does not cover this.
    pub slowdown: f64,
}

impl EstimatedTime {
    pub(super) fn measured(time: Duration) -> Self {
        Self { seconds: time.as_secs_f64(), seconds_error: 0.0, slowdown: 0.0 }
    }

    /// Whether the machine kept one speed while it sampled. If not, the time is less sure than its
    /// error says.
    pub fn is_steady(&self) -> bool {
        self.slowdown < STEADY
    }

    /// The time for two devices that share a count. Their paces add up.
    fn together_with(self, other: Self) -> Self {
        let seconds = 1.0 / (1.0 / self.seconds + 1.0 / other.seconds);
        let [own, others] =
            [self, other].map(|it| it.seconds_error * (seconds / it.seconds).powi(2));
        Self {
            seconds,
            seconds_error: own.hypot(others),
            slowdown: self.slowdown.max(other.slowdown),
        }
    }
}

/// Gives the time, and the estimates of the count. `go_on` is asked about ten times a second.
pub(super) fn sample(
    plan: &dyn Schedulable,
    devices: Devices,
    survey: &Survey,
    go_on: &mut dyn FnMut() -> ControlFlow<()>,
) -> Result<(EstimatedTime, Tally), Error> {
    Error::unless(go_on())?;
    let (units, feeders) = (plan.units(), FEEDERS_PER_GPU * devices.gpus.len());
    let cpu_threads = plan.block_count().max(1).min(devices.threads as u64) as usize;
    // A GPU's sample is a whole chunk, as in a count. The CPU is the last device.
    let chunk = devices.gpu_chunk(plan, plan.block_count()) * plan.units_per_block();
    let gpus = devices.gpus.iter().map(|_| (units.div_ceil(chunk), FEEDERS_PER_GPU));
    let samplings = gpus.chain([(units, cpu_threads)]).map(|it| Sampling::new(it, survey));
    let samplings: Vec<Sampling> = samplings.collect();
    let (failed, threads) = (FailedDevices::none_of(devices), Threads::new(feeders + cpu_threads)?);

    let sample = |thread: usize| {
        let device = thread.min(feeders) / FEEDERS_PER_GPU;
        let outcome = match devices.gpus.get(device) {
            Some(gpu) => samplings[device].on_gpu(plan, gpu, chunk, &threads),
            None => samplings[device].on_cpu(plan, devices, &threads),
        };
        if let Err(fault @ Error::GpuFailed { .. }) = outcome {
            failed.add(device, fault);
        }
    };
    threads.run(&sample, go_on);
    failed.check()?;
    if threads.are_stopped() {
        return Err(Error::Stopped);
    }
    let working =
        samplings.iter().enumerate().filter(|(i, it)| it.threads > 0 && !failed.include(*i));
    let time = working.map(|(_, sampling)| sampling.time()).reduce(EstimatedTime::together_with);
    let tallies = samplings.iter().map(|sampling| sampling.findings().counts);
    Ok(time.zip(tallies.max_by_key(Tally::samples)).expect("a device is left"))
}

/// What the samples suggest for the whole count.
#[derive(Default)]
struct Findings {
    counts: Tally,
    seconds: Tally,
    slowdown: f64,
}

/// The draws that the threads of one device share.
struct Sampling {
    population: u64,
    threads: usize,
    duration: Duration,
    is_count_wanted: bool,
    seed: u64,
    order: Scatter,
    draws: AtomicU64,
    findings: Mutex<Findings>,
}

impl Sampling {
    fn new((population, threads): (u64, usize), survey: &Survey) -> Self {
        Self {
            population,
            threads,
            duration: survey.duration(),
            is_count_wanted: survey.question.is_of_a_turn(),
            seed: survey.seed,
            order: Scatter::below(population),
            draws: AtomicU64::new(0),
            findings: Mutex::default(),
        }
    }

    fn findings(&self) -> std::sync::MutexGuard<'_, Findings> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes one thread's samples. A sample that has begun always counts, since dropping it at the
    /// deadline would favour the quick ones.
    fn draw(
        &self,
        threads: &Threads,
        mut guess: impl FnMut(u64, &mut fastrand::Rng) -> Result<Guess, Error>,
    ) -> Result<(), Error> {
        let started = Instant::now();
        let has_too_few = || {
            let is_count_unsure = self.is_count_wanted && !self.findings().counts.is_trusted();
            self.draws.load(Relaxed) < FEWEST_SAMPLES
                || is_count_unsure && started.elapsed() < PATIENCE
        };
        while self.population > 0 && (started.elapsed() < self.duration || has_too_few()) {
            Error::unless(threads.go_on())?;
            let draw = self.draws.fetch_add(1, Relaxed) + 1;
            let dice = &mut fastrand::Rng::with_seed(self.seed.rotate_left(32) ^ draw);
            let Guess { subtotal, seconds } = guess(self.order.nth(draw), dice)?;
            let (mut findings, population) = (self.findings(), self.population as f64);
            findings.counts.add((subtotal * population).ln());
            findings.seconds.add((seconds * population / self.threads as f64).ln());
        }
        Ok(())
    }

    fn on_cpu(
        &self,
        plan: &dyn Schedulable,
        devices: Devices,
        threads: &Threads,
    ) -> Result<(), Error> {
        let (job, started, mut timings) = (steadiness::job(), Instant::now(), Timings::default());
        let [mut worker, mut job_worker] =
            [plan, &job as &dyn Schedulable].map(|it| it.cpu_worker(devices.instructions));
        self.draw(threads, |unit, random| {
            timings.catch_up(&job, &mut *job_worker, started);
            worker
                .guess(unit, random, &|| started.elapsed().as_secs_f64(), &mut |_| threads.go_on())
                .continue_value()
                .ok_or(Error::Stopped)
        })?;
        self.findings().slowdown += timings.slowdown() / self.threads as f64;
        Ok(())
    }

    fn on_gpu(
        &self,
        plan: &dyn Schedulable,
        gpu: &Gpu,
        chunk: u64,
        threads: &Threads,
    ) -> Result<(), Error> {
        let mut worker = plan.gpu_worker(gpu)?;
        self.draw(threads, |number, _| {
            let first = number * chunk;
            let units: Vec<u64> = (first..plan.units().min(first + chunk)).collect();
            worker.warm_up(first);
            let started = Instant::now();
            let subtotal: u128 = worker.subtotals(&units, &mut |_| threads.go_on())?.iter().sum();
            Ok(Guess { subtotal: subtotal as f64, seconds: started.elapsed().as_secs_f64() })
        })
    }

    /// The time for this device alone.
    fn time(&self) -> EstimatedTime {
        let Findings { seconds: tally, slowdown, .. } = *self.findings();
        let seconds = tally.log_mean().exp();
        EstimatedTime { seconds, seconds_error: seconds * tally.relative_error(), slowdown }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_paces_of_devices_add_up() {
        let time = |seconds, seconds_error| EstimatedTime { seconds, seconds_error, slowdown: 0.0 };
        let both = time(60.0, 0.0).together_with(time(20.0, 4.0));
        assert!((both.seconds - 15.0).abs() < 1e-9 && (both.seconds_error - 2.25).abs() < 1e-9);
    }
}
