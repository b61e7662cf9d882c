//! Partial placements of all column sets in one array, and the step that adds a queen to them.
//!
//! This is the other way to make the [`lists`](super::lists). There, a step costs a whole vector
//! for each list and each column, however short the list is. Here each node carries its own set of
//! columns, so every lane works, but the last nodes have to be sorted into lists one by one. That
//! pays where the lists are short.

use std::cell::Cell;
use std::ops::{Range, RangeInclusive};

use super::sorted::{ListNumbers, Sorted};
use super::visits::Visit;
use crate::split::layout::{Fold, Layout, Masks};
use crate::split::routes::Routes;
use crate::split::seam::{SEAM, Seams};
use crate::split::seeds::Row;
use crate::split::sets::{Lines, MAX_LINES};
use queencount_simd::{Lanes, Slices, enabled};

/// This many parents get their children at a time, so that the queue stays in the first cache.
const CHUNK: usize = 256;
/// The children of a chunk, and a vector more, since a store may run past the last of them.
const CHUNK_CAPACITY: usize = CHUNK * MAX_LINES + 16;

/// Where the last lists are expected to hold fewer nodes than this, a pool makes them faster.
const SHORT_LIST: f32 = 8.0;
/// With more queens to place, a pool was slower even where the lists are short. With fewer, the
/// count is over before a pool has repaid its memory.
const QUEENS_FOR_A_POOL: RangeInclusive<usize> = 13..=23;

/// What a colour needs to go by way of pools, and to decide whether it should. Only the speed
/// depends on that, since both ways make the same nodes.
pub(super) struct PoolRoute {
    /// For each row of the board, its squares on the table columns. A seam has two lots of them.
    rows: Vec<Vec<Row>>,
    list_numbers: ListNumbers,
    lists: usize,
    /// How many nodes a seed has lately put into a last list, on average, once that is known.
    nodes_per_seed: Cell<Option<f32>>,
}

impl PoolRoute {
    pub(super) fn may_pay(layout: &Layout, has_marked_column: bool) -> bool {
        // A marked column divides the seeds into groups, whose lists are short on larger boards too.
        layout.fold == Fold::None
            && (QUEENS_FOR_A_POOL.contains(&layout.queens()) || has_marked_column)
    }

    pub(super) fn new(layout: &Layout, table_rows: &Lines, seams: Seams, routes: &Routes) -> Self {
        let (columns, mut rows) = (&layout.table_columns, vec![Vec::new(); layout.n]);
        for (is_moved, lines) in
            [false, true].into_iter().zip(seams.rows(table_rows, table_rows.all()))
        {
            let all = Row::all(&lines, columns, columns.all(), &layout.open);
            for bit in if is_moved { SEAM } else { table_rows.all() }.members() {
                rows[table_rows.line(bit)].push(all[bit]);
            }
        }
        let (list_numbers, lists) = (ListNumbers::new(routes, layout), routes.last_sets().len());
        Self { rows, list_numbers, lists, nodes_per_seed: None.into() }
    }

    pub(super) fn suits(&self, seeds: usize) -> bool {
        // This is typical of the boards on which a pool pays.
        const FIRST_GUESS: f32 = 0.2;
        self.nodes_per_seed.get().unwrap_or(FIRST_GUESS) * (seeds as f32) < SHORT_LIST
    }

    /// Takes note that this many `seeds` led to this many last `nodes`.
    pub(super) fn learn(&self, seeds: usize, nodes: usize) {
        let latest = nodes as f32 / (self.lists * seeds) as f32;
        self.nodes_per_seed.update(|mean| Some(0.9 * mean.unwrap_or(latest) + 0.1 * latest));
    }
}

/// One thread's pools.
pub(super) struct Pools<V: Slices> {
    v: V,
    /// Entry k has the partial placements with k queens on the table columns.
    levels: [Pool; MAX_LINES],
    queue: Pool,
    sorted: Sorted<V>,
}

impl<V: Slices> Pools<V> {
    pub(super) fn new(v: V) -> Self {
        Self { v, levels: Default::default(), queue: Pool::default(), sorted: Sorted::new() }
    }

    /// Extends `seeds` over the rows of `path`, and returns the nodes with a visit to each vector.
    /// `reused` says how many of the rows have their pools already, if these seeds have any.
    pub(super) fn last_nodes(
        &mut self,
        route: &PoolRoute,
        seeds: &[Masks],
        path: &[usize],
        reused: Option<usize>,
    ) -> ([&[V::Vector]; 2], &[Visit]) {
        if reused.is_none() {
            self.levels[0].start_from(seeds);
        }
        for (queens, &row) in path.iter().enumerate().skip(reused.unwrap_or(0)) {
            let (before, after) = self.levels.split_at_mut(queens + 1);
            after[0].grow_from(self.v.widest(), &before[queens], &route.rows[row], &mut self.queue);
        }
        let last = &self.levels[path.len()];
        route.learn(seeds.len(), last.len);
        self.sorted.sort(self.v, last.nodes(), &route.list_numbers)
    }
}

/// A node is the two masks of its diagonals, and the columns that it fills. In the queue, the
/// upper half of the last field has the squares that the node has yet to try.
type Node<T> = [T; 3];

#[derive(Default)]
struct Pool {
    /// All have one length, which is at least a vector more than `len`.
    fields: Node<Vec<u32>>,
    len: usize,
}

