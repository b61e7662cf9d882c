//! Cuts a text into records: the lines, or the bracketed parts of lines, that hold data.

use std::cell::OnceCell;
use std::collections::VecDeque;

use super::cells::{self, is_mark, is_space, words};
use super::numbers::{self, Scanned};
use super::{fault, grid};
use crate::board::{BoardError, MAX_PLACEMENT_N, Square};

/// Messages quote no more of the user's text than this.
const LONGEST_QUOTE: usize = 40;
/// A longer line is no row of a grid, however it is padded.
const LONGEST_ROW_BYTES: usize = 1 << 20;
/// A title is judged by no more words than this.
const TITLE_WORDS: usize = 100;

pub(super) enum Content {
    Numbers(Vec<u32>),
    /// Rows and columns in turn.
    Pairs(Vec<u32>),
    /// Squares by their chess names.
    Squares(Vec<Square>),
    /// A row of a grid, and not one of numbers.
    Marks,
}

pub(super) struct Record<'a> {
    pub(super) line: usize,
    pub(super) text: &'a str,
    pub(super) content: Content,
    pub(super) follows_title: bool,
    pub(super) follows_blank: bool,
    /// The rows of a table just above, in which every cell is blank.
    pub(super) blank_rows_before: usize,
    /// Those just below the record before. Without a title between, they are the same.
    blank_rows_after_last: usize,
}

impl Record<'_> {
    pub(super) fn numbers(&self) -> &[u32] {
        if let Content::Numbers(numbers) = &self.content { numbers } else { &[] }
    }

    pub(super) fn squares(&self) -> &[Square] {
        if let Content::Squares(squares) = &self.content { squares } else { &[] }
    }

    /// A quick test that spares most vectors the splitting into cells.
    pub(super) fn could_be_row(&self) -> bool {
        match &self.content {
            Content::Marks => true,
            Content::Numbers(numbers) => {
                numbers.iter().filter(|&&value| value > 1).nth(2).is_none()
            }
            Content::Pairs(_) | Content::Squares(_) => false,
        }
    }
}

enum Kind<'a> {
    Data(&'a str, Content),
    /// Several records, each ended by one of the characters.
    Parts(&'a str, &'static [char]),
    Blank,
    BlankRow,
    /// A rule between rows, or a bracket alone.
    Decoration,
    Title,
    Refused(String),
}

pub(super) struct Records<'a> {
    whole: &'a str,
    rest: &'a str,
    /// The number of the line at which `rest` starts, and of the one last taken.
    lines: (usize, usize),
    parts: (&'a str, &'static [char]),
    ahead: VecDeque<Record<'a>>,
    blank_rows_at_end: usize,
    last_title: Option<(usize, &'a str)>,
    /// For `-` and `#`, whether the text's grids use it as a square.
    is_square: [OnceCell<bool>; 2],
}

