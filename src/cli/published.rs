//! Holds a result to the published value.

use queencount::{Answer, Problem, Published};

use crate::cli::failure::Failure;
use crate::cli::output::remark;

/// Holds the total, and the columns if they were asked for, to what is published for `problem`.
pub(crate) fn check_answer(problem: &Problem, total: u128, answer: &Answer) -> Result<(), Failure> {
    let n = problem.board().size();
    check(n, total, problem.published_total())?;
    match (answer, problem.published_columns()) {
        (Answer::ByColumn(columns), Some(row)) if *columns != row => Err(Failure::Work(format!(
            "the columns for n = {n} are {columns:?}, but {row:?} is published (OEIS A059963)"
        ))),
        _ => Ok(()),
    }
}

/// Fails if `total` contradicts a confirmed value, and warns if it contradicts an unconfirmed one.
pub(crate) fn check(n: u32, total: u128, published: Option<Published>) -> Result<(), Failure> {
    let Some(Published { count, source, is_confirmed, .. }) = published else { return Ok(()) };
    let differs = format!("the total for n = {n} is {total}, but {count} is published ({source})");
    match (count == total, is_confirmed) {
        (true, _) => {}
        (false, true) => return Err(Failure::Work(differs)),
        (false, false) => remark(&format!("warning: {differs}")),
    }
    Ok(())
}
