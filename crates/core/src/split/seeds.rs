//! Seeds: a colour's placements on the seed columns, from which the rest of its search starts.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::layout::{Fold, Layout, Masks, OpenSquares};
use super::seam::{SEAM, Seams};
use super::sets::{Lines, MAX_LINES, Set};

/// Longer lists are found anew each time. That costs little compared with extending them.
const LONGEST_KEPT: usize = 512;

/// What a search needs to know of a row. Bit i of a row's squares is column 2i or 2i + 1.
#[derive(Clone, Copy, Default)]
pub struct Row {
    pub open: u32,
    /// How far a square's bit moves up to become its bit in each mask of diagonals.
    pub shifts: [u32; 2],
}

impl Row {
    /// For each bit of `rows`, that row where it meets the columns in `set`.
    pub fn all(rows: &Lines, columns: &Lines, set: Set, open: &OpenSquares) -> [Self; MAX_LINES] {
        let mut all = [Self::default(); MAX_LINES];
        for bit in rows.all().members().filter(|_| !set.is_empty()) {
            let [sum, difference] = columns.diagonals(rows.line(bit), columns.parity());
            let open = squares_in(columns, set, open[rows.line(bit)]);
            all[bit] = Self { open, shifts: [sum as u32, 31 - difference as u32] };
        }
        all
    }
}

/// Those of a row's `squares` that lie in the columns of `set`, numbered as in [`Row`].
fn squares_in(columns: &Lines, set: Set, squares: u32) -> u32 {
    set.members().map(|bit| columns.line(bit)).map(|it| (squares >> it & 1) << (it / 2)).sum()
}

/// Finds the seeds that fill one set of seed columns.
pub struct SeedFinder {
    rows: Lines,
    search: SeedSearch,
}

enum SeedSearch {
    /// There is one way for the rows and the columns to lie, unless they have a seam. Each way comes
    /// with the rows that it moves, since it is nothing new to a set without them.
    Whole(Vec<(Set, Squares)>),
    Folded(Box<Layout>, Set),
}

impl SeedFinder {
    pub fn new(
        layout: &Layout,
        rows: &Lines,
        columns: Set,
        open: &OpenSquares,
        seams: Seams,
    ) -> Self {
        if layout.fold != Fold::None {
            return Self {
                rows: *rows,
                search: SeedSearch::Folded(layout.clone().into(), columns),
            };
        }
        let mut ways = Vec::new();
        for (rows, moved) in seams.rows(rows, rows.all()).zip([Set::EMPTY, SEAM]) {
            let way = |lines| (moved, Squares::new(&rows, &lines, columns, open));
            ways.extend(seams.seed_columns(&layout.seed_columns, columns).map(way));
        }
        Self { rows: *rows, search: SeedSearch::Whole(ways) }
    }

    /// Each way in which the rows of `set` fill the columns. There are as many rows as columns.
    pub fn find(&self, set: Set) -> Vec<Masks> {
        match &self.search {
            SeedSearch::Folded(layout, columns) => {
                layout.folded_seeds(&self.rows.lines(set), *columns)
            }
            SeedSearch::Whole(ways) => {
                let mut seeds = ways[0].1.find(set);
                for (_, squares) in ways[1..].iter().filter(|(moved, _)| set.holds(*moved)) {
                    seeds.append(&mut squares.find(set));
                }
                seeds
            }
        }
    }
}

/// The squares where the seed rows meet one set of seed columns.
struct Squares {
    rows: [Row; MAX_LINES],
    columns: u32,
}

impl Squares {
    fn new(rows: &Lines, columns: &Lines, set: Set, open: &OpenSquares) -> Self {
        let rows = Row::all(rows, columns, set, open);
        Self { rows, columns: squares_in(columns, set, u32::MAX) }
    }

    fn find(&self, set: Set) -> Vec<Masks> {
        let Some(mut row) = set.members().last() else {
            return vec![[0, 0]];
        };
        let reached = set.members().fold(0, |columns, row| columns | self.rows[row].open);
        if reached != self.columns || self.rows[row].open == 0 {
            return Vec::new();
        }
        let (mut partials, mut scratch) = (Vec::with_capacity(256), Vec::with_capacity(256));
        partials.push(Partial { to_try: self.rows[row].open, empty: self.columns, masks: [0, 0] });
        // The central rows go first, since they rule out the most.
        for next in (0..row).rev().filter(|&bit| set.has(bit)) {
            let shifts = [self.rows[row].shifts, self.rows[next].shifts];
            add_row(&mut partials, shifts, self.rows[next].open, &mut scratch);
            row = next;
        }
        partials.iter().map(|partial| partial.with_queen(self.rows[row].shifts).1).collect()
    }
}

/// Keeps the seeds that it finds for the next tile.
pub struct SeedCache {
    finder: SeedFinder,
    by_rows: Vec<OnceCell<Box<[Masks]>>>,
}

impl SeedCache {
    pub fn new(finder: SeedFinder) -> Self {
        Self { by_rows: vec![OnceCell::new(); finder.rows.all().index() + 1], finder }
    }

    pub fn of(&self, set: Set) -> Cow<'_, [Masks]> {
        let kept = &self.by_rows[set.index()];
        if let Some(seeds) = kept.get() {
            return Cow::Borrowed(seeds);
        }
        let found = self.finder.find(set);
        if found.len() > LONGEST_KEPT {
            return Cow::Owned(found);
        }
        Cow::Borrowed(kept.get_or_init(|| found.into()))
    }
}

/// A seed in the making. It has at least one square to try in its next row.
#[derive(Clone, Copy, Default)]
struct Partial {
    to_try: u32,
    empty: u32,
    masks: [u32; 2],
}

impl Partial {
    /// The first square to try, and the masks with a queen there.
    fn with_queen(self, shift: [u32; 2]) -> (u32, [u32; 2]) {
        let queen = self.to_try & self.to_try.wrapping_neg();
        (queen, [0, 1].map(|i| self.masks[i] | queen << shift[i]))
    }
}

/// Gives each of `partials` a queen in every way, and moves on to a row with these `open` squares.
///
/// A plain search would spend most of its time on branches that were predicted wrongly. So each
/// round tries one square of each partial and always stores the result, and only then decides, by
/// arithmetic, whether the next store overwrites it.
fn add_row(
    partials: &mut Vec<Partial>,
    [shift, next]: [[u32; 2]; 2],
    open: u32,
    grown: &mut Vec<Partial>,
) {
    let mut live = 0;
    while !partials.is_empty() {
        grown.resize(grown.len().max(live + partials.len()), Partial::default());
        let mut waiting = 0;
        for i in 0..partials.len() {
            let partial = partials[i];
            let (queen, masks) = partial.with_queen(shift);
            let empty = partial.empty ^ queen;
            let to_try = empty & open & !(masks[0] >> next[0] | masks[1] >> next[1]);
            grown[live] = Partial { to_try, empty, masks };
            live += usize::from(to_try != 0);
            partials[waiting] = Partial { to_try: partial.to_try ^ queen, ..partial };
            waiting += usize::from(partial.to_try != queen);
        }
        partials.truncate(waiting);
    }
    partials.extend_from_slice(&grown[..live]);
}
