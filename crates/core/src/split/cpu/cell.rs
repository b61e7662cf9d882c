//! The numbers in the tables that are multiplied: narrow for speed, or wide for the largest boards.

use queencount_simd::{COUNTERS, Slices, enabled};

/// Neighbouring cells of one row set's table.
pub(super) type Cells<C> = [C; COUNTERS];

pub(super) trait Cell: Copy + Default + Ord + 'static {
    /// A cell that reaches this value stays there, and may then stand for more. It is at most 2^24.
    const SATURATED: Self;
    /// Stars in one side of a tile share the lists of their first rows. More than this would gain
    /// nothing, and cost memory.
    const STARS_IN_SIDE: usize;

    /// A `count` of `u16::MAX` may stand for more, and so saturates the cell.
    fn plus(self, count: u16) -> Self;
    fn times(self, other: Self) -> u64;

    /// The dot product, if there is a quicker way to it than [`dot`]'s and the cells are small
    /// enough for that.
    #[inline(always)]
    fn small_dot(_black: &[Self], _white: &[Self]) -> Option<u64> {
        None
    }
}

impl Cell for u16 {
    const SATURATED: Self = Self::MAX;
    const STARS_IN_SIDE: usize = 4;

    #[inline(always)]
    fn plus(self, count: u16) -> Self {
        self.saturating_add(count)
    }

    #[inline(always)]
    fn times(self, other: Self) -> u64 {
        (u32::from(self) * u32::from(other)).into()
    }

    /// CPUs multiply signed 16-bit numbers and add the products in a single instruction.
    #[inline(always)]
    fn small_dot(black: &[Self], white: &[Self]) -> Option<u64> {
        let (mut sum, mut bits) = (0_i32, 0);
        for (&a, &b) in black.iter().zip(white) {
            sum = sum.wrapping_add(i32::from(a as i16) * i32::from(b as i16));
            bits |= a | b;
        }
        // No cell is above `bits`. If this holds, none was negative and the sum has not wrapped.
        let is_exact = bits < 1 << 15 && u64::from(bits).pow(2) * (black.len() as u64) < 1 << 32;
        is_exact.then_some((sum as u32).into())
    }
}

impl Cell for u32 {
    const SATURATED: Self = 1 << 24;
    const STARS_IN_SIDE: usize = 2;

    #[inline(always)]
    fn plus(self, count: u16) -> Self {
        let more = if count == u16::MAX { Self::SATURATED } else { count.into() };
        (self + more).min(Self::SATURATED)
    }

    #[inline(always)]
    fn times(self, other: Self) -> u64 {
        u64::from(self) * u64::from(other)
    }
}

/// The dot product, or `None` if a cell has saturated. Fewer than 2^14 products up to 2^48 cannot wrap.
pub(super) fn dot<V: Slices, C: Cell>(v: V, black: &[Cells<C>], white: &[Cells<C>]) -> Option<u64> {
    enabled!(v, {
        if let Some(sum) = C::small_dot(black.as_flattened(), white.as_flattened()) {
            return Some(sum);
        }
        let (mut sum, mut greatest) = (0, C::default());
        for (&a, &b) in black.as_flattened().iter().zip(white.as_flattened()) {
            sum += a.times(b);
            greatest = if a > greatest { a } else { greatest };
            greatest = if b > greatest { b } else { greatest };
        }
        (greatest < C::SATURATED).then_some(sum)
    })
}

/// The first `len` of `buffer`, which grows if it must.
pub(super) fn first_cells<C: Cell>(buffer: &mut Vec<Cells<C>>, len: usize) -> &mut [Cells<C>] {
    if buffer.len() < len {
        // The old contents are of no use. They go first, so that both are never held at once.
        *buffer = Vec::new();
        *buffer = vec![[C::default(); COUNTERS]; len];
    }
    &mut buffer[..len]
}

/// Moves a star's `totals` into a table of `len` for each of its sets, and leaves them zero.
pub(super) fn transpose_into<V: Slices, C: Cell, const ADD: bool>(
    v: V,
    totals: &mut [V::Totals],
    out: &mut [Cells<C>],
    len: usize,
) {
    let sets = out.len() / len;
    enabled!(v, {
        for (place, totals) in totals.as_chunks_mut().0[..len].iter_mut().enumerate() {
            let by_set = v.transpose(totals);
            *totals = [v.zero_totals(); COUNTERS];
            for (set, cells) in by_set.iter().enumerate().take(sets) {
                let sums = &mut out[set * len + place];
                let before = if ADD { *sums } else { [C::default(); COUNTERS] };
                *sums = std::array::from_fn(|i| before[i].plus(cells[i]));
            }
        }
        totals[len * COUNTERS..].fill(v.zero_totals());
    });
}
