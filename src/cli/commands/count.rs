//! `queencount count`

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use clap::Args;
use queencount::{Count, Counter, Error, Problem, Question, Shard};
use serde::Serialize;

use crate::cli::args::machine::Machine;
use crate::cli::args::question::{PlanOptions, QuestionOptions};
use crate::cli::args::sizes::{self, Sizes};
use crate::cli::failure::Failure;
use crate::cli::output::answer::{AnswerFields, AnswerFormat, Solved};
use crate::cli::output::progress::Reporter;
use crate::cli::output::{Output, Text, json_result};
use crate::cli::stop::{Stop, parse_duration};
use crate::cli::{published, saving};

#[derive(Args)]
pub(crate) struct Arguments {
    /// The size of the board, a range such as 1..20, or - to read sizes from standard input
    ///
    /// Sizes run from 0 to 32, or to 64 on a board with queens or blocked squares. With --symmetry
    /// they run to 44 for the half turn and to 75 for the quarter turn. A range includes both of its
    /// ends.
    #[arg(allow_negative_numbers = true, required_unless_present = "board")]
    size: Option<String>,
    #[command(flatten)]
    format: AnswerFormat,
    #[command(flatten)]
    question: QuestionOptions,
    #[command(flatten)]
    plan: PlanOptions,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    long: LongCount,
}

#[derive(Args)]
#[command(next_help_heading = "Long counts")]
struct LongCount {
    /// Save the work in this file as it goes, so that the same command can resume it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Count only share I of K, where I starts at 0, or a range of shares such as 3-5/12
    ///
    /// A shard prints no result. The merge command adds up the checkpoints of all shards.
    #[arg(long, value_name = "I/K", requires = "checkpoint", allow_hyphen_values = true)]
    shard: Option<Shard>,
    /// Leave out the blocks that this other checkpoint holds; it may be given several times
    ///
    /// A pattern in quotes, such as 'q26-*.ckpt', names many files at once. The count then prints no
    /// result. The merge command adds up its checkpoint and the skipped ones.
    #[arg(long, value_name = "FILE", requires = "checkpoint")]
    skip: Vec<PathBuf>,
    /// Stop after this long, such as 90m, and exit with status 3
    #[arg(long, value_name = "TIME", value_parser = parse_duration, allow_hyphen_values = true)]
    time_limit: Option<Duration>,
}

impl LongCount {
    /// Whether the run is meant to count only a part, which a merge is to add to the others.
    fn is_partial(&self) -> bool {
        self.shard.is_some() || !self.skip.is_empty()
    }
}

#[derive(Serialize)]
struct CountFields {
    n: u32,
    #[serde(flatten)]
    answer: AnswerFields,
    method: Text<queencount::Method>,
    kernel: Text<queencount::Backend>,
    threads: usize,
    seconds: f64,
    /// How many blocks earlier runs had saved. Their time is not in `seconds`.
    #[serde(skip_serializing_if = "Option::is_none")]
    resumed: Option<Text<u64>>,
    plan: u32,
    question: Text<Question>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    gpus: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    constrained: Option<bool>,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    let counter = arguments.plan.apply_to(arguments.machine.counter()?);
    arguments.check(output)?;
    let (question, stop) = (&arguments.question, Stop::after(arguments.long.time_limit));
    let file = question.constraints.read_file()?;
    let count = |n, with_size| {
        arguments.count(&counter, &question.problem(n, file.as_ref())?, with_size, &stop, output)
    };
    let count_all =
        |Sizes { mut values, is_range }| values.try_for_each(|n| count(Some(n), is_range));
    match arguments.size.as_deref() {
        None => count(None, false),
        Some("-") => for_each_on_standard_input(question.largest_size(), &stop, count_all),
        Some(text) => {
            count_all(Sizes::up_to(text, question.largest_size()).map_err(Failure::Input)?)
        }
    }
}

