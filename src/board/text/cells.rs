//! Splits a row of a grid into its squares and labels.

use super::grid::MAX_GRID_N;

const QUEENS: [char; 7] = ['Q', 'q', '@', '■', '♛', '♕', '1'];
const EMPTY: [char; 6] = ['.', '·', '□', '0', '_', '-'];
const BLOCKED: [char; 4] = ['x', 'X', '#', '×'];

/// What may stand between the cells of a table, likeliest first, and whether it is a border too.
const DELIMITERS: [(char, bool); 5] =
    [('|', true), ('│', true), ('\t', false), (';', false), (',', false)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    /// Nothing between two delimiters: an empty square, or a spreadsheet's padding.
    Blank,
    Mark(char),
    /// A row's number, or its letter counted from 1. The labels 0 and 1 look like marks.
    Label(u32),
}

impl Cell {
    pub(super) fn is_queen(self) -> bool {
        matches!(self, Self::Mark(mark) if QUEENS.contains(&mark))
    }

    pub(super) fn is_empty_mark(self) -> bool {
        matches!(self, Self::Mark(mark) if EMPTY.contains(&mark))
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

pub(super) fn is_mark(c: char) -> bool {
    QUEENS.contains(&c) || EMPTY.contains(&c) || BLOCKED.contains(&c)
}

/// White space, or what editors and fonts add unseen: marks of byte order, of the file's end, and
/// of a glyph's style.
pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}' | '\u{200b}' | '\u{fe0e}' | '\u{fe0f}')
}

pub(super) fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\'' | '“' | '”' | '‘' | '’')
}

/// Whether `c` only sets words apart.
pub(super) fn is_punctuation(c: char) -> bool {
    is_space(c)
        || is_quote(c)
        || matches!(c, ',' | ';' | ':' | '|' | '│' | '[' | ']' | '(' | ')' | '{' | '}')
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_punctuation).filter(|word| !word.is_empty())
}

/// The cells of `text`, or `None` if it is no row. A row that is too wide is cut, still too wide.
pub(super) fn split(text: &str) -> Option<Vec<Cell>> {
    const ENOUGH: usize = 2 * MAX_GRID_N as usize;
    let mut all_words = words(text);
    let first_word = all_words.next()?;
    let is_packed = all_words.next().is_none();
    let label = label(first_word).filter(|_| !is_packed || first_word.len() < 4);
    let (delimiter, is_border) = if text.contains("[ ]") {
        (']', true)
    } else {
        DELIMITERS.into_iter().find(|&(mark, _)| text.contains(mark)).unwrap_or(('\n', true))
    };
    let text = if is_border { text.trim_matches(is_space) } else { text };
    let text = text.strip_prefix(delimiter).filter(|_| is_border).unwrap_or(text);
    let text = text.strip_suffix(delimiter).filter(|_| is_border).unwrap_or(text);

    let (mut row, mut labels, mut marks) = (Vec::new(), 0, 0);
    for field in text.split(delimiter).take(ENOUGH) {
        if words(field).next().is_none() {
            row.push(Cell::Blank);
        }
        for word in words(field).take(ENOUGH) {
            // A label comes first, and may come again last.
            let is_first = labels + marks == 0;
            let repeats_label = labels == 1 && row.len() > 3 && word == first_word;
            if let Some(label) = label.filter(|_| is_first || repeats_label) {
                row.push(Cell::Label(label));
                labels += 1;
            } else if labels < 2 && word.chars().all(is_mark) {
                // NumPy and spreadsheets write a matrix with decimal points.
                let is_decimal = !is_packed && matches!(word, "0." | "1." | "0.0" | "1.0");
                let most = if is_decimal { 1 } else { ENOUGH.saturating_sub(row.len()) };
                row.extend(word.chars().take(most).map(Cell::Mark));
                marks += 1;
            } else {
                return None;
            }
        }
    }
    (marks > 0 || row.iter().filter(|&&cell| cell == Cell::Blank).count() > 1).then_some(row)
}

fn label(word: &str) -> Option<u32> {
    match word.as_bytes() {
        [b'0', ..] | [b'1'] => None,
        &[letter] if letter.is_ascii_alphabetic() && !is_mark(letter.into()) => {
            Some(u32::from(letter.to_ascii_lowercase() - b'a') + 1)
        }
        _ => word.parse().ok().filter(|&number| number <= MAX_GRID_N),
    }
}
