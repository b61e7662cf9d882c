//! Reads a placement from columns, from a matrix or from text, and names its conflicts.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use queencount::{MAX_GRID_N, MAX_PLACEMENT_N, Numbering, Placements, Square};

use crate::arguments::{in_order, natural, wrong_type};
use crate::errors::OrRaise;
use crate::puzzle::pair;

/// The two queens, the name of their line, and a sentence about them.
type Conflict = ((u32, u32), (u32, u32), String, String);

#[pyclass(frozen, module = "queencount._native")]
pub(crate) struct Placement(queencount::Placement);

#[pymethods]
impl Placement {
    #[new]
    fn new(columns: &Bound<PyAny>) -> PyResult<Self> {
        let expected = "a sequence of integers, such as [1, 3, 0, 2], or text";
        let rows = in_order(columns).ok_or_else(|| wrong_type(columns, "columns", expected))?;
        let mut rows = rows.peekable();
        let is_matrix = matches!(rows.peek(), Some(Ok(row)) if in_order(row).is_some());
        if is_matrix { from_matrix(rows) } else { from_columns(rows) }.map(Self)
    }

    /// The first placement in `text` that is no solution, or else the last. It comes with its
    /// number, and with the number of all placements.
    #[staticmethod]
    fn read(py: Python, text: &str) -> PyResult<(Self, usize, usize)> {
        let (mut shown, mut is_wrong, mut count) = (None, false, 0);
        for placement in Placements::new(text, Numbering::ZeroBased, None) {
            py.check_signals()?;
            let placement = placement.or_raise()?;
            count += 1;
            if !is_wrong {
                is_wrong = !placement.is_solution();
                shown = Some((placement, count));
            }
        }
        let (placement, number) = shown.expect("a text without a placement is an error");
        Ok((Self(placement), number, count))
    }

    /// The arguments with which `restore` makes this placement again.
    fn state(&self) -> (u32, Vec<(u32, u32)>, String) {
        let queens = self.0.queens().iter().copied().map(pair).collect();
        (self.0.size(), queens, self.0.numbering().to_string())
    }

    #[staticmethod]
    fn restore(n: u32, queens: Vec<(u32, u32)>, numbering: &str) -> PyResult<Self> {
        let numbering =
            numbering.parse().map_err(|_| PyValueError::new_err("unknown numbering"))?;
        let queens = queens.into_iter().map(|(row, column)| Square::new(row, column));
        queencount::Placement::new(n, queens, numbering).or_raise().map(Self)
    }

    #[getter]
    fn n(&self) -> u32 {
        self.0.size()
    }

    #[getter]
    fn queen_count(&self) -> usize {
        self.0.queens().len()
    }

    fn is_solution(&self) -> bool {
        self.0.is_solution()
    }

    fn conflicts(&self, py: Python, most: Option<usize>) -> PyResult<Vec<Conflict>> {
        let describe = |conflict: queencount::Conflict| {
            py.check_signals()?;
            let [first, second] = conflict.queens.map(pair);
            Ok((first, second, conflict.line.to_string(), conflict.describe(self.0.numbering())))
        };
        self.0.conflicts().take(most.unwrap_or(usize::MAX)).map(describe).collect()
    }
}

fn from_columns<'py>(
    items: impl Iterator<Item = PyResult<Bound<'py, PyAny>>>,
) -> PyResult<queencount::Placement> {
    let mut columns = Vec::new();
    for item in items {
        if columns.len() == MAX_PLACEMENT_N as usize {
            let cause =
                format!("there are too many columns: the largest size is {MAX_PLACEMENT_N}");
            return Err(PyValueError::new_err(cause));
        }
        let item = item?;
        item.py().check_signals()?;
        columns.push(natural(&item, "a column")?);
    }
    queencount::Placement::from_columns(&columns).or_raise()
}

/// A row of a matrix may hold any number of queens, which the library reads only from a grid.
fn from_matrix<'py>(
    rows: impl Iterator<Item = PyResult<Bound<'py, PyAny>>>,
) -> PyResult<queencount::Placement> {
    let too_many = MAX_GRID_N as usize + 1;
    let marks = |row: PyResult<Bound<PyAny>>| {
        let row = row?;
        row.py().check_signals()?;
        let cells = in_order(&row).ok_or_else(|| wrong_type(&row, "each row", "a sequence"))?;
        cells.take(too_many).map(|cell| mark(&cell?)).collect::<PyResult<Vec<_>>>()
    };
    let grid = rows.take(too_many).map(marks).collect::<PyResult<Vec<_>>>()?;
    if grid.len() == too_many || grid.iter().any(|row| row.len() != grid.len()) {
        let cause = format!("a matrix must be square, with at most {MAX_GRID_N} rows");
        return Err(PyValueError::new_err(cause));
    }
    grid.iter().map(|row| row.join(" ") + "\n").collect::<String>().parse().or_raise()
}

fn mark(cell: &Bound<PyAny>) -> PyResult<&'static str> {
    match cell.extract::<f64>() {
        Ok(0.0) => Ok("."),
        Ok(1.0) => Ok("Q"),
        _ => Err(PyValueError::new_err("a matrix must hold 1 for a queen, and 0 elsewhere")),
    }
}
