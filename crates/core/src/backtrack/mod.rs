//! Backtracking: place a queen, and try every way to go on.
//!
//! It shares no counting logic with the colour split, so each method checks the other. A unit is a
//! way to place the first few queens, and its subtotal is the number of solutions that begin so.
//!
//! | Problem | Its units | Its search |
//! | --- | --- | --- |
//! | a plain board | [`plans::plan1`] | [`plain`], with a partial solution in each vector lane |
//! | any board | [`plans::plan2`] | [`completions`], which branches on the tightest line |
//! | symmetric solutions | [`plans::symmetric`] | [`symmetric`], which places a queen with its images |
//!
//! [`queencount_board::search`] holds the positions of the second of these, and also lists and finds solutions.

pub mod completions;
mod cost;
pub mod plain;
pub mod plans;
pub mod symmetric;
#[cfg(test)]
mod tests;

pub use cost::cost;
pub use plans::plan1::Plan1;
pub use plans::plan2::Plan2;
pub use plans::symmetric::SymmetricPlan;
