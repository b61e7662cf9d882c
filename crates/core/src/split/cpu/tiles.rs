//! Cuts a unit into tiles, and multiplies the two colours' tables in each. A tile is a few of
//! black's stars by a few of white's, which is as much as the cache holds.

use std::ops::ControlFlow::{self, Continue};

use super::cell::{Cell, Cells, first_cells};
use super::colour::{Prepared, Side};
use super::kernel::Search;
use crate::split::layout::PerColour;
use crate::split::reference;
use crate::split::star::{Star, evenly, sets_of};
use crate::{AfterPiece, Subtotal};
use queencount_simd::Slices;

/// One thread's buffers.
pub(in crate::split) struct Tiles<V: Slices, C> {
    v: V,
    search: Search<V>,
    /// One colour's tables for a whole tile.
    stored: Vec<Cells<C>>,
    /// The other colour's tables for one set of seed rows. They are multiplied at once.
    streamed: Vec<Cells<C>>,
}

impl<V: Slices, C: Cell> Tiles<V, C> {
    pub(in crate::split) fn new(v: V) -> Self {
        Self { v, search: Search::new(v), stored: Vec::new(), streamed: Vec::new() }
    }

    /// The sum of the job's terms that have the row sets of these stars.
    pub(in crate::split) fn sum(
        &mut self,
        prepared: &Prepared<V>,
        stars: PerColour<&[Star]>,
        after_piece: AfterPiece,
    ) -> ControlFlow<(), Subtotal> {
        let (v, Prepared { layout, job, colours, .. }) = (self.v, prepared);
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
                    let Some(product) = cells.product(self.v, [a, b]) else {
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
