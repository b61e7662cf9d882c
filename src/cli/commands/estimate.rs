//! `queencount estimate`

use std::io::{self, Write};
use std::time::Duration;

use clap::{Args, ValueEnum};
use queencount::{
    Backend, Board, Counter, Estimate, EstimatedCount, Gpu, Method, PlanName, Question, Survey,
};
use serde::Serialize;

use crate::cli::args::machine::Machine;
use crate::cli::args::question::{PlanOptions, QuestionOptions};
use crate::cli::args::sampling::{parse_precision, parse_samples, parse_seed, sampled_board};
use crate::cli::failure::Failure;
use crate::cli::output::progress::{self, Reporter};
use crate::cli::output::{Output, Text, json_result, remark, result};
use crate::cli::stop::{Stop, parse_duration};

const EXAMPLES: &str = "\
Examples:
  queencount estimate 26                            Say how long that count would take.
  queencount estimate 100 --precision 0.1%          Sample until the error is that small.
  queencount estimate 100 --samples 9999 --seed 1   Give the same figure each time.
  queencount estimate 100 --by-square --format svg  Draw where the queens tend to stand.

Ctrl-C prints the estimate so far.";

const DAY: f64 = 86_400.0;
const YEAR: f64 = 365.25 * DAY;
/// Not even the largest cluster makes up for a count that takes this long on one machine.
const OUT_OF_REACH: f64 = 1e6 * YEAR;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The size of the board: from 0 to 1000, or to 64 with queens or blocked squares
    #[arg(allow_negative_numbers = true, required_unless_present = "board")]
    size: Option<String>,
    /// How long to take samples; four times as long halves the errors [default: 3s, unless
    /// --precision or --samples is given]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    sample_for: Option<Duration>,
    /// Take samples until the count's standard error is this small, such as 0.1%
    #[arg(long, value_name = "SHARE", allow_hyphen_values = true, value_parser = parse_precision)]
    precision: Option<f64>,
    /// Take this many samples
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = parse_samples)]
    samples: Option<u64>,
    /// Repeat the samples of an earlier run [default: a random seed, which is printed]
    #[arg(long, allow_negative_numbers = true, value_parser = parse_seed)]
    seed: Option<u64>,
    /// With --by-square, show the share of the solutions that have a queen on each square
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    question: QuestionOptions,
    #[command(flatten)]
    plan: PlanOptions,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A line of shares for each row of the board
    Table,
    /// A heat map
    Svg,
}

/// A figure that is not known is null.
#[derive(Serialize)]
struct EstimateFields<'a> {
    n: u32,
    count: Option<String>,
    count_error: Option<String>,
    log10_count: Option<f64>,
    relative_error: Option<f64>,
    samples: u64,
    seed: u64,
    method: Option<Text<Method>>,
    plan: Option<u32>,
    kernel: Text<Backend>,
    threads: usize,
    seconds: Option<f64>,
    seconds_error: Option<f64>,
    steady: Option<bool>,
    slowdown: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    gpus: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_square: Option<&'a Vec<Vec<f64>>>,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    let survey = arguments.survey(output)?;
    let mut counter = arguments.plan.apply_to(arguments.machine.counter()?);
    let plan = survey.problem()?.map(|problem| counter.plan_for(&problem)).transpose()?;
    let devices = &arguments.machine.devices;
    match &plan {
        Some(plan) => counter = devices.equip_for(&counter, plan, output)?.following(plan),
        None => devices.need_cpu_for("a board that is too large to count")?,
    }

    let stop = Stop::after(None);
    stop.catch_signals()?;
    let mut reporter = Reporter::new(survey.board.size(), output);
    let estimate = counter.estimate(&survey, |progress| {
        reporter.show(progress);
        stop.check()
    });
    reporter.finish(None);
    let estimate = match estimate {
        Err(queencount::Error::Stopped) => return Err(stop.failure("there is no estimate yet")),
        estimate => estimate?,
    };

    let found = Findings { survey, counter, plan, estimate };
    match arguments.format {
        Some(format) => found.print_shares(format, arguments, output)?,
        None if output.json => json_result(&found.fields())?,
        None => found.print()?,
    }
    if stop.check().is_break() {
        return Err(stop.failure("the estimate is from the samples so far"));
    }
    Ok(())
}

