//! What must always be true of a battle, and of a stored state before it is trusted.

use super::command::check_form;
use super::stage::Stage;
use super::support::Batteries;
use super::unit::UnitRef;
use super::{Battle, BattleState, Status};
use crate::scenario::{Order, UnitId};
use crate::terrain::Point;

impl Battle {
    /// Describes the first unit that is somewhere or something impossible.
    pub fn broken_invariant(&self) -> Option<String> {
        let stage = self.stage();
        let units: Vec<UnitRef> = self.units().collect();
        let (id, fault) = stage.unit_ids().find_map(|id| Some((id, fault(stage, id, &units)?)))?;
        let name = &stage.scenario.unit_names()[id.index()];
        Some(format!("at {}, {name} on {} {fault}", self.tick(), units[id.index()].body.at.cell()))
    }
}

fn fault(stage: &Stage, id: UnitId, units: &[UnitRef]) -> Option<&'static str> {
    let (UnitRef { body, condition, arms, .. }, kind) = (units[id.index()], stage.kind(id));
    let shares = [condition.morale, condition.suppression, body.dug_in];
    let Some(cell) = stage.map().cell_at(body.at) else { return Some("is off the map") };
    let faults = [
        (
            ![body.heading.0, body.turret.0, body.speed].iter().all(|figure| figure.is_finite()),
            "has a figure that is not a number",
        ),
        (!shares.iter().all(|share| (0.0..=1.0).contains(share)), "has a share outside 0 to 1"),
        (
            body.is_active() && stage.map().figures(cell).trafficability(kind.class, kind.swims) <= 0.0,
            "is in a blocked cell",
        ),
        (
            arms.rounds.iter().zip(&kind.weapons).any(|(left, full)| *left > full.rounds),
            "has more rounds than it carries",
        ),
        (
            body.status.is_alive()
                && !(1..=kind.men.max(1)).contains(&condition.men.max(u8::from(!kind.on_foot()))),
            "has a wrong number of men",
        ),
        (
            matches!(body.status, Status::Aboard(carrier) if !units[carrier.index()].body.is_active()),
            "rides in a carrier that is gone",
        ),
    ];
    faults.into_iter().find(|(broken, _)| *broken).map(|(_, fault)| fault)
}

impl BattleState {
    /// Whether its lists and places fit the scenario. The reader of a file has checked ids and cells.
    pub(super) fn check(&self, stage: &Stage) -> Result<(), &'static str> {
        let objectives = stage.setting().objectives.len();
        let on_map = |at: Point| stage.map().cell_at(at).is_some();
        let charts = [&self.ground.chart]
            .into_iter()
            .chain(self.knowledge.both().iter().map(|knowledge| &knowledge.chart));
        let chain = |side, who: &_, waypoints: &[_]| {
            check_form(stage, side, &Order::Move { who: Clone::clone(who), waypoints: waypoints.to_vec() })
                .is_ok()
        };
        let batteries = Batteries::new(stage).all;
        let fits = self.units.len() == stage.tags.len()
            && self.command.platoons.len() == stage.scenario.formations.len()
            && self.standing.holders.len() == objectives
            && self.standing.triggered.len() == stage.scenario.triggers.len()
            && self.clock.0 <= stage.setting().end()
            && stage.unit_ids().zip(&self.units).all(|(id, unit)| {
                unit.arms.rounds.len() == stage.weapons(id).len()
                    && on_map(unit.body.at)
                    && unit.drive.places().all(on_map)
            })
            && self.knowledge.both().iter().all(|knowledge| {
                knowledge.holders.len() == objectives
                    && knowledge.tracks.values().all(|track| on_map(track.contact.at))
            })
            && charts.flat_map(|chart| chart.wrecks.iter()).all(|wreck| on_map(wreck.at))
            && self.command.dispatches.iter().all(|sent| chain(sent.side, &sent.who, &sent.waypoints))
            && self
                .marches
                .all
                .iter()
                .all(|march| chain(march.side, &march.who, &march.waypoints) && march.is_sound(on_map))
            && self.planner.is_sound(on_map)
            && self.shots.0.iter().all(|shot| on_map(shot.from))
            && self
                .batteries
                .all
                .iter()
                .map(|guns| guns.battery)
                .eq(batteries.iter().map(|guns| guns.battery))
            && self.batteries.in_flight.iter().all(|round| on_map(round.at))
            && self.clouds.0.iter().all(|drifting| on_map(drifting.cloud.at));
        if fits { Ok(()) } else { Err("the battle does not fit its scenario") }
    }
}
