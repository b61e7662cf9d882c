//! Cuts a text into lines as it arrives, drops their comments, and joins the lines that an open
//! bracket holds together.

use std::borrow::Cow;

use super::fault::{Result, fault};
use super::grammar::without_comment;
use super::ignore::Ignore;

/// This is enough for the largest solution, written as pairs.
const LONGEST_LINE_MIB: usize = 256;

/// The start of a line whose end has not arrived yet.
#[derive(Default)]
pub(super) struct Cutter {
    start: String,
    /// Whether the last piece ended with a carriage return, which a line feed may follow.
    is_after_return: bool,
    lines: usize,
}

impl Cutter {
    /// Calls `read` with each line that `piece` completes, and its number.
    pub(super) fn push(
        &mut self,
        mut piece: &str,
        mut read: impl FnMut(&str, usize) -> Result<()>,
    ) -> Result<()> {
        while !piece.is_empty() {
            if std::mem::take(&mut self.is_after_return) {
                piece = piece.strip_prefix('\n').unwrap_or(piece);
            }
            let end = piece.bytes().position(|byte| byte == b'\n' || byte == b'\r');
            self.start += &piece[..end.unwrap_or(piece.len())];
            limit_length(&self.start, self.lines + 1)?;
            let Some(end) = end else { break };
            self.lines += 1;
            read(&self.start, self.lines)?;
            self.start.clear();
            self.is_after_return = piece[end..].starts_with('\r');
            piece = &piece[end + 1..];
        }
        Ok(())
    }
}

fn limit_length(text: &str, line: usize) -> Result<()> {
    if text.len() <= LONGEST_LINE_MIB << 20 {
        return Ok(());
    }
    let cause = format!("too long: a line, or a list in brackets, may have {LONGEST_LINE_MIB} MiB");
    Err(fault(line, cause))
}

/// The lines since a bracket was opened.
#[derive(Default)]
pub(super) struct Joiner {
    pub(super) ignore: Option<Ignore>,
    text: String,
    first_line: usize,
    /// For each open bracket, whether it starts a remark, which may be left open.
    open: Vec<bool>,
    is_picture: bool,
    /// How many lines were comments, or were ignored.
    pub(super) dropped: usize,
}

impl Joiner {
    /// Takes the line of this `number`. If it leaves nothing open, calls `read` with it and the
    /// lines that it joins, and with the number of the first.
    pub(super) fn push(
        &mut self,
        line: &str,
        number: usize,
        read: impl FnOnce(&str, usize) -> Result<()>,
    ) -> Result<()> {
        let is_plain = line.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ');
        if is_plain && self.text.is_empty() && self.ignore.is_none() {
            return read(line, number);
        }
        if self.text.is_empty() {
            self.first_line = number;
        }
        self.add(&visible(line));
        limit_length(&self.text, self.first_line)?;
        if self.open.is_empty() && !self.is_picture {
            return self.finish(read);
        }
        self.text.push('\n');
        Ok(())
    }

    /// Calls `read` with the lines so far, even if a bracket is open.
    pub(super) fn finish(&mut self, read: impl FnOnce(&str, usize) -> Result<()>) -> Result<()> {
        if let Some(ignore) = &self.ignore {
            ignore.blank_members(&mut self.text);
        }
        read(&self.text, self.first_line)?;
        self.text.clear();
        Ok(())
    }

    fn add(&mut self, line: &str) {
        if self.is_picture || self.text.is_empty() && line.trim_start().starts_with("<svg ") {
            self.is_picture = !line.contains("</svg>");
            self.text += line;
            return;
        }
        let is_ignored = self.ignore.as_ref().is_some_and(|ignore| ignore.covers_line(line));
        let kept = if is_ignored { "" } else { without_comment(line) };
        self.dropped += usize::from(kept.trim().is_empty() && !line.trim().is_empty());
        self.text += kept;
        for (place, bracket) in kept.match_indices(['(', '[', '{', ')', ']', '}']) {
            let (before, after) = (&kept[..place], &kept[place + 1..]);
            match bracket {
                "(" => self.open.push(after.starts_with(char::is_alphabetic) || is_eyes(before)),
                "[" | "{" => self.open.push(false),
                _ => drop(self.open.pop()),
            }
        }
        while self.open.pop_if(|is_remark| *is_remark).is_some() {}
    }
}

/// Whether a bracket after `text` is the mouth of `:-(`.
fn is_eyes(text: &str) -> bool {
    text.ends_with(" :") || text.ends_with(":-")
}

/// `text` without invisible characters, and with a line feed for each kind of line end.
pub(super) fn plain_lines(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    Vec::from_iter(text.split(['\n', '\r']).map(visible)).join("\n")
}

/// `line` as a terminal or an editor shows it: without colours and invisible characters.
fn visible(line: &str) -> Cow<'_, str> {
    if line.bytes().all(|byte| byte == b'\t' || (b' '..=b'~').contains(&byte)) {
        return line.into();
    }
    let (mut shown, mut characters) = (String::new(), line.chars());
    while let Some(character) = characters.next() {
        match character {
            '\x1b' if characters.as_str().starts_with('[') => {
                characters.find(char::is_ascii_alphabetic);
            }
            '\x1a' | '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{fe0e}' | '\u{fe0f}' => {}
            _ if character.is_whitespace() && character != '\t' => shown.push(' '),
            _ => shown.push(character),
        }
    }
    shown.into()
}
