//! Which terms the symmetries of a board keep, and with which weights.
//!
//! A symmetry maps the solutions of one term onto those of another, its *image*. The Ce of the image
//! depends on just one of the term's four sets. So each set can be tested on its own: a term is
//! kept only if none of its images has a greater Ce.
//!
//! The symmetries are taken in up to four steps, each of which doubles the group so far. A step
//! doubles the weight, unless one of its images has the very same Ce, which is a tie.
//!
//! | Step | Its symmetries | It compares |
//! | --- | --- | --- |
//! | 1 | the top-to-bottom mirror of an odd board, which never changes Ce | Re with its mirror image |
//! | 2 | those whose image depends on Ce | Ce with that image |
//! | 3 | those whose image depends on Co | Ce with those images |
//! | 4 | those whose image depends on Re or Ro | Ce with those images |

use crate::Symmetry;
use crate::split::layout::{Layout, PerColour};
use crate::split::sets::{Lines, Set};

/// Orders sets by size, and then as numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(usize, Set);

impl Key {
    pub(super) fn of(set: Set) -> Self {
        Self(set.len(), set)
    }
}

/// A set, with what the rules need to know of it. Sets are sorted by these fields, in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ranked {
    /// The greatest Ce among the images that depend on this set, if there are any.
    pub(super) image: Option<Key>,
    pub(super) set: Set,
    ties_in_step_1: bool,
}

impl Ranked {
    /// A bit for each step in which the set ties.
    pub(super) fn ties_with(&self, ce: Set) -> u8 {
        u8::from(self.ties_in_step_1) | u8::from(self.image == Some(Key::of(ce))) << 1
    }
}

/// Gives the Ce of an image from one set of the term.
struct View {
    /// For each bit of that Ce, the bit of the set that decides it.
    sources: Vec<usize>,
    /// Whether the bit of the Ce is set where the source bit is clear.
    is_inverted: bool,
}

impl View {
    fn of(&self, set: Set) -> Key {
        let has = |source: usize| set.has(source) != self.is_inverted;
        Key::of((0..self.sources.len()).filter(|&bit| has(self.sources[bit])).collect())
    }
}

fn greatest(views: &[View], set: Set) -> Option<Key> {
    views.iter().map(|view| view.of(set)).max()
}

/// The symmetries, by the set on which the Ce of their image depends.
#[derive(Default)]
pub(super) struct Rules {
    mirrors_re: bool,
    of_ce: Vec<View>,
    of_co: Vec<View>,
    of_re: Vec<View>,
    of_ro: Vec<View>,
}

impl Rules {
    /// With the identity, `symmetries` must form a group that leaves the layout unchanged.
    pub(super) fn new(layout: &Layout, symmetries: impl Iterator<Item = Symmetry>) -> Self {
        let (mut rules, n) = (Self::default(), layout.n);
        let (seed_columns, seed_parity) = (&layout.seed_columns, layout.seed_columns.parity());
        // With no seed column, every term has the same Ce, and no rule could tell two apart.
        for symmetry in symmetries.filter(|_| seed_columns.count() > 0) {
            if symmetry == Symmetry::TOP_TO_BOTTOM && n % 2 == 1 {
                rules.mirrors_re = true;
                continue;
            }
            // Ce has the seed columns whose queen is in an even row. The symmetry takes those
            // squares to the squares of one parity of row and one parity of column.
            let [row, column] = symmetry.apply(n, [0, seed_columns.line(0)]);
            let (is_even_row, is_seed_column) = (row % 2 == 0, column % 2 == seed_parity);
            let (views, lines) = match (symmetry.transposes, is_even_row, is_seed_column) {
                (false, _, true) => (&mut rules.of_ce, seed_columns),
                (false, _, false) => (&mut rules.of_co, &layout.table_columns),
                (true, true, _) => (&mut rules.of_re, &layout.even_rows),
                (true, false, _) => (&mut rules.of_ro, &layout.odd_rows),
            };
            let source = |bit| {
                let [row, column] = symmetry.apply(n, [0, seed_columns.line(bit)]);
                lines.bit_of(if symmetry.transposes { row } else { column })
            };
            let sources = seed_columns.all().members().map(source).collect();
            // If those squares are white, their lines are the ones that black's set lacks.
            views.push(View { sources, is_inverted: is_even_row != is_seed_column });
        }
        rules
    }

    pub(super) fn restrict_co(&self) -> bool {
        !self.of_co.is_empty()
    }

    /// The sets Ce of this size that step 2 keeps, each with the weight of rows that do not tie.
    pub(super) fn all_ce(&self, layout: &Layout, queens: usize) -> Vec<(Set, u32)> {
        let has_step_4 = !self.of_re.is_empty() || !self.of_ro.is_empty();
        let weighted = |ce: Set| {
            let image = greatest(&self.of_ce, ce);
            let doublings = [self.mirrors_re, image.is_some_and(|it| it < Key::of(ce)), has_step_4];
            let weight = 1 << doublings.into_iter().filter(|&doubles| doubles).count();
            (image <= Some(Key::of(ce))).then_some((ce, weight))
        };
        layout.seed_columns.sets_of_size(queens).into_iter().filter_map(weighted).collect()
    }

    pub(super) fn all_co(&self, layout: &Layout, queens: usize) -> Vec<Ranked> {
        ranked(&layout.table_columns, queens, |co| Some(unmirrored(&self.of_co, co)))
    }

    pub(super) fn column_weight(&self, co: &Ranked, ce: Set) -> u32 {
        if self.restrict_co() && co.ties_with(ce) == 0 { 2 } else { 1 }
    }

    /// Each colour's sets of rows on the table columns, where black has this many queens.
    pub(super) fn rows(
        &self,
        layout: &Layout,
        in_re: usize,
        in_ro: usize,
    ) -> PerColour<Vec<Ranked>> {
        let even = &layout.even_rows;
        let white = |re: Set| {
            let mirrored = self.mirrors_re.then(|| even.mirror(re));
            (mirrored <= Some(re)).then(|| Ranked {
                image: greatest(&self.of_re, re),
                set: even.all() ^ re,
                ties_in_step_1: mirrored == Some(re),
            })
        };
        PerColour {
            black: ranked(&layout.odd_rows, in_ro, |ro| Some(unmirrored(&self.of_ro, ro))),
            white: ranked(even, in_re, white),
        }
    }
}

fn unmirrored(views: &[View], set: Set) -> Ranked {
    Ranked { image: greatest(views, set), set, ties_in_step_1: false }
}

fn ranked(lines: &Lines, queens: usize, rank: impl Fn(Set) -> Option<Ranked>) -> Vec<Ranked> {
    let mut sets: Vec<Ranked> = lines.sets_of_size(queens).into_iter().filter_map(rank).collect();
    sets.sort_unstable();
    sets
}
