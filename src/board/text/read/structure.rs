//! Cuts a text into lines and bracketed lists. Brackets nest, whatever the line breaks.

use super::records::{Gap, Kind, Record, Records};
use super::words::{is_bracket, is_space, numbers};
use super::{cells, fault, json, lines, prose};
use crate::board::BoardError;

const UNCLOSED: &str = "a bracket opens here and never closes";

/// The records of a text, which is read only as far as they are needed.
#[derive(Default)]
pub(super) struct Source<'a> {
    pub(super) records: Records,
    /// Whether the text is a JSON string, in which JSON is not looked for again.
    pub(super) is_quoted: bool,
    rest: &'a str,
    /// How much of `rest` is in the current line, without and with its comment.
    in_line: Option<(usize, usize)>,
    line: usize,
    depth: usize,
    /// The text since the last bracket, and whether that bracket opened.
    piece: String,
    is_innermost: bool,
    /// The index with which R would go on printing the last vector.
    r_index: usize,
}

impl<'a> Source<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, ..Self::default() }
    }

    /// The next two records. The last record, an end or a refusal, repeats for ever.
    pub(super) fn ahead(&mut self) -> [&Record; 2] {
        // The newest record may still grow, so it is never handed out.
        while self.records.queue.len() < 3 && !self.records.has_ended() {
            self.step().unwrap_or_else(|cause| self.records.refuse(cause));
        }
        [0, 1].map(|place| &self.records.queue[place.min(self.records.queue.len() - 1)])
    }

    pub(super) fn check_next(&mut self) -> Result<(), BoardError> {
        let [Record { kind: Kind::Refused(cause), line, .. }, _] = self.ahead() else {
            return Ok(());
        };
        Err(fault(*line, cause))
    }

    /// The next record, or `None` at the end of the text.
    pub(super) fn take(&mut self) -> Result<Option<Record>, BoardError> {
        self.check_next()?;
        Ok(if self.records.queue[0].kind == Kind::End {
            None
        } else {
            self.records.queue.pop_front()
        })
    }

    /// Reads up to the next bracket or line end.
    fn step(&mut self) -> Result<(), String> {
        let Some((end, full)) = self.in_line else { return self.start_line() };
        let at = self.rest[..end].find(is_bracket).unwrap_or(end);
        let (before, rest) = self.rest.split_at(at);
        self.piece.push_str(before);
        if at == end {
            return self.end_line(full);
        }
        let mut length = 1;
        let scalar = ["np.int64", "np.int32"].iter().find_map(|name| self.piece.strip_suffix(name));
        if let Some(kept) = scalar.map(str::len).filter(|_| self.depth > 0) {
            // NumPy prints the 3 in a list as np.int64(3).
            length = rest.bytes().take(end - at).position(|byte| byte == b')').ok_or(UNCLOSED)? + 1;
            self.piece.replace_range(kept.., &rest[..length]);
        } else if self.piece.ends_with('\u{1b}')
            || self.depth == 0 && rest.starts_with([']', ')', '}'])
        {
            // This is a terminal's colour code, or the end of a serial number such as 1).
            self.piece.push(':');
        } else if rest.starts_with([']', ')', '}']) {
            self.close()?;
        } else {
            self.records.between(&std::mem::take(&mut self.piece), self.depth)?;
            if std::mem::take(&mut self.is_innermost) {
                self.records.separate(Gap::Break);
            }
            if !self.is_quoted && json::starts(rest) {
                length = json::read(rest, self.depth, &mut self.records)?;
                self.line += rest[..length].matches('\n').count();
            } else {
                (self.depth, self.is_innermost) = (self.depth + 1, true);
            }
        }
        self.rest = &rest[length..];
        let full = full.checked_sub(at + length).unwrap_or_else(|| line_length(self.rest));
        self.in_line = Some((end.checked_sub(at + length).unwrap_or(full), full));
        Ok(())
    }

    fn close(&mut self) -> Result<(), String> {
        let piece = std::mem::take(&mut self.piece);
        if std::mem::take(&mut self.is_innermost) {
            self.records.list(&piece, self.depth)?;
        } else {
            self.records.between(&piece, self.depth)?;
            self.records.separate(Gap::Break);
        }
        self.depth -= 1;
        Ok(())
    }

    fn start_line(&mut self) -> Result<(), String> {
        if self.rest.is_empty() {
            return if self.depth == 0 { self.records.end() } else { Err(UNCLOSED.into()) };
        }
        self.line += 1;
        let whole = &self.rest[..line_length(self.rest)];
        let line = lines::without_comment(whole);
        self.in_line = Some((line.len(), whole.len()));
        if self.depth > 0 {
            return Ok(());
        }
        self.records.line = self.line;
        let trimmed = line.trim_matches(is_space);
        let inner = trimmed.trim_end_matches([',', ';', '.']).strip_prefix(['[', '(', '{']);
        let inner = inner.and_then(|inner| inner.strip_suffix([']', ')', '}']));
        let r_index = if trimmed.is_empty() { 0 } else { std::mem::take(&mut self.r_index) };
        if trimmed.is_empty() || lines::is_tool_heading(trimmed) || lines::starts_r_item(self.rest)
        {
            self.records.passed_over += usize::from(!whole.trim_matches(is_space).is_empty());
            self.records.separate(if trimmed.is_empty() { Gap::Blank } else { Gap::Break });
        } else if !line.contains(is_bracket) || cells::are_boxed(line) {
            self.records.whole_line(line, 0)?;
        } else if let Some(inner) =
            inner.filter(|it| !it.contains(is_bracket) && !json::starts(trimmed))
        {
            self.records.whole_line(inner, 1)?;
        } else if let Some((index, rest)) = lines::r_index(trimmed) {
            let values = numbers(rest).unwrap_or_default().0;
            self.r_index = if index == r_index || index == 1 { index + values.len() } else { 0 };
            match self.records.queue.back_mut().filter(|_| index == r_index && index > 2) {
                Some(vector) if !values.is_empty() => vector.values.extend(values),
                _ => self.records.whole_line(rest, 0)?,
            }
        } else {
            return Ok(());
        }
        self.next_line(whole.len());
        Ok(())
    }

    fn end_line(&mut self, length: usize) -> Result<(), String> {
        self.next_line(length);
        // A remark that leaves its bracket open ends with its line.
        if self.depth == 1
            && self.is_innermost
            && self.line == self.records.line
            && prose::has_word(&self.piece)
        {
            self.close()?;
        }
        if self.depth > 0 {
            self.piece.push('\n');
            return Ok(());
        }
        self.records.between(&std::mem::take(&mut self.piece), 0)?;
        self.records.end_line(self.line)
    }

    fn next_line(&mut self, length: usize) {
        let rest = &self.rest[length..];
        (self.rest, self.in_line) =
            (rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or(""), None);
    }
}

fn line_length(text: &str) -> usize {
    text.bytes().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(text.len())
}
