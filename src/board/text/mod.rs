//! Boards and placements as text: `read` takes them in, and `draw` writes them out.

mod draw;
mod param;
mod read;

pub use draw::{Format, MAX_SHEET_BOARDS, SolutionWriter};
pub use read::{Form, MAX_GRID_N, Placements};
