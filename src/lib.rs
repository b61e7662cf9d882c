//! Counts the solutions of the n-queens problem, on all cores and with the widest vectors that the
//! CPU has.
//!
//! ```
//! assert_eq!(queencount::count(12)?, 14_200);
//! # Ok::<(), queencount::Error>(())
//! ```
//!
//! Underneath, a [`Problem`] is divided by a [`Plan`] into numbered blocks, and a [`Worker`] turns
//! each block into a [`Subtotal`]. Threads, checkpoints, shards and audits are only other ways to
//! drive these lines:
//!
//! ```
//! use queencount::{Answer, Kernel, Plan, Problem, Question};
//!
//! let problem = Problem::plain(12, Question::Total)?;
//! let plan = Plan::for_problem(&problem)?;
//! let mut worker = plan.worker(Kernel::best())?;
//! let subtotals = plan.blocks().map(|block| worker.subtotal(block));
//! assert_eq!(plan.answer(subtotals)?, Answer::Total(14_200));
//! # Ok::<(), queencount::Error>(())
//! ```
//!
//! | To do this | Start here |
//! | --- | --- |
//! | Choose the [`Method`], the [`Kernel`], the threads or a [`Gpu`], and watch the [`Progress`] | [`Counter`] |
//! | Count with given queens and blocked squares, by column, by square or by class | [`Problem`] |
//! | Save a long count as it goes, whole or as one [`Shard`] | [`Checkpoint`] |
//! | Compute the [`Remaining`] blocks on other machines | [`Counter::compute`] |
//! | Add up checkpoints | [`Ledger`] |
//! | Recompute what they hold | [`Audit`] |
//! | Compare with published values | [`check_answer`], [`Sequence`] |
//! | Estimate a count up to n = 1000, or draw solutions at random | [`Survey`], [`Counter::random_solutions`] |
//! | List, find and draw solutions | [`Board`] |
//! | Read a placement from text, and check it | [`Placement`] |
//!
//! The library prints nothing. With `default-features = false`, it builds without the dependencies
//! that only the command needs, and without the feature `cuda`, which GPUs need.

#![deny(missing_docs)]

mod backend;
mod checkpoint;
mod published;
mod run;
mod text;

pub use backend::Backend;
pub use checkpoint::*;
pub use published::check_answer;
pub use queencount_board::*;
pub use queencount_core::{
    Answer, Classes, Method, Plan, PlanName, Problem, Published, Question, Sequence, Shard,
    Subtotal, Units, Version, Worker,
};
pub use queencount_simd::Kernel;
pub use queencount_simd::names::UnknownName;
pub use run::audit::*;
pub use run::checks::Checks;
pub use run::counter::*;
pub use run::estimate::*;
pub use run::gpu::Gpu;
pub use run::remaining::Remaining;
pub use run::scheduler::Progress;
pub use text::Text;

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
/// As [`Counter::count`].
pub fn count_unique(n: u32) -> Result<u128, Error> {
    let (counter, problem) = (Counter::new(), Problem::plain(n, Question::Total)?);
    let total = counter.solve(&problem)?.total;
    Ok(counter.classes(&problem, total, |_| std::ops::ControlFlow::Continue(()))?.unique())
}
