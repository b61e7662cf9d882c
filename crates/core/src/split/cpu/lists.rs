//! Partial placements, in one list per set of table columns, and the step that adds a queen to them.
//!
//! A *node* is a partial placement, known only by the two masks of the diagonals that it attacks.

use std::hint::select_unpredictable;

use crate::split::routes::Level;
use crate::split::seeds::{Row, Seed};
use crate::split::sets::{Lines, MAX_LINES};
use queencount_simd::Lanes;

/// Pads lists to whole vectors. As either mask it attacks every square, so nothing comes of it.
pub(super) const DEAD: u32 = u32::MAX;
/// Memory is reserved for this many lists at a time.
const STRIP: usize = 16;

/// The vectors of one list.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) start: u32,
    pub(super) end: u32,
}

/// Vector 0 is all dead, so the first vector of any list can be read without a branch.
const EMPTY: Span = Span { start: 0, end: 0 };

pub(super) struct Lists<V: Lanes> {
    /// The nodes' masks, an array for each direction of diagonal. Both have one length.
    masks: [Vec<V::Vector>; 2],
    /// How much of `masks` is in use.
    vectors: usize,
    /// In the order of the sets' numbers.
    spans: Vec<Span>,
}

impl<V: Lanes> Lists<V> {
    pub(super) fn new() -> Self {
        Self { masks: [Vec::new(), Vec::new()], vectors: 0, spans: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn masks(&self) -> [&[V::Vector]; 2] {
        [&self.masks[0][..self.vectors], &self.masks[1][..self.vectors]]
    }

    #[inline(always)]
    pub(super) fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// Becomes the single list of the nodes that use no table column.
    pub(super) fn start_from(&mut self, v: V, seeds: &[Seed]) {
        let vectors = 1 + seeds.len().div_ceil(V::WIDTH).max(1);
        reserve(v, &mut self.masks, vectors);
        self.vectors = vectors;
        self.spans.splice(.., [Span { start: 1, end: self.vectors as u32 }]);
        for (direction, masks) in self.masks.iter_mut().enumerate() {
            let lanes = V::lanes_mut(&mut masks[1..self.vectors]);
            lanes[seeds.len()..].fill(DEAD);
            lanes.iter_mut().zip(seeds).for_each(|(lane, seed)| *lane = seed[direction]);
        }
    }

    /// Becomes the lists of `level`: those of the level before, with a queen more in one of `rows`.
    pub(super) fn grow_from(
        &mut self,
        v: V,
        before: &Self,
        level: &Level,
        columns: &Lines,
        rows: &[Row],
    ) {
        assert_eq!(before.spans.len(), level.parent_sets());
        v.enabled(
            #[inline(always)]
            || self.grow(v, before, level, columns, rows),
        );
    }

    /// Each list is drawn from all its parents in one go, so the output is written in sequence.
    #[inline(always)]
    fn grow(&mut self, v: V, before: &Self, level: &Level, columns: &Lines, rows: &[Row]) {
        let queens = [rows[0], rows[rows.len() - 1]].map(|row| queens_in(row, columns));
        let queens = &queens[..rows.len()];
        let longest = before.spans.iter().map(|span| span.end - span.start).fold(1, u32::max);
        let (all_parents, size) = (level.parents(), level.size());
        self.spans.resize(all_parents.len() / size, EMPTY);
        let (from_spans, from) = (before.spans.as_ptr(), before.masks.each_ref().map(Vec::as_ptr));
        let mut nodes = V::WIDTH;
        for (sets, spans) in all_parents.chunks(STRIP * size).zip(self.spans.chunks_mut(STRIP)) {
            let most = sets.len() * rows.len() * longest as usize;
            reserve(v, &mut self.masks, nodes / V::WIDTH + most + 1);
            let to = self.masks.each_mut().map(|masks| masks.as_mut_ptr().cast::<u32>());
            for (parents, span) in sets.chunks_exact(size).zip(spans) {
                let start = (nodes / V::WIDTH) as u32;
                // SAFETY: a parent's number is below `parent_sets`, which `grow_from` checked
                // against `before.spans`, and its column is a bit of a set. Those spans, and vector
                // 0, lie within `before.masks`. A list gets at most `SIZE * longest` vectors for each
                // row, and a store reaches at most one further; that much is reserved.
                unsafe {
                    for queens in queens {
                        for parent in parents {
                            let queen = *queens.get_unchecked(usize::from(parent.column));
                            let span = *from_spans.add(parent.number.into());
                            nodes = sift(v, from, span, queen, to, nodes);
                        }
                    }
                    to[0].add(nodes).cast::<V::Vector>().write_unaligned(v.splat(DEAD));
                }
                nodes = nodes.next_multiple_of(V::WIDTH);
                let end = (nodes / V::WIDTH) as u32;
                *span = select_unpredictable(start < end, Span { start, end }, EMPTY);
            }
        }
        self.vectors = nodes / V::WIDTH;
    }
}

/// For each bit of `columns`, the diagonals of a queen in `row`. A queen on a closed square clashes
/// with every node, or at least makes it dead.
#[inline(always)]
fn queens_in(row: Row, columns: &Lines) -> [[u32; 2]; MAX_LINES] {
    let mut queens = [[DEAD; 2]; MAX_LINES];
    for (bit, queen) in queens.iter_mut().enumerate().take(columns.count()) {
        let square = 1 << (columns.line(bit) / 2);
        if row.open & square != 0 {
            *queen = row.shifts.map(|shift| square << shift);
        }
    }
    queens
}

/// Appends the nodes of `span` that allow `queen`, with the queen added, to the `len` nodes at `to`.
/// Returns the new length.
///
/// # Safety
/// `from` must have the vectors of `span`, and the first even if it is empty. `to` must have room
/// for as many more.
#[inline(always)]
unsafe fn sift<V: Lanes>(
    v: V,
    from: [*const V::Vector; 2],
    span: Span,
    queen: [u32; 2],
    to: [*mut u32; 2],
    mut len: usize,
) -> usize {
    let queen = [v.splat(queen[0]), v.splat(queen[1])];
    let mut i = span.start as usize;
    loop {
        // SAFETY: the caller vouches for this vector.
        let node = unsafe { [*from[0].add(i), *from[1].add(i)] };
        let safe = v.zero_lanes(v.or(v.and(node[0], queen[0]), v.and(node[1], queen[1])));
        for direction in 0..2 {
            let kept = v.compress(v.or(node[direction], queen[direction]), safe);
            // SAFETY: `len` has grown by at most a vector for each vector before this one.
            unsafe { to[direction].add(len).cast::<V::Vector>().write_unaligned(kept) };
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
    if masks[0].len() < vectors {
        assert!(vectors < 1 << 31, "a batch of seeds outgrew the lists");
        for masks in masks {
            masks.resize(vectors, v.splat(DEAD));
        }
    }
}
