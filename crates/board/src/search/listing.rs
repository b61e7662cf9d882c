//! Solutions in lexicographic order.
//!
//! To keep that order, the search must fill the rows from the top down, and such a search notices
//! dead ends late. So before it enters a large subtree, it asks the [`Decider`], which may fill the
//! rows in any order, whether the subtree holds a solution at all.

use std::fmt;
use std::iter::FusedIterator;
use std::ops::ControlFlow;

use super::decide::Decider;
use super::observer::{Observer, unobserved};
use super::position::{Columns, Moves, Position};
use super::symmetry::Turn;
use super::tail::{Ending, TAIL_ROWS, Tail};
use crate::{Board, Error, Solution};
use queencount_simd::Instructions;

/// A subtree with fewer empty rows than this is searched at once, since asking would cost as much.
const DECIDED_ROWS: usize = TAIL_ROWS + 3;
/// The same limit for a symmetric subtree, in which each move fills two or four rows.
const DECIDED_SYMMETRIC_MOVES: usize = 9;
/// A tail takes about as long as this many steps of the decider.
const STEPS_IN_TAIL: u64 = 256;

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
        Solutions::of(self, None)
    }

    /// The lexicographically first solution (OEIS A141843), or `None` if there is none. On a large
    /// board with few constraints it can take years, so consider [`Board::first_observed`].
    ///
    /// # Errors
    /// None, since nothing can stop it.
    pub fn first(&self) -> Result<Option<Solution>, Error> {
        self.first_observed(|| ControlFlow::Continue(()))
    }

    /// As [`Board::first`], and calls `observe` many times a second while it searches.
    ///
    /// # Errors
    /// [`Error::Stopped`], once `observe` has returned `Break`.
    pub fn first_observed(
        &self,
        mut observe: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Option<Solution>, Error> {
        self.first_with_progress(|_| observe())
    }

    /// As [`Board::first_observed`], and tells `observe` how many of the queens are settled.
    ///
    /// # Errors
    /// [`Error::Stopped`], once `observe` has returned `Break`.
    pub fn first_with_progress(
        &self,
        mut observe: impl FnMut(u32) -> ControlFlow<()>,
    ) -> Result<Option<Solution>, Error> {
        self.solutions().advance(&mut Observer::new(&mut observe))
    }
}

/// The iterator of [`Board::solutions`].
pub struct Solutions {
    n: usize,
    symmetry: Option<Turn>,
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
    /// The solutions of the plain board of `n` by `n` that `turn` leaves unchanged.
    ///
    /// ```
    /// use queencount_board::{Turn, Solutions};
    ///
    /// assert_eq!(Solutions::symmetric(12, Turn::Quarter)?.count(), 8);
    /// # Ok::<(), queencount_board::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Board::new`].
    pub fn symmetric(n: u32, turn: Turn) -> Result<Self, Error> {
        Ok(Self::of(&turn.restrict(&Board::new(n)?)?, Some(turn)))
    }

    /// With a `symmetry`, the board must come from [`Turn::restrict`].
    pub(super) fn of(board: &Board, symmetry: Option<Turn>) -> Self {
        let (root, columns) = Position::of(board);
        let (n, instructions) = (board.size(), Instructions::fastest());
        Self {
            n: n as usize,
            symmetry,
            waiting: symmetry.is_none_or(|turn| turn.suits(n)).then_some(root),
            path: Vec::new(),
            columns,
            witness: None,
            last_rows: Vec::new(),
            endings: Vec::new(),
            decider: Decider::new(instructions, n, symmetry),
            tail: Tail::new(instructions),
        }
    }

    /// As [`Iterator::next`], and calls `observe` many times a second while it searches. After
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
        mut observe: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Option<Solution>, Error> {
        self.advance(&mut Observer::new(&mut |_| observe()))
    }

