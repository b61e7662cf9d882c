//! A fixed share of a count's blocks, for one of several machines.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::Units;
use queencount_board::{Error, MAX_SHARDS};

/// Adding up the work of more blocks than this would delay the start of a count.
const MOST_BLOCKS_WEIGHED: u64 = 1_000_000;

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
    pub fn siblings(self) -> impl Iterator<Item = Self> {
        (0..self.of).map(move |index| Self { index, ..self })
    }

    /// The shard of `of` that holds `block`.
    pub fn holding(block: u64, of: u32) -> Self {
        let shards = u64::from(of);
        Self { index: ((block + first_shard_of(block / shards)) % shards) as u32, of }
    }

    /// The block that it is dealt in this `round`.
    fn block(self, round: u64) -> u64 {
        let shards = u64::from(self.of);
        round * shards + (u64::from(self.index) + shards - first_shard_of(round) % shards) % shards
    }

    /// How many of the first `blocks` blocks it holds.
    pub fn len(self, blocks: u64) -> u64 {
        let full_rounds = blocks / u64::from(self.of);
        full_rounds + u64::from(self.block(full_rounds) < blocks)
    }
}

/// Consecutive shards of one K, written `3-5/12` with both ends included, or `3/12` for one shard.
/// It gives a larger machine a larger share.
///
/// ```
/// use queencount_core::{Shard, ShardRange};
///
/// let range: ShardRange = "3-5/12".parse()?;
/// assert_eq!(range.iter().map(Shard::index).collect::<Vec<_>>(), [3, 4, 5]);
/// # Ok::<(), queencount_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShardRange {
    first: u32,
    last: u32,
    of: u32,
}

impl ShardRange {
    /// All of a count.
    pub const WHOLE: Self = Self { first: 0, last: 0, of: 1 };

    /// The shards of `of` that have these indices.
    ///
    /// # Errors
    /// [`Error::BadShard`] if the range is empty, or if its last shard cannot exist.
    pub fn new(indices: RangeInclusive<u32>, of: u32) -> Result<Self, Error> {
        let (first, last) = indices.into_inner();
        let range = Self { first, last, of };
        let is_possible = first <= last && Shard::new(last, of).is_ok();
        is_possible.then_some(range).ok_or_else(|| Error::BadShard(range.to_string()))
    }

    /// Its shards, in order.
    pub fn iter(self) -> impl Iterator<Item = Shard> {
        self.indices().map(move |index| Shard { index, of: self.of })
    }

    pub fn indices(self) -> RangeInclusive<u32> {
        self.first..=self.last
    }

    pub fn of(self) -> u32 {
        self.of
    }

    pub fn holds(self, block: u64) -> bool {
        self.indices().contains(&Shard::holding(block, self.of).index)
    }

    fn width(self) -> u64 {
        u64::from(self.last - self.first) + 1
    }

    /// Each round of the deal gives the range one slot for each of its shards.
    pub fn slots(self, blocks: u64) -> u64 {
        blocks.div_ceil(self.of.into()) * self.width()
    }

    /// The block in `slot`. A slot of the last round is empty if the deal has run out of `blocks`.
    pub fn block_in(self, slot: u64, blocks: u64) -> Option<u64> {
        let shard = Shard { index: self.first + (slot % self.width()) as u32, of: self.of };
        Some(shard.block(slot / self.width())).filter(|&block| block < blocks)
    }

    /// The work in its blocks. If they are very many, an even share of all work is near enough.
    pub fn work(self, plan: &dyn Units) -> f64 {
        let (blocks, slots) = (plan.block_count(), self.slots(plan.block_count()));
        if self.width() == u64::from(self.of) || slots > MOST_BLOCKS_WEIGHED {
            return plan.total_work() * self.width() as f64 / f64::from(self.of);
        }
        (0..slots).filter_map(|slot| self.block_in(slot, blocks)).map(|it| plan.work_of(it)).sum()
    }
}

impl From<Shard> for ShardRange {
    fn from(Shard { index, of }: Shard) -> Self {
        Self { first: index, last: index, of }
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

impl fmt::Display for ShardRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { first, last, of } = self;
        if first == last { write!(f, "{first}/{of}") } else { write!(f, "{first}-{last}/{of}") }
    }
}

impl FromStr for ShardRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let range = text.split_once('/').and_then(|(indices, of)| {
            let (first, last) = indices.split_once('-').unwrap_or((indices, indices));
            Self::new(first.parse().ok()?..=last.parse().ok()?, of.parse().ok()?).ok()
        });
        range.ok_or_else(|| Error::BadShard(text.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_holds_the_blocks_of_its_shards_and_no_others() {
        for (text, blocks) in [("3-5/12", 1001), ("0-6/7", 50), ("4/9", 3), ("2-8/9", 0)] {
            let range: ShardRange = text.parse().unwrap();
            assert_eq!(range.to_string(), text);
            let slots = 0..range.slots(blocks);
            let mut held: Vec<u64> = slots.filter_map(|it| range.block_in(it, blocks)).collect();
            held.sort_unstable();
            let own = |shard: Shard| (0..shard.len(blocks)).map(move |round| shard.block(round));
            let mut expected: Vec<u64> = range.iter().flat_map(own).collect();
            expected.sort_unstable();
            assert_eq!(held, expected);
            assert_eq!(held, (0..blocks).filter(|&it| range.holds(it)).collect::<Vec<_>>());
        }
        for text in ["5-3/12", "3-12/12", "-1/2", "1-/2", "1-2-3/4", "1-2", "0-1/1000001"] {
            assert_eq!(text.parse::<ShardRange>(), Err(Error::BadShard(text.into())));
        }
    }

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
