//! Counts solutions up to rotation and reflection, by Burnside's lemma.
//!
//! The classes number the mean, over the eight symmetries, of the solutions that each leaves alone.
//! For n > 1 a reflection leaves none, so that is (Q + H + 2T) / 8, where H and T count those of a
//! half and of a quarter turn. Their searches fill half the rows or fewer, and so cost little.

use std::ops::{BitOr, ControlFlow};

use crate::board::BoardError;
use crate::error::{Error, MAX_N};
use crate::plan::AfterPiece;
use crate::run::counter::Counter;
use crate::run::parts::{self, Observer};
use crate::run::scheduler::Progress;

impl Counter {
    /// The number of solutions up to rotation and reflection (OEIS A002562), from the `total` of
    /// all solutions on a board of `n`.
    ///
    /// ```
    /// let counter = queencount::Counter::new();
    /// assert_eq!(counter.count_unique(8, counter.count(8)?.total)?, 12);
    /// # Ok::<(), queencount::BoardError>(())
    /// ```
    ///
    /// # Errors
    /// [`BoardError::WrongTotal`] if `total` cannot be right; else as [`Counter::count`].
    pub fn count_unique(&self, n: u32, total: u128) -> Result<u128, BoardError> {
        self.count_unique_observed(n, total, |_| ControlFlow::Continue(()))
    }

    /// As [`Counter::count_unique`], and calls `observe` as [`Counter::count_observed`] does.
    ///
    /// # Errors
    /// Also [`Error::Stopped`], once `observe` has returned `Break`.
    pub fn count_unique_observed(
        &self,
        n: u32,
        total: u128,
        mut observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<u128, BoardError> {
        classes(n, total, self, &mut observe)
    }
}

fn classes(n: u32, total: u128, counter: &Counter, observe: Observer) -> Result<u128, BoardError> {
    if n > MAX_N {
        return Err(Error::SizeTooLarge(n).into());
    }
    if n <= 1 {
        return Ok(total);
    }
    // The quarter turn is done in a moment, so progress speaks of the half turn alone.
    let quarter = left_alone(n, Turn::Quarter, counter, &mut |_| ControlFlow::Continue(()))?;
    let half = left_alone(n, Turn::Half, counter, observe)?;
    let sum = total.checked_add(half + 2 * quarter).filter(|sum| sum % 8 == 0);
    sum.map(|sum| sum / 8).ok_or(BoardError::WrongTotal { n, total, half, quarter })
}

#[derive(Clone, Copy)]
enum Turn {
    Half,
    Quarter,
}

/// The solutions that `turn` leaves alone, for n > 1.
fn left_alone(n: u32, turn: Turn, counter: &Counter, observe: Observer) -> Result<u128, Error> {
    let orbits = Orbits::new(n, turn);
    let count_part = |&lines: &Lines, _, after_piece: AfterPiece| {
        let count = u128::from(orbits.completions(lines));
        after_piece(1.0).map_continue(|()| count)
    };
    Ok(2 * parts::sum(counter, &orbits.left_half(), &count_part, observe)?)
}

/// A bit for each line that holds a queen.
#[derive(Clone, Copy, Default)]
struct Lines {
    rows: u32,
    columns: u32,
    rising: u64,
    falling: u64,
}

impl Lines {
    fn of_queen(n: u32, (row, column): (u32, u32)) -> Self {
        let (rising, falling) = (1 << (row + column), 1 << (column + n - 1 - row));
        Self { rows: 1 << row, columns: 1 << column, rising, falling }
    }

