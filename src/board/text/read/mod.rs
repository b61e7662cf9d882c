//! Reads placements and boards as people and programs write them. docs/checking.md has the forms.
//!
//! Every number and every queen must be accounted for, or else the text is refused.
//!
//! 1. `structure` and `json` cut the text into lines and innermost lists.
//! 2. `queue` keeps each that holds data as a `record`. `prose` makes sure that the rest hide none.
//! 3. `figures` takes the records in turn. `counts` and `labels` explain those that are no
//!    placement, and the others go to `grid`, or by way of `lists` to `vector`, `pairs` or `chess`.

mod cells;
mod chess;
mod counts;
mod figures;
mod form;
mod grid;
mod json;
mod labels;
mod lines;
mod lists;
mod pairs;
mod prose;
mod queue;
mod record;
mod structure;
mod svg;
mod vector;
mod words;

use std::str::FromStr;

use crate::board::{Board, BoardError, Numbering, Placement};
use figures::Figures;
pub use form::Form;
pub use grid::MAX_GRID_N;
pub(super) use words::quoted;

/// The placements in a text. It ends after its first error, and a text with no placement is one.
///
/// ```
/// use queencount::{Numbering, Placements};
///
/// let text = "Two ways\n[1, 3, 0, 2]\n3 1 4 2";
/// let mut placements = Placements::new(text, Numbering::ZeroBased, None);
/// assert!(placements.all(|placement| placement.is_ok_and(|one| one.is_solution())));
/// assert_eq!(placements.lines_passed_over(), 1);
/// ```
pub struct Placements<'a> {
    figures: Figures<'a>,
    sheet: Option<std::vec::IntoIter<Result<Placement, BoardError>>>,
    has_failed: bool,
}

impl<'a> Placements<'a> {
    /// Numbers count as `numbering` says, unless the text shows that they count from 1. If a `form`
    /// is named, it settles ambiguous text, and placements in other forms are refused.
    pub fn new(text: &'a str, numbering: Numbering, form: Option<Form>) -> Self {
        let sheet = svg::read(text, numbering).filter(|_| matches!(form, None | Some(Form::Grid)));
        let figures = Figures::new(text, numbering, form);
        Self { figures, sheet: sheet.map(Vec::into_iter), has_failed: false }
    }

    /// How many lines so far were titles, counts, timings, rules or comments.
    pub fn lines_passed_over(&self) -> usize {
        self.figures.source.queue.passed_over
    }
}

impl Iterator for Placements<'_> {
    type Item = Result<Placement, BoardError>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = match &mut self.sheet {
            _ if self.has_failed => None,
            Some(sheet) => sheet.next(),
            None => self.figures.placement().transpose(),
        };
        self.has_failed |= matches!(next, Some(Err(_)));
        next
    }
}

impl Placement {
    /// Each placement in `text`, as [`Placements::new`] reads them when no form is named.
    pub fn read_all(
        text: &str,
        numbering: Numbering,
    ) -> impl Iterator<Item = Result<Self, BoardError>> {
        Placements::new(text, numbering, None)
    }
}

/// Reads a text that holds exactly one placement.
impl FromStr for Placement {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let placements = Self::read_all(text, Numbering::ZeroBased).take(2);
        let one = <[Self; 1]>::try_from(placements.collect::<Result<Vec<_>, _>>()?);
        one.map(|[only]| only).map_err(|_| unreadable("there is more than one placement"))
    }
}

/// Reads a grid with `Q` for a queen, `x` for a blocked square and `.` for an open one, or a
/// `.param` file of CSPLib's problem 079 (with all its diagonals excluded) or 080.
impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let grid = || Figures::new(text, Numbering::ZeroBased, Some(Form::Grid)).board();
        super::param::read(text).unwrap_or_else(grid)
    }
}

fn fault(line: usize, cause: impl Into<String>) -> BoardError {
    BoardError::Unreadable { line: Some(line), cause: cause.into() }
}

/// A fault of the whole text.
fn unreadable(cause: impl Into<String>) -> BoardError {
    BoardError::Unreadable { line: None, cause: cause.into() }
}

/// A text with two `meanings`, which any of the `forms` would settle.
fn ambiguous(line: usize, meanings: impl Into<String>, forms: &[Form]) -> BoardError {
    BoardError::Ambiguous { line, meanings: meanings.into(), forms: forms.into() }
}
