use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use super::*;
use crate::run::devices::Warnings;
use crate::run::gpu::Gpu;
use queencount_core::{AfterPiece, UnitWorker, Units};
use queencount_simd::{Instructions, Kernel};

/// Unit u has the subtotal u, and a block has three.
#[derive(Default)]
struct Ramp {
    units: u64,
    /// By GPU: the chunk in which it fails, counted over all its feeders. 0 is at its start.
    fails_in: Vec<u64>,
    chunks: [AtomicU64; 3],
    /// Set once a GPU has a chunk in hand. If there are GPUs, the CPU waits for that.
    gpu_is_busy: AtomicBool,
    /// A GPU that is to fail waits until so many units have been computed elsewhere.
    fails_after_units: u64,
    units_done: AtomicU64,
    /// The units in each chunk of a GPU.
    chunk_sizes: Mutex<Vec<usize>>,
}

const NEVER: u64 = u64::MAX;

fn failure(index: usize, cause: &str) -> Error {
    Error::GpuFailed { index, name: "made up".into(), cause: cause.into() }
}

fn wait_until(condition: impl Fn() -> bool) {
    while !condition() {
        std::thread::sleep(Duration::from_millis(1));
    }
}

impl Units for Ramp {
    fn units(&self) -> u64 {
        self.units
    }
    fn units_per_block(&self) -> u64 {
        3
    }
}

impl Schedulable for Ramp {
    fn cpu_worker(&self, _: Instructions) -> Box<dyn UnitWorker + '_> {
        wait_until(|| self.fails_in.is_empty() || self.gpu_is_busy.load(Relaxed));
        Box::new(self)
    }
    fn gpu_worker(&self, gpu: &Gpu) -> Result<Box<dyn BatchWorker + '_>, Error> {
        match self.fails_in[gpu.index()] {
            0 => Err(failure(gpu.index(), "no start")),
            _ => Ok(Box::new(RampOnGpu(self, gpu.index()))),
        }
    }
    fn cpu_chunk(&self) -> u64 {
        7
    }
    fn gpu_chunk(&self) -> u64 {
        20
    }
}

impl UnitWorker for &Ramp {
    fn count(&mut self, unit: u64, after_piece: AfterPiece) -> ControlFlow<(), Subtotal> {
        self.units_done.fetch_add(1, Relaxed);
        after_piece(1.0).map_continue(|()| u128::from(unit).into())
    }
}

struct RampOnGpu<'a>(&'a Ramp, usize);

impl BatchWorker for RampOnGpu<'_> {
    fn subtotals(&mut self, units: &[u64], after_piece: AfterPiece) -> Result<Vec<u128>, Error> {
        let Self(ramp, gpu) = *self;
        let chunk = ramp.chunks[gpu].fetch_add(1, Relaxed) + 1;
        ramp.chunk_sizes.lock().unwrap().push(units.len());
        ramp.gpu_is_busy.store(true, Relaxed);
        Error::unless(after_piece(units.len() as f64))?;
        if chunk == ramp.fails_in[gpu] {
            if ramp.fails_after_units > 0 {
                wait_until(|| ramp.units_done.load(Relaxed) >= ramp.fails_after_units);
                // Time for the others to find nothing left, and end.
                std::thread::sleep(Duration::from_millis(50));
            }
            return Err(failure(gpu, "cut by the watchdog"));
        }
        ramp.units_done.fetch_add(units.len() as u64, Relaxed);
        Ok(units.iter().map(|&unit| unit.into()).collect())
    }
}

/// The outcome, and the blocks reported, which have been checked. Every fifth is done already.
fn run_ramp(ramp: &Ramp, threads: usize) -> (Result<(), Error>, Vec<Record>) {
    let plan: &dyn Schedulable = ramp;
    let block_in = &|slot| Some(slot).filter(|slot| slot % 5 != 1);
    let assignment =
        Assignment { plan, slots: plan.block_count(), block_in, work: 1.0, work_done: 0.0 };
    let gpus: &Vec<Gpu> = &(0..ramp.fails_in.len()).map(Gpu::made_up).collect();
    let (kernel, instructions) = (Kernel::Portable, Kernel::Portable.instructions().unwrap());
    let devices = Devices { kernel, instructions, threads, gpus, warnings: &Warnings::default() };
    let mut seen = Vec::new();
    let outcome = run(&assignment, devices, &mut |finished, _| {
        seen.extend(finished);
        Continue(())
    });
    seen.sort_unstable_by_key(|finished| finished.block);
    assert!(seen.is_sorted_by(|a, b| a.block < b.block), "a block was reported twice");
    for &Record { block, ref subtotal, .. } in &seen {
        assert_eq!(
            subtotal.total,
            (3 * block..ramp.units.min(3 * block + 3)).map(u128::from).sum()
        );
    }
    if outcome.is_ok() {
        let blocks = seen.iter().map(|finished| finished.block);
        assert!(blocks.eq((0..plan.block_count()).filter_map(block_in)));
    }
    (outcome, seen)
}

