//! Counts the solutions of the n-queens problem, on all cores and with the widest vectors that the
//! CPU has.
//!
//! ```
//! assert_eq!(queencount::count(12)?, 14_200);
//! # Ok::<(), queencount::Error>(())
//! ```
//!
//! A [`Counter`] chooses the [`Method`], the [`Kernel`] and the threads, and can report
//! [`Progress`]. The library prints nothing; with `default-features = false` it builds without the
//! command's dependencies.

mod backtrack;
mod counter;
mod error;
mod kernel;
mod schedule;
mod simd;
mod split;
mod unit;

pub use counter::{Count, Counter, Method};
pub use error::{Error, MAX_N};
pub use kernel::Kernel;
pub use schedule::Progress;

/// The number of ways to put `n` queens on a board of `n` by `n` so that none attacks another.
///
/// # Errors
/// As [`Counter::count`].
pub fn count(n: u32) -> Result<u128, Error> {
    Counter::new().count(n).map(|count| count.total)
}
