//! The sets of table columns through which one colour passes on its way to the wanted sets.
//!
//! The sets of each size are numbered, and each is linked to its subsets. The inner loops of the
//! kernels trust these numbers, so nothing outside this file can change them.

use super::sets::{Lines, Set};

const NOT_ON_THE_WAY: u32 = u32::MAX;

/// A set less one of its columns. It is packed, since the links compete with the lists for the cache.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct Parent {
    pub number: u32,
    /// The bit of the missing column.
    pub column: u8,
}

/// The sets of one size.
pub struct Level {
    size: usize,
    parents: Vec<Parent>,
    parent_sets: usize,
}

impl Level {
    pub fn size(&self) -> usize {
        self.size
    }

    /// How many sets it has.
    pub fn sets(&self) -> usize {
        self.parents.len() / self.size
    }

    /// For each set in turn, its `size` parents. Each has a column below
    /// [`MAX_COLUMNS`](super::sets::MAX_COLUMNS), and a number below [`Self::parent_sets`].
    pub fn parents(&self) -> &[Parent] {
        &self.parents
    }

    pub fn parent_sets(&self) -> usize {
        self.parent_sets
    }
}

pub struct Routes {
    levels: Vec<Level>,
    last_sets: Vec<Set>,
    wanted: usize,
    numbers: Vec<u32>,
}

impl Routes {
    /// `wanted` are distinct sets of `columns`, of one size. The last level lacks `short` columns.
    pub fn leading_to(wanted: &[Set], columns: &Lines, short: usize) -> Self {
        let mut by_size = subsets_by_size(wanted, columns);
        let mut numbers = vec![NOT_ON_THE_WAY; columns.all().index() + 1];
        for sets in &by_size {
            sets.iter().zip(0..).for_each(|(set, number)| numbers[set.index()] = number);
        }
        let last = wanted[0].len() - short;
        let mut levels = Vec::new();
        for size in 1..=last {
            let mut parents = Vec::with_capacity(size * by_size[size].len());
            for &set in &by_size[size] {
                parents.extend(set.members().map(|bit| {
                    let number = numbers[(set ^ Set::only(bit)).index()];
                    assert!(number != NOT_ON_THE_WAY, "a subset is on the way");
                    Parent { number, column: bit as u8 }
                }));
            }
            levels.push(Level { size, parents, parent_sets: by_size[size - 1].len() });
        }
        Self { levels, last_sets: by_size.swap_remove(last), wanted: wanted.len(), numbers }
    }

    /// The sets with one column, then those with two, and so on.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// The sets of the last level, in the order of their numbers.
    pub fn last_sets(&self) -> &[Set] {
        &self.last_sets
    }

    /// How many sets are wanted.
    pub fn wanted(&self) -> usize {
        self.wanted
    }

    /// The number of `set`, if it is on the way. The wanted sets are numbered in their order.
    #[inline]
    pub fn number_of(&self, set: Set) -> Option<usize> {
        Some(self.numbers[set.index()]).filter(|&it| it != NOT_ON_THE_WAY).map(|it| it as usize)
    }
}

/// All subsets of the `wanted` sets. Any other set leads nowhere, and gets no list.
fn subsets_by_size(wanted: &[Set], columns: &Lines) -> Vec<Vec<Set>> {
    let mut needed = vec![false; columns.all().index() + 1];
    let mut by_size = vec![Vec::new(); wanted[0].len()];
    assert!(wanted.iter().all(|set| set.len() == by_size.len()), "the sets differ in size");
    wanted.iter().for_each(|set| needed[set.index()] = true);
    for set in columns.all().and_all_below().rev() {
        if needed[set.index()] {
            set.members().for_each(|bit| needed[(set ^ Set::only(bit)).index()] = true);
            if let Some(sets) = by_size.get_mut(set.len()) {
                sets.push(set);
            }
        }
    }
    by_size.push(wanted.to_vec());
    by_size
}
