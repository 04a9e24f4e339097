//! NATO's APP-6 map symbols, and the other marks that the battle and the editor both draw.
//!
//! The first side is blue and the second red. A frame is a rectangle for the viewer's own side and a diamond for its
//! enemy. Where both sides are shown to nobody in particular, the second has the diamond.

use std::f32::consts::TAU;

use bevy_egui::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2, remap_clamp, vec2};
use model::{Role, SideId, UnitType, Viewer};

use crate::symbol_icons::Icon;
use crate::{deferred_shapes, theme};

/// The width of a platoon's symbol on the map, in points.
pub const PLATOON_WIDTH: f32 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Echelon {
    Unit,
    Platoon,
    Company,
    Battalion,
}

impl From<model::Echelon> for Echelon {
    fn from(echelon: model::Echelon) -> Echelon {
        match echelon {
            model::Echelon::Platoon => Echelon::Platoon,
            model::Echelon::Company => Echelon::Company,
            model::Echelon::Battalion => Echelon::Battalion,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Symbol {
    pub side: SideId,
    pub hostile: bool,
    /// Scouts, guns and the like on tracks have the oval that tanks always have.
    pub armoured: bool,
    /// Without it the frame holds a question mark.
    pub role: Option<Role>,
    pub echelon: Echelon,
    pub selected: bool,
    /// An old contact: pale, but as solid as the rest, so that it reads on any ground.
    pub stale: bool,
    /// Below 1 for a formation that is lost or still to come.
    pub opacity: f32,
}

impl Symbol {
    pub fn new(side: SideId, role: Option<Role>, echelon: Echelon) -> Symbol {
        let hostile = side == SideId::Second;
        Symbol { side, hostile, armoured: false, role, echelon, selected: false, stale: false, opacity: 1.0 }
    }

    pub fn seen_by(self, viewer: Viewer) -> Symbol {
        match viewer {
            Viewer::Side(own) => Symbol { hostile: own != self.side, ..self },
            Viewer::Observer => self,
        }
    }

    /// For some units, as their own side sees them.
    pub fn of<'a>(
        side: SideId,
        units: impl Iterator<Item = &'a UnitType> + Clone,
        echelon: Echelon,
    ) -> Symbol {
        let role = role_of(units.clone());
        Symbol { hostile: false, armoured: is_armoured(role, units), ..Symbol::new(side, role, echelon) }
    }

    /// The box round its frame.
    pub fn bounds(&self, at: Pos2, width: f32) -> Rect {
        Rect::from_center_size(at, [vec2(1.0, 0.68), vec2(1.04, 1.04)][usize::from(self.hostile)] * width)
    }

    pub fn paint(&self, painter: &Painter, at: Pos2, width: f32) {
        // In steps, so that few cached meshes serve.
        let (half_points, twentieths) = ((width * 2.0) as u16, (self.opacity * 20.0) as u8);
        let (width, opacity) = (f32::from(half_points) / 2.0, f32::from(twentieths) / 20.0);
        let pen = Stroke::new((width / 21.0).clamp(1.0, 1.6), theme::INK.gamma_multiply(opacity));
        let role = self.role.map(|role| role as u8);
        let key = (
            self.side as u8,
            role,
            self.echelon as u8,
            [self.selected, self.stale, self.hostile, self.armoured],
            half_points,
            twentieths,
        );
        let symbol = Symbol { opacity, ..*self };
        deferred_shapes::defer(painter, move |mesh_cache| {
            mesh_cache.place(key, at, || symbol.shapes(width, pen))
        });
        if self.role.is_none() {
            painter.text(at, Align2::CENTER_CENTER, "?", theme::bold((width * 0.5).round()), pen.color);
        }
    }

    /// All but a question mark, round the origin.
    fn shapes(&self, width: f32, pen: Stroke) -> Vec<Shape> {
        let (bounds, mut shapes) = (self.bounds(Pos2::ZERO, width), Vec::new());
        if self.selected {
            let margin = [3.5, 5.0][usize::from(self.hostile)];
            let edge = Stroke::new(1.0, theme::INK.gamma_multiply(0.5));
            shapes.push(Shape::convex_polygon(self.frame(bounds.expand(margin)), theme::SELECTED, edge));
        }
        let paleness = if self.stale { 0.68 } else { 0.0 };
        let fill = theme::veil(
            theme::side_colour(self.side).lerp_to_gamma(Color32::from_gray(236), paleness),
            self.opacity,
        );
        shapes.push(Shape::convex_polygon(self.frame(bounds), fill, pen));
        if let Some(role) = self.role {
            let half = bounds.size() * [vec2(0.5, 0.5), vec2(0.28, 0.22)][usize::from(self.hostile)];
            Icon { shapes: &mut shapes, hostile: self.hostile, half, pen, loop_size: self.loop_size(width) }
                .draw(role, self.armoured);
        }
        let above = bounds.center_top() - vec2(0.0, if self.selected { 8.0 } else { 4.5 });
        let pip = |step: f32| Shape::circle_filled(above + vec2(step, 0.0), 1.9, pen.color);
        let bar = |step: f32| Shape::vline(above.x + step, above.y - 5.0..=above.y + 3.0, (2.4, pen.color));
        match self.echelon {
            Echelon::Unit => {}
            Echelon::Platoon => shapes.extend([-5.5, 0.0, 5.5].map(pip)),
            Echelon::Company => shapes.push(bar(0.0)),
            Echelon::Battalion => shapes.extend([-2.8, 2.8].map(bar)),
        }
        shapes
    }

    fn loop_size(&self, width: f32) -> f32 {
        width * [0.27, 0.24][usize::from(self.hostile)]
    }

    fn frame(&self, area: Rect) -> Vec<Pos2> {
        match self.hostile {
            false => vec![area.left_top(), area.right_top(), area.right_bottom(), area.left_bottom()],
            true => {
                vec![area.center_top(), area.right_center(), area.center_bottom(), area.left_center()]
            }
        }
    }
}

/// The role that stands for a group: the one with the most points, or carriers if it is infantry in carriers.
pub fn role_of<'a>(units: impl IntoIterator<Item = &'a UnitType>) -> Option<Role> {
    let mut points: Vec<(Role, u32)> = Vec::new();
    for unit in units {
        match points.iter_mut().find(|(role, _)| *role == unit.role) {
            Some((_, sum)) => *sum += unit.cost,
            None => points.push((unit.role, unit.cost)),
        }
    }
    let has = |wanted: &Role| points.iter().any(|(role, _)| role == wanted);
    match points.iter().max_by_key(|(_, sum)| *sum)?.0 {
        Role::Rifle => [Role::Ifv, Role::Carrier, Role::Rifle].into_iter().find(has),
        Role::Carrier | Role::Truck if has(&Role::Engineer) => Some(Role::Engineer),
        role => Some(role),
    }
}

/// Whether those of some units that have the `role` are armoured and on tracks.
pub fn is_armoured<'a>(role: Option<Role>, mut units: impl Iterator<Item = &'a UnitType>) -> bool {
    units.any(|unit| {
        Some(unit.role) == role && unit.class == terrain::Class::Tracked && unit.armour.front > 0.0
    })
}

