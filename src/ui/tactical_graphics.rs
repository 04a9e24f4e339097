//! Tactical graphics: the marks for fire missions, located guns, suspected positions, demolitions, landing zones and exits, and the
//! badges on a symbol. The map and the help page both draw them. All lengths are in points.

use std::f32::consts::TAU;

use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use model::SideId;

use crate::situation_map::marches;
use crate::theme;

/// APP-6 has engineers' work in green.
pub const ENGINEER_INK: Color32 = Color32::from_rgb(0, 112, 56);
/// Under a thin line, so that it reads on woods and by night.
const HALO: Color32 = Color32::from_rgb(252, 251, 244);

/// Where a mission's shells are aimed.
#[derive(Clone, Copy)]
pub enum TargetShape {
    Point,
    Line(Pos2),
    Area(f32),
}

/// A cross, a line with barred ends, or a cross in a dashed ring. Returns the box round it.
pub fn target(painter: &Painter, at: Pos2, shape: TargetShape, ink: Color32) -> Rect {
    let cross = [Vec2::X, Vec2::Y].map(|way| [at - way * 8.0, at + way * 8.0]);
    match shape {
        TargetShape::Line(to) if to != at => {
            let bar = (to - at).normalized().rot90() * 7.0;
            lines(painter, &[[at, to], [at - bar, at + bar], [to - bar, to + bar]], ink);
            Rect::from_two_pos(at, to).expand(7.0)
        }
        TargetShape::Area(radius) if radius > 10.0 => {
            lines(painter, &cross, ink);
            dashed_ring(painter, at, radius, Stroke::new(1.8, ink))
        }
        _ => {
            lines(painter, &cross, ink);
            Rect::from_center_size(at, Vec2::splat(18.0))
        }
    }
}

/// A dashed diamond in a ring as wide as the doubt. It has the artillery's dot, or for `direct` fire the anti-tank
/// chevron. Returns the box round the diamond.
pub fn located_guns(painter: &Painter, at: Pos2, error: f32, owner: SideId, direct: bool) -> Rect {
    let (ink, mark) = (theme::side_ink(owner), doubtful(painter, at, error, owner));
    if direct {
        painter.line(
            vec![at + vec2(-4.5, 4.0), at - vec2(0.0, 5.5), at + vec2(4.5, 4.0)],
            Stroke::new(1.8, ink),
        );
    } else {
        painter.circle_filled(at, 3.4, ink);
    }
    mark
}

/// The same with a question mark, for a position that is reported or marked.
pub fn suspected(painter: &Painter, at: Pos2, radius: f32, owner: SideId) -> Rect {
    let mark = doubtful(painter, at, radius, owner);
    painter.text(at, Align2::CENTER_CENTER, "?", theme::bold(13.0), theme::side_ink(owner));
    mark
}

/// A small hollow diamond, for one unit that is believed to be there still.
pub fn last_known(painter: &Painter, at: Pos2, ink: Color32) {
    let corners = [-Vec2::Y, Vec2::X, Vec2::Y, -Vec2::X].map(|way| at + way * 4.5);
    painter.add(Shape::convex_polygon(corners.into(), HALO, Stroke::new(1.3, ink)));
}

fn doubtful(painter: &Painter, at: Pos2, error: f32, owner: SideId) -> Rect {
    let ink = theme::side_ink(owner);
    if error > 16.0 {
        dashed_ring(painter, at, error, Stroke::new(1.2, ink));
    }
    let corners = [-Vec2::Y, Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|way| at + way * 13.0);
    painter.add(Shape::convex_polygon(corners[..4].into(), HALO, Stroke::NONE));
    painter.extend(Shape::dashed_line(&corners, Stroke::new(2.0, ink), 4.0, 2.2));
    Rect::from_center_size(at, Vec2::splat(28.0))
}

/// Two slanting bars across a bridge. Returns the box round them.
pub fn demolition(painter: &Painter, at: Pos2) -> Rect {
    let bar = |aside: f32| [at + vec2(aside - 7.0, 11.0), at + vec2(aside + 7.0, -11.0)];
    lines(painter, &[bar(-3.5), bar(3.5)], ENGINEER_INK);
    Rect::from_center_size(at, Vec2::splat(24.0))
}

