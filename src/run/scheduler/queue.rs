//! The order in which work is given out.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Gives every number below a limit once, in such an order that any beginning is a fair sample.
pub(crate) struct Scatter {
    limit: u64,
    stride: u64,
}

impl Scatter {
    pub(crate) fn below(limit: u64) -> Self {
        // Steps in the golden ratio leave the most even gaps. Steps that share no factor with the
        // limit reach every number.
        let mut stride = (limit as f64 * 0.618_033_988_749_895) as u64;
        while gcd(stride, limit) != 1 {
            stride += 1;
        }
        Self { limit, stride }
    }

    pub(crate) fn nth(&self, i: u64) -> u64 {
        (u128::from(i) * u128::from(self.stride) % u128::from(self.limit)) as u64
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Gives out each slot once, in scattered chunks, so that the pace so far predicts the rest.
pub(crate) struct Queue {
    slots: u64,
    slots_in_chunk: u64,
    chunks: Scatter,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    next_chunk: u64,
    /// How many slots were given out and not given back.
    taken: u64,
    /// What a slower worker left of a chunk, and what a GPU gave back. It goes first.
    left_over: Vec<Range<u64>>,
}

impl Queue {
    pub(crate) fn new(slots: u64, slots_in_chunk: u64) -> Self {
        let chunks = Scatter::below(slots.div_ceil(slots_in_chunk));
        Self { slots, slots_in_chunk, chunks, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes at least one slot and at most `most`, unless none is left.
    pub(crate) fn take(&self, most: u64) -> Option<Range<u64>> {
        let state = &mut *self.state();
        let Range { start, end } = state.left_over.pop().or_else(|| {
            let chunk = Some(state.next_chunk).filter(|&chunk| chunk < self.chunks.limit)?;
            state.next_chunk += 1;
            let first = self.chunks.nth(chunk) * self.slots_in_chunk;
            Some(first..self.slots.min(first + self.slots_in_chunk))
        })?;
        let cut = end.min(start + most);
        state.left_over.extend((cut < end).then_some(cut..end));
        state.taken += cut - start;
        Some(start..cut)
    }

    pub(super) fn give_back(&self, slots: Range<u64>) {
        let mut state = self.state();
        state.taken -= slots.end - slots.start;
        state.left_over.push(slots);
    }

    /// How many slots are still to be given out.
    pub(super) fn left(&self) -> u64 {
        self.slots - self.state().taken
    }
}
