//! `queencount bench`: its options, and the three things that it does. It scores the CPU, stresses
//! the CPU, or shows a result that was saved.

mod chart;
mod comparison;
mod plot;
mod saved;
mod scores;
mod setup;
mod stress;
mod table;
mod throughput;
mod timing;
mod workload;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{ArgGroup, Args, ValueEnum};
use queencount::{Counter, Sequence};
use serde::Serialize;
use workload::Work;

use crate::cli::args::machine::Machine;
use crate::cli::args::text;
use crate::cli::failure::Failure;
use crate::cli::output::{Output, json_result, result};
use crate::cli::stop::parse_duration;
use plot::PlotFile;
use saved::Saved;
use scores::{Row, Scores};
use setup::Setup;
use table::Style;
use throughput::{Sample, StressResult};
use timing::{Job, Load};

const SCALING_PLOT: &str = "queencount-scaling.svg";

const EXAMPLES: &str = "\
Examples:
  queencount bench                                       score this CPU, in under a minute
  queencount bench --json > old.json                     save the result
  queencount bench --compare old.json                    score this CPU against that result
  queencount bench --compare old.json --result new.json  compare two results without running
  queencount bench --result new.json --markdown          print a result as a table for pasting
  queencount bench --stress 10m --plot heat.svg          see whether the CPU slows down when hot";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(group = ArgGroup::new("plotted").args(["scaling", "stress", "result"]))]
// The benchmark runs on the CPU alone. `--device cpu` is still accepted, for existing scripts.
#[command(mut_arg("device", |it| it.hide(true)), mut_arg("gpus", |it| it.hide(true)))]
pub(crate) struct Arguments {
    /// How much work each thread does in one run. Only scores of the same preset can be compared
    #[arg(long, value_enum, default_value_t = Preset::Laptop)]
    preset: Preset,
    /// Also run on 2, 4, 8 and so on threads, and plot the speed-up
    #[arg(long)]
    scaling: bool,
    /// Keep all threads busy for this long, such as 10m, check every count, and show the
    /// throughput over time
    #[arg(long, value_name = "TIME", value_parser = parse_duration, allow_hyphen_values = true)]
    #[arg(conflicts_with = "compare")]
    stress: Option<Duration>,
    /// Divide each score by that of an earlier result, which was saved from bench --json
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    /// Run nothing, and show this result instead, which was saved from bench --json
    #[arg(long, value_name = "FILE", conflicts_with_all = ["preset", "threads", "kernel"])]
    result: Option<PathBuf>,
    /// Print the result as Markdown tables
    #[arg(long)]
    markdown: bool,
    /// Write an SVG plot of --scaling, --stress or --result to this file [default with --scaling:
    /// queencount-scaling.svg]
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
    let bench = Bench { arguments, output, counter: arguments.machine.counter()? };
    match (&arguments.result, arguments.stress) {
        (Some(path), _) => bench.show_saved(path),
        (None, Some(duration)) => bench.stress(duration),
        (None, None) => bench.score(),
    }
}

struct Bench<'a> {
    arguments: &'a Arguments,
    output: Output,
    /// It knows the kernel and the number of threads.
    counter: Counter,
}

