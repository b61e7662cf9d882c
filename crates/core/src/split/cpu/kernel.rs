//! Makes one colour's tables from its seeds. [`TableMaker::extend`] shows the steps in order.

use std::ops::ControlFlow::{self, Continue};

use queencount_simd::{COUNTERS, Slices};

use super::cell::{Cell, Cells, transpose_into};
use super::colour::{Colour, ReadyStar, Side};
use super::lists::Lists;
use super::pairs::{PairCounter, Targets};
use super::pool::Pools;
use super::share::Share;
use super::visits::Visits;
use crate::AfterPiece;
use crate::split::layout::{Fold, Layout, Masks};
use crate::split::sets::MAX_COLUMNS;
use crate::split::star::evenly;

/// The last lists are never stored. They are made in strips of this many nodes, which fit the first
/// cache, and each strip's pairs are counted at once.
const NODES_IN_A_STRIP: usize = 3072;
/// The lists that are stored should have no more nodes than this together, so that they stay in a
/// core's share of the caches, and many cores do not wait for the memory.
const NODES_IN_THE_CACHE: usize = 168 << 10;
/// But they are not cut shorter than this on average, since half-empty vectors would cost more.
const SHORTEST_CUT_LIST: usize = 64;

/// One thread's buffers for making tables.
pub(super) struct TableMaker<V: Slices> {
    v: V,
    /// Entry k has the partial placements with k queens on the table columns.
    lists: [Lists<V>; MAX_COLUMNS + 1],
    strip: Lists<V>,
    visits: Visits,
    /// They stand in for the lists where those would be short.
    pools: Option<Box<Pools<V>>>,
    pairs: PairCounter<V>,
}

impl<V: Slices> TableMaker<V> {
    pub(super) fn new(v: V) -> Self {
        Self {
            v,
            lists: std::array::from_fn(|_| Lists::new()),
            strip: Lists::new(),
            visits: Visits::default(),
            pools: None,
            pairs: PairCounter::new(v),
        }
    }

    /// Overwrites `out` with a table for each set of `side`.
    pub(super) fn fill<C: Cell>(
        &mut self,
        side: &Side<V>,
        seeds: &[Masks],
        out: &mut [Cells<C>],
        after_piece: AfterPiece,
    ) -> ControlFlow<()> {
        let (targets, shares) = (side.colour.targets.as_ref(), &side.colour.shares);
        let batches = evenly(seeds, seeds_per_batch(side.colour.layout));
        let parts = batches.flat_map(|batch| shares.iter().map(move |&share| (batch, share)));
        if targets.is_none() || seeds.is_empty() {
            out.fill([C::default(); COUNTERS]);
        }
        if seeds.is_empty() {
            return after_piece(1.0);
        }
        for (i, (batch, share)) in parts.enumerate() {
            let part = batch.len() as f64 / (seeds.len() * shares.len() * side.sets.len()) as f64;
            let after_sets: AfterPiece = &mut |sets| after_piece(sets * part);
            match (targets, i) {
                (None, _) => self.place_every_queen(side, batch, share, out, after_sets),
                (Some(it), 0) => self.extend::<C, false>(side, batch, share, it, out, after_sets),
                (Some(it), _) => self.extend::<C, true>(side, batch, share, it, out, after_sets),
            }?;
        }
        Continue(())
    }

    /// The heart of the kernel. For each row set of `side`, counts the ways to extend `seeds` over
    /// each set of table columns. The counts are added to `out` if `ADD`, and replace it otherwise.
    fn extend<C: Cell, const ADD: bool>(
        &mut self,
        side: &Side<V>,
        seeds: &[Masks],
        share: Share,
        targets: &Targets<V>,
        mut out: &mut [Cells<C>],
        after_sets: AfterPiece,
    ) -> ControlFlow<()> {
        let (v, colour, len) = (self.v, side.colour, out.len() / side.sets.len());
        self.pairs.totals.resize(targets.cells(), v.zero_totals());
        let pool = colour.pool.as_ref().filter(|pool| pool.suits(seeds.len()));
        // The path whose placements are still there for all the seeds, if there is one.
        let mut placed: Option<&[usize]> = None;
        for star in &side.stars {
            let parts = evenly(seeds, star.seeds_at_once.get());
            let is_whole = parts.len() == 1 || pool.is_some();
            let alike =
                |path: &[usize]| path.iter().zip(&star.path).take_while(|(a, b)| a == b).count();
            let reused = placed.filter(|_| is_whole).map(alike);
            placed = is_whole.then_some(&star.path);

            // Lists and pairs: add a queen in each row that the star's sets share, and count the
            // last two queens of all its sets without placing them.
            if let Some(route) = pool {
                let pools = self.pools.get_or_insert_with(|| Box::new(Pools::new(v)));
                let (masks, visits) = pools.last_nodes(route, seeds, &star.path, reused);
                self.pairs.count(masks, [&[], visits], &star.last_rows, targets);
            } else {
                for part in parts {
                    self.count_by_lists(colour, star, part, share, reused, targets);
                }
            }

            // Tables: each cell has a counter for each set, so turn that into a table for each set.
            let (of_star, rest) = out.split_at_mut(star.sets * len);
            transpose_into::<V, C, ADD>(v, &mut self.pairs.totals, of_star, len);
            out = rest;
            after_sets(star.sets as f64)?;
        }
        Continue(())
    }

