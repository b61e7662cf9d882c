//! Remembers the solutions that have come, to find those that come twice and those that never do.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash, Hasher, RandomState};

use queencount::{Board, Error, Numbering, Placement};

/// The low bits of an entry hold its placement's number, and the other 88 its fingerprint. Among a
/// billion solutions, two share a fingerprint by chance less than once in 600 million texts.
const NUMBER_BITS: u32 = 40;

/// Above this size, the search for even the first solution may take hours.
const LARGEST_LISTED_N: u32 = 35;

#[derive(Default)]
pub(super) struct Solutions {
    entries: Vec<u128>,
    /// Its keys are random, so that nobody can write a text with two equal fingerprints.
    keys: RandomState,
    /// Each size that a placement had, and how that placement counted.
    sizes: BTreeMap<u32, Numbering>,
    columns: Vec<u32>,
}

pub(super) struct Duplicates {
    pub(super) count: usize,
    /// The numbers of the first repeat, and of the placement that it repeats.
    pub(super) first: (u64, u64),
}

impl Solutions {
    /// Notes the placement of this `number`, in whatever form and order its queens were written.
    pub(super) fn add(&mut self, placement: &Placement, is_valid: bool, number: u64) {
        self.sizes.entry(placement.size()).or_insert(placement.numbering());
        if is_valid {
            self.columns.resize(placement.size() as usize, 0);
            for queen in placement.queens() {
                self.columns[queen.row as usize] = queen.column;
            }
            self.entries.push(self.fingerprint(&self.columns) << NUMBER_BITS | u128::from(number));
        }
    }

    pub(super) fn duplicates(&mut self) -> Option<Duplicates> {
        self.entries.sort_unstable();
        let number = |entry: u128| entry as u64 & ((1 << NUMBER_BITS) - 1);
        let are_equal = |pair: &&[u128]| pair[0] >> NUMBER_BITS == pair[1] >> NUMBER_BITS;
        let repeats = self.entries.windows(2).filter(are_equal);
        let first = repeats.clone().map(|pair| (number(pair[1]), number(pair[0]))).min()?;
        Some(Duplicates { count: repeats.count(), first })
    }

    /// The first solution in lexicographic order that has not come, as a vector that counts as the
    /// text does.
    pub(super) fn first_missing(&mut self) -> Result<Option<String>, Error> {
        self.entries.sort_unstable();
        let has_come = |columns: &[u32]| {
            let fingerprint = self.fingerprint(columns);
            self.entries.binary_search_by_key(&fingerprint, |entry| entry >> NUMBER_BITS).is_ok()
        };
        for (&n, &numbering) in &self.sizes {
            if n > LARGEST_LISTED_N {
                return Err(Error::TooLarge { n, largest: LARGEST_LISTED_N });
            }
            if let Some(missing) = Board::new(n)?.solutions().find(|it| !has_come(it.columns())) {
                let base = u32::from(numbering != Numbering::ZeroBased);
                let columns = missing.columns().iter().map(|column| (column + base).to_string());
                return Ok(Some(Vec::from_iter(columns).join(" ")));
            }
        }
        Ok(None)
    }

    fn fingerprint(&self, columns: &[u32]) -> u128 {
        let mut hasher = self.keys.build_hasher();
        columns.hash(&mut hasher);
        let high = hasher.finish();
        hasher.write_u8(0);
        (u128::from(high) << 64 | u128::from(hasher.finish())) >> NUMBER_BITS
    }
}
