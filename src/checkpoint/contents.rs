//! Reads a whole file: one checkpoint, or several that were joined by `cat`. It tells the harmless
//! traces of a crash from damage.

use std::io::{self, Read};

use super::header::{Header, MAGIC, NEWEST_FORMAT};
use super::line::{Checksum, LONGEST_LINE, is_plain_byte, is_torn};
use super::record::Entries;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// The smallest part of a write that a power cut can lose.
const SECTOR: usize = 512;
/// The first bytes of packed files, and the programs that make them.
const PACKERS: [(&[u8], &str); 5] = [
    (b"\x1f\x8b", "gzip"),
    (b"\x28\xb5\x2f\xfd", "zstd"),
    (b"\xfd7zXZ", "xz"),
    (b"BZh", "bzip2"),
    (b"PK\x03\x04", "zip"),
];

/// Reads to the end, unless the first bytes show that this is no checkpoint, which may be endless.
pub(super) fn read(mut from: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.by_ref().take(2 * LONGEST_LINE as u64).read_to_end(&mut bytes)?;
    if find_header(&bytes).is_some() {
        from.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// All that a file holds.
#[derive(Default)]
pub(super) struct Contents {
    /// Each different header once, with the latest last. A file that counts as empty has none.
    headers: Vec<(Header, Checksum)>,
    pub(super) entries: Entries,
    /// The number of bytes before any torn line or NUL bytes at the end.
    pub(super) intact_len: usize,
    skips_damage: bool,
}

impl Contents {
    /// An error is the cause, in words.
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, String> {
        Self::read_into(Self::default(), bytes)
    }

    /// As [`Contents::parse`], but passes over damaged lines after the header. Two writers on a
    /// network file system leave such lines when they write to the same place.
    pub(super) fn salvage(bytes: &[u8]) -> Result<Self, String> {
        Self::read_into(Self { skips_damage: true, ..Self::default() }, bytes)
    }

    fn read_into(mut contents: Self, bytes: &[u8]) -> Result<Self, String> {
        if is_lost_header(bytes) {
            return Ok(contents);
        }
        let mut start = 0;
        for (number, line) in (1..).zip(bytes.split_inclusive(|&byte| byte == b'\n')) {
            if contents.read_entry(line, number)? {
                start += line.len();
                contents.intact_len = start;
                continue;
            }
            for piece in pieces_of(line) {
                let text = trim(piece);
                if !text.is_empty() && contents.read_piece(text, number)? {
                    contents.intact_len = start + text.len();
                }
                start += piece.len();
            }
        }
        if contents.headers.is_empty() {
            // Any more bytes than a lost header could leave are somebody's data.
            return if bytes.len() <= LONGEST_LINE { Ok(Self::default()) } else { Err(foreign()) };
        }
        Ok(contents)
    }

    pub(super) fn headers(&self) -> impl Iterator<Item = &Header> {
        self.headers.iter().map(|(header, _)| header)
    }

    /// Returns whether `line` has a right checksum. That may follow from an earlier header than
    /// the latest, if two runs began the file at once.
    fn read_entry(&mut self, line: &[u8], number: u64) -> Result<bool, String> {
        let found = self.headers.iter().rev().find_map(|(_, checksum)| checksum.verify(line));
        let Some(text) = found else { return Ok(false) };
        self.entries.read_line(text).map_err(|cause| format!("line {number} {cause}"))?;
        Ok(true)
    }

    /// Returns whether `piece` is intact, as opposed to torn.
    fn read_piece(&mut self, piece: &[u8], number: u64) -> Result<bool, String> {
        if piece.trim_ascii().is_empty() || self.read_entry(piece, number)? {
            return Ok(true);
        }
        if let Some(rest) = piece.strip_prefix(MAGIC.as_bytes()) {
            check_format(rest)?;
            return match Checksum::FIRST.verify(piece).map(Header::parse) {
                Some(Some(header)) => self.add_header(header?, number).map(|()| true),
                None if is_torn(piece) => Ok(false),
                _ if piece.trim_ascii_end().contains(&b'\r') => {
                    Err("its lines end in CR alone, and a checkpoint's end in LF or CRLF".into())
                }
                _ => Err(format!("its header, line {number}, is damaged")),
            };
        }
        if let Some((_, packer)) = PACKERS.iter().find(|(magic, _)| piece.starts_with(magic)) {
            return Err(format!("it is compressed with {packer}: unpack it first"));
        }
        if piece.starts_with(&[0xff, 0xfe]) || piece.starts_with(&[0xfe, 0xff]) {
            return Err("it is UTF-16 text, and a checkpoint is UTF-8".into());
        }
        match self.headers.is_empty() {
            true if MAGIC.as_bytes().starts_with(piece) => Ok(false),
            true => Err(foreign()),
            false if is_torn(piece) || self.skips_damage => Ok(false),
            false => Err(format!("line {number} is damaged: its checksum is wrong")),
        }
    }

    fn add_header(&mut self, header: Header, number: u64) -> Result<(), String> {
        let difference = self.headers().next().and_then(|first| header.difference_from(first));
        if let Some(cause) = difference {
            return Err(format!("line {number} begins a different checkpoint: {cause}"));
        }
        let checksum = Checksum::after(&header);
        self.headers.retain(|(known, _)| *known != header);
        self.headers.push((header, checksum));
        Ok(())
    }
}

fn foreign() -> String {
    format!("it is no checkpoint: it does not begin with '{}'", MAGIC.trim())
}

/// Fails if the text after the first words of a header names a format of the future.
fn check_format(rest: &[u8]) -> Result<(), String> {
    match String::from_utf8_lossy(rest).split(' ').next().map(str::parse::<u64>) {
        Some(Ok(format)) if format > NEWEST_FORMAT.into() => Err(format!(
            "its format, version {format}, is newer than this program's, {NEWEST_FORMAT}"
        )),
        _ => Ok(()),
    }
}

/// Whether the file is a single header of which a power cut took whole sectors. No record is
/// written before the header is on the disk, so nothing is lost with such a file.
fn is_lost_header(bytes: &[u8]) -> bool {
    let is_lost = |sector: &[u8]| sector.iter().all(|&byte| byte == 0);
    let line = without_final_nuls(bytes);
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    let is_text = |sector: &[u8]| sector.iter().copied().all(is_plain_byte);
    bytes.len() <= LONGEST_LINE
        && line.chunks(SECTOR).any(is_lost)
        && line.chunks(SECTOR).all(|sector| is_lost(sector) || is_text(sector))
        && (line.starts_with(MAGIC.as_bytes()) || line.starts_with(&[0]))
}

fn find_header(bytes: &[u8]) -> Option<usize> {
    bytes.windows(MAGIC.len()).position(|window| window == MAGIC.as_bytes())
}

/// Cuts `line` before each header in it. If a file does not end in a newline, `cat` joins the next
/// file's header to its last line.
fn pieces_of(mut line: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let end = find_header(line.get(1..)?).map_or(line.len(), |place| place + 1);
        line.split_off(..end)
    })
}

/// Takes off what is no part of a line: the NUL bytes that a power cut leaves at the end of a file,
/// and the byte order mark that an editor puts before the next.
fn trim(piece: &[u8]) -> &[u8] {
    without_final_nuls(piece.strip_suffix(BYTE_ORDER_MARK).unwrap_or(piece))
}

fn without_final_nuls(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}
