//! Positions of a board that may hold queens and blocked squares, and the searches that find a
//! solution or list them all.

mod decide;
mod listing;
mod observer;
pub(super) mod position;
pub(super) mod tail;
mod vector_tail;

pub use listing::{MAX_FIRST_N, Solutions, UniqueSolutions};

/// Evaluates `body` with the CPU features of `instructions` enabled. Scalar code gains from its
/// bit counts and shifts. All that `body` calls must be `#[inline(always)]`.
macro_rules! with_features {
    ($instructions:expr, $body:expr) => {
        $crate::simd::with_vectors!(v = $instructions => $crate::simd::Lanes::enabled(
            v,
            #[inline(always)]
            || $body,
        ))
    };
}
use with_features;
