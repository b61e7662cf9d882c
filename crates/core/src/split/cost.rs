//! Predicts the time of the colour split from a sample of its tables, without a clock.

use super::job::{Job, SplitPlan};
use super::layout::{Layout, Masks, PerColour};
use super::seam::Seams;
use super::seeds::{Row, SeedFinder};
use super::sets::{Lines, Set};
use super::star::STAR_SETS;
use crate::{Dice, binomial, bits};

const SAMPLED_UNITS: u64 = 48;
const TABLES_PER_UNIT: usize = 3;
const PROBES_PER_TABLE: usize = 24;

// These are nanoseconds of one AVX-512 core, fitted to random boards.
const PER_SEED_FOUND: f64 = 25.0;
const PER_STAR: f64 = 500.0;
const PER_LIST: f64 = 0.5;
const PER_LAST_NODE: f64 = 4.5;
const PER_PAIR_OF_COLUMNS: f64 = 1.1;
const PER_CELL_OF_A_STAR: f64 = 0.4;
const PER_TABLE: f64 = 10.0;
const PER_CELL_OF_A_TABLE: f64 = 0.04;
const PER_SEED_TESTED: f64 = 0.7;
/// The share of its sets that a star has on average.
const STAR_FILL: f64 = 0.7;

/// The nanoseconds that all units of `plan` should take.
pub fn cost(plan: &dyn SplitPlan) -> f64 {
    let (layout, mut dice) = (plan.layout(), Dice::default());
    let (sampled, mut work, mut cost) = (SAMPLED_UNITS.min(plan.units()), 0.0, 0.0);
    for unit in (0..sampled).map(|i| plan.units() * (2 * i + 1) / (2 * sampled)) {
        let job = plan.job(unit);
        let sets = job.runs_of(unit).map(|run| run.sets());
        let per_triple: f64 =
            (0..TABLES_PER_UNIT).map(|_| triple(layout, &job, &sets, &mut dice)).sum();
        work += plan.work(unit);
        cost += plan.work(unit) * per_triple / TABLES_PER_UNIT as f64;
    }
    if sampled == 0 { 0.0 } else { cost / work * plan.total_work() }
}

/// The cost of both colours' tables for a random pair of the row `sets`.
fn triple(layout: &Layout, job: &Job, sets: &PerColour<Vec<Set>>, dice: &mut Dice) -> f64 {
    let own = sets.as_ref().map(|sets| (sets[dice.below(sets.len())], sets.len()));
    let others = PerColour { black: own.white.0, white: own.black.0 };
    let seeds = layout.seed_rows().zip(others).zip(job.seed_columns(layout));
    let costs =
        seeds.zip(layout.table_rows().zip(own)).map(|(((rows, other), columns), table_rows)| {
            let finder = SeedFinder::new(layout, rows, columns, &layout.open, Seams::NONE);
            let seeds = finder.find(rows.all() ^ other);
            let is_marked = layout.is_marked_among(columns);
            let groups = if is_marked { columns.len().min(seeds.len()) } else { 1 };
            table(layout, &seeds, groups as f64, table_rows, job.columns.len() as f64, dice)
        });
    costs.black + costs.white
}

/// The share of one set of `rows`, among `sets` in its run, in the work on these seeds.
fn table(
    layout: &Layout,
    seeds: &[Masks],
    groups: f64,
    (rows, (set, sets)): (&Lines, (Set, usize)),
    cells: f64,
    dice: &mut Dice,
) -> f64 {
    let of_table = groups.max(1.0) * (PER_TABLE + PER_CELL_OF_A_TABLE * cells);
    let of_seeds = PER_SEED_FOUND * (seeds.len() + 10) as f64 / sets.min(4 * STAR_SETS) as f64;
    let Some(shared) = set.len().checked_sub(2).filter(|_| !seeds.is_empty()) else {
        let tests = (seeds.len() * set.len()) as f64;
        return of_table + of_seeds + cells * (groups + tests) * PER_SEED_TESTED;
    };
    let columns = layout.table_columns.count();
    let (lists, nodes) = (choose(columns, shared), last_nodes(layout, seeds, rows, set, dice));
    // A list that is not empty needs a visit, and a long list needs one for each vector or two.
    let length = nodes / lists / groups;
    let visits = lists * groups * (length / (length + 1.5) + length / 24.0);
    let of_star = groups * (PER_STAR + PER_LIST * lists + PER_CELL_OF_A_STAR * cells)
        + PER_LAST_NODE * nodes
        + PER_PAIR_OF_COLUMNS * visits * choose(columns - shared, 2);
    let most_in_star = choose(rows.count() - shared, 2).min(sets.min(STAR_SETS) as f64);
    of_table + of_seeds + of_star / (STAR_FILL * most_in_star).max(1.0)
}

/// Knuth's estimate of the placements of all but the two outermost rows of `set`.
fn last_nodes(layout: &Layout, seeds: &[Masks], rows: &Lines, set: Set, dice: &mut Dice) -> f64 {
    let all_rows = Row::all(rows, &layout.table_columns, layout.table_columns.all(), &layout.open);
    let mut probe = |_| {
        let (mut masks, mut filled, mut nodes) = (seeds[dice.below(seeds.len())], 0, 1.0);
        for Row { open, shifts } in set.members().skip(2).map(|bit| all_rows[bit]) {
            let free = open & !(filled | masks[0] >> shifts[0] | masks[1] >> shifts[1]);
            let choices = free.count_ones() as usize;
            let Some(column) = bits(free.into()).nth(dice.below(choices.max(1))) else {
                return 0.0;
            };
            masks = [0, 1].map(|i| masks[i] | 1 << column << shifts[i]);
            (filled, nodes) = (filled | 1 << column, nodes * choices as f64);
        }
        nodes
    };
    seeds.len() as f64 * (0..PROBES_PER_TABLE).map(&mut probe).sum::<f64>()
        / PROBES_PER_TABLE as f64
}

fn choose(n: usize, k: usize) -> f64 {
    binomial(n as u32, k as u32) as f64
}
