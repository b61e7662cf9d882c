//! The two plots of a result: speed-up by threads, and throughput over time.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use super::chart::{self, Chart, Line};
use super::scores::{Row, Scores};
use super::setup::Setup;
use super::throughput::StressResult;
use super::timing::Load;
use crate::cli::failure::Failure;
use crate::cli::output::Output;

/// A file that is created before the work starts, so that a wrong name does not waste a run.
pub(super) struct PlotFile<'a> {
    path: &'a Path,
    file: File,
}

impl<'a> PlotFile<'a> {
    pub(super) fn create(path: &'a Path) -> Result<Self, Failure> {
        Ok(Self { path, file: File::create(path).map_err(cannot_write(path))? })
    }

    pub(super) fn write(mut self, svg: &str, output: Output) -> Result<(), Failure> {
        self.file.write_all(svg.as_bytes()).map_err(cannot_write(self.path))?;
        output.aside(&format!("the plot is in {}", self.path.display()));
        Ok(())
    }
}

fn cannot_write(path: &Path) -> impl Fn(std::io::Error) -> Failure {
    move |cause| Failure::Work(format!("cannot write {}: {cause}", path.display()))
}

/// The speed-up and the efficiency of each load, beside those of a perfect machine.
pub(super) fn scaling(scores: &Scores) -> String {
    let most_threads = scores.setup.threads as f64;
    // Each doubling of the threads takes the same width.
    let place = |threads: f64| threads.log2() / most_threads.log2().max(1.0);
    let rows_of = |load| scores.rows.iter().filter(move |row| row.load == load);
    let chart = |heading: &str, measured: fn(&Row) -> f64, ideal: fn(f64) -> f64| {
        let point = |row: &Row| (place(row.threads as f64), measured(row));
        let mut lines = Vec::from(Load::BOTH.map(|load| line(load, rows_of(load).map(point))));
        let along = (0..=40).map(|step| most_threads.powf(f64::from(step) / 40.0));
        let points = along.map(|threads| (place(threads), ideal(threads))).collect();
        lines.push(Line { name: "ideal".into(), colour: "#888", is_guide: true, points });
        let tick = |row: &Row| (place(row.threads as f64), row.threads.to_string());
        let ticks = rows_of(Load::Scalar).map(tick).collect();
        Chart { heading: heading.into(), axis_name: "threads", ticks, lines }
    };
    let charts = [
        chart("speed-up", |row| row.speed_up, |threads| threads),
        chart("efficiency, %", |row| 100.0 * row.efficiency, |_| 100.0),
    ];
    let Setup { cpu, kernel, .. } = &scores.setup;
    chart::svg(&format!("{cpu} ({kernel}, {})", scores.signature), charts)
}

/// The speed of each load over time, as it was measured and as a share of its first value.
pub(super) fn throughput(stress: &StressResult) -> String {
    let end = stress.throughput.iter().map(|sample| sample.seconds).fold(1.0, f64::max);
    let (axis_name, unit) = if end > 300.0 { ("minutes", 60.0) } else { ("seconds", 1.0) };
    let step = chart::round_step(end / unit / 6.0);
    let times = (0..).map(|tick| f64::from(tick) * step).take_while(|time| time * unit <= end);
    let ticks: Vec<_> = times.map(|time| (time * unit / end, chart::label(time))).collect();

    let speeds = |load| {
        stress.throughput.iter().filter_map(move |it| Some((it.seconds / end, it.of(load)?)))
    };
    let shares = |load| {
        let first = speeds(load).next().map_or(1.0, |(_, speed)| speed);
        speeds(load).map(move |(place, speed)| (place, 100.0 * speed / first))
    };
    let chart = |heading: &str, lines: [Line; 2]| Chart {
        heading: heading.into(),
        axis_name,
        ticks: ticks.clone(),
        lines: lines.into(),
    };
    let charts = [
        chart("M nodes/s", Load::BOTH.map(|load| line(load, speeds(load)))),
        chart("share of the first speed, %", Load::BOTH.map(|load| line(load, shares(load)))),
    ];
    let Setup { cpu, kernel, threads, .. } = &stress.setup;
    chart::svg(&format!("{cpu} ({kernel}, threads: {threads})"), charts)
}

fn line(load: Load, points: impl Iterator<Item = (f64, f64)>) -> Line {
    let colour = match load {
        Load::Scalar => "#1f66c1",
        Load::Vector => "#d9730d",
    };
    Line { name: load.to_string(), colour, is_guide: false, points: points.collect() }
}
