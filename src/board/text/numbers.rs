//! Lines of numbers: how they are grouped, and whether they count from 0 or from 1.

use super::cells::{is_quote, is_space};
use super::fault;
use crate::board::{BoardError, MAX_PLACEMENT_N, Numbering, Placement, Square};

/// The strongest separator between two numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    Space,
    Comma,
    Semicolon,
    Bracket,
}

pub(super) enum Scanned {
    List(Vec<u32>),
    /// Rows and columns in turn.
    Pairs(Vec<u32>),
    /// Several lists, each ended by one of these characters.
    Lists(&'static [char]),
    Refused(String),
}

pub(super) fn too_many_queens() -> String {
    format!("there are too many queens: the most is {MAX_PLACEMENT_N}")
}

/// `None` unless `text` is whole numbers and separators alone.
pub(super) fn scan(mut text: &str) -> Option<Scanned> {
    let (mut values, mut opened, mut gap) = (Vec::new(), 0, Gap::Space);
    // The weakest and the strongest gap before the numbers at even and at odd places.
    let mut gaps = [(Gap::Bracket, Gap::Space); 2];
    while let Some(next) = text.chars().next() {
        if !next.is_ascii_digit() {
            gap = gap.max(gap_of(next)?);
            opened += usize::from(matches!(next, '[' | '(' | '{'));
            text = &text[next.len_utf8()..];
            continue;
        }
        let (number, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        // Spreadsheets and NumPy write 3 as 3.0.
        text = rest.strip_prefix(".0").map_or(rest, |rest| rest.trim_start_matches('0'));
        if text.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        if !values.is_empty() {
            let (weakest, strongest) = &mut gaps[values.len() % 2];
            (*weakest, *strongest) = (gap.min(*weakest), gap.max(*strongest));
        }
        gap = Gap::Space;
        // No board has such a column, and the margin lets labels be counted without overflow.
        values.push(number.parse().ok().filter(|&value| value < u32::MAX)?);
        let is_paired = gaps[0].0 != gaps[1].0;
        if values.len() > MAX_PLACEMENT_N as usize * (1 + usize::from(is_paired)) {
            return Some(Scanned::Refused(too_many_queens()));
        }
    }
    let [between, within] = gaps;
    let alternate = between.0 == between.1 && within.0 == within.1 && between != within;
    Some(match (between.0.min(within.0), between.1.max(within.1)) {
        _ if values.len() == 2 && opened >= 2 => Scanned::Pairs(values),
        _ if values.len() % 2 == 0 && values.len() > 2 && alternate => Scanned::Pairs(values),
        (Gap::Space | Gap::Comma | Gap::Semicolon, Gap::Bracket) => {
            Scanned::Lists(&[']', ')', '}'])
        }
        (Gap::Space | Gap::Comma, Gap::Semicolon) => Scanned::Lists(&[';']),
        _ => Scanned::List(values),
    })
}

fn gap_of(c: char) -> Option<Gap> {
    match c {
        ' ' | '[' | '(' | '{' | '|' | '│' => Some(Gap::Space),
        ',' => Some(Gap::Comma),
        ';' => Some(Gap::Semicolon),
        ']' | ')' | '}' => Some(Gap::Bracket),
        _ => (is_space(c) || is_quote(c)).then_some(Gap::Space),
    }
}

pub(super) fn vector(
    line: usize,
    values: &[u32],
    given: Numbering,
) -> Result<Placement, BoardError> {
    let n = values.len() as u32;
    let numbering = numbering_of(values, n, given)
        .map_err(|cause| fault(line, format!("in a vector of length {n}, {cause}")))?;
    let first = numbering.first();
    let queens = (0..).zip(values).map(|(row, column)| Square::new(row, column - first));
    Placement::new(n, queens, numbering)
}

pub(super) fn pairs(
    line: usize,
    values: &[u32],
    given: Numbering,
) -> Result<Placement, BoardError> {
    let n = values.len() as u32 / 2;
    let numbering = numbering_of(values, n, given)
        .map_err(|cause| fault(line, format!("in a list of {n} (row, column) pairs, {cause}")))?;
    let first = numbering.first();
    let queens = values.chunks_exact(2).map(|pair| Square::new(pair[0] - first, pair[1] - first));
    Placement::new(n, queens, numbering)
}

/// A numbering in which all `values` are on a board of `n`.
fn numbering_of(values: &[u32], n: u32, given: Numbering) -> Result<Numbering, String> {
    if let Some(value) = values.iter().find(|&&value| value > n) {
        let last = n - 1;
        return Err(format!("{value} is off the board, which runs from 0 to {last} or 1 to {n}"));
    }
    match (values.contains(&0), values.contains(&n)) {
        (true, true) => Err(format!("0 is zero-based and {n} is one-based: one is off the board")),
        (true, false) if given.first() == 1 => Err("0 is off a board that is one-based".into()),
        (false, true) if given.first() == 0 => Ok(Numbering::OneBased),
        _ => Ok(given),
    }
}
