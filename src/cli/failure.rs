//! How the command ends when it cannot go on: one line, and an exit status.

use std::io;
use std::process::ExitCode;

use queencount::Error;

use crate::cli::output::remark;

pub(crate) enum Failure {
    /// Bad usage or bad input.
    Input(String),
    /// The work could not be done.
    Work(String),
    /// The count or the audit was stopped, or is incomplete.
    Unfinished(String),
    /// Whoever read a listing has had enough, which is no fault. See [`Failure::in_verdict`].
    ClosedPipe,
}

impl Failure {
    /// What went wrong, in words. A closed pipe has none.
    pub(crate) fn cause(&self) -> Option<&str> {
        match self {
            Self::Input(cause) | Self::Work(cause) | Self::Unfinished(cause) => Some(cause),
            Self::ClosedPipe => None,
        }
    }

    /// This failure, in a command whose status is a verdict. There a closed pipe is never a
    /// success, since what was not printed may have been a fault.
    pub(crate) fn in_verdict(self) -> Self {
        match self {
            Self::ClosedPipe => {
                Self::Unfinished("standard output was closed before the verdict".into())
            }
            other => other,
        }
    }

    pub(crate) fn report(self) -> ExitCode {
        let (line, status) = match self {
            Self::Input(cause) => (format!("error: {cause}"), 2),
            Self::Work(cause) => (format!("error: {cause}"), 1),
            Self::Unfinished(state) => (state, 3),
            Self::ClosedPipe => return ExitCode::SUCCESS,
        };
        remark(&line);
        ExitCode::from(status)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        if error.is_bad_input() {
            Self::Input(error.to_string())
        } else {
            Self::Work(error.to_string())
        }
    }
}

/// The only I/O errors that get here are those of writing the results.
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
