//! AVX-512 as Ice Lake and Zen 4 have it: 16 lanes, 16-bit words, and each counter in two halves.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::avx2::Avx2;
use super::{COUNTERS, Lanes, Routine, Sliced, Slices, Window, register_methods};

#[derive(Clone, Copy)]
pub struct Avx512(Avx2);

/// Puts byte k of lanes 0..8 into quadword 2k, and of lanes 8..16 into quadword 2k + 1. If
/// `reversed`, it takes byte 3 - k instead.
const fn group_bytes(reversed: bool) -> [u8; 64] {
    let mut order = [0; 64];
    let mut i = 0;
    while i < 64 {
        order[i] = (i % 16 * 4 + if reversed { 3 - i / 16 } else { i / 16 }) as u8;
        i += 1;
    }
    order
}

/// Interleaves the bytes of two quadwords.
const JOIN_HALVES: [u8; 16] = [0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15];

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct AlignedWords([u16; 32]);

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512bitalg")
            && is_x86_feature_detected!("gfni");
        Avx2::detect().filter(|_| present).map(Self)
    }

    pub(super) fn avx2(self) -> Avx2 {
        self.0
    }

    /// Byte k has only bit k set, or only bit 7 - k. An affine map of these bytes, with a quadword as
    /// its matrix, gives that quadword's 8 by 8 bits transposed.
    pub(super) const fn each_bit(reversed: bool) -> i64 {
        let bits: u64 = if reversed { 0x0102_0408_1020_4080 } else { 0x8040_2010_0804_0201 };
        bits as i64
    }
}

// SAFETY: a vector is 16 integers, and a mask has 16 bits.
unsafe impl Lanes for Avx512 {
    const WIDTH: usize = 16;
    type Vector = __m512i;

    #[inline(always)]
    fn run<R>(self, work: impl Routine<R>) -> R {
        // SAFETY: `detect` made `self` only after it found these features.
        unsafe { work.avx512() }
    }

    register_methods! {
        fn splat(self, value: u32) -> __m512i { _mm512_set1_epi32(value as i32) }
        fn and(self, a: __m512i, b: __m512i) -> __m512i { _mm512_and_si512(a, b) }
        fn or(self, a: __m512i, b: __m512i) -> __m512i { _mm512_or_si512(a, b) }
        fn without(self, a: __m512i, b: __m512i) -> __m512i { _mm512_andnot_si512(b, a) }
        fn sub(self, a: __m512i, b: __m512i) -> __m512i { _mm512_sub_epi32(a, b) }
        fn shift_left(self, a: __m512i) -> __m512i { _mm512_slli_epi32::<1>(a) }
        fn shift_right(self, a: __m512i) -> __m512i { _mm512_srli_epi32::<1>(a) }
        fn zero_lanes(self, a: __m512i) -> u32 { _mm512_testn_epi32_mask(a, a).into() }
        fn nonzero_lanes(self, a: __m512i) -> u32 { _mm512_test_epi32_mask(a, a).into() }
        // Merging into `a` avoids the zeroing form's false dependency on Zen 4 and 5.
        fn compress(self, a: __m512i, keep: u32) -> __m512i {
            _mm512_mask_compress_epi32(a, keep as u16, a)
        }
        fn shift_left_by(self, a: __m512i, places: __m512i) -> __m512i { _mm512_sllv_epi32(a, places) }
        fn shift_right_by(self, a: __m512i, places: __m512i) -> __m512i { _mm512_srlv_epi32(a, places) }
        // Compressing the lanes' numbers as bytes is cheaper than compressing whole lanes.
        fn selection(self, keep: u32) -> __m512i {
            let numbers = transmute::<[u8; 16], __m128i>(std::array::from_fn(|lane| lane as u8));
            _mm512_cvtepu8_epi32(_mm_mask_compress_epi8(numbers, keep as u16, numbers))
        }
        fn select(self, a: __m512i, selection: __m512i) -> __m512i {
            _mm512_permutexvar_epi32(selection, a)
        }
    }
}

impl Slices for Avx512 {
    type Widest = Self;
    type Planes = AlignedWords;
    type Picks = __m512i;
    type Words = __m512i;
    type Counts = __m512i;
    type Switches = __mmask32;
    type Totals = __m512i;

    #[inline(always)]
    fn widest(self) -> Self {
        self
    }

    #[inline(always)]
    fn switches(self, on: u32) -> __mmask32 {
        on
    }

    register_methods! {
        fn clear_bits<const REVERSED: bool>(self, a: __m512i) -> AlignedWords {
            let order = const { group_bytes(REVERSED) };
            let grouped = _mm512_permutexvar_epi8(transmute::<[u8; 64], __m512i>(order), a);
            let bits = _mm512_set1_epi64(Self::each_bit(REVERSED));
            let halves = _mm512_gf2p8affine_epi64_epi8::<255>(bits, grouped);
            let join = transmute::<[[u8; 16]; 4], __m512i>([JOIN_HALVES; 4]);
            transmute::<__m512i, AlignedWords>(_mm512_shuffle_epi8(halves, join))
        }
        fn picks(self, places: [[u8; 2]; COUNTERS]) -> __m512i {
            let bytes = places.map(|both| both.map(|place| [2 * place, 2 * place + 1]));
            transmute::<[[[u8; 2]; 2]; COUNTERS], __m512i>(bytes)
        }
        fn pick(self, sliced: &Sliced<AlignedWords>, windows: &[Window; 2], picks: __m512i) -> __m512i {
            let a = transmute::<[u16; 16], __m256i>(sliced.words(0, 0, windows[0]));
            let b = transmute::<[u16; 16], __m256i>(sliced.words(1, 0, windows[1]));
            _mm512_permutexvar_epi8(picks, _mm512_zextsi256_si512(self.0.and(a, b)))
        }
        fn swap(self, a: __m512i) -> __m512i { _mm512_rol_epi32::<16>(a) }
        fn count_common(self, a: __m512i, b: __m512i) -> __m512i {
            _mm512_popcnt_epi16(_mm512_and_si512(a, b))
        }
        fn add_counts(self, a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi16(a, b) }
        fn zero_totals(self) -> __m512i { _mm512_setzero_si512() }
        fn accumulate(self, to: __m512i, counts: __m512i, on: __mmask32) -> __m512i {
            _mm512_adds_epu16(to, _mm512_maskz_mov_epi16(on, counts))
        }
        fn transpose(self, totals: &[__m512i; COUNTERS]) -> [[u16; COUNTERS]; COUNTERS] {
            // Each counter's halves are added, and two cells go into one vector. Then three perfect
            // shuffles bring each counter's cells together.
            let mut rows = [self.zero_totals(); COUNTERS / 2];
            for (row, &[a, b]) in rows.iter_mut().zip(totals.as_chunks().0) {
                let (a, b) = (_mm512_adds_epu16(a, self.swap(a)), _mm512_adds_epu16(b, self.swap(b)));
                *row = _mm512_mask_blend_epi16(0xaaaa_aaaa, a, b);
            }
            let low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
            let high = _mm512_add_epi32(low, self.splat(8));
            for _ in 0..3 {
                let before = rows;
                for i in 0..4 {
                    rows[2 * i] = _mm512_permutex2var_epi32(before[i], low, before[i + 4]);
                    rows[2 * i + 1] = _mm512_permutex2var_epi32(before[i], high, before[i + 4]);
                }
            }
            transmute::<[__m512i; COUNTERS / 2], [[u16; COUNTERS]; COUNTERS]>(rows)
        }
    }
}
