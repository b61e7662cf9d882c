//! Splits text into words, and reads a list of numbers.

use crate::board::MAX_PLACEMENT_N;

/// A longer list is cut here, where it is already too long for any board.
pub(super) const MOST_VALUES: usize = 2 * MAX_PLACEMENT_N as usize + 2;

pub(super) const OPENING: [char; 3] = ['[', '(', '{'];
pub(super) const CLOSING: [char; 3] = [']', ')', '}'];

/// The regular expression `$source`, which is compiled when it is first used.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::OnceLock<regex_lite::Regex> = std::sync::OnceLock::new();
        PATTERN.get_or_init(|| regex_lite::Regex::new($source).expect("the pattern is well formed"))
    }};
}
pub(super) use pattern;

/// White space, and the invisible characters that editors and fonts add.
pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}' | '\u{200b}' | '\u{fe0e}' | '\u{fe0f}')
}

pub(super) fn is_bracket(c: char) -> bool {
    matches!(c, '[' | ']' | '(' | ')' | '{' | '}')
}

pub(super) fn is_separator(c: char) -> bool {
    let is_quote = matches!(c, '"' | '\'' | '“' | '”' | '‘' | '’');
    matches!(c, ' ' | ',' | ';' | '|' | '│') || is_quote || is_bracket(c) || is_space(c)
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c| is_separator(c) || c == ':').filter(|word| !word.is_empty())
}

/// The word of a text that has exactly one.
pub(super) fn only_word(text: &str) -> Option<&str> {
    let mut words = words(text);
    words.next().filter(|_| words.next().is_none())
}

pub(super) fn starts_with_digit(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

/// Whether `word` is how a program or a spreadsheet writes a missing value. Prolog writes `_123`.
pub(super) fn is_missing(word: &str) -> bool {
    let name = word.to_ascii_lowercase();
    matches!(&name[..], "none" | "null" | "nil" | "nan" | "inf" | "na" | "n/a" | "undefined")
        || matches!(word, "missing" | "nothing" | "<NA>" | "#undef")
        || word.starts_with(['#', '_'])
            && pattern!(r"^(#(n/a|value!|ref!|div/0!|name\?|num!)|_([a-p]|g?\d\d+))$")
                .is_match(&name)
}

pub(super) fn is_fraction(word: &str) -> bool {
    word.contains('.') && word.parse::<f64>().is_ok_and(|value| value.fract() != 0.0)
}

/// Reads 3, and also 3.0, 3E+00 and 3.0e+00 as spreadsheets and NumPy write it.
pub(super) fn whole_number(word: &str) -> Option<u32> {
    let word = Some(word).filter(|word| starts_with_digit(word))?;
    let decimal =
        || word.parse::<f64>().ok().filter(|it| word.contains(['.', '+']) && it.fract() == 0.0);
    let value = word.parse().ok().or_else(|| decimal().map(|value| value as u32))?;
    (value < u32::MAX).then_some(value)
}

/// The numbers of `text` if it holds nothing else, and whether its separators group them in pairs.
/// An empty field between two numbers is a missing value, so such a text is not a list.
pub(super) fn numbers(mut text: &str) -> Option<(Vec<u32>, bool)> {
    let (mut values, mut gaps, mut alternate) = (Vec::new(), [None; 2], true);
    while let Some(start) = text.find(|c| !is_separator(c)).filter(|_| values.len() < MOST_VALUES) {
        let (gap, rest) = text.split_at(start);
        let end = rest.find(is_separator).unwrap_or(rest.len());
        if !values.is_empty() {
            let mut delimiters = gap.bytes().filter(|byte| matches!(byte, b',' | b';'));
            let (delimiter, None) = (delimiters.next(), delimiters.next()) else { return None };
            alternate &= *gaps[values.len() % 2].get_or_insert(delimiter) == delimiter;
        }
        values.push(whole_number(&rest[..end])?);
        text = &rest[end..];
    }
    let is_paired = alternate && gaps[0] != gaps[1] && values.len() > 2 && values.len() % 2 == 0;
    Some((values, is_paired))
}

/// How many commas and semicolons come before the first word of `text`, and after the last.
pub(super) fn empty_ends(text: &str) -> [usize; 2] {
    let start = &text[..text.len() - text.trim_start_matches(is_separator).len()];
    let end = &text[text.trim_end_matches(is_separator).len()..];
    [start, end].map(|part| part.matches([',', ';']).count())
}

/// Whether `numbers` count up from 0 or 1, as labels do.
pub(super) fn is_counting(numbers: &[u32]) -> bool {
    matches!(numbers, [0 | 1, ..]) && numbers.windows(2).all(|pair| pair[0] + 1 == pair[1])
}

/// The start of the user's `text`, for a message.
pub(crate) fn quoted(text: &str) -> String {
    let mut chars = text.trim_matches(is_space).chars();
    let start: String = chars.by_ref().take(40).collect();
    format!("'{start}{}'", if chars.next().is_some() { "..." } else { "" })
}
