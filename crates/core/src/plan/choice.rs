//! Picks the faster method for a problem.
//!
//! The colour split wins on a board with plenty of solutions. Backtracking wins when given queens
//! and blocked squares cut its tree down, since they shrink the split's tables far less.
//!
//! Shards must agree, so the choice must be the same on every machine. It therefore uses no clock.
//! Each method counts the steps in a fixed sample of its work, in arithmetic that every CPU rounds
//! alike.

use super::part::rows_to_count;
use crate::{Method, Problem, backtrack, split};

/// Up to this many queens to place, backtracking is done before the choice could be made.
const FEW_QUEENS: usize = 13;

/// `problem` is one that both methods can count.
pub(super) fn faster_method(problem: &Problem) -> Method {
    let Some(board) = problem.constraints() else { return Method::Split };
    if board.size() as usize - board.queens().len() <= FEW_QUEENS {
        return Method::Backtrack;
    }
    // A count by square repeats a count by column for each row, by either method.
    let by_split = split::cost(&split::Plan2::new(board, rows_to_count(problem).first().copied()));
    if by_split <= backtrack::cost(board) { Method::Split } else { Method::Backtrack }
}
