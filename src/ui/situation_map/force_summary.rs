//! The summary of a group of units: its strength, what most of it is doing, and its warnings.

use bevy_egui::egui::Color32;
use model::{Activity, FormationView, Role, SideId, SideView, Status, Tick, UnitView};

use crate::symbols::{Echelon, Symbol};
use crate::tactical_graphics::Badge;
use crate::words::Named;
use crate::{symbols, theme};

/// A body of units at a glance.
#[derive(Clone, Debug)]
pub struct ForceSummary {
    pub role: Option<Role>,
    pub armoured: bool,
    pub alive: usize,
    /// With the lost, but not those that have left the map.
    pub total: usize,
    /// What it is doing, or why it has stopped.
    pub doing: &'static str,
    pub colour: Color32,
    /// What holds up some of them, but not most: as `1 of 5 pinned`.
    pub trouble: Option<String>,
    pub badges: Vec<Badge>,
    /// If all their platoons are broken: when the first will take orders to move again.
    pub broken_until: Option<Tick>,
    pub flies: bool,
    pub morale: f32,
    pub ammunition: f32,
    pub suppression: f32,
}

impl ForceSummary {
    pub fn of(view: &SideView, units: &[&UnitView]) -> ForceSummary {
        let living = || units.iter().filter(|unit| unit.status.is_alive());
        let alive = living().count();
        let mean = |figure: fn(&UnitView) -> f32| {
            living().map(|unit| figure(unit)).sum::<f32>() / alive.max(1) as f32
        };
        let with_living = units
            .chunk_by(|a, b| a.platoon == b.platoon)
            .filter(|it| it.iter().any(|unit| unit.status.is_alive()));
        let platoons: Vec<_> = with_living.filter_map(|units| view.formation(units[0].platoon)).collect();
        let broken_until = platoons.iter().map(|platoon| platoon.broken_until).min().flatten();
        let (most, trouble) = most_and_trouble(units);
        let (doing, colour) =
            if broken_until.is_some() { ("broken", theme::BAD) } else { doing(units, &most) };
        // One platoon's want is not its battalion's.
        let many = |has: fn(&&&FormationView) -> bool| {
            3 * platoons.iter().filter(has).count() >= platoons.len().max(1)
        };
        let is_shaken = |unit: &&&UnitView| matches!(unit.activity, Activity::Routing | Activity::Surprised);
        let in_trouble = platoons.iter().any(|platoon| platoon.broken_until.is_some())
            || 4 * living().filter(is_shaken).count() > alive;
        let badges = [
            in_trouble.then_some(Badge::Trouble),
            many(|platoon| platoon.low_ammunition).then_some(Badge::LowAmmunition),
            many(|platoon| !platoon.in_contact).then_some(Badge::OutOfContact),
        ];
        let kinds = units.iter().map(|unit| &view.setting.rules[unit.kind]);
        let role = symbols::role_of(kinds.clone());
        ForceSummary {
            role,
            armoured: symbols::is_armoured(role, kinds),
            alive,
            total: units.iter().filter(|unit| unit.status != Status::Exited).count(),
            doing,
            colour,
            trouble: trouble.filter(|_| broken_until.is_none()),
            badges: badges.into_iter().flatten().collect(),
            broken_until,
            flies: units.iter().any(|unit| view.setting.rules[unit.kind].flies()),
            morale: mean(|unit| unit.morale),
            ammunition: mean(|unit| unit.ammunition),
            suppression: mean(|unit| unit.suppression),
        }
    }

    /// As `moving · 1 of 5 pinned`.
    pub fn state(&self) -> String {
        self.trouble.as_ref().map_or(self.doing.into(), |trouble| format!("{} · {trouble}", self.doing))
    }

    pub fn symbol(&self, view: &SideView, side: SideId, echelon: Echelon) -> Symbol {
        Symbol { armoured: self.armoured, ..Symbol::new(side, self.role, echelon) }.seen_by(view.viewer)
    }

    pub fn strength(&self) -> f32 {
        self.alive as f32 / self.total.max(1) as f32
    }
}

fn is_trouble(activity: Activity) -> bool {
    activity >= Activity::NoRoute && activity != Activity::Engaging
}

/// Those on the map that speak for the rest, and the worst trouble of the others, if those are no more than half.
fn most_and_trouble<'a>(units: &[&'a UnitView]) -> (Vec<&'a UnitView>, Option<String>) {
    let active = units.iter().copied().filter(|unit| unit.status == Status::Active);
    let (troubled, rest): (Vec<&UnitView>, Vec<_>) = active.partition(|unit| is_trouble(unit.activity));
    let sharing = |activity: Activity| troubled.iter().copied().filter(move |unit| unit.activity == activity);
    let activities = troubled.iter().map(|unit| unit.activity);
    let all = troubled.len() + rest.len();
    let share = |activity: Activity| format!("{} of {all} {}", sharing(activity).count(), activity.name());
    match activities.clone().max_by_key(|activity| (sharing(*activity).count(), *activity)) {
        Some(commonest) if troubled.len() > rest.len() => {
            let worse = activities.max().filter(|worst| *worst > commonest);
            (sharing(commonest).collect(), worse.map(share))
        }
        _ => (rest, activities.max().map(share)),
    }
}

/// The most pressing thing that any of `most` does.
fn doing(units: &[&UnitView], most: &[&UnitView]) -> (&'static str, Color32) {
    let active = || most.iter();

    let Some(activity) = active().map(|unit| unit.activity).max() else {
        return match units.iter().map(|unit| unit.status).find(|status| *status != Status::Destroyed) {
            Some(Status::Expected) => ("expected", theme::DIM),
            Some(Status::Exited) => ("left the map", theme::DIM),
            Some(_) => ("mounted", theme::DIM),
            None => ("destroyed", theme::BAD),
        };
    };
    match activity {
        Activity::Idle | Activity::Defending if active().all(|unit| unit.turret_down) => {
            ("turret down", theme::DIM)
        }
        Activity::Idle | Activity::Defending if active().all(|unit| unit.dug_in >= 1.0) => {
            ("dug in", theme::DIM)
        }
        Activity::Idle | Activity::Defending if active().any(|unit| unit.hull_down) => {
            ("hull down", theme::DIM)
        }
        Activity::Routing => (activity.name(), theme::BAD),
        Activity::Engaging => (activity.name(), theme::TEXT),
        _ if activity >= Activity::NoRoute => (activity.name(), theme::WARNING),

        _ => (activity.name(), theme::DIM),
    }
}

/// Green when plenty is left, then amber, then red.
pub fn level_colour(share: f32) -> Color32 {
    match share {
        0.67.. => theme::GOOD,
        0.34.. => theme::WARNING,
        _ => theme::BAD,
    }
}
