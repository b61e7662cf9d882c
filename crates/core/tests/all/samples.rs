//! Small pieces of large counts. The tests of the GPU back end use these too.

use queencount_core::split::cover::stars_of;
use queencount_core::split::job::{Job, RowRun};
use queencount_core::split::layout::{Layout, PerColour};
use queencount_core::split::sets::Set;
use queencount_core::split::star::{Star, sets_of};
use queencount_core::split::{Plan1, Plan3, SplitPlan, cpu, reference};
use queencount_core::{Kernel, Units};

/// The plans that may be the default for these sizes, each with a name for messages.
pub fn plain_plans(
    sizes: impl IntoIterator<Item = usize>,
) -> impl Iterator<Item = (String, Box<dyn SplitPlan>)> {
    sizes.into_iter().flat_map(|n| {
        let mut plans: Vec<(_, Box<dyn SplitPlan>)> = vec![(1, Box::new(Plan1::new(n)))];
        if Plan3::serves(n) {
            plans.push((3, Box::new(Plan3::new(n))));
        }
        plans.into_iter().map(move |(version, plan)| (format!("plan {version} of n = {n}"), plan))
    })
}

pub fn stars_by_reference(layout: &Layout, job: &Job, stars: PerColour<&[Star]>) -> u128 {
    let sets = stars.map(|stars| sets_of(stars).collect::<Vec<Set>>());
    reference::sum(layout, job, sets.as_ref().map(Vec::as_slice)).total
}

/// The stars of all the job's runs.
pub fn all_stars(layout: &Layout, job: &Job) -> PerColour<Vec<Star>> {
    let runs = job.runs.as_ref().zip(layout.table_rows());
    runs.map(|(runs, rows)| runs.iter().flat_map(|run| stars_of(run, rows).into_owned()).collect())
}

/// Two neighbours from `stars`, which may share lists, with `sets` random sets each.
pub fn thin_out(stars: &[Star], sets: usize, random: &mut fastrand::Rng) -> Vec<Star> {
    let first = random.usize(..=stars.len().saturating_sub(2));
    let mut stars: Vec<Star> = stars[first..].iter().take(2).cloned().collect();
    for star in &mut stars {
        random.shuffle(&mut star.sets);
        star.sets.truncate(sets);
    }
    stars
}

/// The sum of the job's terms that have these stars.
pub fn stars_by_kernel(
    kernel: Kernel,
    layout: &Layout,
    job: &Job,
    stars: PerColour<&[Star]>,
) -> u128 {
    let runs = stars.map(|stars| vec![RowRun::Stars(stars.to_vec())]);
    let piece = Piece(layout, Job { units: 0..1, runs, ..job.clone() });
    cpu::worker(&piece, kernel.instructions().unwrap()).finish(0).total
}

/// A plan with a single unit.
struct Piece<'a>(&'a Layout, Job);

impl Units for Piece<'_> {
    fn units(&self) -> u64 {
        1
    }
}

impl SplitPlan for Piece<'_> {
    fn layout(&self) -> &Layout {
        self.0
    }

    fn job(&self, _: u64) -> Job {
        self.1.clone()
    }
}
