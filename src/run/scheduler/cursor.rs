//! The order in which work is given out.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Every number below a limit once, in an order of which any beginning is a fair sample.
pub(crate) struct Scatter {
    limit: u64,
    stride: u64,
}

impl Scatter {
    pub(crate) fn below(limit: u64) -> Self {
        // Steps of the golden ratio leave the most even gaps; coprime ones reach every number.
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

/// Gives out each place once, in scattered turns, so that the pace so far predicts the rest.
pub(super) struct Cursor {
    places: u64,
    places_in_turn: u64,
    turns: Scatter,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    next_turn: u64,
    /// Places given out, and not given back.
    taken: u64,
    /// What a slower worker left of a turn, and what a GPU gave back. It goes first.
    left_over: Vec<Range<u64>>,
}

impl Cursor {
    pub(super) fn new(places: u64, places_in_turn: u64) -> Self {
        let turns = Scatter::below(places.div_ceil(places_in_turn));
        Self { places, places_in_turn, turns, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// From one to `most` places.
    pub(super) fn take(&self, most: u64) -> Option<Range<u64>> {
        let state = &mut *self.state();
        let Range { start, end } = state.left_over.pop().or_else(|| {
            let turn = Some(state.next_turn).filter(|&turn| turn < self.turns.limit)?;
            state.next_turn += 1;
            let first = self.turns.nth(turn) * self.places_in_turn;
            Some(first..self.places.min(first + self.places_in_turn))
        })?;
        let cut = end.min(start + most);
        state.left_over.extend((cut < end).then_some(cut..end));
        state.taken += cut - start;
        Some(start..cut)
    }

    pub(super) fn give_back(&self, places: Range<u64>) {
        let mut state = self.state();
        state.taken -= places.end - places.start;
        state.left_over.push(places);
    }

    /// How many places are still to be given out.
    pub(super) fn left(&self) -> u64 {
        self.places - self.state().taken
    }
}
