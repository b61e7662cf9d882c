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
pub(crate) use queencount::Text;
use serde::Serialize;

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

/// `text` with its control characters escaped, so that it cannot steer the terminal.
pub(crate) fn visible(text: &str) -> String {
    let shown = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.into() };
    text.chars().map(shown).collect()
}

pub(crate) fn warn(warning: Option<String>) {
    if let Some(warning) = warning {
        remark(&format!("warning: {warning}"));
    }
}

pub(crate) fn remark(line: &str) {
    // A count is not given up because its remarks have no reader.
    let _ = io::stderr().write_all((visible(line) + "\n").as_bytes());
}
