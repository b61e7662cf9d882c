//! Estimates a count, and finds random solutions, by backtracking with dice.
//!
//! A *walk* fills the rows one by one, each time on a random open square, and multiplies its
//! *weight* by the inverse of that pick's probability. If it picked among 4 squares, then 2, then
//! 3, all alike, it stands for 24 walks. So every solution adds exactly 1 to the mean weight,
//! whatever the probabilities are, and the mean weight is the count.
//!
//! That is Knuth's estimate. Three things make it less noisy, and none changes its mean:
//!
//! 1. The *guide* picks a square about as often as solutions use it.
//! 2. In the late rows, a walk whose weight times its *promise* is low is dropped or
//!    made heavier, by lot. One for which that is high is cloned, and the clones share its weight.
//!    This is Grassberger's PERM.
//! 3. The last rows, the *tail*, are counted exactly.
//!
//! A [`Tour`] is one walk from the start, with all its clones. Tours are independent, so their
//! spread gives the error of their mean: see [`Tally`].

mod board;
mod guide;
mod lines;
mod tail;
mod tally;
mod walk;

use fastrand::Rng;
use queencount_board::{Board, Solution};

pub use board::*;
use guide::Guide;
use tail::TAIL_ROWS;
pub use tally::Tally;
use tally::log_sum;
use walk::Walk;

/// A walk that is worth between these shares of its level goes on as it is.
const LEFT_ALONE: std::ops::Range<f64> = 0.5..1.5;
const MOST_COPIES: f64 = 8.0;
/// Bounds the time of a tour where the levels are far too low.
const MOST_CLONES_IN_A_TOUR: usize = 10_000;
/// The levels are found by this many walks, which share so many ways through the early rows.
const LATE_PILOTS: usize = 256;
const EARLY_PILOTS: usize = 16;

/// What one tour found.
pub struct Tour {
    /// The natural logarithm of its estimate of the count.
    pub log_weight: f64,
    /// One of the solutions that it reached, picked in proportion to their weights.
    pub solution: Option<Solution>,
}

/// A board that is ready for tours.
pub struct Sampler {
    start: Walk,
    guide: Guide,
    /// For each step, the logarithm of the worth that earns a walk one copy. There is none where
    /// walks are neither dropped nor cloned.
    levels: Vec<Option<f64>>,
}

impl Sampler {
    /// Takes about a second for the largest board, and milliseconds up to size 100.
    pub fn new(board: &SampledBoard) -> Self {
        let mut start = Walk::new(board.size() as usize);
        for square in board.board().into_iter().flat_map(Board::blocked) {
            start.close(square.row as usize, square.column as usize);
        }
        for queen in board.board().into_iter().flat_map(Board::queens) {
            start.close_row(queen.row as usize);
            start.place(queen.row as usize, queen.column as usize);
        }
        let mut sampler = Self { guide: Guide::new(&start), start, levels: Vec::new() };
        sampler.levels = sampler.find_levels();
        sampler
    }

    /// The same `seed` and `number` give the same tour, and any others an independent one.
    pub fn tour(&self, seed: u64, number: u64) -> Tour {
        let mix = |value: u64| Rng::with_seed(value).u64(..);
        let dice = &mut Rng::with_seed(mix(mix(seed) ^ mix(number).rotate_left(32)));
        let mut tour = Tour { log_weight: f64::NEG_INFINITY, solution: None };
        let mut walks = vec![(0, self.start.clone())];
        let (mut clones, mut odds) = (0, Vec::new());
        while let Some((step, mut walk)) = walks.pop() {
            if step == self.steps() {
                self.finish(walk, &mut tour, dice);
                continue;
            }
            let most = if clones < MOST_CLONES_IN_A_TOUR { MOST_COPIES } else { 1.0 };
            let copies = self.copies(step, &mut walk, most, dice);
            clones += copies.saturating_sub(1);
            self.advance(step, walk, copies, dice, &mut odds, |next| walks.push((step + 1, next)));
        }
        tour
    }

