//! Accounts for the text around the data: titles, captions, counts, timings and rules.

use super::words::{chess_square, compile, pattern, quoted, whole_number, words};
use super::{Result, cells::is_mark, fault};

/// How programs and spreadsheets write a value that is missing, or is no number.
pub(super) const MISSING: &str = concat!(
    r"none|null|nil|nan|inf\b|n/?a|<na>|undefined|missing|nothing|true|false|_g?\d\d+|_[a-p]\b",
    r"|#(undef|n/a|value!|ref!|div/0!|name\?|num!)",
);

/// The shapes that explain their numbers.
const RECOGNISED: &[&str] = &[
    // A time of day, a date, a version, a range, a board's sides, or a measurement.
    r"\d+:\d\d[:.,\d]*|\d{4}-\d\d-\d\d|\d+/\d+/\d{4}|\d+\.\d*\.\d+|\d+(x|×| x | × | by )\d+",
    r"(\d+m)?\d+\.\d+(e[-+]?\d+)?|\d+ *(%|([mnu]?s|[kmg]i?b|m?sec|min)\b)|\d+[a-z]{5,}",
    // A count stands beside a plural other than cols or rows, or after a word for an amount.
    r"\d[\d,]*[ -]*[a-z][a-z-]{2,}s\b|([a-z]{2}[^nlw ]s|[ua]tions|calls|of queens)\W*[:=]\s*\d+",
    r"(\bn|size|count|total|time|fitness|cost|score|seed|\bid|index|code|year)['\s:=]*\d+",
    r"best['\s:=]*\d{1,3}\b",
    // A serial number, with a word or alone.
    r"(solution|answer|case|test|run|step|iteration|gen|generation|attempt|thread)[ #_]*\d+",
    r"^\W*\d+ *(/|of|-) *\d+\W*$|^\s*([-=*<#]+ *\d+ *[-=*>:]+|\d+ *[-:)]|[:=] *\d+)\s*$",
    // Headings of columns, such as col1 or a b c d, and what a function of Python returned.
    r"\b[a-z_]{2,}\d+[ \t,;|\x22]+|^\W*a\W+b\W+c\W+d(\W+[e-z])*\W*$",
    r"^\s*(none|null) *$|^[ (]*(true|false)\W*$",
];

/// Notations that are known but not read, each with what to say of it.
const FOREIGN: [(&str, &str); 4] = [
    (r"([1-8q]+/){3}[1-8q]*q|q[1-8q]*(/[1-8q]+){3}", "this is FEN: write squares such as b1 d2"),
    (r"^\s*columns \d+ through", "MATLAB has cut the rows into pieces: print them with mat2str"),
    (r"^\W*[b-z](\W+[a-z])*[ \t,;|\x22]+a(\W+[a-z])*\W*$", "the labels must run a, b, c"),
    (r"[:=>]['\s]*([0-4]{4}|[0-5]{5}|\d{6,9})['\s]*$", "this may be a count, or a packed vector"),
];

/// Whether `line` is blank, is drawn around rows, or is a comment that looks like a row.
pub(super) fn is_rule(line: &str) -> bool {
    let drawn = r#"^[\s,;|"]*(([-+=~:`][\s,;|"]*){2,})?$"#;
    let marks = r"^\s*((#[\s,;|]?)+|(\* *){2,}|\.{3,}|_{3,}|#\d+|# [\d ]+|# [^ ]+)\s*$";
    pattern!(drawn, marks).is_match(line) && line.len() <= crate::MAX_GRID_N as usize
}

pub(super) fn stated_size(text: &str) -> Option<u32> {
    let statement = pattern!(r"(\bn['\s]*[:=]|\bboard[ _]size['\s:=]*)\s*\d+\b(\.\.|-\d)?");
    statement.find(text)?.as_str().trim_start_matches(|c: char| !c.is_numeric()).parse().ok()
}

