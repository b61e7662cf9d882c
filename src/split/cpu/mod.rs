//! The colour split on a CPU.
//!
//! [`kernel`] shows the steps in order. Each has a file of its own:
//!
//! | Step | File | What it does |
//! | --- | --- | --- |
//! | 1. Stars | [`cover`](super::cover) | Groups up to 16 row sets that share all but two rows. |
//! | 2. Seeds | [`seeds`](super::seeds) | Lists a colour's placements on the seed columns. |
//! | 3. Lists | [`lists`] | Adds a queen for each shared row, with a list for each set of columns. |
//! | 4. Pairs | [`pairs`] | Counts the ways to add the last two queens, for the whole star at once. |
//! | 5. Products | [`cell`] | Multiplies black's tables by white's, while they are in the cache. |
//!
//! It is written once, over the traits of [`simd`](crate::simd), and compiled for each instruction
//! set.

pub(super) mod cell;
pub(super) mod colour;
pub(super) mod kernel;
mod lists;
mod pairs;
mod visits;
pub(super) mod worker;

pub(crate) use worker::worker;
