//! Gathers rows into a grid, with the labels above and beside them.

use super::fault::{Result, counted, fault, quoted};
use super::grammar::token::{BLOCKED, QUEENS, is_separator};
use super::item::{Place, Row};
use super::ledger::Grid;
use crate::{MAX_GRID_N, Numbering, Square};

/// The labels of a grid's columns.
#[derive(Clone)]
pub(super) struct Header {
    /// For each label, the place in its line of its last character.
    pub(super) ends: Vec<usize>,
    pub(super) counts_from_one: bool,
}

impl Header {
    pub(super) fn new(text: &str, counts_from_one: bool) -> Self {
        // R writes a label as `[,1]`.
        let characters: Vec<char> = text.replace('[', " ").chars().chain([' ']).collect();
        let is_end =
            |&at: &usize| !is_separator(characters[at]) && is_separator(characters[at + 1]);
        Self { ends: (0..characters.len() - 1).filter(is_end).collect(), counts_from_one }
    }
}

/// A row, and where it stood.
pub(super) struct Strip {
    pub(super) row: Row,
    pub(super) line: usize,
    /// How many lines below the item before it.
    pub(super) gap: usize,
    /// Its length in characters.
    pub(super) length: usize,
    pub(super) quote: String,
    /// Whether it ends with the word that it starts with, which may be its label.
    ends_as_it_starts: bool,
    /// Its only mark, if it could be a rule, as `----` and `####` could.
    pub(super) rule: Option<char>,
}

impl Strip {
    pub(super) fn new(row: Row, Place { text, line, gap }: Place) -> Self {
        let is_rule = |mark: &char| {
            row.label.is_none() && "-#_. ".contains(*mark) && row.cells.iter().all(|it| it == mark)
        };
        let mut words = text.split(is_separator).filter(|word| !word.is_empty());
        let ends_as_it_starts = words.next() == words.next_back();
        let rule = row.cells.first().copied().filter(is_rule);
        Self {
            row,
            line,
            gap,
            length: text.trim_end().chars().count(),
            quote: quoted(text),
            ends_as_it_starts,
            rule,
        }
    }
}

/// Lines that may be the rows of one grid.
#[derive(Default)]
pub(super) struct Block {
    header: Option<Header>,
    pub(super) strips: Vec<Strip>,
}

impl Block {
    pub(super) fn new(header: Option<Header>) -> Self {
        Self { header, strips: Vec::new() }
    }

    /// Adds a line, whose `text` shows where its queens stand if spaces are its empty squares.
    pub(super) fn push(&mut self, mut strip: Strip, text: &str) -> Result<()> {
        if strip.row.cells.len() > MAX_GRID_N as usize + 2 {
            return Err(too_wide(strip.line));
        }
        if let Some(row) = self.header.as_ref().and_then(|header| under_labels(header, text)) {
            strip.row = row;
        }
        self.strips.push(strip);
        Ok(())
    }

    /// Whether it has all its rows, even if no line that could be a rule is one of them.
    pub(super) fn is_full(&self) -> bool {
        let n = self.size();
        // A single queen on each line is a grid whose empty squares are spaces.
        let is_full = n > 1 && self.rows(false).count() == n && self.certain().next().is_some();
        // No grid has so many rules around its rows.
        is_full || self.strips.len() > 3 * n + 20
    }

    /// A wider gap than before ends it, if the lines that could be rules would make it square.
    pub(super) fn ends_before(&self, place: Place) -> bool {
        let is_wider = self.strips.last().is_some_and(|last| place.gap > last.gap.max(1));
        is_wider && self.size() > 1 && self.rows(true).count() == self.size()
    }

    /// The lines that are no rows of its grid, if it `has_grid`.
    pub(super) fn rules(&self, has_grid: bool) -> impl Iterator<Item = &Strip> {
        let is_row = self.is_row(self.needs_rules());
        self.strips.iter().filter(move |strip| strip.rule.is_some() && !(has_grid && is_row(strip)))
    }

    fn needs_rules(&self) -> bool {
        self.rows(false).count() != self.size() && self.rows(true).count() == self.size()
    }

