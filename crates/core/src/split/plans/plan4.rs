//! Plan 4 of the colour split, for the solutions that a half turn leaves unchanged. It counts them
//! on the [folded](crate::split::fold) board.
//!
//! A unit is one Ce, a run of Re, a run of Ro, and every Co.

use std::convert::identity;

use super::bound::can_share_a_colour;
use super::grid::Grids;
use super::plan1::stars::{choose_paths, cut_into_stars, first_sets};
use crate::Units;
use crate::split::job::{Job, RowWeights, SplitPlan};
use crate::split::layout::{Fold, Layout, PerColour};
use crate::split::seam::Seams;
use crate::split::sets::Set;
use crate::split::star::{Star, sets_of};

pub struct Plan4 {
    layout: Layout,
    classes: Vec<Class>,
    grids: Grids,
}

/// The terms in which Re and Ro have given sizes.
struct Class {
    /// Black's queens on the table columns.
    in_co: usize,
    stars: PerColour<Vec<Star>>,
}

impl Plan4 {
    pub fn new(n: usize) -> Self {
        let layout = Layout::folded(n);
        let (mut classes, mut grids) = (Vec::new(), Grids::default());
        for in_re in 0..=layout.even_rows.count() {
            for in_ro in 0..=layout.odd_rows.count() {
                let Some(class) = Class::new(&layout, in_re, in_ro) else { continue };
                let sets = class.stars.as_ref().map(|stars| sets_of(stars).count());
                if layout.fold == Fold::Even {
                    grids.push(classes.len(), 0, sets, if n <= 40 { 32 } else { 16 });
                } else {
                    // Transposing swaps Re and Ce, so Re need not outrank Ce.
                    for rank in 0..sets.white {
                        grids.push(classes.len(), rank, PerColour { white: rank + 1, ..sets }, 64);
                    }
                }
                classes.push(class);
            }
        }
        Self { layout, classes, grids }
    }
}

impl Class {
    /// Returns `None` if the class has no solution, or if symmetry leaves it to another.
    fn new(layout: &Layout, in_re: usize, in_ro: usize) -> Option<Self> {
        let (n, even, odd) = (layout.n, &layout.even_rows, &layout.odd_rows);
        let of_white = (even.count() - in_re, odd.count() - in_ro);
        let is_kept = match layout.fold {
            // Swapping the colours changes no term.
            Fold::Even => (in_re, in_ro) >= of_white,
            // White's odd rows fill the even columns that black leaves.
            _ => of_white.1 == of_white.0,
        };
        let black_queens = 2 * (in_re + in_ro) + n % 2;
        if !is_kept || !can_share_a_colour(n, black_queens.max(n - black_queens)) {
            return None;
        }
        let mut all_ro = odd.sets_of_size(in_ro);
        if layout.fold == Fold::Even && (in_re, in_ro) == of_white && n > 0 {
            all_ro.retain(|ro| ro.has(odd.count() - 1));
        }
        let stars = PerColour {
            black: cut_into_stars(&all_ro, odd.all(), identity),
            white: cut_into_stars(&even.sets_of_size(of_white.0), even.all(), identity),
        };
        Some(Self { in_co: if layout.fold == Fold::Even { in_re + in_ro } else { in_ro }, stars })
    }
}

impl SplitPlan for Plan4 {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn job(&self, unit: u64) -> Job {
        let (layout, grid) = (&self.layout, self.grids.holding(unit));
        let class = &self.classes[grid.class];
        // On an odd board, white's sets are ranked star by star, and a Ce has the rank of its
        // complement. The empty board's only term is its own image too.
        let tied = sets_of(&class.stars.white)
            .nth(grid.rank)
            .filter(|_| layout.fold == Fold::Odd || layout.n == 0);
        let runs = class.stars.as_ref().zip(grid.cuts).map(|(stars, cut)| {
            let mut stars = first_sets(stars, cut.sets);
            choose_paths(&mut stars);
            cut.runs_of_stars(stars)
        });
        let ties = PerColour { black: Vec::new(), white: Vec::from_iter(tied.map(|set| (set, 1))) };
        Job {
            ce: tied.map_or(Set::EMPTY, |set| layout.even_rows.all() ^ set),
            units: grid.units.clone(),
            runs,
            columns: layout
                .table_columns
                .sets_of_size(class.in_co)
                .iter()
                .map(|&co| (co, 1))
                .collect(),
            row_weights: RowWeights { untied: 2, ties },
            seams: Seams::NONE,
        }
    }
}

impl Units for Plan4 {
    fn units(&self) -> u64 {
        self.grids.units()
    }

    fn work(&self, unit: u64) -> f64 {
        self.grids.work(unit)
    }

    fn total_work(&self) -> f64 {
        self.grids.total_work()
    }
}
