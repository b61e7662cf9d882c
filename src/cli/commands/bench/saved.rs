//! Reads what `bench --json` printed, in this release or an earlier one.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::scores::Scores;
use super::throughput::StressResult;
use crate::cli::args::text;
use crate::cli::failure::Failure;

/// A stress test of a year takes less than this.
const LARGEST_FILE_MIB: u64 = 64;
/// Every real score, speed-up and time lies far inside this range. Ratios and plots of figures
/// outside it would not be finite.
const PLAUSIBLE: RangeInclusive<f64> = 1e-9..=1e12;

pub(super) enum Saved {
    Scores(Box<Scores>),
    Stress(Box<StressResult>),
}

/// Only the result of a stress test has this field.
#[derive(Deserialize)]
struct Kind {
    passed: Option<IgnoredAny>,
}

pub(super) fn read(path: &Path) -> Result<Saved, Failure> {
    parse(&text::read(path, LARGEST_FILE_MIB)?).map_err(|cause| {
        Failure::Input(format!("{} is no result of bench --json: {cause}", text::name(path)))
    })
}

pub(super) fn read_scores(path: &Path) -> Result<Scores, Failure> {
    match read(path)? {
        Saved::Scores(scores) => Ok(*scores),
        Saved::Stress(_) => Err(Failure::Input(format!(
            "{} is the result of a stress test, which has no scores to compare",
            text::name(path)
        ))),
    }
}

fn parse(text: &str) -> Result<Saved, String> {
    match text.trim_start().chars().next() {
        Some('{') => {}
        Some(_) => return Err("it does not begin with a JSON object".into()),
        None => return Err("it is empty".into()),
    }
    let mut objects = serde_json::Deserializer::from_str(text).into_iter::<Kind>();
    if let (Some(Ok(_)), Some(Ok(_))) = (objects.next(), objects.next()) {
        return Err("it holds more than one result; keep each in a file of its own".into());
    }
    if from_json::<Kind>(text)?.passed.is_some() {
        from_json(text).and_then(check_stress).map(Saved::Stress)
    } else {
        from_json(text).and_then(check_scores).map(Saved::Scores)
    }
}

fn from_json<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|cause| cause.to_string())
}

fn check_scores(scores: Box<Scores>) -> Result<Box<Scores>, String> {
    let mut seen = HashSet::new();
    for row in &scores.rows {
        let name = format!("the {} load on {} threads", row.load, row.threads);
        if !(1..=scores.setup.threads).contains(&row.threads) {
            return Err(format!("it has {name}, but `threads` is {}", scores.setup.threads));
        }
        if !seen.insert((row.load, row.threads)) {
            return Err(format!("it has {name} twice"));
        }
        check_figures([row.score, row.speed_up, row.efficiency], &name)?;
    }
    if seen.is_empty() { Err("it has no scores".into()) } else { Ok(scores) }
}

fn check_stress(stress: Box<StressResult>) -> Result<Box<StressResult>, String> {
    if !stress.passed {
        return Err("`passed` is false, but a test that fails prints no result".into());
    }
    if stress.counts.parse::<u64>().is_err() {
        return Err("`counts` is not a whole number".into());
    }
    for sample in &stress.throughput {
        let figures = [Some(sample.seconds), sample.scalar, sample.vector];
        check_figures(figures.into_iter().flatten(), "the throughput")?;
    }
    Ok(stress)
}

fn check_figures(figures: impl IntoIterator<Item = f64>, owner: &str) -> Result<(), String> {
    match figures.into_iter().find(|figure| !PLAUSIBLE.contains(figure)) {
        Some(figure) => Err(format!("{owner} has the impossible figure {figure:?}")),
        None => Ok(()),
    }
}
