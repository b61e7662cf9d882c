//! The vector operations that the kernels are written in, once per instruction set.
//!
//! A value of a type that implements these traits proves that the CPU has its instructions.

#[cfg(target_arch = "x86_64")]
pub mod avx2;
#[cfg(target_arch = "x86_64")]
pub mod avx512;
#[cfg(target_arch = "x86_64")]
pub mod avx512_narrow;
mod features;
mod kernel;
pub mod names;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
pub mod neon;
pub mod portable;
#[cfg(test)]
mod tests;

pub use features::Routine;
pub use kernel::{Instructions, Kernel, KernelUnavailable, name_missing_kernels};

/// Vectors of 32-bit lanes.
///
/// # Safety
/// Code that uses this trait reads and writes vectors through pointers to integers, and moves such
/// pointers by the number of lanes in a mask. So `Vector` must have the size of `[u32; WIDTH]`, at
/// least its alignment, and no invalid values. And `zero_lanes` and `nonzero_lanes` must set no bit
/// from `WIDTH` up.
pub unsafe trait Lanes: Copy + Send + Sync + 'static {
    /// Lanes in a vector.
    const WIDTH: usize;
    type Vector: Copy;

    /// Runs `work` with the instruction set enabled. Call it through [`enabled!`].
    fn run<R>(self, work: impl Routine<R>) -> R;

    /// The first `WIDTH` of `from`.
    #[inline(always)]
    fn load(self, from: &[u32]) -> Self::Vector {
        // SAFETY: a vector is `WIDTH` integers, and the slice is cut to that many.
        unsafe { from[..Self::WIDTH].as_ptr().cast::<Self::Vector>().read_unaligned() }
    }

    /// Overwrites the first `WIDTH` of `to`.
    #[inline(always)]
    fn store(self, a: Self::Vector, to: &mut [u32]) {
        // SAFETY: a vector is `WIDTH` integers, and the slice is cut to that many.
        unsafe { to[..Self::WIDTH].as_mut_ptr().cast::<Self::Vector>().write_unaligned(a) }
    }

    #[inline(always)]
    fn lanes_mut(vectors: &mut [Self::Vector]) -> &mut [u32] {
        const { assert!(size_of::<Self::Vector>() == 4 * Self::WIDTH) };
        // SAFETY: a vector is `WIDTH` integers, aligned at least as they are.
        unsafe {
            std::slice::from_raw_parts_mut(vectors.as_mut_ptr().cast(), vectors.len() * Self::WIDTH)
        }
    }

    fn splat(self, value: u32) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `a & !b`
    fn without(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Wraps around.
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn shift_left(self, a: Self::Vector) -> Self::Vector;
    fn shift_right(self, a: Self::Vector) -> Self::Vector;
    /// Shifts each lane of `a` by its lane of `places`, which is below 32.
    fn shift_left_by(self, a: Self::Vector, places: Self::Vector) -> Self::Vector;
    fn shift_right_by(self, a: Self::Vector, places: Self::Vector) -> Self::Vector;
    /// Bit i is set if lane i is zero.
    fn zero_lanes(self, a: Self::Vector) -> u32;
    /// Bit i is set if lane i is not zero.
    #[inline(always)]
    fn nonzero_lanes(self, a: Self::Vector) -> u32 {
        self.zero_lanes(a) ^ ((1 << Self::WIDTH) - 1)
    }
    /// Moves the lanes named by the bits of `keep` to the front, in order. The rest is junk.
    #[inline(always)]
    fn compress(self, a: Self::Vector, keep: u32) -> Self::Vector {
        self.select(a, self.selection(keep))
    }
    /// The first half of [`Self::compress`], which several vectors can share.
    fn selection(self, keep: u32) -> Self::Vector;
    /// The second half.
    fn select(self, a: Self::Vector, selection: Self::Vector) -> Self::Vector;
}

/// Counters that [`Slices`] works on at once.
pub const COUNTERS: usize = 16;

/// The planes of a vector of nodes, 32 words for each of their two masks. A [`Window`] may reach past
/// either end of its planes, so there is a margin on each side. What it sees there is junk.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Sliced<P> {
    before: P,
    pub planes: [P; 2],
    after: P,
}

impl<P: Copy> Sliced<P> {
    pub fn blank(any: P) -> Self {
        Self { before: any, planes: [any; 2], after: any }
    }

    /// A window on the words of type `T` that start `offset` bytes into one of the planes.
    ///
    /// # Safety
    /// `P` and `T` must be made of integers alone, and 32 words must follow `offset` within `P`.
    #[inline(always)]
    unsafe fn words<T: Copy>(&self, plane: usize, offset: usize, window: Window) -> [T; 16] {
        let start = (1 + (plane & 1)) * size_of::<P>() + offset;
        // SAFETY: a window reaches at most 16 words past its 32, and each margin has 32 or more. A
        // check here costs a tenth of the counting loop's instructions.
        unsafe {
            let words = std::ptr::from_ref(self).byte_add(start).cast::<T>();
            words.offset(window.0.into()).cast::<[T; 16]>().read()
        }
    }
}

