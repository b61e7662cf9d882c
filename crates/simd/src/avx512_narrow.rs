//! AVX-512 on vectors of half the width: 8 lanes, and a byte for each word.
//!
//! Where lists are short, the wide vectors are mostly empty, and their counters take twice the
//! cache. These have the shape of AVX2's, with AVX-512's instructions for the steps that AVX2 lacks.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::avx2::Avx2;
use super::avx512::Avx512;
use super::{COUNTERS, Lanes, Routine, Sliced, Slices, Window, register_methods};

#[derive(Clone, Copy)]
pub struct Avx512Narrow {
    wide: Avx512,
    avx2: Avx2,
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct AlignedBytes([u8; 32]);

/// Puts byte k of all lanes into quadword k. If `reversed`, it takes byte 3 - k instead.
const fn group_bytes(reversed: bool) -> [u8; 32] {
    let mut order = [0; 32];
    let mut i = 0;
    while i < 32 {
        order[i] = (i % 8 * 4 + if reversed { 3 - i / 8 } else { i / 8 }) as u8;
        i += 1;
    }
    order
}

impl From<Avx512> for Avx512Narrow {
    fn from(wide: Avx512) -> Self {
        Self { wide, avx2: wide.avx2() }
    }
}

/// Implements methods by those of AVX2.
macro_rules! as_in_avx2 {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $result {
            self.avx2.$name($($argument),*)
        }
    )*};
}

// SAFETY: a vector is 8 integers, and a mask has 8 bits.
unsafe impl Lanes for Avx512Narrow {
    const WIDTH: usize = 8;
    type Vector = __m256i;

    #[inline(always)]
    fn run<R>(self, work: impl Routine<R>) -> R {
        self.wide.run(work)
    }

    as_in_avx2! {
        fn splat(value: u32) -> __m256i;
        fn and(a: __m256i, b: __m256i) -> __m256i;
        fn or(a: __m256i, b: __m256i) -> __m256i;
        fn without(a: __m256i, b: __m256i) -> __m256i;
        fn sub(a: __m256i, b: __m256i) -> __m256i;
        fn shift_left(a: __m256i) -> __m256i;
        fn shift_right(a: __m256i) -> __m256i;
        fn shift_left_by(a: __m256i, places: __m256i) -> __m256i;
        fn shift_right_by(a: __m256i, places: __m256i) -> __m256i;
        fn zero_lanes(a: __m256i) -> u32;
        fn selection(keep: u32) -> __m256i;
        fn select(a: __m256i, selection: __m256i) -> __m256i;
    }
}

impl Slices for Avx512Narrow {
    type Widest = Avx512;
    type Planes = AlignedBytes;
    type Picks = __m256i;
    type Words = __m256i;
    type Counts = __m256i;
    type Switches = __m256i;
    type Totals = __m256i;

    #[inline(always)]
    fn widest(self) -> Avx512 {
        self.wide
    }

    as_in_avx2! {
        fn picks(places: [[u8; 2]; COUNTERS]) -> __m256i;
        fn add_counts(a: __m256i, b: __m256i) -> __m256i;
        fn switches(on: u32) -> __m256i;
        fn zero_totals() -> __m256i;
        fn accumulate(to: __m256i, counts: __m256i, on: __m256i) -> __m256i;
        fn transpose(totals: &[__m256i; COUNTERS]) -> [[u16; COUNTERS]; COUNTERS];
    }

    register_methods! {
        fn clear_bits<const REVERSED: bool>(self, a: __m256i) -> AlignedBytes {
            let order = const { group_bytes(REVERSED) };
            let grouped = _mm256_permutexvar_epi8(transmute::<[u8; 32], __m256i>(order), a);
            let bits = _mm256_set1_epi64x(Avx512::each_bit(REVERSED));
            transmute::<__m256i, AlignedBytes>(_mm256_gf2p8affine_epi64_epi8::<255>(bits, grouped))
        }
        fn pick(self, sliced: &Sliced<AlignedBytes>, windows: &[Window; 2], picks: __m256i) -> __m256i {
            let a = self.avx2.in_both_halves(sliced.words(0, 0, windows[0]));
            let b = self.avx2.in_both_halves(sliced.words(1, 0, windows[1]));
            _mm256_shuffle_epi8(self.and(a, b), picks)
        }
        fn swap(self, a: __m256i) -> __m256i { _mm256_shldi_epi16::<8>(a, a) }
        fn count_common(self, a: __m256i, b: __m256i) -> __m256i { _mm256_popcnt_epi8(self.and(a, b)) }
    }
}
