//! Holds a result to the published value.

use queencount::{Answer, Problem, Published};

use crate::cli::failure::Failure;
use crate::cli::output::warn;

pub(crate) fn check_answer(problem: &Problem, total: u128, answer: &Answer) -> Result<(), Failure> {
    Ok(queencount::check_answer(problem, total, answer).map(warn)?)
}

pub(crate) fn check(n: u32, count: u128, published: Option<Published>) -> Result<(), Failure> {
    Ok(queencount::check_count(&format!("the count for n = {n}"), count, published).map(warn)?)
}
