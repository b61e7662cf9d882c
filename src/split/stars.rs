//! Groups row sets so that they share as much work as they can.
//!
//! The units are cut along these stars, so any change to what comes out changes their meaning.

use std::cmp::Reverse;

use super::sets::{Set, members, pairs_in, size};

/// The most row sets in a star.
pub(super) const STAR_SETS: usize = 16;

/// Row sets that share all but two rows.
#[derive(Clone, Debug)]
pub(super) struct Star {
    /// The shared rows, in the order in which they get their queens.
    pub(super) path: Vec<usize>,
    pub(super) shared: Set,
    pub(super) sets: Vec<Set>,
}

/// Puts each set of `family` into one star. The sets are distinct subsets of `all`, of one size.
/// Stars whose paths begin alike come out next to each other.
pub(super) fn cut_into_stars(mut family: Vec<Set>, all: Set) -> Vec<Star> {
    if size(family[0]) < 2 {
        family.sort_unstable();
        return vec![Star { path: Vec::new(), shared: 0, sets: family }];
    }
    // A core is a set less two rows. It reaches the sets that hold it and have no star yet.
    let cores = |set: Set| pairs_in(set).map(move |pair| (set ^ pair) as usize);
    let mut reach = vec![0; all as usize + 1];
    family.iter().for_each(|&set| cores(set).for_each(|core| reach[core] += 1));
    // By set: the reach of all its cores together. Sets with little of it go first, or they would
    // end up alone.
    let mut chances = vec![0; all as usize + 1];
    for &set in &family {
        chances[set as usize] = cores(set).map(|core| reach[core]).sum::<usize>();
    }
    let mut stars = Vec::new();
    while let Some(&hardest) = family.iter().min_by_key(|&&set| (chances[set as usize], set)) {
        let fullest = cores(hardest).max_by_key(|&core| (reach[core].min(STAR_SETS), core));
        let shared = fullest.expect("a set of two rows or more has a core") as Set;
        let mut sets: Vec<Set> =
            family.iter().copied().filter(|set| set & shared == shared).collect();
        sets.sort_unstable_by_key(|&set| (chances[set as usize], set));
        sets.truncate(STAR_SETS);
        family.retain(|set| set & shared != shared || !sets.contains(set));
        for &set in &sets {
            cores(set).for_each(|core| reach[core] -= 1);
        }
        // Only sets within four rows of `shared` have a core in common with one of the star.
        for &other in family.iter().filter(|&&other| size(other & !shared) <= 4) {
            chances[other as usize] = cores(other).map(|core| reach[core]).sum();
        }
        stars.push(Star { path: Vec::new(), shared, sets });
    }
    choose_paths(&mut stars, 0);
    stars
}

/// Extends the paths of stars that all begin with the rows `placed`: the commonest row first,
/// and on a tie the more central one, which prunes best.
fn choose_paths(mut stars: &mut [Star], placed: Set) {
    loop {
        let holds = |star: &Star, row: usize| star.shared >> row & 1 == 1;
        let unplaced = stars.iter().fold(0, |rows, star| rows | star.shared) & !placed;
        let holders = |row| (stars.iter().filter(|star| holds(star, row)).count(), row);
        let Some((count, row)) = members(unplaced).map(holders).max() else { return };
        stars.sort_by_key(|star| Reverse(holds(star, row)));
        let (with_row, others) = stars.split_at_mut(count);
        with_row.iter_mut().for_each(|star| star.path.push(row));
        choose_paths(with_row, placed | 1 << row);
        stars = others;
    }
}
