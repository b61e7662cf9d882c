//! Draws boards of one size side by side, as one SVG sheet.

use std::io::{self, Write};

use super::shapes::{self, INK, MARGIN, QUEEN};
use super::to_text;
use crate::{Board, Numbering, Square};

/// The most boards on an SVG sheet. Browsers grow slow beyond this, and it is enough for all 2680
/// solutions of size 11.
pub const MAX_SHEET_BOARDS: usize = 5000;

/// The greatest width of a sheet of several boards, in pixels.
const SHEET_WIDTH: f64 = 1000.0;
const CAPTION_HEIGHT: f64 = 20.0;
/// Room for the longest caption.
const CAPTION_WIDTH: f64 = 144.0;

const CHEQUERS: &str = r##"<pattern id="squares" width="2" height="2" patternUnits="userSpaceOnUse">
<path d="M0 0h2v2H0z" fill="#f2e6cf"/><path d="M1 0h1v1H1zM0 1h1v1H0z" fill="#c9a57a"/>
</pattern>"##;

/// One board of a sheet.
#[derive(Clone, Debug)]
pub(super) struct Picture {
    pub(super) queens: Vec<Square>,
    pub(super) caption: String,
}

impl Board {
    /// An SVG picture of the board, with its given queens and its blocked squares.
    pub fn to_svg(&self, numbering: Numbering) -> String {
        let (n, blocked) = (self.size(), Vec::from_iter(self.blocked()));
        let picture = Picture { queens: self.queens().into(), caption: String::new() };
        let title = format!("A board of {n} by {n}");
        to_text(|out| draw(&title, n, &blocked, &[picture], numbering.first(), out))
    }
}

/// All `pictures` have the same `blocked` squares. Labels count from `base`.
pub(super) fn draw(
    title: &str,
    n: u32,
    blocked: &[Square],
    pictures: &[Picture],
    base: u32,
    out: &mut impl Write,
) -> io::Result<()> {
    // Whole pixels keep the edges of the squares sharp.
    let square = (640.0 / f64::from(n)).floor().clamp(12.0, 26.0);
    let side = square * f64::from(n);
    let (step_x, step_y) = match pictures {
        [only] if only.caption.is_empty() => (side + MARGIN, side + MARGIN),
        _ => (side.max(CAPTION_WIDTH) + MARGIN, side + MARGIN + CAPTION_HEIGHT),
    };
    let across = (((SHEET_WIDTH - MARGIN) / step_x) as usize).min(pictures.len()).max(1);
    let width = MARGIN + step_x * across as f64;
    let height = MARGIN + (step_y * pictures.len().div_ceil(across) as f64).max(CAPTION_HEIGHT);

    // Pictures on one web page share their ids, so different boards need different ones.
    let empty_board = to_text(|out| empty_board(n, square, blocked, base, out));
    let id = format!("board-{:08x}", crc32fast::hash(empty_board.as_bytes()));
    shapes::start(title, width, height, out)?;
    writeln!(out, "<defs>\n{CHEQUERS}\n{QUEEN}\n<g id=\"{id}\">\n{empty_board}</g>\n</defs>")?;
    if pictures.is_empty() {
        writeln!(out, r#"<text x="{}" y="27">No solution</text>"#, width / 2.0)?;
    }
    for (index, Picture { queens, caption }) in pictures.iter().enumerate() {
        let x = (MARGIN + step_x - side) / 2.0 + step_x * (index % across) as f64;
        let y = MARGIN + step_y * (index / across) as f64;
        writeln!(
            out,
            r##"<g class="board" data-n="{n}" transform="translate({x} {y})">
<use href="#{id}"/><text x="{}" y="{}" fill="{INK}">{caption}</text>
<g transform="scale({square})">"##,
            side / 2.0,
            side + 17.0,
        )?;
        shapes::queens(queens, out)?;
        writeln!(out, "</g></g>")?;
    }
    writeln!(out, "</svg>")
}

fn empty_board(
    n: u32,
    square: f64,
    blocked: &[Square],
    base: u32,
    out: &mut impl Write,
) -> io::Result<()> {
    shapes::labels(n, square, base, out)?;
    writeln!(
        out,
        r##"<g transform="scale({square})">
<rect width="{n}" height="{n}" fill="url(#squares)" stroke="#7d6243" stroke-width=".05"/>"##
    )?;
    shapes::crosses(blocked, out)?;
    writeln!(out, "</g>")
}