/// Two brackets along a crossing, from bank to bank.
pub fn crossing(painter: &Painter, from: Pos2, to: Pos2) {
    let along = (to - from).normalized();
    let half = along * (from.distance(to) / 2.0).max(8.0);
    let (from, to) = (from.lerp(to, 0.5) - half, from.lerp(to, 0.5) + half);
    for out in [along.rot90(), -along.rot90()] {
        let (start, end) = (from + out * 5.0, to + out * 5.0);
        lines(
            painter,
            &[[start + (out - along) * 5.0, start], [start, end], [end, end + (out + along) * 5.0]],
            ENGINEER_INK,
        );
    }
}

/// Where squads are to be put down.
pub fn landing_zone(painter: &Painter, at: Pos2, ink: Color32) {
    painter.circle(at, 12.0, HALO, Stroke::new(2.0, ink));
    painter.text(at, Align2::CENTER_CENTER, "LZ", theme::bold(11.5), ink);
}

/// A dashed ring with an arrow that points `way` out of the map.
pub fn exit(painter: &Painter, at: Pos2, radius: f32, way: Vec2, ink: Color32) {
    painter.circle_filled(at, radius, theme::veil(ink, 0.1));
    dashed_ring(painter, at, radius, Stroke::new(2.2, ink));
    let half = way * (radius * 0.6).clamp(8.0, 30.0);
    marches::arrow(painter, at - half, at + half, Stroke::new(3.5, ink));
}

/// Returns the box round it.
pub fn dashed_ring(painter: &Painter, at: Pos2, radius: f32, stroke: Stroke) -> Rect {
    let steps = (radius as u16 / 2).clamp(16, 160);
    let edge: Vec<Pos2> = (0..=steps)
        .map(|step| at + Vec2::angled(f32::from(step) * TAU / f32::from(steps)) * radius)
        .collect();
    marches::dashed(painter, &edge, stroke);
    Rect::from_center_size(at, Vec2::splat(radius * 2.0 + 3.0))
}

fn lines(painter: &Painter, lines: &[[Pos2; 2]], ink: Color32) {
    for stroke in [Stroke::new(4.2, theme::veil(HALO, 0.8)), Stroke::new(2.2, ink)] {
        lines.iter().for_each(|line| _ = painter.line_segment(*line, stroke));
    }
}

/// A warning beside a formation's symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Badge {
    LowAmmunition,
    OutOfContact,
    Trouble,
}
impl Badge {
    pub const WIDTH: f32 = 14.0;

    /// A cartridge on amber, or on red a struck-out aerial or an exclamation mark.
    pub fn paint(self, painter: &Painter, at: Pos2) {
        let fill = if self == Badge::LowAmmunition { theme::WARNING } else { theme::BAD };
        painter.circle(at, Badge::WIDTH / 2.0 - 0.7, fill, Stroke::new(1.0, theme::INK));
        let place = |(x, y): (f32, f32)| at + vec2(x, y);
        match self {
            Badge::LowAmmunition => {
                let round = [(0.0, -4.5), (1.8, -1.5), (1.8, 4.0), (-1.8, 4.0), (-1.8, -1.5)].map(place);
                painter.add(Shape::convex_polygon(round.into(), theme::INK, Stroke::NONE));
            }
            Badge::Trouble => {
                painter.line_segment([place((0.0, -4.2)), place((0.0, 1.2))], Stroke::new(2.0, theme::INK));
                painter.circle_filled(place((0.0, 3.4)), 1.2, theme::INK);
            }
            Badge::OutOfContact => {
                for line in [
                    [(-1.5, 4.5), (-1.5, -3.5)],
                    [(-4.2, -3.5), (-1.5, 0.0)],
                    [(1.2, -3.5), (-1.5, 0.0)],
                    [(0.8, 0.3), (4.0, 3.5)],
                    [(0.8, 3.5), (4.0, 0.3)],
                ] {
                    painter.line_segment(line.map(place), Stroke::new(1.2, theme::INK));
                }
            }
        }
    }
}
