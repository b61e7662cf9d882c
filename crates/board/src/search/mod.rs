//! Positions of a board that may hold queens and blocked squares, and the searches that find a
//! solution or list them all. The benchmark's fixed search is here too.

mod classes;
mod decide;
mod listing;
mod matching;
mod observer;
pub mod position;
mod symmetry;
pub mod tail;
mod vector_tail;
pub mod workload;

pub use classes::UniqueSolutions;
pub use listing::Solutions;
pub use symmetry::Turn;

/// Evaluates `body` with the CPU features of `instructions` enabled. Scalar code gains from its
/// bit counts and shifts. All that `body` calls must be `#[inline(always)]`.
macro_rules! with_features {
    ($instructions:expr, $body:expr) => {
        queencount_simd::with_vectors!(v = $instructions => queencount_simd::enabled!(v, $body))
    };
}
use with_features;
