//! `queencount estimate`

use std::time::Duration;

use clap::Args;
use queencount::{Counter, Estimate, Gpu};
use serde_json::json;

use crate::cli::args::machine::{Machine, MethodChoice};
use crate::cli::args::sizes::parse_size;
use crate::cli::failure::Failure;
use crate::cli::output::{Output, result};
use crate::cli::stop::parse_duration;

#[derive(Args)]
pub(crate) struct Arguments {
    /// A size from 0 to 32
    #[arg(allow_negative_numbers = true)]
    size: String,
    /// How to count
    #[arg(long, value_enum, default_value_t = MethodChoice::Split)]
    method: MethodChoice,
    /// How long to sample; four times as long halves the errors
    #[arg(long, value_name = "TIME", default_value = "3s", value_parser = parse_duration)]
    sample_for: Duration,
    #[command(flatten)]
    machine: Machine,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    let n = parse_size(&arguments.size).map_err(Failure::Input)?;
    let counter = arguments.machine.counter()?.with_method(arguments.method.into());
    let counter = arguments.machine.devices.equip(&counter, n, output)?;
    let estimate = counter.estimate(n, arguments.sample_for)?;
    if !output.json {
        return Ok(print_plain(&counter, &estimate)?);
    }
    let mut object = json!({
        "n": n,
        "count": format!("{:.0}", estimate.count),
        "count_error": format!("{:.0}", estimate.count_error),
        "method": counter.method().to_string(),
        "kernel": counter.kernel().to_string(),
        "threads": counter.threads(),
        "seconds": estimate.seconds,
        "seconds_error": estimate.seconds_error,
        "samples": estimate.samples,
    });
    if !counter.gpus().is_empty() {
        object["gpus"] = counter.gpus().iter().map(Gpu::index).collect();
    }
    Ok(result(object)?)
}

fn print_plain(counter: &Counter, estimate: &Estimate) -> std::io::Result<()> {
    let with_error = |figure: String, error: f64, value: f64| match estimate.samples {
        0 => format!("{figure}, by counting"),
        _ => format!("about {figure} ± {:.1}%", 100.0 * error / value),
    };
    let time = with_error(in_its_unit(estimate.seconds), estimate.seconds_error, estimate.seconds);
    let count = match estimate.samples {
        0 => estimate.count.to_string(),
        _ => format!("{:.2e}", estimate.count),
    };
    let setup = crate::cli::output::progress::setup(
        counter.method(),
        counter.kernel(),
        counter.threads(),
        counter.gpus().len(),
    );
    result(format_args!("time:  {time} ({setup})"))?;
    result(format_args!("count: {}", with_error(count, estimate.count_error, estimate.count)))
}

/// To three digits or so, in the largest unit of which there are at least two.
fn in_its_unit(seconds: f64) -> String {
    const DAY: f64 = 86_400.0;
    let units = [
        (365.25 * DAY, "years"),
        (DAY, "days"),
        (3600.0, "hours"),
        (60.0, "minutes"),
        (1.0, "seconds"),
    ];
    let (length, unit) =
        units.into_iter().find(|(length, _)| seconds >= 2.0 * length).unwrap_or((1e-3, "ms"));
    let amount = seconds / length;
    let decimals = [100.0, 10.0].into_iter().filter(|&limit| amount < limit).count();
    format!("{amount:.decimals$} {unit}")
}
