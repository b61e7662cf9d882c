//! Runs.

pub(crate) mod audit;
pub(crate) mod counter;
pub(crate) mod estimate;
pub(crate) mod parts;
pub(crate) mod scheduler;
pub(crate) mod unique;
#[cfg(feature = "cli")]
pub mod workload;
