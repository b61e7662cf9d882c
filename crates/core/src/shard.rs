//! A fixed share of a count's blocks, for one of several machines.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::Units;
use queencount_board::{Error, MAX_SHARDS};

/// Adding up the work of more blocks than this would delay the start of a count.
const MOST_BLOCKS_WEIGHED: u64 = 1_000_000;

/// Share I of K of a count, written `I/K` with I from 0. The K shares hold each block once, and
/// cost about the same. A larger machine can take a range of them, written `3-5/12` with both ends
/// included.
///
/// ```
/// use queencount_core::Shard;
///
/// assert_eq!("3/12".parse(), Shard::new(3, 12));
/// assert_eq!("3-5/12".parse(), Shard::range(3..=5, 12));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shard {
    of: u32,
    first: u32,
    last: u32,
}

impl Shard {
    /// All of a count: share 0 of 1.
    pub const WHOLE: Self = Self { of: 1, first: 0, last: 0 };

    /// Share `index` of `of`.
    ///
    /// # Errors
    /// [`Error::BadShard`] unless `index < of <= 1_000_000`.
    pub fn new(index: u32, of: u32) -> Result<Self, Error> {
        Self::range(index..=index, of)
    }

    /// The shares of `of` that have these indices.
    ///
    /// # Errors
    /// [`Error::BadShard`] if the range is empty, or if its last share cannot exist.
    pub fn range(indices: RangeInclusive<u32>, of: u32) -> Result<Self, Error> {
        let (first, last) = indices.into_inner();
        let shard = Self { of, first, last };
        let is_possible = first <= last && last < of && of <= MAX_SHARDS;
        if is_possible { Ok(shard) } else { Err(Error::BadShard(shard.to_string())) }
    }

    /// I, or the range of them.
    pub fn indices(self) -> RangeInclusive<u32> {
        self.first..=self.last
    }

    /// K, the number of shares.
    pub fn of(self) -> u32 {
        self.of
    }

    /// The index of the share of `of` that holds `block`.
    pub fn index_of(block: u64, of: u32) -> u32 {
        let shares = u64::from(of);
        ((block + first_share_of(block / shares)) % shares) as u32
    }

    /// Whether `block` is one of its own.
    pub fn holds(self, block: u64) -> bool {
        self.indices().contains(&Self::index_of(block, self.of))
    }

    /// How many of the first `blocks` blocks it holds.
    pub fn len(self, blocks: u64) -> u64 {
        let in_full_rounds = blocks / u64::from(self.of) * self.width();
        let last_round = in_full_rounds..self.slots(blocks);
        in_full_rounds + last_round.filter_map(|slot| self.block_in(slot, blocks)).count() as u64
    }

    fn width(self) -> u64 {
        u64::from(self.last - self.first) + 1
    }

    /// Each round of the deal gives it one *slot* for each of its shares.
    pub fn slots(self, blocks: u64) -> u64 {
        blocks.div_ceil(self.of.into()) * self.width()
    }

    /// The block in `slot`. A slot of the last round is empty if the deal has run out of `blocks`.
    pub fn block_in(self, slot: u64, blocks: u64) -> Option<u64> {
        let (round, shares) = (slot / self.width(), u64::from(self.of));
        let index = u64::from(self.first) + slot % self.width();
        let block = round * shares + (index + shares - first_share_of(round) % shares) % shares;
        (block < blocks).then_some(block)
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

/// Blocks are dealt like cards, but each round starts at another share, so that no pattern in the
/// plan favours one. Saved shards rest on this formula.
fn first_share_of(round: u64) -> u64 {
    round.wrapping_mul(round).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { first, last, of } = self;
        if first == last { write!(f, "{first}/{of}") } else { write!(f, "{first}-{last}/{of}") }
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let shard = text.split_once('/').and_then(|(indices, of)| {
            let (first, last) = indices.split_once('-').unwrap_or((indices, indices));
            Self::range(first.parse().ok()?..=last.parse().ok()?, of.parse().ok()?).ok()
        });
        shard.ok_or_else(|| Error::BadShard(text.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slots_of_a_shard_have_its_blocks_and_no_others() {
        for (text, blocks) in
            [("3-5/12", 1001), ("0-6/7", 50), ("4/9", 3), ("2-8/9", 0), ("7/8", 64), ("0/1", 5)]
        {
            let shard: Shard = text.parse().unwrap();
            assert_eq!(shard.to_string(), text);
            let slots = 0..shard.slots(blocks);
            let mut held: Vec<u64> = slots.filter_map(|it| shard.block_in(it, blocks)).collect();
            held.sort_unstable();
            assert_eq!(held, (0..blocks).filter(|&it| shard.holds(it)).collect::<Vec<_>>());
            assert_eq!(shard.len(blocks), held.len() as u64);
        }
        for text in ["5-3/12", "3-12/12", "-1/2", "1-/2", "1-2-3/4", "1-2", "0-1/1000001"] {
            assert_eq!(text.parse::<Shard>(), Err(Error::BadShard(text.into())));
        }
    }

    /// By the formula in docs/units.md, worked out apart from this code.
    #[test]
    fn shards_keep_their_meaning() {
        let holders = [0, 63, 64, 1000, 123_456_789].map(|block| Shard::index_of(block, 64));
        assert_eq!(holders, [0, 63, 57, 48, 5]);
    }
}
