//! Holds the kernel's tables to the partial sums of another program, at sizes that no test can count
//! whole.
//!
//! ColorSplit publishes Q(25) to Q(28) in 4096 parts each.
//!
//! Here a set is a mask with bit i for line i. `odd` and `even` keep the lines of that parity, and
//! `rev` mirrors a set. Part k is the sum of orbit(R) × weight(R, C) × Black(R, C) × White(not R,
//! not C). It runs over all C, and over the R whose twelve highest bits make the number k.
//!
//! - The orbit of R is R and rev R, and for even n their complements too. R counts only if it is
//!   the least in its orbit, and orbit(R) is the number of different sets there.
//! - The weight is 2, 1 or 0 if inv(C) is greater than, equal to or less than inv(R). These are
//!   pairs, and compare by their first member and then by their second.
//! - For odd n, inv(S) is the lesser of (odd S, even S) and (odd rev S, even rev S).
//! - For even n, let h(x) be the lesser of x and its complement among the odd lines. Then inv(S) is
//!   the pair of h(odd S) and h(rev even S), with the lesser first.

use std::collections::BTreeMap;
use std::ops::ControlFlow::Continue;

use rayon::prelude::*;

use super::cell::Cells;
use super::colour::{Colour, Prepared, Side};
use super::kernel::TableMaker;
use crate::split::cover::stars_of;
use crate::split::job::{Job, RowRun, RowWeights};
use crate::split::layout::{Layout, PerColour};
use crate::split::plans::bound::can_share_a_colour;
use crate::split::seam::Seams;
use crate::split::seeds::SeedFinder;
use crate::split::sets::{Lines, Set};
use queencount_simd::portable::Portable;
use queencount_simd::{COUNTERS, Instructions, Kernel, Slices, for_each_kernel, with_vectors};

const ODD: u32 = 0xaaaa_aaaa;

fn size(set: u32) -> usize {
    set.count_ones() as usize
}

fn reversed(n: usize, set: u32) -> u32 {
    set.reverse_bits() >> (32 - n)
}

/// The size of the orbit of `rows`, if they are the least in it.
fn orbit(n: usize, rows: u32) -> Option<u128> {
    let mut images = vec![rows, reversed(n, rows)];
    if n.is_multiple_of(2) {
        images.extend([rows, reversed(n, rows)].map(|set| !set & u32::MAX >> (32 - n)));
    }
    images.sort_unstable();
    images.dedup();
    (images[0] == rows).then_some(images.len() as u128)
}

fn invariant(n: usize, set: u32) -> (u32, u32) {
    if n % 2 == 1 {
        let [own, mirrored] = [set, reversed(n, set)].map(|set| (set & ODD, set & !ODD));
        return own.min(mirrored);
    }
    let lesser = |odd: u32| odd.min(odd ^ ODD & u32::MAX >> (32 - n));
    let [a, b] = [set & ODD, reversed(n, set & !ODD)].map(lesser);
    (a.min(b), a.max(b))
}

fn on_board(lines: &Lines, set: Set) -> u32 {
    set.members().map(|bit| 1 << lines.line(bit)).sum()
}

fn among(lines: &Lines, mask: u32) -> Set {
    lines.all().members().filter(|&bit| mask >> lines.line(bit) & 1 == 1).collect()
}

fn part<V: Slices>(v: V, n: usize, number: u32) -> u128 {
    let layout = &Layout::plain(n);
    let mut classes: BTreeMap<usize, Vec<u32>> = BTreeMap::new();
    for rows in (0..1 << (n - 12)).map(|low| number << (n - 12) | low) {
        let (on_even, on_odd) = (size(rows & !ODD), size(rows & ODD));
        if on_even == on_odd + n % 2
            && can_share_a_colour(n, size(rows).max(n - size(rows)))
            && orbit(n, rows).is_some()
        {
            classes.entry(on_even).or_default().push(rows);
        }
    }
    let class = |(&on_even, all_rows): (&usize, &Vec<u32>)| -> u128 {
        let all_ce = layout.seed_columns.sets_of_size(on_even);
        all_ce.par_chunks(512).map(|some_ce| sum(v, layout, some_ce, all_rows)).sum()
    };
    classes.iter().map(class).sum()
}

