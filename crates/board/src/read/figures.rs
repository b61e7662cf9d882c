//! Makes sure that each number in a title agrees with the placements: it is their size, the serial
//! number of one, or how many there are.

use super::fault::{Result, counted, fault};
use super::item::Meaning;
use crate::Error;

/// More numbers than this in the titles of one placement could be a placement themselves.
const MOST_WAITING: usize = 3;
/// No honest text announces more different counts at once.
const MOST_PROMISES: usize = 8;

/// A number in a title.
pub(super) struct Figure {
    pub(super) meaning: Meaning,
    pub(super) value: u64,
    pub(super) line: usize,
    /// The text around it, in quotes.
    pub(super) quote: String,
}

/// A number of placements. Many programs show each solution in two forms and count it once, so
/// those in the text's first form are counted too.
#[derive(Clone, Copy, Default, PartialEq)]
struct Tally {
    all: u64,
    in_first_form: u64,
}

#[derive(Default)]
pub(super) struct Figures {
    /// The size of the placements, once a statement or a placement has shown it.
    pub(super) size: Option<u32>,
    pub(super) is_size_stated: bool,
    /// The statement of a new size, until a placement follows it.
    unused_size: Option<Figure>,
    /// The figures since the last placement, which may speak of the next.
    waiting: Vec<Figure>,
    /// The figures that can only count placements that are still to come, and where each stood.
    promises: Vec<(Figure, Tally)>,
    tally: Tally,
    /// The tallies when the size last changed, and when a count last agreed.
    section: Tally,
    last_count: Tally,
    last_serial: Option<u64>,
    /// Whether serial numbers stand before their placements, and not after them.
    serials_lead: bool,
}

impl Figures {
    pub(super) fn placements(&self) -> u64 {
        self.tally.all
    }

    /// Whether the size is stated as `n`, and no placement has come since.
    pub(super) fn awaits_size(&self, n: u32) -> bool {
        self.size == Some(n) && self.tally == self.section
    }

    pub(super) fn take_lone_bit(&mut self) -> Option<Figure> {
        let is_bit = |figure: &Figure| figure.meaning == Meaning::Lone && figure.value < 2;
        Some(self.waiting.remove(self.waiting.iter().position(is_bit)?))
    }

    pub(super) fn first_quote(&self) -> Option<&str> {
        self.waiting.first().map(|figure| figure.quote.as_str())
    }

    pub(super) fn push(&mut self, figure: Figure) -> Result<()> {
        self.drop_kept_promises();
        match figure.meaning {
            Meaning::Size => self.state_size(figure),
            Meaning::Count if self.counts_those_before(figure.value) => {
                self.last_count = self.tally;
                Ok(())
            }
            Meaning::Count => self.promise(figure),
            _ => self.wait(figure),
        }
    }

    /// Settles the figures before a placement that looks as if it had size `own`. Returns the size
    /// that it must have.
    pub(super) fn size_of_next(&mut self, own: u32) -> Result<u32> {
        for figure in std::mem::take(&mut self.waiting) {
            self.settle(figure, own)?;
        }
        self.unused_size = None;
        Ok(*self.size.get_or_insert(own))
    }

    pub(super) fn count_placement(&mut self, is_in_first_form: bool) {
        self.tally.all += 1;
        self.tally.in_first_form += u64::from(is_in_first_form);
    }

    /// Settles the figures that no placement follows.
    pub(super) fn finish(&mut self) -> Result<()> {
        self.refuse_unused_size()?;
        let size = self.size.map_or(0, u64::from);
        for figure in &self.waiting {
            let is_count = self.counts_those_before(figure.value);
            let is_explained = match figure.meaning {
                Meaning::Dots => figure.value > size + 1,
                Meaning::Serial | Meaning::Leading => is_count && !self.serials_lead,
                Meaning::InName => figure.value == size,
                Meaning::Unknown => is_count || figure.value == size,
                _ => is_count,
            };
            if !is_explained {
                return Err(self.refusal(figure));
            }
        }
        self.refuse_broken_promises()
    }

    fn state_size(&mut self, figure: Figure) -> Result<()> {
        let n = figure.value.try_into().unwrap_or(u32::MAX);
        self.is_size_stated = true;
        if self.size != Some(n) {
            self.refuse_unused_size()?;
            self.change_size(n);
            self.unused_size = Some(figure);
        }
        Ok(())
    }

    fn change_size(&mut self, n: u32) {
        (self.size, self.section, self.last_count) = (Some(n), self.tally, self.tally);
    }

    /// Sizes 2 and 3 have no solution, so they need none.
    fn refuse_unused_size(&self) -> Result<()> {
        match &self.unused_size {
            Some(Figure { value, line, quote, .. }) if !matches!(value, 2 | 3) => {
                let cause = format!("{quote} states size {value}, but no placement of it follows");
                Err(fault(*line, cause))
            }
            _ => Ok(()),
        }
    }

