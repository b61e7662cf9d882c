//! Which terms the symmetries and the seams leave, and for how many terms each one stands.
//!
//! As in plan 1, only those terms are kept in which no set outranks Ce. The seam in the columns then
//! halves the sets Ce, and the seam in the rows halves the sets Ro.

use std::cmp::Reverse;
use std::convert::identity;
use std::sync::OnceLock;

use super::ring::{Ranked, Ring};
use crate::split::job::RowWeights;
use crate::split::layout::{Layout, PerColour};
use crate::split::plans::plan1::stars::cut_into_stars;
use crate::split::seam::SEAM;
use crate::split::sets::Set;
use crate::split::star::Star;

/// The terms in which black has a given number of queens on even columns. White has no fewer.
pub(super) struct Class {
    even: Ring,
    odd: Ring,
    all_ce: Vec<Ranked>,
    /// For each rank. They are cut when a unit first needs them, since that takes up to a second.
    stars: Vec<OnceLock<PerColour<Vec<Star>>>>,
}

impl Class {
    pub(super) fn new(layout: &Layout, on_even: usize) -> Self {
        let [even, odd] = [layout.even_rows, layout.odd_rows].map(|it| Ring::new(it, on_even));
        // If the colours are of one size, a Ce stands for its complement too.
        let left_to_white = if 2 * on_even == even.lines.count() { SEAM } else { Set::EMPTY };
        let is_kept =
            |ce: &Ranked| ce.set <= even.twin(ce.set) && (ce.set & left_to_white).is_empty();
        let all_ce = even.all().iter().copied().filter(is_kept).collect();
        let ranks = even.all().last().map_or(0, |last| usize::from(last.rank) + 1);
        Self { even, odd, all_ce, stars: vec![OnceLock::new(); ranks] }
    }

    pub(super) fn ce(&self, place: usize) -> Ranked {
        self.all_ce[place]
    }

    /// A Ce that is its own twin has no other to be joined to.
    pub(super) fn has_seam(&self, ce: Set) -> bool {
        self.even.twin(ce) != ce
    }

    /// For each Ce in turn, how many Ro and how many Re go with it.
    pub(super) fn row_sets(&self) -> impl Iterator<Item = PerColour<usize>> {
        let lesser_twins = self.odd.all().iter().filter(|ro| ro.set <= self.odd.twin(ro.set));
        let ranks: Vec<u16> = lesser_twins.map(|ro| ro.rank).collect();
        self.all_ce.iter().map(move |ce| PerColour {
            black: ranks.partition_point(|&rank| rank <= ce.rank),
            white: self.even.up_to(ce.rank).len(),
        })
    }

    /// Each colour's rows on the odd columns, for a Ce of this rank.
    pub(super) fn stars(&self, rank: u16) -> &PerColour<Vec<Star>> {
        self.stars[usize::from(rank)].get_or_init(|| self.cut_stars(rank))
    }

    fn cut_stars(&self, rank: u16) -> PerColour<Vec<Star>> {
        let all = self.even.lines.all();
        let all_ro: Vec<Set> = self.odd.up_to(rank).iter().map(|ro| ro.set).collect();
        let black = cut_into_stars(&all_ro, all, |ro| self.odd.twin(ro));

        // A seam can be a shared row of a star, but not one of its last two.
        let white_stars = |seam: Set| {
            let sets = self.even.up_to(rank).iter().map(|re| all ^ re.set);
            let sets: Vec<Set> = sets.filter(|it| *it & SEAM == seam).map(|it| it ^ seam).collect();
            cut_into_stars(&sets, all, identity).into_iter().map(move |mut star| {
                star.shared = star.shared | seam;
                star.sets.iter_mut().for_each(|set| *set = *set | seam);
                star
            })
        };
        let white = white_stars(Set::EMPTY).chain(white_stars(SEAM)).collect();
        PerColour { black, white }.map(with_paths)
    }

    /// The weight is 4. It is halved if Re or Ro has the rank of Ce, and again if Ro is its own twin.
    pub(super) fn row_weights(&self, rank: u16) -> RowWeights {
        let Self { even, odd, .. } = self;
        let ties_in_rank = |it: &Ranked| u8::from(it.rank == rank);
        let of_ro =
            |ro: &Ranked| (ro.set, ties_in_rank(ro) | u8::from(ro.set == odd.twin(ro.set)) << 1);
        let of_re = |re: &Ranked| (even.lines.all() ^ re.set, ties_in_rank(re));
        let all = PerColour {
            black: odd.up_to(rank).iter().map(of_ro).collect(),
            white: even.up_to(rank).iter().map(of_re).collect(),
        };
        let ties = all.map(|mut sets: Vec<(Set, u8)>| {
            sets.retain(|&(_, ties)| ties != 0);
            sets.sort_unstable();
            sets
        });
        RowWeights { untied: 4, ties }
    }

    /// A Co has the weight 2 if it ranks below Ce, and 1 if it has the same rank.
    pub(super) fn columns(&self, rank: u16) -> Vec<(Set, u32)> {
        let weighted = |co: &Ranked| (co.set, 1 + u32::from(co.rank < rank));
        let mut columns: Vec<(Set, u32)> = self.odd.up_to(rank).iter().map(weighted).collect();
        columns.sort_unstable();
        columns
    }
}

/// Paths run from the centre outwards. So the seam comes last, and its two rows share all the lists
/// before it. Stars whose paths begin alike end up next to each other.
fn with_paths(mut stars: Vec<Star>) -> Vec<Star> {
    for star in &mut stars {
        star.path = star.shared.members().collect();
        star.path.reverse();
    }
    stars.sort_by_key(|star| Reverse(star.shared));
    stars
}
