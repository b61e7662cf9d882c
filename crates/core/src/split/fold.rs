//! The folded board, on which the colour split counts the solutions that a half turn leaves
//! unchanged.
//!
//! A queen in the upper half stands for itself and its image. The two take a row and its opposite,
//! a column and its opposite, and two diagonals in each direction. So only the upper rows and the
//! left columns are lines here, and a queen sets two bits in each mask of diagonals. It may not
//! stand on a main diagonal, where it would attack its image.
//!
//! ```text
//!    . . . . . . .
//!    . . a . b . .    Both a and b are where row 1 meets the line of column 2.
//!    . . . . . . .
//!    . . . + . . .
//! ```
//!
//! - **On an odd board** those two squares have one colour. The four sets are as on the whole
//!   board, and each queen has two squares to choose from.
//! - **On an even board** one is black and one is white, so any row can fill any column in either
//!   colour. There are no seed columns: the seed rows put their queens on the table columns too. A
//!   mirror swaps the colours, so both colours are counted on the black squares.

use super::layout::{DEAD, Fold, Layout, Masks};
use super::sets::{Lines, Set};

/// Up to this size, the upper half of a board has at most 32 diagonals of one colour and direction
/// on which a queen may stand.
pub const LARGEST_FOLDED: usize = 44;

impl Layout {
    pub fn folded(n: usize) -> Self {
        assert!(n <= LARGEST_FOLDED);
        let half = (1 << (n / 2)) - 1;
        let [even, odd] = [0, 1].map(|parity| Lines::among(half, n, parity));
        let (fold, seed_columns, table_columns) = match n % 2 {
            1 => (Fold::Odd, even, odd),
            _ => (Fold::Even, Lines::of(0..0, n), Lines::of(0..n / 2, n)),
        };
        Self {
            n,
            fold,
            even_rows: even,
            odd_rows: odd,
            seed_columns,
            table_columns,
            open: [u32::MAX; _],
            marked_column: None,
        }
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

    /// Each way in which `rows` fill the seed columns `columns` of an odd folded board, less mirror
    /// images. Mirroring all queens of one colour changes no table, so a seed stands for two.
    pub(super) fn folded_seeds(&self, rows: &[usize], columns: Set) -> Vec<Masks> {
        let mut partials = vec![([0; 2], columns)];
        for (placed, &row) in rows.iter().enumerate() {
            let sides = if placed == 0 { 1 } else { 2 };
            let mut grown = Vec::new();
            for bit in columns.members() {
                for side in 0..sides {
                    let queen = self.masks(row, self.seed_columns.line(bit), side);
                    let fits = |&&(taken, empty): &&(Masks, Set)| {
                        empty.has(bit) && taken[0] & queen[0] | taken[1] & queen[1] == 0
                    };
                    let children = partials.iter().filter(|_| queen[0] != DEAD).filter(fits);
                    grown.extend(children.map(|&(taken, empty)| {
                        ([taken[0] | queen[0], taken[1] | queen[1]], empty ^ Set::only(bit))
                    }));
                }
            }
            partials = grown;
        }
        partials.into_iter().map(|(taken, _)| taken).collect()
    }
}
