//! Positions that a rotation of the board leaves unchanged.
//!
//! In a symmetric solution, each queen brings its images under the rotation. The searches start
//! from a symmetric position, and add those images after each move. The open squares then stay
//! symmetric, so the images of an open square are always open too.

use super::position::{Columns, Position};
use crate::{Board, Error, Square};

/// A rotation of the board that may leave a solution unchanged. No reflection does, above n = 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// By 180 degrees.
    Half,
    /// By 90 degrees.
    Quarter,
}

impl Turn {
    /// How many of these turns make a whole one.
    pub(super) fn order(self) -> usize {
        match self {
            Self::Half => 2,
            Self::Quarter => 4,
        }
    }

    /// The other squares that this rotation takes `square` to.
    fn images(self, n: u32, Square { row, column }: Square) -> impl Iterator<Item = Square> {
        let (far_row, far_column) = (n - 1 - row, n - 1 - column);
        let images = [(far_row, far_column), (column, far_row), (far_column, row)];
        images.into_iter().take(self.order() - 1).map(|(row, column)| Square::new(row, column))
    }

    /// A symmetric board with the same symmetric solutions as `board`, which must have no queen and
    /// an open centre. No open square of it attacks its own images.
    pub(super) fn restrict(self, board: &Board) -> Result<Board, Error> {
        let n = board.size();
        let mut images = board.blocked().flat_map(|square| self.images(n, square));
        let board = images.try_fold(board.clone(), Board::with_block)?;
        if n % 2 == 1 {
            // Anywhere else in the middle row, a queen would attack its image.
            return board.with_queen(Square::new(n / 2, n / 2));
        }
        let mut long_diagonals =
            (0..n).flat_map(|row| [Square::new(row, row), Square::new(row, n - 1 - row)]);
        long_diagonals.try_fold(board, Board::with_block)
    }

    /// Whether `n` queens can be split into sets of images, with at most one left for the centre.
    pub(super) fn suits(self, n: u32) -> bool {
        n as usize % self.order() <= 1
    }

    /// Adds the images of the queen that was last put on `position`.
    pub(super) fn add_images(
        self,
        n: u32,
        queen: Square,
        position: &mut Position,
        columns: &mut Columns,
    ) {
        self.images(n, queen).for_each(|image| position.add(image, columns));
    }
}
