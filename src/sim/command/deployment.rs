//! What a side may arrange before the first tick.

use model::{Allowance, Area, Demolition, FormationId, ObstacleKind, Refusal, SideId};
use nav::Mobility;
use scenario::Obstacle;
use serde::{Deserialize, Serialize};
use terrain::{Bearing, Cell, Class};

use super::checks::require;
use crate::context::{Battlefield, Forces, Troops};
use crate::{ground, placing, spawn};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Preparations {
    pub laid: Vec<(Cell, ObstacleKind)>,
    pub entrenched: Vec<FormationId>,
    pub targets: Vec<Cell>,
    /// The bridges that are still ready to be blown, and those of them that came from the allowance.
    #[serde(default)]
    pub demolitions: Vec<Demolition>,
    #[serde(default)]
    pub charges: Vec<Cell>,
}

impl Preparations {
    pub fn left_of(&self, allowance: Allowance) -> Allowance {
        Allowance {
            obstacles: allowance.obstacles.saturating_sub(self.laid.len() as u16),
            positions: allowance.positions.saturating_sub(self.entrenched.len() as u16),
            targets: allowance.targets.saturating_sub(self.targets.len() as u16),
            demolitions: allowance.demolitions.saturating_sub(self.charges.len() as u16),
        }
    }
}

pub(super) fn left(forces: &Forces, side: SideId) -> Allowance {
    forces.formations.preparations[side].left_of(forces.index().scenario.allowances[side])
}

pub(super) fn zones(troops: &Troops, side: SideId) -> Vec<Area> {
    troops.index().setting().zones.iter().filter(|zone| zone.side == side).map(|zone| zone.area).collect()
}

fn in_zone(troops: &Troops, side: SideId, at: Cell) -> Result<(), Refusal> {
    require(zones(troops, side).iter().any(|zone| zone.contains(at)), Refusal::OutsideZone(at))
}

fn on_the_map(forces: &Forces, platoon: FormationId) -> Result<(), Refusal> {
    let here = forces.formations.get(platoon).arrived && !forces.index().formation(platoon).units.is_empty();
    require(here, Refusal::NobodyLeft)
}

pub fn deploy(
    field: &mut Battlefield,
    side: SideId,
    platoon: FormationId,
    at: Cell,
    facing: Bearing,
) -> Result<(), Refusal> {
    on_the_map(field, platoon)?;
    in_zone(field, side, at)?;
    let index = field.index();
    let nav = field.knowledge[side].obstacles.nav();
    let zones = zones(field, side);
    let open = |cell, unit| {
        nav.passable(cell, index.kind(unit).mobility()) && zones.iter().any(|zone| zone.contains(cell))
    };
    let has_room = |unit| nav.nearest(at, 3, |cell| open(cell, unit)).is_some();
    require(index.units_of(platoon).all(has_room), Refusal::BadGround(at))?;
    placing::place(field, platoon, at, Bearing::new(facing.0), Some(&zones));
    Ok(())
}

pub fn entrench(
    field: &mut Battlefield,
    side: SideId,
    platoon: FormationId,
    dug_in: bool,
) -> Result<(), Refusal> {
    on_the_map(field, platoon)?;
    // Positions that the scenario gives a platoon cost nothing.
    let costs = dug_in && !field.index().formation(platoon).dug_in;
    let paid = field.formations.preparations[side].entrenched.contains(&platoon);
    require(!costs || paid || left(field, side).positions > 0, Refusal::AllowanceUsed)?;
    let entrenched = &mut field.formations.preparations[side].entrenched;
    entrenched.retain(|other| *other != platoon);
    entrenched.extend(costs.then_some(platoon));
    // Its squads get out to dig, and back in when the positions are given up.
    if costs != paid
        && field.index().formation(platoon).mounted
        && let Some(first) = field.index().units_of(platoon).next()
    {
        let first = field.units.body(first);
        let (at, zones) = (first.at.cell(), zones(field, side));
        let zones = in_zone(field, side, at).is_ok().then_some(&zones[..]);
        placing::place(field, platoon, at, first.heading, zones);
    }
    spawn::entrench(field, platoon, dug_in);
    Ok(())
}

pub fn lay(
    field: &mut Battlefield,
    side: SideId,
    at: Cell,
    kind: Option<ObstacleKind>,
) -> Result<(), Refusal> {
    let earlier = field.formations.preparations[side].laid.iter().position(|(cell, _)| *cell == at);
    if let Some(kind) = kind {
        in_zone(field, side, at)?;
        require(earlier.is_some() || left(field, side).obstacles > 0, Refusal::AllowanceUsed)?;
        let (index, nav) = (field.index(), field.knowledge[side].obstacles.nav());
        let mut own =
            index.infos.iter().filter(|info| info.side == side).map(|info| field.units.body(info.id));
        let occupied = own.any(|body| body.is_active() && body.at.cell() == at);
        let open =
            nav.passable(at, Mobility { class: Class::Foot, swims: false }) && !nav.has_mark(at, kind.mark());
        require(!occupied && (open || earlier.is_some()), Refusal::BadGround(at))?;
    }
    if let Some(place) = earlier {
        let (_, kind) = field.formations.preparations[side].laid.remove(place);
        // The enemy's own obstacle on the same cell stays, still unseen.
        let written = |obstacle: &Obstacle| {
            obstacle.kind == kind
                && obstacle.area.contains(at)
                && (obstacle.line.is_none() || obstacle.cells().contains(&at))
        };
        if field.formations.preparations[side.enemy()].laid.contains(&(at, kind))
            || field.index().scenario.obstacles.iter().any(written)
        {
            field.knowledge[side].learn_mark(at, kind.mark(), false);
        } else {
            ground::alter(field, at, kind.mark(), false, Some(side));
        }
    }
    if let Some(kind) = kind {
        field.formations.preparations[side].laid.push((at, kind));
        ground::alter(field, at, kind.mark(), true, Some(side));
    }
    Ok(())
}

/// It is refused only if no cell will take it.
pub fn lay_line(
    field: &mut Battlefield,
    side: SideId,
    from: Cell,
    to: Cell,
    kind: Option<ObstacleKind>,
) -> Result<(), Refusal> {
    from.line_to(to)
        .map(|cell| lay(field, side, cell, kind))
        .reduce(|first, next| next.or(first))
        .unwrap_or(Ok(()))
}

pub fn register(forces: &mut Forces, side: SideId, at: Cell) -> Result<(), Refusal> {
    if let Some(place) = forces.formations.preparations[side].targets.iter().position(|target| *target == at)
    {
        forces.formations.preparations[side].targets.remove(place);
        return Ok(());
    }
    require(left(forces, side).targets > 0, Refusal::AllowanceUsed)?;
    forces.formations.preparations[side].targets.push(at);
    Ok(())
}
