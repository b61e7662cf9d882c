//! The sets of odd columns that one colour passes through on its way to the wanted ones, numbered
//! within each size, and the links between them. The inner loops trust these numbers.

use std::marker::PhantomData;

use super::sets::{Lines, Set, members, pairs_in, size};
use crate::simd::{COUNTERS, Slices, Window};

/// A set less one of its columns.
#[derive(Clone, Copy)]
pub(super) struct Parent {
    pub(super) number: u16,
    /// The bit of the missing column.
    pub(super) column: u8,
}

/// The sets of one size.
pub(super) struct Level {
    pub(super) size: usize,
    /// For each set in turn, its `size` parents.
    pub(super) parents: Vec<Parent>,
    /// The parents' numbers are below this.
    pub(super) parent_sets: usize,
}

/// The way to the wanted sets, as any kernel needs it.
pub(super) struct Routes {
    /// From one column, up to all but the last two.
    pub(super) levels: Vec<Level>,
    /// The sets that have two queens left, in the order of their numbers.
    pub(super) last_sets: Vec<Set>,
    /// By set, if it is on the way. The wanted sets are numbered in their order.
    pub(super) numbers: Vec<Option<usize>>,
}

impl Routes {
    /// `wanted` are distinct sets of one size, at least two.
    pub(super) fn leading_to(wanted: &[Set], odd: &Lines) -> Self {
        let mut by_size = subsets_by_size(wanted, odd);
        let mut numbers = vec![None; odd.all() as usize + 1];
        for sets in &by_size {
            sets.iter().enumerate().for_each(|(number, &set)| numbers[set as usize] = Some(number));
        }
        let last = size(wanted[0]) - 2;
        let mut levels = Vec::new();
        for size in 1..=last {
            let links =
                by_size[size].iter().flat_map(|&set| members(set).map(move |bit| (set, bit)));
            let parent = |(set, bit): (Set, usize)| Parent {
                number: numbers[set as usize ^ 1 << bit].expect("a subset is on the way") as u16,
                column: bit as u8,
            };
            let parents = links.map(parent).collect();
            levels.push(Level { size, parents, parent_sets: by_size[size - 1].len() });
        }
        Self { levels, last_sets: by_size.swap_remove(last), numbers }
    }
}

/// Where the ways to fill two more columns are counted. Offsets are in bytes, which saves the
/// counting loop two shifts in a dozen instructions.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub(super) struct Target {
    /// Of the larger set's totals, in a table of [`ColumnSets::cells`].
    pub(super) cell: u32,
    /// Of the switches for the gap between the two columns, in an array by gap.
    pub(super) gap: u16,
}

/// The routes, in the form that the vector kernel wants.
pub(super) struct ColumnSets<V> {
    pub(super) levels: Vec<Level>,
    /// How many columns are open when two queens are left.
    pub(super) open: usize,
    /// For each set that has two queens left, each open column's diagonals.
    pub(super) windows: Vec<[Window; 2]>,
    /// For each such set, each pair of open columns, as [`pairs_in`] orders them.
    pub(super) targets: Vec<Target>,
    /// The length of a table. It has the wanted sets first, in their order, then zeros up to a
    /// multiple of [`COUNTERS`], then sets that are reached on the way and never read.
    pub(super) cells: usize,
    offsets_for: PhantomData<V>,
}

impl<V: Slices> ColumnSets<V> {
    /// `wanted` are distinct sets of one size, at least two, to be filled from `rows`.
    pub(super) fn leading_to(wanted: &[Set], odd: &Lines, rows: &Lines) -> Self {
        let Routes { levels, last_sets, mut numbers } = Routes::leading_to(wanted, odd);
        let mut cells = wanted.len().next_multiple_of(COUNTERS);
        let mut number = |set: Set| {
            *numbers[set as usize].get_or_insert_with(|| {
                cells += 1;
                cells - 1
            })
        };

        let (mut windows, mut targets) = (Vec::new(), Vec::new());
        for set in last_sets {
            let diagonals = |bit| odd.diagonals(rows.parity(), odd.line(bit));
            windows.extend(
                members(odd.all() ^ set).map(|bit| diagonals(bit).map(Window::starting_at)),
            );
            pairs_in(odd.all() ^ set).for_each(|pair| {
                targets.push(Target {
                    cell: (number(set | pair) * size_of::<V::Totals>()) as u32,
                    gap: (odd.gap(pair) * size_of::<V::Switches>()) as u16,
                });
            });
        }
        let open = odd.count() - levels.len();
        Self { levels, open, windows, targets, cells, offsets_for: PhantomData }
    }
}

/// All subsets of the `wanted` sets. A set that is none leads nowhere, and gets no list.
fn subsets_by_size(wanted: &[Set], odd: &Lines) -> Vec<Vec<Set>> {
    let mut needed = vec![false; odd.all() as usize + 1];
    let mut by_size = vec![Vec::new(); size(wanted[0])];
    wanted.iter().for_each(|&set| needed[set as usize] = true);
    for set in (0..=odd.all()).rev() {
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
