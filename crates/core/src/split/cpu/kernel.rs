//! Makes one colour's tables from its seeds. [`Search::extend`] shows the steps in order.

use std::ops::ControlFlow::{self, Continue};
use std::ops::RangeInclusive;

use super::cell::{Cell, Cells, transpose_into};
use super::colour::{Colour, Route, Side};
use super::lists::Lists;
use super::pool::Pool;
use super::sorted::Sorted;
use super::visits::Visits;
use crate::AfterPiece;
use crate::split::layout::Layout;
use crate::split::seeds::Seed;
use crate::split::sets::{MAX_LINES, members};
use crate::split::star::evenly;
use queencount_simd::{COUNTERS, Slices};

/// Where the last lists are expected to hold fewer nodes than this, a pool makes them faster.
const SHORT_LIST: f32 = 8.0;
/// With more queens to place, a pool was slower even where the lists are short. With fewer, the
/// count is over before a pool has repaid its memory.
const QUEENS_FOR_A_POOL: RangeInclusive<usize> = 13..=23;

/// Extends seeds over the table columns.
pub(super) struct Search<V: Slices> {
    v: V,
    /// Entry k has the partial placements with k queens on the table columns.
    lists: [Lists<V>; MAX_LINES],
    /// The same, for when the lists are short.
    pools: [Pool; MAX_LINES],
    queue: Pool,
    sorted: Sorted<V>,
    visits: Visits,
    /// The tables of one star, with a vector for each cell. They are all zero between stars.
    totals: Vec<V::Totals>,
}

impl<V: Slices> Search<V> {
    pub(super) fn new(v: V) -> Self {
        Self {
            v,
            lists: std::array::from_fn(|_| Lists::new()),
            pools: Default::default(),
            queue: Pool::default(),
            sorted: Sorted::new(),
            visits: Visits::default(),
            totals: Vec::new(),
        }
    }

    /// Overwrites `out` with a table for each set of `side`. A piece is a batch of seeds.
    pub(super) fn fill<C: Cell>(
        &mut self,
        side: &Side<V>,
        seeds: &[Seed],
        out: &mut [Cells<C>],
        after_piece: AfterPiece,
    ) -> ControlFlow<()> {
        if seeds.is_empty() {
            out.fill([C::default(); COUNTERS]);
            return after_piece(1.0);
        }
        for (i, batch) in evenly(seeds, seeds_per_batch(side.colour.layout)).enumerate() {
            match i {
                0 => self.extend::<C, false>(side, batch, out),
                _ => self.extend::<C, true>(side, batch, out),
            }
            after_piece(batch.len() as f64 / seeds.len() as f64)?;
        }
        Continue(())
    }

    /// The heart of the kernel. For each row set of `side`, counts the ways to extend `seeds` over
    /// each set of table columns. The counts are added to `out` if `ADD`, and replace it otherwise.
    fn extend<C: Cell, const ADD: bool>(
        &mut self,
        side: &Side<V>,
        seeds: &[Seed],
        mut out: &mut [Cells<C>],
    ) {
        let (v, colour, len) = (self.v, side.colour, out.len() / side.sets.len());
        let Some(route) = &colour.route else {
            return extend_directly::<V, C, ADD>(side, seeds, out);
        };
        let last = route.sets.levels().len();
        let uses_pool = suits_a_pool(colour, route, seeds.len());
        self.totals.resize(route.targets.cells(), v.zero_totals());

        // Seeds: they are the placements in which no table column is filled yet.
        match uses_pool {
            true => self.pools[0].start_from(seeds),
            false => self.lists[0].start_from(v, seeds),
        }
        let mut placed: &[usize] = &[];
        for (star, last_rows) in side.stars.iter().zip(&side.last_rows) {
            // Lists: add a queen in each row that the star's sets share. If the star before began
            // with the same rows, their placements are still there.
            let reused = placed.iter().zip(&star.path).take_while(|(a, b)| a == b).count();
            placed = &star.path;
            let (masks, visits) = if uses_pool {
                self.grow_pools(route, &star.path, reused);
                let (masks, singles) = self.sorted.sort(v, &self.pools[last], &route.list_numbers);
                (masks, [&[], singles])
            } else {
                self.grow_lists(colour, route, &star.path, reused);
                (self.lists[last].masks(), self.visits.cover(&self.lists[last]))
            };

            // Pairs: count the last two queens of all the star's sets, without placing them.
            last_rows.count(v, masks, visits, &route.targets, &mut self.totals);

            // Tables: each cell has a counter for each set, so turn that into a table for each set.
            let (of_star, rest) = out.split_at_mut(star.sets.len() * len);
            transpose_into::<V, C, ADD>(v, &mut self.totals, of_star, len);
            out = rest;
        }
        // Lists are padded to whole vectors, so their last vectors are about half full.
        let lists = route.sets.last_sets().len();
        let nodes = match uses_pool {
            true => self.pools[last].nodes()[0].len(),
            false => {
                (self.lists[last].masks()[0].len() * V::WIDTH).saturating_sub(lists * V::WIDTH / 2)
            }
        };
        let latest = nodes as f32 / (lists * seeds.len()) as f32;
        route.nodes_per_seed.update(|mean| Some(0.75 * mean.unwrap_or(latest) + 0.25 * latest));
    }

