//! Queues the pieces of a text that hold data, and sends the other pieces to `prose`.

use std::collections::VecDeque;

use super::cells::{self, Cell};
use super::prose::{self, Prose};
use super::words::{MOST_VALUES, empty_ends, is_separator, is_space, numbers, pattern, words};
use super::{MAX_GRID_N, chess, lines, vector};

/// Records wait in memory until their JSON object or their line has been read.
const MOST_WAITING: usize = 5_000_000;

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

/// A line or an innermost list that holds data.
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
    /// The lines above and below it that are either rules or rows of its grid.
    pub(super) doubtful: [Vec<Vec<Cell>>; 2],
    /// A neighbouring line that could be a spoiled number.
    pub(super) scrap: Option<usize>,
}

#[derive(Default)]
pub(super) struct Records {
    pub(super) queue: VecDeque<Record>,
    pub(super) line: usize,
    pub(super) passed_over: usize,
    pub(super) prose: Prose,
    /// What is known of the next record so far.
    next: Record,
    line_has_data: bool,
}

impl Records {
    pub(super) fn has_ended(&self) -> bool {
        self.queue.back().is_some_and(|last| matches!(last.kind, Kind::End | Kind::Refused(_)))
    }

    pub(super) fn separate(&mut self, gap: Gap) {
        self.next.gap = gap.max(self.next.gap);
    }

    pub(super) fn replace_gap(&mut self, gap: Gap) -> Gap {
        std::mem::replace(&mut self.next.gap, gap)
    }

    pub(super) fn end(&mut self) -> Result<(), String> {
        self.prose.end_series(&mut self.line)?;
        self.queue.push_back(Record { kind: Kind::End, gap: Gap::Break, ..Record::default() });
        Ok(())
    }

    pub(super) fn refuse(&mut self, cause: String) {
        // The start of a list that goes wrong must not get a verdict.
        if self.line_has_data && self.next.gap != Gap::Break {
            self.queue.pop_back();
        }
        let (kind, gap) = (Kind::Refused(cause), self.next.gap);
        self.queue.push_back(Record { kind, gap, line: self.line, ..Record::default() });
    }

    /// Takes a line without brackets, or the inside of the one pair of brackets around a line.
    pub(super) fn whole_line(&mut self, text: &str, depth: usize) -> Result<(), String> {
        if depth == 0 && lines::may_be_rule(text) {
            return self.rule(text);
        }
        let is_label = depth == 0 && lines::is_label(text);
        if is_label || lines::serial_end(text).is_some() || !self.data(text, depth, 0)? {
            if depth == 0 { self.between(text, 0) } else { self.list(text, 1) }?;
        }
        self.end_line(self.line)
    }

    /// Takes the inside of brackets that hold no other brackets.
    pub(super) fn list(&mut self, text: &str, depth: usize) -> Result<(), String> {
        let is_bar = text.starts_with(['#', '-', '.']) && !text.contains(cells::is_queen);
        let is_progress = depth == 1 && is_bar && words(text).nth(1).is_none();
        let is_exit_code = text == "0x0";
        if !is_progress && !is_exit_code && self.data(text, depth, if depth > 1 { 0 } else { 2 })? {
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
            _ if it.values.len() > 2 => true,
            _ => {
                it.word.is_some_and(|word| vector::digits(&word).is_some())
                    && pattern!(r"(?i)solution\W*\d+\s*:$").is_match(caption)
            }
        };
        if depth > 0 || !parts(rest).next().and_then(record).is_some_and(is_data) {
            return self.prose.add(text, depth, self.line_has_data);
        }
        self.prose.add(caption, 0, self.line_has_data)?;
        self.data(rest, 0, 0).map(drop)
    }

