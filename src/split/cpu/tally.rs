//! One colour's tables: its placements counted by odd columns, for one set of rows on the even
//! columns and a few stars on the odd ones.

use std::ops::ControlFlow::{self, Continue};

use super::agenda::Agenda;
use super::cell::{Cell, Cells};
use super::lists::Lists;
use super::pairs::LastRows;
use crate::plan::AfterPiece;
use crate::simd::{COUNTERS, Slices};
use crate::split::columns::ColumnSets;
use crate::split::seeds::{Seed, Seeds};
use crate::split::sets::{Lines, MAX_LINES, Set};
use crate::split::stars::{Star, sets_of};

/// What stays the same for one colour throughout a job.
pub(in crate::split) struct Colour<'a, V> {
    pub(in crate::split) odd: &'a Lines,
    pub(in crate::split) seeds: Seeds<'a>,
    /// The rows that meet the odd columns in this colour.
    pub(in crate::split) star_rows: &'a Lines,
    pub(in crate::split) columns: ColumnSets<V>,
}

/// One colour's side of a tile.
pub(in crate::split) struct Side<'a, V: Slices> {
    colour: &'a Colour<'a, V>,
    stars: Vec<(&'a Star, LastRows<V>)>,
    /// The sets of all the stars, in order.
    pub(in crate::split) sets: Vec<Set>,
}

impl<'a, V: Slices> Side<'a, V> {
    pub(in crate::split) fn new(v: V, colour: &'a Colour<V>, stars: &'a [Star]) -> Self {
        Self {
            colour,
            stars: stars
                .iter()
                .map(|star| (star, LastRows::new(v, star, colour.star_rows)))
                .collect(),
            sets: sets_of(stars).collect(),
        }
    }
}

pub(in crate::split) struct Tally<V: Slices> {
    v: V,
    /// By the number of queens on odd columns.
    lists: [Lists<V>; MAX_LINES],
    agenda: Agenda,
    /// One star's totals, by column set. All zero between stars.
    table: Vec<V::Totals>,
}

impl<V: Slices> Tally<V> {
    pub(in crate::split) fn new(v: V) -> Self {
        let lists = std::array::from_fn(|_| Lists::new());
        Self { v, lists, agenda: Agenda::default(), table: Vec::new() }
    }

    /// Fills `out` with a table for each set of `side`, for the placements that have `rows` on
    /// the even columns. A piece is a batch of seeds.
    pub(in crate::split) fn count<C: Cell>(
        &mut self,
        side: &Side<V>,
        rows: Set,
        out: &mut [Cells<C>],
        after_piece: AfterPiece,
    ) -> ControlFlow<()> {
        let seeds = side.colour.seeds.of(rows);
        if seeds.is_empty() {
            out.fill([C::default(); COUNTERS]);
            return after_piece(1.0);
        }
        self.table.resize(side.colour.columns.cells, self.v.zero_totals());
        for (i, batch) in evenly(&seeds, seeds_per_batch(side.colour.odd)).enumerate() {
            match i {
                0 => self.extend::<C, false>(side, batch, out),
                _ => self.extend::<C, true>(side, batch, out),
            }
            after_piece(batch.len() as f64 / seeds.len() as f64)?;
        }
        Continue(())
    }

    /// Writes, or adds, to `out` the ways to extend `seeds` over the odd columns.
    fn extend<C: Cell, const ADD: bool>(
        &mut self,
        side: &Side<V>,
        seeds: &[Seed],
        mut out: &mut [Cells<C>],
    ) {
        let (v, Colour { odd, star_rows, columns, .. }) = (self.v, side.colour);
        let len = out.len() / side.sets.len();
        self.lists[0].start_from(v, seeds);
        let mut placed: &[usize] = &[];
        for (star, last_rows) in &side.stars {
            // The lists of the rows that this star has in common with the one before are still there.
            let kept = placed.iter().zip(&star.path).take_while(|(a, b)| a == b).count();
            for (level, &row) in columns.levels.iter().zip(&star.path).skip(kept) {
                let (before, after) = self.lists.split_at_mut(level.size);
                after[0].grow_from(v, &before[level.size - 1], level, odd, star_rows.line(row));
            }
            placed = &star.path;
            let lists = &self.lists[placed.len()];
            last_rows.finish(v, lists, &mut self.agenda, columns, &mut self.table);
            let (of_star, rest) = out.split_at_mut(star.sets.len() * len);
            self.move_table::<C, ADD>(of_star, len);
            out = rest;
        }
    }

    /// Empties the table of vectors into a table per row set, each of `len`.
    fn move_table<C: Cell, const ADD: bool>(&mut self, out: &mut [Cells<C>], len: usize) {
        let (v, sets) = (self.v, out.len() / len);
        v.enabled(
            #[inline(always)]
            || {
                for (place, totals) in self.table.as_chunks_mut().0[..len].iter_mut().enumerate() {
                    let by_set = v.transpose(totals);
                    *totals = [v.zero_totals(); COUNTERS];
                    for (set, cells) in by_set.iter().enumerate().take(sets) {
                        let sums = &mut out[set * len + place];
                        let before = if ADD { *sums } else { [C::default(); COUNTERS] };
                        *sums = std::array::from_fn(|i| before[i].plus(cells[i]));
                    }
                }
                self.table[len * COUNTERS..].fill(v.zero_totals());
            },
        );
    }
}

/// Tallies add up, so seeds go through in batches. That bounds the lists, to under 100 MB.
fn seeds_per_batch(odd: &Lines) -> usize {
    match odd.count() {
        ..=14 => 1024,
        15 => 512,
        _ => 192,
    }
}

/// Cuts `items` into as few chunks of at most `most` as can be, all of about one length.
pub(in crate::split) fn evenly<T>(items: &[T], most: usize) -> impl Iterator<Item = &[T]> {
    let chunks = items.len().div_ceil(most);
    (0..chunks).map(move |i| &items[items.len() * i / chunks..items.len() * (i + 1) / chunks])
}
