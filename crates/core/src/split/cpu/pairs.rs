//! Counts the ways to add the last two queens, for all row sets of a star at once.
//!
//! A vector of nodes is turned into a word per diagonal, with a bit per node. Then "which nodes
//! allow this square" is the AND of two words, and "how many allow these two" an AND and a
//! popcount. Each counter is one row set, so a vector of counts adds to one cell of the table.
//!
//! On an odd folded board, a row meets each column in two squares, which are its *sides*. Whether
//! two queens attack each other depends only on whether they are on the same side.

use std::marker::PhantomData;

use queencount_simd::{COUNTERS, Sliced, Slices, Window, enabled};

use super::lists::Queens;
use super::visits::Visit;
use crate::split::layout::{Fold, Layout};
use crate::split::routes::Routes;
use crate::split::sets::{Lines, MAX_COLUMNS, Set};
use crate::split::star::{STAR_SETS, Star};

/// This many vectors are sliced into words before any of them is counted. Reading a window from
/// words that were only just stored would stall the CPU.
const SLICED_AHEAD: usize = 32;

/// The place of two columns among all pairs, in ascending order.
const fn place_of_pair(low: usize, high: usize) -> usize {
    (high * high - high) / 2 + low
}

/// Where the ways to fill two more columns are counted. The offsets are in bytes, which saves the
/// counting loop two shifts in a dozen instructions.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
struct Target {
    /// The offset of the larger set's cell among the totals.
    cell: u32,
    /// The offset of the two columns in [`LastRows::allowed`].
    pair: u16,
}

/// For each last list, the columns that are still empty and the cells that they lead to.
pub(super) struct Targets<V> {
    /// How many columns there are, and how many of them are empty when two queens are left.
    columns: usize,
    empty: usize,
    sides: usize,
    /// For each list and each side of its empty columns, the diagonals that cross it.
    windows: Vec<[Window; 2]>,
    /// For each list, a target for each pair of its empty columns.
    targets: Vec<Target>,
    /// For each list, the places of the empty columns that make a wanted set with one before them.
    useful: Vec<Set>,
    /// Whether the others are so many and so regular that it pays to pass them over.
    skips_columns: bool,
    cells: usize,
    offsets_for: PhantomData<V>,
}

impl<V: Slices> Targets<V> {
    pub(super) fn new(routes: &Routes, layout: &Layout, rows: &Lines) -> Self {
        // Sets that are not wanted share a few cells that are never read. With only one such cell,
        // each addition would have to wait for the one before.
        const SPARE_CELLS: usize = 16;
        let (columns, sides) = (&layout.table_columns, layout.sides());
        let empty = columns.count() - routes.levels().len();
        let crossing = |place: usize| {
            let column = layout.column(rows.parity(), columns.line(place / sides), place % sides);
            layout.diagonals(rows.parity(), column).map(Window::starting_at)
        };
        let crossings: Vec<[Window; 2]> = (0..sides * columns.count()).map(crossing).collect();

        let (lists, first_spare) =
            (routes.last_sets().len(), routes.wanted().next_multiple_of(COUNTERS));
        let mut windows = Vec::with_capacity(lists * empty * sides);
        let mut targets = Vec::with_capacity(lists * place_of_pair(0, empty));
        let mut useful = vec![Set::EMPTY; lists];
        for (&set, useful) in routes.last_sets().iter().zip(&mut useful) {
            let open = (columns.all() ^ set).members();
            for (i, high) in open.clone().enumerate() {
                windows.extend(&crossings[high * sides..][..sides]);
                for low in open.clone().take(i) {
                    let spare = first_spare + targets.len() % SPARE_CELLS;
                    let cell =
                        routes.number_of(set | Set::only(low) | Set::only(high)).unwrap_or(spare);
                    assert!(cell < first_spare + SPARE_CELLS);
                    *useful = *useful | if cell == spare { Set::EMPTY } else { Set::only(i) };
                    targets.push(Target {
                        cell: (cell * size_of::<V::Totals>()) as u32,
                        pair: (place_of_pair(low, high) * sides * size_of::<V::Switches>()) as u16,
                    });
                }
            }
        }
        let skips_columns =
            layout.fold == Fold::Even && useful.iter().any(|it| it.len() + 1 < empty);
        let (columns, cells) = (columns.count(), first_spare + SPARE_CELLS);
        Self {
            columns,
            empty,
            sides,
            windows,
            targets,
            useful,
            skips_columns,
            cells,
            offsets_for: PhantomData,
        }
    }

    /// The length of the totals. The wanted sets come first, in their order, and are followed by
    /// zeros up to a multiple of [`COUNTERS`].
    pub(super) fn cells(&self) -> usize {
        self.cells
    }
}

/// The last two rows of each set of a star, in the form that the vector code wants.
pub(super) struct LastRows<V: Slices> {
    picks: V::Picks,
    /// For each pair of columns, the ways in which a set's last two queens may stand in them: both
    /// squares must be open, and the queens must not attack each other. If columns have two sides,
    /// there is an entry for the same side, and then one for opposite sides.
    allowed: Vec<V::Switches>,
}

