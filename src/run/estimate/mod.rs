//! Estimates a count, and the time that counting would take, and draws solutions at random.
//!
//! The count and the solutions come from the [`tours`] of the core's sampler. The time comes from
//! computing random parts of the plan's [`units`].

mod by_square;
mod count;
mod random;
mod steadiness;
mod survey;
mod tours;
mod units;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use by_square::Shares;
pub use count::EstimatedCount;
use queencount_board::Error;
use queencount_core::sampling::Tally;
pub use queencount_core::sampling::{MAX_SAMPLED_N, SampledBoard};
use queencount_core::{Answer, Plan, Problem, Question, Units};
pub use random::RandomSolutions;
pub use survey::Survey;
use tours::Tours;
pub use units::EstimatedTime;

use super::counter::Counter;
use super::scheduler::Progress;

/// With up to this many queens to place, counting is quicker than sampling.
const MOST_QUEENS_COUNTED: usize = 14;

/// What a count would give, and how long it would take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The number of solutions.
    pub count: EstimatedCount,
    /// How many samples the count is from; 0 for a board that was simply counted.
    pub samples: u64,
    /// For [`Question::BySquare`], the share of the solutions that have a queen on each
    /// `[row][column]`. There is none where the count has no figure.
    pub by_square: Option<Vec<Vec<f64>>>,
    /// There is none if the board is too large to count, or the [`Survey`] left the time out.
    pub time: Option<EstimatedTime>,
}

/// Is told the share of some work that is done, and may stop it.
type Report<'a> = &'a mut dyn FnMut(f64) -> ControlFlow<()>;

impl Counter {
    /// Takes the samples that `survey` asks for, on all threads, and calls `observe` as
    /// [`Counter::solve_observed`] does. `Break` ends the sampling, and gives what it has found.
    ///
    /// ```
    /// use std::ops::ControlFlow::Continue;
    /// use queencount::{Counter, Question, SampledBoard, Survey};
    ///
    /// let mut survey = Survey::new(SampledBoard::plain(100)?, Question::Total);
    /// survey.precision = Some(0.05);
    /// let estimate = Counter::new().estimate(&survey, |_| Continue(()))?;
    /// assert_eq!(estimate.count.log10().map(f64::floor), Some(117.0));
    /// # Ok::<(), queencount::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Counter::solve_observed`]. Only the total and the counts by column and by square are
    /// estimated on boards that are too large to count.
    pub fn estimate(
        &self,
        survey: &Survey,
        mut observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Estimate, Error> {
        let started = Instant::now();
        let mut is_stopped = false;
        let mut report = |done: f64| {
            is_stopped = is_stopped || observe(Progress::of_share(started, done)).is_break();
            if is_stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let Some(problem) = survey.problem()? else { return self.by_tours(survey, &mut report) };
        let plan = Plan::new(self.plan_for(&problem)?);
        if survey.board.empty_rows() <= MOST_QUEENS_COUNTED || plan.units() == 0 {
            return self.by_counting(&problem, &mut report);
        }
        if survey.question.is_of_a_turn() {
            return self.by_units(&plan, survey, &mut report);
        }
        if !survey.wants_time() {
            return self.by_tours(survey, &mut report);
        }

        let half = Survey { duration: Some(survey.duration() / 2), ..survey.clone() };
        let estimate = self.by_tours(&half, &mut |done| report(done / 2.0))?;
        let estimate = match self.by_units(&plan, &half, &mut |done| report(0.5 + done / 2.0)) {
            Err(Error::Stopped) => return Ok(estimate),
            timed => Estimate { time: timed?.time, ..estimate },
        };

        // A heavily blocked board is hard to sample, but often quick to count.
        let is_quick = estimate.time.is_some_and(|it| it.seconds < half.duration().as_secs_f64());
        if estimate.count.log10().is_some() || !is_quick {
            return Ok(estimate);
        }
        let mut go_on = within(survey.duration(), &mut report);
        match self.by_counting(&problem, &mut |_| go_on()) {
            Err(Error::Stopped) => Ok(estimate),
            counted => counted,
        }
    }

    fn by_counting(&self, problem: &Problem, report: Report) -> Result<Estimate, Error> {
        let count = self.solve_observed(problem, |progress| report(progress.done))?;
        let share = |&part: &u128| part as f64 / count.total.max(1) as f64;
        let by_square = match &count.answer {
            Answer::BySquare(rows) => {
                Some(rows.iter().map(|row| row.iter().map(share).collect()).collect())
            }
            _ => None,
        };
        let time = Some(EstimatedTime::measured(count.elapsed));
        Ok(Estimate { count: EstimatedCount::Exact(count.total), samples: 0, by_square, time })
    }

    fn by_units(&self, plan: &Plan, survey: &Survey, report: Report) -> Result<Estimate, Error> {
        let (started, duration) = (Instant::now(), survey.duration());
        let mut go_on = || report(started.elapsed().div_duration_f64(duration).min(1.0));
        let counter = self.following(plan.name());
        let (time, tally) = units::sample(plan, counter.devices()?, survey, &mut go_on)?;
        let (count, samples) = (EstimatedCount::of(&tally), tally.samples());
        Ok(Estimate { count, samples, by_square: None, time: Some(time) })
    }

    fn by_tours(&self, survey: &Survey, report: Report) -> Result<Estimate, Error> {
        let started = Instant::now();
        let mut tours = Tours::new(&survey.board, survey.seed, self.threads())?;
        let mut shares =
            (survey.question == Question::BySquare).then(|| Shares::new(&survey.board));
        let mut tally = Tally::default();
        loop {
            let done = survey.share_done(&tally, started.elapsed());
            if done >= 1.0 {
                break;
            }
            let Some(tour) = tours.next(|| report(done)).continue_value() else { break };
            tally.add(tour.log_weight);
            if let Some(shares) = &mut shares {
                shares.add(&tour);
            }
        }

        let mut count = EstimatedCount::of(&tally);
        if tally.found_nothing() && is_soon_shown_to_have_no_solution(&survey.board, report) {
            count = EstimatedCount::Exact(0);
        }
        let by_square = shares.filter(|_| count.log10().is_some()).map(Shares::into_rows);
        Ok(Estimate { count, samples: tally.samples(), by_square, time: None })
    }
}

/// Samples cannot show that there is no solution, but a search of a second often can.
fn is_soon_shown_to_have_no_solution(board: &SampledBoard, report: Report) -> bool {
    let go_on = within(Duration::from_secs(1), report);
    board.board().is_some_and(|board| board.any_observed(go_on) == Ok(None))
}

/// The observer of some last piece of work, which is given up after `limit`.
fn within(limit: Duration, report: Report) -> impl FnMut() -> ControlFlow<()> {
    let started = Instant::now();
    move || if started.elapsed() < limit { report(1.0) } else { ControlFlow::Break(()) }
}
