//! Counts the completions of a position. It branches on the row or column with the fewest open
//! squares, and fills the last rows in bulk.

use std::ops::ControlFlow;

use super::Plan2;
use crate::{AfterPiece, Clock, Guess, Subtotal, UnitWorker};
use queencount_board::search::position::Position;
use queencount_board::search::tail::{TAIL_ROWS, Tail};
use queencount_simd::Instructions;

pub fn worker(plan: &Plan2, instructions: Instructions) -> Box<dyn UnitWorker + '_> {
    Box::new(CompletionWorker { plan, tail: Tail::new(instructions) })
}

struct CompletionWorker<'a> {
    plan: &'a Plan2,
    tail: Tail,
}

impl CompletionWorker<'_> {
    /// `position` is `share` of its unit. A piece is a position whose rows fit the tail.
    fn completions(
        &mut self,
        position: &Position,
        share: f64,
        after_piece: AfterPiece,
    ) -> ControlFlow<(), u128> {
        if position.rows().len() <= TAIL_ROWS {
            let count = self.tail.count(position);
            return after_piece(share).map_continue(|()| count as u128);
        }
        let moves = position.tightest_line();
        if moves.len() == 0 {
            after_piece(share)?;
        }
        let (share, mut total) = (share / moves.len() as f64, 0);
        for queen in moves {
            total += self.completions(&position.after(queen), share, after_piece)?;
        }
        ControlFlow::Continue(total)
    }
}

impl UnitWorker for CompletionWorker<'_> {
    fn count(&mut self, unit: u64, after_piece: AfterPiece) -> ControlFlow<(), Subtotal> {
        let (position, weight) = self.plan.unit(unit);
        self.completions(&position, 1.0, after_piece).map_continue(|count| (count * weight).into())
    }

    /// Knuth's estimate: take a random way down, and multiply by the choices passed on the way.
    fn guess(
        &mut self,
        unit: u64,
        random: &mut fastrand::Rng,
        clock: Clock,
        after_piece: AfterPiece,
    ) -> ControlFlow<(), Guess> {
        // A subtree of this height takes long enough for the clock, and holds most of the nodes.
        const SAMPLED_ROWS: usize = TAIL_ROWS + 4;
        let ((mut position, weight), mut subtrees) = (self.plan.unit(unit), 1.0);
        let mut seconds = 0.0;
        while position.rows().len() > SAMPLED_ROWS {
            let started = clock();
            let moves = position.tightest_line();
            let child = random.choice(moves).map(|queen| position.after(queen));
            seconds += (clock() - started) * subtrees;
            let Some(child) = child else {
                return ControlFlow::Continue(Guess { subtotal: 0.0, seconds });
            };
            (position, subtrees) = (child, subtrees * moves.len() as f64);
        }
        let guess = Guess::timing(clock, || self.completions(&position, 1.0, after_piece))?;
        let guess = guess.scaled(subtrees * weight as f64, subtrees);
        ControlFlow::Continue(Guess { seconds: seconds + guess.seconds, ..guess })
    }
}
