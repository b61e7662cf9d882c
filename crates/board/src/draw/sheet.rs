//! Draws boards side by side, as one SVG sheet.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::shapes::{self, INK, MARGIN, QUEEN};
use super::to_text;
use crate::{Board, Conflict, Numbering, Square};

/// The most boards on an SVG sheet. Browsers grow slow beyond this, and it is enough for all 2680
/// solutions of size 11.
pub const MAX_SHEET_BOARDS: usize = 5000;

/// The greatest width of a sheet of several boards, in pixels.
const SHEET_WIDTH: f64 = 1000.0;
const CAPTION_HEIGHT: f64 = 20.0;
/// Room for the longest caption.
const CAPTION_WIDTH: f64 = 144.0;
const ALARM: &str = "#d0202e";

const CHEQUERS: &str = r##"<pattern id="squares" width="2" height="2" patternUnits="userSpaceOnUse">
<path d="M0 0h2v2H0z" fill="#f2e6cf"/><path d="M1 0h1v1H1zM0 1h1v1H0z" fill="#c9a57a"/>
</pattern>"##;

/// One board of a sheet.
#[derive(Clone, Debug, Default)]
pub(super) struct Picture {
    pub(super) n: u32,
    /// The label of the first row and column.
    pub(super) base: u32,
    pub(super) queens: Vec<Square>,
    pub(super) conflicts: Vec<Conflict>,
    pub(super) caption: String,
}

impl Picture {
    pub(super) fn new(n: u32, base: u32, queens: Vec<Square>) -> Self {
        Self { n, base, queens, ..Self::default() }
    }

    /// The side of a square. Whole pixels keep its edges sharp.
    fn square(&self) -> f64 {
        (640.0 / f64::from(self.n)).floor().clamp(12.0, 26.0)
    }

    fn side(&self) -> f64 {
        self.square() * f64::from(self.n)
    }
}

impl Board {
    /// An SVG picture of the board, with its given queens and its blocked squares.
    pub fn to_svg(&self, numbering: Numbering) -> String {
        let (n, blocked) = (self.size(), Vec::from_iter(self.blocked()));
        let picture = Picture::new(n, numbering.first(), self.queens().into());
        to_text(|out| draw(&format!("A board of {n} by {n}"), &blocked, &[picture], out))
    }
}

/// All `pictures` have the same `blocked` squares.
pub(super) fn draw(
    title: &str,
    blocked: &[Square],
    pictures: &[Picture],
    out: &mut impl Write,
) -> io::Result<()> {
    let largest = pictures.iter().map(Picture::side).fold(0.0, f64::max);
    let (step_x, step_y) = match pictures {
        [only] if only.caption.is_empty() => (largest + MARGIN, largest + MARGIN),
        _ => (largest.max(CAPTION_WIDTH) + MARGIN, largest + MARGIN + CAPTION_HEIGHT),
    };
    let across = (((SHEET_WIDTH - MARGIN) / step_x) as usize).min(pictures.len()).max(1);
    let width = MARGIN + step_x * across as f64;
    let height = MARGIN + (step_y * pictures.len().div_ceil(across) as f64).max(CAPTION_HEIGHT);

    shapes::start(title, width, height, out)?;
    let ids = define_boards(blocked, pictures, out)?;
    // A sheet may be empty although solutions exist, so it claims nothing about them.
    if pictures.is_empty() {
        writeln!(out, r#"<text x="{}" y="27">Nothing to draw</text>"#, width / 2.0)?;
    }
    for (index, picture) in pictures.iter().enumerate() {
        let (Picture { n, base, queens, conflicts, caption }, side) = (picture, picture.side());
        let x = (MARGIN + step_x - side) / 2.0 + step_x * (index % across) as f64;
        let y = MARGIN + step_y * (index / across) as f64;
        writeln!(
            out,
            r##"<g class="board" data-n="{n}" transform="translate({x} {y})">
<use href="#{}"/><text x="{}" y="{}" fill="{INK}">{caption}</text>
<g transform="scale({})">"##,
            ids[&(*n, *base)],
            side / 2.0,
            side + 17.0,
            picture.square(),
        )?;
        conflicts.iter().try_for_each(|conflict| mark(conflict, out))?;
        shapes::queens(queens, out)?;
        writeln!(out, "</g></g>")?;
    }
    writeln!(out, "</svg>")
}

/// Defines an empty board for each size and base among `pictures`, and gives their ids.
fn define_boards(
    blocked: &[Square],
    pictures: &[Picture],
    out: &mut impl Write,
) -> io::Result<BTreeMap<(u32, u32), String>> {
    let mut ids = BTreeMap::new();
    writeln!(out, "<defs>\n{CHEQUERS}\n{QUEEN}")?;
    for picture in pictures {
        if ids.contains_key(&(picture.n, picture.base)) {
            continue;
        }
        // Pictures on one web page share their ids, so different boards need different ones.
        let board = to_text(|out| empty_board(picture, blocked, out));
        let id = format!("board-{:08x}", crc32fast::hash(board.as_bytes()));
        writeln!(out, "<g id=\"{id}\">\n{board}</g>")?;
        ids.insert((picture.n, picture.base), id);
    }
    writeln!(out, "</defs>").map(|()| ids)
}

fn empty_board(picture: &Picture, blocked: &[Square], out: &mut impl Write) -> io::Result<()> {
    let (n, square) = (picture.n, picture.square());
    shapes::labels(n, square, picture.base, out)?;
    writeln!(
        out,
        r##"<g transform="scale({square})">
<rect width="{n}" height="{n}" fill="url(#squares)" stroke="#7d6243" stroke-width=".05"/>"##
    )?;
    shapes::crosses(blocked, out)?;
    writeln!(out, "</g>")
}

/// Frames the squares of both queens, and draws the line between them.
fn mark(conflict: &Conflict, out: &mut impl Write) -> io::Result<()> {
    let [(x1, y1), (x2, y2)] = conflict.queens.map(|queen| (queen.column, queen.row));
    writeln!(
        out,
        r#"<path class="conflict" d="M{x1} {y1}h1v1h-1zM{x2} {y2}h1v1h-1zM{x1}.5 {y1}.5L{x2}.5 {y2}.5" fill="{ALARM}" fill-opacity=".3" stroke="{ALARM}" stroke-width=".08"/>"#
    )
}
