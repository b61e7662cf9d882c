//! Solutions in lexicographic order.
//!
//! The order forces the search to go from the top row down, which notices a dead end late. So it
//! enters a large subtree only once a search in free order has found a solution there.

use std::fmt;
use std::iter::FusedIterator;

use super::best_instructions;
use super::decide::Decider;
use super::position::{Columns, Moves, Position};
use super::tail::{Ending, TAIL_ROWS, Tail};
use crate::board::{Board, BoardError, Solution};

/// The largest plain board whose first solution [`Board::first`] searches for.
pub const MAX_FIRST_N: u32 = 35;

/// With fewer empty rows than this, walking a subtree costs no more than deciding it.
const DECIDED_ROWS: usize = TAIL_ROWS + 3;

impl Board {
    /// Every solution, in lexicographic order and in constant memory.
    ///
    /// ```
    /// let mut solutions = queencount::Board::new(8)?.solutions();
    /// assert_eq!(solutions.next().unwrap().columns(), [0, 4, 7, 5, 2, 6, 1, 3]);
    /// assert_eq!(solutions.count(), 91);
    /// # Ok::<(), queencount::BoardError>(())
    /// ```
    pub fn solutions(&self) -> Solutions {
        let (root, columns) = Position::of(self);
        let instructions = best_instructions();
        Solutions {
            n: self.size() as usize,
            root: Some(root),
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
    /// [`BoardError::TooSlow`] for a plain board above [`MAX_FIRST_N`].
    pub fn first(&self) -> Result<Option<Solution>, BoardError> {
        if self.is_plain() && self.size() > MAX_FIRST_N {
            return Err(BoardError::TooSlow { n: self.size(), largest: MAX_FIRST_N });
        }
        Ok(self.solutions().next())
    }
}

/// The iterator of [`Board::solutions`].
pub struct Solutions {
    n: usize,
    /// The whole board, until the search starts.
    root: Option<Position>,
    /// Each position on the path, with the moves that it has yet to try.
    path: Vec<(Position, Moves)>,
    columns: Columns,
    /// The solution that the decider found last.
    witness: Option<Columns>,
    last_rows: Vec<u8>,
    /// The ways left to fill `last_rows`, the next at the end.
    endings: Vec<Ending>,
    decider: Decider,
    tail: Tail,
}

impl Solutions {
    fn next_position(&mut self) -> Option<Position> {
        while let Some((position, moves)) = self.path.last_mut() {
            if let Some(queen) = moves.next() {
                self.columns[usize::from(position.rows()[0])] = queen.column;
                return Some(position.after(queen));
            }
            self.path.pop();
        }
        self.root.take()
    }

    fn has_solution(&mut self, position: &Position) -> bool {
        let filled = ..usize::from(position.rows()[0]);
        if self.witness.is_some_and(|witness| witness[filled] == self.columns[filled]) {
            return true;
        }
        let is_solved = self.decider.solve(position, &mut self.columns);
        if is_solved {
            self.witness = Some(self.columns);
        }
        is_solved
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        loop {
            if let Some(ending) = self.endings.pop() {
                ending.write(&self.last_rows, &mut self.columns);
                return Some(Solution::from_bytes(&self.columns[..self.n]));
            }
            let position = self.next_position()?;
            let empty_rows = position.rows().len();
            if empty_rows <= TAIL_ROWS {
                position.rows().clone_into(&mut self.last_rows);
                self.tail.list(&position, &mut self.endings);
                self.endings.sort_unstable_by(|a, b| b.cmp(a));
            } else if empty_rows < DECIDED_ROWS || self.has_solution(&position) {
                let moves = position.top_row();
                self.path.push((position, moves));
            }
        }
    }
}

impl FusedIterator for Solutions {}

impl fmt::Debug for Solutions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions").field("n", &self.n).finish_non_exhaustive()
    }
}
