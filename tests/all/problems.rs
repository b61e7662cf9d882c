//! Every question about every kind of board: the two methods against each other, against the
//! listed solutions, and against published values.

use fastrand::Rng;
use queencount::{Answer, Board, Counter, Error, Kernel, Method, Problem, Question, Square};

const METHODS: [Method; 2] = [Method::Split, Method::Backtrack];

fn solve(counter: &Counter, board: &Board, question: Question) -> (u128, Answer) {
    let count = counter.solve(&Problem::new(board.clone(), question).unwrap()).unwrap();
    (count.total, count.answer)
}

fn by(method: Method) -> Counter {
    Counter::new().with_method(method).with_plan(2).with_threads(1).unwrap()
}

fn squares(n: u32) -> impl Iterator<Item = Square> + Clone {
    (0..n * n).map(move |i| Square::new(i / n, i % n))
}

fn blocking(board: Board, squares: impl IntoIterator<Item = Square>) -> Board {
    squares.into_iter().fold(board, |board, at| board.clone().with_block(at).unwrap_or(board))
}

fn with_queens(n: u32, queens: impl IntoIterator<Item = Square>) -> Board {
    let board = Board::new(n).unwrap();
    queens.into_iter().fold(board, |board, at| board.clone().with_queen(at).unwrap_or(board))
}

/// The queens of some solution, in a random order.
fn random_solution(n: u32, random: &mut Rng) -> Vec<Square> {
    loop {
        let starts = (0..n / 6).map(|_| Square::new(random.u32(..n), random.u32(..n)));
        if let Some(solution) = with_queens(n, starts.collect::<Vec<_>>()).any() {
            let mut queens: Vec<Square> = (0..)
                .zip(solution.columns())
                .map(|(row, &column)| Square::new(row, column))
                .collect();
            random.shuffle(&mut queens);
            return queens;
        }
    }
}

/// Holds every kernel of both methods to the listed solutions, and returns how many there are.
fn check_against_the_list(board: &Board) -> u128 {
    let n = board.size() as usize;
    let (mut total, mut table) = (0, vec![vec![0; n]; n]);
    for solution in board.solutions() {
        solution
            .columns()
            .iter()
            .zip(&mut table)
            .for_each(|(&column, row)| row[column as usize] += 1);
        total += 1;
    }
    let expected = [
        (Question::Total, Answer::Total(total)),
        (Question::ByColumn, Answer::ByColumn(table.first().cloned().unwrap_or_default())),
        (Question::BySquare, Answer::BySquare(table)),
    ];
    for method in METHODS {
        for kernel in Kernel::available() {
            let counter = by(method).with_kernel(kernel).unwrap();
            for (question, answer) in &expected {
                let found = solve(&counter, board, *question);
                assert_eq!(found, (total, answer.clone()), "{method}, {kernel}, {board:?}");
            }
        }
    }
    total
}

#[test]
fn plain_boards_give_the_listed_solutions() {
    let totals = (0..=12).map(|n| check_against_the_list(&Board::new(n).unwrap()));
    assert!(totals.eq([1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14_200]));
}

#[test]
fn random_boards_give_the_listed_solutions() {
    let (mut random, mut solvable) = (Rng::with_seed(1), 0);
    for _ in 0..150 {
        let n = random.u32(1..=12);
        let [queens, blocks] = [random.u32(..=n / 3), random.u32(..=2 * n)].map(|count| {
            (0..count).map(|_| Square::new(random.u32(..n), random.u32(..n))).collect::<Vec<_>>()
        });
        solvable +=
            u32::from(check_against_the_list(&blocking(with_queens(n, queens), blocks)) > 0);
    }
    assert!(solvable > 60, "only {solvable} boards had a solution");
}

