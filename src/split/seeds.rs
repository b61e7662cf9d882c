//! Seeds: a colour's placements on the even columns, from which its search of the odd ones starts.

use super::sets::{Lines, MAX_LINES, Set, members};

/// Calls `found` with the diagonal masks of each way in which `rows` fill `columns`.
pub(super) fn for_each_seed(
    rows: &[usize],
    even: &Lines,
    columns: Set,
    found: &mut impl FnMut([u32; 2]),
) {
    let open = members(columns).fold(0, |open, bit| open | 1 << (even.line(bit) / 2));
    // The differences are kept in reverse, so that both masks run with the columns.
    let mut shifts = [[0; 2]; MAX_LINES];
    for (shifts, &row) in shifts.iter_mut().zip(rows) {
        let [sum, difference] = even.diagonals(row, 0);
        *shifts = [sum as u32, 31 - difference as u32];
    }
    extend(&shifts[..rows.len()], open, [0, 0], found);
}

fn extend(shifts: &[[u32; 2]], open: u32, masks: [u32; 2], found: &mut impl FnMut([u32; 2])) {
    let Some((shift, later)) = shifts.split_first() else {
        return found([masks[0], masks[1].reverse_bits()]);
    };
    for column in members(open & !(masks[0] >> shift[0] | masks[1] >> shift[1])) {
        let queen = 1 << column;
        extend(
            later,
            open ^ queen,
            [masks[0] | queen << shift[0], masks[1] | queen << shift[1]],
            found,
        );
    }
}
