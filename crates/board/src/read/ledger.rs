//! Puts the queens on their board. One text has one size and one base, and this file keeps both.

use std::collections::VecDeque;

use super::fault::{Result, ambiguity, counted, fault};
use super::figures::{Figure, Figures};
use super::item::{Meaning, Numeral, Setting, Squares};
use crate::{Error, Form, Numbering, Placement, Square};

/// The squares of a whole grid.
pub(super) struct Grid {
    pub(super) n: u32,
    pub(super) queens: Vec<Square>,
    pub(super) blocked: Vec<Square>,
    /// How its labels count, if it has any.
    pub(super) numbering: Option<Numbering>,
}

#[derive(Default)]
pub(super) struct Ledger {
    /// How the caller counts.
    numbering: Numbering,
    /// The form that the caller has named.
    pub(super) form: Option<Form>,
    /// The number of the first row and column, and the line that showed it.
    base: Option<(u32, usize)>,
    first_form: Option<Form>,
    /// Whether a placement was no grid, and whether one was a column of numbers.
    pub(super) has_lists: bool,
    pub(super) has_columns: bool,
    /// How many lines held no placement.
    pub(super) passed_over: usize,
    pub(super) figures: Figures,
    /// The placements that the caller has not taken yet.
    pub(super) placements: VecDeque<Placement>,
    /// The blocked squares, if the text is to be one board.
    pub(super) blocked: Option<Vec<Square>>,
    /// An error that holds unless another placement follows.
    pub(super) doubt: Option<Error>,
}

impl Ledger {
    pub(super) fn new(numbering: Numbering, form: Option<Form>) -> Self {
        Self { numbering, form, ..Self::default() }
    }

    pub(super) fn size(&self) -> Option<u32> {
        self.figures.size
    }

    /// Takes a list of numbers as a vector, or as the form that the caller has named.
    pub(super) fn list(&mut self, values: &[u32], line: usize) -> Result<()> {
        match self.form {
            Some(Form::Numbered) => self.vector(values.get(1..).unwrap_or_default(), line),
            Some(Form::Pairs) if values.len() % 2 == 1 => {
                Err(fault(line, format!("{} cannot be pairs", counted(values.len(), "number"))))
            }
            Some(Form::Pairs) => self.squares(&Squares::pairs(values), line),
            _ => self.vector(values, line),
        }
    }

    /// Takes a list of fewer than three numbers, which only a known size makes a placement for
    /// sure.
    pub(super) fn short_list(
        &mut self,
        values: &[u32],
        setting: Setting,
        line: usize,
    ) -> Result<()> {
        let is_doubtful =
            setting == Setting::Captioned || values.is_empty() && self.passed_over > 0;
        if is_doubtful && self.size().is_none() && self.form.is_none() {
            let meanings =
                "this short list may be a tiny board, or a number, a square or no answer";
            return Err(ambiguity(line, meanings, &[Form::Vector]));
        }
        self.list(values, line)
    }

    /// Takes `numeral` as a packed vector if it fits the size, and says whether it did.
    pub(super) fn packed(&mut self, numeral: Numeral, line: usize) -> Result<bool> {
        let fits = || match self.size() {
            Some(n) => numeral.length == n as usize,
            None => numeral.digits().iter().all(|&digit| digit as usize <= numeral.length),
        };
        if !numeral.could_be_packed() || !fits() {
            return Ok(false);
        }
        self.vector(&numeral.digits(), line).map(|()| true)
    }

    /// Takes a number that has a line to itself, and is no part of a column.
    pub(super) fn lone_number(
        &mut self,
        meaning: Meaning,
        value: u64,
        line: usize,
        quote: String,
    ) -> Result<()> {
        if meaning == Meaning::Lone && value < 2 && self.figures.awaits_size(1) {
            return self.vector(&[value as u32], line);
        }
        self.passed_over += 1;
        self.figures.push(Figure { meaning, value, line, quote })
    }

    /// Ends the text, whose last `title` is shown if it has no placement.
    pub(super) fn finish(&mut self, title: &str) -> Result<()> {
        // With nothing else to speak of, a lone 0 or 1 is the board of size 1.
        if self.size().is_none()
            && let Some(Figure { value, line, .. }) = self.figures.take_lone_bit()
        {
            self.passed_over -= 1;
            self.vector(&[value as u32], line)?;
        }
        self.doubt.take().map_or(Ok(()), Err)?;
        if self.figures.placements() > 0 {
            return self.figures.finish();
        }
        let wanted = if self.blocked.is_some() { "grid" } else { "placement, such as 1 3 0 2" };
        let seen = Some(title).filter(|title| !title.is_empty()).or(self.figures.first_quote());
        let seen = seen.map_or(String::new(), |text| format!(", only text like {text}"));
        Err(fault(None, format!("found no {wanted}{seen}")))
    }

    fn vector(&mut self, columns: &[u32], line: usize) -> Result<()> {
        let form = self.form.filter(|&form| form == Form::Numbered).unwrap_or(Form::Vector);
        let n = self.size_for(form, columns.len(), line)?;
        let has_one_more = n > 3 && columns.len() == n as usize + 1 && columns[0] < 2;
        if has_one_more && self.figures.placements() == 0 && self.form.is_none() {
            let meanings =
                format!("the size is {n}, so there is a queen too many, or a serial number");
            return Err(ambiguity(line, &meanings, &[Form::Numbered]));
        }
        if columns.len() > n as usize {
            return Err(self.other_size(columns.len(), n, line));
        }
        let numbering = self.numbering_of(columns, n, line)?;
        let first = numbering.first();
        let queens = (0..).zip(columns).map(|(row, column)| Square::new(row, column - first));
        self.add(form, Placement::new(n, queens, numbering)?);
        Ok(())
    }

