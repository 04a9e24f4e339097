//! One random but sensible order to a platoon or company, with no enemy on the map.

use std::sync::Arc;

use model::march::{can_fire_directly, has_view};
use model::*;
use nav::{Mark, Mobility, NavGrid, NavMap, PathMode};
use rand::rngs::Xoshiro256PlusPlus as Dice;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use scenario::Scenario;
use sim::scene::Scene;
use terrain::{Bearing, Cell, Class, Map, Metres, Point, Terrain};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// One waypoint, or for mines the two ends of their line.
    Task(Task),
    /// A move with a time to arrive.
    Timed,
    /// Three waypoints, with tasks and waits.
    Chain,
    Patrol,
    Exit,
    /// A fire mission that lands at a time, and is kept up.
    Barrage,
}

/// What else goes on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Twist {
    None,
    /// There is water between it and its goal, or beside the goal.
    River,
    /// One of its units starts immobilised, and another is lost on the way.
    Losses,
    /// It comes onto the map later, with its orders already written.
    LateArrival,
    /// It starts as a campaign's later battle does: worn, with no headquarters, among wrecks and laid and dropped bridges.
    Campaign,
    /// It is saved and loaded again and again.
    Saves,
}

pub struct Exercise {
    pub kind: Kind,
    pub twist: Twist,
    pub template: String,
    pub scenario: Arc<Scenario>,
    pub start: Cell,
    /// For a lift, a round trip to rearm or a barrage, only the one place that the order names.
    pub waypoints: Vec<Waypoint>,
}

/// Tries at finding a place that suits.
const TRIES: usize = 300;

impl Kind {
    pub fn all() -> Vec<Kind> {
        let others = [Kind::Timed, Kind::Chain, Kind::Patrol, Kind::Exit, Kind::Barrage];
        Task::ALL.map(Kind::Task).into_iter().chain(others).collect()
    }

    fn suits(self, rules: &Rules, template: &Template) -> bool {
        let units = Vec::from_iter(rules.units_of(template));
        let any = |wanted: fn(&UnitType) -> bool| units.iter().any(|unit| wanted(unit));
        let fights = units.iter().all(|unit| can_fire_directly(rules, unit) || unit.seats > 0)
            && any(|unit| !unit.weapons.is_empty());
        let (rides, flies) = (any(UnitType::on_foot) && any(|unit| unit.seats > 0), any(UnitType::flies));
        match self {
            Kind::Task(Task::Mount | Task::Dismount) => rides,
            Kind::Task(Task::Assault | Task::Defend | Task::Bound) => fights && !flies,
            Kind::Task(Task::Position | Task::Advance | Task::Contact | Task::Scout) => fights,
            Kind::Task(Task::Reverse) => !any(UnitType::on_foot) && !flies,
            Kind::Task(Task::Breach) => any(|unit| unit.role == Role::Engineer || unit.plough),
            Kind::Task(Task::Demolish) => any(|unit| unit.role == Role::Engineer && unit.on_foot()),
            Kind::Task(Task::LayBridge) => any(|unit| unit.span > 0),
            Kind::Task(Task::LayMines) => any(|unit| unit.mines > 0),
            Kind::Task(Task::Rearm) => fights && !flies && units.len() <= 5,
            Kind::Task(Task::PickUp) => {
                units.iter().all(|unit| matches!(unit.role, Role::Truck | Role::TransportHelicopter))
            }
            Kind::Barrage => {
                any(|unit| matches!(unit.role, Role::Mortar | Role::Artillery))
                    && !any(|unit| unit.on_foot())
                    && rules.weapons_of(units[0]).all(|it| it.salvo == 1)
            }
            _ => true,
        }
    }
}

/// The map as the formation can use it, and the dice.
struct Ground<'a> {
    nav: NavMap,
    mobility: Mobility,
    dice: &'a mut Dice,
}

