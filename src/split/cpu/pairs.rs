//! Counts the ways to add the last two queens, for all row sets of a star at once.
//!
//! A vector of nodes is turned into a word per diagonal, with a bit per node. Then "which nodes
//! allow this square" is the AND of two words, and "how many allow these two" an AND and a
//! popcount. Each counter is one row set, so a vector of counts adds to one cell of the table.

use super::agenda::{Agenda, Visit};
use super::lists::Lists;
use crate::simd::{COUNTERS, Slices, Window};
use crate::split::columns::{ColumnSets, Target};
use crate::split::sets::{Lines, MAX_LINES, Set, with_constant};
use crate::split::stars::{STAR_SETS, Star};

const STRIP: usize = 16;

/// A star's last two rows, set by set, in the form that the vector code wants.
pub(in crate::split) struct LastRows<V: Slices> {
    picks: V::Picks,
    /// For each gap between two columns, the sets whose last two queens do not attack each other.
    apart: [V::Switches; MAX_LINES],
}

impl<V: Slices> LastRows<V> {
    pub(in crate::split) fn new(v: V, star: &Star, rows: &Lines) -> Self {
        const { assert!(STAR_SETS <= COUNTERS) };
        let pairs: [Set; COUNTERS] =
            std::array::from_fn(|i| star.sets.get(i).unwrap_or(&star.sets[0]) ^ star.shared);
        let gaps = pairs.map(|pair| rows.gap(pair));
        Self {
            picks: v.picks(pairs.map(|pair| rows.both(pair).map(|row| row as u8 / 2))),
            apart: std::array::from_fn(|gap| v.switches(gaps.map(|rows_gap| rows_gap != gap))),
        }
    }

    /// Adds to `table` the ways to finish the nodes of `lists`.
    pub(in crate::split) fn finish(
        &self,
        v: V,
        lists: &Lists<V>,
        agenda: &mut Agenda,
        columns: &ColumnSets<V>,
        table: &mut [V::Totals],
    ) {
        assert_eq!(table.len(), columns.cells);
        with_constant!(OPEN = columns.open => v.enabled(
            #[inline(always)]
            || {
                // Two vectors at a time halve the traffic to the table; more spill registers.
                let [doubles, singles] = agenda.cover(lists.spans(), lists.masks()[0].len());
                self.visit::<OPEN, 2>(v, doubles, lists.masks(), columns, table);
                self.visit::<OPEN, 1>(v, singles, lists.masks(), columns, table);
            }
        ));
    }

    #[inline(always)]
    fn visit<const OPEN: usize, const N: usize>(
        &self,
        v: V,
        visits: &[Visit],
        [sums, differences]: [&[V::Vector]; 2],
        columns: &ColumnSets<V>,
        table: &mut [V::Totals],
    ) {
        let (windows, pairs) = (columns.windows.as_chunks::<OPEN>().0, OPEN * (OPEN - 1) / 2);
        // A window on words that were only just stored stalls, so a strip is sliced ahead.
        let mut strip = [[[v.clear_bits(v.splat(0)); 2]; N]; STRIP];
        for visits in visits.chunks(STRIP) {
            for (planes, visit) in strip.iter_mut().zip(visits) {
                for (i, planes) in planes.iter_mut().enumerate() {
                    let vector = visit.vector as usize + i;
                    *planes = [v.clear_bits(sums[vector]), v.clear_bits(differences[vector])];
                }
            }
            for (planes, visit) in strip.iter().zip(visits) {
                let list = visit.list as usize;
                self.count(
                    v,
                    planes,
                    &windows[list],
                    &columns.targets[list * pairs..][..pairs],
                    table,
                );
            }
        }
    }

    /// Finishes `N` vectors of nodes from one list.
    #[inline(always)]
    fn count<const OPEN: usize, const N: usize>(
        &self,
        v: V,
        planes: &[[V::Planes; 2]; N],
        windows: &[[Window; 2]; OPEN],
        targets: &[Target],
        table: &mut [V::Totals],
    ) {
        // By open column: the nodes that allow a queen there, in each set's first and second row.
        let mut allowing = [[v.pick(&planes[0], windows[0], self.picks); N]; OPEN];
        // The compiler declines to unroll this nest, and only unrolled does it stay in registers.
        macro_rules! for_each_column {
            ($($high:literal)*) => {$(if let Some(&windows) = windows.get($high) {
                let high: usize = $high;
                for i in 0..N {
                    allowing[high][i] = v.pick(&planes[i], windows, self.picks);
                }
                for low in 0..high {
                    // With one column's words swapped, one AND serves both orders of the rows.
                    let mut ways = v.count_common(allowing[low][0], v.swap(allowing[high][0]));
                    for i in 1..N {
                        let more = v.count_common(allowing[low][i], v.swap(allowing[high][i]));
                        ways = v.add_counts(ways, more);
                    }
                    self.add(v, ways, targets[(high * high - high) / 2 + low], table);
                }
            })*};
        }
        for_each_column!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    }

    #[inline(always)]
    fn add(&self, v: V, ways: V::Counts, target: Target, table: &mut [V::Totals]) {
        // SAFETY: `ColumnSets` made the offsets for these types: one of a cell, in a table whose
        // length `finish` checked, and one of a gap between lines, which is below `MAX_LINES`.
        unsafe {
            let cell = table.as_mut_ptr().byte_add(target.cell as usize);
            *cell = v.accumulate(*cell, ways, *self.apart.as_ptr().byte_add(target.gap.into()));
        }
    }
}
