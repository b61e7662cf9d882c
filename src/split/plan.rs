//! The units of the colour split.
//!
//! Black fills the even columns Ce and the odd columns Co with the even rows Re and the odd rows
//! Ro. A unit is one Ce, a run of Re, a run of Ro, and every Co. docs/units.md defines it in full.

use std::ops::Range;
use std::sync::OnceLock;

use super::sets::{Lines, Set};
use super::stars::{Star, choose_paths};
use super::symmetry::{Class, Ranking};
use crate::unit::Plan;

/// The terms of the sum that have this Ce, one of these Re and one of these Ro.
pub(super) struct Block<'a> {
    pub(super) ce: Set,
    /// White's rows on odd columns: the complements of the Re.
    pub(super) white: Vec<Star>,
    /// Black's rows on odd columns: the Ro.
    pub(super) black: Vec<Star>,
    ranking: &'a Ranking,
}

impl Block<'_> {
    /// A term counts `row_weight * column_weight` times.
    pub(super) fn row_weight(&self, re: Set, ro: Set) -> u32 {
        self.ranking.row_weight(self.ce, re, ro)
    }

    /// 0, 1 or 2.
    pub(super) fn column_weight(&self, co: Set) -> u32 {
        self.ranking.column_weight(self.ce, co)
    }
}

/// The units of one Ce.
struct Job {
    class: usize,
    rank: usize,
    first_unit: u64,
    /// How many Re, and how many Ro, symmetry leaves.
    sets: [usize; 2],
    /// Into how many runs they are cut.
    runs: [usize; 2],
}

pub(crate) struct SplitPlan {
    pub(super) even: Lines,
    pub(super) odd: Lines,
    /// A class is ranked when a unit first needs it.
    classes: Vec<(Class, OnceLock<Ranking>)>,
    jobs: Vec<Job>,
    units: u64,
}

impl SplitPlan {
    pub(crate) fn new(n: usize) -> Self {
        let (even, odd) = (Lines::new(n, 0), Lines::new(n, 1));
        let mut plan = Self { even, odd, classes: Vec::new(), jobs: Vec::new(), units: 0 };
        for class in Class::all(n, even, odd) {
            for (rank, sets) in class.row_sets().into_iter().enumerate() {
                let runs = sets.map(|sets| sets.div_ceil(longest_run(n, &class)));
                let (class, first_unit) = (plan.classes.len(), plan.units);
                plan.jobs.push(Job { class, rank, first_unit, sets, runs });
                plan.units += (runs[0] * runs[1]) as u64;
            }
            plan.classes.push((class, OnceLock::new()));
        }
        plan
    }

    /// The job of a unit, and the unit's places among the job's Re and Ro.
    fn locate(&self, unit: u64) -> (&Job, [Range<usize>; 2]) {
        let job = &self.jobs[self.jobs.partition_point(|job| job.first_unit <= unit) - 1];
        let runs = job.runs;
        let within = (unit - job.first_unit) as usize;
        let run = [within / runs[1], within % runs[1]];
        let start = |side: usize, run: usize| job.sets[side] * run / runs[side];
        (job, [0, 1].map(|side| start(side, run[side])..start(side, run[side] + 1)))
    }

    pub(super) fn block(&self, unit: u64) -> Block<'_> {
        let (job, [re, ro]) = self.locate(unit);
        let (class, ranking) = &self.classes[job.class];
        let ranking = ranking.get_or_init(|| class.ranking());
        let ce = ranking.set(job.rank);
        let [white, black] = ranking.stars(ce, job.sets);
        Block { ce, white: run_of(white, re), black: run_of(black, ro), ranking }
    }
}

/// The most row sets in a run, give or take a star. It keeps a unit under about a minute.
fn longest_run(n: usize, class: &Class) -> usize {
    let sets = match n {
        ..=24 => 1024,
        25 => 512,
        26 | 27 => 320,
        28 => 192,
        29 => 128,
        30 => 80,
        31 => 56,
        _ => 32,
    };
    // A colour with many queens has many seeds.
    if 3 * class.larger_colour() > 2 * n { sets / 2 } else { sets }
}

/// The stars whose first sets have these places, once all are in the order of their paths.
fn run_of(mut stars: Vec<Star>, places: Range<usize>) -> Vec<Star> {
    choose_paths(&mut stars);
    let mut next_place = 0;
    stars.retain(|star| {
        let begins_within = places.contains(&next_place);
        next_place += star.sets.len();
        begins_within
    });
    stars
}

// Work is counted in triples (Ce, Re, Ro).
impl Plan for SplitPlan {
    fn units(&self) -> u64 {
        self.units
    }

    fn work(&self, unit: u64) -> f64 {
        let (_, [re, ro]) = self.locate(unit);
        (re.len() * ro.len()) as f64
    }

    fn total_work(&self) -> f64 {
        self.jobs.iter().map(|job| (job.sets[0] * job.sets[1]) as f64).sum()
    }
}
