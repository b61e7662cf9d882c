//! The sets of table columns through which one colour passes on its way to the wanted sets.
//!
//! The sets of each size are numbered, and each is linked to its subsets. The inner loops of the
//! kernels trust these numbers, so nothing outside this file can change them.

use super::sets::{Lines, Set, members, size};

/// A set less one of its columns.
#[derive(Clone, Copy)]
pub struct Parent {
    pub number: u16,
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

    /// For each set in turn, its `size` parents. Each has a column below
    /// [`MAX_LINES`](super::sets::MAX_LINES), and a number below [`Self::parent_sets`].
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
    numbers: Vec<Option<u16>>,
}

impl Routes {
    /// `wanted` are distinct sets of `columns`. They have one size, which is at least two.
    pub fn leading_to(wanted: &[Set], columns: &Lines) -> Self {
        let mut by_size = subsets_by_size(wanted, columns);
        let mut numbers = vec![None; columns.all() as usize + 1];
        for sets in &by_size {
            sets.iter().zip(0..).for_each(|(&set, number)| numbers[set as usize] = Some(number));
        }
        let last = size(wanted[0]) - 2;
        let mut levels = Vec::new();
        for size in 1..=last {
            let links =
                by_size[size].iter().flat_map(|&set| members(set).map(move |bit| (set, bit)));
            let parent = |(set, bit): (Set, usize)| Parent {
                number: numbers[set as usize ^ 1 << bit].expect("a subset is on the way"),
                column: bit as u8,
            };
            let parents = links.map(parent).collect();
            levels.push(Level { size, parents, parent_sets: by_size[size - 1].len() });
        }
        Self { levels, last_sets: by_size.swap_remove(last), wanted: wanted.len(), numbers }
    }

    /// The sets with one column, then those with two, and so on until two columns are missing.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// The sets that lack two columns, in the order of their numbers.
    pub fn last_sets(&self) -> &[Set] {
        &self.last_sets
    }

    /// How many sets are wanted.
    pub fn wanted(&self) -> usize {
        self.wanted
    }

    /// The number of `set`, if it is on the way. The wanted sets are numbered in their order.
    pub fn number_of(&self, set: Set) -> Option<usize> {
        self.numbers[set as usize].map(usize::from)
    }
}

/// All subsets of the `wanted` sets. Any other set leads nowhere, and gets no list.
fn subsets_by_size(wanted: &[Set], columns: &Lines) -> Vec<Vec<Set>> {
    let mut needed = vec![false; columns.all() as usize + 1];
    let mut by_size = vec![Vec::new(); size(wanted[0])];
    assert!(wanted.iter().all(|&set| size(set) == by_size.len()), "the sets differ in size");
    wanted.iter().for_each(|&set| needed[set as usize] = true);
    for set in (0..=columns.all()).rev() {
        if needed[set as usize] {
            members(set).for_each(|bit| needed[(set ^ 1 << bit) as usize] = true);
            if let Some(sets) = by_size.get_mut(size(set)) {
                sets.push(set);
            }
        }
    }
    by_size.push(wanted.to_vec());
    by_size
}
