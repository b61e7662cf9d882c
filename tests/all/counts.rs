//! The library, as its users see it, against published values.

use std::io::Write;
use std::ops::ControlFlow;

use queencount::{Backend, Counter, Error, Kernel, MAX_N, Method, Problem, Question};

/// <https://oeis.org/A000170>, from n = 0.
const SOLUTIONS: [u128; 19] = [
    1,
    1,
    0,
    0,
    2,
    10,
    4,
    40,
    92,
    352,
    724,
    2680,
    14_200,
    73_712,
    365_596,
    2_279_184,
    14_772_512,
    95_815_104,
    666_090_624,
];

/// Rows of <https://oeis.org/A059963>.
const BY_COLUMN: [&[u128]; 6] = [
    &[1],
    &[0, 1, 1, 0],
    &[2, 2, 2, 2, 2],
    &[4, 8, 16, 18, 18, 16, 8, 4],
    &[28, 30, 47, 44, 54, 44, 47, 30, 28],
    &[96, 219, 209, 295, 346, 350, 346, 295, 209, 219, 96],
];

const METHODS: [Method; 2] = [Method::Split, Method::Backtrack];

#[test]
fn every_method_kernel_and_thread_count_gives_the_published_counts() {
    for method in METHODS {
        for kernel in Kernel::available() {
            for threads in [1, 2, 3, 256] {
                let counter = Counter::new().with_method(method).with_kernel(kernel).unwrap();
                let counter = counter.with_threads(threads).unwrap();
                for n in 0..=14 {
                    let count = counter.count(n).unwrap();
                    assert_eq!(count.total, SOLUTIONS[n as usize], "{count:?}");
                    assert_eq!(
                        (count.n, count.method, count.backend, count.threads),
                        (n, method, Backend::Cpu(kernel), threads)
                    );
                }
            }
        }
    }
}

#[test]
fn larger_boards_give_the_published_counts() {
    for n in 15..=18 {
        assert_eq!(queencount::count(n), Ok(SOLUTIONS[n as usize]));
    }
    let backtrack = Counter::new().with_method(Method::Backtrack);
    assert_eq!(backtrack.count(15).unwrap().total, SOLUTIONS[15]);
}

#[test]
fn backtracking_gives_the_published_counts_by_column() {
    let counter = Counter::new().with_method(Method::Backtrack);
    assert_eq!(counter.count(0).unwrap().by_column, Some(Vec::new()));
    for row in BY_COLUMN {
        assert_eq!(counter.count(row.len() as u32).unwrap().by_column.as_deref(), Some(row));
    }
}

#[test]
fn a_counter_used_twice_gives_the_same_answer() {
    for method in METHODS {
        let counter = Counter::new().with_method(method);
        let totals = [12, 9, 12].map(|n| counter.count(n).unwrap().total);
        assert_eq!(totals, [SOLUTIONS[12], SOLUTIONS[9], SOLUTIONS[12]]);
    }
}

#[test]
fn an_observer_sees_progress_and_can_stop_the_largest_count() {
    for method in METHODS {
        let counter = Counter::new().with_method(method).with_threads(2).unwrap();
        let mut shares = Vec::new();
        let outcome =
            counter.solve_observed(&Problem::plain(MAX_N, Question::Total).unwrap(), |progress| {
                shares.push(progress.done);
                let enough = shares.len() >= 3 && progress.remaining().is_some();
                if enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
        assert_eq!(outcome.unwrap_err(), Error::Stopped);
        assert!(shares.is_sorted() && shares.iter().all(|&done| done < 1e-6), "{shares:?}");
    }
}

#[test]
fn bad_settings_are_errors() {
    assert_eq!(queencount::count(33), Err(Error::TooLarge { n: 33, largest: 32 }));
    for threads in [0, 4097] {
        assert_eq!(
            Counter::new().with_threads(threads).unwrap_err(),
            Error::BadThreadCount(threads)
        );
    }
    let foreign = if cfg!(target_arch = "aarch64") { Kernel::Avx2 } else { Kernel::Neon };
    assert_eq!(
        Counter::new().with_kernel(foreign).unwrap_err(),
        Error::from(foreign.instructions().err().unwrap())
    );
}

/// It asks the CPU, and not the library.
fn widest_kernel_of_this_cpu() -> Kernel {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512vbmi2") && is_x86_feature_detected!("gfni") {
        return Kernel::Avx512;
    } else if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") {
        return Kernel::Avx2;
    }
    let has_neon = cfg!(all(target_arch = "aarch64", target_endian = "little"));
    if has_neon { Kernel::Neon } else { Kernel::Portable }
}

/// The tests cover the kernels that the CPU has, and this names the others. A script that emulates
/// a CPU names the kernel that it means to test, so that a wrong set-up cannot pass.
#[test]
fn the_default_kernel_is_the_fastest_available() {
    let default = Counter::new().kernel();
    assert_eq!(default, widest_kernel_of_this_cpu());
    for kernel in [Kernel::Avx512, Kernel::Avx2, Kernel::Neon] {
        if let Err(cause) = Counter::new().with_kernel(kernel) {
            // The harness would hide what a passing test prints with `eprintln!`.
            writeln!(std::io::stderr(), "note: not tested here: {cause}").unwrap();
        }
    }
    if let Ok(expected) = std::env::var("QUEENCOUNT_TEST_KERNEL") {
        assert_eq!(default.to_string(), expected);
    }
}

#[test]
fn a_counter_can_cross_threads_and_panics_and_takes_gpus_only_as_gpus() {
    use std::panic::{RefUnwindSafe, UnwindSafe};
    fn checked<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>(value: T) -> T {
        value
    }
    let counter = checked(Counter::new().with_gpus([]));
    assert_eq!(counter.count(8).map(|count| (count.total, count.gpus)), Ok((92, vec![])));
}
