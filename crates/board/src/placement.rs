//! Queens on a board that may or may not be a solution, and the check that tells.

use super::{Conflict, Error, Line, MAX_PLACEMENT_N, Numbering, Square};

/// Queens on a board, to be checked.
///
/// ```
/// use queencount_board::Placement;
///
/// assert!("b1 d2 a3 c4".parse::<Placement>()?.is_solution());
///
/// let placement = Placement::from_columns(&[1, 3, 0, 1])?;
/// let conflict = placement.conflicts().next().unwrap();
/// assert_eq!(
///     conflict.describe(placement.numbering()),
///     "the queens at (0,1) and (3,1) share column 1"
/// );
/// # Ok::<(), queencount_board::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Placement {
    n: u32,
    /// All are on the board.
    queens: Vec<Square>,
    numbering: Numbering,
}

impl Placement {
    /// The placement whose queen in row i stands in column `columns[i]`, from 0.
    ///
    /// # Errors
    /// [`Error::OffBoard`]; [`Error::TooLarge`] above [`MAX_PLACEMENT_N`].
    pub fn from_columns(columns: &[u32]) -> Result<Self, Error> {
        let n = columns.len().try_into().unwrap_or(u32::MAX);
        let queens = (0..n).zip(columns).map(|(row, &column)| Square::new(row, column));
        Self::new(n, queens, Numbering::ZeroBased)
    }

    /// The placement of `queens` on a board of `n` by `n`, whose squares `numbering` names.
    ///
    /// # Errors
    /// As [`Placement::from_columns`].
    pub fn new(
        n: u32,
        queens: impl IntoIterator<Item = Square>,
        numbering: Numbering,
    ) -> Result<Self, Error> {
        if n > MAX_PLACEMENT_N {
            return Err(Error::TooLarge { n, largest: MAX_PLACEMENT_N });
        }
        let queens: Vec<Square> = queens.into_iter().collect();
        queens.iter().try_for_each(|queen| queen.must_be_on(n))?;
        Ok(Self { n, queens, numbering })
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> u32 {
        self.n
    }

    /// Where the queens stand.
    pub fn queens(&self) -> &[Square] {
        &self.queens
    }

    /// How the text that it was read from names squares.
    pub fn numbering(&self) -> Numbering {
        self.numbering
    }

    /// Whether it has as many queens as rows, and none attacks another. Takes linear time.
    pub fn is_solution(&self) -> bool {
        let is_peaceful = || match self.n {
            ..=64 => is_peaceful(&self.queens),
            _ => self.conflicts().next().is_none(),
        };
        self.queens.len() == self.n as usize && is_peaceful()
    }

    /// Whether it is what a program prints that keeps a solution in an array indexed from 1, and
    /// leaves 0 in the array's first entry.
    pub fn is_solution_without_first_entry(&self) -> bool {
        let Some((Square { row: 0, column: 0 }, rest)) = self.queens.split_first() else {
            return false;
        };
        let shift = |queen: &Square| {
            Some(Square::new(queen.row.checked_sub(1)?, queen.column.checked_sub(1)?))
        };
        let queens = rest.iter().map(shift).collect::<Option<_>>().unwrap_or_default();
        rest.len() > 3 && Self { n: self.n - 1, queens, numbering: self.numbering }.is_solution()
    }

    /// Pairs each queen with the one before it on each of its lines. So k queens on a line give
    /// k - 1 conflicts, which name them all in linear time.
    pub fn conflicts(&self) -> impl Iterator<Item = Conflict> {
        conflicts(self.n, &self.queens)
    }
}

impl Square {
    pub(crate) fn must_be_on(self, n: u32) -> Result<(), Error> {
        let is_on = self.row < n && self.column < n;
        if is_on { Ok(()) } else { Err(Error::OffBoard { square: self, n }) }
    }
}

/// Whether no two of `queens` share a line, on a board of up to 64. It needs no table, which
/// matters where placements come by the million.
fn is_peaceful(queens: &[Square]) -> bool {
    let (mut rows, mut columns, mut diagonals, mut antidiagonals) = (0_u64, 0_u64, 0_u128, 0_u128);
    for &Square { row, column } in queens {
        rows |= 1 << row;
        columns |= 1 << column;
        diagonals |= 1 << (63 + row - column);
        antidiagonals |= 1 << (row + column);
    }
    let taken = [rows.into(), columns.into(), diagonals, antidiagonals];
    taken.iter().all(|lines| lines.count_ones() as usize == queens.len())
}

pub(super) fn conflicts(n: u32, queens: &[Square]) -> impl Iterator<Item = Conflict> {
    let n = n as usize;
    // For each row, column and diagonal, this holds the last queen seen on it, counted from 1.
    let mut latest = vec![0_u32; 6 * n];
    let visits = (1..).zip(queens).flat_map(move |(number, &queen)| {
        let (row, column) = (queen.row as usize, queen.column as usize);
        [
            (Line::Row, row),
            (Line::Column, n + column),
            (Line::Diagonal, 3 * n + row - column),
            (Line::Antidiagonal, 4 * n + row + column),
        ]
        .map(|(line, place)| (number, queen, line, place))
    });
    visits.filter_map(move |(number, queen, line, place)| {
        let earlier = std::mem::replace(&mut latest[place], number).checked_sub(1)?;
        Some(Conflict { queens: [queens[earlier as usize], queen], line })
    })
}
