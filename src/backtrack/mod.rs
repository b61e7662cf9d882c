//! Backtracking, column by column. It shares no counting logic with the colour split, so that
//! each checks the other.

mod kernel;
#[cfg(test)]
mod pinned;
mod plan;
pub(crate) mod search;
#[cfg(test)]
mod tests;

use kernel::BacktrackWorker;
pub(crate) use plan::BacktrackPlan;