    /// Unless its size is known, the board has a row for each queen, and holds each square of
    /// chess.
    pub(super) fn squares(&mut self, squares: &Squares, line: usize) -> Result<()> {
        let (count, values) = (squares.squares.len(), squares.squares.as_flattened());
        let largest = values.iter().copied().fold(0, u32::max);
        let (form, own) = if squares.is_chess {
            (Form::Chess, count.max(largest as usize))
        } else {
            (Form::Pairs, count)
        };
        let n = self.size_for(form, own, line)?;
        let numbering = match form {
            Form::Chess if largest > n => return Err(self.other_size(own, n, line)),
            Form::Chess => Numbering::Chess,
            _ if largest > n && count > n as usize => return Err(self.other_size(own, n, line)),
            _ => self.numbering_of(values, n, line)?,
        };
        let first = numbering.first();
        let square = |&[row, column]: &[u32; 2]| Square::new(row - first, column - first);
        self.add(form, Placement::new(n, squares.squares.iter().map(square), numbering)?);
        Ok(())
    }

    pub(super) fn grid(&mut self, grid: Grid, line: usize) -> Result<()> {
        let n = self.size_for(Form::Grid, grid.n as usize, line)?;
        if grid.n != n {
            return Err(self.other_size(grid.n as usize, n, line));
        }
        match &mut self.blocked {
            Some(blocked) => *blocked = grid.blocked,
            None if grid.queens.is_empty() && !grid.blocked.is_empty() => {
                let cause = "the grid has no queen: x and # are blocked squares, so write Q";
                return Err(fault(line, cause));
            }
            None => {}
        }
        let numbering = grid.numbering.unwrap_or(self.numbering);
        self.add(Form::Grid, Placement::new(n, grid.queens, numbering)?);
        Ok(())
    }

    /// Admits a placement in `form` that looks as if it had size `own`, and gives its true size.
    fn size_for(&mut self, form: Form, own: usize, line: usize) -> Result<u32> {
        if self.blocked.is_some() && form != Form::Grid {
            let cause = "expected a grid with rows such as . Q . x, a parameter file of CSPLib, \
                         facts such as block(1,2), or a size above a vector with empty rows";
            return Err(fault(line, cause));
        }
        if self.blocked.is_some() && self.figures.placements() > 0 {
            return Err(fault(line, "a second board starts here"));
        }
        if let Some(named) = self.form.filter(|&named| named != form) {
            return Err(fault(
                line,
                format!("expected the form {named}, but found the form {form}"),
            ));
        }
        self.figures.size_of_next(own.try_into().unwrap_or(u32::MAX))
    }

    fn other_size(&self, own: usize, n: u32, line: usize) -> Error {
        let cause = if self.figures.is_size_stated {
            format!("the board has size {own}, but the text says {n}")
        } else {
            format!(
                "this placement has size {own}, but the one before has size {n}; a new size must \
                 be stated, as in n = {own}"
            )
        };
        fault(line, cause)
    }

    /// How `values` count on a board of `n`. The first 0, or the first n, decides for the whole
    /// text.
    fn numbering_of(&mut self, values: &[u32], n: u32, line: usize) -> Result<Numbering> {
        let (has_zero, largest) = (values.contains(&0), values.iter().copied().fold(0, u32::max));
        let has_n = largest == n && n > 0;
        if largest > n {
            let hint = if self.figures.is_size_stated || self.figures.placements() > 0 {
                ""
            } else {
                "; if the placement goes on in another line, state its size above it, as in n = 8"
            };
            return Err(fault(line, format!("{largest} is off the board of {n} by {n}{hint}")));
        }
        if has_zero && has_n {
            let cause = format!(
                "0 is zero-based and {n} is one-based, so one is off the board of {n} by {n}"
            );
            return Err(fault(line, cause));
        }
        if self.numbering != Numbering::ZeroBased {
            let refusal = || fault(line, "0 is off a board that is one-based");
            return if has_zero { Err(refusal()) } else { Ok(self.numbering) };
        }
        if self.base.is_none() && (has_zero || has_n) {
            self.base = Some((has_n.into(), line));
        }
        match self.base {
            Some((0, shown)) if has_n => {
                Err(fault(line, format!("{n} is off the board, since line {shown} counts from 0")))
            }
            Some((1, shown)) if has_zero => {
                Err(fault(line, format!("0 is off the board, since line {shown} counts from 1")))
            }
            Some((1, _)) => Ok(Numbering::OneBased),
            _ => Ok(Numbering::ZeroBased),
        }
    }

    fn add(&mut self, form: Form, placement: Placement) {
        self.figures.count_placement(*self.first_form.get_or_insert(form) == form);
        self.has_lists |= form != Form::Grid;
        self.doubt = None;
        self.placements.push_back(placement);
    }
}

/// Whether `columns` are a solution, counted from 0 or from 1.
pub(super) fn solves(columns: &[u32]) -> bool {
    let first = u32::from(!columns.contains(&0));
    let columns: Vec<u32> = columns.iter().map(|column| column - first).collect();
    Placement::from_columns(&columns).is_ok_and(|placement| placement.is_solution())
}
