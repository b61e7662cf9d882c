//! Solutions in lexicographic order.
//!
//! To keep that order, the search must fill the rows from the top down, and such a search notices
//! dead ends late. So before it enters a large subtree, it asks the [`Decider`], which may fill the
//! rows in any order, whether the subtree holds a solution at all.

use std::fmt;
use std::iter::FusedIterator;
use std::ops::ControlFlow;

use super::decide::Decider;
use super::observer::{Poll, never_stop, polling};
use super::position::{Columns, Moves, Position};
use super::tail::{Ending, TAIL_ROWS, Tail};
use crate::{Board, Error, Solution, Square};
use queencount_simd::Instructions;

/// The largest plain board whose first solution [`Board::first`] searches for.
pub const MAX_FIRST_N: u32 = 35;

/// A subtree with fewer empty rows than this is searched at once, since asking would cost as much.
const DECIDED_ROWS: usize = TAIL_ROWS + 3;

impl Board {
    /// Every solution, in lexicographic order and in constant memory.
    ///
    /// ```
    /// let mut solutions = queencount_board::Board::new(8)?.solutions();
    /// assert_eq!(solutions.next().unwrap().columns(), [0, 4, 7, 5, 2, 6, 1, 3]);
    /// assert_eq!(solutions.count(), 91);
    /// # Ok::<(), queencount_board::Error>(())
    /// ```
    pub fn solutions(&self) -> Solutions {
        let (root, columns) = Position::of(self);
        let instructions = Instructions::fastest();
        Solutions {
            n: self.size() as usize,
            waiting: Some(root),
            path: Vec::new(),
            columns,
            witness: None,
            last_rows: Vec::new(),
            endings: Vec::new(),
            decider: Decider::new(instructions, self.size()),
            tail: Tail::new(instructions),
        }
    }

    /// The lexicographically first solution (OEIS A141843), or `None` if there is none.
    ///
    /// # Errors
    /// [`Error::TooSlow`] for a plain board above [`MAX_FIRST_N`].
    pub fn first(&self) -> Result<Option<Solution>, Error> {
        self.first_observed(|| ControlFlow::Continue(()))
    }

