//! Accounts for a number that stands alone on its line. It must be the size or the serial number of
//! the next figure, or the number of figures before or after it.

use super::{Form, ambiguous, fault};
use crate::board::BoardError;

#[derive(Default)]
pub(super) struct Counts {
    /// How many figures were read in all, and since the last size or count.
    pub(super) total: u32,
    recent: u32,
    pub(super) last_size: u32,
    /// A number, with its line, that the next figure may explain.
    waiting: Option<(u32, usize)>,
    /// A number that can only be the count of the figures after it.
    promised: Option<(u32, usize)>,
}

impl Counts {
    pub(super) fn is_count(&self, number: u32) -> bool {
        number > 0 && (number == self.recent || number == self.total)
    }

    pub(super) fn add_number(&mut self, number: u32, line: usize) -> Result<(), BoardError> {
        if self.waiting.is_some() {
            self.end()?;
        }
        self.waiting = Some((number, line));
        Ok(())
    }

    pub(super) fn add_figure(&mut self, n: u32, line: usize, last: bool) -> Result<(), BoardError> {
        match self.waiting.take() {
            Some((number, _)) if number == n || self.is_count(number) => self.end()?,
            Some((number, _)) if number == self.total + 1 => {}
            Some((number, _)) if last && number != 1 => {
                let cause = format!("this has size {n}, but the line before says {number}");
                return Err(fault(line, cause));
            }
            promise @ Some(_) => self.end().map(|()| self.promised = promise)?,
            None => {}
        }
        (self.total, self.recent, self.last_size) = (self.total + 1, self.recent + 1, n);
        Ok(())
    }

    /// Ends a group of figures, whose number any open count must equal.
    pub(super) fn end(&mut self) -> Result<(), BoardError> {
        let broken = self.promised.take().filter(|&(number, _)| number != self.recent);
        let unexplained = self.waiting.take().filter(|&(number, _)| !self.is_count(number));
        let count = std::mem::take(&mut self.recent);
        let Some((number, line)) = broken.or(unexplained) else { return Ok(()) };
        let cause = format!("the lone {number} is no placement");
        Err(if number > 1 {
            fault(line, format!("{cause}, nor the size of one, nor their number ({count})"))
        } else {
            let meanings = "if it is a count, but may be a queen on a board of 1 by 1";
            ambiguous(line, format!("{cause} {meanings}"), &[Form::Vector])
        })
    }
}
