//! `queencount verify`: computes terms of a sequence, and compares them with the published values
//! and with a b-file.

mod lines;
mod one_question;
mod totals;

use std::collections::HashMap;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use queencount::{
    Count, Counter, MAX_N, Method, Problem, Published, Question, Sequence, UnknownName,
};

use crate::cli::args::b_file::BFile;
use crate::cli::args::devices::Devices;
use crate::cli::args::machine::{Machine, MethodChoice};
use crate::cli::args::sizes::Sizes;
use crate::cli::failure::Failure;
use crate::cli::output::progress::Reporter;
use crate::cli::output::{Output, result};

/// Without a range, a method stops before the size that is expected to take longer than this. All
/// its earlier sizes together add about a fifth.
const LONGEST_COUNT: Duration = Duration::from_secs(5);

/// The verdict on a size that fails the check.
const DIFFERS: &str = "DIFFERS";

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
    /// The sequence to check: A000170, A002562, A032522, A033148 or A059963 [default: the one that
    /// the b-file's name or comments give, or else A000170]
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
    let range = arguments.range.as_ref().map(|text| Sizes::up_to(text, MAX_N));
    let range = range.transpose().map_err(Failure::Input)?.map(|sizes| sizes.values);
    let named = arguments.sequence.or(arguments.unique.then_some(Sequence::Unique));
    let file = arguments.against.as_ref().map(|path| BFile::read(path, named)).transpose()?;
    let sequence = file.as_ref().map(|file| file.sequence).or(named).unwrap_or(Sequence::All);

    let last_in_file = file.iter().flat_map(|file| &file.terms).map(|term| term.n).max();
    let verifier = Verifier {
        counter,
        devices: &arguments.machine.devices,
        method: arguments.method.map(Method::from),
        is_time_limited: range.is_none(),
        sizes: range.unwrap_or(0..=last_in_file.map_or(MAX_N, |n| n.min(MAX_N))),
        output,
    };
    let computed = match sequence {
        Sequence::HalfTurn => one_question::verify(&verifier, sequence, Question::HalfTurn),
        Sequence::QuarterTurn => one_question::verify(&verifier, sequence, Question::QuarterTurn),
        Sequence::ByColumn => one_question::verify(&verifier, sequence, Question::ByColumn),
        _ => totals::verify(&verifier, sequence),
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

/// Which sizes to count, and with what.
struct Verifier<'a> {
    counter: Counter,
    devices: &'a Devices,
    method: Option<Method>,
    sizes: RangeInclusive<u32>,
    /// Whether to stop before the end of `sizes`, once the counts get long.
    is_time_limited: bool,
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
        let mut reporter = Reporter::new(problem.board().size(), self.output);
        let count = counter.solve_observed(problem, |progress| {
            reporter.show(progress);
            ControlFlow::Continue(())
        });
        reporter.finish(None);
        Ok(count?)
    }

    /// Whether there is time to count the next size by the same method as `last`.
    fn has_time_after(&self, last: &Count) -> bool {
        let growth = if last.method == Method::Split { 5 } else { 7 };
        !self.is_time_limited || last.elapsed * growth <= LONGEST_COUNT
    }

    /// The width of a column of counts. From n = 20 on, Q(n) has fewer than n - 8 digits.
    fn column_width(&self) -> usize {
        let for_range = (*self.sizes.end() as usize).saturating_sub(7).max(10);
        if self.is_time_limited { 15 } else { for_range }
    }

    fn print_heading(&self, names: &[&str]) -> std::io::Result<()> {
        if self.output.json {
            return Ok(());
        }
        let width = self.column_width();
        let cells: String = names.iter().map(|name| format!(" {name:>width$}")).collect();
        result(format_args!(" n{cells}"))
    }

    fn print_row(&self, n: u32, counts: &[Option<u128>], verdict: &str) -> std::io::Result<()> {
        let width = self.column_width();
        let cells = counts.iter().map(|count| count.map_or("-".into(), |it| it.to_string()));
        let cells: String = cells.map(|cell| format!(" {cell:>width$}")).collect();
        result(format_args!("{n:>2}{cells}  {verdict}"))
    }
}

/// The verdict on a total that contradicts no confirmed value. It names any source but the OEIS.
fn verdict_on(total: u128, published: Option<Published>) -> String {
    let Some(Published { count, source, .. }) = published else { return "unpublished".into() };
    match count == total {
        true if source.starts_with("OEIS") => "ok".into(),
        true => format!("ok ({source})"),
        false => format!("differs from the unconfirmed value ({source})"),
    }
}

fn contradicts(computed: Option<u128>, published: Option<Published>) -> bool {
    published.is_some_and(|it| it.is_confirmed && computed != Some(it.count))
}
