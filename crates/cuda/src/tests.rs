//! These tests run on the stand-in driver in shim/. With `QUEENCOUNT_TEST_GPU=real` they run on
//! the first real GPU instead, and take more samples.

#[path = "../../core/tests/all/samples.rs"]
mod samples;
#[path = "../shim/mod.rs"]
mod shim;

use std::ops::ControlFlow::{Break, Continue};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use super::Gpu;
use super::budget::MemoryBudget;
use super::colour::Colour;
use super::feeder::{SplitFeeder, Tiles};
use super::launch::{self, Launcher, Node, OPEN_COLUMNS, Span, StageSize};
use super::passes::{Batch, Passes, Table};
use super::products::Products;
use super::stream::Buffer;
use crate::fault::{Fault, Halt};
use queencount_core::split::job::Job;
use queencount_core::split::layout::{Layout, PerColour};
use queencount_core::split::plans::plan1::ranking::Class;
use queencount_core::split::plans::plan1::stars::{choose_paths, cut_into_stars};
use queencount_core::split::sets::{Lines, Set};
use queencount_core::split::star::{STAR_SETS, Star};
use queencount_core::split::{Plan1, SplitPlan, reference};
use queencount_core::{BatchWorker, Kernel, Units};
use samples::{all_stars, plain_plans, stars_by_kernel, stars_by_reference, thin_out};

const SHIM_SOURCES: &str = "shim";

fn is_real() -> bool {
    std::env::var("QUEENCOUNT_TEST_GPU").is_ok_and(|value| value == "real")
}

static GPU: LazyLock<Gpu> = LazyLock::new(|| {
    if !is_real() {
        // SAFETY: it is our own library. Once it is loaded, it answers to the driver's name.
        std::mem::forget(
            unsafe { libloading::Library::new(shim::FOLDER.join("libcuda.so")) }.unwrap(),
        );
    }
    let gpu = Gpu::all().unwrap().remove(0);
    assert_eq!(gpu.name() != "shim", is_real(), "{gpu}");
    gpu
});

fn launcher() -> Launcher {
    Launcher::new(GPU.start().unwrap()).unwrap()
}

fn budget(plan: &dyn SplitPlan) -> MemoryBudget {
    MemoryBudget::new(plan.layout(), 1 << 30).unwrap()
}

fn sum(
    plan: &dyn SplitPlan,
    budget: MemoryBudget,
    job: &Job,
    rows: PerColour<&[Star]>,
) -> Result<u128, Halt> {
    Ok(Tiles::new(plan.layout(), launcher(), budget)?.sums(job, &[rows], &mut |_| Continue(()))?[0])
}

#[test]
fn every_unit_of_small_boards_equals_the_reference() {
    for (name, plan) in plain_plans(0..=if is_real() { 17 } else { 14 }) {
        let plan = &*plan;
        let units: Vec<u64> = (0..plan.units()).collect();
        let by_reference = |&unit| reference::unit(plan, unit).total;
        let subtotals =
            SplitFeeder::new(plan, &GPU).unwrap().subtotals(&units, &mut |_| Continue(()));
        assert_eq!(subtotals, Ok(units.iter().map(by_reference).collect()), "{name}");
    }
}

#[test]
fn units_that_share_a_job_keep_their_own_subtotals() {
    let plan = Plan1::new(16);
    let job = plan.job(plan.units() / 2);
    let PerColour { black, white } = &all_stars(plan.layout(), &job);
    let pieces = [(0..1, 0..2), (1..1, 0..2), (1..2, 1..2), (0..1, 2..3)]
        .map(|(blacks, whites)| PerColour { black: &black[blacks], white: &white[whites] });
    let expected: Vec<u128> =
        pieces.iter().map(|&it| stars_by_reference(plan.layout(), &job, it)).collect();
    assert_eq!(expected.iter().filter(|&&sum| sum > 0).count(), 3);

    let mut tiles = Tiles::new(plan.layout(), launcher(), budget(&plan)).unwrap();
    assert_eq!(tiles.sums(&job, &pieces, &mut |_| Break(())), Err(Halt::Stopped));
    assert_eq!(tiles.sums(&job, &pieces, &mut |_| Continue(())), Ok(expected));
}

