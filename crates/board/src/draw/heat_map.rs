//! Draws a count or a share for each square as an SVG heat map.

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
/// On a board with more rows than this, each patch of colour covers several squares.
const MOST_PATCHES_ACROSS: usize = 100;

/// A patch of one colour.
struct Patch {
    /// Its top left square, and its bottom right one.
    corners: [Square; 2],
    value: f64,
    text: String,
}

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
        must_have_size(n, counts)?;
        let patches = (0..).zip(counts).flat_map(|(row, counts)| {
            (0..).zip(counts).map(move |(column, &count)| Patch {
                corners: [Square::new(row, column); 2],
                value: count as f64,
                text: count.to_string(),
            })
        });
        let caption = "Solutions with a queen on the square";
        Ok(to_text(|out| draw(n, Some(self), patches.collect(), caption, numbering, out)))
    }

    /// As [`Board::heat_map`], for the estimated share of the solutions that have a queen on each
    /// square. Above size 100, it shows the means of small blocks of squares. A plain board, which
    /// may be too large for a [`Board`], needs no `board`.
    ///
    /// # Errors
    /// [`Error::WrongShape`] unless there is one share for each square.
    pub fn heat_map_of_shares(
        shares: &[Vec<f64>],
        board: Option<&Board>,
        numbering: Numbering,
    ) -> Result<String, Error> {
        let n = board.map_or(shares.len() as u32, Board::size);
        must_have_size(n, shares)?;
        let side = shares.len().div_ceil(MOST_PATCHES_ACROSS).max(1);
        let spans = || (0..shares.len()).step_by(side).map(|at| at..shares.len().min(at + side));
        let mut patches = Vec::new();
        for rows in spans() {
            for columns in spans() {
                let sum: f64 =
                    shares[rows.clone()].iter().flat_map(|row| &row[columns.clone()]).sum();
                let value = sum / (rows.len() * columns.len()) as f64;
                let corners = [(rows.start, columns.start), (rows.end - 1, columns.end - 1)];
                let corners = corners.map(|(row, column)| Square::new(row as u32, column as u32));
                let decimals = n.ilog10().max(1) as usize;
                patches.push(Patch {
                    corners,
                    value,
                    text: format!("{:.decimals$}%", 100.0 * value),
                });
            }
        }
        let caption = "Estimated share of solutions with a queen on the square";
        Ok(to_text(|out| draw(n, board, patches, caption, numbering, out)))
    }
}

fn must_have_size<T>(n: u32, table: &[Vec<T>]) -> Result<(), Error> {
    if table.len() != n as usize || table.iter().any(|row| row.len() != n as usize) {
        return Err(Error::WrongShape { n });
    }
    Ok(())
}

fn draw(
    n: u32,
    board: Option<&Board>,
    mut patches: Vec<Patch>,
    caption: &str,
    numbering: Numbering,
    out: &mut impl Write,
) -> io::Result<()> {
    let blocked: Vec<Square> = board.into_iter().flat_map(Board::blocked).collect();
    let queens = board.map_or(&[][..], Board::queens);
    // A given queen is in every solution, so its count would use up most of the scale.
    patches.retain(|Patch { corners: [at, _], .. }| !blocked.contains(at) && !queens.contains(at));
    let positive = patches.iter().filter(|patch| patch.value > 0.0);
    let by_value = |a: &&Patch, b: &&Patch| a.value.total_cmp(&b.value);
    let range = positive.clone().min_by(by_value).zip(positive.max_by(by_value));
    let [least, most] = range.map_or([0.0; 2], |(least, most)| [least.value, most.value]);

    let has_labels = n as usize <= MOST_PATCHES_ACROSS;
    let square = if has_labels {
        (720.0 / f64::from(n)).floor().clamp(12.0, 48.0)
    } else {
        (1000.0 / f64::from(n)).ceil()
    };
    let longest_text = range.map_or(1, |(_, most)| most.text.len());
    let texts_fit = longest_text as f64 * DIGIT_WIDTH + 4.0 <= square;
    let side = square * f64::from(n);
    let width = side.max(LEGEND_WIDTH) + 2.0 * MARGIN;

    let title = format!("Solutions with a queen on each square of a board of {n} by {n}");
    shapes::start(&title, width, side + 2.0 * MARGIN + LEGEND_HEIGHT, out)?;
    writeln!(out, "<defs>\n{QUEEN}\n</defs>")?;
    writeln!(out, r#"<g transform="translate({} {MARGIN})">"#, (width - side) / 2.0)?;
    if has_labels {
        shapes::labels(n, square, numbering.first(), out)?;
    }
    for &Patch { corners: [first, last], value, ref text } in &patches {
        let heat = if most > least { (value - least).max(0.0) / (most - least) } else { 0.0 };
        let fill = if value == 0.0 { "#fff".into() } else { shade(heat) };
        let [x, y, width, height] =
            [first.column, first.row, last.column + 1 - first.column, last.row + 1 - first.row]
                .map(|squares| f64::from(squares) * square);
        let mut name = numbering.name(first).to_string();
        if last != first {
            name += &format!(" to {}", numbering.name(last));
        }
        writeln!(
            out,
            r##"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}" stroke="#e4e0da" stroke-width=".5"><title>{name}: {text}</title></rect>"##
        )?;
        if texts_fit {
            let (x, y) = (x + square / 2.0, y + square / 2.0);
            let ink = if heat > 0.62 { "#fff" } else { INK };
            writeln!(
                out,
                r#"<text x="{x}" y="{y}" dy=".35em" font-size="{COUNT_FONT}" fill="{ink}" pointer-events="none">{text}</text>"#
            )?;
        }
    }
    writeln!(out, r#"<g transform="scale({square})">"#)?;
    shapes::crosses(&blocked, out)?;
    shapes::queens(queens, out)?;
    writeln!(
        out,
        r##"</g>
<rect width="{side}" height="{side}" fill="none" stroke="#7d6243"/>
</g>
<g transform="translate({} {})" fill="{INK}">"##,
        (width - LEGEND_WIDTH) / 2.0,
        MARGIN + side + 22.0
    )?;
    legend(caption, range, out)?;
    writeln!(out, "</g>\n</svg>")
}

/// `range` has the least and the greatest value above 0, if there is one.
fn legend(caption: &str, range: Option<(&Patch, &Patch)>, out: &mut impl Write) -> io::Result<()> {
    let middle = LEGEND_WIDTH / 2.0;
    let Some((least, most)) = range else {
        return writeln!(out, r#"<text x="{middle}">No solution uses an open square</text>"#);
    };
    let last_heat = f64::from(most.value > least.value);
    let (id, stops) = (format!("heat-{last_heat}"), [0.0, 0.5, 1.0]);
    let stop = |at: f64| format!(r#"<stop offset="{at}" stop-color="{}"/>"#, shade(at * last_heat));
    writeln!(
        out,
        r#"<text x="{middle}">{caption}</text>
<linearGradient id="{id}">{}</linearGradient>
<rect y="8" width="{LEGEND_WIDTH}" height="10" fill="url(#{id})"/>
<text y="33" text-anchor="start">{}</text>
<text x="{LEGEND_WIDTH}" y="33" text-anchor="end">{}</text>"#,
        stops.map(stop).concat(),
        least.text,
        most.text
    )
}

/// The colour for a `heat` from 0 to 1.
fn shade(heat: f64) -> String {
    let half = usize::from(heat > 0.5);
    let (from, to, share) = (SHADES[half], SHADES[half + 1], 2.0 * heat - half as f64);
    let [red, green, blue] = [0, 1, 2].map(|i| (from[i] + (to[i] - from[i]) * share).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
