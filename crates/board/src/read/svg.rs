//! Reads back the SVG sheets that this crate draws, from where their queens stand.

use super::{Form::Grid, Reading, Result, fault};
use crate::{Numbering, Placement, Square};

/// Reads the sheets in `text`, if it starts with one.
pub(super) fn read(reading: &mut Reading, text: &str) -> Option<Result<()>> {
    let text = text.trim_start_matches('\u{feff}').trim().trim_end_matches('\u{1a}').trim();
    let text = text.strip_prefix("<svg ").filter(|_| matches!(reading.form, None | Some(Grid)))?;
    let boards = text.split("<g class=\"board\"").skip(1);
    reading.placements = boards.map_while(|board| placement(board, reading.numbering)).collect();
    let queens: usize = reading.placements.iter().map(|one| one.queens().len()).sum();
    let is_whole = text.ends_with("</svg>") && text.matches("#queen").count() == queens;
    let is_read = is_whole && text.matches("data-n").count().max(1) == reading.placements.len();
    Some(is_read.then_some(()).ok_or(fault(None, "the SVG is not as queencount draws it")))
}

fn placement(board: &str, numbering: Numbering) -> Option<Placement> {
    let value = |tag: &str, start| tag.split_once(start)?.1.split_once('"')?.0.parse().ok();
    let number = |text: &str, start| value(text.split_once('>')?.0, start);
    let queen = |tag| Some(Square::new(number(tag, " y=\"")?, number(tag, " x=\"")?));
    let queens: Option<Vec<_>> = board.split("<use href=\"#queen\"").skip(1).map(queen).collect();
    Placement::new(number(board, " data-n=\"")?, queens?, numbering).ok()
}
