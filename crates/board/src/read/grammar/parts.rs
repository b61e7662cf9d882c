//! Reads a line that has words or brackets, part by part.

use winnow::combinator::{alt, delimited, not, opt, peek, preceded, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::stream::Offset;
use winnow::token::{any, one_of, take_till, take_while};

use super::brackets::{innermost, innermost_text, reread_nested, reread_short, stray_entry};
use super::list::{end_of_data, list};
use super::note::note;
use super::row::rows_with_a_queen;
use super::serial::leading_number;
use super::square::{chess, map, numbered_column, numbered_queen, pairs};
use super::suspect::{blame_list, objection, objection_to_title};
use super::token::*;
use super::vocabulary::PLACEMENTS;
use crate::read::fault::quoted;
use crate::read::item::{Item, Meaning, Piece, Setting, Squares};

/// Each level of brackets reads its text a few times, so a limit keeps the time linear.
const DEEPEST: usize = 64;
/// A line with more numbers that no note explains could be a placement in an unknown form.
const MOST_UNEXPLAINED: usize = 2;

/// What a part of a line comes after. That decides what a number or a mark can be there.
#[derive(Clone, Copy, PartialEq)]
enum After {
    LineStart,
    /// An opening bracket, or a comma within brackets.
    FieldStart,
    Serial,
    /// A colon, an equals sign, a prompt, or a word such as `is`.
    Caption,
    Other,
}

/// Reads `parts = { serial | squares | note | group | list | rows | word | punctuation }`.
pub(super) struct Parts<'a> {
    line: &'a str,
    rest: &'a str,
    pieces: Vec<Piece<'a>>,
    depth: usize,
    /// The rule for the lines within a string of JSON.
    read_line: ReadLine,
    /// The numbers since the last data that no note explains.
    unexplained: usize,
}

type ReadLine = fn(&str) -> Vec<Piece<'_>>;
/// The text at fault, and the cause.
type Refusal<'a> = (&'a str, String);

impl<'a> Parts<'a> {
    pub(super) fn read(line: &'a str, read_line: ReadLine) -> Vec<Piece<'a>> {
        let mut parts =
            Self { line, rest: line, pieces: Vec::new(), depth: 0, read_line, unexplained: 0 };
        match parts.sequence(After::LineStart).and_then(|()| parts.finish()) {
            Ok(()) => parts.pieces,
            Err((text, cause)) => vec![Piece { text, item: Item::Fault(cause) }],
        }
    }

    /// Looks for data in what was not read, and marks a line without data as a title.
    fn finish(&mut self) -> Result<(), Refusal<'a>> {
        let mut start = 0;
        let data = self.pieces.iter().filter(|piece| piece.item.is_data()).map(|piece| piece.text);
        for text in data.chain([&self.line[self.line.len()..]]) {
            let end = text.offset_from(&self.line);
            let unread = &self.line[start..end];
            objection(unread).map_or(Ok(()), |cause| Err((unread, cause)))?;
            start = end + text.len();
        }
        if !self.pieces.iter().any(|piece| piece.item.is_data()) {
            let is_explained = |piece: &Piece| {
                !matches!(
                    piece.item,
                    Item::Edge | Item::Figure(Meaning::Unknown | Meaning::InName, _)
                )
            };
            if !self.pieces.iter().any(is_explained) {
                objection_to_title(self.line).map_or(Ok(()), |cause| Err((self.line, cause)))?;
            }
            let has_numbers = self.line.contains(|c: char| c.is_ascii_digit());
            self.pieces.push(Piece { text: self.line, item: Item::Title { has_numbers } });
        }
        Ok(())
    }

