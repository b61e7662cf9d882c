//! `queencount merge`

mod suggestions;

use std::io;
use std::path::PathBuf;

use clap::Args;
use queencount::{Answer, BlockConflict, Counter, Ledger, Numbering, Question, Shard};
use serde::Serialize;

use crate::cli::args::machine::Machine;
use crate::cli::args::{checkpoints, constraints};
use crate::cli::failure::Failure;
use crate::cli::output::answer::{AnswerFields, AnswerFormat, Solved};
use crate::cli::output::evidence::{Evidence, checked_answer, percent, reported};
use crate::cli::output::{Output, Text, json_result, remark};
use crate::cli::saving::{self, coverage};
use crate::cli::stop::Stop;
use crate::cli::unique;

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

/// What the files turn out to hold.
enum Finding {
    Complete {
        total: u128,
        answer: Answer,
        unique: Option<u128>,
    },
    /// The shards that have blocks missing, and the commands that compute those, if there are any.
    Incomplete {
        shards: Vec<Shard>,
        commands: Vec<String>,
    },
    Conflicts,
    /// Every block is there, but the result cannot be right.
    Wrong(Failure),
}

#[derive(Serialize)]
struct MergeFields<'a> {
    outcome: &'static str,
    #[serde(flatten)]
    answer: Option<AnswerFields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
    /// It has a name of its own, so that no reader takes it for a result.
    #[serde(skip_serializing_if = "Option::is_none")]
    wrong_count: Option<Text<u128>>,
    #[serde(flatten)]
    evidence: Evidence<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    missing_shards: Option<Vec<Text<Shard>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    commands: Option<&'a [String]>,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    let (ledger, finding) = arguments.merge(output).map_err(|it| reported(it, output))?;
    let printed = match &finding {
        _ if output.json => print_json(&ledger, &finding).map_err(Failure::from),
        &Finding::Complete { total, ref answer, unique } => {
            let solved = Solved { problem: ledger.plan().problem(), total, answer, unique };
            solved.print(&arguments.format, arguments.numbering(), false)
        }
        _ => Ok(()),
    };
    // The finding comes first, since a closed pipe must not turn a failure into a quiet success.
    match finding {
        Finding::Complete { .. } => printed.map_err(Failure::in_verdict),
        Finding::Incomplete { commands, .. } => Err(incomplete(&ledger, &commands)),
        Finding::Conflicts => Err(conflicts(&ledger, arguments.one_based)),
        Finding::Wrong(failure) => Err(failure),
    }
}

impl Arguments {
    fn numbering(&self) -> Numbering {
        constraints::numbering(self.one_based)
    }

    fn merge(&self, output: Output) -> Result<(Ledger, Finding), Failure> {
        self.machine.devices.need_cpu_for("merge")?;
        let (counter, stop) = (self.machine.counter()?, Stop::after(None));
        let mut files = checkpoints::expand(&self.files)?;
        files.extend(self.output.clone().filter(|path| path.is_file()));
        let ledger = Ledger::read_with_conflicts(files)?;
        self.check_options(&ledger, output)?;
        if ledger.conflicts().next().is_some() {
            return Ok((ledger, Finding::Conflicts));
        }
        if let Some(path) = &self.output {
            let plan = ledger.plan();
            saving::open(&counter.following(plan), path, plan.problem(), &stop)?.absorb(&ledger)?;
        }
        output.aside(&format!(
            "{}: {}, {} of the work, with {} confirmations",
            ledger.plan(),
            coverage(&ledger),
            percent(ledger.work_done(), 1),
            ledger.confirmations()
        ));
        let finding = self.add_up(&ledger, &counter, &stop, output).unwrap_or_else(Finding::Wrong);
        Ok((ledger, finding))
    }

    /// Refuses options that do not suit the question of the files.
    fn check_options(&self, ledger: &Ledger, output: Output) -> Result<(), Failure> {
        let problem = ledger.plan().problem();
        let is_symmetric = matches!(problem.question(), Question::HalfTurn | Question::QuarterTurn);
        if self.unique && (is_symmetric || !problem.board().is_plain()) {
            return Err(Failure::Input(format!(
                "--unique needs all solutions of a plain board, and these files count {problem}"
            )));
        }
        self.format.check(problem.question(), output)
    }

    fn add_up(
        &self,
        ledger: &Ledger,
        counter: &Counter,
        stop: &Stop,
        output: Output,
    ) -> Result<Finding, Failure> {
        if let Some((total, answer)) = checked_answer(ledger)? {
            let classes = || unique::classes(counter, ledger.n(), total, stop, output);
            let unique = self.unique.then(classes).transpose()?;
            return Ok(Finding::Complete { total, answer, unique });
        }
        let gaps = ledger.gaps();
        let like = gaps.iter().flat_map(|gap| gap.shards.iter()).find(|&it| it != Shard::WHOLE);
        let commands = suggestions::commands(ledger, &gaps, self.output.as_deref(), self.one_based);
        Ok(Finding::Incomplete {
            shards: like.map_or(Vec::new(), |like| ledger.unfinished(like)),
            commands: commands.unwrap_or_default(),
        })
    }
}

fn print_json(ledger: &Ledger, finding: &Finding) -> io::Result<()> {
    let fields = |outcome| MergeFields {
        outcome,
        answer: None,
        error: None,
        wrong_count: None,
        evidence: Evidence::of(ledger),
        missing_shards: None,
        commands: None,
    };
    json_result(&match finding {
        &Finding::Complete { total, ref answer, unique } => {
            let solved = Solved { problem: ledger.plan().problem(), total, answer, unique };
            MergeFields { answer: Some(solved.fields()), ..fields("complete") }
        }
        Finding::Incomplete { shards, commands } => MergeFields {
            missing_shards: Some(shards.iter().copied().map(Text).collect()),
            commands: Some(commands),
            ..fields("incomplete")
        },
        Finding::Conflicts => fields("conflict"),
        Finding::Wrong(failure) => MergeFields {
            error: failure.cause(),
            wrong_count: ledger.total().map(Text),
            ..fields("wrong")
        },
    })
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
fn conflicts(ledger: &Ledger, one_based: bool) -> Failure {
    let mut count = 0_u64;
    for BlockConflict { block, column, claims, .. } in ledger.conflicts() {
        let column = column.map(|column| format!(", column {}", column + u32::from(one_based)));
        let claims: Vec<String> =
            claims.iter().map(|it| format!("{} has {}", it.file.display(), it.subtotal)).collect();
        let (last, others) = claims.split_last().expect("a conflict has two records or more");
        let (column, others) = (column.unwrap_or_default(), others.join(", "));
        remark(&format!("conflict in block {block}{column}: {others}, but {last}"));
        count += 1;
    }
    Failure::Work(format!(
        "the records of {count} {} disagree; an audit of the same files says which are wrong",
        if count == 1 { "block" } else { "blocks" }
    ))
}
