//! `--unique`, which `count` and `merge` work out from a finished total.

use queencount::{Counter, Error, Sequence};

use crate::cli::failure::Failure;
use crate::cli::output::Output;
use crate::cli::output::progress::Reporter;
use crate::cli::published;
use crate::cli::stop::Stop;

/// The count up to symmetry, from the count of `all` solutions, with progress shown.
pub(crate) fn classes(
    counter: &Counter,
    n: u32,
    all: u128,
    stop: &Stop,
    output: Output,
) -> Result<u128, Failure> {
    let mut reporter = Reporter::new(n, output);
    let outcome = counter.count_unique_observed(n, all, |progress| {
        reporter.show(progress);
        stop.check()
    });
    if outcome == Err(Error::Stopped) {
        return Err(stop.failure("--unique was still counting the symmetric solutions"));
    }
    let classes = outcome?;
    published::check(n, classes, Sequence::Unique.published(n)).map(|()| classes)
}
