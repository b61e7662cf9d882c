//! Drawing, listing up to symmetry and stopping a search, through the library.

use std::io::ErrorKind;
use std::ops::ControlFlow;

use queencount::{
    Board, Error, Format, Line, MAX_GRID_N, MAX_SHEET_BOARDS, Numbering, Placement, Solution,
    SolutionWriter, Square, UniqueSolutions,
};

const FORMATS: [&str; 6] = ["vector", "coords", "matrix", "board", "ascii", "svg"];

fn puzzle() -> Board {
    "x.....\n...Q..\n......\n......\n....x.\n......".parse().unwrap()
}

fn listed(board: &Board, format: Format, numbering: Numbering) -> String {
    let (mut writer, mut out) = (SolutionWriter::for_board(board, format, numbering), Vec::new());
    board.solutions().for_each(|solution| writer.write(&solution, None, &mut out).unwrap());
    writer.finish(&mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn read_back(text: &str) -> Vec<Vec<u32>> {
    let columns = |one: Placement| one.queens().iter().map(|queen| queen.column).collect();
    Placement::read_all(text, Numbering::ZeroBased).map(|one| columns(one.unwrap())).collect()
}

#[test]
fn names_parse_as_they_display() {
    for name in FORMATS {
        assert_eq!(name.parse::<Format>().unwrap().to_string(), name);
    }
    for name in ["zero-based", "one-based", "chess"] {
        assert_eq!(name.parse::<Numbering>().unwrap().to_string(), name);
    }
    for name in ["row", "column", "diagonal", "antidiagonal"] {
        assert_eq!(name.parse::<Line>().unwrap().to_string(), name);
    }
    assert!("png".parse::<Format>().unwrap_err().to_string().contains("choose from vector"));
}

#[test]
fn a_board_shows_its_queens_and_blocked_squares() {
    let board = puzzle();
    assert_eq!(board.queens(), [Square::new(1, 3)]);
    assert!(board.blocked().eq([Square::new(0, 0), Square::new(4, 4)]));
    assert!(!board.is_blocked(Square::new(0, 64)) && !board.is_blocked(Square::new(6, 0)));
    assert!(board.to_string().starts_with("  0 1 2 3 4 5\n0 x . . . . .\n1 . . . Q . .\n"));
    assert_eq!(board.to_string().parse(), Ok(board.clone()));

    assert!(listed(&board, Format::Board, Numbering::ZeroBased).contains("\n0 × ♛ · · · ·\n"));
    for svg in [board.to_svg(Numbering::OneBased), listed(&board, Format::Svg, Numbering::OneBased)]
    {
        assert!(svg.contains("\"M0 0h1v1h-1zM4 4h1v1h-1z\""), "{svg}");
        assert!(svg.contains("<use href=\"#queen\" x=\"3\" y=\"1\"/>"), "{svg}");
    }
}

#[test]
fn every_drawing_is_read_back() {
    let mut random = fastrand::Rng::with_seed(12);
    for n in [1, 4, 5, 6, 7, 8, 10, 11] {
        let kept = Solution::construct(n).unwrap().unwrap();
        let squares = (0..n * n).map(|place| Square::new(place / n, place % n));
        let mut blocked = squares.filter(|at| kept.columns()[at.row as usize] != at.column);
        let block = |board: Board, at| if random.bool() { board.with_block(at) } else { Ok(board) };
        let board = blocked.try_fold(Board::new(n).unwrap(), block).unwrap();
        assert_eq!(board.to_string().parse(), Ok(board.clone()));
        let expected: Vec<_> = board.solutions().map(|one| one.columns().to_vec()).collect();
        for format in FORMATS.map(|name| name.parse().unwrap()) {
            for numbering in [Numbering::ZeroBased, Numbering::OneBased] {
                assert_eq!(read_back(&listed(&board, format, numbering)), expected, "{format}");
                assert_eq!(read_back(&kept.draw(format, numbering).unwrap()), [kept.columns()]);
            }
        }
    }
}

#[test]
fn a_writer_refuses_what_it_cannot_draw() {
    let writer = |n| SolutionWriter::new(n, Format::Svg, Numbering::ZeroBased);
    assert!(matches!(writer(MAX_GRID_N + 1), Err(Error::TooLarge { .. })));
    let solution = Solution::construct(4).unwrap().unwrap();
    let write = |writer: &mut SolutionWriter| writer.write(&solution, None, &mut Vec::new());
    assert_eq!(write(&mut writer(5).unwrap()).unwrap_err().kind(), ErrorKind::InvalidInput);
    let mut sheet = writer(4).unwrap();
    assert_eq!((0..).take_while(|_| write(&mut sheet).is_ok()).count(), MAX_SHEET_BOARDS);
}

#[test]
fn a_heat_map_shades_the_open_squares_from_least_to_most() {
    let board: Board = "Q..\n..x\n...".parse().unwrap();
    let counts = [vec![u128::MAX, 0, 0], vec![0, 10, 0], vec![0, 20, 30]];
    let svg = board.heat_map(&counts, Numbering::OneBased).unwrap();
    let fill = |tooltip: &str| {
        let square = svg.lines().find(|line| line.contains(&format!("<title>{tooltip}<")))?;
        square.split("fill=\"").nth(1)?.split('"').next()
    };
    let fills = ["(1,2): 0", "(2,2): 10", "(3,2): 20", "(3,3): 30", "(2,3): 0"].map(fill);
    assert_eq!(fills, [Some("#fff"), Some("#fdecbe"), Some("#eb823c"), Some("#6e1428"), None]);
    assert!(svg.contains("M2 1h1v1h-1z") && svg.contains("\"#queen\" x=\"0\" y=\"0\""));

    let empty = Board::new(0).unwrap().heat_map(&[], Numbering::ZeroBased).unwrap();
    assert!(empty.contains("No solution uses an open square"));
    let short = board.heat_map(&counts[1..], Numbering::ZeroBased);
    assert!(matches!(short, Err(Error::WrongShape { n: 3, .. })));
}

#[test]
fn unique_solutions_are_the_first_of_each_class() {
    for n in 0..=10 {
        let all = Board::new(n).unwrap().solutions();
        let firsts = all.filter_map(|one| one.class_size_if_first().map(|size| (one, size)));
        assert!(UniqueSolutions::new(n).unwrap().eq(firsts), "{n}");
    }
    assert!(matches!(UniqueSolutions::new(u32::MAX), Err(Error::TooLarge { .. })));
}

#[test]
fn searches_without_end_can_be_stopped() {
    // Forty queens have just forty diagonals, which backtracking takes an age to settle.
    let squares = (0..40 * 40).map(|at| Square::new(at / 40, at % 40));
    let mut blocked = squares.filter(|it| it.row > it.column + 20 || it.column > it.row + 19);
    let board = blocked.try_fold(Board::new(40).unwrap(), Board::with_block).unwrap();
    let stop = || ControlFlow::Break(());
    assert_eq!(board.any_observed(stop), Err(Error::Stopped));
    assert_eq!(board.first_observed(stop), Err(Error::Stopped));
    assert_eq!(board.solutions().next_observed(stop), Err(Error::Stopped));
    assert_eq!(UniqueSolutions::new(64).unwrap().next_observed(stop), Err(Error::Stopped));
}
