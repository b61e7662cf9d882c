//! Seeds: a colour's placements on the even columns, from which its search of the odd ones starts.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::sets::{Lines, MAX_LINES, Set, members};

/// Longer lists are found anew each time, which is little beside extending them.
const LONGEST_KEPT: usize = 512;

/// The masks of the diagonals attacked.
pub(super) type Seed = [u32; 2];

/// Finds the seeds that fill one set of even columns.
pub(super) struct SeedFinder<'a> {
    rows: &'a Lines,
    even: &'a Lines,
    /// Bit i stands for column 2i.
    columns: u32,
}

impl<'a> SeedFinder<'a> {
    pub(super) fn new(rows: &'a Lines, even: &'a Lines, columns: Set) -> Self {
        let columns = members(columns).fold(0, |open, bit| open | 1 << (even.line(bit) / 2));
        Self { rows, even, columns }
    }

    /// Each way in which the rows of `set` fill the columns.
    pub(super) fn find(&self, set: Set) -> Vec<Seed> {
        // The differences are kept in reverse, so that both masks run with the columns.
        let (rows, mut shifts) = (self.rows.lines(set), [[0; 2]; MAX_LINES]);
        for (shifts, &row) in shifts.iter_mut().zip(&rows) {
            let [sum, difference] = self.even.diagonals(row, 0);
            *shifts = [sum as u32, 31 - difference as u32];
        }
        let mut found = Vec::new();
        extend(&shifts[..rows.len()], self.columns, [0, 0], &mut found);
        found
    }
}

/// Keeps the seeds that it finds for the next tile.
pub(super) struct Seeds<'a> {
    finder: SeedFinder<'a>,
    by_rows: Vec<OnceCell<Box<[Seed]>>>,
}

impl<'a> Seeds<'a> {
    pub(super) fn new(rows: &'a Lines, even: &'a Lines, columns: Set) -> Self {
        let by_rows = vec![OnceCell::new(); rows.all() as usize + 1];
        Self { finder: SeedFinder::new(rows, even, columns), by_rows }
    }

    pub(super) fn of(&self, set: Set) -> Cow<'_, [Seed]> {
        let kept = &self.by_rows[set as usize];
        if let Some(seeds) = kept.get() {
            return Cow::Borrowed(seeds);
        }
        let found = self.finder.find(set);
        if found.len() > LONGEST_KEPT {
            return Cow::Owned(found);
        }
        Cow::Borrowed(kept.get_or_init(|| found.into()))
    }
}

fn extend(shifts: &[[u32; 2]], open: u32, masks: [u32; 2], found: &mut Vec<Seed>) {
    let Some((shift, later)) = shifts.split_first() else {
        return found.push([masks[0], masks[1].reverse_bits()]);
    };
    for column in members(open & !(masks[0] >> shift[0] | masks[1] >> shift[1])) {
        let queen = 1 << column;
        let masks = [masks[0] | queen << shift[0], masks[1] | queen << shift[1]];
        extend(later, open ^ queen, masks, found);
    }
}
