//! The rows of a grid, and the lines that are drawn around them.

use winnow::ascii::{space0, space1};
use winnow::combinator::{alt, delimited, eof, not, opt, peek, preceded, repeat, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, rest, take_till, take_while};

use super::list::end_of_data;
use super::token::*;
use crate::read::item::{Item, Piece, Row};

/// `row = boxes | cells | label (boxes | "[" cells "]" | cells) [label]`, if that is all of `text`.
pub(in crate::read) fn row(text: &str) -> Option<Row> {
    let text = text.trim_matches([' ', '\n']);
    let unlabelled =
        || Some(Row { label: None, cells: boxes.parse(text).ok().or_else(|| cells(text))? });
    labelled_row.parse(text).ok().or_else(unlabelled)
}

/// The rows in `text`, if it holds several, as `".Q..", "...Q"` does.
pub(super) fn several_rows(text: &str) -> Option<Vec<(&str, Row)>> {
    let split_at = |is_between: fn(char) -> bool| {
        let parts = text.split(is_between).filter(|part| !part.chars().all(is_space));
        let wide_row = |part| Some((part, row(part).filter(|row| row.cells.len() > 2)?));
        parts.map(wide_row).collect::<Option<Vec<_>>>().filter(|rows| rows.len() > 1)
    };
    split_at(|c| c == ';' || c == '\n' || is_bar(c))
        .filter(|_| !text.contains(is_quote))
        .or_else(|| split_at(|c| c == '\n' || is_delimiter(c)))
        .or_else(|| split_at(|c| c == '/' || is_space(c)))
}

/// `.Q.. ...Q Q... ..Q.`. Fewer or more rows than that could be grids that stand side by side.
pub(super) fn grid_on_one_line(text: &str) -> Option<Vec<Piece<'_>>> {
    let rows = several_rows(text).filter(|rows| rows.len() == rows[0].1.cells.len())?;
    let has_queen = rows.iter().any(|(_, row)| row.cells.iter().any(|it| QUEENS.contains(it)));
    has_queen.then(|| rows.into_iter().map(row_piece).collect())
}

/// Rows after a caption. Without a queen, their marks would be punctuation.
pub(super) fn rows_with_a_queen<'a>(input: &mut &'a str) -> Parsed<Vec<Piece<'a>>> {
    let marks = take_while(3.., |c| is_mark(c) || c == '/' || c == ' ' || is_bar(c));
    let has_queen = |text: &str| text.contains(['Q', '♛', '♕']);
    let text = terminated(marks.verify(has_queen), end_of_data).parse_next(input)?;
    let one_row = || Some(vec![(text, row(text).filter(|row| row.cells.len() > 2)?)]);
    let rows = several_rows(text).or_else(one_row).ok_or(EmptyError)?;
    Ok(rows.into_iter().map(row_piece).collect())
}

pub(super) fn row_piece((text, row): (&str, Row)) -> Piece<'_> {
    Piece { text, item: Item::Row(row) }
}

fn labelled_row(input: &mut &str) -> Parsed<Row> {
    let is_bordered = opt((one_of(is_bar), space0)).parse_next(input)?.is_some();
    let (label, written) = preceded(quotes, label.with_taken()).parse_next(input)?;
    let delimiter = preceded((quotes, take_while(0.., ' ')), opt(one_of((',', ';', '\t'))));
    delimiter.void().parse_next(input)?;
    // A chess diagram repeats the label on the right.
    let text = rest.parse_next(input)?;
    let unbordered = if is_bordered { text.trim_end_matches(is_bar).trim_end() } else { text };
    let before_repeat = unbordered.strip_suffix(written).filter(|it| it.ends_with(is_separator));
    let cells = squares(before_repeat.unwrap_or(text).trim_matches(' '));
    // A letter and a point, or a number and a dash, more often start a title.
    let is_row = |cells: &Vec<char>| {
        cells.len() > 2 || cells.iter().any(|&cell| cell != '1' && QUEENS.contains(&cell))
    };
    let cells = cells.filter(is_row).ok_or(EmptyError)?;
    Ok(Row { label: Some(label), cells })
}

/// `label = "Row 0:" | "0:" | "[1,]" | "2" | "A"`. Letters count from 1.
fn label(input: &mut &str) -> Parsed<u32> {
    let small = || digits.verify_map(|value| u32::try_from(value).ok()).verify(|&it| it <= 1000);
    let named = delimited((keyword(&["row"]), space0), small(), opt(link));
    let before_bracket = terminated(small(), peek((space1, '[')));
    let unlike_a_mark = preceded(not('0'), small().verify(|&value| value > 1));
    let letter = one_of(|c: char| c.is_ascii_alphabetic() && !is_mark(c))
        .verify_map(|c: char| Some(c.to_digit(36)? - 9));
    let end = alt((':', peek(one_of(is_separator))));
    let plain = terminated(alt((unlike_a_mark, letter)), end);
    let of_r = delimited('[', small(), ",]");
    let numbered = terminated(small(), alt((":", terminated(".", (space1, not((digits, '.')))))));
    alt((named, of_r, numbered, before_bracket, plain)).parse_next(input)
}