impl<'a> Records<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self {
            whole: text,
            rest: text,
            lines: (1, 0),
            parts: ("", &[]),
            ahead: VecDeque::new(),
            blank_rows_at_end: 0,
            last_title: None,
            is_square: Default::default(),
        }
    }

    pub(super) fn next(&mut self) -> Result<Option<Record<'a>>, BoardError> {
        self.peek(0)?;
        Ok(self.ahead.pop_front())
    }

    pub(super) fn peek(&mut self, skip: usize) -> Result<Option<&Record<'a>>, BoardError> {
        while self.ahead.len() <= skip {
            let Some(record) = self.read()? else { break };
            self.ahead.push_back(record);
        }
        Ok(self.ahead.get(skip))
    }

    /// The blank rows below the last of the `skip` records ahead, or of those taken.
    pub(super) fn blank_rows_after(&mut self, skip: usize) -> Result<usize, BoardError> {
        let before_record = self.peek(skip)?.map(|record| record.blank_rows_after_last);
        Ok(before_record.unwrap_or(self.blank_rows_at_end))
    }

    /// The line and the quoted text of the last title that was passed over.
    pub(super) fn last_title(&self) -> Option<(usize, String)> {
        self.last_title.map(|(line, text)| (line, quoted(text)))
    }

    pub(super) fn lack_of(&self, wanted: &str) -> BoardError {
        let seen = self.last_title().map(|(_, text)| format!(", only text like {text}"));
        let cause = format!("found no {wanted}{}", seen.unwrap_or_default());
        BoardError::Unreadable { line: None, cause }
    }

    fn read(&mut self) -> Result<Option<Record<'a>>, BoardError> {
        let (mut follows_title, mut follows_blank, mut is_margin) = (false, false, false);
        let (mut blank_rows_before, mut blank_rows_after_last) = (0, 0);
        while let Some((text, is_part)) = self.next_text() {
            let line = self.lines.1;
            match self.classify(text) {
                Kind::Data(text, content) => {
                    self.blank_rows_at_end = 0;
                    return Ok(Some(Record {
                        line,
                        text,
                        content,
                        follows_title,
                        follows_blank,
                        blank_rows_before,
                        blank_rows_after_last,
                    }));
                }
                Kind::Parts(..) if is_part => {
                    return Err(fault(line, "the separators are mixed, so the groups are unclear"));
                }
                Kind::Parts(text, ends) => self.parts = (text, ends),
                Kind::Blank => follows_blank = true,
                Kind::BlankRow => {
                    follows_blank = true;
                    blank_rows_before += usize::from(!is_margin);
                    blank_rows_after_last += usize::from(!follows_title);
                    self.blank_rows_at_end = blank_rows_after_last;
                }
                Kind::Decoration => {}
                Kind::Title => {
                    (follows_title, blank_rows_before) = (true, 0);
                    // A blank row under a title in the same table may only set it apart.
                    is_margin = text.ends_with([',', ';', '\t']);
                    self.last_title = Some((line, text));
                }
                Kind::Refused(cause) => return Err(fault(line, cause)),
            }
        }
        Ok(None)
    }

    /// The next part of a line, or else the next line. A list that wraps is one line.
    fn next_text(&mut self) -> Option<(&'a str, bool)> {
        let (parts, ends) = self.parts;
        if !parts.is_empty() {
            let (part, rest) = parts.split_once(ends).unwrap_or((parts, ""));
            self.parts.0 = rest;
            return Some((part.trim_start_matches(','), true));
        }
        if self.rest.is_empty() {
            return None;
        }
        let line_end = |from: usize| {
            let length =
                self.rest.bytes().skip(from).position(|byte| matches!(byte, b'\n' | b'\r'));
            length.map_or(self.rest.len(), |length| from + length)
        };
        let end = line_end(0);
        let end = wrapped_list_end(self.rest, end).map_or(end, line_end);
        let (text, rest) = self.rest.split_at(end);
        self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or("");
        self.lines = (self.lines.0 + 1 + text.matches('\n').count(), self.lines.0);
        Some((text, false))
    }

    fn classify(&self, text: &'a str) -> Kind<'a> {
        // Of JSON objects, only the solution is read.
        if text.trim_start_matches(is_space).starts_with('{')
            && let Some((_, value)) = text.split_once("\"solution\"")
        {
            let list = value.trim_start_matches([' ', ':']).split_inclusive(']').next();
            return list.and_then(listed).unwrap_or(Kind::Title);
        }
        let numbered = without_item_number(text).and_then(listed);
        if let Some(kind) = numbered.or_else(|| listed(text)).or_else(|| self.drawn(text)) {
            return kind;
        }
        let uncommented = text.split_once('#').map_or(text, |(before, _)| before);
        if words(uncommented).next().is_none() {
            return Kind::Blank;
        }
        if uncommented.len() < text.len() {
            return self.classify(uncommented);
        }
        // After a caption, fewer than three numbers are likelier a size or a time.
        let captioned = text.rsplit_once([':', '=']).map(|(_, data)| data);
        let captioned = captioned.or_else(|| text.find('[').map(|start| &text[start..]));
        let data = captioned.filter(|data| words(data).nth(2).is_some()).and_then(listed);
        data.unwrap_or_else(|| title_or_slip(text))
    }

    /// `text` as a row of a grid, or as what is drawn around one.
    fn drawn(&self, text: &'a str) -> Option<Kind<'a>> {
        if text.len() > LONGEST_ROW_BYTES {
            let mut start = text.chars().filter(|&c| !cells::is_punctuation(c)).take(TITLE_WORDS);
            return start.all(is_mark).then(|| Kind::Refused(grid::too_wide()));
        }
        let Some(first) = words(text).next() else {
            let has_cells = text.contains([',', ';', '\t', '|', '│']) || text.contains("[ ]");
            let is_bracket = text.contains(['[', ']', '(', ')', '{', '}']) && !text.contains("[ ]");
            return Some(match (is_bracket, has_cells) {
                (true, _) => Kind::Decoration,
                (false, true) => Kind::BlankRow,
                (false, false) => Kind::Blank,
            });
        };
        let is_made_of =
            |marks: &dyn Fn(char) -> bool| words(text).all(|word| word.chars().all(marks));
        let is_ruling = |c| "-+=~*#".contains(c) || ('─'..='╿').contains(&c);
        let is_row_of = |kind: usize, mark: char| {
            is_made_of(&|c| c == mark) && *self.is_square[kind].get_or_init(|| self.grids_use(mark))
        };
        let is_mixed_row =
            is_made_of(&|c| "-#".contains(c)) && text.contains('-') && text.contains('#');
        if is_made_of(&is_ruling) && !(is_mixed_row || is_row_of(0, '-') || is_row_of(1, '#')) {
            return Some(Kind::Decoration);
        }
        if first.starts_with('#') && first[1..].parse::<u64>().is_ok_and(|number| number > 0) {
            return Some(Kind::Title);
        }
        cells::split(text)?;
        // All rows on one line, as in [".Q..", "...Q", "Q...", "..Q."].
        let width = first.chars().count();
        let is_whole_grid = width > 2
            && words(text).count() == width
            && words(text).all(|word| word.chars().count() == width);
        Some(match is_whole_grid {
            true => Kind::Parts(text, &[',', ';', ' ', '\t', '\n']),
            false => Kind::Data(text, Content::Marks),
        })
    }

    /// Whether a row has `mark` beside other marks. If none has, a line of it alone is a rule.
    fn grids_use(&self, mark: char) -> bool {
        self.whole.split(['\n', '\r']).any(|line| {
            line.contains(mark)
                && line.contains(|c| c != mark && is_mark(c) && !c.is_ascii_digit())
                && cells::split(line).is_some()
        })
    }
}

/// Where the list closes, if the first line of `text`, up to `end`, leaves a flat one open.
fn wrapped_list_end(text: &str, end: usize) -> Option<usize> {
    let is_bracket = |byte: u8| matches!(byte, b'[' | b']' | b'(' | b')' | b'{' | b'}');
    let open = text.bytes().take(end).rposition(is_bracket)?;
    let close = end + text.bytes().skip(end).position(is_bracket)?;
    let is_pair =
        matches!([open, close].map(|at| text.as_bytes()[at]), [b'[', b']'] | [b'(', b')']);
    (is_pair && numbers::scan(&text[open..close]).is_some()).then_some(close)
}

/// What follows `1. ` or `1) ` in a numbered list.
fn without_item_number(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(is_space);
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let item = rest.strip_prefix(['.', ')']).filter(|_| rest.len() < text.len())?;
    (item.starts_with(' ') && words(item).nth(2).is_some()).then_some(item)
}

/// `text` as a list of numbers or of chess squares.
fn listed(text: &str) -> Option<Kind<'_>> {
    let content = match numbers::scan(text) {
        Some(Scanned::List(values)) if values.is_empty() => {
            return text.contains("[]").then_some(Kind::Data(text, Content::Numbers(values)));
        }
        // No column is written 0100, but a row of a matrix is.
        Some(Scanned::List(values)) if values.len() == 1 && is_packed_row(text) => return None,
        Some(Scanned::List(values)) => Content::Numbers(values),
        Some(Scanned::Pairs(values)) => Content::Pairs(values),
        Some(Scanned::Lists(ends)) => return Some(Kind::Parts(text, ends)),
        Some(Scanned::Refused(cause)) => return Some(Kind::Refused(cause)),
        None => {
            let squares = words(text).take(MAX_PLACEMENT_N as usize + 1).map(chess_square);
            Content::Squares(squares.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())?)
        }
    };
    Some(Kind::Data(text, content))
}

