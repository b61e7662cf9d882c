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

#![deny(missing_docs)]

mod checkpoint;
mod run;

pub use checkpoint::*;
pub use queencount_board::*;
pub use queencount_core::{
    Answer, Classes, Method, Plan, PlanName, Problem, Published, Question, Sequence, Shard,
    ShardRange, Subtotal, Version, Worker,
};
pub use queencount_simd::Kernel;
pub use queencount_simd::names::UnknownName;
pub use run::audit::*;
pub use run::counter::*;
pub use run::estimate::*;
pub use run::gpu::Gpu;
pub use run::scheduler::Progress;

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
pub fn count_unique(n: u32) -> Result<u128, Error> {
    Counter::new().count_classes(n)
}
