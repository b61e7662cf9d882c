//! Runs the command.

pub mod checkpoints;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

/// The command, under the emulator that `QUEENCOUNT_TEST_RUNNER` names if there is one.
pub fn command(arguments: &str) -> Command {
    let runner = std::env::var("QUEENCOUNT_TEST_RUNNER").unwrap_or_default();
    let mut words = runner.split_whitespace().chain([env!("CARGO_BIN_EXE_queencount")]);
    let mut command = Command::new(words.next().unwrap());
    command.args(words).args(arguments.split_terminator(' '));
    // The tests are the same on a machine with GPUs.
    command.env("CUDA_VISIBLE_DEVICES", "");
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

/// A scratch folder, in which commands run.
pub struct Folder(pub tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn start(&self, arguments: &str) -> Child {
        command(arguments).current_dir(&self.0).spawn().unwrap()
    }

    /// Standard output and standard error of a command that must end with `status`.
    pub fn expect(&self, status: i32, arguments: &str) -> (String, String) {
        ended(status, self.start(arguments))
    }

    pub fn json(&self, status: i32, arguments: &str) -> Value {
        serde_json::from_str(&self.expect(status, &format!("{arguments} --json")).0).unwrap()
    }

    /// A failure prints no result, and says `cause`.
    pub fn assert_fails(&self, status: i32, arguments: &str, cause: &str) {
        let (out, errors) = self.expect(status, arguments);
        assert!(out.is_empty() && errors.contains(cause), "{arguments}: {out}{errors}");
    }
}

pub fn ended(status: i32, child: Child) -> (String, String) {
    let output = child.wait_with_output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert_eq!(output.status.code(), Some(status), "{out}{errors}");
    (out, errors)
}