/// Neighbouring stars of each colour, each with up to `sets` sets.
fn sample(
    plan: &dyn SplitPlan,
    job: &Job,
    stars: usize,
    sets: usize,
    random: &mut fastrand::Rng,
) -> [Vec<Star>; 2] {
    let PerColour { black, white } = &all_stars(plan.layout(), job);
    [black, white].map(|all| thin_out(all, sets, random).into_iter().take(stars).collect())
}

/// On the shim, one table of a larger board takes many seconds.
#[test]
fn sampled_pieces_equal_the_reference() {
    let mut random = fastrand::Rng::with_seed(9);
    for (name, plan) in plain_plans(15..=if is_real() { 32 } else { 28 }) {
        let plan = &*plan;
        let sets = match plan.layout().queens() {
            ..=19 => STAR_SETS,
            20..=23 => 2,
            _ => 1,
        };
        let mut draws = (0..20).map(|_| {
            let job = plan.job(random.u64(..plan.units()));
            let [black, white] = &sample(plan, &job, 1, sets, &mut random);
            let rows = PerColour { black: &black[..], white: &white[..] };
            let expected = stars_by_reference(plan.layout(), &job, rows);
            assert_eq!(sum(plan, budget(plan), &job, rows), Ok(expected), "{name}, {rows:?}");
            expected
        });
        assert!(draws.any(|subtotal| subtotal > 0), "{name}");
    }
}

#[test]
#[ignore = "takes hours without a GPU; scripts/test-gpu.py runs it"]
fn whole_stars_of_large_boards_equal_the_cpu() {
    let (mut random, mut largest) = (fastrand::Rng::with_seed(10), 0);
    for (name, plan) in plain_plans((25..=32).flat_map(|n| [n; 3])) {
        let plan = &*plan;
        let job = plan.job(random.u64(..plan.units()));
        let [black, white] = &sample(plan, &job, 2, STAR_SETS, &mut random);
        let rows = PerColour { black: &black[..], white: &white[..] };
        let expected = stars_by_kernel(Kernel::best(), plan.layout(), &job, rows);
        assert_eq!(sum(plan, budget(plan), &job, rows), Ok(expected), "{name}, {rows:?}");
        largest = largest.max(expected);
    }
    assert!(largest > 1 << 32);
}

/// The ways in which `rows` fill `columns` beside the diagonals of `node`.
fn ways(odd: &Lines, rows: &[usize], columns: Set, node: Node) -> u32 {
    let Some((&row, later_rows)) = rows.split_first() else { return 1 };
    let with_queen_in = |bit: usize| {
        let [sum, difference] = odd.diagonals(row, odd.line(bit)).map(|it| 1 << it);
        let next = Node { sums: node.sums | sum, differences: node.differences | difference };
        let is_safe = node.sums & sum | node.differences & difference == 0;
        if is_safe { ways(odd, later_rows, columns ^ Set::only(bit), next) } else { 0 }
    };
    columns.members().map(with_queen_in).sum()
}

/// One table, of a few sets of columns and a star of three, from made-up seeds.
struct Exercise<'a> {
    plan: &'a Plan1,
    rows: &'a Lines,
    wanted: Vec<Set>,
    star: Star,
    seeds: Vec<Node>,
}

impl<'a> Exercise<'a> {
    /// The seeds attack so little that the lists are long, even for a colour with many queens.
    fn new(plan: &'a Plan1, rows: &'a Lines, queens: usize, random: &mut fastrand::Rng) -> Self {
        let wanted = random.choose_multiple(plan.layout().odd_rows.sets_of_size(queens), 3);
        let all_sets = rows.sets_of_size(queens);
        let core = random.choice(rows.sets_of_size(queens - 2)).unwrap();
        let family = random.choose_multiple(all_sets.into_iter().filter(|set| set.holds(core)), 3);
        let mut stars = cut_into_stars(&family, rows.all(), |set| set);
        choose_paths(&mut stars);
        let mut mask = || 1 << random.u32(..32) | 1 << random.u32(..32);
        let count = [400, 400, 150, 50, 15, 4].get(queens - 2).copied().unwrap_or(2);
        let seeds = (0..count).map(|_| Node { sums: mask(), differences: mask() }).collect();
        Self { plan, rows, wanted, star: stars.remove(0), seeds }
    }

