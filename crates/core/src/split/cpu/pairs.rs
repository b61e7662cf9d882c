//! Counts the ways to add the last two queens, for all row sets of a star at once.
//!
//! A vector of nodes is turned into a word per diagonal, with a bit per node. Then "which nodes
//! allow this square" is the AND of two words, and "how many allow these two" an AND and a
//! popcount. Each counter is one row set, so a vector of counts adds to one cell of the table.

use std::marker::PhantomData;

use super::visits::Visit;
use crate::split::layout::Layout;
use crate::split::routes::Routes;
use crate::split::sets::{Lines, MAX_LINES, Set, members, pairs_in};
use crate::split::star::{STAR_SETS, Star};
use queencount_simd::{COUNTERS, Slices, Window};

/// This many visits are sliced into words before any of them is counted.
const STRIP: usize = 16;
const MOST_PAIRS: usize = MAX_LINES * (MAX_LINES - 1) / 2;

/// The place of two bits in the order of [`pairs_in`].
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
    /// How many columns are empty when two queens are left.
    empty: usize,
    /// For each list and each of its empty columns, the diagonals that cross the column.
    windows: Vec<[Window; 2]>,
    /// For each list, a target for each pair of its empty columns.
    targets: Vec<Target>,
    cells: usize,
    offsets_for: PhantomData<V>,
}

impl<V: Slices> Targets<V> {
    pub(super) fn new(routes: &Routes, columns: &Lines, rows: &Lines) -> Self {
        // Sets that are not wanted share a few cells that are never read. With only one such cell,
        // each addition would have to wait for the one before.
        const SPARE_CELLS: usize = 16;
        let first_spare = routes.wanted().next_multiple_of(COUNTERS);
        let (mut windows, mut targets) = (Vec::new(), Vec::new());
        for &set in routes.last_sets() {
            let empty = columns.all() ^ set;
            let diagonals = |bit| columns.diagonals(rows.parity(), columns.line(bit));
            windows.extend(members(empty).map(|bit| diagonals(bit).map(Window::starting_at)));
            pairs_in(empty).for_each(|pair| {
                let spare = first_spare + targets.len() % SPARE_CELLS;
                let cell = routes.number_of(set | pair).unwrap_or(spare);
                let place = place_of_pair(pair.trailing_zeros() as usize, pair.ilog2() as usize);
                assert!(cell < first_spare + SPARE_CELLS && place < MOST_PAIRS);
                targets.push(Target {
                    cell: (cell * size_of::<V::Totals>()) as u32,
                    pair: (place * size_of::<V::Switches>()) as u16,
                });
            });
        }
        let (empty, cells) = (columns.count() - routes.levels().len(), first_spare + SPARE_CELLS);
        Self { empty, windows, targets, cells, offsets_for: PhantomData }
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
    /// squares must be open, and the queens must not attack each other.
    allowed: [V::Switches; MOST_PAIRS],
}

impl<V: Slices> LastRows<V> {
    pub(super) fn new(v: V, star: &Star, rows: &Lines, layout: &Layout) -> Self {
        const { assert!(STAR_SETS <= COUNTERS) };
        const FIRST_WORDS: u32 = 0x5555_5555;
        let columns = &layout.table_columns;
        let pairs: [Set; COUNTERS] =
            std::array::from_fn(|i| star.sets.get(i).unwrap_or(&star.sets[0]) ^ star.shared);
        // These masks have two bits for each set, one for each of its last rows.
        let (mut with_gap, mut with_row) = ([0_u32; MAX_LINES], [0_u32; MAX_LINES]);
        for (i, &pair) in pairs.iter().enumerate() {
            with_gap[rows.gap(pair)] |= 0b11 << (2 * i);
            members(pair).zip(2 * i..).for_each(|(row, word)| with_row[row] |= 1 << word);
        }
        let mut open = [0; MAX_LINES];
        for (bit, open) in open.iter_mut().enumerate().take(columns.count()) {
            let is_open = |&row: &usize| layout.open[rows.line(row)] >> columns.line(bit) & 1 == 1;
            *open = members(rows.all()).filter(is_open).fold(0, |words, row| words | with_row[row]);
        }
        let mut allowed = [v.switches(0); MOST_PAIRS];
        for high in 1..columns.count() {
            let swapped = (open[high] & FIRST_WORDS) << 1 | open[high] >> 1 & FIRST_WORDS;
            for low in 0..high {
                let attacking = with_gap[columns.gap(1 << low | 1 << high)];
                allowed[place_of_pair(low, high)] = v.switches(open[low] & swapped & !attacking);
            }
        }
        Self { picks: v.picks(pairs.map(|pair| rows.both(pair).map(|row| row as u8 / 2))), allowed }
    }

