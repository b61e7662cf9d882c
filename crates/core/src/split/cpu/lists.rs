//! Partial placements, in one list per set of table columns, and the step that adds a queen to them.
//!
//! A *node* is a partial placement, known only by the two masks of the diagonals that it attacks.

use std::hint::select_unpredictable;

use queencount_simd::{Lanes, enabled};

use crate::split::layout::{DEAD, Masks};
use crate::split::routes::Level;
use crate::split::sets::MAX_COLUMNS;

/// One square of a row for each table column, as the diagonals that a queen there takes.
pub(super) type Queens = [Masks; MAX_COLUMNS];

/// The vectors of one list. Dead nodes pad it to a whole number of them.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) start: u32,
    pub(super) end: u32,
}

/// Vector 0 is all dead, so the first vector of any list can be read without a branch.
const EMPTY: Span = Span { start: 0, end: 0 };

/// The lists of one level, or of some consecutive sets in it.
pub(super) struct Lists<V: Lanes> {
    /// The nodes' masks, an array for each direction of diagonal. Both have one length.
    masks: [Vec<V::Vector>; 2],
    /// How much of `masks` is in use.
    vectors: usize,
    /// In the order of the sets' numbers. Only the first `lists` are in use.
    spans: Vec<Span>,
    lists: usize,
    /// No list has more vectors than this, which is at least one.
    longest: usize,
}

impl<V: Lanes> Lists<V> {
    pub(super) fn new() -> Self {
        Self {
            masks: [Vec::new(), Vec::new()],
            vectors: 0,
            spans: Vec::new(),
            lists: 0,
            longest: 1,
        }
    }

    #[inline(always)]
    pub(super) fn masks(&self) -> [&[V::Vector]; 2] {
        [&self.masks[0][..self.vectors], &self.masks[1][..self.vectors]]
    }

    #[inline(always)]
    pub(super) fn spans(&self) -> &[Span] {
        &self.spans[..self.lists]
    }

    /// The room that the lists take, in nodes.
    pub(super) fn lanes(&self) -> usize {
        self.vectors * V::WIDTH
    }

    /// How many live nodes each list has.
    pub(super) fn lengths(&mut self) -> impl Iterator<Item = usize> {
        let lanes = &*V::lanes_mut(&mut self.masks[0]);
        self.spans[..self.lists].iter().map(move |span| {
            let list = &lanes[span.start as usize * V::WIDTH..span.end as usize * V::WIDTH];
            list.iter().filter(|&&mask| mask != DEAD).count()
        })
    }

