//! AVX2: 8 lanes. It has no vector popcount, so a word is kept as two nibbles, which a byte
//! shuffle can count.

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::transmute;

use super::{
    COUNTERS, Lanes, MEMBERS, Routine, Sliced, Slices, Window, byte_per_bit, register_methods,
};

#[derive(Clone, Copy)]
pub struct Avx2(());

const GROUP_BYTES: [u8; 16] = [0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15];
const SWAP_NEIGHBOURS: [u8; 16] = [1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14];
const GROUP_BYTES_REVERSED: [u8; 16] = [15, 11, 7, 3, 14, 10, 6, 2, 13, 9, 5, 1, 12, 8, 4, 0];
/// Exchanging the bits under each mask with those so far above them transposes the low nibbles of
/// four bytes, and their high nibbles.
const TRANSPOSE_NIBBLES: [(i32, i32); 2] = [(7, 0x00aa_00aa), (14, 0x0000_cccc)];
/// The same about the other diagonal, which reverses the order of the words and that of the lanes.
const FLIP_NIBBLES: [(i32, i32); 2] = [(9, 0x0055_0055), (18, 0x0000_3333)];
const BITS_IN_NIBBLE: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    register_methods! {
        pub(super) fn in_both_halves(self, bytes: [u8; 16]) -> __m256i {
            _mm256_broadcastsi128_si256(transmute::<[u8; 16], __m128i>(bytes))
        }
        // Exchanges the bits under `mask` with those `distance` above them.
        fn exchange_bits(self, a: __m256i, distance: i32, mask: i32) -> __m256i {
            let distance = _mm_cvtsi32_si128(distance);
            let differ = _mm256_xor_si256(a, _mm256_srl_epi32(a, distance));
            let differ = _mm256_and_si256(differ, _mm256_set1_epi32(mask));
            _mm256_xor_si256(_mm256_xor_si256(a, differ), _mm256_sll_epi32(differ, distance))
        }
    }
}

/// Hides from the compiler that both halves of `a` are alike. It would otherwise work on one half
/// and then copy that, which takes a shuffle where loading into both halves is free.
#[inline]
#[target_feature(enable = "avx2")]
fn opaque(mut a: __m256i) -> __m256i {
    // SAFETY: the assembly is only a comment.
    unsafe { asm!("/* {} */", inout(ymm_reg) a, options(pure, nomem, nostack, preserves_flags)) };
    a
}

// SAFETY: a vector is 8 integers, and the mask of its signs has 8 bits.
unsafe impl Lanes for Avx2 {
    const WIDTH: usize = 8;
    type Vector = __m256i;

    #[inline(always)]
    fn run<R>(self, work: impl Routine<R>) -> R {
        // SAFETY: `detect` made `self` only after it found these features.
        unsafe { work.avx2() }
    }

    register_methods! {
        fn splat(self, value: u32) -> __m256i { _mm256_set1_epi32(value as i32) }
        fn and(self, a: __m256i, b: __m256i) -> __m256i { _mm256_and_si256(a, b) }
        fn or(self, a: __m256i, b: __m256i) -> __m256i { _mm256_or_si256(a, b) }
        fn without(self, a: __m256i, b: __m256i) -> __m256i { _mm256_andnot_si256(b, a) }
        fn sub(self, a: __m256i, b: __m256i) -> __m256i { _mm256_sub_epi32(a, b) }
        fn shift_left(self, a: __m256i) -> __m256i { _mm256_slli_epi32::<1>(a) }
        fn shift_right(self, a: __m256i) -> __m256i { _mm256_srli_epi32::<1>(a) }
        fn zero_lanes(self, a: __m256i) -> u32 {
            let zero = _mm256_cmpeq_epi32(a, _mm256_setzero_si256());
            _mm256_movemask_ps(_mm256_castsi256_ps(zero)) as u32
        }
        fn shift_left_by(self, a: __m256i, places: __m256i) -> __m256i { _mm256_sllv_epi32(a, places) }
        fn shift_right_by(self, a: __m256i, places: __m256i) -> __m256i { _mm256_srlv_epi32(a, places) }
        fn selection(self, keep: u32) -> __m256i {
            transmute::<[u32; 8], __m256i>(MEMBERS.0[keep as usize & 255])
        }
        fn select(self, a: __m256i, selection: __m256i) -> __m256i {
            _mm256_permutevar8x32_epi32(a, selection)
        }
    }
}

