//! Accounts for the text around the data: titles, captions, counts, timings and comments.
//!
//! A number in such text is a label or a count. The text is refused if its numbers or marks could
//! be a placement instead.

use super::record::Stated;
use super::words::{
    is_counting, is_fraction, is_missing, is_separator, pattern, quoted, starts_with_digit,
    whole_number, words,
};
use super::{cells, chess, lines};

/// A number beside one of these words, or its plural, says how many, how long or which one.
const TALLIES: &str = "n of size solution answer case test run step iteration generation attempt \
    id index count total queens conflict fitness cost score node thread time ms second sec";

#[derive(Default)]
pub(super) struct Prose {
    /// The text since the last record or line end, and a stray number in it.
    pub(super) text: String,
    stray: Option<String>,
    /// The lines just before that differ only in their numbers: their words, and those numbers.
    series: (String, Vec<u32>),
    series_start: (usize, String),
    /// The last line without data. Its number is 0 if there has been none.
    pub(super) title: String,
    pub(super) title_line: usize,
    pub(super) stated: Option<Stated>,
    pub(super) statements: usize,
}

impl Prose {
    /// Adds text that stands inside `depth` brackets.
    pub(super) fn add(&mut self, text: &str, depth: usize, after_data: bool) -> Result<(), String> {
        let is_stray = |word: &&str| match depth {
            0 => is_entry(word) && !is_fraction(word),
            _ => is_entry(word) || starts_with_digit(word) && !word.contains(".."),
        };
        // One number before the data is its serial number.
        let allowed = usize::from(depth == 0 && !after_data);
        if !has_word(text)
            && let Some(word) = tokens(text).filter(is_stray).nth(allowed)
        {
            self.stray = Some(format!("{} stands beside a list, but is not in one", quoted(word)));
        }
        self.text.extend([" ", text]);
        self.stray.take_if(|_| after_data).map_or(Ok(()), Err)
    }

    /// Judges the text beside a record, and returns the size that it states.
    pub(super) fn end_caption(&mut self, line: &mut usize) -> Result<Option<Stated>, String> {
        self.stray.take().map_or(Ok(()), Err)?;
        let statements = self.statements;
        if words(&self.text).next().is_some() {
            self.judge(line)?;
        }
        self.text.clear();
        self.end_series(line)?;
        Ok(self.stated.filter(|_| self.statements > statements))
    }

    /// Judges a line without data, and says whether it could be a single spoiled entry or pair.
    pub(super) fn end_title(&mut self, line: &mut usize) -> Result<bool, String> {
        let text = self.text.trim_matches(' ');
        let has_only_entries = tokens(text).nth(1).is_some() && tokens(text).all(is_entry);
        if has_only_entries || text.parse::<i128>().is_ok() {
            return Err(blame(text));
        }
        cells::check_is_not_row(text)?;
        if text.starts_with("Columns ") && text.contains(" through ") {
            return Err("MATLAB has cut the rows into pieces: print them with mat2str".into());
        }
        // A single letter heads a column, unless it is a slip for a digit.
        let is_name = text.contains('=')
            || text.len() == 1
                && !text.contains(|c: char| !c.is_alphabetic() || "OolI".contains(c));
        let is_short = !has_word(text) && tokens(text).nth(2).is_none();
        let is_digits = tokens(text).count() == 1 && text.matches(char::is_numeric).count() > 2;
        let is_scrap = (is_short || is_digits) && !is_name && !lines::is_label(text);
        (self.title_line, self.title) = (*line, text.into());
        self.judge(line)?;
        (self.text, self.stray) = (String::new(), None);
        Ok(is_scrap)
    }

    /// Notes a stated size, and adds the numbers that nothing explains to the series.
    fn judge(&mut self, line: &mut usize) -> Result<(), String> {
        let text = std::mem::take(&mut self.text);
        check_is_not_list(&text)?;
        let (mut loose, mut before) = (Vec::new(), ["", ""]);
        for (word, after) in tokens(&text).zip(tokens(&text).skip(1).chain([""])) {
            let is_board_size = is_one_of("board", before[0]) && is_one_of("size", before[1]);
            let is_size = is_board_size || is_one_of("n board_size", before[1]);
            if let Some(n) = whole_number(word).filter(|_| is_size) {
                self.stated = Some(Stated { n, is_json: false });
                self.statements += 1;
            }
            let is_counted = is_entry(word) && (is_tally(before[1]) || is_tally(after));
            let has_unit = starts_with_digit(word) && (has_word(word) || word.ends_with('s'));
            let is_version = starts_with_digit(word) && word.matches('.').count() == 2;
            if !(is_counted || has_unit || is_version || is_fraction(word)) {
                loose.extend(numbers_in(word));
            }
            before = [before[1], word];
        }
        let are_headings = is_counting(&loose) && loose.len() > 1 && has_word(&text);
        if are_headings && !tokens(&text).any(is_entry) {
            loose.clear();
        }
        let named = tokens(&text).filter(|word| has_word(word));
        let shape: String = named.flat_map(|word| word.matches(char::is_alphabetic)).collect();
        if shape != self.series.0 || self.series.1.is_empty() {
            self.end_series(line)?;
            (self.series.0, self.series_start) = (shape, (*line, quoted(&text)));
        }
        self.series.1.extend(loose);
        Ok(())
    }

