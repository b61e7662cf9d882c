//! Counts solutions up to rotation and reflection.
//!
//! Beside the total, that needs the solutions that a half and a quarter turn leave unchanged. Their
//! searches fill half of the rows or fewer, and so cost little.

use std::ops::ControlFlow::{self, Continue};

use super::counter::Counter;
use super::scheduler::Progress;
use queencount_board::Error;
use queencount_core::Sequence;
use queencount_core::{Classes, Method, Problem, Question};

impl Counter {
    /// The number of solutions up to rotation and reflection (OEIS A002562).
    ///
    /// ```
    /// assert_eq!(queencount::Counter::new().count_classes(8)?, 12);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Counter::count_unique`].
    pub fn count_classes(&self, n: u32) -> Result<u128, Error> {
        self.count_unique(n, self.count(n)?.total)
    }

    /// As [`Counter::count_classes`], for a caller who has the `total` of all solutions already.
    ///
    /// # Errors
    /// [`Error::Inconsistent`] if `total` does not fit the symmetric solutions, or differs from a
    /// confirmed published value. Otherwise as [`Counter::count`].
    pub fn count_unique(&self, n: u32, total: u128) -> Result<u128, Error> {
        self.count_unique_observed(n, total, |_| Continue(()))
    }

    /// As [`Counter::count_unique`], and calls `observe` as [`Counter::count_observed`] does.
    ///
    /// # Errors
    /// Also [`Error::Stopped`], once `observe` has returned `Break`.
    pub fn count_unique_observed(
        &self,
        n: u32,
        total: u128,
        mut observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<u128, Error> {
        // The quarter turn is done in a moment, so the progress is that of the half turn alone.
        let quarter = self.count_symmetric(n, Question::QuarterTurn, |_| Continue(()))?;
        let half = self.count_symmetric(n, Question::HalfTurn, &mut observe)?;
        let is_refuted =
            Sequence::All.published(n).is_some_and(|it| it.is_confirmed && it.count != total);
        let classes = Classes::new(n, total, half, quarter).filter(|_| !is_refuted);
        classes.map(|it| it.unique()).ok_or_else(|| {
            Error::Inconsistent(format!(
                "the total for n = {n} is wrong: that board does not have {total} solutions"
            ))
        })
    }

    fn count_symmetric(
        &self,
        n: u32,
        question: Question,
        observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<u128, Error> {
        let counter = self.clone().with_method(Method::Backtrack).with_plan(2);
        Ok(counter.solve_observed(&Problem::plain(n, question)?, observe)?.total)
    }
}
