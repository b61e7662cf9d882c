//! Finds data in the text that no rule has read, and says what is wrong with it.

use winnow::combinator::{alt, opt};
use winnow::prelude::*;

use super::token::*;
use super::vocabulary::{FAILURE_PHRASES, FAILURES};
use crate::read::fault::quoted;

/// No solution but that of size 1 has fewer queens, or shorter rows.
const SHORTEST_ROW: usize = 4;
/// A longer word is a word of language, and no mark for a square.
const LONGEST_MARK: usize = 5;

/// Why `text` cannot be passed over, although it has no number. It may be a line or a part of one.
pub(super) fn objection(text: &str) -> Option<String> {
    if reports_failure(text) {
        return Some(format!("{} reports a failure, so queens may be lost", quoted(text)));
    }
    could_be_row(text).then(|| blame_row(text))
}

/// Why a line that holds neither data nor a note is no title either.
pub(super) fn objection_to_title(text: &str) -> Option<String> {
    let is_plain = |c| is_separator(c) || is_bracket(c) || ".:=>$".contains(c);
    let content = text.trim_matches(is_separator);
    if is_missing(content) && !is_among(content, &["none", "nil", "null"]) {
        return Some(format!("{} is a missing value", quoted(text)));
    }
    (!has_word(text) && !text.chars().all(is_plain)).then(|| blame_row(text))
}

/// Whether `text` has a word of language, or a name that a value may follow.
pub(super) fn has_word(text: &str) -> bool {
    let is_word = |run: &str| run.len() > 1;
    let names_a_value = text.contains(is_letter) && text.contains([':', '=']);
    text.split(|c| !is_letter(c)).any(is_word) || names_a_value
}

fn reports_failure(mut text: &str) -> bool {
    let mut previous = "";
    while let Some(start) = text.find(is_letter) {
        text = &text[start..];
        let Ok(word) = word.parse_next(&mut text) else { break };
        let is_phrase =
            |[first, second]: &[&str; 2]| is_among(previous, &[first]) && is_among(word, &[second]);
        let is_failure = is_among(word, FAILURES)
            || word.ends_with("Error")
            || FAILURE_PHRASES.iter().any(is_phrase);
        // A timeout with a number is a setting.
        let harmless = digits.verify(|&number| number == 0 || is_among(word, &["timeout"]));
        let nothing = alt((keyword(&["null", "none", "false"]).void(), harmless.void()));
        let is_empty = (opt('"'), ':', opt(' '), "\"\"").void();
        let denial: Parsed<_> = alt(((opt(link), gap, nothing).void(), is_empty)).parse_peek(text);
        if is_failure && denial.is_err() && !is_among(previous, &["no", "without", "and"]) {
            return true;
        }
        previous = word;
    }
    false
}

/// Whether `text` has cells in a row, whatever their marks: `OXOO`, `| | |*| |` or `no no yes no`.
pub(super) fn could_be_row(text: &str) -> bool {
    let words: Vec<&str> = words(text).collect();
    let fields: Vec<&str> = text.split(is_bar).map(str::trim).collect();
    let is_packed_row = |word: &&str| {
        let cells: Vec<&str> = word.split_inclusive(|_| true).collect();
        let (has_queen, kinds) = (word.contains(['Q', '♛', '♕']), kinds(&cells));
        let is_language =
            word.chars().filter(|&c| is_letter(c)).count() == cells.len() && kinds > 2;
        let is_row =
            kinds == 2 || has_queen && kinds == 3 && (!is_language || *word == word.to_uppercase());
        cells.len() >= SHORTEST_ROW && is_row && are_marks(&cells)
    };
    let is_row = |cells: &[&str]| {
        let are_single = cells.iter().all(|cell| cell.chars().count() == 1);
        are_marks(cells) && (are_single || kinds(cells) < 3)
    };
    // In `Generating a...`, the dots trail off.
    let trails_off = words.len() > 1 && text.trim_end().ends_with("...");
    words[..words.len() - usize::from(trails_off)].iter().any(is_packed_row)
        || words.windows(SHORTEST_ROW).any(is_row)
        || fields.windows(SHORTEST_ROW).any(|it| is_row(it) && kinds(it) > 1 || is_starred(it))
}

/// A table may mark a queen with a character that elsewhere only adorns a title.
fn is_starred(fields: &[&str]) -> bool {
    fields.iter().all(|field| field.len() < 2) && fields.contains(&"") && kinds(fields) == 2
}

/// Whether `cells` are short, have no digits, and are more than the adornment of a title.
fn are_marks(cells: &[&str]) -> bool {
    let is_mark = |cell: &&str| {
        cell.chars().nth(LONGEST_MARK).is_none() && !cell.contains(|c: char| c.is_ascii_digit())
    };
    let is_adornment = |cell: &&str| cell.chars().all(|c| "-=*#~+<>:/!─━═".contains(c));
    cells.iter().all(is_mark) && !cells.iter().all(is_adornment)
}

/// How many different `cells` there are, counted up to four.
fn kinds(cells: &[&str]) -> usize {
    let mut seen = Vec::new();
    for cell in cells {
        if seen.len() < 4 && !seen.contains(cell) {
            seen.push(*cell);
        }
    }
    seen.len()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| is_separator(c) || is_bracket(c)).filter(|word| !word.is_empty())
}

fn after_caption(text: &str) -> &str {
    text.rsplit([':', '=']).find(|part| words(part).next().is_some()).unwrap_or(text)
}

/// Says why `text`, which looks like a row of a grid, is none.
fn blame_row(text: &str) -> String {
    let (data, whole) = (after_caption(text), quoted(text));
    let is_foreign = |word: &&str| !word.chars().all(|c| is_mark(c) || c.is_ascii_digit());
    match words(data).find(is_foreign) {
        Some(_) if words(data).all(|word| word.len() == 1 && word > "Z") && !has_repeat(data) => {
            format!("{whole} is no placement, and as labels the letters must run a, b, c")
        }
        Some(word) => format!(
            "{} is not a square, in {whole}: write Q for a queen, x for a blocked square and . for \
             an empty one",
            quoted(word.trim_matches(is_mark))
        ),
        None => format!("{whole} has marks for squares, but is no row of a grid"),
    }
}

fn has_repeat(text: &str) -> bool {
    kinds(&Vec::from_iter(words(text))) < SHORTEST_ROW
}

/// Says why `text`, which looks like a list of numbers, is none.
pub(super) fn blame_list(text: &str) -> String {
    let (data, whole) = (after_caption(text), quoted(text));
    if data.matches('/').count() > 2 && data.contains(['Q', 'q']) {
        return format!("{whole} is FEN, which is not read: write squares such as b1 d2");
    }
    let is_entry = |word: &&str| alt((number.void(), chess_square.void())).parse(word).is_ok();
    let entries = words(data).filter(is_entry).count();
    match words(data).find(|word| !is_entry(word)) {
        None => format!("{whole} has an empty field, mixes notations or is out of place"),
        Some(word)
            if words(data).count() <= 2 * entries + 2
                || is_missing(word)
                || word.starts_with('_') =>
        {
            format!("{} is not a column, in {whole}", quoted(word))
        }
        Some(_) => format!("the numbers in {whole} could be a placement in an unknown form"),
    }
}
