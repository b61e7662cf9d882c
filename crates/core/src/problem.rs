//! What is counted: a board, and a question about it.

use std::fmt;
use std::str::FromStr;

use queencount_board::Board;
use queencount_board::{Error, MAX_N};
use queencount_simd::names::{self, UnknownName};

/// What is to be found out about the solutions of a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Question {
    /// How many solutions there are (OEIS A000170).
    #[default]
    Total,
    /// How many have the first row's queen in each column (OEIS A059963).
    ByColumn,
    /// How many have a queen on each square.
    BySquare,
    /// How many are unchanged by a half turn of the board (OEIS A032522).
    HalfTurn,
    /// How many are unchanged by a quarter turn of the board (OEIS A033148).
    QuarterTurn,
    /// How many classes of each size they form under rotation and reflection (OEIS A002562).
    ByClass,
}

impl Question {
    const ALL: [Self; 6] = [
        Self::Total,
        Self::ByColumn,
        Self::BySquare,
        Self::HalfTurn,
        Self::QuarterTurn,
        Self::ByClass,
    ];
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Total => "total",
            Self::ByColumn => "by-column",
            Self::BySquare => "by-square",
            Self::HalfTurn => "half-turn",
            Self::QuarterTurn => "quarter-turn",
            Self::ByClass => "by-class",
        })
    }
}

impl FromStr for Question {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        names::parse("question", text, &Self::ALL)
    }
}

/// A board, and a question about its solutions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    board: Board,
    question: Question,
}

impl Problem {
    /// Asks `question` about `board`.
    ///
    /// # Errors
    /// [`Error::TooLarge`] for a plain board above [`MAX_N`]. [`Error::Unsupported`] for a
    /// question about symmetry on a board that has queens or blocked squares.
    pub fn new(board: Board, question: Question) -> Result<Self, Error> {
        let is_about_symmetry =
            matches!(question, Question::HalfTurn | Question::QuarterTurn | Question::ByClass);
        if board.is_plain() && board.size() > MAX_N {
            return Err(Error::TooLarge { n: board.size(), largest: MAX_N });
        }
        if is_about_symmetry && !board.is_plain() {
            return Err(Error::Unsupported(format!(
                "a {question} count needs a plain board: queens and blocked squares break its \
                 symmetries"
            )));
        }
        Ok(Self { board, question })
    }

    /// Asks `question` about the plain board of `n` by `n`.
    ///
    /// # Errors
    /// [`Error::TooLarge`] above [`MAX_N`].
    pub fn plain(n: u32, question: Question) -> Result<Self, Error> {
        Self::new(Board::new(n).map_err(|_| Error::TooLarge { n, largest: MAX_N })?, question)
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The question.
    pub fn question(&self) -> Question {
        self.question
    }
}

/// A few words for messages, such as `n = 24 with 2 queens (by-column)`.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "n = {}", self.board.size())?;
        let blocked = self.board.blocked_by_row().iter().map(|row| row.count_ones() as usize).sum();
        let given = [(self.board.queens().len(), "queen"), (blocked, "blocked square")];
        let given = given.into_iter().filter(|&(count, _)| count > 0);
        for (word, (count, noun)) in ["with", "and"].into_iter().zip(given) {
            write!(f, " {word} {count} {noun}{}", if count == 1 { "" } else { "s" })?;
        }
        match self.question {
            Question::Total => Ok(()),
            question => write!(f, " ({question})"),
        }
    }
}
