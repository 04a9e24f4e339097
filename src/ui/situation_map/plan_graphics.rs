//! A commander's plan in tactical graphics: axes, start lines, and the symbol of each platoon's task, with times.

use bevy_egui::egui::{Align2, Painter, Pos2, Rect, Shape, Stroke, Vec2};
use model::plan::{Duty, OperationStatus, Plan, Tasking};
use model::{Echelon, SideId};
use terrain::Point;

use super::SituationMap;
use super::labels::MapLabels;
use super::marches::arrow_shapes;
use crate::map_view::MapCamera;
use crate::{deferred_shapes, theme, words};

const AROUND: [Align2; 4] =
    [Align2::CENTER_TOP, Align2::CENTER_BOTTOM, Align2::LEFT_CENTER, Align2::RIGHT_CENTER];
/// Half the width of a task's symbol, and the shortest move that gets a line, in points.
const SYMBOL: f32 = 11.0;
const WORTH_A_LINE: f32 = 24.0;

/// A tasking on the screen.
struct Drawn {
    duty: Duty,
    from: Pos2,
    to: Pos2,
    ahead: Vec2,
    then: Option<Pos2>,
}

pub fn paint(
    painter: &Painter,
    camera: &MapCamera,
    situation_map: &SituationMap,
    side: SideId,
    plan: &Plan,
    labels: &mut MapLabels,
) {
    let (view, in_detail) = (&situation_map.view, situation_map.level == Echelon::Platoon);
    let (ink, clock) = (theme::side_ink(side), |time| words::rough_clock(&view.setting.conditions, time));
    let lines =
        Vec::from_iter(plan.start_lines.iter().map(|line| line.ends.map(|end| camera.to_screen(end))));
    for (line, ends) in plan.start_lines.iter().zip(&lines) {
        let text = format!("{} {}", if in_detail { "Start line · H-hour" } else { "H" }, clock(line.time));
        _ = ends.iter().find_map(|end| {
            labels.write(
                Rect::from_center_size(*end, Vec2::splat(6.0)),
                &AROUND,
                &text,
                theme::bold(11.5),
                ink,
            )
        });
    }
    let in_view = |tasking: &&Tasking| {
        let ends =
            [tasking.from, tasking.to, tasking.then.unwrap_or(tasking.to)].map(|at| camera.to_screen(at));
        camera.viewport.intersects(Rect::from_points(&ends).expand(4.0 * SYMBOL))
    };
    let mut drawn = Vec::new();
    let is_in_the_fight = |it: &&Tasking| {
        it.then.is_none() && matches!(it.duty, Duty::SupportByFire | Duty::Defend | Duty::Overwatch)
    };
    let heeds = |it: &&Tasking| view.formation(it.formation).is_some_and(|it| it.broken_until.is_none());
    for tasking in
        plan.taskings.iter().filter(in_view).filter(heeds).filter(|it| in_detail || is_in_the_fight(it))
    {
        let (from, to) = (camera.to_screen(tasking.from), camera.to_screen(tasking.to));
        let ahead = tasking.watching.map_or(to - from, |watched| camera.to_screen(watched) - to).normalized();
        drawn.push(Drawn {
            duty: tasking.duty,
            from,
            to,
            ahead,
            then: tasking.then.map(|at| camera.to_screen(at)),
        });
        if !in_detail {
            continue;
        }
        let who = view.formation(tasking.formation).map(words::call_sign).unwrap_or_default();
        let text = match tasking.arrives {
            _ if tasking.then.is_some() => who,
            Some(time) => format!("{who} {} {}", tasking.duty.name(), clock(time)),
            None => tasking.duty.name().to_owned(),
        };
        labels.write(
            Rect::from_center_size(to, Vec2::splat(1.6 * SYMBOL)),
            &AROUND,
            &text,
            theme::bold(10.5),
            ink,
        );
    }
    let thrusts = plan.operations.iter().filter(|_| !in_detail).filter_map(|it| thrust(plan, it));
    let thrusts = Vec::from_iter(
        thrusts.map(|points| Vec::from_iter(points.into_iter().map(|at| camera.to_screen(at)))),
    );
    deferred_shapes::defer(painter, move |_| {
        let (pen, mut shapes) = (Stroke::new(2.0, ink), Vec::new());
        for points in &thrusts {
            let (stroke, last) = (Stroke::new(7.0, ink.gamma_multiply(0.8)), points.len() - 1);
            shapes.push(Shape::line(points[..last].to_vec(), stroke));
            shapes.extend(arrow_shapes(points[last - 1], points[last], stroke));
        }
        for it in &drawn {
            if in_detail
                && it.from.distance(it.to) > WORTH_A_LINE
                && !matches!(it.duty, Duty::Assault | Duty::Breach)
            {
                shapes.extend(Shape::dashed_line(
                    &[it.from, it.to],
                    Stroke::new(1.4, ink.gamma_multiply(0.6)),
                    7.0,
                    5.0,
                ));
            }
            shapes.extend(symbol(it, pen, if in_detail { SYMBOL } else { 0.55 * SYMBOL }));
        }
        shapes.extend(lines.iter().map(|ends| Shape::line_segment(*ends, Stroke::new(3.0, ink))));
        Shape::Vec(shapes)
    });
}

