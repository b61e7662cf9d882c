//! How the command ends when it cannot go on: one line, and an exit status.

use std::io;
use std::process::ExitCode;

use queencount::Error;

use super::output::remark;

pub(super) enum Failure {
    /// Bad usage or bad input.
    Input(String),
    /// The work could not be done.
    Work(String),
    /// Whoever read the output has had enough, which is no fault.
    ClosedPipe,
}

impl Failure {
    pub(super) fn report(self) -> ExitCode {
        let (cause, status) = match self {
            Self::Input(cause) => (cause, 2),
            Self::Work(cause) => (cause, 1),
            Self::ClosedPipe => return ExitCode::SUCCESS,
        };
        // A cause may quote the user's text, which must not steer the terminal.
        let visible =
            |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.into() };
        remark(&format!("error: {}", cause.chars().map(visible).collect::<String>()));
        ExitCode::from(status)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::SizeTooLarge(_) | Error::BadThreadCount(_) | Error::KernelUnavailable(_) => {
                Self::Input(error.to_string())
            }
            _ => Self::Work(error.to_string()),
        }
    }
}

/// For errors in writing the results.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Work(format!("cannot write to standard output: {error}")),
        }
    }
}

/// Keeps clap's cause and its tips, on one line, without the usage text.
impl From<clap::Error> for Failure {
    fn from(error: clap::Error) -> Self {
        let text = error.to_string();
        let is_advice =
            |line: &&str| line.starts_with("Usage:") || line.starts_with("For more information");
        let lines = text.trim_start_matches("error: ").lines().take_while(|line| !is_advice(line));
        let lines: Vec<&str> = lines.map(str::trim).filter(|line| !line.is_empty()).collect();
        Self::Input(format!("{} (see --help)", lines.join(" ").replace(" tip: ", "; ")))
    }
}
