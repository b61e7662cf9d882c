//! Which terms of the sum the board's symmetries leave, and for how many terms each one stands.
//!
//! The symmetries move the four sets Ce, Co, Re and Ro into each other's places, so it is enough to
//! keep the terms in which no set outranks Ce. Any ranking would do. Ranking the sets star by star,
//! fullest first, lets most Ce work with full stars only.

use std::convert::identity;

use super::sets::{Lines, Set};
use super::stars::{Star, cut_into_stars, first_sets, sets_of};

/// The terms in which black has a given number of queens on even columns.
#[derive(Clone, Copy)]
pub(super) struct Class {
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
    pub(super) fn all(n: usize, even: Lines, odd: Lines) -> impl Iterator<Item = Self> {
        let fewest = if n.is_multiple_of(2) { even.count().div_ceil(2) } else { 1 };
        let classes = (fewest..=even.count()).map(move |on_even| Self { n, even, odd, on_even });
        classes.filter(move |class| can_share_a_colour(n, class.larger_colour()))
    }

    /// How many queens the colour with more of them has.
    pub(super) fn larger_colour(&self) -> usize {
        let black = self.on_even + self.on_odd();
        black.max(self.n - black)
    }

    pub(super) fn on_odd(&self) -> usize {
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
    pub(super) fn row_sets(&self) -> Vec<[usize; 2]> {
        let sets = self.even.sets_of_size(self.on_even);
        match self.twins() {
            Twins::None => (1..=sets.len()).map(|ranks| [ranks; 2]).collect(),
            Twins::Complements => (1..=sets.len() / 2).map(|ranks| [2 * ranks; 2]).collect(),
            Twins::Mirrors => {
                let ranks = sets.iter().filter(|&&set| set <= self.even.mirror(set)).count();
                let all_ro = self.odd.sets_of_size(self.on_odd()).len();
                (1..=ranks).map(|ranks| [ranks, all_ro]).collect()
            }
        }
    }

    /// Up to a quarter of a second of work.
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
        let mut ranks = vec![u16::MAX; even.all() as usize + 1];
        for (rank, &set) in (0..).zip(&by_rank) {
            ranks[set as usize] = rank;
            if self.twins() == Twins::Complements {
                ranks[(even.all() ^ set) as usize] = rank;
            }
        }
        Ranking { class: self, by_rank, ranks, white, black }
    }
}

pub(super) struct Ranking {
    class: Class,
    /// One set of each rank.
    by_rank: Vec<Set>,
    /// By set. On an even board the mirror turns odd lines into the same bits of even lines, so
    /// this serves both.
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
        self.ranks[set as usize]
    }

    /// White's and black's rows on odd columns, for a Ce with so many Re and Ro.
    pub(super) fn stars(&self, ce: Set, [re, ro]: [usize; 2]) -> [Vec<Star>; 2] {
        let all = self.class.even.all();
        let cut_anew = |flip: Set| {
            let kept = (0..=all).filter(|&set| self.rank(set ^ flip) <= self.rank(ce));
            cut_into_stars(&kept.collect::<Vec<Set>>(), all, identity)
        };
        let white =
            self.white.as_ref().map_or_else(|| cut_anew(all), |stars| first_sets(stars, re));
        // Without stars of its own, black has the same sets as white.
        let black =
            self.black.as_ref().map_or_else(|| white.clone(), |stars| first_sets(stars, ro));
        [white, black]
    }

    /// A term stands for `row_weight * column_weight` terms. For kept Re and Ro only.
    pub(super) fn row_weight(&self, ce: Set, re: Set, ro: Set) -> u32 {
        let Class { n, even, .. } = &self.class;
        match n {
            0 => 1,
            n if n % 2 == 0 => {
                4 >> u32::from([re, ro].map(|set| self.rank(set)).contains(&self.rank(ce)))
            }
            _ => {
                let ties = [re == even.mirror(re), ce == even.mirror(ce), re == ce];
                8 >> ties.into_iter().filter(|&tie| tie).count()
            }
        }
    }

    /// 0, 1 or 2; see [`Self::row_weight`].
    pub(super) fn column_weight(&self, ce: Set, co: Set) -> u32 {
        if self.class.twins() == Twins::Mirrors {
            return 1;
        }
        u32::from(self.rank(co) < self.rank(ce)) + u32::from(self.rank(co) <= self.rank(ce))
    }
}

/// False only if so many queens cannot all stand on one colour.
///
/// Measured from the centre, (r + c)² + (r - c)² = 2r² + 2c² for each queen. Diagonals of one
/// colour are two apart, so the left side sums to at least 2(q³ - q)/3 over q queens. The right
/// side sums to at most what the q outermost lines give.
fn can_share_a_colour(n: usize, queens: usize) -> bool {
    let twice_the_distance = |rank: usize| n - 1 - rank / 2 * 2;
    let most: usize = (0..queens).map(|rank| twice_the_distance(rank).pow(2)).sum();
    2 * (queens.pow(3) - queens) <= 3 * most
}
