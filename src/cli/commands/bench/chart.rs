//! Draws two line charts side by side, as SVG.

use crate::cli::output::visible;

/// The size of one chart's plotting area, in pixels.
const WIDTH: f64 = 320.0;
const HEIGHT: f64 = 240.0;
/// Labels of the horizontal axis that are closer than this would run into each other.
const LABEL_WIDTH: f64 = 24.0;
/// A line with more points than this is drawn without dots, which would hide it.
const MOST_DOTS: usize = 64;

pub(super) struct Chart {
    pub(super) heading: String,
    pub(super) axis_name: &'static str,
    /// The place and the label of each tick on the horizontal axis, from left to right. A place
    /// runs from 0 at the left edge to 1 at the right edge.
    pub(super) ticks: Vec<(f64, String)>,
    pub(super) lines: Vec<Line>,
}

pub(super) struct Line {
    pub(super) name: String,
    pub(super) colour: &'static str,
    /// A line that was not measured, and only guides the eye, is dashed.
    pub(super) is_guide: bool,
    /// The place, as for a tick, and the value of each point. Values are above zero.
    pub(super) points: Vec<(f64, f64)>,
}

/// The legend names the lines of the left chart.
pub(super) fn svg(title: &str, [left, right]: [Chart; 2]) -> String {
    let title = visible(title).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let mut legend = String::new();
    for (place, Line { name, colour, .. }) in left.lines.iter().enumerate() {
        let x = 450 + 80 * place - 40 * left.lines.len();
        legend +=
            &format!(r#"<text x="{x}" y="372" fill="{colour}" font-weight="bold">— {name}</text>"#);
    }
    let (left, right) = (left.draw(), right.draw());
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="820" height="390" font-family="sans-serif" font-size="13" text-anchor="middle">
<rect width="100%" height="100%" fill="#fff"/>
<text x="410" y="26" font-size="15">{title}</text>
<g transform="translate(60 70)">{left}</g>
<g transform="translate(470 70)">{right}</g>
{legend}
</svg>
"##
    )
}

impl Chart {
    fn draw(&self) -> String {
        let values = self.lines.iter().flat_map(|line| &line.points).map(|&(_, value)| value);
        let highest = values.fold(1.0, f64::max);
        let step = round_step(highest / 5.0);
        let steps = (highest / step).ceil();
        let y = |value: f64| HEIGHT * (1.0 - value / (steps * step));

        let (Self { heading, axis_name, .. }, middle) = (self, WIDTH / 2.0);
        let mut svg = format!(r#"<text x="{middle}" y="-14" font-weight="bold">{heading}</text>"#);
        svg += &format!(r#"<text x="{middle}" y="{}">{axis_name}</text>"#, HEIGHT + 38.0);
        for value in (0..=steps as u32).map(|tick| f64::from(tick) * step) {
            let (y, label) = (y(value), label(value));
            svg += &format!(r##"<path d="M0 {y:.1}h{WIDTH}" stroke="#ddd"/>"##);
            svg += &format!(r#"<text x="-8" y="{:.1}" text-anchor="end">{label}</text>"#, y + 4.0);
        }
        // The labels are placed from the right, so that the last one is always shown.
        let mut next_x = f64::INFINITY;
        for (place, label) in self.ticks.iter().rev() {
            let x = WIDTH * place;
            if next_x - x > LABEL_WIDTH {
                svg += &format!(r#"<text x="{x:.1}" y="{}">{label}</text>"#, HEIGHT + 20.0);
                next_x = x;
            }
        }
        self.lines.iter().fold(svg, |svg, line| svg + &line.draw(y))
    }
}

impl Line {
    fn draw(&self, y: impl Fn(f64) -> f64) -> String {
        let (colour, mut svg, mut path) = (self.colour, String::new(), String::new());
        for &(place, value) in &self.points {
            let (x, y) = (WIDTH * place, y(value));
            path += &format!("{x:.1},{y:.1} ");
            if !self.is_guide && self.points.len() <= MOST_DOTS {
                svg += &format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3.5" fill="{colour}"/>"#);
            }
        }
        let stroke =
            if self.is_guide { r#"stroke-dasharray="5 4""# } else { r#"stroke-width="2""# };
        svg + &format!(r#"<polyline points="{path}" fill="none" stroke="{colour}" {stroke}/>"#)
    }
}

/// The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
pub(super) fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
    steps.find(|&step| step >= least).unwrap_or(10.0 * power)
}

/// A multiple of a round step, without the error that its multiplication left.
pub(super) fn label(value: f64) -> String {
    ((value * 10.0).round() / 10.0).to_string()
}
