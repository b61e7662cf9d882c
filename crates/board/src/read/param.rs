//! Reads the `.param` files of CSPLib's problems 079 (excluded diagonals) and 080 (blocked queens).

use std::collections::HashMap;

use crate::{Board, Error, Square};

const NAMES: [&str; 4] = ["n", "numdiags", "diags", "blocks"];

/// The board that `text` describes, or `None` if it is not a parameter file.
pub(super) fn read(text: &str) -> Option<Result<Board, Error>> {
    // In the language Essence, a file may start with its version, and `$` starts a comment.
    let lines = text.split(['\n', '\r']).filter(|line| !line.contains("language "));
    let lines = lines.filter_map(|line| line.split(['$', '#']).next());
    let text = lines.collect::<Vec<_>>().join(" ").replace("letting ", " ").replace(" be ", " = ");
    let is_list = |before: &str| ["diags", "blocks"].iter().any(|name| before.ends_with(name));
    let is_param = text.split('=').rev().skip(1).map(str::trim_end).any(is_list);
    is_param.then(|| board(&assignments(text.trim_start_matches('\u{feff}'))?))
}

fn fault(cause: String) -> Error {
    Error::Unreadable { line: None, cause }
}

/// Each value by its name. A value has no letters, so it ends where the next name starts.
fn assignments(mut text: &str) -> Result<HashMap<&str, &str>, Error> {
    let mut values = HashMap::new();
    while !text.trim().is_empty() {
        let (name, rest) = text.split_once('=').unwrap_or((text, ""));
        let (name, end) = (name.trim(), rest.find(char::is_alphabetic).unwrap_or(rest.len()));
        if !NAMES.contains(&name) {
            let (name, known) = (super::quoted(name), NAMES.join(", "));
            return Err(fault(format!("{name} is not one of the parameters {known}")));
        }
        if values.insert(name, rest[..end].trim()).is_some() {
            return Err(fault(format!("the parameter {name} is given twice")));
        }
        text = &rest[end..];
    }
    Ok(values)
}

fn board(values: &HashMap<&str, &str>) -> Result<Board, Error> {
    let n = values.get("n").and_then(|n| n.parse().ok());
    let n = n.ok_or_else(|| fault("the parameters need a size, such as n = 8".into()))?;
    let mut board = Board::new(n)?;
    for (row, column) in pairs(values, "blocks")? {
        if !(1..=n).contains(&row) || !(1..=n).contains(&column) {
            let cause = format!("the block [{row},{column}] is off the board of 1 to {n}");
            return Err(fault(cause));
        }
        board = board.with_block(Square::new(row - 1, column - 1))?;
    }
    let diagonals = pairs(values, "diags")?;
    if values.get("numdiags").is_some_and(|stated| stated.parse() != Ok(diagonals.len())) {
        return Err(fault(format!("numdiags is not {}, the length of diags", diagonals.len())));
    }
    for (place, kind) in diagonals {
        if kind > 1 || place >= (2 * n).saturating_sub(1) {
            return Err(fault(format!("[{place},{kind}] is not a diagonal of a board of {n}")));
        }
        // Kind 1 has row + column = place, and kind 0 is its mirror image from left to right.
        for row in (0..n).filter(|&row| (row..row + n).contains(&place)) {
            let column = if kind == 1 { place - row } else { n - 1 - (place - row) };
            board = board.with_block(Square::new(row, column))?;
        }
    }
    Ok(board)
}

fn pairs(values: &HashMap<&str, &str>, name: &str) -> Result<Vec<(u32, u32)>, Error> {
    // The list is JSON, except that a comma may follow its last pair.
    let open_list = values.get(name).unwrap_or(&"[]").strip_suffix(']');
    let list = open_list.map(|list| format!("{}]", list.trim_end().trim_end_matches(',')));
    list.and_then(|list| serde_json::from_str(&list).ok()).ok_or_else(|| {
        fault(format!("{name} must be a list of pairs of whole numbers, such as [[1,1], [2,1]]"))
    })
}
