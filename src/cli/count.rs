//! `queencount count`

use std::ops::ControlFlow;

use clap::{Args, ValueEnum};
use queencount::{Count, Method};
use serde_json::{Value, json};

use super::failure::Failure;
use super::machine::Machine;
use super::output::{Output, result};
use super::progress::Reporter;
use super::sizes::{self, Sizes};

#[derive(Args)]
pub(super) struct Arguments {
    /// A size from 0 to 32, a range such as 1..20 (both ends included), or - for standard input
    #[arg(allow_negative_numbers = true)]
    size: String,
    /// How to count [default: split]
    #[arg(long, value_enum)]
    method: Option<MethodChoice>,
    /// Count for each column of the first row's queen; selects the backtrack method
    #[arg(long)]
    by_column: bool,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Clone, Copy, ValueEnum)]
enum MethodChoice {
    Split,
    Backtrack,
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

pub(super) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    let counter = arguments.machine.counter()?.with_method(arguments.method()?);
    let count_all = |sizes: Sizes| {
        for n in sizes.values {
            let mut reporter = (!output.quiet).then(|| Reporter::new(n));
            let mut count = counter.count_observed(n, |progress| {
                reporter.iter_mut().for_each(|reporter| reporter.show(progress));
                ControlFlow::Continue(())
            })?;
            reporter.into_iter().for_each(|reporter| reporter.finish(&count));
            count.by_column.take_if(|_| !arguments.by_column);
            if output.json {
                result(as_json(&count))?
            } else {
                print_plain(&count, sizes.is_range)?
            }
        }
        Ok(())
    };
    match arguments.size.as_str() {
        "-" => sizes::for_each_in(std::io::stdin().lock(), count_all),
        text => count_all(text.parse().map_err(Failure::Input)?),
    }
}

fn print_plain(count: &Count, with_size: bool) -> std::io::Result<()> {
    let size = if with_size { format!("{} ", count.n) } else { String::new() };
    match &count.by_column {
        None => result(format_args!("{size}{}", count.total)),
        Some(columns) => (0..)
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
    if let Some(columns) = &count.by_column {
        object["by_column"] = columns.iter().map(u128::to_string).collect();
    }
    object
}
