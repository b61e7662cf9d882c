//! Counts the ways to take a mask from each of two lists so that they have no bit in common.
//!
//! Masks that both have some diagonal need not meet, so long lists are divided by their most
//! contested diagonals. What is left of the longer list is then a *block*, which is transposed into
//! *planes*: a plane has a bit for each mask, which says whether that mask has one diagonal. A mask
//! of the other list meets the whole block at once, by ORing the planes of its own diagonals.

use queencount_simd::{Lanes, enabled};

use crate::bits;

/// Vectors in a plane. They share the cost of finding each diagonal of a mask.
const VECTORS: usize = 4;
/// About this many masks of a list stand for it in the choice of a diagonal.
const SAMPLE: usize = 128;

pub(super) fn count_disjoint<V: Lanes>(v: V, a: &mut [u64], b: &mut [u64]) -> u64 {
    let (long, short) = if a.len() > b.len() { (a, b) } else { (b, a) };
    let block = 32 * V::WIDTH * VECTORS;
    if long.len() > block && !short.is_empty() {
        let diagonal = most_contested(long, short);
        // Whole blocks waste no lanes. The masks that are cut off meet all of the other list.
        let with_it = move_to_front(long, |mask| mask & diagonal != 0) / block * block;
        let without_it = move_to_front(short, |mask| mask & diagonal == 0);
        if with_it > 0 && without_it < short.len() {
            let (with_it, rest) = long.split_at_mut(with_it);
            return count_disjoint(v, with_it, &mut short[..without_it])
                + count_disjoint(v, rest, short);
        }
    }
    long.chunks(block).map(|block| count_by_planes(v, block, short)).sum()
}

/// The bit that the most pairs of masks seem to have in common.
fn most_contested(a: &[u64], b: &[u64]) -> u64 {
    let [in_a, in_b] = [a, b].map(|masks| {
        let mut counts = [0_u32; 64];
        let sample = masks.iter().step_by(masks.len().div_ceil(SAMPLE));
        sample.for_each(|&mask| bits(mask).for_each(|bit| counts[bit] += 1));
        counts
    });
    1 << (0..64).max_by_key(|&bit| in_a[bit] * in_b[bit]).expect("there are bits")
}

/// Returns how many masks it moved.
fn move_to_front(masks: &mut [u64], is_wanted: impl Fn(u64) -> bool) -> usize {
    let mut moved = 0;
    for place in 0..masks.len() {
        // To swap every mask is faster than a branch that goes either way.
        let mask = masks[place];
        masks.swap(place, moved);
        moved += usize::from(is_wanted(mask));
    }
    moved
}

fn count_by_planes<V: Lanes>(v: V, block: &[u64], others: &[u64]) -> u64 {
    enabled!(v, {
        let planes = planes_of(v, block);
        let mut clashes = 0;
        for &mask in others {
            let mut clashing = [v.splat(0); VECTORS];
            for diagonal in bits(mask) {
                for (all, &plane) in clashing.iter_mut().zip(&planes[diagonal]) {
                    *all = v.or(*all, plane);
                }
            }
            for two in V::lanes_mut(&mut clashing).chunks_exact(2) {
                clashes += u64::from((u64::from(two[1]) << 32 | u64::from(two[0])).count_ones());
            }
        }
        block.len() as u64 * others.len() as u64 - clashes
    })
}

/// Empty masks, which clash with nothing, fill up a short block.
#[inline(always)]
fn planes_of<V: Lanes>(v: V, block: &[u64]) -> [[V::Vector; VECTORS]; 64] {
    let mut planes = [[v.splat(0); VECTORS]; 64];
    for (vector, masks) in block.chunks(32 * V::WIDTH).enumerate() {
        for (half, planes) in planes.chunks_exact_mut(32).enumerate() {
            let mut rows = [v.splat(0); 32];
            for (word, mask) in V::lanes_mut(&mut rows).iter_mut().zip(masks) {
                *word = (mask >> (32 * half)) as u32;
            }
            transpose(v, &mut rows);
            for (plane, row) in planes.iter_mut().zip(rows) {
                plane[vector] = row;
            }
        }
    }
    planes
}

/// Transposes the 32 by 32 bits in each lane.
#[inline(always)]
fn transpose<V: Lanes>(v: V, rows: &mut [V::Vector; 32]) {
    for (distance, low) in
        [(16, 0x0000_ffff), (8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)]
    {
        let (places, low) = (v.splat(distance as u32), v.splat(low));
        for group in rows.chunks_exact_mut(2 * distance) {
            let (upper, lower) = group.split_at_mut(distance);
            for (a, b) in upper.iter_mut().zip(lower) {
                (*a, *b) = (
                    v.or(v.and(*a, low), v.shift_left_by(v.and(*b, low), places)),
                    v.or(v.and(v.shift_right_by(*a, places), low), v.without(*b, low)),
                );
            }
        }
    }
}
