//! Reads back the SVG sheets that this crate draws, from where their queens stand.

use super::fault::{Result, fault};
use super::figures::Figure;
use super::item::Meaning;
use super::ledger::{Grid, Ledger};
use crate::Square;

/// Reads the sheet that is all of `text`, which starts on `line`.
pub(super) fn read(text: &str, line: usize, ledger: &mut Ledger) -> Result<()> {
    let refusal = || fault(line, "the SVG is not as queencount draws it");
    let boards = text.split("<g class=\"board\"").skip(1).map(grid);
    let grids = boards.collect::<Option<Vec<Grid>>>().ok_or_else(refusal)?;
    let queens: usize = grids.iter().map(|grid| grid.queens.len()).sum();
    let is_whole = text.trim_end().ends_with("</svg>") && text.matches("#queen").count() == queens;
    // The blocked squares of a picture are not read, so it cannot stand for a board.
    if !is_whole || text.matches("data-n").count() != grids.len() || ledger.blocked.is_some() {
        return Err(refusal());
    }
    for grid in grids {
        let (value, quote) = (grid.n.into(), "the SVG".into());
        ledger.figures.push(Figure { meaning: Meaning::Size, value, line, quote })?;
        ledger.grid(grid, line)?;
    }
    Ok(())
}

fn grid(board: &str) -> Option<Grid> {
    let queen = |tag| Some(Square::new(attribute(tag, " y=\"")?, attribute(tag, " x=\"")?));
    let queens = board.split("<use href=\"#queen\"").skip(1).map(queen).collect::<Option<_>>()?;
    Some(Grid { n: attribute(board, " data-n=\"")?, queens, blocked: Vec::new(), numbering: None })
}

/// The number after `start`, in the tag whose rest starts `text`.
fn attribute(text: &str, start: &str) -> Option<u32> {
    let (tag, _) = text.split_once('>')?;
    tag.split_once(start)?.1.split_once('"')?.0.parse().ok()
}
