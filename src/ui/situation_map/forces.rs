//! Paints the forces: units, the symbols that stand for them, and their names.

use bevy_egui::egui::{Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, Ui, pos2, vec2};
use model::{Echelon, Identity, Recipient, Searchlight, Status, UnitType, UnitView, Viewer};
use terrain::{Bearing, Point, Terrain};

use super::SituationMap;
use super::counters::{CLOSE, Counter, is_crowd};
use super::force_summary::level_colour;
use super::labels::{BESIDE, MapLabels};
use super::selection::members;
use crate::effects::UnitLook;
use crate::map_view::MapCamera;
use crate::words::{self, Named};
use crate::{deferred_shapes, theme};

/// Below this many points a cell, single units are not drawn at all.
const PIPS: f32 = 4.5;
const TROUBLE_FRAME: f32 = 26.0;

pub fn paint_units(painter: &Painter, camera: &MapCamera, situation_map: &SituationMap) {
    if camera.pixels_per_cell < PIPS {
        return paint_platoon_pips(painter, camera, situation_map);
    }
    let (view, rules) = (&situation_map.view, &situation_map.view.setting.rules);
    let close = camera.pixels_per_cell >= CLOSE;
    let shown = camera.viewport.expand(30.0);
    let map = &view.setting.map;
    let is_house = |at| map.cell_at(at).is_some_and(|cell| map.terrain(cell) == Terrain::Building);
    let pip = |at, side| painter.circle(at, 2.6, theme::side_colour(side), Stroke::new(1.0, theme::INK));
    for unit in view.units.iter().filter(|unit| unit.status == Status::Active) {
        let pose = situation_map.pose(unit);
        let at = camera.to_screen(pose.at);
        if !shown.contains(at) {
            continue;
        }
        paint_beam(painter, camera, (pose.at, pose.turret), unit.searchlight, &rules[unit.kind]);
        if !close {
            pip(at, unit.side);
            continue;
        }
        if situation_map.selection.covers(view, unit) {
            let radius = 7.0 + camera.pixels_per_cell * 0.3;
            painter.circle(at, radius, theme::veil(theme::SELECTED, 0.2), Stroke::new(1.6, theme::SELECTED));
        }
        let look = UnitLook {
            men: unit.men,
            dug_in: unit.dug_in,
            bridge: unit.stores.is_some_and(|stores| stores.bridge),
            indoors: is_house(pose.at),
            ..UnitLook::new(rules, unit.kind, unit.side, pose)
        };
        look.paint(painter, camera);
    }
    let Viewer::Side(side) = view.viewer else { return };
    for contact in view.contacts.iter().filter(|contact| contact.in_sight) {
        let pose = situation_map.contact_pose(contact);
        match contact.identity {
            _ if !shown.contains(camera.to_screen(pose.at)) => {}
            Identity::Identified(kind) if close => {
                // Nobody has counted an enemy's men or stores, so it is drawn whole.
                UnitLook { indoors: is_house(pose.at), ..UnitLook::new(rules, kind, side.enemy(), pose) }
                    .paint(painter, camera);
            }
            _ => _ = pip(camera.to_screen(pose.at), side.enemy()),
        }
    }
}

/// Where one symbol stands for many platoons, a dot shows where each of them is.
fn paint_platoon_pips(painter: &Painter, camera: &MapCamera, situation_map: &SituationMap) {
    if situation_map.level == Echelon::Platoon {
        return;
    }
    let view = &situation_map.view;
    let platoons = view.units.chunk_by(|a, b| a.platoon == b.platoon);
    let leaders = platoons.filter_map(|units| units.iter().find(|unit| unit.status == Status::Active));
    let pip = |unit: &UnitView| {
        let fill = if situation_map.selection.covers(view, unit) {
            theme::SELECTED
        } else {
            theme::side_colour(unit.side)
        };
        (camera.to_screen(situation_map.pose(unit).at), fill)
    };
    let pips = Vec::from_iter(leaders.map(pip).filter(|(at, _)| camera.viewport.contains(*at)));
    deferred_shapes::defer(painter, move |mesh_cache| {
        let draw = |fill| {
            vec![
                Shape::circle_filled(pos2(0.0, 0.0), 3.4, theme::INK),
                Shape::circle_filled(pos2(0.0, 0.0), 2.4, fill),
            ]
        };
        Shape::Vec(
            pips.iter().map(|(at, fill)| mesh_cache.place(("pip", fill), *at, || draw(*fill))).collect(),
        )
    });
}

/// Rings the places of the last minutes' troubles.
pub fn paint_trouble(painter: &Painter, camera: &MapCamera, situation_map: &SituationMap) {
    let mut framed: Vec<Pos2> = Vec::new();
    for at in situation_map.log.recent_troubles(situation_map.view.tick).map(|place| camera.to_screen(place))
    {
        if framed.iter().all(|other| other.distance(at) > 2.5 * TROUBLE_FRAME) {
            // Only its corners, since a ring would be taken for an objective.
            for corner in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
                let bracket = [vec2(0.55, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.55)]
                    .map(|it| at + it * corner * TROUBLE_FRAME);
                painter.line(bracket.into(), Stroke::new(5.0, theme::veil(Color32::WHITE, 0.7)));
                painter.line(bracket.into(), Stroke::new(2.5, super::fire_orders::FIRE_INK));
            }
            framed.push(at);
        }
    }
}

