//! NEON: 8 lanes in two registers, so that a word is a byte, which NEON can count.

use std::arch::aarch64::*;
use std::mem::transmute;

use super::{
    COUNTERS, Lanes, MEMBERS, Routine, Sliced, Slices, TRANSPOSE_STEPS, Window, mask_per_word,
    register_methods,
};

#[derive(Clone, Copy)]
pub struct Neon(());

type Vector = [uint32x4_t; 2];
type Bytes = [uint8x16_t; 2];

/// [`MEMBERS`] as byte shuffles.
static COMPRESS: [[u32; 8]; 256] = {
    let mut table = MEMBERS.0;
    let mut i = 0;
    while i < 256 * 8 {
        table[i / 8][i % 8] = table[i / 8][i % 8] * 0x0404_0404 + 0x0302_0100;
        i += 1;
    }
    table
};

/// Puts byte k of all lanes into quadword k.
const GROUP_BYTES: [u8; 32] = {
    let mut order = [0; 32];
    let mut i = 0;
    while i < 32 {
        order[i] = (i % 8 * 4 + i / 8) as u8;
        i += 1;
    }
    order
};

/// Applies an instruction to both registers of each argument.
macro_rules! twice {
    ($instruction:expr, $($argument:expr),*) => {
        [$instruction($($argument[0]),*), $instruction($($argument[1]),*)]
    };
}

impl Neon {
    pub fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }

    register_methods! {
        fn shuffle_bytes(self, a: Vector, order: Bytes) -> Bytes {
            let bytes = transmute::<Vector, uint8x16x2_t>(a);
            twice!(vqtbl2q_u8, [bytes; 2], order)
        }
        fn transpose_bits(self, bytes: uint8x16_t) -> uint8x16_t {
            let mut bits = vreinterpretq_u64_u8(bytes);
            for (distance, mask) in TRANSPOSE_STEPS {
                let up = vdupq_n_s64(distance.into());
                let differ = veorq_u64(bits, vshlq_u64(bits, vnegq_s64(up)));
                let differ = vandq_u64(differ, vdupq_n_u64(mask));
                bits = veorq_u64(veorq_u64(bits, differ), vshlq_u64(differ, up));
            }
            vreinterpretq_u8_u64(bits)
        }
    }
}

// SAFETY: a vector is 8 integers, and a mask is a sum of distinct bits below 256.
unsafe impl Lanes for Neon {
    const WIDTH: usize = 8;
    type Vector = Vector;

    #[inline(always)]
    fn run<R>(self, work: impl Routine<R>) -> R {
        // SAFETY: `detect` made `self` only after it found NEON.
        unsafe { work.neon() }
    }

    register_methods! {
        fn splat(self, value: u32) -> Vector { [vdupq_n_u32(value); 2] }
        fn and(self, a: Vector, b: Vector) -> Vector { twice!(vandq_u32, a, b) }
        fn or(self, a: Vector, b: Vector) -> Vector { twice!(vorrq_u32, a, b) }
        fn without(self, a: Vector, b: Vector) -> Vector { twice!(vbicq_u32, a, b) }
        fn sub(self, a: Vector, b: Vector) -> Vector { twice!(vsubq_u32, a, b) }
        fn shift_left(self, a: Vector) -> Vector { twice!(vshlq_n_u32::<1>, a) }
        fn shift_right(self, a: Vector) -> Vector { twice!(vshrq_n_u32::<1>, a) }
        fn zero_lanes(self, a: Vector) -> u32 {
            let [low, high] = twice!(vreinterpretq_u16_u32, twice!(vceqzq_u32, a));
            let bits = transmute::<[u16; 8], uint16x8_t>([1, 2, 4, 8, 16, 32, 64, 128]);
            vaddvq_u16(vandq_u16(vuzp1q_u16(low, high), bits)).into()
        }
        fn shift_left_by(self, a: Vector, places: Vector) -> Vector {
            twice!(vshlq_u32, a, twice!(vreinterpretq_s32_u32, places))
        }
        fn shift_right_by(self, a: Vector, places: Vector) -> Vector {
            twice!(vshlq_u32, a, twice!(vnegq_s32, twice!(vreinterpretq_s32_u32, places)))
        }
        fn selection(self, keep: u32) -> Vector {
            transmute::<[u32; 8], Vector>(COMPRESS[keep as usize & 255])
        }
        fn select(self, a: Vector, selection: Vector) -> Vector {
            transmute::<Bytes, Vector>(self.shuffle_bytes(a, transmute::<Vector, Bytes>(selection)))
        }
    }
}

