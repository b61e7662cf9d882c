//! Reads a text that is all in memory.

use std::str::FromStr;

use super::fault::{Result, fault};
use super::instance;
use super::lines::plain_lines;
use super::reader::PlacementReader;
use crate::{Board, Error, Form, Numbering, Placement};

/// The placements in a text. It ends after its first error, and a text with no placement is one.
///
/// ```
/// use queencount_board::{Numbering, Placements};
///
/// let mut placements = Placements::new("Two\n[1, 3, 0, 2]\n2 0 3 1", Numbering::ZeroBased, None);
/// assert!(placements.all(|placement| placement.is_ok_and(|one| one.is_solution())));
/// assert_eq!(placements.lines_passed_over(), 1);
/// ```
pub struct Placements<'a> {
    lines: std::str::SplitInclusive<'a, [char; 2]>,
    reader: PlacementReader,
}

impl<'a> Placements<'a> {
    /// `numbering` and `form` are as for [`PlacementReader::new`].
    pub fn new(text: &'a str, numbering: Numbering, form: Option<Form>) -> Self {
        Self {
            lines: text.split_inclusive(['\n', '\r']),
            reader: PlacementReader::new(numbering, form),
        }
    }

    /// How many lines so far were titles, counts, timings, rules or comments.
    pub fn lines_passed_over(&self) -> usize {
        self.reader.lines_passed_over()
    }
}

impl Iterator for Placements<'_> {
    type Item = Result<Placement>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(next) = self.reader.pop() {
                return Some(next);
            }
            let Some(line) = self.lines.next() else {
                self.reader.finish();
                return self.reader.pop();
            };
            self.reader.push(line);
        }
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

/// Reads a grid with `Q` for a queen, `x` for a blocked square and `.` for an open one, a `.param`
/// file of CSPLib's problem 079 or 080, the facts of an ASP solver, or a size above a vector with
/// empty rows.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(board) = instance::read(&plain_lines(text)) {
            return board;
        }
        let (grid, blocked) = PlacementReader::grid(text)?;
        let board = blocked.into_iter().try_fold(Self::new(grid.size())?, Self::with_block)?;
        grid.queens().iter().copied().try_fold(board, Self::with_queen)
    }
}
