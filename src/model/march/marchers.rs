//! Who is to make a march, and who rides in what.

use nav::{Mobility, NavMap};
use terrain::{Cell, Class, Metres, Point};

use super::{COMPANY, IN_FILE};
use crate::{
    Activity, FormationId, Party, Procedures, Recipient, Rules, Shape, SideId, SideView, Status, Task,
    TypeId, UnitId, UnitType, UnitView, Waypoint, is_wet, landing_zone, same_bank,
};

/// How close a squad must be to climb in.
pub const BOARDING_RANGE: Metres = Metres(45.0);
/// Cells from a squad within which its carrier looks for a place to meet it.
const MEETS_WITHIN: u16 = 10;

/// A living unit, as a plan needs to know it.
#[derive(Clone, Copy, Debug)]
pub struct Marcher {
    pub id: UnitId,
    pub platoon: FormationId,
    pub kind: TypeId,
    pub at: Point,
    pub aboard: Option<UnitId>,
    pub men: u8,
    /// It is not on the move, nor routing.
    pub stands: bool,
    /// It still has its supplies or its line charges.
    pub stocked: bool,
    /// The share that is gone of its emptiest weapon's rounds.
    pub lacking: f32,
}

#[derive(Clone, Debug)]
pub struct Marchers {
    pub side: SideId,
    /// Platoon by platoon.
    pub units: Vec<Marcher>,
    /// The side's other squads and its supply vehicles, as far as the march may have to do with them.
    pub friends: Vec<Marcher>,
    pub procedures: Procedures,
    /// Its squads were told to get out, and stay out until they are told to mount.
    pub told_to_walk: bool,
    /// The first run has begun, or its mounting is over.
    pub go_as_they_are: bool,
    /// Nobody stands up to mount unless he is told to.
    pub under_fire: bool,
    /// Where the route starts, if not among the units.
    pub from: Option<Cell>,
}

/// Whether some of a march's units are few enough to go on without.
pub fn are_few(some: usize, all: usize) -> bool {
    3 * some < all
}

/// A company goes on without a few stragglers. A platoon waits for its own.
pub fn leaves_stragglers(stragglers: usize, all: usize) -> bool {
    all >= COMPANY && are_few(stragglers, all)
}

/// When helicopters have landed their squads, which of the two go on to the `rest` of the waypoints: the helicopters to
/// a plain move, and the squads to anything else. None if they stay together.
pub fn after_landing<'a>(
    afield: impl Iterator<Item = &'a UnitType>,
    landing: &Waypoint,
    rest: &[Waypoint],
) -> Option<Class> {
    let classes = Vec::from_iter(afield.map(|kind| kind.class));
    let is_air_assault = [Class::Air, Class::Foot].iter().all(|class| classes.contains(class))
        && classes.iter().all(|class| matches!(class, Class::Air | Class::Foot));
    let parts = is_air_assault && landing.task.dismounts() && rest.iter().all(|it| it.task != Task::Mount);
    let next = rest.first().filter(|_| parts)?;
    Some(if matches!(next.task, Task::Move | Task::PickUp | Task::Rearm) && !next.walk {
        Class::Air
    } else {
        Class::Foot
    })
}

impl Marchers {
    /// Those who would obey an order, as their side sees them. None if nobody would.
    pub fn seen(view: &SideView, who: &Recipient, waypoints: &[Waypoint]) -> Option<Marchers> {
        let rules = &view.setting.rules;
        let is_named = |unit: &UnitView| match who {
            Recipient::Formation(formation) => view.is_within(unit.platoon, *formation),
            Recipient::Units(units) => units.contains(&unit.id),
        };
        let is_lift = waypoints.iter().any(Waypoint::is_lift);
        let goes = |unit: &&UnitView| {
            let stays = is_lift && unit.status == Status::Active && rules[unit.kind].on_foot();
            is_named(unit) && !unit.immobilised && unit.activity != Activity::Routing && !stays
        };
        let (units, others): (Vec<_>, Vec<_>) =
            view.units.iter().filter(|unit| unit.status.is_alive()).partition(goes);
        let first = *units.first()?;
        let marcher = |unit: &UnitView| {
            let shares = unit.rounds.iter().flatten().zip(&rules[unit.kind].weapons);
            Marcher {
                id: unit.id,
                platoon: unit.platoon,
                kind: unit.kind,
                at: unit.at,
                aboard: if let Status::Aboard(carrier) = unit.status { Some(carrier) } else { None },
                men: unit.men,
                stands: unit.speed == 0.0 && unit.activity != Activity::Routing,
                stocked: unit.stores.is_some_and(|stores| stores.supply > 0.0 || stores.line_charges > 0),
                lacking: shares
                    .map(|(left, full)| 1.0 - f32::from(*left) / f32::from(full.rounds.max(1)))
                    .fold(0.0, f32::max),
            }
        };
        let is_concerned = |unit: &&UnitView| {
            unit.side == first.side && (rules[unit.kind].on_foot() || rules[unit.kind].supply > 0)
        };
        let formation = if let Recipient::Formation(formation) = who { *formation } else { first.platoon };
        Some(Marchers {
            side: first.side,
            procedures: view.formation(formation)?.procedures,
            told_to_walk: false,
            go_as_they_are: false,
            under_fire: units.iter().any(|unit| unit.suppression > 0.0),
            from: None,
            units: units.into_iter().map(marcher).collect(),
            friends: others.into_iter().filter(is_concerned).map(marcher).collect(),
        })
    }

    /// Those who are out of their carriers.
    pub fn afield(&self) -> impl Iterator<Item = &Marcher> + Clone {
        self.units.iter().filter(|unit| unit.aboard.is_none())
    }

