//! Checks an answer before Python sees it.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use pyo3::prelude::*;
use queencount::{Answer, Checks, Counter, Error, Problem, Progress};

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
        let Checks { classes, warning, .. } =
            counter.check((problem, total, &answer), wants_classes, observe)?;
        let by_class = classes.map(|classes| classes.by_size().into());
        let mut checked = Self { count: total, by_class, warning, ..Self::default() };
        match answer {
            Answer::ByColumn(columns) => checked.by_column = Some(columns),
            Answer::BySquare(rows) => checked.by_square = Some(rows),
            Answer::ByClass(classes) => checked.by_class = Some(classes.by_size().into()),
            _ => {}
        }
        Ok(checked)
    }
}
