//! Sizes as users write them: on the command line, and on standard input.

use std::io::{BufRead, Read};
use std::ops::RangeInclusive;

use queencount::MAX_N;

use crate::cli::failure::Failure;

/// Input with a longer line is no list of sizes, and must not fill the memory.
const LONGEST_LINE: usize = 1 << 20;
/// Messages quote no more of the user's text than this.
const LONGEST_QUOTE: usize = 40;

pub(crate) struct Sizes {
    pub(crate) values: RangeInclusive<u32>,
    /// Written as a range, even if of one size.
    pub(crate) is_range: bool,
}

impl Sizes {
    pub(crate) fn up_to(text: &str, largest: u32) -> Result<Self, String> {
        let parse_size = |text| parse_size_up_to(text, largest);
        let Some((first, last)) = text.split_once("..") else {
            return parse_size(text).map(|n| Self { values: n..=n, is_range: false });
        };
        let last = last.strip_prefix('=').unwrap_or(last);
        if first.is_empty() || last.is_empty() {
            return Err(format!("range {} needs both ends, as in 1..20", quoted(text)));
        }
        let (first, last) = (parse_size(first)?, parse_size(last)?);
        if first > last {
            return Err(format!("range {first}..{last} runs backwards: write {last}..{first}"));
        }
        Ok(Self { values: first..=last, is_range: true })
    }
}

pub(crate) fn parse_size(text: &str) -> Result<u32, String> {
    parse_size_up_to(text, MAX_N)
}

pub(crate) fn parse_size_up_to(text: &str, largest: u32) -> Result<u32, String> {
    let text = text.trim();
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let fault = match text.parse() {
        Ok(n) if n <= largest => return Ok(n),
        _ if is_digits(text) => "is too large",
        _ if text.strip_prefix('-').is_some_and(is_digits) => "is negative",
        _ => "is not a whole number",
    };
    Err(format!("size {} {fault}: sizes run from 0 to {largest}", quoted(text)))
}

fn quoted(text: &str) -> String {
    let cut = if text.chars().nth(LONGEST_QUOTE).is_some() { "..." } else { "" };
    format!("'{}{cut}'", text.chars().take(LONGEST_QUOTE).collect::<String>())
}

/// Calls `count` with each size or range in `input`, as soon as its line has come. White space
/// separates them, and `#` starts a comment.
pub(crate) fn for_each_in(
    mut input: impl BufRead,
    largest: u32,
    mut count: impl FnMut(Sizes) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut found_any = false;
    for number in 1_u64.. {
        let fault =
            |cause: String| Failure::Input(format!("standard input, line {number}: {cause}"));
        let mut line = Vec::new();
        let read = input.by_ref().take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut line);
        if read.map_err(|error| fault(error.to_string()))? == 0 {
            break;
        }
        for sizes in parse_line(&line, largest).map_err(fault)? {
            found_any = true;
            count(sizes)?;
        }
    }
    if found_any { Ok(()) } else { Err(Failure::Input("standard input holds no size".into())) }
}

fn parse_line(line: &[u8], largest: u32) -> Result<Vec<Sizes>, String> {
    if line.contains(&0) {
        return Err("this is UTF-16 or binary data; save it as UTF-8 text".into());
    }
    if line.len() > LONGEST_LINE {
        return Err(format!("the line is longer than {LONGEST_LINE} bytes"));
    }
    let line = String::from_utf8_lossy(line);
    // A bare carriage return ends a line too, and with it a comment.
    let parts = line.trim_start_matches('\u{feff}').split('\r');
    let uncommented = parts.map(|part| part.split_once('#').map_or(part, |(sizes, _)| sizes));
    uncommented.flat_map(str::split_whitespace).map(|text| Sizes::up_to(text, largest)).collect()
}
