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
        let Some(&last) = shifts[..rows.len()].last() else { return vec![[0, 0]] };
        let (mut partials, mut scratch) = (Vec::with_capacity(256), Vec::with_capacity(256));
        partials.push(Partial { free: self.columns, open: self.columns, masks: [0, 0] });
        for pair in shifts[..rows.len()].windows(2) {
            add_row(&mut partials, [pair[0], pair[1]], &mut scratch);
        }
        let masks = partials.iter().map(|partial| partial.with_queen(last).1);
        masks.map(|[sums, differences]| [sums, differences.reverse_bits()]).collect()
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

/// A seed in the making, whose next row has a square `free` at least.
#[derive(Clone, Copy, Default)]
struct Partial {
    free: u32,
    open: u32,
    masks: [u32; 2],
}

impl Partial {
    /// The first free square, and the masks with a queen there.
    fn with_queen(self, shift: [u32; 2]) -> (u32, [u32; 2]) {
        let queen = self.free & self.free.wrapping_neg();
        (queen, [0, 1].map(|i| self.masks[i] | queen << shift[i]))
    }
}

/// Moves `partials` a row on. Each round tries one square of each, and keeps what lives by counting
/// it, not by a branch: a plain search spends most of its time on wrong predictions.
fn add_row(partials: &mut Vec<Partial>, [shift, next]: [[u32; 2]; 2], grown: &mut Vec<Partial>) {
    let mut live = 0;
    while !partials.is_empty() {
        grown.resize(grown.len().max(live + partials.len()), Partial::default());
        let mut waiting = 0;
        for i in 0..partials.len() {
            let partial = partials[i];
            let (queen, masks) = partial.with_queen(shift);
            let open = partial.open ^ queen;
            let free = open & !(masks[0] >> next[0] | masks[1] >> next[1]);
            grown[live] = Partial { free, open, masks };
            live += usize::from(free != 0);
            partials[waiting] = Partial { free: partial.free ^ queen, ..partial };
            waiting += usize::from(partial.free != queen);
        }
        partials.truncate(waiting);
    }
    partials.extend_from_slice(&grown[..live]);
}
