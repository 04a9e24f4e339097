//! The fire mission about to be called: its shell, shape and timing, its preview, and the order that it makes.

use bevy_egui::egui::{Painter, Pos2};
use model::{BatteryView, MAX_FIRE_LINE, MAX_FIRE_RADIUS, Order, PlannedFire, Shell, SideView, Wait};
use terrain::{Cell, Metres};

use crate::map_view::MapCamera;
use crate::situation_map::fire_orders::FIRE_INK;
use crate::situation_map::fire_plan;
use crate::words::{self, Named};
use crate::{named, symbols, tactical_graphics, theme};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sheaf {
    Point,
    Line,
    Area,
}

named!(Sheaf {
    Point => "Point": "Every gun aims at the one place.",
    Line => "Line": "Spreads the shells along a line, as for a smoke screen.",
    Area => "Area": "Spreads the shells over a circle.",
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timing {
    /// In place of whatever the battery is firing.
    Now,
    InTurn,
    Planned(Wait),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FireCall {
    pub shell: Shell,
    pub volleys: u8,
    /// For how long it is kept up, in place of a count of volleys.
    pub seconds: Option<u16>,
    pub lift_within: Option<Metres>,
    pub sheaf: Sheaf,
    pub timing: Timing,
}

impl Default for FireCall {
    fn default() -> Self {
        FireCall {
            shell: Shell::Explosive,
            volleys: 4,
            seconds: None,
            lift_within: None,
            sheaf: Sheaf::Point,
            timing: Timing::Now,
        }
    }
}

impl FireCall {
    /// For a gesture that began at `from` and has come to `to`. It stops growing at the rules' limits.
    pub fn mission(&self, from: Cell, to: Cell) -> PlannedFire {
        let length = from.distance(to);
        let wait = match self.timing {
            Timing::Planned(wait) => Some(wait),
            // Having a time, it goes ahead of the others.
            Timing::Now => Some(Wait::Seconds(0)),
            Timing::InTurn => None,
        };
        let (FireCall { shell, seconds, lift_within, .. }, volleys) =
            (*self, if self.seconds.is_some() { 0 } else { self.volleys });
        let point =
            PlannedFire { at: from, to: None, radius: None, shell, volleys, wait, seconds, lift_within };
        match self.sheaf {
            Sheaf::Line if from != to => PlannedFire {
                to: from.line_to(to).take_while(|end| from.distance(*end) <= MAX_FIRE_LINE).last(),
                ..point
            },
            Sheaf::Area if from != to => {
                PlannedFire { radius: Some(Metres(length.0.min(MAX_FIRE_RADIUS.0))), ..point }
            }
            _ => point,
        }
    }

    pub fn order(&self, battery: &BatteryView, mission: PlannedFire) -> Order {
        let (battery, PlannedFire { at, shell, volleys, .. }) = (battery.battery, mission);
        match (self.timing, mission.to, mission.radius, mission.seconds, mission.lift_within) {
            (Timing::Now, None, None, None, None) => Order::FireMission { battery, at, shell, volleys },
            _ => Order::PlanFire { battery, mission },
        }
    }

    /// The mission where it would fall, the battery's reach, and a tag at `pointer`.
    pub fn preview(
        &self,
        painter: &Painter,
        camera: &MapCamera,
        view: &SideView,
        battery: &BatteryView,
        mission: PlannedFire,
        pointer: Pos2,
    ) {
        let weapon = &view.setting.rules[battery.weapon];
        let shape = fire_plan::target_shape(camera, mission.to, mission.radius);
        tactical_graphics::target(painter, camera.to_screen(mission.at.centre()), shape, FIRE_INK);
        for (from, range) in
            battery.at.into_iter().flat_map(|at| [(at, weapon.min_range), (at, weapon.range)])
        {
            painter.circle_stroke(
                camera.to_screen(from),
                range.cells() * camera.pixels_per_cell,
                (1.5, theme::side_ink(battery.side)),
            );
        }
        let size = mission
            .to
            .map(|to| format!("{} long", mission.at.distance(to)))
            .or(mission.radius.map(|radius| format!("{} across", Metres(radius.0 * 2.0))));
        let when = if let Timing::Planned(wait) = self.timing {
            Some(words::wait(&view.setting.conditions, wait))
        } else {
            None
        };
        let is_in_range = view.is_in_range(battery.battery, [mission.at, mission.to.unwrap_or(mission.at)]);
        let out_of_range = (!is_in_range).then(|| "out of range".to_string());
        let parts = [Some(self.shell.name().to_string()), size, when, out_of_range];
        symbols::pointer_tag(painter, pointer, parts.into_iter().flatten().collect::<Vec<_>>().join(" · "));
    }
}
