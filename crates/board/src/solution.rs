//! A solution, its symmetries, and the formula that builds one of any size.

use std::fmt;

use super::{Error, Square};

/// The largest board for which a solution is built, or a [`Placement`](super::Placement) checked.
pub const MAX_PLACEMENT_N: u32 = 10_000_000;

/// Queens of which none attacks another, one in each row. Solutions of a size compare in
/// lexicographic order, and display as `1 3 0 2`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution(Vec<u32>);

impl Solution {
    /// Builds a solution by a formula, in linear time. Sizes 2 and 3 have none.
    ///
    /// ```
    /// let solution = queencount_board::Solution::construct(6)?.unwrap();
    /// assert_eq!(solution.to_string(), "1 3 5 0 2 4");
    /// # Ok::<(), queencount_board::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::TooLarge`] above [`MAX_PLACEMENT_N`].
    pub fn construct(n: u32) -> Result<Option<Self>, Error> {
        if n > MAX_PLACEMENT_N {
            return Err(Error::TooLarge { n, largest: MAX_PLACEMENT_N });
        }
        if n == 2 || n == 3 {
            return Ok(None);
        }
        // The queens form two staircases of knight's moves, on the odd and on the even columns. If
        // n mod 6 is 2 or 3, two of them would share a diagonal, so a few queens are moved.
        let mut columns = Vec::with_capacity(n as usize);
        columns.extend((1..n).step_by(2).chain((0..n).step_by(2)));
        let (odd, even) = columns.split_at_mut(n as usize / 2);
        match n % 6 {
            2 => {
                even.swap(0, 1);
                even[2..].rotate_left(1);
            }
            3 => {
                odd.rotate_left(1);
                even.rotate_left(2);
            }
            _ => {}
        }
        Ok(Some(Self(columns)))
    }

    /// For the other crates' searches, which vouch that no two of these queens attack each other.
    #[doc(hidden)]
    pub fn from_search(columns: Vec<u32>) -> Self {
        Self(columns)
    }

    pub(crate) fn from_bytes(columns: &[u8]) -> Self {
        Self(columns.iter().map(|&column| column.into()).collect())
    }

    /// Entry i is the queen's column in row i, from 0. Read as the queen's row in column i, it is
    /// the transposed solution.
    pub fn columns(&self) -> &[u32] {
        &self.0
    }

    pub(crate) fn queens(&self) -> impl Iterator<Item = Square> {
        (0..).zip(&self.0).map(|(row, &column)| Square::new(row, column))
    }

    /// A solution and its rotations and reflections form a class. This returns the number of
    /// solutions in the class if this one is its first in lexicographic order, and otherwise `None`.
    ///
    /// ```
    /// let solutions = queencount_board::Board::new(5)?.solutions();
    /// let sizes: Vec<u32> = solutions.filter_map(|one| one.class_size_if_first()).collect();
    /// assert_eq!(sizes, [8, 2]);
    /// # Ok::<(), queencount_board::Error>(())
    /// ```
    pub fn class_size_if_first(&self) -> Option<u32> {
        let (columns, n) = (&self.0, self.0.len());
        let mut transposed = vec![0; n];
        (0..).zip(columns).for_each(|(row, &column)| transposed[column as usize] = row);
        let mut unchanged = 0;
        for symmetry in 0..8 {
            let source = if symmetry & 1 == 0 { columns } else { &transposed };
            let image = (0..n).map(|row| {
                let column = source[if symmetry & 2 == 0 { row } else { n - 1 - row }];
                if symmetry & 4 == 0 { column } else { n as u32 - 1 - column }
            });
            let order = image.cmp(columns.iter().copied());
            if order.is_lt() {
                return None;
            }
            unchanged += u32::from(order.is_eq());
        }
        Some(8 / unchanged)
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, rest)) = self.0.split_first() else { return Ok(()) };
        write!(f, "{first}")?;
        rest.iter().try_for_each(|column| write!(f, " {column}"))
    }
}
