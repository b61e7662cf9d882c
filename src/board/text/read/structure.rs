//! Cuts a text into lines and bracketed lists. Brackets nest, whatever the line breaks.

use std::mem::take;

use super::queue::Queue;
use super::record::{Gap, Kind, Record};
use super::words::{CLOSING, OPENING, is_bracket, is_space, numbers};
use super::{cells, fault, json, lines, prose};
use crate::board::BoardError;

const UNCLOSED: &str = "a bracket opens here and never closes";

/// The records of a text, which is read only as far as they are needed.
#[derive(Default)]
pub(super) struct Source<'a> {
    pub(super) queue: Queue,
    /// Whether the text is a JSON string, in which JSON is not looked for again.
    pub(super) is_quoted: bool,
    rest: &'a str,
    /// How much of `rest` is in the current line, without its comment.
    in_line: Option<usize>,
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
        let is_last = |it: &Record| matches!(it.kind, Kind::End | Kind::Refused(_));
        // The newest record may still grow, so it is never handed out.
        while self.queue.waiting.len() < 3 && !self.queue.waiting.back().is_some_and(is_last) {
            self.step().unwrap_or_else(|cause| self.queue.refuse(cause));
        }
        [0, 1].map(|place| &self.queue.waiting[place.min(self.queue.waiting.len() - 1)])
    }

    /// The next record, unless it is a refusal.
    pub(super) fn peek(&mut self) -> Result<&Record, BoardError> {
        match self.ahead()[0] {
            Record { kind: Kind::Refused(cause), line, .. } => Err(fault(*line, cause)),
            next => Ok(next),
        }
    }

    /// The next record, or `None` at the end of the text.
    pub(super) fn take(&mut self) -> Result<Option<Record>, BoardError> {
        Ok(if self.peek()?.kind == Kind::End { None } else { self.queue.waiting.pop_front() })
    }

    /// Reads up to the next bracket or line end.
    fn step(&mut self) -> Result<(), String> {
        let Some(end) = self.in_line else { return self.start_line() };
        let at = self.rest[..end].find(is_bracket).unwrap_or(end);
        self.piece.push_str(&self.rest[..at]);
        self.rest = &self.rest[at..];
        if at == end {
            return self.end_line();
        }
        let length = self.bracket(end - at)?;
        self.rest = &self.rest[length..];
        self.in_line = Some(end.checked_sub(at + length).unwrap_or_else(|| line_length(self.rest)));
        Ok(())
    }

    /// Reads the bracket that is next, with `in_line` bytes left, and says how many it used.
    fn bracket(&mut self, in_line: usize) -> Result<usize, String> {
        let closes = self.rest.starts_with(CLOSING);
        let scalar = ["np.int64", "np.int32"].iter().find_map(|name| self.piece.strip_suffix(name));
        if let Some(kept) = scalar.map(str::len).filter(|_| self.depth > 0) {
            // NumPy prints the 3 in a list as np.int64(3).
            let end = self.rest[..in_line].find(')').ok_or(UNCLOSED)?;
            self.piece.replace_range(kept.., &self.rest[..=end]);
            return Ok(end + 1);
        } else if self.piece.ends_with('\u{1b}') || closes && self.depth == 0 {
            // This is a terminal's colour code, or the end of a serial number such as 1).
            self.piece.push(':');
        } else if closes {
            self.close()?;
        } else {
            self.queue.between(&take(&mut self.piece), self.depth)?;
            if take(&mut self.is_innermost) {
                self.queue.separate(Gap::Break);
            }
            if !self.is_quoted && json::starts(self.rest) {
                let length = json::read(self.rest, self.depth, &mut self.queue)?;
                self.line += self.rest[..length].matches('\n').count();
                return Ok(length);
            }
            (self.depth, self.is_innermost) = (self.depth + 1, true);
        }
        Ok(1)
    }

    fn close(&mut self) -> Result<(), String> {
        if take(&mut self.is_innermost) {
            self.queue.list(&self.piece, self.depth)?;
        } else {
            self.queue.between(&self.piece, self.depth)?;
            self.queue.separate(Gap::Break);
        }
        self.piece.clear();
        self.depth -= 1;
        Ok(())
    }

    /// Reads the next line in one go, unless its brackets must be followed step by step.
    fn start_line(&mut self) -> Result<(), String> {
        if self.rest.is_empty() {
            return if self.depth == 0 { self.queue.end() } else { Err(UNCLOSED.into()) };
        }
        let whole = &self.rest[..line_length(self.rest)];
        let line = lines::without_comment(whole);
        (self.line, self.in_line) = (self.line + 1, Some(line.len()));
        if self.depth > 0 {
            return Ok(());
        }
        self.queue.line = self.line;
        let trimmed = line.trim_matches(is_space);
        let inner = trimmed.strip_prefix(OPENING).filter(|_| !json::starts(trimmed));
        let inner = inner.and_then(|it| it.trim_end_matches([',', ';', '.']).strip_suffix(CLOSING));
        let r_index = if trimmed.is_empty() { 0 } else { take(&mut self.r_index) };
        if trimmed.is_empty() || lines::is_tool_heading(trimmed, self.rest) {
            self.queue.passed_over += usize::from(!whole.chars().all(is_space));
            self.queue.separate(if trimmed.is_empty() { Gap::Blank } else { Gap::Break });
        } else if !line.contains(is_bracket) || cells::are_boxed(line) {
            self.queue.whole_line(line, 0)?;
        } else if let Some(inner) = inner.filter(|inner| !inner.contains(is_bracket)) {
            self.queue.whole_line(inner, 1)?;
        } else if let Some((index, rest)) = lines::r_index(trimmed) {
            let values = numbers(rest).unwrap_or_default().0;
            self.r_index = if index == r_index || index == 1 { index + values.len() } else { 0 };
            match self.queue.waiting.back_mut().filter(|_| index == r_index && index > 2) {
                Some(vector) if !values.is_empty() => vector.values.extend(values),
                _ => self.queue.whole_line(rest, 0)?,
            }
        } else {
            return Ok(());
        }
        self.next_line(whole.len());
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), String> {
        self.next_line(line_length(self.rest));
        // A remark that leaves its bracket open ends with its line.
        let has_just_opened = self.depth == 1 && self.is_innermost && self.line == self.queue.line;
        if has_just_opened && prose::has_word(&self.piece) {
            self.close()?;
        }
        if self.depth > 0 {
            self.piece.push('\n');
            return Ok(());
        }
        self.queue.between(&take(&mut self.piece), 0)?;
        self.queue.end_line(self.line)
    }

    fn next_line(&mut self, length: usize) {
        let rest = &self.rest[length..];
        self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or("");
        self.in_line = None;
    }
}

fn line_length(text: &str) -> usize {
    text.bytes().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(text.len())
}
