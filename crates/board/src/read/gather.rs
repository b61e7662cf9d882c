//! Gathers the items of the lines into placements. It holds back only what a later line can change:
//! a grid, a column or a series of squares that may go on, or a list that may be something else.

use std::mem::take;

use super::fault::{Result, fault, quoted};
use super::figures::Figure;
use super::grammar::token::{is_among, is_missing};
use super::grid::Header;
use super::held::{Above, Held, counts, is_indented};
use super::item::{Item, List, Meaning, Numeral, Place, Row, Setting, Squares};
use super::ledger::{Ledger, solves};
use super::rows::{Context, Rows, list_as_row, number_as_row};
use super::series::{Column, Series};
use crate::{Error, Form};

/// The words with which programs end an answer that is whole.
const ENDINGS: &[&str] =
    &["true", "done", "end", "ok", "valid", "solved", "satisfiable", "optimal"];
/// The words of a title that make a 0 or a 1 below it a count, and no board of size 1.
const COUNTING: &[&str] =
    &["no", "count", "number", "total", "found", "result", "answer", "solutions", "ways"];

/// What the next line may add to.
#[derive(Default)]
enum Open {
    #[default]
    Nothing,
    Column(Column),
    Series(Series),
    List(Held),
    Rows(Rows),
}

#[derive(Default)]
pub(super) struct Gatherer {
    pub(super) ledger: Ledger,
    open: Open,
    last_line: usize,
    /// The grid that has just ended, whose labels may follow.
    above: Option<Above>,
    /// The marks of the last grid.
    marks: Vec<char>,
    /// The line of the last vector that had a line to itself.
    last_vector: Option<usize>,
    /// The line of the last packed vector after a caption. That line is read as a title too.
    last_packed: Option<usize>,
    /// The line of the last lone number, if an empty field stood before it.
    after_empty_field: Option<usize>,
    /// The length of the last rule, and how many of that length have come in a row.
    rules: (usize, usize),
    /// The start of the last title, in quotes, unless data has come since.
    title: String,
}

impl Gatherer {
    pub(super) fn new(ledger: Ledger) -> Self {
        Self { ledger, ..Self::default() }
    }

    /// Takes the next `item`, which was read from `text` on `line`.
    pub(super) fn push(&mut self, item: Item, text: &str, line: usize) -> Result<()> {
        let place = Place { text, line, gap: line.saturating_sub(self.last_line) };
        self.last_line = line;
        if !matches!(item, Item::Rule) {
            self.rules = (0, 0);
        }
        let is_data = item.is_data();
        match item {
            Item::Lone(numeral) => self.lone(numeral, place),
            Item::Captioned(numeral) => self.captioned(numeral, place),
            Item::List(list) => self.list(list, place),
            Item::Squares(squares) => self.squares(squares, None, place),
            Item::Row(row) => self.row(row, None, place),
            Item::Headings => self.headings(place),
            Item::Rule => self.rule(place),
            Item::Edge => self.close().map(|()| self.above = None),
            Item::Figure(meaning, value) => self.figure(meaning, value, place),
            Item::Statistic => Ok(()),
            Item::Title { has_numbers } => self.title(has_numbers, place),
            // What is open may lack just this line, so it gets no verdict.
            Item::Fault(cause) => Err(fault(line, cause)),
        }?;
        if is_data {
            self.title.clear();
        }
        Ok(())
    }

    pub(super) fn finish(&mut self) -> Result<()> {
        self.close()?;
        self.ledger.finish(&self.title)
    }

    fn lone(&mut self, numeral: Numeral, place: Place) -> Result<()> {
        if let Open::List(held) = &self.open
            && held.goes_on_with(1, Setting::Bare, &self.ledger)
            && let Ok(value) = numeral.value.try_into()
        {
            return self.list(List { values: vec![value], setting: Setting::Bare }, place);
        }
        if let Some(row) = number_as_row(numeral, place, self.context(), self.ledger.form) {
            return self.row(row, None, place);
        }
        if !matches!(&self.open, Open::Column(column) if column.takes(place)) {
            self.close()?;
            let is_counted = words(&self.title).any(|word| is_among(word, COUNTING));
            self.open =
                Open::Column(Column::new(is_counted, is_missing(self.title.trim_matches('\''))));
        }
        // A count has neither brackets nor a comma after it, so a placement must follow this.
        let before_comma = place.text.trim_end().strip_suffix(',');
        if place.text.ends_with([')', ']', '}'])
            || before_comma.is_some_and(|it| !it.ends_with(','))
        {
            let cause = format!("{} may be a placement that was cut short", quoted(place.text));
            self.ledger.doubt = Some(fault(place.line, cause));
        }
        self.after_empty_field = place.text.starts_with([',', ';']).then_some(place.line);
        let Open::Column(column) = &mut self.open else { unreachable!("a column was opened") };
        column.push(numeral, place)?;
        if column.is_whole(self.ledger.size()) { self.close() } else { Ok(()) }
    }

