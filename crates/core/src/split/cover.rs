//! Groups the row sets of a run into stars. No subtotal depends on how, so this may be tuned.

use std::borrow::Cow;
use std::convert::identity;

use super::job::RowRun;
use super::plans::plan1::stars::cut_into_stars;
use super::sets::{Lines, Set};
use super::star::Star;

/// Stars that hold each set of `run` once. The sets are of `rows`.
pub fn stars_of<'a>(run: &'a RowRun, rows: &Lines) -> Cow<'a, [Star]> {
    match run {
        RowRun::Stars(stars) => Cow::Borrowed(stars),
        RowRun::Sets(sets) => {
            let mut stars = cut_into_stars(sets, rows.all(), identity);
            share_paths(&mut stars);
            Cow::Owned(stars)
        }
    }
}

/// Gives the stars their paths, and puts those that begin alike next to each other. The last lists
/// of a path cost the most, so the paths are chosen from their ends.
fn share_paths(stars: &mut [Star]) {
    let mut unplaced: Vec<Set> = stars.iter().map(|star| star.shared).collect();
    while unplaced.iter().any(|rows| !rows.is_empty()) {
        let parents = few_parents(unplaced.clone());
        for (star, rows) in stars.iter_mut().zip(&mut unplaced) {
            let parent = *parents.iter().find(|&&it| rows.holds(it)).expect("each has a parent");
            star.path.splice(..0, (*rows ^ parent).members());
            *rows = parent;
        }
    }
    stars.sort_by(|a, b| a.path.cmp(&b.path));
}

/// Sets with one row less, so that each of `sets` holds one of them. The commonest are taken first,
/// and on a tie the most central, which have the shortest lists.
fn few_parents(mut sets: Vec<Set>) -> Vec<Set> {
    sets.sort_unstable();
    sets.dedup();
    let mut chosen = Vec::new();
    loop {
        let parents_of = |&set: &Set| set.members().map(move |row| set ^ Set::only(row));
        let mut parents: Vec<Set> = sets.iter().flat_map(parents_of).collect();
        parents.sort_unstable();
        let Some(&[parent, ..]) = parents.chunk_by(Set::eq).max_by_key(|alike| alike.len()) else {
            return chosen;
        };
        sets.retain(|set| !set.holds(parent));
        chosen.push(parent);
    }
}
