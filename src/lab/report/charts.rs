//! Charts as inline SVG.

use quick_xml::escape::escape;

const WIDTH: f64 = 760.0;
const GRID: &str = "#dcd8c8";
const INK: &str = "#22282c";

pub struct Bar<'a> {
    pub label: &'a str,
    /// 0 to 1, as is the interval.
    pub share: f64,
    pub interval: Option<[f64; 2]>,
    pub note: String,
    pub colour: &'static str,
}

pub const SERIES_COLOURS: [&str; 6] = ["#4c82c3", "#cf5a4a", "#5f9150", "#c8922a", "#8566b0", "#555f66"];

pub struct Series {
    pub label: String,
    /// In the order of the first figure. Each may have an interval for the second.
    pub points: Vec<(f64, f64, Option<[f64; 2]>)>,
}

/// Lines from a level of zero up to `top`, or to the highest point.
pub fn lines(series: &[Series], across: &str, unit: &str, top: Option<f64>) -> String {
    let (left, right, high, low) = (52.0, WIDTH - 24.0, 12.0, 262.0);
    let points = || series.iter().flat_map(|series| &series.points);
    let (least, most) =
        points().fold((f64::MAX, f64::MIN), |(least, most), it| (it.0.min(least), it.0.max(most)));
    let level_step =
        round_step((top.unwrap_or(points().fold(1.0, |top, it| it.1.max(top))) / 5.0).ceil() as u64) as f64;
    let top = top.unwrap_or((points().fold(1.0, |top, it| it.1.max(top)) / level_step).ceil() * level_step);
    let x = |value: f64| left + (right - left) * (value - least) / (most - least).max(f64::MIN_POSITIVE);
    let y = |level: f64| low - (low - high) * level / top;
    let mut shapes = String::new();
    for level in (0..).map(|step| f64::from(step) * level_step).take_while(|level| *level <= top) {
        shapes += &path(&format!("M{left} {:.1}H{right}", y(level)), GRID);
        shapes += &text(left - 8.0, y(level) + 4.0, "end", "scale", &format!("{level}{unit}"));
    }
    let (mut values, mut last) = (Vec::from_iter(points().map(|it| it.0)), f64::MIN);
    values.sort_by(f64::total_cmp);
    for value in values {
        if x(value) - last >= 48.0 {
            last = x(value);
            shapes += &text(last, low + 18.0, "middle", "scale", &value.to_string());
        }
    }
    shapes += &text(WIDTH / 2.0, low + 38.0, "middle", "name", across);
    let mut bottom = low + 44.0;
    for (Series { label, points }, colour) in series.iter().zip(SERIES_COLOURS.iter().cycle()) {
        let place = |value: f64, level: f64| format!("{:.1},{:.1} ", x(value), y(level));
        let edge = |end: usize| points.iter().filter_map(move |it| Some(place(it.0, it.2?[end])));
        let (band, line): (String, String) =
            (edge(0).chain(edge(1).rev()).collect(), points.iter().map(|it| place(it.0, it.1)).collect());
        shapes += &format!("<polygon points=\"{band}\" fill=\"{colour}\" fill-opacity=\"0.14\"/>\n");
        shapes += &format!(
            "<polyline points=\"{line}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"2.2\"/>\n"
        );
        for (value, level, _) in points.iter().filter(|it| it.2.is_some()) {
            shapes += &format!(
                "<circle cx=\"{:.1}\" cy=\"{:.1}\" r=\"3.5\" fill=\"{colour}\"/>\n",
                x(*value),
                y(*level)
            );
        }
        if !label.is_empty() {
            shapes += &rectangle([left, bottom + 6.0, 22.0, 5.0], colour, label);
            shapes += &text(left + 30.0, bottom + 13.0, "start", "name", label);
            bottom += 19.0;
        }
    }
    svg(bottom + 4.0, &shapes)
}

