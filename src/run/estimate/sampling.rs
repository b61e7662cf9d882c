//! Samples the units of a plan on every device.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::Estimate;
use super::steadiness::{self, Timings};
use crate::run::backends::Backends;
use crate::run::devices::{Devices, FailedDevices};
use crate::run::gpu::{FEEDERS_PER_GPU, Gpu};
use crate::run::scheduler::{Scatter, Threads};
use queencount_board::Error;
use queencount_core::Guess;

/// Fewer samples than this say nothing of the error, so sampling goes on until this many have
/// found solutions.
const FEWEST_SAMPLES: u64 = 8;
/// But a board may have no solution, so it gives that up after this many.
const ENOUGH_EMPTY_SAMPLES: u64 = 256;

/// `go_on` is asked about ten times a second.
pub(super) fn run(
    plan: &dyn Backends,
    devices: Devices,
    duration: Duration,
    go_on: &mut dyn FnMut() -> ControlFlow<()>,
) -> Result<Estimate, Error> {
    let (units, feeders) = (plan.units(), FEEDERS_PER_GPU * devices.gpus.len());
    let cpu_threads = plan.block_count().max(1).min(devices.threads as u64) as usize;
    // A GPU's sample is a whole chunk, as in a count. The CPU is the last device.
    let chunk = devices.gpu_chunk(plan, plan.block_count()) * plan.units_per_block();
    let gpus = devices.gpus.iter().map(|_| (units.div_ceil(chunk), FEEDERS_PER_GPU));
    let samplings = gpus.chain([(units, cpu_threads)]).map(|it| Sampling::new(it, duration));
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
    Ok(working.map(|(_, sampling)| sampling.estimate()).reduce(together).expect("a device is left"))
}

/// The sums that give a mean and its error.
#[derive(Default)]
struct Moments {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Moments {
    fn add(&mut self, value: f64) {
        self.count += 1.0;
        self.sum += value;
        self.squares += value * value;
    }

    /// The mean and its standard error, times `scale`.
    fn scaled(&self, scale: f64) -> [f64; 2] {
        let mean = self.sum / self.count.max(1.0);
        let variance = (self.squares - mean * self.sum).max(0.0) / (self.count - 1.0).max(1.0);
        [mean, (variance / self.count.max(1.0)).sqrt()].map(|figure| figure * scale)
    }
}

#[derive(Default)]
struct Findings {
    subtotals: Moments,
    seconds: Moments,
    slowdown: f64,
}

/// The draws that the threads of one device share.
struct Sampling {
    population: u64,
    threads: usize,
    duration: Duration,
    order: Scatter,
    draws: AtomicU64,
    draws_with_solutions: AtomicU64,
    findings: Mutex<Findings>,
}

impl Sampling {
    fn new((population, threads): (u64, usize), duration: Duration) -> Self {
        Self {
            population,
            threads,
            duration,
            order: Scatter::below(population),
            draws: AtomicU64::new(0),
            draws_with_solutions: AtomicU64::new(0),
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
            self.draws_with_solutions.load(Relaxed) < FEWEST_SAMPLES
                && self.draws.load(Relaxed) < ENOUGH_EMPTY_SAMPLES
        };
        while self.population > 0 && (started.elapsed() < self.duration || has_too_few()) {
            Error::unless(threads.go_on())?;
            let draw = self.draws.fetch_add(1, Relaxed) + 1;
            let Guess { subtotal, seconds } =
                guess(self.order.nth(draw), &mut fastrand::Rng::with_seed(draw))?;
            self.draws_with_solutions.fetch_add(u64::from(subtotal > 0.0), Relaxed);
            let mut findings = self.findings();
            findings.subtotals.add(subtotal);
            findings.seconds.add(seconds);
        }
        Ok(())
    }

    fn on_cpu(
        &self,
        plan: &dyn Backends,
        devices: Devices,
        threads: &Threads,
    ) -> Result<(), Error> {
        let (job, started, mut timings) = (steadiness::job(), Instant::now(), Timings::default());
        let [mut worker, mut job_worker] =
            [plan, &job as &dyn Backends].map(|it| it.cpu_worker(devices.instructions));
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
        plan: &dyn Backends,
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

    /// The estimate for this device alone.
    fn estimate(&self) -> Estimate {
        let (found, population) = (self.findings(), self.population as f64);
        let [count, count_error] = found.subtotals.scaled(population);
        let [seconds, seconds_error] = found.seconds.scaled(population / self.threads as f64);
        let (samples, slowdown) = (found.seconds.count as u64, found.slowdown);
        Estimate { count, count_error, seconds, seconds_error, samples, slowdown }
    }
}

/// The estimate for two devices that share a count. Their paces add up.
fn together(a: Estimate, b: Estimate) -> Estimate {
    let seconds = 1.0 / (1.0 / a.seconds + 1.0 / b.seconds);
    let [of_a, of_b] = [a, b].map(|it| it.seconds_error * (seconds / it.seconds).powi(2));
    let (samples, slowdown) = (a.samples + b.samples, a.slowdown.max(b.slowdown));
    Estimate {
        seconds,
        seconds_error: of_a.hypot(of_b),
        samples,
        slowdown,
        ..a.with_surer_count(b)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_paces_of_devices_add_up() {
        let estimate = |count, count_error, seconds, seconds_error, samples| Estimate {
            count,
            count_error,
            seconds,
            seconds_error,
            samples,
            slowdown: 0.0,
        };
        let both = together(estimate(80.0, 9.0, 60.0, 0.0, 9), estimate(90.0, 1.0, 20.0, 4.0, 8));
        assert_eq!((both.count, both.count_error, both.samples), (90.0, 1.0, 17));
        assert!((both.seconds - 15.0).abs() < 1e-9 && (both.seconds_error - 2.25).abs() < 1e-9);
    }
}
