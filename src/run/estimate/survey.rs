//! What to estimate, and when there are enough samples.

use std::time::Duration;

use queencount_board::Error;
use queencount_core::sampling::{SampledBoard, Tally};
use queencount_core::{Problem, Question};

const USUAL_DURATION: Duration = Duration::from_secs(3);
/// When the time is up, samples that cannot be trusted yet go on until there are this many.
const SAMPLES_WORTH_WAITING_FOR: u64 = 2000;
/// A precision is given up if this many samples still cannot be trusted.
const HOPELESS_SAMPLES: u64 = 2_000_000;

/// What [`Counter::estimate`](crate::Counter::estimate) is to estimate, and how well.
///
/// Sampling ends at the first of `duration`, `precision` and `samples` that is reached. With none
/// of them, it takes three seconds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Survey {
    /// The board.
    pub board: SampledBoard,
    /// The question whose count is timed. The estimated count is the total, or for a turn the
    /// number of solutions that it leaves unchanged.
    pub question: Question,
    /// How long to take samples.
    pub duration: Option<Duration>,
    /// The standard error that is small enough, as a share of the count.
    pub precision: Option<f64>,
    /// How many samples to take.
    pub samples: Option<u64>,
    /// Unless `duration` ends them, one seed gives the same samples with any number of threads.
    pub seed: u64,
    /// Whether half of the duration goes to estimating the time of a count. With `precision` or
    /// `samples` it never does.
    pub with_time: bool,
}

impl Survey {
    /// Three seconds of samples, from a random seed, for both the count and the time.
    pub fn new(board: SampledBoard, question: Question) -> Self {
        let seed = fastrand::u32(..).into();
        Self {
            board,
            question,
            duration: None,
            precision: None,
            samples: None,
            seed,
            with_time: true,
        }
    }

    /// The exact count that is estimated, or `None` if the board is too large for one.
    ///
    /// # Errors
    /// [`Error::TooLarge`] or [`Error::Unsupported`] if it cannot be estimated either.
    pub fn problem(&self) -> Result<Option<Problem>, Error> {
        if self.question.is_of_a_turn() && self.is_bounded_by_samples() {
            let cause = "is sampled for a time, not to a precision or a number of samples";
            return Err(Error::Unsupported(format!("a {} count {cause}", self.question)));
        }
        let problem = match self.board.board() {
            Some(board) => Problem::new(board.clone(), self.question),
            None => Problem::plain(self.board.size(), self.question),
        };
        let needs_no_plan = !self.question.is_of_a_turn() && self.question != Question::ByClass;
        match problem {
            Err(Error::TooLarge { .. }) if needs_no_plan => Ok(None),
            problem => problem.map(Some),
        }
    }

    fn is_bounded_by_samples(&self) -> bool {
        self.precision.is_some() || self.samples.is_some()
    }

    pub(super) fn wants_time(&self) -> bool {
        self.with_time && !self.is_bounded_by_samples()
    }

    pub(super) fn duration(&self) -> Duration {
        let usual = if self.is_bounded_by_samples() { Duration::MAX } else { USUAL_DURATION };
        self.duration.unwrap_or(usual)
    }

    /// How near the sampling is to its end. That comes at 1.
    pub(super) fn share_done(&self, tally: &Tally, elapsed: Duration) -> f64 {
        let share_of = |samples: u64| tally.samples() as f64 / samples as f64;
        let mut by_time = elapsed.div_duration_f64(self.duration());
        if !tally.is_trusted() {
            by_time = by_time.min(share_of(SAMPLES_WORTH_WAITING_FOR));
        }
        let by_precision = self.precision.map_or(0.0, |precision| match tally.is_trusted() {
            // The error falls with the square root of the work.
            true => (precision / tally.relative_error()).powi(2),
            false => share_of(HOPELESS_SAMPLES),
        });
        let by_samples = self.samples.map_or(0.0, |samples| share_of(samples.max(1)));
        by_time.max(by_precision).max(by_samples)
    }
}