fn is_packed_row(text: &str) -> bool {
    let is_bits = |word: &str| word.bytes().all(|byte| matches!(byte, b'0' | b'1'));
    words(text).all(|word| word.len() > 1 && word.starts_with('0') && is_bits(word))
}

/// Reads `b1`, or `Qb1` as in a game's record.
fn chess_square(word: &str) -> Option<Square> {
    let named = |name: &str| {
        let (file, rank) = name.split_at_checked(1)?;
        let column = file.chars().next()?.to_digit(36)?.checked_sub(10)?;
        let rank: u8 = rank.parse().ok().filter(|_| !rank.starts_with('+'))?;
        Some(Square::new(rank.checked_sub(1)?.into(), column))
    };
    named(word).or_else(|| named(word.strip_prefix(['Q', '♛', '♕'])?))
}

/// A line that is mostly data has a slip in it, and must not be passed over as a title.
fn title_or_slip(text: &str) -> Kind<'_> {
    let is_entry = |word: &str| word.parse::<u32>().is_ok() || chess_square(word).is_some();
    let is_marks = |word: &str| word.chars().all(is_mark);
    // A date and a time are one word each here.
    let all = text.split(|c| c != ':' && cells::is_punctuation(c)).filter(|word| !word.is_empty());
    let start: Vec<&str> = all.clone().take(TITLE_WORDS).collect();
    if are_letters_out_of_order(&start) {
        return Kind::Refused("the labels of the columns must run a, b, c from the left".into());
    }
    let entries = start.iter().filter(|word| is_entry(word) || word.parse::<f64>().is_ok()).count();
    let marks = start.iter().filter(|word| is_marks(word)).count();
    let is_mostly = |count: usize| 2 * count > start.len() && (count > 2 || count == start.len());
    let (stray, wanted) = if is_mostly(marks) && marks >= entries {
        (all.skip(1).find(|word| !is_marks(word)), "a square: write Q, . or x")
    } else if is_mostly(entries) {
        (
            all.clone().find(|word| !is_entry(word) && !word.ends_with(':')),
            "a column, a row or a square",
        )
    } else {
        return Kind::Title;
    };
    Kind::Refused(match stray {
        Some(word) => format!("{} is not {wanted}", quoted(word)),
        None => format!("{} mixes notations", quoted(text)),
    })
}

/// Passing over such labels would read the board as its mirror image, or worse.
fn are_letters_out_of_order(words: &[&str]) -> bool {
    let mut letters = words.concat().to_ascii_lowercase().into_bytes();
    let is_in_order = letters.is_sorted();
    letters.sort_unstable();
    !is_in_order && letters.into_iter().eq((b'a'..=b'z').take(words.len()))
}

fn quoted(text: &str) -> String {
    let text = text.trim_matches(is_space);
    let cut = if text.chars().nth(LONGEST_QUOTE).is_some() { "..." } else { "" };
    format!("'{}{cut}'", text.chars().take(LONGEST_QUOTE).collect::<String>())
}
