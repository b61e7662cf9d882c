//! Subtotals on disk. docs/checkpoints.md defines the format.
//!
//! | To | Start at | Which rests on |
//! | --- | --- | --- |
//! | read and add up | [`ledger`] | [`contents`], which reads a file, and [`mod@line`] and [`header`] |
//! | write | [`mod@file`] | [`journal`], which writes lines, and [`disk`] and [`lock`] |

mod conflict;
mod contents;
mod disk;
mod file;
mod gap;
mod header;
mod journal;
mod ledger;
mod line;
mod lock;
mod record;
mod run;
#[cfg(test)]
mod tests;

pub use conflict::{BlockConflict, Claim};
pub use file::Checkpoint;
pub(crate) use file::Save;
pub use gap::Gap;
pub use ledger::{Ledger, SourceFile};
pub(crate) use record::{Finished, Record};
pub use run::Run;
