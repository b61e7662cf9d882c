//! `queencount check` reads placements, and says of each whether it is a solution.

use std::collections::hash_map::{Entry, HashMap};
use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use queencount::{Conflict, Error, Form, Numbering, Placement, Placements};
use serde::Serialize;

use crate::cli::args::constraints::numbering;
use crate::cli::args::text;
use crate::cli::failure::Failure;
use crate::cli::output::{Output, remark};

/// This is enough for the largest solution, written as pairs.
const LARGEST_TEXT_MIB: u64 = 256;
/// Further conflicts are only counted, because a large board may have millions.
const NAMED_CONFLICTS: usize = 100;

const EXAMPLES: &str = "\
Examples:
  queencount check 1,3,0,2              Check one placement: the queen's column in each row.
  queencount check answers.txt          Check every placement in a file.
  ./solver | queencount check           Check what a program prints.
  queencount check --form numbered FILE Skip the serial number that starts each line.

The exit status is 0 if all placements are solutions, 1 if one is not, and 2 if some of the text
cannot be read.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The placement to check, such as 1,3,0,2 or b1 d2 a3 c4, or files that hold placements
    /// [default: standard input]
    #[arg(allow_negative_numbers = true)]
    placement: Vec<OsString>,
    /// Say how the placements are written, when the text could mean two things
    #[arg(long, value_parser = forms())]
    form: Option<Form>,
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
    let mut checker = Checker {
        out: BufWriter::new(io::stdout()),
        numbering: numbering(arguments.one_based),
        form: arguments.form,
        json: output.json,
        checked: 0,
        invalid: 0,
        passed_over: 0,
        repeats: Repeats::default(),
    };
    let outcome = checker.check_arguments(&arguments.placement);
    let outcome = outcome.and(checker.out.flush().map_err(Failure::from));
    let Checker { checked, invalid, passed_over, repeats, .. } = checker;
    // If the output was closed early, an invalid placement must still give exit status 1.
    if invalid == 0 || !matches!(outcome, Err(Failure::ClosedPipe)) {
        outcome?;
    }
    let mut remarks = match passed_over {
        0 => String::new(),
        1 => "; 1 line was passed over".into(),
        _ => format!("; {passed_over} lines were passed over"),
    };
    if let Some((repeat, original)) = repeats.first {
        let count = match repeats.count {
            1 => "1 is a duplicate".into(),
            count => format!("{count} are duplicates"),
        };
        remarks += &format!("; {count} (placement {repeat} repeats placement {original})");
    }
    let verdict = match (checked, invalid) {
        (1, 0) if remarks.is_empty() => return Ok(()),
        (1, 0) => "the placement is a solution".into(),
        (1, _) => "the placement is not a solution".into(),
        (_, 0) => format!("all {checked} placements are solutions"),
        _ => format!("invalid: {invalid} of {checked} placements"),
    };
    if invalid > 0 {
        return Err(Failure::Work(verdict + &remarks));
    }
    output.aside(&(verdict + &remarks));
    Ok(())
}

/// Notices solutions that have come before, in whatever form and order their queens are written.
#[derive(Default)]
struct Repeats {
    /// The number of the first placement with each fingerprint.
    seen: HashMap<[u64; 2], u64>,
    count: u64,
    /// The numbers of the first repeat, and of the placement that it repeats.
    first: Option<(u64, u64)>,
}

impl Repeats {
    fn note(&mut self, solution: &Placement, number: u64) {
        let mut columns = vec![0; solution.size() as usize];
        solution.queens().iter().for_each(|queen| columns[queen.row as usize] = queen.column);
        // With 128 bits, no two solutions within the limit on input share a fingerprint by chance.
        let mut hasher = DefaultHasher::new();
        columns.hash(&mut hasher);
        let low = hasher.finish();
        low.hash(&mut hasher);
        match self.seen.entry([low, hasher.finish()]) {
            Entry::Vacant(place) => drop(place.insert(number)),
            Entry::Occupied(original) => {
                self.count += 1;
                self.first.get_or_insert((number, *original.get()));
            }
        }
    }
}

