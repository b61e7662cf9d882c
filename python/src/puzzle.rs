//! The size, queens and blocked squares that a caller gave, and their pictures.

use pyo3::prelude::*;
use queencount::{Board, Numbering, Problem, Question, Square};

use crate::arguments::{natural, squares};
use crate::errors::OrRaise;

/// A plain board is kept as its size alone, because each task has its own limit for that.
#[pyclass(frozen, module = "queencount._native")]
pub(crate) struct Puzzle {
    #[pyo3(get)]
    pub(crate) n: u32,
    /// The board, if it has queens or blocked squares.
    pub(crate) constrained: Option<Board>,
}

#[pymethods]
impl Puzzle {
    #[new]
    fn new(n: &Bound<PyAny>, queens: &Bound<PyAny>, blocked: &Bound<PyAny>) -> PyResult<Self> {
        let n = natural(n, "n")?;
        let (queens, blocked) = (squares(queens, "queens")?, squares(blocked, "blocked")?);
        if queens.is_empty() && blocked.is_empty() {
            return Ok(Self { n, constrained: None });
        }
        let board = Board::new(n)
            .and_then(|board| blocked.into_iter().try_fold(board, Board::with_block))
            .and_then(|board| queens.into_iter().try_fold(board, Board::with_queen));
        Ok(Self { n, constrained: Some(board.or_raise()?) })
    }

    #[staticmethod]
    fn read(text: &str) -> PyResult<Self> {
        let board: Board = text.parse().or_raise()?;
        Ok(Self { n: board.size(), constrained: Some(board).filter(|board| !board.is_plain()) })
    }

    fn queens(&self) -> PyResult<Vec<(u32, u32)>> {
        Ok(self.board()?.queens().iter().copied().map(pair).collect())
    }

    fn blocked(&self) -> Vec<(u32, u32)> {
        self.constrained.iter().flat_map(Board::blocked).map(pair).collect()
    }

    fn diagram(&self) -> PyResult<String> {
        Ok(self.board()?.to_string())
    }

    fn svg(&self) -> PyResult<String> {
        Ok(self.board()?.to_svg(Numbering::ZeroBased))
    }

    fn heat_map(&self, counts: Vec<Vec<u128>>) -> PyResult<String> {
        self.board()?.heat_map(&counts, Numbering::ZeroBased).or_raise()
    }
}

impl Puzzle {
    pub(crate) fn board(&self) -> PyResult<Board> {
        self.constrained.clone().map_or_else(|| Board::new(self.n), Ok).or_raise()
    }

    pub(crate) fn problem(&self, question: Question) -> PyResult<Problem> {
        match &self.constrained {
            Some(board) => Problem::new(board.clone(), question).or_raise(),
            None => Problem::plain(self.n, question).or_raise(),
        }
    }
}

pub(crate) fn pair(square: Square) -> (u32, u32) {
    (square.row, square.column)
}
