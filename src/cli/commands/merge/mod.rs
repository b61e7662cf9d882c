//! `queencount merge`

mod suggestions;

use std::path::PathBuf;

use clap::Args;
use queencount::{BlockConflict, Counter, Finding, Ledger, Numbering, Shard, Summary};
use serde::Serialize;

use crate::cli::args::machine::Machine;
use crate::cli::args::{checkpoints, constraints};
use crate::cli::failure::Failure;
use crate::cli::output::answer::{AnswerFields, AnswerFormat, Solved};
use crate::cli::output::evidence::{percent, reported};
use crate::cli::output::{Output, Text, json_result, remark};
use crate::cli::published;
use crate::cli::saving::{self, coverage};
use crate::cli::stop::Stop;

/// More commands than this would hide the message. `--json` has them all.
const MOST_COMMANDS_SHOWN: usize = 20;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The checkpoints of one count, from any machines and any shards, or a pattern such as 'q-*'
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also gather all records in this checkpoint; if it exists, it keeps those that it has
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Count solutions as one if a rotation or a reflection turns one into the other
    ///
    /// This needs a short count of the symmetric solutions, which merge then runs itself.
    #[arg(long)]
    unique: bool,
    /// Number rows and columns from 1, in the answer and in suggested commands
    #[arg(long)]
    one_based: bool,
    #[command(flatten)]
    format: AnswerFormat,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Serialize)]
struct MergeFields {
    outcome: &'static str,
    #[serde(flatten)]
    answer: Option<AnswerFields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    /// It has a name of its own, so that no reader takes it for a result.
    #[serde(skip_serializing_if = "Option::is_none")]
    wrong_count: Option<Text<u128>>,
    #[serde(flatten)]
    summary: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    missing_shards: Option<Vec<Text<Shard>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    commands: Option<Vec<String>>,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    let (counter, ledger) = arguments.gather(output).map_err(|it| reported(it, output))?;
    let mut fields = MergeFields {
        outcome: "complete",
        answer: None,
        error: None,
        wrong_count: None,
        summary: ledger.summary(),
        missing_shards: None,
        commands: None,
    };
    output.aside(&format!(
        "{}: {}, {} of the work, with {} confirmations",
        ledger.plan(),
        coverage(&ledger),
        percent(fields.summary.work_done, 1),
        fields.summary.confirmations.0
    ));
    let verdict = arguments.judge(&ledger, &counter, &mut fields, output);
    let printed = if output.json { json_result(&fields) } else { Ok(()) };
    verdict.and(printed.map_err(Failure::from)).map_err(Failure::in_verdict)
}

impl Arguments {
    fn numbering(&self) -> Numbering {
        constraints::numbering(self.one_based)
    }

    /// Reads the files, and writes `--output` unless they disagree.
    fn gather(&self, output: Output) -> Result<(Counter, Ledger), Failure> {
        self.machine.devices.need_cpu_for("merge")?;
        let counter = self.machine.counter()?;
        let mut files = checkpoints::expand(&self.files)?;
        files.extend(self.output.clone().filter(|path| path.is_file()));
        let ledger = Ledger::read(files)?;
        self.check_options(&ledger, output)?;
        if let Some(path) = self.output.as_ref().filter(|_| ledger.conflicts().next().is_none()) {
            saving::open(&Stop::after(None), || ledger.open_checkpoint(path))?.absorb(&ledger)?;
        }
        Ok((counter, ledger))
    }

    /// Refuses options that do not suit the question of the files.
    fn check_options(&self, ledger: &Ledger, output: Output) -> Result<(), Failure> {
        let problem = ledger.plan().problem();
        if self.unique && !problem.is_plain() {
            return Err(Failure::Input(format!(
                "--unique needs a plain board, and these files count {problem}"
            )));
        }
        self.format.check(problem.question(), output)
    }

    /// Says what the records add up to: in `fields`, and without `--json` also as text.
    fn judge(
        &self,
        ledger: &Ledger,
        counter: &Counter,
        fields: &mut MergeFields,
        output: Output,
    ) -> Result<(), Failure> {
        let problem = ledger.plan().problem();
        let failure = match ledger.finding() {
            Finding::Complete { total, answer, .. } => {
                let (result, stop) = ((problem, total, &answer), Stop::after(None));
                match published::check(counter, result, self.unique, &stop, output) {
                    Ok(unique) => {
                        let solved = Solved { problem, total, answer: &answer, unique };
                        fields.answer = Some(solved.fields());
                        if output.json {
                            return Ok(());
                        }
                        return solved.print(&self.format, self.numbering(), false);
                    }
                    Err(failure) => failure,
                }
            }
            Finding::Wrong(error) => error.into(),
            Finding::Conflict => {
                fields.outcome = "conflict";
                return Err(conflicts(&fields.summary.conflicts, self.one_based));
            }
            Finding::Incomplete => {
                let commands =
                    suggestions::commands(ledger, self.output.as_deref(), self.one_based);
                fields.outcome = "incomplete";
                fields.missing_shards =
                    Some(ledger.unfinished_shards().into_iter().map(Text).collect());
                return Err(incomplete(
                    ledger,
                    fields.commands.insert(commands.unwrap_or_default()),
                ));
            }
        };
        fields.outcome = "wrong";
        fields.error = failure.cause().map(String::from);
        fields.wrong_count = ledger.total().map(Text);
        Err(failure)
    }
}

/// Shows the first commands, and leaves the last line to the failure.
fn incomplete(ledger: &Ledger, commands: &[String]) -> Failure {
    let state = format!(
        "incomplete: {} of {} blocks are missing, and {} of the work is done",
        ledger.missing(),
        ledger.blocks(),
        percent(ledger.work_done(), 1)
    );
    if commands.is_empty() {
        return Failure::Unfinished(format!(
            "{state}; add --output FILE, with a plain name, to get commands that compute the rest"
        ));
    }
    remark(&format!("{state}; this computes the rest:"));
    commands.iter().take(MOST_COMMANDS_SHOWN).for_each(|command| remark(&format!("  {command}")));
    if commands.len() > MOST_COMMANDS_SHOWN {
        remark(&format!("  and {} more, which --json lists", commands.len() - MOST_COMMANDS_SHOWN));
    }
    Failure::Unfinished("afterwards merge again, together with any new files".into())
}

/// Names every conflict, and leaves the last line to the failure.
fn conflicts(conflicts: &[BlockConflict], one_based: bool) -> Failure {
    let count = conflicts.len();
    for BlockConflict { block: Text(block), column, records, .. } in conflicts {
        let column = column.map(|column| format!(", column {}", column + u32::from(one_based)));
        let claims: Vec<String> =
            records.iter().map(|it| format!("{} has {}", it.file, it.subtotal.0)).collect();
        let (last, others) = claims.split_last().expect("a conflict has two records or more");
        let (column, others) = (column.unwrap_or_default(), others.join(", "));
        remark(&format!("conflict in block {block}{column}: {others}, but {last}"));
    }
    Failure::Work(format!(
        "the records of {count} {} disagree; an audit of the same files says which are wrong",
        if count == 1 { "block" } else { "blocks" }
    ))
}
