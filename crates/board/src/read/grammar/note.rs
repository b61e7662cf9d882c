//! The notes that explain the numbers of a title: sizes, serial numbers, counts and statistics.

use winnow::ascii::{Caseless, digit1, space0, space1};
use winnow::combinator::{alt, delimited, eof, not, opt, peek, preceded, repeat, separated};
use winnow::combinator::{separated_pair, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, take_till, take_while};

use super::token::*;
use super::vocabulary::*;
use crate::read::item::{Item, Meaning};

/// `note = statistic | shape | out of | number noun | name number`
pub(super) fn note(input: &mut &str) -> Parsed<Item> {
    alt((statistic.map(|()| Item::Statistic), shape, out_of, number_and_noun, name_and_number))
        .parse_next(input)
}

/// Whether `text` is a line of a known solver's log.
pub(super) fn is_log_line(text: &str) -> bool {
    let mut outline = String::new();
    for c in text.trim_start().chars().take(60) {
        match c {
            '0'..='9' | '.' if outline.ends_with('0') => {}
            ' ' if outline.ends_with(' ') => {}
            '0'..='9' => outline.push('0'),
            _ => outline.push(c),
        }
    }
    !text.contains('\n') && LOG_LINES.iter().any(|start| outline.starts_with(start))
}

/// The notes whose form alone shows that they are no placement.
fn statistic(input: &mut &str) -> Parsed<()> {
    let prompt = ("Out[", digits, ']').void();
    let base = (one_of(['0', '1']), '-', keyword(&["based", "indexed"]));
    let bar = ('[', take_till(3..80, is_bracket).verify(is_bar_of_progress), ']', space0, percent);
    let program = alt((prompt, bar.void(), "(0x0)".void(), base.void(), type_name, version));
    alt((date, time_of_day, measurement, program, given_square, empty_member)).parse_next(input)
}

fn is_bar_of_progress(text: &str) -> bool {
    text.chars().all(|c| "#=->. █".contains(c))
}

/// `date = "2024-01-02" | "2/1/2024" | "2 January 2024" | "Jan 2, 2024"`
fn date(input: &mut &str) -> Parsed<()> {
    let year = || digit1.verify(|it: &str| it.len() == 4 && matches!(&it[..2], "19" | "20"));
    let day = || digits.verify(|day| (1..=31).contains(day));
    let stroke = || one_of(['-', '/', '.']);
    let (month, year_after) = (|| keyword(MONTHS), || (opt(','), space1, year()));
    let clock = (space1, time_of_day, opt((space1, word)));
    alt((
        (year(), stroke(), day(), stroke(), day()).void(),
        (day(), stroke(), day(), stroke(), year()).void(),
        (day(), one_of([' ', '-']), month(), opt((one_of([' ', '-']), year()))).void(),
        (month(), year_after()).void(),
        (month(), space1, day(), opt(clock), opt(year_after())).void(),
    ))
    .parse_next(input)
}

/// `time of day = "10:30" | "10:30:59.123+01:00"`
fn time_of_day(input: &mut &str) -> Parsed<()> {
    let two = || digit1.verify(|digits: &str| digits.len() == 2);
    let hours = digit1.verify(|digits: &str| digits.len() < 3);
    let seconds = (':', two(), opt((one_of(['.', ',']), digit1)));
    let zone = (one_of(['+', '-']), two(), ':', two());
    (hours, ':', two(), opt(seconds), opt(zone), not((':', digit1))).void().parse_next(input)
}

/// `measurement = "3 ms" | "0m1.5s" | "50%" | "0.0012"`
fn measurement(input: &mut &str) -> Parsed<()> {
    let with_unit = (opt((digit1, 'm', peek(digit1))), amount, space0, keyword(UNITS));
    let small = real.verify(|real: &str| real.starts_with("0.") && real.len() > 4);
    let tiny = real.verify(|real: &str| real.contains("e-"));
    alt((with_unit.void(), percent, terminated(alt((small, tiny)).void(), is_last_number)))
        .parse_next(input)
}

fn percent(input: &mut &str) -> Parsed<()> {
    (real, space0, '%').void().parse_next(input)
}

/// `version = "2.8.3" | "v4.65"`
fn version(input: &mut &str) -> Parsed<()> {
    let three_parts = (opt('v'), digit1, '.', digit1, '.', digit1).void();
    let two_parts = ('v', digit1, '.', digit1).void();
    terminated(alt((three_parts, two_parts)), not(('.', digit1))).parse_next(input)
}

/// `type name = "int64" | "array2d"`
fn type_name(input: &mut &str) -> Parsed<()> {
    (keyword(TYPES), alt(("8", "16", "32", "64", "1d", "2d")), not(digit1)).void().parse_next(input)
}

/// `given square = "start at (2, 1)" | "range(0, 8)" | "shape: (8, 8)"`
fn given_square(input: &mut &str) -> Parsed<()> {
    let names = &["start", "starting", "first", "given", "fixed", "from", "range", "shape"];
    let filler = (space1, keyword(&["queen", "square", "cell", "position", "at", "from", "is"]));
    (keyword(names), repeat::<_, _, (), _, _>(0..=3, filler), opt(link), gap).parse_next(input)?;
    (one_of(OPENING), digits, separator, digits, one_of(CLOSING)).parse_next(input)?;
    not((opt(separator), one_of(OPENING), digits)).parse_next(input)
}

