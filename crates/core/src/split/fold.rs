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
//!   colour. There are no seed columns: all rows put their queens on the table columns. A
//!   mirror swaps the colours, so both colours are counted on the black squares.

use super::job::{Job, RowRun};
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

impl Job {
    /// The job of an even folded board, less the sets that are too central to hold black's queens.
    ///
    /// Measure from the centre. A queen at (x, y) takes the diagonals |x + y| and |x - y|, whose
    /// squares add up to 2x² + 2y². Those of k queens are 2k distinct whole numbers above zero.
    pub(super) fn without_crowded_sets(mut self, layout: &Layout) -> Self {
        let Layout { even_rows: even, odd_rows: odd, table_columns: columns, .. } = layout;
        let spread = |lines: &Lines, set: Set| -> usize {
            set.members().map(|bit| (layout.n - 1).abs_diff(2 * lines.line(bit)).pow(2)).sum()
        };
        let widest = |runs: &[RowRun], lines, flip| {
            let sets = runs.iter().flat_map(RowRun::sets);
            sets.map(|set| spread(lines, set ^ flip)).max().unwrap_or(0)
        };
        let of_re = widest(&self.runs.white, even, even.all());
        let of_ro = widest(&self.runs.black, odd, Set::EMPTY);
        let of_co = self.columns.iter().map(|it| spread(columns, it.0)).max().unwrap_or(0);
        let needed: usize = (1..=2 * self.columns[0].0.len()).map(|it| 2 * it * it).sum();
        // The widest sets stay in any case, since a job must have a term.
        let slack = (of_re + of_ro + of_co).saturating_sub(needed);
        self.columns.retain(|it| spread(columns, it.0) + slack >= of_co);
        for run in &mut self.runs.black {
            let kept = run.sets().into_iter().filter(|&ro| spread(odd, ro) + slack >= of_ro);
            *run = RowRun::Sets(kept.collect());
        }
        self
    }
}
