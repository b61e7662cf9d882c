//! Tells the labels of a grid's columns from a vector such as 0 1 2 3, which looks the same.

use super::cells::{self, Cell};
use super::records::{Gap, Kind, Record};
use super::structure::Source;
use super::words::is_counting;
use super::{Form, grid};
use crate::board::BoardError;

fn could_be_labels(record: &Record) -> bool {
    let is_plain = record.kind == Kind::Numbers && record.depth == 0 && !record.has_caption;
    let is_row = record.values.len() < 3 && cells::has_blank_squares(&record.cells);
    is_plain && !is_row && is_counting(&record.values)
}

/// Whether `labels` are laid out for the columns of `row`. Across a blank line that takes padding
/// too, because a program may well print the vector 0 1 2 3 and then a grid.
fn line_up(labels: &Record, row: &Record, gap: Gap) -> bool {
    let unpadded: usize = labels.values.iter().map(|label| label.to_string().len() + 1).sum();
    // A row may end with a space and a bar.
    labels.length.abs_diff(row.length) <= 2
        && (gap < Gap::Blank || gap == Gap::Blank && labels.length >= unpadded)
}

/// Whether `record` labels the columns of a grid or a table that starts with `next` and `after`.
pub(super) fn is_header(
    record: &Record,
    next: &Record,
    after: &Record,
    form: Option<Form>,
    follows_lists: bool,
) -> Result<bool, BoardError> {
    if !could_be_labels(record) || next.gap == Gap::Break || form == Some(Form::Vector) {
        return Ok(false);
    }
    let n = record.values.len();
    let marks = next.cells.iter().filter(|&&cell| cell != Cell::Blank).count();
    let is_rule = grid::is_dotted_rule(next, after) && !grid::goes_on(after);
    let fits = n > 2 || next.kind == Kind::Marks && marks <= n + 2;
    let is_grid = grid::starts(next, after) && fits && !is_rule;
    let is_apart = next.gap == Gap::Blank && after.gap != Gap::Blank && next.cells.len() == n;
    if is_grid && is_apart && form.is_none() && (follows_lists || !line_up(record, next, next.gap))
    {
        return Err(ambiguous(record.line));
    }
    let is_numbered = |row: &Record| n > 3 && row.values.len() == n + 1;
    let is_table =
        is_numbered(next) && is_numbered(after) && is_counting(&[next.values[0], after.values[0]]);
    // Labels above a row that cannot be read must not get a verdict.
    Ok(is_grid || is_table || matches!(next.kind, Kind::Refused(_)))
}

/// Takes the labels under a grid of size `n`, which ends with the row `last`. `are_likely` says
/// that the grid has other labels, or that its form was named.
pub(super) fn take_footer(
    source: &mut Source,
    n: usize,
    last: &Record,
    are_likely: bool,
    follows_lists: bool,
) -> Result<(), BoardError> {
    let ([next, after], spacing) = (source.ahead(), last.gap);
    let is_next_header = next.gap > Gap::None && grid::goes_on(after) && after.gap <= spacing;
    if !could_be_labels(next) || next.values.len() != n || n < 2 || is_next_header {
        return Ok(());
    }
    let is_near = next.gap <= spacing.clamp(Gap::Rule, Gap::Blank);
    if is_near && are_likely || !follows_lists && line_up(next, last, next.gap) {
        source.take()?;
    } else if is_near {
        return Err(ambiguous(next.line));
    }
    Ok(())
}

fn ambiguous(line: usize) -> BoardError {
    let meanings = "these numbers may be the labels of the grid's columns, or a vector".into();
    BoardError::Ambiguous { line, meanings, forms: vec![Form::Grid] }
}