    fn captioned(&mut self, numeral: Numeral, place: Place) -> Result<()> {
        self.close()?;
        if self.ledger.packed(numeral, place.line)? {
            self.last_packed = Some(place.line);
            return Ok(());
        }
        self.figure(Meaning::Unknown, numeral.value, place)
    }

    fn list(&mut self, list: List, place: Place) -> Result<()> {
        if let Some(row) = list_as_row(&list, place, self.context(), self.ledger.form) {
            return self.row(row, Some(list), place);
        }
        if let Open::List(held) = &mut self.open {
            if held.goes_on_with(list.values.len(), list.setting, &self.ledger) {
                held.list.values.extend(list.values);
                return if held.is_whole(&self.ledger) { self.close() } else { Ok(()) };
            }
            held.refuse_if_numbered(&list, &self.ledger)?;
            if held.heads_table(&list) && self.ledger.form.is_none() {
                self.ledger.form = Some(Form::Numbered);
                self.open = Open::Nothing;
            }
        }
        if self.after_empty_field == Some(place.line - 1) && !is_indented(place.text) {
            return Err(fault(
                place.line - 1,
                "the list has an empty field, which the next line fills",
            ));
        }
        // `1 2413` is a serial number and a packed vector, unless it is among pairs.
        if let [serial, packed] = list.values[..]
            && u64::from(serial) <= self.ledger.figures.placements() + 1
            && let packed = Numeral::from(packed)
            && packed.could_be_packed()
            && solves(&packed.digits())
            && !matches!(self.open, Open::Series(_))
        {
            self.figure(Meaning::Leading, serial.into(), place)?;
            return self.captioned(packed, place);
        }
        if let Setting::Indexed(serial @ (0 | 2..)) = list.setting {
            self.figure(Meaning::Leading, serial, place)?;
        }
        // Among vectors, `0 1 2 3` is one more.
        let is_among_vectors = self.last_vector == Some(place.line - 1) && !is_indented(place.text);
        let is_in_series = matches!(self.open, Open::Series(_)) && list.values.len() == 2;
        if list.values.len() != 2 {
            self.close_before(Some(list.values.len()))?;
        }
        if Held::is_needed(&list, place, &self.ledger)
            && !is_in_series
            && !(is_among_vectors && counts(&list))
        {
            self.close()?;
            self.open = Open::List(Held::new(list, place, self.above.take()));
            return Ok(());
        }
        self.plain_list(list, place)
    }

    /// Takes a list that is neither a row nor held back.
    fn plain_list(&mut self, List { values, setting }: List, place: Place) -> Result<()> {
        self.above = None;
        match values[..] {
            [_, _] if !matches!(self.ledger.form, Some(Form::Vector | Form::Numbered)) => {
                self.squares(Squares::pairs(&values), Some(setting), place)
            }
            [] | [_] | [_, _] => {
                self.close()?;
                self.ledger.short_list(&values, setting, place.line)
            }
            _ => {
                self.last_vector = (setting == Setting::Bare).then_some(place.line);
                self.ledger.list(&values, place.line)
            }
        }
    }

    fn squares(&mut self, squares: Squares, setting: Option<Setting>, place: Place) -> Result<()> {
        // An indented `0 1` was held in case it labels a grid.
        if matches!(&self.open, Open::List(held) if held.list.values.len() == 2)
            && let Open::List(Held { list, text, line, gap, .. }) = take(&mut self.open)
        {
            self.plain_list(list, Place { text: &text, line, gap })?;
        }
        match &mut self.open {
            Open::Series(series) if series.takes(&squares, place, self.ledger.size()) => {
                series.push(squares, place)?;
            }
            _ => {
                self.close()?;
                self.open = Open::Series(Series::new(squares, setting, place)?);
            }
        }
        let is_whole = matches!(&self.open, Open::Series(it) if it.is_whole(self.ledger.size()));
        if is_whole { self.close() } else { Ok(()) }
    }

