//! Measures speed, always beside a baseline from the same run.
//!
//!     cargo bench --bench speed                  each method and kernel, against a plain backtracker
//!     cargo bench --bench speed -- questions     other questions, against the plain count
//!     cargo bench --bench speed -- choice        the default method, against the faster one
//!     cargo bench --bench speed -- scaling       the same blocks of n = 26 on 1, 2, 4 and all threads
//!     cargo bench --bench speed -- sizes         time against n, for scripts/plot.py
//!
//! A second argument limits each count to that many seconds. A count that passes the limit is
//! stopped, and its time is estimated from the share of the work that it did.

use std::error::Error;
use std::hint::black_box;
use std::ops::ControlFlow::{Break, Continue};
use std::time::{Duration, Instant};

use queencount::{
    Board, Counter, Kernel, Method, Plan, Problem, Question, SampledBoard, Square, Survey,
};

type Outcome<T> = Result<T, Box<dyn Error>>;

const METHODS: [Method; 2] = [Method::Backtrack, Method::Split];
const TABLE_SIZE: u32 = 16;
const ROUNDS: usize = 3;

fn main() -> Outcome<()> {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let limit = |default: f64| arguments.get(1).map_or(Ok(default), |it| it.parse());
    let one_thread = Counter::new().with_threads(1)?;
    match arguments.first().map(String::as_str) {
        None => kernels(),
        Some("questions") => questions(&one_thread, limit(f64::INFINITY)?),
        Some("choice") => choice(&one_thread, limit(2.0)?),
        Some("scaling") => scaling(),
        Some("sizes") => sizes(&one_thread, limit(10.0)?),
        Some(other) => Err(format!("'{other}' is not questions, choice, scaling or sizes").into()),
    }
}

/// The seconds that `problem` takes, and a `~` if that is an estimate.
fn time(counter: &Counter, problem: &Problem, limit: f64) -> Outcome<(f64, &'static str)> {
    let mut estimate = 0.0;
    let outcome = counter.solve_observed(problem, |progress| {
        let seconds = progress.elapsed.as_secs_f64();
        estimate = seconds / progress.done;
        if seconds < limit { Continue(()) } else { Break(()) }
    });
    match outcome {
        Ok(count) => Ok((count.elapsed.as_secs_f64(), "")),
        Err(queencount::Error::Stopped) => Ok((estimate, "~")),
        Err(error) => Err(error.into()),
    }
}

fn questions(counter: &Counter, limit: f64) -> Outcome<()> {
    println!("| n | Count | Seconds | Plain counts |\n| --- | --- | --- | --- |");
    for n in 20..=22 {
        let board = || Board::new(n);
        let mut cases = vec![(String::from("plain"), board()?, Question::Total)];
        if n == 22 {
            let given = board()?.with_queen(Square::new(3, 5))?.with_queen(Square::new(10, 13))?;
            cases.push(("--queen 3,5 --queen 10,13".into(), given, Question::Total));
        } else {
            // The first square leaves the board no symmetry, and the corner leaves it one.
            for (row, column) in [(3, 6), (0, 0)] {
                let blocked = board()?.with_block(Square::new(row, column))?;
                cases.push((format!("--block {row},{column}"), blocked, Question::Total));
            }
            cases.push(("--by-column".into(), board()?, Question::ByColumn));
        }
        let mut plain = None;
        for (name, board, question) in cases {
            let (seconds, mark) = time(counter, &Problem::new(board, question)?, limit)?;
            let ratio = seconds / *plain.get_or_insert(seconds);
            println!("| {n} | {name} | {mark}{seconds:.1} | {ratio:.2} |");
        }
    }
    Ok(())
}

