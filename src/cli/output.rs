//! Results go to standard output, and all else to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use clap::Args;

#[derive(Args, Clone, Copy)]
pub(super) struct Output {
    /// Print one JSON object per line; counts are decimal strings
    #[arg(long, global = true)]
    pub(super) json: bool,
    /// Show no progress and no timings
    #[arg(long, short, global = true)]
    pub(super) quiet: bool,
}

pub(super) fn result(line: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{line}")
}

pub(super) fn remark(line: &str) {
    // A count is not given up because its remarks have no reader.
    let _ = writeln!(io::stderr(), "{line}");
}
