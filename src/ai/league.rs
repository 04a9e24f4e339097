//! Simple opponents, each with one idea that a player might try. The commander is tuned and measured against them.

use std::collections::BTreeMap;

use model::odds::ENEMY_EYE;
use model::{
    FormationId, Objective, Order, PlannedFire, Recipient, Role, Shell, SideId, SideView, Status, Task, Tick,
    UnitView, Wait, Waypoint,
};
use nav::PathMode;
use serde::{Deserialize, Serialize};
use terrain::{Cell, Metres, Point, Terrain};

const TURN_SECONDS: u32 = 30;
/// How long a platoon that has stopped short is left alone before it is sent on again.
const RETRY_SECONDS: u32 = 120;
/// Metres between the platoons that make for one place.
const ABREAST: f32 = 90.0;
/// The share of the battle for which those who wait do so.
const WAITS_FOR: f32 = 0.65;
/// How far to one side a flank march goes, and how far short of a place a gun line stops.
const WIDE: Metres = Metres(2000.0);
const STAND_OFF: Metres = Metres(1500.0);
/// How far short of a place an ambush or an assault waits, and the cells within which it looks for its ground.
const IN_WAIT: Metres = Metres(900.0);
const SEARCH: u16 = 25;
/// The seconds until a storm breaks, and those of its shelling.
const GATHERS_FOR: u32 = 600;
const SHELLS_FOR: u32 = 300;
const DANGER_CLOSE: Metres = Metres(300.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Style {
    /// Everything drives at one objective, and then at the next.
    Rush,
    /// The same, with its guns firing on whoever it sees.
    Barrage,
    /// It digs in on the objective nearest to it, and stays.
    SitTight,
    /// It shares itself among the objectives, by covered routes.
    Spread,
    /// It waits out most of the battle, and then races for every objective.
    Dash,
    /// Everything goes round one flank, and rolls up the objectives from there.
    Flank,
    /// It digs in short of the objectives, shells what it sees, and goes in late.
    GunLine,
    /// Each half of the force takes an outer objective by bounds, and they meet in the middle.
    Pincer,
    /// It lies in wait in the edges of the woods short of the objectives, and goes in late.
    Ambush,
    /// Its infantry races into the houses nearest to the objectives, and the rest dig in on them.
    Houses,
    /// It gathers in dead ground, and assaults one objective after another behind its shells.
    Storm,
}

impl Style {
    pub const ALL: [Style; 11] = [
        Style::Rush,
        Style::Barrage,
        Style::SitTight,
        Style::Spread,
        Style::Dash,
        Style::Flank,
        Style::GunLine,
        Style::Pincer,
        Style::Ambush,
        Style::Houses,
        Style::Storm,
    ];
    /// Those that tuning may meet. The rest are kept for measuring it.
    pub const FOR_TUNING: [Style; 6] =
        [Style::Rush, Style::Barrage, Style::SitTight, Style::Spread, Style::Dash, Style::Flank];

    pub fn name(self) -> &'static str {
        match self {
            Style::Rush => "league-rush",
            Style::Barrage => "league-barrage",
            Style::SitTight => "league-sit-tight",
            Style::Spread => "league-spread",
            Style::Dash => "league-dash",
            Style::Flank => "league-flank",
            Style::GunLine => "league-gun-line",
            Style::Pincer => "league-pincer",
            Style::Ambush => "league-ambush",
            Style::Houses => "league-houses",
            Style::Storm => "league-storm",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Opponent {
    style: Style,
    side: SideId,
    next_turn: Tick,
    /// The middle of its force at the start.
    home: Option<Point>,
    sent: BTreeMap<FormationId, (Cell, Tick)>,
}

impl Opponent {
    pub fn new(style: Style, side: SideId) -> Opponent {
        Opponent { style, side, next_turn: Tick(0), home: None, sent: BTreeMap::new() }
    }

    pub fn wants_turn(&self, tick: Tick) -> bool {
        tick >= self.next_turn
    }

    pub fn think(&mut self, view: &SideView) -> Vec<Order> {
        self.next_turn = view.tick + TURN_SECONDS;
        let fights = |units: &&[UnitView]| {
            let in_the_rear = |unit: &UnitView| {
                matches!(
                    view.setting.rules[unit.kind].role,
                    Role::Mortar | Role::Artillery | Role::Radar | Role::Supply
                )
            };
            !units.iter().any(in_the_rear)
                && view.formation(units[0].platoon).is_some_and(|it| !it.scripted && it.mission.is_none())
        };
        let platoons: Vec<&[UnitView]> =
            view.units.chunk_by(|a, b| a.platoon == b.platoon).filter(fights).collect();
        let mut orders = if self.style == Style::Rush { Vec::new() } else { shell_contacts(view) };
        let Some(home) = self.home.or_else(|| Point::mean(platoons.iter().filter_map(|units| middle(units))))
        else {
            return orders;
        };
        self.home = Some(home);
        let places = across_the_front(view, self.side, home);
        let next = places
            .iter()
            .filter(|(_, held)| !held)
            .min_by_key(|(place, _)| place.at.centre().distance(home).0 as u32);
        if let Some((place, _)) =
            next.filter(|_| self.style == Style::Storm && (0..TURN_SECONDS).contains(&view.tick.0))
        {
            let wait = Some(Wait::Until(Tick(GATHERS_FOR - SHELLS_FOR / 2)));
            let mission = PlannedFire {
                at: place.at,
                radius: Some(place.radius),
                wait,
                seconds: Some(SHELLS_FOR as u16),
                lift_within: Some(DANGER_CLOSE),
                ..PlannedFire::default()
            };
            let off_map = view.batteries.iter().filter(|battery| battery.at.is_none());
            orders.extend(off_map.map(|battery| Order::PlanFire { battery: battery.battery, mission }));
        }
        for (rank, units) in platoons.iter().enumerate().filter(|_| !places.is_empty()) {
            let Some(at) = middle(units) else { continue };
            let share = (rank as f32 + 0.5) / platoons.len() as f32;
            let Some(mut waypoints) = self.way(view, &places, home, share, units[0].platoon) else {
                continue;
            };
            let last = waypoints.last_mut().expect("a way has an end");
            let aside = (last.to.centre() - home).direction().right()
                * Metres(ABREAST * ((rank % 5) as f32 - 2.0)).cells();
            last.to = view.setting.map.clamp(last.to.centre() + aside).cell();
            let (to, busy) = (last.to, units.iter().any(|unit| unit.march.is_some()));
            let due = |(goal, given): &(Cell, Tick)| {
                *goal != to
                    || !busy
                        && view.tick.since(*given) >= RETRY_SECONDS
                        && at.distance(to.centre()).0 > 2.0 * ABREAST
            };
            if self.sent.get(&units[0].platoon).is_none_or(due) {
                self.sent.insert(units[0].platoon, (to, view.tick));
                orders.push(Order::Move { who: Recipient::Formation(units[0].platoon), waypoints });
            }
        }
        orders
    }

    /// Where a platoon goes now, if anywhere. `share` is its place in the force, from 0 to 1.
    fn way(
        &self,
        view: &SideView,
        places: &[(&Objective, bool)],
        home: Point,
        share: f32,
        platoon: FormationId,
    ) -> Option<Vec<Waypoint>> {
        let go = |to: Cell, path, task| Some(vec![Waypoint::new(to, path, task)]);
        let map = &view.setting.map;
        let short_of = |at: Cell, by: Metres| {
            map.clamp(at.centre() + (home - at.centre()).direction() * by.cells()).cell()
        };
        let waiting = (view.tick.0 as f32) < WAITS_FOR * view.setting.end().0 as f32;
        let own = places[(share * places.len() as f32) as usize].0.at;
        let nearest = |among: &dyn Fn(bool) -> bool| {
            places
                .iter()
                .filter(|(_, held)| among(*held))
                .map(|(place, _)| place.at)
                .min_by_key(|at| at.centre().distance(home).0 as u32)
        };
        let first_free = |reversed: bool| {
            let mut free = places.iter().filter(|(_, held)| !held).map(|(place, _)| place.at);
            if reversed { free.next_back() } else { free.next() }
        };
        let stay = || {
            (!self.sent.contains_key(&platoon)).then(|| go(own, PathMode::Quickest, Task::Defend)).flatten()
        };
        match self.style {
            Style::Rush | Style::Barrage => {
                nearest(&|held| !held).map_or_else(stay, |to| go(to, PathMode::Quickest, Task::Defend))
            }
            Style::SitTight => go(nearest(&|_| true)?, PathMode::Quickest, Task::Defend),
            Style::Spread => go(own, PathMode::Covered, Task::Defend),
            Style::Dash if waiting => None,
            Style::GunLine if waiting => go(short_of(own, STAND_OFF), PathMode::Covered, Task::Defend),
            Style::Ambush if waiting => {
                let (near, sight) = (short_of(own, IN_WAIT), view.setting.sight());
                let is_edge = |cell: Cell| {
                    map.figures(cell).concealment > 0.3 && sight.clear(cell, ENEMY_EYE, own, ENEMY_EYE)
                };
                let to = view.nav.nearest(near, SEARCH, is_edge).unwrap_or(near);
                Some(vec![Waypoint {
                    watch: Some(own),
                    ..Waypoint::new(to, PathMode::Covered, Task::Defend)
                }])
            }
            Style::Houses
                if waiting
                    && view.units_of(platoon).iter().any(|unit| view.setting.rules[unit.kind].on_foot()) =>
            {
                let houses = view.nav.nearest(own, SEARCH, |cell| map.terrain(cell) == Terrain::Building);
                go(houses.unwrap_or(own), PathMode::Quickest, Task::Defend)
            }
            Style::Storm => match nearest(&|held| !held) {
                Some(to) if is_gathering(view) => {
                    let is_dead = |cell: Cell| {
                        !view.setting.sight().clear(to, ENEMY_EYE, cell, ENEMY_EYE)
                            && view.nav.passable(cell, model::ON_FOOT)
                    };
                    go(
                        view.nav
                            .nearest(short_of(to, IN_WAIT), SEARCH, is_dead)
                            .unwrap_or(short_of(to, IN_WAIT)),
                        PathMode::Covered,
                        Task::Advance,
                    )
                }
                Some(to) => go(to, PathMode::Quickest, Task::Assault),
                None => stay(),
            },
            Style::Dash | Style::GunLine | Style::Ambush | Style::Houses => {
                go(own, PathMode::Quickest, Task::Defend)
            }
            Style::Pincer => {
                first_free(share > 0.5).map_or_else(stay, |to| go(to, PathMode::Covered, Task::Bound))
            }
            Style::Flank => {
                let Some(to) = first_free(false) else { return stay() };
                let ahead = (to.centre() - home).direction();
                let round = view
                    .setting
                    .map
                    .clamp(to.centre() - ahead.right() * WIDE.cells() - ahead * STAND_OFF.cells())
                    .cell();
                let round = view
                    .nav
                    .nearest_passable(round, model::ON_FOOT, 20)
                    .filter(|_| !self.sent.contains_key(&platoon));
                Some(
                    round
                        .map(|via| Waypoint::new(via, PathMode::Quickest, Task::Advance))
                        .into_iter()
                        .chain(go(to, PathMode::Quickest, Task::Defend)?)
                        .collect(),
                )
            }
        }
    }
}

fn is_gathering(view: &SideView) -> bool {
    view.tick.0 < GATHERS_FOR
}

fn middle(units: &[UnitView]) -> Option<Point> {
    Point::mean(
        units.iter().filter(|unit| unit.status == Status::Active && !unit.immobilised).map(|unit| unit.at),
    )
}

/// The objectives from left to right, each with whether the side holds it.
fn across_the_front(view: &SideView, side: SideId, home: Point) -> Vec<(&Objective, bool)> {
    let wanted =
        view.setting.objectives.iter().zip(&view.holders).filter(|(it, _)| it.exit_for != Some(side.enemy()));
    let mut places: Vec<(&Objective, bool)> =
        wanted.map(|(it, holder)| (it, *holder == Some(side))).collect();
    let right = (Point::mean(places.iter().map(|(it, _)| it.at.centre())).unwrap_or(home) - home).right();
    places.sort_by(|a, b| a.0.at.centre().dot(right).total_cmp(&b.0.at.centre().dot(right)));
    places
}

/// Each idle battery fires on a halted enemy who is in sight and clear of friends.
fn shell_contacts(view: &SideView) -> Vec<Order> {
    let clear = |at: Point| {
        view.units.iter().all(|unit| !unit.status.is_alive() || unit.at.distance(at) > DANGER_CLOSE)
    };
    let marks =
        view.contacts.iter().filter(|contact| contact.in_sight && !contact.moving && clear(contact.at));
    let idle = view.batteries.iter().filter(|battery| battery.mission.is_none() && battery.volleys_left > 0);
    idle.zip(marks)
        .map(|(battery, mark)| Order::FireMission {
            battery: battery.battery,
            at: mark.at.cell(),
            shell: Shell::Explosive,
            volleys: 4,
        })
        .collect()
}
