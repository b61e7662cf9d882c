//! `queencount audit`

mod report;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use queencount::{Audit, AuditReport, AuditScope, Backend, Checkpoint, Counter, Ledger, Shard};

use crate::cli::args::checkpoints;
use crate::cli::args::machine::Machine;
use crate::cli::failure::Failure;
use crate::cli::output::evidence::reported;
use crate::cli::output::progress::Reporter;
use crate::cli::output::{Output, json_result, remark, warn};
use crate::cli::saving;
use crate::cli::stop::{Stop, parse_duration, survive_file_size_limit};

const SAME_KERNEL_PROVES: &str = "the same kernel catches altered records and faults of the \
     machine that counted, but not an error in that kernel's own code";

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
    /// Any text, such as a published hash; the same text chooses the same sample [default: a fresh one]
    #[arg(long, value_name = "TEXT", allow_negative_numbers = true)]
    seed: Option<String>,
    /// Write a new checkpoint without the records that the audit discredits
    ///
    /// One wrong record discredits its whole run, so each run gets a sample of its own. The files
    /// that are audited stay as they are.
    #[arg(long, value_name = "OUT")]
    repair: Option<PathBuf>,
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
    shard: Option<Shard>,
    /// Stop after this long, such as 90m, report what was checked, and exit with status 3
    #[arg(long, value_name = "TIME", value_parser = parse_duration, allow_hyphen_values = true)]
    time_limit: Option<Duration>,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    let stop = Stop::after(arguments.long.time_limit);
    let audit = arguments.audit(&stop, output).map_err(|it| reported(it, output))?;
    let report = audit.report();
    let printed = if output.json { json_result(&report) } else { report::print(&report) };
    if report.by_same_kernel.0 > 0 {
        output.aside(SAME_KERNEL_PROVES);
    }
    warn(report.warning.clone());
    if report.unchecked.0 > 0 {
        return Err(stop.failure(&arguments.what_is_left(&report)));
    }
    match &arguments.repair {
        Some(path) => repair(&audit, path, arguments.all).inspect_err(|_| {
            report.error.iter().for_each(|error| remark(&format!("error: {error}")));
        })?,
        None if report.mismatches.is_empty() => {}
        None => report::advise_repair(&audit, audit.seed().filter(|_| arguments.seed.is_none())),
    }
    match report.error {
        Some(error) => Err(Failure::Work(error)),
        None => printed.map_err(|cause| Failure::from(cause).in_verdict()),
    }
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
        Ok(Ledger::read(files)?)
    }

    fn audit(&self, stop: &Stop, output: Output) -> Result<Audit, Failure> {
        let ledger = self.read()?;
        let plan = ledger.plan().clone();
        let counter = self.machine.counter()?.following(&plan);
        let counter = self.machine.devices.equip_for(&counter, &plan, output)?;
        stop.catch_signals()?;
        let open = |path: &PathBuf| saving::open(stop, || ledger.open_checkpoint(path));
        let checkpoint = self.long.checkpoint.as_ref().map(open).transpose()?;
        self.repair.iter().try_for_each(Checkpoint::must_be_new)?;
        let (seed, shard, of_each_run) =
            (self.seed.clone(), self.long.shard, self.repair.is_some());
        let scope = AuditScope { all: self.all, sample: self.sample, seed, shard, of_each_run };
        let mut audit = Audit::begin(ledger, scope, checkpoint)?;
        if self.all || audit.seed().is_some() {
            offer_full_speed(&counter, &audit, output);
        }
        let mut reporter = Reporter::new(plan.problem().size(), output);
        counter.audit(&mut audit, |progress| {
            reporter.show(progress);
            stop.check()
        })?;
        Ok(audit)
    }

    fn what_is_left(&self, report: &AuditReport) -> String {
        let found = report.error.as_ref().map_or(String::new(), |error| format!("{error}, and "));
        let next = match self.long.checkpoint {
            Some(_) => "the same command resumes",
            None => "nothing is saved without --checkpoint FILE",
        };
        let repair = self.repair.as_ref().map_or("", |_| ", and --repair writes only at the end");
        format!("{found}{} records are still to be checked; {next}{repair}", report.unchecked.0)
    }
}

fn repair(audit: &Audit, path: &Path, is_of_all: bool) -> Result<(), Failure> {
    survive_file_size_limit()?;
    let repaired = audit.repair(path)?;
    let dropped = audit.ledger().recorded() - repaired.ledger().recorded();
    remark(&format!(
        "{}, and lacks {dropped} that were discredited; from now on use it in place of the audited \
         files",
        saving::holdings(&repaired)
    ));
    if dropped > 0 && repaired.ledger().recorded() > 0 && !is_of_all {
        remark("a sample can miss a run with few wrong records: audit --all finds every one");
    }
    Ok(())
}

/// Says so if the audit is about to use a slower kernel than it could.
fn offer_full_speed(counter: &Counter, audit: &Audit, output: Output) {
    let fastest = counter.backend();
    let other = counter.other_than(fastest).backend();
    let is_slower = ![fastest, Backend::Gpu].contains(&other) && counter.gpus().is_empty();
    if is_slower && audit.unchecked().any(|block| audit.is_made_by(block, fastest)) {
        output.aside(&format!(
            "records by {fastest} are recomputed with the slower {other} kernel. `--kernel \
             {fastest}` audits at full speed: {SAME_KERNEL_PROVES}"
        ));
    }
}
