//! Reads pairs: the row and the column of each queen.

use super::vector::numbering_of;
use crate::board::{Numbering, Placement, Square};

/// The board has size `n`, which is at least the number of pairs.
pub(super) fn read(values: &[u32], n: u32, given: Numbering) -> Result<Placement, String> {
    let (pairs, []) = values.as_chunks() else {
        return Err(format!("{} numbers cannot be pairs of row and column", values.len()));
    };
    let numbering = numbering_of(values, n, given)
        .map_err(|cause| format!("in a list of {} (row, column) pairs, {cause}", pairs.len()))?;
    let first = numbering.first();
    let queens = pairs.iter().map(|[row, column]| Square::new(row - first, column - first));
    Placement::new(n, queens, numbering).map_err(|error| error.to_string())
}
