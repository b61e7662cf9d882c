//! Lays out a result, for a terminal or as Markdown.
//!
//! A saved result may come from anyone, so its text is escaped here and never acts as markup.

use super::scores::{Comparison, Headline, LOADS, Scores, Standing};
use super::setup::Setup;
use super::stress::{StressResult, Throughput};
use crate::cli::output::visible;

pub(super) const THROUGHPUT: [&str; 3] = ["seconds", "scalar M nodes/s", "vector M nodes/s"];
const LONGEST_BAR: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Plain,
    Markdown,
}

impl Style {
    pub(super) fn scores(self, result: &Scores) -> String {
        let comparison = result.comparison.as_ref();
        let mut headings =
            vec!["load", "threads", "M nodes/s", "spread", "runs", "speed-up", "efficiency"];
        headings.extend(comparison.map(|_| "to saved"));
        let rows = result.scores.iter().map(|it| {
            vec![
                it.load.to_string(),
                it.threads.to_string(),
                format!("{:.1}", it.score),
                format!("{:.1}%", 100.0 * it.spread),
                it.runs.to_string(),
                format!("{:.2}", it.speed_up),
                format!("{:.0}%", 100.0 * it.efficiency),
                it.to_saved.map_or("-".into(), |ratio| format!("{ratio:.2}x")),
            ]
        });
        let Headline { one_thread, all_threads } = result.headline;
        let mut parts = vec![
            self.setup(&result.setup, Some(&result.signature), comparison.map(|it| &it.saved)),
            self.table(&headings, 1, rows),
            format!("Score: {one_thread:.1} on one thread, {all_threads:.1} on all threads"),
        ];
        if let Some(Comparison { ranking, differences, .. }) = comparison {
            parts.extend(ranking.first().map(|best| self.ranking(ranking, best)));
            let note =
                |field| format!("The results differ in their {field}, which affects the scores.");
            parts.extend(differences.iter().map(|field| self.escape(&note(field))));
        }
        parts.join("\n\n")
    }

    fn ranking(self, ranking: &[Standing], best: &Standing) -> String {
        let headings =
            ["rank", "result", "cpu", "kernel", "threads", "one thread", "all threads", ""];
        let rows = (1..).zip(ranking).map(|(rank, Standing { name, setup, headline })| {
            let share = (headline.all_threads / best.headline.all_threads).min(1.0);
            let bar = "█".repeat((share * LONGEST_BAR as f64).ceil() as usize);
            vec![
                format!("{rank}"),
                name.clone(),
                setup.cpu.clone(),
                setup.kernel.clone(),
                setup.threads.to_string(),
                format!("{:.1}", headline.one_thread),
                format!("{:.1}", headline.all_threads),
                format!("{bar:LONGEST_BAR$}"),
            ]
        });
        self.table(&headings, 4, rows)
    }

    pub(super) fn stress(self, result: &StressResult) -> String {
        let rows = result.throughput.iter().map(|sample| throughput_cells(sample).into());
        let setup = self.setup(&result.setup, result.signature.as_ref(), None);
        [setup, self.table(&THROUGHPUT, 0, rows), self.verdict(result)].join("\n\n")
    }

    pub(super) fn verdict(self, result: &StressResult) -> String {
        let trends = LOADS.into_iter().filter_map(|load| {
            let speeds = result.speeds(load);
            let [(_, first), .., (_, last)] = speeds[..] else { return None };
            let lowest = speeds.iter().map(|&(_, speed)| speed).fold(first, f64::min);
            let [last, lowest] = [last, lowest].map(|speed| 100.0 * speed / first);
            Some(format!(
                "{load}: ended at {last:.0}% of its first speed; its lowest was {lowest:.0}%"
            ))
        });
        let outcome = if result.stopped { "stopped early" } else { "passed" };
        let lines =
            trends.chain([format!("{outcome}: {} counts, all right", self.escape(&result.counts))]);
        lines.collect::<Vec<_>>().join(if self == Self::Plain { "\n" } else { "\n\n" })
    }

    fn setup(self, setup: &Setup, signature: Option<&String>, saved: Option<&Setup>) -> String {
        let facts =
            |setup: &Setup| setup.facts().into_iter().chain([("signature", signature.cloned())]);
        let shown = |value: Option<String>| value.unwrap_or("not recorded".into());
        let pairs = facts(setup).zip(facts(saved.unwrap_or(setup)));
        let rows =
            pairs.map(|((name, own), (_, saved))| vec![name.into(), shown(own), shown(saved)]);
        let columns = if saved.is_some() { 3 } else { 2 };
        self.table(&["setup", "this result", "saved result"][..columns], columns, rows)
    }

    /// The first `text_columns` are set to the left. Cells that have no heading are left out.
    fn table(
        self,
        headings: &[&str],
        text_columns: usize,
        rows: impl Iterator<Item = Vec<String>>,
    ) -> String {
        let mut rows: Vec<Vec<String>> = rows.collect();
        rows.insert(0, headings.iter().map(|&heading| heading.into()).collect());
        let mut lines = vec![String::new(); rows.len()];
        for column in 0..headings.len() {
            let cells: Vec<String> = rows.iter().map(|row| self.escape(&row[column])).collect();
            let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0).min(200);
            for (line, cell) in lines.iter_mut().zip(cells) {
                *line += &match self {
                    Self::Markdown => format!("| {} ", cell.trim_end()),
                    Self::Plain if column < text_columns => format!("{cell:<width$}  "),
                    Self::Plain => format!("{cell:>width$}  "),
                };
            }
        }
        if self == Self::Plain {
            return lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n");
        }
        lines.insert(
            1,
            "| --- ".repeat(text_columns) + &"| ---: ".repeat(headings.len() - text_columns),
        );
        lines.join("|\n") + "|"
    }

    fn escape(self, text: &str) -> String {
        let is_markup = |c| self == Self::Markdown && r"\`*_[]<>|&~$".contains(c);
        visible(text)
            .chars()
            .map(|c| if is_markup(c) { format!("\\{c}") } else { c.into() })
            .collect()
    }
}

pub(super) fn throughput_cells(sample: &Throughput) -> [String; 3] {
    let figures = [Some(sample.seconds), sample.scalar, sample.vector];
    figures.map(|figure| figure.map_or("-".into(), |it| format!("{it:.1}")))
}
