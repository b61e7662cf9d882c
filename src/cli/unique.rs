//! `--unique`, which `count` and `merge` work out from a finished total.

use queencount::{Counter, Error, Problem, Question};

use crate::cli::failure::Failure;
use crate::cli::output::Output;
use crate::cli::output::progress::Reporter;
use crate::cli::stop::Stop;

/// The number of classes that the `total` solutions of `problem` form, with progress shown.
pub(crate) fn count(
    counter: &Counter,
    problem: &Problem,
    total: u128,
    stop: &Stop,
    output: Output,
) -> Result<u128, Failure> {
    let mut reporter = Reporter::new(problem.size(), output);
    let outcome = counter.classes(problem, total, |progress| {
        reporter.show(progress);
        stop.check()
    });
    if outcome == Err(Error::Stopped) {
        return Err(stop.failure("--unique was still counting the symmetric solutions"));
    }
    Ok(outcome?.unique())
}

pub(crate) fn classes(
    counter: &Counter,
    n: u32,
    all: u128,
    stop: &Stop,
    output: Output,
) -> Result<u128, Failure> {
    count(counter, &Problem::plain(n, Question::Total)?, all, stop, output)
}
