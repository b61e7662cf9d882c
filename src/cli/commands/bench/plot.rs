//! The scaling plot, as SVG: speed-up and efficiency by threads.

use super::report::{Report, Row};
use super::{LOADS, name};
use crate::cli::output::visible;

const COLOURS: [&str; 2] = ["#1f66c1", "#d9730d"];
/// Of a panel's plotting area.
const WIDTH: f64 = 320.0;
const HEIGHT: f64 = 240.0;

pub(super) fn svg(report: &Report) -> String {
    let title = format!("{} ({}, {})", visible(&report.cpu), report.kernel, report.signature);
    let title = title.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let mut legend = String::new();
    let names = LOADS.map(name).into_iter().chain(["ideal"]);
    for ((name, colour), x) in names.zip(COLOURS.iter().chain(&["#888"])).zip([330, 410, 490]) {
        legend +=
            &format!(r#"<text x="{x}" y="372" fill="{colour}" font-weight="bold">— {name}</text>"#);
    }
    let speed_up = panel(report, "speed-up", |speed_up, _| speed_up);
    let efficiency = panel(report, "efficiency, %", |speed_up, threads| 100.0 * speed_up / threads);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="820" height="390" font-family="sans-serif" font-size="13" text-anchor="middle">
<rect width="100%" height="100%" fill="#fff"/>
<text x="410" y="26" font-size="15">{title}</text>
<g transform="translate(60 70)">{speed_up}</g>
<g transform="translate(470 70)">{efficiency}</g>
{legend}
</svg>
"##
    )
}

/// Plots `figure` of the speed-up and the threads. The threads double from tick to tick.
fn panel(report: &Report, heading: &str, figure: impl Fn(f64, f64) -> f64) -> String {
    let most = report.threads as f64;
    let of_row = |row: &Row| figure(row.speed_up, row.threads as f64);
    let highest = report.rows.iter().map(of_row).fold(figure(most, most), f64::max);
    let step = round_step(highest / 5.0);
    let top = (highest / step).ceil() * step;
    let x = |threads: f64| WIDTH * threads.log2() / most.log2().max(1.0);
    let y = |value: f64| HEIGHT * (1.0 - value / top);
    let point = |threads: f64, value: f64| format!("{:.1},{:.1} ", x(threads), y(value));

    let middle = WIDTH / 2.0;
    let mut svg = format!(r#"<text x="{middle}" y="-14" font-weight="bold">{heading}</text>"#);
    svg += &format!(r#"<text x="{middle}" y="{}">threads</text>"#, HEIGHT + 38.0);
    for value in (0..=(top / step).round() as u32).map(|tick| f64::from(tick) * step) {
        let (y, label) = (y(value), (value * 10.0).round() / 10.0);
        svg += &format!(r##"<path d="M0 {y:.1}h{WIDTH}" stroke="#ddd"/>"##);
        svg += &format!(r#"<text x="-8" y="{:.1}" text-anchor="end">{label}</text>"#, y + 4.0);
    }
    let along = (0..=40).map(|i| most.powf(f64::from(i) / 40.0));
    let ideal: String = along.map(|threads| point(threads, figure(threads, threads))).collect();
    svg += &format!(
        r##"<polyline points="{ideal}" fill="none" stroke="#888" stroke-dasharray="5 4"/>"##
    );
    for (load, colour) in LOADS.into_iter().zip(COLOURS) {
        let mut line = String::new();
        for row in report.rows.iter().filter(|row| row.load == load) {
            let (threads, value) = (row.threads as f64, of_row(row));
            line += &point(threads, value);
            let (x, y) = (x(threads), y(value));
            svg += &format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3.5" fill="{colour}"/>"#);
            // A label too close to the last one would run into it.
            if load == LOADS[0] && (threads == most || WIDTH - x > 24.0) {
                svg += &format!(r#"<text x="{x:.1}" y="{}">{threads}</text>"#, HEIGHT + 20.0);
            }
        }
        svg += &format!(
            r#"<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>"#
        );
    }
    svg
}

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
    steps.find(|&step| step >= least).unwrap_or(10.0 * power)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_of_the_cpu_stays_text() {
        let (cpu, kernel) = ("<script>&\0".into(), queencount::Kernel::Portable);
        let plot =
            svg(&Report { cpu, kernel, threads: 1, signature: "s".into(), rows: Vec::new() });
        assert!(plot.contains(r">&lt;script&gt;&amp;\0 (portable, s)<") && !plot.contains("NaN"));
    }
}
