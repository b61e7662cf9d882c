//! `queencount first` writes one solution.

use clap::Args;
use queencount::{Board, MAX_FIRST_N, MAX_PLACEMENT_N, Solution};

use crate::cli::args::constraints::Constraints;
use crate::cli::args::sizes;
use crate::cli::failure::Failure;
use crate::cli::output::Output;
use crate::cli::output::format::{Entry, FormatOptions};
use crate::cli::output::stream;

const EXAMPLES: &str = "\
Examples:
  queencount first 12                         Find the solution that 'list 12' writes first.
  queencount first 1000000 --any              Build a solution for a very large board.
  queencount first --any --board puzzle.txt   Complete the board in a file.

If there is no solution, the command says so and exits with status 1.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The size of the board. A plain board may have up to 35 rows, or 10000000 with --any. A board
    /// with given queens or blocked squares may have up to 64
    #[arg(allow_negative_numbers = true, required_unless_present = "board")]
    size: Option<String>,
    /// Find any solution, which is far quicker than finding the first in lexicographic order
    #[arg(long)]
    any: bool,
    #[command(flatten)]
    format: FormatOptions,
    #[command(flatten)]
    constraints: Constraints,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    let &Arguments { any, ref constraints, .. } = arguments;
    let size = arguments.size.as_deref();
    let board = constraints.are_given().then(|| constraints.board(size)).transpose()?;
    let n = match &board {
        Some(board) => board.size(),
        None => {
            sizes::parse_size_up_to(size.unwrap_or(""), MAX_PLACEMENT_N).map_err(Failure::Input)?
        }
    };
    let constraining = board.filter(|board| !board.is_plain());
    if constraining.is_none() && !any && n > MAX_FIRST_N {
        return Err(Failure::Input(format!(
            "the search for the first solution is slow above size {MAX_FIRST_N}: \
             'first {n} --any' builds one at once"
        )));
    }
    let printer =
        arguments.format.printer(n, constraining.as_ref(), constraints.numbering(), output)?;
    let advice = "still searching in order; --any finds a solution far sooner";
    let advice = (!any && !output.quiet).then_some(advice);
    let found = stream::advising(advice, || match (&constraining, any) {
        (Some(board), true) => Ok(board.any()),
        (Some(board), false) => board.first(),
        (None, true) => Solution::construct(n),
        (None, false) => Board::new(n)?.first(),
    })??;
    let Some(solution) = found else {
        let board =
            if constraining.is_some() { " with these queens and blocked squares" } else { "" };
        return Err(Failure::Work(format!("there is no solution for n = {n}{board}")));
    };
    stream::print([Entry { solution, class_size: None }].into_iter(), printer, None).map(drop)
}
