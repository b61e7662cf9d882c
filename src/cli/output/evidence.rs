//! What `merge` and `audit` both report about the files that they read.

use serde::Serialize;

use crate::cli::failure::Failure;
use crate::cli::output::{Output, json_result};

/// The report of a command that could not get as far as a finding.
#[derive(Serialize)]
struct ErrorFields<'a> {
    outcome: &'static str,
    error: &'a str,
}

/// Passes `failure` on, and with `--json` also reports it on standard output.
pub(crate) fn reported(failure: Failure, output: Output) -> Failure {
    if let Some(error) = failure.cause().filter(|_| output.json) {
        // The failure at hand says more than one to print it would.
        let _ = json_result(&ErrorFields { outcome: "error", error });
    }
    failure
}

/// A share from 0 to 1 in percent. It is rounded down, so that 100% means all.
pub(crate) fn percent(share: f64, decimals: i32) -> String {
    let scale = 10_f64.powi(decimals);
    let steps = (share * 100.0 * scale).floor();
    format!("{}%", if share < 1.0 { steps.min(100.0 * scale - 1.0) } else { steps } / scale)
}
