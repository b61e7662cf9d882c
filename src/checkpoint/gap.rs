//! What a ledger lacks, divided into pieces of work for separate machines.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use serde::Serialize;

use super::ledger::Ledger;
use crate::text::Text;
use queencount_core::Shard;

/// A shard that a file was begun for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ShardState {
    /// The shard.
    pub shard: Text<Shard>,
    /// How many of its blocks have no record in any of the files.
    pub missing: Text<u64>,
    /// Whether none is missing.
    pub complete: bool,
}

/// A shard that has blocks missing. To compute just those blocks, resume `begun_in` or start a new
/// checkpoint, and skip the files of `held_in`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gap<'a> {
    /// The shard. If no file was begun for a shard, this is the whole count.
    pub shard: Shard,
    /// The file that was begun for it, if there is one. No two gaps have the same.
    pub begun_in: Option<&'a Path>,
    /// Other files, which hold the rest of the blocks that this shard has finished.
    pub held_in: Vec<&'a Path>,
}

impl Ledger {
    /// The shards that the files name, in order, each with what it lacks.
    pub fn begun_shards(&self) -> Vec<ShardState> {
        let begun: BTreeSet<Shard> = self.shards.iter().map(|&(shard, _)| shard).collect();
        let mut divisions = BTreeMap::new();
        let state = |shard: Shard| {
            let of = shard.of();
            let by_index = divisions.entry(of).or_insert_with(|| self.missing_by_index(of));
            let missing = shard.indices().map(|index| by_index[index as usize]).sum();
            ShardState { shard: Text(shard), missing: Text(missing), complete: missing == 0 }
        };
        begun.into_iter().map(state).collect()
    }

    /// The single shards that have a block missing, of the K that most files have. There is none if
    /// no file names a shard.
    pub fn unfinished_shards(&self) -> Vec<Shard> {
        let of = self.commonest_division();
        let unfinished = self.unfinished_indices(of).filter(|_| of > 1);
        unfinished.filter_map(|index| Shard::new(index, of).ok()).collect()
    }

    /// The work that is left, in shards of the K that most files have. Together the gaps hold each
    /// missing block once.
    pub fn gaps(&self) -> Vec<Gap<'_>> {
        let of = self.commonest_division();
        let ranges = self.unfinished_ranges(of);
        let mut holders = vec![BTreeSet::new(); ranges.len()];
        for records in self.by_block() {
            let index = Shard::index_of(records[0].block, of);
            let place = ranges.partition_point(|(range, _)| *range.indices().end() < index);
            if let Some(&(range, own_file)) = ranges.get(place)
                && range.indices().contains(&index)
                && records.iter().all(|record| Some(record.file) != own_file)
            {
                holders[place].insert(records[0].file);
            }
        }
        let path = |place: usize| self.files[place].path.as_path();
        let gap = |((shard, own_file), holders): ((_, Option<usize>), BTreeSet<usize>)| Gap {
            shard,
            begun_in: own_file.map(path),
            held_in: holders.into_iter().map(path).collect(),
        };
        ranges.into_iter().zip(holders).map(gap).collect()
    }

    /// For each of `of` shards, how many blocks it lacks.
    fn missing_by_index(&self, of: u32) -> Vec<u64> {
        let (shards, blocks) = ((0..of).filter_map(|it| Shard::new(it, of).ok()), self.blocks());
        let mut missing: Vec<u64> = shards.map(|shard| shard.len(blocks)).collect();
        for records in self.by_block() {
            missing[Shard::index_of(records[0].block, of) as usize] -= 1;
        }
        missing
    }

    fn unfinished_indices(&self, of: u32) -> impl Iterator<Item = u32> {
        (0..).zip(self.missing_by_index(of)).filter(|&(_, missing)| missing > 0).map(|it| it.0)
    }

    /// The K that was begun most often, or the largest such K.
    fn commonest_division(&self) -> u32 {
        let mut times_begun = BTreeMap::new();
        for (shard, _) in &self.shards {
            *times_begun.entry(shard.of()).or_insert(0_usize) += 1;
        }
        times_begun.into_iter().max_by_key(|&(_, times)| times).map_or(1, |(of, _)| of)
    }

    /// The unfinished shards in order, each with the place of the file that goes on with it. Shards
    /// that were begun as one range stay together.
    fn unfinished_ranges(&self, of: u32) -> Vec<(Shard, Option<usize>)> {
        let begun = self.shards.iter().filter(|(range, _)| range.of() == of);
        let mut by_first_index: BTreeMap<u32, (u32, usize)> = begun
            .map(|&(range, file)| (*range.indices().start(), (*range.indices().end(), file)))
            .collect();
        // An audit could not go on with its checkpoint once a count had written to it.
        let is_audit = || !self.runs.is_empty() && self.runs.values().all(|run| run.audit);
        if of == 1 && self.files.len() == 1 && !is_audit() {
            by_first_index.insert(0, (0, 0));
        }
        let (mut ranges, mut used_files, mut next) = (Vec::new(), HashSet::new(), 0);
        for index in self.unfinished_indices(of) {
            if index < next {
                continue;
            }
            let begun = by_first_index.range(..=index).next_back().map(|(_, &begun)| begun);
            let begun = begun.filter(|&(last, file)| index <= last && used_files.insert(file));
            let last = begun.map_or(index, |(last, _)| last);
            let range = Shard::range(index..=last, of).expect("both ends are shards");
            ranges.push((range, begun.map(|(_, file)| file)));
            next = last + 1;
        }
        ranges
    }
}
