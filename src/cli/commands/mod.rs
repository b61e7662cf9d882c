//! The commands, a file for each.

pub(crate) mod audit;
pub(crate) mod bench;
pub(crate) mod check;
pub(crate) mod count;
pub(crate) mod estimate;
pub(crate) mod first;
pub(crate) mod info;
pub(crate) mod list;
pub(crate) mod manuals;
pub(crate) mod merge;
mod random;
pub(crate) mod verify;