    /// The lines that can be nothing but rows.
    pub(super) fn certain(&self) -> impl Iterator<Item = &Strip> {
        self.strips.iter().filter(|strip| strip.rule.is_none())
    }

    /// The grid, or nothing if all lines are rules. Where a board `is_wanted`, dots are never a
    /// rule.
    pub(super) fn grid(&self, is_wanted: bool) -> Result<Option<Grid>> {
        let (n, is_all_rules) = (self.size(), self.certain().next().is_none());
        let strips: Vec<&Strip> = self.rows(self.needs_rules()).collect();
        let is_square = strips.len() == n && n > 1;
        let are_dots = strips.iter().any(|strip| strip.rule == Some('.'));
        if is_all_rules && !is_square && !(is_wanted && are_dots) {
            return Ok(None);
        }
        let line = strips[0].line;
        if n > MAX_GRID_N as usize {
            return Err(too_wide(line));
        }
        let mut rows =
            strips.iter().map(|strip| self.cells(strip, n, line)).collect::<Result<Vec<_>>>()?;
        if rows.len() != n {
            return Err(not_square(&rows, line));
        }
        let mut numbering = None;
        if let Some(header) = &self.header {
            if header.ends.len() != n {
                let labels = header.ends.len();
                return Err(fault(
                    line,
                    format!("the grid has {n} columns, but {labels} labels above them"),
                ));
            }
            numbering = header.counts_from_one.then_some(Numbering::OneBased);
        }
        if self.is_labelled() {
            numbering = Some(order_by_labels(&strips, &mut rows)?);
        }
        let marks: Vec<char> =
            QUEENS.into_iter().filter(|it| rows.iter().any(|row| row.contains(it))).collect();
        // Beside another mark for a queen, these two may be dark squares.
        if let [dark @ ('■' | '1'), other, ..] = marks[..] {
            return Err(fault(line, format!("both {dark} and {other} can mean a queen: use one")));
        }
        let (queens, blocked) = (squares_with(&marks, &rows), squares_with(&BLOCKED, &rows));
        Ok(Some(Grid { n: n as u32, queens, blocked, numbering }))
    }

    fn is_labelled(&self) -> bool {
        let Some(first) = self.certain().next() else { return false };
        // A board of one or two rows has only the labels 0 and 1, which look like marks.
        let is_small = |header: &Header| {
            header.ends.len() < 3 && header.ends.len() + 1 == first.row.cells.len()
        };
        self.strips.iter().any(|it| it.row.label.is_some())
            || self.header.as_ref().is_some_and(is_small)
    }

    /// The number of columns.
    fn size(&self) -> usize {
        if let Some(labelled) = self.strips.iter().find(|strip| strip.row.label.is_some()) {
            return labelled.row.cells.len();
        }
        let dots = self.strips.iter().filter(|strip| strip.rule == Some('.'));
        let first = self.certain().chain(dots).chain(&self.strips).next();
        first.map_or(0, |first| first.row.cells.len() - usize::from(self.is_labelled()))
    }

    fn rows(&self, with_rules: bool) -> impl Iterator<Item = &Strip> {
        let is_row = self.is_row(with_rules);
        self.strips.iter().filter(move |strip| is_row(strip))
    }

    /// Dots of about the grid's width are always a row, and `with_rules` so is each rule that fits.
    fn is_row(&self, with_rules: bool) -> impl Fn(&Strip) -> bool {
        let (n, is_labelled) = (self.size(), self.is_labelled());
        let first = self.certain().next();
        move |strip| {
            let width = strip.row.cells.len();
            match (strip.rule, first) {
                (None, _) => true,
                (Some(_), _) if is_labelled => false,
                (Some('.'), _) => width.abs_diff(n) < 2,
                (Some(_), _) if !with_rules || width != n => false,
                (Some('#'), _) => true,
                (Some(mark), None) => mark != ' ',
                // A row of empty squares has the mark that the other rows have for them.
                (Some(mark), Some(first)) => {
                    !first.row.cells.iter().any(|&it| it != mark && "-_.0".contains(it))
                }
            }
        }
    }

