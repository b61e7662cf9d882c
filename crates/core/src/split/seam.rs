//! Seams: on a board of even size, one table can serve two terms, and then again two.
//!
//! Hold row 0 still, and turn the other rows upside down. They are an odd number, so every square
//! keeps its colour. The colour that has no queen in row 0 is merely mirrored, and keeps its table.
//! For the other colour, it is as if row 0 had been cut off and joined on at the far edge:
//!
//! ```text
//!    row 0   a a a a
//!            b b b b      b b b b
//!            c c c c      c c c c
//!            d d d d      d d d d
//!    row n                a a a a
//! ```
//!
//! So the two terms are counted as one, on a board that is one larger, and in which the queen of
//! row 0 may stand in row n instead. That row is a *seam*. Three tables then do the work of four.
//! Column 0 can be a seam in just the same way.

use super::layout::Layout;
use super::sets::{Lines, Set};

/// Line 0, as a set of even lines.
pub const SEAM: Set = Set::only(0);

/// Which of row 0 and column 0 are seams. A layout with seams leaves its last row and column free
/// for them.
#[derive(Clone, Copy)]
pub struct Seams {
    pub row: bool,
    pub column: bool,
}

impl Seams {
    pub const NONE: Self = Self { row: false, column: false };

    /// Each way in which `set` of these rows can lie on the board.
    pub fn rows(self, rows: &Lines, set: Set) -> impl Iterator<Item = Lines> + use<> {
        rows.with_seam(self.row && rows.parity() == 0 && set.holds(SEAM))
    }

    /// The same for the seed columns.
    pub fn seed_columns(self, columns: &Lines, set: Set) -> impl Iterator<Item = Lines> + use<> {
        columns.with_seam(self.column && set.holds(SEAM))
    }

    /// The boards without seams whose terms add up to those of `layout`.
    pub fn boards(self, layout: &Layout) -> impl Iterator<Item = Layout> {
        self.rows(&layout.even_rows, SEAM).flat_map(move |even_rows| {
            let board = move |seed_columns| Layout { even_rows, seed_columns, ..layout.clone() };
            self.seed_columns(&layout.seed_columns, SEAM).map(board)
        })
    }
}
