//! Plan 3 of the colour split, for the total of a plain board of even size.
//!
//! It is plan 1 with [seams](crate::split::seam), so that each of its terms stands for four. A unit
//! is one Ce, a run of Re, a run of Ro, and every Co that symmetry keeps.

mod class;
mod ring;

use super::bound::can_share_a_colour;
use super::grid::Grids;
use crate::split::job::{Job, SplitPlan};
use crate::split::layout::Layout;
use crate::split::seam::Seams;
use crate::{Remainder, Units};
use class::Class;
use ring::Ranked;

pub struct Plan3 {
    layout: Layout,
    classes: Vec<Class>,
    grids: Grids,
}

impl Plan3 {
    /// Whether the plan can count a board of `n`. Below 10, white has too few queens for its stars to
    /// share the seam. Above 30, the larger board has more diagonals than a mask has bits.
    pub fn serves(n: usize) -> bool {
        n.is_multiple_of(2) && (10..=30).contains(&n)
    }

    pub fn new(n: usize) -> Self {
        assert!(Self::serves(n), "plan 3 cannot count n = {n}");
        // The board is one larger, and its last row and column are left to the seams.
        let (free, open) = ((1 << n) - 1, vec![(2 << n) - 1; n + 1]);
        let layout = Layout::new(&Remainder { free_rows: free, free_columns: free, open }, 0);
        let (mut classes, mut grids) = (Vec::new(), Grids::default());
        for on_even in (0..=n / 4).rev().filter(|on_even| can_share_a_colour(n, n - 2 * on_even)) {
            let class = Class::new(&layout, on_even);
            for (place, sets) in class.row_sets().enumerate() {
                grids.push(classes.len(), place, sets, longest_run(n, n - 2 * on_even));
            }
            classes.push(class);
        }
        Self { layout, classes, grids }
    }
}

/// The most row sets in a run, give or take a star.
fn longest_run(n: usize, larger_colour: usize) -> usize {
    let sets = match n {
        // These give enough units for hundreds of threads, and from n = 22 on for even shards.
        ..=20 => 96,
        22 => 48,
        24 => 64,
        // These keep a unit under about a minute.
        26 | 28 => 128,
        _ => 80,
    };
    // A colour with many queens has many seeds, which makes each set dearer.
    if n > 24 && 3 * larger_colour > 2 * n { sets / 2 } else { sets }
}

impl SplitPlan for Plan3 {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn has_seams(&self) -> bool {
        true
    }

    fn job(&self, unit: u64) -> Job {
        let grid = self.grids.holding(unit);
        let class = &self.classes[grid.class];
        let Ranked { set: ce, rank } = class.ce(grid.rank);
        Job {
            ce,
            units: grid.units.clone(),
            runs: class
                .stars(rank)
                .clone()
                .zip(grid.cuts)
                .map(|(stars, cut)| cut.runs_of_stars(stars)),
            columns: class.columns(rank),
            row_weights: class.row_weights(rank),
            seams: Seams { row: true, column: class.has_seam(ce) },
        }
    }
}

impl Units for Plan3 {
    fn units(&self) -> u64 {
        self.grids.units()
    }

    fn work(&self, unit: u64) -> f64 {
        self.grids.work(unit)
    }

    fn total_work(&self) -> f64 {
        self.grids.total_work()
    }

    // This keeps a checkpoint under a million records.
    fn units_per_block(&self) -> u64 {
        if self.layout.queens() <= 28 { 1 } else { 8 }
    }
}