    fn wait(&mut self, figure: Figure) -> Result<()> {
        if figure.meaning == Meaning::Dots {
            // Only the shortest line of dots can be at fault.
            self.waiting.retain(|it| it.meaning != Meaning::Dots || it.value < figure.value);
            if self.waiting.iter().any(|it| it.meaning == Meaning::Dots) {
                return Ok(());
            }
        } else if matches!(figure.meaning, Meaning::Serial | Meaning::Leading) {
            self.serials_lead |= self.tally.all == 0;
            match self.waiting.iter().find(|it| it.meaning == figure.meaning) {
                Some(earlier) if earlier.value == figure.value => return Ok(()),
                Some(earlier) => return Err(self.refusal(earlier)),
                None => {}
            }
        } else if self.waiting.len() >= MOST_WAITING {
            let Figure { line, quote, .. } = &self.waiting[0];
            let cause =
                format!("the numbers from {quote} on could be a placement in an unknown form");
            return Err(fault(*line, cause));
        }
        self.waiting.push(figure);
        Ok(())
    }

    /// Finds what `figure` says of the placement after it, which looks as if it had size `own`.
    fn settle(&mut self, figure: Figure, own: u32) -> Result<()> {
        let value = figure.value;
        let is_place = self.counts_those_before(value)
            || self.counts_those_before(value.saturating_sub(1))
            || value < 2 && self.tally == self.section;
        let is_size = value == own.into() || self.size.is_some_and(|n| value == n.into());
        let goes_on = match self.last_serial {
            Some(last) => value < 2 || value == last || value - 1 == last,
            // A text may start at `Solution 7`. A longer number may be a packed vector.
            None => figure.meaning == Meaning::Serial && value < 1000 && self.tally.all == 0,
        };
        let is_new_size = value == own.into() && self.size != Some(own) && !is_place;
        match figure.meaning {
            Meaning::Dots if value > u64::from(own) + 1 => Ok(()),
            Meaning::Dots => Err(self.refusal(&figure)),
            Meaning::Leading | Meaning::Unknown | Meaning::Lone if is_new_size => {
                self.change_size(own);
                Ok(())
            }
            Meaning::Serial | Meaning::Leading if goes_on || is_place => {
                self.last_serial = Some(value);
                Ok(())
            }
            Meaning::Leading if is_size => Ok(()),
            Meaning::Serial | Meaning::Leading => {
                let Figure { line, quote, .. } = figure;
                let before = counted(self.tally.all as usize, "placement");
                let cause = format!("the serial number in {quote} is out of order, after {before}");
                Err(fault(line, cause))
            }
            _ if is_place || is_size || self.last_serial == Some(value) => Ok(()),
            Meaning::InName => Err(self.refusal(&figure)),
            _ => self.promise(figure),
        }
    }

    fn promise(&mut self, figure: Figure) -> Result<()> {
        let is_repeat = |(earlier, _): &(Figure, Tally)| earlier.value == figure.value;
        if !self.promises.iter().any(is_repeat) {
            self.promises.push((figure, self.tally));
        }
        if self.promises.len() > MOST_PROMISES { self.refuse_broken_promises() } else { Ok(()) }
    }

    fn drop_kept_promises(&mut self) {
        let mut promises = std::mem::take(&mut self.promises);
        promises.retain(|(figure, at)| {
            !self.counts_since(*at, figure.value) && !self.counts_those_before(figure.value)
        });
        self.promises = promises;
    }

    fn refuse_broken_promises(&mut self) -> Result<()> {
        self.drop_kept_promises();
        self.promises.first().map_or(Ok(()), |(figure, _)| Err(self.refusal(figure)))
    }

    /// Whether `value` counts the placements so far: all, those of this size, or those since a
    /// count.
    fn counts_those_before(&self, value: u64) -> bool {
        let is_none_of_size = value == 0 && self.tally == self.section;
        let starts = [Tally::default(), self.section, self.last_count];
        is_none_of_size || value > 0 && starts.iter().any(|&start| self.counts_since(start, value))
    }

    fn counts_since(&self, start: Tally, value: u64) -> bool {
        let Tally { all, in_first_form } = self.tally;
        value > 0 && (value == all - start.all || value == in_first_form - start.in_first_form)
    }

    fn refusal(&self, figure: &Figure) -> Error {
        let Figure { meaning, value, line, quote } = figure;
        let found = self.tally.all - self.section.all;
        let size = self.size.map_or(String::new(), |n| format!(" ({n})"));
        let roles =
            format!("the size{size}, a serial number or the number of placements ({found})");
        let cause = match meaning {
            Meaning::Dots => format!("{quote} could be a row of a grid whose other rows are lost"),
            Meaning::Serial | Meaning::Leading => format!("no placement follows {quote}"),
            Meaning::Count => format!(
                "{quote} gives the number of placements as {value}, but the text has {found}"
            ),
            Meaning::InName => {
                format!("the {value} in {quote} is not the size{size}, nor a serial number")
            }
            Meaning::Lone => format!("the lone {value} is not {roles}"),
            _ => format!("the {value} in {quote} is not {roles}"),
        };
        fault(*line, cause)
    }
}