#[test]
fn every_block_that_is_not_done_is_reported_once() {
    for units in (0..40).chain([630, 3072, 20_000]) {
        for (threads, gpus) in [(1, 0), (3, 0), (0, 1), (0, 3)] {
            let ramp = Ramp { units, fails_in: vec![NEVER; gpus], ..Ramp::default() };
            let (outcome, seen) = run_ramp(&ramp, threads);
            let backend = if gpus > 0 { Backend::Gpu } else { Backend::Cpu(Kernel::Portable) };
            assert!(
                outcome.is_ok() && seen.iter().all(|finished| finished.backend == Some(backend))
            );
        }
    }
}

#[test]
fn chunks_shrink_towards_the_end_if_there_are_several_devices() {
    let chunks_of_one_block = |gpus| {
        let ramp = Ramp { units: 30_000, fails_in: vec![NEVER; gpus], ..Ramp::default() };
        assert_eq!(run_ramp(&ramp, 0).0, Ok(()));
        let sizes = ramp.chunk_sizes.into_inner().unwrap();
        assert_eq!(sizes.iter().max(), Some(&(16 * 3)));
        sizes.iter().filter(|&&units| units == 3).count()
    };
    assert_eq!(chunks_of_one_block(1), 0);
    assert!(chunks_of_one_block(2) > 100);
}

#[test]
fn the_chunks_of_gpus_that_fail_go_to_the_others() {
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..200 {
        let threads = random.usize(..3);
        let last = if threads == 0 { NEVER } else { random.u64(1..30) };
        let fails_in = vec![random.u64(..30), random.u64(..30), last];
        let ramp = Ramp { units: random.u64(1000..20_000), fails_in, ..Ramp::default() };
        assert_eq!(run_ramp(&ramp, threads).0, Ok(()));
    }
}

#[test]
fn a_chunk_given_back_after_the_others_have_ended_is_still_done() {
    // Of 100 blocks 20 are done already, and the GPU holds at most one to the end.
    let ramp = Ramp { units: 300, fails_in: vec![2], fails_after_units: 237, ..Ramp::default() };
    let (outcome, seen) = run_ramp(&ramp, 1);
    assert_eq!((outcome, seen.len()), (Ok(()), 80));
}

#[test]
fn the_last_gpu_to_fail_ends_the_run_with_its_cause_and_the_finished_blocks() {
    let ramp = Ramp { units: 20_000, fails_in: vec![0, 9], ..Ramp::default() };
    let (outcome, seen) = run_ramp(&ramp, 0);
    let cause = outcome.unwrap_err().to_string();
    assert!(cause.contains("(made up) cannot count: "), "{cause}");
    assert!(seen.len() >= 5 * 16, "{}", seen.len());
}

#[test]
fn the_first_chunks_are_a_fair_sample() {
    let queue = Queue::new(100_000, 64);
    let mean = (0..40).map(|_| queue.take(64).unwrap().start).sum::<u64>() / 40;
    assert!((47_000..53_000).contains(&mean), "{mean}");
}

#[test]
fn time_left_follows_the_pace() {
    let after_a_minute = |done_at_start, done| {
        Progress { done, elapsed: Duration::from_secs(60), done_at_start }.remaining()
    };
    assert_eq!([after_a_minute(0.0, 0.0), after_a_minute(0.5, 0.5)], [None, None]);
    assert_eq!(after_a_minute(0.0, 0.25), Some(Duration::from_secs(180)));
    assert_eq!(after_a_minute(0.5, 0.75), Some(Duration::from_secs(60)));
    assert_eq!(after_a_minute(0.0, 1.0), Some(Duration::ZERO));
}
