//! Picks the faster method for a problem.

use crate::plan::{Method, Problem};

pub(super) fn faster_method(problem: &Problem) -> Method {
    if problem.board().is_plain() { Method::Split } else { Method::Backtrack }
}
