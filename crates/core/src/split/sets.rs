//! Sets of lines, and their place on the board.
//!
//! A *line* is a row or a column. The bits of a set run from the edge of the board to its centre,
//! so sets that are close as numbers differ only in outer lines.

use std::ops::{BitAnd, BitOr, BitXor};

/// The most lines of one parity that a board has.
pub const MAX_LINES: usize = 16;
/// The most table columns. A [folded](super::fold) board has more than [`MAX_LINES`].
pub const MAX_COLUMNS: usize = 22;

/// Some of one group of [`Lines`], with a bit for each. Sets compare as numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Set(u32);

impl Set {
    pub const EMPTY: Self = Self(0);

    pub const fn only(bit: usize) -> Self {
        Self(1 << bit)
    }

    /// Its place in a table that has an entry for every set.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn has(self, bit: usize) -> bool {
        self.0 >> bit & 1 == 1
    }

    /// Whether `other` is a subset of it.
    #[inline]
    pub fn holds(self, other: Self) -> bool {
        self & other == other
    }

    /// Its bits, lowest first.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = usize> + Clone {
        crate::bits(self.0.into())
    }

    /// Every subset with two members, in ascending order.
    #[inline]
    pub fn pairs(self) -> impl Iterator<Item = Self> + Clone {
        self.members().flat_map(move |high| {
            let below = Self(self.0 & ((1 << high) - 1));
            below.members().map(move |low| Self::only(high) | Self::only(low))
        })
    }

    /// Every set from the empty one up to this one, in ascending order.
    pub fn and_all_below(self) -> impl DoubleEndedIterator<Item = Self> {
        (0..self.0 + 1).map(Self)
    }

    /// Exchanges the bits `first` and `first + 1`, then the next two, and so on for `pairs` pairs.
    pub fn swap_neighbours(self, first: usize, pairs: usize) -> Self {
        let paired = ((1 << (2 * pairs)) - 1) << first;
        let lower = paired & 0x5555 << first;
        Self(self.0 & !paired | (self.0 & lower) << 1 | self.0 >> 1 & lower)
    }
}

impl FromIterator<usize> for Set {
    fn from_iter<I: IntoIterator<Item = usize>>(bits: I) -> Self {
        bits.into_iter().fold(Self::EMPTY, |set, bit| set | Self::only(bit))
    }
}

impl BitAnd for Set {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Set {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitXor for Set {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

/// A group of lines that need a queen: as a rule the even ones of a board, or the odd ones.
#[derive(Clone, Copy)]
pub struct Lines {
    n: usize,
    parity: usize,
    count: usize,
    line_of_bit: [u8; MAX_COLUMNS],
}

impl Lines {
    /// Those of one parity. `free` has a bit for each line that needs a queen.
    pub fn among(free: u64, n: usize, parity: usize) -> Self {
        Self { parity, ..Self::of(crate::bits(free).filter(|line| line % 2 == parity), n) }
    }

    /// These lines of a board of `n`. Of two that are equally far out, the first gets the lower bit.
    pub fn of(lines: impl Iterator<Item = usize>, n: usize) -> Self {
        let mut lines: Vec<usize> = lines.collect();
        assert!(lines.len() <= MAX_COLUMNS);
        lines.sort_by_key(|&line| line.min(n - 1 - line));
        let line_of_bit = std::array::from_fn(|bit| lines.get(bit).map_or(0, |&line| line as u8));
        Self { n, parity: 0, count: lines.len(), line_of_bit }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn parity(&self) -> usize {
        self.parity
    }

    pub fn all(&self) -> Set {
        Set((1 << self.count) - 1)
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
        [pair.0.trailing_zeros(), pair.0.ilog2()].map(|bit| self.line(bit as usize))
    }

    /// How many lines of their parity the two in `pair` are apart.
    pub fn gap(&self, pair: Set) -> usize {
        let [a, b] = self.both(pair);
        a.abs_diff(b) / 2
    }

    /// The rows or columns in `set`, from the centre outwards.
    pub fn lines(&self, set: Set) -> Vec<usize> {
        let mut lines: Vec<usize> = set.members().map(|bit| self.line(bit)).collect();
        lines.reverse();
        lines
    }

    /// Every set of `wanted` lines, ascending.
    pub fn sets_of_size(&self, wanted: usize) -> Vec<Set> {
        self.all().and_all_below().filter(|set| set.len() == wanted).collect()
    }

    /// The mirror image of `set`. The board has an odd size, and these lines lie symmetrically.
    pub fn mirror(&self, set: Set) -> Set {
        // Mirror images are neighbouring bits; a centre line is the top bit, and stays.
        set.swap_neighbours(0, self.count / 2)
    }

    /// The two diagonals through a square, each numbered among those of the square's colour.
    /// Both numbers go up by one for every two rows.
    #[inline(always)]
    pub fn diagonals(&self, row: usize, column: usize) -> [usize; 2] {
        [(row + column) / 2, (row + self.n - 1 - column) / 2]
    }
}
