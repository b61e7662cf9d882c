//! The classes of solutions under rotation and reflection.
//!
//! Beside a total, they need the solutions that a half and a quarter turn leave unchanged. Those
//! cost little, and they also check the total, since the three counts must make whole classes.

use std::ops::ControlFlow;

use super::counter::Counter;
use super::scheduler::Progress;
use queencount_board::Error;
use queencount_core::{Classes, Problem, Question, Request};

/// From this size on, the symmetric solutions cost under a hundredth of the fastest count of all.
const SMALLEST_CHECKED: u32 = 20;

impl Counter {
    /// The classes that the solutions of `problem` form, given their `total`. For a half or a
    /// quarter turn, these are the classes that have at least that symmetry.
    ///
    /// It counts the solutions that have more symmetry, by the fastest plan, and calls `observe`
    /// about ten times a second.
    ///
    /// ```
    /// use std::ops::ControlFlow::Continue;
    /// use queencount::{Counter, Problem, Question};
    ///
    /// let problem = Problem::plain(12, Question::HalfTurn)?;
    /// assert_eq!(Counter::new().classes(&problem, 80, |_| Continue(()))?.unique(), 22);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Unsupported`] unless the board is plain. [`Error::Inconsistent`] if `total` makes
    /// no whole classes. [`Error::Stopped`] once `observe` has returned `Break`.
    pub fn classes(
        &self,
        problem: &Problem,
        total: u128,
        mut observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Classes, Error> {
        if !problem.is_plain() {
            return Err(Error::Unsupported(format!(
                "the solutions of {problem} form no classes: queens and blocked squares break the \
                 board's symmetries"
            )));
        }
        let mut count = |question| {
            let problem = &Problem::plain(problem.size(), question)?;
            let plan = Request { problem, method: None, version: None }.choose()?;
            Ok::<_, Error>(self.following(&plan).solve_observed(problem, &mut observe)?.total)
        };
        let (quarter, half) = match problem.question() {
            Question::QuarterTurn => (total, total),
            Question::HalfTurn => (count(Question::QuarterTurn)?, total),
            _ => (count(Question::QuarterTurn)?, count(Question::HalfTurn)?),
        };
        Classes::of(problem, [total, half, quarter])
    }

    /// Checks that the `total` of a plain board makes whole classes, so that Q + H + 2T is a
    /// multiple of 8. It passes any other problem, and a board so small that the check would take
    /// over a hundredth of the count's time.
    ///
    /// # Errors
    /// As [`Counter::classes`].
    pub fn check_by_symmetry(
        &self,
        problem: &Problem,
        total: u128,
        observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        // A count by class has made this check.
        let is_of_all =
            matches!(problem.question(), Question::Total | Question::ByColumn | Question::BySquare);
        if is_of_all && problem.is_plain() && problem.size() >= SMALLEST_CHECKED {
            self.classes(problem, total, observe)?;
        }
        Ok(())
    }
}