/// Whether `text` has a name, or a word of language. A missing value or a row such as OXOO is none.
pub(super) fn has_word(text: &str) -> bool {
    let text = pattern!(MISSING, r"\b[oxeq]{4,}\b").replace_all(text, " ");
    let names = pattern!(r"[a-z]['\s\d]*[:=>]|^\W*([a-z]\W+[a-z]\W*$|a\W+b\b)");
    text.split(|c: char| !c.is_alphabetic()).any(|run| run.len() > 1) || names.is_match(&text)
}

/// Takes text that is not data, unless data could hide in it. Its numbers that nothing explains
/// are added to `loose`, each with its line.
pub(super) fn account_for(text: &str, line: usize, loose: &mut Vec<[usize; 2]>) -> Result<()> {
    let rest = pattern!(RECOGNISED.join("|")).replace_all(text, " ");
    let is_foreign = pattern!(FOREIGN.map(|(shape, _)| shape).join("|")).is_match(&rest);
    let foreign = FOREIGN.iter().find(|(shape, _)| is_foreign && compile(shape).is_match(&rest));
    foreign.map_or(Ok(()), |(_, cause)| Err(fault(line, *cause)))?;
    let has_data = pattern!(r"\d|([^\s,;|\x22'()\[\]{}].*){4}", MISSING).is_match(&rest);
    ensure!(!is_suspect(text) && (!has_data || has_word(text)), line, "{}", blame(text));
    loose.extend(rest.split(|c: char| !c.is_numeric()).flat_map(str::parse).map(|it| [line, it]));
    Ok(())
}

/// Titles may have a few numbers of their own, but not enough small ones for a placement.
pub(super) fn check_loose(loose: &mut Vec<[usize; 2]>) -> Result<()> {
    let count = loose.len();
    let small: Vec<_> = loose.drain(..).filter(|&[_, number]| number <= count).collect();
    let cause = "the numbers from here on could be a placement in an unknown form";
    let advice = "write it as a list such as 1 3 0 2, or put # before each such line";
    ensure!(count < 4 || small.len() < 3.max(count / 2), small[0][0], "{cause}: {advice}");
    Ok(())
}

/// Whether `text` has three entries of a list, with at most one slip, or a queen among squares.
fn is_suspect(text: &str) -> bool {
    const GAP: &str = r#"[\s,;|"'()\[\]{}]"#;
    const LIST: &str = r"(^|GAP)(ENTRY){3}|(^|[:=])GAP*ENTRY(ENTRY[^ ,]+GAP+|[^ ,]+GAP+ENTRY)ENTRY";
    const ROW: &str = r"(DOT){2}(q\b|♛|♕)|(\bq|♛|♕)\W?(DOT){3}|DOT[q♛♕]\W?(DOT){2}|col\x22 ?:";
    const CHAIN: &str = r"\b\d\d?( ?(-|->|→) ?\d\d?){3}\b";
    let list = || LIST.replace("ENTRY", &format!(r"(-?\d[\d.]*|[a-z]\d\d?|{MISSING})(GAP+|$)"));
    let row = || ROW.replace("DOT", r"[.·_□-][ \t,;|]?");
    pattern!(list().replace("GAP", GAP), row(), CHAIN).is_match(text)
}

/// Says why `text`, which looks like data, is none.
fn blame(text: &str) -> String {
    let (data, whole) = (text.rsplit([':', '=']).next().unwrap_or(text), quoted(text));
    let is_entry = |word: &str| whole_number(word).is_some() || chess_square(word).is_some();
    let is_list = pattern!(r"\d.*\d|[(\[]|-1", MISSING).is_match(data);
    let advice = "write Q for a queen, x for a blocked square and . for an empty one";
    match words(data).find(|word| !is_entry(word) && (is_list || !word.chars().all(is_mark))) {
        None => format!("{whole} has an empty field, mixes notations or is out of place"),
        Some(word) if is_list => format!("{} is not a column, in {whole}", quoted(word)),
        Some(word) => format!("{} is not a square: {advice}", quoted(word.trim_matches(is_mark))),
    }
}
