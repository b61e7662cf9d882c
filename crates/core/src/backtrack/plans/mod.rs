//! The units of backtracking. docs/units.md defines them.
//!
//! **These files are frozen.** Checkpoints hold subtotals by the number of their unit, so a change
//! to what a unit means needs a new version of the plan, in a new file.

#[cfg(test)]
mod pinned;
pub mod plan1;
pub mod plan2;
pub mod symmetric;
