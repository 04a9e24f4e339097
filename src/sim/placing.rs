//! Standing a platoon on the map: each unit on a free cell that it can leave.

use std::collections::BTreeSet;

use model::march::slot;
use model::{Area, FormationId, Status, Tick, UnitId, is_wet, same_bank};
use nav::{Mark, Mobility, NavMap};
use terrain::{Bearing, Cell, Metres, Point, Terrain};

use crate::context::Battlefield;
use crate::unit::Body;
use crate::{knowledge, transport};

/// Cells from its place in the shape within which a unit looks for the best, and then for any that will do.
const NEAR: u16 = 2;
const FAR: u16 = 40;
/// Cells that a unit would rather go than stand in or over water, dig into a road, or be out of a clear line to its leader.
const WET: f32 = 8.0;
const PAVED: f32 = 4.0;
const CUT_OFF: f32 = 3.0;

/// Stands a platoon in its shape, with its first unit on `at`. With `zones`, every unit is inside one of them.
pub fn place(
    field: &mut Battlefield,
    platoon: FormationId,
    at: Cell,
    facing: Bearing,
    zones: Option<&[Area]>,
) {
    let index = field.index();
    let formation = index.formation(platoon);
    let state = field.formations.get_mut(platoon);
    state.start = Some((at, facing));
    let procedures = state.procedures;
    for unit in index.units_of(platoon) {
        let unit = field.units.get_mut(unit);
        *unit.body =
            Body { status: Status::Active, at: at.centre(), heading: facing, turret: facing, ..*unit.body };
    }
    if formation.mounted && !field.formations.preparations[formation.side].entrenched.contains(&platoon) {
        transport::board_at_once(field, platoon);
    }

    // Whoever is put down in a ditch or on wire sees it, and so stands clear.
    let leader = index.units_of(platoon).next().expect("a platoon has units");
    let standing: Vec<UnitId> =
        index.units_of(platoon).filter(|unit| field.units.body(*unit).is_active()).collect();
    // Late arrivals bump into an enemy who stands there. Before the battle, that would give him away for nothing.
    let counts = |side| side == formation.side || field.now() > Tick(0);
    let others = index.infos.iter().filter(|info| counts(info.side) && info.platoon != platoon);
    let bodies = others.map(|info| field.units.body(info.id));
    let room = Metres::from_cells(f32::from(FAR)).0 + procedures.spacing.0 * standing.len() as f32;
    let near = bodies.filter(|body| body.is_active() && body.at.distance(at.centre()).0 <= room);
    let mut taken: BTreeSet<Cell> = near.map(|body| body.at.cell()).collect();
    let mut anchor = at;
    for (rank, unit) in standing.into_iter().enumerate() {
        let (wanted, mobility) = (
            anchor.centre() + slot(procedures.shape, rank, procedures.spacing).turned_to(facing),
            index.kind(unit).mobility(),
        );
        let cell = loop {
            let nav = field.knowledge[formation.side].obstacles.nav();
            let inside = |cell: Cell| zones.is_none_or(|zones| zones.iter().any(|zone| zone.contains(cell)));
            let digs = formation.dug_in && index.kind(unit).on_foot();
            let cell = free_cell(nav, anchor, wanted, mobility, digs, &taken, inside);
            let unseen = |mark: &Mark| {
                field.ground.obstacles.nav().has_mark(cell, *mark) && !nav.has_mark(cell, *mark)
            };
            match [Mark::Ditch, Mark::Wire, Mark::BridgeDown].into_iter().find(unseen) {
                Some(mark) => knowledge::reveal(field, leader, cell, mark),
                None => break cell,
            }
        };
        if rank == 0 {
            anchor = cell;
        }
        taken.insert(cell);
        field.units.get_mut(unit).body.at = cell.centre();
    }
    for unit in index.units_of(platoon) {
        if let Status::Aboard(carrier) = field.units.body(unit).status {
            field.units.get_mut(unit).body.at = field.units.body(carrier).at;
        }
    }
}

/// The best cell near `wanted`. Only where no other can be had does a unit share one.
fn free_cell(
    nav: &NavMap,
    anchor: Cell,
    wanted: Point,
    mobility: Mobility,
    digs: bool,
    taken: &BTreeSet<Cell>,
    inside: impl Fn(Cell) -> bool,
) -> Cell {
    let map = nav.map();
    let open = |cell: Cell| inside(cell) && nav.passable(cell, mobility);
    let has_way_out = |cell: Cell| map.beside(cell).any(|next| nav.passable(next, mobility));
    let anywhere = map.width().max(map.height());
    let anchor = nav
        .nearest(anchor, NEAR * 2, |cell| open(cell) && has_way_out(cell))
        .or_else(|| nav.nearest(anchor, anywhere, open))
        .or_else(|| nav.nearest_passable(anchor, mobility, anywhere))
        .unwrap_or(anchor);
    let in_line = |cell: Cell| nav.line_clear(anchor.centre(), cell.centre(), mobility);
    let fit = |cell: Cell| {
        open(cell) && !taken.contains(&cell) && (in_line(cell) || nav.connected(anchor, cell, mobility))
    };

    let wanted = map.clamp(wanted);
    if wanted.cell() == anchor && fit(anchor) {
        return anchor;
    }
    let flaws = |cell: Cell| {
        let is_over_water = !is_wet(map, anchor) && !same_bank(map, anchor.centre(), cell.centre());
        let wet = if map.terrain(cell) == Terrain::Water || is_over_water { WET } else { 0.0 };
        let paved = if digs && map.terrain(cell).is_paved() { PAVED } else { 0.0 };
        (cell.centre() - wanted).length() + wet + paved + if in_line(cell) { 0.0 } else { CUT_OFF }
    };
    let near = map.around(wanted.cell(), NEAR).chain(map.around(anchor, NEAR)).filter(|cell| open(*cell));
    let mut near: Vec<(f32, Cell)> = near.map(|cell| (flaws(cell), cell)).collect();
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    near.into_iter()
        .map(|(_, cell)| cell)
        .find(|cell| fit(*cell))
        .or_else(|| nav.nearest(anchor, FAR, fit))
        .unwrap_or(anchor)
}
