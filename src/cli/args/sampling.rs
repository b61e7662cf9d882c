//! What `estimate` and `list --random` read alike.

use queencount::{MAX_SAMPLED_N, SampledBoard};

use crate::cli::args::constraints::Constraints;
use crate::cli::args::sizes::parse_size_up_to;
use crate::cli::failure::Failure;

/// The board for the size that the user wrote, if any.
pub(crate) fn sampled_board(
    size: Option<&str>,
    constraints: &Constraints,
) -> Result<SampledBoard, Failure> {
    match size {
        Some(size) if !constraints.are_given() => {
            let n = parse_size_up_to(size, MAX_SAMPLED_N).map_err(Failure::Input)?;
            Ok(SampledBoard::plain(n)?)
        }
        _ => Ok(constraints.board(size)?.into()),
    }
}

pub(crate) fn parse_seed(text: &str) -> Result<u64, &'static str> {
    text.trim().parse().map_err(|_| "expected a whole number from 0 to 2^64 - 1")
}

pub(crate) fn parse_samples(text: &str) -> Result<u64, &'static str> {
    let samples = text.trim().parse().ok().filter(|&samples| samples > 0);
    samples.ok_or("expected a whole number above zero, such as 10000")
}

pub(crate) fn parse_precision(text: &str) -> Result<f64, &'static str> {
    let text = text.trim();
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share = number.trim().parse::<f64>().ok().map(|number| number / whole);
    let share = share.filter(|&share| share > 0.0 && share < 1.0);
    share.ok_or("expected a share above 0% and below 100%, such as 1% or 0.01")
}
