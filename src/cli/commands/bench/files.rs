//! Reads what `bench --json` printed, and writes plots.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde_json::Value;

use super::scores::Scores;
use super::stress::StressResult;
use crate::cli::args::text;
use crate::cli::failure::Failure;

/// A stress test of a year takes less than this.
const LARGEST_FILE_MIB: u64 = 64;

pub(super) enum Saved {
    Scores(Box<Scores>),
    Stress(Box<StressResult>),
}

pub(super) fn read(path: &Path) -> Result<Saved, Failure> {
    parse(&text::read(path, LARGEST_FILE_MIB)?).map_err(|cause| {
        Failure::Input(format!("{} is no result of bench --json: {cause}", text::name(path)))
    })
}

fn parse(text: &str) -> Result<Saved, Box<dyn std::error::Error>> {
    let objects: Vec<Value> =
        serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>()?;
    let [object] = objects
        .try_into()
        .map_err(|all: Vec<_>| format!("it holds {} results, not one", all.len()))?;
    let (saved, figures): (_, Vec<f64>) = if object.get("passed").is_some() {
        let stress: Box<StressResult> = serde_json::from_value(object)?;
        if !stress.passed {
            return Err("`passed` is false, but a test that fails prints no result".into());
        }
        let figures =
            stress.throughput.iter().flat_map(|it| [Some(it.seconds), it.scalar, it.vector]);
        let figures = figures.flatten().collect();
        (Saved::Stress(stress), figures)
    } else {
        let scores = serde_json::from_value::<Scores>(object)?.with_headline();
        let scores = scores.ok_or("it lacks a score on one thread or on all")?;
        let figures = scores
            .scores
            .iter()
            .flat_map(|it| [it.threads as f64, it.score, it.speed_up, it.efficiency]);
        let figures = figures.collect();
        (Saved::Scores(scores.into()), figures)
    };
    // Every real figure lies far inside this range. Outside it, ratios might not be finite.
    match figures.iter().find(|figure| !(1e-9..=1e12).contains(*figure)) {
        Some(figure) => Err(format!("it has the impossible figure {figure:?}").into()),
        None => Ok(saved),
    }
}

/// Puts `svg` in the place of the file at `path`, once it is whole. With `None` it only tries
/// whether that could be done.
pub(super) fn write_plot(path: &Path, svg: Option<&str>) -> Result<(), Failure> {
    let write = || -> io::Result<()> {
        // A link is followed, and a device or a pipe is written to. Neither is replaced.
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        } else if path.exists() && !path.is_file() {
            return svg.map_or(Ok(()), |svg| fs::write(path, svg));
        }
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        let mut draft = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
        let Some(svg) = svg else { return Ok(()) };
        draft.write_all(svg.as_bytes())?;
        draft.as_file().sync_all()?;
        Ok(draft.persist(&path).map(drop)?)
    };
    write().map_err(|cause| Failure::Work(format!("cannot write {}: {cause}", path.display())))
}
