//! Shells and bombs where they fall.

use bevy_ecs::prelude::*;
use model::{Aspect, CloudKind, Event, Shell, SideId, Tick, UnitId, Weapon, WeaponId};
use nav::Mark;
use serde::{Deserialize, Serialize};
use terrain::{Metres, Point, Terrain};

use super::batteries::Batteries;
use super::clouds::{self, Clouds};
use crate::combat::{self, Attack};
use crate::context::{Battlefield, Forces, ForcesParam, HarmParam, Troops};
use crate::dice::{DiceKey, Purpose};
use crate::unit::Incoming;
use crate::{ground, knowledge};

/// The chance that splinters strike a vehicle beside the burst, and the share of that which a scrape saves.
const STRUCK: f32 = 0.6;
const SCRAPE: f32 = 0.7;
/// A hit brings down a building, or a bridge, with a chance of the blast radius over this.
const BUILDING_STRENGTH: f32 = 160.0;
const BRIDGE_STRENGTH: f32 = 400.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Round {
    pub side: SideId,
    pub weapon: WeaponId,
    pub shell: Shell,
    pub firer: Option<UnitId>,
    pub from: Option<Point>,
    pub at: Point,
    pub lands: Tick,
}

impl Round {
    /// Sets its rolls apart from those of the other rounds that land in the same second.
    fn spot(&self) -> u64 {
        u64::from(self.at.x.to_bits()) << 32 | u64::from(self.at.y.to_bits())
    }

    fn attack(&self) -> Attack {
        Attack { firer: self.firer, weapon: Some(self.weapon), from: self.from }
    }
}

pub fn land_shells(
    forces: ForcesParam,
    harm: HarmParam,
    mut batteries: ResMut<Batteries>,
    mut clouds: ResMut<Clouds>,
) {
    let mut field = forces.with(harm);
    let now = field.now();
    let due: Vec<Round> = batteries.in_flight.extract_if(.., |round| round.lands <= now).collect();
    for round in due {
        let weapon = &field.index().rules()[round.weapon];
        announce(&mut field, &clouds, &round, weapon);
        match round.shell {
            Shell::Explosive => explode(&mut field, &round, weapon),
            Shell::Bomblets => scatter_bomblets(&mut field, &round, weapon),
            Shell::Mines => scatter_mines(&mut field, &round, weapon),
            Shell::Smoke => clouds::raise(
                &field,
                &mut clouds,
                round.side,
                CloudKind::Smoke,
                round.at,
                Metres(45.0 + weapon.blast.0),
                150,
            ),
            Shell::Illumination => {
                clouds::raise(&field, &mut clouds, round.side, CloudKind::Flare, round.at, Metres(500.0), 60)
            }
        }
    }
}

fn announce(troops: &mut Forces, clouds: &Clouds, round: &Round, weapon: &Weapon) {
    let burst = Event::Burst { at: round.at, shell: round.shell, radius: weapon.blast };
    let enemy = round.side.enemy();
    let heard = troops.spatial.within(enemy, round.at, Metres(600.0)).next().is_some();
    let is_known = heard || knowledge::sees_from_afar(&troops.sensors(clouds), enemy, round.at, Metres(15.0));
    if is_known {
        troops.log.tell(enemy, burst.clone());
    }
    if matches!(round.shell, Shell::Explosive | Shell::Bomblets) {
        for side in SideId::BOTH.into_iter().filter(|side| is_known || *side == round.side) {
            troops.knowledge[side].note_burst(round.at.cell(), round.lands);
        }
    }
    troops.log.report(round.side, burst);
}

/// Shells do not care whose units they fall among.
fn explode(field: &mut Battlefield, round: &Round, weapon: &Weapon) {
    let (index, spot) = (field.index(), round.spot());
    for unit in on_the_ground(field, round.at, Metres(weapon.blast.0 * index.figures().shells.frightens)) {
        strike(field, unit, round, weapon, spot);
    }
    let cell = round.at.cell();
    let mut dice = field.dice(DiceKey::named("ground").numbered(spot), Purpose::Blast);
    let laid = field.ground.obstacles.nav().has_mark(cell, Mark::LaidBridge)
        && index.map().terrain(cell) == Terrain::Water;
    match if laid { Terrain::Bridge } else { index.map().terrain(cell) } {
        Terrain::Building if dice.chance(weapon.blast.0 / BUILDING_STRENGTH) => {
            ground::alter(field, cell, Mark::Rubble, true, None)
        }
        Terrain::Bridge if dice.chance(weapon.blast.0 / BRIDGE_STRENGTH) => {
            ground::drop_bridge(field, cell, None)
        }
        _ => ground::alter(field, cell, Mark::Wire, false, None),
    }
}

