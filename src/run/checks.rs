//! All the checks that an answer gets before it is shown.

use std::ops::ControlFlow;

use super::counter::Counter;
use super::scheduler::Progress;
use crate::published::check_answer;
use queencount_board::Error;
use queencount_core::{Answer, Classes, Problem};

/// What was found out while an answer passed its checks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checks {
    /// The classes of the solutions, if they were asked for.
    pub classes: Option<Classes>,
    /// How the answer differs from a value that nobody has confirmed, if it does.
    pub warning: Option<String>,
}

impl Counter {
    /// Holds the `total` and the `answer` of `problem` to the published values, and to the board's
    /// symmetry. If `wants_classes`, it also counts and checks the classes.
    ///
    /// # Errors
    /// As [`check_answer`] and [`Counter::classes`].
    pub fn check(
        &self,
        (problem, total, answer): (&Problem, u128, &Answer),
        wants_classes: bool,
        observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Checks, Error> {
        let warning = check_answer(problem, total, answer)?;
        if !wants_classes {
            self.check_by_symmetry(problem, total, observe)?;
            return Ok(Checks { classes: None, warning });
        }
        let classes = match answer {
            Answer::ByClass(classes) => *classes,
            _ => self.classes(problem, total, observe)?,
        };
        let warning = warning.or(check_answer(problem, total, &Answer::ByClass(classes))?);
        Ok(Checks { classes: Some(classes), warning })
    }
}
