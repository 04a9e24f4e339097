//! What a side may arrange before the first tick.

use serde::{Deserialize, Serialize};

use super::checks::require;
use crate::nav::Mobility;
use crate::scenario::{Allowance, FormationId, Obstacle, ObstacleKind, SideId};
use crate::sim::field::Field;
use crate::sim::{Refusal, ground, muster};
use crate::terrain::{Bearing, Cell, Class};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Preparations {
    pub laid: Vec<(Cell, ObstacleKind)>,
    pub entrenched: Vec<FormationId>,
    pub targets: Vec<Cell>,
}

impl Preparations {
    pub fn left_of(&self, allowance: Allowance) -> Allowance {
        Allowance {
            obstacles: allowance.obstacles.saturating_sub(self.laid.len() as u16),
            positions: allowance.positions.saturating_sub(self.entrenched.len() as u16),
            targets: allowance.targets.saturating_sub(self.targets.len() as u16),
        }
    }
}

fn left(field: &Field, side: SideId) -> Allowance {
    field.command.preparations[side].left_of(field.stage().scenario.allowances[side])
}

fn in_zone(field: &Field, side: SideId, at: Cell) -> Result<(), Refusal> {
    let mut zones = field.stage().setting().zones.iter();
    require(zones.any(|zone| zone.side == side && zone.area.contains(at)), Refusal::OutsideZone(at))
}

fn on_the_map(field: &Field, platoon: FormationId) -> Result<(), Refusal> {
    let here = field.command.platoon(platoon).arrived && !field.stage().formation(platoon).units.is_empty();
    require(here, Refusal::NobodyLeft)
}

pub fn deploy(
    field: &mut Field,
    side: SideId,
    platoon: FormationId,
    at: Cell,
    facing: Bearing,
) -> Result<(), Refusal> {
    on_the_map(field, platoon)?;
    in_zone(field, side, at)?;
    let stage = field.stage();
    let nav = field.knowledge[side].chart.nav();
    let has_room = |unit| nav.nearest_passable(at, stage.kind(unit).mobility(), 3).is_some();
    require(stage.units_of(platoon).all(has_room), Refusal::BadGround(at))?;
    muster::place(field, platoon, at, Bearing::new(facing.0));
    Ok(())
}

pub fn entrench(field: &mut Field, side: SideId, platoon: FormationId, dug_in: bool) -> Result<(), Refusal> {
    on_the_map(field, platoon)?;
    // Positions that the scenario gives a platoon cost nothing.
    let costs = dug_in && !field.stage().formation(platoon).dug_in;
    let paid = field.command.preparations[side].entrenched.contains(&platoon);
    require(!costs || paid || left(field, side).positions > 0, Refusal::AllowanceUsed)?;
    let entrenched = &mut field.command.preparations[side].entrenched;
    entrenched.retain(|other| *other != platoon);
    entrenched.extend(costs.then_some(platoon));
    // Its squads get out to dig, and back in when the positions are given up.
    if costs != paid
        && field.stage().formation(platoon).mounted
        && let Some(first) = field.stage().units_of(platoon).next()
    {
        let first = field.units.body(first);
        muster::place(field, platoon, first.at.cell(), first.heading);
    }
    muster::entrench(field, platoon, dug_in);
    Ok(())
}

pub fn lay(field: &mut Field, side: SideId, at: Cell, kind: Option<ObstacleKind>) -> Result<(), Refusal> {
    let earlier = field.command.preparations[side].laid.iter().position(|(cell, _)| *cell == at);
    if let Some(kind) = kind {
        in_zone(field, side, at)?;
        require(earlier.is_some() || left(field, side).obstacles > 0, Refusal::AllowanceUsed)?;
        let (stage, nav) = (field.stage(), field.knowledge[side].chart.nav());
        let mut own = stage.tags.iter().filter(|tag| tag.side == side).map(|tag| field.units.body(tag.id));
        let occupied = own.any(|body| body.is_active() && body.at.cell() == at);
        let open =
            nav.passable(at, Mobility { class: Class::Foot, swims: false }) && !nav.has_mark(at, kind.mark());
        require(!occupied && (open || earlier.is_some()), Refusal::BadGround(at))?;
    }
    if let Some(place) = earlier {
        let (_, kind) = field.command.preparations[side].laid.remove(place);
        // The enemy's own obstacle on the same cell stays, still unseen.
        let written = |obstacle: &Obstacle| obstacle.kind == kind && obstacle.area.contains(at);
        if field.command.preparations[side.enemy()].laid.contains(&(at, kind))
            || field.stage().scenario.obstacles.iter().any(written)
        {
            field.knowledge[side].chart_mark(at, kind.mark(), false);
        } else {
            ground::alter(field, at, kind.mark(), false, Some(side));
        }
    }
    if let Some(kind) = kind {
        field.command.preparations[side].laid.push((at, kind));
        ground::alter(field, at, kind.mark(), true, Some(side));
    }
    Ok(())
}

pub fn register(field: &mut Field, side: SideId, at: Cell) -> Result<(), Refusal> {
    if let Some(place) = field.command.preparations[side].targets.iter().position(|target| *target == at) {
        field.command.preparations[side].targets.remove(place);
        return Ok(());
    }
    require(left(field, side).targets > 0, Refusal::AllowanceUsed)?;
    field.command.preparations[side].targets.push(at);
    Ok(())
}
