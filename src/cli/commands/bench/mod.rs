//! `queencount bench` scores the CPU, stresses it, or shows a result that was saved.

mod files;
mod plots;
mod scores;
mod setup;
mod stress;
mod tables;
mod timing;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{ArgGroup, Args, ValueEnum};
use queencount::Sequence;
use queencount::search::workload::Work;
use serde::Serialize;

use crate::cli::args::machine::Machine;
use crate::cli::args::text;
use crate::cli::failure::Failure;
use crate::cli::output::{Output, json_result, result};
use crate::cli::stop::{Stop, parse_duration};
use files::Saved;
use scores::{Headline, LOADS, STEADY_SPREAD, Score, Scores};
use setup::Setup;
use stress::StressResult;
use tables::Style;

const SCALING_PLOT: &str = "queencount-scaling.svg";

const EXAMPLES: &str = "\
Examples:
  queencount bench                                     Score this CPU, in under a minute.
  queencount bench --json > a.json                     Save the result.
  queencount bench --compare a.json b.json             Rank this CPU among those results.
  queencount bench --compare a.json --result b.json    Rank saved results, without running.
  queencount bench --stress 10m --plot heat.svg        See whether the CPU slows down when hot.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(group = ArgGroup::new("plotted").args(["scaling", "stress", "compare", "result"]).multiple(true))]
// The benchmark runs on the CPU alone. `--device cpu` is accepted, but not offered.
#[command(mut_arg("device", |it| it.hide(true)), mut_arg("gpus", |it| it.hide(true)))]
pub(crate) struct Arguments {
    /// How much work each thread does in one run. Only scores of the same preset can be compared
    #[arg(long, value_enum, default_value_t = Preset::Laptop)]
    preset: Preset,
    /// Also run on 2, 4, 8 and so on threads, and plot the speed-up
    #[arg(long, conflicts_with_all = ["stress", "result"])]
    scaling: bool,
    /// Keep all threads busy for this long, such as 10m, check every count, and show the
    /// throughput over time
    #[arg(long, value_name = "TIME", value_parser = parse_duration, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["compare", "result"])]
    stress: Option<Duration>,
    /// Rank the result among others, which were saved from bench --json, and divide each score by
    /// that in the first of them
    #[arg(long, value_name = "FILE", num_args = 1..)]
    compare: Vec<PathBuf>,
    /// Run nothing, and show this result instead, which was saved from bench --json
    #[arg(long, value_name = "FILE", conflicts_with_all = ["preset", "threads", "kernel"])]
    result: Option<PathBuf>,
    /// Print the result as Markdown tables
    #[arg(long)]
    markdown: bool,
    /// Write an SVG plot of --scaling, --stress, --compare or --result to this file [default with
    /// --scaling: queencount-scaling.svg]
    #[arg(long, value_name = "FILE", requires = "plotted")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    machine: Machine,
}

/// The value of a preset is the size of its board.
#[derive(Clone, Copy, ValueEnum)]
enum Preset {
    /// Runs of a few milliseconds, for trying the command
    Quick = 12,
    /// Runs of about half a second
    Laptop = 15,
    /// Runs of several seconds, in which hundreds of threads reach a steady clock speed
    Server = 16,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    arguments.machine.devices.need_cpu_for("bench")?;
    if arguments.markdown && output.json {
        return Err(Failure::Input("--markdown does not go with --json".into()));
    }
    // The files are tried first, so that a wrong name does not waste a run.
    let plot = arguments.plot.as_deref().or(arguments.scaling.then_some(Path::new(SCALING_PLOT)));
    plot.map_or(Ok(()), |path| files::write_plot(path, None))?;
    let style = if arguments.markdown { Style::Markdown } else { Style::Plain };
    let bench = Bench { arguments, output, style, plot };

    if let Some(path) = &arguments.result {
        return match files::read(path)? {
            Saved::Stress(stress) if arguments.compare.is_empty() => {
                bench.show_stress(&stress, style.stress(&stress))
            }
            saved => {
                let (name, scores) = named_scores(path, saved)?;
                let others = bench.others(|signature| signature == scores.signature)?;
                bench.show_scores(&name, scores, &others)
            }
        };
    }
    let (counter, n) = (arguments.machine.counter()?, arguments.preset as u32);
    let solutions = Sequence::All.published(n).expect("presets are small").count as u64;
    let (work, setup) = (Work::new(n, solutions, counter.kernel())?, Setup::of(&counter));
    if let Some(duration) = arguments.stress {
        return bench.stress(&work, setup, duration).map_err(Failure::in_verdict);
    }
    let others = bench.others(|signature| signature.starts_with(&work.signature("")))?;
    bench.show_scores("this run", bench.score(&work, setup)?, &others)
}

