//! Lists of numbers.

use winnow::combinator::{alt, eof, opt, peek, preceded, separated, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use super::note::note;
use super::token::*;
use crate::read::item::{Item, List, Piece, Setting, Squares};

/// `list = packed vectors | numbers`, up to its `end`.
pub(super) fn list<'a>(
    setting: Setting,
    end: fn(&mut &str) -> Parsed<()>,
) -> impl Parser<&'a str, Vec<Piece<'a>>, EmptyError> {
    let numbers = move |input: &mut &'a str| numbers(input, setting);
    alt((terminated(packed_vectors, end), terminated(numbers, end)))
}

/// `packed vectors = "2413, 3142"`. They are no vector, which would have a small number too.
fn packed_vectors<'a>(input: &mut &'a str) -> Parsed<Vec<Piece<'a>>> {
    let packed = numeral.verify(|numeral| numeral.length > 3).with_taken();
    let piece = |(numeral, text)| Piece { text, item: Item::Lone(numeral) };
    separated(2.., packed.map(piece), separator).parse_next(input)
}

/// `numbers = run { separator run }`. A second kind of separator parts pairs, as in `0,1 1,3`, or
/// whole lists, as in `1 3 0 2; 2 0 3 1`. If it parts runs of unequal length, it means nothing.
fn numbers<'a>(input: &mut &'a str, setting: Setting) -> Parsed<Vec<Piece<'a>>> {
    let start = *input;
    let kind = opt(peek(preceded(numeral, separator))).parse_next(input)?.unwrap_or(' ');
    let mut values = Vec::with_capacity(16);
    let mut texts = vec![(|it: &mut &'a str| run(it, kind, &mut values)).take().parse_next(input)?];
    let (length, mut are_equal) = (values.len(), true);
    while opt((separator, peek(number))).parse_next(input)?.is_some() {
        texts.push((|it: &mut &'a str| run(it, kind, &mut values)).take().parse_next(input)?);
        are_equal &= values.len() == length * texts.len();
    }
    let text = &start[..start.len() - input.len()];
    if texts.len() == 1 || !are_equal {
        return Ok(vec![Piece { text, item: Item::List(List { values, setting }) }]);
    }
    if length == 2 {
        return Ok(vec![Piece { text, item: Item::Squares(Squares::pairs(&values)) }]);
    }
    let piece = |(text, values): (_, &[u32])| Piece {
        text,
        item: Item::List(List { values: values.into(), setting: Setting::Enclosed }),
    };
    Ok(texts.into_iter().zip(values.chunks(length)).map(piece).collect())
}

/// `run = number { separator number }`, with one `kind` of separator. It may be wrapped anywhere.
fn run(input: &mut &str, kind: char, values: &mut Vec<u32>) -> Parsed<()> {
    values.push(number(input)?);
    let is_same = move |&other: &char| other == kind || other == '\n';
    while let Some(value) = opt(preceded(separator.verify(is_same), number)).parse_next(input)? {
        values.push(value);
    }
    Ok(())
}

/// The end of a line, after any empty fields with which a spreadsheet pads it.
pub(super) fn end_of_line(input: &mut &str) -> Parsed<()> {
    (take_while(0.., is_separator), eof).void().parse_next(input)
}

/// The end of what brackets enclose. One delimiter may follow the last entry.
pub(super) fn end_of_brackets(input: &mut &str) -> Parsed<()> {
    (opt(separator), eof).void().parse_next(input)
}

/// What may follow data that has no brackets around it. Any other word may be a damaged entry.
pub(super) fn end_of_data(input: &mut &str) -> Parsed<()> {
    let padding = take_while(0.., |c| c == '.' || is_separator(c));
    let key = (word, link).void();
    let next = alt((eof.void(), one_of(is_bracket).void(), key, note.void()));
    peek((padding, opt("- "), next)).void().parse_next(input)
}
