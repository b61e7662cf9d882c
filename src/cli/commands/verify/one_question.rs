//! Verifies a sequence that is counted by one method: any but A000170 and A002562.

use queencount::{Answer, Count, Counter, Problem, Question, Sequence};
use serde::Serialize;

use super::report::{DIFFERS, print_json, verdict_on};
use super::{Computed, Verifier, contradicts};
use crate::cli::args::b_file::first_index_of_row;
use crate::cli::failure::Failure;
use crate::cli::output::Text;

#[derive(Serialize)]
struct RowFields {
    n: u32,
    sequence: &'static str,
    count: Option<Text<u128>>,
    published: Option<Text<u128>>,
    source: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_column: Option<Vec<Text<u128>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    published_by_column: Option<Vec<Text<u128>>>,
    passed: bool,
}

/// Prints a row for each size, and returns the terms of `sequence`.
pub(super) fn verify(verifier: &Verifier, sequence: Sequence) -> Result<Computed, Failure> {
    let (question, counter) = (sequence.question(), verifier.counter.clone());
    let counter = verifier.method.into_iter().fold(counter, Counter::with_method);
    // A method or a device that cannot answer the question is refused before anything is printed.
    let first = Problem::plain(*verifier.sizes.start(), question)?;
    verifier.devices.check_for(&counter.plan_for(&first)?)?;
    verifier.print_heading(&match question {
        Question::ByColumn => ["row sum", Sequence::All.name()],
        _ => ["computed", sequence.name()],
    })?;

    let mut computed = Computed::default();
    for n in verifier.sizes.clone() {
        let problem = Problem::plain(n, question)?;
        let plan = counter.plan_for(&problem)?;
        let equipped = verifier.devices.equip_for(&counter, &plan, verifier.output)?;
        let count = verifier.count(&equipped, &problem)?;
        let term = match sequence.class_sizes() {
            [] => Some(count.total),
            sizes => verifier.classes(&problem, count.total)?.map(|it| it.of_sizes(sizes)),
        };
        let passed = print_row(verifier, sequence, &problem, &count, term)?;
        computed.wrong_sizes += usize::from(!passed);
        match &count.answer {
            Answer::ByColumn(row) => {
                computed.terms.extend((first_index_of_row(n)..).zip(row.iter().copied()));
            }
            _ => computed.terms.extend(term.map(|term| (n, term))),
        }
        if !verifier.has_time_after(&count) {
            break;
        }
    }
    Ok(computed)
}

/// Returns whether the count agrees with all that is confirmed. For a row of the triangle, `term`
/// is its sum.
fn print_row(
    verifier: &Verifier,
    sequence: Sequence,
    problem: &Problem,
    count: &Count,
    term: Option<u128>,
) -> std::io::Result<bool> {
    let (published, row) = match &count.answer {
        Answer::ByColumn(row) => (problem.published_total(), Some(row.clone())),
        _ => (sequence.published(count.n), None),
    };
    let published_row = problem.published_columns();
    let row_differs = published_row.is_some() && published_row != row;
    let total_differs = contradicts(Some(count.total), problem.published_total());
    let passed = term.is_some() && !total_differs && !row_differs && !contradicts(term, published);
    if verifier.output.json {
        let as_text = |row: Vec<u128>| row.into_iter().map(Text).collect();
        print_json(&RowFields {
            n: count.n,
            sequence: sequence.name(),
            count: term.map(Text),
            published: published.map(|it| Text(it.count)),
            source: published.map(|it| it.source),
            by_column: row.map(as_text),
            published_by_column: published_row.map(as_text),
            passed,
        })?;
        return Ok(passed);
    }
    let mut verdict =
        term.filter(|_| passed).map_or(DIFFERS.into(), |it| verdict_on(it, published));
    match (&row, &published_row) {
        (Some(row), Some(published)) if row_differs => {
            verdict += &format!(": the row is {row:?}, not {published:?}");
        }
        (Some(_), None) if published.is_some() => verdict += ", by its sum alone",
        _ => {}
    }
    verifier.table.print_row(count.n, &[term, published.map(|it| it.count)], &verdict)?;
    Ok(passed)
}
