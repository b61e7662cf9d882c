//! `queencount list --random` draws solutions, each as likely as any other.

use clap::Args;
use queencount::{Counter, SampledBoard};

use crate::cli::args::sampling::parse_seed;
use crate::cli::failure::Failure;
use crate::cli::output::format::{Entry, Printer};
use crate::cli::output::{Output, stream};
use crate::cli::stop::Stop;

#[derive(Args)]
pub(crate) struct RandomOptions {
    /// Draw solutions at random, independently and uniformly, until --limit is reached
    #[arg(id = "random", long = "random", conflicts_with_all = ["unique", "symmetry"])]
    pub(crate) is_chosen: bool,
    /// Repeat the draws of an earlier run [default: a random seed, which is printed]
    #[arg(long, requires = "random", allow_negative_numbers = true, value_parser = parse_seed)]
    seed: Option<u64>,
    /// How many threads draw [default: one for each available CPU]
    #[arg(long, value_name = "T", requires = "random", allow_negative_numbers = true)]
    threads: Option<usize>,
}

impl RandomOptions {
    pub(crate) fn print(
        &self,
        board: &SampledBoard,
        limit: Option<u64>,
        stop: &Stop,
        printer: Printer,
        output: Output,
    ) -> Result<(), Failure> {
        let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
        let counter = self.threads.into_iter().try_fold(Counter::new(), Counter::with_threads)?;
        let mut solutions = counter.random_solutions(board, seed)?;
        output.aside(&format!("seed {seed}"));

        let mut is_stopped = false;
        let entries = (0..limit.unwrap_or(u64::MAX)).map_while(|_| {
            // Draws from a list of all solutions never call their observer.
            let outcome =
                stop.check().is_continue().then(|| solutions.next_observed(|| stop.check()));
            let outcome = outcome.and_then(Result::ok);
            is_stopped = outcome.is_none();
            Some(Entry { solution: outcome??, class_size: None })
        });
        let advice = "solutions are rare on this board; 'first --any' finds one far sooner";
        let total = stream::print(entries, printer, (!output.quiet).then_some(advice))?;

        let drawn = format!("{total} random solution{}", if total == 1 { "" } else { "s" });
        if is_stopped {
            return Err(stop.failure(&format!("the list has {drawn}")));
        }
        if total == 0 && limit != Some(0) {
            return Err(Failure::Work("this board has no solution to draw".into()));
        }
        output.aside(&drawn);
        Ok(())
    }
}
