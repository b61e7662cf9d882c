//! The errors with which a text is refused.

use crate::{Error, Form};

pub(super) type Result<T> = std::result::Result<T, Error>;

const LONGEST_QUOTE: usize = 40;

pub(super) fn fault(line: impl Into<Option<usize>>, cause: impl Into<String>) -> Error {
    Error::Unreadable { line: line.into(), cause: cause.into() }
}

/// The error for a text with two `meanings`, which any of the `forms` would settle.
pub(super) fn ambiguity(line: usize, meanings: &str, forms: &[Form]) -> Error {
    Error::Ambiguous { line, meanings: meanings.into(), forms: forms.into() }
}

/// The start of the first line of the user's `text`, in quotes.
pub(super) fn quoted(text: &str) -> String {
    let mut line = text.trim_start().chars().take_while(|&c| c != '\n');
    let start: String = line.by_ref().take(LONGEST_QUOTE).collect();
    let is_cut = start.chars().count() == LONGEST_QUOTE && line.next().is_some();
    format!("'{}{}'", start.trim_end(), if is_cut { "..." } else { "" })
}

/// Such as "1 row" or "3 rows".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
