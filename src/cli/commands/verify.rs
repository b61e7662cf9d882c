//! `queencount verify`

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use queencount::{Counter, MAX_N, Method};
use serde_json::{Value, json};

use crate::cli::args::b_file::{BFile, Term};
use crate::cli::args::machine::{Machine, MethodChoice};
use crate::cli::args::sizes::Sizes;
use crate::cli::failure::Failure;
use crate::cli::output::progress::Reporter;
use crate::cli::output::{Output, result, visible};
use queencount::Sequence;

/// Without a range, a method stops before the size that it expects to take longer than this. Its
/// earlier sizes add a fifth.
const LONGEST_COUNT: Duration = Duration::from_secs(5);

#[derive(Args)]
pub(crate) struct Arguments {
    /// A size, or a range such as 0..16 [default: as far as about ten seconds allow]
    #[arg(allow_negative_numbers = true)]
    range: Option<String>,
    /// Also check each line of this OEIS b-file
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// The b-file is of A002562, though neither its name nor a comment says so
    #[arg(long, requires = "against")]
    unique: bool,
    /// Count by this method only [default: both]
    #[arg(long, value_enum)]
    method: Option<MethodChoice>,
    #[command(flatten)]
    machine: Machine,
}

/// What was computed for one size.
struct Row {
    n: u32,
    split: Option<u128>,
    backtrack: Option<u128>,
    unique: Option<u128>,
}

impl Row {
    fn computed(&self, sequence: Sequence) -> Option<u128> {
        match sequence {
            Sequence::All => self.split.or(self.backtrack),
            _ => self.unique,
        }
    }

    /// Whether the methods disagree, or a confirmed value does.
    fn differs(&self) -> bool {
        let contradicts = |sequence: Sequence| {
            let published = sequence.published(self.n).filter(|it| it.is_confirmed);
            published.is_some_and(|it| self.computed(sequence) != Some(it.count))
        };
        let disagree = self.split.zip(self.backtrack).is_some_and(|(a, b)| a != b);
        disagree || contradicts(Sequence::All) || contradicts(Sequence::Unique)
    }

    fn verdict(&self) -> &'static str {
        match Sequence::All.published(self.n) {
            _ if self.differs() => "DIFFERS",
            None => "unpublished",
            Some(it) if Some(it.count) == self.computed(Sequence::All) => "ok",
            Some(_) => "differs from the unconfirmed value",
        }
    }

    fn columns(&self) -> [(&'static str, Option<u128>); 5] {
        let published = |sequence: Sequence| sequence.published(self.n).map(|it| it.count);
        [
            ("split", self.split),
            ("backtrack", self.backtrack),
            ("published", published(Sequence::All)),
            ("unique", self.unique),
            ("published_unique", published(Sequence::Unique)),
        ]
    }

    fn print(&self, width: usize, output: Output) -> std::io::Result<()> {
        let (n, verdict) = (self.n, self.verdict());
        let source = Sequence::All.published(n).map(|it| it.source);
        if output.json {
            let mut object = json!({"n": n});
            for (name, count) in self.columns() {
                object[name] = count.map_or(Value::Null, |count| count.to_string().into());
            }
            (object["source"], object["passed"]) = (source.into(), (!self.differs()).into());
            return result(object);
        }
        let cells = self.columns().map(|(_, count)| count.map_or("-".into(), |it| it.to_string()));
        let source = source.filter(|it| !it.starts_with("OEIS")).map(|it| format!(" ({it})"));
        result(format_args!(
            "{n:>2}{}  {verdict}{}",
            aligned(cells, width),
            source.unwrap_or_default()
        ))
    }
}

