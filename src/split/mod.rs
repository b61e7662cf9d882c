//! The colour split: queens on black squares and queens on white squares are counted apart, and
//! the counts multiplied. docs/methods.md explains it, with a map of these files.

mod agenda;
mod cell;
mod columns;
mod gpu;
mod kernel;
mod lists;
mod pairs;
#[cfg(test)]
mod pinned;
mod plan;
mod reference;
mod seeds;
mod sets;
mod stars;
mod symmetry;
mod tally;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use plan::SplitPlan;
use worker::SplitWorker;
