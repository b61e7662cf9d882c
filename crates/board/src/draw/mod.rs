//! Writes solutions, boards and counts by square, as text and as SVG.

mod conflicts;
mod diagram;
mod heat_map;
mod shapes;
mod sheet;
mod writer;

pub use sheet::MAX_SHEET_BOARDS;
pub use writer::{Format, SolutionWriter};

/// The largest board that is read or drawn as a grid.
pub const MAX_GRID_N: u32 = 1000;

/// The text that `draw` writes.
fn to_text(draw: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    draw(&mut bytes).expect("writing to memory does not fail");
    String::from_utf8(bytes).expect("drawings are UTF-8")
}
