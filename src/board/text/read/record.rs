//! A record is a line or an innermost list that holds data: numbers, chess squares or marks.

use super::cells::{self, Cell};
use super::words::{
    empty_ends, is_fraction, is_space, numbers, only_word, starts_with_digit, words,
};
use super::{MAX_GRID_N, chess, vector};

#[derive(Clone, Default, PartialEq)]
pub(super) enum Kind {
    Numbers,
    /// The values are rows and columns in turn. So are those of `Chess`.
    Pairs,
    Chess,
    /// A row of a grid that is not a list of numbers.
    #[default]
    Marks,
    Refused(String),
    End,
}

/// What stands between a record and the one before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    Rule,
    Blank,
    /// A title, or the edge of a list of lists. No placement goes on across it.
    Break,
}

/// A size that the text states. In JSON it is the size of the board, however few the queens.
#[derive(Clone, Copy)]
pub(super) struct Stated {
    pub(super) n: u32,
    pub(super) is_json: bool,
}

#[derive(Clone, Default)]
pub(super) struct Record {
    pub(super) kind: Kind,
    pub(super) values: Vec<u32>,
    /// The record as a row of a grid. It is empty if the record cannot be one.
    pub(super) cells: Vec<Cell>,
    /// The record's text, if that is a single word.
    pub(super) word: Option<Box<str>>,
    /// How many characters its text has, without the spaces after it.
    pub(super) length: usize,
    /// How many delimiters come before its first value, and after its last.
    pub(super) empty_ends: [usize; 2],
    pub(super) line: usize,
    /// How many brackets are around it.
    pub(super) depth: usize,
    pub(super) gap: Gap,
    pub(super) has_caption: bool,
    /// Whether the words before it say what a record so short is: a placement if it has one
    /// number, and a remark if it has two.
    pub(super) is_explained: bool,
    pub(super) stated: Option<Stated>,
    /// The doubtful lines around it, such as `####`, which are either rules or rows of its grid.
    pub(super) above: Vec<Vec<Cell>>,
    pub(super) below: Vec<Vec<Cell>>,
    /// A neighbouring line that could be a spoiled number.
    pub(super) scrap: Option<usize>,
}

impl Record {
    /// The data in `text`, or `None` if it holds anything else.
    pub(super) fn read(text: &str) -> Option<Self> {
        let word = only_word(text);
        // No column is written 0100, but a row of a matrix is.
        let is_bits = |it: &str| {
            it.len() > 1 && it.starts_with('0') && it.trim_matches(['0', '1']).is_empty()
        };
        let (kind, values) = match numbers(text).filter(|_| !word.is_some_and(is_bits)) {
            Some((values, true)) => (Kind::Pairs, values),
            Some((values, _)) if !values.is_empty() || text.chars().all(is_space) => {
                (Kind::Numbers, values)
            }
            _ => chess::values(text).map_or((Kind::Marks, Vec::new()), |it| (Kind::Chess, it)),
        };
        // Only a row's labels can be above 1, which spares most vectors the splitting into cells.
        let has_few_labels = values.iter().filter(|&&value| value > 1).nth(2).is_none();
        let is_small = values.len() != 2 || values.iter().all(|&value| value <= MAX_GRID_N);
        let cells = match kind {
            // A time such as 0.001 is made of marks too.
            Kind::Marks if word.is_some_and(|it| starts_with_digit(it) && is_fraction(it)) => {
                return None;
            }
            Kind::Marks => cells::split(text)?,
            Kind::Numbers if has_few_labels && is_small => cells::split(text).unwrap_or_default(),
            _ => Vec::new(),
        };
        let word = word.filter(|word| word.len() > 2).map(Box::from);
        let (length, empty_ends) = (text.trim_end().chars().count(), empty_ends(text));
        Some(Self { kind, values, cells, word, length, empty_ends, ..Self::default() })
    }

    /// Whether `next` has the same shape, and nothing parts the two.
    pub(super) fn is_like(&self, next: &Self) -> bool {
        next.gap != Gap::Break && next.kind == self.kind && next.values.len() == self.values.len()
    }

    /// The columns, if this is a vector without separators.
    pub(super) fn digits(&self) -> Option<Vec<u32>> {
        vector::digits(self.word.as_deref().filter(|_| self.kind == Kind::Numbers)?)
    }
}

/// The character that parts `text` into several records: the rows of a grid that is written in one
/// piece, or lists between semicolons.
pub(super) fn divider(text: &str) -> Option<char> {
    let is_wide = |row: Vec<Cell>| row.iter().filter(|&&cell| cell != Cell::Blank).count() > 2;
    let is_decimal =
        |part: &str| part.contains('.') && numbers(part).is_some_and(|list| list.0.len() == 1);
    let is_row =
        |part: &str| part.len() > 2 && cells::split(part).is_some_and(is_wide) && !is_decimal(part);
    let is_list = |part| words(part).nth(2).is_some() && numbers(part).is_some();
    let could_be_rows = !text.bytes().any(|byte| matches!(byte, b'2'..=b'9'));
    let cuts = |at, fewest: usize| text.contains(at) && parts(text, at).nth(fewest - 1).is_some();
    let cuts_rows = |&at: &char| could_be_rows && cuts(at, 3) && parts(text, at).all(is_row);
    let rows = [';', '|', '\n', ',', '\t', ' '].into_iter().find(cuts_rows);
    rows.or_else(|| (cuts(';', 2) && parts(text, ';').all(is_list)).then_some(';'))
}

pub(super) fn parts(text: &str, divider: char) -> impl Iterator<Item = &str> {
    text.split(divider).filter(|part| words(part).next().is_some())
}
