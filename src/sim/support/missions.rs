//! Fire missions: the call, the delay, the spotter and the volleys.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::air;
use super::shells::Round;
use crate::scenario::{Battery, Role, Shell, SideId, SupportId, UnitId, WeaponId, WeaponKind};
use crate::sim::dice::{DiceKey, Purpose};
use crate::sim::field::Field;
use crate::sim::stage::Stage;
use crate::sim::unit::{Flash, UnitRef};
use crate::sim::{Event, Mission, Refusal, combat, knowledge};
use crate::terrain::{Cell, Metres, Point};

/// Seconds from the call to the first volley.
const ON_MAP_DELAY: f32 = 60.0;
const OFF_MAP_DELAY: f32 = 120.0;
const AIR_DELAY: f32 = 240.0;
/// A call this close to a registered target is quick and accurate from the first volley.
const REGISTERED: Metres = Metres(200.0);
/// The scatter of a volley that nobody observes, of the first that someone does, and at best.
const BLIND_SCATTER: f32 = 260.0;
const SPOTTED_SCATTER: f32 = 170.0;
const BEST_SCATTER: f32 = 90.0;
const OFF_MAP_FLIGHT: u32 = 15;

#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Batteries {
    pub all: Vec<Guns>,
    pub in_flight: Vec<Round>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Guns {
    pub battery: Battery,
    pub side: SideId,
    pub weapon: WeaponId,
    /// For one off the map. A platoon's guns and rounds are its units'.
    pub guns: u8,
    pub volleys: u16,
    pub mission: Option<Mission>,
}

impl Batteries {
    pub fn new(stage: &Stage) -> Batteries {
        let on_map =
            stage.formation_ids().filter(|id| !stage.formation(*id).units.is_empty()).filter_map(|id| {
                let weapon = stage
                    .units_of(id)
                    .find_map(|unit| Some(stage.weapons(unit)[stage.indirect_mounting(unit)?]))?;
                Some(Guns {
                    battery: Battery::OnMap(id),
                    side: stage.formation(id).side,
                    weapon,
                    guns: 0,
                    volleys: 0,
                    mission: None,
                })
            });
        let off_map = (0..).map(SupportId).zip(&stage.scenario.support).map(|(id, support)| Guns {
            battery: Battery::OffMap(id),
            side: support.side,
            weapon: support.weapon,
            guns: support.guns,
            volleys: support.volleys,
            mission: None,
        });
        Batteries { all: on_map.chain(off_map).collect(), in_flight: Vec::new() }
    }

    fn place_of(&self, side: SideId, battery: Battery) -> Result<usize, Refusal> {
        self.all.iter().position(|guns| guns.battery == battery && guns.side == side).ok_or(Refusal::NotYours)
    }
}

/// A battery as it stands now.
pub struct Readiness {
    pub guns: u8,
    pub volleys: u16,
    pub at: Option<Point>,
}

impl Guns {
    pub fn readiness<'a>(&self, stage: &Stage, unit: impl Fn(UnitId) -> UnitRef<'a>) -> Readiness {
        let Battery::OnMap(platoon) = self.battery else {
            return Readiness { guns: self.guns, volleys: self.volleys, at: None };
        };
        let pieces: Vec<(Point, u16)> = stage
            .units_of(platoon)
            .filter_map(|id| {
                let (mounting, unit) = (stage.indirect_mounting(id)?, unit(id));
                (unit.body.status.is_alive() && !unit.condition.disarmed)
                    .then(|| (unit.body.at, unit.arms.rounds[mounting]))
            })
            .collect();
        Readiness {
            guns: u8::try_from(pieces.len()).unwrap_or(u8::MAX),
            volleys: pieces.iter().map(|(_, rounds)| *rounds).max().unwrap_or(0),
            at: Point::mean(pieces.iter().map(|(at, _)| *at)).or(Some(stage.formation(platoon).at.centre())),
        }
    }

    fn key(&self, stage: &Stage) -> DiceKey {
        DiceKey::named(match self.battery {
            Battery::OnMap(platoon) => &stage.formation(platoon).id,
            Battery::OffMap(support) => &stage.scenario.support[support.index()].id,
        })
    }
}

pub fn call(
    field: &mut Field,
    side: SideId,
    battery: Battery,
    at: Cell,
    shell: Shell,
    volleys: u8,
) -> Result<(), Refusal> {
    let place = field.batteries.place_of(side, battery)?;
    let (stage, guns) = (field.stage(), field.batteries.all[place]);
    let (weapon, ready) = (&stage.rules()[guns.weapon], guns.readiness(stage, |id| field.units.get(id)));
    if ready.guns == 0 || ready.volleys == 0 {
        return Err(Refusal::NoAmmunition);
    }
    if weapon.kind == WeaponKind::Bomb && shell != Shell::Explosive {
        return Err(Refusal::WrongShell);
    }
    if ready.at.is_some_and(|from| !(weapon.min_range..=weapon.range).contains(&from.distance(at.centre()))) {
        return Err(Refusal::OutOfRange);
    }
    let registered =
        field.command.preparations[side].targets.iter().any(|target| target.distance(at) <= REGISTERED);
    let delay = match (weapon.kind, battery) {
        (WeaponKind::Bomb, _) => AIR_DELAY,
        (_, Battery::OnMap(_)) => ON_MAP_DELAY,
        (_, Battery::OffMap(_)) => OFF_MAP_DELAY,
    };
    let observer = trained_observer(field, side, at);
    let quickened = if registered {
        0.35
    } else if observer {
        0.7
    } else {
        1.0
    };
    field.batteries.all[place].mission = Some(Mission {
        at,
        shell,
        volleys_left: u16::from(volleys.max(1)).min(ready.volleys) as u8,
        next_volley: field.now() + (delay * quickened) as u32,
        scatter: Metres(if registered { BEST_SCATTER } else { BLIND_SCATTER }),
        opened: false,
    });
    Ok(())
}