impl<V: Slices> LastRows<V> {
    /// `queens` has the squares of each row of the board.
    pub(super) fn new(
        v: V,
        star: &Star,
        rows: &Lines,
        layout: &Layout,
        queens: &[Vec<Queens>],
    ) -> Self {
        const { assert!(STAR_SETS <= COUNTERS) };
        let last_rows: [[usize; 2]; COUNTERS] = std::array::from_fn(|i| {
            rows.both(*star.sets.get(i).unwrap_or(&star.sets[0]) ^ star.shared)
        });
        // For each side of each column, the masks of its square in each word's row, and in that
        // set's other row.
        let (sides, words) = (layout.sides(), last_rows.as_flattened());
        let mut squares = vec![[[[0; 2 * COUNTERS]; 2]; 2]; sides * layout.table_columns.count()];
        for (word, &row) in words.iter().enumerate() {
            for (place, [own, other]) in squares.iter_mut().enumerate() {
                let masks = queens[row][place % sides][place / sides];
                for direction in 0..2 {
                    own[direction][word] = masks[direction];
                    other[direction][word ^ 1] = masks[direction];
                }
            }
        }
        let mut allowed = Vec::with_capacity(sides * place_of_pair(0, squares.len() / sides));
        enabled!(v, {
            for (high, on_each_side) in squares.chunks_exact(sides).enumerate() {
                for [first, _] in squares[..high * sides].iter().step_by(sides) {
                    for [_, second] in on_each_side {
                        let mut safe = 0;
                        for word in (0..words.len()).step_by(V::WIDTH) {
                            let sums = v.and(v.load(&first[0][word..]), v.load(&second[0][word..]));
                            let others =
                                v.and(v.load(&first[1][word..]), v.load(&second[1][word..]));
                            safe |= v.zero_lanes(v.or(sums, others)) << word;
                        }
                        allowed.push(v.switches(safe));
                    }
                }
            }
        });
        Self { picks: v.picks(last_rows.map(|both| both.map(|row| row as u8 / 2))), allowed }
    }
}

/// For each side of a column, the nodes that allow a queen there, in each set's first and second row.
type Allowing<V, const N: usize, const SIDES: usize> = [[<V as Slices>::Words; N]; SIDES];

/// Counts pairs into the tables of one star.
pub(super) struct PairCounter<V: Slices> {
    v: V,
    sliced: Box<[Sliced<V::Planes>; SLICED_AHEAD]>,
    /// Room for an [`Allowing`] of each column, where they are too many for the registers.
    allowing: Box<[V::Words; 2 * 2 * MAX_COLUMNS]>,
    /// The tables, with a vector for each cell. They are all zero between stars.
    pub(super) totals: Vec<V::Totals>,
}

impl<V: Slices> PairCounter<V> {
    pub(super) fn new(v: V) -> Self {
        let blank = Sliced::blank(v.clear_bits::<false>(v.splat(0)));
        let words = v.pick(&blank, &[Window::starting_at(0); 2], v.picks([[0; 2]; _]));
        Self { v, sliced: Box::new([blank; _]), allowing: Box::new([words; _]), totals: Vec::new() }
    }

    /// Adds to the totals the ways to finish the nodes in `masks`, by visits to two vectors at a
    /// time and visits to one. Two halve the traffic to the totals; four gained no more.
    pub(super) fn count(
        &mut self,
        masks: [&[V::Vector]; 2],
        [twos, ones]: [&[Visit]; 2],
        last_rows: &LastRows<V>,
        targets: &Targets<V>,
    ) {
        assert_eq!(last_rows.allowed.len(), targets.sides * place_of_pair(0, targets.columns));
        assert_eq!(self.totals.len(), targets.cells);
        // The code is fastest if it knows the number of empty columns, so it does for the usual ones.
        macro_rules! by_columns {
            ($($empty:literal)*) => {
                match (targets.sides, targets.empty) {
                    (2, _) => by_columns!(@ 2, 0),
                    $((_, $empty) if !targets.skips_columns => by_columns!(@ 1, $empty),)*
                    _ => by_columns!(@ 1, 0),
                }
            };
            (@ $sides:literal, $empty:literal) => {{
                enabled!(self.v, self.visit::<2, $sides, $empty>(twos, masks, last_rows, targets));
                enabled!(self.v, self.visit::<1, $sides, $empty>(ones, masks, last_rows, targets));
            }};
        }
        by_columns!(4 5 6 7 8 9 10);
    }

