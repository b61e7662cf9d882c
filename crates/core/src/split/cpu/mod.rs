//! The colour split on a CPU.
//!
//! A `worker` passes a unit to `tiles`, which asks `kernel` for tables and multiplies them. On an
//! even folded board, `even` does the work of both.
//! Read `kernel` first, since one function there shows the steps in order. Each has its own file:
//!
//! | Step | File | What it does |
//! | --- | --- | --- |
//! | 1. Stars | [`cover`](super::cover) | Groups up to 16 row sets that share all but two rows. |
//! | 2. Seeds | [`seeds`](super::seeds) | Lists a colour's placements on the seed columns. |
//! | 3. Lists | `lists` | Adds a queen for each shared row, with a list for each set of columns. |
//! | | `pool`, `sorted` | Do the same in another way, which is faster where the lists are short. |
//! | 4. Pairs | `pairs` | Counts the ways to add the last two queens, for the whole star at once. |
//! | 5. Products | `cell` | Multiplies black's tables by white's, while they are in the cache. |
//!
//! It is written once, over the traits of [`queencount_simd`], and compiled for each instruction
//! set.

mod cell;
mod colour;
mod even;
mod kernel;
mod lists;
mod pairs;
#[cfg(test)]
mod peer_tests;
mod pool;
mod share;
mod sorted;
#[cfg(test)]
mod tests;
mod tiles;
mod visits;
mod worker;

pub use worker::worker;
