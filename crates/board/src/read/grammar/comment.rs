//! Tells a comment from the other things that start with a hash.

use super::row::row;
use super::suspect::{could_be_row, has_word};
use super::token::is_mark;

/// `comment = "#" text | "%" text`. The second kind must start its line.
pub(in crate::read) fn without_comment(line: &str) -> &str {
    let content = line.trim();
    if content.starts_with('%') && has_word(content) {
        return "";
    }
    let Some(last) = line.rfind('#') else { return line };
    let is_row = |text| row(text).is_some_and(|row| row.cells.len() > 1);
    // The marks of `# 1` and of `# -----` are spaced unlike those of any row.
    let is_one_word = content
        .strip_prefix("# ")
        .is_some_and(|rest| !rest.contains(' ') && rest != "#" && !rest.starts_with(['.', 'Q']));
    if content == "#" || is_row(line) && !is_one_word {
        return line;
    }
    // The other hashes of a row are its blocked squares.
    let before_last = line[..last].trim();
    let has_other_marks = before_last.contains(|c| is_mark(c) && c != '#');
    if is_row(before_last) && has_other_marks && starts_comment(&line[..last], &line[last..]) {
        return &line[..last];
    }
    let mut is_quoted = false;
    for (place, sign) in line.match_indices(['"', '#']) {
        let (before, comment) = line.split_at(place);
        is_quoted ^= sign == "\"";
        if sign == "#" && !is_quoted && starts_comment(before, comment) {
            return if has_word(comment) || !could_be_row(comment) { before } else { line };
        }
    }
    line
}

/// A hash may also start a serial number, as in `Solution #1`, or be the `#N/A` of a spreadsheet.
fn starts_comment(before: &str, comment: &str) -> bool {
    let is_apart = before.is_empty() || before.ends_with([' ', '\t', ']', ')']);
    if !is_apart {
        return false;
    }
    let follows_word = before.trim_end().ends_with(char::is_alphabetic);
    let number = if follows_word { comment[1..].trim_start() } else { &comment[1..] };
    let is_serial = number.starts_with(|c: char| c.is_ascii_digit());
    let error_values = ["#N/A", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!", "#undef"];
    let is_error_value = error_values.iter().any(|value| comment.starts_with(value));
    !(is_serial && (follows_word || before.trim().is_empty()) || is_error_value)
}
