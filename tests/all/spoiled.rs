//! Whatever the form, one spoiled queen or token among several placements keeps `check` from
//! passing them. The command exits with 0 only if every item of `Placements` is a solution.

use std::ops::Range;

use queencount::{Board, Form, Format, Numbering, Placements, SolutionWriter};

/// Marks the tokens that stand for a queen or a square, until the text is finished.
const OPEN: char = '«';
const CLOSE: char = '»';

/// How a text is put together. In `entry`, R, C and F stand for a queen's row, column and file. If
/// it holds S, each row is written square by square, with `marks` and `between_squares`.
struct Style {
    /// The text around all placements, and between them.
    whole: [&'static str; 3],
    /// The text around one placement, and between its rows. N is its size, and K its number.
    placement: [&'static str; 3],
    entry: &'static str,
    marks: [&'static str; 2],
    between_squares: &'static str,
    base: u32,
    form: Option<Form>,
}

const LINES: [&str; 3] = ["", "\n", "\n"];
const BLOCKS: [&str; 3] = ["", "\n\n", "\n"];
const ARRAY: [&str; 3] = ["[", ",\n ", "]"];

fn list(whole: [&'static str; 3], placement: [&'static str; 3], entry: &'static str) -> Style {
    Style { whole, placement, entry, marks: ["", ""], between_squares: "", base: 0, form: None }
}

fn styles() -> Vec<Style> {
    let from_one = |style| Style { base: 1, ..style };
    let grid = |whole, placement, entry, marks, between_squares| Style {
        marks,
        between_squares,
        ..list(whole, placement, entry)
    };
    let (rows, json) = (["", "\n", ""], ["{\"n\":N,\"solution\":[", ",", "]}"]);
    vec![
        list(LINES, ["", " ", ""], "«C»"),
        list(LINES, ["", ",", ""], "«C»"),
        list(LINES, ["", ";", ";;"], "\"«C»\""),
        list(LINES, ["N\n", "\t", ""], "«C»"),
        list(LINES, ["K. ", " ", " # found"], "«C»"),
        list(LINES, ["Solution #K: ", " ", ""], "«C»"),
        list(LINES, ["[", " ", "]"], "«C.»"),
        list(LINES, ["array([", ", ", "], dtype=int32)"], "«C»"),
        list(LINES, ["[", ", ", "]"], "np.int64(«C»)"),
        list(["", "; ", ""], ["answer = [", ",", "]"], "«C»"),
        list(BLOCKS, rows, "«C»"),
        list(ARRAY, ["[", ",\n", "]"], "«C»"),
        list(LINES, json, "«C»"),
        list(ARRAY, json, "«C»"),
        list(["{\"all\": [", ",", "]}"], ["[", ",", "]"], "[«R»,«C»]"),
        list(LINES, ["[", ",", "]"], "{\"row\":«R»,\"col\":«C»}"),
        list(LINES, ["[", ", ", "]"], "(«R»,«C»)"),
        list(LINES, ["", " ", ""], "(«R», «C»)"),
        list(LINES, ["", " ", ""], "«R»,«C»"),
        list(BLOCKS, rows, "«R» «C»"),
        list(BLOCKS, ["[", "\n ", "]"], "[«R» «C»]"),
        from_one(list(LINES, ["", "", ""], "«C»")),
        from_one(list(LINES, ["[1] ", " ", ""], "«C»")),
        from_one(list(LINES, ["q = [", ", ", "];\n----------"], "«C»")),
        from_one(list(LINES, ["Answer: K\n", " ", ""], "queen(«R»,«C»)")),
        from_one(list(BLOCKS, rows, "at(«R»,«C»).")),
        from_one(list(LINES, ["", " ", ""], "«FR»")),
        from_one(list(BLOCKS, rows, "«FR»")),
        Style { form: Some(Form::Numbered), ..from_one(list(LINES, ["K    ", " ", ""], "«C»")) },
        Style { form: Some(Form::Pairs), ..list(LINES, ["", " ", ""], "«R» «C»") },
        grid(BLOCKS, rows, "S", ["Q", "."], ""),
        grid(BLOCKS, rows, "S", ["Q", "-"], " "),
        grid(BLOCKS, rows, "S", ["Q", "#"], ""),
        grid(BLOCKS, rows, "S", ["1", "0"], " "),
        grid(BLOCKS, rows, "S", ["1", "0"], ""),
        grid(BLOCKS, rows, "S", ["Q", ""], ","),
        grid(BLOCKS, rows, "|S|", ["Q", " "], "|"),
        grid(BLOCKS, rows, "[S]", ["Q", " "], "]["),
        grid(BLOCKS, ["Solution K\n", "\n", ""], "R S", ["♛", "·"], " "),
        grid(BLOCKS, ["Solution K, time = 0.01 s\n", "\n", ""], "S ", ["Q", "_"], " "),
        grid(LINES, ["[", "\n ", "]"], "[S]", ["1.", "0."], " "),
        grid(LINES, ["x = [| ", "\n | ", " |];"], "S", ["1", "0"], ", "),
        grid(ARRAY, ["[", ",", "]"], "\"S\"", ["Q", "."], ""),
    ]
}

impl Style {
    /// The text of `placements`, and where its tokens are.
    fn write(&self, placements: &[Vec<u32>]) -> (String, Vec<Range<usize>>) {
        let join = |[before, between, after]: [&str; 3], parts: Vec<String>| {
            format!("{before}{}{after}", parts.join(between))
        };
        let placement = |(number, columns): (u32, &Vec<u32>)| {
            let n = columns.len() as u32;
            let rows = (0..).zip(columns).map(|(row, &column)| self.row(n, row, column)).collect();
            let text = join(self.placement, rows);
            text.replace('N', &n.to_string()).replace('K', &number.to_string())
        };
        let marked = join(self.whole, (1..).zip(placements).map(placement).collect());
        let (mut text, mut tokens, mut start) = (String::new(), Vec::new(), 0);
        for character in marked.chars() {
            match character {
                OPEN => start = text.len(),
                CLOSE => tokens.push(start..text.len()),
                _ => text.push(character),
            }
        }
        (text, tokens)
    }

    fn row(&self, n: u32, row: u32, column: u32) -> String {
        let square = |at| format!("{OPEN}{}{CLOSE}", self.marks[usize::from(at != column)]);
        let squares = (0..n).map(square).collect::<Vec<_>>().join(self.between_squares);
        let entry = self.entry.replace('R', &(row + self.base).to_string());
        let entry = entry.replace('C', &(column + self.base).to_string());
        entry.replace('F', &char::from(b'a' + column as u8).to_string()).replace('S', &squares)
    }
}

fn passes(text: &str, form: Option<Form>) -> Option<usize> {
    let mut placements = Placements::new(text, Numbering::ZeroBased, form);
    placements.try_fold(0, |count, one| one.ok()?.is_solution().then_some(count + 1))
}

fn solutions() -> Vec<Vec<Vec<u32>>> {
    let of_size = |n| Board::new(n).unwrap().solutions().map(|one| one.columns().into()).collect();
    (4..=9).map(of_size).collect()
}

#[test]
fn a_moved_queen_or_a_spoiled_token_never_passes() {
    let slips = ["None", "NaN", "null", "#N/A", "?", "-1", "2.5", "99", "O", "7x", "*"];
    let (mut random, solutions) = (fastrand::Rng::with_seed(15), solutions());
    for style in styles() {
        for _ in 0..150 {
            let all = random.choice(&solutions).unwrap();
            let count = random.usize(2..5);
            let mut placements: Vec<_> =
                (0..count).map(|_| all[random.usize(..all.len())].clone()).collect();
            let (text, tokens) = style.write(&placements);
            assert_eq!(passes(&text, style.form), Some(count), "{text}");

            for slip in slips {
                let mut spoiled = text.clone();
                spoiled.replace_range(random.choice(&tokens).unwrap().clone(), slip);
                assert_eq!(passes(&spoiled, style.form), None, "{spoiled}");
            }

            // The queen moves into another's column, so no change of numbering can mend it.
            let columns = &mut placements[random.usize(..count)];
            let (n, row) = (columns.len(), random.usize(..columns.len()));
            columns[row] = columns[(row + random.usize(1..n)) % n];
            let (moved, _) = style.write(&placements);
            assert_eq!(passes(&moved, style.form), None, "{moved}");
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
                let are_labels = wrong == "0 1 2 3\n" && lines_up;
                assert_eq!(passes(&text, None), are_labels.then_some(1), "{text}");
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
