//! Queues the pieces of a text that hold data, and sends the other pieces to `prose`.

use std::collections::VecDeque;
use std::mem::{replace, take};

use super::prose::{self, Prose};
use super::record::{self, Gap, Kind, Record};
use super::words::{MOST_VALUES, is_separator, only_word, words};
use super::{MAX_GRID_N, cells, lines};

/// Records wait in memory until their JSON object or their line has been read.
const MOST_WAITING: usize = 5_000_000;

#[derive(Default)]
pub(super) struct Queue {
    pub(super) waiting: VecDeque<Record>,
    /// What is known of the next record so far.
    pub(super) next: Record,
    pub(super) line: usize,
    pub(super) passed_over: usize,
    pub(super) prose: Prose,
    line_has_data: bool,
}

impl Queue {
    pub(super) fn separate(&mut self, gap: Gap) {
        self.next.gap = gap.max(self.next.gap);
    }

    pub(super) fn end(&mut self) -> Result<(), String> {
        self.prose.end_series(&mut self.line)?;
        self.waiting.push_back(Record { kind: Kind::End, gap: Gap::Break, ..Record::default() });
        Ok(())
    }

    pub(super) fn refuse(&mut self, cause: String) {
        // The start of a list that goes wrong must not get a verdict.
        if self.line_has_data && self.next.gap != Gap::Break {
            self.waiting.pop_back();
        }
        let (kind, gap) = (Kind::Refused(cause), self.next.gap);
        self.waiting.push_back(Record { kind, gap, line: self.line, ..Record::default() });
    }

    /// Takes a line without brackets, or the inside of the one pair of brackets around a line.
    pub(super) fn whole_line(&mut self, text: &str, depth: usize) -> Result<(), String> {
        if depth == 0 && lines::may_be_rule(text) {
            return self.rule(text);
        }
        let is_label = depth == 0 && lines::is_label(text);
        if is_label || lines::serial_end(text).is_some() || !self.data(text, depth, |_| true)? {
            if depth == 0 { self.between(text, 0) } else { self.list(text, 1) }?;
        }
        self.end_line(self.line)
    }

    /// Takes the inside of brackets that hold no other brackets.
    pub(super) fn list(&mut self, text: &str, depth: usize) -> Result<(), String> {
        let is_bar = text.starts_with(['#', '-', '.']) && !text.contains(cells::is_queen);
        // A progress bar and the exit code 0x0 are made of marks too.
        let is_status = depth == 1 && is_bar && only_word(text).is_some() || text == "0x0";
        let is_enough = |it: &Record| depth > 1 || it.values.len() > 1 || it.cells.len() > 2;
        if !is_status && self.data(text, depth, is_enough)? {
            return Ok(());
        }
        prose::check_list(text, self.line_has_data)?;
        self.prose.add(text, depth - 1, self.line_has_data)
    }

    /// Takes the text before, between or after lists. Data in it may follow a caption.
    pub(super) fn between(&mut self, text: &str, depth: usize) -> Result<(), String> {
        if text.chars().all(is_separator) {
            return Ok(());
        }
        let start = text.rfind([':', '=']).map(|at| at + 1).or(lines::serial_end(text));
        let (caption, rest) = text.split_at(start.unwrap_or(0));
        // Fewer than three numbers after a caption are a count, a size or a time.
        let is_data = |it: Record| match it.kind {
            Kind::Marks => it.cells.len() > 2 && it.cells.iter().any(|cell| cell.is_queen()),
            Kind::Chess => it.values.len() / 2 > 2,
            _ => it.values.len() > 2 || it.digits().is_some() && prose::numbers_solution(caption),
        };
        let first = record::divider(rest).and_then(|at| record::parts(rest, at).next());
        if depth > 0 || !Record::read(first.unwrap_or(rest)).is_some_and(is_data) {
            return self.prose.add(text, depth, self.line_has_data);
        }
        self.prose.add(caption, 0, self.line_has_data)?;
        self.data(rest, 0, |_| true).map(drop)
    }

