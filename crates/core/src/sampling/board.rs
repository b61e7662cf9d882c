//! The boards that can be sampled.

use queencount_board::{Board, Error};

/// The largest plain board whose count is estimated, or whose solutions are drawn at random.
pub const MAX_SAMPLED_N: u32 = 1000;

/// Any [`Board`], or a plain board up to [`MAX_SAMPLED_N`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SampledBoard {
    size: u32,
    board: Option<Board>,
}

impl SampledBoard {
    /// The plain board of `n` by `n`.
    ///
    /// # Errors
    /// [`Error::TooLarge`] above [`MAX_SAMPLED_N`].
    pub fn plain(n: u32) -> Result<Self, Error> {
        if n > MAX_SAMPLED_N {
            return Err(Error::TooLarge { n, largest: MAX_SAMPLED_N });
        }
        Ok(Self { size: n, board: Board::new(n).ok() })
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// The same board, unless it is too large for a [`Board`].
    pub fn board(&self) -> Option<&Board> {
        self.board.as_ref()
    }

    /// Whether it has no queen and no blocked square.
    pub fn is_plain(&self) -> bool {
        self.board().is_none_or(Board::is_plain)
    }

    /// The number of rows that have no given queen.
    pub fn empty_rows(&self) -> usize {
        self.size as usize - self.board().map_or(0, |board| board.queens().len())
    }
}

impl From<Board> for SampledBoard {
    fn from(board: Board) -> Self {
        Self { size: board.size(), board: Some(board) }
    }
}
