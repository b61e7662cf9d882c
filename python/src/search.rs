//! Lists and finds solutions.

use std::ops::ControlFlow::{self, Break};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use queencount::{
    Error, Format, Numbering, Solution, SolutionWriter, Solutions, Turn, UniqueSolutions,
};

use crate::arguments::flag;
use crate::errors::OrRaise;
use crate::puzzle::Puzzle;
use crate::watch::watched;

/// A preview is drawn unasked, so it must stay small and quick even where solutions are rare.
const PREVIEW_BOARDS: usize = 12;
const PREVIEW_PATIENCE: Duration = Duration::from_secs(2);

#[pyfunction]
pub(crate) fn first(py: Python, puzzle: &Puzzle) -> PyResult<Option<Vec<u32>>> {
    let board = puzzle.board()?;
    Ok(watched(py, None, |watch| board.first_observed(|| watch.poll()))?.map(columns))
}

#[pyfunction]
pub(crate) fn any_solution(py: Python, puzzle: &Puzzle) -> PyResult<Option<Vec<u32>>> {
    let found = watched(py, None, |watch| match &puzzle.constrained {
        Some(board) => board.any_observed(|| watch.poll()),
        None => Solution::construct(puzzle.n),
    })?;
    Ok(found.map(columns))
}

fn columns(solution: Solution) -> Vec<u32> {
    solution.columns().into()
}

/// A listing that is under way.
#[pyclass(module = "queencount._native")]
pub(crate) struct Search {
    listing: Listing,
    sheet: SolutionWriter,
}

/// The searches are boxed because Python aligns its objects to 16 bytes, and vectors need more.
enum Listing {
    All(Box<Solutions>),
    Unique(Box<UniqueSolutions>),
}

impl Listing {
    /// The next solution, and the size of its class if it stands for one.
    fn next(
        &mut self,
        observe: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Option<(Solution, Option<u32>)>, Error> {
        Ok(match self {
            Self::All(all) => all.next_observed(observe)?.map(|one| (one, None)),
            Self::Unique(all) => all.next_observed(observe)?.map(|(one, size)| (one, Some(size))),
        })
    }
}

#[pymethods]
impl Search {
    #[new]
    fn new(puzzle: &Puzzle, unique: &Bound<PyAny>, symmetry: Option<&str>) -> PyResult<Self> {
        let board = puzzle.board()?;
        let (n, unique) = (puzzle.n, flag(unique, "unique")?);
        if !board.is_plain() && (unique || symmetry.is_some()) {
            let name = if unique { "unique" } else { "symmetry" };
            return Err(PyValueError::new_err(format!(
                "{name} needs a plain board: queens and blocked squares break its symmetries"
            )));
        }
        let turn = symmetry.map(|it| if it == "half-turn" { Turn::Half } else { Turn::Quarter });
        let listing = match (unique, turn) {
            (false, None) => Listing::All(board.solutions().into()),
            (false, Some(turn)) => Listing::All(Solutions::symmetric(n, turn).or_raise()?.into()),
            (true, None) => Listing::Unique(UniqueSolutions::new(n).or_raise()?.into()),
            (true, Some(turn)) => {
                Listing::Unique(UniqueSolutions::symmetric(n, turn).or_raise()?.into())
            }
        };
        let sheet = SolutionWriter::for_board(&board, Format::Svg, Numbering::ZeroBased);
        Ok(Self { listing, sheet })
    }

    fn next(&mut self, py: Python) -> PyResult<Option<Vec<u32>>> {
        let found = watched(py, None, |watch| self.listing.next(|| watch.poll()))?;
        Ok(found.map(|(solution, _)| columns(solution)))
    }

    /// An SVG sheet of the next few solutions, how many it shows, and whether they are the last.
    fn preview(&mut self, py: Python) -> PyResult<(String, usize, bool)> {
        let (started, mut found) = (Instant::now(), Vec::new());
        let is_complete = watched(py, None, |watch| {
            while found.len() <= PREVIEW_BOARDS {
                let is_late = || started.elapsed() > PREVIEW_PATIENCE;
                match self.listing.next(|| if is_late() { Break(()) } else { watch.poll() }) {
                    Ok(Some(entry)) => found.push(entry),
                    Ok(None) => return Ok(true),
                    Err(Error::Stopped) => break,
                    Err(error) => return Err(error),
                }
            }
            Ok(false)
        })?;
        found.truncate(PREVIEW_BOARDS);
        let (mut sheet, mut svg) = (self.sheet.clone(), Vec::new());
        found.iter().try_for_each(|(one, class_size)| sheet.write(one, *class_size, &mut svg))?;
        sheet.finish(&mut svg)?;
        Ok((String::from_utf8(svg)?, found.len(), is_complete))
    }
}
