//! Runs a count: hands its units to the back ends, and gathers their subtotals.
//!
//! Nothing here knows which problem it runs, or by which method. [`counter`] holds the settings,
//! and the other public files each add one way to use the [`scheduler`].

pub(crate) mod audit;
pub(crate) mod counter;
mod devices;
pub(crate) mod estimate;
pub(crate) mod published;
mod resume;
pub(crate) mod scheduler;
mod unique;
#[cfg(feature = "cli")]
pub mod workload;
