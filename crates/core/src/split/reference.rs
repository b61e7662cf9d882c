//! The colour split just as the formula states it.
//!
//! The tests hold the fast kernels to this, and those fall back on it when a count outgrows them.

use super::job::Job;
use super::layout::{Layout, OpenSquares, PerColour};
use super::sets::{Lines, Set, members};
use crate::Subtotal;

/// The sum of the job's terms in which each colour has one of these sets of rows on the table
/// columns.
pub fn sum(layout: &Layout, job: &Job, rows: PerColour<&[Set]>) -> Subtotal {
    let cases: Vec<(Option<usize>, OpenSquares)> = match layout.marked_column {
        None => vec![(None, layout.open)],
        Some(_) => (0..layout.n).map(|row| (Some(row), layout.open_with_mark_in(row))).collect(),
    };
    let mut sum = Subtotal::zero(layout.marked_column.map_or(0, |_| layout.n));
    for (mark, open) in &cases {
        for &white in rows.white {
            for &black in rows.black {
                sum.add_in(*mark, terms(layout, open, job, PerColour { black, white }));
            }
        }
    }
    sum
}

/// The weighted sum, over every Co, of black's placements times white's.
pub fn terms(layout: &Layout, open: &OpenSquares, job: &Job, rows: PerColour<Set>) -> u128 {
    job.seams.boards(layout).map(|board| terms_on(&board, open, job, rows)).sum()
}

fn terms_on(layout: &Layout, open: &OpenSquares, job: &Job, rows: PerColour<Set>) -> u128 {
    let Layout { even_rows: even, odd_rows: odd, .. } = layout;
    let (ro, re) = (rows.black, even.all() ^ rows.white);
    let seed_columns = job.seed_columns(layout);
    let black = table(layout, open, even.lines(re), seed_columns.black, odd.lines(ro));
    let white =
        table(layout, open, odd.lines(odd.all() ^ ro), seed_columns.white, even.lines(rows.white));
    let term = |&(co, weight): &(Set, u32)| {
        let not_co = layout.table_columns.all() ^ co;
        u128::from(black[co as usize]) * u128::from(white[not_co as usize]) * u128::from(weight)
    };
    job.columns.iter().map(term).sum::<u128>() * u128::from(job.row_weights.of(rows))
}

/// For each set of table columns: in how many ways `seed_rows` fill `seed_columns` while
/// `table_rows` fill that set. The ways are counted one by one, so 64 bits last for centuries.
fn table(
    layout: &Layout,
    open: &OpenSquares,
    seed_rows: Vec<usize>,
    seed_columns: Set,
    table_rows: Vec<usize>,
) -> Vec<u64> {
    let all = layout.table_columns.all();
    let mut ways = vec![0; all as usize + 1];
    place(&seed_rows, &layout.seed_columns, seed_columns, open, [0, 0], &mut |_, attacked| {
        place(&table_rows, &layout.table_columns, all, open, attacked, &mut |empty, _| {
            ways[(all ^ empty) as usize] += 1;
        });
    });
    ways
}

/// Puts a queen in each of `rows`, on the `empty` ones of `columns`, in every way. `found` gets the
/// columns that are still empty and the diagonals that are attacked.
fn place(
    rows: &[usize],
    columns: &Lines,
    empty: Set,
    open: &OpenSquares,
    [sums, differences]: [u64; 2],
    found: &mut impl FnMut(Set, [u64; 2]),
) {
    let Some((&row, later_rows)) = rows.split_first() else {
        return found(empty, [sums, differences]);
    };
    for bit in members(empty) {
        let column = columns.line(bit);
        let (sum, difference) = (1 << (row + column), 1 << (32 + row - column));
        if open[row] >> column & 1 == 1 && sums & sum == 0 && differences & difference == 0 {
            let attacked = [sums | sum, differences | difference];
            place(later_rows, columns, empty ^ 1 << bit, open, attacked, found);
        }
    }
}
