//! What a plan of the colour split hands to a back end.

use std::ops::Range;

use super::layout::{Layout, PerColour};
use super::seam::Seams;
use super::sets::Set;
use super::star::{Star, sets_of};
use crate::Units;

/// A plan whose units are parts of the colour split's sum.
pub trait SplitPlan: Units {
    fn layout(&self) -> &Layout;

    /// Whether its jobs have [seams](super::seam). Only AVX-512 asks, to choose a width of vector.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    fn has_seams(&self) -> bool {
        false
    }

    /// The job that `unit` belongs to.
    fn job(&self, unit: u64) -> Job;
}

/// All terms of the sum that have one Ce, and that symmetry keeps.
#[derive(Clone)]
pub struct Job {
    pub ce: Set,
    /// There is a unit for each pair of runs: by white's run, and then by black's.
    pub units: Range<u64>,
    /// The sets of rows that each colour has on the table columns. Black's are the Ro, and white's
    /// are the complements of the Re.
    pub runs: PerColour<Vec<RowRun>>,
    /// The sets Co in ascending order, each with a weight of 1 or 2. There is at least one.
    pub columns: Vec<(Set, u32)>,
    /// A term counts as often as the weight of its rows times the weight of its Co.
    pub row_weights: RowWeights,
    pub seams: Seams,
}

impl Job {
    pub fn runs_of(&self, unit: u64) -> PerColour<&RowRun> {
        let (place, blacks) = ((unit - self.units.start) as usize, self.runs.black.len());
        PerColour {
            black: &self.runs.black[place % blacks],
            white: &self.runs.white[place / blacks],
        }
    }

    /// How many rows each colour has in one of its sets.
    pub fn table_queens(&self) -> PerColour<usize> {
        let first_set = |runs: &Vec<RowRun>| runs.iter().find_map(|run| run.sets().pop());
        self.runs.as_ref().map(|runs| first_set(runs).map_or(0, Set::len))
    }

    /// The seed columns that each colour fills.
    pub fn seed_columns(&self, layout: &Layout) -> PerColour<Set> {
        PerColour { black: self.ce, white: layout.seed_columns.all() ^ self.ce }
    }

    /// The sets of table columns that each colour fills, in the order of `columns`.
    pub fn wanted(layout: &Layout, columns: &[(Set, u32)]) -> PerColour<Vec<Set>> {
        let sets = |flip: Set| columns.iter().map(|&(co, _)| co ^ flip).collect();
        PerColour { black: sets(Set::EMPTY), white: sets(layout.table_columns.all()) }
    }
}

/// Some of a colour's sets of rows. It may be empty.
#[derive(Clone)]
pub enum RowRun {
    Sets(Vec<Set>),
    /// Plan 1 defines its runs by stars, so a back end need not make any.
    Stars(Vec<Star>),
}

impl RowRun {
    pub fn sets(&self) -> Vec<Set> {
        match self {
            Self::Sets(sets) => sets.clone(),
            Self::Stars(stars) => sets_of(stars).collect(),
        }
    }
}

/// Symmetry keeps one of two terms that are images of each other, and doubles it. If the rule that
/// picks one cannot tell them apart, they *tie*: both are kept, and neither is doubled.
#[derive(Clone)]
pub struct RowWeights {
    /// The weight of rows that tie in no way.
    pub untied: u32,
    /// The few sets that cause a tie, in ascending order. Each has a bit for every rule that it ties.
    pub ties: PerColour<Vec<(Set, u8)>>,
}

impl RowWeights {
    pub fn of(&self, rows: PerColour<Set>) -> u32 {
        let ties = self.ties.as_ref().zip(rows).map(|(ties, set)| ties_of(ties, set));
        self.with_ties(ties.black | ties.white)
    }

    pub fn with_ties(&self, ties: u8) -> u32 {
        self.untied >> ties.count_ones()
    }
}

pub fn ties_of(ties: &[(Set, u8)], set: Set) -> u8 {
    ties.binary_search_by_key(&set, |&(set, _)| set).map_or(0, |place| ties[place].1)
}
