//! What the grammar finds in a line. Whether an item is a whole placement, a part of one or a
//! remark about one often depends on the lines around it, which the grammar does not see.

/// An item, with the user's text that it was read from.
pub(super) struct Piece<'a> {
    pub(super) text: &'a str,
    pub(super) item: Item,
}

pub(super) enum Item {
    /// A number that has a line or a pair of brackets to itself.
    Lone(Numeral),
    /// A number after a caption, as in `best: 2413`.
    Captioned(Numeral),
    List(List),
    Squares(Squares),
    Row(Row),
    /// Letters in order, as in `a b c d`, or names that count, as in `col1,col2,col3`.
    Headings,
    /// A line such as `+---+---+`.
    Rule,
    /// The start or the end of a list of lists. No placement goes on across it.
    Edge,
    /// A number in a title.
    Figure(Meaning, u64),
    /// A time, a date or a statistic.
    Statistic,
    /// A line without data. Its figures and statistics come before it, as items of their own.
    Title {
        has_numbers: bool,
    },
    /// Text that cannot be read, and why.
    Fault(String),
}

impl Item {
    /// Whether this could be a placement, or a part of one.
    pub(super) fn is_data(&self) -> bool {
        use Item::*;
        matches!(self, Lone(_) | List(_) | Squares(_) | Row(_))
    }
}

/// What the words around a number say that it is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    /// `n = 8`
    Size,
    /// `Solution 3`
    Serial,
    /// The `3` of `3) 1 3 0 2`, which some programs use for the size instead.
    Leading,
    /// `92 solutions`
    Count,
    /// The words do not say.
    Unknown,
    /// It is a part of a name, or an index or an argument: `queens8.txt`, `Row 1`, `solve(8)`.
    InName,
    /// It has no words around it.
    Lone,
    /// The length of a line of dots, which is a rule only if it is too long for a row.
    Dots,
}

/// A number as it was written. Its digits may be a packed vector, or a row of 0 and 1.
#[derive(Clone, Copy)]
pub(super) struct Numeral {
    pub(super) value: u64,
    pub(super) length: usize,
}

impl From<u32> for Numeral {
    fn from(value: u32) -> Self {
        Self { value: value.into(), length: value.max(1).ilog10() as usize + 1 }
    }
}

impl Numeral {
    /// Whether it has as many digits as a packed vector can have. No smaller board but that of size
    /// 1 has a solution, and no larger one can name its columns by digits.
    pub(super) fn could_be_packed(self) -> bool {
        (4..=10).contains(&self.length)
    }

    pub(super) fn digits(self) -> Vec<u32> {
        let text = format!("{:01$}", self.value, self.length);
        text.chars().filter_map(|c| c.to_digit(10)).collect()
    }
}

/// Numbers in a row: a vector, a pair, a row of 0 and 1, or the labels of a grid's columns.
pub(super) struct List {
    pub(super) values: Vec<u32>,
    pub(super) setting: Setting,
}

/// What stands around a list.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setting {
    /// It has its line to itself.
    Bare,
    /// It is a line of a vector that R has printed, and starts at this entry, counted from 1.
    Indexed(u64),
    /// It is in brackets, or one of several on its line.
    Enclosed,
    /// It follows a caption, such as `q =`.
    Captioned,
}

/// Queens that are named by row and column, as the text counts them.
pub(super) struct Squares {
    pub(super) squares: Vec<[u32; 2]>,
    pub(super) is_chess: bool,
    /// The `3` of `Queen 3 at (2, 0)`.
    pub(super) ordinal: Option<u64>,
}

impl Squares {
    /// The squares whose rows and columns are the `values` in turn.
    pub(super) fn pairs(values: &[u32]) -> Self {
        Self { squares: values.as_chunks().0.into(), is_chess: false, ordinal: None }
    }
}

/// A row of a grid. A label that is also a mark, as `0` and `1` are, is left among the cells.
#[derive(Clone)]
pub(super) struct Row {
    pub(super) label: Option<u32>,
    /// A blank cell is a space.
    pub(super) cells: Vec<char>,
}

/// Where an item stands.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) text: &'a str,
    pub(super) line: usize,
    /// How many lines below the item before it.
    pub(super) gap: usize,
}