    /// Adds to `totals` the ways to finish the nodes in `masks`, by visits to two vectors at a time
    /// and visits to one.
    pub(super) fn count(
        &self,
        v: V,
        masks: [&[V::Vector]; 2],
        [doubles, singles]: [&[Visit]; 2],
        targets: &Targets<V>,
        totals: &mut [V::Totals],
    ) {
        assert_eq!(totals.len(), targets.cells);
        v.enabled(
            #[inline(always)]
            || {
                // Two vectors at a time halve the traffic to the totals. More would spill registers.
                self.visit::<2>(v, doubles, masks, targets, totals);
                self.visit::<1>(v, singles, masks, targets, totals);
            },
        );
    }

    #[inline(always)]
    fn visit<const N: usize>(
        &self,
        v: V,
        visits: &[Visit],
        [sums, differences]: [&[V::Vector]; 2],
        targets: &Targets<V>,
        totals: &mut [V::Totals],
    ) {
        let (windows, pairs) = (&targets.windows, targets.empty * (targets.empty - 1) / 2);
        // Reading a window from words that were only just stored would stall the CPU.
        let mut strip = [[[v.clear_bits::<false>(v.splat(0)); 2]; N]; STRIP];
        for visits in visits.chunks(STRIP) {
            for (planes, visit) in strip.iter_mut().zip(visits) {
                for (i, planes) in planes.iter_mut().enumerate() {
                    let vector = visit.vector as usize + i;
                    *planes = [
                        v.clear_bits::<false>(sums[vector]),
                        v.clear_bits::<true>(differences[vector]),
                    ];
                }
            }
            for (planes, visit) in strip.iter().zip(visits) {
                let list = visit.list as usize;
                self.count_pairs(
                    v,
                    planes,
                    &windows[list * targets.empty..][..targets.empty],
                    &targets.targets[list * pairs..][..pairs],
                    totals,
                );
            }
        }
    }

    /// Finishes `N` vectors of nodes from one list.
    #[inline(always)]
    fn count_pairs<const N: usize>(
        &self,
        v: V,
        planes: &[[V::Planes; 2]; N],
        windows: &[[Window; 2]],
        targets: &[Target],
        totals: &mut [V::Totals],
    ) {
        // For each empty column, the nodes that allow a queen there, in each set's first and second row.
        let mut allowing = [[v.pick(&planes[0], windows[0], self.picks); N]; MAX_LINES];
        // The compiler declines to unroll this nest, and only unrolled does it stay in registers.
        macro_rules! for_each_column {
            ($($high:literal)*) => {$(
                let Some(&crossing) = windows.get($high) else { return };
                let high: usize = $high;
                for i in 0..N {
                    allowing[high][i] = v.pick(&planes[i], crossing, self.picks);
                }
                for low in 0..high {
                    // With one column's words swapped, one AND serves both orders of the rows.
                    let mut ways = v.count_common(allowing[low][0], v.swap(allowing[high][0]));
                    for i in 1..N {
                        let more = v.count_common(allowing[low][i], v.swap(allowing[high][i]));
                        ways = v.add_counts(ways, more);
                    }
                    self.add(v, ways, targets[place_of_pair(low, high)], totals);
                }
            )*};
        }
        for_each_column!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    }

    #[inline(always)]
    fn add(&self, v: V, ways: V::Counts, target: Target, totals: &mut [V::Totals]) {
        // SAFETY: `Targets::new` made both offsets for these types, and checked them. One is of a
        // cell, in totals whose length `count` checked. The other is of a place below `MOST_PAIRS`.
        unsafe {
            let cell = totals.as_mut_ptr().byte_add(target.cell as usize);
            *cell = v.accumulate(*cell, ways, *self.allowed.as_ptr().byte_add(target.pair.into()));
        }
    }
}