impl Slices for Avx2 {
    type Widest = Self;
    /// The low nibbles of all words, then the high nibbles; a byte each.
    type Planes = [[u8; 32]; 2];
    type Picks = __m256i;
    type Words = [__m256i; 2];
    type Counts = __m256i;
    type Switches = __m256i;
    type Totals = __m256i;

    #[inline(always)]
    fn widest(self) -> Self {
        self
    }

    register_methods! {
        fn clear_bits<const REVERSED: bool>(self, a: __m256i) -> [[u8; 32]; 2] {
            // Each half of the vector becomes one nibble of every word. Gather byte k of its four
            // lanes into doubleword k, and transpose each 4 by 4 bits there.
            let (order, steps) = if REVERSED { (GROUP_BYTES_REVERSED, FLIP_NIBBLES) } else { (GROUP_BYTES, TRANSPOSE_NIBBLES) };
            let mut a = _mm256_shuffle_epi8(a, self.in_both_halves(order));
            for (distance, mask) in steps {
                a = self.exchange_bits(a, distance, mask);
            }
            let nibble = _mm256_set1_epi8(15);
            let (low, high) = (self.without(nibble, a), self.without(nibble, _mm256_srli_epi16::<4>(a)));
            let (first, second) = if REVERSED { (high, low) } else { (low, high) };
            let words = [_mm256_unpacklo_epi32(first, second), _mm256_unpackhi_epi32(first, second)];
            let [[a, c], [b, d]] = transmute::<[__m256i; 2], [[__m128i; 2]; 2]>(words);
            transmute::<[__m128i; 4], [[u8; 32]; 2]>([a, b, c, d])
        }
        fn pick(self, sliced: &Sliced<[[u8; 32]; 2]>, windows: &[Window; 2], picks: __m256i) -> [__m256i; 2] {
            let mut words = [picks; 2];
            for (nibble, words) in words.iter_mut().enumerate() {
                let a = opaque(self.in_both_halves(sliced.words(0, 32 * nibble, windows[0])));
                let b = self.in_both_halves(sliced.words(1, 32 * nibble, windows[1]));
                *words = _mm256_shuffle_epi8(self.and(a, b), picks);
            }
            words
        }
        fn swap(self, a: [__m256i; 2]) -> [__m256i; 2] {
            let order = self.in_both_halves(SWAP_NEIGHBOURS);
            [_mm256_shuffle_epi8(a[0], order), _mm256_shuffle_epi8(a[1], order)]
        }
        fn count_common(self, a: [__m256i; 2], b: [__m256i; 2]) -> __m256i {
            let bits = self.in_both_halves(BITS_IN_NIBBLE);
            _mm256_add_epi8(
                _mm256_shuffle_epi8(bits, self.and(a[0], b[0])),
                _mm256_shuffle_epi8(bits, self.and(a[1], b[1])),
            )
        }
        fn picks(self, places: [[u8; 2]; COUNTERS]) -> __m256i {
            transmute::<[[u8; 2]; COUNTERS], __m256i>(places)
        }
        fn add_counts(self, a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi8(a, b) }
        fn switches(self, on: u32) -> __m256i {
            transmute::<[[u8; 8]; 4], __m256i>(on.to_le_bytes().map(byte_per_bit))
        }
        fn zero_totals(self) -> __m256i { _mm256_setzero_si256() }
        fn accumulate(self, to: __m256i, counts: __m256i, on: __m256i) -> __m256i {
            _mm256_adds_epu16(to, _mm256_maddubs_epi16(counts, on))
        }
        fn transpose(self, totals: &[__m256i; COUNTERS]) -> [[u16; COUNTERS]; COUNTERS] {
            // Three perfect shuffles transpose each 8 by 8 quarter; then the quarters move.
            let mut rows = *totals;
            for _ in 0..3 {
                let before = rows;
                for pair in 0..8 {
                    let first = pair / 4 * 8 + pair % 4;
                    rows[2 * pair] = _mm256_unpacklo_epi16(before[first], before[first + 4]);
                    rows[2 * pair + 1] = _mm256_unpackhi_epi16(before[first], before[first + 4]);
                }
            }
            let before = rows;
            for i in 0..8 {
                rows[i] = _mm256_permute2x128_si256::<0x20>(before[i], before[i + 8]);
                rows[i + 8] = _mm256_permute2x128_si256::<0x31>(before[i], before[i + 8]);
            }
            transmute::<[__m256i; COUNTERS], [[u16; COUNTERS]; COUNTERS]>(rows)
        }
    }
}
