//! Drives the steps of reading, for a text that arrives piece by piece.

use winnow::stream::Offset;

use super::fault::Result;
use super::gather::Gatherer;
use super::ignore::Ignore;
use super::item::{Item, Piece};
use super::ledger::Ledger;
use super::lines::{Cutter, Joiner};
use super::{grammar, svg};
use crate::{Error, Form, Numbering, Placement, Square};

/// Reads the placements of a text as it arrives, in memory that does not grow with their number.
///
/// ```
/// use queencount_board::{Numbering, PlacementReader};
///
/// let mut reader = PlacementReader::new(Numbering::ZeroBased, None);
/// reader.push("1 3 0 2\n2 0");
/// assert!(reader.pop().unwrap()?.is_solution());
/// assert!(reader.pop().is_none());
/// reader.push(" 3 3");
/// reader.finish();
/// assert!(!reader.pop().unwrap()?.is_solution());
/// # Ok::<(), queencount_board::Error>(())
/// ```
pub struct PlacementReader {
    cutter: Cutter,
    joiner: Joiner,
    gatherer: Gatherer,
    /// The error that follows the placements which were read before it.
    error: Option<Error>,
    has_ended: bool,
}

impl PlacementReader {
    /// Numbers count as `numbering` says, unless the text shows that they count from 1. If a `form`
    /// is named, it settles ambiguous text, and placements in other forms are refused.
    pub fn new(numbering: Numbering, form: Option<Form>) -> Self {
        Self {
            cutter: Cutter::default(),
            joiner: Joiner::default(),
            gatherer: Gatherer::new(Ledger::new(numbering, form)),
            error: None,
            has_ended: false,
        }
    }

    /// Passes over each line that `matches`. In a line of JSON with a key that matches, it passes
    /// over only that key and its value.
    pub fn ignoring(mut self, matches: impl Fn(&str) -> bool + Send + Sync + 'static) -> Self {
        self.joiner.ignore = Some(Ignore(Box::new(matches)));
        self
    }

    /// Reads the next piece of the text, which may end anywhere. After an error, it reads no more.
    pub fn push(&mut self, piece: &str) {
        if self.has_ended {
            return;
        }
        let Self { cutter, joiner, gatherer, .. } = self;
        let join = |line: &str, number| {
            joiner.push(line, number, |text, first| read(text, first, gatherer))
        };
        self.error = cutter.push(piece, join).err();
        self.has_ended = self.error.is_some();
    }

    /// Ends the text. A text with no placement is an error.
    pub fn finish(&mut self) {
        self.push("\n");
        if !std::mem::replace(&mut self.has_ended, true) {
            let outcome = self.joiner.finish(|text, first| read(text, first, &mut self.gatherer));
            self.error = outcome.and_then(|()| self.gatherer.finish()).err();
        }
    }

    /// The next placement that is known to be whole. An error comes once, after all of them.
    pub fn pop(&mut self) -> Option<Result<Placement>> {
        let next = self.gatherer.ledger.placements.pop_front();
        next.map(Ok).or_else(|| self.error.take().map(Err))
    }

    /// How many lines so far were titles, counts, timings, rules or comments, or were ignored.
    pub fn lines_passed_over(&self) -> usize {
        self.joiner.dropped + self.gatherer.ledger.passed_over
    }

    /// The one grid in `text`, and its blocked squares.
    pub(super) fn grid(text: &str) -> Result<(Placement, Vec<Square>)> {
        let mut reader = Self::new(Numbering::ZeroBased, Some(Form::Grid));
        reader.gatherer.ledger.blocked = Some(Vec::new());
        reader.push(text);
        reader.finish();
        reader.error.take().map_or(Ok(()), Err)?;
        let grid = reader.pop().expect("a text without a grid is an error")?;
        Ok((grid, reader.gatherer.ledger.blocked.unwrap_or_default()))
    }
}

/// Reads a line, or the lines that a bracket joins, of which the first has the number `first`.
fn read(text: &str, first: usize, gatherer: &mut Gatherer) -> Result<()> {
    if text.trim().is_empty() {
        return Ok(());
    }
    if text.trim_start().starts_with("<svg ") {
        gatherer.push(Item::Edge, text, first)?;
        return svg::read(text, first, &mut gatherer.ledger);
    }
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(place, _)| place).collect();
    for Piece { text: part, item } in grammar::line(text) {
        let start = part.offset_from(&text);
        let line = first + line_ends.partition_point(|&end| end < start);
        // A number means nothing in a message without the words before it.
        let is_figure = matches!(item, Item::Figure(..) | Item::Captioned(_));
        let shown = if is_figure { with_lead(text, start) } else { part };
        gatherer.push(item, shown, line)?;
    }
    Ok(())
}

/// The rest of `text` from a little before `start`, but not from an earlier line.
fn with_lead(text: &str, start: usize) -> &str {
    let lead = text[..start].char_indices().rev().take_while(|&(_, c)| c != '\n').take(30);
    let starts_word = |&place: &usize| place == 0 || text[..place].ends_with([' ', '\n', ',']);
    &text[lead.map(|(place, _)| place).filter(starts_word).last().unwrap_or(start)..]
}