/// `empty member = '"warnings": []'`. Only a solution is missed if its list is empty.
fn empty_member(input: &mut &str) -> Parsed<()> {
    let key = word.verify(|key| !is_among(key, &["solution"]));
    (key, one_of(is_quote), link, '[', gap, ']').void().parse_next(input)
}

/// `shape = "8x8" | "8 by 8" | "1..8"`, or Julia's `8-element Vector` and `92×8 Matrix`.
fn shape(input: &mut &str) -> Parsed<Item> {
    let times = (space0, alt((Caseless("x"), "×", "*", "by")), space0);
    let sides = terminated(separated_pair(digits, times, digits), not(one_of(['x', '×'])));
    let of_sides = sides
        .verify(|(rows, columns)| rows == columns)
        .map(|(n, _)| Item::Figure(Meaning::Size, n));
    let matrix = separated_pair(digits, '×', digits).map(|(rows, columns)| {
        Item::Figure(Meaning::Size, if columns > 2 { columns } else { rows })
    });
    let of_lists = (word, '{', keyword(&["vector", "array", "matrix", "any"]));
    let elements =
        separated_pair(digits, "-element ", opt(peek(of_lists))).map(|(length, lists)| {
            Item::Figure(if lists.is_some() { Meaning::Count } else { Meaning::Size }, length)
        });
    let range = separated_pair(digits.verify(|&first| first < 2), "..", digits)
        .map(|(first, last)| Item::Figure(Meaning::Unknown, last.saturating_add(1 - first)));
    // The 2 of `Array{Int64,2}` is the number of dimensions, and `(:,:,3)` is a layer of MATLAB.
    let dimensions = ("Array{", word, opt(digits), ',', gap, one_of(['1', '2']), '}');
    let layer = delimited("(:,:,", digits, ')').map(|layer| Item::Figure(Meaning::Serial, layer));
    alt((of_sides, matrix, elements, range, dimensions.map(|_| Item::Statistic), layer))
        .parse_next(input)
}

/// `out of = "of 92" | "/92"`, as it follows a serial number.
fn out_of(input: &mut &str) -> Parsed<Item> {
    let total = preceded((alt((keyword(&["of"]), "/")), space0), whole_amount);
    terminated(
        total,
        (
            is_last_number,
            not((one_of([' ', '-']), opt(' '), keyword(&["queens", "x", "by"]))),
            not(one_of(is_letter)),
        ),
    )
    .map(|total| Item::Figure(Meaning::Count, total))
    .parse_next(input)
}

/// `number noun = "8 queens" | "92 distinct solutions" | "17 nodes"`
fn number_and_noun(input: &mut &str) -> Parsed<Item> {
    let value = terminated(whole_amount, opt(one_of([' ', '-']))).parse_next(input)?;
    let meaning = |noun| match noun {
        _ if is_among(noun, &["queens", "queen"]) && value > 1 => {
            Some(Item::Figure(Meaning::Size, value))
        }
        _ if is_among(noun, COUNTS) => Some(Item::Figure(Meaning::Count, value)),
        _ if is_among(noun, TALLIES) => Some(Item::Statistic),
        _ => None,
    };
    let after_adjective = preceded((word, ' '), word.verify(|noun| !is_among(noun, SIZES)));
    let item =
        alt((word.verify_map(meaning), after_adjective.verify_map(meaning))).parse_next(input)?;
    if !matches!(item, Item::Figure(Meaning::Size, _)) {
        not(link_to_number).parse_next(input)?;
    }
    Ok(item)
}

/// In `Solution 1 conflicts: 0`, the word belongs to the number after it.
fn link_to_number(input: &mut &str) -> Parsed<()> {
    (link, amount, is_last_number).void().parse_next(input)
}

/// `name number = "n = 8" | "Solution #3" | "Number of solutions: 92" | "solveTime=0.01"`
fn name_and_number(input: &mut &str) -> Parsed<Item> {
    let between = take_while(1..4, [' ', '-', '.']);
    let part = alt((word, delimited('(', word, ')')));
    let name = separated::<_, _, (), _, _, _, _>(1..=8, part, between).take().parse_next(input)?;
    let is_punctuation = |c| is_space(c) || ":=#?.>".contains(c);
    let punctuation = take_while(0..60, is_punctuation).parse_next(input)?;
    peek(one_of(('0'..='9', '-', '['))).parse_next(input)?;
    // What was typed at a prompt is missing from a pipe, so a serial number may follow it.
    if punctuation.contains('?') {
        not((digits, ')')).parse_next(input)?;
    }
    let (words, is_linked) = (words_of(name), punctuation.contains([':', '=', '?', '>']));
    let is_measured = is_statistic(&words);
    if is_measured && opt(measurements).parse_next(input)?.is_some() {
        return Ok(Item::Statistic);
    }
    // The number that follows may be the start of another note, as in `Solution 8x8`.
    not(alt((date, time_of_day, version, shape.void()))).parse_next(input)?;
    let is_fraction = |real: &str| real.split_once('.').is_some_and(|(_, rest)| rest.len() > 1);
    if is_linked && opt((fraction.verify(is_fraction), is_last_number)).parse_next(input)?.is_some()
    {
        return Ok(Item::Statistic);
    }
    if let Ok((rest, value)) = terminated(whole_amount, is_last_number).parse_peek(*input)
        && let Some(meaning) = meaning_of(&words, is_linked, value)
        && (is_linked || meaning == Meaning::Serial || number_and_noun.parse_peek(*input).is_err())
        && measurement.parse_peek(*input).is_err()
    {
        *input = rest;
        return Ok(Item::Figure(meaning, value));
    }
    if !is_measured {
        return Err(EmptyError);
    }
    not(number_and_noun).parse_next(input)?;
    alt((measurement, (opt('-'), amount, is_last_number).void())).parse_next(input)?;
    Ok(Item::Statistic)
}

