//! Rewrites the habits of editors and tools in plain notation. Every line keeps its number.

use super::{cells, notes::MISSING, words::compile, words::pattern};

/// Each pattern with its replacement, in the order in which they apply.
const REWRITES: &[(&str, &str)] = &[
    // Invisible characters, a terminal's colours, and typographic signs.
    (r"[\u{feff}\x1a\u{200b}\u{fe0e}\u{fe0f}]|\x1b\[[\d;]*m", ""),
    (r"[\u{a0}\u{2000}-\u{200a}\u{202f}\u{3000}“”‘’]", " "),
    (r"[│┃║]", "|"),
    (r"[─-╿]", "="),
    // A queen as JSON escapes it, an empty box, and a scalar of NumPy.
    (r"\\u265[5b]", "Q"),
    (r"\[ \]", "[.]"),
    (r"np\.u?int\d+\(([^()]*)\)", "$1"),
    // In a spreadsheet, a blank row under a title only sets the title apart.
    (r"([a-z]{2}[,;\t]+\n)[,;\t]+$", "$1"),
    // A serial number after a prompt, or in brackets before a list.
    (r"\? +\d+\)", ":"),
    (r"^ *\[(\d+)\]( +([({]|\[[^\]]{2}|[a-z_]+[ =]*[(\[])|\n(\[\[|\{))", "$1)$2"),
    // R's empty vector, a vector that R has wrapped, and the indices that start R's lines.
    (r"\b(integer|numeric|character)\(0\)", "= []"),
    (r"^ *\[\[\d+\]\](\s+\[1,?\] )", "list$1"),
    (r"^ *\[1\] ([\d ]+(\n+ *\[([3-9]|\d\d+)\] [\d ]+)+)", "($1)"),
    (r#"(^ *|[:?] )\[(1|\d+,)\] +([\w"].*)"#, "$1($3)"),
    (r#"^ *\[\d+\] +([\d"]|[a-z]\d)"#, "$1"),
    // A serial number with a point. In NumPy's 1. 3. 0. 2. the next number has one too.
    (r"^( *\d+)\. +([\[({|'\x22a-z]|\d+[ \t,;|]+\d)", "$1) $2"),
    (r"^ *(?:(\d{1,3})\.|#([1-9]\d*)) *$", "item $1$2"),
    // Julia's headings state the number of vectors, or the size.
    (r"^ *(\d+)-element \w+\{(vector|array)\{.*:", "$1"),
    (r"^ *(?:(\d+)(?:-element|×[12])|\d+×(\d+)) [\w.]+(\{.*\})?:", "n = $1$2"),
    // These brackets hold no data: a step of GLPK, R's labels, an array's layer or its shape,
    (r"^[+* ]*\d+: (obj =|mip =|>>>>>).*|^( *\[,\d+\])+|[(\[]:, ?:, ?\d+[)\]]", "log"),
    (r"shape[:= ]+\(\d+, ?\d+\)|\(0x0\)", "log"),
    // a progress bar, an index or an argument as in Out[3], and a remark that is left open.
    (r"\[[-#=>.x ]+\] *(\d+%|[a-z]{2})", "log $1"),
    (r"(\wc|[abd-z])(?: ?[(\[](\d+|[a-z])[)\]]|\[\])", "${1}_ $2 "),
    (r"\(([a-z]{2}[a-z .,]*)$|:-?\( *$", " $1"),
    // The digits after a serial number cannot be another one, so they are a vector.
    (r"(solution[ #]*\d+ *:) *(\d{4,9}) *$", "$1 [$2]"),
];

/// The plain text, and how many of its lines were only a comment.
pub(super) fn plain(text: &str) -> (String, usize) {
    let sources = || REWRITES.iter().map(|(from, _)| format!("(?m:{from})"));
    static PATTERNS: std::sync::OnceLock<Vec<regex::Regex>> = std::sync::OnceLock::new();
    let (mut text, mut comments) = (text.replace("\r\n", "\n").replace('\r', "\n"), 0);
    if pattern!(Vec::from_iter(sources()).join("|")).is_match(&text) {
        let patterns = PATTERNS.get_or_init(|| sources().map(|from| compile(&from)).collect());
        for (from, (_, to)) in patterns.iter().zip(REWRITES) {
            text = from.replace_all(&text, *to).into();
        }
    }
    let lines = text.split('\n').flat_map(|line| {
        let kept = &line[..comment_start(line).unwrap_or(line.len())];
        comments += usize::from(kept.len() < line.len() && kept.trim().is_empty());
        [kept, "\n"]
    });
    (lines.collect(), comments)
}

/// A `#` starts a comment, unless it is a square, is quoted, or is as in `Solution #1` or `#N/A`.
fn comment_start(line: &str) -> Option<usize> {
    let line = Some(line).filter(|line| line.contains('#') && cells::split(line).is_empty())?;
    let hashes = pattern!(r#""[^"]*"|'[^']*'|(^\s*#|[a-z]{2}\s*#\s*)\d|#\d+:"#, MISSING, "#");
    Some(hashes.find_iter(line).find(|hash| hash.as_str() == "#")?.start())
}