impl Ground<'_> {
    /// A dry cell on which the formation can stand, and is not bogged.
    fn is_firm(&self, cell: Cell) -> bool {
        let map = self.nav.map();
        let inside = [cell.x, cell.y].iter().all(|at| (8..map.width().min(map.height()) - 8).contains(at));
        inside
            && self.nav.passable(cell, self.mobility)
            && !is_wet(map, cell)
            && map.terrain(cell) != Terrain::Marsh
    }

    /// A firm cell between two distances from another, to which there is a route.
    fn near(
        &mut self,
        from: Cell,
        metres: std::ops::Range<f32>,
        wanted: impl Fn(Cell) -> bool,
    ) -> Option<Cell> {
        (0..TRIES).find_map(|_| {
            let way = Bearing(self.dice.random_range(0.0..360.0)).direction()
                * Metres(self.dice.random_range(metres.clone())).cells();
            let cell = self.nav.map().cell_at(from.centre() + way)?;
            (self.is_firm(cell) && self.nav.connected(from, cell, self.mobility) && wanted(cell))
                .then_some(cell)
        })
    }
}

impl Exercise {
    /// None if the map has no place for it, as one with no river has none for a bridge.
    pub fn new(map: &Arc<Map>, grid: &Arc<NavGrid>, seed: u64, kind: Kind, twist: Twist) -> Option<Exercise> {
        let dice = &mut Dice::seed_from_u64(seed);
        (0..40).find_map(|_| Exercise::attempt(map, grid, dice, kind, twist))
    }

