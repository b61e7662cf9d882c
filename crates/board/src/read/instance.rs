//! Reads the boards that are not written as a grid: the parameter files of CSPLib's problems 079
//! and 080, the facts of an ASP solver, and a vector with empty rows.

use winnow::ascii::{dec_int, multispace0, multispace1, space0, till_line_ending};
use winnow::combinator::{
    alt, delimited, opt, preceded, repeat, separated, separated_pair, terminated,
};
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use super::fault::{Result, fault, quoted};
use super::grammar::token::{Parsed, digits, is_among, is_separator, keyword, word};
use crate::{Board, Square};

const PARAMETERS: [&str; 5] = ["n", "init", "blocks", "diags", "numdiags"];
/// The facts that give the size, or that list the rows or the columns.
const SIZE_FACTS: &[&str] = &["board", "size", "n", "dim", "row", "col", "column", "num", "number"];

/// The board in `text`, or nothing if it is in none of these forms. Each line ends with `\n` alone.
pub(super) fn read(text: &str) -> Option<Result<Board>> {
    let has = |rule: fn(&mut &str) -> Parsed<()>| {
        text.split(['\n', ';', '.']).any(|statement| rule(&mut statement.trim_start()).is_ok())
    };
    if has(starts_list_of_parameters) {
        Some(
            statements(text, parameter, "a parameter, such as n = 8 or blocks = [[1,1], [2,1]]")
                .and_then(from_parameters),
        )
    } else if has(starts_fact) {
        Some(
            statements(text, fact, "a fact, such as board(8) or block(1,2), and a point")
                .and_then(from_facts),
        )
    } else {
        partial_vector.parse(text).ok().and_then(|(n, entries)| from_vector(n, &entries))
    }
}

/// A name and its numbers, with the line that it starts on.
struct Statement<'a> {
    line: usize,
    name: &'a str,
    value: Value,
}

enum Value {
    Number(u32),
    Pairs(Vec<[u32; 2]>),
}

/// Reads all of `text` by `rule`, which is `expected` in words.
fn statements<'a>(
    text: &'a str,
    rule: fn(&mut &'a str) -> Parsed<(&'a str, Value)>,
    expected: &str,
) -> Result<Vec<Statement<'a>>> {
    let (mut rest, mut line, mut found) = (text, 1, Vec::new());
    loop {
        line += skip.take().parse_next(&mut rest).map_or(0, |it| it.matches('\n').count());
        if rest.is_empty() {
            return Ok(found);
        }
        let start = rest;
        let Ok(((name, value), read)) = rule.with_taken().parse_next(&mut rest) else {
            return Err(fault(line, format!("expected {expected}; found {}", quoted(start))));
        };
        found.push(Statement { line, name, value });
        line += read.matches('\n').count();
    }
}

/// Space, comments, the line on which a file of Essence names its language, and ASP's `#show`.
fn skip(input: &mut &str) -> Parsed<()> {
    let hash = ('#', winnow::combinator::not("const")).void();
    let comment = (alt((one_of(['$', '%']).void(), hash, "language ".void())), till_line_ending);
    repeat(0.., alt((multispace1.void(), comment.void()))).parse_next(input)
}

fn number(input: &mut &str) -> Parsed<u32> {
    delimited(skip, digits.verify_map(|value| value.try_into().ok()), skip).parse_next(input)
}

fn starts_list_of_parameters(input: &mut &str) -> Parsed<()> {
    name.verify(|name| is_among(name, &["init", "blocks", "diags"])).void().parse_next(input)
}

/// `parameter = ["letting"] name ("=" | "be") (number | "[" pair {"," pair} "]") [";"]`
fn parameter<'a>(input: &mut &'a str) -> Parsed<(&'a str, Value)> {
    let pair = delimited((skip, '['), separated_pair(number, ',', number), (']', skip));
    let pairs = separated(0.., pair.map(<[u32; 2]>::from), ',');
    let list = delimited((skip, '['), pairs, (opt(','), skip, ']'));
    let value = alt((number.map(Value::Number), list.map(Value::Pairs)));
    (name, terminated(value, opt(';'))).parse_next(input)
}

fn name<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    delimited(opt(("letting", multispace1)), word, (multispace0, alt(("=", "be "))))
        .parse_next(input)
}