    fn expected(&self) -> Vec<u32> {
        let count = |co, set| {
            let rows = self.rows.lines(set);
            self.seeds.iter().map(|&seed| ways(&self.plan.layout().odd_rows, &rows, co, seed)).sum()
        };
        let cell = |&co| {
            (0..STAR_SETS).map(move |i| self.star.sets.get(i).map_or(0, |&set| count(co, set)))
        };
        self.wanted.iter().flat_map(cell).collect()
    }

    fn on_gpu(&self, budget: MemoryBudget) -> Result<Vec<u32>, Halt> {
        self.fill(&launcher(), budget, self.table())
    }

    fn table(&self) -> Table {
        Table { seeds: Span { start: 0, length: self.seeds.len() as u32 }, star: 0, first_cell: 0 }
    }

    fn fill(
        &self,
        launcher: &Launcher,
        budget: MemoryBudget,
        table: Table,
    ) -> Result<Vec<u32>, Halt> {
        let stream = launcher.stream();
        let mut colour = Colour::new(stream, self.rows);
        colour.prepare(&self.wanted, &self.plan.layout().odd_rows)?;
        let (mut seeds, mut cells) = (Buffer::on(stream), Buffer::on(stream));
        seeds.upload(&self.seeds)?;
        cells.fill_with_zeros(self.wanted.len() * STAR_SETS)?;
        let batch = Batch {
            colour: &colour,
            stars: &[launch::Star::on(self.rows, &self.star)],
            tables: &[table],
            seeds: &seeds,
            cells: &mut cells,
        };
        Passes::new(launcher, budget)?.fill(launcher, batch, &mut || Continue(()))?;
        Ok(cells.download()?)
    }
}

/// Sampled units do not test this. They seldom give a colour very few or very many queens, and the
/// products of such units are mostly zero.
#[test]
fn tables_are_right_for_every_number_of_queens() {
    let (mut random, mut open_seen) = (fastrand::Rng::with_seed(11), Vec::new());
    for n in [14, 19, 31, 32] {
        let plan = Plan1::new(n);
        for queens in (plan.layout().odd_rows.count() + 2)
            .saturating_sub(*OPEN_COLUMNS.end())
            .max(2)..=plan.layout().odd_rows.count() - 2
        {
            let rows =
                if queens % 2 == 0 { &plan.layout().even_rows } else { &plan.layout().odd_rows };
            let mut exercise = Exercise::new(&plan, rows, queens, &mut random);
            if queens > 9 {
                // Without more attacked diagonals there would be millions of ways.
                exercise.seeds.iter_mut().for_each(|seed| seed.sums |= 0x0011_1100);
            }
            let expected = exercise.expected();
            assert_eq!(
                exercise.on_gpu(budget(&plan)),
                Ok(expected.clone()),
                "n = {n}, {queens} queens"
            );
            if expected.iter().any(|&count| count > 0) {
                open_seen.push(plan.layout().odd_rows.count() + 2 - queens);
            }
        }
    }
    assert!(OPEN_COLUMNS.into_iter().all(|open| open_seen.contains(&open)), "{open_seen:?}");
}

#[test]
fn the_longest_table_is_right() {
    let (plan, mut random) = (Plan1::new(32), fastrand::Rng::with_seed(13));
    let exercise = Exercise {
        wanted: plan.layout().odd_rows.sets_of_size(8),
        seeds: vec![Node { sums: 0x0010_8400, differences: 0x0004_2100 }],
        ..Exercise::new(&plan, &plan.layout().odd_rows, 8, &mut random)
    };
    let expected = exercise.expected();
    assert!(expected[12_000 * STAR_SETS..].iter().any(|&count| count > 0));
    assert!(exercise.on_gpu(budget(&plan)) == Ok(expected));
}

