//! What a pair of brackets may hold.

use winnow::ascii::space1;
use winnow::combinator::{alt, not, opt, preceded};
use winnow::prelude::*;
use winnow::token::{one_of, take_till};

use super::list::{end_of_brackets, list};
use super::row::{cells, row_piece, several_rows};
use super::token::*;
use crate::read::fault::quoted;
use crate::read::item::{Item, List, Meaning, Piece, Row, Setting, Squares};

/// The text in a pair of brackets that holds no others, but those of NumPy's numbers.
pub(super) fn innermost_text<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    let opening = one_of(OPENING).parse_next(input)?;
    let start = *input;
    while take_till(0.., is_bracket).parse_next(input)?.ends_with(|c: char| c.is_ascii_digit())
        && opt(('(', number, ')')).parse_next(input)?.is_some()
    {}
    let text = &start[..start.len() - input.len()];
    closing(opening).value(text).parse_next(input)
}

/// The list or the rows that `text` is, which stood between brackets.
pub(super) fn innermost(text: &str, setting: Setting) -> Option<Vec<Piece<'_>>> {
    if text.trim().is_empty() {
        return Some(vec![Piece { text, item: Item::List(List { values: Vec::new(), setting }) }]);
    }
    // MiniZinc writes a matrix as `[| 0, 1 | 1, 0 |]`.
    let mut numbers = preceded((gap, opt('|'), gap), list(setting, end_of_brackets));
    if let Ok(pieces) = numbers.parse(text) {
        return Some(pieces);
    }
    let is_row =
        |cells: &Vec<char>| cells.len() > 2 || cells.contains(&'Q') || cells.contains(&'♛');
    let one_row = || Some(vec![(text, Row { label: None, cells: cells(text).filter(is_row)? })]);
    Some(several_rows(text).or_else(one_row)?.into_iter().map(row_piece).collect())
}

/// An entry of a list that is no list as a whole: a number, or a value that is missing.
pub(super) fn stray_entry(input: &mut &str) -> Parsed<()> {
    let entry = (opt('-'), real, not(one_of(is_letter)), not((space1, word))).void();
    let missing = word.verify(|word: &str| is_missing(word) || word.starts_with('_'));
    let alone = (alt((missing.void(), '?'.void())), gap, one_of((',', CLOSING)));
    alt((entry, alone.void(), ','.void())).parse_next(input)
}

/// Says what a bracket with one number or none is, if that is no list. After a name it is an index
/// or an argument, as in `solve(8)`, and without a caption it is a lone number.
pub(super) fn reread_short<'a>(
    piece: Piece<'a>,
    whole: &'a str,
    meaning: Option<Meaning>,
) -> Piece<'a> {
    let Item::List(List { values, setting }) = &piece.item else { return piece };
    match (&values[..], meaning, numeral.parse(piece.text)) {
        ([], Some(_), _) => Piece { text: whole, item: Item::Statistic },
        (&[value], Some(meaning), _) => {
            Piece { text: whole, item: Item::Figure(meaning, value.into()) }
        }
        ([_], None, Ok(numeral)) if *setting == Setting::Enclosed => {
            let text = if numeral.could_be_packed() { piece.text } else { whole };
            Piece { text, item: Item::Lone(numeral) }
        }
        _ => piece,
    }
}

/// Rereads the `pieces` of a list of lists, now that they are known to be all of it.
pub(super) fn reread_nested<'a>(
    pieces: &mut [Piece<'a>],
    setting: Setting,
) -> Result<(), (&'a str, String)> {
    // Without the outer brackets of `[(0, 0)]`, its pair would be a vector of two.
    if let [Piece { item, .. }] = pieces
        && let Item::List(list) = item
        && let [row, column] = list.values[..]
    {
        list.setting = setting;
        if setting == Setting::Enclosed {
            *item = Item::Squares(Squares::pairs(&[row, column]));
        }
    }
    let is_single = |it: &&Piece| matches!(it.item, Item::Lone(it) if !it.could_be_packed());
    let mut data = pieces.iter().filter(|piece| piece.item.is_data());
    match data.clone().find(is_single) {
        Some(&Piece { text, .. }) if !data.all(|piece| matches!(piece.item, Item::Lone(_))) => {
            Err((text, format!("{} is shorter than the lists beside it", quoted(text))))
        }
        _ => Ok(()),
    }
}
