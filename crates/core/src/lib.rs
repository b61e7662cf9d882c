//! The core of queencount. It goes from a problem to a plan, to the subtotal of each block, and to
//! an answer. It has no clock, no threads, no files and no GPU, so it also runs as WebAssembly.
//!
//! ```
//! use queencount_core::{Answer, Kernel, Plan, Problem, Question};
//!
//! let problem = Problem::plain(12, Question::Total)?;
//! let plan = Plan::for_problem(&problem)?;
//! let mut worker = plan.worker(Kernel::best())?;
//! let subtotals = plan.blocks().map(|block| worker.subtotal(block));
//! assert_eq!(plan.answer(subtotals)?, Answer::Total(14_200));
//! # Ok::<(), queencount_core::Error>(())
//! ```
//!
//! | Idea | What it is |
//! | --- | --- |
//! | [`Problem`] | What is counted: a board, and a question about it. |
//! | [`Plan`] | The numbered blocks of one problem, by one [`Method`], in one [`Version`]. |
//! | [`Worker`] | A back end, which turns a block into a [`Subtotal`]. |
//!
//! Threads, checkpoints, shards and audits are only other ways to drive those lines. The
//! `queencount` crate has them.

mod answer;
#[doc(hidden)]
pub mod backtrack;
mod binomial;
mod dice;
mod method;
mod pairings;
mod plan;
mod problem;
mod published;
mod remainder;
pub mod sampling;
mod shard;
#[doc(hidden)]
pub mod split;
mod subtotal;
mod units;
mod worker;

pub use answer::*;
pub(crate) use binomial::binomial;
pub(crate) use dice::Dice;
pub use method::*;
pub use plan::*;
pub use problem::*;
pub use published::*;
pub use queencount_board::{Board, Error, Square};
pub use queencount_simd::Kernel;
pub use remainder::*;
pub use shard::*;
pub use subtotal::*;
pub use units::*;
pub use worker::*;
