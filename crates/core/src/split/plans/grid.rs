//! Numbers the units. Each Ce has a grid of them, with white's runs down and black's runs across.

use std::ops::Range;

use crate::split::job::RowRun;
use crate::split::layout::PerColour;
use crate::split::star::Star;

/// How one colour's row sets are cut into runs of about equal length.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub(super) sets: usize,
    runs: usize,
}

impl Cut {
    fn run(self, run: usize) -> Range<usize> {
        self.sets * run / self.runs..self.sets * (run + 1) / self.runs
    }

    /// The places of each run's sets.
    pub(super) fn runs(self) -> impl Iterator<Item = Range<usize>> {
        (0..self.runs).map(move |run| self.run(run))
    }

    /// Each star goes to the run that has the place of its first set.
    pub(super) fn runs_of_stars(self, stars: Vec<Star>) -> Vec<RowRun> {
        let (mut stars, mut next_place) = (stars.into_iter(), 0);
        let run = |places: Range<usize>| {
            let mut run = Vec::new();
            while next_place < places.end {
                let star = stars.next().expect("the stars hold every set");
                next_place += star.sets.len();
                run.push(star);
            }
            RowRun::Stars(run)
        };
        self.runs().map(run).collect()
    }
}

/// The units of one Ce.
pub(super) struct Grid {
    /// The plan knows the Ce by its class, and by its place in that class.
    pub(super) class: usize,
    pub(super) rank: usize,
    pub(super) units: Range<u64>,
    pub(super) cuts: PerColour<Cut>,
}

#[derive(Default)]
pub(super) struct Grids(Vec<Grid>);

impl Grids {
    /// Adds the units of a Ce that goes with this many row sets of each colour.
    pub(super) fn push(
        &mut self,
        class: usize,
        rank: usize,
        sets: PerColour<usize>,
        longest: usize,
    ) {
        let cuts = sets.map(|sets| Cut { sets, runs: sets.div_ceil(longest) });
        let units = self.units()..self.units() + (cuts.black.runs * cuts.white.runs) as u64;
        self.0.push(Grid { class, rank, units, cuts });
    }

    pub(super) fn holding(&self, unit: u64) -> &Grid {
        &self.0[self.0.partition_point(|grid| grid.units.end <= unit)]
    }

    pub(super) fn units(&self) -> u64 {
        self.0.last().map_or(0, |grid| grid.units.end)
    }

    /// Work is measured in triples of Ce, Re and Ro.
    pub(super) fn work(&self, unit: u64) -> f64 {
        let Grid { units, cuts: PerColour { black, white }, .. } = self.holding(unit);
        let place = (unit - units.start) as usize;
        (white.run(place / black.runs).len() * black.run(place % black.runs).len()) as f64
    }

    pub(super) fn total_work(&self) -> f64 {
        self.0.iter().map(|grid| (grid.cuts.black.sets * grid.cuts.white.sets) as f64).sum()
    }
}
