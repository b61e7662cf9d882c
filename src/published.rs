//! Holds an answer to what is published about it.

use queencount_board::Error;
use queencount_core::{Answer, Problem, Published, Question, Sequence};

/// Compares every part of an answer that has a published value: the total, the squares along the
/// edges, the classes, and the solutions that a half and a quarter turn leave unchanged. Returns a
/// warning if a part differs from a value that nobody has confirmed.
///
/// # Errors
/// [`Error::Inconsistent`] if a part differs from a confirmed value.
pub fn check_answer(
    problem: &Problem,
    total: u128,
    answer: &Answer,
) -> Result<Option<String>, Error> {
    let n = problem.size();
    let mut parts = vec![("the total".into(), total, problem.published_total())];
    match answer {
        _ if !problem.is_plain() || n <= 1 => {}
        Answer::ByColumn(columns) => {
            for (column, &count) in (0..).zip(columns) {
                parts.push((format!("column {column}"), count, on_edge(n, column)));
            }
        }
        Answer::BySquare(rows) => {
            for along in 0..n {
                for (row, column) in [(0, along), (n - 1, along), (along, 0), (along, n - 1)] {
                    let count = rows[row as usize][column as usize];
                    parts.push((format!("square ({row},{column})"), count, on_edge(n, along)));
                }
            }
        }
        Answer::ByClass(classes) => {
            let [_, quarter, only_half, _] =
                classes.by_size().map(|(size, classes)| u128::from(size) * classes);
            let mut add = |what: &str, count, sequence: Sequence| {
                parts.push((what.into(), count, sequence.published(n)));
            };
            add("the quarter-turn count", quarter, Sequence::QuarterTurn);
            // The classes of a turn's solutions lack those with less symmetry.
            if problem.question() != Question::QuarterTurn {
                add("the half-turn count", quarter + only_half, Sequence::HalfTurn);
            }
            if !problem.question().is_of_a_turn() {
                add("the number of classes", classes.unique(), Sequence::Unique);
            }
        }
        _ => {}
    }
    let mut warning = None;
    for (what, count, published) in parts {
        warning = warning.or(check_count(&format!("{what} for n = {n}"), count, published)?);
    }
    Ok(warning)
}

/// As [`check_answer`], for a single `count`. The messages call it `what`.
fn check_count(
    what: &str,
    count: u128,
    published: Option<Published>,
) -> Result<Option<String>, Error> {
    let Some(known) = published.filter(|known| known.count != count) else { return Ok(None) };
    let differs = format!("{what} is {count}, but {} is published ({})", known.count, known.source);
    if known.is_confirmed { Err(Error::Inconsistent(differs)) } else { Ok(Some(differs)) }
}

/// How many solutions have a queen on this square of an edge. All four edges are alike.
fn on_edge(n: u32, along: u32) -> Option<Published> {
    Sequence::ByColumn.published(n * (n - 1) / 2 + along + 1)
}
