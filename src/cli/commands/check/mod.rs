//! `queencount check` reads placements, and says of each whether it is a solution.

mod report;
mod solutions;
mod verdict;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use queencount::{Error, Form, PlacementReader};
use regex_lite::Regex;

use crate::cli::args::constraints::numbering;
use crate::cli::args::text;
use crate::cli::failure::Failure;
use crate::cli::output::{Output, remark};
use report::{Report, Style};

/// How long the first verdict waits to learn whether there is a second, and so needs a number.
const PATIENCE: Duration = Duration::from_millis(250);

const EXAMPLES: &str = "\
Examples:
  queencount check 1,3,0,2              Check one placement: the queen's column in each row.
  queencount check answers.txt          Check every placement in a file.
  ./solver | queencount check           Check what a program prints.
  queencount check --complete all.txt   Require every solution, exactly once.
  queencount check --ignore '^DEBUG' log.txt
                                        Pass over the lines that start with DEBUG.

The exit status is 0 if all placements are solutions, 1 if one is not, and 2 if some of the text
cannot be read.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The placement to check, such as 1,3,0,2 or b1 d2 a3 c4, or files that hold placements
    /// [default: standard input]
    #[arg(allow_negative_numbers = true)]
    placement: Vec<OsString>,
    /// Pass only if every solution of the size is there exactly once
    #[arg(long)]
    complete: bool,
    /// Pass over the lines that match, or in JSON the keys that match; it may be given often
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, value_parser = Regex::new)]
    ignore: Vec<Regex>,
    /// Say how the placements are written, when the text could mean two things
    #[arg(long, value_parser = forms())]
    form: Option<Form>,
    #[command(flatten)]
    style: Style,
    /// Count rows and columns from 1 instead of 0, in the input and in the output
    #[arg(long)]
    one_based: bool,
}

fn forms() -> impl TypedValueParser<Value = Form> {
    let forms = [
        ("vector", "The queen's column in each row, such as 1 3 0 2"),
        ("numbered", "A serial number and then a vector, such as 7 1 3 0 2"),
        ("pairs", "The row and the column of each queen, such as 0 1 1 3 2 0 3 2"),
        ("chess", "Squares by their names in chess, such as b1 d2 a3 c4"),
        ("grid", "A mark for every square, in rows such as . Q . ."),
    ];
    let values = forms.map(|(name, help)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(values).try_map(|name| name.parse())
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    let mut report = Report::new(arguments.style, output)?;
    let outcome = arguments.check_all(&mut report);
    report.end(outcome, arguments.complete).map_err(Failure::in_verdict)
}

impl Arguments {
    fn check_all(&self, report: &mut Report) -> Result<(), Failure> {
        let words = &self.placement;
        if words.is_empty() {
            if io::stdin().is_terminal() {
                remark("type a placement, such as 1 3 0 2, then end the input (Ctrl-D)");
            }
            return self.check_file(Path::new("-"), report);
        }
        let typed = words.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        let first = self.read_whole(&typed).pop();
        let is_placement = typed != "-" && matches!(first, Some(Ok(_)));
        let is_file = |word: &OsString| word == "-" || Path::new(word).exists();
        if is_placement && words.iter().all(is_file) {
            let cause = format!("'{typed}' is both a placement and a file: write ./ before a file");
            return Err(Failure::Input(cause));
        }
        // If one argument is a file, the others are taken for files too, even if they are missing.
        if !is_placement && words.iter().any(is_file) {
            return words.iter().try_for_each(|word| self.check_file(word.as_ref(), report));
        }
        let has_extension = Path::new(&typed).extension().and_then(|it| it.to_str());
        let looks_like_file = has_extension.is_some_and(|it| it.starts_with(char::is_alphabetic));
        if let Some(Err(Error::Unreadable { line, .. })) = first
            && (line.is_none() || looks_like_file)
        {
            let cause = format!("'{typed}' is neither a file nor a placement, such as 1,3,0,2");
            return Err(Failure::Input(cause));
        }
        let mut reader = self.read_whole(&typed);
        self.judge(&mut reader, None, report)?;
        report.passed_over += reader.lines_passed_over();
        Ok(())
    }

    fn check_file(&self, path: &Path, report: &mut Report) -> Result<(), Failure> {
        let (name, mut reader) = (text::name(path), self.reader());
        let unreadable = |error: io::Error| Failure::Input(format!("{name}: {error}"));
        let pieces = in_background(text::pieces(path).map_err(unreadable)?)?;
        while let Some(piece) = next_piece(&pieces, report)? {
            reader.push(&piece.map_err(unreadable)?);
            self.judge(&mut reader, Some(&name), report)?;
        }
        reader.finish();
        self.judge(&mut reader, Some(&name), report)?;
        report.passed_over += reader.lines_passed_over();
        Ok(())
    }

    fn reader(&self) -> PlacementReader {
        let reader = PlacementReader::new(numbering(self.one_based), self.form);
        let patterns = self.ignore.clone();
        if patterns.is_empty() {
            return reader;
        }
        reader.ignoring(move |text| patterns.iter().any(|pattern| pattern.is_match(text)))
    }

    fn read_whole(&self, text: &str) -> PlacementReader {
        let mut reader = self.reader();
        reader.push(text);
        reader.finish();
        reader
    }

    /// Gives a verdict on each placement that `reader` has ready, from a `file` or from the
    /// arguments.
    fn judge(
        &self,
        reader: &mut PlacementReader,
        file: Option<&str>,
        report: &mut Report,
    ) -> Result<(), Failure> {
        while let Some(placement) = reader.pop() {
            report.add(placement.map_err(|error| self.refusal(file, &error))?)?;
        }
        Ok(())
    }

    fn refusal(&self, file: Option<&str>, error: &Error) -> Failure {
        let way_out = match error {
            Error::Ambiguous { forms, .. } => {
                let options = Vec::from_iter(forms.iter().map(|form| format!("--form {form}")));
                format!("; {} settles it", options.join(" or "))
            }
            Error::Unreadable { line: Some(_), .. } if file.is_some() => {
                "; if the line holds no queens, pass over it with --ignore REGEX".into()
            }
            _ => String::new(),
        };
        let (source, cause) =
            (file.unwrap_or("the placement"), error.describe(numbering(self.one_based)));
        Failure::Input(format!("{source}: {cause}{way_out}"))
    }
}

/// Takes `pieces` on another thread, so that this one can tell when the source has paused.
fn in_background<T: Send + 'static>(
    mut pieces: impl Iterator<Item = T> + Send + 'static,
) -> Result<Receiver<T>, Failure> {
    let (sender, receiver) = mpsc::sync_channel(4);
    let thread =
        std::thread::Builder::new().spawn(move || pieces.try_for_each(|it| sender.send(it)));
    thread.map_err(|cause| Failure::Work(format!("cannot start a thread: {cause}")))?;
    Ok(receiver)
}

/// The next of `pieces`. The verdicts so far are shown before any wait for it.
fn next_piece<T>(pieces: &Receiver<T>, report: &mut Report) -> Result<Option<T>, Failure> {
    if let Ok(piece) = pieces.try_recv() {
        return Ok(Some(piece));
    }
    report.flush()?;
    match pieces.recv_timeout(PATIENCE) {
        Err(RecvTimeoutError::Timeout) => {
            report.release_first(true)?;
            report.flush()?;
            Ok(pieces.recv().ok())
        }
        piece => Ok(piece.ok()),
    }
}
