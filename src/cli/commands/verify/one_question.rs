//! Verifies a sequence that takes one count for each size: A032522, A033148 or A059963.

use queencount::{Count, Counter, Problem, Question, Sequence};
use serde::Serialize;

use super::{Computed, DIFFERS, Verifier, contradicts, verdict_on};
use crate::cli::args::b_file::first_index_of_row;
use crate::cli::failure::Failure;
use crate::cli::output::{Text, json_result};

#[derive(Serialize)]
struct RowFields {
    n: u32,
    sequence: &'static str,
    count: Text<u128>,
    published: Option<Text<u128>>,
    source: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_column: Option<Vec<Text<u128>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    published_by_column: Option<Vec<Text<u128>>>,
    passed: bool,
}

/// Prints a row for each size, and returns the terms of `sequence`, which answer `question`.
pub(super) fn verify(
    verifier: &Verifier,
    sequence: Sequence,
    question: Question,
) -> Result<Computed, Failure> {
    let counter = verifier.counter.clone();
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
        let passed = print_row(verifier, sequence, &problem, &count)?;
        computed.wrong_sizes += usize::from(!passed);
        match &count.by_column {
            Some(row) => computed.terms.extend((first_index_of_row(n)..).zip(row.iter().copied())),
            None => computed.terms.extend([(n, count.total)]),
        }
        if !verifier.has_time_after(&count) {
            break;
        }
    }
    Ok(computed)
}

/// Returns whether the count agrees with all that is confirmed.
fn print_row(
    verifier: &Verifier,
    sequence: Sequence,
    problem: &Problem,
    count: &Count,
) -> std::io::Result<bool> {
    let (published, published_row) = (problem.published_total(), problem.published_columns());
    let row_differs = published_row.is_some() && published_row != count.by_column;
    let passed = !row_differs && !contradicts(Some(count.total), published);
    if verifier.output.json {
        let as_text = |row: Vec<u128>| row.into_iter().map(Text).collect();
        json_result(&RowFields {
            n: count.n,
            sequence: sequence.name(),
            count: Text(count.total),
            published: published.map(|it| Text(it.count)),
            source: published.map(|it| it.source),
            by_column: count.by_column.clone().map(as_text),
            published_by_column: published_row.map(as_text),
            passed,
        })?;
        return Ok(passed);
    }
    let mut verdict = if passed { verdict_on(count.total, published) } else { DIFFERS.into() };
    match (&count.by_column, &published_row) {
        (Some(row), Some(published)) if row_differs => {
            verdict += &format!(": the row is {row:?}, not {published:?}");
        }
        (Some(_), None) if published.is_some() => verdict += ", by its sum alone",
        _ => {}
    }
    verifier.print_row(count.n, &[Some(count.total), published.map(|it| it.count)], &verdict)?;
    Ok(passed)
}
