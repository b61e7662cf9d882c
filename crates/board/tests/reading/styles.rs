//! Writes placements in the ways that people and programs do.

use std::ops::Range;

use queencount_board::Form;

/// Marks the tokens that stand for a queen or a square, until the text is finished.
const OPEN: char = '«';
const CLOSE: char = '»';

/// How a text is put together. In `entry`, {R}, {C} and {F} stand for a queen's row, column and
/// file. If it holds {S}, each row is written square by square, with `marks` and `between_squares`.
pub struct Style {
    /// The text around all placements, and between them. {T} is their number.
    whole: [&'static str; 3],
    /// The text around one placement, and between its rows. {N} is its size, {K} its number.
    placement: [&'static str; 3],
    entry: &'static str,
    marks: [&'static str; 2],
    pub between_squares: &'static str,
    base: u32,
    pub form: Option<Form>,
}

const LINES: [&str; 3] = ["", "\n", "\n"];
const BLOCKS: [&str; 3] = ["", "\n\n", "\n"];
const ARRAY: [&str; 3] = ["[", ",\n ", "]"];

// What four solvers print around their answers.
const CLINGO: [&str; 3] = [
    "clingo version 5.8.2\nReading from q.lp\nSolving...\n",
    "\n",
    "\nSATISFIABLE\n\nModels       : {T}\nCalls        : 1\n\
     Time         : 0.031s (Solving: 0.00s 1st Model: 0.00s Unsat: 0.00s)\nCPU Time     : 0.002s\n",
];
const GLPK: [&str; 3] = [
    "GLPSOL--GLPK LP/MIP Solver 5.0\n10 lines were read\nGenerating a...\n\
     31 rows, 36 columns, 176 non-zeros\n36 integer variables, all of which are binary\n \
     A: min|aij| =  1.000e+00  max|aij| =  1.000e+00  ratio =  1.000e+00\n\
     *    23: obj =   6.000000000e+00 inf =   1.850e-16 (0)\n\
     +    76: mip =   6.000000000e+00 <=     tree is empty   0.0% (0; 15)\n\
     Time used:   0.0 secs\nMemory used: 0.2 Mb (210192 bytes)\n",
    "\n\n",
    "\nModel has been successfully processed\n",
];
const MINIZINC: [&str; 3] =
    ["", "\n", "\n==========\n%%%mzn-stat: nodes=17\n% time elapsed: 0.02 s\n"];
const OR_TOOLS: [&str; 3] = [
    "",
    "\n\n",
    "\n\nStatistics\n  conflicts      : 3\n  wall time      : 0.0123 s\n  solutions found: {T}\n",
];

fn list(whole: [&'static str; 3], placement: [&'static str; 3], entry: &'static str) -> Style {
    Style { whole, placement, entry, marks: ["", ""], between_squares: "", base: 0, form: None }
}

pub fn styles() -> Vec<Style> {
    let from_one = |style| Style { base: 1, ..style };
    let grid = |whole, placement, entry, marks, between_squares| Style {
        marks,
        between_squares,
        ..list(whole, placement, entry)
    };
    let (rows, json) = (["", "\n", ""], ["{\"n\":{N},\"solution\":[", ",", "]}"]);
    vec![
        list(LINES, ["", " ", ""], "«{C}»"),
        list(LINES, ["", ",", ""], "«{C}»"),
        list(LINES, ["", ";", ";;"], "\"«{C}»\""),
        list(LINES, ["{N}\n", "\t", ""], "«{C}»"),
        list(LINES, ["{K}. ", " ", " # found"], "«{C}»"),
        list(LINES, ["Solution #{K}: ", " ", ""], "«{C}»"),
        list(LINES, ["[", " ", "]"], "«{C}.»"),
        list(LINES, ["array([", ", ", "], dtype=int32)"], "«{C}»"),
        list(LINES, ["[", ", ", "]"], "np.int64(«{C}»)"),
        list(["", "; ", ""], ["answer = [", ",", "]"], "«{C}»"),
        list(BLOCKS, rows, "«{C}»"),
        list(ARRAY, ["[", ",\n", "]"], "«{C}»"),
        list(LINES, json, "«{C}»"),
        list(ARRAY, json, "«{C}»"),
        list(["{\"all\": [", ",", "]}"], ["[", ",", "]"], "[«{R}»,«{C}»]"),
        list(LINES, ["[", ",", "]"], "{\"row\":«{R}»,\"col\":«{C}»}"),
        list(LINES, ["[", ", ", "]"], "(«{R}»,«{C}»)"),
        list(LINES, ["", " ", ""], "(«{R}», «{C}»)"),
        list(LINES, ["", " ", ""], "«{R}»,«{C}»"),
        list(BLOCKS, rows, "«{R}» «{C}»"),
        list(BLOCKS, ["[", "\n ", "]"], "[«{R}» «{C}»]"),
        from_one(list(LINES, ["", "", ""], "«{C}»")),
        from_one(list(LINES, ["[1] ", " ", ""], "«{C}»")),
        from_one(list(LINES, ["q = [", ", ", "];\n----------"], "«{C}»")),
        from_one(list(LINES, ["Answer: {K}\n", " ", ""], "queen(«{R}»,«{C}»)")),
        from_one(list(BLOCKS, rows, "at(«{R}»,«{C}»).")),
        from_one(list(LINES, ["", " ", ""], "«{F}{R}»")),
        from_one(list(BLOCKS, rows, "«{F}{R}»")),
        list(LINES, ["{", ", ", "}"], "«{R}»: «{C}»"),
        list(LINES, ["{K} [", ", ", "]"], "«{C}»"),
        list(BLOCKS, rows, "Queen «{R}» at («{R}», «{C}»)"),
        list(BLOCKS, rows, "«{R}». «{R}»,«{C}»"),
        list(["Found {T} solutions:\n", "\n", "\n"], ["", " ", ""], "«{C}»"),
        from_one(list(BLOCKS, rows, "q[«{R}»] = «{C}»")),
        from_one(list(BLOCKS, rows, "Row «{R}»: Column «{C}»")),
        from_one(list(["", ", ", "\n"], ["", "", ""], "«{C}»")),
        from_one(list(LINES, ["{K}. ", "", ""], "«{C}»")),
        from_one(list(LINES, ["", "", ""], "«{F}{R}»")),
        from_one(list(CLINGO, ["Answer: {K} (Time: 0.031s)\n", " ", ""], "queen(«{R}»,«{C}»)")),
        from_one(list(MINIZINC, ["q = [", ", ", "];\n----------"], "«{C}»")),
        Style {
            form: Some(Form::Numbered),
            ..from_one(list(LINES, ["{K}    ", " ", ""], "«{C}»"))
        },
        Style { form: Some(Form::Pairs), ..list(LINES, ["", " ", ""], "«{R}» «{C}»") },
        grid(BLOCKS, rows, "{S}", ["Q", "."], ""),
        grid(BLOCKS, rows, "{S}", ["Q", "-"], " "),
        grid(BLOCKS, rows, "{S}", ["Q", "#"], ""),
        grid(BLOCKS, rows, "{S}", ["1", "0"], " "),
        grid(BLOCKS, rows, "{S}", ["1", "0"], ""),
        grid(BLOCKS, rows, "{S}", ["Q", ""], ","),
        grid(BLOCKS, rows, "|{S}|", ["Q", " "], "|"),
        grid(BLOCKS, rows, "[{S}]", ["Q", " "], "]["),
        grid(BLOCKS, ["Solution {K}\n", "\n", ""], "{R} {S}", ["♛", "·"], " "),
        grid(BLOCKS, ["Solution {K}, time = 0.01 s\n", "\n", ""], "{S} ", ["Q", "_"], " "),
        grid(LINES, ["[", "\n ", "]"], "[{S}]", ["1.", "0."], " "),
        grid(LINES, ["x = [| ", "\n | ", " |];"], "{S}", ["1", "0"], ", "),
        grid(BLOCKS, rows, "[{S}]", ["True", "False"], ", "),
        grid(GLPK, rows, " {S}", ["Q", "."], " "),
        grid(OR_TOOLS, ["Solution {K}, time = 0.002 s\n", "\n", ""], "{S} ", ["Q", "_"], " "),
        grid(ARRAY, ["[", ",", "]"], "\"{S}\"", ["Q", "."], ""),
    ]
}

impl Style {
    pub fn is_grid(&self) -> bool {
        self.entry.contains("{S}")
    }

    /// The text of `placements`, and where its tokens are.
    pub fn write(&self, placements: &[Vec<u32>]) -> (String, Vec<Range<usize>>) {
        let join = |[before, between, after]: [&str; 3], parts: Vec<String>| {
            format!("{before}{}{after}", parts.join(between))
        };
        let placement = |(number, columns): (u32, &Vec<u32>)| {
            let n = columns.len() as u32;
            let rows = (0..).zip(columns).map(|(row, &column)| self.row(n, row, column)).collect();
            let text = join(self.placement, rows);
            text.replace("{N}", &n.to_string()).replace("{K}", &number.to_string())
        };
        let marked = join(self.whole, (1..).zip(placements).map(placement).collect());
        let marked = marked.replace("{T}", &placements.len().to_string());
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
        let entry = self.entry.replace("{R}", &(row + self.base).to_string());
        let entry = entry.replace("{C}", &(column + self.base).to_string());
        entry.replace("{F}", &char::from(b'a' + column as u8).to_string()).replace("{S}", &squares)
    }
}
