//! Splits text into words, and reads the words that are numbers or chess squares.

/// The regular expression that matches any of the sources. It is compiled when first used.
macro_rules! pattern {
    ($($source:expr),+) => {{
        static PATTERN: std::sync::OnceLock<regex::Regex> = std::sync::OnceLock::new();
        PATTERN.get_or_init(|| super::words::compile(&[$(&$source[..]),+].join("|")))
    }};
}
pub(super) use pattern;

/// Patterns ignore case. Their classes hold only ASCII, which compiles and runs much faster.
pub(super) fn compile(source: &str) -> regex::Regex {
    let text = source.replace(r"\d", "[0-9]").replace(r"\s", r"[ \t-\r]");
    let text = text.replace(r"\w", "[0-9a-z_]").replace(r"\W", "[^0-9a-z_]");
    regex::Regex::new(&format!("(?i){}", text.replace(r"\b", r"(?-u:\b)"))).expect("it is sound")
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let gap = |c| matches!(c, '\0'..=' ' | ',' | ';' | '"' | '\''..=')' | '[' | ']' | '{'..='}');
    text.split(gap).filter(|word| !word.is_empty())
}

/// Reads 3, and also 3.0, 3E+00 and 3.0e+00 as spreadsheets and NumPy write it.
pub(super) fn whole_number(word: &str) -> Option<u32> {
    let word = Some(word).filter(|word| word.starts_with(|c: char| c.is_ascii_digit()))?;
    let is_whole = |value: &f64| word.contains(['.', '+']) && value.fract() == 0.0;
    let value = word.parse().ok().or_else(|| Some(word.parse().ok().filter(is_whole)? as u32));
    value.filter(|&value| value < u32::MAX)
}

/// The rank and the file, both from 1, of `b1`, or of `Qb1` as in the record of a game.
pub(super) fn chess_square(word: &str) -> Option<[u32; 2]> {
    let named = |name: &str| {
        let file = name.chars().next()?.to_digit(36)?.checked_sub(10)? + 1;
        Some([whole_number(&name[1..]).filter(|rank| (1..256).contains(rank))?, file])
    };
    named(word).or_else(|| named(word.strip_prefix(['Q', '♛', '♕'])?))
}

/// The start of the user's `text`, for a message.
pub(crate) fn quoted(text: &str) -> String {
    let cut = if text.trim().chars().nth(40).is_some() { "..." } else { "" };
    format!("'{:.40}{cut}'", text.trim()).replace(['\n', '\r'], " ")
}
