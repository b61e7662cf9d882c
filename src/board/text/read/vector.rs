//! Reads a vector: the queen's column in each row.

use crate::board::{Numbering, Placement, Square};

/// The board has size `n`, which is at least the number of `values`.
pub(super) fn read(values: &[u32], n: u32, given: Numbering) -> Result<Placement, String> {
    let numbering = numbering_of(values, n, given)
        .map_err(|cause| format!("in a vector of length {}, {cause}", values.len()))?;
    let queens =
        (0..).zip(values).map(|(row, column)| Square::new(row, column - numbering.first()));
    Placement::new(n, queens, numbering).map_err(|error| error.to_string())
}

pub(super) fn is_solution(values: &[u32]) -> bool {
    values.len() > 3
        && read(values, values.len() as u32, Numbering::ZeroBased)
            .is_ok_and(|one| one.is_solution())
}

/// The columns of a vector without separators, such as 15863724.
pub(super) fn digits(word: &str) -> Option<Vec<u32>> {
    let digits: Vec<u32> =
        word.split('.').next()?.chars().map(|c| c.to_digit(10)).collect::<Option<_>>()?;
    (digits.len() > 3 && digits.iter().all(|&digit| digit as usize <= digits.len()))
        .then_some(digits)
}

/// A numbering in which all `values` are on a board of `n`.
pub(super) fn numbering_of(values: &[u32], n: u32, given: Numbering) -> Result<Numbering, String> {
    if let Some(value) = values.iter().find(|&&value| value > n) {
        let last = n - 1;
        return Err(format!("{value} is off the board, which runs from 0 to {last} or 1 to {n}"));
    }
    match (values.contains(&0), values.contains(&n)) {
        (true, true) => Err(format!("0 is zero-based and {n} is one-based: one is off the board")),
        (true, false) if given.first() == 1 => Err("0 is off a board that is one-based".into()),
        (false, true) if given.first() == 0 => Ok(Numbering::OneBased),
        _ => Ok(given),
    }
}