    /// The lines of a queen and its images under `turn`; `None` if these attack each other.
    fn of_orbit(n: u32, turn: Turn, (row, column): (u32, u32)) -> Option<Self> {
        let (far_row, far_column) = (n - 1 - row, n - 1 - column);
        let orbit = [(row, column), (far_row, far_column), (column, far_row), (far_column, row)];
        let orbit = match turn {
            Turn::Half => &orbit[..2],
            Turn::Quarter => &orbit[..],
        };
        let lines = orbit.iter().fold(Self::default(), |all, &at| all | Self::of_queen(n, at));
        let kinds = [lines.rows.into(), lines.columns.into(), lines.rising, lines.falling];
        kinds.iter().all(|kind| kind.count_ones() as usize == orbit.len()).then_some(lines)
    }
}

impl BitOr for Lines {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            rows: self.rows | other.rows,
            columns: self.columns | other.columns,
            rising: self.rising | other.rising,
            falling: self.falling | other.falling,
        }
    }
}

/// Each square's queen together with its images under a turn.
struct Orbits {
    n: u32,
    /// For each row, the columns whose orbit does not attack itself.
    usable: [u32; MAX_N as usize],
    lines: [[Lines; MAX_N as usize]; MAX_N as usize],
}

impl Orbits {
    fn new(n: u32, turn: Turn) -> Self {
        let mut orbits = Self { n, usable: Default::default(), lines: Default::default() };
        for (row, column) in (0..n).flat_map(|row| (0..n).map(move |column| (row, column))) {
            if let Some(lines) = Lines::of_orbit(n, turn, (row, column)) {
                orbits.usable[row as usize] |= 1 << column;
                orbits.lines[row as usize][column as usize] = lines;
            }
        }
        // Solutions with this row's queen on the right are the mirror images of the others.
        orbits.usable[n as usize / 2 - 1] &= (1 << (n / 2)) - 1;
        orbits
    }

    /// The ways to place the first orbits, of which the very first starts in the left half.
    fn left_half(&self) -> Vec<Lines> {
        let n = self.n;
        // The middle row of an odd board is its own image, so its queen is at the centre.
        let start = if n % 2 == 1 { Lines::of_queen(n, (n / 2, n / 2)) } else { Lines::default() };
        (0..(n / 8).max(1)).fold(vec![start], |parts, _| {
            parts.into_iter().flat_map(|lines| self.children(lines)).collect()
        })
    }

    fn empty_upper_rows(&self, lines: Lines) -> u32 {
        !lines.rows & ((1 << (self.n / 2)) - 1)
    }

    /// Every way to fill the empty row nearest the middle, where a queen attacks the most. As all
    /// queens come in orbits, the images of a safe queen are safe.
    #[inline(always)]
    fn children(&self, lines: Lines) -> impl Iterator<Item = Lines> {
        let row = self.empty_upper_rows(lines).ilog2();
        let diagonals = lines.rising >> row | lines.falling >> (self.n - 1 - row);
        let mut safe = self.usable[row as usize] & !(lines.columns | diagonals as u32);
        let orbits = &self.lines[row as usize];
        std::iter::from_fn(move || {
            let orbit = orbits.get(safe.trailing_zeros() as usize)?;
            safe &= safe - 1;
            Some(lines | *orbit)
        })
    }

    fn completions(&self, lines: Lines) -> u64 {
        if self.empty_upper_rows(lines) == 0 {
            return 1;
        }
        self.children(lines).map(|child| self.completions(child)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts(turn: Turn, last: u32) -> Vec<u128> {
        let count =
            |n| left_alone(n, turn, &Counter::new(), &mut |_| ControlFlow::Continue(())).unwrap();
        (2..=last).map(count).collect()
    }

    #[test]
    fn half_turns_match_oeis_a032522() {
        let published = [
            0, 0, 2, 2, 4, 8, 4, 16, 12, 48, 80, 136, 420, 1240, 3000, 8152, 18104, 44184, 144620,
            375664,
        ];
        assert_eq!(counts(Turn::Half, 21), published);
    }

    #[test]
    fn quarter_turns_match_oeis_a033148() {
        let published = [
            0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64, 128, 0, 0, 480, 704, 0, 0, 3328, 3264, 0,
            0, 32896, 43776, 0, 0, 406784,
        ];
        assert_eq!(counts(Turn::Quarter, 32), published);
    }
}
