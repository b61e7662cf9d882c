//! Numbers the lines of a board: its rows, then its columns, then its two kinds of diagonals.

use std::ops::Range;

/// The lines of a board of this size.
#[derive(Clone, Copy)]
pub(super) struct Lines(pub(super) usize);

impl Lines {
    pub(super) fn count(self) -> usize {
        6 * self.0
    }

    pub(super) fn columns(self) -> Range<usize> {
        self.0..2 * self.0
    }

    pub(super) fn diagonals(self) -> Range<usize> {
        2 * self.0..6 * self.0
    }

    /// The row, the column and the two diagonals of a square.
    #[inline]
    pub(super) fn through(self, row: usize, column: usize) -> [usize; 4] {
        let n = self.0;
        [row, n + column, 2 * n + row + column, 5 * n - row + column]
    }
}
