//! Draws solutions as one SVG sheet. The queen is a shape, since not every font has one.

use std::io::{self, Write};

use crate::cli::output::format::Entry;

/// Browsers grow slow beyond this. It admits all 2680 solutions for n = 11.
pub(crate) const MOST_BOARDS: usize = 5000;

/// The widest that a sheet of several boards gets, in pixels.
const SHEET_PIXELS: f64 = 1000.0;

const SHAPES: &str = r##"<pattern id="squares" width="2" height="2" patternUnits="userSpaceOnUse">
<path d="M0 0h2v2H0z" fill="#f2e6cf"/><path d="M1 0h1v1H1zM0 1h1v1H0z" fill="#c9a57a"/>
</pattern>
<g id="queen" transform="scale(.01)" fill="#23202b">
<path d="M26 70 15 30l18 22 3-30 10 27 4-31 4 31 10-27 3 30 18-22-11 40z"/>
<rect x="24" y="74" width="52" height="11" rx="4"/>
<circle cx="15" cy="29" r="5"/><circle cx="35.5" cy="21" r="5"/><circle cx="50" cy="17" r="5"/>
<circle cx="64.5" cy="21" r="5"/><circle cx="85" cy="29" r="5"/>
</g>"##;

/// Lengths in whole pixels, which keeps the squares' edges sharp.
struct Layout {
    square: f64,
    side: f64,
    across: usize,
}

impl Layout {
    const MARGIN: f64 = 26.0;
    const CAPTION: f64 = 20.0;
    /// Room for the longest caption.
    const NARROWEST: f64 = 144.0;

    fn new(n: u32, boards: usize) -> Self {
        let square = (640.0 / f64::from(n)).floor().clamp(12.0, 26.0);
        let mut layout = Self { square, side: square * f64::from(n), across: 1 };
        let fitting = ((SHEET_PIXELS - Self::MARGIN) / layout.step().0) as usize;
        layout.across = fitting.min(boards).max(1);
        layout
    }

    /// From one board to the next, across and down.
    fn step(&self) -> (f64, f64) {
        (self.side.max(Self::NARROWEST) + Self::MARGIN, self.side + Self::MARGIN + Self::CAPTION)
    }
}

pub(crate) fn draw(n: u32, entries: &[Entry], base: u32, out: &mut impl Write) -> io::Result<()> {
    let layout = Layout::new(n, entries.len());
    let (Layout { square, side, across }, (step_x, step_y)) = (&layout, layout.step());
    let width = Layout::MARGIN + step_x * *across as f64;
    let height = Layout::MARGIN + (step_y * entries.len().div_ceil(*across) as f64).max(20.0);
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="system-ui, sans-serif" font-size="12" text-anchor="middle">
<title>Solutions of the {n}-queens problem</title>
<defs>
{SHAPES}
<g id="labels" font-size="{font}" fill="#6b6560">"##,
        font =
            (square * 1.6 / f64::from(n.max(1).ilog10() + 1)).floor().min(10.0).min(square / 2.0),
    )?;
    for place in 0..n {
        let (label, middle) = (place + base, (f64::from(place) + 0.5) * square);
        writeln!(
            out,
            r#"<text x="{middle}" y="-5">{label}</text><text x="-5" y="{middle}" dy=".35em" text-anchor="end">{label}</text>"#
        )?;
    }
    writeln!(out, "</g>\n</defs>\n<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>")?;
    if entries.is_empty() {
        writeln!(out, r#"<text x="{}" y="27">No solution</text>"#, width / 2.0)?;
    }
    for (index, entry) in entries.iter().enumerate() {
        let indent = (step_x - Layout::MARGIN - side) / 2.0;
        let x = Layout::MARGIN + indent + step_x * (index % across) as f64;
        let y = Layout::MARGIN + step_y * (index / across) as f64;
        writeln!(
            out,
            r##"<g class="board" data-n="{n}" transform="translate({x} {y})">
<use href="#labels"/><text x="{}" y="{}" fill="#23202b">{}</text>
<g transform="scale({square})">
<rect width="{n}" height="{n}" fill="url(#squares)" stroke="#7d6243" stroke-width=".05"/>"##,
            side / 2.0,
            side + 17.0,
            entry.caption(index as u64 + 1),
        )?;
        for (row, column) in entry.solution.columns().iter().enumerate() {
            writeln!(out, r##"<use href="#queen" x="{column}" y="{row}"/>"##)?;
        }
        writeln!(out, "</g></g>")?;
    }
    writeln!(out, "</svg>")
}
