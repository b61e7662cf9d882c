//! The parts that the SVG sheet and the heat map share.

use std::io::{self, Write};

use crate::Square;

pub(super) const INK: &str = "#23202b";
/// The room around a board, in pixels.
pub(super) const MARGIN: f64 = 26.0;

/// A queen that fills a square of side 1. It is a shape, because not every font has a queen.
pub(super) const QUEEN: &str = r##"<g id="queen" transform="scale(.01)" fill="#23202b">
<path d="M26 70 15 30l18 22 3-30 10 27 4-31 4 31 10-27 3 30 18-22-11 40z"/>
<rect x="24" y="74" width="52" height="11" rx="4"/>
<circle cx="15" cy="29" r="5"/><circle cx="35.5" cy="21" r="5"/><circle cx="50" cy="17" r="5"/>
<circle cx="64.5" cy="21" r="5"/><circle cx="85" cy="29" r="5"/>
</g>"##;

/// Opens the picture, and gives it a white background.
pub(super) fn start(title: &str, width: f64, height: f64, out: &mut impl Write) -> io::Result<()> {
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="system-ui, sans-serif" font-size="12" text-anchor="middle">
<title>{title}</title>
<rect width="{width}" height="{height}" fill="#fff"/>"##
    )
}

/// Numbers the columns and rows from `base`, for squares of `square` pixels.
pub(super) fn labels(n: u32, square: f64, base: u32, out: &mut impl Write) -> io::Result<()> {
    let digits = f64::from(n.max(1).ilog10() + 1);
    let font = (square * 1.6 / digits).floor().min(10.0).min(square / 2.0);
    writeln!(out, r##"<g font-size="{font}" fill="#6b6560">"##)?;
    for place in 0..n {
        let (label, middle) = (place + base, (f64::from(place) + 0.5) * square);
        writeln!(
            out,
            r#"<text x="{middle}" y="-5">{label}</text><text x="-5" y="{middle}" dy=".35em" text-anchor="end">{label}</text>"#
        )?;
    }
    writeln!(out, "</g>")
}

/// Greys out and crosses the `blocked` squares, whose side is 1.
pub(super) fn crosses(blocked: &[Square], out: &mut impl Write) -> io::Result<()> {
    if blocked.is_empty() {
        return Ok(());
    }
    let path = |steps: &str| -> String {
        blocked.iter().map(|Square { row, column }| format!("M{column} {row}{steps}")).collect()
    };
    writeln!(
        out,
        r##"<path d="{}" fill="#77737b"/>
<path class="blocked" d="{}" fill="none" stroke="#fff" stroke-width=".08" stroke-linecap="round"/>"##,
        path("h1v1h-1z"),
        path("m.3 .3l.4 .4m0-.4l-.4 .4"),
    )
}

/// Puts [`QUEEN`] on each of `queens`, whose side is 1.
pub(super) fn queens(queens: &[Square], out: &mut impl Write) -> io::Result<()> {
    queens.iter().try_for_each(|Square { row, column }| {
        writeln!(out, r##"<use href="#queen" x="{column}" y="{row}"/>"##)
    })
}