    /// Makes the last lists for the rows of `path`, of which the first `reused` have their queens.
    fn grow_lists(&mut self, colour: &Colour<V>, route: &Route<V>, path: &[usize], reused: usize) {
        for (level, &bit) in route.sets.levels().iter().zip(path).skip(reused) {
            let (before, after) = self.lists.split_at_mut(level.size());
            let (before, columns) = (&before[level.size() - 1], &colour.layout.table_columns);
            after[0].grow_from(self.v, before, level, columns, &route.rows[bit]);
        }
    }

    /// Does the same by way of pools.
    fn grow_pools(&mut self, route: &Route<V>, path: &[usize], reused: usize) {
        for (queens, &bit) in path.iter().enumerate().skip(reused) {
            let (before, after) = self.pools.split_at_mut(queens + 1);
            after[0].grow_from(self.v.widest(), &before[queens], &route.rows[bit], &mut self.queue);
        }
    }
}

/// Only the speed depends on this, since both ways make the same nodes.
fn suits_a_pool<V: Slices>(colour: &Colour<V>, route: &Route<V>, seeds: usize) -> bool {
    // This is typical of the boards on which a pool pays.
    const FIRST_GUESS: f32 = 0.2;
    let expected_length = route.nodes_per_seed.get().unwrap_or(FIRST_GUESS) * seeds as f32;
    // A marked column divides the seeds into groups, whose lists are short on larger boards too.
    expected_length < SHORT_LIST
        && (QUEENS_FOR_A_POOL.contains(&colour.layout.queens()) || colour.has_marked_column())
}

/// Does the work of [`Search::extend`] for a colour with no queen on the table columns, or one.
fn extend_directly<V: Slices, C: Cell, const ADD: bool>(
    side: &Side<V>,
    seeds: &[Seed],
    out: &mut [Cells<C>],
) {
    let (colour, layout) = (side.colour, side.colour.layout);
    if !ADD {
        out.fill([C::default(); COUNTERS]);
    }
    for (&(rows, _), table) in
        side.sets.iter().zip(out.chunks_exact_mut(out.len() / side.sets.len()))
    {
        for (cell, &columns) in table.as_flattened_mut().iter_mut().zip(&colour.wanted) {
            let queen = members(rows).zip(members(columns)).next().map(|(row, column)| {
                (colour.table_rows.line(row), layout.table_columns.line(column))
            });
            let ways = match queen {
                None => seeds.len(),
                Some((row, column)) if layout.open[row] >> column & 1 == 0 => 0,
                Some((row, column)) => {
                    let [sum, difference] = layout.table_columns.diagonals(row, column);
                    seeds
                        .iter()
                        .filter(|seed| (seed[0] >> sum | seed[1] >> (31 - difference)) & 1 == 0)
                        .count()
                }
            };
            // A batch has at most 1024 seeds.
            *cell = cell.plus(ways as u16);
        }
    }
}

/// Counts add up, so seeds can go through in batches. That keeps the lists under 100 MB.
fn seeds_per_batch(layout: &Layout) -> usize {
    match layout.table_columns.count() {
        ..=14 => 1024,
        15 => 512,
        _ => 192,
    }
}
