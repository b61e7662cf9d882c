//! Takes records from the queue, and hands each placement or board to the reader of its form.

use super::counts::Counts;
use super::record::{Gap, Kind, Record};
use super::structure::Source;
use super::words::quoted;
use super::{Form, fault, grid, unreadable};
use crate::board::{Board, BoardError, Numbering, Placement, Square};

const A_GRID: &str = "grid, with rows such as . Q . x";

/// A placement or a board, as it was written.
pub(super) struct Figure {
    pub(super) line: usize,
    pub(super) form: Form,
    pub(super) placement: Placement,
    pub(super) blocked: Vec<Square>,
}

pub(super) struct Figures<'a> {
    pub(super) source: Source<'a>,
    pub(super) numbering: Numbering,
    pub(super) form: Option<Form>,
    pub(super) counts: Counts,
    /// The form of the last figure that was no grid.
    pub(super) last_list: Option<Form>,
}

impl<'a> Figures<'a> {
    pub(super) fn new(text: &'a str, numbering: Numbering, form: Option<Form>) -> Self {
        let (source, counts) = (Source::new(text), Counts::default());
        Self { source, numbering, form, counts, last_list: None }
    }

    pub(super) fn placement(&mut self) -> Result<Option<Placement>, BoardError> {
        let Some(figure) = self.next("placement, such as 1 3 0 2")? else { return Ok(None) };
        if figure.placement.queens().is_empty() && !figure.blocked.is_empty() {
            let cause = "the grid has no queen: x and # are blocked squares, so write Q";
            return Err(fault(figure.line, cause));
        }
        Ok(Some(figure.placement))
    }

    pub(super) fn board(&mut self) -> Result<Board, BoardError> {
        let Figure { placement, blocked, .. } = self.next(A_GRID)?.expect("none is an error");
        if let Some(second) = self.next(A_GRID)? {
            return Err(fault(second.line, "a second board starts here: give one"));
        }
        let plain = Board::new(placement.size())?;
        let board = blocked.into_iter().try_fold(plain, Board::with_block)?;
        placement.queens().iter().copied().try_fold(board, Board::with_queen)
    }

    /// Whether neither a figure nor a title has been seen yet.
    pub(super) fn is_bare(&self) -> bool {
        self.counts.total == 0 && self.source.queue.prose.title_line == 0
    }

    fn next(&mut self, wanted: &str) -> Result<Option<Figure>, BoardError> {
        let mut header = None;
        while let Some(record) = self.source.take()? {
            if self.is_aside(&record) {
                self.source.queue.passed_over += 1;
            } else if header.is_none() && self.is_header(&record)? {
                header = Some(record.values);
            } else if let Some(number) = self.lone_number(&record) {
                self.counts.add_number(number, record.line)?;
                self.source.queue.passed_over += 1;
            } else {
                return self.figure(record, header).map(Some);
            }
        }
        self.counts.end()?;
        let (prose, n) = (&self.source.queue.prose, self.counts.last_size);
        let only_size = prose.stated.filter(|_| prose.statements == 1);
        Err(unreadable(match (self.counts.total, only_size) {
            (0, _) if prose.title_line == 0 => format!("found no {wanted}"),
            (0, _) => format!("found no {wanted}, only text like {}", quoted(&prose.title)),
            (_, Some(stated)) if stated.n != n => wrong_size(n, stated.n),
            _ => return Ok(None),
        }))
    }

    /// Whether `record` is a dotted rule, a remark such as `start at (2, 1)`, or the shape of the
    /// figure before it.
    fn is_aside(&mut self, record: &Record) -> bool {
        let [next, after] = self.source.ahead();
        let n = self.counts.last_size;
        let is_shape =
            record.has_caption && n > 2 && record.values == [n, n] && next.kind == Kind::End;
        if is_shape || record.is_explained && record.values.len() == 2 {
            // Beside placements that are written as pairs, a lone pair is one that was cut off.
            let pairs_follow = next.kind == Kind::Pairs || next.values.len() == 2;
            return !pairs_follow && self.last_list != Some(Form::Pairs);
        }
        let starts_anew = next.gap == Gap::Blank && grid::goes_on(after);
        let below = if starts_anew && grid::is_dotted_rule(next, after) { after } else { next };
        grid::is_dotted_rule(record, below)
    }

    /// The value of a record that is a size, a count or a serial number, and no placement.
    fn lone_number(&mut self, record: &Record) -> Option<u32> {
        let value = match record.values[..] {
            [value] if record.depth == 0 => value,
            // This is a size such as shape = (8, 8).
            [rows, columns] if record.has_caption && rows == columns && rows > 2 => rows,
            _ => return None,
        };
        let is_bare = self.is_bare();
        let [next, _] = self.source.ahead();
        let is_size = [next.values.len(), next.values.len() / 2].contains(&(value as usize));
        let is_digits = record.digits().is_some() && !is_size && !self.counts.is_count(value);
        let is_likely = (is_bare || record.is_explained) && next.cells.is_empty();
        let may_be_queen = is_likely || self.form == Some(Form::Vector);
        let starts_more = grid::starts(record, next) || record.is_like(next);
        (!(starts_more || is_digits || value < 2 && may_be_queen)).then_some(value)
    }

    fn figure(&mut self, first: Record, header: Option<Vec<u32>>) -> Result<Figure, BoardError> {
        let (line, stated) = (first.line, first.stated.map(|stated| stated.n));
        let is_grid = match self.form {
            Some(Form::Grid) => !first.cells.is_empty(),
            Some(_) => first.kind == Kind::Marks,
            None => grid::starts(&first, self.source.ahead()[0]),
        };
        let figure = if is_grid { self.grid(first, header.as_deref()) } else { self.list(first) }?;
        let (n, found) = (figure.placement.size(), figure.form);
        self.last_list = Some(found).filter(|_| !is_grid).or(self.last_list);
        let mut sizes = stated.into_iter().chain(header.map(|labels| labels.len() as u32));
        let cause = match (self.form.filter(|&form| form != found), sizes.find(|&size| size != n)) {
            (Some(Form::Grid), _) => format!("expected a {A_GRID}"),
            (Some(form), _) => format!("expected the form {form}, but found the form {found}"),
            (None, Some(size)) => wrong_size(n, size),
            (None, None) => {
                let is_last = self.source.ahead()[0].kind == Kind::End;
                return self.counts.add_figure(n, line, is_last).map(|()| figure);
            }
        };
        Err(fault(line, cause))
    }
}

fn wrong_size(n: u32, stated: u32) -> String {
    format!("the board has size {n}, but the text says {stated}")
}