/// Level bars on a scale of 0 to 100%.
pub fn bars<'a>(bars: impl Iterator<Item = Bar<'a>>) -> String {
    const ROW: f64 = 26.0;
    const LONGEST_LABEL: usize = 22;
    let x = |share: f64| 170.0 + 420.0 * share.min(1.0);
    let bars: Vec<Bar> = bars.collect();
    let bottom = ROW * bars.len() as f64 + 4.0;
    let mut shapes = String::new();
    for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
        shapes += &path(&format!("M{} 0V{bottom}", x(share)), GRID);
        shapes += &text(x(share), bottom + 16.0, "middle", "scale", &format!("{}%", share * 100.0));
    }
    for (row, bar) in bars.iter().enumerate() {
        let middle = ROW * (row as f64 + 0.5) + 2.0;
        let mut label: String = bar.label.chars().take(LONGEST_LABEL).collect();
        label.extend((label != bar.label).then_some('…'));
        shapes += &text(x(0.0) - 10.0, middle + 4.5, "end", "name", &label);
        shapes += &rectangle([x(0.0), middle - 9.0, x(bar.share) - x(0.0), 18.0], bar.colour, bar.label);
        if let Some([low, high]) = bar.interval.map(|interval| interval.map(x)) {
            shapes += &path(&format!("M{low:.1} {}v10m0 -5H{high:.1}m0 -5v10", middle - 5.0), INK);
        }
        shapes += &text(x(1.0) + 14.0, middle + 4.5, "start", "figure", &bar.note);
    }
    svg(bottom + 22.0, &shapes)
}

/// The first side's wins to the left of the middle and the second's to the right.
pub fn histogram(margins: &[i64], sides: [&str; 2], colours: [&str; 2]) -> String {
    /// On each side.
    const BINS: u64 = 10;
    const COLUMN: f64 = 35.0;
    const BOTTOM: f64 = 170.0;
    let step =
        round_step(margins.iter().map(|margin| margin.unsigned_abs()).max().unwrap_or(0).div_ceil(BINS));
    let mut counts = [[0u32; BINS as usize]; 2];
    for margin in margins.iter().filter(|margin| **margin != 0) {
        counts[usize::from(*margin < 0)][((margin.unsigned_abs() - 1) / step) as usize] += 1;
    }
    let tallest = f64::from(counts.as_flattened().iter().fold(1, |most, count| most.max(*count)));
    let mut shapes = path(&format!("M{} 20V{BOTTOM}M20 {BOTTOM}H{}", WIDTH / 2.0, WIDTH - 20.0), GRID);
    shapes += &text(WIDTH / 2.0, BOTTOM + 16.0, "middle", "scale", "0");
    for (side, way) in [(0, -1.0), (1, 1.0)] {
        let x = |bins: f64| WIDTH / 2.0 + way * COLUMN * bins;
        shapes += &text(x(5.0), BOTTOM + 38.0, "middle", "name", &format!("{} ahead", sides[side]));
        for bin in (2..=BINS).step_by(2) {
            shapes += &text(x(bin as f64), BOTTOM + 16.0, "middle", "scale", &(bin * step).to_string());
        }
        for (bin, count) in (0..).zip(counts[side]).filter(|(_, count)| *count > 0) {
            let (middle, height) = (x(bin as f64 + 0.5), (BOTTOM - 20.0) * f64::from(count) / tallest);
            let title = format!("{} to {} points", bin * step + 1, (bin + 1) * step);
            shapes += &rectangle([middle - 16.0, BOTTOM - height, 32.0, height], colours[side], &title);
            shapes += &text(middle, BOTTOM - height - 5.0, "middle", "scale", &count.to_string());
        }
    }
    svg(BOTTOM + 44.0, &shapes)
}

/// The first of 1, 2, 5, 10, 20 and so on that is as large.
fn round_step(least: u64) -> u64 {
    let mut steps = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    steps.find(|step| *step >= least).unwrap_or(least)
}

fn svg(height: f64, shapes: &str) -> String {
    format!("<svg viewBox=\"0 0 {WIDTH} {height}\" role=\"img\">\n{shapes}</svg>")
}

fn path(course: &str, colour: &str) -> String {
    format!("<path d=\"{course}\" stroke=\"{colour}\" fill=\"none\"/>\n")
}

fn rectangle([x, y, width, height]: [f64; 4], colour: &str, title: &str) -> String {
    let place = format!("x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\"");
    format!("<rect {place} rx=\"2\" fill=\"{colour}\"><title>{}</title></rect>\n", escape(title))
}

fn text(x: f64, y: f64, anchor: &str, class: &str, words: &str) -> String {
    format!(
        "<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\" class=\"{class}\">{}</text>\n",
        escape(words)
    )
}
