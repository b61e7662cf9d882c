//! Reads a vector: the queen's column in each row.

use super::record::{Record, down_the_page};
use super::{Form::*, Reading, Result, pairs::place, refuse_ambiguity, words::words};
use crate::Placement;

/// The columns of a vector without separators, such as 15863724.
pub(super) fn digits(record: &Record) -> Option<Vec<u32>> {
    let word = words(record.text).next()?.split('.').next()?;
    let digit = |c: char| c.to_digit(10).filter(|&digit| digit as usize <= word.len());
    (record.length == 1 && word.len() > 3).then(|| word.chars().map(digit).collect())?
}

pub(super) fn read(reading: &Reading, records: &[Record]) -> Result<(Placement, usize)> {
    let (list, next, line) = (&records[0], &records[1], records[0].line);
    let (values, used) = match digits(list) {
        // A number such as 1302 may also head a column of large numbers.
        Some(columns) if !list.is_like(next) || digits(next).is_some() => (columns, 1),
        _ if list.length == 1 => down_the_page(records),
        _ => (list.values(), 1),
    };
    let (n, first) = (values.len(), values.first().copied().unwrap_or(0));
    let from = |start: usize| place(reading.numbering, list, &values[start.min(n)..], Vector);
    if reading.form.is_none() {
        let is_serial = first < 2 && list.is_like(next) && next.values().starts_with(&[first + 1]);
        let may_count = n > 4 && (is_serial || used > 1 && first as usize == n - 1);
        let solves = |start| from(start).is_ok_and(|placement| placement.is_solution());
        let has_two = may_count && solves(1) && !solves(0);
        let meanings = "the first number may be a queen, or a serial number or size";
        refuse_ambiguity(has_two, line, meanings, &[Vector, Numbered])?;
    }
    Ok((from(usize::from(reading.form == Some(Numbered)))?, used))
}
