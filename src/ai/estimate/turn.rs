//! The inputs of one turn, which every part of the commander reads.

use model::plan::Mission;
use model::{
    Area, Battery, BatteryView, FireRole, FormationId, Objective, SideId, SideView, Status, TypeId, Wreck,
};
use terrain::{Cell, Metres, Point};

use super::cache::ApproachCache;
use super::force::{Arm, Platoon, fighting_worth, reach};
use super::intel::Intel;
use crate::doctrine::{Doctrine, Weights};
use crate::ground::study::TURRET;
use crate::ground::survey::{KeyTerrain, nearest_in};

/// The share of its points that a platoon has left when it is pulled out.
const SPENT: f32 = 0.1;
/// The share of woods and houses below which country is open, among so many cells each way.
const OPEN_COUNTRY: f32 = 0.06;
const SAMPLES: u16 = 32;
const SETTLING_SECONDS: f32 = 240.0;
/// An enemy who has been seen this near a place is taken to be bound for it.
const ON_HIS_WAY: Metres = Metres(1000.0);

#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub view: &'a SideView,
    pub side: SideId,
    pub doctrine: &'a Doctrine,
    /// Those that it commands, in the order of their ids.
    pub platoons: &'a [Platoon],
    pub intel: &'a Intel,
    /// Whether it may still set its platoons down where it likes.
    pub deploying: bool,
    /// The objectives that it plans over.
    pub places: &'a [KeyTerrain],
    /// It has one mission from above, and not the whole side.
    pub is_subordinate: bool,
    pub studies: &'a ApproachCache,
}

