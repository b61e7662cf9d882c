//! The numbers that stand before a placement without a word to name them.

use winnow::ascii::{digit1, space0, space1};
use winnow::combinator::{alt, delimited, eof, not, opt, peek, preceded, terminated};
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use super::token::*;

/// `leading number = "3." | "3)" | "3:" | "3 -" | "#3" | "[3]"`, or a number before a bracket.
pub(super) fn leading_number(input: &mut &str) -> Parsed<u64> {
    let before_list = peek((opt(','), space0, one_of(OPENING), not(word))).void();
    let colon = (gap, ':', not(digit1)).void();
    let sign = alt((')'.void(), colon, " - ".void(), before_list));
    let index =
        delimited('[', digits, (']', space1, not((gap, alt((boxed, one_of(CLOSING).void()))))));
    let numbered = delimited('#', digits, opt(one_of([':', '.', ')'])));
    alt((serial_with_point, terminated(digits, sign), numbered, index)).parse_next(input)
}

fn boxed(input: &mut &str) -> Parsed<()> {
    ('[', digits, ']').void().parse_next(input)
}

/// The `3.` of `3. 2 4 1 3`. In NumPy's `1. 3. 0. 2.` the next number has a point too.
pub(super) fn serial_with_point(input: &mut &str) -> Parsed<u64> {
    let next_real = (digit1, '.', space1, digit1);
    terminated(digits, ('.', space1, not(next_real), not(eof))).parse_next(input)
}

/// `adorned serial = "#3" | "--- 3 ---"`
pub(super) fn adorned_serial(input: &mut &str) -> Parsed<u64> {
    let adornment = || take_while(2.., ['-', '=', '*', '#', '<', '>']);
    let between = delimited((adornment(), space1), digits, (space1, adornment()));
    let numbered = preceded(('#', not('0')), digits);
    delimited(space0, alt((between, numbered)), space0).parse_next(input)
}
