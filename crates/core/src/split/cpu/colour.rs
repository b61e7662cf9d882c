//! What the kernel prepares once for a job, and once for a side of a tile.

use super::cell::{Cell, Cells, dot};
use super::pairs::{LastRows, Targets};
use super::sorted::ListNumbers;
use crate::split::job::{Job, ties_of};
use crate::split::layout::{Layout, PerColour};
use crate::split::routes::Routes;
use crate::split::seam::Seams;
use crate::split::seeds::{Row, SeedFinder, Seeds};
use crate::split::sets::{Lines, MAX_LINES, Set, members, size};
use crate::split::star::{Star, sets_of};
use queencount_simd::{COUNTERS, Slices};

/// A job, with all that stays the same throughout its units.
pub(in crate::split) struct Prepared<'a, V: Slices> {
    pub(super) layout: &'a Layout,
    pub(in crate::split) job: Job,
    pub(super) colours: PerColour<Colour<'a, V>>,
    pub(super) cells: CellWeights,
}

impl<'a, V: Slices> Prepared<'a, V> {
    pub(in crate::split) fn new(layout: &'a Layout, job: Job) -> Self {
        let mut columns = job.columns.clone();
        columns.sort_by_key(|&(_, weight)| weight);
        let weight = columns[columns.len() - 1].1;
        let tied = columns.partition_point(|&(_, own)| own < weight);
        let cells =
            CellWeights { len: columns.len().div_ceil(COUNTERS), weight: weight.into(), tied };

        let rows = layout.seed_rows().zip(layout.table_rows());
        let columns = job.seed_columns(layout).zip(Job::wanted(layout, &columns));
        let colours =
            rows.zip(columns).map(|(rows, columns)| Colour::new(layout, rows, columns, job.seams));
        Self { layout, job, colours, cells }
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
}

impl CellWeights {
    /// The weighted dot product of two tables, or `None` if a cell has saturated.
    pub(super) fn product<V: Slices, C: Cell>(
        &self,
        v: V,
        tables: [&[Cells<C>]; 2],
    ) -> Option<u64> {
        let [a, b] = tables.map(<[_]>::as_flattened);
        let tied: u64 = (0..self.tied).map(|cell| a[cell].times(b[cell])).sum();
        Some(self.weight * dot(v, tables[0], tables[1])? - tied)
    }
}

/// One colour's half of a job.
pub(super) struct Colour<'a, V: Slices> {
    pub(super) layout: &'a Layout,
    pub(super) seed_rows: &'a Lines,
    pub(super) table_rows: &'a Lines,
    /// There is one group of seeds, unless this colour has the marked column. Then there is one
    /// for each row that the column's queen may have, and each gets tables of its own.
    pub(super) seeds: Vec<(Option<usize>, Seeds)>,
    /// The sets of table columns, in the order of a table's cells.
    pub(super) wanted: Vec<Set>,
    /// There is none if the colour has under two queens on the table columns.
    pub(super) route: Option<Route<V>>,
}

/// A colour's way from its seeds to its tables.
pub(super) struct Route<V> {
    pub(super) sets: Routes,
    pub(super) targets: Targets<V>,
    /// For each bit of the table rows, that row. A seam has two.
    pub(super) rows: [Vec<Row>; MAX_LINES],
    pub(super) list_numbers: ListNumbers,
    /// How many nodes a seed has lately put into a last list, on average, once that is known.
    pub(super) nodes_per_seed: std::cell::Cell<Option<f32>>,
}

impl<'a, V: Slices> Colour<'a, V> {
    fn new(
        layout: &'a Layout,
        (seed_rows, table_rows): (&'a Lines, &'a Lines),
        (seed_columns, wanted): (Set, Vec<Set>),
        seams: Seams,
    ) -> Self {
        let seeds_on = |open| {
            Seeds::new(SeedFinder::new(
                (seed_rows, &layout.seed_columns),
                seed_columns,
                &open,
                seams,
            ))
        };
        let seeds = match layout.is_marked_among(seed_columns) {
            false => vec![(None, seeds_on(layout.open))],
            true => members(seed_rows.all())
                .map(|bit| seed_rows.line(bit))
                .map(|row| (Some(row), seeds_on(layout.open_with_mark_in(row))))
                .collect(),
        };
        let route = (size(wanted[0]) >= 2).then(|| {
            let routes = Routes::leading_to(&wanted, &layout.table_columns);
            let targets = Targets::new(&routes, &layout.table_columns, table_rows);
            let columns = &layout.table_columns;
            let rows = std::array::from_fn(|bit| {
                let row = |rows| Row::all(&rows, columns, columns.all(), &layout.open)[bit];
                seams.rows(table_rows, 1 << bit).map(row).collect()
            });
            let list_numbers = ListNumbers::new(&routes, layout);
            Route { sets: routes, targets, rows, list_numbers, nodes_per_seed: None.into() }
        });
        Self { layout, seed_rows, table_rows, seeds, wanted, route }
    }

    pub(super) fn has_marked_column(&self) -> bool {
        self.seeds[0].0.is_some()
    }
}

/// A few stars of one colour. A tile is a side of black by a side of white.
pub(super) struct Side<'a, V: Slices> {
    pub(super) colour: &'a Colour<'a, V>,
    pub(super) stars: &'a [Star],
    /// For each star, if the colour has a route.
    pub(super) last_rows: Vec<LastRows<V>>,
    /// The sets of all the stars, in order, each with the ties that it causes.
    pub(super) sets: Vec<(Set, u8)>,
}

impl<'a, V: Slices> Side<'a, V> {
    pub(super) fn new(v: V, colour: &'a Colour<V>, stars: &'a [Star], ties: &[(Set, u8)]) -> Self {
        let last_rows = |star| LastRows::new(v, star, colour.table_rows, colour.layout);
        Self {
            colour,
            stars,
            last_rows: stars.iter().filter(|_| colour.route.is_some()).map(last_rows).collect(),
            sets: sets_of(stars).map(|set| (set, ties_of(ties, set))).collect(),
        }
    }
}
