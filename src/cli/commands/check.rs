//! `queencount check`

use std::ffi::OsString;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use clap::Args;
use queencount::{BoardError, Conflict, Line, Numbering, Placement};
use serde_json::{Value, json};

use crate::cli::args::constraints::numbering;
use crate::cli::args::text;
use crate::cli::failure::Failure;
use crate::cli::output::{Output, remark};

/// Room for the largest solution, written as pairs.
const LARGEST_TEXT_MIB: u64 = 256;
/// The rest are only counted: a large board may have millions.
const NAMED_CONFLICTS: usize = 100;

#[derive(Args)]
pub(crate) struct Arguments {
    /// A placement such as 1,3,0,2 or b1 d2 a3 c4, or files of them [default: standard input]
    #[arg(allow_negative_numbers = true)]
    placement: Vec<OsString>,
    /// Number rows and columns from 1, in input and output
    #[arg(long)]
    one_based: bool,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    let mut checker = Checker {
        out: BufWriter::new(io::stdout()),
        numbering: numbering(arguments.one_based),
        json: output.json,
        checked: 0,
        invalid: 0,
    };
    let outcome = checker.check_arguments(&arguments.placement);
    let outcome = outcome.and(checker.out.flush().map_err(Failure::from));
    let Checker { checked, invalid, .. } = checker;
    // A reader that has had enough does not make a placement valid.
    if invalid == 0 || !matches!(outcome, Err(Failure::ClosedPipe)) {
        outcome?;
    }
    match (checked, invalid) {
        (1, 1) => return Err(Failure::Work("the placement is not a solution".into())),
        (_, 1..) => {
            return Err(Failure::Work(format!("invalid: {invalid} of {checked} placements")));
        }
        (2.., 0) => output.aside(&format!("all {checked} placements are solutions")),
        _ => {}
    }
    Ok(())
}

struct Checker {
    out: BufWriter<io::Stdout>,
    numbering: Numbering,
    json: bool,
    checked: u64,
    invalid: u64,
}

impl Checker {
    fn check_arguments(&mut self, words: &[OsString]) -> Result<(), Failure> {
        if words.is_empty() {
            if io::stdin().is_terminal() {
                remark("type a placement, such as 1 3 0 2, then end the input (Ctrl-D)");
            }
            return self.check_file(Path::new("-"), false);
        }
        let typed = words.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        let is_file = |word: &OsString| word == "-" || Path::new(word).exists();
        let reading = Placement::read_all(&typed, self.numbering).next();
        let is_placement = matches!(reading, Some(Ok(_)));
        if is_placement && words.iter().all(is_file) {
            let cause = format!("'{typed}' is both a placement and a file: write ./ before a file");
            return Err(Failure::Input(cause));
        }
        // With one file among them, the others are files that are missing.
        if !is_placement && words.iter().any(is_file) {
            let is_one_of_many = words.len() > 1;
            return words
                .iter()
                .try_for_each(|word| self.check_file(word.as_ref(), is_one_of_many));
        }
        if matches!(reading, Some(Err(BoardError::Unreadable { line: None, .. }))) {
            let cause = format!("'{typed}' is neither a file nor a placement, such as 1,3,0,2");
            return Err(Failure::Input(cause));
        }
        self.check_text(&typed, "the placement", false)
    }

    fn check_file(&mut self, path: &Path, is_one_of_many: bool) -> Result<(), Failure> {
        self.check_text(&text::read(path, LARGEST_TEXT_MIB)?, &text::name(path), is_one_of_many)
    }

    fn check_text(&mut self, text: &str, source: &str, mut numbered: bool) -> Result<(), Failure> {
        let mut placements = Placement::read_all(text, self.numbering).peekable();
        while let Some(placement) = placements.next() {
            let placement = placement.map_err(|error| {
                Failure::Input(format!("{source}: {}", error.describe(self.numbering)))
            })?;
            numbered |= placements.peek().is_some();
            let verdict = Verdict::on(&placement);
            self.checked += 1;
            self.invalid += u64::from(!verdict.is_valid());
            if self.json {
                writeln!(self.out, "{}", verdict.as_json())?;
            } else {
                if numbered {
                    write!(self.out, "{}: ", self.checked)?;
                }
                verdict.write(&mut self.out)?;
            }
        }
        Ok(())
    }
}

struct Verdict {
    n: u32,
    queens: usize,
    numbering: Numbering,
    named: Vec<Conflict>,
    unnamed: usize,
}

impl Verdict {
    fn on(placement: &Placement) -> Self {
        let mut conflicts = placement.conflicts();
        Self {
            n: placement.size(),
            queens: placement.queens().len(),
            numbering: placement.numbering(),
            named: conflicts.by_ref().take(NAMED_CONFLICTS).collect(),
            unnamed: conflicts.count(),
        }
    }

    fn is_valid(&self) -> bool {
        self.named.is_empty() && self.queens == self.n as usize
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { n, queens, numbering, .. } = *self;
        let word = if self.is_valid() { "valid" } else { "invalid" };
        let plural = if queens == 1 { "" } else { "s" };
        let base = if numbering == Numbering::OneBased { " (one-based)" } else { "" };
        write!(out, "{word}: {queens} queen{plural} on a board of {n} by {n}{base}")?;
        if queens != n as usize {
            write!(out, ", which needs {n}")?;
        }
        writeln!(out)?;
        for conflict in &self.named {
            writeln!(out, "  {}", conflict.describe(numbering))?;
        }
        if self.unnamed > 0 {
            writeln!(out, "  and {} more", self.unnamed)?;
        }
        Ok(())
    }

    fn as_json(&self) -> Value {
        let base = u32::from(self.numbering != Numbering::ZeroBased);
        let as_json = |conflict: &Conflict| {
            let line = match conflict.line {
                Line::Row => "row",
                Line::Column => "column",
                Line::Diagonal => "diagonal",
                Line::Antidiagonal => "antidiagonal",
            };
            let queens = conflict.queens.map(|queen| [queen.row + base, queen.column + base]);
            json!({"queens": queens, "line": line})
        };
        json!({
            "n": self.n,
            "valid": self.is_valid(),
            "queens": self.queens,
            "one_based": base == 1,
            "conflicts": self.named.iter().map(as_json).collect::<Value>(),
            "more_conflicts": self.unnamed,
        })
    }
}
