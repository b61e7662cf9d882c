//! Estimates and random solutions.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict};
use queencount::{Board, Numbering, Question, SampledBoard};

use crate::arguments::{flag, natural, seconds, wrong_type};
use crate::counter::Counter;
use crate::errors::OrRaise;
use crate::puzzle::Puzzle;
use crate::watch::{Meter, watched};

/// What to estimate, and how well.
#[pyclass(frozen, module = "queencount._native")]
pub(crate) struct Survey(queencount::Survey);

#[pymethods]
impl Survey {
    #[new]
    fn new(
        puzzle: &Puzzle,
        by_square: &Bound<PyAny>,
        sample_for: Option<&Bound<PyAny>>,
        precision: Option<&Bound<PyAny>>,
        samples: Option<&Bound<PyAny>>,
        seed: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let by_square = flag(by_square, "by_square")?;
        let question = if by_square { Question::BySquare } else { Question::Total };
        let mut survey = queencount::Survey::new(sampled_board(puzzle)?, question);
        survey.duration = sample_for.map(|it| seconds(it, "sample_for")).transpose()?;
        survey.precision = precision.map(read_precision).transpose()?;
        survey.samples = samples.map(|it| large_natural(it, "samples")).transpose()?;
        survey.seed = seed.map_or(Ok(survey.seed), |it| large_natural(it, "seed"))?;
        survey.with_time = !by_square;
        if survey.samples == Some(0) {
            return Err(PyValueError::new_err("samples must be above 0"));
        }
        Ok(Self(survey))
    }

    /// The fields of the Python class `Estimate`. The count and its error are in decimal.
    fn run<'py>(
        &self,
        py: Python<'py>,
        counter: &Counter,
        meter: &Meter,
    ) -> PyResult<Bound<'py, PyDict>> {
        let estimate = watched(py, Some(meter), |watch| {
            counter.0.estimate(&self.0, |progress| watch.report(progress.done))
        })?;
        let (fields, count, time) = (PyDict::new(py), estimate.count, estimate.time);
        let (digits, error_digits) = count.in_decimal().unzip();
        fields.set_item("count", digits)?;
        fields.set_item("count_error", error_digits)?;
        fields.set_item("seconds", time.map(|time| time.seconds))?;
        fields.set_item("seconds_error", time.map(|time| time.seconds_error))?;
        fields.set_item("samples", estimate.samples)?;
        fields.set_item("is_steady", time.map(|time| time.is_steady()))?;
        fields.set_item("log10_count", count.log10())?;
        fields.set_item("relative_error", count.relative_error())?;
        fields.set_item("seed", self.0.seed)?;
        fields.set_item("by_square", estimate.by_square)?;
        fields.set_item("_summary", count.to_string())?;
        Ok(fields)
    }
}

#[pyfunction]
pub(crate) fn heat_map_of_shares(puzzle: &Puzzle, shares: Vec<Vec<f64>>) -> PyResult<String> {
    let board = sampled_board(puzzle)?;
    Board::heat_map_of_shares(&shares, board.board(), Numbering::ZeroBased).or_raise()
}

/// A series of random solutions that is under way.
#[pyclass(module = "queencount._native")]
pub(crate) struct Draws {
    solutions: queencount::RandomSolutions,
    #[pyo3(get)]
    seed: u64,
}

#[pymethods]
impl Draws {
    #[new]
    fn new(py: Python, counter: &Counter, puzzle: &Puzzle, seed: &Bound<PyAny>) -> PyResult<Self> {
        let (board, seed) = (sampled_board(puzzle)?, large_natural(seed, "seed")?);
        let solutions = py.detach(|| counter.0.random_solutions(&board, seed)).or_raise()?;
        Ok(Self { solutions, seed })
    }

    fn next(&mut self, py: Python) -> PyResult<Option<Vec<u32>>> {
        let found = watched(py, None, |watch| self.solutions.next_observed(|| watch.poll()))?;
        Ok(found.map(|solution| solution.columns().into()))
    }
}

fn sampled_board(puzzle: &Puzzle) -> PyResult<SampledBoard> {
    match &puzzle.constrained {
        Some(board) => Ok(board.clone().into()),
        None => SampledBoard::plain(puzzle.n).or_raise(),
    }
}

/// As [`natural`], up to 2^64 - 1.
fn large_natural(value: &Bound<PyAny>, name: &str) -> PyResult<u64> {
    match value.extract::<u64>() {
        Ok(large) if large > u32::MAX.into() => Ok(large),
        _ => natural(value, name).map(u64::from),
    }
}

fn read_precision(value: &Bound<PyAny>) -> PyResult<f64> {
    match value.extract::<f64>() {
        Ok(share) if share > 0.0 && share < 1.0 => Ok(share),
        Ok(_) if !value.is_instance_of::<PyBool>() => {
            Err(PyValueError::new_err("precision must be above 0 and below 1: 0.01 is 1%"))
        }
        _ => Err(wrong_type(value, "precision", "a number, such as 0.01 for 1%")),
    }
}
