//! What a ledger amounts to, as plain data.

use serde::Serialize;

use super::conflict::BlockConflict;
use super::gap::ShardState;
use super::ledger::{Ledger, SourceFile};
use super::run::Run;
use crate::published::check_answer;
use crate::text::Text;
use queencount_board::{Error, Square};
use queencount_core::{Answer, Method, Question};

/// What the records of a [`Ledger`] add up to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// Every block has one subtotal, and the answer has passed [`check_answer`].
    Complete {
        /// As [`Count::total`](crate::Count::total).
        total: u128,
        /// The answer to the question that the files were made for.
        answer: Answer,
        /// How the answer differs from an unconfirmed value, if it does.
        warning: Option<String>,
    },
    /// Blocks are missing.
    Incomplete,
    /// The records of some block disagree.
    Conflict,
    /// Every block is there, but the answer cannot be right.
    Wrong(Error),
}

/// Describes a count and its files. It serialises as the fields that `merge --json` and
/// `audit --json` have in common.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The size of the board.
    pub n: u32,
    /// The method.
    pub method: Text<Method>,
    /// The version of the plan.
    pub plan: u32,
    /// The question.
    pub question: Text<Question>,
    /// The row and the column of each given queen.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub queens: Vec<[u32; 2]>,
    /// The row and the column of each blocked square.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blocked: Vec<[u32; 2]>,
    /// See [`Ledger::blocks`].
    pub blocks: Text<u64>,
    /// See [`Ledger::missing`].
    pub missing: Text<u64>,
    /// See [`Ledger::work_done`].
    pub work_done: f64,
    /// See [`Ledger::confirmations`].
    pub confirmations: Text<u64>,
    /// See [`Ledger::conflicts`].
    pub conflicts: Vec<BlockConflict>,
    /// See [`Ledger::begun_shards`].
    pub shards: Vec<ShardState>,
    /// The published total, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub published: Option<Text<u128>>,
    /// The version of queencount that made this summary.
    pub version: &'static str,
    /// See [`Ledger::files`].
    pub files: Vec<SourceFile>,
    /// See [`Ledger::runs`].
    pub runs: Vec<Run>,
}

impl Ledger {
    /// Adds up the records, and holds the answer to the published values.
    pub fn finding(&self) -> Finding {
        let Some(sums) = self.sums() else {
            let has_conflict = self.conflicts().next().is_some();
            return if has_conflict { Finding::Conflict } else { Finding::Incomplete };
        };
        let checked = sums.answer().and_then(|answer| {
            let warning = check_answer(self.plan().problem(), sums.total(), &answer)?;
            Ok(Finding::Complete { total: sums.total(), answer, warning })
        });
        checked.unwrap_or_else(Finding::Wrong)
    }

    /// Describes the count and its files.
    pub fn summary(&self) -> Summary {
        let (plan, problem) = (self.plan(), self.plan().problem());
        let board = problem.constraints();
        let pair = |square: Square| [square.row, square.column];
        Summary {
            n: problem.size(),
            method: Text(plan.method()),
            plan: plan.version().number(),
            question: Text(problem.question()),
            queens: board.iter().flat_map(|it| it.queens()).copied().map(pair).collect(),
            blocked: board.iter().flat_map(|it| it.blocked()).map(pair).collect(),
            blocks: Text(self.blocks()),
            missing: Text(self.missing()),
            work_done: self.work_done(),
            confirmations: Text(self.confirmations()),
            conflicts: self.conflicts().collect(),
            shards: self.begun_shards(),
            published: problem.published_total().map(|published| Text(published.count)),
            version: env!("CARGO_PKG_VERSION"),
            files: self.files().into(),
            runs: self.runs().into_iter().cloned().collect(),
        }
    }
}
