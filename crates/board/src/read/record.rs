//! A record is a line or an innermost list that holds data, or something that parts such data.

use super::cells;
use super::words::{chess_square, pattern, whole_number, words};

/// Most lists are as plain as this, and can be nothing else. They are spared the slower tests.
const PLAIN: &str = r"^\[?(\d{1,8} )+[2-9]( \d{1,8})+\]?$";
/// Lists between semicolons or bars, as MATLAB and MiniZinc write a matrix.
const SEVERAL: &str = r"^[\s(\[{|]*([\d.]+[\s,]+){2,}[\d.]+\s*[;|][\s;|]*([\d.]+[\s,]+){2}\d";
/// Brackets around each pair.
const BRACKETED_PAIRS: &str = r"^[(\[{]{1,2} *\d+[ ,]+\d+ *[)\]}](?s:.)";
/// One separator within pairs, and another between them.
const PAIRS: &str = r"^\W*((\d+, ?\d+[\s;|]+)+\d+, ?|(\d+ +\d+ ?[,;|]\s*)+\d+ +)\d+\W*$";
/// An empty field is a missing value: between two numbers, between tabs, or beside a bracket.
const HOLE: &str = r#"\d\.?['"\s]*([,;|]['"\s]*){2,}[\w)\]}]|\d(['" ]*\t){2,}"?\w|^[(\[{]\s*,"#;
/// Spreadsheets pad with bare commas and Python writes `(0,)`, so here a blank is a missing value.
const BLANK: &str = r"^ *, +\d|^\(\d+, +\)";

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    Numbers,
    Pairs,
    Chess,
    /// A row of a grid that is not a list of numbers.
    Marks,
    /// A line that is drawn around rows. It may also be a row, as `####` may.
    Rule,
    /// A title, or the edge of a list of lists. No placement goes on across it.
    #[default]
    Break,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Record<'a> {
    pub(super) kind: Kind,
    pub(super) text: &'a str,
    /// How many words it has as a flat list, and how many cells as a row. Either may be 0.
    pub(super) length: usize,
    pub(super) width: usize,
    pub(super) line: usize,
    pub(super) caption: &'a str,
    pub(super) stated_size: Option<u32>,
}

impl<'a> Record<'a> {
    /// The lists or rows in `text`, or none if it holds anything else.
    pub(super) fn all(text: &'a str) -> Vec<Self> {
        let list = |kind, length| vec![Self { kind, text, length, ..Self::default() }];
        if pattern!(PLAIN, PLAIN.replace(' ', ","), r"^\d{0,4}[2-9]\d{0,4}$").is_match(text) {
            return list(Kind::Numbers, 1 + text.bytes().filter(|it| b" ,".contains(it)).count());
        } else if pattern!(BRACKETED_PAIRS).is_match(text) {
            return list(Kind::Pairs, 0);
        }
        let width = words(text).next().map_or(0, |word| word.chars().count());
        let is_row = |word: &str| word.chars().all(cells::is_mark) && !word.contains(".0");
        let is_grid = width > 2 && words(text).nth(1).is_some_and(is_row);
        let all = if pattern!(SEVERAL).is_match(text) {
            text.split([';', '|']).filter(|it| words(it).next().is_some()).map(Self::read).collect()
        } else if is_grid && words(text).count() == width {
            words(text).map(Self::read).collect()
        } else {
            Self::read(text).map(|record| vec![record])
        };
        all.unwrap_or_default()
    }

    fn read(text: &'a str) -> Option<Self> {
        let length = words(text).map(whole_number).try_fold(0, |count, it| it.and(Some(count + 1)));
        // No column is written 0100, but a row of a matrix is.
        let is_list = !pattern!(HOLE, BLANK, r"^\W*0[01]+\W*$").is_match(text);
        let is_square = |word| is_list && chess_square(word).is_some();
        let (kind, length) = match length.filter(|_| is_list) {
            Some(length) if pattern!(PAIRS).is_match(text) => (Kind::Pairs, length),
            Some(length) if length > 0 || text.starts_with('[') => (Kind::Numbers, length),
            None if words(text).all(is_square) => (Kind::Chess, words(text).count()),
            _ => (Kind::Marks, 0),
        };
        let width = cells::split(text).len();
        let record = Self { kind, text, length, width, ..Self::default() };
        Some(record).filter(|_| kind != Kind::Marks || width > 0)
    }

    /// The numbers. Those of pairs and of chess squares are rows and columns in turn.
    pub(super) fn values(&self) -> Vec<u32> {
        match self.kind {
            Kind::Chess => words(self.text).filter_map(chess_square).flatten().collect(),
            _ => words(self.text).filter_map(whole_number).collect(),
        }
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        (other.kind, other.length) == (self.kind, self.length)
    }

    pub(super) fn is_bracketed(&self) -> bool {
        self.text.starts_with(['[', '(', '{'])
    }
}

/// The values of the first of `records` and of the like ones after it, which hold one queen each,
/// and how many records these are. A wider gap than the first ends them, if they could be complete.
pub(super) fn down_the_page(records: &[Record]) -> (Vec<u32>, usize) {
    let spacing = records[1].line.saturating_sub(records[0].line).max(1);
    let (mut values, mut furthest, mut count) = (Vec::new(), 4, 0);
    loop {
        let (record, next, own) = (&records[count], &records[count + 1], records[count].values());
        (furthest, count) = (own.iter().copied().fold(furthest, u32::max), count + 1);
        values.extend(own);
        if !record.is_like(next) || next.line > record.line + spacing && count as u32 >= furthest {
            return (values, count);
        }
    }
}