    fn row(&mut self, row: Row, list: Option<List>, place: Place) -> Result<()> {
        let mut rows = match take(&mut self.open) {
            Open::Rows(rows) if rows.takes(place) => rows,
            Open::List(held) if counts(&held.list) => Rows::below_list(held),
            mut other => {
                let header = match &mut other {
                    Open::Column(column) if list.is_none() => column.take_header(&row),
                    _ => None,
                };
                self.open = other;
                self.close_before(Some(row.cells.len()))?;
                Rows::below(header)
            }
        };
        rows.push(row, list, place)?;
        let is_whole = rows.is_whole();
        self.open = Open::Rows(rows);
        if is_whole { self.close() } else { Ok(()) }
    }

    /// What a line of 0 and 1 would come after.
    fn context(&self) -> Context {
        match &self.open {
            Open::Rows(rows) if rows.has_row() => Context::Grid,
            Open::List(held) if counts(&held.list) => Context::Labels,
            Open::Column(column) if column.len() > 1 => Context::Column,
            _ => Context::Other,
        }
    }

    /// Letters or names above a grid or a table, or below a grid.
    fn headings(&mut self, place: Place) -> Result<()> {
        self.close()?;
        if self.above.take().is_none() {
            let cause = format!(
                "{} could head the columns of a table, but none follows",
                quoted(place.text)
            );
            self.ledger.doubt = Some(fault(place.line, cause));
        }
        self.ledger.passed_over += 1;
        self.open = Open::Rows(Rows::below(Some(Header::new(place.text, false))));
        Ok(())
    }

    /// A rule does not part the rows of a grid from each other, or from their labels.
    fn rule(&mut self, place: Place) -> Result<()> {
        let length = place.text.trim().chars().count();
        self.rules = (length, if self.rules.0 == length { self.rules.1 + 1 } else { 1 });
        if self.rules.1 == 4 {
            let cause = format!(
                "{} and the three lines above it could be a grid in unknown marks",
                quoted(place.text)
            );
            return Err(fault(place.line, cause));
        }
        self.ledger.passed_over += 1;
        match &self.open {
            Open::Rows(_) => Ok(()),
            Open::List(held) if counts(&held.list) => Ok(()),
            _ => self.close(),
        }
    }

    fn figure(&mut self, meaning: Meaning, value: u64, place: Place) -> Result<()> {
        self.close()?;
        self.above = None;
        let quote = quoted(place.text);
        self.ledger.figures.push(Figure { meaning, value, line: place.line, quote })
    }

    fn title(&mut self, has_numbers: bool, place: Place) -> Result<()> {
        let lines = match &self.open {
            Open::Column(column) => column.len(),
            Open::Series(series) => series.items(),
            _ => 0,
        };
        // Only its length gives the size of a first column. A stray word may stand for the rest.
        let could_cut_short = lines > 2 && self.ledger.size().is_none() && !has_numbers;
        let is_ending = words(place.text).next().is_none_or(|word| is_among(word, ENDINGS));
        self.title = quoted(place.text);
        self.close().map_err(|error| blame_title(error, &self.title, place.line))?;
        if could_cut_short && !is_ending {
            let cause = format!(
                "{} may stand for lost queens of the column above it; if not, state the size above \
                 the column, as in n = {lines}",
                self.title
            );
            self.ledger.doubt = Some(fault(place.line, cause));
        }
        self.above = None;
        self.ledger.passed_over += usize::from(self.last_packed != Some(place.line));
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        self.close_before(None)
    }

    /// Ends what is open. `next` is the length of the list or the row that follows, if one does.
    fn close_before(&mut self, next: Option<usize>) -> Result<()> {
        match take(&mut self.open) {
            Open::Nothing => Ok(()),
            Open::Column(column) => column.close(next, &mut self.ledger),
            Open::Series(series) => series.close(&mut self.ledger),
            Open::List(held) => held.close(&mut self.ledger),
            Open::Rows(rows) => {
                self.above = rows.close(&mut self.marks, &mut self.ledger)?.or(self.above);
                Ok(())
            }
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// If a grid is no square, names the `title` that has ended it.
fn blame_title(mut error: Error, title: &str, line: usize) -> Error {
    if let Error::Unreadable { cause, .. } = &mut error
        && cause.ends_with("is no square")
    {
        *cause += &format!("; line {line}, {title}, is no row");
    }
    error
}