/// Sixteen neighbouring words.
#[derive(Clone, Copy)]
pub struct Window(i8);

impl Window {
    pub fn starting_at(word: isize) -> Self {
        assert!((-16..=32).contains(&word));
        Self(word as i8)
    }
}

/// Bit-sliced counting: a *word* holds one bit from each lane of a [`Lanes::Vector`].
pub trait Slices: Lanes {
    /// The widest vectors that the same CPU has, for work in which every lane is used.
    type Widest: Lanes;
    /// 32 words.
    type Planes: Copy;
    /// For each counter, two places in a window of 16 words.
    type Picks: Copy;
    /// For each counter, two words.
    type Words: Copy;
    /// For each counter, two numbers up to 127.
    type Counts: Copy;
    /// For each counter, whether each of its two counts is on.
    type Switches: Copy;
    /// The counters. They saturate, at `u16::MAX` or later.
    type Totals: Copy;

    fn widest(self) -> Self::Widest;
    /// Word k has a bit set for each lane in which bit k is clear; or bit 31 - k, if `REVERSED`.
    fn clear_bits<const REVERSED: bool>(self, a: Self::Vector) -> Self::Planes;
    /// Each place must be below 16.
    fn picks(self, places: [[u8; 2]; COUNTERS]) -> Self::Picks;
    /// ANDs a window on one set of planes with a window on the other, and picks from the result.
    fn pick(
        self,
        sliced: &Sliced<Self::Planes>,
        windows: &[Window; 2],
        picks: Self::Picks,
    ) -> Self::Words;
    /// Exchanges the two words of each counter.
    fn swap(self, a: Self::Words) -> Self::Words;
    /// The number of bits that each word of `a` has in common with its word of `b`.
    fn count_common(self, a: Self::Words, b: Self::Words) -> Self::Counts;
    fn add_counts(self, a: Self::Counts, b: Self::Counts) -> Self::Counts;
    /// Bits 2i and 2i + 1 of `on` are for the two counts of counter i.
    fn switches(self, on: u32) -> Self::Switches;
    fn zero_totals(self) -> Self::Totals;
    /// Adds to each counter those of its two counts that are on.
    fn accumulate(self, to: Self::Totals, counts: Self::Counts, on: Self::Switches)
    -> Self::Totals;
    /// `result[i][k]` is counter i of `totals[k]`, capped at `u16::MAX`.
    fn transpose(self, totals: &[Self::Totals; COUNTERS]) -> [[u16; COUNTERS]; COUNTERS];
}

/// Byte i is bit i of `bits`.
#[inline(always)]
fn byte_per_bit(bits: u8) -> [u8; 8] {
    let alone = (u64::from(bits) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
    ((alone + 0x7f7f_7f7f_7f7f_7f7f) >> 7 & 0x0101_0101_0101_0101).to_le_bytes()
}

/// Switches as bytes of all ones or all zeros: those of the first words, then those of the second.
#[inline(always)]
fn mask_per_word(on: u32) -> [[u8; COUNTERS]; 2] {
    let bytes = on.to_le_bytes().map(byte_per_bit);
    [0, 1].map(|word| std::array::from_fn(|i| bytes.as_flattened()[2 * i + word].wrapping_neg()))
}

/// Exchanging the bits under each mask with those so far above them transposes 8 by 8 bits.
const TRANSPOSE_STEPS: [(u32, u64); 3] =
    [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)];

#[repr(align(32))]
struct Shuffles([[u32; 8]; 256]);

/// For each set of up to 8 lanes, its members in order: the shuffle that compresses them.
static MEMBERS: Shuffles = {
    let mut table = [[0; 8]; 256];
    let mut set = 0;
    while set < 256 {
        let (mut rest, mut place) = (set, 0);
        while rest != 0 {
            table[set][place] = usize::trailing_zeros(rest);
            rest &= rest - 1;
            place += 1;
        }
        set += 1;
    }
    Shuffles(table)
};

/// Implements methods that are nothing but register instructions, for a type that proves them.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! register_methods {
    ($(
        $visibility:vis fn $name:ident $(<const $constant:ident: bool>)? ($proof:ident $(, $argument:ident: $type:ty)* $(,)?) -> $result:ty $body:block
    )*) => {$(
        #[inline(always)]
        $visibility fn $name $(<const $constant: bool>)? ($proof, $($argument: $type),*) -> $result {
            // SAFETY: `self` proves that the CPU has the instructions. The body follows no raw
            // pointer but by `Sliced::words` on its own planes, and transmutes only between vectors
            // and arrays of integers.
            unsafe { $body }
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use register_methods;
