//! Listing, finding, completing and checking, through the library.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use queencount::{
    Board, Counter, Error, Kernel, Line, MAX_PLACEMENT_N, Placement, Problem, Question, Solution,
    Solutions, Square, Turn, UniqueSolutions,
};

/// What a board asks for, kept apart from the library's own record of it.
#[derive(Debug, Default)]
struct Puzzle {
    n: u32,
    queens: Vec<Square>,
    blocked: BTreeSet<Square>,
}

impl Puzzle {
    fn plain(n: u32) -> Self {
        Self { n, ..Self::default() }
    }

    fn board(&self) -> Board {
        let board = Board::new(self.n).unwrap();
        let board = self.blocked.iter().copied().try_fold(board, Board::with_block).unwrap();
        self.queens.iter().copied().try_fold(board, Board::with_queen).unwrap()
    }

    fn allows(&self, square: Square) -> bool {
        !self.blocked.contains(&square)
            && self.queens.iter().all(|&queen| queen == square || !attack(queen, square))
    }

    fn admits(&self, columns: &[u32]) -> bool {
        squares(columns).all(|square| self.allows(square))
    }

    /// The reference: the rules as the puzzle states them, in lexicographic order.
    fn solutions(&self) -> Vec<Vec<u32>> {
        (0..self.n).fold(vec![Vec::new()], |prefixes, row| {
            let open = (0..self.n).map(|column| Square::new(row, column));
            let open: Vec<Square> = open.filter(|&square| self.allows(square)).collect();
            let pairs = prefixes.iter().flat_map(|prefix| open.iter().map(move |&at| (prefix, at)));
            let safe =
                pairs.filter(|&(prefix, at)| squares(prefix).all(|queen| !attack(queen, at)));
            safe.map(|(prefix, at)| [prefix.as_slice(), &[at.column]].concat()).collect()
        })
    }

    /// Asserts that every search finds just `expected`.
    fn assert_solved_by(&self, expected: &[Vec<u32>]) {
        let board = self.board();
        assert_eq!(listed(&board), expected, "{self:?}");
        assert_eq!(board.first().unwrap().map(vector).as_ref(), expected.first(), "{self:?}");
        let any = board.any().map(vector);
        assert!(any.map_or(expected.is_empty(), |any| expected.contains(&any)), "{self:?}");
        for kernel in Kernel::available() {
            let counter = Counter::new().with_kernel(kernel).unwrap().with_threads(2).unwrap();
            let total = counter
                .solve(&Problem::new(board.clone(), Question::Total).unwrap())
                .unwrap()
                .total;
            assert_eq!(total, expected.len() as u128, "{kernel}, {self:?}");
        }
    }
}

fn attack(a: Square, b: Square) -> bool {
    let (down, across) = (a.row.abs_diff(b.row), a.column.abs_diff(b.column));
    down == 0 || across == 0 || down == across
}

fn squares(columns: &[u32]) -> impl Iterator<Item = Square> {
    (0..).zip(columns).map(|(row, &column)| Square::new(row, column))
}

fn vector(solution: Solution) -> Vec<u32> {
    solution.columns().to_vec()
}

fn listed(board: &Board) -> Vec<Vec<u32>> {
    board.solutions().map(vector).collect()
}

fn is_solution(columns: &[u32]) -> bool {
    Placement::from_columns(columns).unwrap().is_solution()
}

#[test]
fn plain_boards_equal_the_reference() {
    for puzzle in (0..=11).map(Puzzle::plain) {
        puzzle.assert_solved_by(&puzzle.solutions());
    }
}

#[test]
fn constrained_boards_equal_a_filtered_list() {
    let mut random = fastrand::Rng::with_seed(6);
    let (mut with_solutions, mut without) = (0, 0);
    for n in 1..=13 {
        let all = listed(&Board::new(n).unwrap());
        assert_eq!(all.len() as u128, queencount::count(n).unwrap());
        for round in 0..24 {
            let mut puzzle = Puzzle::plain(n);
            let share = random.f32() * 0.7;
            for _ in 0..(share * (n * n) as f32) as u32 {
                let (row, column) = (random.u32(..n), random.u32(..n));
                puzzle.blocked.insert(Square::new(row, column));
                // Some boards keep the mirror, which the count then uses.
                if round % 3 == 0 {
                    puzzle.blocked.insert(Square::new(row, n - 1 - column));
                }
            }
            for _ in 0..random.u32(..3) {
                let column = if round % 3 == 0 { n / 2 } else { random.u32(..n) };
                let square = Square::new(random.u32(..n), column);
                if puzzle.allows(square) {
                    puzzle.queens.push(square);
                }
            }
            let expected: Vec<_> = all.iter().filter(|one| puzzle.admits(one)).cloned().collect();
            puzzle.assert_solved_by(&expected);
            *(if expected.is_empty() { &mut without } else { &mut with_solutions }) += 1;
        }
    }
    assert!(with_solutions > 80 && without > 80, "{with_solutions} and {without}");
}

