//! Places a generated battle's forces on the map.

use std::collections::{BTreeMap, BTreeSet};

use terrain::{Cell, Point};

use super::battlefield::{BattleSite, COMPANY_FRONT};
use super::forces::{Group, PickedPlatoon};
use super::{BattleGenerator, Mission, SIDES, battalions};
use crate::call_signs::{Titles, letters, title};
use crate::placing::company_slot;
use crate::*;
use model::*;

/// Where a defence stands, as a share of the way from the middle to its side's start line.
const DEFENCE_LINE: f32 = 0.35;
/// A delaying force starts further forward.
const DELAY_LINE: f32 = 0.15;
/// Cells behind a river at which it is defended, and at which a bridge's guard stands.
const RIVER_LINE: f32 = 16.0;
const BRIDGE_GUARD: f32 = 9.0;
/// Cells from one row of a force to the next.
const ROW_DEPTH: f32 = 14.0;

/// Gives the cell of each side's groups' platoons.
pub fn lay_out(
    generator: &BattleGenerator,
    field: &BattleSite,
    forces: &[Vec<Group>; 2],
    file: &mut ScenarioFile,
) -> [Vec<Vec<Cell>>; 2] {
    let stands = stands(generator, field, forces);
    for side in SideId::BOTH {
        file.formations.extend(entries(generator, field, side, &forces[side], &stands[side]));
        file.zones.extend(zones(generator, field, side, &stands[side]));
    }
    stands
}

pub fn stands(
    generator: &BattleGenerator,
    field: &BattleSite,
    forces: &[Vec<Group>; 2],
) -> [Vec<Vec<Cell>>; 2] {
    let mut taken = BTreeSet::new();
    SideId::BOTH.map(|side| stand(generator, field, side, &forces[side], &mut taken))
}

/// 0 for the front of a force to 3 for its rear.
fn echelon(group: &Group) -> usize {
    match group.platoons[0].role() {
        Role::Scout => 0,
        Role::Tank | Role::Ifv | Role::Carrier | Role::Rifle | Role::MachineGun | Role::Missile => 1,
        Role::Engineer | Role::Headquarters | Role::Mortar | Role::AirDefence | Role::BridgeLayer => 2,
        Role::Artillery
        | Role::Helicopter
        | Role::Truck
        | Role::TransportHelicopter
        | Role::Supply
        | Role::Radar => 3,
    }
}

/// Cells from the middle to where a side starts.
pub fn line(generator: &BattleGenerator, field: &BattleSite, side: SideId) -> f32 {
    match generator.mission {
        _ if !generator.defends(side) => field.approach,
        Mission::Delay => field.approach * DELAY_LINE,
        Mission::Crossing => (field.approach * DEFENCE_LINE).min(RIVER_LINE),
        _ => field.approach * DEFENCE_LINE,
    }
}

