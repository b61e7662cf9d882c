//! Finds some solution of a position, or shows that it has none.
//!
//! One full search runs until it has an answer. An unlucky early choice can hold it up for years,
//! even on a board with plenty of solutions. So it alternates with probes, which are short searches
//! that start afresh with other random choices.

use std::ops::ControlFlow;

use super::observer::{Poll, never_stop, polling};
use super::position::{Columns, Moves, Position, ROWS};
use super::with_features;
use crate::{Board, Error, Solution};
use queencount_simd::Instructions;

/// The steps of the shortest probe.
const PROBE_STEPS: u64 = 256;
/// The full search takes this many steps for each step of a probe.
const FULL_SEARCH_SHARE: u64 = 4;
/// This many steps take a few milliseconds.
const STEPS_BETWEEN_POLLS: u64 = 1 << 14;

impl Board {
    /// Some solution, or `None` if there is none. It is the same one each time, and is found far
    /// sooner than [`Board::first`].
    pub fn any(&self) -> Option<Solution> {
        let Ok(solution) = self.any_polled(&mut never_stop);
        solution
    }

    /// As [`Board::any`], and calls `observe` about ten times a second while it searches.
    ///
    /// # Errors
    /// [`Error::Stopped`], once `observe` has returned `Break`.
    pub fn any_observed(
        &self,
        observe: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Option<Solution>, Error> {
        self.any_polled(&mut polling(observe))
    }

    fn any_polled<E>(&self, poll: &mut impl Poll<E>) -> Result<Option<Solution>, E> {
        let (position, mut columns) = Position::of(self);
        let mut decider = Decider::new(Instructions::fastest(), self.size());
        let is_solved = decider.solve(&position, &mut columns, poll)?;
        Ok(is_solved.then(|| Solution::from_bytes(&columns[..self.size() as usize])))
    }
}

pub(super) struct Decider {
    instructions: Instructions,
    full: Search,
    probe: Search,
}

impl Decider {
    pub(super) fn new(instructions: Instructions, n: u32) -> Self {
        Self { instructions, full: Search::new(n, 0), probe: Search::new(n, 1) }
    }

    /// Whether `position` has a solution. If so, its empty rows are filled in `columns`.
    pub(super) fn solve<E>(
        &mut self,
        position: &Position,
        columns: &mut Columns,
        poll: &mut impl Poll<E>,
    ) -> Result<bool, E> {
        if position.rows().is_empty() {
            return Ok(true);
        }
        self.full.start(position);
        let mut turn = 0_u64;
        loop {
            turn += 1;
            // Each length of probe is tried half as often as the one before.
            let steps = PROBE_STEPS << turn.trailing_zeros();
            let full_steps = steps * FULL_SEARCH_SHARE;
            if let Some(is_solved) = self.full.run(self.instructions, full_steps, columns, poll)? {
                return Ok(is_solved);
            }
            self.probe.start(position);
            if let Some(is_solved) = self.probe.run(self.instructions, steps, columns, poll)? {
                return Ok(is_solved);
            }
        }
    }
}

/// Backtracking that can pause. It fills the row or column with the fewest open squares next, and
/// tries those squares in a random order.
struct Search {
    n: u32,
    /// Each position on the path, with the moves that it has yet to try.
    path: Vec<(Position, Moves)>,
    depth: usize,
    columns: Columns,
    random: fastrand::Rng,
}

impl Search {
    fn new(n: u32, seed: u64) -> Self {
        let path = vec![(Position::FULL, Moves::default()); n as usize + 1];
        Self { n, path, depth: 0, columns: [0; ROWS], random: fastrand::Rng::with_seed(seed) }
    }

    fn start(&mut self, position: &Position) {
        self.path[0] = (position.clone(), position.tightest_line());
        self.depth = 0;
    }

    /// As [`Decider::solve`], or `None` if `steps` were too few.
    fn run<E>(
        &mut self,
        instructions: Instructions,
        mut steps: u64,
        to: &mut Columns,
        poll: &mut impl Poll<E>,
    ) -> Result<Option<bool>, E> {
        let mut is_solved = None;
        while steps > 0 && is_solved.is_none() {
            poll()?;
            let stretch = steps.min(STEPS_BETWEEN_POLLS);
            steps -= stretch;
            is_solved = with_features!(instructions, self.take_steps(stretch));
        }
        if is_solved == Some(true) {
            for &row in self.path[0].0.rows() {
                to[usize::from(row)] = self.columns[usize::from(row)];
            }
        }
        Ok(is_solved)
    }

    #[inline(always)]
    fn take_steps(&mut self, steps: u64) -> Option<bool> {
        for _ in 0..steps {
            let [(position, moves), (child, child_moves), ..] = &mut self.path[self.depth..] else {
                unreachable!("the path has room for a full board")
            };
            let Some(queen) = moves.take_from(self.random.u32(..self.n)) else {
                if self.depth == 0 {
                    return Some(false);
                }
                self.depth -= 1;
                continue;
            };
            self.columns[usize::from(position.rows()[queen.index])] = queen.column;
            position.play(queen, child);
            if child.rows().is_empty() {
                return Some(true);
            }
            *child_moves = child.tightest_line();
            self.depth += usize::from(child_moves.len() > 0);
        }
        None
    }
}