#[test]
fn boards_with_each_group_of_symmetries_give_the_listed_solutions() {
    type Map = fn(u32, Square) -> Square;
    let across: Map = |n, at| Square::new(at.row, n - 1 - at.column);
    let down: Map = |n, at| Square::new(n - 1 - at.row, at.column);
    let transpose: Map = |_, at| Square::new(at.column, at.row);
    let other_diagonal: Map = |n, at| Square::new(n - 1 - at.column, n - 1 - at.row);
    let half: Map = |n, at| Square::new(n - 1 - at.row, n - 1 - at.column);
    let quarter: Map = |n, at| Square::new(at.column, n - 1 - at.row);
    let groups: [&[Map]; 9] = [
        &[across],
        &[down],
        &[transpose],
        &[other_diagonal],
        &[half],
        &[quarter],
        &[across, down],
        &[transpose, other_diagonal],
        &[across, transpose],
    ];
    let mut random = Rng::with_seed(2);
    for generators in groups {
        let mut with_queens_too = 0;
        for n in (7..=12).flat_map(|n| [n; 3]) {
            let mut orbit = |starts: u32| {
                let mut orbit: Vec<Square> = random.choose_multiple(squares(n), starts as usize);
                for _ in 0..4 {
                    let images =
                        generators.iter().flat_map(|map| orbit.iter().map(|&at| map(n, at)));
                    orbit = images.chain(orbit.iter().copied()).collect();
                    orbit.sort_unstable();
                    orbit.dedup();
                }
                orbit
            };
            let blocks = orbit(2);
            check_against_the_list(&blocking(Board::new(n).unwrap(), blocks.clone()));
            let queens = (0..50).map(|_| orbit(1)).find_map(|queens| {
                queens.into_iter().try_fold(Board::new(n).unwrap(), Board::with_queen).ok()
            });
            if let Some(board) = queens.filter(|_| n > 9) {
                with_queens_too += check_against_the_list(&blocking(board, blocks));
            }
        }
        assert!(with_queens_too > 0 || generators.len() > 1);
    }
    let centre = with_queens(11, [Square::new(5, 5)]);
    assert!(check_against_the_list(&centre) > 0);
}

#[test]
fn boards_with_no_room_have_no_solution_and_a_full_board_has_one() {
    let mut random = Rng::with_seed(3);
    for n in [4, 9, 12] {
        let plain = Board::new(n).unwrap();
        let lines = [squares(n).collect::<Vec<_>>(), squares(n).filter(|at| at.row == 2).collect()];
        for blocks in lines.into_iter().chain([squares(n).filter(|at| at.column == 1).collect()]) {
            assert_eq!(check_against_the_list(&blocking(plain.clone(), blocks)), 0);
        }
    }
    for n in [1, 4, 13, 31, 32] {
        assert_eq!(check_against_the_list(&with_queens(n, random_solution(n, &mut random))), 1);
    }
}

#[test]
fn large_boards_with_enough_queens_give_the_listed_solutions() {
    let mut random = Rng::with_seed(4);
    let kinds: [fn(&Square) -> bool; 6] = [
        |_| true,
        |at| (at.row + at.column) % 2 == 0,
        |at| (at.row + at.column) % 2 == 1,
        |at| at.row % 2 == 0,
        |at| at.column % 2 == 1,
        |at| at.row % 2 == 1 || at.column % 2 == 0,
    ];
    for n in 13..=32 {
        for kind in random.choose_multiple(kinds, 3) {
            // The queens of this kind are given first, so that the rest are as lopsided as can be.
            let mut queens = random_solution(n, &mut random);
            queens.sort_by_key(|at| !kind(at));
            queens.truncate(n as usize - random.usize(9..=12));
            assert!(check_against_the_list(&with_queens(n, queens)) > 0);
        }
    }
}

