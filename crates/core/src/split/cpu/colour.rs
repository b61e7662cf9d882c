//! What the kernel prepares once for a job, and once for a side of a tile.

use std::borrow::Cow;
use std::cell;

use queencount_simd::{COUNTERS, Slices};

use super::cell::{Cell, Cells, dot};
use super::lists::Queens;
use super::pairs::{LastRows, Targets};
use super::pool::PoolRoute;
use super::share::Share;
use crate::split::job::{Job, ties_of};
use crate::split::layout::{DEAD, Fold, Layout, Masks, PerColour};
use crate::split::reference;
use crate::split::routes::Routes;
use crate::split::seam::Seams;
use crate::split::seeds::{SeedCache, SeedFinder};
use crate::split::sets::{Lines, MAX_COLUMNS, Set};
use crate::split::star::{Star, sets_of};

/// A job, with all that stays the same throughout its units.
pub(super) struct Prepared<'a, V: Slices> {
    pub(super) layout: &'a Layout,
    pub(super) job: Job,
    pub(super) colours: PerColour<Colour<'a, V>>,
    pub(super) cells: CellWeights,
}

impl<'a, V: Slices> Prepared<'a, V> {
    pub(super) fn new(layout: &'a Layout, job: Job) -> Self {
        let mut columns = job.columns.clone();
        columns.sort_by_key(|&(_, weight)| weight);
        let weight = columns[columns.len() - 1].1;
        let seed_columns = job.seed_columns(layout);
        let images =
            seed_columns.map(|set| 1 + u64::from(layout.fold == Fold::Odd && !set.is_empty()));
        let cells = CellWeights {
            len: columns.len().div_ceil(COUNTERS),
            weight: weight.into(),
            tied: columns.partition_point(|&(_, own)| own < weight),
            images: images.black * images.white,
        };

        let mut rows = layout.seed_rows().zip(layout.table_rows()).zip(job.table_queens());
        if layout.fold == Fold::Even {
            // There are no seed columns, so white can have its stars on the same rows as black.
            rows.white = (rows.black.0, layout.odd_rows.count() - rows.black.1);
        }
        let columns = seed_columns.zip(Job::wanted(layout, &columns));
        let colours = rows.zip(columns).map(|((rows, queens), (seed_columns, wanted))| {
            Colour::new(layout, rows, queens, seed_columns, &wanted, job.seams)
        });
        Self { layout, job, colours, cells }
    }

    /// The terms of these rows, which have this weight and these tables.
    pub(super) fn terms<C: Cell>(
        &self,
        v: V,
        rows: PerColour<Set>,
        weight: u32,
        tables: [&[Cells<C>]; 2],
        mark: Option<usize>,
    ) -> u128 {
        if let Some(product) = self.cells.product(v, tables) {
            return u128::from(product) * u128::from(weight);
        }
        // A cell has saturated, so the reference counts these terms again.
        let open = mark.map_or(self.layout.open, |row| self.layout.open_with_mark_in(row));
        reference::terms(self.layout, &open, &self.job, rows)
    }
}

/// The weights of the sets Co, in the order of a table's cells.
pub(super) struct CellWeights {
    /// The length of a table, in groups of [`COUNTERS`] cells.
    pub(super) len: usize,
    /// The weight of most cells.
    weight: u64,
    /// This many cells come first, and have a weight of one less.
    tied: usize,
    /// For how many pairs of seeds one pair stands, where seeds leave out their mirror images.
    images: u64,
}

impl CellWeights {
    /// The weighted dot product of two tables, or `None` if a cell has saturated.
    fn product<V: Slices, C: Cell>(&self, v: V, tables: [&[Cells<C>]; 2]) -> Option<u64> {
        let [a, b] = tables.map(<[_]>::as_flattened);
        let tied: u64 = (0..self.tied).map(|cell| a[cell].times(b[cell])).sum();
        Some(self.images * (self.weight * dot(v, tables[0], tables[1])? - tied))
    }
}

/// One colour's half of a job.
pub(super) struct Colour<'a, V: Slices> {
    pub(super) layout: &'a Layout,
    pub(super) seed_rows: &'a Lines,
    pub(super) table_rows: &'a Lines,
    /// There is one group of seeds, unless this colour has the marked column. Then there is one
    /// for each row that the column's queen may have, and each gets tables of its own.
    pub(super) groups: Vec<SeedGroup>,
    /// For each row of the board, its squares on the table columns. A seam has two lots of them,
    /// and so has each row of an odd folded board.
    pub(super) queens: Vec<Vec<Queens>>,
    pub(super) routes: Routes,
    pub(super) shares: Vec<Share>,
    /// There are none if the colour has under two table rows, and so no pairs to count.
    pub(super) targets: Option<Targets<V>>,
    /// There is none on a board where a pool never pays.
    pub(super) pool: Option<PoolRoute>,
}