/// The terms that have one of these Ce and one of these sets of black rows.
fn sum<V: Slices>(v: V, layout: &Layout, all_ce: &[Set], all_rows: &[u32]) -> u128 {
    let (n, all_co) = (layout.n, layout.table_columns.sets_of_size(size(all_rows[0] & ODD)));
    let job = Job {
        seams: Seams::NONE,
        ce: all_ce[0],
        units: 0..0,
        runs: layout
            .table_rows()
            .zip(PerColour { black: all_rows[0], white: !all_rows[0] })
            .map(|(lines, rows)| vec![RowRun::Sets(vec![among(lines, rows)])]),
        columns: all_co.iter().map(|&co| (co, 1)).collect(),
        row_weights: RowWeights {
            untied: 1,
            ties: PerColour { black: Vec::new(), white: Vec::new() },
        },
    };
    let (prepared, mut search) = (Prepared::<V>::new(layout, job), TableMaker::new(v));
    let len = prepared.cells.len;
    // For each colour and each set of its seed rows, the stars of the table rows that go with it.
    let colours = prepared.colours.as_ref().zip(PerColour { black: 0, white: u32::MAX });
    let stars = colours.map(|(colour, flip)| {
        let mut families: BTreeMap<Set, Vec<Set>> = BTreeMap::new();
        for rows in all_rows.iter().map(|rows| rows ^ flip) {
            families
                .entry(among(colour.seed_rows, rows))
                .or_default()
                .push(among(colour.table_rows, rows));
        }
        let cut =
            |(rows, sets)| (rows, stars_of(&RowRun::Sets(sets), colour.table_rows).into_owned());
        families.into_iter().map(cut).collect::<Vec<_>>()
    });
    let sides = colours.zip(stars.as_ref()).map(|((colour, _), stars)| {
        stars
            .iter()
            .map(|(rows, stars)| (*rows, Side::new(v, colour, Vec::new(), stars, &[])))
            .collect::<Vec<_>>()
    });

    let mut total = 0;
    for &ce in all_ce {
        // A colour's tables by black's rows, for at least those rows that are wanted.
        let mut tables = |(colour, flip): (&Colour<V>, u32),
                          sides: &[(Set, Side<V>)],
                          is_wanted: &dyn Fn(&u32) -> bool| {
            let columns = if flip == 0 { ce } else { layout.seed_columns.all() ^ ce };
            let finder =
                SeedFinder::new(layout, colour.seed_rows, columns, &layout.open, Seams::NONE);
            let mut tables: BTreeMap<u32, Vec<u16>> = BTreeMap::new();
            for (seed_rows, side) in sides {
                let all_rows = side.sets.iter().map(|&(set, _)| {
                    let own =
                        on_board(colour.seed_rows, *seed_rows) | on_board(colour.table_rows, set);
                    (own ^ flip) & u32::MAX >> (32 - n)
                });
                if all_rows.clone().any(|rows| is_wanted(&rows)) {
                    let mut out: Vec<Cells<u16>> = vec![[0; COUNTERS]; side.sets.len() * len];
                    let _ = search
                        .fill(side, &finder.find(*seed_rows), &mut out, &mut |_| Continue(()));
                    tables.extend(all_rows.zip(out.chunks(len).map(<[_]>::concat)));
                }
            }
            tables
        };
        // In the cheap parts black's rows are crowded, and most of its tables are empty.
        let mut black = tables(colours.black, &sides.black, &|_| true);
        black.retain(|_, table| table.iter().any(|&count| count > 0));
        let white = tables(colours.white, &sides.white, &|rows| black.contains_key(rows));

        let ce = on_board(&layout.seed_columns, ce);
        for (&rows, table) in &black {
            let (orbit, of_rows) = (orbit(n, rows).unwrap(), invariant(n, rows));
            let cells = table.iter().zip(&white[&rows]).zip(&all_co);
            for ((&black, &white), &co) in
                cells.filter(|((black, white), _)| **black > 0 && **white > 0)
            {
                assert!(black.max(white) < u16::MAX, "a cell has saturated");
                let of_columns = invariant(n, ce | on_board(&layout.table_columns, co));
                let weight = u128::from(of_columns > of_rows) + u128::from(of_columns >= of_rows);
                total += orbit * weight * u128::from(black) * u128::from(white);
            }
        }
    }
    total
}

#[test]
fn the_parts_of_a_small_board_add_up_to_its_count() {
    for (n, count) in [(13, 73_712), (14, 365_596)] {
        let parts = with_vectors!(v = Instructions::fastest() => {
            (0..4096).map(|number| part(v, n, number)).sum::<u128>()
        });
        assert_eq!(parts, count);
    }
}

#[test]
fn the_kernels_give_the_last_part_of_q28_that_colorsplit_published() {
    // The portable kernel takes minutes, so it runs here only where there is no other.
    for_each_kernel!(kernel, v => if kernel != Kernel::Portable || kernel == Kernel::best() {
        assert_eq!(part(v, 28, 2047), 1968, "{kernel}");
    });
}

#[test]
#[ignore = "takes minutes"]
fn the_portable_kernel_gives_that_part_too() {
    assert_eq!(part(Portable, 28, 2047), 1968);
}

#[test]
#[ignore = "prints the part that QUEENCOUNT_PART names, such as 28:2046; see docs/testing.md"]
fn any_part_of_colorsplit() {
    let wanted = std::env::var("QUEENCOUNT_PART").expect("QUEENCOUNT_PART should be N:PART");
    let (n, number) = wanted.split_once(':').expect("QUEENCOUNT_PART should be N:PART");
    let (n, number) = (n.parse().unwrap(), number.parse().unwrap());
    assert!((12..=28).contains(&n) && number < 4096, "N runs from 12 to 28, and PART up to 4095");
    let sum = with_vectors!(v = Instructions::fastest() => part(v, n, number));
    println!("part {number} of Q({n}) is {sum}");
}