/// A searchlight's beam, fading along its reach.
fn paint_beam(
    painter: &Painter,
    camera: &MapCamera,
    (at, turret): (Point, Bearing),
    light: Searchlight,
    kind: &UnitType,
) {
    /// Degrees from its middle to its edge.
    const SPREAD: f32 = 4.0;
    let colour = match light {
        Searchlight::Off => return,
        Searchlight::Infrared => theme::veil(Color32::from_rgb(255, 70, 60), 0.3),
        Searchlight::White => theme::veil(Color32::from_rgb(255, 250, 220), 0.6),
    };
    let mut beam = Mesh::default();
    beam.colored_vertex(camera.to_screen(at), colour);
    for edge in [-SPREAD, SPREAD] {
        let end = at + turret.turned(edge).direction() * kind.searchlight_reach(light).cells();
        beam.colored_vertex(camera.to_screen(end), colour.gamma_multiply(0.15));
    }
    beam.add_triangle(0, 1, 2);
    painter.add(beam);
}

pub fn paint_counters(painter: &Painter, situation_map: &SituationMap) {
    let has_room = !is_crowd(&situation_map.counters, painter.clip_rect());
    let is_pushed = |counter: &&Counter| has_room && counter.at.distance(counter.anchor) > 14.0;
    for counter in situation_map.counters.iter().filter(is_pushed) {
        let ink = theme::INK.gamma_multiply(0.5);
        painter.line_segment([counter.anchor, counter.at], Stroke::new(1.0, ink));
    }
    for counter in &situation_map.counters {
        counter.symbol.paint(painter, counter.at, counter.width);
        if let Some(id) = counter.formation {
            let summary = situation_map.summary(id);
            paint_strength(painter, counter, summary.strength());
            let corners = [counter.bounds().left_top(), counter.bounds().left_bottom()];
            for (badge, corner) in
                situation_map.badges(id).zip(corners).filter(|_| has_room && !counter.label.is_empty())
            {
                badge.paint(painter, corner - vec2(2.0, 0.0));
            }
        }
    }
}

/// The selected are named first and contacts last, since a name that finds no room is left out. It does nothing unless it `is_due`.
pub fn name_counters(counters: &mut [Counter], labels: &mut MapLabels, is_due: bool) {
    let rank = |counter: &Counter| {
        if counter.symbol.selected { 0 } else { 1 + u8::from(counter.formation.is_none()) }
    };
    for turn in (0..3).filter(|_| is_due) {
        for counter in counters.iter_mut().filter(|counter| rank(counter) == turn) {
            let ink = if counter.symbol.stale { Color32::from_gray(70) } else { theme::INK };
            let subject = counter.extent().expand2(vec2(2.0, 0.0));
            let mut write = |text: &str| labels.write(subject, &BESIDE, text, theme::bold(11.5), ink);
            let whole = (!counter.stage.is_empty()).then(|| format!("{}\n{}", counter.label, counter.stage));
            counter.caption = whole.and_then(|text| write(&text)).or_else(|| write(&counter.label));
        }
    }
}

fn paint_strength(painter: &Painter, counter: &Counter, share: f32) {
    let top = counter.bounds().bottom() + if counter.symbol.selected { 5.0 } else { 2.5 };
    let bar = Rect::from_min_size(pos2(counter.at.x - counter.width / 2.0, top), vec2(counter.width, 3.0));
    painter.extend([
        Shape::rect_filled(bar.expand(0.7), 0, theme::INK.gamma_multiply(0.8)),
        Shape::rect_filled(bar.with_max_x(bar.left() + bar.width() * share), 0, level_colour(share)),
    ]);
}

pub fn describe_assignment(ui: &mut Ui, situation_map: &SituationMap, formation: model::FormationId) {
    let it = situation_map.assignment(formation);
    let stage = if it.stage.is_empty() { String::new() } else { format!(": {}", it.stage) };
    ui.colored_label(it.colour(), format!("{}{stage}. Led by {}.", it.task, it.owner));
}

pub fn describe(ui: &mut Ui, situation_map: &SituationMap, counter: &Counter) {
    let (view, rules) = (&situation_map.view, &situation_map.view.setting.rules);
    ui.set_min_width(150.0);
    match counter.formation.and_then(|id| view.formation(id)) {
        Some(formation) => {
            let units = members(view, &Recipient::Formation(formation.id));
            let living = units.iter().filter(|unit| unit.status.is_alive());
            let summary = situation_map.summary(formation.id);
            ui.label(theme::strong(&*formation.name, 13.5));
            ui.label(words::counted(living.map(|unit| rules[unit.kind].name.as_str())));
            describe_assignment(ui, situation_map, formation.id);
            ui.colored_label(summary.colour, summary.state());
            summary.badges.iter().for_each(|badge| _ = ui.colored_label(theme::WARNING, badge.name()));
        }
        None => {
            let names = counter.contacts.iter().map(|contact| words::identity(rules, contact.identity));
            ui.label(theme::strong(words::counted(names), 13.5));
            let first = &counter.contacts[0];
            ui.label(theme::dim(match (first.in_sight, first.moving) {
                (true, true) => "In sight, moving".into(),
                (true, false) => "In sight, halted".into(),
                _ => format!("Last seen {} ago", words::duration(view.tick.since(first.last_seen) as f32)),
            }));
        }
    }
}