pub(super) struct SeedGroup {
    /// The row of the marked column's queen.
    pub(super) mark: Option<usize>,
    seeds: SeedCache,
}

impl<'a, V: Slices> Colour<'a, V> {
    fn new(
        layout: &'a Layout,
        (seed_rows, table_rows): (&'a Lines, &'a Lines),
        table_queens: usize,
        seed_columns: Set,
        wanted: &[Set],
        seams: Seams,
    ) -> Self {
        let group = |mark: Option<usize>| {
            let open = mark.map_or(layout.open, |row| layout.open_with_mark_in(row));
            let finder = SeedFinder::new(layout, seed_rows, seed_columns, &open, seams);
            SeedGroup { mark, seeds: SeedCache::new(finder) }
        };
        let is_marked = layout.is_marked_among(seed_columns);
        let groups = match is_marked {
            false => vec![group(None)],
            true => seed_rows.all().members().map(|bit| group(Some(seed_rows.line(bit)))).collect(),
        };

        let mut queens = vec![Vec::new(); layout.n];
        let first_rows = (layout.fold == Fold::Even).then_some(seed_rows);
        for rows in first_rows.into_iter().chain([table_rows]) {
            for bit in rows.all().members() {
                for moved in seams.rows(rows, Set::only(bit)) {
                    let on_side = |side| queens_in(layout, moved.line(bit), side);
                    queens[rows.line(bit)].extend((0..layout.sides()).map(on_side));
                }
            }
        }

        let has_pairs = table_queens >= 2;
        let routes = Routes::leading_to(wanted, &layout.table_columns, 2 * usize::from(has_pairs));
        let targets = has_pairs.then(|| Targets::new(&routes, layout, table_rows));
        let pool = (has_pairs && PoolRoute::may_pay(layout, is_marked))
            .then(|| PoolRoute::new(layout, table_rows, seams, &routes));
        let shares = Share::all(layout, &routes);
        Self { layout, seed_rows, table_rows, groups, queens, routes, shares, targets, pool }
    }

    pub(super) fn has_marked_column(&self) -> bool {
        self.groups[0].mark.is_some()
    }

    /// This colour's seeds fill the rows that the other colour's table rows `other` leave free.
    pub(super) fn seeds<'s>(&self, group: &'s SeedGroup, other: Set) -> Cow<'s, [Masks]> {
        group.seeds.of(self.seed_rows.all() ^ other)
    }
}

fn queens_in(layout: &Layout, row: usize, side: usize) -> Queens {
    let mut queens = [[DEAD; 2]; MAX_COLUMNS];
    for bit in layout.table_columns.all().members() {
        queens[bit] = layout.masks(row, layout.table_columns.line(bit), side);
    }
    queens
}

/// A few stars of one colour. A tile is a side of black by a side of white.
pub(super) struct Side<'a, V: Slices> {
    pub(super) colour: &'a Colour<'a, V>,
    /// The rows that get their queens before any others, on a board without seed columns.
    pub(super) first_rows: Vec<usize>,
    /// It is empty if the colour has no pairs to count.
    pub(super) stars: Vec<ReadyStar<V>>,
    /// The sets of all the stars, in order, each with the ties that it causes.
    pub(super) sets: Vec<(Set, u8)>,
}

pub(super) struct ReadyStar<V: Slices> {
    pub(super) sets: usize,
    /// The first rows and the shared rows, in the order in which they get their queens.
    pub(super) path: Vec<usize>,
    pub(super) last_rows: LastRows<V>,
    /// How many seeds should be extended together, going by the lists that it has had so far.
    pub(super) seeds_at_once: cell::Cell<usize>,
}

impl<'a, V: Slices> Side<'a, V> {
    pub(super) fn new(
        v: V,
        colour: &'a Colour<V>,
        first_rows: Vec<usize>,
        stars: &[Star],
        ties: &[(Set, u8)],
    ) -> Self {
        let row = |&bit: &usize| colour.table_rows.line(bit);
        let ready = |star: &Star| ReadyStar {
            sets: star.sets.len(),
            path: first_rows.iter().copied().chain(star.path.iter().map(row)).collect(),
            last_rows: LastRows::new(v, star, colour.table_rows, colour.layout, &colour.queens),
            seeds_at_once: usize::MAX.into(),
        };
        Self {
            colour,
            stars: stars.iter().filter(|_| colour.targets.is_some()).map(ready).collect(),
            sets: sets_of(stars).map(|set| (set, ties_of(ties, set))).collect(),
            first_rows,
        }
    }
}
