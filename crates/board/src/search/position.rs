//! What is left of a board once some queens stand on it, and where to put the next.

use crate::{Board, MAX_BOARD_N, Square};

pub const ROWS: usize = MAX_BOARD_N as usize;

/// The queen's column in each row.
pub type Columns = [u8; ROWS];

/// The rows without a queen, from the top, each with a bit for every square that is still open.
#[derive(Clone)]
pub struct Position {
    len: usize,
    rows: [u8; ROWS],
    open: [u64; ROWS],
    empty_columns: u64,
}

/// A place for a queen. `index` counts the empty rows only.
#[derive(Clone, Copy)]
pub struct Move {
    pub index: usize,
    pub column: u8,
}

/// The open squares of one row or one column. Every solution has a queen on exactly one of them.
#[derive(Clone, Copy, Default)]
pub struct Moves {
    places: u64,
    line: u8,
    is_column: bool,
}

impl Position {
    pub const FULL: Self = Self { len: 0, rows: [0; ROWS], open: [0; ROWS], empty_columns: 0 };

    /// The position in which the board's given queens stand, and the column of each of those.
    pub fn of(board: &Board) -> (Self, Columns) {
        let n = board.size() as usize;
        let empty_columns = ((1_u128 << n) - 1) as u64;
        let mut position = Self { len: n, empty_columns, ..Self::FULL };
        for (row, blocked) in board.blocked_by_row().iter().enumerate() {
            position.rows[row] = row as u8;
            position.open[row] = empty_columns & !blocked;
        }
        let mut columns = [0; ROWS];
        board.queens().iter().for_each(|&queen| position.add(queen, &mut columns));
        (position, columns)
    }

    /// Puts a queen on an open square, and notes its column.
    pub(super) fn add(&mut self, queen: Square, columns: &mut Columns) {
        let index = self.rows().partition_point(|&row| u32::from(row) < queen.row);
        columns[queen.row as usize] = queen.column as u8;
        *self = self.after(Move { index, column: queen.column as u8 });
    }

    /// The square that `queen` would take.
    #[inline(always)]
    pub(super) fn square(&self, queen: Move) -> Square {
        Square::new(self.rows[queen.index].into(), queen.column.into())
    }

    #[inline(always)]
    pub fn rows(&self) -> &[u8] {
        &self.rows[..self.len]
    }

    #[inline(always)]
    pub fn open(&self) -> &[u64] {
        &self.open[..self.len]
    }

    pub fn after(&self, queen: Move) -> Self {
        let mut child = Self::FULL;
        self.play(queen, &mut child);
        child
    }

    /// As [`Position::after`], and writes only the rows that are in use.
    #[inline(always)]
    pub fn play(&self, Move { index, column }: Move, child: &mut Self) {
        let (queen, queen_row) = (1_u64 << column, self.rows[index]);
        child.len = self.len - 1;
        child.empty_columns = self.empty_columns ^ queen;
        for to in 0..child.len.min(ROWS - 1) {
            let from = to + usize::from(to >= index);
            let distance = self.rows[from].abs_diff(queen_row);
            child.rows[to] = self.rows[from];
            child.open[to] = self.open[from] & !(queen | queen << distance | queen >> distance);
        }
    }

    /// The moves in the top empty row, of which there must be one.
    pub fn top_row(&self) -> Moves {
        Moves { places: self.open[0], line: 0, is_column: false }
    }

    /// The moves in the row or column that has the fewest. There are none if some line has no open
    /// square left. The position must have an empty row.
    #[inline(always)]
    pub fn tightest_line(&self) -> Moves {
        // Entry k has the columns with more than k open squares.
        let mut more_than = [0_u64; 5];
        let mut best = u32::MAX;
        for (index, &open) in (0..).zip(self.open()) {
            best = best.min(open.count_ones() << 8 | index);
            for k in (1..more_than.len()).rev() {
                more_than[k] |= more_than[k - 1] & open;
            }
            more_than[0] |= open;
        }
        let (fewest, index) = (best as usize >> 8, best as u8);
        if fewest == 0 || more_than[0] != self.empty_columns {
            return Moves::default();
        }
        for &roomy in more_than.iter().take(fewest) {
            if roomy != self.empty_columns {
                return self.column((self.empty_columns ^ roomy).trailing_zeros() as u8);
            }
        }
        Moves { places: self.open[index as usize], line: index, is_column: false }
    }

    #[inline(always)]
    fn column(&self, column: u8) -> Moves {
        let mut places = 0;
        for (index, open) in self.open().iter().enumerate() {
            places |= (open >> column & 1) << index;
        }
        Moves { places, line: column, is_column: true }
    }
}

impl Moves {
    /// Takes the first move from place `start` on, or else the first of all.
    #[inline(always)]
    pub fn take_from(&mut self, start: u32) -> Option<Move> {
        if self.places == 0 {
            return None;
        }
        let place = (self.places.rotate_right(start).trailing_zeros() + start) % 64;
        self.places ^= 1 << place;
        Some(if self.is_column {
            Move { index: place as usize, column: self.line }
        } else {
            Move { index: self.line.into(), column: place as u8 }
        })
    }
}

impl Iterator for Moves {
    type Item = Move;

    fn next(&mut self) -> Option<Move> {
        self.take_from(0)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.places.count_ones() as usize;
        (len, Some(len))
    }
}

impl ExactSizeIterator for Moves {}
