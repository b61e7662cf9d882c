//! The grammar of one line, with a function for each rule. docs/checking.md shows it whole.

mod brackets;
mod comment;
mod line;
mod list;
mod note;
mod parts;
mod row;
mod serial;
mod square;
mod suspect;
pub(super) mod token;
#[rustfmt::skip]
mod vocabulary;

pub(super) use comment::without_comment;
pub(super) use line::line;
pub(super) use row::row;
