//! Lists the pairings of a set of lines.
//!
//! The least line that is left takes each partner in turn. Partial pairings that leave the same
//! lines have the same next pairs, so they share a list, and a vector tries one pair on many of them.

use std::array::from_fn;
use std::collections::BTreeMap;
use std::ops::Range;

use queencount_simd::{Lanes, enabled};

use super::block::BYTES;
use super::plan::{Half, PairingPlan};
use crate::bits;

/// No set has more lines on the largest board.
const MOST_LINES: usize = 24;

/// Two lines, by their places in the set. The lesser is first.
type Pair = [u8; 2];
/// It takes no diagonal.
const NO_PAIR: Pair = [0, 0];

/// One way into a list: add a pair to each entry of a list of the level before. If that leaves only
/// two lines, they are added at once.
struct Step {
    parent: u16,
    pairs: [Pair; 2],
}

/// The lists that have one more pair, each as the steps that fill it.
type Level = Vec<Vec<Step>>;

/// The levels for a set of `lines`, of which those in the places `apart` cannot pair with each
/// other. The last level has a single list.
fn levels(lines: u32, apart: u64) -> Vec<Level> {
    let ends = |pair: u64| [pair.trailing_zeros(), pair.ilog2()].map(|line| line as u8);
    let can_pair_off = |set: u64| 2 * (set & apart).count_ones() <= set.count_ones();
    let (mut parents, mut levels) = (vec![(1_u64 << lines) - 1], Vec::new());
    while parents != [0] {
        let mut lists = BTreeMap::<u64, Vec<Step>>::new();
        for (parent, &left) in (0..).zip(&parents) {
            let lesser = 1 << left.trailing_zeros();
            let pairs = bits(left ^ lesser).map(|greater| lesser | 1 << greater);
            for pair in pairs.filter(|&pair| can_pair_off(pair) && can_pair_off(left ^ pair)) {
                let (last, left) = match left ^ pair {
                    left if left.count_ones() == 2 => (ends(left), 0),
                    left => (NO_PAIR, left),
                };
                lists.entry(left).or_default().push(Step { parent, pairs: [ends(pair), last] });
            }
        }
        parents = lists.keys().copied().collect();
        levels.push(lists.into_values().collect());
    }
    levels
}

/// The lists of one level, end to end. An entry is a mask of diagonals, cut into words.
struct Store<const WORDS: usize> {
    words: [Vec<u32>; WORDS],
    lists: Vec<Range<usize>>,
}

impl<const WORDS: usize> Store<WORDS> {
    fn new() -> Self {
        Self { words: from_fn(|_| vec![0; 64]), lists: Vec::new() }
    }

    /// Writes from place `at` on those entries of `from` that have none of `diagonals`, with these
    /// added. Returns the place after them.
    #[inline(always)]
    fn extend<V: Lanes>(
        &mut self,
        v: V,
        at: usize,
        (from, list): (&Self, Range<usize>),
        diagonals: [u32; WORDS],
    ) -> usize {
        // A list is read and written a whole vector at a time, so a vector's room must follow it.
        let room = list.len() + V::WIDTH;
        if self.words[0].len() < at + room {
            self.words.iter_mut().for_each(|words| words.resize(2 * (at + room), 0));
        }
        let from: [&[u32]; WORDS] = from_fn(|word| &from.words[word][list.start..][..room]);
        let mut to = self.words.each_mut().map(|words| &mut words[at..][..room]);
        let (mut first, mut kept) = (0, 0);
        while first < list.len() {
            let (mut entries, mut shared) = ([v.splat(0); WORDS], v.splat(0));
            for word in 0..WORDS {
                entries[word] = v.load(&from[word][first..]);
                shared = v.or(shared, v.and(entries[word], v.splat(diagonals[word])));
            }
            let keep = v.zero_lanes(shared) & ((1 << V::WIDTH.min(list.len() - first)) - 1);
            let selection = v.selection(keep);
            for (word, to) in to.iter_mut().enumerate() {
                let added = v.or(v.select(entries[word], selection), v.splat(diagonals[word]));
                v.store(added, &mut to[kept..]);
            }
            kept += keep.count_ones() as usize;
            first += V::WIDTH;
        }
        at + kept
    }
}

/// Lists the pairings of one half after another.
pub(super) struct Lists<const WORDS: usize> {
    /// By the arguments of [`levels`].
    levels: BTreeMap<(u32, u64), Vec<Level>>,
    stores: [Store<WORDS>; 2],
}

impl<const WORDS: usize> Lists<WORDS> {
    pub(super) fn new() -> Self {
        Self { levels: BTreeMap::new(), stores: [Store::new(), Store::new()] }
    }

    /// The first two words of each pairing of `half` that repeats no diagonal.
    pub(super) fn pairings<V: Lanes>(
        &mut self,
        v: V,
        plan: &PairingPlan,
        half: &Half,
    ) -> [&[u32]; 2] {
        let set = half.lines;
        let mut diagonals = [[0; MOST_LINES]; MOST_LINES];
        for (row, greater) in diagonals.iter_mut().zip(bits(set)) {
            for (mask, lesser) in row.iter_mut().zip(bits(set).take_while(|&it| it < greater)) {
                *mask = interleaved(plan.diagonals(greater, lesser));
            }
        }
        let mask_of = |[lesser, greater]: Pair| diagonals[greater as usize][lesser as usize];
        let places = bits(set).enumerate().map(|(place, line)| (half.apart >> line & 1) << place);
        let (lines, apart) = (set.count_ones(), places.sum());
        let levels = self.levels.entry((lines, apart)).or_insert_with(|| levels(lines, apart));
        let [from, to] = &mut self.stores;
        // The first level has one list, which holds the empty pairing.
        from.words.iter_mut().for_each(|words| words[0] = 0);
        from.lists.clear();
        from.lists.push(0..1);
        enabled!(v, {
            for level in &*levels {
                to.lists.clear();
                let mut end = 0;
                for steps in level {
                    let start = end;
                    for step in steps {
                        let (pair, last) = (mask_of(step.pairs[0]), mask_of(step.pairs[1]));
                        if pair & last == 0 {
                            let list = from.lists[usize::from(step.parent)].clone();
                            let words = from_fn(|word| ((pair | last) >> (32 * word)) as u32);
                            end = to.extend(v, end, (from, list), words);
                        }
                    }
                    to.lists.push(start..end);
                }
                std::mem::swap(from, to);
            }
        });
        [0, 1].map(|word| &from.words[word][from.lists[0].clone()])
    }
}

/// Deals the diagonals out to the first [`BYTES`] in turn, until those are full. That leaves every
/// byte about as few values, and so keeps the tables of a [block](super::block) small.
fn interleaved(mask: u128) -> u128 {
    let rest = mask >> (8 * BYTES) << (8 * BYTES);
    bits((mask ^ rest) as u64).fold(rest, |all, bit| all | 1 << (bit % BYTES * 8 + bit / BYTES))
}
