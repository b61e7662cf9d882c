//! The ways in which work on a board can fail.

use std::fmt;

use super::text::Form;
use super::{Conflict, Numbering, Square};
use crate::error::Error;

/// Why a board cannot be set up, read, searched or counted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BoardError {
    /// The board is too large for what was asked.
    #[non_exhaustive]
    TooLarge {
        /// Its size.
        n: u32,
        /// The limit.
        largest: u32,
    },
    /// The search for the first solution would take too long.
    #[non_exhaustive]
    TooSlow {
        /// The board's size.
        n: u32,
        /// The limit.
        largest: u32,
    },
    /// A square is outside the board.
    #[non_exhaustive]
    OffBoard {
        /// The square.
        square: Square,
        /// The board's size.
        n: u32,
    },
    /// A square is given as a queen's and as blocked.
    QueenOnBlock(Square),
    /// Two given queens attack each other.
    Attack(Conflict),
    /// The text can be read in two ways.
    #[non_exhaustive]
    Ambiguous {
        /// The line at fault, from 1.
        line: usize,
        /// Both readings, in words.
        meanings: String,
        /// The forms that would settle it if one were named.
        forms: Vec<Form>,
    },
    /// The text is malformed.
    #[non_exhaustive]
    Unreadable {
        /// The line at fault, from 1, if it is a single one.
        line: Option<usize>,
        /// What is wrong.
        cause: String,
    },
    /// The total Q cannot be right: 8 does not divide Q + H + 2T, or another value is published.
    #[non_exhaustive]
    WrongTotal {
        /// The board's size.
        n: u32,
        /// Q, as given.
        total: u128,
        /// H, the solutions that a half turn leaves alone.
        half: u128,
        /// T, the solutions that a quarter turn leaves alone.
        quarter: u128,
    },
    /// A table does not have one count for each square of the board.
    #[non_exhaustive]
    WrongShape {
        /// The board's size.
        n: u32,
    },
    /// The observer of a search asked to stop.
    Stopped,
    /// A count failed.
    Count(Error),
}

impl BoardError {
    /// The message, with squares named by `numbering`. `Display` counts from 0.
    pub fn describe(&self, numbering: Numbering) -> String {
        match self {
            Self::TooLarge { n, largest } => {
                format!("size {n} is too large: the largest is {largest}")
            }
            Self::TooSlow { n, largest } => format!(
                "the search for the first solution of size {n} is too slow: the largest is {largest}"
            ),
            Self::OffBoard { square, n } => format!(
                "{} is off the board of {n} by {n}, whose first square is {}",
                numbering.name(*square),
                numbering.name(Square::new(0, 0))
            ),
            Self::QueenOnBlock(square) => {
                format!("the queen at {} stands on a blocked square", numbering.name(*square))
            }
            Self::Attack(conflict) => conflict.describe(numbering),
            Self::Ambiguous { line, meanings, .. } => format!("line {line}: {meanings}"),
            Self::Unreadable { line: Some(line), cause } => format!("line {line}: {cause}"),
            Self::Unreadable { line: None, cause } => cause.clone(),
            Self::WrongTotal { n, total, half, quarter }
                if (total % 8 + half + 2 * quarter).is_multiple_of(8) =>
            {
                format!(
                    "the total for n = {n} is wrong: that board does not have {total} solutions"
                )
            }
            Self::WrongTotal { n, total, half, quarter } => format!(
                "the total for n = {n} is wrong: 8 does not divide \
                 Q + H + 2T = {total} + {half} + 2 * {quarter}"
            ),
            Self::WrongShape { n } => format!("the table must have {n} rows of {n} counts"),
            Self::Stopped => "the search was stopped".into(),
            Self::Count(error) => error.to_string(),
        }
    }
}

impl fmt::Display for BoardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(Numbering::ZeroBased))
    }
}

impl std::error::Error for BoardError {}

impl From<Error> for BoardError {
    fn from(error: Error) -> Self {
        Self::Count(error)
    }
}
