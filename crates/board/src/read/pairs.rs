//! Reads pairs of row and column, which may be named as squares are in chess.

use super::{Form, Result, record::Record, record::down_the_page};
use crate::{Numbering, Placement, Square};

pub(super) fn read(from: Numbering, records: &[Record], form: Form) -> Result<(Placement, usize)> {
    let (list, values) = (&records[0], records[0].values());
    let is_short = values.len() == 2 && list.length > 0;
    let (values, used) = if is_short { down_the_page(records) } else { (values, 1) };
    ensure!(values.len() % 2 == 0, list.line, "{} numbers cannot be pairs", values.len());
    Ok((place(from, list, &values, form)?, used))
}

/// The board has a row for each queen, or more if a stated size or a chess square needs them.
pub(super) fn place(from: Numbering, at: &Record, values: &[u32], form: Form) -> Result<Placement> {
    let entries = values.chunks(if form == Form::Vector { 1 } else { 2 });
    let (count, largest) = (entries.len() as u32, values.iter().copied().fold(0, u32::max));
    let n = count.max(at.stated_size.unwrap_or(0));
    let (n, numbering) = match from {
        _ if form == Form::Chess => (n.max(largest), Numbering::Chess),
        Numbering::ZeroBased if largest == n && n > 0 => (n, Numbering::OneBased),
        _ => (n, from),
    };
    let (line, first, has_zero) = (at.line, numbering.first(), values.contains(&0));
    let what = if form == Form::Vector { "columns" } else { "(row, column) pairs" };
    ensure!(largest <= n, line, "in a list of {count} {what}, {largest} is off the board");
    let mixed = "is one-based, so one of them is off the board";
    ensure!(largest < n || !has_zero, line, "with {count} {what}, 0 is zero-based and {n} {mixed}");
    ensure!(first == 0 || !has_zero, line, "0 is off a board that is one-based");
    let queens = (0..).zip(entries).map(|(place, entry)| match *entry {
        [row, column] => Square::new(row - first, column - first),
        _ => Square::new(place, entry[0] - first),
    });
    Placement::new(n, queens, numbering)
}
