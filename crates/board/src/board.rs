//! A board to complete.

use crate::error::Error;
use crate::placement;
use crate::square::Square;

/// The largest [`Board`].
pub const MAX_BOARD_N: u32 = 64;

/// A board to complete: its size, the queens that stand on it, and the squares that none may use.
///
/// ```
/// use queencount_board::Board;
///
/// let board: Board = ". x . .
///                     . . . .
///                     . . . Q
///                     . . . .".parse()?;
/// assert_eq!(board.first()?.unwrap().columns(), [2, 0, 3, 1]);
/// # Ok::<(), queencount_board::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    /// From the top row down. None attacks another, or stands on a blocked square.
    queens: Vec<Square>,
    /// For each row, a bit per column.
    blocked: Vec<u64>,
}

impl Board {
    /// A plain board of `n` by `n`.
    ///
    /// # Errors
    /// [`Error::TooLarge`] above [`MAX_BOARD_N`].
    pub fn new(n: u32) -> Result<Self, Error> {
        if n > MAX_BOARD_N {
            return Err(Error::TooLarge { n, largest: MAX_BOARD_N });
        }
        Ok(Self { queens: Vec::new(), blocked: vec![0; n as usize] })
    }

    /// Puts a queen on `square`, if none is there.
    ///
    /// # Errors
    /// [`Error::OffBoard`], [`Error::QueenOnBlock`] or [`Error::Attack`].
    pub fn with_queen(mut self, square: Square) -> Result<Self, Error> {
        square.must_be_on(self.size())?;
        if self.is_blocked(square) {
            return Err(Error::QueenOnBlock(square));
        }
        if let Err(place) = self.queens.binary_search(&square) {
            self.queens.insert(place, square);
        }
        let conflict = placement::conflicts(self.size(), &self.queens).next();
        conflict.map_or(Ok(self), |conflict| Err(Error::Attack(conflict)))
    }

    /// Keeps queens off `square`. They still attack across it.
    ///
    /// # Errors
    /// [`Error::OffBoard`] or [`Error::QueenOnBlock`].
    pub fn with_block(mut self, square: Square) -> Result<Self, Error> {
        square.must_be_on(self.size())?;
        if self.queens.contains(&square) {
            return Err(Error::QueenOnBlock(square));
        }
        self.blocked[square.row as usize] |= 1 << square.column;
        Ok(self)
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> u32 {
        self.blocked.len() as u32
    }

    /// Whether it has no queen and no blocked square.
    pub fn is_plain(&self) -> bool {
        self.queens.is_empty() && self.blocked.iter().all(|&row| row == 0)
    }

    /// The given queens, from the top row down.
    pub fn queens(&self) -> &[Square] {
        &self.queens
    }

    /// The blocked squares, row by row from the top left.
    pub fn blocked(&self) -> impl Iterator<Item = Square> {
        let n = self.size();
        let squares = (0..n * n).map(move |place| Square::new(place / n, place % n));
        squares.filter(|&square| self.is_blocked(square))
    }

    /// Whether `square` is blocked. A square that is off the board is not.
    pub fn is_blocked(&self, square: Square) -> bool {
        let row = self.blocked.get(square.row as usize);
        row.is_some_and(|bits| bits.unbounded_shr(square.column) & 1 == 1)
    }

    /// For each row, a bit for each blocked column.
    pub fn blocked_by_row(&self) -> &[u64] {
        &self.blocked
    }
}
