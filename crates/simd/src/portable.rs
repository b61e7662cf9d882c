//! Plain arrays, for any CPU.

use std::array::from_fn;

use super::{
    COUNTERS, Lanes, MEMBERS, Routine, Sliced, Slices, TRANSPOSE_STEPS, Window, mask_per_word,
};

#[derive(Clone, Copy)]
pub struct Portable;

type Vector = [u32; 8];
type Bytes = [[u8; COUNTERS]; 2];

#[inline(always)]
fn bytewise(a: Bytes, b: Bytes, operation: impl Fn(u8, u8) -> u8) -> Bytes {
    let mut result = a;
    for (a, b) in result.as_flattened_mut().iter_mut().zip(b.as_flattened()) {
        *a = operation(*a, *b);
    }
    result
}

// SAFETY: a vector is 8 integers, and a mask has a bit for each.
unsafe impl Lanes for Portable {
    const WIDTH: usize = 8;
    type Vector = Vector;

    #[inline(always)]
    fn run<R>(self, work: impl Routine<R>) -> R {
        work.portable()
    }

    #[inline(always)]
    fn splat(self, value: u32) -> Vector {
        [value; 8]
    }

    #[inline(always)]
    fn and(self, a: Vector, b: Vector) -> Vector {
        from_fn(|i| a[i] & b[i])
    }

    #[inline(always)]
    fn or(self, a: Vector, b: Vector) -> Vector {
        from_fn(|i| a[i] | b[i])
    }

    #[inline(always)]
    fn without(self, a: Vector, b: Vector) -> Vector {
        from_fn(|i| a[i] & !b[i])
    }

    #[inline(always)]
    fn sub(self, a: Vector, b: Vector) -> Vector {
        from_fn(|i| a[i].wrapping_sub(b[i]))
    }

    #[inline(always)]
    fn shift_left(self, a: Vector) -> Vector {
        from_fn(|i| a[i] << 1)
    }

    #[inline(always)]
    fn shift_right(self, a: Vector) -> Vector {
        from_fn(|i| a[i] >> 1)
    }

    #[inline(always)]
    fn zero_lanes(self, a: Vector) -> u32 {
        (0..8).fold(0, |lanes, i| lanes | u32::from(a[i] == 0) << i)
    }

    #[inline(always)]
    fn shift_left_by(self, a: Vector, places: Vector) -> Vector {
        from_fn(|i| a[i].wrapping_shl(places[i]))
    }

    #[inline(always)]
    fn shift_right_by(self, a: Vector, places: Vector) -> Vector {
        from_fn(|i| a[i].wrapping_shr(places[i]))
    }

    #[inline(always)]
    fn selection(self, keep: u32) -> Vector {
        MEMBERS.0[keep as usize & 255]
    }

    #[inline(always)]
    fn select(self, a: Vector, selection: Vector) -> Vector {
        from_fn(|i| a[selection[i] as usize & 7])
    }

    // `bench` scores this very code, so it stays as it is.
    #[inline(always)]
    fn compress(self, a: Vector, keep: u32) -> Vector {
        let order = &MEMBERS.0[keep as usize & 255];
        from_fn(|i| a[order[i] as usize & 7])
    }
}

impl Slices for Portable {
    type Widest = Self;
    type Planes = [u8; 32];
    type Picks = [[u8; 2]; COUNTERS];
    type Words = Bytes;
    type Counts = Bytes;
    type Switches = Bytes;
    type Totals = [u16; COUNTERS];

    #[inline(always)]
    fn widest(self) -> Self {
        self
    }

    #[inline(always)]
    fn clear_bits<const REVERSED: bool>(self, a: Vector) -> [u8; 32] {
        let mut words = [0; 32];
        for (k, words) in words.chunks_exact_mut(8).enumerate() {
            let k = if REVERSED { 3 - k } else { k };
            let mut bits = u64::from_le_bytes(from_fn(|lane| !(a[lane] >> (8 * k)) as u8));
            for (distance, mask) in TRANSPOSE_STEPS {
                let differ = (bits ^ bits >> distance) & mask;
                bits ^= differ ^ differ << distance;
            }
            words.copy_from_slice(&if REVERSED { bits.to_be_bytes() } else { bits.to_le_bytes() });
        }
        words
    }

    #[inline(always)]
    fn picks(self, places: [[u8; 2]; COUNTERS]) -> Self::Picks {
        places
    }

    #[inline(always)]
    fn pick(self, sliced: &Sliced<[u8; 32]>, windows: &[Window; 2], picks: Self::Picks) -> Bytes {
        // SAFETY: the planes are 32 bytes, and so are their words.
        let [a, b]: [[u8; 16]; 2] =
            unsafe { [sliced.words(0, 0, windows[0]), sliced.words(1, 0, windows[1])] };
        let window: [u8; 16] = from_fn(|i| a[i] & b[i]);
        let mut words = [[0; COUNTERS]; 2];
        for (counter, [first, second]) in picks.into_iter().enumerate() {
            words[0][counter] = window[usize::from(first & 15)];
            words[1][counter] = window[usize::from(second & 15)];
        }
        words
    }

    #[inline(always)]
    fn swap(self, [first, second]: Bytes) -> Bytes {
        [second, first]
    }

    #[inline(always)]
    fn count_common(self, a: Bytes, b: Bytes) -> Bytes {
        bytewise(a, b, |a, b| (a & b).count_ones() as u8)
    }

    #[inline(always)]
    fn add_counts(self, a: Bytes, b: Bytes) -> Bytes {
        bytewise(a, b, u8::wrapping_add)
    }

    #[inline(always)]
    fn switches(self, on: u32) -> Bytes {
        mask_per_word(on)
    }

    #[inline(always)]
    fn zero_totals(self) -> [u16; COUNTERS] {
        [0; COUNTERS]
    }

    #[inline(always)]
    fn accumulate(self, mut to: Self::Totals, counts: Bytes, on: Self::Switches) -> Self::Totals {
        for (i, total) in to.iter_mut().enumerate() {
            let both = (counts[0][i] & on[0][i]).wrapping_add(counts[1][i] & on[1][i]);
            *total = total.saturating_add(both.into());
        }
        to
    }

    #[inline(always)]
    fn transpose(self, totals: &[Self::Totals; COUNTERS]) -> [[u16; COUNTERS]; COUNTERS] {
        from_fn(|i| from_fn(|k| totals[k][i]))
    }
}
