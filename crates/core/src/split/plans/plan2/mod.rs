//! Plan 2 of the colour split, for any board.
//!
//! A unit is one Ce, a run of Re, a run of Ro, and every Co that symmetry keeps. The sets are put
//! in order as plain numbers, and how they are grouped into stars is left to the back end.

mod orientation;
mod symmetry;

use super::bound::can_share_a_colour;
use super::grid::{Cut, Grids};
use crate::Units;
use crate::split::job::{Job, RowRun, RowWeights, SplitPlan};
use crate::split::layout::{Layout, PerColour};
use crate::split::seam::Seams;
use crate::split::sets::Set;
use queencount_board::Board;
use symmetry::{Key, Ranked, Rules};

pub struct Plan2 {
    layout: Layout,
    rules: Rules,
    classes: Vec<Class>,
    grids: Grids,
}

/// The terms in which black has a certain number of queens on the seed columns.
struct Class {
    /// Each Ce, with the weight that its rows have if they tie in no way.
    all_ce: Vec<(Set, u32)>,
    /// Each list is sorted, so the sets that go with one Ce are a beginning of it.
    all_co: Vec<Ranked>,
    rows: PerColour<Vec<Ranked>>,
}

/// The beginning of `sets` that symmetry keeps for this Ce.
fn kept(sets: &[Ranked], ce: Set) -> &[Ranked] {
    &sets[..sets.partition_point(|set| set.image <= Some(Key::of(ce)))]
}

impl Plan2 {
    /// `board` is up to [`MAX_N`](queencount_board::MAX_N). If `row` is given, it must be empty, and the plan
    /// counts by the column of its queen.
    pub fn new(board: &Board, row: Option<usize>) -> Self {
        let (layout, rules) = orientation::choose(board, row);
        let (mut classes, mut grids) = (Vec::new(), Grids::default());
        for (on_seed_columns, on_table_columns) in class_sizes(board, &layout) {
            let class = Class {
                all_ce: rules.all_ce(&layout, on_seed_columns),
                all_co: rules.all_co(&layout, on_table_columns),
                rows: rules.rows(&layout, on_seed_columns, on_table_columns),
            };
            for (rank, &(ce, _)) in class.all_ce.iter().enumerate() {
                if !kept(&class.all_co, ce).is_empty() {
                    let sets = class.rows.as_ref().map(|sets| kept(sets, ce).len());
                    grids.push(classes.len(), rank, sets, longest_run(layout.queens()));
                }
            }
            classes.push(class);
        }
        Self { layout, rules, classes, grids }
    }
}

/// For each class that can hold a solution: how many black queens it has on the seed columns, and
/// how many on the table columns.
fn class_sizes(board: &Board, layout: &Layout) -> Vec<(usize, usize)> {
    let parity = layout.seed_columns.parity() as u32;
    let given_black = board.queens().iter().filter(|it| (it.row + it.column) % 2 == parity).count();
    let sizes = |on_seed_columns: usize| {
        // White fills the other seed columns from odd rows, and black has the odd rows left over.
        let white_on_seed_columns = layout.seed_columns.count().checked_sub(on_seed_columns)?;
        let on_table_columns = layout.odd_rows.count().checked_sub(white_on_seed_columns)?;
        let black = given_black + on_seed_columns + on_table_columns;
        let fits = can_share_a_colour(layout.n, black.max(layout.n - black));
        fits.then_some((on_seed_columns, on_table_columns))
    };
    (0..=layout.even_rows.count()).filter_map(sizes).collect()
}

/// The most row sets in a run. It keeps a unit under about a minute.
fn longest_run(queens: usize) -> usize {
    match queens {
        ..=24 => 512,
        25 | 26 => 384,
        27 | 28 => 256,
        29 | 30 => 128,
        _ => 64,
    }
}

impl SplitPlan for Plan2 {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn job(&self, unit: u64) -> Job {
        let grid = self.grids.holding(unit);
        let class = &self.classes[grid.class];
        let (ce, untied) = class.all_ce[grid.rank];
        let rows = class.rows.as_ref().map(|sets| kept(sets, ce));
        let runs = |(sets, cut): (&[Ranked], Cut)| {
            cut.runs()
                .map(|run| RowRun::Sets(sets[run].iter().map(|it| it.set).collect()))
                .collect()
        };
        let ties = |sets: &[Ranked]| {
            let ties = sets.iter().map(|it| (it.set, it.ties_with(ce))).filter(|it| it.1 != 0);
            let mut ties: Vec<(Set, u8)> = ties.collect();
            ties.sort_unstable();
            ties
        };
        let weighted = |co: &Ranked| (co.set, self.rules.column_weight(co, ce));
        let mut columns: Vec<(Set, u32)> = kept(&class.all_co, ce).iter().map(weighted).collect();
        columns.sort_unstable();
        Job {
            ce,
            units: grid.units.clone(),
            runs: rows.zip(grid.cuts).map(runs),
            columns,
            row_weights: RowWeights { untied, ties: rows.map(ties) },
            seams: Seams::NONE,
        }
    }
}

impl Units for Plan2 {
    fn units(&self) -> u64 {
        self.grids.units()
    }

    fn work(&self, unit: u64) -> f64 {
        self.grids.work(unit)
    }

    fn total_work(&self) -> f64 {
        self.grids.total_work()
    }

    fn units_per_block(&self) -> u64 {
        if self.layout.queens() <= 28 { 1 } else { 16 }
    }

    fn columns(&self) -> usize {
        self.layout.marked_column.map_or(0, |_| self.layout.n)
    }
}
