//! Draws solutions independently, each as likely as any other.
//!
//! Where the solutions are few, they are all listed, and one is picked. Otherwise a tour's solution
//! is accepted with a chance in proportion to the tour's weight. Every solution adds the same to
//! the mean weight, so that too is uniform, but for the tours whose chance would be above 1.

use std::ops::ControlFlow::{self, Continue};

use fastrand::Rng;
use queencount_board::{Board, Error, Solution, Solutions};
use queencount_core::sampling::{SampledBoard, Tally};

use super::tours::Tours;
use crate::run::counter::Counter;

/// With up to this many queens to place, the solutions are listed at once.
const MOST_QUEENS_LISTED: usize = 12;
/// With more, they are listed if this many tours suggest that they are few.
const TOURS_BEFORE_LISTING: u64 = 50_000;
const MOST_SOLUTIONS_LISTED: usize = 100_000;
/// A tour is sure to be accepted if it is this many times as heavy as is typical.
const HEADROOM: f64 = 16.0;

impl Counter {
    /// An endless series of random solutions, or an empty one if `board` has no solution. One
    /// `seed` gives the same series with any number of threads.
    ///
    /// ```
    /// use queencount::{Counter, SampledBoard};
    ///
    /// let mut solutions = Counter::new().random_solutions(&SampledBoard::plain(100)?, 1)?;
    /// assert_eq!(solutions.next().unwrap().columns().len(), 100);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::ThreadsRefused`].
    pub fn random_solutions(
        &self,
        board: &SampledBoard,
        seed: u64,
    ) -> Result<RandomSolutions, Error> {
        let mut solutions = RandomSolutions {
            board: board.board().cloned(),
            source: Source::Tours,
            tours: Tours::new(board, seed, self.threads())?,
            tally: Tally::default(),
            dice: Rng::with_seed(seed),
        };
        if board.empty_rows() <= MOST_QUEENS_LISTED {
            solutions.start_listing();
        }
        Ok(solutions)
    }
}

/// The iterator of [`Counter::random_solutions`].
pub struct RandomSolutions {
    board: Option<Board>,
    source: Source,
    tours: Tours,
    tally: Tally,
    dice: Rng,
}

enum Source {
    Tours,
    Listing { rest: Box<Solutions>, found: Vec<Solution> },
    List(Vec<Solution>),
}

impl RandomSolutions {
    /// As [`Iterator::next`], and calls `observe` at least ten times a second while it searches.
    /// A stop does not change the series.
    ///
    /// # Errors
    /// [`Error::Stopped`], once `observe` has returned `Break`.
    pub fn next_observed(
        &mut self,
        mut observe: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Option<Solution>, Error> {
        loop {
            match &mut self.source {
                Source::List(all) => return Ok(self.dice.choice(all.iter()).cloned()),
                Source::Listing { found, .. } if found.len() > MOST_SOLUTIONS_LISTED => {
                    self.source = Source::Tours;
                }
                Source::Listing { rest, found } => {
                    Error::unless(observe())?;
                    match rest.next_observed(&mut observe)? {
                        Some(solution) => found.push(solution),
                        None => self.source = Source::List(std::mem::take(found)),
                    }
                }
                Source::Tours => {
                    if let Some(solution) = self.try_a_tour(&mut observe)? {
                        return Ok(Some(solution));
                    }
                }
            }
        }
    }

    fn try_a_tour(
        &mut self,
        observe: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Option<Solution>, Error> {
        let tour = self.tours.next(observe).continue_value().ok_or(Error::Stopped)?;
        let chance = (tour.log_weight - self.tally.log_typical_weight()).exp() / HEADROOM;
        let is_accepted = self.tally.is_trusted() && self.dice.f64() < chance;
        self.tally.add(tour.log_weight);
        if self.tally.samples() == TOURS_BEFORE_LISTING
            && self.tally.log_mean() < (MOST_SOLUTIONS_LISTED as f64).ln()
        {
            self.start_listing();
        }
        Ok(tour.solution.filter(|_| is_accepted))
    }

    fn start_listing(&mut self) {
        if let Some(board) = &self.board {
            self.source = Source::Listing { rest: board.solutions().into(), found: Vec::new() };
        }
    }
}

impl Iterator for RandomSolutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        self.next_observed(|| Continue(())).expect("nothing stops the search")
    }
}
