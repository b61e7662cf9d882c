//! The plots of a result, as SVG.

use super::scores::{LOADS, Load, Score, Scores, Standing};
use super::stress::StressResult;
use crate::cli::output::visible;

/// The size of a chart's plotting area, in pixels.
const WIDTH: f64 = 320.0;
const HEIGHT: f64 = 240.0;
const COLOURS: [&str; 2] = ["#1f66c1", "#d9730d"];

/// The speed-up and the efficiency of each load.
pub(super) fn scaling(result: &Scores) -> String {
    // Each doubling of the threads takes the same width.
    let place =
        |it: &Score| (it.threads as f64).log2() / (result.setup.threads as f64).log2().max(1.0);
    let of_load = |load| result.scores.iter().filter(move |it| it.load == load);
    // A label that is close to the last would run into it.
    let labelled =
        of_load(Load::Scalar).filter(|it| place(it) < 0.92 || it.threads == result.setup.threads);
    let ticks: Vec<_> = labelled.map(|it| (place(it), it.threads as f64)).collect();
    let lines = |value: fn(&Score) -> f64| {
        LOADS.map(|load| of_load(load).map(|it| (place(it), value(it))).collect())
    };
    let left = chart(60, "speed-up by threads", &ticks, lines(|it| it.speed_up));
    let right = chart(470, "efficiency by threads, %", &ticks, lines(|it| 100.0 * it.efficiency));
    let title = format!("{} ({}, {})", result.setup.cpu, result.setup.kernel, result.signature);
    page(&title, ["scalar", "vector"], 360, &(left + &right))
}

/// The speed of each load over time.
pub(super) fn throughput(result: &StressResult) -> String {
    let end = round_up(result.throughput.iter().map(|sample| sample.seconds));
    let ticks = [0.0, 0.2, 0.4, 0.6, 0.8, 1.0].map(|place| (place, place * end));
    let points =
        |load| result.speeds(load).iter().map(|&(time, speed)| (time / end, speed)).collect();
    let body = chart(250, "M nodes/s by seconds", &ticks, LOADS.map(points));
    let setup = &result.setup;
    let title = format!("{} ({}, threads: {})", setup.cpu, setup.kernel, setup.threads);
    page(&title, ["scalar", "vector"], 360, &body)
}

/// Two bars for each result.
pub(super) fn ranking(ranking: &[Standing]) -> String {
    let scores = |it: &Standing| [it.headline.one_thread, it.headline.all_threads];
    let (longest, mut body) = (round_up(ranking.iter().flat_map(scores)), String::new());
    for (top, standing) in (70..).step_by(60).zip(ranking) {
        let label = escape(&format!("{}: {}", standing.name, standing.setup.cpu));
        body += &format!(r#"<text x="30" y="{top}" text-anchor="start">{label}</text>"#);
        for ((y, score), colour) in
            [top + 6, top + 22].into_iter().zip(scores(standing)).zip(COLOURS)
        {
            let width = 700.0 * score / longest;
            body += &format!(
                r#"<rect x="30" y="{y}" width="{width:.1}" height="14" fill="{colour}"/>"#
            );
            body += &format!(
                r#"<text x="{:.1}" y="{}" text-anchor="start">{score:.1}</text>"#,
                width + 36.0,
                y + 12
            );
        }
    }
    page("Scores, in M nodes/s", ["one thread", "all threads"], 70 + 60 * ranking.len(), &body)
}

/// A line for each load. Ticks and points are each a place, from 0 to 1, and a value.
fn chart(left: u32, heading: &str, ticks: &[(f64, f64)], lines: [Vec<(f64, f64)>; 2]) -> String {
    let top = round_up(lines.iter().flatten().map(|&(_, value)| value));
    let label = |value: f64| (value * 10.0).round() / 10.0;
    let mut svg =
        format!(r#"<text x="{}" y="-12" font-weight="bold">{heading}</text>"#, WIDTH / 2.0);
    for share in [0.0, 0.2, 0.4, 0.6, 0.8, 1.0] {
        let (y, label) = (HEIGHT - HEIGHT * share, label(top * share));
        svg += &format!(r##"<path d="M0 {y:.1}h{WIDTH}" stroke="#ddd"/>"##);
        svg += &format!(r#"<text x="-8" y="{:.1}" text-anchor="end">{label}</text>"#, y + 4.0);
    }
    for &(place, value) in ticks {
        svg += &format!(
            r#"<text x="{:.1}" y="{}">{}</text>"#,
            WIDTH * place,
            HEIGHT + 20.0,
            label(value)
        );
    }
    for (points, colour) in lines.iter().zip(COLOURS) {
        let mut path = String::new();
        for (place, value) in points {
            let (x, y) = (WIDTH * place, HEIGHT - HEIGHT * value / top);
            path += &format!("{x:.1},{y:.1} ");
            svg += &format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="2.5" fill="{colour}"/>"#);
        }
        svg += &format!(
            r#"<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>"#
        );
    }
    format!(r#"<g transform="translate({left} 85)">{svg}</g>"#)
}

fn page(title: &str, [first, second]: [&str; 2], height: usize, body: &str) -> String {
    let (title, [blue, orange]) = (escape(title), COLOURS);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="820" height="{height}" font-family="sans-serif" font-size="13" text-anchor="middle">
<rect width="100%" height="100%" fill="#fff"/>
<text x="410" y="24" font-size="15">{title}</text>
<text x="360" y="46" fill="{blue}">■ {first}</text><text x="460" y="46" fill="{orange}">■ {second}</text>
{body}
</svg>
"##
    )
}

/// The largest of `values`, rounded up to one significant digit.
fn round_up(values: impl Iterator<Item = f64>) -> f64 {
    let largest = values.fold(1.0, f64::max);
    let power = 10_f64.powf(largest.log10().floor());
    (largest / power).ceil() * power
}

fn escape(text: &str) -> String {
    visible(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
