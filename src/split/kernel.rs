//! The vector kernel of the colour split: cuts a block into tiles, and multiplies the two colours'
//! tables in each. A tile is a few of white's stars by a few of black's.

use std::ops::ControlFlow::{self, Continue};

use super::columns::ColumnSets;
use super::plan::{Block, SplitPlan};
use super::reference;
use super::sets::{Set, size};
use super::stars::Star;
use super::tally::{Cells, Colour, Side, Tally};
use crate::simd::{COUNTERS, Slices};
use crate::unit::{AfterPiece, Worker};

/// The sets Co that symmetry keeps for one Ce.
struct Wanted {
    /// Those of weight 1, then those of weight 2.
    sets: Vec<Set>,
    singles: usize,
}

impl Wanted {
    fn new(plan: &SplitPlan, ce: Set, size: usize) -> Self {
        let mut sets = plan.odd.sets_of_size(size);
        sets.retain(|&co| plan.column_weight(ce, co) > 0);
        sets.sort_by_key(|&co| plan.column_weight(ce, co));
        Self { singles: sets.partition_point(|&co| plan.column_weight(ce, co) == 1), sets }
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
        let [black_queens, white_queens] =
            [&block.black, &block.white].map(|stars| size(stars[0].sets[0]));
        if black_queens.min(white_queens) < 2 {
            // No last two queens to count in bulk. Only boards up to n = 13 are so lopsided.
            let subtotal = reference::block(plan, block);
            return after_piece(1.0).map_continue(|()| subtotal);
        }
        let wanted = Wanted::new(plan, ce, black_queens);
        let colour = |seed_columns, seed_rows, star_rows, wanted: &[Set]| {
            let columns = ColumnSets::leading_to(wanted, odd, star_rows);
            Colour { even, odd, seed_columns, seed_rows, star_rows, columns }
        };
        let complements: Vec<Set> = wanted.sets.iter().map(|co| odd.all() ^ co).collect();
        let black = colour(ce, even, odd, &wanted.sets);
        let white = colour(even.all() ^ ce, odd, even, &complements);

        let blacks = sides(v, &black, &block.black, stars_in_side(black_queens, white_queens));
        let whites = sides(v, &white, &block.white, stars_in_side(white_queens, black_queens));
        let sets = |sides: &[Side<V>]| sides.iter().map(|side| side.sets.len()).sum::<usize>();
        // Each triple (Ce, Re, Ro) has a table of each colour.
        let share_of_table = 0.5 / (sets(&blacks) * sets(&whites)) as f64;
        let mut after_tables = |tables: usize| after_piece(tables as f64 * share_of_table);
        let mut total = 0;
        for white in &whites {
            for black in &blacks {
                total += self.tile(ce, &wanted, [black, white], &mut after_tables)?;
            }
        }
        Continue(total)
    }

    fn tile(
        &mut self,
        ce: Set,
        wanted: &Wanted,
        [black, white]: [&Side<V>; 2],
        after_tables: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<(), u128> {
        let plan = self.plan;
        let len = wanted.sets.len().div_ceil(COUNTERS);
        let all_re = white.sets.iter().map(|set| plan.even.all() ^ set);
        let blacks = first(&mut self.black, white.sets.len() * black.sets.len() * len);
        let whites = first(&mut self.white, white.sets.len() * len);
        for (re, tables) in all_re.clone().zip(blacks.chunks_exact_mut(black.sets.len() * len)) {
            self.tally.count(black, re, tables);
            after_tables(black.sets.len())?;
        }
        let mut total = 0;
        for (place, &ro) in black.sets.iter().enumerate() {
            self.tally.count(white, plan.odd.all() ^ ro, whites);
            let blacks = blacks.chunks_exact(len).skip(place).step_by(black.sets.len());
            for ((re, black), white) in all_re.clone().zip(blacks).zip(whites.chunks_exact(len)) {
                total +=
                    match dot(self.v, black.as_flattened(), white.as_flattened(), wanted.singles) {
                        Some(sum) => u128::from(sum) * u128::from(plan.row_weight(ce, re, ro)),
                        None => reference::subtotal(plan, ce, re, ro),
                    };
            }
            after_tables(white.sets.len())?;
        }
        Continue(total)
    }
}

impl<V: Slices> Worker for SplitWorker<'_, V> {
    fn subtotal(&mut self, unit: u64, after_piece: AfterPiece) -> ControlFlow<(), u128> {
        self.block(&self.plan.block(unit), after_piece)
    }
}

/// Stars in one side share the lists of their first rows, which saves most for the colour with
/// more queens. But a tile's tables should stay within the last cache.
fn stars_in_side(queens: usize, other_colour: usize) -> usize {
    match queens.cmp(&other_colour) {
        std::cmp::Ordering::Greater => 8,
        std::cmp::Ordering::Equal => 5,
        std::cmp::Ordering::Less => 3,
    }
}

fn sides<'a, V: Slices>(
    v: V,
    colour: &'a Colour<V>,
    stars: &'a [Star],
    most: usize,
) -> Vec<Side<'a, V>> {
    let evenly = stars.len().div_ceil(stars.len().div_ceil(most));
    stars.chunks(evenly).map(|stars| Side::new(v, colour, stars)).collect()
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

/// The dot product, with the cells from `singles` on doubled; `None` if a cell has saturated.
/// Fewer than 2^14 products below 2^33 cannot wrap.
pub(super) fn dot<V: Slices>(v: V, black: &[u16], white: &[u16], singles: usize) -> Option<u64> {
    v.enabled(
        #[inline(always)]
        || {
            let greatest = black.iter().zip(white).fold(0, |most, (&a, &b)| a.max(b).max(most));
            let once = sum_of_products(&black[..singles], &white[..singles]);
            let twice = sum_of_products(&black[singles..], &white[singles..]);
            (greatest < u16::MAX).then_some(once + 2 * twice)
        },
    )
}

#[inline(always)]
fn sum_of_products(black: &[u16], white: &[u16]) -> u64 {
    let mut sum = 0;
    for (&a, &b) in black.iter().zip(white) {
        sum += u64::from(u32::from(a) * u32::from(b));
    }
    sum
}