    /// Ends a line, which took up the lines of the text up to `last_line`.
    pub(super) fn end_line(&mut self, last_line: usize) -> Result<(), String> {
        let last = self.waiting.back_mut();
        if self.line_has_data {
            if let (Some(stated), Some(last)) = (self.prose.end_caption(&mut self.line)?, last) {
                last.stated = Some(stated);
            }
            self.line_has_data = false;
            return Ok(());
        }
        if self.prose.end_title(&mut self.line)? {
            self.next.scrap = Some(self.line);
            if let Some(last) = last.filter(|last| last.line + 1 == self.line) {
                last.scrap = self.next.scrap;
            }
        }
        self.passed_over += last_line + 1 - self.line;
        self.next.above.clear();
        self.separate(Gap::Break);
        Ok(())
    }

    /// Queues `text` if it is several records, or one that `is_enough`, and says whether it was.
    fn data(
        &mut self,
        text: &str,
        depth: usize,
        is_enough: impl Fn(&Record) -> bool,
    ) -> Result<bool, String> {
        let Some(divider) = record::divider(text) else {
            let Some(record) = Record::read(text).filter(is_enough) else { return Ok(false) };
            return self.push(Record { depth, ..record }).map(|()| true);
        };
        self.separate(Gap::Break);
        for part in record::parts(text, divider) {
            let record = Record::read(part).ok_or_else(|| prose::blame(part))?;
            self.push(Record { depth: depth + 1, ..record })?;
        }
        self.separate(Gap::Break);
        Ok(true)
    }

    /// Queues `record` with what came before it. A pair joins the pairs before it on its line.
    pub(super) fn push(&mut self, mut record: Record) -> Result<(), String> {
        if self.waiting.len() == MOST_WAITING {
            return Err(format!("there are more than {MOST_WAITING} lists in one object or line"));
        }
        record.has_caption = self.prose.text.contains(char::is_alphabetic);
        record.is_explained |= match record.values[..] {
            [0 | 1] => self.next.gap == Gap::Break && prose::announces_placement(&self.prose.title),
            [_, _] => {
                record.has_caption && !self.line_has_data && prose::names_one_pair(&self.prose.text)
            }
            _ => false,
        };
        self.prose.end_caption(&mut self.line)?;
        let Record { gap, above, scrap, .. } = take(&mut self.next);
        let is_pair =
            |it: &Record| it.kind == Kind::Numbers && it.values.len() == 2 && it.depth > 0;
        let goes_on = replace(&mut self.line_has_data, true) && gap == Gap::None;
        match self.waiting.back_mut().filter(|_| goes_on && is_pair(&record)) {
            Some(last) if last.kind == Kind::Pairs || is_pair(last) => {
                (last.kind, last.cells) = (Kind::Pairs, Vec::new());
                last.values.extend(record.values.iter().take(MOST_VALUES - last.values.len()));
            }
            _ => {
                let (line, stated) = (self.line, record.stated.or(self.prose.stated));
                let scrap = scrap.filter(|scrap| scrap + 1 == line);
                self.waiting.push_back(Record { line, gap, above, scrap, stated, ..record });
            }
        }
        Ok(())
    }

    /// Passes over a rule, but keeps it at hand if it could also be a row, as `####` could.
    fn rule(&mut self, text: &str) -> Result<(), String> {
        self.passed_over += 1;
        self.separate(Gap::Rule);
        let (is_blank, is_parted) = (words(text).next().is_none(), self.next.gap == Gap::Break);
        // In a spreadsheet, blank rows under a title only set the title apart.
        let is_margin = is_blank && is_parted && self.prose.title.ends_with([',', ';', '\t']);
        let has_room = self.next.above.len() < MAX_GRID_N as usize;
        let Some(cells) = cells::split(text).filter(|_| has_room && !is_margin) else {
            return Ok(());
        };
        if let Some(last) = self.waiting.back_mut().filter(|_| !is_parted) {
            last.below.push(cells.clone());
        }
        let (n, above) = (cells.len(), &mut self.next.above);
        above.push(cells);
        // As many such lines as each has cells are a whole grid.
        if n > 2 && !is_blank && above.iter().rev().take_while(|row| row.len() == n).count() == n {
            for cells in above.split_off(above.len() - n) {
                self.push(Record { cells, ..Record::default() })?;
            }
            (self.passed_over, self.line_has_data) = (self.passed_over - n, false);
        }
        Ok(())
    }
}
