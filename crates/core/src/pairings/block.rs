//! Counts the disjoint pairs between one block of masks and any number of others.
//!
//! The block is transposed into *planes*: a plane has a bit for each mask, which says whether that
//! mask has one diagonal. Another mask clashes with the OR of the planes of its own diagonals. Those
//! ORs are tabulated for each byte of a mask, so that a few lookups meet the whole block.

use queencount_simd::{Lanes, enabled};

use crate::bits;

/// The diagonals of an inner pairing fit this many bytes on the largest board.
pub(super) const BYTES: usize = 7;
/// Vectors in a plane. They share the cost of each lookup.
const VECTORS: usize = 2;

type Plane<V> = [<V as Lanes>::Vector; VECTORS];
/// For each value of one byte, the masks of the block that clash with it. The spare entries keep the
/// tables from competing for the same sets of the cache.
type Table<V> = [Plane<V>; 256 + 9];

pub(super) struct Block<V: Lanes> {
    tables: Box<[Table<V>; BYTES]>,
}

impl<V: Lanes> Block<V> {
    pub(super) const MASKS: usize = 32 * V::WIDTH * VECTORS;

    pub(super) fn new(v: V) -> Self {
        Self { tables: Box::new([[[v.splat(0); VECTORS]; _]; BYTES]) }
    }

    /// Each list is given as its low words and its high words. `block` has at most [`Self::MASKS`].
    pub(super) fn count_disjoint(&mut self, v: V, block: [&[u32]; 2], others: [&[u32]; 2]) -> u64 {
        let tables = &mut *self.tables;
        enabled!(v, {
            for (word, tables) in tables.chunks_mut(4).enumerate() {
                let used = others[word].iter().fold(0, |all, mask| all | mask);
                let planes = planes_of(v, block[word]);
                for (byte, table) in tables.iter_mut().enumerate() {
                    tabulate(v, table, &planes[8 * byte..], used.to_le_bytes()[byte]);
                }
            }
            // With a sum for each quadword of a vector, the compiler keeps the sums in one.
            let mut clashes = [0; 8];
            for (low, high) in others[0].iter().zip(others[1]) {
                let mut clashing = [v.splat(0); VECTORS];
                for (byte, table) in tables.iter().enumerate() {
                    let value = [low, high][byte / 4].to_le_bytes()[byte % 4];
                    for (all, &plane) in clashing.iter_mut().zip(&table[usize::from(value)]) {
                        *all = v.or(*all, plane);
                    }
                }
                for (i, two) in V::lanes_mut(&mut clashing).chunks_exact(2).enumerate() {
                    let quadword = u64::from(two[1]) << 32 | u64::from(two[0]);
                    clashes[i % (V::WIDTH / 2)] += u64::from(quadword.count_ones());
                }
            }
            block[0].len() as u64 * others[0].len() as u64 - clashes.iter().sum::<u64>()
        })
    }
}

/// Fills in the entries for the subsets of `used`. The first entry stays empty.
#[inline(always)]
fn tabulate<V: Lanes>(v: V, table: &mut Table<V>, planes: &[Plane<V>], used: u8) {
    for bit in bits(used.into()) {
        let (plane, lower, mut subset) = (planes[bit], used & ((1 << bit) - 1), 0_u8);
        loop {
            let mut entry = table[usize::from(subset)];
            for (all, plane) in entry.iter_mut().zip(plane) {
                *all = v.or(*all, plane);
            }
            table[usize::from(subset | 1 << bit)] = entry;
            subset = subset.wrapping_sub(lower) & lower;
            if subset == 0 {
                break;
            }
        }
    }
}

/// Empty masks, which clash with nothing, fill up a short block.
#[inline(always)]
fn planes_of<V: Lanes>(v: V, words: &[u32]) -> [Plane<V>; 32] {
    let mut planes = [[v.splat(0); VECTORS]; 32];
    V::lanes_mut(planes.as_flattened_mut())[..words.len()].copy_from_slice(words);
    // These steps transpose the 32 by 32 bits in each lane.
    for (distance, low) in
        [(16, 0x0000_ffff), (8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)]
    {
        let (places, low) = (v.splat(distance as u32), v.splat(low));
        for group in planes.as_flattened_mut().chunks_exact_mut(2 * distance * VECTORS) {
            let (upper, lower) = group.split_at_mut(distance * VECTORS);
            for (a, b) in upper.iter_mut().zip(lower) {
                (*a, *b) = (
                    v.or(v.and(*a, low), v.shift_left_by(v.and(*b, low), places)),
                    v.or(v.and(v.shift_right_by(*a, places), low), v.without(*b, low)),
                );
            }
        }
    }
    planes
}
