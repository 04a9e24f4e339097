//! Puts a generated battle's forces, objectives and defences on its field.

use std::collections::{BTreeMap, BTreeSet};

use super::field::{COMPANY_FRONT, Field};
use super::muster::{Group, Platoon};
use super::{Mission, Recipe, SIDES};
use crate::scenario::placing::company_slot;
use crate::scenario::*;
use crate::terrain::{Cell, Metres, Terrain};

/// Where a defence stands, as a share of the way from the middle to its side's start line.
const DEFENCE_LINE: f32 = 0.35;
/// Cells from one row of a force to the next.
const ROW_DEPTH: f32 = 14.0;

pub fn lay_out(recipe: &Recipe, field: &Field, forces: &[Vec<Group>; 2], file: &mut ScenarioFile) {
    let mut taken = BTreeSet::new();
    let stands = SideId::BOTH.map(|side| stand(recipe, field, side, &forces[side], &mut taken));
    for side in SideId::BOTH {
        file.formations.extend(entries(recipe, field, side, &forces[side], &stands[side]));
        file.zones.push(zone(recipe, field, side, &stands[side]));
        file.support.extend(support(recipe, side, forces));
    }
    file.objectives = objectives(recipe, field, &stands);
    if recipe.mission == Mission::Attack {
        fortify(field, recipe.attacker.enemy(), &stands, file);
    }
}

/// 0 for the front of a force to 3 for its rear.
fn echelon(group: &Group) -> usize {
    match group.platoons[0].role() {
        Role::Scout => 0,
        Role::Tank | Role::Ifv | Role::Carrier | Role::Rifle | Role::MachineGun | Role::Missile => 1,
        Role::Engineer | Role::Headquarters | Role::Mortar | Role::AirDefence => 2,
        Role::Artillery | Role::Helicopter | Role::Truck => 3,
    }
}

fn line(recipe: &Recipe, field: &Field, side: SideId) -> f32 {
    field.approach * if recipe.defends(side) { DEFENCE_LINE } else { 1.0 }
}

/// Each group's platoons' cells. A force stands in rows, each spread over the whole front.
fn stand(
    recipe: &Recipe,
    field: &Field,
    side: SideId,
    force: &[Group],
    taken: &mut BTreeSet<Cell>,
) -> Vec<Vec<Cell>> {
    let (defends, facing) = (recipe.defends(side), field.facing(side));
    let line = line(recipe, field, side);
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
                    field.best_near(field.map.clamp(wanted).cell(), if watches { 6 } else { 4 }, worth);
                taken.insert(cell);
                cells[index].push(cell);
            }
        }
    }
    cells
}

