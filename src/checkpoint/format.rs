//! The text of a checkpoint: a header, then a line for each finished block and each shard begun.
//! Every line ends in a checksum.

use std::fmt::Write;
use std::io::{self, Read};

use super::header::Header;
use crate::plan::{Shard, Subtotal};
use crate::simd::Kernel;

pub(super) const MAGIC: &str = "queencount checkpoint ";
/// No header, and no record with 32 columns, is longer.
const LONGEST_LINE: usize = 2000;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub(crate) block: u64,
    pub(crate) subtotal: Subtotal,
    /// `None` for one that this version does not know.
    pub(crate) kernel: Option<Kernel>,
    /// Which of a ledger's files it is from.
    pub(super) file: u32,
}

/// All that a file holds.
pub(super) struct Contents {
    pub(super) header: Header,
    pub(super) records: Vec<Record>,
    pub(super) shards: Vec<Shard>,
    /// In bytes. What follows is a torn line, or NUL bytes.
    pub(super) intact: usize,
    pub(super) lacks_newline: bool,
}

/// Makes and checks the checksums. They go on from the header's, so a line of another count fails.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seal(u32);

impl Seal {
    /// The seal of the header itself.
    const FIRST: Self = Self(0);

    /// The seal of the lines that follow `header`.
    pub(super) fn after(header: &Header) -> Self {
        Self(Self::FIRST.checksum(&header.text()))
    }

    fn checksum(self, text: &str) -> u32 {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0);
        hasher.update(text.as_bytes());
        hasher.finalize()
    }

    fn write(self, to: &mut String, text: String) {
        writeln!(to, "{text} {:08x}", self.checksum(&text)).expect("a string takes any text");
    }

    pub(super) fn write_record(self, to: &mut String, record: &Record) {
        let kernel = record.kernel.map_or("other".into(), |kernel| kernel.to_string());
        let mut subtotal = record.subtotal.total.to_string();
        for (i, count) in record.subtotal.by_column.iter().enumerate() {
            write!(subtotal, "{}{count}", if i == 0 { ':' } else { ',' })
                .expect("a string takes any text");
        }
        self.write(to, format!("{} {subtotal} {kernel}", record.block));
    }

    pub(super) fn write_shard(self, to: &mut String, shard: Shard) {
        self.write(to, format!("shard {shard}"));
    }

    /// The line less its checksum, if that is right.
    fn open(self, line: &[u8]) -> Option<&str> {
        let (text, checksum) = str::from_utf8(line).ok()?.trim_end().rsplit_once(' ')?;
        let is_right = u32::from_str_radix(checksum, 16) == Ok(self.checksum(text));
        (is_right && checksum.len() == 8).then_some(text)
    }
}

pub(super) fn header_line(header: &Header) -> String {
    let mut line = String::new();
    Seal::FIRST.write(&mut line, header.text());
    line
}

fn parse_header(line: &[u8]) -> Result<Header, String> {
    if line.starts_with(&[0xff, 0xfe]) || line.starts_with(&[0xfe, 0xff]) {
        return Err("it is UTF-16 text, and a checkpoint is UTF-8".into());
    }
    let text = String::from_utf8_lossy(line);
    let Some(rest) = text.strip_prefix(MAGIC) else {
        return Err(format!("it is no checkpoint: it does not begin with '{}'", MAGIC.trim()));
    };
    if let Some(Ok(version @ 3..)) = rest.split(' ').next().map(str::parse::<u64>) {
        return Err(format!("its format, version {version}, is newer than this program's, 2"));
    }
    Seal::FIRST.open(line).and_then(Header::parse).ok_or("its header, line 1, is damaged")?
}

/// `TOTAL`, or `TOTAL:A,B,C` with counts by column that add up to it.
fn parse_subtotal(text: &str) -> Option<Subtotal> {
    let Some((total, columns)) = text.split_once(':') else {
        return text.parse::<u128>().ok().map(Subtotal::from);
    };
    let by_column: Box<[u128]> =
        columns.split(',').map(|it| it.parse().ok()).collect::<Option<_>>()?;
    let sum = by_column.iter().try_fold(0_u128, |sum, &count| sum.checked_add(count))?;
    (total.parse() == Ok(sum)).then_some(Subtotal { total: sum, by_column })
}

/// Reads to the end, unless the first bytes show that this is no checkpoint, which may be endless.
pub(super) fn read(mut from: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.by_ref().take(2 * LONGEST_LINE as u64).read_to_end(&mut bytes)?;
    if without_mark(&bytes).starts_with(MAGIC.as_bytes()) {
        from.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes)
}

/// `None` for an empty file; an error is the cause, in words.
pub(super) fn parse(bytes: &[u8]) -> Result<Option<Contents>, String> {
    let end = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let text = without_mark(&bytes[..end]);
    // A power cut can leave NUL bytes in the header's place. More of them are somebody's data.
    if text.trim_ascii().is_empty() && bytes.len() <= LONGEST_LINE {
        return Ok(None);
    }
    let mut lines = text.split_inclusive(|&byte| byte == b'\n');
    let header = parse_header(lines.next().unwrap_or_default())?;
    let (records, shards, seal) = (Vec::new(), Vec::new(), Seal::after(&header));
    let mut contents = Contents { header, records, shards, intact: end, lacks_newline: false };
    for (number, line) in (2..).zip(lines).filter(|(_, line)| !line.trim_ascii().is_empty()) {
        match seal.open(line) {
            Some(text) => contents.add(text).map_err(|cause| format!("line {number} {cause}"))?,
            None if is_torn(line) => contents.intact -= line.len(),
            None => return Err(format!("line {number} is damaged: its checksum is wrong")),
        }
    }
    contents.lacks_newline = bytes[contents.intact - 1] != b'\n';
    Ok(Some(contents))
}

/// Whether this could be the beginning of a line that was being written.
fn is_torn(line: &[u8]) -> bool {
    let is_written =
        |byte: &u8| matches!(byte, b'0'..=b'9' | b'a'..=b'z' | b' ' | b'/' | b':' | b',' | b'\r');
    let begins_well = line[0].is_ascii_digit() || line.iter().zip(b"shard ").all(|(a, b)| a == b);
    begins_well && line.len() <= LONGEST_LINE && line.iter().all(is_written)
}

impl Contents {
    fn add(&mut self, text: &str) -> Result<(), &'static str> {
        if let Some(shard) = text.strip_prefix("shard ") {
            self.shards.push(shard.parse().map_err(|_| "names no possible shard")?);
            return Ok(());
        }
        let mut words = text.split(' ');
        let (Some(Ok(block)), Some(Some(subtotal)), Some(kernel), None) = (
            words.next().map(str::parse),
            words.next().map(parse_subtotal),
            words.next(),
            words.next(),
        ) else {
            return Err("is no record");
        };
        if block >= self.header.units.div_ceil(self.header.units_per_block) {
            return Err("has a block that the plan lacks");
        }
        self.records.push(Record { block, subtotal, kernel: kernel.parse().ok(), file: 0 });
        Ok(())
    }
}
