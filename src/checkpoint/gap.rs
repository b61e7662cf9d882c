//! What a ledger lacks, divided into pieces of work for separate machines.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use super::ledger::Ledger;
use queencount_core::{Shard, ShardRange};

/// Shards that have blocks missing. To compute just those blocks, resume `begun_in` or start a new
/// checkpoint, and skip the files of `held_in`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gap<'a> {
    /// The shards. If no file was begun for a shard, this is the whole count.
    pub shards: ShardRange,
    /// The file that was begun for them, if there is one. No two gaps have the same.
    pub begun_in: Option<&'a Path>,
    /// Other files, which hold the rest of the blocks that these shards have finished.
    pub held_in: Vec<&'a Path>,
}

impl Ledger {
    /// Of all the shards with the K of `like`, those that have a block missing.
    pub fn unfinished(&self, like: Shard) -> Vec<Shard> {
        let mut recorded = vec![0; like.of() as usize];
        for records in self.by_block() {
            recorded[Shard::holding(records[0].block, like.of()).index() as usize] += 1;
        }
        let blocks = self.blocks();
        let lacks = |shard: &Shard| recorded[shard.index() as usize] < shard.len(blocks);
        like.siblings().filter(lacks).collect()
    }

    /// The work that is left, in shards of the K that most files have. Together the gaps hold each
    /// missing block once.
    pub fn gaps(&self) -> Vec<Gap<'_>> {
        let like = self.commonest_division();
        let ranges = self.unfinished_ranges(like);
        let mut holders = vec![BTreeSet::new(); ranges.len()];
        for records in self.by_block() {
            let (block, first_file) = (records[0].block, records[0].file());
            let index = Shard::holding(block, like.of()).index();
            let place = ranges.partition_point(|(range, _)| *range.indices().end() < index);
            if let Some(&(range, own_file)) = ranges.get(place)
                && range.holds(block)
                && records.iter().all(|record| Some(record.file()) != own_file)
            {
                holders[place].insert(first_file);
            }
        }
        let path = |place: usize| self.files()[place].path.as_path();
        let gap = |((shards, own_file), holders): ((_, Option<usize>), BTreeSet<usize>)| Gap {
            shards,
            begun_in: own_file.map(path),
            held_in: holders.into_iter().map(path).collect(),
        };
        ranges.into_iter().zip(holders).map(gap).collect()
    }

    /// A shard with the K that was begun most often, or with the largest such K.
    fn commonest_division(&self) -> Shard {
        let mut times_begun = BTreeMap::new();
        for (range, _) in self.shard_ranges() {
            *times_begun.entry(range.of()).or_insert(0_usize) += 1;
        }
        let commonest = times_begun.into_iter().max_by_key(|&(_, times)| times);
        commonest.map_or(Shard::WHOLE, |(of, _)| Shard::holding(0, of))
    }

    /// The unfinished shards in order, each with the place of the file that goes on with it. Shards
    /// that were begun as one range stay together.
    fn unfinished_ranges(&self, like: Shard) -> Vec<(ShardRange, Option<usize>)> {
        let begun = self.shard_ranges().iter().filter(|(range, _)| range.of() == like.of());
        let mut by_first_index: BTreeMap<u32, (u32, usize)> = begun
            .map(|&(range, file)| (*range.indices().start(), (*range.indices().end(), file)))
            .collect();
        // An audit could not go on with its checkpoint once a count had written to it.
        let is_audit = || self.runs().iter().any(|run| run.audit);
        if like == Shard::WHOLE && self.files().len() == 1 && !is_audit() {
            by_first_index.insert(0, (0, 0));
        }
        let (mut ranges, mut used_files, mut next) = (Vec::new(), HashSet::new(), 0);
        for index in self.unfinished(like).into_iter().map(Shard::index) {
            if index < next {
                continue;
            }
            let begun = by_first_index.range(..=index).next_back().map(|(_, &begun)| begun);
            let begun = begun.filter(|&(last, file)| index <= last && used_files.insert(file));
            let last = begun.map_or(index, |(last, _)| last);
            let range = ShardRange::new(index..=last, like.of()).expect("both ends are shards");
            ranges.push((range, begun.map(|(_, file)| file)));
            next = last + 1;
        }
        ranges
    }
}
