//! The search of [`tail`](super::tail) with a partial solution in each vector lane, for positions
//! whose columns fit in 32 bits.

use super::position::Position;
use queencount_simd::{Lanes, enabled};

/// A node's first fields are those of the scalar search. They are enough to count.
pub(super) const COUNTING: usize = 4;
/// To list, field `COUNTING + k` has the columns of the queens whose row's index has bit k set.
pub(super) const LISTING: usize = COUNTING + 4;

const TO_TRY: usize = 0;
const COLUMNS: usize = 1;
const LEFTWARD: usize = 2;
const RIGHTWARD: usize = 3;

/// Nodes, stored field by field. Stores run a vector past the last.
struct Nodes<const FIELDS: usize>([Vec<u32>; FIELDS]);

impl<const FIELDS: usize> Nodes<FIELDS> {
    fn new() -> Self {
        Self(std::array::from_fn(|_| vec![0; 64]))
    }

    #[inline(always)]
    fn make_room(&mut self, len: usize) {
        if self.0[0].len() < len {
            self.0.iter_mut().for_each(|field| field.resize(2 * len, 0));
        }
    }

    /// Writes the lanes `keep` of `nodes` from place `at` on, and returns the place after them.
    #[inline(always)]
    fn put<V: Lanes>(&mut self, v: V, at: usize, nodes: &[V::Vector; FIELDS], keep: u32) -> usize {
        for (field, &values) in self.0.iter_mut().zip(nodes) {
            v.store(v.compress(values, keep), &mut field[at..]);
        }
        at + keep.count_ones() as usize
    }
}

pub(super) struct VectorTail<const FIELDS: usize> {
    nodes: Nodes<FIELDS>,
    children: Nodes<FIELDS>,
}

impl<const FIELDS: usize> VectorTail<FIELDS> {
    pub(super) fn new() -> Self {
        Self { nodes: Nodes::new(), children: Nodes::new() }
    }

    /// The number of ways to finish `position`, which has an empty row.
    pub(super) fn solve<V: Lanes>(&mut self, v: V, position: &Position) -> usize {
        let (rows, open) = (position.rows(), position.open());
        self.nodes.0.iter_mut().for_each(|field| field[0] = 0);
        self.nodes.0[TO_TRY][0] = open[0] as u32;
        enabled!(v, {
            let mut len = usize::from(open[0] != 0);
            for (index, pair) in rows.windows(2).enumerate() {
                len = self.advance(v, len, index, pair[1] - pair[0], open[index + 1] as u32);
            }
            len
        })
    }

    /// Fills the row at `index` in the first `len` nodes. The next is `gap` further down.
    #[inline(always)]
    fn advance<V: Lanes>(
        &mut self,
        v: V,
        mut len: usize,
        index: usize,
        gap: u8,
        open: u32,
    ) -> usize {
        let (zero, open, mut made) = (v.splat(0), v.splat(open), 0);
        while len > 0 {
            self.children.make_room(made + len + V::WIDTH);
            v.store(zero, &mut self.nodes.0[TO_TRY][len..]);
            let (mut at, mut kept) = (0, 0);
            while at < len {
                let mut node = [zero; FIELDS];
                for (values, field) in node.iter_mut().zip(&self.nodes.0) {
                    *values = v.load(&field[at..]);
                }
                let queen = v.and(node[TO_TRY], v.sub(zero, node[TO_TRY]));
                node[TO_TRY] = v.without(node[TO_TRY], queen);
                kept = self.nodes.put(v, kept, &node, v.nonzero_lanes(node[TO_TRY]));

                for (field, values) in node.iter_mut().enumerate() {
                    if field < COUNTING || index >> (field - COUNTING) & 1 == 1 {
                        *values = v.or(*values, queen);
                    }
                }
                for _ in 0..gap {
                    node[LEFTWARD] = v.shift_right(node[LEFTWARD]);
                    node[RIGHTWARD] = v.shift_left(node[RIGHTWARD]);
                }
                let attacked = v.or(node[COLUMNS], v.or(node[LEFTWARD], node[RIGHTWARD]));
                node[TO_TRY] = v.without(open, attacked);
                let alive = v.nonzero_lanes(node[TO_TRY]) & v.nonzero_lanes(queen);
                made = self.children.put(v, made, &node, alive);
                at += V::WIDTH;
            }
            len = kept;
        }
        std::mem::swap(&mut self.nodes, &mut self.children);
        made
    }
}

impl VectorTail<LISTING> {
    /// The queens of a solution that [`VectorTail::solve`] found, each as a bit, from the top.
    pub(super) fn queens(&self, solution: usize, rows: usize) -> impl Iterator<Item = u32> {
        let node = self.nodes.0.each_ref().map(|field| field[solution]);
        let in_row = move |index: usize| {
            let planes = node[COUNTING..].iter().enumerate();
            planes.fold(node[COLUMNS], |columns, (k, &plane)| {
                columns & if index >> k & 1 == 1 { plane } else { !plane }
            })
        };
        (0..rows - 1).map(in_row).chain([node[TO_TRY]])
    }
}
