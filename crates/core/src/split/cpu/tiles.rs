//! Cuts a unit into tiles, and multiplies the two colours' tables in each. A tile is a few of
//! black's stars by a few of white's.
//!
//! Each pair of row sets in a tile needs a table of each colour. The kernel makes a colour's tables
//! for all its own sets and one set of the other colour, since that set decides its seeds. So one
//! colour's tables come row by row, and the other's column by column. The first colour's are
//! *stored*, and the second's are *streamed* past them.

use std::ops::ControlFlow::{self, Continue};

use queencount_simd::Slices;

use super::cell::{Cell, Cells, first_cells};
use super::colour::{Prepared, Side};
use super::kernel::TableMaker;
use crate::split::layout::PerColour;
use crate::split::sets::Set;
use crate::split::star::{STAR_SETS, Star, evenly, sets_of};
use crate::{AfterPiece, Subtotal};

/// A side has fewer stars if a tile's stored tables would need more memory than this.
const MOST_STORED_BYTES: usize = 56 << 20;

/// One thread's buffers.
pub(super) struct Tiles<V: Slices, C> {
    v: V,
    maker: TableMaker<V>,
    /// One colour's tables for a whole tile.
    stored: Vec<Cells<C>>,
    /// The other colour's tables for one set of the first.
    streamed: Vec<Cells<C>>,
}

struct Tile<'a, V: Slices> {
    prepared: &'a Prepared<'a, V>,
    stored: &'a Side<'a, V>,
    streamed: &'a Side<'a, V>,
    stores_black: bool,
}

impl<V: Slices, C: Cell> Tiles<V, C> {
    pub(super) fn new(v: V) -> Self {
        Self { v, maker: TableMaker::new(v), stored: Vec::new(), streamed: Vec::new() }
    }

    pub(super) fn stars_in_side(prepared: &Prepared<V>) -> usize {
        let of_two_stars = STAR_SETS * STAR_SETS * prepared.cells.len * size_of::<Cells<C>>();
        (MOST_STORED_BYTES / of_two_stars).isqrt().clamp(1, C::STARS_IN_SIDE)
    }

    /// The sum of the job's terms that have the row sets of these stars.
    pub(super) fn sum(
        &mut self,
        prepared: &Prepared<V>,
        stars: PerColour<&[Star]>,
        after_piece: AfterPiece,
    ) -> ControlFlow<(), Subtotal> {
        let (v, Prepared { layout, job, colours, .. }) = (self.v, prepared);
        let mut sum = Subtotal::zero(layout.marked_column.map_or(0, |_| layout.n));
        let tables = 2 * sets_of(stars.black).count() * sets_of(stars.white).count();
        if tables == 0 {
            return after_piece(1.0).map_continue(|()| sum);
        }
        let after_tables: AfterPiece = &mut |done| after_piece(done / tables as f64);

        let sides = colours.as_ref().zip(stars).zip(job.row_weights.ties.as_ref()).map(
            |((colour, stars), ties)| -> Vec<Side<V>> {
                let sides = evenly(stars, Self::stars_in_side(prepared));
                sides.map(|stars| Side::new(v, colour, Vec::new(), stars, ties)).collect()
            },
        );
        for white in &sides.white {
            for black in &sides.black {
                let tile = Tile::new(prepared, black, white);
                self.store(&tile, after_tables)?;
                self.stream(&tile, &mut sum, after_tables)?;
            }
        }
        Continue(sum)
    }

    /// Makes the stored colour's tables, by the other colour's set and then by its own.
    fn store(&mut self, tile: &Tile<V>, after_tables: AfterPiece) -> ControlFlow<()> {
        let (side, others) = (tile.stored, &tile.streamed.sets);
        let (tables, len) = (side.sets.len() as f64, side.sets.len() * tile.prepared.cells.len);
        let stored = first_cells(&mut self.stored, others.len() * len);
        for (&(other, _), out) in others.iter().zip(stored.chunks_exact_mut(len)) {
            let seeds = side.colour.seeds(&side.colour.groups[0], other);
            self.maker.fill(side, &seeds, out, &mut |done| after_tables(done * tables))?;
        }
        Continue(())
    }

    /// Makes the streamed colour's tables, and adds their terms to `sum`.
    fn stream(
        &mut self,
        tile: &Tile<V>,
        sum: &mut Subtotal,
        after_tables: AfterPiece,
    ) -> ControlFlow<()> {
        let (side, len) = (tile.streamed, tile.prepared.cells.len);
        let share = side.sets.len() as f64 / side.colour.groups.len() as f64;
        let tables = first_cells(&mut self.streamed, side.sets.len() * len);
        for (place, &other) in tile.stored.sets.iter().enumerate() {
            for group in &side.colour.groups {
                let seeds = side.colour.seeds(group, other.0);
                if seeds.is_empty() {
                    after_tables(share)?;
                    continue;
                }
                self.maker.fill(side, &seeds, tables, &mut |done| after_tables(done * share))?;
                let partners =
                    self.stored.chunks_exact(len).skip(place).step_by(tile.stored.sets.len());
                for ((partner, table), &own) in
                    partners.zip(tables.chunks_exact(len)).zip(&side.sets)
                {
                    sum.add_in(
                        group.mark,
                        tile.terms(self.v, [other, own], [partner, table], group.mark),
                    );
                }
            }
        }
        Continue(())
    }
}

impl<'a, V: Slices> Tile<'a, V> {
    fn new(prepared: &'a Prepared<V>, black: &'a Side<V>, white: &'a Side<V>) -> Self {
        // The colour with the marked column has several times as many tables, so it is not stored.
        let stores_black = !black.colour.has_marked_column();
        let (stored, streamed) = if stores_black { (black, white) } else { (white, black) };
        Self { prepared, stored, streamed, stores_black }
    }

    /// The weighted terms of one stored and one streamed row set, which have these tables.
    fn terms<C: Cell>(
        &self,
        v: V,
        [(stored, stored_ties), (streamed, streamed_ties)]: [(Set, u8); 2],
        tables: [&[Cells<C>]; 2],
        mark: Option<usize>,
    ) -> u128 {
        let weight = self.prepared.job.row_weights.with_ties(stored_ties | streamed_ties);
        let [black, white] =
            if self.stores_black { [stored, streamed] } else { [streamed, stored] };
        self.prepared.terms(v, PerColour { black, white }, weight, tables, mark)
    }
}
