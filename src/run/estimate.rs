//! The time and the result of a count, from a few seconds of samples.

use std::ops::ControlFlow::Continue;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::error::Error;
use crate::plan::{FEEDERS_PER_GPU, Guess, Halt, Plan};
use crate::run::counter::Counter;
use crate::run::scheduler::{Casualties, Scatter, thread_pool};
use crate::split::cuda::Gpu;

/// Up to this size, counting is quicker than sampling.
const LARGEST_COUNTED: u32 = 14;
/// Fewer say nothing of the error, so sampling goes on until this many have found solutions.
const FEWEST_SAMPLES: u64 = 8;

/// What a count would give, and take. Each error is one standard error of the sampling.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The number of solutions.
    pub count: f64,
    /// The error of `count`.
    pub count_error: f64,
    /// The time by the clock, with this counter on this machine.
    pub seconds: f64,
    /// The error of `seconds`.
    pub seconds_error: f64,
    /// How many samples were taken; 0 for a board so small that it was counted.
    pub samples: u64,
}

/// The sums that give a mean and its error.
#[derive(Clone, Copy, Default)]
struct Moments {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Moments {
    fn of(value: f64) -> Self {
        Self { count: 1.0, sum: value, squares: value * value }
    }

    fn and(self, other: Self) -> Self {
        let (count, sum) = (self.count + other.count, self.sum + other.sum);
        Self { count, sum, squares: self.squares + other.squares }
    }

    /// The mean and its standard error, times `scale`.
    fn scaled(self, scale: f64) -> [f64; 2] {
        let mean = self.sum / self.count;
        let variance = (self.squares - mean * self.sum).max(0.0) / (self.count - 1.0);
        [mean, (variance / self.count).sqrt()].map(|figure| figure * scale)
    }
}

impl Counter {
    /// Estimates the count of `n` by sampling its units on all devices for about `duration`; on the
    /// largest boards for longer, until there are enough samples.
    ///
    /// # Errors
    /// As [`Counter::count`].
    pub fn estimate(&self, n: u32, duration: Duration) -> Result<Estimate, Error> {
        if n <= LARGEST_COUNTED {
            let count = self.count(n)?;
            let (count, seconds) = (count.total as f64, count.elapsed.as_secs_f64());
            return Ok(Estimate {
                count,
                count_error: 0.0,
                seconds,
                seconds_error: 0.0,
                samples: 0,
            });
        }
        let (plan, crew) = (&*self.method().plan(n)?, self.crew()?);
        let threads = plan.blocks().min(crew.threads as u64) as usize;
        let (units, turn) =
            (plan.units(), crew.gpu_turn(plan, plan.blocks()) * plan.units_per_block());
        // A GPU's sample is a whole turn, as in a count. The CPU comes last.
        let gpus = crew.gpus.iter().map(|_| Sampling::new(units.div_ceil(turn), FEEDERS_PER_GPU));
        let devices: Vec<Sampling> = gpus.chain([Sampling::new(units, threads)]).collect();
        let casualties = Casualties::none_in(crew);

        let feeders = FEEDERS_PER_GPU * crew.gpus.len();
        let by_thread = thread_pool(feeders + threads)?.broadcast(|thread| {
            let device = thread.index().min(feeders) / FEEDERS_PER_GPU;
            let moments = match crew.gpus.get(device) {
                Some(gpu) => sample_gpu(plan, gpu, turn, &devices[device], duration),
                None => {
                    let mut worker = plan.worker(crew.instructions);
                    devices[device].run(duration, |unit, random| Ok(worker.guess(unit, random)))
                }
            };
            let moments = moments.unwrap_or_else(|halt| {
                if let Halt::Failed(fault) = halt {
                    casualties.add(device, fault);
                }
                Default::default()
            });
            (device, moments)
        });
        casualties.check()?;
        let working =
            (0..devices.len()).filter(|&it| devices[it].threads > 0 && !casualties.include(it));
        let estimates = working.map(|device| {
            let own = by_thread.iter().filter(|(of, _)| *of == device);
            devices[device]
                .estimate(own.map(|&(_, moments)| moments).fold(Default::default(), both))
        });
        Ok(estimates.reduce(together).expect("a device is left"))
    }
}

/// Of the subtotals, and of the times.
type Both = [Moments; 2];

fn both(a: Both, b: Both) -> Both {
    [a[0].and(b[0]), a[1].and(b[1])]
}

/// The draws that the threads of one device share.
struct Sampling {
    population: u64,
    threads: usize,
    order: Scatter,
    next: AtomicU64,
    fruitful: AtomicU64,
}

impl Sampling {
    fn new(population: u64, threads: usize) -> Self {
        let (next, fruitful) = (AtomicU64::new(1), AtomicU64::new(0));
        Self { population, threads, order: Scatter::below(population), next, fruitful }
    }

