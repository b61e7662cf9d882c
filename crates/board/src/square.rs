//! Squares, the lines that they share, and their names.

use std::fmt;
use std::str::FromStr;

use queencount_simd::names::{self, UnknownName};

/// A square. Rows and columns count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    /// The row, from the top.
    pub row: u32,
    /// The column, from the left.
    pub column: u32,
}

impl Square {
    /// The square in `row` and `column`.
    pub const fn new(row: u32, column: u32) -> Self {
        Self { row, column }
    }
}

/// How people name squares. Only text depends on it: a [`Square`] always counts from 0.
///
/// It displays and parses as `zero-based`, `one-based` or `chess`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Numbering {
    /// The first square is `(0,0)`.
    #[default]
    ZeroBased,
    /// The first square is `(1,1)`.
    OneBased,
    /// The first square is `a1`, and the next in its row is `b1`.
    Chess,
}

impl Numbering {
    pub(crate) fn first(self) -> u32 {
        u32::from(self != Self::ZeroBased)
    }

    fn row(self, row: u32) -> u64 {
        u64::from(row) + u64::from(self.first())
    }

    fn letter(self, column: u32) -> Option<char> {
        ('a'..='z').nth(column as usize).filter(|_| self == Self::Chess)
    }

    fn column(self, column: u32) -> String {
        self.letter(column).map_or_else(|| self.row(column).to_string(), String::from)
    }

    pub(crate) fn name(self, Square { row, column }: Square) -> String {
        match self.letter(column) {
            Some(letter) => format!("{letter}{}", self.row(row)),
            None => format!("({},{})", self.row(row), self.column(column)),
        }
    }
}

impl fmt::Display for Numbering {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::ZeroBased => "zero-based",
            Self::OneBased => "one-based",
            Self::Chess => "chess",
        })
    }
}

impl FromStr for Numbering {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        names::parse("numbering", text, &[Self::ZeroBased, Self::OneBased, Self::Chess])
    }
}

/// The kinds of line along which a queen attacks. Each displays and parses as its name in lower
/// case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Line {
    /// The row is constant.
    Row,
    /// The column is constant.
    Column,
    /// The row minus the column is constant.
    Diagonal,
    /// The row plus the column is constant.
    Antidiagonal,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Row => "row",
            Self::Column => "column",
            Self::Diagonal => "diagonal",
            Self::Antidiagonal => "antidiagonal",
        })
    }
}

impl FromStr for Line {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        names::parse("line", text, &[Self::Row, Self::Column, Self::Diagonal, Self::Antidiagonal])
    }
}

/// Two queens that attack each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Conflict {
    /// Where they stand.
    pub queens: [Square; 2],
    /// The line that they share.
    pub line: Line,
}

impl Conflict {
    /// A sentence that names the queens and their line.
    pub fn describe(&self, numbering: Numbering) -> String {
        let [Square { row, column }, _] = self.queens;
        let line = match (self.line, numbering) {
            (Line::Row, _) => format!("row {}", numbering.row(row)),
            (Line::Column, _) => format!("column {}", numbering.column(column)),
            (Line::Diagonal | Line::Antidiagonal, Numbering::Chess) => "a diagonal".into(),
            (Line::Diagonal, _) => {
                format!("the diagonal row - column = {}", i64::from(row) - i64::from(column))
            }
            (Line::Antidiagonal, _) => {
                format!(
                    "the diagonal row + column = {}",
                    numbering.row(row) + numbering.row(column)
                )
            }
        };
        let [first, second] = self.queens.map(|queen| numbering.name(queen));
        format!("the queens at {first} and {second} share {line}")
    }
}
