//! Counts the ways to take a mask from each of two lists so that they have no bit in common.
//!
//! Masks that both have some diagonal need not meet. So one list is *cut* in two by the most
//! contested diagonal, and the part that has it meets only a *thinned* copy of the other list. That
//! goes on until what is left of the longer list is a single [`Block`].

use std::ops::Range;

use queencount_simd::{Lanes, enabled};

use super::block::Block;

/// At most this many masks of a list stand for it in the choice of a diagonal. Their counts fit bytes.
const SAMPLE: usize = 96;

/// A list, as its place on the stack.
type List = Range<usize>;

pub(super) struct Join<V: Lanes> {
    v: V,
    /// The low and the high words of all lists that are in use. Each part stands above its whole.
    stack: [Vec<u32>; 2],
    block: Block<V>,
}

impl<V: Lanes> Join<V> {
    pub(super) fn new(v: V) -> Self {
        Self { v, stack: [Vec::new(), Vec::new()], block: Block::new(v) }
    }

    /// Each list is given as its low words and its high words.
    pub(super) fn count_disjoint(&mut self, inner: [&[u32]; 2], outer: [&[u32]; 2]) -> u64 {
        let (middle, top) = (inner[0].len(), inner[0].len() + outer[0].len());
        self.reserve(top);
        for (word, stack) in self.stack.iter_mut().enumerate() {
            stack[..middle].copy_from_slice(inner[word]);
            // The diagonals that no inner pairing has would only swell the tables.
            let shared = inner[word].iter().fold(0, |all, mask| all | mask);
            stack[middle..].iter_mut().zip(outer[word]).for_each(|(to, mask)| *to = mask & shared);
        }
        match 2 * middle > top {
            true => self.count(0..middle, middle..top, top),
            false => self.count(middle..top, 0..middle, top),
        }
    }

    /// The blocks are taken from `sliced`. The stack is free from `top` on.
    fn count(&mut self, sliced: List, others: List, top: usize) -> u64 {
        let block = Block::<V>::MASKS;
        if sliced.len() > block && !others.is_empty() {
            let diagonal = self.most_contested([&sliced, &others]);
            // A block repays its tables once it meets about twice as many masks as it has.
            let cuts_sliced = 2 * sliced.len() > others.len();
            let (cut, other) = if cuts_sliced { (&sliced, &others) } else { (&others, &sliced) };
            let [mut rest, mut with_it] = self.divide::<true>(cut, diagonal, top);
            let [thinned, _] = self.divide::<false>(other, diagonal, with_it.end);
            if cuts_sliced {
                // Whole blocks waste no lanes, so the masks that are left over join the rest.
                let surplus = with_it.end - with_it.len() % block..with_it.end;
                self.stack
                    .iter_mut()
                    .for_each(|words| words.copy_within(surplus.clone(), rest.end));
                (with_it.end, rest.end) = (surplus.start, rest.end + surplus.len());
            }
            if !with_it.is_empty() && thinned.len() < other.len() {
                let tops = [thinned.end, rest.end];
                let halves = match cuts_sliced {
                    true => [(with_it, thinned), (rest, others)],
                    false => [(thinned, with_it), (sliced, rest)],
                };
                return halves
                    .into_iter()
                    .zip(tops)
                    .map(|((a, b), top)| self.count(a, b, top))
                    .sum();
            }
        }
        let [low, high] = &self.stack;
        let blocks = low[sliced.clone()].chunks(block).zip(high[sliced].chunks(block));
        let others = [&low[others.clone()], &high[others]];
        blocks.map(|block| self.block.count_disjoint(self.v, block.into(), others)).sum()
    }

    /// The bit that the most pairs of masks seem to have in common.
    fn most_contested(&self, lists: [&List; 2]) -> usize {
        let [low, high] = &self.stack;
        enabled!(self.v, {
            // Byte j of sum i counts bit 8j + i.
            let mut sums = [[0_u64; 8]; 2];
            for (sums, list) in sums.iter_mut().zip(lists) {
                for place in list.clone().step_by(list.len().div_ceil(SAMPLE)) {
                    let mask = u64::from(high[place]) << 32 | u64::from(low[place]);
                    for (bit, sum) in sums.iter_mut().enumerate() {
                        *sum += mask >> bit & 0x0101_0101_0101_0101;
                    }
                }
            }
            let count = |list: usize, bit: usize| sums[list][bit % 8].to_le_bytes()[bit / 8];
            let pairs = |bit| usize::from(count(0, bit)) * usize::from(count(1, bit));
            (0..64).map(|bit| 64 * pairs(bit) + bit).fold(0, usize::max) % 64
        })
    }

    /// Copies to `top` the masks of `list` that lack the bit `diagonal`. If `BOTH`, it copies the
    /// others too, so far above that the first part has room for the whole list.
    fn divide<const BOTH: bool>(&mut self, list: &List, diagonal: usize, top: usize) -> [List; 2] {
        let starts = [top, top + list.len() + V::WIDTH];
        self.reserve(starts[1] + list.len());
        let (v, [low, high], list) = (self.v, &mut self.stack, list.clone());
        let (tested, other) = if diagonal < 32 { (low, high) } else { (high, low) };
        enabled!(v, {
            let (other, tested) = (&mut other[..tested.len()], &mut tested[..]);
            let (bit, mut first, mut ends) = (v.splat(1 << (diagonal % 32)), list.start, starts);
            while first < list.end {
                let masks = [v.load(&tested[first..]), v.load(&other[first..])];
                let live = (1 << V::WIDTH.min(list.end - first)) - 1;
                let lacking = v.zero_lanes(v.and(masks[0], bit));
                let parts = ends.iter_mut().zip([lacking & live, !lacking & live]);
                for (end, keep) in parts.take(1 + usize::from(BOTH)) {
                    let selection = v.selection(keep);
                    v.store(v.select(masks[0], selection), &mut tested[*end..]);
                    v.store(v.select(masks[1], selection), &mut other[*end..]);
                    *end += keep.count_ones() as usize;
                }
                first += V::WIDTH;
            }
            [starts[0]..ends[0], starts[1]..ends[1]]
        })
    }

    /// Lists are read and written a whole vector at a time, so a vector's room must follow them.
    fn reserve(&mut self, masks: usize) {
        if self.stack[0].len() < masks + V::WIDTH {
            self.stack.iter_mut().for_each(|words| words.resize(masks + V::WIDTH, 0));
        }
    }
}
