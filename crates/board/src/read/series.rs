//! Placements that are written down the page, with a queen or a few on each line. Nothing marks
//! their end, so it is found from the size, or else from a wider gap or another kind of line.

use super::fault::{Result, ambiguity, fault};
use super::grid::Header;
use super::item::{Meaning, Numeral, Place, Row, Setting, Squares};
use super::ledger::{Ledger, solves};
use crate::{Error, Form, MAX_PLACEMENT_N};

/// How far a series has come.
#[derive(Default)]
struct Extent {
    first_line: usize,
    items: usize,
    /// The gap between the first two items.
    spacing: usize,
    queens: usize,
    largest: u64,
}

impl Extent {
    fn add(&mut self, place: Place, queens: usize, largest: u64) -> Result<()> {
        match self.items {
            0 => self.first_line = place.line,
            1 => self.spacing = place.gap.max(1),
            _ => {}
        }
        self.items += 1;
        self.queens += queens;
        self.largest = self.largest.max(largest);
        if self.queens > MAX_PLACEMENT_N as usize {
            return Err(Error::TooLarge { n: self.queens as u32, largest: MAX_PLACEMENT_N });
        }
        Ok(())
    }

    /// Whether the queens so far could be all, on a board that holds them and has a solution.
    fn could_end(&self) -> bool {
        self.queens as u64 >= self.largest.max(4)
    }

    fn ends_before(&self, place: Place) -> bool {
        self.items > 1 && place.gap > self.spacing && self.could_end()
    }
}

/// Numbers with a line each. They are a vector, or else sizes, counts and packed vectors.
#[derive(Default)]
pub(super) struct Column {
    numbers: Vec<(Numeral, usize)>,
    extent: Extent,
    /// Whether the title above makes a 0 or a 1 a count.
    is_counted: bool,
    /// Whether the title above is a word such as `None`, which may be its first entry.
    follows_missing: bool,
}

impl Column {
    pub(super) fn new(is_counted: bool, follows_missing: bool) -> Self {
        Self { is_counted, follows_missing, ..Self::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.numbers.len()
    }

    pub(super) fn takes(&self, place: Place) -> bool {
        !self.extent.ends_before(place)
    }

    pub(super) fn push(&mut self, numeral: Numeral, place: Place) -> Result<()> {
        self.numbers.push((numeral, place.line));
        self.extent.add(place, 1, numeral.value)
    }

    pub(super) fn is_whole(&self, size: Option<u32>) -> bool {
        match (size, &self.numbers[..]) {
            (Some(n), [(only, _)]) if only.could_be_packed() && only.length == n as usize => true,
            (Some(n), numbers) => numbers.len() == n as usize,
            // A long column may start with one number such as 1302, but hardly with two.
            (None, [first, second]) => {
                [first, second].iter().all(|(it, _)| it.could_be_packed() && solves(&it.digits()))
            }
            (None, _) => false,
        }
    }

    /// Takes off the last number, if it labels the one column of a grid whose only `row` follows.
    pub(super) fn take_header(&mut self, row: &Row) -> Option<Header> {
        let [label, _] = row.cells[..] else { return None };
        let label = u64::from(label.to_digit(2)?);
        self.numbers.pop_if(|(last, _)| last.value == label).map(|_| Header::new("0", label == 1))
    }

    /// `next` is the length of the list that follows, if one does.
    pub(super) fn close(self, next: Option<usize>, ledger: &mut Ledger) -> Result<()> {
        let (count, line) = (self.len(), self.extent.first_line);
        let is_short =
            count < 3 && !ledger.has_columns && !matches!(ledger.form, Some(Form::Vector));
        let packed = self.numbers.iter().filter(|(it, _)| it.could_be_packed()).count();
        if is_short || count == 0 || packed == count || packed > 0 && count < 1000 {
            return self.close_as_lone_numbers(next, ledger);
        }
        if self.follows_missing && ledger.size().is_none() {
            return Err(fault(line, "a missing value stands above this column of numbers"));
        }
        let column = |(numeral, _): &(Numeral, _)| numeral.value.try_into().unwrap_or(u32::MAX);
        let columns: Vec<u32> = self.numbers.iter().map(column).collect();
        drop(self.numbers);
        if let [size, rest @ ..] = &columns[..]
            && ledger.form.is_none()
            && *size as usize == rest.len()
            && !solves(&columns)
            && solves(rest)
        {
            let meanings = "the first number may be a queen, or a serial number or size";
            return Err(ambiguity(line, meanings, &[Form::Vector, Form::Numbered]));
        }
        ledger.has_columns = true;
        ledger.list(&columns, line)
    }

    fn close_as_lone_numbers(self, next: Option<usize>, ledger: &mut Ledger) -> Result<()> {
        for (numeral, line) in self.numbers {
            let meaning =
                if self.is_counted && numeral.value < 2 { Meaning::Unknown } else { Meaning::Lone };
            let quote = format!("'{:01$}'", numeral.value, numeral.length);
            // Above lists of another length, 14200 is their number, and no packed vector.
            let could_be_packed = next.is_none_or(|length| length == numeral.length);
            if !(could_be_packed && ledger.packed(numeral, line)?) {
                ledger.lone_number(meaning, numeral.value, line, quote)?;
            }
        }
        Ok(())
    }
}

/// Pairs, or squares of chess.
pub(super) struct Series {
    squares: Squares,
    extent: Extent,
    /// How the first pair was set, if it was a plain list. Alone, that is a vector of two.
    setting: Option<Setting>,
    /// How many queens the last item had.
    last: usize,
}

impl Series {
    pub(super) fn new(squares: Squares, setting: Option<Setting>, place: Place) -> Result<Self> {
        if squares.ordinal.is_some_and(|ordinal| ordinal > 1) {
            return Err(fault(place.line, "the numbers of the queens do not count from 0 or 1"));
        }
        let mut extent = Extent::default();
        extent.add(place, squares.squares.len(), largest(&squares))?;
        Ok(Self { last: squares.squares.len(), squares, extent, setting })
    }

    pub(super) fn items(&self) -> usize {
        self.extent.items
    }

    pub(super) fn takes(&self, more: &Squares, place: Place, size: Option<u32>) -> bool {
        let count = self.extent.queens;
        let due = self.squares.ordinal.map(|first| first + count as u64);
        let fits = size.is_none_or(|n| count + more.squares.len() <= n as usize);
        let is_alike = more.is_chess == self.squares.is_chess && more.ordinal == due;
        is_alike && fits && !self.extent.ends_before(place)
    }

    pub(super) fn push(&mut self, more: Squares, place: Place) -> Result<()> {
        self.last = more.squares.len();
        self.squares.squares.extend(&more.squares);
        self.extent.add(place, self.last, largest(&more))
    }

    /// A line with several queens ends the series if they could be all.
    pub(super) fn is_whole(&self, size: Option<u32>) -> bool {
        let is_last_line = self.last > 1 && self.extent.could_end();
        is_last_line || size.is_some_and(|n| self.extent.queens >= n as usize)
    }

    pub(super) fn close(self, ledger: &mut Ledger) -> Result<()> {
        let line = self.extent.first_line;
        match (self.setting, &self.squares.squares[..]) {
            (Some(setting), [only]) => ledger.short_list(only, setting, line),
            _ => ledger.squares(&self.squares, line),
        }
    }
}

fn largest(squares: &Squares) -> u64 {
    squares.squares.as_flattened().iter().copied().fold(0, u32::max).into()
}