/// Real lists are this uneven only from n = 30 or so, and a warp treats short ones differently.
#[test]
fn tables_are_right_where_short_lists_lie_beside_long_ones() {
    let mut random = fastrand::Rng::with_seed(14);
    for (n, queens) in [(28, 5), (24, 7)].repeat(if is_real() { 20 } else { 1 }) {
        let plan = Plan1::new(n);
        let mut exercise = Exercise::new(&plan, &plan.layout().odd_rows, queens, &mut random);
        exercise.wanted = plan.layout().odd_rows.sets_of_size(queens);
        exercise.wanted.retain(|_| random.u8(..4) == 0);
        // All but a few seeds bar the shared rows from the two outer columns.
        let rows = plan.layout().odd_rows.lines(exercise.star.shared);
        let barred = rows.iter().flat_map(|&row| {
            [0, 1].map(|bit| {
                plan.layout().odd_rows.diagonals(row, plan.layout().odd_rows.line(bit))[0]
            })
        });
        let barred = barred.fold(0, |sums, sum| sums | 1 << sum);
        exercise.seeds = exercise.seeds.repeat(4);
        exercise.seeds[2..].iter_mut().for_each(|seed| seed.sums = barred);
        let expected = exercise.expected();
        assert!(expected.iter().any(|&count| count > 0));
        assert!(exercise.on_gpu(budget(&plan)) == Ok(expected), "n = {n}, {:?}", exercise.star);
    }
}

#[test]
fn every_class_has_a_kernel() {
    for n in 0..=32 {
        let Layout { even_rows: even, odd_rows: odd, .. } = Layout::plain(n);
        for class in Class::all(n, even, odd) {
            let queens = [class.on_odd(), odd.count() - class.on_odd()];
            let is_lopsided = queens.iter().any(|&queens| queens < 2);
            let has_kernels = queens.iter().all(|queens| OPEN_COLUMNS.contains(&(queens + 2)));
            assert!(if is_lopsided { n <= 13 } else { has_kernels }, "n = {n}, {queens:?}");
        }
    }
}

#[test]
fn too_little_memory_makes_more_passes_and_batches_and_the_same_sum() {
    let plan = Plan1::new(16);
    let job = plan.job(plan.units() / 2);
    let stars = all_stars(plan.layout(), &job);
    let rows = stars.as_ref().map(|stars| &stars[..2]);
    let expected = stars_by_reference(plan.layout(), &job, rows);
    assert!(expected > 0);
    let tight =
        MemoryBudget { cells: 2 * STAR_SETS * 70, nodes: 60, spans: 70, seeds: 1, ..budget(&plan) };
    assert_eq!(sum(&plan, tight, &job, rows), Ok(expected));
}

fn assert_fails<T>(outcome: Result<T, impl Into<Halt>>, cause: &str) {
    let halt = outcome.err().expect("it should fail").into();
    assert!(matches!(&halt, Halt::Failed(Fault(words)) if words.contains(cause)), "{halt:?}");
}

#[test]
fn lists_that_cannot_fit_and_cells_that_might_wrap_are_faults() {
    let plan = Plan1::new(20);
    let exercise =
        Exercise::new(&plan, &plan.layout().odd_rows, 6, &mut fastrand::Rng::with_seed(12));
    assert_fails(
        exercise.on_gpu(MemoryBudget { nodes: 8, ..budget(&plan) }),
        "too small for one seed",
    );
    let largest_count = exercise.expected().into_iter().max().unwrap() - 1;
    assert_fails(
        exercise.on_gpu(MemoryBudget { largest_count, ..budget(&plan) }),
        "too large for its tables",
    );
}

