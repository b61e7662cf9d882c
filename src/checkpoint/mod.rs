//! Subtotals on disk. docs/checkpoints.md defines the format.

mod file;
mod format;
mod header;
mod ledger;
#[cfg(test)]
mod tests;

pub use file::Checkpoint;
pub(crate) use format::Record;
pub use ledger::Ledger;