fn aligned(cells: [impl std::fmt::Display; 5], width: usize) -> String {
    cells.map(|cell| format!(" {cell:>width$}")).concat()
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    let counter = arguments.machine.counter()?;
    let range = arguments.range.as_ref().map(|text| Sizes::up_to(text, MAX_N));
    let range = range.transpose().map_err(Failure::Input)?.map(|sizes| sizes.values);
    let file =
        arguments.against.as_ref().map(|path| BFile::read(path, arguments.unique)).transpose()?;
    let last_in_file = file.iter().flat_map(|file| &file.terms).map(|term| term.n).max();
    let sizes = range.clone().unwrap_or(0..=last_in_file.map_or(MAX_N, |n| n.min(MAX_N)));
    let mut methods =
        arguments.method.map_or(vec![Method::Split, Method::Backtrack], |it| vec![it.into()]);

    if methods == [Method::Backtrack] {
        arguments.machine.devices.need_cpu_for("backtracking")?;
    }

    // Q(n) has fewer than n - 8 digits from n = 20 on.
    let width =
        range.as_ref().map_or(15, |range| (*range.end() as usize).saturating_sub(7).max(10));
    if !output.json {
        let heading =
            ["split", "backtrack", Sequence::All.name(), "unique", Sequence::Unique.name()];
        result(format_args!(" n{}", aligned(heading, width)))?;
    }
    let mut rows = HashMap::new();
    for n in sizes {
        if methods.is_empty() {
            break;
        }
        let equipped = match methods.contains(&Method::Split) {
            true => arguments.machine.devices.equip(&counter, n, output)?,
            false => counter.clone(),
        };
        let row = compute(&equipped, n, &mut methods, range.is_none(), output)?;
        row.print(width, output)?;
        rows.insert(n, row);
    }
    let mut faults = Vec::new();
    let wrong_rows = rows.values().filter(|row| row.differs()).count();
    faults.extend((wrong_rows > 0).then(|| format!("sizes that differ: {wrong_rows}")));
    if let Some(file) = file {
        let wrong_lines = check_lines(&file, &rows, output)?;
        faults.extend(
            (wrong_lines > 0).then(|| format!("lines of {} that differ: {wrong_lines}", file.name)),
        );
    }
    if faults.is_empty() { Ok(()) } else { Err(Failure::Work(faults.join("; "))) }
}

/// Counts by each of `methods`; if `hurried`, drops those that will be too slow for the next size.
fn compute(
    counter: &Counter,
    n: u32,
    methods: &mut Vec<Method>,
    hurried: bool,
    output: Output,
) -> Result<Row, Failure> {
    let mut row = Row { n, split: None, backtrack: None, unique: None };
    for method in methods.clone() {
        let mut reporter = Reporter::new(n, output);
        let count = counter.clone().with_method(method).count_observed(n, |progress| {
            reporter.show(progress);
            ControlFlow::Continue(())
        })?;
        reporter.finish(None);
        let (cell, growth) = match method {
            Method::Split => (&mut row.split, 5),
            _ => (&mut row.backtrack, 7),
        };
        *cell = Some(count.total);
        methods.retain(|&it| it != method || !hurried || count.elapsed * growth <= LONGEST_COUNT);
    }
    let total = row.computed(Sequence::All).expect("there is a method");
    row.unique = match counter.count_unique(n, total) {
        // The row shows the total that is wrong.
        Err(queencount::BoardError::WrongTotal { .. }) => None,
        unique => Some(unique?),
    };
    Ok(row)
}

/// Names each line that differs, and returns how many do. A size that was not computed is
/// compared with the published value.
fn check_lines(file: &BFile, rows: &HashMap<u32, Row>, output: Output) -> std::io::Result<usize> {
    let (mut wrong, mut by_count, mut by_table) = (0, 0, 0);
    for &Term { line, n, value } in &file.terms {
        let computed = rows.get(&n).and_then(|row| row.computed(file.sequence));
        let published = file.sequence.published(n);
        let (expected, source, is_certain) = match (computed, published) {
            (Some(count), _) => (count, "computed", true),
            (None, Some(it)) => (it.count, it.source, it.is_confirmed),
            (None, None) => continue,
        };
        *(if computed.is_some() { &mut by_count } else { &mut by_table }) += 1;
        if value == expected {
            continue;
        }
        wrong += usize::from(is_certain);
        if output.json {
            let (value, expected) = (value.to_string(), expected.to_string());
            result(
                json!({"line": line, "n": n, "value": value, "expected": expected, "source": source}),
            )?;
        } else {
            let name = visible(&file.name);
            result(format_args!(
                "{name}, line {line}: n = {n} has {value}, not {expected} ({source})"
            ))?;
        }
    }
    output.aside(&format!(
        "{} as {}: {by_count} terms against counts, {by_table} against published values, {} unchecked",
        file.name,
        file.sequence.name(),
        file.terms.len() - by_count - by_table
    ));
    Ok(wrong)
}
