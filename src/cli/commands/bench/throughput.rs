//! The result of a stress test: how fast each load ran, from its start to its end.

use serde::{Deserialize, Serialize};

use super::setup::Setup;
use super::table::{Style, plain_line};
use super::timing::Load;

const HEADINGS: [&str; 3] = ["seconds", "scalar M nodes/s", "vector M nodes/s"];

/// Release 0.1.0 recorded neither the signature nor the throughput.
#[derive(Serialize, Deserialize)]
pub(super) struct StressResult {
    pub(super) passed: bool,
    /// How many counts were checked, as a decimal string.
    pub(super) counts: String,
    #[serde(flatten)]
    pub(super) setup: Setup,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) signature: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) throughput: Vec<Sample>,
}

/// The speed of all threads together during one interval, in millions of nodes per second. A load
/// that did not run in the interval has none.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Sample {
    /// From the start of the test to the end of the interval.
    pub(super) seconds: f64,
    pub(super) scalar: Option<f64>,
    pub(super) vector: Option<f64>,
}

impl Sample {
    pub(super) fn of(&self, load: Load) -> Option<f64> {
        match load {
            Load::Scalar => self.scalar,
            Load::Vector => self.vector,
        }
    }

    pub(super) fn plain_heading() -> String {
        plain_line(&HEADINGS, &HEADINGS)
    }

    pub(super) fn plain_line(&self) -> String {
        plain_line(&HEADINGS, &self.cells())
    }

    fn cells(&self) -> Vec<String> {
        let figures = [Some(self.seconds), self.scalar, self.vector];
        figures.map(|figure| figure.map_or("-".into(), |it| format!("{it:.1}"))).into()
    }
}

impl StressResult {
    pub(super) fn to_text(&self, style: Style) -> String {
        let signature = self.signature.as_deref().unwrap_or("not recorded");
        let mut parts = vec![style.setup(&self.setup, signature, None)];
        if !self.throughput.is_empty() {
            let rows: Vec<_> = self.throughput.iter().map(Sample::cells).collect();
            parts.push(style.figures(&HEADINGS, &rows));
        }
        parts.extend(style.sentences(&self.conclusions()));
        parts.join("\n\n")
    }

    /// What follows a plain table that was printed while the test ran.
    pub(super) fn verdict(&self) -> String {
        format!("\n{}", self.conclusions().join("\n"))
    }

    fn conclusions(&self) -> Vec<String> {
        let trends = Load::BOTH.into_iter().filter_map(|load| self.trend(load));
        trends.chain([format!("passed: {} counts, all right", self.counts)]).collect()
    }

    /// How the speed of `load` changed, if it was measured at least twice.
    fn trend(&self, load: Load) -> Option<String> {
        let speeds: Vec<f64> = self.throughput.iter().filter_map(|it| it.of(load)).collect();
        let [first, .., last] = speeds[..] else { return None };
        let lowest = speeds.iter().copied().fold(first, f64::min);
        let [last, lowest] = [last, lowest].map(|speed| 100.0 * speed / first);
        Some(format!("{load}: ended at {last:.0}% of its first speed; its lowest was {lowest:.0}%"))
    }
}