/// Takes random boards that the default method counts in about one to a hundred seconds.
fn choice(counter: &Counter, limit: f64) -> Outcome<()> {
    const BOARDS: usize = 24;
    let (mut random, mut losses) = (fastrand::Rng::with_seed(1), Vec::new());
    println!(" n queens blocked  default    split  backtrack  default over faster");
    while losses.len() < BOARDS {
        let n = random.u32(18..=32);
        let (mut board, queens) = (Board::new(n)?, n - random.u32(17..=n.min(22)));
        let mut square = || Square::new(random.u32(..n), random.u32(..n));
        while board.queens().len() < queens as usize {
            board = board.clone().with_queen(square()).unwrap_or(board);
        }
        for _ in 0..n * n * (losses.len() as u32 % 3) / 6 {
            board = board.clone().with_block(square()).unwrap_or(board);
        }
        let (blocked, problem) = (board.blocked().count(), Problem::new(board, Question::Total)?);
        if !(1.0..100.0).contains(&time(counter, &problem, 0.1)?.0) {
            continue;
        }
        let [backtrack, split] =
            METHODS.map(|method| time(&counter.clone().with_method(method), &problem, limit));
        let (backtrack, split, default) =
            (backtrack?.0, split?.0, counter.plan_for(&problem)?.method());
        let loss = if default == Method::Split { split } else { backtrack } / split.min(backtrack);
        println!(
            "{n} {queens:>6} {blocked:>7} {default:<9} {split:>7.1} {backtrack:>10.1} {loss:>20.2}"
        );
        losses.push(loss);
    }
    println!("at worst: {:.2}", losses.into_iter().fold(1.0, f64::max));
    Ok(())
}

fn estimated_seconds(counter: &Counter, n: u32, limit: f64) -> Outcome<f64> {
    let mut survey = Survey::new(SampledBoard::plain(n)?, Question::Total);
    survey.duration = Some(Duration::from_secs_f64(limit));
    Ok(counter.estimate(&survey, |_| Continue(()))?.time.ok_or("no time was estimated")?.seconds)
}

/// Every thread computes the same sample, so with perfect scaling the time would stay the same.
fn scaling() -> Outcome<()> {
    const SAMPLED_BLOCKS: u64 = 5;
    let plan = Plan::for_problem(&Problem::plain(26, Question::Total)?)?;
    let block = |i: u64| plan.blocks().end * (2 * (i % SAMPLED_BLOCKS) + 1) / (2 * SAMPLED_BLOCKS);
    // Each starts at another block, so that the threads are not in step.
    let sample = |thread: u64| -> Result<u128, queencount::Error> {
        let mut worker = plan.worker(Kernel::best())?;
        Ok((0..SAMPLED_BLOCKS).map(|i| worker.subtotal(block(thread + i)).total).sum())
    };
    // This also has the plan prepare what it keeps for these blocks.
    let expected = sample(0)?;

    let all = Counter::new().threads();
    let mut one_thread = None;
    println!("| Threads | Seconds | Times one thread's pace |\n| --- | --- | --- |");
    for threads in [1, 2, 4].into_iter().filter(|&threads| threads < all).chain([all]) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let started = Instant::now();
        let sums = pool.broadcast(|thread| sample(thread.index() as u64));
        let seconds = started.elapsed().as_secs_f64();
        if sums.iter().any(|sum| *sum != Ok(expected)) {
            return Err(format!("not all of {threads} threads found {expected}").into());
        }
        let pace = threads as f64 * *one_thread.get_or_insert(seconds) / seconds;
        println!("| {threads} | {seconds:.1} | {pace:.2} |");
    }
    Ok(())
}

/// Prints a line of CSV for each method and size.
fn sizes(counter: &Counter, limit: f64) -> Outcome<()> {
    println!("series,n,seconds,estimated");
    for n in 14..=16 {
        let started = Instant::now();
        black_box(plain_backtracking(black_box(n)));
        println!("textbook backtracking,{n},{:.4e},false", started.elapsed().as_secs_f64());
    }
    for (method, largest_counted) in [(Method::Backtrack, 17), (Method::Split, 20)] {
        let counter = counter.clone().with_method(method);
        for n in (14..=30).filter(|&n| n <= largest_counted || n % 2 == 0) {
            let seconds = match n <= largest_counted {
                true => counter.count(n)?.elapsed.as_secs_f64(),
                false if method == Method::Split => estimated_seconds(&counter, n, limit)?,
                // Its samples are far more alike, so a tenth of the time is enough.
                false => estimated_seconds(&counter, n, limit / 10.0)?,
            };
            println!("queencount {method},{n},{seconds:.4e},{}", n > largest_counted);
        }
    }
    Ok(())
}

fn kernels() -> Outcome<()> {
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

/// The textbook program, with the mirror.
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
    let with_first_in = |choices| u128::from(solutions((1 << n) - 1, 0, 0, choices));
    2 * with_first_in((1 << (n / 2)) - 1) + with_first_in((n % 2) << (n / 2))
}
