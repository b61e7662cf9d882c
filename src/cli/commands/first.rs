//! `queencount first` writes one solution for each size.

use std::io::{self, BufWriter};
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::HumanDuration;
use queencount::{Board, Error, MAX_BOARD_N, MAX_PLACEMENT_N, Solution};

use crate::cli::args::b_file::first_index_of_row;
use crate::cli::args::constraints::Constraints;
use crate::cli::args::sizes::Sizes;
use crate::cli::failure::Failure;
use crate::cli::output::format::{Entry, FormatName, FormatOptions};
use crate::cli::output::{Output, remark, result};
use crate::cli::stop::{Stop, parse_duration};

const FIRST_PROGRESS: Duration = Duration::from_secs(5);
/// Progress comes at doubling times, up to this far apart, so that a log stays short.
const LONGEST_SILENCE: Duration = Duration::from_secs(600);

const EXAMPLES: &str = "\
Examples:
  queencount first 12                         Find the solution that 'list 12' writes first.
  queencount first 1..12 --format b-file      Write the start of OEIS A141843.
  queencount first 40 --time-limit 10m        Give up after ten minutes.
  queencount first 1000000 --any              Build a solution for a very large board.
  queencount first --any --board puzzle.txt   Complete the board in a file.

If there is no solution, the command says so and exits with status 1. A range goes on instead.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The size of the board, or a range such as 1..12. The largest is 64, or 10000000 for a plain
    /// board with --any
    #[arg(allow_negative_numbers = true, required_unless_present = "board")]
    size: Option<String>,
    /// Find any solution, which is far quicker than finding the first in lexicographic order
    #[arg(long)]
    any: bool,
    /// Stop after this long, such as 90m, and exit with status 3
    #[arg(long, value_name = "TIME", value_parser = parse_duration, allow_hyphen_values = true)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    format: FormatOptions,
    #[command(flatten)]
    constraints: Constraints,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    let Arguments { format, constraints, .. } = arguments;
    let (stop, file) = (Stop::after(arguments.time_limit), constraints.read_file()?);
    let sizes = arguments.sizes(file.as_ref())?;
    let board_of =
        |n| constraints.are_given().then(|| constraints.board_of(Some(n), file.as_ref()));
    let printer =
        |n, board: Option<&Board>| format.printer(n, board, constraints.numbering(), output);

    // The largest size is tried first, so that a range is not refused halfway.
    board_of(*sizes.values.end()).transpose()?;
    if format.is(FormatName::BFile) {
        arguments.check_b_file(output)?;
        for n in sizes.values {
            write_row_of_triangle(n, arguments.find(n, None, &stop, output)?)?;
        }
        return Ok(());
    }
    printer(*sizes.values.end(), None)?;
    if sizes.is_range && format.is(FormatName::Svg) {
        return Err(Failure::Input("a picture holds boards of one size, not a range".into()));
    }

    let mut is_first_written = false;
    for n in sizes.values {
        let board = board_of(n).transpose()?.filter(|board| !board.is_plain());
        let Some(solution) = arguments.find(n, board.as_ref(), &stop, output)? else {
            let given = if board.is_some() { " with these queens and blocked squares" } else { "" };
            let cause = format!("there is no solution for n = {n}{given}");
            if !sizes.is_range {
                return Err(Failure::Work(cause));
            }
            remark(&cause);
            continue;
        };
        if std::mem::replace(&mut is_first_written, true) && format.takes_several_lines() {
            result("")?;
        }
        let (mut printer, mut out) = (printer(n, board.as_ref())?, BufWriter::new(io::stdout()));
        printer.write(&Entry { solution, class_size: None }, &mut out)?;
        printer.finish(&mut out)?;
    }
    Ok(())
}

impl Arguments {
    /// `file` is the board from `--board`.
    fn sizes(&self, file: Option<&Board>) -> Result<Sizes, Failure> {
        let Some(text) = &self.size else {
            let n = self.constraints.board_of(None, file)?.size();
            return Ok(Sizes { values: n..=n, is_range: false });
        };
        let largest = if self.constraints.are_given() { MAX_BOARD_N } else { MAX_PLACEMENT_N };
        let sizes = Sizes::up_to(text, largest).map_err(Failure::Input)?;
        if !self.any && *sizes.values.end() > MAX_BOARD_N {
            return Err(Failure::Input(format!(
                "the search for the first solution goes up to size {MAX_BOARD_N}: \
                 'first {} --any' builds a solution at once",
                text.trim()
            )));
        }
        Ok(sizes)
    }

    fn check_b_file(&self, output: Output) -> Result<(), Failure> {
        let why = "a b-file holds the first solutions of plain boards, which are OEIS A141843";
        for (is_used, option) in [(self.any, "--any"), (output.json, "--json")] {
            if is_used {
                let cause = format!("--format b-file does not go with {option}: {why}");
                return Err(Failure::Input(cause));
            }
        }
        self.constraints.refuse(true, "--format b-file", why)
    }

    /// Without a `board`, it solves the plain one of size `n`.
    fn find(
        &self,
        n: u32,
        board: Option<&Board>,
        stop: &Stop,
        output: Output,
    ) -> Result<Option<Solution>, Failure> {
        let (started, mut due) = (Instant::now(), FIRST_PROGRESS);
        let mut observe = |state: &str| {
            let elapsed = started.elapsed();
            if elapsed >= due {
                output.aside(&format!("n = {n}: {state} after {}", HumanDuration(elapsed)));
                if due == FIRST_PROGRESS && !self.any {
                    output.aside("--any finds a solution far sooner");
                }
                due = elapsed + elapsed.min(LONGEST_SILENCE);
            }
            stop.check()
        };
        let outcome = match (board, self.any) {
            _ if observe("starting").is_break() => Err(Error::Stopped),
            (None, true) => Solution::construct(n),
            (Some(board), true) => board.any_observed(|| observe("still searching")),
            (_, false) => {
                board.cloned().map_or_else(|| Board::new(n), Ok)?.first_with_progress(|settled| {
                    observe(&format!("{settled} of {n} queens are settled"))
                })
            }
        };
        outcome.map_err(|error| match error {
            Error::Stopped => stop.failure(&format!("the search for n = {n} is unfinished")),
            _ => error.into(),
        })
    }
}

/// Row `n` of OEIS A141843 has the columns, counted from 1, or zeros if there is no solution.
fn write_row_of_triangle(n: u32, solution: Option<Solution>) -> io::Result<()> {
    (0..n).try_for_each(|row| {
        let term = solution.as_ref().map_or(0, |it| it.columns()[row as usize] + 1);
        result(format!("{} {term}", first_index_of_row(n) + row))
    })
}
