//! `queencount audit`

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;
use queencount::{Audit, Kernel, Ledger, Mismatch};
use serde_json::{Value, json};

use crate::cli::args::machine::Machine;
use crate::cli::failure::Failure;
use crate::cli::output::progress::Reporter;
use crate::cli::output::{Output, result};
use crate::cli::published;

#[derive(Args)]
pub(crate) struct Arguments {
    /// Checkpoints of one count
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Recompute every record
    #[arg(long, conflicts_with_all = ["sample", "seed"])]
    all: bool,
    /// How many records to recompute
    #[arg(long, value_name = "K", default_value_t = 64, allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    sample: u64,
    /// Chooses the sample
    #[arg(long, value_name = "S", default_value_t = 0, allow_negative_numbers = true)]
    seed: u64,
    #[command(flatten)]
    machine: Machine,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    let counter = arguments.machine.counter()?;
    let ledger = Ledger::read(&arguments.files)?;
    let counter = arguments.machine.devices.equip_for(&counter, ledger.plan(), output)?;
    let sample = if arguments.all { u64::MAX } else { arguments.sample };
    let mut reporter = Reporter::new(ledger.n(), output);
    let audit = counter.audit(&ledger, sample, arguments.seed, |progress| {
        reporter.show(progress);
        ControlFlow::Continue(())
    })?;
    reporter.finish(None);
    if audit.checked == 0 && ledger.missing() > 0 {
        return Err(Failure::Work("there is no record to audit yet".into()));
    }
    let verdict = match (audit.mismatches.len(), ledger.total()) {
        (0, Some(total)) => {
            published::check(ledger.n(), total, ledger.plan().problem().published_total())
        }
        (0, None) => Ok(()),
        (wrong, _) => Err(Failure::Work(format!("{wrong} of {} records differ", audit.checked))),
    };
    let printed = if output.json {
        result(as_json(&ledger, &audit, verdict.is_ok()))
    } else {
        print_plain(&ledger, &audit, verdict.is_ok())
    };
    // A closed pipe must not turn a failed audit into a quiet success.
    verdict.and(printed.map_err(Failure::from))
}

fn kernels(audit: &Audit) -> Vec<String> {
    audit.kernels.iter().map(Kernel::to_string).collect()
}

/// Of the whole count's blocks.
fn share(ledger: &Ledger, audit: &Audit) -> f64 {
    if ledger.blocks() == 0 { 1.0 } else { audit.checked as f64 / ledger.blocks() as f64 }
}

fn print_plain(ledger: &Ledger, audit: &Audit, passed: bool) -> std::io::Result<()> {
    for Mismatch { block, recorded, computed, .. } in &audit.mismatches {
        result(format_args!("block {block} differs: recorded {recorded}, computed {computed}"))?;
    }
    // Rounded down, so that 100% means all.
    let percent = (share(ledger, audit) * 1e6).floor() / 1e4;
    let mut line = format!(
        "{}: recomputed {} of {} records, {percent}% of the count",
        if passed { "passed" } else { "FAILED" },
        audit.checked,
        ledger.blocks() - ledger.missing(),
    );
    if audit.checked > 0 {
        line += &format!(", with {}", kernels(audit).join(" and "));
    }
    if audit.by_same_kernel > 0 {
        line += &format!(" ({} by the same kernel that made them)", audit.by_same_kernel);
    }
    result(line)
}

fn as_json(ledger: &Ledger, audit: &Audit, passed: bool) -> Value {
    let mismatch = |it: &Mismatch| {
        let (recorded, computed) = (it.recorded.to_string(), it.computed.to_string());
        json!({"block": it.block.to_string(), "recorded": recorded, "computed": computed})
    };
    json!({
        "n": ledger.n(),
        "method": ledger.method().to_string(),
        "passed": passed,
        "checked": audit.checked.to_string(),
        "blocks": ledger.blocks().to_string(),
        "missing": ledger.missing().to_string(),
        "share": share(ledger, audit),
        "kernels": kernels(audit),
        "by_same_kernel": audit.by_same_kernel.to_string(),
        "mismatches": audit.mismatches.iter().map(mismatch).collect::<Value>(),
    })
}
