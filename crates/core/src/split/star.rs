//! Stars: the groups of row sets that a kernel counts together.

use super::sets::Set;

/// The most row sets in a star.
pub const STAR_SETS: usize = 16;

/// Row sets that share all but two rows. The queens of the shared rows are placed once for the
/// whole star, so a star costs about the same whether it is full or not.
#[derive(Clone, Debug)]
pub struct Star {
    pub shared: Set,
    /// The bits of the shared rows, in the order in which they get their queens. Stars whose paths
    /// begin alike share the work of those rows too.
    pub path: Vec<usize>,
    pub sets: Vec<Set>,
}

pub fn sets_of(stars: &[Star]) -> impl Iterator<Item = Set> {
    stars.iter().flat_map(|star| &star.sets).copied()
}

/// Cuts `items` into the fewest chunks of at most `most`, all of about one length.
pub fn evenly<T>(items: &[T], most: usize) -> impl ExactSizeIterator<Item = &[T]> {
    let chunks = items.len().div_ceil(most);
    (0..chunks).map(move |i| &items[items.len() * i / chunks..items.len() * (i + 1) / chunks])
}