impl Pool {
    fn nodes(&self) -> Node<&[u32]> {
        self.fields.each_ref().map(|field| &field[..self.len])
    }

    #[inline(always)]
    fn reserve(&mut self, more: usize) {
        if self.fields[0].len() < self.len + more {
            self.fields.iter_mut().for_each(|field| field.resize(self.len * 5 / 4 + more, 0));
        }
    }

    /// Becomes the nodes that fill no table column.
    fn start_from(&mut self, seeds: &[Masks]) {
        self.len = 0;
        self.reserve(seeds.len() + 16);
        self.len = seeds.len();
        let [sums, differences, columns] = &mut self.fields;
        for (i, seed) in seeds.iter().enumerate() {
            (sums[i], differences[i], columns[i]) = (seed[0], seed[1], 0);
        }
    }

    /// Becomes the nodes of `parents` with a queen more in one of `rows`. `queue` is scratch space.
    fn grow_from<V: Lanes>(&mut self, v: V, parents: &Self, rows: &[Row], queue: &mut Self) {
        (self.len, queue.len) = (0, 0);
        queue.reserve(CHUNK_CAPACITY);
        enabled!(v, {
            for first in (0..parents.len).step_by(CHUNK) {
                for &row in rows {
                    self.reserve(CHUNK_CAPACITY);
                    let chunk = first..parents.len.min(first + CHUNK);
                    self.add_children(v, parents, chunk, row, queue);
                }
            }
        });
    }

    /// Each step tries one square of each node in a vector. A node that has more squares to try
    /// joins the queue, and comes round again.
    #[inline(always)]
    fn add_children<V: Lanes>(
        &mut self,
        v: V,
        parents: &Self,
        chunk: Range<usize>,
        row: Row,
        queue: &mut Self,
    ) {
        let mut children = Window::on(&mut self.fields, self.len);
        let mut queue = Window::on(&mut queue.fields, 0);
        let (shifts, open) = (row.shifts.map(|shift| v.splat(shift)), v.splat(row.open));
        for at in chunk.clone().step_by(V::WIDTH) {
            let [sums, differences, filled] = &parents.fields;
            let node = [v.load(&sums[at..]), v.load(&differences[at..]), v.load(&filled[at..])];
            let attacked =
                v.or(v.shift_right_by(node[0], shifts[0]), v.shift_right_by(node[1], shifts[1]));
            let to_try = v.without(open, v.or(node[2], attacked));
            try_one_square(v, (node, to_try), chunk.end - at, shifts, &mut children, &mut queue);
        }
        let mut round = 0..queue.len;
        while !round.is_empty() {
            for at in round.clone().step_by(V::WIDTH) {
                let [sums, differences, both] = queue.load(v, at);
                let node = [sums, differences, v.and(both, v.splat(0xffff))];
                let to_try = v.shift_right_by(both, v.splat(16));
                try_one_square(
                    v,
                    (node, to_try),
                    round.end - at,
                    shifts,
                    &mut children,
                    &mut queue,
                );
            }
            round = round.end..queue.len;
        }
        self.len += children.len;
    }
}

/// Puts a queen on the first square that each node has to try. Only the first `live` lanes count.
#[inline(always)]
fn try_one_square<V: Lanes>(
    v: V,
    ([sums, differences, filled], to_try): (Node<V::Vector>, V::Vector),
    live: usize,
    shifts: [V::Vector; 2],
    children: &mut Window,
    queue: &mut Window,
) {
    let live = (1 << live.min(V::WIDTH)) - 1;
    let queen = v.and(to_try, v.sub(v.splat(0), to_try));
    let child = [
        v.or(sums, v.shift_left_by(queen, shifts[0])),
        v.or(differences, v.shift_left_by(queen, shifts[1])),
        v.or(filled, queen),
    ];
    children.push(v, child, v.nonzero_lanes(to_try) & live);
    let untried = v.without(to_try, queen);
    let waiting = [sums, differences, v.or(filled, v.shift_left_by(untried, v.splat(16)))];
    queue.push(v, waiting, v.nonzero_lanes(untried) & live);
}

/// The part of a pool that one chunk can fill. Its length is a constant, so that one check of the
/// bounds serves all three fields.
struct Window<'a> {
    fields: Node<&'a mut [u32; CHUNK_CAPACITY]>,
    len: usize,
}

impl<'a> Window<'a> {
    #[inline(always)]
    fn on(fields: &'a mut Node<Vec<u32>>, start: usize) -> Self {
        let window =
            |field: &'a mut Vec<u32>| field[start..].first_chunk_mut().expect("it is reserved");
        Self { fields: fields.each_mut().map(window), len: 0 }
    }

    #[inline(always)]
    fn load<V: Lanes>(&self, v: V, at: usize) -> Node<V::Vector> {
        let [sums, differences, columns] = &self.fields;
        [v.load(&sums[at..]), v.load(&differences[at..]), v.load(&columns[at..])]
    }

    #[inline(always)]
    fn push<V: Lanes>(&mut self, v: V, nodes: Node<V::Vector>, keep: u32) {
        let selection = v.selection(keep);
        for (field, values) in self.fields.iter_mut().zip(nodes) {
            v.store(v.select(values, selection), &mut field[self.len..]);
        }
        self.len += keep.count_ones() as usize;
    }
}
