//! Sorts the last nodes of a [`pool`](super::pool) into vectors, each of a single set of columns.

use std::hint::select_unpredictable;

use super::visits::Visit;
use crate::split::layout::{DEAD, Layout};
use crate::split::routes::Routes;
use crate::split::sets::{MAX_LINES, Set};
use queencount_simd::{Lanes, enabled};

/// Marks a set of columns that leads to no wanted set.
const DROPPED: u16 = u16::MAX;

/// The columns of `set` as a pool has them: bit i stands for column 2i or 2i + 1.
fn in_board_order(layout: &Layout, set: Set) -> u16 {
    set.members().map(|bit| 1 << (layout.table_columns.line(bit) / 2)).sum()
}

/// For each set of columns, as a pool has them, the number of its last list.
pub(super) struct ListNumbers(Vec<u16>);

impl ListNumbers {
    pub(super) fn new(routes: &Routes, layout: &Layout) -> Self {
        let all = in_board_order(layout, layout.table_columns.all());
        let mut numbers = vec![DROPPED; usize::from(all) + 1];
        for (&set, number) in routes.last_sets().iter().zip(0..) {
            numbers[usize::from(in_board_order(layout, set))] = number;
        }
        Self(numbers)
    }
}

pub(super) struct Sorted<V: Lanes> {
    /// The nodes' masks, an array for each direction of diagonal. Lanes without a node are dead.
    masks: [Vec<V::Vector>; 2],
    /// The set of columns of each vector.
    owners: Vec<u16>,
    /// How many vectors are in use.
    vectors: usize,
    /// For each set of columns, the lane that its next node gets. All are zero between sorts.
    cursors: Box<[u32; 1 << MAX_LINES]>,
    visits: Vec<Visit>,
}

impl<V: Lanes> Sorted<V> {
    pub(super) fn new() -> Self {
        let cursors = vec![0; 1 << MAX_LINES].try_into().expect("it has that length");
        Self {
            masks: [Vec::new(), Vec::new()],
            owners: Vec::new(),
            vectors: 0,
            cursors,
            visits: Vec::new(),
        }
    }

    /// Returns the sorted masks, and a visit to each vector that leads to a wanted set. The work is
    /// in proportion to the nodes, however many lists stay empty.
    pub(super) fn sort(
        &mut self,
        v: V,
        nodes: [&[u32]; 3],
        numbers: &ListNumbers,
    ) -> ([&[V::Vector]; 2], &[Visit]) {
        let len = nodes[0].len();
        let most_vectors = len / V::WIDTH + len.min(numbers.0.len()) + 1;
        if self.owners.len() < most_vectors {
            self.masks.iter_mut().for_each(|masks| masks.resize(most_vectors, v.splat(DEAD)));
            self.owners.resize(most_vectors, 0);
            self.visits.resize(most_vectors, Visit::default());
        }
        let visits = enabled!(v, {
            self.masks[0][..self.vectors].fill(v.splat(DEAD));
            self.scatter(nodes);
            let mut visits = 0;
            for (&set, vector) in self.owners[..self.vectors].iter().zip(0..) {
                let list = numbers.0[usize::from(set)];
                self.cursors[usize::from(set)] = 0;
                self.visits[visits] = Visit { vector, list: list.into() };
                visits += usize::from(list != DROPPED);
            }
            visits
        });
        (self.masks.each_ref().map(Vec::as_slice), &self.visits[..visits])
    }

    /// A node takes the next lane of its set's vector. If the set has none, or that one is full, it
    /// takes a new vector. No predictor could guess which, so there is no branch.
    #[inline(always)]
    fn scatter(&mut self, [sums, differences, columns]: [&[u32]; 3]) {
        let [to_sums, to_differences] = self.masks.each_mut().map(|masks| V::lanes_mut(masks));
        let to_differences = &mut to_differences[..to_sums.len()];
        let (owners, cursors, mut vectors) = (&mut self.owners[..], &mut *self.cursors, 0);
        for ((&set, &sum), &difference) in columns.iter().zip(sums).zip(differences) {
            let cursor = &mut cursors[usize::from(set as u16)];
            let needs_vector = (*cursor as usize).is_multiple_of(V::WIDTH);
            let lane = select_unpredictable(needs_vector, vectors * V::WIDTH, *cursor as usize);
            owners[vectors] = set as u16;
            vectors += usize::from(needs_vector);
            (to_sums[lane], to_differences[lane], *cursor) = (sum, difference, lane as u32 + 1);
        }
        self.vectors = vectors;
    }
}
