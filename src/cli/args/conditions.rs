//! What `count` does for `--unique`, and for queens and blocked squares.

use std::ops::ControlFlow;
use std::time::Instant;

use clap::Args;
use queencount::{Board, BoardError, Count, Counter, Error, MAX_BOARD_N, MAX_N, Progress, Square};
use serde_json::Value;

use crate::cli::args::constraints::Constraints;
use crate::cli::args::sizes::{self, Sizes};
use crate::cli::failure::Failure;
use crate::cli::output::Output;
use crate::cli::output::progress::Reporter;
use crate::cli::published::Sequence;
use crate::cli::stop::Stop;

/// The options that say which solutions to count.
#[derive(Args)]
pub(crate) struct Conditions {
    /// Count up to rotation and reflection
    #[arg(long)]
    unique: bool,
    #[command(flatten)]
    constraints: Constraints,
}

/// Which other options of `count` are used.
pub(crate) struct Beside {
    pub(crate) split: bool,
    pub(crate) by_column: bool,
    pub(crate) checkpoint: bool,
    pub(crate) shard: bool,
}

impl Conditions {
    /// Checks the conditions against the other options, and reads the board's file.
    pub(crate) fn task(&self, beside: Beside) -> Result<Task<'_>, Failure> {
        let (&Self { unique, ref constraints }, by_column) = (self, beside.by_column);
        for (is_used, clash) in [
            (by_column, "--by-column: a class has no one first column"),
            (beside.shard, "--shard: it needs the total, so give it to merge"),
        ] {
            if unique && is_used {
                return Err(Failure::Input(format!("--unique does not go with {clash}")));
            }
        }
        constraints.refuse_unique(unique)?;
        constraints.refuse(beside.split, "--method split", "they are counted by backtracking")?;
        constraints.refuse(beside.checkpoint, "--checkpoint", "it saves plain boards only")?;
        Ok(Task { unique, by_column, constraints, file: constraints.read_file()? })
    }
}

pub(crate) struct Task<'a> {
    unique: bool,
    by_column: bool,
    constraints: &'a Constraints,
    file: Option<Board>,
}

impl Task<'_> {
    pub(crate) fn base(&self) -> u32 {
        self.constraints.base()
    }

    pub(crate) fn is_constrained(&self) -> bool {
        self.constraints.are_given()
    }

    /// Calls `count` with the sizes that the argument names, or else with the file's.
    pub(crate) fn for_each_size(
        &self,
        argument: Option<&str>,
        mut count: impl FnMut(Sizes) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let largest = if self.constraints.are_given() { MAX_BOARD_N } else { MAX_N };
        match argument {
            Some("-") => sizes::for_each_in(std::io::stdin().lock(), largest, count),
            Some(text) => count(Sizes::up_to(text, largest).map_err(Failure::Input)?),
            None => {
                let n = self.constraints.board_of(None, self.file.as_ref())?.size();
                count(Sizes { values: n..=n, is_range: false })
            }
        }
    }

    /// The completions of size `n`; `None` if the board is plain, and the faster methods apply.
    pub(crate) fn count_if_constrained(
        &self,
        counter: &Counter,
        n: u32,
        stop: &Stop,
        output: Output,
    ) -> Result<Option<Count>, Failure> {
        let board = self.constraints.board_of(Some(n), self.file.as_ref())?;
        if board.is_plain() {
            return Ok(None);
        }
        let mut reporter = Reporter::new(n, output);
        let observe = |progress| {
            reporter.show(progress);
            stop.check()
        };
        let outcome = match self.by_column {
            true => completions_by_column(counter, &board, observe),
            false => counter.count_completions_observed(&board, observe),
        };
        reporter.finish(outcome.as_ref().ok());
        match outcome {
            Err(Error::Stopped) => Err(stop.failure("a count of completions is not saved")),
            outcome => Ok(Some(outcome?)),
        }
    }

    /// With `--unique`, makes `count` that of the classes, and returns the total that it had.
    pub(crate) fn make_unique(
        &self,
        counter: &Counter,
        count: &mut Count,
        stop: &Stop,
        output: Output,
    ) -> Result<Option<u128>, Failure> {
        if !self.unique {
            return Ok(None);
        }
        let (started, all) = (Instant::now(), count.total);
        count.total = classes(counter, count.n, all, stop, output)?;
        count.elapsed += started.elapsed();
        Ok(Some(all))
    }

    /// Says in a count's object what was counted. `all` is from [`Task::make_unique`].
    pub(crate) fn annotate(&self, mut object: Value, all: Option<u128>) -> Value {
        if let Some(all) = all {
            object["unique"] = true.into();
            object["all"] = all.to_string().into();
        }
        if self.constraints.are_given() {
            object["constrained"] = true.into();
        }
        object
    }
}

/// The count up to symmetry, from the count of `all` solutions, with progress shown.
pub(crate) fn classes(
    counter: &Counter,
    n: u32,
    all: u128,
    stop: &Stop,
    output: Output,
) -> Result<u128, Failure> {
    let mut reporter = Reporter::new(n, output);
    let outcome = counter.count_unique_observed(n, all, |progress| {
        reporter.show(progress);
        stop.check()
    });
    match outcome {
        Err(BoardError::Count(Error::Stopped)) => {
            Err(stop.failure("--unique was still counting the symmetric solutions"))
        }
        outcome => {
            let classes = outcome?;
            Sequence::Unique.check(n, classes).map(|()| classes)
        }
    }
}

fn completions_by_column(
    counter: &Counter,
    board: &Board,
    mut observe: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<Count, Error> {
    let (started, n) = (Instant::now(), board.size());
    let mut counts = Vec::new();
    let mut last = None;
    for column in 0..n {
        // A square that cannot take a queen starts no solution.
        let Ok(narrowed) = board.clone().with_queen(Square::new(0, column)) else {
            counts.push(0);
            continue;
        };
        let count = counter.count_completions_observed(&narrowed, |mut progress| {
            progress.done = (f64::from(column) + progress.done) / f64::from(n);
            progress.elapsed = started.elapsed();
            observe(progress)
        })?;
        counts.push(count.total);
        last = Some(count);
    }
    // With no square left in the top row, the whole count is over at once.
    let mut count = last.map_or_else(|| counter.count_completions(board), Ok)?;
    (count.total, count.elapsed) = (counts.iter().sum(), started.elapsed());
    count.by_column = Some(counts);
    Ok(count)
}
