//! Which terms of the sum the board's symmetries leave, and for how many terms each one stands.
//!
//! The symmetries move the four sets Ce, Co, Re and Ro into each other's places, so it is enough to
//! keep the terms in which no set outranks Ce. Any ranking would do. Ranking the sets star by star,
//! fullest first, lets most Ce work with full stars only.

use std::convert::identity;

use super::stars::{cut_into_stars, first_sets};
use crate::split::job::RowWeights;
use crate::split::layout::PerColour;
use crate::split::plans::bound::can_share_a_colour;
use crate::split::sets::{Lines, Set};
use crate::split::star::{Star, sets_of};

/// The terms in which black has a given number of queens on even columns.
#[derive(Clone, Copy)]
pub struct Class {
    n: usize,
    even: Lines,
    odd: Lines,
    on_even: usize,
}

/// Why two sets of a class can have one rank.
#[derive(Clone, Copy, PartialEq)]
enum Twins {
    /// On an even board a mirror swaps the colours, and the class makes black the larger one.
    None,
    /// If the colours are of one size, a set ties with its complement instead.
    Complements,
    /// On an odd board a set of even lines ties with its mirror image, and odd lines have no rank.
    Mirrors,
}

impl Class {
    /// The classes that symmetry leaves, less those that can hold no solution.
    pub fn all(n: usize, even: Lines, odd: Lines) -> impl Iterator<Item = Self> {
        let fewest = if n.is_multiple_of(2) { even.count().div_ceil(2) } else { 1 };
        let classes = (fewest..=even.count()).map(move |on_even| Self { n, even, odd, on_even });
        classes.filter(move |class| can_share_a_colour(n, class.larger_colour()))
    }

    /// How many queens the colour with more of them has.
    pub(super) fn larger_colour(&self) -> usize {
        let black = self.on_even + self.on_odd();
        black.max(self.n - black)
    }

    pub fn on_odd(&self) -> usize {
        self.on_even - self.n % 2
    }

    fn twins(&self) -> Twins {
        match (self.n % 2, 2 * self.on_even == self.even.count()) {
            (0, true) if self.n > 0 => Twins::Complements,
            (0, _) => Twins::None,
            _ => Twins::Mirrors,
        }
    }

    /// For each rank of Ce in turn, how many Re and how many Ro go with it.
    pub(super) fn row_sets(&self) -> Vec<PerColour<usize>> {
        let sets = self.even.sets_of_size(self.on_even);
        let both = |sets| PerColour { black: sets, white: sets };
        match self.twins() {
            Twins::None => (1..=sets.len()).map(both).collect(),
            Twins::Complements => (1..=sets.len() / 2).map(|ranks| both(2 * ranks)).collect(),
            Twins::Mirrors => {
                let ranks = sets.iter().filter(|&&set| set <= self.even.mirror(set)).count();
                let all_ro = self.odd.sets_of_size(self.on_odd()).len();
                (1..=ranks).map(|ranks| PerColour { black: all_ro, white: ranks }).collect()
            }
        }
    }

    pub(super) fn ranking(self) -> Ranking {
        let (even, odd) = (&self.even, &self.odd);
        let black_stars = || cut_into_stars(&odd.sets_of_size(self.on_odd()), odd.all(), identity);
        let (white, black, by_rank) = match self.twins() {
            Twins::None => {
                let black = black_stars();
                let by_rank = sets_of(&black).collect();
                (None, Some(black), by_rank)
            }
            // A star's complements make a poor star, so no ranking fills both.
            Twins::Complements => {
                let mut sets = even.sets_of_size(self.on_even);
                sets.truncate(sets.len() / 2);
                (None, None, sets)
            }
            Twins::Mirrors => {
                let family = even.sets_of_size(even.count() - self.on_even);
                let white = cut_into_stars(&family, even.all(), |set| even.mirror(set));
                let by_rank = sets_of(&white).map(|set| even.all() ^ set).collect();
                (Some(white), Some(black_stars()), by_rank)
            }
        };
        let mut ranks = vec![u16::MAX; even.all().index() + 1];
        for (rank, &set) in (0..).zip(&by_rank) {
            ranks[set.index()] = rank;
            if self.twins() == Twins::Complements {
                ranks[(even.all() ^ set).index()] = rank;
            }
        }
        Ranking { class: self, by_rank, ranks, white, black }
    }
}

