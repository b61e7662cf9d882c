//! Results go to standard output, and all else to standard error.

pub(crate) mod answer;
pub(crate) mod evidence;
pub(crate) mod format;
pub(crate) mod progress;
pub(crate) mod shell;
pub(crate) mod stream;

use std::fmt::Display;
use std::io::{self, Write};

use clap::Args;
use serde::{Serialize, Serializer};

#[derive(Args, Clone, Copy)]
pub(crate) struct Output {
    /// Print one JSON object per line; counts are decimal strings
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Show no progress and no timings
    #[arg(long, short, global = true)]
    pub(crate) quiet: bool,
}

impl Output {
    /// A remark that `--quiet` leaves out.
    pub(crate) fn aside(self, line: &str) {
        if !self.quiet {
            remark(line);
        }
    }
}

pub(crate) fn result(line: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{line}")
}

/// Prints `fields` as one line of JSON.
pub(crate) fn json_result(fields: &impl Serialize) -> io::Result<()> {
    result(serde_json::to_string(fields)?)
}

/// A value that stands in JSON as a string.
pub(crate) struct Text<T>(pub(crate) T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// `text` with its control characters escaped, so that it cannot steer the terminal.
pub(crate) fn visible(text: &str) -> String {
    let shown = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.into() };
    text.chars().map(shown).collect()
}

pub(crate) fn remark(line: &str) {
    // A count is not given up because its remarks have no reader.
    let _ = io::stderr().write_all((visible(line) + "\n").as_bytes());
}