struct Checker {
    out: BufWriter<io::Stdout>,
    numbering: Numbering,
    form: Option<Form>,
    json: bool,
    checked: u64,
    invalid: u64,
    passed_over: usize,
    repeats: Repeats,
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
        let reading = Placements::new(&typed, self.numbering, self.form).next();
        let is_placement = typed != "-" && matches!(reading, Some(Ok(_)));
        if is_placement && words.iter().all(is_file) {
            let cause = format!("'{typed}' is both a placement and a file: write ./ before a file");
            return Err(Failure::Input(cause));
        }
        // If one argument is a file, the others are taken for files too, even if they are missing.
        if !is_placement && words.iter().any(is_file) {
            let is_one_of_many = words.len() > 1;
            return words
                .iter()
                .try_for_each(|word| self.check_file(word.as_ref(), is_one_of_many));
        }
        if matches!(reading, Some(Err(Error::Unreadable { line: None, .. }))) {
            let cause = format!("'{typed}' is neither a file nor a placement, such as 1,3,0,2");
            return Err(Failure::Input(cause));
        }
        self.check_text(&typed, "the placement", false)
    }

    fn check_file(&mut self, path: &Path, is_one_of_many: bool) -> Result<(), Failure> {
        self.check_text(&text::read(path, LARGEST_TEXT_MIB)?, &text::name(path), is_one_of_many)
    }

    fn check_text(&mut self, text: &str, source: &str, mut numbered: bool) -> Result<(), Failure> {
        let mut placements = Placements::new(text, self.numbering, self.form);
        let mut next = placements.next();
        while let Some(placement) = next {
            let placement = placement.map_err(|error| self.refusal(source, &error))?;
            next = placements.next();
            numbered |= next.is_some();
            let verdict = Verdict::on(&placement);
            self.checked += 1;
            if verdict.is_valid() {
                self.repeats.note(&placement, self.checked);
            } else {
                self.invalid += 1;
            }
            if self.json {
                serde_json::to_writer(&mut self.out, &verdict.to_json())
                    .map_err(io::Error::from)?;
                writeln!(self.out)?;
            } else {
                if numbered {
                    write!(self.out, "{}: ", self.checked)?;
                }
                verdict.write(&mut self.out)?;
            }
        }
        self.passed_over += placements.lines_passed_over();
        Ok(())
    }

    fn refusal(&self, source: &str, error: &Error) -> Failure {
        let mut cause = format!("{source}: {}", error.describe(self.numbering));
        if let Error::Ambiguous { forms, .. } = error {
            let options: Vec<String> = forms.iter().map(|form| format!("--form {form}")).collect();
            cause += &format!("; {} settles it", options.join(" or "));
        }
        Failure::Input(cause)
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

    fn to_json(&self) -> JsonVerdict {
        let one_based = self.numbering != Numbering::ZeroBased;
        let base = u32::from(one_based);
        let to_json = |conflict: &Conflict| JsonConflict {
            queens: conflict.queens.map(|queen| [queen.row + base, queen.column + base]),
            line: conflict.line.to_string(),
        };
        JsonVerdict {
            n: self.n,
            valid: self.is_valid(),
            queens: self.queens,
            one_based,
            conflicts: self.named.iter().map(to_json).collect(),
            more_conflicts: self.unnamed,
        }
    }
}

#[derive(Serialize)]
struct JsonVerdict {
    n: u32,
    valid: bool,
    queens: usize,
    one_based: bool,
    conflicts: Vec<JsonConflict>,
    more_conflicts: usize,
}

#[derive(Serialize)]
struct JsonConflict {
    /// The row and the column of both queens.
    queens: [[u32; 2]; 2],
    line: String,
}
