//! The tokens: numbers, words, marks, brackets, and the separators between them.
//!
//! A token is read when a rule asks for it, since `0100` is one number in a list but four marks in
//! a grid. So no line is copied, and a message can quote what the user wrote.

use winnow::ascii::digit1;
use winnow::combinator::{alt, delimited, not, opt, peek, preceded, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use crate::read::item::Numeral;

/// A rule either matches or does not. The rules of `line` say why a text is refused.
pub(in crate::read) type Parsed<T> = winnow::Result<T, EmptyError>;

pub(in crate::read) const QUEENS: [char; 7] = ['■', '1', 'Q', 'q', '@', '♛', '♕'];
pub(in crate::read) const BLOCKED: [char; 4] = ['x', 'X', '#', '×'];
pub(in crate::read) const EMPTY: [char; 6] = ['.', '·', '□', '0', '_', '-'];
pub(super) const OPENING: [char; 3] = ['(', '[', '{'];
pub(super) const CLOSING: [char; 3] = [')', ']', '}'];

/// How programs and spreadsheets write a value that is missing.
const MISSING: &[&str] =
    &["none", "null", "nil", "nan", "na", "n/a", "#n/a", "undefined", "missing", "nothing"];

pub(in crate::read) fn is_mark(c: char) -> bool {
    EMPTY.contains(&c) || QUEENS.contains(&c) || BLOCKED.contains(&c)
}

pub(super) fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\'' | '`' | '“' | '”' | '‘' | '’')
}

pub(super) fn is_bar(c: char) -> bool {
    matches!(c, '|' | '│' | '┃' | '║')
}

pub(in crate::read) fn is_delimiter(c: char) -> bool {
    c == ',' || c == ';' || is_bar(c)
}

/// Quotes count as space, so that `"1","3"` reads as `1,3` does.
pub(super) fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n') || is_quote(c)
}

pub(in crate::read) fn is_separator(c: char) -> bool {
    is_space(c) || is_delimiter(c)
}

pub(super) fn is_bracket(c: char) -> bool {
    OPENING.contains(&c) || CLOSING.contains(&c)
}

/// A letter of a file in an older encoding arrives as the replacement character.
pub(super) fn is_letter(c: char) -> bool {
    c.is_alphabetic() || c == char::REPLACEMENT_CHARACTER
}

pub(in crate::read) fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

pub(in crate::read) fn is_missing(word: &str) -> bool {
    is_among(word, MISSING)
}

pub(super) fn closing(opening: char) -> char {
    match opening {
        '(' => ')',
        '[' => ']',
        _ => '}',
    }
}

/// Any amount of space, or none.
pub(in crate::read) fn gap(input: &mut &str) -> Parsed<()> {
    take_while(0.., is_space).void().parse_next(input)
}

/// What stands between two entries of a list. It gives its delimiter, or else a tab, a line end or
/// a space. It does not match two delimiters, because the field between those has lost its value.
pub(super) fn separator(input: &mut &str) -> Parsed<char> {
    let kind = |text: &str| {
        if text == " " {
            return Some(' ');
        }
        let mut delimiters = text.chars().filter(|&c| is_delimiter(c));
        match (delimiters.next(), delimiters.next()) {
            (Some(delimiter), None) => Some(delimiter),
            (Some(_), Some(_)) => None,
            _ if text.contains('\n') => Some('\n'),
            _ if text.matches('\t').count() > 1 || text.matches(is_quote).count() > 2 => None,
            _ if text.contains('\t') => Some('\t'),
            _ => Some(' '),
        }
    };
    take_while(1.., is_separator).verify_map(kind).parse_next(input)
}

/// What joins a name to its value.
pub(super) fn link(input: &mut &str) -> Parsed<()> {
    delimited(gap, alt(("->", "=>", ":=", "→", ":", "=")), gap).void().parse_next(input)
}

/// Letters and underscores. A digit ends a word, so that no number can hide in a name.
pub(in crate::read) fn word<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    let letters = take_while(1.., |c| is_letter(c) || c == '_');
    preceded(not("__"), letters).verify(|word: &str| word != "_").parse_next(input)
}

/// One of `words`, in any case.
pub(in crate::read) fn keyword<'a>(
    words: &'static [&'static str],
) -> impl Parser<&'a str, &'a str, EmptyError> {
    word.verify(move |word| is_among(word, words))
}

/// Digits, whatever follows them.
pub(in crate::read) fn digits(input: &mut &str) -> Parsed<u64> {
    digit1.map(|digits: &str| digits.parse().unwrap_or(u64::MAX)).parse_next(input)
}

/// A whole number: `3`, or as spreadsheets and NumPy write it: `3.`, `3.0e+00`, `np.int64(3)`.
pub(super) fn numeral(input: &mut &str) -> Parsed<Numeral> {
    let numpy = delimited((alt(("np.", "numpy.")), word, digits, '('), plain_numeral, ')');
    alt((plain_numeral, numpy)).parse_next(input)
}

fn plain_numeral(input: &mut &str) -> Parsed<Numeral> {
    let start = *input;
    let whole = digit1.parse_next(input)?;
    let mut numeral = Numeral { value: whole.parse().unwrap_or(u64::MAX), length: whole.len() };
    if input.starts_with(['.', 'e', 'E']) {
        *input = start;
        let real: f64 =
            real.parse_to().verify(|real: &f64| real.fract() == 0.0).parse_next(input)?;
        numeral.value = real as u64;
    }
    let goes_on = input.starts_with(|c: char| c.is_alphanumeric() || c == '.' || c == '_');
    if goes_on { Err(EmptyError) } else { Ok(numeral) }
}

/// Digits, with or without a fraction and an exponent.
pub(super) fn real<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    let exponent = (one_of(['e', 'E']), one_of(['+', '-']), digit1);
    (digit1, opt(('.', opt(digit1))), opt(exponent)).take().parse_next(input)
}

/// A whole number that could be a row or a column.
pub(in crate::read) fn number(input: &mut &str) -> Parsed<u32> {
    numeral.verify_map(|numeral| numeral.value.try_into().ok()).parse_next(input)
}

/// The rank and the file, both from 1, of `b1`, or of `Qb1` as in the record of a game.
pub(super) fn chess_square(input: &mut &str) -> Parsed<[u32; 2]> {
    let is_file = |c: char| c.is_ascii_alphabetic();
    opt(terminated(one_of(['Q', '♛', '♕']), peek(one_of(is_file)))).parse_next(input)?;
    let file = one_of(is_file).verify_map(|c: char| c.to_digit(36)).parse_next(input)? - 9;
    let rank = digits.verify(|rank| (1..256).contains(rank)).parse_next(input)?;
    Ok([rank as u32, file])
}

/// The mark of a square. `True` and `False` stand for 1 and 0, and JSON may escape a mark.
pub(super) fn mark(input: &mut &str) -> Parsed<char> {
    let code = take_while(4, |c: char| c.is_ascii_hexdigit());
    let escaped = preceded("\\u", code)
        .verify_map(|code| char::from_u32(u32::from_str_radix(code, 16).ok()?))
        .verify(|&c| is_mark(c));
    let truth = alt((keyword(&["true"]).value('1'), keyword(&["false"]).value('0')));
    alt((one_of(is_mark), escaped, truth)).parse_next(input)
}
