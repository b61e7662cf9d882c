//! Reads OEIS b-files. Each line has an index and a value, and `#` starts a comment.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::path::Path;

use queencount::Sequence;

use crate::cli::args::sizes::quoted;
use crate::cli::args::text;
use crate::cli::failure::Failure;

pub(crate) struct BFile {
    pub(crate) name: String,
    pub(crate) sequence: Sequence,
    /// Whether nothing named the sequence, so that it was taken for A000170.
    pub(crate) is_sequence_assumed: bool,
    pub(crate) terms: Vec<Term>,
}

pub(crate) struct Term {
    pub(crate) line: usize,
    pub(crate) index: u32,
    /// The size of the board. It is the index, except in a triangle.
    pub(crate) n: u32,
    /// The place in row n of a triangle, from 1.
    pub(crate) k: Option<u32>,
    pub(crate) value: u128,
}

/// The index of T(n, 1) in a triangle that is read by rows, and starts with T(1, 1) at index 1.
pub(crate) fn first_index_of_row(n: u32) -> u32 {
    (0..n).sum::<u32>() + 1
}

/// The n and the k of the term T(n, k) that has this index, which is at least 1.
fn place_in_triangle(index: u32) -> (u32, u32) {
    let n = (8 * u64::from(index) - 7).isqrt().div_ceil(2);
    (n as u32, (u64::from(index) - n * (n - 1) / 2) as u32)
}

impl BFile {
    /// Reads the file as the `named` sequence, or else as the one that the file itself names.
    pub(crate) fn read(path: &Path, named: Option<Sequence>) -> Result<Self, Failure> {
        let (name, text) = (text::name(path), text::read(path, 1)?.replace("\r\n", "\n"));
        if text.starts_with("version https://git-lfs") {
            return Err(Failure::Input(format!(
                "{name} is a Git LFS pointer, not the b-file itself: fetch that with `git lfs pull`"
            )));
        }
        let split = |line| str::split_once(line, '#').unwrap_or((line, ""));
        let (contents, comments): (Vec<_>, Vec<_>) = text.split(['\n', '\r']).map(split).unzip();
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let named = match named {
            Some(sequence) => Some(sequence),
            None => sequence_of(&file_name, &comments)
                .map_err(|cause| Failure::Input(format!("{name}: {cause}")))?,
        };
        let sequence = named.unwrap_or(Sequence::All);

        let (mut terms, mut first_values) = (Vec::new(), HashMap::new());
        for (line, content) in (1..).zip(contents).filter(|(_, it)| !it.trim().is_empty()) {
            let fault = |cause| Failure::Input(format!("{name}, line {line}: {cause}"));
            let term = Term::parse(line, content, sequence).map_err(fault)?;
            let (first_line, value) = *first_values.entry(term.index).or_insert((line, term.value));
            if value != term.value {
                let index = term.index;
                return Err(fault(format!("index {index} has another value on line {first_line}")));
            }
            terms.push(term);
        }
        if terms.is_empty() {
            return Err(Failure::Input(format!("{name} holds no term")));
        }
        Ok(Self { name, sequence, is_sequence_assumed: named.is_none(), terms })
    }

    /// The indices of a b-file rise by one. This names the first line where they do not.
    pub(crate) fn fault_of_indices(&self) -> Option<String> {
        let neighbours = self.terms.iter().zip(&self.terms[1..]);
        let mut faults =
            neighbours.filter(|(before, term)| before.index.checked_add(1) != Some(term.index));
        let (Term { index: before, .. }, Term { line, index, .. }) = faults.next()?;
        let fault = match index.cmp(before) {
            Ordering::Equal => format!("index {index} repeats"),
            Ordering::Greater => format!("the indices skip from {before} to {index}"),
            Ordering::Less => format!("the indices go back from {before} to {index}"),
        };
        let others = match faults.count() {
            0 => String::new(),
            count => format!(" (later lines out of step: {count})"),
        };
        Some(format!(
            "{}, line {line}: {fault}, but in a b-file they rise by one{others}",
            self.name
        ))
    }
}

impl Term {
    fn parse(line: usize, content: &str, sequence: Sequence) -> Result<Self, String> {
        let is_triangle = sequence == Sequence::ByColumn;
        let (article, first) = if is_triangle { ("an", "index") } else { ("a", "size") };
        // A spreadsheet may save the two with a comma or in quotes, and write 8 as 8.0.
        let fields = content.split(|c: char| c.is_whitespace() || ",;\"".contains(c));
        let fields =
            fields.filter(|it| !it.is_empty()).map(|it| it.strip_suffix(".0").unwrap_or(it));
        let [index, value] = fields.collect::<Vec<_>>()[..] else {
            return Err(format!("expected {article} {first} and a count, not {}", quoted(content)));
        };
        let fault = |name, text, bits| {
            format!("the {name} is not a whole number below 2^{bits}: {}", quoted(text))
        };
        let index = index.parse().map_err(|_| fault(first, index, 32))?;
        let value = value.parse().map_err(|_| fault("count", value, 128))?;
        let (n, k) = match index {
            _ if !is_triangle => (index, None),
            0 => return Err(format!("the indices of {sequence} start at 1")),
            _ => {
                let (n, k) = place_in_triangle(index);
                (n, Some(k))
            }
        };
        Ok(Self { line, index, n, k, value })
    }
}

/// The sequence that the file's name gives, or else the first one that its comments mention.
fn sequence_of(file_name: &str, comments: &[&str]) -> Result<Option<Sequence>, String> {
    // In a name such as oeis002562.txt, only the digits of a known sequence count.
    let by_digits = || {
        let runs = file_name.split(|c: char| !c.is_ascii_digit());
        runs.map(|digits| format!("A{digits}")).find(|it| it.parse::<Sequence>().is_ok())
    };
    let in_name = first_number_in(file_name).or_else(by_digits);
    let in_comments = comments.iter().find_map(|comment| {
        let number = first_number_in(comment)?;
        Some((comment.trim_start().starts_with(&number), number))
    });
    let number = match (in_name, in_comments) {
        // A comment that begins with a number is a title. Any other may be a cross-reference.
        (Some(in_name), Some((true, in_title))) if in_name != in_title => {
            return Err(format!(
                "its name says {in_name}, but a comment says {in_title}: choose with --sequence"
            ));
        }
        (Some(number), _) | (None, Some((_, number))) => number,
        (None, None) => return Ok(None),
    };
    number.parse().map(Some).map_err(|unknown| {
        format!("{unknown}; if the file holds one of these after all, name it with --sequence")
    })
}

/// The first sequence that `text` mentions, as `A000170` or as in `b000170.txt`, in any case.
fn first_number_in(text: &str) -> Option<String> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).find_map(|word| {
        let rest = word.strip_prefix(['A', 'a', 'B', 'b'])?;
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next()?;
        (digits.len() == 6).then(|| format!("A{digits}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triangle_is_indexed_by_rows() {
        let places = (1..=32).flat_map(|n| (1..=n).map(move |k| (n, k)));
        for (index, (n, k)) in (1..).zip(places) {
            assert_eq!((place_in_triangle(index), first_index_of_row(n) + k - 1), ((n, k), index));
        }
        assert_eq!(place_in_triangle(u32::MAX), (92_682, 37_074));
    }
}