    /// Ends a line, which took up the lines of the text up to `last_line`.
    pub(super) fn end_line(&mut self, last_line: usize) -> Result<(), String> {
        let last = self.queue.back_mut();
        if self.line_has_data {
            let stated = self.prose.end_caption(&mut self.line)?;
            if let Some(last) = last.filter(|_| stated.is_some()) {
                last.stated = stated;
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
        self.next.doubtful[0].clear();
        self.separate(Gap::Break);
        Ok(())
    }

    /// Queues `text` if it is data with `fewest` entries or more, and says whether it was.
    fn data(&mut self, text: &str, depth: usize, fewest: usize) -> Result<bool, String> {
        let is_enough = |it: &Record| it.values.len() >= fewest || it.cells.len() > fewest;
        let mut others = parts(text).peekable();
        let Some(first) = others.next().and_then(record).filter(is_enough) else {
            return Ok(false);
        };
        if others.peek().is_none() {
            return self.push(Record { depth, ..first }).map(|()| true);
        }
        self.separate(Gap::Break);
        self.push(Record { depth: depth + 1, ..first })?;
        for part in others {
            let other = record(part).ok_or_else(|| prose::blame(part))?;
            self.push(Record { depth: depth + 1, ..other })?;
        }
        self.separate(Gap::Break);
        Ok(true)
    }

    pub(super) fn push(&mut self, mut record: Record) -> Result<(), String> {
        if self.queue.len() == MOST_WAITING {
            return Err(format!("there are more than {MOST_WAITING} lists in one object or line"));
        }
        record.has_caption = self.prose.caption().contains(char::is_alphabetic);
        record.is_explained |= match record.values[..] {
            [0 | 1] => {
                self.next.gap == Gap::Break && prose::announces_placement(&self.prose.last_title.1)
            }
            [_, _] => {
                record.has_caption
                    && !self.line_has_data
                    && prose::names_one_pair(self.prose.caption())
            }
            _ => false,
        };
        self.prose.end_caption(&mut self.line)?;
        let Record { gap, doubtful, scrap, .. } = std::mem::take(&mut self.next);
        let is_pair =
            |it: &Record| it.kind == Kind::Numbers && it.values.len() == 2 && it.depth > 0;
        let goes_on = std::mem::replace(&mut self.line_has_data, true) && gap == Gap::None;
        match self.queue.back_mut().filter(|_| goes_on && is_pair(&record)) {
            Some(last) if last.kind == Kind::Pairs || is_pair(last) => {
                (last.kind, last.cells) = (Kind::Pairs, Vec::new());
                last.values.extend(record.values.iter().take(MOST_VALUES - last.values.len()));
            }
            _ => {
                let (line, stated) = (self.line, record.stated.or(self.prose.stated));
                let scrap = scrap.filter(|scrap| scrap + 1 == line);
                self.queue.push_back(Record { line, gap, doubtful, scrap, stated, ..record });
            }
        }
        Ok(())
    }

    /// Passes over a rule, but keeps it at hand if it could also be a row, as `####` could.
    fn rule(&mut self, text: &str) -> Result<(), String> {
        self.passed_over += 1;
        self.separate(Gap::Rule);
        // In a spreadsheet, blank rows under a title only set the title apart.
        let is_blank = words(text).next().is_none();
        let is_margin = is_blank
            && self.next.gap == Gap::Break
            && self.prose.last_title.1.ends_with([',', ';', '\t']);
        let has_room = self.next.doubtful[0].len() < MAX_GRID_N as usize;
        let Some(cells) = cells::split(text).filter(|_| has_room && !is_margin) else {
            return Ok(());
        };
        if let Some(last) = self.queue.back_mut().filter(|_| self.next.gap < Gap::Break) {
            last.doubtful[1].push(cells.clone());
        }
        let (n, above) = (cells.len(), &mut self.next.doubtful[0]);
        above.push(cells);
        // As many such lines as each has cells are a whole grid.
        if n > 2 && !is_blank && above.iter().rev().take_while(|row| row.len() == n).count() == n {
            self.passed_over -= n;
            let rows = above.split_off(above.len() - n);
            rows.into_iter()
                .try_for_each(|cells| self.push(Record { cells, ..Record::default() }))?;
            self.line_has_data = false;
        }
        Ok(())
    }
}

/// The rows of a grid that is written in one piece, or the lists between semicolons, or else all
/// of `text`.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    let split = move |at: char| text.split(at).filter(|part| words(part).next().is_some());
    let is_wide = |row: Vec<Cell>| row.iter().filter(|&&cell| cell != Cell::Blank).count() > 2;
    let is_decimal =
        |part: &str| part.contains('.') && numbers(part).is_some_and(|list| list.0.len() == 1);
    let is_row = |part| cells::split(part).is_some_and(is_wide) && !is_decimal(part);
    let is_list = |part| words(part).nth(2).is_some() && numbers(part).is_some();
    let could_be_rows = !text.bytes().any(|byte| matches!(byte, b'2'..=b'9'));
    let cuts_rows = |&at: &char| could_be_rows && split(at).all(is_row) && split(at).count() > 2;
    let cuts_lists = || split(';').nth(1).is_some() && split(';').all(is_list);
    let rows = [';', '|', '\n', ',', '\t', ' '].into_iter().find(cuts_rows);
    let at = rows.or_else(|| cuts_lists().then_some(';'));
    at.map(split).into_iter().flatten().chain(at.is_none().then_some(text))
}

fn record(text: &str) -> Option<Record> {
    let list = numbers(text).filter(|_| !cells::is_packed_bits(text));
    let (kind, values) = match list {
        Some((values, true)) => (Kind::Pairs, values),
        Some((values, false)) if !values.is_empty() || text.trim_matches(is_space).is_empty() => {
            (Kind::Numbers, values)
        }
        _ => chess::values(text).map_or((Kind::Marks, Vec::new()), |values| (Kind::Chess, values)),
    };
    // Only a row's labels can be above 1, which spares most vectors the splitting into cells.
    let has_few_labels = values.iter().filter(|&&value| value > 1).nth(2).is_none();
    let is_small = values.len() != 2 || values.iter().all(|&value| value <= MAX_GRID_N);
    let could_be_row = kind == Kind::Marks || kind == Kind::Numbers && has_few_labels && is_small;
    let cells = could_be_row.then(|| cells::split(text)).flatten().unwrap_or_default();
    let word = words(text).next().filter(|word| word.len() > 2 && words(text).nth(1).is_none());
    let is_data = kind != Kind::Marks || !cells.is_empty();
    let (word, length) = (word.map(Box::from), text.trim_end().chars().count());
    let empty_ends = empty_ends(text);
    is_data.then(|| Record { kind, values, cells, word, length, empty_ends, ..Record::default() })
}
