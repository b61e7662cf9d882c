//! Checks an answer before it is shown.

use queencount::{Answer, Counter, Error, Problem, check_answer};

use crate::cli::failure::Failure;
use crate::cli::output::progress::Reporter;
use crate::cli::output::{Output, warn};
use crate::cli::stop::Stop;

/// Holds `answer` to the published values and to the board's symmetry. If `wants_unique`, it also
/// counts and checks the classes, and returns their number.
pub(crate) fn check(
    counter: &Counter,
    (problem, total, answer): (&Problem, u128, &Answer),
    wants_unique: bool,
    stop: &Stop,
    output: Output,
) -> Result<Option<u128>, Failure> {
    let warning = check_answer(problem, total, answer)?;
    warn(warning.clone());
    let mut reporter = Reporter::new(problem.size(), output);
    let observe = |progress| {
        reporter.show(progress);
        stop.check()
    };
    let classes = if wants_unique {
        counter.classes(problem, total, observe).map(Some)
    } else if problem.published_total().is_some_and(|it| it.is_confirmed) {
        Ok(None)
    } else {
        counter.check_by_symmetry(problem, total, observe).map(|()| None)
    };
    if classes == Err(Error::Stopped) {
        return Err(stop.failure("the symmetric solutions were still being counted"));
    }
    let Some(classes) = classes? else { return Ok(None) };
    warn(check_answer(problem, total, &Answer::ByClass(classes))?.filter(|_| warning.is_none()));
    Ok(Some(classes.unique()))
}
