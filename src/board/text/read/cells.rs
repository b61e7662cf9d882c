//! Splits a row of a grid into its squares and labels.

use super::grid::MAX_GRID_N;
use super::words::{is_space, quoted, whole_number, words};

const QUEENS: [char; 7] = ['Q', 'q', '@', '■', '♛', '♕', '1'];
const EMPTY: [char; 6] = ['.', '·', '□', '0', '_', '-'];
const BLOCKED: [char; 4] = ['x', 'X', '#', '×'];
/// A longer row is cut here, where it is already too wide.
const MOST_CELLS: usize = 2 * MAX_GRID_N as usize;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cell {
    /// Nothing between two delimiters. It is an empty square, or a spreadsheet's padding.
    Blank,
    Mark(char),
    /// A row's number, or its letter counted from 1. The labels 0 and 1 are taken for marks.
    Label(u32),
}

impl Cell {
    pub(super) fn is_queen(self) -> bool {
        matches!(self, Self::Mark(mark) if QUEENS.contains(&mark))
    }

    pub(super) fn is_blocked(self) -> bool {
        matches!(self, Self::Mark(mark) if BLOCKED.contains(&mark))
    }

    pub(super) fn as_label(self) -> Option<u32> {
        match self {
            Self::Blank => None,
            Self::Mark(mark) => mark.to_digit(2),
            Self::Label(label) => Some(label),
        }
    }
}

/// Whether `c` is a queen and cannot be a number.
pub(super) fn is_queen(c: char) -> bool {
    c != '1' && QUEENS.contains(&c)
}

pub(super) fn is_marks(word: &str) -> bool {
    word.chars().all(|c| EMPTY.contains(&c) || QUEENS.contains(&c) || BLOCKED.contains(&c))
}

/// Whether `word` is a packed row with a queen, or a rank of the chess notation FEN.
pub(super) fn shows_queen(word: &str) -> bool {
    let is_fen = word.matches('/').count() > 2
        && word.chars().all(|c| c.is_ascii_digit() || "Qq/".contains(c));
    word.contains(is_queen) && (is_fen || is_marks(word) && word.chars().nth(3).is_some())
}

/// Whether the row leaves its empty squares blank.
pub(super) fn has_blank_squares(row: &[Cell]) -> bool {
    let is_empty_mark = |cell: &Cell| matches!(cell, Cell::Mark(mark) if EMPTY.contains(mark));
    row.contains(&Cell::Blank) && !row.iter().skip(1).any(is_empty_mark)
}

/// Whether each square has brackets of its own, as in `[ ][Q][ ][ ]`.
pub(super) fn are_boxed(line: &str) -> bool {
    ["[ ]", "[.]", "[_]", "[-]", "[0][0]", "[0] [0]"].iter().any(|empty| line.contains(empty))
        && split(line).is_some()
}

/// The words of a row, with an empty one for each blank cell.
pub(super) fn fields(text: &str) -> impl Iterator<Item = &str> + Clone {
    let delimiter = ['|', '│', '\t', ';', ','].into_iter().find(|&mark| text.contains(mark));
    let delimiter = if text.contains("[ ]") { ']' } else { delimiter.unwrap_or('|') };
    let is_border = matches!(delimiter, '|' | '│' | ']');
    let text = if is_border { text.trim_matches(is_space) } else { text };
    let text = text.strip_prefix(delimiter).filter(|_| is_border).unwrap_or(text);
    let text = text.strip_suffix(delimiter).filter(|_| is_border).unwrap_or(text);
    let blank = |field| words(field).next().is_none().then_some("");
    text.split(delimiter).flat_map(move |field| words(field).chain(blank(field))).take(MOST_CELLS)
}

/// The cells of `text`, or `None` if it is not a row.
pub(super) fn split(text: &str) -> Option<Vec<Cell>> {
    let (first, is_packed) = (words(text).next().unwrap_or(""), words(text).nth(1).is_none());
    let label = label(first).filter(|_| !is_packed || first.len() < 4);
    let (mut row, mut labels, mut marks) = (Vec::new(), 0, 0);
    for word in fields(text) {
        // A label comes first, and may come again last.
        let repeats_label = labels == 1 && row.len() > 3 && word == first;
        let decimal =
            whole_number(word).filter(|_| !is_packed && word.len() > 1 && word.contains('.'));
        match (label.filter(|_| labels + marks == 0 || repeats_label), decimal) {
            _ if word.is_empty() => row.push(Cell::Blank),
            (Some(label), _) => row.push(Cell::Label(label)),
            _ if labels == 2 => return None,
            (_, Some(bit)) => row.push(Cell::Mark(char::from_digit(bit, 2)?)),
            _ if is_marks(word) => {
                row.extend(word.chars().take(MOST_CELLS.saturating_sub(row.len())).map(Cell::Mark))
            }
            _ => return None,
        }
        labels += usize::from(matches!(row.last(), Some(Cell::Label(_))));
        marks += usize::from(matches!(row.last(), Some(Cell::Mark(_))));
    }
    if row.len() >= MOST_CELLS {
        // What was cut off is unread, so the row must stay too wide without its padding.
        row.fill(Cell::Mark('.'));
    }
    (marks > 0 || row.len() > labels + 1).then_some(row)
}

fn label(word: &str) -> Option<u32> {
    match word.as_bytes() {
        [b'0' | b'+', ..] | [b'1'] => None,
        &[letter] if letter.is_ascii_alphabetic() && !is_marks(word) => {
            Some(u32::from(letter.to_ascii_lowercase() - b'a') + 1)
        }
        _ => word.parse().ok().filter(|&number| number <= MAX_GRID_N),
    }
}

/// Refuses a title that is a row with an unknown mark, or labels that would mirror the board.
pub(super) fn check_is_not_row(text: &str) -> Result<(), String> {
    let mut cells: Vec<&str> = fields(text).collect();
    let mut letters = cells.concat().to_ascii_lowercase().into_bytes();
    let is_in_order = letters.is_sorted();
    letters.sort_unstable();
    if !is_in_order && letters.into_iter().eq((b'a'..=b'z').take(words(text).count())) {
        return Err("the labels of the columns must run a, b, c from the left".into());
    }
    let is_label = |word: &&str| word.parse::<u32>().is_ok();
    cells.drain(..usize::from(cells.first().is_some_and(is_label)));
    if let [packed] = cells[..] {
        cells = packed.split_inclusive(|_| true).take(MOST_CELLS).collect();
    }
    let mut kinds = cells.clone();
    kinds.sort_unstable();
    kinds.dedup();
    let is_long = |kind: &&str| kind.chars().nth(1).is_some();
    let is_name = |kind: &&&str| kind.contains(char::is_alphanumeric) && !is_marks(kind);
    let is_padded_title = kinds.contains(&"") && kinds.iter().any(|it| is_long(it) || is_label(it));
    // A row has a mark for empty squares, one for its queen, and perhaps one for dark squares.
    let has_row_marks = match kinds.len() {
        2 => true,
        3 => !kinds.iter().any(is_long) && kinds.iter().filter(is_name).count() < 2,
        _ => false,
    };
    let is_row = cells.len() > 3 && has_row_marks && !is_padded_title;
    match cells.into_iter().find(|cell| !is_marks(cell)).filter(|cell| is_row && !is_label(cell)) {
        Some(mark) => Err(format!(
            "{} is not a square: write Q for a queen, x for a blocked square and . for an empty one",
            quoted(mark)
        )),
        None => Ok(()),
    }
}