/// The words of a name, whether spaces, underscores or capitals part them.
fn words_of(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for mut rest in name.split(|c| !is_letter(c)) {
        while !rest.is_empty() {
            let is_hump =
                |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
            let hump = rest.as_bytes().windows(2).position(is_hump);
            let (word, after) = rest.split_at(hump.map_or(rest.len(), |hump| hump + 1));
            words.push(word);
            rest = after;
        }
    }
    words
}

/// `Best cost` names a statistic, but `Best cost solution` names a placement.
fn is_statistic(words: &[&str]) -> bool {
    let is_known = |word: &&str| is_among(word, TALLIES) || is_among(word, MEASURES);
    let after_placement = words.rsplit(|word| is_among(word, PLACEMENTS)).next();
    after_placement.is_some_and(|words| words.iter().any(is_known))
}

/// What the `words` before a whole number say that it is.
fn meaning_of(words: &[&str], is_linked: bool, value: u64) -> Option<Meaning> {
    let has = |known| words.iter().any(|word| is_among(word, known));
    let last = *words.iter().rfind(|word| !is_among(word, FILLERS))?;
    let is_numbered = is_among(words.last()?, &["no", "nr", "number", "num"]);
    // `Run for size 8` states the size, but `Population size: 8` does not.
    let is_bare_size = match words {
        [.., before, size] => is_among(size, &["size"]) && !is_statistic(&[before]),
        _ => false,
    };
    if is_among(last, &["n"]) || is_bare_size {
        Some(Meaning::Size)
    } else if is_among(last, SERIALS) && (is_numbered || !is_linked && last == *words.last()?) {
        Some(Meaning::Serial)
    } else if is_statistic(words) {
        None
    } else if is_among(last, &["queens"]) {
        // In `queens: 2413` the digits are the queens themselves.
        (has(&["number", "num", "many", "n"]) || is_linked && value < 1000 && !has(COUNTS))
            .then_some(Meaning::Size)
    } else if is_among(last, SIZES) || is_among(last, &["board", "chessboard"]) && has(SIZES) {
        Some(Meaning::Size)
    } else {
        (is_among(last, COUNTS) && (is_linked || has(&["is", "are"]))).then_some(Meaning::Count)
    }
}

/// `measurements = "[0.12, 0.5]"`
fn measurements(input: &mut &str) -> Parsed<()> {
    let list = separated::<_, _, Vec<_>, _, _, _, _>(1.., real, separator);
    let has_fraction = |reals: &[&str]| reals.iter().any(|real| fraction.parse(real).is_ok());
    delimited(('[', gap), list.verify(has_fraction), (gap, ']')).void().parse_next(input)
}

/// A number that is not whole.
fn fraction<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    real.verify(|real: &str| real.parse::<f64>().is_ok_and(|it| it.fract() != 0.0))
        .parse_next(input)
}

fn amount(input: &mut &str) -> Parsed<()> {
    alt((whole_amount.void(), real.void())).parse_next(input)
}

/// `whole amount = "14200" | "14,200"`
fn whole_amount(input: &mut &str) -> Parsed<u64> {
    let first = digits.parse_next(input)?;
    let thousand = preceded(',', take_while(3.., '0'..='9').verify(|it: &str| it.len() == 3));
    let add = |value: u64, group: u64| value.saturating_mul(1000).saturating_add(group);
    let value = repeat(0.., thousand.parse_to::<u64>()).fold(|| first, add).parse_next(input)?;
    not(alt((('.', digit1).void(), ("e", one_of(['+', '-'])).void()))).parse_next(input)?;
    Ok(value)
}

/// Matches unless a list goes on here. So no note takes the first entry of `steps: 0 2 4 1 3`.
fn is_last_number(input: &mut &str) -> Parsed<()> {
    let starts_note = alt((date, time_of_day, (amount, space0, word).void(), percent));
    let starts_key = (digits, one_of(is_quote), link).void();
    let more = (separator, not(alt((starts_note, starts_key))), digit1);
    alt((eof.void(), not(more))).parse_next(input)
}