impl Bench<'_> {
    fn score(&self) -> Result<(), Failure> {
        // Both files are tried first, so that a wrong name does not waste a run.
        let earlier = self.arguments.compare.as_deref().map(saved::read_scores).transpose()?;
        let work = self.work_name();
        if let Some(other) = earlier.as_ref().filter(|it| !it.signature.starts_with(&work)) {
            return Err(Failure::Input(format!(
                "the saved result is of other work, {}, than this, {work}...: choose its --preset",
                other.signature
            )));
        }
        let plot_file = self.plot_file()?;

        let (job, setup) = (self.job()?, Setup::of(&self.counter));
        let (mut rows, mut nodes) = (Vec::new(), 0);
        for load in Load::BOTH {
            let mut on_one_thread = None;
            for threads in self.thread_counts() {
                self.output.aside(&format!("timing the {load} load, threads: {threads}"));
                let runs;
                (runs, nodes) = job.time(load, threads)?;
                let speed_up = runs.median() / *on_one_thread.get_or_insert(runs.median());
                rows.push(Row::new(load, threads, runs, speed_up));
            }
        }
        if rows.iter().any(|row| row.spread > timing::STEADY_SPREAD) {
            self.output.aside("a spread is above 2.5%: is something else running?");
        }
        let mut scores = Scores { setup, signature: format!("{work}{nodes}"), rows, against: None };
        if let Some(earlier) = earlier {
            scores.compare_with(earlier);
        }
        self.show_scores(&scores, plot_file)
    }

    fn stress(&self, duration: Duration) -> Result<(), Failure> {
        let (plot_file, job, setup) = (self.plot_file()?, self.job()?, Setup::of(&self.counter));
        let Setup { kernel, threads, .. } = &setup;
        let time = humantime::format_duration(duration);
        self.output.aside(&format!("stressing for {time} with {kernel}, threads: {threads}"));

        // The plain table grows while the test runs. Other formats can only be printed at the end,
        // so until then the table is shown as progress.
        let is_plain = !self.output.json && !self.arguments.markdown;
        let show = |line: String| {
            if is_plain {
                return result(line);
            }
            self.output.aside(&line);
            Ok(())
        };
        show(Sample::plain_heading())?;
        let outcome = stress::run(&job, *threads, duration, |sample| show(sample.plain_line()))?;
        let stress = StressResult {
            passed: true,
            counts: outcome.counts.to_string(),
            setup,
            signature: Some(format!("{}{}", self.work_name(), outcome.nodes)),
            throughput: outcome.samples,
        };
        let text = if is_plain { stress.verdict() } else { stress.to_text(self.style()) };
        self.print(&stress, text)?;
        self.write_plot(plot_file, || plot::throughput(&stress))
    }

    fn show_saved(&self, path: &Path) -> Result<(), Failure> {
        if let Some(earlier_path) = &self.arguments.compare {
            return self.compare_saved(earlier_path, path);
        }
        match saved::read(path)? {
            Saved::Scores(scores) => self.show_scores(&scores, self.plot_file()?),
            Saved::Stress(stress) => {
                if self.arguments.plot.is_some() && stress.throughput.is_empty() {
                    let name = text::name(path);
                    return Err(Failure::Input(format!("{name} records no throughput to plot")));
                }
                let plot_file = self.plot_file()?;
                self.print(&stress, stress.to_text(self.style()))?;
                self.write_plot(plot_file, || plot::throughput(&stress))
            }
        }
    }

    fn compare_saved(&self, earlier_path: &Path, path: &Path) -> Result<(), Failure> {
        let (earlier, mut scores) = (saved::read_scores(earlier_path)?, saved::read_scores(path)?);
        if earlier.signature != scores.signature {
            return Err(Failure::Input(format!(
                "{} is of other work, {}, than {}, {}: run both with the same --preset",
                text::name(earlier_path),
                earlier.signature,
                text::name(path),
                scores.signature
            )));
        }
        scores.compare_with(earlier);
        self.show_scores(&scores, self.plot_file()?)
    }

    fn show_scores(&self, scores: &Scores, plot_file: Option<PlotFile>) -> Result<(), Failure> {
        if self.output.json {
            scores.notes().iter().for_each(|note| self.output.aside(note));
        }
        self.write_plot(plot_file, || plot::scaling(scores))?;
        self.print(scores, scores.to_text(self.style()))
    }

    fn print(&self, object: &impl Serialize, text: String) -> Result<(), Failure> {
        Ok(if self.output.json { json_result(object) } else { result(text) }?)
    }

    fn style(&self) -> Style {
        if self.arguments.markdown { Style::Markdown } else { Style::Plain }
    }

    fn plot_file(&self) -> Result<Option<PlotFile<'_>>, Failure> {
        let by_default = self.arguments.scaling.then_some(Path::new(SCALING_PLOT));
        self.arguments.plot.as_deref().or(by_default).map(PlotFile::create).transpose()
    }

    fn write_plot(&self, file: Option<PlotFile>, svg: impl Fn() -> String) -> Result<(), Failure> {
        file.map_or(Ok(()), |file| file.write(&svg(), self.output))
    }

    fn job(&self) -> Result<Job, Failure> {
        let n = self.arguments.preset as u32;
        let work = Work::new(n, self.counter.kernel());
        let work = work.map_err(|cause| Failure::Input(cause.to_string()))?;
        let solutions = Sequence::All.published(n).expect("presets are small").count as u64;
        Ok(Job { work, solutions })
    }

    /// The start of the signature. The rest is the number of nodes, which only a run can tell.
    fn work_name(&self) -> String {
        format!("v{}-n{}-", workload::VERSION, self.arguments.preset as u32)
    }

    /// One thread and all threads; with `--scaling`, also the powers of two between them.
    fn thread_counts(&self) -> impl Iterator<Item = usize> {
        let (all, scaling) = (self.counter.threads(), self.arguments.scaling);
        let doublings = std::iter::successors(Some(1), move |count| scaling.then_some(2 * count));
        doublings.take_while(move |&count| count < all).chain([all])
    }
}
