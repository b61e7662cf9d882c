//! Tells the labels of a grid's columns from a vector such as 0 1 2 3, which looks the same.

use super::record::{Kind, Record};
use super::{Form, Reading, Result, grid, refuse_ambiguity};

pub(super) fn is_counting(numbers: &[u32]) -> bool {
    matches!(numbers, [0 | 1, ..]) && numbers.windows(2).all(|pair| pair[0] + 1 == pair[1])
}

fn could_be_labels(record: &Record) -> bool {
    let is_plain = record.kind == Kind::Numbers && !record.is_bracketed();
    let is_row = record.width > record.length + 1;
    is_plain && !is_row && record.caption.is_empty() && is_counting(&record.values())
}

/// Whether the first of `records` could be labels, and a grid of about their width follows.
pub(super) fn head(records: &[Record]) -> bool {
    let (count, row) = (records[0].length, &records[1]);
    let fits = (2..=count + if count > 2 { 2 } else { 1 }).contains(&row.width);
    fits && grid::starts(row, &records[2]) && could_be_labels(&records[0])
}

/// Whether `labels` are laid out for the columns of `row`, or are as near to it as `other` row is.
fn belong(labels: &Record, row: &Record, other: &Record) -> bool {
    let [length, row_length] = [labels, row].map(|it| it.text.trim_end().chars().count());
    let line_up = labels.text.contains([' ', '|']) && length == row_length;
    let is_near = labels.line.abs_diff(row.line) <= row.line.abs_diff(other.line).max(1);
    line_up || is_near || labels.text.starts_with(' ')
}

/// Whether labels follow the first `n` of `rows`. Refuses those, or the ones on `top`, if they may
/// be a vector. That is more likely in a text that has other lists.
pub(super) fn has_footer(all: &Reading, top: &[Record], rows: &[Record], n: usize) -> Result<bool> {
    let (below, has_lists) = (&rows[n], all.last_list.is_some());
    let fits = n > 1 && below.length == n && could_be_labels(below);
    let has_footer = fits && belong(below, &rows[n - 1], &rows[n - 2]);
    let is_apart = |it: &Record| has_lists && it.line + 1 < rows[0].line;
    let header = top.iter().find(|it| is_apart(it) || !belong(it, &rows[0], &rows[1]));
    let doubtful = header.or((has_footer && has_lists).then_some(below));
    let has_two = doubtful.is_some() && all.form.is_none() && rows[0].width == n;
    let meanings = "these numbers may be the labels of the grid's columns, or a vector";
    refuse_ambiguity(has_two, doubtful.unwrap_or(below).line, meanings, &[Form::Grid])?;
    Ok(has_footer)
}
