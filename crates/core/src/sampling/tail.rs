//! Counts the ways to fill the last rows of a walk.
//!
//! Those rows and the columns that are still free form a small board, whose open squares are the
//! bits of one number. The search is breadth first, since that needs no unpredictable branch.

use fastrand::Rng;

use super::walk::Walk;

/// With more rows, the exact count takes longer than the noise that it saves is worth.
pub(super) const TAIL_ROWS: usize = 9;
/// The first bit of each row, and the last.
const FIRSTS: u128 = ((1 << (TAIL_ROWS * TAIL_ROWS)) - 1) / ((1 << TAIL_ROWS) - 1);
const LASTS: u128 = FIRSTS << (TAIL_ROWS - 1);

/// A way to fill the first rows of the small board.
#[derive(Clone, Copy, Default)]
struct Filling {
    /// The open squares of the other rows, with the next row in the lowest bits.
    open: u128,
    /// Four bits for the column of each queen, from the first row up.
    places: u64,
}

/// Gives the number of ways to finish `walk`, and writes one of them into it, picked by lot.
pub(super) fn complete(walk: &mut Walk, dice: &mut Rng) -> usize {
    let mut rows = std::mem::take(&mut walk.empty_rows);
    rows.sort_by_key(|&row| walk.open_in_row(row));
    let columns: Vec<usize> = walk.free_columns().collect();
    let mut bits = vec![0_u16; walk.size()];
    columns.iter().enumerate().for_each(|(place, &column)| bits[column] = 1 << place);
    let bit = |column: usize| bits.get(column).copied().unwrap_or(0);

    let open = board_of(&rows, |row| walk.open_columns(row).map(bit).sum());
    let (mut fillings, mut longer) = (Vec::with_capacity(256), Vec::with_capacity(256));
    fillings.push(Filling { open, places: 0 });
    for (depth, &row) in rows.iter().enumerate() {
        let later_rows = &rows[depth + 1..];
        let all_later_rows = LASTS >> ((TAIL_ROWS - later_rows.len()) * TAIL_ROWS);
        longer.clear();
        for column in walk.open_columns(row) {
            let attacked = board_of(later_rows, |other| {
                let distance = other.abs_diff(row);
                bit(column) | bit(column + distance) | bit(column.wrapping_sub(distance))
            });
            let (square, mut kept) = (bit(column), longer.len());
            let place = u64::from(square.trailing_zeros()) << (4 * depth);
            longer.resize(kept + fillings.len(), Filling::default());
            for filling in &fillings {
                let open = filling.open >> TAIL_ROWS & !attacked;
                longer[kept] = Filling { open, places: filling.places | place };
                let was_open = filling.open as u16 & square != 0;
                kept += usize::from(was_open & (rows_with_a_square(open) == all_later_rows));
            }
            longer.truncate(kept);
        }
        std::mem::swap(&mut fillings, &mut longer);
        if fillings.is_empty() {
            return 0;
        }
    }

    let places = fillings[dice.u32(..fillings.len() as u32) as usize].places;
    for (depth, &row) in rows.iter().enumerate() {
        walk.columns[row] = columns[(places >> (4 * depth)) as usize % 16] as u32;
    }
    fillings.len()
}

/// The small board that has these squares in each of `rows`.
fn board_of(rows: &[usize], squares: impl Fn(usize) -> u16) -> u128 {
    rows.iter().rev().fold(0, |board, &row| board << TAIL_ROWS | u128::from(squares(row)))
}

/// The last bit of each row that has any bit: the sum carries the others into it.
fn rows_with_a_square(open: u128) -> u128 {
    (((open & !LASTS) + (LASTS - FIRSTS)) | open) & LASTS
}
