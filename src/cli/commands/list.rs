//! `queencount list` writes every solution, in lexicographic order.

use std::time::Duration;

use clap::Args;
use queencount::{Error, Solutions, Turn, UniqueSolutions};

use crate::cli::args::constraints::Constraints;
use crate::cli::args::question::Rotation;
use crate::cli::args::sampling::sampled_board;
use crate::cli::commands::random::RandomOptions;
use crate::cli::failure::Failure;
use crate::cli::output::format::{Entry, FormatOptions};
use crate::cli::output::{Output, stream};
use crate::cli::stop::{Stop, parse_duration};

const EXAMPLES: &str = "\
Examples:
  queencount list 8                             Write all 92 solutions, one to a line.
  queencount list 8 --limit 2 --format board    Draw the first two.
  queencount list 8 --format svg > queens.svg   Save a picture of them all.
  queencount list 8 --unique                    Leave out rotations and reflections.
  queencount list 12 --symmetry quarter-turn    Keep those that this turn leaves unchanged.
  queencount list 100 --random --limit 5        Draw five solutions at random.
  queencount list 8 --queen 3,1                 Keep those with a queen in row 3, column 1.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The size of the board, from 0 to 64, or to 1000 with --random; it may be left out with --board
    #[arg(allow_negative_numbers = true, required_unless_present = "board")]
    size: Option<String>,
    /// Stop after this many solutions
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = parse_limit)]
    limit: Option<u64>,
    /// Treat solutions that are rotations or reflections of each other as one, and write the first
    /// of each such class with the number of solutions in it
    #[arg(long)]
    unique: bool,
    /// List only the solutions that this rotation leaves unchanged
    #[arg(long, value_enum, value_name = "ROTATION")]
    symmetry: Option<Rotation>,
    /// Stop after this long, such as 90m, and exit with status 3
    #[arg(long, value_name = "TIME", value_parser = parse_duration, allow_hyphen_values = true)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    random: RandomOptions,
    #[command(flatten)]
    format: FormatOptions,
    #[command(flatten)]
    constraints: Constraints,
}

fn parse_limit(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| "expected a whole number of solutions, such as 10")
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    let &Arguments { limit, unique, symmetry, ref constraints, .. } = arguments;
    if arguments.random.is_chosen {
        let board = sampled_board(arguments.size.as_deref(), constraints)?;
        let (format, numbering) = (&arguments.format, constraints.numbering());
        let printer = format.printer(board.size(), board.board(), numbering, output)?;
        let stop = Stop::after(arguments.time_limit);
        return arguments.random.print(&board, limit, &stop, printer, output);
    }
    constraints.refuse_unique(unique)?;
    constraints.refuse(
        symmetry.is_some(),
        "--symmetry",
        "they break the symmetries of the board",
    )?;
    let board = constraints.board(arguments.size.as_deref())?;
    let (n, stop) = (board.size(), Stop::after(arguments.time_limit));
    let printer = arguments.format.printer(n, Some(&board), constraints.numbering(), output)?;

    let turn = symmetry.map(|rotation| match rotation {
        Rotation::HalfTurn => Turn::Half,
        Rotation::QuarterTurn => Turn::Quarter,
    });
    let mut listing = match (unique, turn) {
        (false, None) => Listing::All(board.solutions()),
        (false, Some(turn)) => Listing::All(Solutions::symmetric(n, turn)?),
        (true, None) => Listing::Unique(UniqueSolutions::new(n)?),
        (true, Some(turn)) => Listing::Unique(UniqueSolutions::symmetric(n, turn)?),
    };
    let mut is_stopped = false;
    let entries = std::iter::from_fn(|| {
        let outcome = listing.next(&stop);
        is_stopped = outcome.is_err();
        outcome.ok()?
    });
    let most = limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX);
    let advice = "still searching in order; 'first --any' finds one solution far sooner";
    let advice = (!output.quiet && symmetry.is_none()).then_some(advice);
    let total = stream::print(entries.take(most), printer, advice)?;

    let plural = if total == 1 { "" } else { "s" };
    let kind = if unique { " up to rotation and reflection" } else { "" };
    if is_stopped {
        return Err(stop.failure(&format!("the list is unfinished, with {total} solution{plural}")));
    }
    let cut = if limit == Some(total) { " (stopped at --limit)" } else { "" };
    output.aside(&format!("{total} solution{plural}{kind}{cut}"));
    Ok(())
}

enum Listing {
    All(Solutions),
    Unique(UniqueSolutions),
}

impl Listing {
    /// It fails only if it is stopped.
    fn next(&mut self, stop: &Stop) -> Result<Option<Entry>, Error> {
        // A search calls its observer only while a solution is slow to come.
        if stop.check().is_break() {
            return Err(Error::Stopped);
        }
        Ok(match self {
            Self::All(solutions) => solutions
                .next_observed(|| stop.check())?
                .map(|solution| Entry { solution, class_size: None }),
            Self::Unique(classes) => classes
                .next_observed(|| stop.check())?
                .map(|(solution, size)| Entry { solution, class_size: Some(size) }),
        })
    }
}