fn from_parameters(statements: Vec<Statement>) -> Result<Board> {
    for (index, Statement { line, name, value }) in statements.iter().enumerate() {
        let cause = match (*name, value) {
            _ if !PARAMETERS.contains(name) => {
                format!("{} is not one of the parameters {}", quoted(name), PARAMETERS.join(", "))
            }
            _ if statements[..index].iter().any(|earlier| earlier.name == *name) => {
                format!("the parameter {name} is given twice")
            }
            ("n" | "numdiags", Value::Pairs(_)) => format!("{name} must be a number"),
            ("init" | "blocks" | "diags", Value::Number(_)) => {
                format!("{name} must be a list of pairs")
            }
            _ => continue,
        };
        return Err(fault(*line, cause));
    }
    let n = numbers(&statements, &["n"]).next();
    let n = n.ok_or_else(|| fault(None, "the parameters need a size, such as n = 8"))?;
    let mut board = Board::new(n)?;
    for (pair, line) in pairs(&statements, &["blocks"]) {
        board = board.with_block(square(pair, 1, n, line)?)?;
    }
    let count = pairs(&statements, &["diags"]).count();
    if numbers(&statements, &["numdiags"]).any(|stated| stated as usize != count) {
        return Err(fault(None, format!("numdiags is not {count}, the length of diags")));
    }
    for (diagonal, line) in pairs(&statements, &["diags"]) {
        board = without_diagonal(board, diagonal, line)?;
    }
    for (pair, line) in pairs(&statements, &["init"]) {
        board = board.with_queen(square(pair, 0, n, line)?)?;
    }
    Ok(board)
}

/// Kind 1 has row + column = place, and kind 0 is its mirror image from left to right.
fn without_diagonal(mut board: Board, [place, kind]: [u32; 2], line: usize) -> Result<Board> {
    let n = board.size();
    if kind > 1 || place >= (2 * n).saturating_sub(1) {
        return Err(fault(line, format!("[{place},{kind}] is not a diagonal of a board of {n}")));
    }
    for row in (0..n).filter(|&row| (row..row + n).contains(&place)) {
        let column = if kind == 1 { place - row } else { n - 1 - (place - row) };
        board = board.with_block(Square::new(row, column))?;
    }
    Ok(board)
}

fn starts_fact(input: &mut &str) -> Parsed<()> {
    (word, '(', space0, digits, space0, one_of([',', ')']))
        .verify(|(name, ..)| {
            is_among(name, SIZE_FACTS) || is_among(name, BLOCK_FACTS) || is_among(name, QUEEN_FACTS)
        })
        .void()
        .parse_next(input)
}

const BLOCK_FACTS: &[&str] = &["block", "blocked"];
const QUEEN_FACTS: &[&str] = &["queen", "q", "given"];

/// `fact = "board(8)." | "row(1..8)." | "#const n = 8." | "block(1,2)." | "queen(3,4)."`
fn fact<'a>(input: &mut &'a str) -> Parsed<(&'a str, Value)> {
    let last = || preceded(opt((skip, "1..")), number).map(Value::Number);
    let size = (keyword(SIZE_FACTS), delimited('(', last(), ')'));
    let constant = preceded(("#const", skip), separated_pair("n", (skip, '='), last()));
    let pair = separated_pair(number, ',', number).map(|pair| Value::Pairs(vec![pair.into()]));
    let square = (alt((keyword(BLOCK_FACTS), keyword(QUEEN_FACTS))), delimited('(', pair, ')'));
    terminated(alt((size, constant, square)), (skip, '.')).parse_next(input)
}

