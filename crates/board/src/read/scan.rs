//! Cuts a plain text into records. Brackets nest, whatever the line breaks.

use super::record::{Kind, Record};
use super::{Result, cells, notes, words::pattern, words::words};

const SERIAL: &str = r"^\s*\d+[):]\s*$";
/// At each place, the first of these that matches is the next token. PAIR is as in (0, 1).
const TOKENS: [&str; 4] = [
    // A serial number, a row with a box for each square, or a label and a row in brackets.
    r"[ \t]*(\d+\)|\w* *(\[ ?. ?\] *){3,}|\w\d*[ \t,;|]+\[[^2-9\[\]\n]{4,}\] *(?m:$))",
    // Pairs, perhaps named, on one line or on lines that a comma and an indent join.
    r"PAIR(([ \t,;.]*|, *\n+ +)[a-z_]*PAIR)+|[(\[{]PAIR[)\]}]",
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
    pub(super) fn scan(mut self, text: &'a str) -> Result<Self> {
        let source = || TOKENS.join("|").replace("PAIR", r"[(\[{] *\d+[ ,]+\d+ *[)\]}]");
        let (tokens, mut start, mut at) = (pattern!(format!("^(?:{})", source())), 0, 0);
        self.next.line = 1;
        while let Some(token) = tokens.find(&text[at..]).map(|found| found.as_str()) {
            let (before, line) = (&text[start..at], self.next.line);
            at += token.len();
            if matches!(token, "\n" | "\r") {
                if !self.line_has_data && !self.next.caption.is_empty() {
                    self.titles += usize::from(token == "\n");
                    self.push(Record { text: before, ..Record::default() })?;
                }
                (start, self.line_has_data, self.next.caption) = (at, false, "");
            } else if matches!(token, "(" | "[" | "{") || at == text.len() {
                self.open.push((line, self.next.stated_size));
                self.push(Record::default())?;
            } else if matches!(token, ")" | "]" | "}") {
                let opened = self.open.pop();
                let ends_list = self.line_has_data || before.ends_with(char::is_numeric);
                ensure!(opened.is_some() || !ends_list, line, "a bracket closes but never opened");
                self.next.stated_size = opened.map_or(self.next.stated_size, |(_, size)| size);
                self.push(Record::default())?;
            } else {
                let is_line = before.is_empty() && text[at..].starts_with(['\n', '\r']);
                self.piece(token, is_line && !pattern!(SERIAL).is_match(token))?;
            }
            self.next.line += token.bytes().filter(|&byte| byte == b'\n').count();
        }
        ensure!(self.open.is_empty(), self.open[0].0, "a bracket opens here and never closes");
        notes::check_loose(&mut self.loose).map(|()| self)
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
        // The limit bounds the memory for a long text of very short lines.
        ensure!(self.records.len() < 30_000_000, line, "there are too many lines and lists");
        self.records.push(record);
        Ok(())
    }
}

/// Refuses `record` if the line next to it shows that it has lost a value.
fn check_beside(record: &Record, other: &Record) -> Result<()> {
    let Record { kind, text, length, line, .. } = *record;
    let is_near = kind == Kind::Break && !text.is_empty() && (1..=2).contains(&other.length);
    let is_title = || notes::has_word(text) || pattern!(SERIAL, "^true$").is_match(text);
    ensure!(!is_near || is_title(), line, "this is not like the queens beside it");
    let [own, others] = [text, other.text].map(|text| text.matches([',', ';', '\t']).count());
    let is_shorter = record.width.max(other.width) < 3 && (1..other.length).contains(&length);
    let is_full = !is_shorter || own != others || own < length;
    ensure!(is_full, line, "the list has an empty field, which the line next to it fills");
    Ok(())
}
