//! Where each unit stands when its march halts: in its shape about the waypoint, as far as the ground allows.

use nav::{Mobility, NavMap};
use terrain::{Bearing, Cell, Metres, Point};

use super::{FiringPlaces, IN_FILE, RoutePolyline, Slot, arrange};
use crate::{
    Flood, FormationId, Procedures, Setting, Shape, SideId, Task, TypeId, Waypoint, can_land, is_wet,
    same_bank,
};

/// Cells that two halted units keep between them, unless their spacing is less.
const ELBOW_ROOM: f32 = 0.7;
/// Cells beyond the formation's own extent within which a unit looks for ground, when its slot has none.
const LOOKS_ROUND: f32 = 8.0;
/// The furthest that is looked over for that.
const MOST_LOOKED_OVER: f32 = 30.0;
/// The least share of the waypoint's going that a place must have.
const WORST_GOING: f32 = 0.3;

/// Which way a formation faces when it has halted `end` cells along its route, if it has gone anywhere.
pub fn final_facing(line: &RoutePolyline, end: f32, waypoint: &Waypoint) -> Option<Bearing> {
    let goal = line.at(end).0;
    let travelled = goal - line.at(end - 3.0).0;
    let ahead = if waypoint.task == Task::Reverse { -travelled } else { travelled };
    let watched =
        waypoint.watch.filter(|watch| *watch != goal.cell()).map(|watch| goal.bearing_to(watch.centre()));
    watched.or(waypoint.facing).or((ahead.length() > 0.1).then(|| ahead.bearing()))
}

/// A march as it comes to its waypoint, `end` cells along its route.
pub struct Halt<'a> {
    pub setting: &'a Setting,
    pub nav: &'a NavMap,
    pub side: SideId,
    pub line: &'a RoutePolyline,
    pub end: f32,
    pub waypoint: &'a Waypoint,
    pub procedures: &'a Procedures,
    pub deployed: bool,
    /// It has squads aboard.
    pub is_laden: bool,
    /// How it stands, for one that has gone nowhere.
    pub heading: Bearing,
}

impl Halt<'_> {
    fn goal(&self) -> Point {
        self.line.at(self.end).0
    }

    fn ahead(&self) -> Point {
        final_facing(self.line, self.end, self.waypoint).unwrap_or(self.heading).direction()
    }

    /// What a march that takes position is to fire on. Without a place to watch, it is the ground to its front.
    pub fn watched(&self) -> Cell {
        const TO_ITS_FRONT: Metres = Metres(600.0);
        self.waypoint
            .watch
            .unwrap_or_else(|| self.nav.map().clamp(self.goal() + self.ahead() * TO_ITS_FRONT.cells()).cell())
    }

    /// A slot and a place for each unit, given in order of march with its platoon and where it is now. None is near a
    /// place that is `taken`, and each `is_safe` if it can be.
    pub fn places(
        &self,
        units: &[(FormationId, TypeId, Point)],
        mut taken: Vec<Point>,
        is_safe: impl Fn(Point) -> bool,
    ) -> Vec<(Slot, Point)> {
        let ((goal, travelled), ahead) = (self.line.at(self.end), self.ahead());
        let (shape, spacing) = self.waypoint.layout(self.procedures, self.deployed);
        let shape = if self.waypoint.takes_position() { Shape::Line } else { shape };
        let slots = arrange(
            &Vec::from_iter(units.iter().map(|(platoon, _, at)| (*platoon, *at))),
            shape,
            spacing,
            ahead,
        );
        let is_exit = |it: &crate::Objective| {
            it.exit_for == Some(self.side) && it.at.centre().distance(goal) <= it.radius
        };
        if self.setting.objectives.iter().any(is_exit) {
            // Each is gone by the time that the next comes.
            return vec![(Slot::default(), goal); units.len()];
        }
        let extent = slots.iter().map(|slot| slot.offset(ahead).length()).fold(0.0, f32::max);
        let mut ground =
            Ground { halt: self, reach: (extent + LOOKS_ROUND).min(MOST_LOOKED_OVER), floods: Vec::new() };
        let mut firing = self.waypoint.takes_position().then(|| {
            FiringPlaces::new(
                self.setting,
                self.nav,
                goal,
                FiringPlaces::radius(self.setting, units.len()),
                self.watched(),
            )
        });
        // A column stays on its road.
        let keeps_file = shape == Shape::Column && ahead.dot(travelled) > 0.7;
        let room = ELBOW_ROOM.min(spacing.cells() * 0.7);
        let choose = |(slot, (_, kind, _)): (Slot, &(_, TypeId, _))| {
            let wanted = goal + slot.offset(ahead);
            let is_free = |place: Point| taken.iter().all(|other| (*other - place).length() >= room);
            let place = match firing.as_mut().filter(|_| !self.lands(*kind)) {
                Some(firing) => firing.best(*kind, wanted, spacing, &taken),
                None => ground.place(*kind, slot, wanted, keeps_file, is_free, &is_safe),
            };
            // Where there is no room at all, they close up on the route.
            let on_route = || {
                (0..)
                    .map(|step| self.end - step as f32 * room)
                    .take_while(|along| *along >= 0.0)
                    .map(|along| self.line.at(along).0)
                    .find(|place| is_free(*place))
            };
            let place = place.or_else(on_route).unwrap_or(goal);
            taken.push(place);
            (slot, place)
        };
        slots.into_iter().zip(units).map(choose).collect()
    }

    fn lands(&self, kind: TypeId) -> bool {
        let kind = &self.setting.rules[kind];
        kind.flies()
            && kind.seats > 0
            && self.waypoint.lands()
            && (self.is_laden || self.waypoint.task == Task::PickUp)
    }
}

