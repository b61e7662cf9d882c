//! A fixed share of a count's blocks, for one of several machines.

use std::fmt;
use std::str::FromStr;

use super::Plan;
use crate::error::{Error, MAX_SHARDS};

/// Share I of K of a count, written `I/K` with I from 0. The K shards hold each block once, and
/// cost about the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    index: u32,
    of: u32,
}

impl Shard {
    /// All of a count: shard 0 of 1.
    pub const WHOLE: Self = Self { index: 0, of: 1 };

    /// Shard `index` of `of`.
    ///
    /// # Errors
    /// [`Error::BadShard`] unless `index < of <= 1_000_000`.
    pub fn new(index: u32, of: u32) -> Result<Self, Error> {
        if index < of && of <= MAX_SHARDS {
            Ok(Self { index, of })
        } else {
            Err(Error::BadShard(format!("{index}/{of}")))
        }
    }

    /// I, from 0.
    pub fn index(self) -> u32 {
        self.index
    }

    /// K, the number of shards.
    pub fn of(self) -> u32 {
        self.of
    }

    /// All the shards with this K.
    pub(crate) fn siblings(self) -> impl Iterator<Item = Self> {
        (0..self.of).map(move |index| Self { index, ..self })
    }

    /// The shard of `of` that holds `block`.
    pub(crate) fn holding(block: u64, of: u32) -> Self {
        let shards = u64::from(of);
        Self { index: ((block + first_shard_of(block / shards)) % shards) as u32, of }
    }

    /// The shard's block number `round`.
    pub(crate) fn block(self, round: u64) -> u64 {
        let shards = u64::from(self.of);
        round * shards + (u64::from(self.index) + shards - first_shard_of(round) % shards) % shards
    }

    /// How many of the first `blocks` blocks it holds.
    pub(crate) fn len(self, blocks: u64) -> u64 {
        let full_rounds = blocks / u64::from(self.of);
        full_rounds + u64::from(self.block(full_rounds) < blocks)
    }

    /// The work in its blocks; if they are many, an even share is near enough.
    pub(crate) fn work(self, plan: &dyn Plan) -> f64 {
        match self.len(plan.blocks()) {
            len @ ..100_000 => (0..len).map(|round| plan.work_of(self.block(round))).sum(),
            _ => plan.total_work() / f64::from(self.of),
        }
    }
}

/// Blocks are dealt like cards, but each round starts at another shard, so that no pattern in the
/// plan favours one. Saved shards rest on this formula.
fn first_shard_of(round: u64) -> u64 {
    round.wrapping_mul(round).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let numbers = text.split_once('/').and_then(|(i, k)| i.parse().ok().zip(k.parse().ok()));
        numbers.map_or(Err(Error::BadShard(text.into())), |(index, of)| Self::new(index, of))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shards_hold_each_block_once() {
        for (blocks, of) in [(0, 3), (1, 1), (5, 9), (64, 8), (1000, 7), (1001, 64)] {
            let mut held = Vec::new();
            for shard in (0..of).map(|index| Shard::new(index, of).unwrap()) {
                let own: Vec<u64> = (0..shard.len(blocks)).map(|i| shard.block(i)).collect();
                assert!(own.iter().all(|&block| Shard::holding(block, of) == shard));
                held.extend(own);
            }
            held.sort_unstable();
            assert_eq!(held, (0..blocks).collect::<Vec<_>>());
        }
    }

    /// By the formula in docs/units.md, worked out apart from this code.
    #[test]
    fn shards_keep_their_meaning() {
        let holders = [0, 63, 64, 1000, 123_456_789].map(|block| Shard::holding(block, 64).index);
        assert_eq!(holders, [0, 63, 57, 48, 5]);
    }
}
