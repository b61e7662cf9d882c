//! Symmetric solutions, the classes that follow from them, and the b-files of the OEIS.

use std::ops::ControlFlow::{Break, Continue};

use queencount::{Answer, Board, Counter, Error, Method, Problem, Question, Sequence, Square};

use crate::common::{Folder, assert_refused, printed, run};

const METHODS: [Method; 2] = [Method::Split, Method::Backtrack];

fn plain(n: u32, question: Question) -> Problem {
    Problem::plain(n, question).unwrap()
}

#[test]
fn symmetric_solutions_are_the_published_ones() {
    for (counter, sequence, last) in [
        (Counter::new(), Sequence::HalfTurn, 21),
        (Counter::new(), Sequence::QuarterTurn, 45),
        (Counter::new().with_method(Method::Backtrack), Sequence::HalfTurn, 21),
        (Counter::new().with_method(Method::Backtrack), Sequence::QuarterTurn, 32),
    ] {
        for n in 1..=last {
            let total = counter.solve(&plain(n, sequence.question())).unwrap().total;
            assert_eq!(total, sequence.published(n).unwrap().count, "{sequence}, n = {n}");
        }
    }
}

#[test]
fn the_classes_are_those_of_the_listed_solutions() {
    for n in 0..=13 {
        let board = Board::new(n).unwrap();
        let sizes: Vec<u32> = board.solutions().filter_map(|it| it.class_size_if_first()).collect();
        let up_to = |largest| {
            let has = |size| sizes.iter().filter(|&&it| it == size && it <= largest).count();
            [1, 2, 4, 8].map(|size| (size, has(size) as u128))
        };
        for method in METHODS {
            let count = Counter::new().with_method(method).solve(&plain(n, Question::ByClass));
            let Answer::ByClass(classes) = count.unwrap().answer else {
                panic!("the answer is of another question");
            };
            assert_eq!(classes.by_size(), up_to(8), "n = {n}, {method}");
        }
        for (question, largest) in
            [(Question::Total, 8), (Question::HalfTurn, 4), (Question::QuarterTurn, 2)]
        {
            let (counter, problem) = (Counter::new(), plain(n, question));
            let total = counter.solve(&problem).unwrap().total;
            let classes = counter.classes(&problem, total, |_| Continue(())).unwrap();
            assert_eq!(classes.by_size(), up_to(largest), "{problem}");
        }
        assert_eq!(queencount::count_unique(n), Ok(sizes.len() as u128));
    }
}

#[test]
fn classes_need_a_plain_board_and_a_possible_total_and_can_be_stopped() {
    let classes = |problem, total| Counter::new().classes(&problem, total, |_| Continue(()));
    let blocked = Board::new(8).unwrap().with_block(Square::new(0, 0)).unwrap();
    let blocked = Problem::new(blocked, Question::Total).unwrap();
    assert!(matches!(classes(blocked, 88), Err(Error::Unsupported(_))));
    for (question, total) in
        [(Question::Total, 14_204), (Question::HalfTurn, 4), (Question::QuarterTurn, 7)]
    {
        assert!(matches!(classes(plain(12, question), total), Err(Error::Inconsistent(_))));
    }
    let outcome = Counter::new().classes(&plain(32, Question::Total), 0, |_| Break(()));
    assert_eq!(outcome, Err(Error::Stopped));
}

#[test]
fn a_large_plain_total_is_checked_modulo_8() {
    let check = |n, error| {
        let total = Sequence::All.published(n).unwrap().count + error;
        Counter::new().check_by_symmetry(&plain(n, Question::Total), total, |_| Continue(()))
    };
    assert_eq!([check(20, 0), check(21, 0), check(12, 1)], [Ok(()), Ok(()), Ok(())]);
    for error in [1, 2, 4] {
        assert!(matches!(check(20, error), Err(Error::Inconsistent(_))), "{error}");
    }
}

#[test]
fn unique_with_a_symmetry_gives_the_classes_that_have_at_least_that_one() {
    assert_eq!(printed("12 --symmetry half-turn --unique", b""), "22\n");
    let quarter = printed("36..38 --symmetry quarter-turn --unique", b"");
    assert_eq!(quarter, "36 2922752\n37 4325376\n38 0\n");
    assert_refused("12 --symmetry half-turn --unique --by-class", b"", "does not go with");

    let folder = Folder::new();
    folder.expect(0, "12 --symmetry half-turn --checkpoint half.ckpt");
    assert_eq!(folder.expect(0, "merge half.ckpt --unique").0, "22\n");
}

#[test]
fn shards_of_the_quarter_turn_add_up_and_pass_an_audit() {
    let folder = Folder::new();
    for shard in 0..2 {
        folder.expect(
            0,
            &format!("41 --symmetry quarter-turn --shard {shard}/2 --checkpoint {shard}"),
        );
    }
    assert_eq!(folder.expect(0, "merge 0 1").0, "101492736\n");
    folder.expect(0, "audit 0 1");
}

#[test]
fn the_quarter_turn_goes_beyond_the_largest_board() {
    let folder = Folder::new();
    assert_eq!(folder.expect(0, "75 --symmetry quarter-turn --checkpoint empty").0, "0\n");
    assert_eq!(folder.json(0, "merge empty")["n"], 75);
    folder.expect(0, "65 --symmetry quarter-turn --shard 5/999999 --checkpoint part");
    folder.expect(0, "audit part");
    folder.assert_fails(3, "merge part", "queencount 65 --symmetry quarter-turn");
    assert_refused("76 --symmetry quarter-turn", b"", "sizes run from 0 to 75");
}

#[test]
fn counts_by_column_make_the_b_file_of_the_triangle() {
    let rows = printed("0..4 --by-column --format b-file", b"");
    assert_eq!(rows, "1 1\n2 0\n3 0\n4 0\n5 0\n6 0\n7 0\n8 1\n9 1\n10 0\n");
    let file = printed("1..12 --by-column --format b-file --one-based", b"");
    let (status, _, errors) = run("verify 0 --sequence A059963 --against -", file.as_bytes());
    assert!(status == 0 && errors.contains("78 against published values"), "{errors}");
    assert_eq!(printed("8 --unique --format b-file", b""), "8 12\n");
    assert_refused("8 --by-square --format b-file", b"", "has no b-file");
}
