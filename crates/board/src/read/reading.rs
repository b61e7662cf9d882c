//! Takes the records in turn, and accounts for each as a placement or as something beside one.

use super::record::{Kind, Record};
use super::words::{pattern, quoted};
use super::{Form, Result, dialects, grid, json, labels, pairs, refuse_ambiguity, scan, vector};
use crate::{Numbering, Placement, Square};

/// A title that makes a lone 0 or 1 below it a count.
const COUNTING: &str = r"\bno |count|number|total|found|size [a-z]|result|answer|(on|nt|ct|ay)s\b";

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
        let scan::Scanner { mut records, titles, next, .. } =
            scan::Scanner::default().scan(&plain)?;
        self.passed_over = comments + titles + grid::settle_rules(&mut records);
        // If no size comes before any placement, one that follows them all holds for them.
        if records.iter().all(|it| it.kind == Kind::Break || it.stated_size.is_none()) {
            records.iter_mut().for_each(|it| it.stated_size = next.stated_size);
        }
        // Every reader may look two records past its own.
        records.extend([Record::default(); 2]);
        let (mut rest, mut title, mut numbers) = (&records[..], "", Vec::new());
        while let [record, next, _, ..] = rest {
            let (mut used, place) = (1, self.placements.len());
            match (record.kind, record.length) {
                (Kind::Break, _) => title = record.text,
                (Kind::Numbers, 1) if self.stands_alone(title, rest) => {
                    numbers.push((record, place))
                }
                (Kind::Numbers, 2) if self.is_remark(record, next) => self.passed_over += 1,
                _ => (used, title) = (self.placement(rest)?, ""),
            }
            rest = &rest[used..];
        }
        self.passed_over += numbers.len();
        numbers.into_iter().try_for_each(|(number, place)| self.explain(number, place))?;
        let wanted = if self.blocked.is_some() { "grid" } else { "placement, such as 1 3 0 2" };
        let (is_found, seen) = (!self.placements.is_empty(), quoted(title));
        ensure!(is_found || title.is_empty(), None, "found no {wanted}, only text like {seen}");
        ensure!(is_found, None, "found no {wanted}");
        Ok(())
    }

    /// Reads the placement that starts `records`, and says how many of them it has.
    fn placement(&mut self, records: &[Record]) -> Result<usize> {
        let (first, next, form) = (records[0], &records[1], self.form_of(records));
        let Record { line, caption, stated_size, .. } = first;
        let (named, is_board) = (self.form.unwrap_or(form), self.blocked.is_some());
        ensure!(!is_board || form == named, line, "expected a grid, with rows such as . Q . x");
        ensure!(!is_board || self.placements.is_empty(), line, "a second board starts here");
        ensure!(form == named, line, "expected the form {named}, but found the form {form}");
        let is_unsure = self.form.is_none() && form != Form::Grid;
        let is_alone = line == 1 && records.len() == 3 && caption.is_empty();
        let is_empty = form == Form::Vector && first.length == 0 && !is_alone;
        let length = || vector::digits(&first).unwrap_or_else(|| first.values()).len();
        let is_short = || !caption.is_empty() && length() < 3 && !first.is_like(next);
        let has_two = is_unsure && stated_size.is_none() && (is_empty || is_short());
        let meanings = "this short list may be a tiny board, or a number, a square or no answer";
        refuse_ambiguity(has_two, line, meanings, &[form])?;
        let (placement, used) = match form {
            Form::Grid => grid::read(self, records)?,
            Form::Pairs | Form::Chess => pairs::read(self.numbering, records, form)?,
            Form::Vector | Form::Numbered => vector::read(self, records)?,
        };
        let (n, stated) = (placement.size(), stated_size.unwrap_or(placement.size()));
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
            (Kind::Pairs, _) => Form::Pairs,
            _ if first.length == 2 && first.is_like(next) => Form::Pairs,
            _ => Form::Vector,
        }
    }

    /// Whether `pair` is as in `start at (2, 1)`. Beside other pairs, it may be one of them.
    fn is_remark(&self, pair: &Record, next: &Record) -> bool {
        let has_pairs = next.kind == Kind::Pairs || self.last_list == Some(Form::Pairs);
        let one = pattern!(r"\b(at|from|to|start|first queen|given|fixed|square|cell|range)\W+$");
        !has_pairs && !pair.is_like(next) && one.is_match(pair.caption)
    }

    /// Whether the one number that starts `records` is no placement, nor a part of one.
    fn stands_alone(&self, title: &str, records: &[Record]) -> bool {
        let (number, next, value) = (&records[0], &records[1], records[0].values()[0] as usize);
        // A 0 or a 1 is a queen, unless what is before it or after it makes it a count.
        let last_size = self.placements.back().map(Placement::size);
        let is_small = number.stated_size.or(last_size).is_none_or(|size| size < 2);
        let is_last = records[1..].iter().all(|later| later.kind == Kind::Break);
        let is_free = next.width == 0 && (value == 0 || is_last || number.stated_size.is_some());
        let fits = is_small && is_free && title.len() < 200 && !pattern!(COUNTING).is_match(title);
        let is_queen = value < 2 && (fits || self.form == Some(Form::Vector));
        let is_count = [self.placements.len(), next.length].contains(&value);
        let is_digits = vector::digits(number).is_some() && !is_count;
        let is_serial = number.caption.is_empty() && grid::starts(next, &records[2]);
        let goes_on = number.is_like(next) || grid::starts(number, next) || labels::head(records);
        (is_serial || !number.is_bracketed()) && !(is_queen || is_digits || goes_on)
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
