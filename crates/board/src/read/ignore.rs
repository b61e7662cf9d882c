//! Leaves out the lines, and the members of JSON objects, that the user has named.

use std::ops::Range;

/// Says whether a line or a key is to be passed over.
pub(super) struct Ignore(pub(super) Box<dyn Fn(&str) -> bool + Send + Sync>);

impl Ignore {
    /// A line is kept if one of its keys matches, since only that member is meant then.
    pub(super) fn covers_line(&self, line: &str) -> bool {
        self.0(line) && self.next_member(line, 0).is_none()
    }

    /// Writes spaces over each member whose key matches. The lines keep their numbers.
    pub(super) fn blank_members(&self, text: &mut String) {
        let mut start = 0;
        while let Some(member) = self.next_member(text, start) {
            let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
            let blanks: String = text[member.clone()].bytes().map(blank).collect();
            start = member.end;
            text.replace_range(member, &blanks);
        }
    }

    /// The first `"key": value,` from `start` on whose key matches, with or without its quotes.
    fn next_member(&self, text: &str, mut start: usize) -> Option<Range<usize>> {
        loop {
            let opening = start + text[start..].find(['"', '\''])?;
            let quote = &text[opening..=opening];
            let closing = opening + 1 + text[opening + 1..].find(quote)?;
            start = closing + 1;
            let is_key = text[start..].trim_start().starts_with(':');
            if is_key && (self.0(&text[opening + 1..closing]) || self.0(&text[opening..start])) {
                return Some(opening..start + length_of_value(&text[start..]));
            }
        }
    }
}

/// How much of `text` belongs to the value that starts it, with the comma that ends the value.
fn length_of_value(text: &str) -> usize {
    let (mut depth, mut is_quoted, mut is_escaped) = (0, false, false);
    for (place, byte) in text.bytes().enumerate() {
        match byte {
            b'"' if !is_escaped => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth == 0 => return place,
            b')' | b']' | b'}' => depth -= 1,
            b',' if depth == 0 => return place + 1,
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    text.len()
}
