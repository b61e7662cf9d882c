//! Tells the labels of a grid's columns from a vector such as 0 1 2 3, which looks the same.

use super::cells::{self, Cell};
use super::figures::Figures;
use super::record::{Gap, Kind, Record};
use super::words::is_counting;
use super::{Form, ambiguous, grid};
use crate::board::BoardError;

const MEANINGS: &str = "these numbers may be the labels of the grid's columns, or a vector";

fn could_be_labels(record: &Record) -> bool {
    let is_plain = record.kind == Kind::Numbers && record.depth == 0 && !record.has_caption;
    let is_row = record.values.len() < 3 && cells::has_blank_squares(&record.cells);
    is_plain && !is_row && is_counting(&record.values)
}

/// Whether `labels` are laid out for the columns of `row`, which may end with a space and a bar.
/// Across a blank line that takes padding too, because a program may print a vector and a grid.
fn line_up(labels: &Record, row: &Record, gap: Gap) -> bool {
    let unpadded: usize = labels.values.iter().map(|label| label.to_string().len() + 1).sum();
    let is_near = gap < Gap::Blank || gap == Gap::Blank && labels.length >= unpadded;
    is_near && labels.length.abs_diff(row.length) <= 2
}

impl Figures<'_> {
    /// Whether `record` labels the columns of the grid or the table that comes next.
    pub(super) fn is_header(&mut self, record: &Record) -> Result<bool, BoardError> {
        let ([next, after], n) = (self.source.ahead(), record.values.len());
        if !could_be_labels(record) || next.gap == Gap::Break || self.form == Some(Form::Vector) {
            return Ok(false);
        }
        let marks = next.cells.iter().filter(|&&cell| cell != Cell::Blank).count();
        let is_rule = grid::is_dotted_rule(next, after) && !grid::goes_on(after);
        let fits = n > 2 || next.kind == Kind::Marks && marks <= n + 2;
        let is_grid = grid::starts(next, after) && fits && !is_rule;
        let is_apart = next.gap == Gap::Blank && after.gap != Gap::Blank && next.cells.len() == n;
        let is_laid_out = self.last_list.is_none() && line_up(record, next, next.gap);
        if is_grid && is_apart && !is_laid_out && self.form.is_none() {
            return Err(ambiguous(record.line, MEANINGS, &[Form::Grid]));
        }
        let is_numbered = |row: &Record| n > 3 && row.values.len() == n + 1;
        let is_table = is_numbered(next)
            && is_numbered(after)
            && is_counting(&[next.values[0], after.values[0]]);
        // Labels above a row that cannot be read must not get a verdict.
        Ok(is_grid || is_table || matches!(next.kind, Kind::Refused(_)))
    }

    /// Takes the labels under `last`, which ends a grid of size `n` that may have other labels.
    pub(super) fn take_footer(
        &mut self,
        n: usize,
        last: &Record,
        is_labelled: bool,
    ) -> Result<(), BoardError> {
        let [next, after] = self.source.ahead();
        let is_next_header = next.gap > Gap::None && grid::goes_on(after) && after.gap <= last.gap;
        if !could_be_labels(next) || next.values.len() != n || n < 2 || is_next_header {
            return Ok(());
        }
        let is_near = next.gap <= last.gap.clamp(Gap::Rule, Gap::Blank);
        let is_laid_out = self.last_list.is_none() && line_up(next, last, next.gap);
        if is_laid_out || is_near && (is_labelled || self.form.is_some()) {
            return self.source.take().map(drop);
        }
        if is_near { Err(ambiguous(next.line, MEANINGS, &[Form::Grid])) } else { Ok(()) }
    }
}
