//! The rules for a whole line.

use winnow::ascii::{digit1, space0, space1};
use winnow::combinator::{alt, delimited, eof, not, opt, terminated};
use winnow::prelude::*;
use winnow::token::take_while;

use super::list::{end_of_line, list};
use super::note::is_log_line;
use super::parts::Parts;
use super::row::{are_headings, grid_on_one_line, row, rule};
use super::serial::{adorned_serial, serial_with_point};
use super::token::*;
use crate::read::item::{Item, List, Meaning, Piece, Setting};

/// `line = bare list | row | headings | rule | log line | parts`
///
/// Lines that an open bracket joins count as one.
pub(in crate::read) fn line(text: &str) -> Vec<Piece<'_>> {
    let whole = |item| vec![Piece { text, item }];
    if let Some(values) = plain_list(text) {
        whole(Item::List(List { values, setting: Setting::Bare }))
    } else if let Ok(pieces) = bare_list.parse(text) {
        pieces
    } else if let Ok(serial) = adorned_serial.parse(text) {
        let title = Item::Title { has_numbers: true };
        Vec::from([Item::Figure(Meaning::Leading, serial), title].map(|item| Piece { text, item }))
    } else if let Some(grid) = grid_on_one_line(text) {
        grid
    } else if let Some(row) = row(text).filter(|row| row.label.is_some() || !looks_like_marks(text))
    {
        whole(Item::Row(row))
    } else if are_headings(text) {
        whole(Item::Headings)
    } else if rule.parse(text).is_ok() {
        whole(Item::Rule)
    } else if is_log_line(text) {
        whole(Item::Title { has_numbers: true })
    } else {
        Parts::read(text, line)
    }
}

/// The bare lists that `queencount list` writes: small numbers with one space between them. They
/// come by the million, so they are spared the general rule, which would give the same.
fn plain_list(text: &str) -> Option<Vec<u32>> {
    let mut values = Vec::with_capacity(32);
    let digit = |byte: u8| byte.is_ascii_digit().then(|| u32::from(byte - b'0'));
    for word in text.as_bytes().split(|&byte| byte == b' ') {
        values.push(match *word {
            [ones] => digit(ones)?,
            [tens, ones] => 10 * digit(tens)? + digit(ones)?,
            _ => return None,
        });
    }
    (values.len() > 1).then_some(values)
}

/// `bare list = [padding] list [padding]`, or a line of a vector of R, such as `[1] 2 4 1 3`.
fn bare_list<'a>(input: &mut &'a str) -> Parsed<Vec<Piece<'a>>> {
    let text = *input;
    let index = opt(delimited((space0, '['), digits, (']', space1))).parse_next(input)?;
    // A spreadsheet pads with bare commas. Before a comma and a space, a value is missing.
    not((space0, alt((", ".void(), serial_with_point.void())))).parse_next(input)?;
    take_while(0.., is_separator).parse_next(input)?;
    // One number on a later line of R is the end of a vector.
    let lone = numeral.verify(|_| index.is_none_or(|index| index == 1));
    if let Some(numeral) = opt(terminated(lone, end_of_line)).parse_next(input)? {
        return Ok(vec![Piece { text, item: Item::Lone(numeral) }]);
    }
    let setting = index.map_or(Setting::Bare, Setting::Indexed);
    let mut pieces = list(setting, end_of_line).parse_next(input)?;
    if let [only] = &mut pieces[..] {
        only.text = text;
    }
    Ok(pieces)
}

/// The time `0.001` and the numbered pair `1. 0,1` are made of marks too, but are no rows.
fn looks_like_marks(text: &str) -> bool {
    let time = ("0.", digit1, eof).void();
    alt((time, serial_with_point.void())).parse_peek(text.trim()).is_ok()
}