#[test]
fn large_boards_with_most_queens_given_equal_the_reference() {
    let mut random = fastrand::Rng::with_seed(64);
    for n in [20, 31, 32, 33, 47, 63, 64] {
        let mut queens: Vec<Square> =
            squares(Board::new(n).unwrap().any().unwrap().columns()).collect();
        random.shuffle(&mut queens);
        for empty_rows in [0, 1, 9, 14] {
            let puzzle = Puzzle { queens: queens[empty_rows..].to_vec(), ..Puzzle::plain(n) };
            let expected = puzzle.solutions();
            assert!(!expected.is_empty());
            puzzle.assert_solved_by(&expected);
        }
    }
}

/// Such boards pass from many solutions to none at about n diagonals, and are hardest there.
#[test]
fn boards_without_whole_diagonals_equal_the_reference() {
    let mut random = fastrand::Rng::with_seed(79);
    let mut with_solutions = 0;
    for _ in 0..60 {
        let n = random.u32(11..=13);
        let mut puzzle = Puzzle::plain(n);
        for _ in 0..random.u32(n - 2..n + 3) {
            let (diagonal, is_rising) = (random.u32(..2 * n - 1), random.bool());
            for row in (0..n).filter(|&row| (row..row + n).contains(&diagonal)) {
                let column = if is_rising { diagonal - row } else { n - 1 - (diagonal - row) };
                puzzle.blocked.insert(Square::new(row, column));
            }
        }
        let expected = puzzle.solutions();
        puzzle.assert_solved_by(&expected);
        with_solutions += u32::from(!expected.is_empty());
    }
    assert!((10..55).contains(&with_solutions), "{with_solutions}");
}

#[test]
fn first_solutions_match_oeis_a141843() {
    let first = |n| Board::new(n).unwrap().first().unwrap().map(vector);
    let published: [&[u32]; 3] = [
        &[1, 5, 8, 6, 3, 7, 2, 4],
        &[1, 3, 6, 8, 10, 5, 9, 2, 4, 7],
        &[1, 3, 5, 8, 10, 12, 6, 11, 2, 7, 9, 4],
    ];
    for row in published {
        assert_eq!(first(row.len() as u32), Some(row.iter().map(|column| column - 1).collect()));
    }
}

#[test]
fn first_solutions_equal_plain_backtracking() {
    fn extends(n: u32, columns: &mut Vec<u32>) -> bool {
        let row = columns.len() as u32;
        for column in 0..n {
            if squares(columns).all(|queen| !attack(queen, Square::new(row, column))) {
                columns.push(column);
                if extends(n, columns) {
                    return true;
                }
                columns.pop();
            }
        }
        row == n
    }
    for n in (14..=21).chain([23, 25, 27]) {
        let mut expected = Vec::new();
        assert!(extends(n, &mut expected));
        assert_eq!(Board::new(n).unwrap().first().unwrap().map(vector), Some(expected));
    }
}

#[test]
fn built_and_found_solutions_are_solutions() {
    for n in (0..400).chain(99_996..100_002) {
        let built = Solution::construct(n).unwrap().map(vector);
        assert_eq!(built.is_none(), n == 2 || n == 3);
        assert!(built.is_none_or(|built| built.len() == n as usize && is_solution(&built)), "{n}");
    }
    for n in 4..=64 {
        let found = vector(Board::new(n).unwrap().any().unwrap());
        assert!(found.len() == n as usize && is_solution(&found), "{n}");
    }
    assert!(matches!(Solution::construct(MAX_PLACEMENT_N + 1), Err(Error::TooLarge { .. })));
}

#[test]
fn conflicts_name_just_the_queens_under_attack() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let n = random.u32(1..9);
        let columns: Vec<u32> = (0..n).map(|_| random.u32(..n)).collect();
        let is_attacked = |&a: &Square| squares(&columns).any(|b| a != b && attack(a, b));
        let attacked: BTreeSet<Square> = squares(&columns).filter(is_attacked).collect();
        let placement = Placement::from_columns(&columns).unwrap();
        let named: BTreeSet<Square> = placement.conflicts().flat_map(|one| one.queens).collect();
        assert_eq!((&named, placement.is_solution()), (&attacked, attacked.is_empty()));
        for conflict in placement.conflicts() {
            let [a, b] = conflict.queens;
            assert!(match conflict.line {
                Line::Row => a.row == b.row,
                Line::Column => a.column == b.column,
                Line::Diagonal => a.row + b.column == b.row + a.column,
                Line::Antidiagonal => a.row + a.column == b.row + b.column,
            });
        }
    }
}

