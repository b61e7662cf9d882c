//! Recognises the lines, and the parts of lines, that are comments, labels, rules or a solver's log.

use super::cells;
use super::words::{
    is_missing, is_separator, is_space, pattern, starts_with_digit, whole_number, words,
};

/// A `#` starts a comment, unless it is a square, is quoted, or is as in `Solution #1` or `#N/A`.
pub(super) fn without_comment(line: &str) -> &str {
    let Some((before, _)) = line.split_once('#') else { return line };
    let is_quoted = ['"', '\''].iter().any(|&quote| before.matches(quote).count() % 2 == 1);
    let is_row = words(line).skip(1).all(cells::is_marks) && cells::split(line).is_some();
    if is_quoted || is_row || before.ends_with(['[', '(']) {
        return line;
    }
    let starts_comment = |&at: &usize| {
        let (before, after) = (line[..at].trim_end_matches(is_space), &line[at + 1..]);
        let follows_word = before.ends_with(|c: char| c.is_alphabetic() && !cells::is_queen(c));
        let number = if follows_word { after.trim_start() } else { after };
        let is_serial = (follows_word || before.is_empty()) && starts_with_digit(number);
        let name = after.split(|c| is_separator(c) || c == '#').next().unwrap_or("");
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
        !is_serial && !is_missing(&line[at..=at + name.len()])
    };
    line.match_indices('#').map(|(at, _)| at).find(starts_comment).map_or(line, |at| &line[..at])
}

/// Whether the line is only a name or a serial number, such as `q:`, `1.`, `#1` or `8x8`, or is a
/// fence of Markdown.
pub(super) fn is_label(line: &str) -> bool {
    let line = line.trim_matches(is_space);
    let is_number = |text: &str| starts_with_digit(text) && text.parse::<u64>().is_ok();
    let is_name =
        (line.ends_with([':', '=']) || line.starts_with("```")) && words(line).nth(1).is_none();
    let is_serial = line.strip_suffix('.').or(line.strip_prefix('#')).is_some_and(is_number);
    let sides = line.split_once(['x', '×']);
    is_name || is_serial || sides.is_some_and(|(rows, columns)| rows == columns && is_number(rows))
}

/// Where the serial number of `1. 1 3 0 2` ends. NumPy's `1. 3. 0. 2.` has none.
pub(super) fn serial_end(text: &str) -> Option<usize> {
    let rest = text.trim_start_matches(is_space).strip_prefix(|c: char| c.is_ascii_digit())?;
    let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(". ")?;
    let is_decimal = words(rest).next()?.strip_suffix('.').and_then(whole_number).is_some();
    (!is_decimal && words(rest).nth(2).is_some()).then_some(text.len() - rest.len())
}

/// Whether `line` is drawn around rows, or is a comment such as `# 1`. It may also be a row.
pub(super) fn may_be_rule(line: &str) -> bool {
    if let Some(rest) = line.trim_start_matches(is_space).strip_prefix("# ")
        && (words(rest).nth(1).is_none() || words(rest).all(|word| whole_number(word).is_some()))
    {
        return true;
    }
    let is_ruling = |c| "-+=~*#".contains(c) || ('─'..='╿').contains(&c);
    // A lone mark, or one among dashes or blank cells, is more likely a square or a slip.
    let is_row = || {
        let among_dashes = line.contains('-') && line.contains(['#', '*']);
        let among_blanks = line.contains('*') && cells::fields(line).any(str::is_empty);
        among_dashes || among_blanks || words(line).eq(["-"]) || words(line).eq(["*"])
    };
    words(line).flat_map(str::chars).all(is_ruling) && !is_row()
}

/// Whether a tool wrote `line` around its data, with brackets that hold none. `onward` is the text
/// from that line on.
pub(super) fn is_tool_heading(line: &str, onward: &str) -> bool {
    const HEADINGS: &str = r"(?x)^(
        [+*]?\s*\d+:\s(obj\s=|mip\s=|>>>>>)    # a step of GLPK's search
      | (\[,\d+\]\s*)+$                        # R's labels of columns
      | \d+(×\d+|-element)\s[\w.]+\{[^\[]*\}:$ # Julia's type of an array
      | \w*[(\[]:,\s?:,\s?\d+[)\]]\s=$         # a layer of an array in MATLAB or Julia
    )";
    // R prints [[1]] above each vector in a list.
    line.starts_with("[[") && pattern!(r"^\[\[\d+\]\]\s+\[1,?\] ").is_match(onward)
        || (line.contains(':') || line.starts_with("[,")) && pattern!(HEADINGS).is_match(line)
}

/// Splits `[1] 2 4 1 3`. R starts each line of a vector with the index of its first entry.
pub(super) fn r_index(line: &str) -> Option<(usize, &str)> {
    let (index, rest) = line.strip_prefix('[')?.split_once("] ")?;
    let index: u32 = index.trim_end_matches(',').parse().ok()?;
    let is_flat = !rest.contains(super::words::is_bracket) && words(rest).next().is_some();
    is_flat.then_some((index as usize, rest))
}