fn entries(
    recipe: &Recipe,
    field: &Field,
    side: SideId,
    force: &[Group],
    stands: &[Vec<Cell>],
) -> Vec<FormationEntry> {
    let colour = SIDES[side];
    let plain = FormationEntry { side: colour.to_owned(), ..FormationEntry::default() };
    let platoon_entry = |platoon: &Platoon, at: Cell, digs: bool| {
        let has_squads = platoon.units.iter().any(|unit| unit.on_foot());
        FormationEntry {
            template: platoon.template.map(|template| template.id.clone()),
            units: platoon
                .template
                .is_none()
                .then(|| platoon.units.iter().map(|unit| unit.id.clone()).collect()),
            mounted: (platoon.template.is_none() && has_squads && !digs).then_some(true),
            dug_in: digs.then_some(true),
            at: Some(at),
            facing: Some(field.facing(side)),
            ..plain.clone()
        }
    };
    let (mut entries, mut counts) = (Vec::new(), BTreeMap::new());
    for (group, cells) in force.iter().zip(stands) {
        let digs = recipe.defends(side) && echelon(group) == 1;
        let title = if group.is_company { "Company" } else { title(group.platoons[0].role()) };
        let count: &mut usize = counts.entry(title).or_default();
        *count += 1;
        if group.is_company {
            let letter = letters(*count - 1);
            let id = format!("{colour}-{}", letter.to_lowercase());
            entries.push(FormationEntry {
                id: id.clone(),
                name: Some(format!("{letter} Company")),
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
            entries.push(FormationEntry {
                id: format!("{colour}-{}-{count}", title.to_lowercase().replace(' ', "-")),
                name: Some(if *count == 1 { title.to_owned() } else { format!("{title} {count}") }),
                ..platoon_entry(&group.platoons[0], cells[0], digs)
            });
        }
    }
    entries
}

/// What a platoon on its own is called.
pub fn title(role: Role) -> &'static str {
    match role {
        Role::Tank => "Tanks",
        Role::Ifv | Role::Carrier | Role::Rifle | Role::MachineGun => "Infantry",
        Role::Scout => "Scouts",
        Role::Truck => "Trucks",
        Role::Missile => "Anti-tank",
        Role::Engineer => "Engineers",
        Role::Headquarters => "HQ",
        Role::Mortar => "Mortars",
        Role::Artillery => "Guns",
        Role::AirDefence => "Air defence",
        Role::Helicopter => "Helicopters",
    }
}

/// A to Z, then AA, AB and so on.
pub fn letters(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    if index < 26 { last.to_string() } else { format!("{}{last}", letters(index / 26 - 1)) }
}

/// From a little ahead of the force back to the map's edge.
fn zone(recipe: &Recipe, field: &Field, side: SideId, stands: &[Vec<Cell>]) -> ZoneEntry {
    let ahead =
        (line(recipe, field, side) - ROW_DEPTH * if recipe.defends(side) { 2.5 } else { 1.0 }).max(1.0);
    let corners =
        [field.cell(side, ahead, -field.front * 0.6), field.cell(side, field.rear, field.front * 0.6)];
    let cells = corners.iter().chain(stands.iter().flatten()).copied();
    let Area { from, to } = Area::round(cells).expect("there are two corners");
    ZoneEntry { side: SIDES[side].to_owned(), from, to }
}

/// A battery for every four companies, and aircraft for a large attack.
fn support(recipe: &Recipe, side: SideId, forces: &[Vec<Group>; 2]) -> Vec<SupportEntry> {
    let companies = |side: SideId| forces[side].iter().filter(|group| group.is_company).count();
    let attacks = recipe.defends(side.enemy());
    let batteries = match recipe.mission {
        Mission::Meeting => (companies(side).min(companies(side.enemy())) + 1) / 4,
        Mission::Attack => (companies(side) + 2) / 4,
    };
    let is_soviet = forces[side][0].platoons[0].units[0].nation == "soviet";
    let entry = |id: String, weapon: &str, guns, volleys| SupportEntry {
        id: format!("{}-{id}", SIDES[side]),
        name: None,
        side: SIDES[side].to_owned(),
        weapon: weapon.to_owned(),
        guns,
        volleys,
    };
    let howitzer = if is_soviet { "howitzer-122" } else { "howitzer-155" };
    let guns = (1..=batteries.min(12)).map(|number| SupportEntry {
        name: Some(format!("Battery {number}")),
        ..entry(format!("battery-{number}"), howitzer, 6, if attacks { 30 } else { 20 })
    });
    guns.chain((attacks && companies(side) >= 5).then(|| entry("air".to_owned(), "bombs", 2, 2))).collect()
}

/// An odd number across the front: on the defence line, or where both sides arrive at the same time.
fn objectives(recipe: &Recipe, field: &Field, stands: &[Vec<Vec<Cell>>; 2]) -> Vec<ObjectiveEntry> {
    let platoons: usize = stands.iter().flatten().map(Vec::len).sum();
    let count = if platoons <= 6 || field.front < 45.0 {
        1
    } else {
        ((field.front / 75.0) as usize).clamp(3, 25) | 1
    };
    let defender = (recipe.mission == Mission::Attack).then(|| recipe.attacker.enemy());
    let times = defender
        .is_none()
        .then(|| SideId::BOTH.map(|side| field.marching_times(stands[side].iter().flatten().copied())));
    let unevenness = |cell: Cell| {
        let [a, b] = times.as_ref()?.each_ref().map(|times| times[field.map.index(cell)] as f32);
        Some((a - b).abs() / (a + b).max(1.0))
    };
    let reach = (field.front / count as f32 * 0.3).min(field.approach * 0.3).min(22.0) as u16;
    let mut chosen: Vec<ObjectiveEntry> = Vec::new();
    for index in 0..count {
        let across = field.sector(index, count);
        let wanted = match defender {
            Some(side) => field.cell(side, field.approach * DEFENCE_LINE + 3.0, across),
            None => {
                let lane = (-10..=10)
                    .map(|step| field.cell(SideId::First, field.approach * step as f32 * 0.06, across));
                let gap =
                    |cell: &Cell| if field.is_usable(*cell) { unevenness(*cell).unwrap_or(1.0) } else { 2.0 };
                lane.min_by(|a, b| gap(a).total_cmp(&gap(b))).expect("a lane has cells")
            }
        };
        let at = field
            .best_near(wanted, reach, |cell| field.prominence(cell) - unevenness(cell).unwrap_or(0.0) * 25.0);
        chosen.push(ObjectiveEntry {
            id: format!("objective-{}", index + 1),
            name: Some(objective_name(field, at, &chosen)),
            at,
            radius: Some(Metres::from_cells((field.approach * 0.3).clamp(2.0, 10.0).round())),
            points: Some(objective_points(platoons, count)),
            held_by: defender.map(|side| SIDES[side].to_owned()),
        });
    }
    chosen
}

/// Together they are worth about half of one side's force, so that ground is worth losses.
fn objective_points(platoons: usize, count: usize) -> u32 {
    const PLATOON_POINTS: usize = 220;
    ((platoons * PLATOON_POINTS / 4 / count).div_ceil(50) * 50) as u32
}

fn objective_name(field: &Field, at: Cell, chosen: &[ObjectiveEntry]) -> String {
    let is_free = |name: &String| chosen.iter().all(|other| other.name.as_ref() != Some(name));
    let places = field.map.features.places.iter().filter(|place| place.at.distance(at) < Metres(600.0));
    let height = format!("Point {:.0}", field.map.elevation(at).0);
    let mut names =
        places.map(|place| place.name.clone()).chain((field.map.elevation(at).0 >= 1.0).then_some(height));
    names.find(is_free).unwrap_or_else(|| format!("Objective {}", letters(chosen.len())))
}

/// Lays a belt across the open ground before each objective, and lets the defender add more.
fn fortify(field: &Field, side: SideId, stands: &[Vec<Vec<Cell>>; 2], file: &mut ScenarioFile) {
    const KINDS: [ObstacleKind; 3] = [ObstacleKind::Mines, ObstacleKind::Ditch, ObstacleKind::Mines];
    let ahead = field.facing(side).direction();
    let half_width = (field.front / file.objectives.len() as f32 * 0.25).min(9.0);
    let is_clear = |area: &Area| {
        let by_crossing = |cell| {
            field
                .map
                .around(cell, 3)
                .any(|near| matches!(field.map.terrain(near), Terrain::Bridge | Terrain::Ford))
        };
        let by_units =
            |cell: Cell| stands.iter().flatten().flatten().any(|stand| stand.distance(cell).cells() < 5.0);
        !area.cells().any(|cell| by_crossing(cell) || by_units(cell))
    };
    for (objective, kind) in file.objectives.iter().zip(KINDS.into_iter().cycle()) {
        let belt = |cells: f32| {
            let middle = objective.at.centre() + ahead * cells.min(field.approach * 0.6);
            let end = |way: f32| field.map.clamp(middle + ahead.right() * (half_width * way)).cell();
            Area::between(end(-1.0), end(1.0))
        };
        let area = [24.0, 28.0, 20.0, 34.0].into_iter().map(belt).find(is_clear);
        file.obstacles.extend(area.map(|Area { from, to }| ObstacleEntry {
            kind,
            side: SIDES[side].to_owned(),
            from,
            to,
        }));
    }
    let platoons = stands[side].iter().map(Vec::len).sum::<usize>() as u16;
    let allowance = Allowance {
        obstacles: (platoons * 4).min(2000),
        positions: platoons.div_ceil(4),
        targets: (2 + platoons / 8).min(20),
    };
    file.sides[side as usize].allowance = Some(allowance);
}