    /// Adds to the totals the ways to extend `seeds` for one star. `reused` says how many of its
    /// rows have their lists already, if these seeds have any.
    fn count_by_lists(
        &mut self,
        colour: &Colour<V>,
        star: &ReadyStar<V>,
        seeds: &[Masks],
        share: Share,
        reused: Option<usize>,
        targets: &Targets<V>,
    ) {
        if reused.is_none() {
            self.lists[0].start_from(self.v, seeds);
        }
        let Some(((&last_row, rows), last_level)) =
            star.path.split_last().zip(colour.routes.levels().last())
        else {
            let visits = self.visits.cover(&self.lists[0], 0);
            return self.pairs.count(self.lists[0].masks(), visits, &star.last_rows, targets);
        };
        self.grow_lists(colour, rows, share, reused.unwrap_or(0));

        let stored = &self.lists[..last_level.size()];
        let (parents, queens) = (&stored[stored.len() - 1], &colour.queens[last_row]);
        let (mut first, mut last_lanes) = (0, 0);
        while first < last_level.sets() {
            self.strip.grow_strip(self.v, parents, last_level, queens, first, NODES_IN_A_STRIP);
            let visits = self.visits.cover(&self.strip, first);
            self.pairs.count(self.strip.masks(), visits, &star.last_rows, targets);
            first += self.strip.spans().len();
            last_lanes += self.strip.lanes();
        }

        star.seeds_at_once.set(seeds_that_fit(seeds.len(), stored));
        if let Some(pool) = &colour.pool {
            // Lists are padded to whole vectors, so their last vectors are about half full.
            pool.learn(seeds.len(), last_lanes.saturating_sub(first * V::WIDTH / 2));
        }
    }

    /// Makes the lists for a queen in each of `rows`, of which the first `reused` have theirs.
    fn grow_lists(&mut self, colour: &Colour<V>, rows: &[usize], share: Share, reused: usize) {
        for (level, &row) in colour.routes.levels().iter().zip(rows).skip(reused) {
            let (before, after) = self.lists.split_at_mut(level.size());
            after[0].grow_from(self.v, &before[level.size() - 1], level, &colour.queens[row]);
            if level.size() == 1 && colour.shares.len() > 1 {
                after[0].retain(|list| share.has(list));
            }
        }
    }

    /// Does the work of [`Self::extend`] where there are no pairs to count. The lists then go all the
    /// way to the wanted sets, and a cell is the length of one.
    fn place_every_queen<C: Cell>(
        &mut self,
        side: &Side<V>,
        seeds: &[Masks],
        share: Share,
        out: &mut [Cells<C>],
        after_sets: AfterPiece,
    ) -> ControlFlow<()> {
        let (colour, len) = (side.colour, out.len() / side.sets.len());
        self.lists[0].start_from(self.v, seeds);
        let mut reused = 0;
        for (&(set, _), table) in side.sets.iter().zip(out.chunks_exact_mut(len)) {
            let rows = [&side.first_rows[..], &colour.table_rows.lines(set)].concat();
            self.grow_lists(colour, &rows, share, reused);
            reused = side.first_rows.len();
            let lengths = self.lists[rows.len()].lengths();
            for (cell, length) in table.as_flattened_mut().iter_mut().zip(lengths) {
                *cell = cell.plus(length.try_into().unwrap_or(u16::MAX));
            }
            after_sets(1.0)?;
        }
        Continue(())
    }
}

/// How many seeds to take at once, if this many `seeds` made the `stored` lists.
fn seeds_that_fit<V: Slices>(seeds: usize, stored: &[Lists<V>]) -> usize {
    let last = &stored[stored.len() - 1];
    let by_cache = seeds * NODES_IN_THE_CACHE / stored.iter().map(Lists::lanes).sum::<usize>();
    let by_length = seeds * SHORTEST_CUT_LIST * last.spans().len() / last.lanes();
    // A cut that left the lists far too large for the cache would cost time, and save nothing.
    if 4 * by_length > 5 * by_cache { usize::MAX } else { by_cache.max(by_length).max(1) }
}

/// Counts add up, so seeds go through in batches. That keeps a piece short, and the totals of a star
/// far from saturating.
fn seeds_per_batch(layout: &Layout) -> usize {
    match layout.table_columns.count() {
        _ if layout.fold == Fold::Odd => 256,
        ..=14 => 2048,
        15 => 512,
        _ => 192,
    }
}
