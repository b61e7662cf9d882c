//! Plan 1 of the colour split, for the total of a plain board.
//!
//! A unit is one Ce, a run of Re, a run of Ro, and every Co that symmetry keeps. The runs are made
//! of whole stars.

pub mod ranking;
pub mod stars;

use std::sync::OnceLock;

use super::grid::{Cut, Grids};
use crate::Units;
use crate::split::job::{Job, SplitPlan};
use crate::split::layout::Layout;
use crate::split::seam::Seams;
use crate::split::star::Star;
use ranking::{Class, Ranking};
use stars::choose_paths;

pub struct Plan1 {
    layout: Layout,
    /// A class is ranked when a unit first needs it, since that takes up to a quarter of a second.
    classes: Vec<(Class, OnceLock<Ranking>)>,
    grids: Grids,
}

impl Plan1 {
    pub fn new(n: usize) -> Self {
        let (layout, mut grids) = (Layout::plain(n), Grids::default());
        let classes: Vec<Class> = Class::all(n, layout.even_rows, layout.odd_rows).collect();
        for (place, class) in classes.iter().enumerate() {
            for (rank, sets) in class.row_sets().into_iter().enumerate() {
                grids.push(place, rank, sets, longest_run(n, class));
            }
        }
        let classes = classes.into_iter().map(|class| (class, OnceLock::new())).collect();
        Self { layout, classes, grids }
    }

    pub fn ranking(&self, unit: u64) -> &Ranking {
        let (class, ranking) = &self.classes[self.grids.holding(unit).class];
        ranking.get_or_init(|| class.ranking())
    }
}

/// The most row sets in a run, give or take a star.
fn longest_run(n: usize, class: &Class) -> usize {
    let sets = match n {
        // These give enough units for hundreds of threads, and from n = 22 on for even shards.
        ..=21 => 128,
        22 => 32,
        23 => 48,
        24 => 96,
        25..=28 => 192,
        // These keep a unit under about a minute.
        29 => 128,
        30 => 80,
        31 => 56,
        _ => 32,
    };
    // A colour with many queens has many seeds, which makes each set dearer.
    if n > 24 && 3 * class.larger_colour() > 2 * n { sets / 2 } else { sets }
}

impl SplitPlan for Plan1 {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn job(&self, unit: u64) -> Job {
        let (grid, ranking) = (self.grids.holding(unit), self.ranking(unit));
        let ce = ranking.set(grid.rank);
        let runs = |(mut stars, cut): (Vec<Star>, Cut)| {
            choose_paths(&mut stars);
            cut.runs_of_stars(stars)
        };
        Job {
            ce,
            units: grid.units.clone(),
            runs: ranking.stars(ce, grid.cuts.map(|cut| cut.sets)).zip(grid.cuts).map(runs),
            columns: ranking.columns(ce),
            row_weights: ranking.row_weights(ce),
            seams: Seams::NONE,
        }
    }
}

impl Units for Plan1 {
    fn units(&self) -> u64 {
        self.grids.units()
    }

    fn work(&self, unit: u64) -> f64 {
        self.grids.work(unit)
    }

    fn total_work(&self) -> f64 {
        self.grids.total_work()
    }

    // This keeps a checkpoint under a million records up to n = 29, and a block at minutes above.
    fn units_per_block(&self) -> u64 {
        match self.layout.n {
            ..=28 => 1,
            29 => 4,
            _ => 16,
        }
    }
}
