//! A test that refutes positions which have too few open diagonals near their middle.
//!
//! A queen at (r, c) takes the diagonals r + c and c - r, and (r + c)² + (c - r)² = 2r² + 2c². The
//! queens to come fill known rows and columns, so the squares of their diagonals have a known sum,
//! from whichever origin they are measured. No two share a diagonal, so that sum is at least what
//! the open diagonals nearest to the origin give.

/// Makes c - r a bit's place.
const OFFSET: i32 = 63;

/// False only if no solution fills `rows`, whose open squares are `open`, and `columns`.
#[inline(always)]
pub(super) fn fits(rows: &[u8], open: &[u64], mut columns: u64) -> bool {
    let queens = rows.len() as i32;
    let (mut rising, mut falling) = (0_u128, 0_u128);
    let (mut row_sum, mut column_sum, mut squares) = (0, 0, 0);
    for (&row, &open) in rows.iter().zip(open) {
        let (row, column) = (i32::from(row % 64), columns.trailing_zeros() as i32);
        columns &= columns - 1;
        rising |= u128::from(open) << row;
        falling |= u128::from(open) << (OFFSET - row);
        row_sum += row;
        column_sum += column;
        squares += 2 * (row * row + column * column);
    }
    if rising.count_ones().min(falling.count_ones()) < queens as u32 {
        return false;
    }
    let mut slack = squares;
    for (diagonals, sum, offset) in
        [(rising, column_sum + row_sum, 0), (falling, column_sum - row_sum, OFFSET)]
    {
        // The test is sharpest with the origin at the mean.
        let middle = (sum + queens * offset + queens / 2) / queens;
        let origin = middle - offset;
        slack += origin * (queens * origin - 2 * sum) - least_squares(diagonals, middle, queens);
    }
    slack >= 0
}

/// The least sum of squared distances from `middle` that `count` of `diagonals` can have, or less.
#[inline(always)]
fn least_squares(diagonals: u128, middle: i32, count: i32) -> i32 {
    // Bit d stands for the diagonal at distance d. An empty side gives 64, as if all beyond were
    // open, which errs on the safe side.
    let mut above = (diagonals >> middle) as u64;
    let mut below = ((diagonals << (127 - middle) >> 64) as u64).reverse_bits() & !1;
    let mut sum = 0;
    for _ in 0..count {
        let (up, down) = (above.trailing_zeros(), below.trailing_zeros());
        sum += up.min(down).pow(2);
        above &= above.wrapping_sub(u64::from(up <= down));
        below &= below.wrapping_sub(u64::from(up > down));
    }
    sum as i32
}
