//! Prints what an audit found, and how to mend the files that are wrong.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use queencount::{Audit, Kernel, Ledger, Mismatch, ShardRange};
use serde::Serialize;

use crate::cli::failure::Failure;
use crate::cli::output::evidence::{Evidence, percent};
use crate::cli::output::{Output, Text, json_result, remark, result, shell, visible};

pub(super) const SAME_KERNEL_PROVES: &str = "the same kernel catches altered records and faults of \
     the machine that counted, but not an error in that kernel's own code";

/// A file with more wrong records than this is better counted again than mended.
const MOST_RECORDS_MENDED: usize = 100;

pub(super) struct Report<'a> {
    pub(super) ledger: &'a Ledger,
    pub(super) audit: &'a Audit,
    pub(super) fault: Option<&'a Failure>,
    pub(super) seed: Option<&'a str>,
    pub(super) shards: Option<ShardRange>,
}

#[derive(Serialize)]
struct AuditFields<'a> {
    outcome: &'static str,
    passed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
    checked: Text<u64>,
    unchecked: Text<u64>,
    resumed: Text<u64>,
    share: f64,
    kernels: Vec<Text<Kernel>>,
    by_same_kernel: Text<u64>,
    mismatches: Vec<MismatchFields>,
    seed: Option<&'a str>,
    shard: Option<Text<ShardRange>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    recorded_count: Option<Text<u128>>,
    #[serde(flatten)]
    evidence: Evidence<'a>,
    checked_blocks: Vec<Text<u64>>,
}

#[derive(Serialize)]
struct MismatchFields {
    block: Text<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<u32>,
    recorded: Text<u128>,
    computed: Text<u128>,
    file: String,
}

impl Report<'_> {
    pub(super) fn print(&self, output: Output) -> io::Result<()> {
        let printed = if output.json { json_result(&self.fields()) } else { self.print_text() };
        if self.audit.by_same_kernel > 0 {
            output.aside(SAME_KERNEL_PROVES);
        }
        self.advise_mending();
        printed
    }

    fn is_stopped(&self) -> bool {
        self.audit.unchecked > 0
    }

    /// The share of the whole count's blocks that was checked.
    fn share(&self) -> f64 {
        match self.ledger.blocks() {
            0 => 1.0,
            blocks => self.audit.checked as f64 / blocks as f64,
        }
    }

    fn path(&self, file: usize) -> &Path {
        &self.ledger.files()[file].path
    }

    fn print_text(&self) -> io::Result<()> {
        let Self { ledger, audit, .. } = self;
        for &Mismatch { block, column, recorded, computed, file, .. } in &audit.mismatches {
            let column = column.map_or(String::new(), |column| format!(" in column {column}"));
            let file = visible(&self.path(file).to_string_lossy());
            result(format_args!(
                "block {block} differs: recorded {recorded}, computed {computed}{column}, so {file} \
                 is wrong"
            ))?;
        }
        let verdict = match self.fault {
            Some(_) => "FAILED",
            None if self.is_stopped() => "stopped",
            None => "passed",
        };
        let (records, share) = (ledger.blocks() - ledger.missing(), percent(self.share(), 4));
        let mut line = format!(
            "{verdict}: recomputed {} of {records} records, {share} of the count",
            audit.checked
        );
        let kernels: Vec<String> = audit.kernels.iter().map(Kernel::to_string).collect();
        if !kernels.is_empty() {
            line += &format!(", with {}", kernels.join(" and "));
        }
        if audit.by_same_kernel > 0 {
            line += &format!(" ({} by the same kernel that made them)", audit.by_same_kernel);
        }
        if audit.resumed > 0 {
            line += &format!("; {} of them in earlier runs of this audit", audit.resumed);
        }
        result(line)
    }

    fn advise_mending(&self) {
        let mut by_file: BTreeMap<usize, Vec<&Mismatch>> = BTreeMap::new();
        self.audit.mismatches.iter().for_each(|it| by_file.entry(it.file).or_default().push(it));
        for (&file, wrong) in &by_file {
            let (path, count) = (self.path(file), wrong.len());
            let name = path.display();
            if count > MOST_RECORDS_MENDED {
                remark(&format!("{name} has {count} wrong records: leave it out of the merge"));
                continue;
            }
            let advice = format!("to mend {name}, delete the line of each wrong record");
            match deleting_command(path, wrong) {
                Some(command) => {
                    remark(&format!("{advice}:"));
                    remark(&format!("  {command}"));
                }
                None => remark(&format!("{advice}, which begins with the number of its block")),
            }
        }
        if !by_file.is_empty() {
            remark("a merge then says how to compute any block that is missing");
        }
    }

    fn fields(&self) -> AuditFields<'_> {
        let &Self { ledger, audit, fault, seed, shards } = self;
        let mismatch = |it: &Mismatch| MismatchFields {
            block: Text(it.block),
            column: it.column,
            recorded: Text(it.recorded),
            computed: Text(it.computed),
            file: self.path(it.file).display().to_string(),
        };
        AuditFields {
            outcome: match fault {
                _ if self.is_stopped() => "stopped",
                Some(_) => "failed",
                None => "passed",
            },
            passed: fault.is_none() && !self.is_stopped(),
            error: fault.and_then(Failure::cause),
            checked: Text(audit.checked),
            unchecked: Text(audit.unchecked),
            resumed: Text(audit.resumed),
            share: self.share(),
            kernels: audit.kernels.iter().copied().map(Text).collect(),
            by_same_kernel: Text(audit.by_same_kernel),
            mismatches: audit.mismatches.iter().map(mismatch).collect(),
            seed,
            shard: shards.map(Text),
            recorded_count: ledger.total().map(Text),
            evidence: Evidence::of(ledger),
            checked_blocks: audit.checked_blocks.iter().copied().map(Text).collect(),
        }
    }
}

/// A command that deletes the `wrong` records from `file`, and keeps the old file as a backup.
fn deleting_command(file: &Path, wrong: &[&Mismatch]) -> Option<String> {
    let script = |it: &&Mismatch| match it.column {
        None => format!(" -e '/^{} {}[ :]/d'", it.block, it.recorded),
        Some(_) => format!(" -e '/^{} /d'", it.block),
    };
    let (scripts, file) = (wrong.iter().map(script).collect::<String>(), shell::file(file)?);
    cfg!(unix).then(|| format!("sed -i.bak{scripts} {file}"))
}