fn on_the_ground(troops: &Troops, at: Point, reach: Metres) -> Vec<UnitId> {
    let near = SideId::BOTH.into_iter().flat_map(|side| troops.spatial.within(side, at, reach));
    near.map(|(unit, _)| unit).filter(|unit| !troops.index().kind(*unit).flies()).collect()
}

fn scatter_bomblets(field: &mut Battlefield, round: &Round, weapon: &Weapon) {
    let (index, figures) = (field.index(), &field.index().figures().cargo);
    let reach = Metres((weapon.blast.0 * figures.spread).max(1.0));
    for id in on_the_ground(field, round.at, reach) {
        let (body, kind) = (field.units.body(id), index.kind(id));
        if !body.is_active() {
            continue;
        }
        let mut dice = field.dice(index.info(id).key.numbered(round.spot()), Purpose::Blast);
        let nearness = (1.0 - body.at.distance(round.at).0 / reach.0).max(0.0);
        let roofed = index.map().terrain(body.at.cell()).is_roofed();
        let exposed = nearness * if roofed { figures.overhead } else { 1.0 };
        let incoming = Incoming::burst(field.now(), true);
        field.units.get_mut(id).condition.shot_at = Some(incoming);
        combat::suppress(field, id, weapon.suppression * figures.suppression * nearness);
        if kind.on_foot() {
            combat::wound(
                field,
                id,
                dice.round(weapon.casualties * figures.casualties * exposed * (1.0 - body.dug_in)),
                round.attack(),
            );
        } else if dice.chance(figures.strike * exposed) {
            combat::penetrate(field, id, weapon, figures.penetration, Aspect::Top, round.attack(), &mut dice);
        }
    }
}

/// The side that fired them knows where it has put them.
fn scatter_mines(field: &mut Battlefield, round: &Round, weapon: &Weapon) {
    let (map, reach) = (field.index().map(), Metres(weapon.blast.0 * field.index().figures().cargo.mined));
    for cell in map.around(round.at.cell(), reach.cells() as u16 + 1) {
        if (cell == round.at.cell() || cell.centre().distance(round.at) <= reach)
            && !matches!(map.terrain(cell), Terrain::Water | Terrain::Building)
        {
            ground::alter(field, cell, Mark::Mines, true, Some(round.side));
        }
    }
}

fn strike(field: &mut Battlefield, id: UnitId, round: &Round, weapon: &Weapon, spot: u64) {
    let (index, body) = (field.index(), field.units.body(id));
    if !body.is_active() {
        return;
    }
    let kind = index.kind(id);
    let mut dice = field.dice(index.info(id).key.numbered(spot), Purpose::Blast);
    let share = body.at.distance(round.at).0 / weapon.blast.0.max(1.0);
    let attack = round.attack();
    let (figures, incoming) = (&index.figures().shells, Incoming::burst(field.now(), kind.on_foot()));
    field.units.get_mut(id).condition.shot_at = Some(incoming);
    let felt = if kind.on_foot() || kind.armour.top == 0.0 { 1.0 } else { figures.buttoned_up };
    let fright = weapon.suppression * felt * (1.0 - share / figures.frightens).max(0.0);
    combat::suppress(field, id, fright);
    let to_lose = (field.units.get(id).condition.morale - figures.shock_floor).max(0.0);
    combat::lower_morale(field, id, (figures.shock * fright).min(to_lose));
    let nearness = 1.0 - share;
    if nearness <= 0.0 {
        return;
    }

    if kind.on_foot() {
        let prone = if body.is_moving() { 1.0 } else { figures.prone };
        let exposed =
            prone * (1.0 - index.map().figures(body.at.cell()).cover) * (1.0 - figures.dug_in * body.dug_in);
        let holes = f32::from(field.units.get(id).condition.men) / figures.usual_squad;
        let exposed = exposed * (1.0 + (holes - 1.0) * body.dug_in);
        combat::wound(field, id, dice.round(weapon.casualties * nearness * exposed), attack);
    } else if share < figures.direct_hit {
        combat::penetrate(field, id, weapon, weapon.penetration, Aspect::Top, attack, &mut dice);
    } else if dice.chance(nearness * (1.0 - SCRAPE * body.dug_in) * STRUCK) {
        match dice.chance(figures.broken_track * nearness) {
            true => combat::break_track(field, id, attack),
            false => combat::penetrate(
                field,
                id,
                weapon,
                weapon.penetration * figures.splinters * nearness,
                Aspect::Side,
                attack,
                &mut dice,
            ),
        }
    }
}
