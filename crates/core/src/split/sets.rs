//! Sets of lines of one parity, and their place on the board.
//!
//! A *line* is a row or a column. The bits of a set run from the edge of the board to its centre,
//! so sets that are close as numbers differ only in outer lines.

/// A set of even lines, or of odd lines.
pub type Set = u32;

/// The most lines of one parity that a board has.
pub const MAX_LINES: usize = 16;

/// The bits of `set`, lowest first.
#[inline(always)]
pub fn members(mut set: Set) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let member = (set != 0).then_some(set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(member)
    })
}

pub fn size(set: Set) -> usize {
    set.count_ones() as usize
}

/// Every subset of `set` with two members.
pub fn pairs_in(set: Set) -> impl Iterator<Item = Set> + Clone {
    members(set)
        .flat_map(move |high| members(set & ((1 << high) - 1)).map(move |low| 1 << high | 1 << low))
}

/// The even lines of a board that need a queen, or the odd ones.
#[derive(Clone, Copy)]
pub struct Lines {
    n: usize,
    parity: usize,
    count: usize,
    line_of_bit: [u8; MAX_LINES],
}

impl Lines {
    /// `free` has a bit for each line that needs a queen.
    pub fn among(free: u64, n: usize, parity: usize) -> Self {
        let mut lines: Vec<usize> =
            (parity..n).step_by(2).filter(|it| free >> it & 1 == 1).collect();
        assert!(n <= 2 * MAX_LINES && parity < 2);
        lines.sort_by_key(|&line| line.min(n - 1 - line));
        let line_of_bit = std::array::from_fn(|bit| lines.get(bit).map_or(0, |&line| line as u8));
        Self { n, parity, count: lines.len(), line_of_bit }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn parity(&self) -> usize {
        self.parity
    }

    pub fn all(&self) -> Set {
        (1 << self.count) - 1
    }

    /// The row or column, from 0, that `bit` stands for.
    #[inline(always)]
    pub fn line(&self, bit: usize) -> usize {
        self.line_of_bit[bit].into()
    }

    /// These lines, and if they have a [seam](super::seam), also the same with line 0 at the far edge.
    pub fn with_seam(self, has_seam: bool) -> impl Iterator<Item = Self> + Clone {
        let mut moved = self;
        moved.line_of_bit[0] = self.n.saturating_sub(1) as u8;
        [self, moved].into_iter().take(1 + usize::from(has_seam))
    }

    /// The bit that stands for `line`, which must be one of these.
    pub fn bit_of(&self, line: usize) -> usize {
        (0..self.count).find(|&bit| self.line(bit) == line).expect("the line needs a queen")
    }

    /// The two rows or columns in `pair`.
    pub fn both(&self, pair: Set) -> [usize; 2] {
        [pair.trailing_zeros(), pair.ilog2()].map(|bit| self.line(bit as usize))
    }

    /// How many lines of their parity the two in `pair` are apart.
    pub fn gap(&self, pair: Set) -> usize {
        let [a, b] = self.both(pair);
        a.abs_diff(b) / 2
    }

    /// The rows or columns in `set`, from the centre outwards.
    pub fn lines(&self, set: Set) -> Vec<usize> {
        let mut lines: Vec<usize> = members(set).map(|bit| self.line(bit)).collect();
        lines.reverse();
        lines
    }

    /// Every set of `wanted` lines, ascending.
    pub fn sets_of_size(&self, wanted: usize) -> Vec<Set> {
        (0..=self.all()).filter(|&set| size(set) == wanted).collect()
    }

    /// The mirror image of `set`. The board has an odd size, and these lines lie symmetrically.
    pub fn mirror(&self, set: Set) -> Set {
        // Mirror images are neighbouring bits; a centre line is the top bit, and stays.
        let paired = (1 << (self.count & !1)) - 1;
        let (low, high) = (set & paired & 0x5555, set & paired & 0xaaaa);
        set & !paired | low << 1 | high >> 1
    }

    /// The two diagonals through a square, each numbered among those of the square's colour.
    /// Both numbers are below 32, and go up by one for every two rows.
    #[inline(always)]
    pub fn diagonals(&self, row: usize, column: usize) -> [usize; 2] {
        [(row + column) / 2, (row + self.n - 1 - column) / 2]
    }
}
