//! Reads a grid: a row of marks for each row of the board, and the labels around them.

use super::cells::{BLOCKED, LABEL, QUEENS, split};
use super::record::{Kind, Record};
use super::words::{quoted, words};
use super::{Reading, Result, fault, labels};
use crate::{Numbering, Placement, Square};

use crate::MAX_GRID_N;

/// Makes rows of the rules that a grid needs to be square, and of dots that are about as wide as
/// the rows beside them. Drops the other rules, and says how many.
pub(super) fn settle_rules(records: &mut Vec<Record>) -> usize {
    let is_mixed = |it: &&mut [Record]| it.len() > 1 && it.iter().any(|it| it.kind == Kind::Rule);
    // The second round is for double-spaced text.
    for spacing in [1, 2] {
        let touch = |a: &Record, b: &Record| a.width.min(b.width) > 0 && b.line <= a.line + spacing;
        for block in records.chunk_by_mut(touch).filter(is_mixed) {
            let row = *block.iter().find(|it| it.kind != Kind::Rule).unwrap_or(&block[0]);
            let has_marks = words(row.text).next().is_some();
            let fits = |it: &&Record| it.width == row.width && !split(it.text).contains(&LABEL);
            let is_square = block.iter().filter(fits).count() == row.width;
            for rule in block.iter_mut().filter(|it| it.kind == Kind::Rule) {
                let is_dots = rule.text.contains(['.', '_']) && rule.width.abs_diff(row.width) < 2;
                let is_row = is_dots || is_square && rule.width == row.width && has_marks;
                rule.kind = if is_row { Kind::Marks } else { Kind::Rule };
            }
        }
    }
    let rules = records.extract_if(.., |record| record.kind == Kind::Rule);
    rules.filter(|rule| !rule.text.trim().is_empty()).count()
}

/// Rows of 0 and 1 are numbers too, so it takes two of them to start a grid.
pub(super) fn starts(first: &Record, next: &Record) -> bool {
    first.kind == Kind::Marks || first.width > 2 && next.width > 2
}

pub(super) fn read(reading: &mut Reading, records: &[Record]) -> Result<(Placement, usize)> {
    let (header, records) = records.split_at(labels::head(records).into());
    let mut rows = rows(records, header.first())?;
    let (n, line) = (rows.len(), records[0].line);
    let numbering = match header {
        _ if records[0].width > n => order_by_labels(&records[..n], &mut rows)?,
        [labels] if labels.values()[0] == 1 => Numbering::OneBased,
        _ => reading.numbering,
    };
    let (has_footer, next) = (labels::has_footer(reading, header, records, n)?, &records[n]);
    let goes_on = next.width == records[0].width && next.line == records[n - 1].line + 1;
    ensure!(has_footer || !goes_on, next.line, "the grid has more rows than its {n} columns");
    let cells = rows.concat();
    let squares = |marks: &[char]| -> Vec<Square> {
        let places = (0..).zip(&cells).filter(|(_, cell)| marks.contains(cell));
        places.map(|(place, _)| Square::new(place / n as u32, place % n as u32)).collect()
    };
    let marks: Vec<char> = QUEENS.into_iter().filter(|mark| cells.contains(mark)).collect();
    // Beside another mark for a queen, these two may be dark squares.
    if let [dark @ ('■' | '1'), other, ..] = marks[..] {
        return Err(fault(line, format!("both {dark} and {other} can mean a queen: use one")));
    }
    reading.blocked = reading.blocked.as_ref().map(|_| squares(&BLOCKED));
    let is_clear = reading.blocked.is_some() || !marks.is_empty() || squares(&BLOCKED).is_empty();
    ensure!(is_clear, line, "the grid has no queen: x and # are blocked squares, so write Q");
    let placement = Placement::new(n as u32, squares(&marks), numbering)?;
    Ok((placement, header.len() + n + usize::from(has_footer)))
}

/// The rows that start `records`, without their labels. They make a square.
fn rows(records: &[Record], header: Option<&Record>) -> Result<Vec<Vec<char>>> {
    let Record { line, width, .. } = records[0];
    let run = records.iter().take(width).take_while(|row| row.width > 0);
    let mut rows: Vec<_> = run.map(|row| split(row.text)).collect();
    // A board of one or two rows has only the labels 0 and 1, which look like marks.
    let is_small = width < 4 && header.is_some_and(|labels| labels.length + 1 == width);
    let is_labelled = is_small || rows.iter().any(|row| row.contains(&LABEL));
    let is_twice = width > 3 && rows.iter().take(width.max(5) - 2).all(|it| it.ends_with(&it[..1]));
    let labels = usize::from(is_labelled) * (1 + usize::from(is_twice));
    let (n, count) = (width - labels, rows.len().min(width - labels));
    ensure!(n <= MAX_GRID_N as usize, line, "too wide: the largest has {MAX_GRID_N} columns");
    rows.truncate(n);
    for (row, record) in rows.iter_mut().zip(records) {
        let found = row.len().saturating_sub(labels);
        ensure!(found == n, record.line, "the row has {found} cells, but line {line} has {n}");
        *row = row[labels.min(1)..][..n].into();
        ensure!(!row.contains(&LABEL), record.line, "a label stands among the squares");
    }
    let hint = || match records[count] {
        _ if rows[0].contains(&' ') => "; blank cells hide its edges, so write . in them".into(),
        Record { text: "", .. } => String::new(),
        Record { line, text, .. } => format!("; line {line}, {}, is no row", quoted(text)),
    };
    ensure!(count == n, line, "the grid has {count} rows of {n} cells, and is no square{}", hint());
    let stated = header.map_or(n, |labels| labels.length);
    ensure!(stated == n, line, "the grid has {n} columns, but {stated} labels above them");
    Ok(rows)
}

/// Puts `rows` in the order of their labels, and says how the labels count. Letters count from 1.
fn order_by_labels(records: &[Record], rows: &mut [Vec<char>]) -> Result<Numbering> {
    let letter = |word: &str| word.chars().next()?.to_digit(36)?.checked_sub(9);
    let label = |word: &str| word.trim_end_matches(':').parse().ok().or(letter(word));
    let mut labels = Vec::from_iter(records.iter().filter_map(|it| label(words(it.text).next()?)));
    let runs_upward = labels.first() > labels.last();
    if runs_upward {
        labels.reverse();
        rows.reverse();
    }
    let is_counted = labels.len() == rows.len() && labels::is_counting(&labels);
    ensure!(is_counted, records[0].line, "the labels do not count every row from 0 or 1");
    let from_one = if runs_upward { Numbering::Chess } else { Numbering::OneBased };
    Ok(if labels[0] == 0 { Numbering::ZeroBased } else { from_one })
}