    /// The number of rows that are filled by dice.
    fn steps(&self) -> usize {
        self.start.empty_rows.len().saturating_sub(TAIL_ROWS)
    }

    /// How many copies of `walk` go on, up to `most`.
    fn copies(&self, step: usize, walk: &mut Walk, most: f64, dice: &mut Rng) -> usize {
        let Some(level) = self.levels[step] else { return 1 };
        let share = (walk.log_worth() - level).exp().min(most);
        if LEFT_ALONE.contains(&share) { 1 } else { walk.split(share, dice) }
    }

    /// Fills the next row in each copy of `walk`. The picks are evenly spaced over the odds,
    /// so that copies go different ways, and copies that still pick one square are merged.
    fn advance(
        &self,
        step: usize,
        mut walk: Walk,
        mut copies: usize,
        dice: &mut Rng,
        odds: &mut Vec<(usize, f64)>,
        mut go_on: impl FnMut(Walk),
    ) {
        if copies == 0 {
            return;
        }
        let row = walk.next_row();
        odds.clear();
        odds.extend(walk.open_columns(row).map(|it| (it, self.guide.odds(step, &walk, row, it))));
        walk.close_row(row);
        let total: f64 = odds.iter().map(|&(_, odds)| odds).sum();
        let spacing = total / copies as f64;
        let mut to_next_pick = dice.f64() * spacing;
        for &(column, odds) in odds.iter() {
            to_next_pick -= odds;
            if to_next_pick >= 0.0 {
                continue;
            }
            let picks = (-to_next_pick / spacing).ceil();
            to_next_pick += picks * spacing;
            copies = copies.saturating_sub(picks as usize);
            let with_queen = |mut walk: Walk| {
                walk.log_weight += (picks * total / odds).ln();
                walk.place(row, column);
                walk
            };
            if copies == 0 {
                return go_on(with_queen(walk));
            }
            go_on(with_queen(walk.clone()));
        }
    }

    /// Adds the completions of `walk` to `tour`.
    fn finish(&self, mut walk: Walk, tour: &mut Tour, dice: &mut Rng) {
        let completions = tail::complete(&mut walk, dice);
        if completions > 0 {
            let log_weight = walk.log_weight + (completions as f64).ln();
            tour.log_weight = log_sum(tour.log_weight, log_weight);
            if dice.f64() < (log_weight - tour.log_weight).exp() {
                tour.solution = Some(Solution::from_search(walk.columns));
            }
        }
    }

    /// Sends pilot walks down together, and takes their mean worth at each step for its level.
    fn find_levels(&self) -> Vec<Option<f64>> {
        // Late rows are cheap and cause most of the noise, so the levels sink to give them more
        // walks. How many rows are late, and how fast the levels sink, was found by trial.
        let late_rows = 3.0 * (self.start.size() as f64).sqrt();
        let (dice, mut odds) = (&mut Rng::with_seed(0), Vec::new());
        let (mut pilots, mut levels) = (vec![self.start.clone(); EARLY_PILOTS], Vec::new());
        for step in 0..self.steps() {
            let lateness = late_rows / (self.start.empty_rows.len() - step) as f64;
            let log_total = pilots.iter().map(Walk::log_worth).fold(f64::NEG_INFINITY, log_sum);
            let level = log_total - (EARLY_PILOTS as f64).ln() - 2.0 * lateness.ln();
            levels.push((lateness >= 1.0 && level.is_finite()).then_some(level));

            for mut walk in std::mem::take(&mut pilots) {
                let share = LATE_PILOTS as f64 * (walk.log_worth() - log_total).exp();
                let copies = if lateness >= 1.0 { walk.split(share, dice) } else { 1 };
                self.advance(step, walk, copies, dice, &mut odds, |next| pilots.push(next));
            }
        }
        levels
    }
}