/// The ground round a halt, on its own bank.
struct Ground<'a> {
    halt: &'a Halt<'a>,
    reach: f32,
    /// For each way of getting about that has needed it.
    floods: Vec<(Mobility, Flood)>,
}

impl Ground<'_> {
    fn place(
        &mut self,
        kind: TypeId,
        slot: Slot,
        wanted: Point,
        keeps_file: bool,
        is_free: impl Fn(Point) -> bool,
        is_safe: impl Fn(Point) -> bool,
    ) -> Option<Point> {
        let Halt { nav, line, end, setting, .. } = *self.halt;
        let (map, goal, lands, kind) =
            (nav.map(), self.halt.goal(), self.halt.lands(kind), &setting.rules[kind]);
        let mobility = kind.mobility();
        let minds_water = (!kind.flies() || lands) && !is_wet(map, goal.cell());
        let pace = |at| nav.pace(at, Point::ZERO, mobility);
        let is_usable = |place: Point| {
            nav.line_clear(place.cell().centre(), place, mobility)
                && nav.passable(place.cell(), mobility)
                && (!lands || can_land(nav, place.cell()))
                && is_free(place)
        };
        let is_good =
            |place: Point| is_usable(place) && pace(place) >= pace(goal) * WORST_GOING && is_safe(place);
        let is_in_line = |place: Point| {
            nav.line_clear(goal, place, mobility) && (!minds_water || same_bank(map, goal, place))
        };
        let fits = |place: &Point| is_in_line(*place) && is_good(*place);
        let in_file = || {
            let mut alongs = (0..).map(|rank| end - slot.behind - rank as f32 * IN_FILE.cells());
            let is_dry = |along: &f32| {
                !minds_water || line.stretches(*along, end).all(|(from, to, _)| same_bank(map, from, to))
            };
            let on_this_bank = alongs.by_ref().take_while(|along| *along >= 0.0 && !lands && is_dry(along));
            on_this_bank.map(|along| line.at(along).0).find(|place| is_usable(*place))
        };
        let near = keeps_file
            .then(in_file)
            .flatten()
            .or(Some(wanted).filter(fits))
            .or_else(|| {
                nav.nearest(map.clamp(wanted).cell(), 1, |cell| fits(&cell.centre())).map(Cell::centre)
            })
            .or_else(in_file);
        near.or_else(|| {
            let known = self.floods.iter().position(|(other, _)| *other == mobility).unwrap_or_else(|| {
                let flood = Flood::from(nav, goal.cell(), mobility, self.reach, |cell| {
                    !minds_water || !is_wet(map, cell)
                });
                self.floods.push((mobility, flood));
                self.floods.len() - 1
            });
            let mut cells = self.floods[known].1.reached.clone();
            // Near its slot, and not by a long way round.
            let cost =
                |(cell, time): &(Cell, f32)| (cell.centre() - wanted).length() + 0.5 * time * pace(goal);
            cells.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
            let places = || cells.iter().map(|(cell, _)| cell.centre());
            places().find(|place| is_good(*place)).or_else(|| places().find(|place| is_usable(*place)))
        })
    }
}