    /// The `n` cells of a row, without its labels. The first row is on `first_line`.
    fn cells<'a>(&self, strip: &'a Strip, n: usize, first_line: usize) -> Result<&'a [char]> {
        let cells = match &strip.row.cells[..] {
            cells if strip.row.label.is_some() || !self.is_labelled() => cells,
            [_, cells @ .., _] if cells.len() == n && strip.ends_as_it_starts => cells,
            [_label, cells @ ..] => cells,
            [] => &[],
        };
        if cells.len() == n {
            return Ok(cells);
        }
        let (row, found) = (&strip.quote, counted(cells.len(), "cell"));
        Err(fault(
            strip.line,
            format!(
                "the row {row} has {found}, but the grid from line {first_line} has {n} columns"
            ),
        ))
    }
}

/// The row in `text` if it has a label, and spaces for its empty squares. Then each mark belongs to
/// the label of the `header` that it stands under.
fn under_labels(header: &Header, text: &str) -> Option<Row> {
    let label = text.split_whitespace().next()?;
    let start = text.find(label)? + label.len();
    let mut cells = vec![' '; header.ends.len()];
    let marks = text.chars().enumerate().skip(start).filter(|&(_, mark)| mark != ' ');
    for (place, mark) in marks {
        let is_occupied = mark != '1' && (QUEENS.contains(&mark) || BLOCKED.contains(&mark));
        if !is_occupied {
            return None;
        }
        cells[header.ends.binary_search(&place).ok()?] = mark;
    }
    let letter = || {
        label
            .parse::<char>()
            .ok()?
            .to_digit(36)?
            .checked_sub(9)
            .filter(|_| !label.starts_with(['q', 'Q', 'x', 'X']))
    };
    Some(Row { label: Some(label.parse().ok().or_else(letter)?), cells })
}

/// Puts `rows` in the order of their labels, and says how the labels count.
fn order_by_labels(strips: &[&Strip], rows: &mut [&[char]]) -> Result<Numbering> {
    // The letters q and x are marks too, as 0 and 1 are.
    let of_mark = |mark: &char| mark.to_digit(36).map(|it| if it > 9 { it - 9 } else { it });
    let label = |strip: &&Strip| strip.row.label.or_else(|| of_mark(strip.row.cells.first()?));
    let mut labels: Vec<Option<u32>> = strips.iter().map(label).collect();
    let runs_upward = labels.first() > labels.last();
    if runs_upward {
        labels.reverse();
        rows.reverse();
    }
    let counts_from = |first: u32| (first..).zip(&labels).all(|(due, &label)| label == Some(due));
    match (counts_from(0), counts_from(1)) {
        (true, _) => Ok(Numbering::ZeroBased),
        (_, true) if runs_upward => Ok(Numbering::Chess),
        (_, true) => Ok(Numbering::OneBased),
        _ => Err(fault(strips[0].line, "the labels do not count every row from 0 or 1")),
    }
}

fn squares_with(marks: &[char], rows: &[&[char]]) -> Vec<Square> {
    let mut squares = Vec::new();
    for (row, cells) in (0..).zip(rows) {
        let marked = (0..).zip(*cells).filter(|(_, cell)| marks.contains(cell));
        squares.extend(marked.map(|(column, _)| Square::new(row, column)));
    }
    squares
}

fn not_square(rows: &[&[char]], line: usize) -> crate::Error {
    let hint = match rows[0] {
        [_] => "; if spaces are its empty squares, label its rows and columns, or write . in them",
        cells if cells.contains(&' ') => "; blank cells hide its edges, so write . in them",
        _ => "",
    };
    let (height, width) = (counted(rows.len(), "row"), counted(rows[0].len(), "cell"));
    fault(line, format!("the grid has {height} of {width}, and is no square{hint}"))
}

fn too_wide(line: usize) -> crate::Error {
    fault(line, format!("the grid is too wide: the largest has {MAX_GRID_N} columns"))
}