    fn attempt(
        map: &Arc<Map>,
        grid: &Arc<NavGrid>,
        dice: &mut Dice,
        kind: Kind,
        twist: Twist,
    ) -> Option<Exercise> {
        let rules = Rules::builtin();
        let suited = Vec::from_iter(
            rules.templates.iter().filter(|it| it.companies.is_empty() && kind.suits(rules, it)),
        );
        let is_company = |template: &&&Template| rules.platoons_of(template).next().is_some();
        let wants_company = dice.random::<bool>() && suited.iter().any(|it| is_company(&it));
        let template = *suited.iter().filter(|it| is_company(it) == wants_company).choose(dice)?;
        let types = Vec::from_iter(rules.types_of(template));
        let (mounted, mobility) =
            (dice.random::<bool>() || kind == Kind::Task(Task::Dismount), rules.mobility_of(&types));
        let is_slow = mobility.class == Class::Foot;
        let mut ground = Ground { nav: NavMap::new(grid.clone()), mobility, dice };
        let mut scene = Scene::on(Map::clone(map));
        let mut keys = format!("mounted = {}", mounted && kind != Kind::Task(Task::Mount));
        let mut remains = Vec::new();

        let site = match kind {
            Kind::Task(Task::Demolish) if twist != Twist::Campaign => {
                Some(map.cells().filter(|cell| map.terrain(*cell) == Terrain::Bridge).choose(ground.dice)?)
            }
            Kind::Task(Task::LayBridge | Task::Demolish) => {
                let is_gap = |cell: &Cell| {
                    map.terrain(*cell) == Terrain::Water
                        && !Crossing::all(&ground.nav, *cell, 2, Mobility { swims: false, ..mobility })
                            .is_empty()
                };
                Some(Vec::from_iter(map.cells().filter(is_gap)).into_iter().choose(ground.dice)?)
            }
            _ => None,
        };
        let start = (0..TRIES).find_map(|_| {
            let cell = Cell::new(
                ground.dice.random_range(0..map.width()),
                ground.dice.random_range(0..map.height()),
            );
            let is_near = site.is_none_or(|site| (300.0..3000.0).contains(&site.distance(cell).0));
            (ground.is_firm(cell)
                && is_near
                && matches!(
                    map.terrain(cell),
                    Terrain::Open | Terrain::Field | Terrain::Sand | Terrain::Road
                ))
            .then_some(cell)
        })?;
        let far = match kind {
            Kind::Task(Task::Reverse) => 150.0..600.0,
            Kind::Task(Task::Breach) => 400.0..900.0,
            _ if is_slow => 300.0..1200.0,
            Kind::Task(Task::Scout | Task::Bound) | Kind::Chain | Kind::Patrol => 400.0..2000.0,
            _ => 400.0..4000.0,
        };
        let by_water = |cell: Cell| {
            twist != Twist::River
                || !same_bank(map, start.centre(), cell.centre())
                || map.around(cell, 4).any(|it| is_wet(map, it))
        };
        let lands =
            |cell: Cell| kind != Kind::Task(Task::PickUp) || can_land(&NavMap::new(grid.clone()), cell);
        let to = site.or_else(|| ground.near(start, far.clone(), |cell| by_water(cell) && lands(cell)))?;
        let path = PathMode::ALL.into_iter().choose(ground.dice)?;
        let shape = Shape::ALL.into_iter().choose(ground.dice).filter(|_| ground.dice.random());
        let leg = |to: Cell, task: Task| Waypoint { shape, ..Waypoint::new(to, path, task) };
        let cell = |at: Cell| format!("[{}, {}]", at.x, at.y);

        let waypoints = match kind {
            Kind::Task(Task::Position) => {
                let setting = scene.clone().platoon("b", "m1", [0, 0], "").scenario().setting.clone();
                let sees = |watch| types.iter().all(|kind| has_view(&setting, &rules[*kind], to, watch));
                vec![Waypoint {
                    watch: Some(ground.near(to, 500.0..2000.0, sees)?),
                    ..leg(to, Task::Position)
                }]
            }
            Kind::Task(Task::LayMines) => {
                let is_clear = |end: Cell| {
                    NavMap::new(grid.clone()).line_clear(
                        to.centre(),
                        end.centre(),
                        Mobility { swims: false, ..mobility },
                    )
                };
                vec![leg(to, Task::Move), leg(ground.near(to, 120.0..240.0, is_clear)?, Task::LayMines)]
            }
            Kind::Task(Task::Breach) => {
                let (middle, across) = (
                    start.centre().lerp(to.centre(), 0.6),
                    (to.centre() - start.centre()).direction().right() * 12.0,
                );
                ground
                    .nav
                    .line_clear(start.centre(), to.centre(), Mobility { swims: false, ..mobility })
                    .then_some(())?;
                let [from, end] = [middle + across, middle - across].map(|end| cell(map.clamp(end).cell()));
                scene = scene.with(&format!("[[obstacle]]; kind = 'mines'; side = 'red'; known = true; line = true; from = {from}; to = {end}"));
                vec![Waypoint { path: PathMode::Shortest, ..leg(to, Task::Breach) }]
            }
            Kind::Task(task @ (Task::Demolish | Task::LayBridge)) => {
                let way = Crossing::find(&ground.nav, start, to, 2, mobility);
                if task == Task::LayBridge || twist == Twist::Campaign {
                    let deck = way?.deck;
                    remains.extend(
                        deck.iter().filter(|_| task == Task::Demolish).map(|cell| (*cell, Mark::LaidBridge)),
                    );
                } else {
                    bridgehead(&ground.nav, start, to, mobility)?;
                }
                vec![leg(to, task)]
            }
            Kind::Task(Task::Rearm) => {
                keys += "; ammunition = 30";
                (ground.nav.passable(to, Mobility { class: Class::Wheeled, swims: false })).then_some(())?;
                scene = scene.platoon("supply", "supply-truck", [to.x, to.y], "");
                vec![leg(to, Task::Rearm)]
            }
            Kind::Task(Task::PickUp) => {
                let from = ground.near(start, 300.0..2500.0, lands)?;
                scene = scene.platoon("squads", "rifle-squad*2", [from.x, from.y], "");
                vec![leg(to, Task::PickUp)]
            }
            Kind::Task(task) => vec![leg(to, task)],
            Kind::Timed => vec![leg(
                to,
                [Task::Move, Task::Advance, Task::Assault]
                    .into_iter()
                    .choose(ground.dice)
                    .filter(|_| mobility.class != Class::Air)
                    .unwrap_or_default(),
            )],
            Kind::Chain | Kind::Patrol => {
                let second = ground.near(to, far.start..far.end / 2.0, |_| true)?;
                let third = ground.near(second, far.start..far.end / 2.0, |_| true)?;
                let mut legs = [to, second, third].map(|to| {
                    leg(
                        to,
                        [Task::Move, Task::Move, Task::Advance]
                            .into_iter()
                            .choose(ground.dice)
                            .unwrap_or_default(),
                    )
                });
                legs[1].wait = (kind == Kind::Chain && ground.dice.random()).then_some(Wait::Seconds(60));
                legs[2].facing =
                    ground.dice.random::<bool>().then(|| Bearing(ground.dice.random_range(0.0..360.0)));
                legs.into()
            }
            Kind::Exit => {
                (start.distance(to) > Metres(900.0)).then_some(())?;
                scene = scene.with(&format!(
                    "[[objective]]; id = 'out'; kind = 'exit'; side = 'blue'; at = {}",
                    cell(to)
                ));
                vec![leg(to, Task::Move)]
            }
            Kind::Barrage => {
                (start.distance(to) > Metres(1500.0)).then_some(())?;
                vec![leg(to, Task::Move)]
            }
        };
        if twist == Twist::LateArrival {
            keys += "; arrive_minute = 2";
        }
        // The enemy comes too late to be met, and one truck stays, so that the battle goes on.
        let own = format!(
            "[[formation]]; id = 'b'; side = 'blue'; template = '{}'; at = {}; {keys}",
            template.id,
            cell(start)
        );
        let scene = scene.with(&own).platoon("r", "rifle-squad", [0, 0], "arrive_minute = 119.9").platoon(
            "base",
            "rifle-squad",
            [1, 1],
            "",
        );
        let mut scenario = Scenario::clone(&scene.scenario());
        if twist == Twist::Campaign {
            // A bridge out of its way is down, and there are wrecks in its way.
            remains.extend(
                start
                    .line_to(to)
                    .step_by(9)
                    .skip(1)
                    .filter(|cell| map.terrain(*cell).is_bare())
                    .map(|cell| (cell, Mark::Wreck)),
            );
            let mut cut = ground.nav.clone();
            let fallen = map
                .cells()
                .filter(|cell| map.terrain(*cell) == Terrain::Bridge && cell.distance(to) > Metres(300.0))
                .min_by_key(|cell| cell.distance(start).0 as u32);
            let fallen = fallen.map_or(Vec::new(), |cell| span(map, cell));
            fallen.iter().for_each(|cell| cut.set_mark(*cell, Mark::BridgeDown, true));
            let places = waypoints.iter().map(|it| it.to).chain(scenario.formations.iter().map(|it| it.at));
            let is_harmless = site.is_none()
                && places.into_iter().all(|at| {
                    cut.connected(start, at, mobility) == ground.nav.connected(start, at, mobility)
                });
            remains.extend(fallen.into_iter().filter(|_| is_harmless).map(|cell| (cell, Mark::BridgeDown)));
            scenario.remains =
                scenario::Remains { known: [remains.clone(), remains.clone()], truth: remains };
            (scenario.in_campaign, scenario.lost_headquarters) = (true, [true; 2]);
        }
        if matches!(twist, Twist::Losses | Twist::Campaign) {
            wear(&mut scenario, twist == Twist::Losses);
        }
        Some(Exercise {
            kind,
            twist,
            template: template.id.clone(),
            scenario: scenario.into(),
            start,
            waypoints,
        })
    }

    pub fn goal(&self) -> Point {
        self.waypoints[self.waypoints.len() - 1].to.centre()
    }
}

/// Takes a man from each squad, and if told to, a track from the last vehicle of each platoon that has more than two.
fn wear(scenario: &mut Scenario, immobilise: bool) {
    for id in Vec::<FormationId>::from_iter(scenario.formations.ids()) {
        let (units, rules) = (&scenario.formations[id].units, &scenario.setting.rules);
        let vehicles = Vec::from_iter(
            (0..units.len()).filter(|rank| !rules[units[*rank]].on_foot() && !rules[units[*rank]].flies()),
        );
        let state = |rank: usize| {
            let whole = scenario.unit_state(id, rank);
            let men = whole.men - u8::from(rules[units[rank]].on_foot() && whole.men > 1);
            scenario::UnitState {
                men,
                immobilised: immobilise && vehicles.len() > 2 && vehicles.last() == Some(&rank),
                ..whole
            }
        };
        scenario.formations[id].states = (0..units.len()).map(state).collect();
    }
}