    /// Empties the lists whose numbers are not to be kept.
    pub(super) fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        (0..self.lists).filter(|&list| !is_kept(list)).for_each(|list| self.spans[list] = EMPTY);
    }

    /// Becomes the single list of the nodes that use no table column.
    pub(super) fn start_from(&mut self, v: V, seeds: &[Masks]) {
        self.longest = seeds.len().div_ceil(V::WIDTH).max(1);
        (self.vectors, self.lists) = (1 + self.longest, 1);
        reserve(v, &mut self.masks, self.vectors);
        self.spans.splice(.., [Span { start: 1, end: self.vectors as u32 }]);
        for (direction, masks) in self.masks.iter_mut().enumerate() {
            let lanes = V::lanes_mut(&mut masks[1..self.vectors]);
            lanes[seeds.len()..].fill(DEAD);
            lanes.iter_mut().zip(seeds).for_each(|(lane, seed)| *lane = seed[direction]);
        }
    }

    /// Becomes the lists of `level`: those of the level before, with one of `queens` added.
    pub(super) fn grow_from(&mut self, v: V, before: &Self, level: &Level, queens: &[Queens]) {
        self.grow_strip(v, before, level, queens, 0, usize::MAX);
    }

    /// Does the same for the sets from number `first` on, and stops once it has `enough` nodes.
    ///
    /// Each list is drawn from all its parents in one go, so the output is written in sequence.
    pub(super) fn grow_strip(
        &mut self,
        v: V,
        before: &Self,
        level: &Level,
        queens: &[Queens],
        first: usize,
        enough: usize,
    ) {
        assert_eq!(before.lists, level.parent_sets());
        self.spans.resize(self.spans.len().max(level.sets()), EMPTY);
        // Most lists are short, so the loop over a list's parents is worth unrolling.
        macro_rules! by_size {
            ($($size:literal)*) => {
                match level.size() {
                    $($size => enabled!(v, self.fill(v, before, level, $size, queens, first, enough)),)*
                    size => enabled!(v, self.fill(v, before, level, size, queens, first, enough)),
                }
            };
        }
        by_size!(2 3 4 5 6 7 8 9);
    }

    #[inline(always)]
    #[allow(clippy::too_many_arguments, reason = "`size` is apart so that it can be a constant")]
    fn fill(
        &mut self,
        v: V,
        before: &Self,
        level: &Level,
        size: usize,
        queens: &[Queens],
        first: usize,
        enough: usize,
    ) {
        let sets = level.parents()[first * size..].chunks_exact(size);
        let (from_spans, from) = (before.spans.as_ptr(), before.masks.each_ref().map(Vec::as_ptr));
        let most_in_a_list = size * queens.len() * before.longest;
        let (mut nodes, mut lists, mut longest) = (V::WIDTH, 0, 1);
        for (parents, span) in sets.zip(&mut self.spans) {
            let start = nodes / V::WIDTH;
            reserve(v, &mut self.masks, start + most_in_a_list + 1);
            let to = self.masks.each_mut().map(|masks| masks.as_mut_ptr().cast::<u32>());
            // SAFETY: a parent's number is below `parent_sets`, which `grow_strip` checked against
            // `before`, and its column is below `MAX_COLUMNS`. Those spans, and vector 0, lie within
            // `before.masks`. A list gets at most `most_in_a_list` vectors, and a store reaches at
            // most one further; that much is reserved.
            unsafe {
                for queens in queens {
                    // The end of a sift is often predicted wrongly. The CPU recovers sooner if the
                    // next span was read before that.
                    let mut span = *from_spans.add(parents[0].number as usize);
                    for (i, parent) in parents.iter().enumerate() {
                        let next = *from_spans.add(parents[(i + 1).min(size - 1)].number as usize);
                        let queen = queens.get_unchecked(usize::from(parent.column));
                        nodes = sift(v, from, span, queen, to, nodes);
                        span = next;
                    }
                }
                to[0].add(nodes).cast::<V::Vector>().write_unaligned(v.splat(DEAD));
            }
            nodes = nodes.next_multiple_of(V::WIDTH);
            let end = nodes / V::WIDTH;
            let filled = Span { start: start as u32, end: end as u32 };
            *span = select_unpredictable(start < end, filled, EMPTY);
            (lists, longest) = (lists + 1, longest.max(end - start));
            if nodes >= enough {
                break;
            }
        }
        (self.vectors, self.lists, self.longest) = (nodes / V::WIDTH, lists, longest);
    }
}

/// Appends the nodes of `span` that allow `queen`, with the queen added, to the `len` nodes at `to`.
/// Returns the new length. A queen on a closed square clashes with every node, or makes it dead.
///
/// # Safety
/// `from` must have the vectors of `span`, and the first even if it is empty. `to` must have room
/// for as many more.
#[inline(always)]
unsafe fn sift<V: Lanes>(
    v: V,
    from: [*const V::Vector; 2],
    span: Span,
    queen: &Masks,
    to: [*mut u32; 2],
    mut len: usize,
) -> usize {
    let queen = [v.splat(queen[0]), v.splat(queen[1])];
    let mut i = span.start as usize;
    loop {
        // SAFETY: the caller vouches for this vector.
        let node = unsafe { [*from[0].add(i), *from[1].add(i)] };
        let safe = v.zero_lanes(v.or(v.and(node[0], queen[0]), v.and(node[1], queen[1])));
        let with_queen = [v.or(node[0], queen[0]), v.or(node[1], queen[1])];
        let kept = [v.compress(with_queen[0], safe), v.compress(with_queen[1], safe)];
        for direction in 0..2 {
            // SAFETY: `len` has grown by at most a vector for each vector before this one.
            unsafe { to[direction].add(len).cast::<V::Vector>().write_unaligned(kept[direction]) };
        }
        len += safe.count_ones() as usize;
        i += 1;
        if i >= span.end as usize {
            return len;
        }
    }
}

#[inline(always)]
fn reserve<V: Lanes>(v: V, masks: &mut [Vec<V::Vector>; 2], vectors: usize) {
    #[cold]
    fn enlarge<T: Copy>(masks: &mut [Vec<T>; 2], vectors: usize, dead: T) {
        assert!(vectors < 1 << 31, "a batch of seeds outgrew the lists");
        masks.iter_mut().for_each(|masks| masks.resize(vectors + 64, dead));
    }
    if masks[0].len() < vectors {
        enlarge(masks, vectors, v.splat(DEAD));
    }
}
