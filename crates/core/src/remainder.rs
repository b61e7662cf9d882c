//! What is left of a board once its given queens stand, and which symmetries that has.

use queencount_board::Board;

/// The places of the bits that are set, lowest first.
#[inline]
pub fn bits(mut mask: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then_some(mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lowest)
    })
}

/// One of the eight rotations and reflections of a board. It transposes first, and then mirrors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    pub transposes: bool,
    pub mirrors_rows: bool,
    pub mirrors_columns: bool,
}

impl Symmetry {
    pub const TRANSPOSE: Self = Self::numbered(0b100);
    pub const TOP_TO_BOTTOM: Self = Self::numbered(0b010);
    pub const LEFT_TO_RIGHT: Self = Self::numbered(0b001);
    pub const HALF_TURN: Self = Self::numbered(0b011);

    const fn numbered(number: u8) -> Self {
        Self {
            transposes: number & 0b100 != 0,
            mirrors_rows: number & 0b010 != 0,
            mirrors_columns: number & 0b001 != 0,
        }
    }

    /// The seven that move something.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..8).map(Self::numbered)
    }

    /// Where a square, given as row and column, goes on a board of `n`.
    pub fn apply(self, n: usize, [row, column]: [usize; 2]) -> [usize; 2] {
        let [row, column] = if self.transposes { [column, row] } else { [row, column] };
        let mirror = |line, is_mirrored| if is_mirrored { n - 1 - line } else { line };
        [mirror(row, self.mirrors_rows), mirror(column, self.mirrors_columns)]
    }
}

/// The rows and columns that still need a queen, and the squares where one may stand. Each is a
/// mask with bit i for row or column i.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remainder {
    pub free_rows: u64,
    pub free_columns: u64,
    /// For each row, the squares that are neither blocked nor attacked by a given queen.
    pub open: Vec<u64>,
}

impl Remainder {
    pub fn of(board: &Board) -> Self {
        let all = u64::MAX.unbounded_shr(64 - board.size());
        let open = board.blocked_by_row().iter().map(|blocked| all & !blocked).collect();
        let mut remainder = Self { free_rows: all, free_columns: all, open };
        for queen in board.queens() {
            let column = 1 << queen.column;
            remainder.free_rows ^= 1 << queen.row;
            remainder.free_columns ^= column;
            for (row, open) in (0..).zip(&mut remainder.open) {
                let distance = queen.row.abs_diff(row);
                *open &= !(column | column << distance | column >> distance);
            }
            remainder.open[queen.row as usize] = 0;
        }
        remainder
    }

    pub fn size(&self) -> usize {
        self.open.len()
    }

    pub fn image(&self, symmetry: Symmetry) -> Self {
        let n = self.size();
        let mut image = Self { free_rows: 0, free_columns: 0, open: vec![0; n] };
        for row in bits(self.free_rows) {
            for column in bits(self.free_columns) {
                let [to_row, to_column] = symmetry.apply(n, [row, column]);
                image.free_rows |= 1 << to_row;
                image.free_columns |= 1 << to_column;
                image.open[to_row] |= (self.open[row] >> column & 1) << to_column;
            }
        }
        image
    }

    pub fn has(&self, symmetry: Symmetry) -> bool {
        self.image(symmetry) == *self
    }
}
