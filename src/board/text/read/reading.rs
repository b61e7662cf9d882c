//! Takes the records in turn, and accounts for each as a placement or as something beside one.

use super::record::{Kind, Record};
use super::words::{pattern, quoted};
use super::{Form, Result, dialects, grid, json, labels, refuse_ambiguity, scan, vector};
use crate::board::{Numbering, Placement, Square};

/// A caption that makes the pair after it one square or one range.
const REMARK: &str = r"\b(at|from|to|start|first queen|given|fixed|square|cell|range)[\s:=]+$";
/// A title that makes a lone 0 or 1 below it a count.
const COUNTING: &str =
    r"\bno |count|number|total|found|size [a-z]|result|answer|out\b|[^n ]s\b|ons\b";

/// All that a text holds, up to its first error.
#[derive(Default)]
pub(super) struct Reading {
    pub(super) numbering: Numbering,
    pub(super) form: Option<Form>,
    /// The blocked squares, if the text is to be one board.
    pub(super) blocked: Option<Vec<Square>>,
    pub(super) placements: std::collections::VecDeque<Placement>,
    pub(super) last_list: Option<Form>,
    pub(super) passed_over: usize,
}

impl Reading {
    pub(super) fn read(&mut self, text: &str) -> Result<()> {
        let ((text, comments), mut plain) = (dialects::plain(text), String::new());
        json::rewrite(&text, 0, &mut plain)?;
        let mut scanner = scan::Scanner::default();
        scanner.scan(&plain)?;
        let mut records = scanner.records;
        self.passed_over = comments + scanner.titles + grid::settle_rules(&mut records);
        // If no size comes before any placement, one that follows them all holds for them.
        if records.iter().all(|it| it.kind == Kind::Break || it.stated_size.is_none()) {
            records.iter_mut().for_each(|it| it.stated_size = scanner.next.stated_size);
        }
        // Every reader may look two records past its own.
        records.extend([Record::default(); 2]);
        let (mut rest, mut title, mut lone_numbers) = (&records[..], "", Vec::new());
        while let [record, next, _, ..] = rest {
            let mut used = 1;
            match (record.kind, record.length) {
                (Kind::Break, _) => title = record.text,
                (Kind::Numbers, 1) if self.stands_alone(title, rest) => {
                    lone_numbers.push((record, self.placements.len()));
                }
                (Kind::Numbers, 2) if self.is_remark(record, next) => self.passed_over += 1,
                _ => (used, title) = (self.placement(rest)?, ""),
            }
            rest = &rest[used..];
        }
        self.passed_over += lone_numbers.len();
        lone_numbers.into_iter().try_for_each(|(number, place)| self.explain(number, place))?;
        let wanted = if self.blocked.is_some() { "grid" } else { "placement, such as 1 3 0 2" };
        let seen =
            Some(format!(", only text like {}", quoted(title))).filter(|_| !title.is_empty());
        ensure!(!self.placements.is_empty(), None, "found no {wanted}{}", seen.unwrap_or_default());
        Ok(())
    }

    /// Reads the placement that starts `records`, and says how many of them it has.
    fn placement(&mut self, records: &[Record]) -> Result<usize> {
        let (line, form) = (records[0].line, self.form_of(records));
        let (named, is_board) = (self.form.unwrap_or(form), self.blocked.is_some());
        ensure!(!is_board || form == named, line, "expected a grid, with rows such as . Q . x");
        ensure!(!is_board || self.placements.is_empty(), line, "a second board starts here");
        ensure!(form == named, line, "expected the form {named}, but found the form {form}");
        let (placement, used) = match form {
            Form::Grid => self.grid(records)?,
            Form::Pairs | Form::Chess => self.pairs(records, form)?,
            Form::Vector | Form::Numbered => self.vector(records)?,
        };
        let (n, stated) = (placement.size(), records[0].stated_size.unwrap_or(placement.size()));
        ensure!(n == stated, line, "the board has size {n}, but the text says {stated}");
        self.last_list = Some(form).filter(|&form| form != Form::Grid).or(self.last_list);
        self.placements.push_back(placement);
        Ok(used)
    }

    fn form_of(&self, records: &[Record]) -> Form {
        let (first, next) = (&records[0], &records[1]);
        match (first.kind, self.form) {
            (Kind::Marks, _) => Form::Grid,
            (Kind::Chess, _) => Form::Chess,
            (Kind::Pairs, _) if first.is_bracketed() => Form::Pairs,
            (_, Some(Form::Grid)) if first.width > 0 => Form::Grid,
            (_, Some(form @ (Form::Vector | Form::Numbered | Form::Pairs))) => form,
            _ if grid::starts(first, next) || labels::head(records) => Form::Grid,
            (kind, _) if kind == Kind::Pairs || first.length == 2 && first.is_like(next) => {
                Form::Pairs
            }
            _ => Form::Vector,
        }
    }

    /// Whether `pair` is as in `start at (2, 1)`. Beside other pairs, it may be one of them.
    fn is_remark(&self, pair: &Record, next: &Record) -> bool {
        let has_pairs = next.kind == Kind::Pairs || self.last_list == Some(Form::Pairs);
        !has_pairs && !pair.is_like(next) && pattern!(REMARK).is_match(pair.caption)
    }

    /// Whether the one number that starts `records` is no placement, nor a part of one.
    fn stands_alone(&self, title: &str, records: &[Record]) -> bool {
        let (number, next, value) = (&records[0], &records[1], records[0].values()[0] as usize);
        let is_first = self.placements.back().is_none_or(|last| last.size() < 2);
        let is_free = next.width == 0 && (value == 0 || next.length == 0);
        let fits = is_free && (is_first || number.stated_size == Some(1));
        let is_queen =
            fits && !pattern!(COUNTING).is_match(title) || self.form == Some(Form::Vector);
        let is_count = [self.placements.len(), next.length].contains(&value);
        let is_vector = value < 2 && is_queen || vector::digits(number).is_some() && !is_count;
        let is_serial = number.caption.is_empty() && grid::starts(next, &records[2]);
        let goes_on = number.is_like(next) || grid::starts(number, next) || labels::head(records);
        (is_serial || !number.is_bracketed()) && !is_vector && !goes_on
    }

    /// A lone number must be the size or the serial number of the placement at `place`, which
    /// follows it, or else count the placements before it or after it.
    fn explain(&self, number: &Record, place: usize) -> Result<()> {
        let (value, line) = (number.values()[0] as usize, number.line);
        let names = |next: &Placement| [next.size() as usize, place, place + 1].contains(&value);
        let counts = value > 0 && [place, self.placements.len() - place].contains(&value);
        let is_explained = counts || self.placements.get(place).is_some_and(names);
        let cause = format!("the lone {value} is no placement");
        ensure!(is_explained || value < 2, line, "{cause}, nor the size of one, nor their number");
        let meanings = cause + " if it is a count, but may be a queen on a board of 1 by 1";
        refuse_ambiguity(!is_explained, line, &meanings, &[Form::Vector])
    }
}
