//! Chooses how the board lies: whether it is transposed, and which columns the seeds fill.

use super::symmetry::Rules;
use crate::split::layout::Layout;
use crate::{Remainder, Symmetry};
use queencount_board::Board;

/// If `row` is given, the layout counts by the column of that row's queen.
pub(super) fn choose(board: &Board, row: Option<usize>) -> (Layout, Rules) {
    let upright = Remainder::of(board);
    let transposed = upright.image(Symmetry::TRANSPOSE);
    if let Some(row) = row {
        // The row becomes a seed column, so its queen is always in a seed. Of the symmetries, only
        // the mirror that leaves the column in its place is used.
        let layout = Layout { marked_column: Some(row), ..Layout::new(&transposed, row % 2) };
        let mirror = [Symmetry::TOP_TO_BOTTOM].into_iter().filter(|&it| transposed.has(it));
        let rules = Rules::new(&layout, mirror);
        return (layout, rules);
    }
    let orient = |(remainder, seed_parity): (&Remainder, usize)| {
        let layout = Layout::new(remainder, seed_parity);
        let rules = Rules::new(&layout, Symmetry::all().filter(|&it| remainder.has(it)));
        (layout, rules)
    };
    // A rule about Co saves little, since a kernel finds every Co at once. Fewer table columns make
    // fewer and longer lists, which fill the vectors better; but with under five, nearly all the
    // work would go into finding seeds.
    let drawbacks = |(layout, rules): &(Layout, Rules)| {
        let columns = layout.table_columns.count();
        (rules.restrict_co(), columns < 5, columns)
    };
    let choices = [(&upright, 0), (&upright, 1), (&transposed, 0), (&transposed, 1)];
    choices.into_iter().map(orient).min_by_key(drawbacks).expect("there are four choices")
}
