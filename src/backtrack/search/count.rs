//! Counts the completions of a board, on all threads.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::time::Instant;

use super::position::{Move, Position};
use super::tail::{TAIL_ROWS, Tail};
use crate::board::Board;
use crate::catalog::Method;
use crate::error::Error;
use crate::plan::AfterPiece;
use crate::run::counter::{Count, Counter};
use crate::run::parts::{self, Observer};
use crate::run::scheduler::Progress;

/// Enough parts to keep any machine's threads busy to the end.
const PARTS: usize = 8192;

impl Counter {
    /// Counts the solutions that have the board's queens and avoid its blocked squares. It always
    /// backtracks, whichever method is set.
    ///
    /// ```
    /// use queencount::{Board, Counter, Square};
    ///
    /// let board = Board::new(8)?.with_queen(Square::new(3, 1))?.with_queen(Square::new(4, 3))?;
    /// assert_eq!(Counter::new().count_completions(&board)?.total, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::ThreadsRefused`].
    pub fn count_completions(&self, board: &Board) -> Result<Count, Error> {
        self.count_completions_observed(board, |_| ControlFlow::Continue(()))
    }

    /// As [`Counter::count_completions`], and calls `observe` as [`Counter::count_observed`] does.
    ///
    /// # Errors
    /// Also [`Error::Stopped`], once `observe` has returned `Break`.
    pub fn count_completions_observed(
        &self,
        board: &Board,
        mut observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Count, Error> {
        run(self, board, &mut observe)
    }
}

fn run(counter: &Counter, board: &Board, observe: Observer) -> Result<Count, Error> {
    let started = Instant::now();
    let count_part = |(position, weight): &Part, instructions, after_piece: AfterPiece| {
        let count = completions(position, &mut Tail::new(instructions), 1.0, after_piece);
        count.map_continue(|count| count * weight)
    };
    // Each solution is visited, so no run lasts until the total wraps.
    let total = parts::sum(counter, &share_out(board), &count_part, observe)?;
    Ok(counter.clone().with_method(Method::Backtrack).finished(board.size(), total, started))
}

/// A position, with 2 if it stands for its mirror image too, else 1.
type Part = (Position, u128);

fn share_out(board: &Board) -> Vec<Part> {
    let mut parts = halves(Position::of(board).0, board.size());
    while parts.len() < PARTS && parts.front().is_some_and(|(first, _)| is_large(first)) {
        let (position, weight) = parts.pop_front().expect("there is a first part");
        parts.extend(position.tightest_line().map(|queen| (position.after(queen), weight)));
    }
    parts.into()
}

fn is_large(position: &Position) -> bool {
    position.rows().len() > TAIL_ROWS
}

/// The top row's left half if the mirror holds for `root`, else `root` itself.
fn halves(root: Position, n: u32) -> VecDeque<Part> {
    if root.rows().is_empty() || !root.is_its_own_mirror_image(n) {
        return [(root, 1)].into();
    }
    let weighted = |queen: Move| match (2 * u32::from(queen.column) + 1).cmp(&n) {
        Ordering::Less => Some((root.after(queen), 2)),
        Ordering::Equal => Some((root.after(queen), 1)),
        Ordering::Greater => None,
    };
    root.top_row().filter_map(weighted).collect()
}

/// Cuts `position`, which is `share` of its part, into pieces.
fn completions(
    position: &Position,
    tail: &mut Tail,
    share: f64,
    after_piece: AfterPiece,
) -> ControlFlow<(), u128> {
    if !is_large(position) {
        let count = tail.count(position);
        return after_piece(share).map_continue(|()| count as u128);
    }
    let moves = position.tightest_line();
    if moves.len() == 0 {
        after_piece(share)?;
    }
    let (share, mut total) = (share / moves.len() as f64, 0);
    for queen in moves {
        total += completions(&position.after(queen), tail, share, after_piece)?;
    }
    ControlFlow::Continue(total)
}
