//! What `merge` and `audit` both report about the files that they read.

use queencount::{
    Answer, BlockConflict, Ledger, Method, Published, Question, Run, SourceFile, Square,
};
use serde::Serialize;

use crate::cli::failure::Failure;
use crate::cli::output::{Output, Text, json_result};
use crate::cli::published;

/// The JSON fields that name the count, its files and its runs.
#[derive(Serialize)]
pub(crate) struct Evidence<'a> {
    n: u32,
    method: Text<Method>,
    plan: u32,
    question: Text<Question>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    queens: Vec<[u32; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    blocked: Vec<[u32; 2]>,
    blocks: Text<u64>,
    missing: Text<u64>,
    work_done: f64,
    confirmations: Text<u64>,
    conflicts: Vec<ConflictFields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    published: Option<Text<u128>>,
    version: &'static str,
    files: &'a [SourceFile],
    runs: Vec<&'a Run>,
}

#[derive(Serialize)]
struct ConflictFields {
    block: Text<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<u32>,
    records: Vec<ClaimFields>,
}

#[derive(Serialize)]
struct ClaimFields {
    file: String,
    subtotal: Text<u128>,
}

impl<'a> Evidence<'a> {
    pub(crate) fn of(ledger: &'a Ledger) -> Self {
        let (plan, problem) = (ledger.plan(), ledger.plan().problem());
        let pair = |square: Square| [square.row, square.column];
        let conflict = |BlockConflict { block, column, claims, .. }| {
            let claims = claims.iter().map(|claim: &queencount::Claim| ClaimFields {
                file: claim.file.display().to_string(),
                subtotal: Text(claim.subtotal),
            });
            ConflictFields { block: Text(block), column, records: claims.collect() }
        };
        Self {
            n: ledger.n(),
            method: Text(plan.method()),
            plan: plan.version().number(),
            question: Text(problem.question()),
            queens: problem.board().queens().iter().copied().map(pair).collect(),
            blocked: problem.board().blocked().map(pair).collect(),
            blocks: Text(ledger.blocks()),
            missing: Text(ledger.missing()),
            work_done: ledger.work_done(),
            confirmations: Text(ledger.confirmations()),
            conflicts: ledger.conflicts().map(conflict).collect(),
            published: problem.published_total().map(|Published { count, .. }| Text(count)),
            version: env!("CARGO_PKG_VERSION"),
            files: ledger.files(),
            runs: ledger.runs(),
        }
    }
}

/// The total and the answer, once every block has one subtotal. Fails if they are not the
/// published ones, or if the sums contradict each other.
pub(crate) fn checked_answer(ledger: &Ledger) -> Result<Option<(u128, Answer)>, Failure> {
    let Some((total, answer)) = ledger.total().zip(ledger.answer()?) else { return Ok(None) };
    published::check_answer(ledger.plan().problem(), total, &answer)?;
    Ok(Some((total, answer)))
}

/// The report of a command that could not get as far as a finding.
#[derive(Serialize)]
struct ErrorFields<'a> {
    outcome: &'static str,
    error: &'a str,
}

/// Passes `failure` on, and with `--json` also reports it on standard output.
pub(crate) fn reported(failure: Failure, output: Output) -> Failure {
    if let Some(error) = failure.cause().filter(|_| output.json) {
        // The failure at hand says more than one to print it would.
        let _ = json_result(&ErrorFields { outcome: "error", error });
    }
    failure
}

/// A share from 0 to 1 in percent. It is rounded down, so that 100% means all.
pub(crate) fn percent(share: f64, decimals: i32) -> String {
    let scale = 10_f64.powi(decimals);
    let steps = (share * 100.0 * scale).floor();
    format!("{}%", if share < 1.0 { steps.min(100.0 * scale - 1.0) } else { steps } / scale)
}
