//! `queencount bench`

mod plot;
mod report;
mod stress;
mod timing;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use queencount::Counter;
use queencount::load::{self, Load, Work};
use serde_json::json;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::cli::args::machine::Machine;
use crate::cli::failure::Failure;
use crate::cli::output::{Output, result};
use crate::cli::published::Sequence;
use crate::cli::stop::parse_duration;
use report::{Report, Row, Saved};
use timing::Job;

const LOADS: [Load; 2] = [Load::Scalar, Load::Vector];

#[derive(Args)]
pub(crate) struct Arguments {
    /// How much work a thread does in a run; scores compare only within a preset
    #[arg(long, value_enum, default_value_t = Preset::Laptop)]
    preset: Preset,
    /// Also run on 2, 4, 8... threads, and plot the speed-up
    #[arg(long)]
    scaling: bool,
    /// Where the plot goes
    #[arg(
        long,
        value_name = "FILE",
        requires = "scaling",
        default_value = "queencount-scaling.svg"
    )]
    plot: PathBuf,
    /// Compare with a result that bench --json printed
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    /// Give no score, but keep all threads busy for this long, such as 10m, and check every count
    #[arg(long, value_name = "TIME", value_parser = parse_duration, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["scaling", "compare"])]
    stress: Option<Duration>,
    #[command(flatten)]
    machine: Machine,
}

/// The value is the size of the board.
#[derive(Clone, Copy, ValueEnum)]
enum Preset {
    /// A moment, to try the command
    Quick = 12,
    /// Runs of about half a second
    Laptop = 15,
    /// Runs of some seconds, in which hundreds of threads reach a steady clock
    Server = 16,
}

fn name(load: Load) -> &'static str {
    match load {
        Load::Scalar => "scalar",
        Load::Vector => "vector",
    }
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    arguments.machine.devices.need_cpu_for("bench")?;
    let (counter, n) = (arguments.machine.counter()?, arguments.preset as u32);
    let solutions = Sequence::All.published(n).expect("presets are small").count as u64;
    let job = Job { work: Work::new(n, counter.kernel())?, solutions };
    if let Some(duration) = arguments.stress {
        return stress(&job, &counter, duration, output);
    }
    // Files are tried before the work starts.
    let work_name = format!("v{}-n{n}-", load::VERSION);
    let saved = arguments.compare.as_deref().map(Saved::read).transpose()?;
    if let Some(saved) = saved.as_ref().filter(|saved| !saved.signature.starts_with(&work_name)) {
        return Err(Failure::Input(format!(
            "the saved result is of other work, {}, than this, {work_name}...: choose its --preset",
            saved.signature
        )));
    }
    let plot_file = arguments.scaling.then(|| File::create(&arguments.plot)).transpose();
    let plot_file = plot_file.map_err(cannot_write(&arguments.plot))?;

    let threads = counter.threads();
    let doublings =
        (0..).map(|power| 1 << power).take(if arguments.scaling { usize::MAX } else { 1 });
    let counts: Vec<usize> = doublings.take_while(|&it| it < threads).chain([threads]).collect();
    let (rows, nodes) = measure(&job, &counts, output)?;
    let signature = format!("{work_name}{nodes}");
    let report = Report { cpu: cpu_model(), kernel: counter.kernel(), threads, signature, rows };
    if let Some(mut file) = plot_file {
        file.write_all(plot::svg(&report).as_bytes()).map_err(cannot_write(&arguments.plot))?;
        output.aside(&format!("the plot is in {}", arguments.plot.display()));
    }
    if report.rows.iter().any(|row| !row.score.is_steady()) {
        output.aside("a spread is above 2.5%: is something else running?");
    }
    let saved = saved.as_ref();
    Ok(if output.json { result(report.as_json(saved)) } else { report.print(saved) }?)
}

/// The rows for these numbers of threads, of which the first is 1; and the nodes in the work.
fn measure(job: &Job, thread_counts: &[usize], output: Output) -> Result<(Vec<Row>, u64), Failure> {
    let (mut rows, mut nodes) = (Vec::new(), 0);
    for load in LOADS {
        let mut single = None;
        for &threads in thread_counts {
            output.aside(&format!("timing the {} load, threads: {threads}", name(load)));
            let score;
            (score, nodes) = job.score(load, threads)?;
            let speed_up = score.median / *single.get_or_insert(score.median);
            rows.push(Row { load, threads, score, speed_up });
        }
    }
    Ok((rows, nodes))
}

fn stress(job: &Job, counter: &Counter, duration: Duration, output: Output) -> Result<(), Failure> {
    let (threads, kernel) = (counter.threads(), counter.kernel().to_string());
    let time = humantime::format_duration(duration);
    output.aside(&format!("stressing for {time} with {kernel}, threads: {threads}"));
    let counts = stress::run(job, threads, duration)?;
    let object = json!({
        "passed": true,
        "counts": counts.to_string(),
        "cpu": cpu_model(),
        "kernel": kernel,
        "threads": threads,
    });
    Ok(if output.json {
        result(object)
    } else {
        result(format!("passed: {counts} counts, all right"))
    }?)
}

fn cannot_write(path: &Path) -> impl Fn(std::io::Error) -> Failure {
    move |cause| Failure::Work(format!("cannot write {}: {cause}", path.display()))
}

fn cpu_model() -> String {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let brand = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|it| !it.is_empty());
    brand.map_or_else(|| format!("unknown {}", std::env::consts::ARCH), str::to_string)
}
