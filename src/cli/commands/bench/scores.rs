//! The result of a benchmark. The same type is printed as tables, saved as JSON, and read back.

use serde::{Deserialize, Serialize};

use super::comparison::Comparison;
use super::setup::Setup;
use super::table::Style;
use super::timing::{Load, Runs};

#[derive(Serialize, Deserialize)]
pub(super) struct Scores {
    #[serde(flatten)]
    pub(super) setup: Setup,
    /// Two results with the same signature timed the same work.
    pub(super) signature: String,
    /// In order of load, and then of threads.
    #[serde(rename = "scores")]
    pub(super) rows: Vec<Row>,
    #[serde(flatten)]
    pub(super) against: Option<Comparison>,
}

/// The score of one load on one number of threads. Scores are millions of nodes per second.
#[derive(Serialize, Deserialize)]
pub(super) struct Row {
    pub(super) load: Load,
    pub(super) threads: usize,
    pub(super) score: f64,
    pub(super) spread: f64,
    runs: usize,
    pub(super) speed_up: f64,
    pub(super) efficiency: f64,
    /// The score of each run, in the order in which they ran. Release 0.1.0 did not record them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    run_scores: Vec<f64>,
    /// This score divided by that of the earlier result, if there is one to compare with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) to_saved: Option<f64>,
}

impl Row {
    pub(super) fn new(load: Load, threads: usize, runs: Runs, speed_up: f64) -> Self {
        Self {
            load,
            threads,
            score: runs.median(),
            spread: runs.spread(),
            runs: runs.scores.len(),
            speed_up,
            efficiency: speed_up / threads as f64,
            run_scores: runs.scores,
            to_saved: None,
        }
    }

    fn cells(&self) -> Vec<String> {
        vec![
            self.load.to_string(),
            self.threads.to_string(),
            format!("{:.1}", self.score),
            format!("{:.1}%", 100.0 * self.spread),
            self.runs.to_string(),
            format!("{:.2}", self.speed_up),
            format!("{:.0}%", 100.0 * self.efficiency),
        ]
    }
}

impl Scores {
    /// The setup, the table of scores, and any notes on the comparison.
    pub(super) fn to_text(&self, style: Style) -> String {
        let saved = self.against.as_ref().map(|comparison| &comparison.saved);
        let mut parts = vec![style.setup(&self.setup, &self.signature, saved), self.table(style)];
        parts.extend(style.sentences(&self.notes()));
        parts.join("\n\n")
    }

    fn table(&self, style: Style) -> String {
        let mut headings =
            vec!["load", "threads", "M nodes/s", "spread", "runs", "speed-up", "efficiency"];
        let mut rows: Vec<Vec<String>> = self.rows.iter().map(Row::cells).collect();
        if self.rows.iter().any(|row| row.to_saved.is_some()) {
            headings.push("to saved");
            for (cells, row) in rows.iter_mut().zip(&self.rows) {
                cells.push(row.to_saved.map_or("-".into(), |ratio| format!("{ratio:.2}x")));
            }
        }
        style.figures(&headings, &rows)
    }
}
