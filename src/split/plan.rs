//! The units of the colour split, and the weights by which symmetry saves work.
//!
//! Black fills the even columns Ce and the odd columns Co with the even rows Re and the odd rows
//! Ro. A unit is one Ce, a run of Re, a run of Ro, and every Co. docs/units.md defines it in full.

use std::ops::Range;

use super::sets::{Lines, Set, size};
use super::stars::{Star, cut_into_stars};
use crate::unit::Plan;

/// The terms of the sum that have this Ce, one of these Re and one of these Ro.
#[derive(Debug)]
pub(super) struct Block {
    pub(super) ce: Set,
    /// White's rows on odd columns: the complements of the Re.
    pub(super) white: Vec<Star>,
    /// Black's rows on odd columns: the Ro.
    pub(super) black: Vec<Star>,
}

/// The sets that black can use when it has a given number of queens on even columns.
struct Class {
    even: Vec<Set>,
    odd: Vec<Set>,
}

/// The units of one Ce.
struct Job {
    ce: Set,
    class: usize,
    first_unit: u64,
    /// How many Re, and how many Ro, symmetry leaves.
    sets: [usize; 2],
}

pub(crate) struct SplitPlan {
    n: usize,
    pub(super) even: Lines,
    pub(super) odd: Lines,
    classes: Vec<Class>,
    jobs: Vec<Job>,
    units: u64,
}

impl SplitPlan {
    pub(crate) fn new(n: usize) -> Self {
        let (even, odd) = (Lines::new(n, 0), Lines::new(n, 1));
        let mut plan = Self { n, even, odd, classes: Vec::new(), jobs: Vec::new(), units: 0 };
        // A mirror swaps the colours of an even board, so there black can be the larger colour.
        let fewest = if n.is_multiple_of(2) { even.count().div_ceil(2) } else { 1 };
        for on_even in fewest..=even.count() {
            let black = 2 * on_even - n % 2;
            if can_share_a_colour(n, black.max(n - black)) {
                plan.add_class(on_even, black - on_even);
            }
        }
        plan
    }

    fn add_class(&mut self, on_even: usize, on_odd: usize) {
        let mut even = self.even.sets_of_size(on_even);
        if self.n % 2 == 1 {
            even.retain(|&set| set <= self.even.mirror(set));
        }
        let odd = self.odd.sets_of_size(on_odd);
        let even_keys = sorted(even.iter().map(|&set| self.even_key(set)));
        let odd_keys = sorted(odd.iter().map(|&set| self.odd_key(set)));
        let mut all_ce = even_keys.clone();
        all_ce.dedup();
        for ce in all_ce {
            let sets = [&even_keys, &odd_keys].map(|keys| keys.partition_point(|&key| key <= ce));
            self.jobs.push(Job { ce, class: self.classes.len(), first_unit: self.units, sets });
            self.units += (self.runs(sets[0]) * self.runs(sets[1])) as u64;
        }
        self.classes.push(Class { even, odd });
    }

    /// Into how many runs so many sets are cut: as few as keep a unit under about a minute.
    fn runs(&self, sets: usize) -> usize {
        // Half of each figure is still a whole star, so no run is left without one.
        sets.div_ceil(match self.n {
            ..=24 => 1024,
            25 => 512,
            26 | 27 => 320,
            28 => 192,
            29 => 128,
            30 => 80,
            31 => 56,
            _ => 32,
        })
    }

    /// Symmetry keeps only the terms in which no set has a greater key than Ce.
    fn even_key(&self, set: Set) -> Set {
        let colours_are_alike = self.n.is_multiple_of(2) && 2 * size(set) == self.even.count();
        if colours_are_alike { set.min(self.even.all() ^ set) } else { set }
    }

    /// On an even board the mirror turns a set of odd lines into the same bits of even lines.
    /// On an odd board no symmetry does so, and all odd sets are kept.
    fn odd_key(&self, set: Set) -> Set {
        if self.n.is_multiple_of(2) { self.even_key(set) } else { 0 }
    }

    /// A term stands for `row_weight * column_weight` terms. For the sets of a block only.
    pub(super) fn row_weight(&self, ce: Set, re: Set, ro: Set) -> u32 {
        match self.n {
            0 => 1,
            n if n % 2 == 0 => 4 >> u32::from(self.even_key(re) == ce || self.odd_key(ro) == ce),
            _ => {
                let ties = [re == self.even.mirror(re), ce == self.even.mirror(ce), re == ce];
                8 >> ties.into_iter().filter(|&tie| tie).count()
            }
        }
    }

    /// 0, 1 or 2; see [`Self::row_weight`].
    pub(super) fn column_weight(&self, ce: Set, co: Set) -> u32 {
        if self.n % 2 == 1 {
            return 1;
        }
        u32::from(self.odd_key(co) < ce) + u32::from(self.odd_key(co) <= ce)
    }

    /// The job of a unit, and the unit's places among the job's Re and Ro.
    fn locate(&self, unit: u64) -> (&Job, [Range<usize>; 2]) {
        let job = &self.jobs[self.jobs.partition_point(|job| job.first_unit <= unit) - 1];
        let runs = job.sets.map(|sets| self.runs(sets));
        let within = (unit - job.first_unit) as usize;
        let run = [within / runs[1], within % runs[1]];
        let start = |side: usize, run: usize| job.sets[side] * run / runs[side];
        (job, [0, 1].map(|side| start(side, run[side])..start(side, run[side] + 1)))
    }

    pub(super) fn block(&self, unit: u64) -> Block {
        let (job, [re, ro]) = self.locate(unit);
        let (class, ce) = (&self.classes[job.class], job.ce);
        let all_re = class.even.iter().filter(|&&set| self.even_key(set) <= ce);
        let all_ro = class.odd.iter().filter(|&&set| self.odd_key(set) <= ce);
        let run = |family: Vec<Set>, lines: &Lines, places: Range<usize>| {
            let mut stars = cut_into_stars(family, lines.all());
            let mut next_place = 0;
            stars.retain(|star| {
                let begins_within = places.contains(&next_place);
                next_place += star.sets.len();
                begins_within
            });
            stars
        };
        Block {
            ce,
            white: run(all_re.map(|re| self.even.all() ^ re).collect(), &self.even, re),
            black: run(all_ro.copied().collect(), &self.odd, ro),
        }
    }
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

fn sorted(keys: impl Iterator<Item = Set>) -> Vec<Set> {
    let mut keys: Vec<Set> = keys.collect();
    keys.sort_unstable();
    keys
}

/// False only if so many queens cannot all stand on one colour.
///
/// Measured from the centre, (r + c)² + (r - c)² = 2r² + 2c² for each queen. Diagonals of one
/// colour are two apart, so the left side sums to at least 2(q³ - q)/3 over q queens. The right
/// side sums to at most what the q outermost lines give.
fn can_share_a_colour(n: usize, queens: usize) -> bool {
    let twice_the_distance = |rank: usize| n - 1 - rank / 2 * 2;
    let most: usize = (0..queens).map(|rank| twice_the_distance(rank).pow(2)).sum();
    2 * (queens.pow(3) - queens) <= 3 * most
}
