//! `queencount list` writes every solution, in lexicographic order.

use clap::Args;
use queencount::UniqueSolutions;

use crate::cli::args::constraints::Constraints;
use crate::cli::failure::Failure;
use crate::cli::output::Output;
use crate::cli::output::format::{Entry, FormatOptions};
use crate::cli::output::stream;

const EXAMPLES: &str = "\
Examples:
  queencount list 8                             Write all 92 solutions, one to a line.
  queencount list 8 --limit 2 --format board    Draw the first two.
  queencount list 8 --format svg > queens.svg   Save a picture of them all.
  queencount list 8 --unique                    Leave out rotations and reflections.
  queencount list 8 --queen 3,1                 Keep those with a queen in row 3, column 1.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The size of the board, from 0 to 64; it may be left out with --board
    #[arg(allow_negative_numbers = true, required_unless_present = "board")]
    size: Option<String>,
    /// Stop after this many solutions
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = parse_limit)]
    limit: Option<u64>,
    /// Treat solutions that are rotations or reflections of each other as one, and write the first
    /// of each such class with the number of solutions in it
    #[arg(long)]
    unique: bool,
    #[command(flatten)]
    format: FormatOptions,
    #[command(flatten)]
    constraints: Constraints,
}

fn parse_limit(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| "expected a whole number of solutions, such as 10")
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    let &Arguments { limit, unique, ref constraints, .. } = arguments;
    constraints.refuse_unique(unique)?;
    let board = constraints.board(arguments.size.as_deref())?;
    let n = board.size();
    let printer = arguments.format.printer(n, Some(&board), constraints.numbering(), output)?;

    let most = limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX);
    let advice = "still searching in order; 'first --any' finds one solution far sooner";
    let advice = (!output.quiet).then_some(advice);
    let total = if unique {
        let entry = |(solution, size)| Entry { solution, class_size: Some(size) };
        stream::print(UniqueSolutions::new(n)?.map(entry).take(most), printer, advice)?
    } else {
        let entry = |solution| Entry { solution, class_size: None };
        stream::print(board.solutions().map(entry).take(most), printer, advice)?
    };

    let plural = if total == 1 { "" } else { "s" };
    let kind = if unique { " up to rotation and reflection" } else { "" };
    let cut = if limit == Some(total) { " (stopped at --limit)" } else { "" };
    output.aside(&format!("{total} solution{plural}{kind}{cut}"));
    Ok(())
}
