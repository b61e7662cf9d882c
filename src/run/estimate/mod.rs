//! Estimates the time and the result of a count from a few seconds of samples.

mod sampling;
mod steadiness;

use std::ops::ControlFlow::{self, Continue};
use std::time::{Duration, Instant};

use super::counter::Counter;
use super::scheduler::Progress;
use queencount_board::Error;
use queencount_core::Plan;
use queencount_core::{Method, Problem, Question, Units};

/// With up to this many queens to place, counting is quicker than sampling.
const MOST_QUEENS_COUNTED: usize = 14;
/// Speeds that differ by less than this share are the noise of any machine.
const STEADY: f64 = 0.15;

/// What a count would give, and how long it would take. Each error is one standard error of the
/// sampling.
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
    /// How much longer a small fixed job took between the samples, on average, than at its
    /// quickest. 0.3 means 30%. The error of `seconds` does not cover this.
    pub slowdown: f64,
}

impl Estimate {
    /// Whether the machine kept one speed while it sampled. If not, the time is less sure than its
    /// error says.
    pub fn is_steady(&self) -> bool {
        self.slowdown < STEADY
    }

    /// This estimate, with the count of `other` if that is the surer one. A count that no sample
    /// has found a solution for has no error, but is not sure.
    fn with_surer_count(self, other: Self) -> Self {
        let is_surer =
            other.count > 0.0 && (self.count == 0.0 || other.count_error < self.count_error);
        let Self { count, count_error, .. } = if is_surer { other } else { self };
        Self { count, count_error, ..self }
    }
}

impl Counter {
    /// Estimates the count of `n` by sampling its units on all devices for about `duration`. On the
    /// largest boards it takes longer, until there are enough samples.
    ///
    /// # Errors
    /// As [`Counter::count`].
    pub fn estimate(&self, n: u32, duration: Duration) -> Result<Estimate, Error> {
        self.estimate_observed(&Problem::plain(n, Question::Total)?, duration, |_| Continue(()))
    }

    /// As [`Counter::estimate`], for any problem, and calls `observe` as
    /// [`Counter::count_observed`] does.
    ///
    /// # Errors
    /// As [`Counter::solve_observed`].
    pub fn estimate_observed(
        &self,
        problem: &Problem,
        duration: Duration,
        mut observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Estimate, Error> {
        let (computation, board) = (Plan::new(self.plan_for(problem)?), problem.board());
        let counter = self.following(computation.name());
        let queens = board.size() as usize - board.queens().len();
        if queens <= MOST_QUEENS_COUNTED || computation.units() == 0 {
            let count = counter.solve_observed(problem, observe)?;
            let (count, seconds) = (count.total as f64, count.elapsed.as_secs_f64());
            let [count_error, seconds_error, slowdown] = [0.0; 3];
            return Ok(Estimate {
                count,
                count_error,
                seconds,
                seconds_error,
                samples: 0,
                slowdown,
            });
        }

        let started = Instant::now();
        let mut go_on = || observe(Progress::of_time(started, duration));
        if counter.method() == Method::Backtrack {
            return sampling::run(&computation, counter.devices()?, duration, &mut go_on);
        }
        // The terms of the colour split differ so widely that its samples tell the time well, but
        // not the count. Backtracking finds that far better, in a quarter of the time.
        let estimate =
            sampling::run(&computation, counter.devices()?, duration / 4 * 3, &mut go_on)?;
        let total = Problem::new(board.clone(), Question::Total)?;
        let by_backtracking = Counter::new().with_method(Method::Backtrack).plan_for(&total)?;
        let (counter, computation) = (self.following(&by_backtracking), Plan::new(by_backtracking));
        let other = sampling::run(&computation, counter.devices()?, duration / 4, &mut go_on)?;
        Ok(estimate.with_surer_count(other))
    }
}
