//! Splits a row of a grid into its cells.

use super::words::{pattern, whole_number, words};

pub(super) const QUEENS: [char; 7] = ['■', '1', 'Q', 'q', '@', '♛', '♕'];
pub(super) const BLOCKED: [char; 4] = ['x', 'X', '#', '×'];
const EMPTY: [char; 6] = ['.', '·', '□', '0', '_', '-'];
/// The cell of a row's label, unless that is 0 or 1 and so looks like a mark.
pub(super) const LABEL: char = 'L';

pub(super) fn is_mark(c: char) -> bool {
    EMPTY.contains(&c) || QUEENS.contains(&c) || BLOCKED.contains(&c)
}

/// The cells of `text`, or none if it is not a row. A blank cell is a space.
pub(super) fn split(text: &str) -> Vec<char> {
    let delimiter = ['|', '\t', ';', ','].into_iter().find(|&it| text.contains(it));
    // Bars may also be a border, which is no cell.
    let text = text.trim_start().strip_prefix('|').unwrap_or(text).trim_end_matches(' ');
    let label = pattern!(r#"^\W*([2-9]|[1-9]\d{1,3}|\d:|[a-pr-wyz]):?( +[^ ]|[\t,;|"\[])"#);
    let label = words(text).next().filter(|_| label.is_match(text));
    let (mut row, is_packed) = (Vec::with_capacity(16), words(text).nth(1).is_none());
    for field in text.strip_suffix('|').unwrap_or(text).split(delimiter.unwrap_or('|')) {
        row.extend(words(field).next().is_none().then_some(' '));
        for word in words(field) {
            // NumPy writes the mark 1 as 1.0. A time such as 0.001 is made of marks too.
            let is_real = matches!(word.get(1..2), Some("." | "E")) && word.parse::<f64>().is_ok();
            let is_label = label == Some(word) && (row.len() > 3 || !row.contains(&LABEL));
            match is_real.then(|| whole_number(word).filter(|_| !is_packed)) {
                _ if is_label => row.push(LABEL),
                Some(Some(bit @ 0..=1)) => row.push(if bit == 1 { '1' } else { '0' }),
                None if word.chars().all(is_mark) => word.chars().for_each(|mark| row.push(mark)),
                _ => return Vec::new(),
            }
        }
    }
    // In a row that marks its empty squares, blank cells are a spreadsheet's padding.
    let is_padded = row.iter().skip(1).any(|cell| EMPTY.contains(cell));
    row.retain(|&cell| cell != ' ' || !is_padded);
    if matches!(row[..], [' ' | LABEL] | [LABEL, ' ']) { Vec::new() } else { row }
}
