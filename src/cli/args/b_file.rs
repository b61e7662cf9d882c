//! OEIS b-files: a line `n value` per term, with `#` before a comment.

use std::path::Path;

use crate::cli::args::text;
use crate::cli::failure::Failure;
use queencount::Sequence;

pub(crate) struct BFile {
    pub(crate) name: String,
    pub(crate) sequence: Sequence,
    pub(crate) terms: Vec<Term>,
}

pub(crate) struct Term {
    pub(crate) line: usize,
    pub(crate) n: u32,
    pub(crate) value: u128,
}

impl BFile {
    /// The sequence is A002562 if `unique` or the file's name says so, or the first sequence that
    /// its comments name is that one.
    pub(crate) fn read(path: &Path, unique: bool) -> Result<Self, Failure> {
        let (name, text) = (text::name(path), text::read(path, 1)?);
        let text = text.replace("\r\n", "\n");
        let mut terms = Vec::new();
        for (line, content) in (1..).zip(text.split(['\n', '\r'])) {
            let content = content.split('#').next().unwrap_or_default();
            let fault = |cause| Failure::Input(format!("{name}, line {line}: {cause}"));
            match content.split_whitespace().collect::<Vec<_>>()[..] {
                [] => {}
                [n, value] => terms.push(Term {
                    line,
                    n: n.parse().map_err(|_| fault("the size is not a whole number"))?,
                    value: value
                        .parse()
                        .map_err(|_| fault("the count is not a whole number below 2^128"))?,
                }),
                _ => return Err(fault("expected a size and a count, with space between them")),
            }
        }
        if terms.is_empty() {
            return Err(Failure::Input(format!("{name} holds no term")));
        }
        let place = |sequence: Sequence| text.find(sequence.name()).unwrap_or(usize::MAX);
        let is_named = path.file_name().is_some_and(|it| it.to_string_lossy().contains("002562"));
        let unique = unique || is_named || place(Sequence::Unique) < place(Sequence::All);
        Ok(Self { name, sequence: if unique { Sequence::Unique } else { Sequence::All }, terms })
    }
}
