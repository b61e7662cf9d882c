//! Gathers the numbers of a placement that is not a grid, and decides which form they have.

use super::figures::{Figure, Figures};
use super::record::{Gap, Kind, Record};
use super::words::{MOST_VALUES, is_counting};
use super::{Form, ambiguous, chess, fault, pairs, vector};
use crate::board::{BoardError, MAX_PLACEMENT_N};

impl Figures<'_> {
    pub(super) fn list(&mut self, mut list: Record) -> Result<Figure, BoardError> {
        let ([next, _], line, width) = (self.source.ahead(), list.line, list.values.len());
        check_ends(&list, next)?;
        let is_pair = width == 2 && (list.kind == Kind::Chess || self.form != Some(Form::Vector));
        // A number such as 1302 may also head a column of large numbers.
        match list.digits().filter(|_| !list.is_like(next) || next.digits().is_some()) {
            Some(digits) => list.values = digits,
            None if width == 1 || is_pair => self.down_the_page(&mut list)?,
            None => {}
        }
        if let Some(line) = list.scrap.filter(|_| list.values.len() > width.max(2)) {
            let cause = "this line stands beside short lines of queens, but is not like them";
            return Err(fault(line, cause));
        }
        let is_flat = list.kind == Kind::Numbers || list.depth == 0;
        let form = match (&list.kind, self.form) {
            (Kind::Chess, _) => Form::Chess,
            (_, Some(form @ (Form::Vector | Form::Numbered | Form::Pairs))) if is_flat => form,
            (Kind::Pairs, _) => Form::Pairs,
            _ if is_pair && (list.values.len() > 2 || list.depth > 1) => Form::Pairs,
            (_, Some(_)) => Form::Vector,
            (_, None) => self.check_is_vector(&list, width).map(|()| Form::Vector)?,
        };
        let values = list.values.get(usize::from(form == Form::Numbered)..).unwrap_or(&[]);
        let per_queen = if matches!(form, Form::Pairs | Form::Chess) { 2 } else { 1 };
        let queens = (values.len() / per_queen) as u32;
        if queens > MAX_PLACEMENT_N {
            let cause = format!("there are too many queens: the most is {MAX_PLACEMENT_N}");
            return Err(fault(line, cause));
        }
        let is_in_prose = list.has_caption || list.scrap.is_some();
        if queens == 1 && is_in_prose && list.stated.is_none() && self.form.is_none() {
            let meanings = "this may be a single queen or number, or a placement of size 1";
            return Err(ambiguous(line, meanings, &[form]));
        }
        let n = list.stated.filter(|it| it.is_json).map_or(queens, |it| it.n.max(queens));
        let placement = match form {
            Form::Chess => chess::read(values, n),
            Form::Pairs => pairs::read(values, n, self.numbering),
            _ => vector::read(values, n, self.numbering),
        };
        let placement = placement.map_err(|cause| fault(line, cause))?;
        Ok(Figure { line, form, placement, blocked: Vec::new() })
    }

    /// Joins to `list` the records after it that hold one queen each, as it does. A blank line or a
    /// rule ends them if they could be complete, unless one stands between the first two as well.
    fn down_the_page(&mut self, list: &mut Record) -> Result<(), BoardError> {
        let (first, spacing) = (list.clone(), self.source.ahead()[0].gap);
        let mut furthest = list.values.iter().copied().fold(0, u32::max);
        for count in 1..=MOST_VALUES as u32 / 2 {
            let [next, _] = self.source.ahead();
            let is_complete =
                next.gap == Gap::Break || next.gap > spacing && count >= furthest.max(4);
            let is_refused = matches!(next.kind, Kind::Refused(_));
            if is_complete || !first.is_like(next) && !is_refused {
                break;
            }
            let next = self.source.take()?.expect("a record is next");
            furthest = next.values.iter().copied().fold(furthest, u32::max);
            list.scrap = list.scrap.or(next.scrap);
            list.values.extend(next.values);
        }
        Ok(())
    }

    /// Refuses numbers, which came `width` to a line, if they could well be no vector.
    fn check_is_vector(&mut self, list: &Record, width: usize) -> Result<(), BoardError> {
        let (values, line, is_bare) = (&list.values[..], list.line, self.is_bare());
        if list.has_caption && values.len() == 2 {
            return Err(fault(line, "one pair of numbers stands alone, and is no placement"));
        }
        let [next, _] = self.source.ahead();
        let Some(&first) = values.first() else {
            let meanings = "the empty list may mean no placement, or one of size 0";
            let is_clear = list.stated.is_some() || is_bare && list.depth < 2;
            return if is_clear { Ok(()) } else { Err(ambiguous(line, meanings, &[Form::Vector])) };
        };
        let (what, lists) = match width {
            1 if first as usize + 1 == values.len() => ("the size", &[values][..]),
            _ if list.is_like(next) && is_counting(&[first, next.values[0]]) => {
                ("a serial number", &[values, &next.values][..])
            }
            _ => return Ok(()),
        };
        let are_solutions = |from| lists.iter().all(|list| vector::is_solution(&list[from..]));
        if !are_solutions(1) || are_solutions(0) {
            return Ok(());
        }
        let (n, fewer) = (values.len(), values.len() - 1);
        let meanings = format!("{first} may be the first of {n} queens, or {what} before {fewer}");
        Err(ambiguous(line, meanings, &[Form::Vector, Form::Numbered]))
    }
}

/// Refuses an empty first or last field, unless it may be a trailing comma or a table's padding.
fn check_ends(list: &Record, next: &Record) -> Result<(), BoardError> {
    let ([start, end], [next_start, _]) = (list.empty_ends, next.empty_ends);
    let is_as_long = start + list.values.len() == next_start + next.values.len();
    let is_table = is_as_long && next.gap == Gap::None && next.kind == Kind::Numbers;
    let line = match list.depth {
        1.. if start > 0 || end > 1 => list.line,
        _ if is_table && start > next_start && !is_counting(&list.values) => list.line,
        _ if is_table && start < next_start => next.line,
        _ => return Ok(()),
    };
    Err(fault(line, "the list has an empty field at its start or its end"))
}
