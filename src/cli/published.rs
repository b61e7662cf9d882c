//! Checks an answer before it is shown.

use queencount::{Answer, Checks, Counter, Error, Problem};

use crate::cli::failure::Failure;
use crate::cli::output::progress::Reporter;
use crate::cli::output::{Output, warn};
use crate::cli::stop::Stop;

/// Calls [`Counter::check`], with progress shown. If `wants_unique`, it returns the number of classes.
pub(crate) fn check(
    counter: &Counter,
    result: (&Problem, u128, &Answer),
    wants_unique: bool,
    stop: &Stop,
    output: Output,
) -> Result<Option<u128>, Failure> {
    let mut reporter = Reporter::new(result.0.size(), output);
    let outcome = counter.check(result, wants_unique, |progress| {
        reporter.show(progress);
        stop.check()
    });
    if outcome == Err(Error::Stopped) {
        return Err(stop.failure("the symmetric solutions were still being counted"));
    }
    let Checks { classes, warning, .. } = outcome?;
    reporter.finish(None);
    warn(warning);
    Ok(classes.map(|classes| classes.unique()))
}
