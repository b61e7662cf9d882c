//! Runs a count: hands its units to the back ends, and gathers their subtotals.
//!
//! Nothing here knows which problem it runs, or by which method. [`counter`] holds the settings,
//! and the other public files each add one way to use the [`scheduler`].

pub(crate) mod audit;
mod backends;
mod block_time;
pub(crate) mod checks;
pub(crate) mod counter;
mod devices;
pub(crate) mod estimate;
#[cfg(not(feature = "cuda"))]
pub(crate) mod no_gpu;
pub(crate) mod remaining;
mod resume;
pub(crate) mod scheduler;
mod unique;

#[cfg(not(feature = "cuda"))]
pub(crate) use no_gpu as gpu;
#[cfg(feature = "cuda")]
pub(crate) use queencount_cuda as gpu;