#[test]
fn products_are_exact_up_to_their_limit_and_a_fault_beyond() {
    const LEN: usize = 12_870;
    let (launcher, largest) = (launcher(), (1_u32 << 24) - 1);
    let (mut products, mut cells) = (Products::new(&launcher), Buffer::on(launcher.stream()));
    products.set_weights(&[2; LEN]).unwrap();
    let tile = launch::Tile { black_cell: 0, white_cell: LEN as u32, black_sets: 1, white_sets: 1 };
    let mut counts = vec![largest; 2 * LEN * STAR_SETS];
    cells.upload(&counts).unwrap();
    let sums = products.compute(&launcher, &[tile], &cells).unwrap();
    assert_eq!(sums[0], 2 * LEN as u64 * u64::from(largest).pow(2));
    for cell in [LEN - 1, LEN] {
        counts[cell * STAR_SETS] += 1;
        cells.upload(&counts).unwrap();
        assert_fails(products.compute(&launcher, &[tile], &cells), "too large for its tables");
        counts[cell * STAR_SETS] -= 1;
    }
}

/// Only a list that fills the stage shows whether the stage's size is handled rightly.
#[test]
fn tables_are_right_with_the_stage_sizes_of_real_cards() {
    let (plan, mut random) = (Plan1::new(20), fastrand::Rng::with_seed(15));
    // The shared memory of a multiprocessor, in KiB, of a V100, an RTX 4090, an A100 and an H100.
    for (kib, nodes) in [(96, 256), (100, 266), (164, 437), (228, 608)] {
        let stage_size = StageSize::for_shared_memory(kib << 10, 48 << 10).unwrap();
        assert_eq!(stage_size.nodes(), nodes);
        let launcher = launcher().with_stage_size(stage_size);
        for (queens, seeds) in [(2, nodes), (2, nodes + 1), (2, 2000), (3, 2000), (5, 1000)] {
            let mut exercise = Exercise::new(&plan, &plan.layout().odd_rows, queens, &mut random);
            exercise.seeds = exercise.seeds.iter().copied().cycle().take(seeds as usize).collect();
            let expected = exercise.expected();
            assert!(expected.iter().any(|&count| count > 0));
            let table = exercise.fill(&launcher, budget(&plan), exercise.table());
            assert_eq!(table, Ok(expected), "a stage of {nodes}, {queens} queens, {seeds} seeds");
        }
    }
}

#[test]
fn an_upload_does_not_depend_on_its_source_after_the_call() {
    let (mut buffer, mut items) = (Buffer::on(launcher().stream()), vec![1_u32, 2, 3, 4]);
    assert_eq!(buffer.download(), Ok(Vec::new()));
    buffer.upload(&items).unwrap();
    items.fill(9);
    items.push(5);
    buffer.upload_from(&items, 4).unwrap();
    items.fill(9);
    assert_eq!(buffer.download(), Ok(vec![1, 2, 3, 4, 5]));
}

fn assert_panics<T>(cause: &str, misuse: impl FnOnce() -> T) {
    let panic = catch_unwind(AssertUnwindSafe(misuse)).err().expect("it should panic");
    let message = panic.downcast_ref::<&str>().expect("the message is a literal");
    assert!(message.contains(cause), "{message}");
}

#[test]
fn misuse_panics_before_a_kernel_can_leave_its_buffers() {
    let (plan, launcher, other) = (Plan1::new(16), launcher(), launcher());
    let mut random = fastrand::Rng::with_seed(16);
    let exercise = Exercise::new(&plan, &plan.layout().odd_rows, 4, &mut random);
    let table = exercise.table();
    for (cause, table) in [
        ("star is missing", Table { star: 1, ..table }),
        ("seeds are missing", Table { seeds: Span { start: 1, ..table.seeds }, ..table }),
        ("cells are missing", Table { first_cell: 1, ..table }),
    ] {
        assert_panics(cause, || exercise.fill(&launcher, budget(&plan), table));
    }

    let (mut products, mut cells) = (Products::new(&launcher), Buffer::on(launcher.stream()));
    products.set_weights(&[1; 3]).unwrap();
    cells.fill_with_zeros(6 * STAR_SETS).unwrap();
    let tile = launch::Tile { black_cell: 0, white_cell: 3, black_sets: 1, white_sets: 1 };
    let too_large = launch::Tile { black_sets: 2, ..tile };
    assert_panics("cells are missing", || products.compute(&launcher, &[too_large], &cells));
    assert_panics("its own stream", || products.compute(&other, &[tile], &cells));
}
