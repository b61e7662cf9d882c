//! Checks each line of a b-file.

use std::collections::HashMap;

use serde::Serialize;

use super::report::{print, print_json};
use crate::cli::args::b_file::{BFile, Term};
use crate::cli::output::{Output, Text, visible};

/// A line that differs.
#[derive(Serialize)]
struct Difference {
    line: usize,
    n: u32,
    /// The place in row n of a triangle, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    k: Option<u32>,
    value: Text<u128>,
    expected: Text<u128>,
    source: &'static str,
}

impl Difference {
    fn print(&self, file: &BFile, output: Output) -> std::io::Result<()> {
        if output.json {
            return print_json(self);
        }
        let Self { line, n, k, value: Text(value), expected: Text(expected), source } = self;
        let (name, k) = (visible(&file.name), k.map(|k| format!(", k = {k}")).unwrap_or_default());
        print(format_args!(
            "{name}, line {line}: n = {n}{k} has {value}, not {expected} ({source})"
        ))
    }
}

/// Compares each term with the `computed` one of its index, or else with the published one. Prints
/// each line that differs, and returns why the file fails the check, if it does.
pub(super) fn check(
    file: &BFile,
    computed: &HashMap<u32, u128>,
    output: Output,
) -> std::io::Result<Option<String>> {
    let (mut wrong, mut by_count, mut by_published) = (0, 0, 0);
    for &Term { line, index, n, k, value } in &file.terms {
        let (expected, source, is_certain) = if let Some(&count) = computed.get(&index) {
            by_count += 1;
            (count, "computed", true)
        } else if let Some(published) = file.sequence.published(index) {
            by_published += 1;
            (published.count, published.source, published.is_confirmed)
        } else {
            continue;
        };
        if value != expected {
            wrong += usize::from(is_certain);
            let (value, expected) = (Text(value), Text(expected));
            Difference { line, n, k, value, expected, source }.print(file, output)?;
        }
    }
    let (BFile { name, sequence, .. }, checked) = (file, by_count + by_published);
    output.aside(&format!(
        "{name} as {sequence}: {by_count} terms against counts, {by_published} against published \
         values, {} unchecked",
        file.terms.len() - checked
    ));
    let fault = if checked == 0 {
        format!("no term of {name} was checked: none was computed, and none is built in")
    } else if wrong > 0 {
        format!("lines of {name} that differ: {wrong}")
    } else {
        return Ok(None);
    };
    let doubt = format!("; it was taken for {sequence}, so use --sequence if it is another");
    Ok(Some(if file.is_sequence_assumed { fault + &doubt } else { fault }))
}