impl Arguments {
    fn survey(&self, output: Output) -> Result<Survey, Failure> {
        let board = sampled_board(self.size.as_deref(), &self.question.constraints)?;
        let question = self.question.question()?;
        let refuse = |cause: &str| Err(Failure::Input(cause.into()));
        if self.question.unique {
            return refuse(
                "--unique needs no estimate of its own: it takes as long as the plain count, and \
                 is close to an eighth of it",
            );
        }
        if self.format.is_some() && question != Question::BySquare {
            return refuse("--format is only for an estimate --by-square");
        }
        if self.format.is_some() && output.json {
            return refuse("--format does not go with --json");
        }
        let mut survey = Survey::new(board, question);
        survey.duration = self.sample_for;
        survey.precision = self.precision;
        survey.samples = self.samples;
        survey.seed = self.seed.unwrap_or(survey.seed);
        survey.with_time = self.format.is_none();
        Ok(survey)
    }
}

/// An estimate, and how it was made.
struct Findings {
    survey: Survey,
    counter: Counter,
    /// There is none for a board that is too large to count.
    plan: Option<PlanName>,
    estimate: Estimate,
}

impl Findings {
    fn fields(&self) -> EstimateFields<'_> {
        let Estimate { count, samples, time, .. } = self.estimate;
        let (digits, error_digits) = count.in_decimal().unzip();
        EstimateFields {
            n: self.survey.board.size(),
            count: digits,
            count_error: error_digits,
            log10_count: count.log10(),
            relative_error: count.relative_error(),
            samples,
            seed: self.survey.seed,
            method: self.plan.as_ref().map(|plan| Text(plan.method())),
            plan: self.plan.as_ref().map(|plan| plan.version().number()),
            kernel: Text(self.counter.backend()),
            threads: self.counter.threads(),
            seconds: time.map(|time| time.seconds),
            seconds_error: time.map(|time| time.seconds_error),
            steady: time.map(|time| time.is_steady()),
            slowdown: time.map(|time| time.slowdown),
            gpus: self.counter.gpus().iter().map(Gpu::index).collect(),
            by_square: self.estimate.by_square.as_ref(),
        }
    }

    fn print(&self) -> io::Result<()> {
        if let Some(time) = self.estimate.time {
            let (amount, percent) =
                (in_its_unit(time.seconds), 100.0 * time.seconds_error / time.seconds);
            let figure = match self.estimate.samples {
                0 => format!("{amount}, by counting"),
                _ => format!("about {amount} ± {percent:.1}%"),
            };
            let verdict =
                if time.seconds > OUT_OF_REACH { ", so no exact count is in reach" } else { "" };
            result(format_args!(
                "time:  {figure} ({}){verdict}",
                progress::machine(&self.counter)
            ))?;
        } else if self.plan.is_none() {
            result("time:  no exact count is in reach")?;
        }
        result(self.count_line())?;
        if let Some(time) = self.estimate.time.filter(|time| !time.is_steady()) {
            remark(&format!(
                "warning: this machine's speed was unsteady, {:.0}% below its best on average, so \
                 the time is less sure than its error says",
                100.0 * time.slowdown / (1.0 + time.slowdown)
            ));
        }
        Ok(())
    }

    fn count_line(&self) -> String {
        let Estimate { count, samples, .. } = self.estimate;
        let plural = if samples == 1 { "" } else { "s" };
        match count {
            EstimatedCount::Exact(_) => format!("count: {count}"),
            _ => format!("count: {count} ({samples} sample{plural}, seed {})", self.survey.seed),
        }
    }

    fn print_shares(
        &self,
        format: Format,
        arguments: &Arguments,
        output: Output,
    ) -> Result<(), Failure> {
        let Some(shares) = &self.estimate.by_square else {
            return Err(Failure::Work(format!("the shares are {}", self.estimate.count)));
        };
        let numbering = arguments.question.constraints.numbering();
        let text = match format {
            Format::Svg => Board::heat_map_of_shares(shares, self.survey.board.board(), numbering)?,
            Format::Table => shares.iter().map(|row| table_line(row)).collect(),
        };
        io::stdout().write_all(text.as_bytes())?;
        output.aside(&self.count_line());
        Ok(())
    }
}

fn table_line(shares: &[f64]) -> String {
    let shares: Vec<String> = shares.iter().map(|share| format!("{share:.6}")).collect();
    shares.join(" ") + "\n"
}

/// To three digits or so, in the largest unit of which there are at least two.
fn in_its_unit(seconds: f64) -> String {
    let units =
        [(YEAR, "years"), (DAY, "days"), (3600.0, "hours"), (60.0, "minutes"), (1.0, "seconds")];
    let (length, unit) =
        units.into_iter().find(|(length, _)| seconds >= 2.0 * length).unwrap_or((1e-3, "ms"));
    let amount = seconds / length;
    if amount >= 1e6 {
        return format!("{amount:.1e} {unit}");
    }
    let decimals = [100.0, 10.0].into_iter().filter(|&limit| amount < limit).count();
    format!("{amount:.decimals$} {unit}")
}