    pub fn party(&self, rules: &Rules) -> Option<Party> {
        Party::new(rules, self.afield().map(|unit| unit.kind))
    }

    /// The squads in its carriers, its own or not.
    pub(super) fn riders(&self) -> impl Iterator<Item = &Marcher> {
        let is_ours = |carrier: UnitId| self.units.iter().any(|unit| unit.id == carrier);
        self.units.iter().chain(&self.friends).filter(move |unit| unit.aboard.is_some_and(is_ours))
    }

    /// The cell of the unit nearest to the middle, among those that the route must suit.
    pub fn start(&self, rules: &Rules, mobility: Mobility) -> Option<Cell> {
        let suited =
            self.afield().filter(|unit| rules[unit.kind].class == mobility.class).map(|unit| unit.at);
        let middle = Point::mean(suited.clone())?;
        self.from
            .or(suited.min_by(|a, b| a.distance(middle).0.total_cmp(&b.distance(middle).0)).map(Point::cell))
    }

    /// The seats that its own squads on foot, or else a platoon of friends, would take.
    pub(super) fn seats_for(
        &self,
        rules: &Rules,
        passengers: Option<FormationId>,
    ) -> Vec<(Marcher, Marcher)> {
        let own = self.afield().filter(|unit| passengers.is_none() || !rules[unit.kind].on_foot());
        let others =
            self.friends.iter().filter(|unit| Some(unit.platoon) == passengers && unit.aboard.is_none());
        seating(rules, &Vec::from_iter(own.chain(others).chain(self.riders()).copied()))
    }

    pub(super) fn board(&mut self, seats: &[(Marcher, Marcher)]) {
        for unit in self.units.iter_mut().chain(&mut self.friends) {
            let seat = seats.iter().find(|(squad, _)| squad.id == unit.id);
            unit.aboard = seat.map(|(_, carrier)| carrier.id).or(unit.aboard);
        }
    }

    /// Puts down the squads of one platoon, or all.
    pub(super) fn unload(&mut self, passengers: Option<FormationId>) {
        let carriers = Vec::from_iter(self.afield().map(|unit| (unit.id, unit.at)));
        for unit in self
            .units
            .iter_mut()
            .chain(&mut self.friends)
            .filter(|unit| passengers.is_none_or(|it| it == unit.platoon))
        {
            if let Some((_, at)) = carriers.iter().find(|(carrier, _)| unit.aboard == Some(*carrier)) {
                (unit.aboard, unit.at) = (None, *at);
            }
        }
    }
}

impl Waypoint {
    /// The shape and spacing of its leg, for a formation that is `deployed` to fight or not.
    pub fn layout(&self, standing: &Procedures, deployed: bool) -> (Shape, Metres) {
        if self.task == Task::LayMines {
            return (Shape::Column, Metres::from_cells(1.0));
        }
        let shape = match self.shape.unwrap_or(standing.shape) {
            Shape::Column if deployed => Shape::Line,
            shape => shape,
        };
        let closes_up = matches!(self.task, Task::Rearm | Task::PickUp);
        (shape, self.spacing.unwrap_or(if closes_up { IN_FILE } else { standing.spacing }))
    }
}

/// Gives each squad on foot among `units` the nearest carrier among them that has seats left for it. A platoon's own
/// squads have first call on its carriers.
pub fn seating(rules: &Rules, units: &[Marcher]) -> Vec<(Marcher, Marcher)> {
    let free_seats = |carrier: &Marcher| {
        let riders = units.iter().filter(|unit| unit.aboard == Some(carrier.id));
        (*carrier, riders.map(|unit| unit.men).fold(rules[carrier.kind].seats, u8::saturating_sub))
    };
    let (mut squads, vehicles): (Vec<&Marcher>, Vec<_>) =
        units.iter().filter(|unit| unit.aboard.is_none()).partition(|unit| rules[unit.kind].on_foot());
    let mut carriers =
        Vec::from_iter(vehicles.into_iter().filter(|unit| rules[unit.kind].seats > 0).map(free_seats));
    // Small teams fit in wherever the squads have left room.
    squads.sort_by_key(|squad| std::cmp::Reverse(squad.men));
    let mut seated = Vec::new();
    for own_only in [true, false] {
        squads.retain(|squad| {
            let distance = |carrier: &Marcher| carrier.at.distance(squad.at).0;
            let suits = |carrier: &Marcher| !own_only || carrier.platoon == squad.platoon;
            let free = carriers.iter_mut().filter(|(carrier, seats)| *seats >= squad.men && suits(carrier));
            let Some((carrier, seats)) = free.min_by(|a, b| distance(&a.0).total_cmp(&distance(&b.0))) else {
                return true;
            };
            *seats -= squad.men;
            seated.push((**squad, *carrier));
            false
        });
    }
    seated
}

/// Where a carrier comes to fetch a squad: the nearest ground that it can get to on the squad's bank.
pub fn meeting_place(nav: &NavMap, mobility: Mobility, carrier: Point, squad: Point) -> Option<Point> {
    if mobility.class == Class::Air {
        return landing_zone(nav, squad.cell()).map(Cell::centre);
    }
    let (map, from) = (nav.map(), nav.start_for(carrier.cell(), mobility));
    let suits = |cell: Cell| {
        nav.passable(cell, mobility)
            && (is_wet(map, squad.cell()) || same_bank(map, squad, cell.centre()))
            && nav.connected(from, cell, mobility)
    };
    nav.nearest(squad.cell(), MEETS_WITHIN, suits).map(Cell::centre)
}
