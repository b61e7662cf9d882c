//! Tells the rows of a grid from what only looks like them: vectors of 0 and 1, and rules.

use super::fault::{Result, fault};
use super::figures::Figure;
use super::grammar::row;
use super::grid::{Block, Header, Strip};
use super::held::{Above, Held, is_indented};
use super::item::{List, Meaning, Numeral, Place, Row, Setting};
use super::ledger::Ledger;
use crate::Form;

/// What a line of 0 and 1 comes after.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Context {
    Grid,
    Labels,
    Column,
    Other,
}

/// The row that `0100` is, or the `,1,,` of a spreadsheet.
pub(super) fn number_as_row(
    numeral: Numeral,
    place: Place,
    context: Context,
    form: Option<Form>,
) -> Option<Row> {
    let row = row(place.text).filter(|row| row.label.is_none() && row.cells.len() > 1)?;
    let is_row = match &row.cells[..] {
        _ if context == Context::Grid || form == Some(Form::Grid) => true,
        cells if cells.len() != numeral.length => numeral.value == 1 && cells.len() > 2,
        ['0', ..] => true,
        // In a column, 1000 is a number.
        cells => cells.len() > 3 && !cells[1..].contains(&'1') && context != Context::Column,
    };
    is_row.then_some(row)
}

/// The row that a list of 0 and 1 is, perhaps between labels.
pub(super) fn list_as_row(
    list: &List,
    place: Place,
    context: Context,
    form: Option<Form>,
) -> Option<Row> {
    let could_be_row = match list.values[..] {
        _ if form.is_some_and(|form| form != Form::Grid) => false,
        [_, _] if form.is_some() => list.setting == Setting::Bare && !is_indented(place.text),
        // A label and a queen, among the blank cells of a table.
        [_, 1] => {
            let has_blanks = place.text.matches([',', ';', '\t', '|']).count() > 2;
            has_blanks && matches!(context, Context::Grid | Context::Labels)
        }
        [_, ref middle @ .., _] => !middle.is_empty() && middle.iter().all(|&value| value < 2),
        _ => false,
    };
    could_be_row.then(|| row(place.text))?
}

/// Lines that may be a grid, with what they are if they turn out to be none.
pub(super) struct Rows {
    block: Block,
    /// The list above them, which is a vector unless it labels a grid.
    labels: Option<Held>,
    /// The only row so far, if it is a list of 0 and 1. Without a second row, it is a vector.
    only: Option<List>,
}

impl Rows {
    pub(super) fn below(header: Option<Header>) -> Self {
        Self { block: Block::new(header), labels: None, only: None }
    }

    pub(super) fn below_list(labels: Held) -> Self {
        Self { block: Block::new(labels.header()), labels: Some(labels), only: None }
    }

    pub(super) fn has_row(&self) -> bool {
        self.block.certain().next().is_some()
    }

    pub(super) fn takes(&self, place: Place) -> bool {
        !self.block.ends_before(place)
    }

    /// Adds a `row`, which may also be read as a `list`.
    pub(super) fn push(&mut self, row: Row, list: Option<List>, place: Place) -> Result<()> {
        let strip = Strip::new(row, place);
        if strip.rule.is_none() {
            self.only = list.filter(|_| !self.has_row());
        }
        self.block.push(strip, place.text)
    }

    pub(super) fn is_whole(&self) -> bool {
        self.block.is_full()
    }

    /// Hands on the grid, if there is one, and describes its last row. `marks` are those of the
    /// last grid of the text.
    pub(super) fn close(self, marks: &mut Vec<char>, ledger: &mut Ledger) -> Result<Option<Above>> {
        let Self { block, labels, only } = self;
        let vector = only.filter(|_| ledger.form.is_none()).zip(block.certain().next());
        let grid = if vector.is_some() { None } else { block.grid(ledger.blocked.is_some())? };
        match (labels, &grid) {
            (Some(labels), Some(_)) => labels.check_as_header(&block.strips, ledger)?,
            (Some(labels), None) => labels.close(ledger)?,
            (None, _) => {}
        }
        for strip in block.rules(grid.is_some()) {
            pass_over(strip, marks, ledger)?;
        }
        if let Some((list, strip)) = vector {
            ledger.list(&list.values, strip.line)?;
        }
        let (Some(grid), Some(last)) = (grid, block.strips.last()) else { return Ok(None) };
        let above = Above { n: grid.n as usize, gap: last.gap, length: last.length };
        marks.clone_from(&last.row.cells);
        ledger.grid(grid, block.strips[0].line).map(|()| Some(above))
    }
}

/// Passes over a line such as `----`, unless it could be what is left of a grid.
fn pass_over(strip: &Strip, marks: &[char], ledger: &mut Ledger) -> Result<()> {
    let (line, width, quote) = (strip.line, strip.row.cells.len(), strip.quote.clone());
    ledger.passed_over += usize::from(strip.rule != Some(' '));
    if strip.rule == Some('.') {
        let value = width as u64;
        return ledger.figures.push(Figure { meaning: Meaning::Dots, value, line, quote });
    }
    let is_short = ledger.size().is_some_and(|n| width < n as usize);
    let is_dash = width == 1 && strip.rule == Some('-');
    if is_dash || is_short && strip.rule.is_some_and(|mark| marks.contains(&mark)) {
        ledger.doubt = Some(fault(line, format!("{quote} could be a row that was cut short")));
    }
    Ok(())
}