/// These have enough sets for full stars, and lists of many vectors.
#[test]
fn the_methods_agree_on_boards_with_many_solutions() {
    let mut random = Rng::with_seed(5);
    for (n, queens) in [(15, 0), (16, 1), (19, 3), (24, 8), (29, 13), (32, 15)] {
        let given = random_solution(n, &mut random).into_iter().take(queens);
        let board = blocking(with_queens(n, given), random.choose_multiple(squares(n), 3));
        for question in [Question::Total, Question::ByColumn] {
            let expected = solve(&by(Method::Backtrack), &board, question);
            assert!(expected.0 > 10, "{board:?}");
            for kernel in Kernel::available() {
                let counter = by(Method::Split).with_kernel(kernel).unwrap();
                assert_eq!(solve(&counter, &board, question), expected, "{kernel}, {board:?}");
            }
        }
    }
}

#[test]
fn the_two_plans_of_split_agree() {
    for n in 13..=18 {
        assert_eq!(by(Method::Split).count(n).unwrap().total, queencount::count(n).unwrap());
    }
}

#[test]
fn what_no_plan_can_count_is_refused() {
    let blocked = |n| Board::new(n).unwrap().with_block(Square::new(0, 0)).unwrap();
    let refusal = |counter: Counter, board, question| match Problem::new(board, question)
        .and_then(|problem| counter.plan_for(&problem))
    {
        Err(Error::Unsupported(cause)) => cause,
        other => panic!("{other:?}"),
    };
    let plain = || Board::new(8).unwrap();
    let large = || Board::new(33).unwrap();
    for (cause, expected) in [
        (refusal(Counter::new(), blocked(8), Question::HalfTurn), "needs a plain board"),
        (refusal(by(Method::Split), blocked(33), Question::Total), "up to n = 32"),
        (refusal(by(Method::Split), plain(), Question::QuarterTurn), "plan 5 can"),
        (refusal(by(Method::Backtrack), large(), Question::QuarterTurn), "up to n = 32"),
        (refusal(Counter::new().with_plan(1), blocked(8), Question::Total), "plan 2 can"),
        (refusal(Counter::new().with_plan(3), plain(), Question::Total), "from 10 to 30"),
        (refusal(Counter::new().with_plan(3), blocked(12), Question::Total), "plain boards"),
        (refusal(Counter::new().with_plan(4), plain(), Question::Total), "for symmetric solutions"),
        (refusal(Counter::new().with_plan(5), plain(), Question::HalfTurn), "for the quarter turn"),
        (refusal(Counter::new().with_plan(6), large(), Question::HalfTurn), "from 8; plan 4 can"),
        (refusal(Counter::new().with_plan(9), plain(), Question::Total), "no plan 9"),
    ] {
        assert!(cause.contains(expected), "{cause}");
    }
}

#[test]
fn names_are_read_as_they_are_written() {
    assert_eq!("backtrack".parse(), Ok(Method::Backtrack));
    assert_eq!("by-square".parse(), Ok(Question::BySquare));
    assert_eq!("avx512".parse(), Ok(Kernel::Avx512));
    let error = "fast".parse::<Method>().unwrap_err().to_string();
    assert_eq!(error, "'fast' is not a method: choose from split, backtrack");
}

#[test]
fn the_default_method_is_split_on_open_boards_and_backtracking_on_crowded_ones() {
    let method = |board: Board| {
        Counter::new().plan_for(&Problem::new(board, Question::Total).unwrap()).unwrap().method()
    };
    let mut random = Rng::with_seed(6);
    assert_eq!(method(blocking(Board::new(17).unwrap(), [Square::new(3, 5)])), Method::Split);
    assert_eq!(method(with_queens(24, [Square::new(3, 5), Square::new(10, 13)])), Method::Split);
    let nearly_full = with_queens(32, random_solution(32, &mut random).into_iter().take(17));
    let few_open = blocking(Board::new(24).unwrap(), random.choose_multiple(squares(24), 400));
    for board in [nearly_full, few_open, with_queens(40, [Square::new(0, 0)])] {
        assert_eq!(method(board), Method::Backtrack);
    }
}
