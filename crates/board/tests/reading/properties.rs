//! What holds for every way of writing placements. The command exits with 0 only if every item of
//! `Placements` is a solution.

use std::ops::Range;

use fastrand::Rng;
use queencount_board::{Board, Form, Format, Numbering, Placements, SolutionWriter};

use crate::styles::{Style, styles};

/// Compares each two queens, and shares nothing with the check under test.
fn oracle(columns: &[u32]) -> bool {
    for (row, column) in columns.iter().enumerate() {
        for (distance, other) in (1..).zip(&columns[row + 1..]) {
            if other == column || other.abs_diff(*column) == distance {
                return false;
            }
        }
    }
    true
}

fn passes(text: &str, form: Option<Form>) -> Option<usize> {
    let mut placements = Placements::new(text, Numbering::ZeroBased, form);
    placements.try_fold(0, |count, one| one.ok()?.is_solution().then_some(count + 1))
}

fn solutions() -> Vec<Vec<Vec<u32>>> {
    let of_size = |n| Board::new(n).unwrap().solutions().map(|one| one.columns().into()).collect();
    (4..=9).map(of_size).collect()
}

/// Two to four solutions of one size.
fn some_of(solutions: &[Vec<Vec<u32>>], random: &mut Rng) -> Vec<Vec<u32>> {
    let all = random.choice(solutions).unwrap();
    (0..random.usize(2..5)).map(|_| random.choice(all).unwrap().clone()).collect()
}

#[test]
fn every_way_of_writing_gives_the_verdict_of_the_oracle() {
    let (mut random, solutions) = (Rng::with_seed(21), solutions());
    for style in styles() {
        for _ in 0..60 {
            let mut placements = some_of(&solutions, &mut random);
            for columns in &mut placements {
                let n = columns.len();
                match random.u8(..3) {
                    0 => random.shuffle(columns),
                    1 => columns[random.usize(..n)] = random.u32(..n as u32),
                    _ => {}
                }
            }
            let (text, _) = style.write(&placements);
            let read = Placements::new(&text, Numbering::ZeroBased, style.form);
            let verdicts = read.map(|it| it.map(|it| (it.size() as usize, it.is_solution())));
            let expected = placements.iter().map(|it| Ok((it.len(), oracle(it))));
            assert_eq!(Vec::from_iter(verdicts), Vec::from_iter(expected), "{text}");
        }
    }
}

/// `text` with `range` replaced.
fn with(text: &str, range: Range<usize>, new: &str) -> String {
    [&text[..range.start], new, &text[range.end..]].concat()
}

/// One changed queen always spoils a solution, so only a text that means what it did may pass.
#[test]
fn no_changed_dropped_or_doubled_digit_or_mark_passes() {
    let slips = ["None", "NaN", "null", "#N/A", "?", "-1", "2.5", "99", "O", "7x", "*"];
    let (mut random, solutions) = (Rng::with_seed(15), solutions());
    for style in styles() {
        for _ in 0..60 {
            let (text, tokens) = style.write(&some_of(&solutions, &mut random));
            let token = random.choice(&tokens).unwrap().clone();
            let mut spoiled = Vec::from(slips.map(|slip| with(&text, token.clone(), slip)));
            if let Some((at, old)) =
                random.choice(Vec::from_iter(text[token.clone()].char_indices()))
            {
                let place = token.start + at..token.start + at + old.len_utf8();
                let other = match old {
                    '0'..='9' => char::from(b'0' + (old as u8 - b'0' + random.u8(1..10)) % 10),
                    'Q' | '♛' => '.',
                    _ => 'Q',
                };
                spoiled.push(with(&text, place.clone(), &other.to_string()));
                // A blank cell stays blank, `3.` is 3 without its point, and the `0.` of a matrix
                // is an empty square without its 0. In a list, 00 is still 0.
                let is_spare = token.len() > 1 && (old == '.' || old == '0' && style.is_grid());
                if old != ' ' && !is_spare {
                    spoiled.push(with(&text, place.clone(), ""));
                }
                if old != ' ' && (old != '0' || style.is_grid()) {
                    spoiled.push(with(&text, place, &format!("{old}{old}")));
                }
            }
            for text in spoiled {
                assert_eq!(passes(&text, style.form), None, "{text}");
            }
        }
    }
}

/// Nothing shows the size of a first placement that is cut short, so the cuts are in the last.
#[test]
fn no_text_that_is_cut_inside_a_placement_passes() {
    let (mut random, solutions) = (Rng::with_seed(8), solutions());
    for style in styles() {
        for _ in 0..2 {
            let placements = some_of(&solutions, &mut random);
            let (text, tokens) = style.write(&placements);
            let last = &tokens[tokens.len() - tokens.len() / placements.len()..];
            let is_blank = |token: &&Range<usize>| text[token.start..token.end].trim().is_empty();
            let start = last.iter().find(|token| !is_blank(token)).unwrap().start;
            let ends = start + 1..last[last.len() - 1].end;
            for rest in ends.filter_map(|end| text.get(..end)) {
                // One number below a list is the length of the list, if it agrees.
                let whole = placements.len() - 1;
                let tail = rest
                    .rsplit(['\n', ']'])
                    .next()
                    .unwrap()
                    .trim_matches(|c: char| !c.is_alphanumeric());
                let is_count = tail == whole.to_string();
                let passed = passes(rest, style.form);
                assert!(passed.is_none_or(|count| is_count && count == whole), "{rest}");
            }
        }
    }
}

#[test]
fn a_wrong_placement_is_not_lost_beside_one_in_another_form() {
    let styles: Vec<Style> = styles().into_iter().filter(|style| style.form.is_none()).collect();
    for (wrong, right) in styles.iter().flat_map(|one| styles.iter().map(move |other| (one, other)))
    {
        for columns in [vec![0, 1, 2, 3], vec![1, 3, 0, 0], vec![0, 0, 0, 0]] {
            let is_spaced_grid = right.between_squares == " ";
            let (wrong, right) = (wrong.write(&[columns]).0, right.write(&[vec![1, 3, 0, 2]]).0);
            for (text, nearest) in [
                (format!("{wrong}\n{right}"), right.lines().next().unwrap()),
                (format!("{right}\n{wrong}"), right.lines().last().unwrap()),
            ] {
                // A bare 0 1 2 3 that lines up with the squares of a grid is its labels.
                let lines_up = is_spaced_grid && nearest.trim_end().len() == "0 1 2 3".len();
                let are_labels = wrong.lines().last() == Some("0 1 2 3") && lines_up;
                assert!(passes(&text, None).is_none_or(|count| are_labels && count == 1), "{text}");
            }
        }
    }
}

#[test]
fn a_spoiled_or_cut_sheet_never_passes() {
    let board = Board::new(6).unwrap();
    let mut writer = SolutionWriter::for_board(&board, Format::Svg, Numbering::ZeroBased);
    let mut bytes = Vec::new();
    board.solutions().for_each(|solution| writer.write(&solution, None, &mut bytes).unwrap());
    writer.finish(&mut bytes).unwrap();
    let sheet = String::from_utf8(bytes).unwrap();
    assert_eq!(passes(&sheet, None), Some(4));
    for token in ["class=\"board\"", "data-n=\"", "#queen\"", "#queen\" x=\""] {
        for (at, _) in sheet.match_indices(token) {
            let (before, after) = sheet.split_at(at + token.len() - 1);
            assert_eq!(passes(&format!("{before}?{after}"), None), None, "{token} at {at}");
            assert_eq!(passes(before, None), None, "cut at {at}");
        }
    }
}
