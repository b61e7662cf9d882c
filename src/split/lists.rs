//! Partial placements, in one list per set of odd columns, and the step that adds a queen to them.
//!
//! A *node* is a partial placement, known only by the two masks of the diagonals that it attacks.

use super::columns::Level;
use super::sets::{Lines, MAX_LINES, with_constant};
use crate::simd::Lanes;

/// Pads lists to whole vectors: it attacks every square, so nothing comes of it.
const DEAD: u32 = u32::MAX;
/// Room is made for this many lists at a time.
const STRIP: usize = 16;

pub(super) struct Lists<V: Lanes> {
    /// The nodes' masks, an array for each direction of diagonal. Both have one length.
    masks: [Vec<V::Vector>; 2],
    /// List i is the vectors `starts[i]..starts[i + 1]`.
    starts: Vec<u32>,
}

impl<V: Lanes> Lists<V> {
    pub(super) fn new() -> Self {
        Self { masks: [Vec::new(), Vec::new()], starts: vec![0] }
    }

    /// Each list's masks, in the order of the sets' numbers.
    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = [&[V::Vector]; 2]> {
        self.starts.windows(2).map(|ends| {
            let list = ends[0] as usize..ends[1] as usize;
            [&self.masks[0][list.clone()], &self.masks[1][list]]
        })
    }

    /// Becomes the single list of the nodes that use no odd column.
    pub(super) fn start_from(&mut self, v: V, seeds: &[[u32; 2]]) {
        let vectors = seeds.len().div_ceil(V::WIDTH);
        make_room(v, &mut self.masks, vectors);
        self.starts.splice(1.., [vectors as u32]);
        for (direction, masks) in self.masks.iter_mut().enumerate() {
            let lanes = V::lanes_mut(&mut masks[..vectors]);
            lanes[seeds.len()..].fill(DEAD);
            lanes.iter_mut().zip(seeds).for_each(|(lane, seed)| *lane = seed[direction]);
        }
    }

    /// Becomes the lists of `level`: those of the level before, with a queen more in `row`.
    pub(super) fn grow_from(
        &mut self,
        v: V,
        before: &Self,
        level: &Level,
        odd: &Lines,
        row: usize,
    ) {
        assert_eq!(before.starts.len(), level.parent_sets + 1);
        with_constant!(SIZE = level.size => v.enabled(
            #[inline(always)]
            || self.grow::<SIZE>(v, before, level, odd, row)
        ));
    }

    /// Each list is drawn from all its parents in one go, so the output is written in sequence.
    #[inline(always)]
    fn grow<const SIZE: usize>(
        &mut self,
        v: V,
        before: &Self,
        level: &Level,
        odd: &Lines,
        row: usize,
    ) {
        let mut queens = [[v.splat(0); 2]; MAX_LINES];
        for (bit, queen) in queens.iter_mut().enumerate().take(odd.count()) {
            let [sum, difference] = odd.diagonals(row, odd.line(bit));
            *queen = [v.splat(1 << sum), v.splat(1 << difference)];
        }
        let lengths = before.starts.iter().zip(&before.starts[1..]).map(|(start, end)| end - start);
        let longest = lengths.fold(0, u32::max) as usize;
        let sets = level.parents.as_chunks::<SIZE>().0;
        self.starts.resize(sets.len() + 1, 0);
        let (from_starts, from) =
            (before.starts.as_ptr(), before.masks.each_ref().map(Vec::as_ptr));
        let mut nodes = 0;
        for (sets, ends) in sets.chunks(STRIP).zip(self.starts[1..].chunks_mut(STRIP)) {
            make_room(v, &mut self.masks, nodes / V::WIDTH + sets.len() * SIZE * longest + 1);
            let to = self.masks.each_mut().map(|masks| masks.as_mut_ptr().cast::<u32>());
            for (parents, end) in sets.iter().zip(ends) {
                // SAFETY: a parent's number is below `parent_sets`, which `grow_from` checked
                // against `before.starts`, and its column is a bit of a set. `before.starts` lie
                // within `before.masks`. A list gets at most `SIZE * longest` vectors, and a store
                // reaches at most one further; there is room for that.
                unsafe {
                    let store = |at: usize, masks: [V::Vector; 2]| {
                        to[0].add(at).cast::<V::Vector>().write_unaligned(masks[0]);
                        to[1].add(at).cast::<V::Vector>().write_unaligned(masks[1]);
                    };
                    for parent in parents {
                        let queen = *queens.get_unchecked(usize::from(parent.column));
                        let start = from_starts.add(parent.number.into());
                        for i in *start as usize..*start.add(1) as usize {
                            let node = [*from[0].add(i), *from[1].add(i)];
                            let clash = v.or(v.and(node[0], queen[0]), v.and(node[1], queen[1]));
                            let safe = v.zero_lanes(clash);
                            let sums = v.compress(v.or(node[0], queen[0]), safe);
                            store(nodes, [sums, v.compress(v.or(node[1], queen[1]), safe)]);
                            nodes += safe.count_ones() as usize;
                        }
                    }
                    store(nodes, [v.splat(DEAD); 2]);
                }
                nodes = nodes.next_multiple_of(V::WIDTH);
                *end = (nodes / V::WIDTH) as u32;
            }
        }
    }
}

#[inline(always)]
fn make_room<V: Lanes>(v: V, masks: &mut [Vec<V::Vector>; 2], vectors: usize) {
    if masks[0].len() < vectors {
        assert!(u32::try_from(vectors).is_ok(), "a batch of seeds outgrew the lists");
        for masks in masks {
            masks.resize(vectors, v.splat(DEAD));
        }
    }
}
