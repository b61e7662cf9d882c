//! `queencount count`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use queencount::{Count, Counter, Error, Method, Shard};
use serde_json::{Value, json};

use crate::cli::args::conditions::{Beside, Conditions};
use crate::cli::args::machine::{Machine, MethodChoice};
use crate::cli::args::sizes::Sizes;
use crate::cli::failure::Failure;
use crate::cli::output::progress::Reporter;
use crate::cli::output::{Output, result};
use crate::cli::published::Sequence;
use crate::cli::saving;
use crate::cli::stop::{Stop, parse_duration};

#[derive(Args)]
pub(crate) struct Arguments {
    /// A size from 0 to 32 (to 64 with queens or blocked squares), a range such as 1..20 (both ends included), or - for standard input
    #[arg(allow_negative_numbers = true, required_unless_present = "board")]
    size: Option<String>,
    /// How to count [default: split]
    #[arg(long, value_enum)]
    method: Option<MethodChoice>,
    /// Count for each column of the first row's queen; selects the backtrack method
    #[arg(long)]
    by_column: bool,
    /// Save the work in this file as it goes; the same command resumes
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Count only share I of K, with I from 0; merge adds up the checkpoints
    #[arg(long, value_name = "I/K", requires = "checkpoint", allow_hyphen_values = true)]
    shard: Option<Shard>,
    /// Stop after this long, such as 90m, with exit status 3
    #[arg(long, value_name = "TIME", value_parser = parse_duration, allow_hyphen_values = true)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    machine: Machine,
}

impl Arguments {
    fn method(&self) -> Result<Method, Failure> {
        match (self.method, self.by_column) {
            (Some(MethodChoice::Split), true) => Err(Failure::Input(
                "--by-column needs the backtrack method: drop --method split".into(),
            )),
            (Some(MethodChoice::Backtrack), _) | (None, true) => Ok(Method::Backtrack),
            (_, false) => Ok(Method::Split),
        }
    }
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    let counter = arguments.machine.counter()?.with_method(arguments.method()?);
    let task = arguments.conditions.task(Beside {
        split: matches!(arguments.method, Some(MethodChoice::Split)),
        by_column: arguments.by_column,
        checkpoint: arguments.checkpoint.is_some(),
        shard: arguments.shard.is_some(),
    })?;
    let devices = &arguments.machine.devices;
    if task.is_constrained() {
        devices.need_cpu_for("a count of completions")?;
    }
    let stop = Stop::after(arguments.time_limit);
    let print = |mut count: Count, with_size: bool| -> Result<(), Failure> {
        count.by_column.take_if(|_| !arguments.by_column);
        let all = task.make_unique(&counter, &mut count, &stop, output)?;
        Ok(if output.json {
            result(task.annotate(as_json(&count), all))
        } else {
            print_plain(&count, with_size, task.base())
        }?)
    };
    let count_all = |sizes: Sizes| {
        for n in sizes.values {
            if let Some(count) = task.count_if_constrained(&counter, n, &stop, output)? {
                print(count, sizes.is_range)?;
                continue;
            }
            let counter = devices.equip(&counter, n, output)?;
            let count = match &arguments.checkpoint {
                None => Some(count_unsaved(&counter, n, &stop, output)?),
                Some(path) => {
                    let shard = arguments.shard.unwrap_or(Shard::WHOLE);
                    saving::count(&counter, n, (path, shard), &stop, output)?
                }
            };
            let Some(count) = count else { continue };
            Sequence::All.check(n, count.total)?;
            // Whatever reads a shard's output must not have to guess whether it is a total.
            if arguments.shard.is_none() {
                print(count, sizes.is_range)?;
            }
        }
        Ok(())
    };
    let size = arguments.size.as_deref();
    if arguments.checkpoint.is_some() && size.is_some_and(|it| it == "-" || it.contains("..")) {
        return Err(Failure::Input("a checkpoint holds one count: give a single size".into()));
    }
    task.for_each_size(size, count_all)
}

fn count_unsaved(counter: &Counter, n: u32, stop: &Stop, output: Output) -> Result<Count, Failure> {
    let mut reporter = Reporter::new(n, output)
        .advising("this count is long: with --checkpoint FILE it can stop and resume");
    let outcome = counter.count_observed(n, |progress| {
        reporter.show(progress);
        stop.check()
    });
    reporter.finish(outcome.as_ref().ok());
    match outcome {
        Err(Error::Stopped) => Err(stop.failure("nothing is saved without --checkpoint FILE")),
        outcome => Ok(outcome?),
    }
}

fn print_plain(count: &Count, with_size: bool, base: u32) -> std::io::Result<()> {
    let size = if with_size { format!("{} ", count.n) } else { String::new() };
    match &count.by_column {
        None => result(format_args!("{size}{}", count.total)),
        Some(columns) => (base..)
            .zip(columns)
            .try_for_each(|(column, solutions)| result(format_args!("{size}{column} {solutions}"))),
    }
}

fn as_json(count: &Count) -> Value {
    let mut object = json!({
        "n": count.n,
        "count": count.total.to_string(),
        "method": count.method.to_string(),
        "kernel": count.kernel.to_string(),
        "threads": count.threads,
        "seconds": count.elapsed.as_secs_f64(),
    });
    if !count.gpus.is_empty() {
        object["gpus"] = count.gpus.clone().into();
    }
    if let Some(columns) = &count.by_column {
        object["by_column"] = columns.iter().map(u128::to_string).collect();
    }
    object
}
