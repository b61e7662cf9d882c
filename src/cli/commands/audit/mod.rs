//! `queencount audit`

mod report;

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use queencount::{Audit, AuditScope, Counter, Kernel, Ledger, ShardRange};

use crate::cli::args::checkpoints;
use crate::cli::args::machine::Machine;
use crate::cli::failure::Failure;
use crate::cli::output::Output;
use crate::cli::output::evidence::{checked_answer, reported};
use crate::cli::output::progress::Reporter;
use crate::cli::saving;
use crate::cli::stop::{Stop, parse_duration};
use report::{Report, SAME_KERNEL_PROVES};

const DEFAULT_SAMPLE: u64 = 64;
const DEFAULT_SEED: &str = "0";

#[derive(Args)]
pub(crate) struct Arguments {
    /// The checkpoints of one count, or a pattern such as 'q-*'
    ///
    /// If they disagree about some blocks, the audit recomputes those and says which file is wrong.
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Recompute every record
    #[arg(long, conflicts_with_all = ["sample", "seed"])]
    all: bool,
    /// How many records to recompute [default: 64]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,
    /// Any text, such as a published hash; the same text chooses the same sample [default: 0]
    #[arg(long, value_name = "TEXT", allow_negative_numbers = true)]
    seed: Option<String>,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    long: LongAudit,
}

#[derive(Args)]
#[command(next_help_heading = "Long audits")]
struct LongAudit {
    /// Save what is recomputed in this new file, so that the same command can resume the audit
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Audit only share I of K, where I starts at 0, or a range of shares such as 3-5/12
    #[arg(long, value_name = "I/K", allow_hyphen_values = true)]
    shard: Option<ShardRange>,
    /// Stop after this long, such as 90m, report what was checked, and exit with status 3
    #[arg(long, value_name = "TIME", value_parser = parse_duration, allow_hyphen_values = true)]
    time_limit: Option<Duration>,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    let stop = Stop::after(arguments.long.time_limit);
    let ledger = arguments.read().map_err(|it| reported(it, output))?;
    let (scope, seed) = arguments.scope(&ledger);
    let audit =
        arguments.audit(&ledger, scope, &stop, output).map_err(|it| reported(it, output))?;
    let fault = fault(&ledger, &audit);
    let shards = arguments.long.shard;
    let report = Report { ledger: &ledger, audit: &audit, fault: fault.as_ref(), seed, shards };
    let printed = report.print(output);
    // The verdict comes first, since a closed pipe must not turn a failure into a quiet success.
    if audit.unchecked > 0 {
        let next = match arguments.long.checkpoint {
            Some(_) => "the same command resumes",
            None => "nothing is saved without --checkpoint FILE",
        };
        let found = fault.as_ref().and_then(Failure::cause).map(|cause| format!("{cause}, and "));
        let (found, left) = (found.unwrap_or_default(), audit.unchecked);
        return Err(stop.failure(&format!("{found}{left} records are still to be checked; {next}")));
    }
    fault.map_or(printed.map_err(Failure::from), Err)
}

impl Arguments {
    fn read(&self) -> Result<Ledger, Failure> {
        let mut files = checkpoints::expand(&self.files)?;
        // When an audit is resumed, a pattern may take in its own checkpoint.
        if let Some(own) = &self.long.checkpoint {
            files.retain(|file| !checkpoints::is_same(file, own));
            if files.is_empty() {
                let cause = "is the file to be audited; give the audit a new file to save in";
                return Err(Failure::Input(format!("{} {cause}", own.display())));
            }
        }
        let ledger = Ledger::read_with_conflicts(files)?;
        if ledger.missing() == ledger.blocks() && ledger.blocks() > 0 {
            return Err(Failure::Work("there is no record to audit yet".into()));
        }
        Ok(ledger)
    }

    /// The blocks to check, and the seed if they are a sample.
    fn scope(&self, ledger: &Ledger) -> (AuditScope, Option<&str>) {
        let is_left_open = self.sample.is_none() && self.seed.is_none();
        let (scope, seed) = if self.all {
            (AuditScope::ALL, None)
        } else if is_left_open && ledger.conflicts().next().is_some() {
            (AuditScope::CONFLICTS, None)
        } else {
            let seed = self.seed.as_deref().unwrap_or(DEFAULT_SEED);
            (AuditScope::sample(self.sample.unwrap_or(DEFAULT_SAMPLE), seed), Some(seed))
        };
        (scope.within(self.long.shard.unwrap_or(ShardRange::WHOLE)), seed)
    }

    fn audit(
        &self,
        ledger: &Ledger,
        scope: AuditScope,
        stop: &Stop,
        output: Output,
    ) -> Result<Audit, Failure> {
        let plan = ledger.plan();
        let counter = self.machine.counter()?.following(plan);
        let counter = self.machine.devices.equip_for(&counter, plan, output)?;
        stop.catch_signals()?;
        let path = self.long.checkpoint.as_ref();
        let open = |path: &PathBuf| saving::open(&counter, path, plan.problem(), stop);
        let mut checkpoint = path.map(open).transpose()?;
        if scope != AuditScope::CONFLICTS {
            offer_full_speed(&counter, ledger, output);
        }
        let mut reporter = Reporter::new(ledger.n(), output);
        let audit = counter.audit_scope(ledger, scope, checkpoint.as_mut(), |progress| {
            reporter.show(progress);
            stop.check()
        });
        reporter.finish(None);
        Ok(audit?)
    }
}

/// Says so if the audit is about to use a slower kernel than it could.
fn offer_full_speed(counter: &Counter, ledger: &Ledger, output: Output) {
    let fastest = counter.kernel();
    let other = counter.kernel_to_audit(fastest);
    if ![fastest, Kernel::Gpu].contains(&other) && ledger.has_records_by(fastest) {
        output.aside(&format!(
            "records by {fastest} are recomputed with the slower {other} kernel. `--kernel \
             {fastest}` audits at full speed: {SAME_KERNEL_PROVES}"
        ));
    }
}

/// What is wrong with the files, as far as this audit can tell.
fn fault(ledger: &Ledger, audit: &Audit) -> Option<Failure> {
    let wrong = audit.mismatches.chunk_by(|a, b| a.block == b.block).count();
    if wrong > 0 {
        Some(Failure::Work(format!("{wrong} of {} records differ", audit.checked)))
    } else if let Some(conflict) = ledger.conflicts().next() {
        let block = conflict.block;
        Some(Failure::Work(format!(
            "the files disagree about block {block}, which was not checked"
        )))
    } else {
        checked_answer(ledger).err()
    }
}