/// Reads on a thread of its own, so that the time limit holds whether the input is silent or endless.
fn for_each_on_standard_input(
    largest: u32,
    stop: &Stop,
    count: impl Fn(Sizes) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let (sender, received) = mpsc::sync_channel(0);
    let reader = std::thread::Builder::new().spawn(move || {
        let send = |sizes| sender.send(sizes).map_err(|_| Failure::ClosedPipe);
        sizes::for_each_in(std::io::stdin().lock(), largest, send)
    });
    let reader = reader.map_err(|cause| Error::ThreadsRefused(cause.to_string()))?;
    loop {
        match received.recv_timeout(Duration::from_millis(100)) {
            Err(RecvTimeoutError::Disconnected) => {
                return reader.join().expect("it does not panic");
            }
            _ if stop.check().is_break() => {
                return Err(stop.failure("standard input has not ended"));
            }
            Ok(sizes) => count(sizes)?,
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}

impl Arguments {
    /// Refuses options that do not go together.
    fn check(&self, output: Output) -> Result<(), Failure> {
        self.format.check(self.question.question()?, output)?;
        let has_many_sizes = self.size.as_deref().is_some_and(|it| it == "-" || it.contains(".."));
        let clash = if self.question.unique && self.long.is_partial() {
            "--unique does not go with --shard or --skip: it needs the total, so give it to merge"
        } else if has_many_sizes && self.long.checkpoint.is_some() {
            "a checkpoint holds one count: give a single size"
        } else if has_many_sizes && self.format.is_svg() {
            "a heat map shows one board: give a single size"
        } else {
            return Ok(());
        };
        Err(Failure::Input(clash.into()))
    }

    /// Counts one problem, holds the result to the published value, and prints it.
    fn count(
        &self,
        counter: &Counter,
        problem: &Problem,
        with_size: bool,
        stop: &Stop,
        output: Output,
    ) -> Result<(), Failure> {
        let skipped = saving::read_skipped(&self.long.skip)?;
        let counter = &match &skipped {
            Some(skipped) => counter.following(&counter.plan_to_join(problem, skipped)?),
            None => counter.clone(),
        };
        let (devices, plan) = (&self.machine.devices, counter.plan_for(problem)?);
        let counter = devices.equip_for(counter, &plan, output)?;
        let count = match &self.long.checkpoint {
            None => count_unsaved(&counter.following(&plan), problem, with_size, stop, output)?,
            Some(path) => {
                stop.catch_signals()?;
                let mut checkpoint = saving::open(stop, || counter.open_checkpoint(path, problem))?;
                devices.check_for(checkpoint.ledger().plan())?;
                let share = (self.long.shard.unwrap_or(Shard::WHOLE), skipped.as_ref());
                match saving::count(&counter, &mut checkpoint, share, stop, output)? {
                    Some(count) => count,
                    None => return Ok(()),
                }
            }
        };
        let (started, result) = (Instant::now(), (problem, count.total, &count.answer));
        let unique = published::check(&counter, result, self.question.unique, stop, output)?;
        // Whatever reads a shard's output must not have to guess whether it is a total.
        if self.long.is_partial() {
            return Ok(());
        }
        let solved = Solved { problem, total: count.total, answer: &count.answer, unique };
        if !output.json {
            return solved.print(&self.format, self.question.constraints.numbering(), with_size);
        }
        Ok(json_result(&CountFields {
            n: count.n,
            answer: solved.fields(),
            method: Text(count.method),
            kernel: Text(count.backend),
            threads: count.threads,
            seconds: (count.elapsed + started.elapsed()).as_secs_f64(),
            resumed: (count.resumed > 0).then_some(Text(count.resumed)),
            plan: count.plan,
            question: Text(problem.question()),
            gpus: count.gpus.clone(),
            constrained: self.question.constraints.are_given().then_some(true),
        })?)
    }
}

fn count_unsaved(
    counter: &Counter,
    problem: &Problem,
    is_one_of_many: bool,
    stop: &Stop,
    output: Output,
) -> Result<Count, Failure> {
    let mut reporter = Reporter::new(problem.size(), output)
        .timing(!output.quiet && !is_one_of_many)
        .advising("this count is long: with --checkpoint FILE it can stop and resume");
    let outcome = counter.solve_observed(problem, |progress| {
        reporter.show(progress);
        stop.check()
    });
    reporter.finish(outcome.as_ref().ok());
    match outcome {
        Err(Error::Stopped) => Err(stop.failure("nothing is saved without --checkpoint FILE")),
        outcome => Ok(outcome?),
    }
}
