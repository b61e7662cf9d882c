//! How plan 1 groups row sets into stars, and puts the stars in order. Its runs are cut along them.

use std::cmp::Reverse;

use crate::split::sets::Set;
use crate::split::star::Star;

/// The most row sets that this plan puts in a star.
const STAR_SETS: usize = 16;

/// Puts each set of `family` into one star, and returns the fullest stars first. Of a set and its
/// `twin`, only one is used. The sets are distinct subsets of `all`, and have one size.
pub fn cut_into_stars(family: &[Set], all: Set, twin: impl Fn(Set) -> Set) -> Vec<Star> {
    // A core is a set less two rows. Sets too small for that all get the empty core.
    let cores = |set: Set| match set.len() {
        ..2 => vec![Set::EMPTY],
        _ => set.pairs().map(|pair| set ^ pair).collect(),
    };
    let mut waiting: Vec<Waiting> =
        family.iter().map(|&set| Waiting { set, cores: cores(set), chances: 0 }).collect();
    // The reach of a core is how many waiting sets hold it. Its crowding is the sum of their chances.
    let (mut reach, mut crowding) = (vec![0; all.index() + 1], vec![0; all.index() + 1]);
    waiting.iter().flat_map(Waiting::cores).for_each(|core| reach[core] += 1);
    let mut live: Vec<Set> = all.and_all_below().filter(|core| reach[core.index()] > 0).collect();
    let mut stars = Vec::new();
    while !waiting.is_empty() {
        live.iter().for_each(|core| crowding[core.index()] = 0);
        for set in &mut waiting {
            set.chances = set.cores().map(|core| reach[core]).sum();
            set.cores().for_each(|core| crowding[core] += set.chances);
        }
        // Sets with few other chances go first, or they would end up alone.
        let merit = |&core: &Set| {
            let (reach, crowding) = (reach[core.index()], crowding[core.index()]);
            (reach.min(STAR_SETS as u32), Reverse(crowding / reach), core)
        };
        let shared = live.iter().map(merit).max().expect("a waiting set has a core").2;
        let holders = waiting.iter().filter(|waiting| waiting.set.holds(shared));
        let mut holders: Vec<_> = holders.map(|waiting| (waiting.chances, waiting.set)).collect();
        holders.sort_unstable();
        let mut sets = Vec::new();
        for (_, set) in holders {
            if sets.len() < STAR_SETS && !sets.contains(&twin(set)) {
                sets.push(set);
            }
        }
        let served: Vec<Set> = sets.iter().flat_map(|&set| [set, twin(set)]).collect();
        for set in waiting.extract_if(.., |waiting| served.contains(&waiting.set)) {
            set.cores().for_each(|core| reach[core] -= 1);
        }
        live.retain(|core| reach[core.index()] > 0);
        stars.push(Star { path: Vec::new(), shared, sets });
    }
    stars
}

/// A set that has no star yet.
struct Waiting {
    set: Set,
    cores: Vec<Set>,
    /// The reach of all its cores together.
    chances: u32,
}

impl Waiting {
    fn cores(&self) -> impl Iterator<Item = usize> {
        self.cores.iter().map(|core| core.index())
    }
}

/// The stars that hold the first `sets` sets of `stars`, and no others.
pub fn first_sets(stars: &[Star], mut sets: usize) -> Vec<Star> {
    let cut = |star: &Star| {
        let kept = star.sets[..sets.min(star.sets.len())].to_vec();
        sets -= kept.len();
        (!kept.is_empty()).then(|| Star { sets: kept, ..star.clone() })
    };
    stars.iter().map_while(cut).collect()
}

/// Gives the stars their paths, and puts those that begin alike next to each other.
pub fn choose_paths(stars: &mut [Star]) {
    extend_paths(stars, Set::EMPTY);
}

/// Extends the paths of stars that all begin with the rows `placed`: the commonest row first,
/// and on a tie the more central one, which prunes best.
fn extend_paths(mut stars: &mut [Star], placed: Set) {
    loop {
        let holds = |star: &Star, row: usize| star.shared.has(row);
        let unplaced = stars.iter().fold(placed, |rows, star| rows | star.shared) ^ placed;
        let holders = |row| (stars.iter().filter(|star| holds(star, row)).count(), row);
        let Some((count, row)) = unplaced.members().map(holders).max() else { return };
        stars.sort_by_key(|star| Reverse(holds(star, row)));
        let (with_row, others) = stars.split_at_mut(count);
        with_row.iter_mut().for_each(|star| star.path.push(row));
        extend_paths(with_row, placed | Set::only(row));
        stars = others;
    }
}
