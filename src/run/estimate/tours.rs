//! Makes the tours of one seed on all threads, and gives them in the order of their numbers. So
//! nothing that is made of them depends on the threads.

use std::collections::VecDeque;
use std::ops::ControlFlow::{self, Continue};
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use queencount_board::Error;
use queencount_core::sampling::{SampledBoard, Sampler, Tour};

use crate::run::scheduler::Threads;

/// Tours are made in rounds, whose length doubles until they take this long.
const SHORTEST_ROUND: Duration = Duration::from_millis(50);

pub(super) struct Tours {
    sampler: Sampler,
    seed: u64,
    threads: Threads,
    made: u64,
    in_a_round: usize,
    ready: VecDeque<Tour>,
}

impl Tours {
    pub(super) fn new(board: &SampledBoard, seed: u64, threads: usize) -> Result<Self, Error> {
        let (threads, sampler) = (Threads::new(threads)?, Sampler::new(board));
        Ok(Self { sampler, seed, threads, made: 0, in_a_round: 2, ready: VecDeque::new() })
    }

    /// `go_on` is asked before each round.
    pub(super) fn next(
        &mut self,
        mut go_on: impl FnMut() -> ControlFlow<()>,
    ) -> ControlFlow<(), Tour> {
        loop {
            if let Some(tour) = self.ready.pop_front() {
                return Continue(tour);
            }
            go_on()?;
            self.make_round();
        }
    }

    fn make_round(&mut self) {
        let (started, taken) = (Instant::now(), AtomicUsize::new(0));
        let slots: Vec<OnceLock<Tour>> = (0..self.in_a_round).map(|_| OnceLock::new()).collect();
        let fill_slots = |_thread| {
            loop {
                let place = taken.fetch_add(1, Relaxed);
                let Some(slot) = slots.get(place) else { break };
                slot.get_or_init(|| self.sampler.tour(self.seed, self.made + place as u64));
            }
        };
        self.threads.run(&fill_slots, &mut || Continue(()));
        self.made += slots.len() as u64;
        self.ready.extend(slots.into_iter().filter_map(OnceLock::into_inner));
        if started.elapsed() < SHORTEST_ROUND {
            self.in_a_round *= 2;
        }
    }
}