    fn next_position(&mut self) -> Option<Position> {
        if self.waiting.is_some() {
            return self.waiting.take();
        }
        while let Some((position, moves)) = self.path.last_mut() {
            if let Some(queen) = moves.next() {
                let (square, mut child) = (position.square(queen), position.after(queen));
                self.columns[square.row as usize] = queen.column;
                if let Some(turn) = self.symmetry {
                    turn.add_images(self.n as u32, square, &mut child, &mut self.columns);
                }
                return Some(child);
            }
            self.path.pop();
        }
        None
    }

    /// Whether `position`, which has an empty row, is worth searching.
    fn is_promising(
        &mut self,
        position: &Position,
        observer: &mut Observer,
    ) -> Result<bool, Error> {
        let empty_rows = position.rows().len();
        match self.symmetry {
            None if empty_rows < DECIDED_ROWS => return Ok(true),
            Some(turn) if empty_rows < DECIDED_SYMMETRIC_MOVES * turn.order() => {
                return Ok(position.tightest_line().len() > 0);
            }
            _ => {}
        }
        let filled = ..usize::from(position.rows()[0]);
        if self.witness.is_some_and(|witness| witness[filled] == self.columns[filled]) {
            return Ok(true);
        }
        // The last queen is still on trial.
        observer.settled = (self.n - empty_rows).saturating_sub(1) as u32;
        let outcome = self.decider.solve(position, &mut self.columns, observer);
        match outcome {
            Ok(true) => self.witness = Some(self.columns),
            Ok(false) => {}
            Err(_) => self.waiting = Some(position.clone()),
        }
        outcome
    }

    pub(super) fn advance(&mut self, observer: &mut Observer) -> Result<Option<Solution>, Error> {
        // The tail knows nothing of symmetry, so there it is only given full boards.
        let (tail_rows, steps) = match self.symmetry {
            None => (TAIL_ROWS, STEPS_IN_TAIL),
            Some(turn) => (0, turn.order() as u64),
        };
        loop {
            if let Some(ending) = self.endings.pop() {
                ending.write(&self.last_rows, &mut self.columns);
                return Ok(Some(Solution::from_bytes(&self.columns[..self.n])));
            }
            observer.allow(steps)?;
            let Some(position) = self.next_position() else { return Ok(None) };
            if position.rows().len() <= tail_rows {
                position.rows().clone_into(&mut self.last_rows);
                self.tail.list(&position, &mut self.endings);
                self.endings.sort_unstable_by(|a, b| b.cmp(a));
            } else if self.is_promising(&position, observer)? {
                let moves = position.top_row();
                self.path.push((position, moves));
            }
        }
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        unobserved(|observe| self.next_observed(observe))
    }
}

impl FusedIterator for Solutions {}

impl fmt::Debug for Solutions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions").field("n", &self.n).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Square;

    #[test]
    fn a_search_that_is_stopped_and_resumed_loses_no_solution() {
        let board = Board::new(14).unwrap().with_block(Square::new(5, 5)).unwrap();
        let (mut solutions, mut found, mut stops) = (board.solutions(), Vec::new(), 0);
        let mut stop = |_| ControlFlow::Break(());
        let mut observer = Observer::new(&mut stop);
        while let Some(outcome) = solutions.advance(&mut observer).transpose() {
            outcome.map_or_else(|_| stops += 1, |solution| found.push(solution));
        }
        assert!(stops > 0);
        assert!(board.solutions().eq(found));
    }

    #[test]
    fn a_search_that_is_stopped_while_it_decides_loses_no_solution() {
        let board = Board::new(30).unwrap();
        let (mut solutions, mut calls) = (board.solutions(), 0_u32);
        // The gaps between stops grow, so that every stretch of the search ends in time.
        let mut stop_sometimes = || {
            calls += 1;
            if calls.is_power_of_two() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut attempts = std::iter::repeat_with(|| solutions.next_observed(&mut stop_sometimes));
        assert_eq!(attempts.next(), Some(Err(Error::Stopped)));
        assert_eq!(attempts.find(Result::is_ok), Some(board.first()));
    }
}
