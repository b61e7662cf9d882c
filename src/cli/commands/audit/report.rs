//! Prints what an audit found, and how to go on if it found a wrong record.

use std::io;
use std::path::Path;

use queencount::{Audit, AuditReport, Mismatch, ShardState, Summary, Text};

use crate::cli::args::checkpoints;
use crate::cli::output::evidence::percent;
use crate::cli::output::{remark, result, shell, visible};

/// More shards than this would hide the verdict. `--json` has them all.
const MOST_SHARDS_NAMED: usize = 10;

pub(super) fn print(report: &AuditReport) -> io::Result<()> {
    for Mismatch { block, column, recorded, computed, file, .. } in &report.mismatches {
        let column = column.map_or(String::new(), |column| format!(" in column {column}"));
        result(format_args!(
            "block {} differs: recorded {}, computed {}{column}, so {} is wrong",
            block.0,
            recorded.0,
            computed.0,
            visible(file)
        ))?;
    }
    let summary = &report.summary;
    let mut line = format!(
        "{}: recomputed {} of {} records, {} of the count",
        if report.error.is_some() { "FAILED" } else { report.outcome },
        report.checked.0,
        summary.blocks.0 - summary.missing.0,
        percent(report.share, 4)
    );
    let kernels: Vec<String> = report.kernels.iter().map(|Text(it)| it.to_string()).collect();
    if !kernels.is_empty() {
        line += &format!(", with {}", kernels.join(" and "));
    }
    if report.by_same_kernel.0 > 0 {
        line += &format!(" ({} by the same kernel that made them)", report.by_same_kernel.0);
    }
    if report.resumed.0 > 0 {
        line += &format!("; {} of them in earlier runs of this audit", report.resumed.0);
    }
    if let Some(seed) = &report.seed {
        line += &format!("; seed {}", visible(seed));
    }
    result(format_args!("{line}; {}", completeness(summary)))
}

/// Says whether the files hold all that they were begun for.
fn completeness(summary: &Summary) -> String {
    let lacks = |it: &ShardState| {
        format!("shard {} is incomplete, with {} blocks missing", it.shard.0, it.missing.0)
    };
    let mut gaps: Vec<String> =
        summary.shards.iter().filter(|it| !it.complete).map(lacks).collect();
    if gaps.len() > MOST_SHARDS_NAMED {
        let more = gaps.split_off(MOST_SHARDS_NAMED).len();
        gaps.push(format!("so are {more} more"));
    }
    match (summary.missing.0, &summary.shards[..]) {
        (0, _) => "the count is complete".into(),
        (missing, []) => format!("the count is incomplete, with {missing} blocks missing"),
        _ if !gaps.is_empty() => gaps.join("; "),
        (_, [only]) => format!("shard {} is complete", only.shard.0),
        (_, all) => format!("the {} shards of these files are complete", all.len()),
    }
}

/// Shows this audit's command with `--repair`. It needs `drawn_seed` to find the same records.
pub(super) fn advise_repair(audit: &Audit, drawn_seed: Option<&str>) {
    let advice = "one wrong record discredits its whole run, so do not merge or resume these files";
    let seed = drawn_seed.map_or(String::new(), |seed| format!(" --seed {seed}"));
    match repairing_command(audit, &seed) {
        Some(command) => {
            remark(&format!("{advice}; this writes a checkpoint without such runs:"));
            remark(&format!("  {command}"));
        }
        None => remark(&format!("{advice}; audit them again with{seed} --repair OUT")),
    }
}

/// There is none if it would not work as it is printed.
fn repairing_command(audit: &Audit, seed: &str) -> Option<String> {
    audit.ledger().files().iter().try_for_each(|file| shell::file(&file.path).map(drop))?;
    let stem = format!("repaired-{}", audit.ledger().plan().problem().size());
    let repaired = shell::path(&checkpoints::unused_name(Path::new(""), &stem))?;
    let arguments = std::env::args_os().skip(1).skip_while(|word| word != "audit").skip(1);
    let words: Vec<String> =
        arguments.map(|it| shell::word(it.to_str()?)).collect::<Option<_>>()?;
    Some(format!("queencount audit{seed} --repair {repaired} {}", words.join(" ")))
}
