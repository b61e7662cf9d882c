//! Checks an answer before Python sees it.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use pyo3::prelude::*;
use queencount::{Answer, Counter, Error, Problem, Progress, check_answer};

/// An answer that has passed its checks. Python gets it as a dictionary.
#[derive(Default, IntoPyObject)]
pub(crate) struct Checked {
    count: u128,
    by_column: Option<Vec<u128>>,
    by_square: Option<Vec<Vec<u128>>>,
    by_class: Option<BTreeMap<u32, u128>>,
    /// How it differs from a value that nobody has confirmed.
    warning: Option<String>,
}

impl Checked {
    /// Holds `answer` to the published values and to the board's symmetry. If `wants_classes`, it
    /// also counts and checks those.
    pub(crate) fn of(
        counter: &Counter,
        (problem, total, answer): (&Problem, u128, Answer),
        wants_classes: bool,
        observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Self, Error> {
        let mut checked = Self { count: total, ..Self::default() };
        checked.add(problem, answer)?;
        if wants_classes && checked.by_class.is_none() {
            checked.add(problem, Answer::ByClass(counter.classes(problem, total, observe)?))?;
        } else if !problem.published_total().is_some_and(|it| it.is_confirmed) {
            counter.check_by_symmetry(problem, total, observe)?;
        }
        Ok(checked)
    }

    fn add(&mut self, problem: &Problem, answer: Answer) -> Result<(), Error> {
        self.warning = self.warning.take().or(check_answer(problem, self.count, &answer)?);
        match answer {
            Answer::ByColumn(columns) => self.by_column = Some(columns),
            Answer::BySquare(rows) => self.by_square = Some(rows),
            Answer::ByClass(classes) => self.by_class = Some(classes.by_size().into()),
            _ => {}
        }
        Ok(())
    }
}