/// Whether a scout or a headquarters has the target in view.
fn trained_observer(field: &Field, side: SideId, at: Cell) -> bool {
    let stage = field.stage();
    let visibility = stage.setting().conditions.visibility(field.now());
    let mut trained = stage.tags.iter().filter(|tag| {
        tag.side == side && matches!(stage.kind(tag.id).role, Role::Scout | Role::Headquarters)
    });
    trained.any(|tag| {
        let body = field.units.body(tag.id);
        body.is_active()
            && body.at.distance(at.centre()) <= visibility
            && stage.setting().sight().clear(body.at.cell(), stage.kind(tag.id).height, at, Metres(10.0))
    })
}

pub fn cease(field: &mut Field, side: SideId, battery: Battery) -> Result<(), Refusal> {
    let place = field.batteries.place_of(side, battery)?;
    field.batteries.all[place].mission = None;
    Ok(())
}

pub fn fire_missions(mut field: Field) {
    for place in 0..field.batteries.all.len() {
        let mut guns = field.batteries.all[place];
        if let Some(mission) = guns.mission.filter(|mission| mission.next_volley <= field.now()) {
            guns.mission = volley(&mut field, &mut guns, mission);
            field.batteries.all[place] = guns;
        }
    }
}

/// Fires one volley if the guns can, and returns what is left of the mission.
fn volley(field: &mut Field, guns: &mut Guns, mut mission: Mission) -> Option<Mission> {
    let (stage, now) = (field.stage(), field.now());
    let weapon = &stage.rules()[guns.weapon];
    let ready = guns.readiness(stage, |id| field.units.get(id));
    let target = mission.at.centre();
    let in_range = ready.at.is_none_or(|from| from.distance(target) <= weapon.range);
    if ready.guns == 0 || ready.volleys == 0 || !in_range {
        return None;
    }
    let mut dice = field.dice(guns.key(stage), Purpose::Scatter);
    let flares = mission.shell == Shell::Illumination;
    let firers = match guns.battery {
        Battery::OffMap(_) => vec![None; if flares { 1 } else { usize::from(guns.guns) }],
        Battery::OnMap(platoon) => {
            let able = stage.units_of(platoon).filter(|unit| can_lay(field, *unit));
            able.take(if flares { 1 } else { usize::MAX }).map(Some).collect()
        }
    };
    if firers.is_empty() {
        return Some(Mission { next_volley: now + 5, ..mission });
    }
    if knowledge::sees_from_afar(field, guns.side, target, Metres(10.0)) {
        mission.scatter = Metres((mission.scatter.0 * 0.7).clamp(BEST_SCATTER, SPOTTED_SCATTER));
    }
    if !std::mem::replace(&mut mission.opened, true) {
        field.log.report(
            guns.side,
            Event::Firing { side: guns.side, battery: guns.battery, at: mission.at, shell: mission.shell },
        );
    }
    guns.volleys = guns.volleys.saturating_sub(1);
    if weapon.kind == WeaponKind::Bomb {
        air::strike(field, guns, mission, &mut dice);
    } else {
        for (number, firer) in (0..).zip(firers) {
            let from = firer.map(|unit| expend(field, unit));
            let flight = from
                .map_or(OFF_MAP_FLIGHT, |from| (from.distance(target).0 / weapon.velocity.max(1.0)) as u32);
            let at = stage.map().clamp(target + dice.scatter(mission.scatter));
            let round = Round {
                side: guns.side,
                weapon: guns.weapon,
                shell: mission.shell,
                firer,
                from,
                at,
                lands: now + 1 + flight + number % 3,
            };
            field.batteries.in_flight.push(round);
        }
    }
    // Smoke and flares are renewed as they fade, not as fast as the guns can load.
    let pause = if mission.shell == Shell::Explosive { 0 } else { 45 };
    mission.next_volley = now + u32::from(weapon.reload).max(pause);
    mission.volleys_left = mission.volleys_left.saturating_sub(1);
    (mission.volleys_left > 0).then_some(mission)
}

fn can_lay(field: &Field, id: UnitId) -> bool {
    let unit = field.units.get(id);
    let loaded = field.stage().indirect_mounting(id).is_some_and(|mounting| unit.arms.rounds[mounting] > 0);
    loaded && unit.condition.can_serve_weapons() && unit.body.is_active() && !unit.body.is_moving()
}

/// Takes a round from a gun that can lay, and says where it stands.
fn expend(field: &mut Field, id: UnitId) -> Point {
    let (stage, now) = (field.stage(), field.now());
    let unit = field.units.get_mut(id);
    if let Some(mounting) = stage.indirect_mounting(id) {
        unit.arms.rounds[mounting] -= 1;
        unit.arms.last_shot =
            Some(Flash { tick: now, signature: combat::flash(&stage.rules()[stage.weapons(id)[mounting]]) });
    }
    unit.body.at
}
