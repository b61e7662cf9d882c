//! Notices when the machine's speed changes during an estimate, by timing one small job again and
//! again. The samples cannot show that themselves, since each is different work.

use std::time::{Duration, Instant};

use crate::run::counter::Counter;
use queencount_core::{Method, Plan, Problem, Question, UnitWorker, Units};

/// The job counts this board by backtracking, which takes about a millisecond.
const SIZE: u32 = 12;
/// The job gets up to this share of a thread's time.
const SHARE: f64 = 0.05;

pub(super) fn job() -> Plan {
    let problem = Problem::plain(SIZE, Question::Total).expect("the board is small");
    let plan = Counter::new().with_method(Method::Backtrack).plan_for(&problem);
    Plan::new(plan.expect("backtracking counts every board"))
}

#[derive(Default)]
pub(super) struct Timings {
    runs: u32,
    total: Duration,
    quickest: Option<Duration>,
}

impl Timings {
    /// Runs `job` until it has had its share of the time since `started`.
    pub(super) fn catch_up(
        &mut self,
        job: &dyn Units,
        worker: &mut dyn UnitWorker,
        started: Instant,
    ) {
        while self.total < started.elapsed().mul_f64(SHARE) {
            let before = Instant::now();
            (0..job.units()).for_each(|unit| drop(worker.finish(unit)));
            self.add(before.elapsed());
        }
    }

    fn add(&mut self, time: Duration) {
        (self.runs, self.total) = (self.runs + 1, self.total + time);
        self.quickest = Some(self.quickest.map_or(time, |quickest| quickest.min(time)));
    }

    /// See [`EstimatedTime::slowdown`](super::EstimatedTime::slowdown).
    pub(super) fn slowdown(&self) -> f64 {
        self.quickest
            .map_or(0.0, |quickest| (self.total / self.runs).div_duration_f64(quickest) - 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slowdown_is_the_mean_time_over_the_quickest() {
        let mut timings = Timings::default();
        assert_eq!(timings.slowdown(), 0.0);
        [4, 2, 2, 4].into_iter().for_each(|time| timings.add(Duration::from_millis(time)));
        assert_eq!(timings.slowdown(), 0.5);
    }
}
