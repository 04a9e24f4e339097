//! Before an order is given: where each platoon, and close up each vehicle, will stand and face, and what it will see from there.

use bevy_egui::egui::{Color32, Context, Painter, Stroke, TextureHandle, TextureOptions, vec2};
use model::march::{Marcher, Marchers, RoutePolyline, final_facing};
use model::{Recipient, SideView, Waypoint};
use terrain::{Bearing, Point};

use super::order_input::{OrderInput, OrderTool};
use crate::background::BackgroundJob;
use crate::effects::UnitLook;
use crate::map_view::MapCamera;
use crate::situation_map::{self, Pose, SituationMap, marches, overlay_images};
use crate::symbols::{Echelon, Symbol};
use crate::theme;

/// With more units than this selected there are none, since they would take too long to work out.
const MOST_UNITS: usize = 120;
/// Battle seconds after which they are worked out again.
const STALE: u32 = 30;
const OPACITY: f32 = 0.6;
const IN_SIGHT: Color32 = Color32::from_rgba_premultiplied(66, 60, 10, 20);

struct Rehearsal {
    /// Those who will be out of their carriers, platoon by platoon.
    units: Vec<(Marcher, Bearing)>,
    sight: TextureHandle,
}

#[derive(Default)]
pub struct Ghosts(BackgroundJob<(Vec<(Recipient, Vec<Waypoint>)>, u32), Rehearsal>);

impl Ghosts {
    /// For an order to `goal` with this facing, if one is being aimed.
    pub fn update(
        &mut self,
        context: &Context,
        situation_map: &SituationMap,
        order_input: &OrderInput,
        goal: Option<(Point, Option<Bearing>)>,
    ) {
        let (view, selection, adding) = (
            situation_map.view.clone(),
            &situation_map.selection,
            context.input(|input| input.modifiers.shift),
        );
        let is_aiming = order_input.tool == OrderTool::Command && (adding || order_input.focus.is_none());
        let is_wanted = || is_aiming && (1..=MOST_UNITS).contains(&selection.units(&view).len());
        let Some((to, facing)) = goal.filter(|_| is_wanted()) else {
            return self.0 = BackgroundJob::default();
        };
        let chains = order_input.chains_to(&view, selection, to, facing, adding).into_iter();
        let question = (chains.map(|(who, chain)| (who, chain.waypoints)).collect(), view.tick.0 / STALE);
        let uploader = context.clone();
        self.0.ask(context, &question, move |(orders, _)| {
            let units = Vec::from_iter(
                orders.iter().filter_map(|(who, waypoints)| rehearse(&view, who, waypoints)).flatten(),
            );
            let eyes = units.iter().map(|(unit, _)| (unit.at, unit.kind));
            let sight = overlay_images::seen_from(&view, eyes, IN_SIGHT);
            Rehearsal { units, sight: uploader.load_texture("ghosts' sight", sight, TextureOptions::LINEAR) }
        });
    }

    pub fn paint(&self, painter: &Painter, camera: &MapCamera, view: &SideView) {
        let Some((_, Rehearsal { units, sight })) = self.0.last() else { return };
        overlay_images::paint(painter, camera, sight);
        let (rules, mut faint) = (&view.setting.rules, painter.clone());
        faint.set_opacity(OPACITY);
        for platoon in units.chunk_by(|a, b| a.0.platoon == b.0.platoon) {
            let Some((formation, middle)) =
                view.formation(platoon[0].0.platoon).zip(Point::mean(platoon.iter().map(|it| it.0.at)))
            else {
                continue;
            };
            let (at, ahead) = (camera.to_screen(middle), platoon[0].1.direction());
            let ahead = vec2(ahead.x, ahead.y);
            marches::arrow(
                painter,
                at + ahead * 13.0,
                at + ahead * 30.0,
                Stroke::new(2.0, theme::side_ink(formation.side)),
            );
            if camera.pixels_per_cell < situation_map::CLOSE {
                let symbol =
                    Symbol::of(formation.side, platoon.iter().map(|it| &rules[it.0.kind]), Echelon::Unit);
                Symbol { opacity: OPACITY, ..symbol }.paint(painter, at, 22.0);
                continue;
            }
            for &(unit, facing) in platoon {
                let pose = Pose { at: unit.at, heading: facing, turret: facing };
                painter.circle_stroke(
                    camera.to_screen(unit.at),
                    7.0 + camera.pixels_per_cell * 0.3,
                    Stroke::new(1.2, Color32::WHITE),
                );
                UnitLook { men: unit.men, ..UnitLook::new(rules, unit.kind, formation.side, pose) }
                    .paint(&faint, camera);
            }
        }
    }
}

/// By the battle's own planner, on what the side knows.
fn rehearse(view: &SideView, who: &Recipient, waypoints: &[Waypoint]) -> Option<Vec<(Marcher, Bearing)>> {
    let mut marchers = Marchers::seen(view, who, waypoints)?;
    let plan = view.planner(view.delay_to(who)).rehearse(&mut marchers, waypoints);
    let mut line = RoutePolyline::default();
    line.extend(&plan.legs.get(waypoints.len() - 1)?.points);
    let facing = final_facing(&line, line.length(), waypoints.last()?);
    let faced = |unit: &Marcher| Some((*unit, facing.or(view.unit(unit.id).map(|it| it.heading))?));
    Some(marchers.afield().filter_map(faced).collect())
}
