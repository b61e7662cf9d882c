//! The colour split on a CPU.

pub(crate) mod agenda;
pub(crate) mod cell;
pub(crate) mod kernel;
pub(crate) mod lists;
pub(crate) mod pairs;
pub(crate) mod tally;
pub(crate) mod worker;
