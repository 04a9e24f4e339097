//! The form of a fire mission, in the fire plan or in a trigger.

use bevy_egui::egui::Ui;
use model::{MAX_FIRE_RADIUS, MAX_FIRE_SECONDS, MAX_LIFT, Shell, same_id};
use scenario::{FireMissionEntry, MAX_MINUTES, choices};
use terrain::Map;

use super::BatteryChoice;
use crate::fields::{self, Keyword};

/// Cells from a target to the end of the line that it is first given.
const FIRST_LINE: f32 = 10.0;

#[derive(Clone, Copy, PartialEq)]
enum Timing {
    InTurn,
    Minute,
    Signal,
}

pub fn names(batteries: &[BatteryChoice], sides: &[(String, String); 2]) -> Vec<(String, String)> {
    batteries.iter().map(|it| (it.id.clone(), format!("{} · {}", it.name, sides[it.side].1))).collect()
}

/// All but its battery.
pub fn show(ui: &mut Ui, own: &mut FireMissionEntry, batteries: &[BatteryChoice], map: &Map) {
    let battery = batteries.iter().find(|battery| same_id(&battery.id, &own.battery));
    let mut shell = own.shell.unwrap_or_default();
    let offered = choices::<Shell>()
        .into_iter()
        .filter(|it| *it == shell || battery.is_none_or(|battery| battery.weapon.fires(*it)));
    let offered: Vec<_> = offered.map(|it| (it, it.title())).collect();
    if fields::menu_row(ui, "Shell", &mut shell, offered) {
        own.shell = Some(shell).filter(|shell| *shell != Shell::default());
    }
    fields::optional_number(ui, "Volleys", &mut own.volleys, 3, 1..=50, "");
    fields::optional_number(
        ui,
        "Kept up for",
        &mut own.minutes,
        5.0,
        0.1..=f32::from(MAX_FIRE_SECONDS / 60),
        " min",
    );
    fields::metres(&mut own.lift_within, |range| {
        fields::optional_number(ui, "Lifts within", range, 300.0, 0.0..=MAX_LIFT.0, " m")
    });

    let mut timing = match (own.minute, own.signal) {
        (Some(_), _) => Timing::Minute,
        (_, Some(_)) => Timing::Signal,
        _ => Timing::InTurn,
    };
    let timings = [
        (Timing::InTurn, "In its turn"),
        (Timing::Minute, "To land at a minute"),
        (Timing::Signal, "On a go signal"),
    ];
    if fields::menu_row(ui, "Fired", &mut timing, timings) {
        (own.minute, own.signal) =
            ((timing == Timing::Minute).then_some(5.0), (timing == Timing::Signal).then_some(1));
    }
    own.minute
        .iter_mut()
        .for_each(|minute| fields::number(ui, "Lands at", minute, 0.0..=MAX_MINUTES as f32, " min"));
    own.signal.iter_mut().for_each(|signal| fields::number(ui, "Go signal", signal, 1..=9, ""));

    fields::cell(ui, "On", &mut own.at, map);
    let east = map.clamp(own.at.centre() + terrain::Point::new(FIRST_LINE, 0.0)).cell();
    fields::optional(ui, "Along a line to", &mut own.to, east, |ui, to| fields::cell_drags(ui, to, map));
    fields::metres(&mut own.radius, |radius| {
        fields::optional_number(ui, "Over a radius of", radius, 150.0, 0.0..=MAX_FIRE_RADIUS.0, " m")
    });
}