#[test]
fn classes_match_oeis_a002562_when_counted_and_when_listed() {
    let published = [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233];
    for (n, classes) in (0..).zip(published) {
        let total = queencount::count(n).unwrap();
        assert_eq!(queencount::count_unique(n), Ok(classes));
        let solutions = Board::new(n).unwrap().solutions();
        let sizes: Vec<u32> = solutions.filter_map(|one| one.class_size_if_first()).collect();
        assert_eq!((sizes.len() as u128, sizes.iter().sum::<u32>().into()), (classes, total));
    }
}

#[test]
fn long_counts_can_be_stopped() {
    let board = Board::new(64).unwrap().with_queen(Square::new(63, 63)).unwrap();
    let outcome = Counter::new()
        .solve_observed(&Problem::new(board, Question::Total).unwrap(), |_| ControlFlow::Break(()));
    assert_eq!(outcome.unwrap_err(), Error::Stopped);
}

/// The board of size `n` on which a square is open if `is_open` holds for its row and column.
fn open_where(n: u32, is_open: impl Fn(i32, i32) -> bool) -> Board {
    let squares = (0..n * n).map(|place| Square::new(place / n, place % n));
    let blocked = squares.filter(|at| !is_open(at.row as i32, at.column as i32)).collect();
    Puzzle { blocked, ..Puzzle::plain(n) }.board()
}

#[test]
fn a_board_with_too_few_lines_is_settled_in_few_steps() {
    for (name, board) in [
        ("diagonals", open_where(22, |row, column| (row - column).abs() <= 10)),
        ("antidiagonals", open_where(64, |row, column| (row + column - 63).abs() <= 31)),
        ("columns", open_where(64, |row, column| row < 34 || column < 29)),
        ("some rows", open_where(60, |row, column| row < 30 || (row - column).abs() <= 14)),
        ("some columns", open_where(60, |row, column| column < 30 || (row - column).abs() <= 14)),
        // Each corner gives one diagonal more, but only one of them can have a queen.
        (
            "after a move",
            open_where(41, |row, column| (row - column).abs() <= 19 || (row - column).abs() == 40),
        ),
    ] {
        // The observer is first called after a fixed number of steps.
        let stop = || ControlFlow::Break(());
        assert_eq!(board.any_observed(stop), Ok(None), "{name}");
        assert_eq!(board.first_observed(stop), Ok(None), "{name}");
    }
}

#[test]
fn the_search_for_a_first_solution_reports_its_progress() {
    let mut reports = Vec::new();
    let outcome = Board::new(64).unwrap().first_with_progress(|settled| {
        reports.push(settled);
        if reports.len() < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert_eq!(outcome, Err(Error::Stopped));
    assert!(reports.is_sorted() && (5..64).contains(&reports[0]), "{reports:?}");
}

fn is_unchanged_by(symmetry: Turn, solution: &Solution) -> bool {
    let (columns, n) = (solution.columns(), solution.columns().len() as u32);
    squares(columns).all(|Square { row, column }| match symmetry {
        Turn::Half => columns[(n - 1 - row) as usize] == n - 1 - column,
        Turn::Quarter => columns[column as usize] == n - 1 - row,
    })
}

#[test]
fn symmetric_solutions_equal_a_filtered_list() {
    for n in 0..=13 {
        for symmetry in [Turn::Half, Turn::Quarter] {
            let all = Board::new(n).unwrap().solutions();
            let expected = all.filter(|one| is_unchanged_by(symmetry, one));
            assert!(Solutions::symmetric(n, symmetry).unwrap().eq(expected), "{n} {symmetry:?}");
            let classes = UniqueSolutions::new(n).unwrap();
            let expected = classes.filter(|(one, _)| is_unchanged_by(symmetry, one));
            assert!(UniqueSolutions::symmetric(n, symmetry).unwrap().eq(expected), "{n}");
        }
    }
}

/// At these sizes the listing leaves out subtrees that another search has found empty.
#[test]
fn large_symmetric_boards_are_listed_whole_and_in_order() {
    let all: Vec<Solution> = Solutions::symmetric(20, Turn::Half).unwrap().collect();
    let counted = Counter::new().solve(&Problem::plain(20, Question::HalfTurn).unwrap()).unwrap();
    assert!(all.len() as u128 == counted.total && all.is_sorted_by(|a, b| a < b));
    for (n, symmetry) in [(33, Turn::Half), (61, Turn::Quarter)] {
        let some: Vec<Solution> = Solutions::symmetric(n, symmetry).unwrap().take(50).collect();
        assert!(some.len() == 50 && some.is_sorted_by(|a, b| a < b));
        assert!(
            some.iter().all(|one| is_solution(one.columns()) && is_unchanged_by(symmetry, one))
        );
    }
    assert_eq!(Solutions::symmetric(62, Turn::Quarter).unwrap().next(), None);
}
