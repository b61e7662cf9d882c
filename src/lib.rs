//! Counts the solutions of the n-queens problem, on all cores and with the widest vectors that the
//! CPU has.
//!
//! ```
//! assert_eq!(queencount::count(12)?, 14_200);
//! # Ok::<(), queencount::Error>(())
//! ```
//!
//! A [`Counter`] chooses the [`Method`], the [`Kernel`], the threads and any [`Gpu`], and reports
//! [`Progress`]. A long count is saved in a [`Checkpoint`], whole or as one [`Shard`], and a
//! [`Ledger`] adds up checkpoints. The library prints nothing; with `default-features = false` it
//! builds without the command's dependencies.
//!
//! A [`Board`], with or without given queens and blocked squares, lists and finds each
//! [`Solution`]. A [`Placement`] is read from text, and checked.

mod backtrack;
mod board;
mod catalog;
mod checkpoint;
mod error;
mod names;
mod plan;
mod run;
mod simd;
mod split;

pub use backtrack::search::{MAX_FIRST_N, Solutions, UniqueSolutions};
pub use board::text::{Form, Format, MAX_GRID_N, MAX_SHEET_BOARDS, Placements, SolutionWriter};
pub use board::{
    Board, BoardError, Conflict, Line, MAX_BOARD_N, MAX_PLACEMENT_N, Numbering, Placement,
    Solution, Square,
};
pub use catalog::PlanName;
pub use checkpoint::{BlockConflict, Checkpoint, Claim, Gap, Ledger, Run, SourceFile};
pub use error::{Error, MAX_N};
pub use names::UnknownName;
pub use plan::{Answer, Classes, Method, Problem, Question, Shard, ShardRange};
pub use run::audit::{Audit, AuditScope, Mismatch};
pub use run::counter::{Count, Counter};
pub use run::estimate::Estimate;
pub use run::published::{Published, Sequence};
pub use run::scheduler::Progress;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use run::workload as load;
pub use simd::Kernel;
pub use split::cuda::Gpu;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;

/// The number of ways to put `n` queens on a board of `n` by `n` so that none attacks another.
///
/// # Errors
/// As [`Counter::count`].
pub fn count(n: u32) -> Result<u128, Error> {
    Counter::new().count(n).map(|count| count.total)
}

/// The number of solutions up to rotation and reflection.
///
/// ```
/// assert_eq!(queencount::count_unique(8), Ok(12));
/// ```
///
/// # Errors
/// As [`Counter::count_classes`].
pub fn count_unique(n: u32) -> Result<u128, BoardError> {
    Counter::new().count_classes(n)
}
