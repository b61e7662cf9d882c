//! The units of the colour split.
//!
//! Black fills the even columns Ce and the odd columns Co with the even rows Re and the odd rows
//! Ro. A unit is one Ce, a run of Re, a run of Ro, and every Co. docs/units.md defines it in full.

use std::ops::Range;
use std::sync::OnceLock;

use super::SplitWorker;
use super::cpu::cell::WIDE_FROM;
use super::cuda::SplitFeeder;
use super::sets::{Lines, Set, size};
use super::stars::{Star, choose_paths};
use super::symmetry::{Class, Ranking};
use crate::plan::{Feeder, Plan, Worker};
use crate::simd::{Instructions, with_vectors};
use crate::split::cuda::{Fault, Gpu};

/// How the row sets that go with one Ce are cut into units.
struct Grid {
    class: usize,
    rank: usize,
    units: Range<u64>,
    /// How many Re, and how many Ro, symmetry leaves.
    sets: [usize; 2],
    /// Into how many runs they are cut.
    runs: [usize; 2],
}

impl Grid {
    /// The unit's places among the Re, and among the Ro.
    fn places(&self, unit: u64) -> [Range<usize>; 2] {
        let within = (unit - self.units.start) as usize;
        let run = [within / self.runs[1], within % self.runs[1]];
        let start = |side: usize, run: usize| self.sets[side] * run / self.runs[side];
        [0, 1].map(|side| start(side, run[side])..start(side, run[side] + 1))
    }
}

/// The terms of the sum that have one Ce.
pub(super) struct Job<'a> {
    pub(super) ce: Set,
    /// All of them, in the order of their paths.
    pub(super) stars: Rows<Vec<Star>>,
    grid: &'a Grid,
    ranking: &'a Ranking,
}

/// Each colour's rows on the odd columns: for black the Ro, for white the complements of the Re.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rows<T> {
    pub(super) black: T,
    pub(super) white: T,
}

impl Job<'_> {
    pub(super) fn units(&self) -> Range<u64> {
        self.grid.units.clone()
    }

    pub(super) fn runs(&self, unit: u64) -> Rows<&[Star]> {
        let [re, ro] = self.grid.places(unit);
        Rows { black: run(&self.stars.black, ro), white: run(&self.stars.white, re) }
    }

    /// A term counts `row_weight * column_weight` times.
    pub(super) fn row_weight(&self, re: Set, ro: Set) -> u32 {
        self.ranking.row_weight(self.ce, re, ro)
    }

    /// 0, 1 or 2.
    pub(super) fn column_weight(&self, co: Set) -> u32 {
        self.ranking.column_weight(self.ce, co)
    }

    /// The sets Co that symmetry keeps, ascending.
    pub(super) fn wanted_columns(&self, plan: &SplitPlan) -> Vec<Set> {
        let mut sets = plan.odd.sets_of_size(self.black_on_odd());
        sets.retain(|&co| self.column_weight(co) > 0);
        sets
    }

    /// Whether a colour has no last two queens to count in bulk. Only boards up to n = 13 have
    /// such jobs, and every kernel leaves them to the reference.
    pub(super) fn is_lopsided(&self, plan: &SplitPlan) -> bool {
        self.black_on_odd().min(plan.odd.count() - self.black_on_odd()) < 2
    }

    fn black_on_odd(&self) -> usize {
        size(self.stars.black[0].sets[0])
    }
}

/// The stars whose first sets have these places.
fn run(stars: &[Star], places: Range<usize>) -> &[Star] {
    let first_places = || {
        stars.iter().scan(0, |next, star| Some(std::mem::replace(next, *next + star.sets.len())))
    };
    let before = |place: usize| first_places().take_while(|&first| first < place).count();
    &stars[before(places.start)..before(places.end)]
}

pub(crate) struct SplitPlan {
    pub(super) n: usize,
    pub(super) even: Lines,
    pub(super) odd: Lines,
    /// A class is ranked when a unit first needs it.
    classes: Vec<(Class, OnceLock<Ranking>)>,
    grids: Vec<Grid>,
}

