//! The lines of a checkpoint, as text. Every line ends in a checksum.

use super::header::{Header, LAST_FIELD, MAGIC};
use super::record::{Entries, Record};
use super::run::Run;

/// No header is longer, and no record.
pub(super) const LONGEST_LINE: usize = 4000;
const CHECKSUM_DIGITS: usize = 8;
const SHARD: &str = "shard ";
const RUN: &str = "run ";

/// Makes and checks checksums. The checksum of a line covers the header's text and then the line's
/// own, so a line that is copied from a different count fails its check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Checksum(u32);

impl Checksum {
    /// For the header itself, which has no text before it.
    pub(super) const FIRST: Self = Self(0);

    /// For the lines that follow `header`.
    pub(super) fn after(header: &Header) -> Self {
        Self(Self::FIRST.of(&header.to_string()))
    }

    fn of(self, text: &str) -> u32 {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0);
        hasher.update(text.as_bytes());
        hasher.finalize()
    }

    /// `text` as a whole line.
    pub(super) fn line(self, text: &str) -> String {
        format!("{text} {:0CHECKSUM_DIGITS$x}\n", self.of(text))
    }

    /// The text of `line`, if its checksum is right.
    pub(super) fn verify(self, line: &[u8]) -> Option<&str> {
        let (text, checksum) = str::from_utf8(line).ok()?.trim_end().rsplit_once(' ')?;
        let is_right = u32::from_str_radix(checksum, 16) == Ok(self.of(text));
        (is_right && checksum.len() == CHECKSUM_DIGITS).then_some(text)
    }
}

impl Entries {
    /// The lines for a file with this `header`. A run comes before its records.
    pub(super) fn text(&self, header: &Header) -> String {
        let shards = self.shards.iter().map(|shard| format!("{SHARD}{shard}"));
        let runs = self.runs.values().map(|run| format!("{RUN}{}", serde_json::json!(run)));
        let records = self.records.iter().map(Record::to_string);
        let checksum = Checksum::after(header);
        shards.chain(runs).chain(records).map(|text| checksum.line(&text)).collect()
    }

    /// Adds the line with this `text`. An error ends a sentence that begins with the line's number.
    pub(super) fn read_line(&mut self, text: &str) -> Result<(), &'static str> {
        if let Some(shard) = text.strip_prefix(SHARD) {
            self.shards.push(shard.parse().map_err(|_| "names no possible shard")?);
        } else if let Some(json) = text.strip_prefix(RUN) {
            let run: Run = serde_json::from_str(json).map_err(|_| "describes no run")?;
            self.runs.insert(run.id, run);
        } else {
            self.records.push(text.parse()?);
        }
        Ok(())
    }
}

/// Whether `bytes` could be the beginning of a line whose writing was cut short.
pub(super) fn is_torn(bytes: &[u8]) -> bool {
    let begins_like = |word: &str| bytes.iter().zip(word.as_bytes()).all(|(a, b)| a == b);
    let is_plain = || bytes.iter().all(|&byte| is_plain_byte(byte) || byte == b'\r');
    if bytes.len() > LONGEST_LINE || bytes.contains(&b'\n') {
        false
    } else if begins_like(MAGIC) {
        bytes.iter().copied().all(is_plain_byte) && !has_whole_header(bytes)
    } else if begins_like(&format!("{RUN}{{")) {
        true
    } else {
        (begins_like(SHARD) || bytes[0].is_ascii_digit()) && is_plain()
    }
}

/// Headers, records and shard lines are made of these bytes alone.
pub(super) fn is_plain_byte(byte: u8) -> bool {
    byte.is_ascii_digit() || byte.is_ascii_lowercase() || b" /:,;=-".contains(&byte)
}

/// A header that reaches the end of its checksum is not torn, and records may follow on its line.
fn has_whole_header(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let after_fields = text.split_once(LAST_FIELD).and_then(|(_, rest)| rest.split_once(' '));
    after_fields.is_some_and(|(_, rest)| rest.len() >= CHECKSUM_DIGITS)
}
