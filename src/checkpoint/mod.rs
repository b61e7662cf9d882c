//! Subtotals on disk. docs/checkpoints.md defines the format.
//!
//! | To | Start at | Which rests on |
//! | --- | --- | --- |
//! | read | [`reading`] | [`contents`], which reads one file, and [`mod@line`] and [`header`] |
//! | add up | [`ledger`] | [`record`]; [`conflict`], [`gap`] and [`summary`] say what it holds |
//! | write | [`mod@file`] | [`disk`] and [`lock`] |

mod conflict;
mod contents;
mod disk;
mod file;
mod gap;
mod header;
mod ledger;
mod line;
mod lock;
mod reading;
mod record;
mod run;
mod summary;
#[cfg(test)]
mod tests;

pub use conflict::{BlockConflict, Claim};
pub use file::Checkpoint;
pub use gap::{Gap, ShardState};
pub use header::Header;
pub(crate) use header::must_serve;
pub use ledger::{Ledger, SourceFile};
pub use record::{Batch, Record};
pub use run::{Run, RunId};
pub use summary::{Finding, Summary};