impl<'a> Turn<'a> {
    pub fn weights(&self) -> &'a Weights {
        &self.doctrine.weights
    }

    pub fn platoon(&self, id: FormationId) -> Option<&'a Platoon> {
        self.platoons.binary_search_by_key(&id, |platoon| platoon.id).ok().map(|index| &self.platoons[index])
    }

    /// The platoons fit to attack and defend. When there are none, whoever is left has to do it.
    pub fn fighters(&self) -> Vec<&'a Platoon> {
        let rank = |platoon: &Platoon| match platoon.arm.fights() {
            true if platoon.condition > SPENT => 0,
            true => 1,
            false if platoon.arm == Arm::Scouts => 1,
            false => 2,
        };
        let best = self.platoons.iter().map(rank).min();
        self.platoons.iter().filter(|platoon| Some(rank(platoon)) == best).collect()
    }

    /// The fighting points that a subordinate's platoons would have at full strength, the destroyed ones too.
    pub fn whole_strength(&self) -> f32 {
        let mission = |platoon: FormationId| self.view.formation(platoon).and_then(|it| it.mission.as_ref());
        let own = self.platoons.first().and_then(|platoon| mission(platoon.id));
        let units = self.view.units.iter().filter(|unit| {
            !matches!(unit.status, Status::Expected | Status::Exited) && mission(unit.platoon) == own
        });
        units.map(|unit| fighting_worth(&self.view.setting.rules[unit.kind])).sum::<f32>().max(1.0)
    }

    /// Whether this is the first turn of a minute, to which routine checks of the danger are left.
    pub fn is_on_the_minute(&self) -> bool {
        self.view.tick.0 % 60 < self.doctrine.turn_seconds
    }

    /// The seconds that its orders take to reach most of its platoons.
    pub fn order_delay(&self) -> u32 {
        let mut delays = Vec::from_iter(
            self.platoons.iter().filter_map(|it| self.view.formation(it.id)).map(|it| it.delay),
        );
        delays.sort_unstable();
        delays.get(delays.len() / 2).copied().unwrap_or(0)
    }

    /// Whether a battery is at the disposal of a subordinate with this mission.
    pub fn may_call(&self, mission: &Mission, battery: &BatteryView) -> bool {
        match battery.role {
            FireRole::General => {
                mission.batteries.contains(&battery.battery)
                    || matches!(battery.battery, Battery::OnMap(id) if self.platoon(id).is_some())
            }
            FireRole::AtCallOf(formation) => self.platoons.iter().any(|it| it.is_part_of(formation)),
            FireRole::CounterBattery => false,
        }
    }

    /// Whether ground that the side starts with scores for each minute that it is held.
    pub fn is_paid_for_time(&self) -> bool {
        self.view
            .setting
            .objectives
            .iter()
            .any(|it| it.points_per_minute > 0 && it.held_by == Some(self.side))
    }

    pub fn seconds_left(&self) -> u32 {
        self.view.setting.end().since(self.view.tick)
    }

    /// Who is believed to hold a place. An objective that nobody is known to hold is put down to the
    /// enemy once he has been seen near it and has had time to settle; other ground belongs to whoever stands on it.
    pub fn holder(&self, place: &KeyTerrain) -> Option<SideId> {
        match place.objective {
            Some(_) if self.exit_for(place).is_some() => self.started_with(place),
            Some(id) => {
                let settled =
                    self.overdue(place) > SETTLING_SECONDS && self.enemy_at(place, ON_HIS_WAY) > 0.0;
                match *self.view.holders.get(self.view.setting.place_of(id)?)? {
                    Some(side) if side == self.side && self.was_overrun(place) => Some(side.enemy()),
                    holder => holder.or(settled.then_some(self.side.enemy())),
                }
            }
            None if self.intel.near(place.centre(), place.radius).next().is_some() => Some(self.side.enemy()),
            None => {
                self.platoons.iter().any(|platoon| place.outside(platoon.at).0 <= 0.0).then_some(self.side)
            }
        }
    }

    /// Seconds since the enemy could have been at a place; below zero before.
    pub fn overdue(&self, place: &KeyTerrain) -> f32 {
        self.view.tick.0 as f32 - place.enemy_seconds
    }

    /// Whether nobody holds a place, and the enemy has not been seen to come for it in his time.
    pub fn seems_unwanted(&self, place: &KeyTerrain) -> bool {
        self.holder(place).is_none()
            && self.overdue(place) > self.weights().patience
            && self.enemy_at(place, ON_HIS_WAY) == 0.0
    }

    /// Whether all who were in a place have been killed there. Nobody is left to report its loss.
    fn was_overrun(&self, place: &KeyTerrain) -> bool {
        let inside = |at: Point| place.outside(at).0 <= 0.0;
        self.view.wrecks.iter().any(|wreck| wreck.side == self.side && inside(wreck.at))
            && !self.view.units.iter().any(|unit| unit.status.is_alive() && inside(unit.at))
    }

    /// Whether a platoon that is to be somewhere by the end must set out about now, and not stop on the way.
    pub fn is_last_chance(&self, platoon: &Platoon, to: Point) -> bool {
        (self.seconds_left() as f32) < 1.5 * platoon.seconds_to(to) + 60.0
    }

    /// An exit counts as ground that the other side holds, and must go on holding.
    pub fn started_with(&self, place: &KeyTerrain) -> Option<SideId> {
        self.exit_for(place).map(SideId::enemy).or(self.view.setting.objective(place.objective?)?.held_by)
    }

    pub fn exit_for(&self, place: &KeyTerrain) -> Option<SideId> {
        self.view.setting.objective(place.objective?)?.exit_for
    }

    /// The known enemy strength in a place or within a margin of it.
    pub fn enemy_at(&self, place: &KeyTerrain, margin: Metres) -> f32 {
        self.intel.strength_near(place.centre(), Metres(place.radius.0 + margin.0))
    }

    /// Its lead in points if the battle ended now, as far as it can tell.
    pub fn lead(&self) -> f32 {
        let scores = self.view.scores.map(|score| score as f32);
        let objectives = self.view.setting.objectives.iter().zip(&self.view.holders);
        let unclaimed: f32 = objectives
            .filter(|(objective, holder)| holder.is_none() && objective.exit_for.is_none())
            .map(|(objective, _)| objective.points as f32)
            .sum();
        let shown_as_ours = |place: &&KeyTerrain| {
            let listed = place.objective.and_then(|id| self.view.setting.place_of(id));
            listed.is_some_and(|listed| self.view.holders.get(listed) == Some(&Some(self.side)))
        };
        let overrun = self.places.iter().filter(shown_as_ours).filter(|place| self.was_overrun(place));
        let swing: f32 = overrun.map(|place| 2.0 * place.points).sum();
        // Ground that pays by the minute will go on paying its holder.
        let to_come = |(objective, holder): (&Objective, &Option<SideId>)| {
            let sign = holder.map_or(0.0, |holder| if holder == self.side { 1.0 } else { -1.0 });
            sign * objective.points_per_minute as f32 * self.seconds_left() as f32 / 60.0
        };
        let income: f32 = self.view.setting.objectives.iter().zip(&self.view.holders).map(to_come).sum();
        scores[self.side] - scores[self.side.enemy()] - unclaimed - swing + income
    }

    /// The part of its lead that comes from losses.
    pub fn lead_in_losses(&self) -> f32 {
        let worth = |wreck: &Wreck| self.view.setting.rules[wreck.kind].cost as f32;
        self.view
            .wrecks
            .iter()
            .map(|wreck| if wreck.side == self.side { -worth(wreck) } else { worth(wreck) })
            .sum()
    }

    /// Whether there is next to nothing on the map to hide among, as in a desert.
    pub fn is_open_country(&self) -> bool {
        *self.studies.is_open_country.get_or_init(|| {
            let map = &self.view.setting.map;
            let along = |cells: u16| (0..cells).step_by(usize::from(cells.div_ceil(SAMPLES)));
            let cells = || along(map.height()).flat_map(|y| along(map.width()).map(move |x| Cell::new(x, y)));
            let tall = cells().filter(|cell| map.figures(*cell).height > TURRET).count();
            (tall as f32) < OPEN_COUNTRY * cells().count() as f32
        })
    }

    /// How far a type can see in this light.
    pub fn sight_range(&self, kind: TypeId) -> Metres {
        let setting = &self.view.setting;
        let by_heat =
            setting.rules[kind].thermal.map_or(0.0, |reach| reach.0.min(setting.thermal_visibility().0));
        Metres(setting.visibility(self.view.tick).0.max(by_heat))
    }

    /// How far a platoon can both see and shoot.
    pub fn range(&self, platoon: &Platoon) -> Metres {
        let rules = &self.view.setting.rules;
        Metres(reach(rules, &rules[platoon.lead]).0.min(self.sight_range(platoon.lead).0).max(300.0))
    }

    /// Where it may still set its platoons down.
    pub fn zones(&self) -> impl Iterator<Item = Area> {
        self.view
            .setting
            .zones
            .iter()
            .filter(|zone| self.deploying && zone.side == self.side)
            .map(|zone| zone.area)
    }

    pub fn is_in_zone(&self, cell: Cell) -> bool {
        self.view.setting.zones.iter().any(|zone| zone.side == self.side && zone.area.contains(cell))
    }

    /// Whether a platoon stands in a zone, and so may still be put anywhere in it.
    pub fn may_set_down(&self, platoon: &Platoon) -> bool {
        self.zones().any(|zone| zone.contains(platoon.at.cell()))
    }

    /// Where a platoon would set out for a point from: during deployment, the nearest of its zones.
    pub fn start_towards(&self, from: Point, to: Point) -> Point {
        self.zones()
            .map(|zone| nearest_in(zone, to.cell()))
            .min_by_key(|at| at.distance(to).0 as u32)
            .unwrap_or(from)
    }
}

pub fn kilometres(from: Point, to: Point) -> f32 {
    from.distance(to).0 / 1000.0
}

/// The point so far from another in a direction.
pub fn step(from: Point, direction: Point, metres: f32) -> Point {
    from + direction * Metres(metres).cells()
}
