//! Reads a vector: the queen's column in each row.

use super::record::{Record, down_the_page};
use super::words::{pattern, words};
use super::{Form, Reading, Result, refuse_ambiguity};
use crate::board::Placement;

/// The last number, with the same delimiter on both sides and nothing after that.
const OPEN_END: &str = r#"(,[ "]*[\d.]+[ "]*,|;[ "]*[\d.]+[ "]*;|\d\t[\d.]+\t|\d *\| +\|)[ "]*$"#;

/// The columns of a vector without separators, such as 15863724.
pub(super) fn digits(record: &Record) -> Option<Vec<u32>> {
    let word = words(record.text).next()?.split('.').next()?;
    let digit = |c: char| c.to_digit(10).filter(|&digit| digit as usize <= word.len());
    (record.length == 1 && word.len() > 3).then(|| word.chars().map(digit).collect())?
}

impl Reading {
    pub(super) fn vector(&self, records: &[Record]) -> Result<(Placement, usize)> {
        let (list, next, line) = (&records[0], &records[1], records[0].line);
        let (values, used) = match digits(list) {
            // A number such as 1302 may also head a column of large numbers.
            Some(columns) if !list.is_like(next) || digits(next).is_some() => (columns, 1),
            _ if list.length == 1 => down_the_page(records),
            _ => (list.values(), 1),
        };
        let (n, first) = (values.len(), values.first().map_or(0, |&first| first as usize));
        let read = |start: usize| self.place(list, &values[start.min(n)..], Form::Vector);
        if let Some(form) = self.form {
            return Ok((read((form == Form::Numbered).into())?, used));
        }
        let refuse = |has_two, meanings| refuse_ambiguity(has_two, line, meanings, &[Form::Vector]);
        let is_unsized = list.stated_size.is_none();
        let is_alone = records.len() == 3 && line == 1 && list.caption.is_empty();
        refuse(
            n == 0 && is_unsized && !is_alone,
            "the empty list may mean no placement, or n = 0",
        )?;
        let is_named = is_unsized && !list.caption.is_empty();
        refuse(n == 2 && is_named, "one pair of numbers stands alone: a square, or two queens")?;
        let is_open = pattern!(OPEN_END).is_match(list.text);
        refuse(is_open, "the last field is empty: it may be a missing value, or padding")?;

        let is_serial =
            first < 2 && list.is_like(next) && next.values().starts_with(&[first as u32 + 1]);
        let solves = |start| read(start).is_ok_and(|one| one.is_solution());
        let has_two = n > 4 && (is_serial || used > 1 && first == n - 1) && solves(1) && !solves(0);
        let meanings =
            "the first number may be a queen, or a serial number or size before the rest";
        refuse_ambiguity(has_two, line, meanings, &[Form::Vector, Form::Numbered])?;
        Ok((read(0)?, used))
    }
}