    /// As [`Board::first`], and calls `observe` about ten times a second while it searches.
    ///
    /// # Errors
    /// Also [`Error::Stopped`], once `observe` has returned `Break`.
    pub fn first_observed(
        &self,
        observe: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Option<Solution>, Error> {
        if self.is_plain() && self.size() > MAX_FIRST_N {
            return Err(Error::TooSlow { n: self.size(), largest: MAX_FIRST_N });
        }
        self.solutions().next_observed(observe)
    }
}

/// The iterator of [`Board::solutions`].
pub struct Solutions {
    n: usize,
    /// A position to visit before the path goes on: at first the whole board, and later one whose
    /// search was stopped.
    waiting: Option<Position>,
    /// Each position on the path, with the moves that it has yet to try.
    path: Vec<(Position, Moves)>,
    columns: Columns,
    /// The solution that the decider found last. No subtree that holds it needs deciding again.
    witness: Option<Columns>,
    last_rows: Vec<u8>,
    /// The remaining ways to fill `last_rows`, in reverse order, so that the next can be popped.
    endings: Vec<Ending>,
    decider: Decider,
    tail: Tail,
}

impl Solutions {
    /// As [`Iterator::next`], and calls `observe` about ten times a second while it searches. After
    /// a stop, the next call repeats some of the search and loses no solution.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let mut solutions = queencount_board::Board::new(64)?.solutions();
    /// let outcome = solutions.next_observed(|| ControlFlow::Break(()));
    /// assert_eq!(outcome, Err(queencount_board::Error::Stopped));
    /// # Ok::<(), queencount_board::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Stopped`], once `observe` has returned `Break`.
    pub fn next_observed(
        &mut self,
        observe: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Option<Solution>, Error> {
        self.next_polled(&mut polling(observe))
    }

    fn next_position(&mut self) -> Option<Position> {
        if self.waiting.is_some() {
            return self.waiting.take();
        }
        while let Some((position, moves)) = self.path.last_mut() {
            if let Some(queen) = moves.next() {
                self.columns[usize::from(position.rows()[0])] = queen.column;
                return Some(position.after(queen));
            }
            self.path.pop();
        }
        None
    }

    fn has_solution<E>(&mut self, position: &Position, poll: &mut impl Poll<E>) -> Result<bool, E> {
        let filled = ..usize::from(position.rows()[0]);
        if self.witness.is_some_and(|witness| witness[filled] == self.columns[filled]) {
            return Ok(true);
        }
        let outcome = self.decider.solve(position, &mut self.columns, poll);
        match outcome {
            Ok(true) => self.witness = Some(self.columns),
            Ok(false) => {}
            Err(_) => self.waiting = Some(position.clone()),
        }
        outcome
    }

    fn next_polled<E>(&mut self, poll: &mut impl Poll<E>) -> Result<Option<Solution>, E> {
        loop {
            if let Some(ending) = self.endings.pop() {
                ending.write(&self.last_rows, &mut self.columns);
                return Ok(Some(Solution::from_bytes(&self.columns[..self.n])));
            }
            poll()?;
            let Some(position) = self.next_position() else { return Ok(None) };
            let empty_rows = position.rows().len();
            if empty_rows <= TAIL_ROWS {
                position.rows().clone_into(&mut self.last_rows);
                self.tail.list(&position, &mut self.endings);
                self.endings.sort_unstable_by(|a, b| b.cmp(a));
            } else if empty_rows < DECIDED_ROWS || self.has_solution(&position, poll)? {
                let moves = position.top_row();
                self.path.push((position, moves));
            }
        }
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        let Ok(solution) = self.next_polled(&mut never_stop);
        solution
    }
}

impl FusedIterator for Solutions {}

impl fmt::Debug for Solutions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions").field("n", &self.n).finish_non_exhaustive()
    }
}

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
        // A solution that starts in the right half comes after its mirror image.
        let mut right_half = (n.div_ceil(2)..n).map(|column| Square::new(0, column));
        let board = right_half.try_fold(Board::new(n)?, Board::with_block)?;
        Ok(Self(board.solutions()))
    }

    /// As [`Solutions::next_observed`].
    ///
    /// # Errors
    /// [`Error::Stopped`], once `observe` has returned `Break`.
    pub fn next_observed(
        &mut self,
        observe: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Option<(Solution, u32)>, Error> {
        self.next_polled(&mut polling(observe))
    }

    fn next_polled<E>(&mut self, poll: &mut impl Poll<E>) -> Result<Option<(Solution, u32)>, E> {
        while let Some(solution) = self.0.next_polled(poll)? {
            if let Some(size) = solution.class_size_if_first() {
                return Ok(Some((solution, size)));
            }
        }
        Ok(None)
    }
}

impl Iterator for UniqueSolutions {
    type Item = (Solution, u32);

    fn next(&mut self) -> Option<(Solution, u32)> {
        let Ok(class) = self.next_polled(&mut never_stop);
        class
    }
}

impl FusedIterator for UniqueSolutions {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_that_is_stopped_and_resumed_loses_no_solution() {
        let board = Board::new(14).unwrap().with_block(Square::new(5, 5)).unwrap();
        let (mut solutions, mut found, mut stops) = (board.solutions(), Vec::new(), 0);
        // The gaps between stops grow, so that every stretch of the search ends in time.
        let mut polls = 0_u64;
        let mut poll = || {
            polls += 1;
            if polls.isqrt().pow(2) == polls { Err(()) } else { Ok(()) }
        };
        while let Some(outcome) = solutions.next_polled(&mut poll).transpose() {
            outcome.map_or_else(|()| stops += 1, |solution| found.push(solution));
        }
        assert!(stops > 20, "{stops}");
        assert!(board.solutions().eq(found));
    }
}
