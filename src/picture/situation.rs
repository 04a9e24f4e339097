//! One moment of a battle, as a viewer knew it.

use model::{
    CloudKind, Identity, Role, Setting, SideId, Silhouette, Situation, Status, Tick, UnitView, Viewer,
};
use nav::Mark;
use terrain::{Metres, Point};

use super::canvas::INK;
use super::{Canvas, Colour, side_colour};

const UNHELD: Colour = [70, 66, 58, 255];
/// Of a contact that is out of sight.
const STALE_OPACITY: u8 = 110;
const VIEW_OPACITY: u8 = 70;
const TRACK_OPACITY: u8 = 190;
/// The height of the target in a field of view.
const TANK: Metres = Metres(2.5);

impl Canvas {
    /// The whole map with its names, so many pixels along its longer side.
    pub fn ground_of(setting: &Setting, pixels: f32) -> Canvas {
        let map = &setting.map;
        let mut canvas = Canvas::of_map(map, pixels / f32::from(map.width().max(map.height())));
        canvas.grid_lines();
        canvas.credit(map);
        canvas.names(map);
        canvas
    }

    /// With the setting as its viewer knows it.
    pub fn situation(&mut self, setting: &Setting, now: &Situation) {
        let scale = self.viewport.pixels_per_cell;
        let size = (scale / 10.0).clamp(0.55, 1.0);
        self.changed_ground(now);
        for (objective, holder) in setting.objectives.iter().zip(&now.holders) {
            let (at, colour) = (objective.at.centre(), holder.map_or(UNHELD, side_colour));
            self.circle(at, objective.radius, colour);
            let above = at - Point::new(0.0, objective.radius.cells() + 10.0 / scale);
            self.text(above, &objective.name, 14.0, colour);
        }
        for march in &now.marches {
            let [red, green, blue, _] = side_colour(march.side);
            march.legs.iter().for_each(|leg| self.line(leg, [red, green, blue, 110], 1.2));
        }
        for wreck in now.wrecks.iter() {
            for step in [Point::new(5.0, 5.0), Point::new(5.0, -5.0)].map(|step| step * (size / scale)) {
                self.line(&[wreck.at - step, wreck.at + step], side_colour(wreck.side), 2.0);
            }
        }
        if let Viewer::Side(side) = now.viewer {
            for contact in &now.contacts {
                let opacity = if contact.in_sight { 255 } else { STALE_OPACITY };
                self.symbol(contact.at, side.enemy(), role_of(setting, contact.identity), size, opacity);
            }
        }
        for unit in now.units.iter().filter(|unit| unit.status == Status::Active) {
            self.symbol(unit.at, unit.side, Some(setting.rules[unit.kind].role), size, 255);
        }
        let whose = match now.viewer {
            Viewer::Side(side) => format!("as {} knew it", setting.sides[side].name),
            Viewer::Observer => "as it was".to_owned(),
        };
        self.text(Point::ZERO, &format!("{} at {}, {whose}", setting.name, now.tick), 14.0 + 4.0 * size, INK);
    }

    /// Tints the ground on which any of these units, all of one side, could see a tank.
    pub fn field_of_view<'a>(
        &mut self,
        setting: &Setting,
        tick: Tick,
        units: impl Iterator<Item = &'a UnitView>,
    ) {
        let (mut seen, mut colour) = (vec![false; setting.map.terrains().len()], UNHELD);
        for unit in units.filter(|unit| unit.status == Status::Active) {
            let kind = &setting.rules[unit.kind];
            let view =
                setting.sight().viewshed(unit.at.cell(), kind.height, TANK, setting.sight_range(kind, tick));
            view.cells().for_each(|cell| seen[setting.map.index(cell)] = true);
            colour = side_colour(unit.side);
        }
        colour[3] = VIEW_OPACITY;
        self.cells(setting.map.cells().filter(|cell| seen[setting.map.index(*cell)]), colour);
    }

    /// Under the title.
    pub fn legend(&mut self, text: &str) {
        self.text(Point::new(0.0, 40.0 / self.viewport.pixels_per_cell), text, 14.0, INK);
    }

    pub fn track(&mut self, points: &[Point], side: SideId) {
        let [red, green, blue, _] = side_colour(side).map(|channel| channel / 3 * 2);
        self.line(points, [red, green, blue, TRACK_OPACITY], 1.6);
    }

    fn changed_ground(&mut self, now: &Situation) {
        for (cell, mark) in now.marks.iter() {
            let colour = match mark {
                Mark::Mines => [210, 20, 140, 200],
                Mark::Ditch | Mark::LaidBridge => [90, 50, 10, 220],
                Mark::BridgeDown => [70, 130, 180, 255],
                Mark::Wire | Mark::Wreck | Mark::Rubble | Mark::Enemy => [40, 40, 40, 160],
            };
            self.cells([*cell], colour);
        }
        for cloud in &now.clouds {
            let colour =
                if cloud.kind == CloudKind::Smoke { [120, 120, 120, 255] } else { [235, 200, 60, 255] };
            self.circle(cloud.at, cloud.radius, colour);
        }
    }
}

fn role_of(setting: &Setting, identity: Identity) -> Option<Role> {
    match identity {
        Identity::Identified(kind) => Some(setting.rules[kind].role),
        Identity::Classified(Silhouette::Infantry) => Some(Role::Rifle),
        Identity::Classified(Silhouette::Tank) => Some(Role::Tank),
        Identity::Classified(Silhouette::Helicopter) => Some(Role::Helicopter),
        Identity::Classified(Silhouette::Vehicle) | Identity::Unknown => None,
    }
}
