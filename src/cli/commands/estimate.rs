//! `queencount estimate`

use std::ops::ControlFlow::Continue;
use std::time::Duration;

use clap::Args;
use queencount::{Counter, Estimate, Gpu, Method};
use serde::Serialize;

use crate::cli::args::machine::Machine;
use crate::cli::args::question::{PlanOptions, QuestionOptions};
use crate::cli::args::sizes::parse_size_up_to;
use crate::cli::failure::Failure;
use crate::cli::output::{Output, Text, json_result, progress, remark, result};
use crate::cli::stop::parse_duration;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The size of the board: from 0 to 32, or to 64 with queens or blocked squares
    #[arg(allow_negative_numbers = true, required_unless_present = "board")]
    size: Option<String>,
    /// How long to take samples; four times as long halves the errors
    #[arg(long, value_name = "TIME", default_value = "3s", value_parser = parse_duration)]
    sample_for: Duration,
    #[command(flatten)]
    question: QuestionOptions,
    #[command(flatten)]
    plan: PlanOptions,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Serialize)]
struct EstimateFields {
    n: u32,
    count: String,
    count_error: String,
    method: Text<Method>,
    kernel: Text<queencount::Backend>,
    threads: usize,
    seconds: f64,
    seconds_error: f64,
    samples: u64,
    plan: u32,
    steady: bool,
    slowdown: f64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    gpus: Vec<usize>,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    let question = &arguments.question;
    let n = arguments.size.as_ref().map(|size| parse_size_up_to(size, question.largest_size()));
    let file = question.constraints.read_file()?;
    let problem = question.problem(n.transpose().map_err(Failure::Input)?, file.as_ref())?;
    if question.unique {
        let advice = "it takes as long as the plain count, and is close to an eighth of it";
        return Err(Failure::Input(format!("--unique needs no estimate of its own: {advice}")));
    }
    let counter = arguments.plan.apply_to(arguments.machine.counter()?);
    let plan = counter.plan_for(&problem)?;
    let counter = arguments.machine.devices.equip_for(&counter, &plan, output)?.following(&plan);
    let estimate = counter.estimate_observed(&problem, arguments.sample_for, |_| Continue(()))?;
    if !output.json {
        print_plain(&counter, &estimate)?;
        if !estimate.is_steady() {
            remark(&format!(
                "warning: this machine's speed was unsteady, {:.0}% below its best on average, so \
                 the time is less sure than its error says",
                100.0 * estimate.slowdown / (1.0 + estimate.slowdown)
            ));
        }
        return Ok(());
    }
    Ok(json_result(&EstimateFields {
        n: problem.board().size(),
        count: format!("{:.0}", estimate.count),
        count_error: format!("{:.0}", estimate.count_error),
        method: Text(plan.method()),
        kernel: Text(counter.backend()),
        threads: counter.threads(),
        seconds: estimate.seconds,
        seconds_error: estimate.seconds_error,
        samples: estimate.samples,
        plan: plan.version().number(),
        steady: estimate.is_steady(),
        slowdown: estimate.slowdown,
        gpus: counter.gpus().iter().map(Gpu::index).collect(),
    })?)
}

fn print_plain(counter: &Counter, estimate: &Estimate) -> std::io::Result<()> {
    let with_error = |figure: String, error: f64, value: f64| match estimate.samples {
        0 => format!("{figure}, by counting"),
        samples if value == 0.0 => format!("none in {samples} samples"),
        _ => format!("about {figure} ± {:.1}%", 100.0 * error / value),
    };
    let time = with_error(in_its_unit(estimate.seconds), estimate.seconds_error, estimate.seconds);
    let count = match estimate.samples {
        0 => estimate.count.to_string(),
        _ => format!("{:.2e}", estimate.count),
    };
    let setup = progress::machine(counter);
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
