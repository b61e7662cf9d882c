//! Times both methods with each kernel, as ratios to a plain backtracker in the same run.
//!
//!     cargo bench --bench speed
//!
//! With arguments it times one count, and prints only the seconds. A count that passes the limit
//! is stopped, and its time is estimated from the share of the work that it did.
//!
//!     cargo bench --bench speed -- METHOD KERNEL N THREADS LIMIT_IN_SECONDS

use std::error::Error;
use std::hint::black_box;
use std::ops::ControlFlow;
use std::time::Instant;

use queencount::{Counter, Kernel, Method};

type Outcome<T> = Result<T, Box<dyn Error>>;

const METHODS: [Method; 2] = [Method::Backtrack, Method::Split];
const TABLE_SIZE: u32 = 16;
const ROUNDS: usize = 3;

fn main() -> Outcome<()> {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    match arguments.as_slice() {
        [] => table(),
        [method, kernel, n, threads, limit] => {
            let counter = Counter::new()
                .with_method(named(method, METHODS)?)
                .with_kernel(named(kernel, Kernel::available())?)?
                .with_threads(threads.parse()?)?;
            one_count(&counter, n.parse()?, limit.parse()?)
        }
        _ => Err("expected no arguments, or METHOD KERNEL N THREADS LIMIT_IN_SECONDS".into()),
    }
}

fn named<T: ToString>(name: &str, choices: impl IntoIterator<Item = T>) -> Outcome<T> {
    let found = choices.into_iter().find(|choice| choice.to_string() == name);
    found.ok_or_else(|| format!("{name} is not a method or kernel of this machine").into())
}

fn one_count(counter: &Counter, n: u32, limit: f64) -> Outcome<()> {
    let mut estimate = 0.0;
    let outcome = counter.count_observed(n, |progress| {
        let seconds = progress.elapsed.as_secs_f64();
        estimate = seconds / progress.done;
        if seconds < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    match outcome {
        Ok(count) => println!("{:.4} s, count {}", count.elapsed.as_secs_f64(), count.total),
        Err(queencount::Error::Stopped) => println!("{estimate:.4} s, estimated"),
        Err(error) => return Err(error.into()),
    }
    Ok(())
}

fn table() -> Outcome<()> {
    let (baseline, expected) = fastest(|| Ok(plain_backtracking(black_box(TABLE_SIZE))))?;
    println!("n = {TABLE_SIZE}, best of {ROUNDS}; the plain backtracker takes {baseline:.3} s");
    println!("method     kernel    threads  seconds  times as fast");
    let mut thread_counts = vec![1, Counter::new().threads()];
    thread_counts.dedup();
    for method in METHODS {
        for kernel in Kernel::available() {
            for &threads in &thread_counts {
                let counter = Counter::new()
                    .with_method(method)
                    .with_kernel(kernel)?
                    .with_threads(threads)?;
                let (seconds, total) = fastest(|| Ok(counter.count(TABLE_SIZE)?.total))?;
                if total != expected {
                    return Err(
                        format!("{method} with {kernel} gave {total}, not {expected}").into()
                    );
                }
                let ratio = baseline / seconds;
                println!("{method:<10} {kernel:<9} {threads:>7} {seconds:>8.3} {ratio:>14.1}");
            }
        }
    }
    Ok(())
}

fn fastest(count: impl Fn() -> Outcome<u128>) -> Outcome<(f64, u128)> {
    let (mut best, mut total) = (f64::INFINITY, 0);
    for _ in 0..ROUNDS {
        let started = Instant::now();
        total = count()?;
        best = best.min(started.elapsed().as_secs_f64());
    }
    Ok((best, total))
}

/// The textbook program, with the mirror, for an even `n`.
fn plain_backtracking(n: u32) -> u128 {
    fn solutions(empty: u32, rising: u32, falling: u32, choices: u32) -> u64 {
        let mut total = u64::from(empty == 0);
        let mut safe = empty & choices & !(rising | falling);
        while safe != 0 {
            let queen = 1 << safe.trailing_zeros();
            safe ^= queen;
            total +=
                solutions(empty ^ queen, (rising | queen) << 1, (falling | queen) >> 1, u32::MAX);
        }
        total
    }
    2 * u128::from(solutions((1 << n) - 1, 0, 0, (1 << (n / 2)) - 1))
}
