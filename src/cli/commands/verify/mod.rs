//! `queencount verify`: computes terms of a sequence, and compares them with the published values
//! and with a b-file.

mod lines;
mod one_question;
mod report;
mod totals;

use std::collections::HashMap;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use queencount::{
    Classes, Count, Counter, Error, MAX_N, Method, Problem, Published, Question, Sequence,
    UnknownName,
};

use crate::cli::args::b_file::BFile;
use crate::cli::args::devices::Devices;
use crate::cli::args::machine::{Machine, MethodChoice};
use crate::cli::args::sizes::Sizes;
use crate::cli::failure::Failure;
use crate::cli::output::progress::Reporter;
use crate::cli::output::{Output, remark};
use report::Table;

/// Without a range, a method stops before the size that is expected to take longer than this. All
/// its earlier sizes together add about a fifth.
const LONGEST_COUNT: Duration = Duration::from_secs(5);

const EXAMPLES: &str = "\
Examples:
  queencount verify                           check as many sizes as about ten seconds allow
  queencount verify 0..20 --method split      check these sizes, by one method
  queencount verify --against b000170.txt     check a b-file from the OEIS
  queencount verify 1..20 --sequence A032522  check the solutions that a half turn keeps";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The size to count, or a range such as 0..16 [default: as far as about ten seconds allow]
    #[arg(allow_negative_numbers = true)]
    range: Option<String>,
    /// Also check each line of this OEIS b-file. Terms of sizes that are not counted are compared
    /// with the published values
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// The sequence to check: A000170, A002562, A032522, A033148, A059963, A260318, A260319 or
    /// A260320 [default: the one that the b-file's name or comments give, or else A000170]
    #[arg(long, value_name = "NUMBER", value_parser = parse_sequence)]
    sequence: Option<Sequence>,
    /// Treat the b-file as A002562 (solutions up to symmetry), as --sequence A002562 does
    #[arg(long, requires = "against", conflicts_with = "sequence")]
    unique: bool,
    /// Count by this method only [default: both for A000170 and A002562, or else the faster]
    #[arg(long, value_enum)]
    method: Option<MethodChoice>,
    #[command(flatten)]
    machine: Machine,
}

fn parse_sequence(text: &str) -> Result<Sequence, UnknownName> {
    text.to_uppercase().parse()
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    let counter = arguments.machine.counter()?;
    let named = arguments.sequence.or(arguments.unique.then_some(Sequence::Unique));
    let file = arguments.against.as_ref().map(|path| BFile::read(path, named)).transpose()?;
    let sequence = file.as_ref().map(|file| file.sequence).or(named).unwrap_or(Sequence::All);

    if let Some(fault) = file.as_ref().and_then(BFile::fault_of_indices) {
        remark(&format!("warning: {fault}"));
    }

    let method = arguments.method.map(Method::from);
    let largest = match method {
        Some(Method::Backtrack) => MAX_N,
        _ => sequence.question().largest_size(),
    };
    let range = arguments.range.as_ref().map(|text| Sizes::up_to(text, largest));
    let range = range.transpose().map_err(Failure::Input)?.map(|sizes| sizes.values);
    let last_in_file = file.iter().flat_map(|file| &file.terms).map(|term| term.n).max();
    let verifier = Verifier {
        counter,
        devices: &arguments.machine.devices,
        method,
        is_time_limited: range.is_none(),
        table: Table { width: range.as_ref().map_or(15, |it| most_digits(sequence, *it.end())) },
        sizes: range.unwrap_or(0..=last_in_file.map_or(largest, |n| n.min(largest))),
        output,
    };
    let computed = match sequence {
        Sequence::All | Sequence::Unique => totals::verify(&verifier, sequence),
        _ => one_question::verify(&verifier, sequence),
    }?;

    let mut faults = Vec::new();
    if computed.wrong_sizes > 0 {
        faults.push(format!("sizes that differ: {}", computed.wrong_sizes));
    }
    if let Some(file) = &file {
        faults.extend(lines::check(file, &computed.terms, output)?);
    }
    if faults.is_empty() { Ok(()) } else { Err(Failure::Work(faults.join("; "))) }
}

/// Room for the terms up to size `n`, and for a heading.
fn most_digits(sequence: Sequence, n: u32) -> usize {
    let digits = match sequence.question() {
        Question::QuarterTurn => n / 4 + 1,
        Question::HalfTurn => n / 2,
        _ => n.saturating_sub(7),
    };
    digits.max(10) as usize
}

/// Which sizes to count, and with what.
struct Verifier<'a> {
    counter: Counter,
    devices: &'a Devices,
    method: Option<Method>,
    sizes: RangeInclusive<u32>,
    /// Whether to stop before the end of `sizes`, once the counts get long.
    is_time_limited: bool,
    table: Table,
    output: Output,
}

/// What the counts came to.
#[derive(Default)]
struct Computed {
    /// The terms of the sequence, by their index in a b-file.
    terms: HashMap<u32, u128>,
    /// How many sizes contradict a confirmed value, or got different counts from the two methods.
    wrong_sizes: usize,
}

impl Verifier<'_> {
    /// Counts `problem`, and shows the progress if that takes long.
    fn count(&self, counter: &Counter, problem: &Problem) -> Result<Count, Failure> {
        let mut reporter = Reporter::new(problem.size(), self.output);
        let count = counter.solve_observed(problem, |progress| {
            reporter.show(progress);
            ControlFlow::Continue(())
        });
        reporter.finish(None);
        Ok(count?)
    }

    /// There are none if the total is so wrong that it makes no whole classes. That is no reason
    /// to stop, because the row shows it.
    fn classes(&self, problem: &Problem, total: u128) -> Result<Option<Classes>, Failure> {
        match self.counter.classes(problem, total, |_| ControlFlow::Continue(())) {
            Err(Error::Inconsistent(_)) => Ok(None),
            classes => Ok(Some(classes?)),
        }
    }

    fn print_heading(&self, names: &[&str]) -> std::io::Result<()> {
        if self.output.json { Ok(()) } else { self.table.print_heading(names) }
    }

    /// Whether there is time to count the next size by the same method as `last`.
    fn has_time_after(&self, last: &Count) -> bool {
        let growth = if last.method == Method::Split { 5 } else { 7 };
        !self.is_time_limited || last.elapsed * growth <= LONGEST_COUNT
    }
}

fn contradicts(computed: Option<u128>, published: Option<Published>) -> bool {
    published.is_some_and(|it| it.is_confirmed && computed != Some(it.count))
}
