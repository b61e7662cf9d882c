//! Cuts a plain text into records. Brackets nest, whatever the line breaks.

use super::record::{Kind, Record};
use super::words::{pattern, words};
use super::{Result, cells, notes};

/// This bounds the memory for a long text of very short lines.
const MOST_RECORDS: usize = 30_000_000;

/// At each place, the first of these that matches is the next token. PAIR is as in (0, 1).
const TOKENS: [&str; 4] = [
    // A row with a box for each square, or a serial number.
    r"[ \t]*(\w* *(\[ ?. ?\] *){3,}(?m:$)|\d+\))",
    // Pairs, perhaps named, on one line or on lines that a comma and an indent join.
    r"PAIR(([ \t,;.]*|, *\n+ +)[a-z_]*PAIR)+|\[PAIR\]",
    // An innermost list.
    r"[(\[{][^()\[\]{}\r]*([)\]}]|$)",
    // Other text, a bracket, or a line end.
    r"[^()\[\]{}\r\n]+|(?s:.)",
];

#[derive(Default)]
pub(super) struct Scanner<'a> {
    pub(super) records: Vec<Record<'a>>,
    pub(super) titles: usize,
    /// What is known of the next record so far.
    pub(super) next: Record<'a>,
    /// The line of each open bracket, and the size that was stated outside it.
    open: Vec<(usize, Option<u32>)>,
    line_has_data: bool,
    /// The numbers since the last list or row that nothing explains.
    loose: Vec<[usize; 2]>,
}

impl<'a> Scanner<'a> {
    /// Scans `text`, which ends with a line end.
    pub(super) fn scan(&mut self, text: &'a str) -> Result<()> {
        let source = || TOKENS.join("|").replace("PAIR", r"[(\[] *\d+[ ,]+\d+ *[)\]]");
        let (tokens, mut start, mut at) = (pattern!(format!("^(?:{})", source())), 0, 0);
        self.next.line = 1;
        while let Some(token) = tokens.find(&text[at..]).map(|found| found.as_str()) {
            let (before, rest, line) =
                (&text[start..at], &text[at + token.len()..], self.next.line);
            at += token.len();
            if matches!(token, "\n" | "\r") {
                if !self.line_has_data && !self.next.caption.is_empty() {
                    self.titles += usize::from(token == "\n");
                    self.push(Record { text: before, ..Record::default() })?;
                }
                (start, self.line_has_data, self.next.caption) = (at, false, "");
            } else if matches!(token, "(" | "[" | "{") || rest.is_empty() {
                self.open.push((line, self.next.stated_size));
                self.push(Record::default())?;
            } else if matches!(token, ")" | "]" | "}") {
                let opened = self.open.pop();
                ensure!(opened.is_some() || !self.line_has_data, line, "a bracket never opened");
                self.next.stated_size = opened.map_or(self.next.stated_size, |(_, size)| size);
                self.push(Record::default())?;
            } else {
                self.piece(token, before.is_empty() && rest.starts_with(['\n', '\r']))?;
            }
            self.next.line += token.bytes().filter(|&byte| byte == b'\n').count();
        }
        ensure!(self.open.is_empty(), self.open[0].0, "a bracket opens here and never closes");
        notes::check_loose(&mut self.loose)
    }

    /// Reads a list, a whole line, or the text between brackets.
    fn piece(&mut self, text: &'a str, is_line: bool) -> Result<()> {
        if is_line && notes::is_rule(text) {
            let width = cells::split(text).len();
            return self.push(Record { kind: Kind::Rule, text, width, ..Record::default() });
        }
        let is_list = text.starts_with(['(', '[', '{']);
        let mut records = if is_line || is_list { Record::all(text) } else { Vec::new() };
        if records.is_empty() {
            // Fewer than three numbers after a caption are a count or a time.
            let (caption, data) = text.split_at(text.rfind([':', '=']).map_or(0, |at| at + 1));
            let has_queen = data.contains(&cells::QUEENS[2..]);
            let is_stray = is_list || caption.is_empty() && !self.open.is_empty();
            if !is_stray && (has_queen || words(data).nth(2).is_some()) {
                records = Record::all(data);
            }
            if !records.first().is_some_and(|it| it.length > 2 || it.width > 2 && has_queen) {
                return self.note(text);
            }
            self.note(caption)?;
        }
        notes::check_loose(&mut self.loose)?;
        let edge = (records.len() > 1).then(Record::default);
        edge.into_iter().chain(records).chain(edge).try_for_each(|record| self.push(record))?;
        (self.line_has_data, self.next.caption) = (true, "");
        Ok(())
    }

    fn note(&mut self, text: &'a str) -> Result<()> {
        if let Some(n) = notes::stated_size(text) {
            let before = self.records.last_mut().filter(|_| self.line_has_data);
            before.into_iter().chain([&mut self.next]).for_each(|it| it.stated_size = Some(n));
        }
        self.next.caption = if words(text).next().is_some() { text } else { return Ok(()) };
        notes::account_for(text, self.next.line, &mut self.loose)
    }

    fn push(&mut self, record: Record<'a>) -> Result<()> {
        let Record { line, caption, stated_size, .. } = self.next;
        let record = Record { line, caption, stated_size, ..record };
        if let Some(above) = self.records.last().filter(|last| last.line + 1 == line) {
            check_beside(above, &record).and(check_beside(&record, above))?;
        }
        ensure!(self.records.len() < MOST_RECORDS, line, "there are too many lines and lists");
        self.records.push(record);
        Ok(())
    }
}

/// Refuses `record` if the line next to it shows that it has lost a value.
fn check_beside(record: &Record, other: &Record) -> Result<()> {
    let Record { kind, text, length, line, .. } = *record;
    let is_title = kind == Kind::Break && !text.is_empty();
    let is_slip = is_title && (1..=2).contains(&other.length) && !notes::has_word(text);
    ensure!(!is_slip, line, "this line is not like the short lines of queens beside it");
    let fields = |text: &str| text.split([',', ';', '\t']).count();
    let is_shorter = record.width + other.width == 0 && (3..other.length).contains(&length);
    let is_full = !is_shorter || fields(text) != fields(other.text).max(2);
    ensure!(is_full, line, "the list has an empty field, which the line next to it fills");
    Ok(())
}
