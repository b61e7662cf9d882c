//! Shows that a position has no solution because its queens have too few lines.
//!
//! The queen of each empty row needs a column of its own, and a diagonal of each kind. So does the
//! queen of each empty column. If 22 rows reach only 21 diagonals, backtracking tries every way to
//! seat 21 of them, but a bipartite matching fails at once.

use super::position::{Position, ROWS};

/// Whether there are lines for all the missing queens. If not, the position has no solution.
pub(super) fn has_enough_lines(position: &Position) -> bool {
    let rows = position.rows().iter().copied().zip(position.open().iter().copied());
    let mut open_by_column = [0_u64; ROWS];
    for (row, mut open) in rows.clone() {
        while open != 0 {
            open_by_column[open.trailing_zeros() as usize] |= 1 << row;
            open &= open - 1;
        }
    }
    let columns = (0..).zip(open_by_column).filter(|&(_, open)| open != 0);
    can_match(rows.clone().map(|(_, open)| open.into()))
        && has_enough_diagonals(rows)
        && has_enough_diagonals(columns)
}

/// Each of `lines` is the number of a row or a column, and its open squares.
fn has_enough_diagonals(lines: impl Iterator<Item = (u8, u64)> + Clone) -> bool {
    can_match(lines.clone().map(|(line, open)| u128::from(open) << line))
        && can_match(lines.map(|(line, open)| u128::from(open) << (ROWS as u8 - line)))
}

/// Whether each of the sets can be given a different one of its members.
fn can_match(mut sets: impl Iterator<Item = u128>) -> bool {
    let mut matching = Matching { taken: 0, holders: [0; u128::BITS as usize] };
    sets.all(|set| matching.add(set, &mut 0))
}

struct Matching {
    taken: u128,
    /// For each member that is taken, the set that it was given to.
    holders: [u128; u128::BITS as usize],
}

impl Matching {
    /// Gives `set` a free member, or else one whose holder can be given another.
    fn add(&mut self, set: u128, tried: &mut u128) -> bool {
        let free = set & !self.taken;
        if free != 0 {
            let member = free.trailing_zeros() as usize;
            self.taken |= 1 << member;
            self.holders[member] = set;
            return true;
        }
        while set & !*tried != 0 {
            let member = (set & !*tried).trailing_zeros() as usize;
            *tried |= 1 << member;
            if self.add(self.holders[member], tried) {
                self.holders[member] = set;
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_can_be_matched_just_if_they_meet_halls_condition() {
        let (mut random, mut matched) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..500 {
            let sets = [(); 7].map(|()| u128::from(random.u8(..) & random.u8(..)) << 120);
            let is_roomy = |chosen: u32| {
                let places = (0..sets.len()).filter(|place| chosen >> place & 1 == 1);
                let union = places.fold(0, |union, place| union | sets[place]);
                union.count_ones() >= chosen.count_ones()
            };
            let expected = (0..1 << sets.len()).all(is_roomy);
            assert_eq!(can_match(sets.into_iter()), expected, "{sets:x?}");
            matched += u32::from(expected);
        }
        assert!((50..450).contains(&matched), "{matched}");
    }
}