/// Each group's platoons' cells. A force stands in rows, each spread over the whole front.
fn stand(
    generator: &BattleGenerator,
    field: &BattleSite,
    side: SideId,
    force: &[Group],
    taken: &mut BTreeSet<Cell>,
) -> Vec<Vec<Cell>> {
    let (defends, facing) = (generator.defends(side), field.facing(side));
    let line = line(generator, field, side);
    let depth = (field.rear - line).max(1.0);
    let pitch = (field.front * depth / force.len() as f32).sqrt().clamp(1.0, COMPANY_FRONT * 0.8);
    let abreast = (field.front / pitch).max(1.0) as usize;
    let mut rows: Vec<Vec<usize>> = Vec::new();
    for rank in 0..4 {
        let members: Vec<usize> = (0..force.len()).filter(|index| echelon(&force[*index]) == rank).collect();
        let row_count = members.len().div_ceil(abreast);
        rows.extend((0..row_count).map(|row| members.iter().copied().skip(row).step_by(row_count).collect()));
    }
    let row_depth = (depth / rows.len() as f32).min(ROW_DEPTH);
    // Scouts stand ahead of the line; a defender's main body stands just ahead of its objectives.
    let first = line
        - if echelon(&force[rows[0][0]]) == 0 { row_depth } else { 0.0 }
        - if defends { 4.0 } else { 0.0 };
    let mut cells = vec![Vec::new(); force.len()];
    for (number, row) in rows.iter().enumerate() {
        for (place, &index) in row.iter().enumerate() {
            let anchor = field.cell(side, first + number as f32 * row_depth, field.sector(place, row.len()));
            let watches = defends && echelon(&force[index]) <= 1;
            let spread = (pitch / (COMPANY_FRONT * 0.8)) * if watches { 1.4 } else { 1.0 };
            for slot in 0..force[index].platoons.len() {
                let wanted = anchor.centre().lerp(company_slot(anchor, facing, None, slot), spread);
                let worth = |cell: Cell| {
                    let crowding =
                        field.map.around(cell, 2).filter(|near| taken.contains(near)).count() as f32;
                    let ground = field.map.figures(cell);
                    let site = if watches {
                        field.field_of_fire(cell, facing) * 3.0 + ground.cover * 3.0
                    } else {
                        ground.wheeled.min(0.4) * 4.0
                    };
                    site - crowding * 2.0
                };
                let cell =
                    field.best_near(side, field.map.clamp(wanted).cell(), if watches { 6 } else { 4 }, worth);
                taken.insert(cell);
                cells[index].push(cell);
            }
        }
    }
    if defends {
        guard_bridges(field, side, force, &mut cells);
    }
    cells
}

/// Moves the nearest of the front's platoons up to each bridge, so long as half are left for the rest of the river.
fn guard_bridges(field: &BattleSite, side: SideId, force: &[Group], cells: &mut [Vec<Cell>]) {
    let front = force.iter().zip(cells).filter(|(group, _)| echelon(group) == 1);
    let mut free: Vec<&mut Cell> = front.flat_map(|(_, cells)| cells).collect();
    for bridge in field.bridges().take(free.len().div_ceil(2)) {
        let nearest = (0..free.len()).min_by_key(|index| free[*index].distance(bridge).0 as u32);
        let wanted = field.map.clamp(bridge.centre() - field.facing(side).direction() * BRIDGE_GUARD).cell();
        let worth = |cell| f32::from(field.sees(cell, bridge)) * 2.0 + field.map.figures(cell).cover * 3.0;
        *free.swap_remove(nearest.expect("half are left")) = field.best_near(side, wanted, 4, worth);
    }
}

fn entries(
    generator: &BattleGenerator,
    field: &BattleSite,
    side: SideId,
    force: &[Group],
    stands: &[Vec<Cell>],
) -> Vec<FormationEntry> {
    let colour = SIDES[side];
    let plain = FormationEntry { side: colour.to_owned(), ..FormationEntry::default() };
    let platoon_entry = |platoon: &PickedPlatoon, at: Cell, digs: bool| {
        let has_squads = platoon.units.iter().any(|unit| unit.on_foot());
        FormationEntry {
            template: platoon.template.map(|template| template.id.clone()),
            units: platoon
                .template
                .is_none()
                .then(|| platoon.units.iter().map(|unit| unit.id.clone()).collect()),
            mounted: (platoon.template.is_none() && has_squads && !digs).then_some(true),
            dug_in: digs.then_some(true),
            training: Some(platoon.training).filter(|training| *training != Training::Regular),
            at: Some(at),
            facing: Some(field.facing(side)),
            ..plain.clone()
        }
    };
    let across = |group: usize| stands[group][0].centre().dot(field.facing(side).direction().right());
    let (battalions, loose) = battalions::form(force, across);
    let battalion_id = |number: usize| format!("{colour}-bn-{number}");
    let mut titles = BTreeMap::<Option<usize>, Titles>::new();
    let numbered = battalions
        .iter()
        .zip(1..)
        .flat_map(|(groups, number)| groups.iter().map(move |it| (*it, Some(number))));
    let (mut entries, mut counts) = (Vec::new(), BTreeMap::new());
    for (place, battalion) in numbered.chain(loose.iter().map(|it| (*it, None))) {
        let (group, cells, parent) = (&force[place], &stands[place], battalion.map(battalion_id));
        let digs = generator.defends(side) && echelon(group) == 1;
        let title = if group.is_company { "Company" } else { title(group.platoons[0].role()) };
        let count: &mut usize = counts.entry(title).or_default();
        *count += 1;
        if group.is_company {
            let letter = letters(*count - 1);
            let id = format!("{colour}-{}", letter.to_lowercase());
            entries.push(FormationEntry {
                id: id.clone(),
                name: Some(format!("{letter} Company")),
                parent,
                ..plain.clone()
            });
            entries.extend(group.platoons.iter().zip(cells).zip(1..).map(|((platoon, at), number)| {
                FormationEntry {
                    id: format!("{id}{number}"),
                    name: Some(format!("{number}/{letter}")),
                    parent: Some(id.clone()),
                    ..platoon_entry(platoon, *at, digs)
                }
            }));
        } else {
            let name = titles.entry(battalion).or_default().next(group.platoons[0].role());
            let owner = battalion.filter(|_| battalions.len() > 1 || !loose.is_empty());
            entries.push(FormationEntry {
                id: format!("{colour}-{}-{count}", title.to_lowercase().replace(' ', "-")),
                name: Some(owner.map_or(name.clone(), |number| format!("{number} Bn {name}"))),
                parent,
                ..platoon_entry(&group.platoons[0], cells[0], digs)
            });
        }
    }
    entries.extend(battalions.iter().zip(1..).map(|(groups, number)| FormationEntry {
        id: battalion_id(number),
        name: Some(battalions::name(number, groups.iter().map(|it| &force[*it]))),
        ..plain.clone()
    }));
    entries
}

