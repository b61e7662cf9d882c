//! Sizes as users write them: on the command line, and on standard input.

use std::io::BufRead;
use std::ops::RangeInclusive;

use crate::cli::args::text;
use crate::cli::failure::Failure;

/// A longer line is refused, so that input without line ends cannot fill the memory.
const LONGEST_LINE: usize = 1 << 20;
/// Messages quote no more of the user's text than this.
const LONGEST_QUOTE: usize = 40;

pub(crate) struct Sizes {
    pub(crate) values: RangeInclusive<u32>,
    /// Whether it was written as a range, even a range of one size.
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

pub(super) fn quoted(text: &str) -> String {
    let cut = if text.chars().nth(LONGEST_QUOTE).is_some() { "..." } else { "" };
    format!("'{}{cut}'", text.chars().take(LONGEST_QUOTE).collect::<String>())
}

/// Calls `count` with each size or range in `input`, as soon as its line has come. White space,
/// commas and semicolons separate them, and `#` starts a comment.
pub(crate) fn for_each_in(
    input: impl BufRead,
    largest: u32,
    mut count: impl FnMut(Sizes) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let (mut line, mut number, mut found_any, mut follows_return) =
        (String::new(), 1, false, false);
    // The last line needs no line end of its own.
    for piece in text::decode(input).chain([Ok("\n".into())]) {
        let fault =
            |number: u64, cause| Failure::Input(format!("standard input, line {number}: {cause}"));
        for character in piece.map_err(|error| fault(number, error.to_string()))?.chars() {
            match (character, std::mem::replace(&mut follows_return, character == '\r')) {
                ('\n', true) => {}
                ('\n' | '\r', _) => {
                    for sizes in parse_line(&line, largest).map_err(|cause| fault(number, cause))? {
                        found_any = true;
                        count(sizes)?;
                    }
                    line.clear();
                    number += 1;
                }
                _ if line.len() < LONGEST_LINE => line.push(character),
                _ => {
                    return Err(fault(
                        number,
                        format!("the line is longer than {LONGEST_LINE} bytes"),
                    ));
                }
            }
        }
    }
    if found_any { Ok(()) } else { Err(Failure::Input("standard input holds no size".into())) }
}

fn parse_line(line: &str, largest: u32) -> Result<Vec<Sizes>, String> {
    let (uncommented, comment) = line.split_once('#').unwrap_or((line, ""));
    let spreadsheet_errors = ["N/A", "DIV/0!", "VALUE!", "REF!", "NAME?", "NUM!"];
    if let Some(name) = spreadsheet_errors.iter().find(|&name| comment.starts_with(name)) {
        return Err(format!("'#{name}' is a missing value, not a size"));
    }
    // Files that were joined keep their marks of byte order, and DOS marks the end of a file.
    let is_separator = |c: char| c.is_whitespace() || ",;\"'[]\u{feff}\u{1a}".contains(c);
    let parse = |word: &str| {
        if word.len() == 3 && word.starts_with('0') && uncommented.contains(',') {
            return Err(format!("{} may be one number or several sizes", quoted(uncommented)));
        }
        // Spreadsheets write 8 as 8.0.
        Sizes::up_to(word.strip_suffix(".0").filter(|n| !n.contains('.')).unwrap_or(word), largest)
    };
    uncommented.split(is_separator).filter(|word| !word.is_empty()).map(parse).collect()
}
