//! Every kernel counts every kind of problem. These tests are quick enough for an emulator.

use queencount_core::{Answer, Board, Kernel, Method, Plan, Problem, Question, Request, Square};

fn answer(problem: &Problem, method: Method, kernel: Kernel) -> Answer {
    let plan =
        Plan::new(Request { problem, method: Some(method), version: None }.choose().unwrap());
    let mut worker = plan.worker(kernel).unwrap();
    plan.answer(plan.blocks().map(|block| worker.subtotal(block))).unwrap()
}

#[test]
fn every_kernel_gives_the_published_counts() {
    use {Method::*, Question::*};
    queencount_simd::name_missing_kernels();
    // A script that emulates a CPU names its kernel, so that a wrong set-up cannot pass.
    if let Ok(expected) = std::env::var("QUEENCOUNT_TEST_KERNEL") {
        assert_eq!(Kernel::best().to_string(), expected);
    }
    let cases = [
        (11, Total, Backtrack),
        (14, Total, Split),
        (15, Total, Split),
        (20, HalfTurn, Split),
        (23, HalfTurn, Split),
        (37, QuarterTurn, Split),
    ];
    for (n, question, method) in cases {
        let problem = Problem::plain(n, question).unwrap();
        let published = Answer::Total(problem.published_total().unwrap().count);
        for kernel in Kernel::available() {
            assert_eq!(answer(&problem, method, kernel), published, "{problem}, {kernel}");
        }
    }
}

#[test]
fn both_methods_agree_on_a_board_with_a_queen_and_a_block() {
    let board = Board::new(13).unwrap().with_queen(Square::new(4, 7)).unwrap();
    let problem =
        Problem::new(board.with_block(Square::new(1, 2)).unwrap(), Question::ByColumn).unwrap();
    let expected = answer(&problem, Method::Backtrack, Kernel::Portable);
    assert_ne!(expected, Answer::ByColumn(vec![0; 13]));
    for kernel in Kernel::available() {
        assert_eq!(answer(&problem, Method::Split, kernel), expected, "{kernel}");
        assert_eq!(answer(&problem, Method::Backtrack, kernel), expected, "{kernel}");
    }
}
