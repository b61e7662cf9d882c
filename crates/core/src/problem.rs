//! What is counted: a board, and a question about it.

use std::fmt;
use std::str::FromStr;

use queencount_board::{Board, Error, MAX_N};
use queencount_simd::names::{self, UnknownName};

use crate::split::fold::LARGEST_FOLDED;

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

    /// The largest plain board about which it can be asked.
    pub fn largest_size(self) -> u32 {
        match self {
            Self::HalfTurn => LARGEST_FOLDED as u32,
            Self::QuarterTurn => 75,
            _ => MAX_N,
        }
    }

    /// Whether it counts only the solutions that a half or a quarter turn leaves unchanged.
    pub fn is_of_a_turn(self) -> bool {
        matches!(self, Self::HalfTurn | Self::QuarterTurn)
    }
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
    size: u32,
    /// There is none for a plain board that is larger than a [`Board`] can be.
    board: Option<Board>,
    question: Question,
}

impl Problem {
    /// Asks `question` about `board`.
    ///
    /// # Errors
    /// [`Error::TooLarge`] for a plain board above [`Question::largest_size`].
    /// [`Error::Unsupported`] for a question about symmetry on a board that has queens or blocked
    /// squares.
    pub fn new(board: Board, question: Question) -> Result<Self, Error> {
        if board.is_plain() {
            return Self::plain(board.size(), question);
        }
        if question.is_of_a_turn() || question == Question::ByClass {
            return Err(Error::Unsupported(format!(
                "a {question} count needs a plain board: queens and blocked squares break its \
                 symmetries"
            )));
        }
        Ok(Self { size: board.size(), board: Some(board), question })
    }

    /// Asks `question` about the plain board of `n` by `n`.
    ///
    /// # Errors
    /// [`Error::TooLarge`] above [`Question::largest_size`].
    pub fn plain(n: u32, question: Question) -> Result<Self, Error> {
        if n > question.largest_size() {
            return Err(Error::TooLarge { n, largest: question.largest_size() });
        }
        Ok(Self { size: n, board: Board::new(n).ok(), question })
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// Whether the board has no queen and no blocked square.
    pub fn is_plain(&self) -> bool {
        self.constraints().is_none()
    }

    /// The board with its queens and blocked squares, unless it is plain.
    pub fn constraints(&self) -> Option<&Board> {
        self.board.as_ref().filter(|board| !board.is_plain())
    }

    /// The board, for any question but the quarter turn, whose size a [`Board`] may not hold.
    pub(crate) fn board(&self) -> &Board {
        self.board.as_ref().expect("only the quarter turn is counted on larger boards")
    }

    /// The question.
    pub fn question(&self) -> Question {
        self.question
    }
}

/// A few words for messages, such as `n = 24 with 2 queens (by-column)`.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "n = {}", self.size)?;
        let given = self.constraints().into_iter().flat_map(|board| {
            [(board.queens().len(), "queen"), (board.blocked().count(), "blocked square")]
        });
        let given = given.filter(|&(count, _)| count > 0);
        for (word, (count, noun)) in ["with", "and"].into_iter().zip(given) {
            write!(f, " {word} {count} {noun}{}", if count == 1 { "" } else { "s" })?;
        }
        match self.question {
            Question::Total => Ok(()),
            question => write!(f, " ({question})"),
        }
    }
}
