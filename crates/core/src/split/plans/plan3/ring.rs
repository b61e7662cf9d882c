//! Ranks the sets of one parity in a way that neither a seam nor a symmetry disturbs.
//!
//! A seam joins a set to its mirror image on the larger board, and the symmetries of the board itself
//! mirror about another axis. One after the other, these shift a set round and round. So the lines
//! of one parity are taken as a ring, and a rank is a *bracelet*: a set, with all that come of
//! turning the ring or flipping it over.

use crate::split::sets::{Lines, Set};

/// The sets of one size, among the lines of one parity.
pub(super) struct Ring {
    pub(super) lines: Lines,
    /// In order of rank, and then of value.
    ranked: Vec<Ranked>,
}

#[derive(Clone, Copy)]
pub(super) struct Ranked {
    pub(super) rank: u16,
    pub(super) set: Set,
}

impl Ring {
    pub(super) fn new(lines: Lines, size: usize) -> Self {
        let beads = |set: Set| set.members().map(|bit| 1 << (lines.line(bit) / 2)).sum();
        let keyed = |set| (bracelet(beads(set), lines.count()), set);
        let mut keyed: Vec<(u32, Set)> = lines.sets_of_size(size).into_iter().map(keyed).collect();
        keyed.sort_unstable();
        let mut ranked = Vec::new();
        for (bracelet, rank) in keyed.chunk_by(|a, b| a.0 == b.0).zip(0..) {
            ranked.extend(bracelet.iter().map(|&(_, set)| Ranked { rank, set }));
        }
        Self { lines, ranked }
    }

    pub(super) fn all(&self) -> &[Ranked] {
        &self.ranked
    }

    pub(super) fn up_to(&self, rank: u16) -> &[Ranked] {
        &self.ranked[..self.ranked.partition_point(|it| it.rank <= rank)]
    }

    /// The set that a seam joins to `set`: line 0 stays, and the others are mirrored.
    pub(super) fn twin(&self, set: Set) -> Set {
        // Mirror images are neighbouring bits. Line 0 is the lowest bit, and a centre line the top.
        let first = 1 - self.lines.parity();
        set.swap_neighbours(first, (self.lines.count() - first) / 2)
    }
}

/// The least number that `beads` become when their ring is turned or flipped. If they are half of
/// the ring, the colours are of one size, and so the other half counts as the same bracelet.
fn bracelet(beads: u32, ring: usize) -> u32 {
    let all = (1 << ring) - 1;
    let least_turn = |beads: u32| {
        (0..ring).map(|by| (beads << by | beads >> (ring - by)) & all).fold(all, u32::min)
    };
    let least = |beads: u32| least_turn(beads).min(least_turn(beads.reverse_bits() >> (32 - ring)));
    match 2 * beads.count_ones() as usize == ring {
        true => least(beads).min(least(beads ^ all)),
        false => least(beads),
    }
}
