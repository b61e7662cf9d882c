//! Lists the pairings of a set of lines.
//!
//! The greatest line that is left takes each partner in turn. Partial pairings that leave the same
//! lines have the same next pairs, so they share a list, and a vector tries one pair on many of them.

use std::collections::BTreeMap;
use std::ops::Range;

use queencount_simd::{Lanes, enabled};

use super::plan::PairingPlan;
use crate::bits;

/// No set has more lines on the largest board.
const MOST_LINES: usize = 18;

/// One way into a list: add a pair to each entry of a list of the level before. Lines are numbered
/// by their place in the set.
struct Step {
    parent: u16,
    greater: u8,
    lesser: u8,
}

/// The lists that have one more pair, each as the steps that fill it.
type Level = Vec<Vec<Step>>;

/// The levels for a set of `lines`, of which the lowest `low` cannot pair with each other. The last
/// level has a single list.
fn levels(lines: u32, low: u32) -> Vec<Level> {
    let can_finish = |left: u64| 2 * (left >> low).count_ones() >= left.count_ones();
    let mut parents = vec![(1_u64 << lines) - 1];
    let next_level = |_| {
        let mut lists = BTreeMap::<u64, Vec<Step>>::new();
        for (parent, &left) in (0..).zip(&parents) {
            let greater = left.ilog2() as u8;
            for lesser in bits(left ^ 1 << greater).map(|line| line as u8) {
                let left = left ^ 1 << greater ^ 1 << lesser;
                if can_finish(left) {
                    lists.entry(left).or_default().push(Step { parent, greater, lesser });
                }
            }
        }
        parents = lists.keys().copied().collect();
        lists.into_values().collect()
    };
    (0..lines / 2).map(next_level).collect()
}

/// The lists of one level, end to end. An entry is a mask of diagonals, cut into words.
struct Store<const WORDS: usize> {
    words: [Vec<u32>; WORDS],
    lists: Vec<Range<usize>>,
}

impl<const WORDS: usize> Store<WORDS> {
    fn new() -> Self {
        Self { words: std::array::from_fn(|_| vec![0; 64]), lists: Vec::new() }
    }

    /// Writes from place `at` on those entries of `from` that have none of `diagonals`, with these
    /// added. Returns the place after them.
    #[inline(always)]
    fn extend<V: Lanes>(
        &mut self,
        v: V,
        mut at: usize,
        (from, list): (&Self, Range<usize>),
        diagonals: [u32; WORDS],
    ) -> usize {
        // A list is read a whole vector at a time, so a vector's room must follow the last one.
        let needed = at + list.len() + V::WIDTH;
        if self.words[0].len() < needed {
            self.words.iter_mut().for_each(|words| words.resize(2 * needed, 0));
        }
        let mut first = list.start;
        while first < list.end {
            let (mut entries, mut shared) = ([v.splat(0); WORDS], v.splat(0));
            for word in 0..WORDS {
                entries[word] = v.load(&from.words[word][first..]);
                shared = v.or(shared, v.and(entries[word], v.splat(diagonals[word])));
            }
            let keep = v.zero_lanes(shared) & ((1 << V::WIDTH.min(list.end - first)) - 1);
            let selection = v.selection(keep);
            for word in 0..WORDS {
                let added = v.or(entries[word], v.splat(diagonals[word]));
                v.store(v.select(added, selection), &mut self.words[word][at..]);
            }
            at += keep.count_ones() as usize;
            first += V::WIDTH;
        }
        at
    }
}

/// Lists the pairings of sets that all have the same number of lines.
pub(super) struct Lists<const WORDS: usize> {
    /// By the number of low lines.
    levels: BTreeMap<u32, Vec<Level>>,
    stores: [Store<WORDS>; 2],
    finished: Vec<u64>,
}

impl<const WORDS: usize> Lists<WORDS> {
    pub(super) fn new() -> Self {
        Self { levels: BTreeMap::new(), stores: [Store::new(), Store::new()], finished: Vec::new() }
    }

    /// The first 64 diagonals of each pairing of `set` that repeats no diagonal, and that pairs
    /// none of the lowest `low` lines with another of them.
    pub(super) fn pairings<V: Lanes>(
        &mut self,
        v: V,
        plan: &PairingPlan,
        set: u64,
        low: u32,
    ) -> &mut [u64] {
        let mut diagonals = [[[0; WORDS]; MOST_LINES]; MOST_LINES];
        for (row, greater) in diagonals.iter_mut().zip(bits(set)) {
            for (words, lesser) in row.iter_mut().zip(bits(set).take_while(|&it| it < greater)) {
                let mask = plan.diagonals(greater, lesser);
                *words = std::array::from_fn(|word| (mask >> (32 * word)) as u32);
            }
        }
        let levels = self.levels.entry(low).or_insert_with(|| levels(set.count_ones(), low));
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
                    for &Step { parent, greater, lesser } in steps {
                        let list = from.lists[usize::from(parent)].clone();
                        let pair = diagonals[usize::from(greater)][usize::from(lesser)];
                        end = to.extend(v, end, (from, list), pair);
                    }
                    to.lists.push(start..end);
                }
                std::mem::swap(from, to);
            }
        });
        let [first, second] = [0, 1].map(|word| &from.words[word][from.lists[0].clone()]);
        let joined = |(&first, &second)| u64::from(second) << 32 | u64::from(first);
        self.finished.clear();
        self.finished.extend(first.iter().zip(second).map(joined));
        &mut self.finished
    }
}
