//! The vector kernel of the colour split: cuts a unit into tiles, and multiplies the two colours'
//! tables in each. A tile is a few of white's stars by a few of black's.

use std::ops::ControlFlow::{self, Continue};

use super::cell::{Cell, Cells, dot};
use super::tally::{Colour, Side, Tally, evenly};
use crate::plan::AfterPiece;
use crate::simd::{COUNTERS, Slices};
use crate::split::columns::ColumnSets;
use crate::split::plan::{Job, Rows, SplitPlan};
use crate::split::reference;
use crate::split::seeds::Seeds;
use crate::split::sets::Set;
use crate::split::stars::{Star, sets_of};

/// The sets Co that symmetry keeps for one Ce.
struct Wanted {
    sets: Vec<Set>,
    /// The weight of most of them.
    weight: u64,
    /// The first so many sets tie with Ce, and have a weight of one less.
    ties: usize,
}

impl Wanted {
    fn new(plan: &SplitPlan, job: &Job) -> Self {
        let mut sets = job.wanted_columns(plan);
        sets.sort_by_key(|&co| job.column_weight(co));
        let weight = job.column_weight(sets[sets.len() - 1]);
        let ties = sets.partition_point(|&co| job.column_weight(co) < weight);
        Self { sets, weight: weight.into(), ties }
    }

    /// The weighted sum of black's table times white's; `None` if a cell has saturated.
    fn sum<V: Slices, C: Cell>(&self, v: V, black: &[Cells<C>], white: &[Cells<C>]) -> Option<u64> {
        let tied = (0..self.ties).map(|i| black[0][i].times(white[0][i]));
        Some(self.weight * dot(v, black, white)? - tied.sum::<u64>())
    }
}

/// What stays the same throughout a job.
pub(in crate::split) struct Colours<'a, V> {
    wanted: Wanted,
    black: Colour<'a, V>,
    white: Colour<'a, V>,
}

impl<'a, V: Slices> Colours<'a, V> {
    /// `None` for a lopsided job.
    pub(in crate::split) fn new(plan: &'a SplitPlan, job: &Job) -> Option<Self> {
        let (even, odd) = (&plan.even, &plan.odd);
        if job.is_lopsided(plan) {
            return None;
        }
        let wanted = Wanted::new(plan, job);
        let colour = |seed_columns, seed_rows, star_rows, wanted: &[Set]| {
            let columns = ColumnSets::leading_to(wanted, odd, star_rows);
            Colour { odd, seeds: Seeds::new(seed_rows, even, seed_columns), star_rows, columns }
        };
        let complements: Vec<Set> = wanted.sets.iter().map(|co| odd.all() ^ co).collect();
        let black = colour(job.ce, even, odd, &wanted.sets);
        let white = colour(even.all() ^ job.ce, odd, even, &complements);
        Some(Self { wanted, black, white })
    }

    /// Finds ahead of time the seeds that `rows` will need.
    pub(in crate::split) fn find_seeds(&self, plan: &SplitPlan, rows: Rows<&[Star]>) {
        sets_of(rows.white).for_each(|set| drop(self.black.seeds.of(plan.even.all() ^ set)));
        sets_of(rows.black).for_each(|set| drop(self.white.seeds.of(plan.odd.all() ^ set)));
    }
}

/// One thread's buffers.
pub(in crate::split) struct Tiles<V: Slices, C> {
    v: V,
    tally: Tally<V>,
    /// The tables of a whole tile, by Re and then Ro.
    black: Vec<Cells<C>>,
    /// The tables of one Ro, by Re.
    white: Vec<Cells<C>>,
}

impl<V: Slices, C: Cell> Tiles<V, C> {
    pub(in crate::split) fn new(v: V) -> Self {
        Self { v, tally: Tally::new(v), black: Vec::new(), white: Vec::new() }
    }

    /// The sum of the job's terms that have these rows. Each colour has a star at least.
    pub(in crate::split) fn sum(
        &mut self,
        plan: &SplitPlan,
        job: &Job,
        colours: &Colours<V>,
        rows: Rows<&[Star]>,
        after_piece: AfterPiece,
    ) -> ControlFlow<(), u128> {
        let blacks = sides(self.v, &colours.black, rows.black, C::STARS_IN_SIDE);
        let whites = sides(self.v, &colours.white, rows.white, C::STARS_IN_SIDE);
        // Each triple (Ce, Re, Ro) has a table of each colour.
        let tables = 2 * sets_of(rows.black).count() * sets_of(rows.white).count();
        let mut after_tables = |done: f64| after_piece(done / tables as f64);
        let mut total = 0;
        for white in &whites {
            for black in &blacks {
                let tile = Rows { black, white };
                total += self.tile(plan, job, &colours.wanted, tile, &mut after_tables)?;
            }
        }
        Continue(total)
    }

    fn tile(
        &mut self,
        plan: &SplitPlan,
        job: &Job,
        wanted: &Wanted,
        Rows { black, white }: Rows<&Side<V>>,
        after_tables: &mut impl FnMut(f64) -> ControlFlow<()>,
    ) -> ControlFlow<(), u128> {
        let len = wanted.sets.len().div_ceil(COUNTERS);
        let all_re = white.sets.iter().map(|set| plan.even.all() ^ set);
        let blacks = first(&mut self.black, white.sets.len() * black.sets.len() * len);
        let whites = first(&mut self.white, white.sets.len() * len);
        for (re, tables) in all_re.clone().zip(blacks.chunks_exact_mut(black.sets.len() * len)) {
            let after_piece = &mut |share| after_tables(share * black.sets.len() as f64);
            self.tally.count(black, re, tables, after_piece)?;
        }
        let mut total = 0;
        for (place, &ro) in black.sets.iter().enumerate() {
            let after_piece = &mut |share| after_tables(share * white.sets.len() as f64);
            self.tally.count(white, plan.odd.all() ^ ro, whites, after_piece)?;
            let blacks = blacks.chunks_exact(len).skip(place).step_by(black.sets.len());
            for ((re, black), white) in all_re.clone().zip(blacks).zip(whites.chunks_exact(len)) {
                total += match wanted.sum(self.v, black, white) {
                    Some(sum) => u128::from(sum) * u128::from(job.row_weight(re, ro)),
                    None => reference::subtotal(plan, job, re, ro),
                };
            }
        }
        Continue(total)
    }
}

fn sides<'a, V: Slices>(
    v: V,
    colour: &'a Colour<V>,
    stars: &'a [Star],
    most: usize,
) -> Vec<Side<'a, V>> {
    evenly(stars, most).map(|stars| Side::new(v, colour, stars)).collect()
}

/// The first `len` of `buffer`, which grows if it must.
fn first<C: Cell>(buffer: &mut Vec<Cells<C>>, len: usize) -> &mut [Cells<C>] {
    if buffer.len() < len {
        // The old contents are of no use, and go first so that both are never held at once.
        *buffer = Vec::new();
        *buffer = vec![[C::default(); COUNTERS]; len];
    }
    &mut buffer[..len]
}
