//! The time and the result of a count, from a few seconds of samples.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::counter::Counter;
use crate::error::Error;
use crate::schedule::{Scatter, thread_pool};
use crate::unit::Guess;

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
    /// How many units were sampled; 0 for a board so small that it was counted.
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
    /// Estimates the count of `n` by sampling its units on all threads for about `duration`; on the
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
        let (plan, instructions) = (self.method().plan(n)?, self.kernel().checked()?);
        let (units, started) = (Scatter::below(plan.units()), Instant::now());
        let (next, fruitful) = (AtomicU64::new(1), AtomicU64::new(0));
        let both = |a: [Moments; 2], b: [Moments; 2]| [a[0].and(b[0]), a[1].and(b[1])];
        let threads = plan.blocks().min(self.threads() as u64) as usize;
        let by_thread = thread_pool(threads)?.broadcast(|_| {
            let (mut worker, mut moments) = (plan.worker(instructions), Default::default());
            // A sample that has begun always counts: dropping it would favour the quick ones.
            while started.elapsed() < duration || fruitful.load(Relaxed) < FEWEST_SAMPLES {
                let draw = next.fetch_add(1, Relaxed);
                let Guess { subtotal, seconds } =
                    worker.guess(units.nth(draw), &mut fastrand::Rng::with_seed(draw));
                fruitful.fetch_add(u64::from(subtotal > 0.0), Relaxed);
                moments = both(moments, [subtotal, seconds].map(Moments::of));
            }
            moments
        });
        let [subtotals, times] = by_thread.into_iter().fold(Default::default(), both);
        let [count, count_error] = subtotals.scaled(plan.units() as f64);
        let [seconds, seconds_error] = times.scaled(plan.units() as f64 / threads as f64);
        Ok(Estimate { count, count_error, seconds, seconds_error, samples: times.count as u64 })
    }
}