    /// Refuses a series of numbers of which most would fit on a board with a queen for each.
    pub(super) fn end_series(&mut self, line: &mut usize) -> Result<(), String> {
        let numbers = std::mem::take(&mut self.series.1);
        let fitting = numbers.iter().filter(|&&number| number as usize <= numbers.len()).count();
        if numbers.len() < 4 || 4 * fitting < 3 * numbers.len() {
            return Ok(());
        }
        let (start, text) = &self.series_start;
        *line = *start;
        Err(format!(
            "the numbers from {text} on could be a placement in an unknown form: write it as a \
             list such as 1 3 0 2, or put # before each such line"
        ))
    }
}

/// Whether `caption` says that the pair after it is one square or one range, as `start at` does.
pub(super) fn names_one_pair(caption: &str) -> bool {
    let one = r"(?i)\b(at|from|to|start|starting|first queen|given|fixed|square|cell|range)[\s:=]";
    pattern!(one).is_match(caption) && !pattern!("(?i)solution|answer|result").is_match(caption)
}

/// Whether `caption` has its own serial number, so that the digits after it cannot be one.
pub(super) fn numbers_solution(caption: &str) -> bool {
    pattern!(r"(?i)solution\W*\d+\s*:$").is_match(caption)
}

/// Whether `title` announces one placement, and so not a count.
pub(super) fn announces_placement(title: &str) -> bool {
    // Many records may share one title, so a long one must not be searched for each of them.
    let announcement = r"(?i)^\W*((solution|placement|col|column)\W*\d*|n\s*=\s*1)\W*$";
    title.len() < 100 && pattern!(announcement).is_match(title)
}

/// The words of prose. A time such as 10:30 is one word.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|c| is_separator(c) || c == '=').map(|word| word.trim_end_matches(':'));
    parts
        .flat_map(|word| word.split(move |c| c == ':' && !starts_with_digit(word)))
        .filter(|word| !word.is_empty())
}

fn is_one_of(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Whether `word` could stand in a list of columns or squares, rightly or not.
fn is_entry(word: &str) -> bool {
    let is_number = word.parse::<f64>().is_ok() && !word.ends_with(char::is_alphabetic);
    is_number || chess::square(word).is_some() || is_missing(word)
}

/// Whether `text` has a word of language, which takes two letters in a row.
pub(super) fn has_word(text: &str) -> bool {
    let is_word = |word: &str| {
        word.split(|c: char| !c.is_alphabetic()).any(|run| run.chars().nth(1).is_some())
    };
    words(text).any(|word| is_word(word) && !is_entry(word) && !cells::is_marks(word))
}

fn is_tally(word: &str) -> bool {
    is_one_of(TALLIES, word) || is_one_of(TALLIES, word.trim_end_matches('s'))
}

/// A number with a leading zero is part of a date or a time, so it stands for one on no board.
fn numbers_in(word: &str) -> impl Iterator<Item = u32> {
    let runs = word.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    let is_plain = |run: &&str| run.len() == 1 || !run.starts_with('0');
    runs.map(move |run| Some(run).filter(is_plain).and_then(whole_number).unwrap_or(u32::MAX - 1))
}

/// Refuses text that is mostly numbers, squares and queens, or that has three of them in a row.
fn check_is_not_list(text: &str) -> Result<(), String> {
    let (mut all, mut entries, mut in_a_row) = (0, 0, 0);
    for word in tokens(text) {
        let is_entry = is_entry(word) || cells::is_marks(word) && word.contains(cells::is_queen);
        (all, entries) = (all + 1, entries + usize::from(is_entry));
        in_a_row = if is_entry { in_a_row + 1 } else { 0 };
        if in_a_row == 3 || cells::shows_queen(word) {
            return Err(blame(text));
        }
    }
    let is_size = all == 3 && tokens(text).nth(1).is_some_and(|word| is_one_of("x ×", word));
    let is_wordless = entries > 1 && all > 2 && !is_size && !has_word(text);
    if is_wordless || entries > 2 && 2 * entries > all { Err(blame(text)) } else { Ok(()) }
}

/// Refuses brackets around a list that has both an entry and something else, such as `(4,x)`.
pub(super) fn check_list(text: &str, after_data: bool) -> Result<(), String> {
    let is_list = text.split([',', ';']).all(|field| tokens(field).nth(1).is_none());
    let fewest = if after_data || !has_word(text) { 1 } else { 2 };
    let has_entries = tokens(text).filter(|word| is_entry(word)).count() >= fewest;
    let is_spoiled = is_list && has_entries && tokens(text).nth(1).is_some();
    if is_spoiled { Err(blame(text)) } else { cells::check_is_not_row(text) }
}

/// Says why `text`, which looks like data, is none.
pub(super) fn blame(text: &str) -> String {
    let data = text.rsplit([':', '=']).next().filter(|data| words(data).nth(2).is_some());
    let is_sound = |word: &&str| whole_number(word).is_some() || chess::square(word).is_some();
    let (unsound, whole) =
        (tokens(data.unwrap_or(text)).find(|word| !is_sound(word)), quoted(text));
    cells::check_is_not_row(text).err().unwrap_or_else(|| match unsound {
        Some(word) if word.contains('/') && word.contains('Q') => {
            "this is FEN, which is not read: write squares such as b1 d2 a3 c4".into()
        }
        Some(word) => format!("{} is not a column, a row or a square, in {whole}", quoted(word)),
        None => format!("{whole} has an empty field, or mixes notations or separators"),
    })
}