    /// One thread's samples.
    fn run(
        &self,
        duration: Duration,
        mut guess: impl FnMut(u64, &mut fastrand::Rng) -> Result<Guess, Halt>,
    ) -> Result<Both, Halt> {
        let (started, mut moments) = (Instant::now(), Both::default());
        // A sample that has begun always counts: dropping it would favour the quick ones.
        while started.elapsed() < duration || self.fruitful.load(Relaxed) < FEWEST_SAMPLES {
            let draw = self.next.fetch_add(1, Relaxed);
            let Guess { subtotal, seconds } =
                guess(self.order.nth(draw), &mut fastrand::Rng::with_seed(draw))?;
            self.fruitful.fetch_add(u64::from(subtotal > 0.0), Relaxed);
            moments = both(moments, [subtotal, seconds].map(Moments::of));
        }
        Ok(moments)
    }

    /// For this device alone.
    fn estimate(&self, [subtotals, times]: Both) -> Estimate {
        let [count, count_error] = subtotals.scaled(self.population as f64);
        let [seconds, seconds_error] = times.scaled(self.population as f64 / self.threads as f64);
        Estimate { count, count_error, seconds, seconds_error, samples: times.count as u64 }
    }
}

fn sample_gpu(
    plan: &dyn Plan,
    gpu: &Gpu,
    units_in_turn: u64,
    sampling: &Sampling,
    duration: Duration,
) -> Result<Both, Halt> {
    let mut feeder = plan.feeder(gpu)?;
    sampling.run(duration, |turn, _| {
        let first = turn * units_in_turn;
        let units: Vec<u64> = (first..plan.units().min(first + units_in_turn)).collect();
        feeder.warm_up(first);
        let started = Instant::now();
        let subtotal: u128 = feeder.subtotals(&units, &mut |_| Continue(()))?.iter().sum();
        Ok(Guess { subtotal: subtotal as f64, seconds: started.elapsed().as_secs_f64() })
    })
}

/// For two devices that share a count: their paces add up, and the surer count stands.
fn together(a: Estimate, b: Estimate) -> Estimate {
    let seconds = 1.0 / (1.0 / a.seconds + 1.0 / b.seconds);
    let [of_a, of_b] = [a, b].map(|it| it.seconds_error * (seconds / it.seconds).powi(2));
    let surer = if a.count_error <= b.count_error { a } else { b };
    Estimate { seconds, seconds_error: of_a.hypot(of_b), samples: a.samples + b.samples, ..surer }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_paces_of_devices_add_up() {
        let fast = Estimate {
            count: 90.0,
            count_error: 1.0,
            seconds: 20.0,
            seconds_error: 4.0,
            samples: 8,
        };
        let slow = Estimate {
            count: 80.0,
            count_error: 9.0,
            seconds: 60.0,
            seconds_error: 0.0,
            samples: 9,
        };
        let both = together(slow, fast);
        assert_eq!((both.count, both.count_error, both.samples), (90.0, 1.0, 17));
        assert!((both.seconds - 15.0).abs() < 1e-9 && (both.seconds_error - 2.25).abs() < 1e-9);
    }
}
