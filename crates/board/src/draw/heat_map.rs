//! Draws a count for each square as an SVG heat map.

use std::io::{self, Write};

use super::shapes::{self, INK, MARGIN, QUEEN};
use super::to_text;
use crate::{Board, Error, Numbering, Square};

/// Red, green and blue from the least count to the greatest. Lightness falls steadily, so the map
/// reads the same in grey and to colour-blind eyes.
const SHADES: [[f64; 3]; 3] = [[253.0, 236.0, 190.0], [235.0, 130.0, 60.0], [110.0, 20.0, 40.0]];
const LEGEND_HEIGHT: f64 = 52.0;
/// Room for the legend's sentence and for two counts of 20 digits.
const LEGEND_WIDTH: f64 = 312.0;
const COUNT_FONT: f64 = 10.0;
const DIGIT_WIDTH: f64 = 6.4;

impl Board {
    /// An SVG heat map of `counts[row][column]`, the number of solutions with a queen on each
    /// square. It shows the given queens and the blocked squares, and leaves a count of 0 white.
    /// Each count is written on its square if all of them fit, and is always the square's tooltip.
    ///
    /// ```
    /// use queencount_board::{Board, Numbering};
    ///
    /// let svg = Board::new(1)?.heat_map(&[vec![1]], Numbering::ZeroBased)?;
    /// assert!(svg.contains("<title>(0,0): 1</title>"));
    /// # Ok::<(), queencount_board::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::WrongShape`] unless there is one count for each square.
    pub fn heat_map(&self, counts: &[Vec<u128>], numbering: Numbering) -> Result<String, Error> {
        let n = self.size();
        if counts.len() != n as usize || counts.iter().any(|row| row.len() != n as usize) {
            return Err(Error::WrongShape { n });
        }
        // A given queen is in every solution, so its count would use up most of the scale.
        let is_open = |square| !self.is_blocked(square) && !self.queens().contains(&square);
        let all = (0..).zip(counts).flat_map(|(row, counts)| {
            (0..).zip(counts).map(move |(column, &count)| (Square::new(row, column), count))
        });
        let open: Vec<(Square, u128)> = all.filter(|&(square, _)| is_open(square)).collect();
        Ok(to_text(|out| draw(self, &open, numbering, out)))
    }
}

fn draw(
    board: &Board,
    counts: &[(Square, u128)],
    numbering: Numbering,
    out: &mut impl Write,
) -> io::Result<()> {
    let n = board.size();
    let positive = counts.iter().map(|&(_, count)| count).filter(|&count| count > 0);
    let range = positive.clone().min().zip(positive.max());
    let (least, most) = range.unwrap_or_default();
    let square = (720.0 / f64::from(n)).floor().clamp(12.0, 48.0);
    let counts_fit = most.to_string().len() as f64 * DIGIT_WIDTH + 4.0 <= square;
    let side = square * f64::from(n);
    let width = side.max(LEGEND_WIDTH) + 2.0 * MARGIN;

    let title = format!("Solutions with a queen on each square of a board of {n} by {n}");
    shapes::start(&title, width, side + 2.0 * MARGIN + LEGEND_HEIGHT, out)?;
    writeln!(out, "<defs>\n{QUEEN}\n</defs>")?;
    writeln!(out, r#"<g transform="translate({} {MARGIN})">"#, (width - side) / 2.0)?;
    shapes::labels(n, square, numbering.first(), out)?;
    for &(at, count) in counts {
        let heat = count.saturating_sub(least) as f64 / (most - least).max(1) as f64;
        let fill = if count == 0 { "#fff".into() } else { shade(heat) };
        let (x, y) = (f64::from(at.column) * square, f64::from(at.row) * square);
        writeln!(
            out,
            r##"<rect x="{x}" y="{y}" width="{square}" height="{square}" fill="{fill}" stroke="#e4e0da" stroke-width=".5"><title>{}: {count}</title></rect>"##,
            numbering.name(at)
        )?;
        if counts_fit {
            let (x, y) = (x + square / 2.0, y + square / 2.0);
            let ink = if heat > 0.62 { "#fff" } else { INK };
            writeln!(
                out,
                r#"<text x="{x}" y="{y}" dy=".35em" font-size="{COUNT_FONT}" fill="{ink}" pointer-events="none">{count}</text>"#
            )?;
        }
    }
    writeln!(out, r#"<g transform="scale({square})">"#)?;
    shapes::crosses(&Vec::from_iter(board.blocked()), out)?;
    shapes::queens(board.queens(), out)?;
    writeln!(
        out,
        r##"</g>
<rect width="{side}" height="{side}" fill="none" stroke="#7d6243"/>
</g>
<g transform="translate({} {})" fill="{INK}">"##,
        (width - LEGEND_WIDTH) / 2.0,
        MARGIN + side + 22.0
    )?;
    legend(range, out)?;
    writeln!(out, "</g>\n</svg>")
}

/// `range` has the least and the greatest count above 0, if there is one.
fn legend(range: Option<(u128, u128)>, out: &mut impl Write) -> io::Result<()> {
    let middle = LEGEND_WIDTH / 2.0;
    let Some((least, most)) = range else {
        return writeln!(out, r#"<text x="{middle}">No solution uses an open square</text>"#);
    };
    let last_heat = f64::from(most > least);
    let (id, stops) = (format!("heat-{last_heat}"), [0.0, 0.5, 1.0]);
    let stop = |at: f64| format!(r#"<stop offset="{at}" stop-color="{}"/>"#, shade(at * last_heat));
    writeln!(
        out,
        r#"<text x="{middle}">Solutions with a queen on the square</text>
<linearGradient id="{id}">{}</linearGradient>
<rect y="8" width="{LEGEND_WIDTH}" height="10" fill="url(#{id})"/>
<text y="33" text-anchor="start">{least}</text>
<text x="{LEGEND_WIDTH}" y="33" text-anchor="end">{most}</text>"#,
        stops.map(stop).concat()
    )
}

/// The colour for a `heat` from 0 to 1.
fn shade(heat: f64) -> String {
    let half = usize::from(heat > 0.5);
    let (from, to, share) = (SHADES[half], SHADES[half + 1], 2.0 * heat - half as f64);
    let [red, green, blue] = [0, 1, 2].map(|i| (from[i] + (to[i] - from[i]) * share).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
