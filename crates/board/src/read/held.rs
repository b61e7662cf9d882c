//! A list of numbers that waits for the next line, which may show that it is no whole vector.

use super::fault::{Result, ambiguity};
use super::grammar::token::is_delimiter;
use super::grid::{Header, Strip};
use super::item::{List, Place, Setting};
use super::ledger::{Ledger, solves};
use crate::Form;

/// The last row of the grid above a list.
#[derive(Clone, Copy)]
pub(super) struct Above {
    pub(super) n: usize,
    pub(super) gap: usize,
    pub(super) length: usize,
}

pub(super) struct Held {
    pub(super) list: List,
    pub(super) text: String,
    pub(super) line: usize,
    pub(super) gap: usize,
    above: Option<Above>,
}

impl Held {
    pub(super) fn new(list: List, place: Place, above: Option<Above>) -> Self {
        Self { list, text: place.text.into(), line: place.line, gap: place.gap, above }
    }

    /// Whether the next line could change what `list` is.
    pub(super) fn is_needed(list: &List, place: Place, ledger: &Ledger) -> bool {
        let is_tiny = list.values.len() < 3 && !is_indented(place.text);
        let could_be_labels = counts(list) && (!is_tiny || ledger.form == Some(Form::Grid));
        could_be_labels
            || list.setting == Setting::Indexed(1)
            || is_wrapped(list, ledger)
            || ledger.size().is_none() && ledger.form.is_none() && could_be_numbered(&list.values)
    }

    /// Whether `count` more numbers, set as `setting`, are the rest of this list.
    pub(super) fn goes_on_with(&self, count: usize, setting: Setting, ledger: &Ledger) -> bool {
        let length = self.list.values.len();
        match (self.list.setting, setting) {
            (Setting::Indexed(_), Setting::Indexed(index)) => index == length as u64 + 1,
            (_, Setting::Bare) if is_wrapped(&self.list, ledger) => {
                ledger.size().is_some_and(|n| length + count <= n as usize)
            }
            _ => false,
        }
    }

    /// Whether it has reached the size that was stated.
    pub(super) fn is_whole(&self, ledger: &Ledger) -> bool {
        ledger.size().is_some_and(|n| self.list.values.len() == n as usize)
    }

    /// Refuses two lists that start with 1 and 2, if they could well be numbered solutions.
    pub(super) fn refuse_if_numbered(&self, next: &List, ledger: &Ledger) -> Result<()> {
        let values = &self.list.values;
        let counts_on = next.values.len() == values.len() && next.values[0] == values[0] + 1;
        if ledger.form.is_none() && could_be_numbered(values) && counts_on {
            let meanings = "the first number may be a queen, or a serial number";
            return Err(ambiguity(self.line, meanings, &[Form::Vector, Form::Numbered]));
        }
        Ok(())
    }

    /// Whether this is the `,0,1,2,3` with which pandas heads a table, and `next` its row 0.
    pub(super) fn heads_table(&self, next: &List) -> bool {
        let is_first_row = next.values.len() == self.list.values.len() + 1 && next.values[0] < 2;
        counts(&self.list) && is_indented(&self.text) && is_first_row
    }

    pub(super) fn header(&self) -> Option<Header> {
        counts(&self.list).then(|| Header::new(&self.text, self.list.values[0] == 1))
    }

    /// Refuses it as the header of these `rows` if it may be a vector. That is more likely in a
    /// text that has other lists.
    pub(super) fn check_as_header(&self, rows: &[Strip], ledger: &Ledger) -> Result<()> {
        let (first, gap_of_rows) = (&rows[0], rows.get(1).map_or(1, |second| second.gap));
        let is_apart = ledger.has_lists && first.gap > 1;
        let belongs = self.is_laid_out(first.gap, gap_of_rows, first.length) && !is_apart;
        let is_certain =
            first.row.label.is_some() || first.row.cells.len() > self.list.values.len();
        if belongs || is_certain || self.is_footer() && !ledger.has_lists {
            Ok(())
        } else {
            self.refuse_doubt(ledger)
        }
    }

    /// Hands it on, now that no grid or further line belongs to it.
    pub(super) fn close(self, ledger: &mut Ledger) -> Result<()> {
        match self.is_footer() {
            true if ledger.has_lists => self.refuse_doubt(ledger),
            true => Ok(()),
            false => ledger.list(&self.list.values, self.line),
        }
    }

    pub(super) fn is_footer(&self) -> bool {
        let belongs = |Above { n, gap, length }| {
            n == self.list.values.len() && self.is_laid_out(self.gap, gap, length)
        };
        counts(&self.list) && self.above.is_some_and(belongs)
    }

    /// Whether it is as near to a row as the rows are to each other, is indented, or lines up.
    fn is_laid_out(&self, gap: usize, gap_of_rows: usize, length_of_row: usize) -> bool {
        let lines_up =
            self.text.contains(' ') && self.text.trim_end().chars().count() == length_of_row;
        gap <= gap_of_rows.max(1) || is_indented(&self.text) || lines_up
    }

    fn refuse_doubt(&self, ledger: &Ledger) -> Result<()> {
        let meanings = "these numbers may be the labels of the grid's columns, or a vector";
        if ledger.form.is_none() {
            Err(ambiguity(self.line, meanings, &[Form::Grid]))
        } else {
            Ok(())
        }
    }
}

/// Whether `text` starts with space or with an empty field, as the corner above the rows' labels
/// is.
pub(super) fn is_indented(text: &str) -> bool {
    text.starts_with(|c| c == ' ' || c == '\t' || is_delimiter(c)) || text.starts_with("\"\"")
}

/// Whether `list` is `0 1 2 3` or `1 2 3 4`, as the labels of columns are.
pub(super) fn counts(list: &List) -> bool {
    let List { values, setting } = list;
    let counts_on = values.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(1));
    *setting == Setting::Bare && matches!(values[..], [0 | 1, _, ..]) && counts_on
}

/// Only a stated size shows that a line is too short to be whole.
fn is_wrapped(list: &List, ledger: &Ledger) -> bool {
    let is_short = ledger.size().is_some_and(|n| (3..n as usize).contains(&list.values.len()));
    is_short && ledger.figures.is_size_stated && list.setting != Setting::Enclosed
}

fn could_be_numbered(values: &[u32]) -> bool {
    values.len() > 4 && values[0] < 2 && !solves(values) && solves(&values[1..])
}
