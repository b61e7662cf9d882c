//! Reads squares by their names in chess.

use super::words::{MOST_VALUES, words};
use crate::board::{Numbering, Placement};

/// The rank and the file, both from 1, of `b1`, or of `Qb1` as in the record of a game.
pub(super) fn square(word: &str) -> Option<[u32; 2]> {
    let named = |name: &str| {
        let (file, rank) = name.split_at_checked(1)?;
        let file = file.chars().next()?.to_digit(36)?.checked_sub(10)? + 1;
        let rank: u8 = rank.parse().ok().filter(|&number| number > 0 && !rank.starts_with('+'))?;
        Some([rank.into(), file])
    };
    named(word).or_else(|| named(word.strip_prefix(['Q', '♛', '♕'])?))
}

/// The ranks and files in turn, if `text` holds only squares.
pub(super) fn values(text: &str) -> Option<Vec<u32>> {
    let squares: Vec<_> = words(text).take(MOST_VALUES / 2).map(square).collect::<Option<_>>()?;
    (!squares.is_empty()).then(|| squares.into_flattened())
}

/// The board is the smallest that has size `n` or more, and all the squares.
pub(super) fn read(values: &[u32], n: u32) -> Result<Placement, String> {
    super::pairs::read(values, values.iter().copied().fold(n, u32::max), Numbering::Chess)
}
