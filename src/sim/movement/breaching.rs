//! Clearing a lane through obstacles: by hand, with a plough or with a line charge.

use model::march::breach_seconds;
use model::{Event, UnitId};
use nav::Mark;
use terrain::{Cell, Metres};

use super::march::March;
use super::{planning, shape};
use crate::context::{Battlefield, Forces};
use crate::ground;
use crate::stores::Loads;

/// The first known obstacle on the next few cells of the route, and how far along it is.
pub fn obstacle_ahead(forces: &Forces, march: &March) -> Option<(Cell, f32)> {
    let nav = forces.knowledge[march.side].obstacles.nav();
    let mobility = planning::mobility(forces, march);
    let marked = |cell: &Cell| Mark::OBSTACLES.iter().any(|mark| nav.has_mark(*cell, *mark));
    let head = march.members.iter().map(|member| member.along).fold(march.route.leg_start, f32::max);
    let mut steps =
        (0..48).map(|step| head + step as f32 * 0.25).take_while(|along| *along <= march.route.legs[0].1);
    steps.find_map(|along| {
        let (from, to) = (march.route.line.at(along).0, march.route.line.at(along + 0.25).0);
        let stopped = marked(&to.cell()) || !nav.line_clear(from, to, mobility);
        let cell = stopped.then(|| nav.nearest(to.cell(), 1, |cell| marked(&cell)))??;
        Some((cell, along))
    })
}

/// Neither a plough nor a line charge does anything to a ditch.
fn is_ditch(forces: &Forces, march: &March, at: Cell) -> bool {
    forces.knowledge[march.side].obstacles.nav().has_mark(at, Mark::Ditch)
}

fn with_line_charge(forces: &Forces, loads: &Loads, march: &March, at: Cell) -> Option<UnitId> {
    march.units().find(|unit| loads.of(*unit).line_charges > 0 && !is_ditch(forces, march, at))
}

/// By the quickest means that the march has.
pub fn seconds_for(forces: &Forces, loads: &Loads, march: &March, at: Cell) -> f32 {
    let kinds = Vec::from_iter(march.units().map(|unit| forces.index().kind(unit)));
    let by_line_charge = with_line_charge(forces, loads, march, at).is_some();
    breach_seconds(forces.index().setting(), kinds.into_iter(), by_line_charge, is_ditch(forces, march, at))
}

pub fn finish(field: &mut Battlefield, loads: &mut Loads, march: &mut March) {
    let Some((at, along)) = obstacle_ahead(field, march) else { return };
    let index = field.index();
    let mut cleared: Vec<(Cell, Mark)> =
        index.map().around(at, 1).flat_map(|cell| Mark::OBSTACLES.map(|mark| (cell, mark))).collect();
    if let Some(unit) = with_line_charge(field, loads, march, at) {
        loads.spend(unit, |stores| stores.line_charges -= 1);
        field.units.get_mut(unit).arms.stores_spent = loads.of(unit).line_charges == 0;
        let hose = (0..Metres(index.figures().engineers.line_charge_length).cells() as u16)
            .map(|step| march.route.line.at(along + f32::from(step)).0.cell());
        cleared = hose
            .chain([at])
            .flat_map(|cell| index.map().around(cell, 1))
            .flat_map(|cell| [(cell, Mark::Mines), (cell, Mark::Wire)])
            .collect();
    }
    cleared.into_iter().for_each(|(cell, mark)| ground::alter(field, cell, mark, false, Some(march.side)));
    field.log.report(march.side, Event::Breached { formation: march.formation, at });
    shape::fall_in(field, march, march.rear());
}