/// From afar an attack is one broad arrow: from its platoons, by way of its start line, to its place.
fn thrust(plan: &Plan, operation: &OperationStatus) -> Option<Vec<Point>> {
    let own = || plan.taskings.iter().filter(|it| operation.platoons.contains(&it.formation));
    let going_in = || own().filter(|it| it.then.is_some() || it.duty == Duty::Assault);
    let from = Point::mean(going_in().map(|it| it.from))?;
    let start_line = Point::mean(going_in().filter(|it| it.then.is_some()).map(|it| it.to));
    let (place, ahead) = (operation.at.centre(), (operation.at.centre() - from).direction());
    // A start line beyond the place is reached round its flank.
    let flank = start_line.filter(|line| (*line - place).dot(ahead) > 0.0).map(|line| {
        let reach = line.distance(place).cells().copysign((line - place).dot(ahead.right()));
        place + ahead.right() * reach - ahead * (0.5 * reach.abs())
    });
    Some([Some(from), flank, start_line, Some(place)].into_iter().flatten().collect())
}

fn symbol(it: &Drawn, pen: Stroke, size: f32) -> Vec<Shape> {
    let at = |right: f32, ahead: f32| it.to + (it.ahead.rot90() * right + it.ahead * ahead) * size;
    let thrust =
        |from, to| Vec::from_iter(arrow_shapes(from, to, Stroke::new(4.0, pen.color.gamma_multiply(0.7))));
    match (it.duty, it.then) {
        (_, Some(then)) => thrust(it.to, then),
        (Duty::Assault | Duty::Breach | Duty::Claim, _) if it.from.distance(it.to) > WORTH_A_LINE => {
            thrust(it.from, it.to)
        }
        (Duty::Assault | Duty::Breach | Duty::Claim | Duty::Withdraw, _) => Vec::new(),
        // A base line with its back turned, and an arrow from each end.
        (Duty::SupportByFire, _) => {
            let base = Shape::line(vec![at(-1.4, -0.5), at(-1.0, 0.0), at(1.0, 0.0), at(1.4, -0.5)], pen);
            let arrows =
                [-1.0, 1.0].into_iter().flat_map(|end| arrow_shapes(at(end, 0.0), at(end * 1.5, 2.2), pen));
            arrows.chain([base]).collect()
        }
        // The front of a battle position.
        (Duty::Defend | Duty::Overwatch, _) => {
            let arc = (-4..=4).map(|step| Vec2::angled(step as f32 * 0.4)).map(|way| at(1.4 * way.y, way.x));
            vec![Shape::line(arc.collect(), pen), Shape::line_segment([at(0.0, 1.0), at(0.0, 1.8)], pen)]
        }
        (Duty::Scout, _) => {
            let corners =
                [(0.0, -0.9), (0.8, 0.6), (-0.8, 0.6)].map(|(x, y)| it.to + Vec2::new(x, y) * SYMBOL);
            vec![Shape::closed_line(corners.into(), pen)]
        }
        _ => vec![Shape::circle_stroke(it.to, 0.7 * SYMBOL, Stroke::new(1.4, pen.color))],
    }
}
