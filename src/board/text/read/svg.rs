//! Reads back the SVG sheets that this crate draws, from where their queens stand.

use super::unreadable;
use super::words::is_space;
use crate::board::{BoardError, Numbering, Placement, Square};

/// The placements on the sheets in `text`, or `None` if it does not start with a sheet.
pub(super) fn read(text: &str, numbering: Numbering) -> Option<Vec<Result<Placement, BoardError>>> {
    let text = Some(text.trim_matches(is_space)).filter(|text| text.starts_with("<svg "))?;
    let mut placements = Vec::new();
    for sheet in text.split_inclusive("</svg>").map(|sheet| sheet.trim_start_matches(is_space)) {
        let mut boards = sheet.split("<g class=\"board\"");
        let is_whole = sheet.starts_with("<svg ") && sheet.ends_with("</svg>");
        if !is_whole || boards.next().is_some_and(|head| head.contains("#queen")) {
            let cause = "the SVG is cut off, or not as queencount draws it";
            return Some(vec![Err(unreadable(cause))]);
        }
        placements.extend(boards.map(|board| placement(board, numbering)));
    }
    if placements.is_empty() {
        placements.push(Err(unreadable("found no placement in the SVG")));
    }
    Some(placements)
}

fn placement(board: &str, numbering: Numbering) -> Result<Placement, BoardError> {
    let tags = board.split("<use href=\"#queen\"").skip(1);
    let queens = tags.map(|tag| Some(Square::new(number(tag, "y")?, number(tag, "x")?)));
    match (number(board, "data-n"), queens.collect::<Option<Vec<_>>>()) {
        (Some(n), Some(queens)) if queens.len() == board.matches("#queen").count() => {
            Placement::new(n, queens, numbering)
        }
        _ => Err(unreadable("the SVG has a board that is not as queencount draws it")),
    }
}

/// An attribute of the tag in which `text` starts.
fn number(text: &str, name: &str) -> Option<u32> {
    let (_, value) = text.split_once('>')?.0.split_once(&format!(" {name}=\""))?;
    value.split_once('"')?.0.parse().ok()
}