impl Slices for Neon {
    type Widest = Self;
    type Planes = [u8; 32];
    /// All first words, then all second words; and so for `Words` and `Counts`.
    type Picks = Bytes;
    type Words = Bytes;
    type Counts = Bytes;
    type Switches = Bytes;
    type Totals = [uint16x8_t; 2];

    #[inline(always)]
    fn widest(self) -> Self {
        self
    }

    #[inline(always)]
    fn swap(self, [first, second]: Bytes) -> Bytes {
        [second, first]
    }

    register_methods! {
        fn clear_bits<const REVERSED: bool>(self, a: Vector) -> [u8; 32] {
            let reversed = twice!(vrev32q_u8, twice!(vrbitq_u8, transmute::<Vector, Bytes>(a)));
            let a = if REVERSED { transmute::<Bytes, Vector>(reversed) } else { a };
            let [low, high] = self.shuffle_bytes(a, transmute::<[u8; 32], Bytes>(GROUP_BYTES));
            let words = [self.transpose_bits(low), self.transpose_bits(high)];
            transmute::<Bytes, [u8; 32]>(twice!(vmvnq_u8, words))
        }
        fn picks(self, places: [[u8; 2]; COUNTERS]) -> Bytes {
            transmute::<[[u8; 16]; 2], Bytes>([0, 1].map(|word| places.map(|both| both[word])))
        }
        fn pick(self, sliced: &Sliced<[u8; 32]>, windows: &[Window; 2], picks: Bytes) -> Bytes {
            let a = transmute::<[u8; 16], uint8x16_t>(sliced.words(0, 0, windows[0]));
            let b = transmute::<[u8; 16], uint8x16_t>(sliced.words(1, 0, windows[1]));
            twice!(vqtbl1q_u8, [vandq_u8(a, b); 2], picks)
        }
        fn count_common(self, a: Bytes, b: Bytes) -> Bytes { twice!(vcntq_u8, twice!(vandq_u8, a, b)) }
        fn add_counts(self, a: Bytes, b: Bytes) -> Bytes { twice!(vaddq_u8, a, b) }
        fn switches(self, on: u32) -> Bytes { transmute::<[[u8; 16]; 2], Bytes>(mask_per_word(on)) }
        fn zero_totals(self) -> [uint16x8_t; 2] { [vdupq_n_u16(0); 2] }
        fn accumulate(self, to: [uint16x8_t; 2], counts: Bytes, on: Bytes) -> [uint16x8_t; 2] {
            let [first, second] = twice!(vandq_u8, counts, on);
            let both = vaddq_u8(first, second);
            twice!(vqaddq_u16, to, [vmovl_u8(vget_low_u8(both)), vmovl_high_u8(both)])
        }
        fn transpose(self, totals: &[[uint16x8_t; 2]; COUNTERS]) -> [[u16; COUNTERS]; COUNTERS] {
            // Three perfect shuffles transpose each 8 by 8 quarter.
            let mut result = [self.zero_totals(); COUNTERS];
            for (down, across) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let mut rows: [uint16x8_t; 8] = std::array::from_fn(|i| totals[8 * down + i][across]);
                for _ in 0..3 {
                    let before = rows;
                    for i in 0..4 {
                        rows[2 * i] = vzip1q_u16(before[i], before[i + 4]);
                        rows[2 * i + 1] = vzip2q_u16(before[i], before[i + 4]);
                    }
                }
                for (i, row) in rows.into_iter().enumerate() {
                    result[8 * across + i][down] = row;
                }
            }
            transmute::<[[uint16x8_t; 2]; COUNTERS], [[u16; COUNTERS]; COUNTERS]>(result)
        }
    }
}
