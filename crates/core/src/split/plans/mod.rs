//! The units of the colour split. docs/units.md defines them.
//!
//! **These files are frozen.** Checkpoints hold subtotals by the number of their unit, so a change
//! to what a unit means needs a new version of the plan, in a new folder. The same goes for the
//! order of the bits in a [`Set`](super::sets::Set).

pub mod bound;
mod grid;
pub mod plan1;
pub mod plan2;
pub mod plan3;
pub mod plan4;
pub mod plan6;