/// The name leaves the folder out, since that may hold the name of the user.
fn named_scores(path: &Path, saved: Saved) -> Result<(String, Scores), Failure> {
    let Saved::Scores(scores) = saved else {
        let cause = "is the result of a stress test, which has no scores to compare";
        return Err(Failure::Input(format!("{} {cause}", text::name(path))));
    };
    Ok((text::name(path.file_name().map_or(path, Path::new)), *scores))
}

struct Bench<'a> {
    arguments: &'a Arguments,
    output: Output,
    style: Style,
    plot: Option<&'a Path>,
}

impl Bench<'_> {
    /// The results of `--compare`, whose signatures must be those of the same work.
    fn others(&self, is_same: impl Fn(&str) -> bool) -> Result<Vec<(String, Scores)>, Failure> {
        let read = |path: &PathBuf| match named_scores(path, files::read(path)?)? {
            (_, Scores { signature, .. }) if !is_same(&signature) => Err(Failure::Input(format!(
                "{} is of other work, {signature}: run all with the same --preset",
                text::name(path)
            ))),
            other => Ok(other),
        };
        self.arguments.compare.iter().map(read).collect()
    }

    fn score(&self, work: &Work, setup: Setup) -> Result<Scores, Failure> {
        let doublings =
            std::iter::successors(Some(1), |it| self.arguments.scaling.then_some(2 * it));
        let thread_counts = doublings.take_while(|&it| it < setup.threads).chain([setup.threads]);
        let (mut scores, mut signature) = (Vec::<Score>::new(), String::new());
        for load in LOADS {
            for threads in thread_counts.clone() {
                self.output.aside(&format!("timing the {load} load, threads: {threads}"));
                let (runs, nodes) = timing::time(work, load, threads)?;
                let on_one_thread = scores.iter().find(|it| it.load == load).map(|it| it.score);
                scores.push(Score::new(load, threads, runs, on_one_thread));
                signature = work.signature(nodes);
            }
        }
        if scores.iter().any(|score| score.spread > STEADY_SPREAD) {
            self.output.aside("a spread is above 2.5%: is something else running?");
        }
        let result =
            Scores { setup, signature, headline: Headline::default(), scores, comparison: None };
        Ok(result.with_headline().expect("each load ran on one thread and on all"))
    }

    fn stress(&self, work: &Work, setup: Setup, duration: Duration) -> Result<(), Failure> {
        let stop = Stop::after(None);
        stop.catch_signals()?;
        let (time, Setup { kernel, threads, .. }) = (humantime::format_duration(duration), &setup);
        self.output.aside(&format!("stressing for {time} with {kernel}, threads: {threads}"));

        // The plain table grows while the test runs. In other formats it is only progress.
        let is_plain = !self.output.json && self.style == Style::Plain;
        let show = |[seconds, scalar, vector]: [String; 3]| {
            let line = format!("{seconds:>7}  {scalar:>16}  {vector:>16}");
            if is_plain {
                return result(line);
            }
            self.output.aside(&line);
            Ok(())
        };
        show(tables::THROUGHPUT.map(String::from))?;
        let stress =
            stress::run(work, setup, duration, &stop, |it| show(tables::throughput_cells(it)))?;
        let text = if is_plain {
            format!("\n{}", self.style.verdict(&stress))
        } else {
            self.style.stress(&stress)
        };
        self.show_stress(&stress, text)?;
        if stress.stopped { Err(stop.failure("the test is unfinished")) } else { Ok(()) }
    }

    fn show_stress(&self, stress: &StressResult, text: String) -> Result<(), Failure> {
        if self.plot.is_some() && stress.throughput.is_empty() {
            return Err(Failure::Input("that result records no throughput to plot".into()));
        }
        self.show(stress, text, plots::throughput(stress))
    }

    fn show_scores(
        &self,
        name: &str,
        mut scores: Scores,
        others: &[(String, Scores)],
    ) -> Result<(), Failure> {
        scores.compare(name, others);
        let svg = match &scores.comparison {
            Some(it) if !it.ranking.is_empty() && !self.arguments.scaling => {
                plots::ranking(&it.ranking)
            }
            _ => plots::scaling(&scores),
        };
        self.show(&scores, self.style.scores(&scores), svg)
    }

    /// The result and its plot are each written even if the other cannot be.
    fn show(&self, object: &impl Serialize, text: String, svg: String) -> Result<(), Failure> {
        let printed = if self.output.json { json_result(object) } else { result(text) };
        if let Some(path) = self.plot {
            files::write_plot(path, Some(&svg))?;
            self.output.aside(&format!("the plot is in {}", path.display()));
        }
        Ok(printed?)
    }
}
