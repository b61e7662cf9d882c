//! The result of a benchmark, and its comparison with others. Scores are millions of nodes a second.

use std::fmt;

use queencount::search::workload::{Found, Scratch, Work};
use serde::{Deserialize, Serialize};

use super::setup::Setup;

/// Runs are added while their spread is larger than this.
pub(super) const STEADY_SPREAD: f64 = 0.025;
pub(super) const LOADS: [Load; 2] = [Load::Scalar, Load::Vector];

/// Two ways to search the same tree.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Load {
    Scalar,
    Vector,
}

impl Load {
    pub(super) fn run(self, work: &Work, task: usize, scratch: &mut Scratch) -> Found {
        match self {
            Self::Scalar => work.depth_first(task),
            Self::Vector => work.breadth_first(task, scratch),
        }
    }
}

impl fmt::Display for Load {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Scores {
    #[serde(flatten)]
    pub(super) setup: Setup,
    /// Two results with the same signature timed the same work.
    pub(super) signature: String,
    #[serde(skip_deserializing)]
    pub(super) headline: Headline,
    /// In order of load, and then of threads.
    pub(super) scores: Vec<Score>,
    #[serde(flatten)]
    pub(super) comparison: Option<Comparison>,
}

/// The geometric mean of the loads' scores.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Headline {
    pub(super) one_thread: f64,
    pub(super) all_threads: f64,
}

/// The score of one load on one number of threads.
#[derive(Serialize, Deserialize)]
pub(super) struct Score {
    pub(super) load: Load,
    pub(super) threads: usize,
    pub(super) score: f64,
    pub(super) spread: f64,
    pub(super) runs: usize,
    pub(super) speed_up: f64,
    pub(super) efficiency: f64,
    #[serde(default)]
    run_scores: Vec<f64>,
    /// This score divided by that of the first result that it was compared with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) to_saved: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Comparison {
    /// The setup of the first of the other results.
    pub(super) saved: Setup,
    /// The fields of the setup that change the scores of one and the same CPU, if they differ.
    pub(super) differences: Vec<String>,
    /// Every result, from the fastest on all threads down.
    #[serde(default)]
    pub(super) ranking: Vec<Standing>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Standing {
    pub(super) name: String,
    #[serde(flatten)]
    pub(super) setup: Setup,
    pub(super) headline: Headline,
}

impl Score {
    /// `on_one_thread` is the score of the same load there, unless this is it.
    pub(super) fn new(
        load: Load,
        threads: usize,
        run_scores: Vec<f64>,
        on_one_thread: Option<f64>,
    ) -> Self {
        let (score, spread, runs) =
            (quantile(&run_scores, 0.5), spread(&run_scores), run_scores.len());
        let speed_up = score / on_one_thread.unwrap_or(score);
        let efficiency = speed_up / threads as f64;
        Self {
            load,
            threads,
            score,
            spread,
            runs,
            speed_up,
            efficiency,
            run_scores,
            to_saved: None,
        }
    }
}

impl Scores {
    pub(super) fn of(&self, load: Load, threads: usize) -> Option<f64> {
        self.scores.iter().find(|it| (it.load, it.threads) == (load, threads)).map(|it| it.score)
    }

    /// `None` if a score that the headline needs is missing.
    pub(super) fn with_headline(self) -> Option<Self> {
        let mean = |threads| {
            Some((self.of(Load::Scalar, threads)? * self.of(Load::Vector, threads)?).sqrt())
        };
        let headline = Headline { one_thread: mean(1)?, all_threads: mean(self.setup.threads)? };
        Some(Self { headline, ..self })
    }

    /// Ranks this result among `others`, which have names and the same signature.
    pub(super) fn compare(&mut self, name: &str, others: &[(String, Self)]) {
        let Some((_, saved)) = others.first() else { return };
        for score in &mut self.scores {
            // All threads here are compared with all threads there, however many those were.
            let is_on_all = score.threads > 1 && score.threads == self.setup.threads;
            let threads = if is_on_all { saved.setup.threads } else { score.threads };
            score.to_saved = saved.of(score.load, threads).map(|saved| score.score / saved);
        }
        let results = others.iter().map(|(name, it)| (name.as_str(), it)).chain([(name, &*self)]);
        let mut ranking: Vec<Standing> = results
            .map(|(name, it)| Standing {
                name: name.into(),
                setup: it.setup.clone(),
                headline: it.headline,
            })
            .collect();
        ranking.sort_by(|a, b| b.headline.all_threads.total_cmp(&a.headline.all_threads));

        let differs = |field: &&str| {
            let facts = ranking.iter().flat_map(|standing| standing.setup.facts());
            let values: Vec<_> =
                facts.filter(|fact| fact.0 == *field).filter_map(|it| it.1).collect();
            values.iter().any(|value| *value != values[0])
        };
        let differences = ["kernel", "threads", "compiler"].into_iter().filter(differs);
        let differences = differences.map(String::from).collect();
        self.comparison = Some(Comparison { saved: saved.setup.clone(), differences, ranking });
    }
}

/// The interquartile range, as a share of the median.
pub(super) fn spread(scores: &[f64]) -> f64 {
    (quantile(scores, 0.75) - quantile(scores, 0.25)) / quantile(scores, 0.5)
}

fn quantile(scores: &[f64], share: f64) -> f64 {
    let mut sorted = scores.to_vec();
    sorted.sort_by(f64::total_cmp);
    let place = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    below + (above - below) * place.fract()
}
