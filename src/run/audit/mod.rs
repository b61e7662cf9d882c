//! Recomputes saved blocks, and compares. [`state`] chooses the blocks and keeps the results,
//! whoever computes them, and [`recompute`] computes them on this machine.

mod recompute;
mod repair;
mod report;
mod state;

pub use report::{AuditReport, Mismatch};
pub use state::{Audit, AuditScope};
