//! The result of a benchmark: as a table, as JSON, and beside a saved one.

use std::path::Path;

use queencount::Kernel;
use queencount::load::Load;
use serde_json::{Value, json};

use super::name;
use super::timing::Score;
use crate::cli::args::text;
use crate::cli::failure::Failure;
use crate::cli::output::{result, visible};

pub(super) struct Report {
    pub(super) cpu: String,
    pub(super) kernel: Kernel,
    pub(super) threads: usize,
    /// Equal signatures mean equal work.
    pub(super) signature: String,
    /// By load, and then by threads from 1 up.
    pub(super) rows: Vec<Row>,
}

pub(super) struct Row {
    pub(super) load: Load,
    pub(super) threads: usize,
    pub(super) score: Score,
    pub(super) speed_up: f64,
}

impl Row {
    fn efficiency(&self) -> f64 {
        self.speed_up / self.threads as f64
    }
}

/// What `bench --json` once printed.
pub(super) struct Saved {
    pub(super) signature: String,
    cpu: String,
    /// The load's name, the threads and the median.
    scores: Vec<(String, u64, f64)>,
}

impl Saved {
    pub(super) fn read(path: &Path) -> Result<Self, Failure> {
        let text = text::read(path, 1)?;
        let saved = serde_json::from_str(&text);
        let cause = match saved.as_ref().map(Self::from_json) {
            Ok(Some(saved)) => return Ok(saved),
            Ok(None) => "a field is missing or wrong".into(),
            Err(cause) => cause.to_string(),
        };
        Err(Failure::Input(format!("{} is no result of bench --json: {cause}", text::name(path))))
    }

    fn from_json(object: &Value) -> Option<Self> {
        let score = |row: &Value| {
            let median = row["score"].as_f64().filter(|&score| score > 0.0)?;
            Some((row["load"].as_str()?.into(), row["threads"].as_u64()?, median))
        };
        Some(Self {
            signature: object["signature"].as_str()?.into(),
            cpu: object["cpu"].as_str()?.into(),
            scores: object["scores"].as_array()?.iter().map(score).collect::<Option<_>>()?,
        })
    }

    /// All threads here are compared with all threads there, however many those were.
    fn ratio(&self, row: &Row, all_threads: usize) -> Option<f64> {
        let mut scores = self.scores.iter().filter(|(load, ..)| load == name(row.load));
        let saved = match row.threads {
            2.. if row.threads == all_threads => scores.max_by_key(|(_, threads, _)| *threads),
            _ => scores.find(|(_, threads, _)| *threads == row.threads as u64),
        };
        saved.map(|(.., median)| row.score.median / median)
    }
}

impl Report {
    pub(super) fn print(&self, saved: Option<&Saved>) -> std::io::Result<()> {
        let Self { cpu, kernel, threads, signature, .. } = self;
        result(format_args!("cpu:       {}\nkernel:    {kernel}", visible(cpu)))?;
        result(format_args!("threads:   {threads}\nversion:   {}", env!("CARGO_PKG_VERSION")))?;
        result(format_args!("signature: {signature}"))?;
        if let Some(saved) = saved {
            result(format_args!("saved cpu: {}", visible(&saved.cpu)))?;
        }
        let last = if saved.is_some() { "  to saved" } else { "" };
        result(format_args!(
            "\nload    threads  M nodes/s  spread  runs  speed-up  efficiency{last}"
        ))?;
        for row in &self.rows {
            let ratio = saved.and_then(|saved| saved.ratio(row, *threads));
            result(format_args!(
                "{:<7} {:>7} {:>10.1} {:>6.1}% {:>5} {:>9.2} {:>10.0}%{}",
                name(row.load),
                row.threads,
                row.score.median,
                100.0 * row.score.spread,
                row.score.runs,
                row.speed_up,
                100.0 * row.efficiency(),
                ratio.map_or(String::new(), |ratio| format!(" {ratio:>8.2}x")),
            ))?;
        }
        Ok(())
    }

    pub(super) fn as_json(&self, saved: Option<&Saved>) -> Value {
        let score = |row: &Row| {
            let mut object = json!({
                "load": name(row.load),
                "threads": row.threads,
                "score": row.score.median,
                "spread": row.score.spread,
                "runs": row.score.runs,
                "speed_up": row.speed_up,
                "efficiency": row.efficiency(),
            });
            if let Some(ratio) = saved.and_then(|saved| saved.ratio(row, self.threads)) {
                object["to_saved"] = ratio.into();
            }
            object
        };
        json!({
            "cpu": self.cpu,
            "kernel": self.kernel.to_string(),
            "threads": self.threads,
            "version": env!("CARGO_PKG_VERSION"),
            "signature": self.signature,
            "scores": self.rows.iter().map(score).collect::<Value>(),
        })
    }
}
