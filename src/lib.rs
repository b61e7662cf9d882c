//! Counts the solutions of the n-queens problem, on all cores and with the widest vectors that the
//! CPU has.
//!
//! ```
//! assert_eq!(queencount::count(12)?, 14_200);
//! # Ok::<(), queencount::Error>(())
//! ```
//!
//! | To do this | Start here |
//! | --- | --- |
//! | Choose the [`Method`], the [`Kernel`], the threads or a [`Gpu`], and watch the [`Progress`] | [`Counter`] |
//! | Count with given queens and blocked squares, by column, by square or by class | [`Problem`] |
//! | Save a long count as it goes, whole or as one [`Shard`] | [`Checkpoint`] |
//! | Add up checkpoints | [`Ledger`] |
//! | Compare with published values | [`Sequence`] |
//! | List, find and draw solutions | [`Board`] |
//! | Read a placement from text, and check it | [`Placement`] |
//!
//! The library prints nothing. With `default-features = false`, it builds without the dependencies
//! that only the command needs.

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

#[cfg(doctest)]
#[doc = include_str!("../docs/counting.md")]
struct CountingExamples;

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