pub struct Ranking {
    class: Class,
    /// One set of each rank.
    by_rank: Vec<Set>,
    /// The rank of each set. On an even board the mirror turns odd lines into the same bits of even
    /// lines, so this serves both parities.
    ranks: Vec<u16>,
    /// A colour's stars for the highest Ce, if those of any other Ce are a beginning of them.
    white: Option<Vec<Star>>,
    black: Option<Vec<Star>>,
}

impl Ranking {
    pub(super) fn set(&self, rank: usize) -> Set {
        self.by_rank[rank]
    }

    fn rank(&self, set: Set) -> u16 {
        self.ranks[set.index()]
    }

    /// Each colour's rows on the odd columns, for a Ce that goes with this many `sets` of them.
    pub(super) fn stars(&self, ce: Set, sets: PerColour<usize>) -> PerColour<Vec<Star>> {
        let all = self.class.even.all();
        let cut_anew = || {
            let kept = all.and_all_below().filter(|&set| self.rank(set ^ all) <= self.rank(ce));
            cut_into_stars(&kept.collect::<Vec<Set>>(), all, identity)
        };
        let white =
            self.white.as_ref().map_or_else(cut_anew, |stars| first_sets(stars, sets.white));
        // Without stars of its own, black has the same sets as white.
        let black = self
            .black
            .as_ref()
            .map_or_else(|| white.clone(), |stars| first_sets(stars, sets.black));
        PerColour { black, white }
    }

    /// On an even board the weight is 4, halved if Re or Ro has the rank of Ce. On an odd board it
    /// is 8, halved if Ce is its own mirror image, again if Re is, and again if Re is Ce.
    pub(super) fn row_weights(&self, ce: Set) -> RowWeights {
        let Class { n, even, .. } = self.class;
        let sets = || even.all().and_all_below().filter(|&set| self.rank(set) <= self.rank(ce));
        let (untied, of_ro, of_re): (u32, Vec<_>, Vec<_>) = match n {
            0 => (1, Vec::new(), Vec::new()),
            _ if n % 2 == 0 => {
                let tied = || sets().filter(|&set| self.rank(set) == self.rank(ce));
                (4, tied().map(|ro| (ro, 1)).collect(), tied().map(|re| (re, 1)).collect())
            }
            _ => {
                let ties = |re| (re, u8::from(re == even.mirror(re)) | u8::from(re == ce) << 1);
                let of_re = sets().map(ties).filter(|&(_, ties)| ties != 0).collect();
                (8 >> u32::from(ce == even.mirror(ce)), Vec::new(), of_re)
            }
        };
        let white = of_re.into_iter().rev().map(|(re, ties)| (even.all() ^ re, ties)).collect();
        RowWeights { untied, ties: PerColour { black: of_ro, white } }
    }

    /// On an even board, a Co has the weight 2 if it ranks below Ce, and 1 if it has the same rank.
    /// On an odd board, every Co has the weight 1.
    pub(super) fn columns(&self, ce: Set) -> Vec<(Set, u32)> {
        let weight = |co| match self.class.twins() {
            Twins::Mirrors => 1,
            _ => {
                u32::from(self.rank(co) < self.rank(ce)) + u32::from(self.rank(co) <= self.rank(ce))
            }
        };
        let sets = self.class.odd.sets_of_size(self.class.on_odd()).into_iter();
        sets.map(|co| (co, weight(co))).filter(|&(_, weight)| weight > 0).collect()
    }
}
