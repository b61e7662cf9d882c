//! Reads back the sheets that the command draws, from where their queens stand.

use crate::board::{BoardError, Numbering, Placement, Square};

/// `None` unless `text` is a sheet.
pub(super) fn placements(
    text: &str,
    numbering: Numbering,
) -> Option<impl Iterator<Item = Result<Placement, BoardError>>> {
    let boards = text.trim_start_matches('\u{feff}').strip_prefix("<svg ")?;
    Some(boards.split("<g class=\"board\"").skip(1).map(move |board| {
        let queens = board.split("<use href=\"#queen\"").skip(1);
        let queens = queens.map(|tag| Some(Square::new(number(tag, "y")?, number(tag, "x")?)));
        let cause = "the SVG has a board that is not as queencount draws it".into();
        match (number(board, "data-n"), queens.collect::<Option<Vec<_>>>()) {
            (Some(n), Some(queens)) => Placement::new(n, queens, numbering),
            _ => Err(BoardError::Unreadable { line: None, cause }),
        }
    }))
}

/// An attribute of the tag in which `text` starts.
fn number(text: &str, name: &str) -> Option<u32> {
    let (tag, _) = text.split_once('>')?;
    let (_, value) = tag.split_once(&format!(" {name}=\""))?;
    value.split_once('"')?.0.parse().ok()
}
