//! Reads what is drawn on a side's map.

use model::{Drawing, MAX_DRAWING_TEXT};

use super::problem_sink::{At, ProblemSink, each};
use super::resolver::Resolver;
use crate::word;

pub fn read(report: &mut ProblemSink, names: &Resolver, list: &At, drawings: &[Drawing]) -> Vec<Drawing> {
    let read = |(at, written): (At, &Drawing)| {
        let points = each(&at.then("points"), &written.points)
            .map(|(at, cell)| names.cell(report, &at, *cell))
            .collect();
        let drawing = Drawing { points, text: written.text.trim().into(), kind: written.kind };
        let (wanted, kind) = (drawing.kind.points(), word(&drawing.kind));
        if !wanted.contains(&drawing.points.len()) && !report.is_spoilt(&at.then("points")) {
            let count = if *wanted.end() == 1 {
                "one point".into()
            } else {
                format!("at least {} points", wanted.start())
            };
            report.error(&at.then("points"), format!("a drawing of the kind `{kind}` has {count}"));
        }
        if !drawing.has_fitting_text() {
            report.error(
                &at.then("text"),
                format!("`text` must be one line of up to {MAX_DRAWING_TEXT} letters"),
            );
        }
        Some(drawing).filter(|it| wanted.contains(&it.points.len()))
    };
    each(list, drawings).filter_map(read).collect()
}
