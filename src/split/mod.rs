//! The colour split: queens on black squares and queens on white squares are counted apart, and
//! the counts multiplied. docs/methods.md explains it, with a map of these files.

mod columns;
mod cpu;
pub(crate) mod cuda;
#[cfg(test)]
mod pinned;
mod plan;
mod reference;
mod seeds;
mod sets;
mod stars;
mod symmetry;
#[cfg(test)]
mod tests;

use cpu::worker::SplitWorker;
pub(crate) use plan::SplitPlan;