/// Lettering with an edge, dark if it is pale and pale if it is dark, so that it reads on any ground. Returns the box that it fills.
pub fn label(painter: &Painter, at: Pos2, anchor: Align2, text: &str, font: FontId, colour: Color32) -> Rect {
    let galley = painter.layout_no_wrap(text.into(), font, colour);
    let area = anchor.anchor_size(at, galley.size());
    let edge =
        if colour.to_opaque().intensity() > 0.6 { theme::INK } else { Color32::from_rgb(252, 251, 244) };
    let halo = edge.gamma_multiply(f32::from(colour.a()) / 255.0);
    let corners = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(1.0, 1.0)];
    painter.extend(
        corners.map(|corner| Shape::galley_with_override_text_color(area.min + corner, galley.clone(), halo)),
    );
    painter.galley(area.min, galley, colour);
    area
}

/// An objective's ring in its holder's colour, which it returns.
pub fn ring(painter: &Painter, at: Pos2, radius: f32, holder: Option<SideId>) -> Color32 {
    let ink = holder.map_or(Color32::from_rgb(70, 66, 58), theme::side_ink);
    // Close up, a tint would take the colour out of the houses.
    let tint = remap_clamp(radius, 50.0..=150.0, 0.16..=0.0);
    painter.circle(at, radius, theme::veil(ink, tint), Stroke::new(1.8, ink));
    ink
}

/// Both sides' colours in turn, over a [`ring`].
pub fn contested_ring(painter: &Painter, at: Pos2, radius: f32) {
    const STRETCHES: usize = 12;
    for (stretch, side) in (0..STRETCHES).zip(SideId::BOTH.into_iter().cycle()) {
        let point = |step: u8| {
            at + Vec2::angled((stretch as f32 + f32::from(step) / 4.0) * TAU / STRETCHES as f32) * radius
        };
        painter.line((0..=4).map(point).collect(), Stroke::new(3.5, theme::side_ink(side)));
    }
}

/// Light text on a dark plate, beside the pointer at `at`.
pub fn pointer_tag(painter: &Painter, at: Pos2, text: String) {
    let galley = painter.layout_no_wrap(text, theme::bold(11.5), theme::TEXT);
    let area = Align2::LEFT_BOTTOM.anchor_size(at + vec2(18.0, -10.0), galley.size());
    // A long one slides left, so that it stays on the map.
    let area = area.translate(vec2((painter.clip_rect().right() - 8.0 - area.right()).min(0.0), 0.0));
    painter.rect_filled(area.expand2(vec2(6.0, 2.5)), 5, theme::BACKDROP);
    painter.galley(area.min, galley, theme::TEXT);
}

/// A [`ring`] with a title above it. Returns the title's box.
pub fn objective(painter: &Painter, at: Pos2, radius: f32, holder: Option<SideId>, title: &str) -> Rect {
    let ink = ring(painter, at, radius, holder);
    label(painter, at - vec2(0.0, radius + 4.0), Align2::CENTER_BOTTOM, title, theme::bold(12.5), ink)
}

/// A route as a solid line with a pale edge.
pub fn route(painter: &Painter, points: Vec<Pos2>, width: f32, colour: Color32) {
    let edge = theme::veil(Color32::WHITE, 0.85);
    painter.line(points.clone(), Stroke::new(width + 2.2, edge));
    painter.line(points, Stroke::new(width, colour));
}

/// A numbered waypoint.
pub fn waypoint(painter: &Painter, at: Pos2, number: usize, colour: Color32, selected: bool) {
    let ring = if selected { Stroke::new(2.5, theme::SELECTED) } else { Stroke::new(1.5, Color32::WHITE) };
    painter.circle(at, 8.5, colour, ring);
    painter.text(at, Align2::CENTER_CENTER, number, theme::bold(10.5), Color32::WHITE);
}
