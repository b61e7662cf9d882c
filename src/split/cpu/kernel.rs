//! The steps of the vector kernel, from the stars of a unit down to one colour's tables.

use std::ops::ControlFlow::{self, Continue};

use super::cell::{Cell, Cells, first_cells, transpose_into};
use super::colour::{Prepared, Side};
use super::lists::Lists;
use super::visits::Visits;
use crate::plan::{AfterPiece, Subtotal};
use crate::simd::{COUNTERS, Slices};
use crate::split::layout::{Layout, PerColour};
use crate::split::reference;
use crate::split::seeds::Seed;
use crate::split::sets::{MAX_LINES, members};
use crate::split::star::{Star, evenly, sets_of};

/// One thread's buffers.
pub(in crate::split) struct Kernel<V: Slices, C> {
    search: Search<V>,
    /// One colour's tables for a whole tile.
    stored: Vec<Cells<C>>,
    /// The other colour's tables for one set of seed rows. They are multiplied at once.
    streamed: Vec<Cells<C>>,
}

impl<V: Slices, C: Cell> Kernel<V, C> {
    pub(in crate::split) fn new(v: V) -> Self {
        let lists = std::array::from_fn(|_| Lists::new());
        let search = Search { v, lists, visits: Visits::default(), totals: Vec::new() };
        Self { search, stored: Vec::new(), streamed: Vec::new() }
    }

    /// The sum of the job's terms that have the row sets of these stars.
    pub(in crate::split) fn sum(
        &mut self,
        prepared: &Prepared<V>,
        stars: PerColour<&[Star]>,
        after_piece: AfterPiece,
    ) -> ControlFlow<(), Subtotal> {
        let (v, Prepared { layout, job, colours, .. }) = (self.search.v, prepared);
        let mut sum = Subtotal::zero(layout.marked_column.map_or(0, |_| layout.n));
        // Each pair of row sets has a table of each colour.
        let tables = 2 * sets_of(stars.black).count() * sets_of(stars.white).count();
        if tables == 0 {
            return after_piece(1.0).map_continue(|()| sum);
        }
        let after_tables: AfterPiece = &mut |done| after_piece(done / tables as f64);

        let sides = colours.as_ref().zip(stars).zip(job.row_weights.ties.as_ref()).map(
            |((colour, stars), ties)| -> Vec<Side<V>> {
                let sides = evenly(stars, C::STARS_IN_SIDE);
                sides.map(|stars| Side::new(v, colour, stars, ties)).collect()
            },
        );
        for white in &sides.white {
            for black in &sides.black {
                self.add_tile(prepared, PerColour { black, white }, &mut sum, after_tables)?;
            }
        }
        Continue(sum)
    }

    /// Makes both colours' tables for each pair of row sets in the tile, and multiplies them.
    ///
    /// The rows that one colour has on the table columns are those that the other colour lacks on
    /// the seed columns. So each set of one side decides the seeds of the other side.
    fn add_tile(
        &mut self,
        Prepared { layout, job, cells, .. }: &Prepared<V>,
        tile: PerColour<&Side<V>>,
        sum: &mut Subtotal,
        after_tables: AfterPiece,
    ) -> ControlFlow<()> {
        // The colour with the marked column has several times as many tables, so it is not stored.
        let stores_black = !tile.black.colour.has_marked_column();
        let (stored, streamed) =
            if stores_black { (tile.black, tile.white) } else { (tile.white, tile.black) };
        let stored_len = stored.sets.len() * cells.len;
        let all_stored = first_cells(&mut self.stored, streamed.sets.len() * stored_len);
        let tables = first_cells(&mut self.streamed, streamed.sets.len() * cells.len);

        for (&(other, _), out) in streamed.sets.iter().zip(all_stored.chunks_exact_mut(stored_len))
        {
            let seeds = stored.colour.seeds[0].1.of(stored.colour.seed_rows.all() ^ other);
            let share = stored.sets.len() as f64;
            self.search.fill(stored, &seeds, out, &mut |done| after_tables(done * share))?;
        }
        let share = streamed.sets.len() as f64 / streamed.colour.seeds.len() as f64;
        for (place, &(stored_set, stored_ties)) in stored.sets.iter().enumerate() {
            for (mark, seeds) in &streamed.colour.seeds {
                let seeds = seeds.of(streamed.colour.seed_rows.all() ^ stored_set);
                if seeds.is_empty() {
                    after_tables(share)?;
                    continue;
                }
                self.search
                    .fill(streamed, &seeds, tables, &mut |done| after_tables(done * share))?;

                let partners =
                    all_stored.chunks_exact(cells.len).skip(place).step_by(stored.sets.len());
                let pairs = partners.zip(tables.chunks_exact(cells.len));
                let terms = pairs.zip(&streamed.sets).map(|((a, b), &(set, ties))| {
                    let Some(product) = cells.product(self.search.v, [a, b]) else {
                        let [black, white] =
                            if stores_black { [stored_set, set] } else { [set, stored_set] };
                        let open = mark.map_or(layout.open, |row| layout.open_with_mark_in(row));
                        return reference::terms(layout, &open, job, PerColour { black, white });
                    };
                    u128::from(product) * u128::from(job.row_weights.with_ties(ties | stored_ties))
                });
                sum.add_in(*mark, terms.sum());
            }
        }
        Continue(())
    }
}

/// Extends seeds over the table columns.
struct Search<V: Slices> {
    v: V,
    /// Entry k has the partial placements with k queens on the table columns.
    lists: [Lists<V>; MAX_LINES],
    visits: Visits,
    /// The tables of one star, with a vector for each cell. They are all zero between stars.
    totals: Vec<V::Totals>,
}

impl<V: Slices> Search<V> {
    /// Overwrites `out` with a table for each set of `side`. A piece is a batch of seeds.
    fn fill<C: Cell>(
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
        let Some((routes, targets)) = &colour.routes else {
            return extend_directly::<V, C, ADD>(side, seeds, out);
        };
        self.totals.resize(targets.cells(), v.zero_totals());

        // Seeds: they are the one list in which no table column is filled.
        self.lists[0].start_from(v, seeds);
        let mut placed: &[usize] = &[];
        for (star, last_rows) in side.stars.iter().zip(&side.last_rows) {
            // Lists: add a queen in each row that the star's sets share. The lists of the rows with
            // which the star before began too are still there.
            let reused = placed.iter().zip(&star.path).take_while(|(a, b)| a == b).count();
            for (level, &bit) in routes.levels().iter().zip(&star.path).skip(reused) {
                let (before, after) = self.lists.split_at_mut(level.size());
                let row = colour.table_rows.line(bit);
                after[0].grow_from(v, &before[level.size() - 1], level, colour.layout, row);
            }
            placed = &star.path;

            // Pairs: count the last two queens of all the star's sets, without placing them.
            let last_lists = &self.lists[placed.len()];
            last_rows.count(v, last_lists, &mut self.visits, targets, &mut self.totals);

            // Tables: each cell has a counter for each set, so turn that into a table for each set.
            let (of_star, rest) = out.split_at_mut(star.sets.len() * len);
            transpose_into::<V, C, ADD>(v, &mut self.totals, of_star, len);
            out = rest;
        }
    }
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
                        .filter(|seed| (seed[0] >> sum | seed[1] >> difference) & 1 == 0)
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