fn squares(text: &str) -> Option<Vec<char>> {
    let bracketed = delimited('[', take_till(0.., is_bracket).verify_map(cells), ']');
    alt((boxes, bracketed)).parse(text).ok().or_else(|| cells(text))
}

/// `boxes = "[ ][Q][ ][ ]"`
fn boxes(input: &mut &str) -> Parsed<Vec<char>> {
    let content = delimited(space0, opt(mark), space0).map(|mark| mark.unwrap_or(' '));
    repeat(3.., terminated(delimited('[', content, ']'), space0)).parse_next(input)
}

/// `cells = field { delimiter field }`. A field without marks is a blank cell.
pub(super) fn cells(text: &str) -> Option<Vec<char>> {
    // Alone, `True` is what a function has returned.
    if is_among(text.trim().trim_end_matches('.'), &["true", "false"]) {
        return None;
    }
    // Bars may also be a border, which is no cell.
    let text = text.strip_prefix(is_bar).unwrap_or(text);
    let text = text.strip_suffix(is_bar).unwrap_or(text);
    // A point belongs to a number only where the numbers are apart: `1.0 0.0`, but not `1...`.
    let has_reals = text.trim().contains(is_separator);
    let has_delimiters = text.contains(is_delimiter);
    let mut cells = Vec::new();
    for field in text.split(|c| is_delimiter(c) || c == '\t' && !has_delimiters) {
        let before = cells.len();
        for word in field.split(is_space).filter(|word| !word.is_empty()) {
            match real_bit.parse(word) {
                Ok(bit) if has_reals => cells.push(bit),
                _ => cells.extend(marks.parse(word).ok()?),
            }
        }
        if cells.len() == before {
            cells.push(' ');
        }
    }
    without_padding(cells).filter(|cells| cells != &[' '])
}

fn marks(input: &mut &str) -> Parsed<Vec<char>> {
    repeat(1.., mark).parse_next(input)
}

/// `0.`, `1.0` or `0E+00`.
fn real_bit(input: &mut &str) -> Parsed<char> {
    let bit = numeral.verify(|bit| bit.length == 1);
    bit.verify_map(|bit| char::from_digit(bit.value.try_into().ok()?, 2)).parse_next(input)
}

/// In a row that marks its empty squares, blank cells at the ends are a spreadsheet's padding, and
/// any other has lost its mark. The first cell does not tell, since it may be the label 0.
fn without_padding(cells: Vec<char>) -> Option<Vec<char>> {
    if cells.contains(&' ') && cells.iter().skip(1).any(|cell| EMPTY.contains(cell)) {
        let cells: Vec<char> = String::from_iter(cells).trim().chars().collect();
        return Some(cells).filter(|cells| !cells.contains(&' '));
    }
    Some(cells)
}

fn quotes(input: &mut &str) -> Parsed<()> {
    take_while(0.., is_quote).void().parse_next(input)
}

/// `rule = "+---+---+" | "=====" | "|:--|:--|"`, or the same in the characters for drawing boxes.
pub(super) fn rule(input: &mut &str) -> Parsed<()> {
    let is_drawn = |c| matches!(c, '-' | '+' | '=' | '~' | ':' | '_' | '—' | '–' | '─'..='╿');
    let drawn = take_while(2.., move |c| is_drawn(c) || is_separator(c));
    let stars =
        (space0, repeat::<_, _, (), _, _>(2.., ('*', space0)), take_while(0.., is_separator));
    alt((terminated(drawn.void(), eof), terminated(stars.void(), eof))).parse_next(input)
}

/// Whether `text` is `a b c d`, `col1,col2,col3` or R's `[,1] [,2]`.
pub(super) fn are_headings(text: &str) -> bool {
    let of_r = (space0, "[,", digits, ']', space0);
    if repeat::<_, _, (), _, _>(1.., of_r).parse(text).is_ok() {
        return true;
    }
    let words = || text.split(is_separator).filter(|word| !word.is_empty());
    let Some(first_word) = words().next() else { return false };
    let is_letter_at = |(word, letter): (&str, char)| word.to_lowercase().chars().eq([letter]);
    let are_letters = words().zip('a'..='z').all(is_letter_at) && words().nth(26).is_none();
    let (name, first) = (word, digits).parse(first_word).unwrap_or_default();
    let is_next = |(word, number): (&str, u64)| word == format!("{name}{number}");
    let are_names = !name.is_empty() && first < 2 && words().zip(first..).all(is_next);
    if !are_letters && !are_names {
        return false;
    }
    // The squares of a file on the board, such as `c1 c2 c3 c4`, are a placement.
    let count = words().count();
    let file = chess_square.parse(first_word).map_or(u32::MAX, |[_, file]| file);
    count > 2 && file as usize > count
}
