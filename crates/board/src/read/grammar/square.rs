//! Queens that are named one by one, by their row and their column.

use winnow::ascii::{space0, space1};
use winnow::combinator::{alt, delimited, eof, not, opt, peek, preceded, separated};
use winnow::combinator::{separated_pair, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use super::list::end_of_data;
use super::token::*;
use crate::read::item::Squares;

const ROWS: &[&str] = &["row", "row_", "rank", "r", "y", "i"];
const COLUMNS: &[&str] = &["column", "col", "col_", "file", "c", "x", "j"];
/// The words between the numbers of `Queen 1 is placed at row 0, column 2`.
const FILLERS: &[&str] = &[
    "a", "the", "queen", "is", "has", "placed", "goes", "at", "in", "on", "to", "and", "position",
];

/// `pairs = pair { separator pair }`, where `pair = bracketed | named | indexed`.
pub(super) fn pairs(input: &mut &str) -> Parsed<Squares> {
    series(alt((bracketed, named, indexed)), false).parse_next(input)
}

/// `map = "0: 1, 1: 3, 2: 0, 3: 2"`
pub(super) fn map(input: &mut &str) -> Parsed<Squares> {
    series(separated_pair(number, link, value).map(<[u32; 2]>::from), false).parse_next(input)
}

/// `chess = "b1 d2 a3 c4" | "b1d2a3c4"`
pub(super) fn chess(input: &mut &str) -> Parsed<Squares> {
    terminated(series(chess_square, true), end_of_data).parse_next(input)
}

/// `numbered queen = "3. 2,0" | "Queen 3 at (2, 0)"`
pub(super) fn numbered_queen(input: &mut &str) -> Parsed<Squares> {
    let by_name = preceded((keyword(&["queen", "q"]), take_while(0.., [' ', '#'])), digits);
    let by_number = terminated(
        digits,
        alt(((one_of(['.', ')', ':']), space1).void(), (space1, peek('(')).void())),
    );
    let ordinal = terminated(alt((by_name, by_number)), fillers).parse_next(input)?;
    let bare = separated_pair(number, separator, number).map(<[u32; 2]>::from);
    let pair = alt((bracketed, named, terminated(bare, (space0, eof)))).map(|pair| (pair, false));
    let (square, is_chess) = alt((pair, chess_square.map(|it| (it, true)))).parse_next(input)?;
    // Before several squares, the number is that of the placement.
    not((opt(between), alt((bracketed, named, chess_square)), not(link))).parse_next(input)?;
    Ok(Squares { squares: vec![square], is_chess, ordinal: Some(ordinal) })
}

/// `numbered column = "3) 0"`, alone on its line.
pub(super) fn numbered_column(input: &mut &str) -> Parsed<Squares> {
    let row = terminated(digits, (one_of([')', '.']), space1)).verify_map(|it| it.try_into().ok());
    let (row, column) = terminated((row, number), (space0, eof)).parse_next(input)?;
    Ok(Squares::pairs(&[row, column]))
}

fn series<'a>(
    mut square: impl Parser<&'a str, [u32; 2], EmptyError>,
    is_chess: bool,
) -> impl Parser<&'a str, Squares, EmptyError> {
    move |input: &mut &'a str| {
        let mut squares = vec![square.parse_next(input)?];
        while let Some(next) = opt(preceded(opt(between), square.by_ref())).parse_next(input)? {
            squares.push(next);
        }
        Ok(Squares { squares, is_chess, ordinal: None })
    }
}

/// A separator, or the point that ends a fact of Prolog.
fn between(input: &mut &str) -> Parsed<()> {
    alt((('.', gap).void(), separator.void())).parse_next(input)
}

/// `bracketed = "(0, 1)" | "queen(1,2)" | "x[1,2] = 1"`
fn bracketed(input: &mut &str) -> Parsed<[u32; 2]> {
    let is_for_queens = |name: &str| !name.starts_with("block") && !name.starts_with("forbid");
    let name = opt(word.verify(is_for_queens)).parse_next(input)?;
    let opening = terminated(one_of(OPENING), gap).parse_next(input)?;
    let comma = alt((" . ".void(), "][".void(), separator.void()));
    let pair = terminated(separated_pair(number, comma, number), gap).parse_next(input)?;
    closing(opening).parse_next(input)?;
    if name.is_some() {
        let is_set = alt((number.verify(|&value| value == 1).void(), keyword(&["true"]).void()));
        alt(((opt(".val"), link, is_set).void(), not((opt(".val"), link)))).parse_next(input)?;
    }
    Ok(pair.into())
}

/// `named = "row 0, column 1" | '{"col": 1, "row": 0}'`
fn named(input: &mut &str) -> Parsed<[u32; 2]> {
    let both = || {
        let row_first = separated_pair(axis(ROWS), fillers, axis(COLUMNS)).map(|(r, c)| [r, c]);
        let row_last = separated_pair(axis(COLUMNS), fillers, axis(ROWS)).map(|(c, r)| [r, c]);
        alt((row_first, row_last))
    };
    let opening = (opt(word), space0, one_of(OPENING), gap);
    alt((both(), delimited(opening, both(), (opt(separator), one_of(CLOSING))))).parse_next(input)
}

fn axis<'a>(names: &'static [&'static str]) -> impl Parser<&'a str, u32, EmptyError> {
    // Without a sign between them, a letter and a number are a square in chess.
    let long = (keyword(names).verify(|name: &str| name.len() > 1), opt(link), gap).void();
    preceded(alt((long, (keyword(names), link).void())), number)
}

/// `indexed = "q[1] = 2" | "Q1: 2" | "Row 1: 2" | "Queen 1 in column 2"`
fn indexed(input: &mut &str) -> Parsed<[u32; 2]> {
    let index = || digits.verify_map(|index| u32::try_from(index).ok());
    let subscript = delimited((one_of(OPENING), space0), index(), (one_of(CLOSING), opt(".val")));
    let variable = preceded(
        word,
        alt((terminated(subscript, alt((link, space1.void()))), terminated(index(), link))),
    );
    let name = || (keyword(&["queen", "row", "column", "col"]), take_while(0.., [' ', '#']));
    let row = || delimited(name(), index(), fillers);
    let by_column = (row(), preceded((keyword(COLUMNS), opt(link), gap), value));
    let by_row = (row(), preceded((keyword(ROWS), opt(link), gap), value));
    let plain = (delimited(name(), index(), link), value);
    let swapped = by_row.map(|(column, row)| (row, column));
    alt(((variable, value), by_column, swapped, plain)).map(<[u32; 2]>::from).parse_next(input)
}

/// The number after an index. It is none if it starts a list or a chain.
fn value(input: &mut &str) -> Parsed<u32> {
    let next_entry = (separator, digits, link).void();
    let end = alt((peek(next_entry), not(alt(((separator, digits).void(), link)))));
    terminated(number, end).parse_next(input)
}

fn fillers(input: &mut &str) -> Parsed<()> {
    let punctuation = || (opt(link), opt(separator), opt("- "));
    let words = separated::<_, _, (), _, _, _, _>(0..=5, (keyword(FILLERS), not(digits)), space1);
    (punctuation(), words, punctuation()).void().parse_next(input)
}
