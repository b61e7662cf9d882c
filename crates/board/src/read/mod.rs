//! Reads placements and boards as people and programs write them. docs/checking.md has the forms.
//! Every number and every queen must be accounted for, or else the text is refused.
//!
//! 1. `dialects` and `json` rewrite the text in one plain notation.
//! 2. `scan` cuts that into records, and `notes` accounts for the text between them.
//! 3. `reading` hands the records to the reader of their form: `grid`, `vector` or `pairs`.

/// Refuses the text, with a line and a formatted cause, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $line:expr, $($cause:tt)+) => {
        $condition.then_some(()).ok_or_else(|| super::fault($line, format!($($cause)+)))?
    };
}

mod cells;
mod dialects;
mod grid;
mod json;
mod labels;
mod notes;
mod pairs;
mod param;
mod reading;
mod record;
mod scan;
mod svg;
mod vector;
mod words;

use std::{marker::PhantomData, str::FromStr};

use crate::Form;
use crate::{Board, Error, Numbering, Placement};
use reading::Reading;
pub(super) use words::quoted;

type Result<T> = std::result::Result<T, Error>;

/// The placements in a text. It ends after its first error, and a text with no placement is one.
///
/// ```
/// use queencount_board::{Numbering, Placements};
///
/// let mut placements = Placements::new("Two\n[1, 3, 0, 2]\n3 1 4 2", Numbering::ZeroBased, None);
/// assert!(placements.all(|placement| placement.is_ok_and(|one| one.is_solution())));
/// assert_eq!(placements.lines_passed_over(), 1);
/// ```
pub struct Placements<'a>(Reading, Option<Error>, PhantomData<&'a str>);

impl<'a> Placements<'a> {
    /// Numbers count as `numbering` says, unless the text shows that they count from 1. If a `form`
    /// is named, it settles ambiguous text, and placements in other forms are refused.
    pub fn new(text: &'a str, numbering: Numbering, form: Option<Form>) -> Self {
        let mut reading = Reading { numbering, form, ..Reading::default() };
        let error = svg::read(&mut reading, text).unwrap_or_else(|| reading.read(text)).err();
        Self(reading, error, PhantomData)
    }

    /// How many lines were titles, counts, timings, rules or comments.
    pub fn lines_passed_over(&self) -> usize {
        self.0.passed_over
    }
}

impl Iterator for Placements<'_> {
    type Item = Result<Placement>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.placements.pop_front().map(Ok).or_else(|| self.1.take().map(Err))
    }
}

impl Placement {
    /// Each placement in `text`, as [`Placements::new`] reads them when no form is named.
    pub fn read_all(text: &str, numbering: Numbering) -> impl Iterator<Item = Result<Self>> {
        Placements::new(text, numbering, None)
    }
}

/// Reads a text that holds exactly one placement.
impl FromStr for Placement {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut all = Self::read_all(text, Numbering::ZeroBased).collect::<Result<Vec<_>>>()?;
        let only = all.pop().filter(|_| all.is_empty());
        only.ok_or_else(|| fault(None, "there is more than one placement"))
    }
}

/// Reads a grid with `Q` for a queen, `x` for a blocked square and `.` for an open one, or a
/// `.param` file of CSPLib's problem 079 (with all its diagonals excluded) or 080.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        param::read(text).unwrap_or_else(|| {
            let (form, blocked) = (Some(Form::Grid), Some(Vec::new()));
            let mut reading = Reading { form, blocked, ..Reading::default() };
            reading.read(text)?;
            let (grid, blocked) = (&reading.placements[0], reading.blocked.unwrap_or_default());
            let board = blocked.into_iter().try_fold(Self::new(grid.size())?, Self::with_block)?;
            grid.queens().iter().copied().try_fold(board, Self::with_queen)
        })
    }
}

fn fault(line: impl Into<Option<usize>>, cause: impl Into<String>) -> Error {
    Error::Unreadable { line: line.into(), cause: cause.into() }
}

/// Refuses a text if it `has_two` meanings, which any of the `forms` would settle.
fn refuse_ambiguity(has_two: bool, line: usize, meanings: &str, forms: &[Form]) -> Result<()> {
    let error = || Error::Ambiguous { line, meanings: meanings.into(), forms: forms.into() };
    if has_two { Err(error()) } else { Ok(()) }
}
