//! What must always be true of a battle, and of a stored state before it is trusted.

use model::{BySide, ForceId, Order, SideId, Status, UnitId};
use terrain::{Map, Point};

use super::command::check_form;
use super::scenario_index::ScenarioIndex;
use super::support::Batteries;
use super::unit::UnitRef;
use super::{Battle, BattleState};
use crate::ground::Ground;

impl Battle {
    /// Describes the first unit that is somewhere or something impossible.
    pub fn broken_invariant(&self) -> Option<String> {
        let index = self.index();
        let units = BySide::new(index.infos.rows, self.units());
        let (id, fault) = index.unit_ids().find_map(|id| {
            Some((id, fault(index, self.world.resource::<Ground>().obstacles.nav().map(), id, &units)?))
        })?;
        let name = &index.scenario.unit_names()[id];
        Some(format!("at {}, {name} on {} {fault}", self.tick(), units[id].body.at.cell()))
    }
}

/// `map` has the laid bridges in it.
fn fault(index: &ScenarioIndex, map: &Map, id: UnitId, units: &BySide<UnitRef>) -> Option<&'static str> {
    let (UnitRef { body, condition, arms, .. }, kind) = (units[id], index.kind(id));
    let shares = [condition.morale, condition.suppression, body.dug_in];
    let Some(cell) = index.map().cell_at(body.at) else { return Some("is off the map") };
    let faults = [
        (
            ![body.heading.0, body.turret.0, body.speed].iter().all(|figure| figure.is_finite()),
            "has a figure that is not a number",
        ),
        (!shares.iter().all(|share| (0.0..=1.0).contains(share)), "has a share outside 0 to 1"),
        (
            body.is_active() && map.figures(cell).trafficability(kind.class, kind.swims) <= 0.0,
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
            matches!(body.status, Status::Aboard(carrier) if !units[carrier].body.is_active()),
            "rides in a carrier that is gone",
        ),
    ];
    faults.into_iter().find(|(broken, _)| *broken).map(|(_, fault)| fault)
}

impl BattleState {
    /// Whether its lists and places fit the scenario. The reader of a file has checked ids and cells.
    pub(super) fn check(&self, index: &ScenarioIndex) -> Result<(), &'static str> {
        let objectives = index.setting().objectives.len();
        let on_map = |at: Point| index.map().cell_at(at).is_some();
        let maps = [&self.ground.obstacles]
            .into_iter()
            .chain(self.knowledge.both().iter().map(|knowledge| &knowledge.obstacles));
        let chain = |side, who: &_, waypoints: &[_]| {
            check_form(index, side, &Order::Move { who: Clone::clone(who), waypoints: waypoints.to_vec() })
                .is_ok()
        };
        let batteries = Batteries::new(index).all;
        let fits = self.units.len() == index.infos.len()
            && self.formations.states.map(|_| ()) == index.scenario.formations.map(|_| ())
            && self.scoreboard.holders.len() == objectives
            && self.scoreboard.triggered.len() == index.scenario.triggers.len()
            && self.clock.0 <= index.setting().end()
            && index.unit_ids().zip(&self.units).all(|(id, unit)| {
                unit.arms.rounds.len() == index.weapons(id).len()
                    && on_map(unit.body.at)
                    && unit.drive.places().all(on_map)
            })
            && self.knowledge.both().iter().all(|knowledge| {
                knowledge.holders.len() == objectives
                    && knowledge.fixes.iter().filter_map(|fix| fix.located.at).all(on_map)
                    && knowledge.tracks.values().all(|track| on_map(track.contact.at))
            })
            && maps.flat_map(|obstacles| obstacles.wrecks.iter()).all(|wreck| on_map(wreck.at))
            && self.orders.pending.iter().all(|sent| chain(sent.side, &sent.who, &sent.waypoints))
            && self
                .marches
                .all
                .iter()
                .all(|march| chain(march.side, &march.who, &march.waypoints) && march.is_sound(on_map))
            && self.formations.attached.iter().all(|(&formation, &parent)| {
                check_form(index, formation.side(), &Order::Attach { formation, parent }).is_ok()
            })
            && SideId::BOTH.into_iter().all(|side| {
                self.formations.drawings[side]
                    .iter()
                    .all(|it| check_form(index, side, &Order::Draw(it.clone())).is_ok())
            })
            && self.routes.is_sound(on_map)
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
