//! Lays out the parts of a result, for a terminal or as Markdown.
//!
//! A saved result may come from anyone, so its text is escaped here and never acts as markup.

use super::setup::Setup;
use crate::cli::output::visible;

#[derive(Clone, Copy)]
pub(super) enum Style {
    Plain,
    Markdown,
}

impl Style {
    /// The setup of a result, and that of the `saved` result that it is compared with.
    pub(super) fn setup(self, setup: &Setup, signature: &str, saved: Option<&Setup>) -> String {
        let facts = |setup: &Setup| setup.facts().into_iter();
        let signature = [("signature", signature.to_string())];
        match self {
            Self::Plain => {
                let own = facts(setup).chain(signature).map(|(name, it)| (format!("{name}:"), it));
                let mut blocks = vec![labelled(own.collect())];
                let of_saved = |(name, value)| (format!("saved {name}:"), value);
                blocks.extend(saved.map(|saved| labelled(facts(saved).map(of_saved).collect())));
                blocks.join("\n\n")
            }
            Self::Markdown => {
                let mut headings = vec!["setup", "this result"];
                let own = facts(setup).chain(signature.clone());
                let mut rows: Vec<_> = own.map(|(name, it)| vec![name.into(), it]).collect();
                if let Some(saved) = saved {
                    headings.push("saved result");
                    for (row, (_, value)) in rows.iter_mut().zip(facts(saved).chain(signature)) {
                        row.push(value);
                    }
                }
                markdown_table(&headings, "---", &rows)
            }
        }
    }

    /// A table whose first column names the rows, and whose other columns hold figures.
    pub(super) fn figures(self, headings: &[&str], rows: &[Vec<String>]) -> String {
        match self {
            Self::Plain => {
                let lines = rows.iter().map(|cells| plain_line(headings, cells));
                let lines: Vec<_> =
                    [plain_line(headings, headings)].into_iter().chain(lines).collect();
                lines.join("\n")
            }
            Self::Markdown => markdown_table(headings, "---:", rows),
        }
    }

    /// Each sentence on a line of its own; `None` if there are none.
    pub(super) fn sentences(self, sentences: &[String]) -> Option<String> {
        let line = |sentence: &String| match self {
            Self::Plain => visible(sentence),
            Self::Markdown => format!("- {}", escape_markdown(sentence)),
        };
        (!sentences.is_empty()).then(|| sentences.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

/// One line of a plain table. A column's width depends only on its heading, so that lines can be
/// printed before the later ones are known.
pub(super) fn plain_line(headings: &[&str], cells: &[impl AsRef<str>]) -> String {
    let mut line = format!("{:<7}", cells[0].as_ref());
    for (heading, cell) in headings.iter().zip(cells).skip(1) {
        line += &format!(" {:>width$}", cell.as_ref(), width = heading.len() + 1);
    }
    line
}

fn labelled(facts: Vec<(String, String)>) -> String {
    let width = facts.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    let lines = facts.iter().map(|(label, value)| format!("{label:<width$} {}", visible(value)));
    lines.collect::<Vec<_>>().join("\n")
}

/// `alignment` is the rule under the heading of each column but the first.
fn markdown_table(headings: &[&str], alignment: &str, rows: &[Vec<String>]) -> String {
    let rule = format!("--- | {}", vec![alignment; headings.len() - 1].join(" | "));
    let escaped = |cells: &Vec<String>| {
        cells.iter().map(|cell| escape_markdown(cell)).collect::<Vec<_>>().join(" | ")
    };
    let lines = [headings.join(" | "), rule].into_iter().chain(rows.iter().map(escaped));
    lines.map(|line| format!("| {line} |")).collect::<Vec<_>>().join("\n")
}

fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in visible(text).chars() {
        if r"\`*_[]<>|&~$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
