//! Reads back the SVG sheets that this crate draws, from where their queens stand.

use super::words::is_space;
use crate::board::{BoardError, Numbering, Placement, Square};

/// The placements on the sheets in `text`, or `None` if it does not start with a sheet.
pub(super) fn read(text: &str, numbering: Numbering) -> Option<Vec<Result<Placement, BoardError>>> {
    let sheets = text
        .trim_matches(is_space)
        .split_inclusive("</svg>")
        .map(|sheet| sheet.trim_start_matches(is_space));
    sheets.clone().next()?.strip_prefix("<svg ")?;
    let refusal = |cause: &str| Err(BoardError::Unreadable { line: None, cause: cause.into() });
    let mut placements = Vec::new();
    for sheet in sheets {
        let mut boards = sheet.split("<g class=\"board\"");
        let is_whole = sheet.starts_with("<svg ") && sheet.ends_with("</svg>");
        if !is_whole || boards.next().is_some_and(|head| head.contains("#queen")) {
            return Some(vec![refusal("the SVG is cut off, or not as queencount draws it")]);
        }
        placements.extend(boards.map(|board| {
            let queens = board.split("<use href=\"#queen\"").skip(1);
            let queens = queens.map(|tag| Some(Square::new(number(tag, "y")?, number(tag, "x")?)));
            match (number(board, "data-n"), queens.collect::<Option<Vec<_>>>()) {
                (Some(n), Some(queens)) if queens.len() == board.matches("#queen").count() => {
                    Placement::new(n, queens, numbering)
                }
                _ => refusal("the SVG has a board that is not as queencount draws it"),
            }
        }));
    }
    Some(if placements.is_empty() {
        vec![refusal("found no placement in the SVG")]
    } else {
        placements
    })
}

/// An attribute of the tag in which `text` starts.
fn number(text: &str, name: &str) -> Option<u32> {
    let (_, value) = text.split_once('>')?.0.split_once(&format!(" {name}=\""))?;
    value.split_once('"')?.0.parse().ok()
}
