//! The vector kernel of the colour split: cuts a block into tiles, and multiplies the two colours'
//! tables in each. A tile is a few of white's stars by a few of black's.

use std::ops::ControlFlow::{self, Continue};

use super::columns::ColumnSets;
use super::plan::{Block, SplitPlan};
use super::reference;
use super::seeds::Seeds;
use super::sets::{Set, size};
use super::stars::Star;
use super::tally::{Cells, Colour, Side, Tally, evenly};
use crate::simd::{COUNTERS, Slices};
use crate::unit::{AfterPiece, Worker};

/// Stars in one side share the lists of their first rows. More than this gain nothing, and cost memory.
const STARS_IN_SIDE: usize = 4;

/// The sets Co that symmetry keeps for one Ce.
struct Wanted {
    sets: Vec<Set>,
    /// The weight of most of them.
    weight: u64,
    /// The first so many sets tie with Ce, and have a weight of one less.
    ties: usize,
}

impl Wanted {
    fn new(plan: &SplitPlan, block: &Block, size: usize) -> Self {
        let mut sets = plan.odd.sets_of_size(size);
        sets.retain(|&co| block.column_weight(co) > 0);
        sets.sort_by_key(|&co| block.column_weight(co));
        let weight = block.column_weight(sets[sets.len() - 1]);
        let ties = sets.partition_point(|&co| block.column_weight(co) < weight);
        Self { sets, weight: weight.into(), ties }
    }

    /// The weighted sum of black's table times white's; `None` if a cell has saturated.
    fn sum<V: Slices>(&self, v: V, black: &[Cells], white: &[Cells]) -> Option<u64> {
        let tied = (0..self.ties).map(|i| u64::from(black[0][i]) * u64::from(white[0][i]));
        Some(self.weight * dot(v, black, white)? - tied.sum::<u64>())
    }
}

pub(crate) struct SplitWorker<'a, V: Slices> {
    v: V,
    plan: &'a SplitPlan,
    tally: Tally<V>,
    /// The tables of a whole tile, by Re and then Ro.
    black: Vec<Cells>,
    /// The tables of one Ro, by Re.
    white: Vec<Cells>,
}

impl<'a, V: Slices> SplitWorker<'a, V> {
    pub(crate) fn new(v: V, plan: &'a SplitPlan) -> Self {
        Self { v, plan, tally: Tally::new(v), black: Vec::new(), white: Vec::new() }
    }

    pub(super) fn block(
        &mut self,
        block: &Block,
        after_piece: AfterPiece,
    ) -> ControlFlow<(), u128> {
        let (v, plan, ce) = (self.v, self.plan, block.ce);
        let (even, odd) = (&plan.even, &plan.odd);
        let [black_queens, white_queens] = [&block.black, &block.white]
            .map(|stars| stars.first().map_or(0, |star| size(star.sets[0])));
        if black_queens.min(white_queens) < 2 {
            // No last two queens to count in bulk: a lopsided board up to n = 13, or an empty run.
            let subtotal = reference::block(plan, block);
            return after_piece(1.0).map_continue(|()| subtotal);
        }
        let wanted = Wanted::new(plan, block, black_queens);
        let colour = |seed_columns, seed_rows, star_rows, wanted: &[Set]| {
            let columns = ColumnSets::leading_to(wanted, odd, star_rows);
            Colour { odd, seeds: Seeds::new(seed_rows, even, seed_columns), star_rows, columns }
        };
        let complements: Vec<Set> = wanted.sets.iter().map(|co| odd.all() ^ co).collect();
        let black = colour(ce, even, odd, &wanted.sets);
        let white = colour(even.all() ^ ce, odd, even, &complements);

        let (blacks, whites) = (sides(v, &black, &block.black), sides(v, &white, &block.white));
        let sets = |sides: &[Side<V>]| sides.iter().map(|side| side.sets.len()).sum::<usize>();
        // Each triple (Ce, Re, Ro) has a table of each colour.
        let share_of_table = 0.5 / (sets(&blacks) * sets(&whites)) as f64;
        let mut after_tables = |tables: f64| after_piece(tables * share_of_table);
        let mut total = 0;
        for white in &whites {
            for black in &blacks {
                total += self.tile(block, &wanted, [black, white], &mut after_tables)?;
            }
        }
        Continue(total)
    }

    fn tile(
        &mut self,
        block: &Block,
        wanted: &Wanted,
        [black, white]: [&Side<V>; 2],
        after_tables: &mut impl FnMut(f64) -> ControlFlow<()>,
    ) -> ControlFlow<(), u128> {
        let plan = self.plan;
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
                    Some(sum) => u128::from(sum) * u128::from(block.row_weight(re, ro)),
                    None => reference::subtotal(plan, block, re, ro),
                };
            }
        }
        Continue(total)
    }
}

impl<V: Slices> Worker for SplitWorker<'_, V> {
    fn subtotal(&mut self, unit: u64, after_piece: AfterPiece) -> ControlFlow<(), u128> {
        self.block(&self.plan.block(unit), after_piece)
    }
}

fn sides<'a, V: Slices>(v: V, colour: &'a Colour<V>, stars: &'a [Star]) -> Vec<Side<'a, V>> {
    evenly(stars, STARS_IN_SIDE).map(|stars| Side::new(v, colour, stars)).collect()
}

/// The first `len` of `buffer`, which grows if it must.
fn first(buffer: &mut Vec<Cells>, len: usize) -> &mut [Cells] {
    if buffer.len() < len {
        // The old contents are of no use, and go first so that both are never held at once.
        *buffer = Vec::new();
        *buffer = vec![[0; COUNTERS]; len];
    }
    &mut buffer[..len]
}

/// The dot product; `None` if a cell has saturated. Fewer than 2^14 products below 2^32 cannot wrap.
pub(super) fn dot<V: Slices>(v: V, black: &[Cells], white: &[Cells]) -> Option<u64> {
    v.enabled(
        #[inline(always)]
        || {
            let (mut sum, mut greatest) = (0, 0);
            for (&a, &b) in black.as_flattened().iter().zip(white.as_flattened()) {
                sum += u64::from(u32::from(a) * u32::from(b));
                greatest = greatest.max(a.max(b));
            }
            (greatest < u16::MAX).then_some(sum)
        },
    )
}