impl SplitPlan {
    pub(crate) fn new(n: usize) -> Self {
        let (even, odd) = (Lines::new(n, 0), Lines::new(n, 1));
        let mut plan = Self { n, even, odd, classes: Vec::new(), grids: Vec::new() };
        for class in Class::all(n, even, odd) {
            for (rank, sets) in class.row_sets().into_iter().enumerate() {
                let runs = sets.map(|sets| sets.div_ceil(longest_run(n, &class)));
                let units = plan.units()..plan.units() + (runs[0] * runs[1]) as u64;
                plan.grids.push(Grid { class: plan.classes.len(), rank, units, sets, runs });
            }
            plan.classes.push((class, OnceLock::new()));
        }
        plan
    }

    fn grid(&self, unit: u64) -> &Grid {
        &self.grids[self.grids.partition_point(|grid| grid.units.end <= unit)]
    }

    pub(super) fn ranking(&self, unit: u64) -> &Ranking {
        let (class, ranking) = &self.classes[self.grid(unit).class];
        ranking.get_or_init(|| class.ranking())
    }

    pub(super) fn job(&self, unit: u64) -> Job<'_> {
        let (grid, ranking) = (self.grid(unit), self.ranking(unit));
        let ce = ranking.set(grid.rank);
        let [mut white, mut black] = ranking.stars(ce, grid.sets);
        choose_paths(&mut white);
        choose_paths(&mut black);
        Job { ce, stars: Rows { black, white }, grid, ranking }
    }
}

/// The most row sets in a run, give or take a star.
fn longest_run(n: usize, class: &Class) -> usize {
    let sets = match n {
        // Enough units for hundreds of threads, and from n = 22 on for even shards.
        ..=21 => 128,
        22 => 32,
        23 => 48,
        24 => 96,
        25..=28 => 192,
        // Few enough sets to keep a unit under about a minute.
        29 => 128,
        30 => 80,
        31 => 56,
        _ => 32,
    };
    // A colour with many queens has many seeds.
    if n > 24 && 3 * class.larger_colour() > 2 * n { sets / 2 } else { sets }
}

// Work is counted in triples (Ce, Re, Ro).
impl Plan for SplitPlan {
    fn units(&self) -> u64 {
        self.grids.last().map_or(0, |grid| grid.units.end)
    }

    fn work(&self, unit: u64) -> f64 {
        let [re, ro] = self.grid(unit).places(unit);
        (re.len() * ro.len()) as f64
    }

    fn total_work(&self) -> f64 {
        self.grids.iter().map(|grid| (grid.sets[0] * grid.sets[1]) as f64).sum()
    }

    fn worker(&self, instructions: Instructions) -> Box<dyn Worker + '_> {
        with_vectors!(v = instructions => match self.n {
            ..WIDE_FROM => Box::new(SplitWorker::<_, u16>::new(v, self)),
            _ => Box::new(SplitWorker::<_, u32>::new(v, self)),
        })
    }

    fn feeder(&self, gpu: &Gpu) -> Result<Box<dyn Feeder + '_>, Fault> {
        Ok(Box::new(SplitFeeder::new(self, gpu)?))
    }

    // Enough to repay the preparation of a job, and no more: the time left is honest only once
    // many jobs have been seen.
    fn blocks_in_turn(&self) -> u64 {
        match self.n {
            ..=23 => 64,
            24 => 16,
            25 | 26 => 4,
            _ => 1,
        }
    }

    // From n = 24 on, that is 20 seconds to a few minutes of one CPU core.
    fn blocks_in_gpu_turn(&self) -> u64 {
        match self.n {
            ..=23 => 512,
            24 => 256,
            25 | 26 => 64,
            27 | 28 => 16,
            29 => 8,
            _ => 1,
        }
    }

    // Keeps a checkpoint under a million records up to n = 29, and a block at minutes above that.
    fn units_per_block(&self) -> u64 {
        match self.n {
            ..=28 => 1,
            29 => 4,
            _ => 16,
        }
    }
}
