//! Reads checkpoints and forges them, by the rules of docs/checkpoints.md alone.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::Duration;

use super::Folder;

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn is_record(line: &str) -> bool {
    line.starts_with(|first: char| first.is_ascii_digit())
}

impl Folder {
    /// It is empty if the file does not exist.
    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn copy(&self, from: impl AsRef<Path>, to: &str) {
        fs::write(self.path(to), fs::read(self.0.path().join(from)).unwrap()).unwrap();
    }

    /// The lines of a checkpoint that are records.
    pub fn records(&self, name: &str) -> Vec<String> {
        self.text(name).lines().filter(|line| is_record(line)).map(String::from).collect()
    }

    pub fn blocks(&self, name: &str) -> BTreeSet<u64> {
        self.records(name).iter().map(|it| it.split(' ').next().unwrap().parse().unwrap()).collect()
    }

    /// Returns once the file has more than `records` records, or `child` has ended.
    pub fn wait_for_records(&self, name: &str, records: usize, child: &mut Child) {
        while self.records(name).len() <= records && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Writes a checkpoint with these lines, and right checksums.
    pub fn forge(&self, name: &str, header: &str, lines: impl IntoIterator<Item = String>) {
        let checked = |text: &str, before: &str| {
            format!("{text} {:08x}\n", crc32fast::hash([before, text].concat().as_bytes()))
        };
        let lines: String = lines.into_iter().map(|line| checked(&line, header)).collect();
        fs::write(self.path(name), checked(header, "") + &lines).unwrap();
    }

    /// The header and the other lines, without their checksums.
    pub fn without_checksums(&self, name: &str) -> (String, Vec<String>) {
        let text = self.text(name);
        let mut lines = text.lines().map(|line| line.rsplit_once(' ').unwrap().0.to_string());
        (lines.next().unwrap(), lines.collect())
    }

    /// Copies a checkpoint, with only the first `records` of its records.
    pub fn shorten(&self, from: &str, to: &str, records: usize) {
        let (header, lines) = self.without_checksums(from);
        let (all, notes): (Vec<_>, Vec<_>) = lines.into_iter().partition(|line| is_record(line));
        self.forge(to, &header, notes.into_iter().chain(all.into_iter().take(records)));
    }

    /// Copies a checkpoint, with `changes` added to the subtotals of some blocks.
    pub fn alter(&self, from: &str, to: &str, changes: &[(u64, i128)]) {
        let (header, lines) = self.without_checksums(from);
        let altered = lines.iter().map(|line| {
            let words: Vec<&str> = line.split(' ').collect();
            let Some((_, change)) = changes.iter().find(|it| it.0.to_string() == words[0]) else {
                return line.clone();
            };
            format!("{} {} {}", words[0], words[1].parse::<i128>().unwrap() + change, words[2])
        });
        self.forge(to, &header, altered);
    }

    /// Runs `script` in a shell that knows `queencount`.
    #[cfg(unix)]
    pub fn start_shell(&self, script: &str) -> Child {
        use std::process::{Command, Stdio};

        let program = super::command("");
        let words = [program.get_program()].into_iter().chain(program.get_args());
        let words: Vec<_> =
            words.map(|it| shlex::try_quote(it.to_str().unwrap()).unwrap()).collect();
        let script = format!("queencount() {{ {} \"$@\"; }}; {script}", words.join(" "));
        let mut shell = Command::new("sh");
        shell.args(["-c", &script]).current_dir(&self.0).env("CUDA_VISIBLE_DEVICES", "");
        shell.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// Runs the commands that a message suggests, as they are printed, and returns how many.
    #[cfg(unix)]
    pub fn follow_advice(&self, message: &str) -> usize {
        self.follow_advice_to(0, message)
    }

    /// The same, for commands that must end with `status`.
    #[cfg(unix)]
    pub fn follow_advice_to(&self, status: i32, message: &str) -> usize {
        let commands = message.lines().filter_map(|line| line.strip_prefix("  "));
        commands
            .map(|command| super::ended(status, self.start_shell(command)))
            .collect::<Vec<_>>()
            .len()
    }
}
