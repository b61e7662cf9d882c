//! The colour split as the formula states it: the oracle for the vector kernel, and its way out
//! of the few cases that it does not handle.
//!
//! Q(n) = sum over (R, C) of Black(R, C) * White(not R, not C)

use super::plan::{Job, Rows, SplitPlan};
use super::sets::{Set, members};
use super::stars::{Star, sets_of};

pub(super) fn sum(plan: &SplitPlan, job: &Job, rows: Rows<&[Star]>) -> u128 {
    let mut total = 0;
    for not_re in sets_of(rows.white) {
        for ro in sets_of(rows.black) {
            total += subtotal(plan, job, plan.even.all() ^ not_re, ro);
        }
    }
    total
}

/// The weighted sum, over every Co, of black's placements times white's.
pub(super) fn subtotal(plan: &SplitPlan, job: &Job, re: Set, ro: Set) -> u128 {
    let (even, odd, ce) = (&plan.even, &plan.odd, job.ce);
    let black = placements(plan, even.lines(re), ce, odd.lines(ro));
    let white =
        placements(plan, odd.lines(odd.all() ^ ro), even.all() ^ ce, even.lines(even.all() ^ re));
    let term = |co: Set| {
        let ways = u128::from(black[co as usize]) * u128::from(white[(odd.all() ^ co) as usize]);
        ways * u128::from(job.column_weight(co))
    };
    (0..=odd.all()).map(term).sum::<u128>() * u128::from(job.row_weight(re, ro))
}

/// For each set of odd columns: in how many ways `rows_on_even` fill `even_columns` while
/// `rows_on_odd` fill that set. The ways are counted one by one, so 64 bits last for centuries.
fn placements(
    plan: &SplitPlan,
    rows_on_even: Vec<usize>,
    even_columns: Set,
    rows_on_odd: Vec<usize>,
) -> Vec<u64> {
    let mut ways = vec![0; 1 << plan.odd.count()];
    let even_column = |bit| plan.even.line(bit);
    let odd_column = |bit| plan.odd.line(bit);
    place(&rows_on_even, even_columns, &even_column, [0, 0], &mut |_, attacked| {
        place(&rows_on_odd, plan.odd.all(), &odd_column, attacked, &mut |open, _| {
            ways[(plan.odd.all() ^ open) as usize] += 1;
        });
    });
    ways
}

/// Puts a queen in each of `rows` in every way; `found` gets the columns left open and the
/// diagonals attacked.
fn place(
    rows: &[usize],
    open: Set,
    column: &impl Fn(usize) -> usize,
    [sums, differences]: [u64; 2],
    found: &mut impl FnMut(Set, [u64; 2]),
) {
    let Some((&row, later_rows)) = rows.split_first() else {
        return found(open, [sums, differences]);
    };
    for bit in members(open) {
        let (sum, difference) = (1 << (row + column(bit)), 1 << (32 + row - column(bit)));
        if sums & sum == 0 && differences & difference == 0 {
            place(
                later_rows,
                open ^ 1 << bit,
                column,
                [sums | sum, differences | difference],
                found,
            );
        }
    }
}