/// Facts count from 1, as those of the ASP competitions do, unless one of them has a 0.
fn from_facts(facts: Vec<Statement>) -> Result<Board> {
    let largest = |name| numbers(&facts, &[name]).max();
    let mut sizes = SIZE_FACTS.iter().filter_map(|&name| largest(name));
    let n = sizes.next().ok_or_else(|| fault(None, "the facts need a size, such as board(8)."))?;
    if let Some(other) = sizes.find(|&other| other != n) {
        return Err(fault(None, format!("the facts give two sizes, {n} and {other}")));
    }
    for &name in SIZE_FACTS {
        let mut listed: Vec<u32> = numbers(&facts, &[name]).collect();
        listed.sort_unstable();
        listed.dedup();
        if listed.len() > 1 && !listed.iter().copied().eq(1..=n) {
            return Err(fault(
                None,
                format!("the facts {name} give no one size, and do not count from 1 to {n}"),
            ));
        }
    }
    let (blocks, queens) = (pairs(&facts, BLOCK_FACTS), pairs(&facts, QUEEN_FACTS));
    let has_zero = blocks.clone().chain(queens.clone()).any(|(pair, _)| pair.contains(&0));
    let (mut board, base) = (Board::new(n)?, u32::from(!has_zero));
    for (pair, line) in blocks {
        board = board.with_block(square(pair, base, n, line)?)?;
    }
    for (pair, line) in queens {
        board = board.with_queen(square(pair, base, n, line)?)?;
    }
    Ok(board)
}

fn numbers(statements: &[Statement], names: &[&str]) -> std::vec::IntoIter<u32> {
    let number = |statement: &Statement| match statement.value {
        Value::Number(number) if is_among(statement.name, names) => Some(number),
        _ => None,
    };
    Vec::from_iter(statements.iter().filter_map(number)).into_iter()
}

/// The pairs under any of the `names`, each with the line on which its statement starts.
fn pairs(statements: &[Statement], names: &[&str]) -> std::vec::IntoIter<([u32; 2], usize)> {
    let mut found = Vec::new();
    for Statement { line, name, value } in statements {
        if let Value::Pairs(pairs) = value
            && is_among(name, names)
        {
            found.extend(pairs.iter().map(|&pair| (pair, *line)));
        }
    }
    found.into_iter()
}

fn square([row, column]: [u32; 2], base: u32, n: u32, line: usize) -> Result<Square> {
    if [row, column].iter().all(|it| (base..base + n).contains(it)) {
        return Ok(Square::new(row - base, column - base));
    }
    let cause =
        format!("[{row},{column}] is off the board of {n} by {n}, which counts from {base}");
    Err(fault(line, cause))
}

/// `partial vector = ["n ="] number, entry {entry}`, with the size on a line of its own.
fn partial_vector(input: &mut &str) -> Parsed<(u32, Vec<i64>)> {
    let stated = preceded((skip, opt((keyword(&["n"]), space0, '=', space0))), digits);
    let size = terminated(stated.verify_map(|n| n.try_into().ok()), (space0, '\n', skip));
    let entries =
        separated(1.., dec_int::<_, i64, _>, take_while(1..4, |c| c != '\n' && is_separator(c)));
    (size, delimited(opt('['), entries, (space0, opt(']'), skip))).parse_next(input)
}

/// An empty row is 0 where the columns count from 1, and -1 where they count from 0.
fn from_vector(n: u32, entries: &[i64]) -> Option<Result<Board>> {
    let (length, is_zero_based) = (entries.len(), entries.contains(&-1));
    if length < 2 {
        return None;
    }
    let zeros = entries.iter().filter(|&&entry| entry == 0).count();
    let cause = if length != n as usize {
        format!("the size is {n}, but the vector has {length} entries")
    } else if entries.iter().all(|entry| matches!(entry, 0 | 1)) {
        "the numbers may be a vector with 0 for an empty row, or the first row of a grid: \
         write a whole grid"
            .into()
    } else if !is_zero_based && zeros == 1 && !entries.contains(&n.into()) {
        "the 0 may be an empty row or the first column: write a grid, or count from 0 with \
         -1 for an empty row"
            .into()
    } else {
        return Some(with_columns(n, entries, (!is_zero_based).into()));
    };
    Some(Err(fault(None, cause)))
}

fn with_columns(n: u32, entries: &[i64], base: i64) -> Result<Board> {
    let mut board = Board::new(n)?;
    for (row, &entry) in (0..).zip(entries).filter(|&(_, &entry)| entry != base - 1) {
        let column =
            entry.checked_sub(base).and_then(|it| u32::try_from(it).ok()).filter(|&it| it < n);
        let refusal = || {
            fault(None, format!("{entry} is off the board of {n} by {n}, which counts from {base}"))
        };
        board = board.with_queen(Square::new(row, column.ok_or_else(refusal)?))?;
    }
    Ok(board)
}
