//! Runs the command.

#![allow(dead_code, reason = "each test program uses a part")]

use std::io::Write;
use std::process::{Command, Stdio};

/// The command, under the emulator that `QUEENCOUNT_TEST_RUNNER` names if there is one.
pub fn command(arguments: &str) -> Command {
    let runner = std::env::var("QUEENCOUNT_TEST_RUNNER").unwrap_or_default();
    let mut words = runner.split_whitespace().chain([env!("CARGO_BIN_EXE_queencount")]);
    let mut command = Command::new(words.next().unwrap());
    command.args(words).args(arguments.split_terminator(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// The exit status, standard output and standard error.
pub fn run(arguments: &str, input: &[u8]) -> (i32, String, String) {
    let mut child = command(arguments).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

pub fn printed(arguments: &str, input: &[u8]) -> String {
    let (status, out, errors) = run(arguments, input);
    assert_eq!((status, errors.as_str()), (0, ""), "{arguments}");
    out
}

pub fn assert_refused(arguments: &str, input: &[u8], cause: &str) {
    let (status, out, errors) = run(arguments, input);
    assert_eq!((status, out.as_str(), errors.lines().count()), (2, "", 1), "{arguments}: {errors}");
    assert!(errors.starts_with("error: ") && errors.contains(cause), "{arguments}: {errors}");
}
