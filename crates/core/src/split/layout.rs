//! The board, as the colour split sees it.

use super::sets::{Lines, Set};
use crate::Remainder;
use queencount_board::MAX_N;

/// Whether the board is [folded](super::fold), and if so the parity of its size.
#[derive(Clone, Copy, PartialEq)]
pub enum Fold {
    None,
    Odd,
    Even,
}

/// A value for each colour.
#[derive(Clone, Copy, Debug)]
pub struct PerColour<T> {
    pub black: T,
    pub white: T,
}

impl<T> PerColour<T> {
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> PerColour<U> {
        PerColour { black: change(self.black), white: change(self.white) }
    }

    pub fn zip<U>(self, other: PerColour<U>) -> PerColour<(T, U)> {
        PerColour { black: (self.black, other.black), white: (self.white, other.white) }
    }

    pub fn as_ref(&self) -> PerColour<&T> {
        PerColour { black: &self.black, white: &self.white }
    }
}

/// The diagonals that a placement attacks, as a mask for each direction. The mask of the
/// differences is in reverse, so that in both masks the bits run the same way as the columns.
pub type Masks = [u32; 2];

/// As either mask it attacks every square, so nothing comes of it.
pub const DEAD: u32 = u32::MAX;

/// For each row, a bit for each column where a queen may stand.
pub type OpenSquares = [u32; MAX_N as usize];

/// The rows and columns that need a queen, by parity, and the squares that are open.
#[derive(Clone)]
pub struct Layout {
    /// With [seams](super::seam), it is one more than the size of the board that is counted.
    pub n: usize,
    pub fold: Fold,
    pub even_rows: Lines,
    pub odd_rows: Lines,
    /// The columns of Ce, which the seeds fill. They are the even ones, unless a plan swaps the
    /// two parities of column. That also swaps the names of the colours, and changes nothing else.
    pub seed_columns: Lines,
    /// The other columns: those of Co, by which the tables count.
    pub table_columns: Lines,
    pub open: OpenSquares,
    /// A seed column. If there is one, solutions are counted by the row of its queen.
    pub marked_column: Option<usize>,
}

impl Layout {
    /// `remainder` is of a board up to [`MAX_N`].
    pub fn new(remainder: &Remainder, seed_parity: usize) -> Self {
        let n = remainder.size();
        let rows = |parity| Lines::among(remainder.free_rows, n, parity);
        let columns = |parity| Lines::among(remainder.free_columns, n, parity);
        Self {
            n,
            fold: Fold::None,
            even_rows: rows(0),
            odd_rows: rows(1),
            seed_columns: columns(seed_parity),
            table_columns: columns(1 - seed_parity),
            open: std::array::from_fn(|row| remainder.open.get(row).map_or(0, |&open| open as u32)),
            marked_column: None,
        }
    }

    pub fn plain(n: usize) -> Self {
        let all = (1 << n) - 1;
        Self::new(&Remainder { free_rows: all, free_columns: all, open: vec![all; n] }, 0)
    }

    /// How many queens are still to be placed.
    pub fn queens(&self) -> usize {
        self.even_rows.count() + self.odd_rows.count()
    }

    /// The rows that meet the seed columns in each colour.
    pub fn seed_rows(&self) -> PerColour<&Lines> {
        PerColour { black: &self.even_rows, white: &self.odd_rows }
    }

    /// The rows that meet the table columns in each colour.
    pub fn table_rows(&self) -> PerColour<&Lines> {
        PerColour { black: &self.odd_rows, white: &self.even_rows }
    }

    /// In how many squares a row meets a line.
    pub fn sides(&self) -> usize {
        if self.fold == Fold::Odd { 2 } else { 1 }
    }

    /// The column of one of the squares in which `row` meets `line`.
    #[inline]
    pub fn column(&self, row: usize, line: usize, side: usize) -> usize {
        let is_opposite = if self.fold == Fold::Even { (row + line) % 2 == 1 } else { side == 1 };
        if is_opposite { self.n - 1 - line } else { line }
    }

    /// The numbers that the masks give to the two diagonals through a square.
    #[inline]
    pub fn diagonals(&self, row: usize, column: usize) -> [isize; 2] {
        let [sum, difference] = self.table_columns.diagonals(row, column).map(|it| it as isize);
        // No queen can stand in the corner, and n = 44 needs the bit that this saves.
        [sum - isize::from(self.fold == Fold::Even), difference]
    }

    /// The diagonals that a queen on this square takes. They are [`DEAD`] if none may stand there.
    #[inline]
    pub fn masks(&self, row: usize, line: usize, side: usize) -> Masks {
        let own = |row, column| {
            let [sum, difference] = self.diagonals(row, column);
            [sum, 31 - difference].map(|bit| 1_u32.unbounded_shl(bit as u32))
        };
        let (column, last) = (self.column(row, line, side), self.n - 1);
        if self.fold == Fold::None {
            let is_open = self.open[row] >> column & 1 == 1;
            return if is_open { own(row, column) } else { [DEAD; 2] };
        }
        if row == column || row + column == last {
            return [DEAD; 2];
        }
        let (queen, image) = (own(row, column), own(last - row, last - column));
        [queen[0] | image[0], queen[1] | image[1]]
    }

    /// Whether the marked column is one of this set of seed columns.
    pub fn is_marked_among(&self, set: Set) -> bool {
        self.marked_column.is_some_and(|column| set.has(self.seed_columns.bit_of(column)))
    }

    /// The open squares, if the queen of the marked column has to stand in `row`.
    pub fn open_with_mark_in(&self, row: usize) -> OpenSquares {
        let column = 1 << self.marked_column.expect("a column is marked");
        std::array::from_fn(|i| self.open[i] & if i == row { column } else { !column })
    }
}
