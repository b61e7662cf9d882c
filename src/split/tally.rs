//! One colour's tables: its placements counted by odd columns, for one set of rows on the even
//! columns and a few stars on the odd ones.

use super::columns::ColumnSets;
use super::lists::Lists;
use super::pairs::LastRows;
use super::seeds::for_each_seed;
use super::sets::{Lines, MAX_LINES, Set};
use super::stars::Star;
use crate::simd::{COUNTERS, Slices};

/// Tallies add up, so seeds go through in batches. That bounds the lists, and helps the caches.
const SEEDS_PER_BATCH: usize = 1024;

/// Neighbouring cells of one row set's table.
pub(super) type Cells = [u16; COUNTERS];

/// What stays the same for one colour throughout a block.
pub(super) struct Colour<'a, V> {
    pub(super) even: &'a Lines,
    pub(super) odd: &'a Lines,
    /// The even columns that the colour fills.
    pub(super) seed_columns: Set,
    /// The rows that meet the even columns in this colour, and those that meet the odd ones.
    pub(super) seed_rows: &'a Lines,
    pub(super) star_rows: &'a Lines,
    pub(super) columns: ColumnSets<V>,
}

/// One colour's side of a tile.
pub(super) struct Side<'a, V: Slices> {
    colour: &'a Colour<'a, V>,
    stars: Vec<(&'a Star, LastRows<V>)>,
    /// The sets of all the stars, in order.
    pub(super) sets: Vec<Set>,
}

impl<'a, V: Slices> Side<'a, V> {
    pub(super) fn new(v: V, colour: &'a Colour<V>, stars: &'a [Star]) -> Self {
        Self {
            colour,
            stars: stars
                .iter()
                .map(|star| (star, LastRows::new(v, star, colour.star_rows)))
                .collect(),
            sets: stars.iter().flat_map(|star| &star.sets).copied().collect(),
        }
    }
}

pub(super) struct Tally<V: Slices> {
    v: V,
    /// By the number of queens on odd columns.
    lists: [Lists<V>; MAX_LINES],
    /// For each star in turn, its totals by column set.
    tables: Vec<V::Totals>,
}

impl<V: Slices> Tally<V> {
    pub(super) fn new(v: V) -> Self {
        Self { v, lists: std::array::from_fn(|_| Lists::new()), tables: Vec::new() }
    }

    /// Fills `out` with a table for each set of `side`, for the placements that have `rows` on
    /// the even columns. A cell that is `u16::MAX` may stand for more.
    pub(super) fn count(&mut self, side: &Side<V>, rows: Set, out: &mut [Cells]) {
        let colour = side.colour;
        self.tables.clear();
        self.tables.resize(side.stars.len() * colour.columns.cells, self.v.zero_totals());
        let mut batch = Vec::with_capacity(SEEDS_PER_BATCH);
        for_each_seed(
            &colour.seed_rows.lines(rows),
            colour.even,
            colour.seed_columns,
            &mut |seed| {
                if batch.len() == SEEDS_PER_BATCH {
                    self.extend(side, &batch);
                    batch.clear();
                }
                batch.push(seed);
            },
        );
        if !batch.is_empty() {
            self.extend(side, &batch);
        }
        self.read(side, out);
    }

    /// Tallies the ways to extend `seeds` over the odd columns.
    #[inline(never)]
    fn extend(&mut self, side: &Side<V>, seeds: &[[u32; 2]]) {
        let (v, Colour { odd, star_rows, columns, .. }) = (self.v, side.colour);
        self.lists[0].start_from(v, seeds);
        let mut placed: &[usize] = &[];
        for ((star, last_rows), table) in
            side.stars.iter().zip(self.tables.chunks_exact_mut(columns.cells))
        {
            // The lists of the rows that this star has in common with the one before are still there.
            let kept = placed.iter().zip(&star.path).take_while(|(a, b)| a == b).count();
            for (level, &row) in columns.levels.iter().zip(&star.path).skip(kept) {
                let (before, after) = self.lists.split_at_mut(level.size);
                after[0].grow_from(v, &before[level.size - 1], level, odd, star_rows.line(row));
            }
            placed = &star.path;
            last_rows.finish(v, &self.lists[placed.len()], columns, table);
        }
    }

    /// Turns each star's table of vectors into a table per row set.
    fn read(&self, side: &Side<V>, out: &mut [Cells]) {
        let (v, len) = (self.v, out.len() / side.sets.len());
        let tables = self.tables.chunks_exact(side.colour.columns.cells);
        v.enabled(
            #[inline(always)]
            || {
                let mut first_set = 0;
                for ((star, _), table) in side.stars.iter().zip(tables) {
                    for (place, totals) in table.as_chunks().0[..len].iter().enumerate() {
                        let by_set = v.transpose(totals);
                        for (set, cells) in by_set.iter().enumerate().take(star.sets.len()) {
                            out[(first_set + set) * len + place] = *cells;
                        }
                    }
                    first_set += star.sets.len();
                }
            },
        );
    }
}
