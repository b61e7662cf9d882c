//! Finds some solution of a position, or shows that it has none.
//!
//! One full search runs until it has an answer. An unlucky early choice can hold it up for years,
//! even on a board with plenty of solutions. So it alternates with probes, which are short searches
//! that start afresh with other random choices. A position that holds a search up is also tested by
//! [matching](super::matching), which would cost too much at every step.

use std::ops::ControlFlow;

use super::matching::has_enough_lines;
use super::observer::{Observer, unobserved};
use super::position::{Columns, Moves, Position, ROWS};
use super::symmetry::Turn;
use super::with_features;
use crate::{Board, Error, Solution};
use queencount_simd::Instructions;

/// The steps of the shortest probe.
const PROBE_STEPS: u64 = 256;
/// The full search takes this many steps for each step of a probe.
const FULL_SEARCH_SHARE: u64 = 4;
/// These steps take some dozens of times as long as the matchings of one position.
const STEPS_BETWEEN_MATCHINGS: u64 = 1024;

impl Board {
    /// Some solution, or `None` if there is none. It is the same one each time, and is found far
    /// sooner than [`Board::first`].
    pub fn any(&self) -> Option<Solution> {
        unobserved(|observe| self.any_observed(observe))
    }

    /// As [`Board::any`], and calls `observe` many times a second while it searches.
    ///
    /// # Errors
    /// [`Error::Stopped`], once `observe` has returned `Break`.
    pub fn any_observed(
        &self,
        mut observe: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Option<Solution>, Error> {
        let (position, mut columns) = Position::of(self);
        let mut decider = Decider::new(Instructions::fastest(), self.size(), None);
        let is_solved =
            decider.solve(&position, &mut columns, &mut Observer::new(&mut |_| observe()))?;
        Ok(is_solved.then(|| Solution::from_bytes(&columns[..self.size() as usize])))
    }
}

pub(super) struct Decider {
    instructions: Instructions,
    full: Backtracker,
    probe: Backtracker,
}

impl Decider {
    /// With a `symmetry`, only the solutions that have it count.
    pub(super) fn new(instructions: Instructions, n: u32, symmetry: Option<Turn>) -> Self {
        let [full, probe] = [0, 1].map(|seed| Backtracker::new(n, symmetry, seed));
        Self { instructions, full, probe }
    }

    /// Whether `position` has a solution. If so, its empty rows are filled in `columns`.
    pub(super) fn solve(
        &mut self,
        position: &Position,
        columns: &mut Columns,
        observer: &mut Observer,
    ) -> Result<bool, Error> {
        if position.rows().is_empty() {
            return Ok(true);
        }
        self.full.start(position);
        let mut round = 0_u64;
        loop {
            round += 1;
            // Each length of probe is tried half as often as the one before.
            let steps = PROBE_STEPS << round.trailing_zeros();
            let full_steps = steps * FULL_SEARCH_SHARE;
            if let Some(is_solved) =
                self.full.run(self.instructions, full_steps, columns, observer)?
            {
                return Ok(is_solved);
            }
            self.probe.start(position);
            if let Some(is_solved) = self.probe.run(self.instructions, steps, columns, observer)? {
                return Ok(is_solved);
            }
        }
    }
}

/// Backtracking that can pause. It fills the row or column with the fewest open squares next, and
/// tries those squares in a random order.
struct Backtracker {
    n: u32,
    symmetry: Option<Turn>,
    /// Each position on the path, with the moves that it has yet to try.
    path: Vec<(Position, Moves)>,
    depth: usize,
    /// This many positions at the start of the path are known to have enough lines.
    matched: usize,
    columns: Columns,
    random: fastrand::Rng,
}

impl Backtracker {
    fn new(n: u32, symmetry: Option<Turn>, seed: u64) -> Self {
        let path = vec![(Position::FULL, Moves::default()); n as usize + 1];
        let random = fastrand::Rng::with_seed(seed);
        Self { n, symmetry, path, depth: 0, matched: 0, columns: [0; ROWS], random }
    }

    fn start(&mut self, position: &Position) {
        self.path[0] = (position.clone(), position.tightest_line());
        self.depth = 0;
        self.matched = 0;
    }

    /// As [`Decider::solve`], or `None` if `steps` were too few.
    fn run(
        &mut self,
        instructions: Instructions,
        mut steps: u64,
        to: &mut Columns,
        observer: &mut Observer,
    ) -> Result<Option<bool>, Error> {
        let mut is_solved = None;
        while steps > 0 && is_solved.is_none() {
            let stretch = steps.min(STEPS_BETWEEN_MATCHINGS);
            observer.allow(stretch)?;
            steps -= stretch;
            is_solved = with_features!(instructions, self.take_steps(stretch));
            if is_solved.is_none() && stretch == STEPS_BETWEEN_MATCHINGS {
                self.match_next_position();
            }
        }
        if is_solved == Some(true) {
            for &row in self.path[0].0.rows() {
                to[usize::from(row)] = self.columns[usize::from(row)];
            }
        }
        Ok(is_solved)
    }

    /// Tests the first position on the path that is untested, and gives it up if it lacks lines.
    fn match_next_position(&mut self) {
        if self.matched > self.depth {
            return;
        }
        let (position, moves) = &mut self.path[self.matched];
        if has_enough_lines(position) {
            self.matched += 1;
        } else {
            *moves = Moves::default();
            self.depth = self.matched;
        }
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
                self.matched = self.matched.min(self.depth);
                self.depth -= 1;
                continue;
            };
            let square = position.square(queen);
            self.columns[square.row as usize] = queen.column;
            position.play(queen, child);
            if let Some(turn) = self.symmetry {
                turn.add_images(self.n, square, child, &mut self.columns);
            }
            if child.rows().is_empty() {
                return Some(true);
            }
            *child_moves = child.tightest_line();
            self.depth += usize::from(child_moves.len() > 0);
        }
        None
    }
}
