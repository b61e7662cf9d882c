//! Reads the names of methods, kernels and other choices, as their `Display` writes them.

use std::fmt::Display;

/// A text that names none of the values of an enum. Each enum's `FromStr` returns it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("'{text}' is not a {kind}: choose from {choices}")]
pub struct UnknownName {
    kind: &'static str,
    text: String,
    choices: String,
}

/// Finds the one of `choices` that displays as `text`. `kind` says what they are, for the error.
pub fn parse<T: Display + Copy>(
    kind: &'static str,
    text: &str,
    choices: &[T],
) -> Result<T, UnknownName> {
    let names = || choices.iter().map(T::to_string);
    let place = names().position(|name| name == text).ok_or_else(|| UnknownName {
        kind,
        text: text.into(),
        choices: names().collect::<Vec<_>>().join(", "),
    })?;
    Ok(choices[place])
}
