//! One solution from each class under rotation and reflection.

use std::iter::FusedIterator;
use std::ops::ControlFlow;

use super::listing::Solutions;
use super::observer::{Observer, unobserved};
use super::symmetry::Turn;
use crate::{Board, Error, Solution, Square};

/// One solution from each class under rotation and reflection (OEIS A002562), with the number of
/// solutions in its class. Each is the first of its class, and they come in lexicographic order.
///
/// ```
/// let classes = queencount_board::UniqueSolutions::new(5)?;
/// let sizes: Vec<u32> = classes.map(|(_solution, size)| size).collect();
/// assert_eq!(sizes, [8, 2]);
/// # Ok::<(), queencount_board::Error>(())
/// ```
#[derive(Debug)]
pub struct UniqueSolutions(Solutions);

impl UniqueSolutions {
    /// The classes of the plain board of `n` by `n`.
    ///
    /// # Errors
    /// As [`Board::new`].
    pub fn new(n: u32) -> Result<Self, Error> {
        Ok(Self(starting_on_the_left(n)?.solutions()))
    }

    /// Those of the classes whose solutions `turn` leaves unchanged.
    ///
    /// # Errors
    /// As [`Board::new`].
    pub fn symmetric(n: u32, turn: Turn) -> Result<Self, Error> {
        Ok(Self(Solutions::of(&turn.restrict(&starting_on_the_left(n)?)?, Some(turn))))
    }

    /// As [`Solutions::next_observed`].
    ///
    /// # Errors
    /// [`Error::Stopped`], once `observe` has returned `Break`.
    pub fn next_observed(
        &mut self,
        mut observe: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Option<(Solution, u32)>, Error> {
        let mut observe = |_| observe();
        let mut observer = Observer::new(&mut observe);
        while let Some(solution) = self.0.advance(&mut observer)? {
            if let Some(size) = solution.class_size_if_first() {
                return Ok(Some((solution, size)));
            }
        }
        Ok(None)
    }
}

/// A solution that starts in the right half comes after its mirror image, so that half is blocked.
fn starting_on_the_left(n: u32) -> Result<Board, Error> {
    let mut right_half = (n.div_ceil(2)..n).map(|column| Square::new(0, column));
    right_half.try_fold(Board::new(n)?, Board::with_block)
}

impl Iterator for UniqueSolutions {
    type Item = (Solution, u32);

    fn next(&mut self) -> Option<(Solution, u32)> {
        unobserved(|observe| self.next_observed(observe))
    }
}

impl FusedIterator for UniqueSolutions {}