    /// `EMPTY` is the number of empty columns, or 0 if that is not known until the code runs.
    #[inline(always)]
    fn visit<const N: usize, const SIDES: usize, const EMPTY: usize>(
        &mut self,
        visits: &[Visit],
        [sums, differences]: [&[V::Vector]; 2],
        last_rows: &LastRows<V>,
        targets: &Targets<V>,
    ) {
        let (v, picks, allowed) = (self.v, last_rows.picks, last_rows.allowed.as_ptr());
        let (sliced, totals) = (self.sliced.as_chunks_mut::<N>().0, self.totals.as_mut_ptr());
        let allowing = self.allowing.as_chunks_mut::<N>().0.as_chunks_mut::<SIDES>().0;
        let empty = if EMPTY == 0 { targets.empty } else { EMPTY };
        let (windows, all_targets) = (targets.windows.as_chunks().0, targets.targets.as_ptr());
        for visits in visits.chunks(SLICED_AHEAD / N) {
            for (sliced, visit) in sliced.iter_mut().zip(visits) {
                let first = visit.vector as usize;
                let (sums, differences) = (&sums[first..][..N], &differences[first..][..N]);
                for i in 0..N {
                    sliced[i].planes =
                        [v.clear_bits::<false>(sums[i]), v.clear_bits::<true>(differences[i])];
                }
            }
            for (sliced, visit) in sliced.iter().zip(visits) {
                let list = visit.list as usize;
                let columns = &windows[list * empty..][..empty];
                let useful = if EMPTY == 0 { targets.useful[list] } else { Set::EMPTY };
                let targets = all_targets.wrapping_add(list * place_of_pair(0, empty));
                let nodes = Nodes { v, sliced, picks, columns, useful, targets, allowed, totals };
                // SAFETY: the list has windows, and so a target for each pair of them. `Targets::new`
                // made their offsets for these types, within the two lengths that `count` checked.
                unsafe { nodes.count_pairs::<EMPTY>(allowing) };
            }
        }
    }
}

/// `N` vectors of nodes from one list, and where their pairs are counted.
struct Nodes<'a, V: Slices, const N: usize, const SIDES: usize> {
    v: V,
    sliced: &'a [Sliced<V::Planes>; N],
    picks: V::Picks,
    /// The empty ones.
    columns: &'a [[[Window; 2]; SIDES]],
    /// Only the code that does not know the number of empty columns reads this.
    useful: Set,
    targets: *const Target,
    allowed: *const V::Switches,
    totals: *mut V::Totals,
}

impl<V: Slices, const N: usize, const SIDES: usize> Nodes<'_, V, N, SIDES> {
    /// # Safety
    /// There must be a target for each pair of columns, with offsets that lie within `allowed` and
    /// `totals`.
    #[inline(always)]
    unsafe fn count_pairs<const EMPTY: usize>(&self, allowing: &mut [Allowing<V, N, SIDES>]) {
        let first = self.pick(0);
        if EMPTY == 0 {
            allowing[0] = first;
            for high in 1..self.columns.len() {
                if self.useful.has(high) {
                    // SAFETY: the caller vouches for the targets of this column.
                    unsafe { self.add_column(high, allowing) };
                } else if self.useful > Set::only(high) {
                    allowing[high] = self.pick(high);
                }
            }
            return;
        }
        // Only unrolled do the words stay in registers, and the compiler declines to unroll this.
        let mut allowing = [first; EMPTY];
        macro_rules! unrolled {
            ($($high:literal)*) => {
                const { assert!(EMPTY <= [0, $($high),*].len()) };
                // SAFETY: as above.
                $(if $high < EMPTY { unsafe { self.add_column($high, &mut allowing) } })*
            };
        }
        unrolled!(1 2 3 4 5 6 7 8 9);
    }

    #[inline(always)]
    fn pick(&self, column: usize) -> Allowing<V, N, SIDES> {
        let crossing = &self.columns[column];
        let mut words = [[self.v.pick(&self.sliced[0], &crossing[0], self.picks); N]; SIDES];
        for (i, words) in words.as_flattened_mut().iter_mut().enumerate().skip(1) {
            *words = self.v.pick(&self.sliced[i % N], &crossing[i / N], self.picks);
        }
        words
    }

    /// Counts the pairs of the column `high` with each one before it, whose words are in `allowing`.
    ///
    /// # Safety
    /// As [`Self::count_pairs`], for these pairs.
    #[inline(always)]
    unsafe fn add_column(&self, high: usize, allowing: &mut [Allowing<V, N, SIDES>]) {
        let v = self.v;
        let own = self.pick(high);
        allowing[high] = own;
        for (low, other) in allowing[..high].iter().enumerate() {
            // With one column's words swapped, one AND serves both orders of the rows. The ways are
            // counted apart for the same side, and for opposite sides.
            let mut ways = [v.count_common(other[0][0], v.swap(own[0][0])); SIDES];
            for step in 1..SIDES * N * SIDES {
                let (side, i, across) = (step / SIDES / N, step / SIDES % N, step % SIDES);
                let more = v.count_common(other[side][i], v.swap(own[side ^ across][i]));
                ways[across] = if step < SIDES { more } else { v.add_counts(ways[across], more) };
            }
            // SAFETY: the caller vouches for this target and its offsets.
            unsafe {
                let Target { cell, pair } = *self.targets.add(place_of_pair(low, high));
                let cell = self.totals.byte_add(cell as usize);
                let mut total = *cell;
                for (across, &ways) in ways.iter().enumerate() {
                    total =
                        v.accumulate(total, ways, *self.allowed.byte_add(pair.into()).add(across));
                }
                *cell = total;
            }
        }
    }
}