/// From a little ahead of the force back to the map's edge. It is in strips where it follows a bank or a
/// slanting front.
fn zones(
    generator: &BattleGenerator,
    field: &BattleSite,
    side: SideId,
    stands: &[Vec<Cell>],
) -> Vec<ZoneEntry> {
    let ahead =
        (line(generator, field, side) - ROW_DEPTH * if generator.defends(side) { 2.5 } else { 1.0 }).max(1.0);
    let entry = |Area { from, to }| ZoneEntry { side: SIDES[side].to_owned(), from, to };
    let corners = [ahead, field.rear]
        .map(|along| [-0.6, 0.6].map(|flank| field.cell(side, along, field.front * flank)));
    let corners = corners.as_flattened();
    let whole =
        Area::round(corners.iter().chain(stands.iter().flatten()).copied()).expect("there are corners");
    if !field.has_river() && !field.is_slanting() {
        return vec![entry(whole)];
    }

    let forward = field.facing(side).direction();
    let of_rows = forward.x.abs() > 0.5;
    let forward = if of_rows { Point::new(forward.x.signum(), 0.0) } else { forward };
    let is_own = |cell: Cell| match field.is_slanting() {
        true => field.along(side, cell) >= ahead,
        false => field.is_own_bank(side, cell),
    };
    // Each strip is cut short at the rearmost cell that is not the side's own.
    let cut = |strip: Area| {
        let progress = |cell: Cell| cell.centre().dot(forward);
        let limit = strip.cells().filter(|cell| !is_own(*cell)).map(progress).fold(f32::INFINITY, f32::min);
        let kept = strip.cells().filter(|cell| progress(*cell) < limit - 0.5);
        let standing = stands.iter().flatten().filter(|cell| field.is_slanting() && strip.contains(**cell));
        Area::round(kept.chain(standing.copied()))
    };
    strips(whole, of_rows).filter_map(cut).map(entry).collect()
}

/// An area cut into bands of rows, or else of columns.
fn strips(Area { from, to }: Area, of_rows: bool) -> impl Iterator<Item = Area> {
    const MOST: u16 = 16;
    let (first, last) = if of_rows { (from.y, to.y) } else { (from.x, to.x) };
    let width = (last - first) / MOST + 1;
    (first..=last).step_by(width.into()).map(move |start| {
        let end = (start + width - 1).min(last);
        if of_rows {
            Area::between(Cell::new(from.x, start), Cell::new(to.x, end))
        } else {
            Area::between(Cell::new(start, from.y), Cell::new(end, to.y))
        }
    })
}