    /// Reads parts up to the end of the line, or to the bracket that closes the group.
    fn sequence(&mut self, mut after: After) -> Result<(), Refusal<'a>> {
        let (start, mut sizes) = (self.pieces.len(), Vec::new());
        loop {
            if let Some(lines) = self.take(text_with_lines) {
                self.pieces.extend(
                    lines.split("\\n").filter(|it| !it.is_empty()).flat_map(self.read_line),
                );
                after = After::Other;
            }
            if self.take(one_of(is_space)).is_some() {
                continue;
            }
            if self.rest.is_empty() || self.depth > 0 && self.rest.starts_with(CLOSING) {
                break;
            }
            let count = self.pieces.len();
            after = self.part(after)?;
            if let [Piece { item: Item::Figure(Meaning::Size, _), .. }] = self.pieces[count..] {
                sizes.push(count);
            }
        }
        // A size holds for the placements beside it, even if it is written after them.
        if let [only] = sizes[..] {
            self.pieces[start..=only].rotate_right(1);
        }
        Ok(())
    }

    /// Where two rules could match, the one that reads more goes first. So `10:30` is a time,
    /// unless it is among the entries of a map.
    fn part(&mut self, after: After) -> Result<After, Refusal<'a>> {
        let starts_data = after != After::Other;
        let starts_entry = matches!(after, After::LineStart | After::FieldStart);
        if self.squares(numbered_queen)
            || after == After::LineStart && self.squares(numbered_column.verify(is_unpacked))
            || self.squares(pairs.verify(|pairs| pairs.squares.len() > 1))
            || starts_data && self.squares(map.verify(|map| map.squares.len() > 1))
        {
            return Ok(After::Other);
        }
        if let Some((item, text)) = self.take(note.with_taken()) {
            let is_serial = matches!(item, Item::Figure(Meaning::Serial, _));
            self.pieces.push(Piece { text, item });
            return Ok(if is_serial { After::Serial } else { After::Other });
        }
        // One pair in brackets, with no name, is read below as a list.
        if self.squares(preceded(not(one_of(OPENING)), pairs))
            || self.squares(preceded(peek((one_of(OPENING), gap, word)), pairs))
            || starts_entry && self.squares(map.verify(is_unpacked))
            || starts_data && self.squares(chess)
        {
            return Ok(After::Other);
        }
        if (starts_entry || self.before().ends_with("? "))
            && let Some((serial, text)) = self.take(leading_number.with_taken())
        {
            self.pieces.push(Piece { text, item: Item::Figure(Meaning::Leading, serial) });
            return Ok(After::Serial);
        }
        if self.rest.starts_with(OPENING) {
            self.group(after)?;
            return Ok(match after {
                After::LineStart => After::Serial,
                After::FieldStart => After::FieldStart,
                _ => After::Other,
            });
        }
        if starts_data && self.unbracketed_data(after) {
            return Ok(After::Other);
        }
        self.other(after)
    }

    /// A list or rows without brackets of their own. Within brackets, only quotes can set them
    /// apart.
    fn unbracketed_data(&mut self, after: After) -> bool {
        if after == After::FieldStart && !self.before().ends_with(is_quote) {
            return false;
        }
        let is_alone = (opt(separator), digits);
        if let Some((numeral, text)) =
            self.take(terminated(numeral.with_taken(), (not(is_alone), end_of_data)))
        {
            self.pieces.push(Piece { text, item: Item::Captioned(numeral) });
            return true;
        }
        let pieces = self.take(alt((list(Setting::Captioned, end_of_data), rows_with_a_queen)));
        pieces.map(|pieces| self.data(pieces)).is_some()
    }

    /// `group = open (list | rows | parts) close`
    fn group(&mut self, after: After) -> Result<(), Refusal<'a>> {
        let (start, follows_name) = (self.rest, self.before().ends_with(char::is_alphanumeric));
        let setting = if after == After::Caption { Setting::Captioned } else { Setting::Enclosed };
        if let Some(mut pieces) = self.take(innermost_text.verify_map(|it| innermost(it, setting)))
        {
            if pieces.len() == 1 {
                let whole = &start[..start.len() - self.rest.len()];
                let in_prose = (after == After::Other).then_some(Meaning::Unknown);
                let meaning = follows_name.then_some(Meaning::InName).or(in_prose);
                pieces = vec![reread_short(pieces.remove(0), whole, meaning)];
            }
            self.data(pieces);
            return Ok(());
        }
        if self.depth == DEEPEST {
            return Err((start, "the brackets are nested too deeply".into()));
        }
        let (opening, first) = (self.take(any).unwrap_or_default(), self.pieces.len());
        let is_call = opening == '(' && follows_name;
        self.depth += 1;
        self.sequence(if is_call { After::Other } else { After::FieldStart })?;
        self.depth -= 1;
        // A remark in words may be left open.
        let is_remark = opening == '(' && self.pieces.len() == first;
        if self.take(closing(opening)).is_none() && !is_remark {
            return Err(never_closes(start));
        }
        reread_nested(&mut self.pieces[first..], setting)?;
        if self.pieces[first..].iter().any(|piece| piece.item.is_data()) {
            self.set_apart(first);
        }
        Ok(())
    }

    /// Puts edges around the pieces from `first` on, which were in one pair of brackets.
    fn set_apart(&mut self, first: usize) {
        let edge = |text| Piece { text, item: Item::Edge };
        self.pieces.insert(first, edge(self.pieces[first].text));
        self.pieces.push(edge(self.pieces[self.pieces.len() - 1].text));
    }

    /// A word, a number that no note explains, or punctuation.
    fn other(&mut self, after: After) -> Result<After, Refusal<'a>> {
        let start = self.rest;
        let is_comma = start.starts_with(',') && self.before().trim_end().ends_with(CLOSING);
        if after == After::FieldStart && !is_comma && stray_entry.parse_peek(start).is_ok() {
            return Err(self.blame_group());
        }
        if lost_solution.parse_peek(start).is_ok() {
            return Err((
                start,
                format!("the solution is missing in {}", quoted(self.line_around(start))),
            ));
        }
        if let Some(word) = self.take(word) {
            let is_caption = is_among(word, PLACEMENTS) || is_among(word, &["is", "at", "on"]);
            let is_apart = self.rest.starts_with(' ');
            return Ok(if is_caption && is_apart { After::Caption } else { After::Other });
        }
        let is_in_name = start.starts_with(char::is_numeric) && self.follows_name();
        if let Some((value, text)) = self.take(digits.with_taken()) {
            self.unexplained += 1;
            let has_fraction = ('.', digits).parse_peek(self.rest).is_ok();
            // The `NaN,1` of a table is a damaged line of data.
            let is_field = self.depth == 0 && is_beside_comma(self.before(), text, self.rest);
            if self.unexplained > MOST_UNEXPLAINED || has_fraction || is_field {
                return Err((start, blame_list(self.line_around(start))));
            }
            let meaning = if is_in_name { Meaning::InName } else { Meaning::Unknown };
            self.pieces.push(Piece { text, item: Item::Figure(meaning, value) });
            return Ok(After::Other);
        }
        self.punctuation(after)
    }

    /// Says why the entries around here, up to the nearest brackets, are no list.
    fn blame_group(&self) -> Refusal<'a> {
        let bracket =
            self.before().rfind(is_bracket).filter(|&it| self.line[it..].starts_with(OPENING));
        let group = bracket.map_or(self.rest, |opening| &self.line[opening..]);
        match group.find(CLOSING) {
            Some(closing) => (group, blame_list(&group[..=closing])),
            None => never_closes(group),
        }
    }

    fn punctuation(&mut self, after: After) -> Result<After, Refusal<'a>> {
        let (start, follows_number) = (self.rest, self.before().ends_with(char::is_numeric));
        let is_minus = !self.before().ends_with(char::is_alphanumeric)
            && ('-', digits).parse_peek(start).is_ok();
        let sign = self.take(any).unwrap_or_default();
        self.take(take_while(0.., sign));
        match sign {
            ']' | '}' | ')' if sign != ')' || follows_number => {
                let line = quoted(self.line_around(start));
                Err((start, format!("a bracket closes in {line} that never opened")))
            }
            _ if is_minus || sign.is_numeric() => Err((start, blame_list(self.line_around(start)))),
            ':' | '=' | '>' | '→' => Ok(After::Caption),
            '?' if after == After::Other => Ok(After::Caption),
            '-' | '.' | ')' if after == After::Serial && self.rest.starts_with(' ') => Ok(after),
            ',' | ';' if self.depth > 0 => Ok(After::FieldStart),
            _ => Ok(After::Other),
        }
    }

    /// Reads on by `rule` if it matches, and says whether it did.
    fn squares(&mut self, rule: impl Parser<&'a str, Squares, EmptyError>) -> bool {
        let piece = rule.with_taken().map(|(it, text)| Piece { text, item: Item::Squares(it) });
        self.take(piece).map(|piece| self.data(vec![piece])).is_some()
    }

    /// Adds `pieces`. If there are several, no placement goes on from them to others.
    fn data(&mut self, pieces: Vec<Piece<'a>>) {
        let (first, are_several) = (self.pieces.len(), pieces.len() > 1);
        self.unexplained = 0;
        self.pieces.extend(pieces);
        if are_several {
            self.set_apart(first);
        }
    }

    /// Reads on by `rule`, if it matches.
    fn take<T>(&mut self, rule: impl Parser<&'a str, T, EmptyError>) -> Option<T> {
        opt(rule).parse_next(&mut self.rest).ok()?
    }

    /// Whether a number here is the end of a name, as in `row0` or `Queen 1`.
    fn follows_name(&self) -> bool {
        let word = || self.before().strip_suffix(' ')?.rsplit(|c| !is_letter(c)).next();
        self.before().ends_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            || word().is_some_and(|word| is_among(word, &["queen", "row", "column", "col"]))
    }

    fn before(&self) -> &'a str {
        &self.line[..self.line.len() - self.rest.len()]
    }

    /// The line of the file in which `rest` starts.
    fn line_around(&self, rest: &str) -> &'a str {
        let before = &self.line[..self.line.len() - rest.len()];
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        self.line[start..].lines().next().unwrap_or_default()
    }
}

/// Whether `number`, which ends `before`, is joined by a bare comma to the field on either side.
fn is_beside_comma(before: &str, number: &str, after: &str) -> bool {
    let before = &before[..before.len() - number.len()];
    let next = after.strip_prefix([',', ';']).and_then(|it| it.chars().next());
    let starts_line = before.is_empty() && next.is_some_and(|c| !is_separator(c));
    starts_line || before.ends_with([',', ';']) && after.is_empty()
}

fn never_closes(group: &str) -> Refusal<'_> {
    (group, format!("a bracket opens in {} and never closes", quoted(group)))
}

/// In `1: 2413` the digits are a packed vector, and no column.
fn is_unpacked(entry: &Squares) -> bool {
    entry.squares[0][1] < 1000
}

/// A string of JSON with line ends in it. Each of its lines is read as a line of the text is.
fn text_with_lines<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    let content = take_till(1.., ['"', '\n']).verify(|text: &str| text.contains("\\n"));
    delimited('"', content, '"').parse_next(input)
}

/// `"solution": null`
fn lost_solution(input: &mut &str) -> Parsed<()> {
    (keyword(&["solution"]), link, word.verify(is_missing)).void().parse_next(input)
}
