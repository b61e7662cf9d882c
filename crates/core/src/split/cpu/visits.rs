//! The order in which the last lists are finished.
//!
//! Most lists are one or two vectors long, and no branch predictor knows which. So the visits are
//! first written down, with no branch for a short list, and then made in loops of their own.

use super::lists::{Lists, Span};
use queencount_simd::Lanes;

/// Where a visit starts, and to which list the vectors belong.
#[derive(Clone, Copy, Default)]
pub(super) struct Visit {
    pub(super) vector: u32,
    pub(super) list: u32,
}

#[derive(Default)]
pub(super) struct Visits {
    doubles: Vec<Visit>,
    singles: Vec<Visit>,
}

impl Visits {
    /// Covers every list once, and numbers them from `first`. Returns the visits to two vectors, and
    /// those to a single vector.
    #[inline(always)]
    pub(super) fn cover<V: Lanes>(&mut self, lists: &Lists<V>, first: usize) -> [&[Visit]; 2] {
        let (spans, vectors) = (lists.spans(), lists.masks()[0].len());
        // Visits are written before it is known that they are needed.
        let doubles = with_capacity(&mut self.doubles, vectors / 2 + 2);
        let singles = with_capacity(&mut self.singles, spans.len());
        let (mut double, mut single) = (0, 0);
        for (list, &Span { start, end }) in (first as u32..).zip(spans) {
            let (mut vector, mut place) = (start, double);
            loop {
                doubles[place..place + 2]
                    .copy_from_slice(&[Visit { vector, list }, Visit { vector: vector + 2, list }]);
                (vector, place) = (vector + 4, place + 2);
                if vector + 1 >= end {
                    break;
                }
            }
            singles[single] = Visit { vector: end.wrapping_sub(1), list };
            double += (end - start) as usize / 2;
            single += (end - start) as usize % 2;
        }
        [&doubles[..double], &singles[..single]]
    }
}

#[inline(always)]
fn with_capacity(visits: &mut Vec<Visit>, capacity: usize) -> &mut [Visit] {
    if visits.len() < capacity {
        visits.resize(capacity, Visit::default());
    }
    visits
}
