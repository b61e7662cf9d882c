//! Draws a board with characters, under and beside the labels of its columns and rows.

use std::fmt;
use std::io::{self, Write};

use super::to_text;
use crate::{Board, Square};

#[derive(Clone, Copy)]
pub(super) struct Marks {
    queen: char,
    blocked: char,
    empty: char,
}

pub(super) const ASCII: Marks = Marks { queen: 'Q', blocked: 'x', empty: '.' };
pub(super) const UNICODE: Marks = Marks { queen: '♛', blocked: '×', empty: '·' };

/// `queens`, `blocked` and the `attacked` queens must be in reading order. Labels count from `base`.
pub(super) fn draw(
    n: u32,
    queens: impl Iterator<Item = Square>,
    blocked: &[Square],
    attacked: &[Square],
    marks: Marks,
    base: u32,
    out: &mut impl Write,
) -> io::Result<()> {
    let (mut queens, mut blocked) = (queens.peekable(), blocked.iter().copied().peekable());
    let width = (n + base).saturating_sub(1).to_string().len();
    write!(out, "{:width$}", "")?;
    (base..base + n).try_for_each(|label| write!(out, " {label:width$}"))?;
    for row in 0..n {
        write!(out, "\n{:width$} ", row + base)?;
        for square in (0..n).map(|column| Square::new(row, column)) {
            let mark = match (queens.next_if_eq(&square), blocked.next_if_eq(&square)) {
                (Some(_), _) => marks.queen,
                (None, Some(_)) => marks.blocked,
                (None, None) => marks.empty,
            };
            let after = match attacked.binary_search(&square) {
                Ok(_) => "!",
                Err(_) if square.column + 1 < n => " ",
                Err(_) => "",
            };
            write!(out, "{mark:>width$}{after}")?;
        }
    }
    writeln!(out)
}

/// Draws the board with labels from 0, `Q` for a given queen, `x` for a blocked square and `.` for
/// an open one. [`str::parse`] reads the drawing back, for any size above 0.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (queens, blocked) = (self.queens().iter().copied(), Vec::from_iter(self.blocked()));
        f.write_str(
            to_text(|out| draw(self.size(), queens, &blocked, &[], ASCII, 0, out)).trim_end(),
        )
    }
}
