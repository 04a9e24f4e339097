//! Artillery and air strikes: on halted enemies, on a position before its assault, and on located guns. Also mines
//! before an attacker, and flares by night.

use model::plan::Stage;
use model::{
    BatteryView, Cloud, CloudKind, FireMission, LocatedGuns, Order, PlannedFire, Shell, Silhouette,
    WeaponKind,
};
use nav::Mark;
use terrain::{Metres, Point, Terrain};

use super::batteries::{is_free, reaches};
use super::screens;
use crate::estimate::force::centre_of_mass;
use crate::estimate::intel::Enemy;
use crate::estimate::turn::{Turn, step};
use crate::ground::study::TURRET;
use crate::ground::survey::KeyTerrain;
use crate::missions::operation::Operation;
use crate::missions::support;

/// The ground that one mission beats.
const BEATEN: Metres = Metres(110.0);
/// No shell is aimed this near the side's own troops, or a bridge that it needs. Rockets keep twice as far off.
const DANGER_CLOSE: Metres = Metres(280.0);
/// The volleys of a mission, and those that each battery keeps back for an assault.
const VOLLEYS: u8 = 4;
const KEPT_BACK: u16 = 10;
/// The most aiming points that are weighed in a turn.
const MOST_TARGETS: usize = 64;
/// The points that located guns are worth as a target, and the seconds after which they have probably moved.
const GUNS: f32 = 70.0;
const FRESH_FIX: u32 = 90;
/// Mines are scattered this far before an attack of at least these points.
const MINES_AHEAD: f32 = 700.0;
const WORTH_MINING: f32 = 400.0;
/// A thermal sight that reaches less far than this is no reason to fight in the dark.
const USEFUL_SIGHT: Metres = Metres(1200.0);

struct Target {
    at: Point,
    /// The points under a volley of shells, of bomblets, and under a stick of bombs.
    to_shell: f32,
    to_bomblets: f32,
    to_bomb: f32,
    /// It is about to be assaulted.
    assaulted: bool,
}

/// Orders for the batteries that the commander may use.
pub fn plan(turn: &Turn, batteries: &[&BatteryView], operations: &[Operation], orders: &mut Vec<Order>) {
    let mut aimed: Vec<Point> = Vec::new();
    for battery in batteries {
        // Timed missions are the scenario's, or the player's.
        let Some(mission) =
            battery.mission.filter(|mission| mission.off_map.is_none() && mission.wait.is_none())
        else {
            continue;
        };
        if matches!(mission.shell, Shell::Explosive | Shell::Bomblets)
            && endangers_own(turn, mission.at.centre(), 0.7 * DANGER_CLOSE.0)
        {
            orders.push(Order::CeaseFire { battery: battery.battery });
        } else {
            aimed.push(mission.at.centre());
        }
    }
    if waits_for_h_hour(turn, operations) {
        return;
    }
    if turn.doctrine.fire_plan {
        screens::lay(turn, batteries, operations, orders);
    }

    let mut free: Vec<&BatteryView> = batteries.iter().copied().filter(|it| is_free(it)).collect();
    if free.is_empty() {
        return;
    }
    // Flares fall to the lightest tubes, whose shells would do least.
    free.sort_by_key(|battery| turn.view.setting.rules[battery.weapon].blast.0 as u32);
    let targets = targets(turn, operations);
    for battery in free {
        let open = |at: &Point| {
            reaches(turn, battery, *at) && !aimed.iter().any(|other| other.distance(*at) < BEATEN)
        };
        let fires = |shell| turn.view.setting.rules[battery.weapon].fires(shell);
        let light = operations
            .iter()
            .filter(|_| fires(Shell::Illumination))
            .filter_map(|operation| needs_light(turn, operation))
            .find(open);
        let mines = || {
            operations
                .iter()
                .filter(|_| fires(Shell::Mines))
                .filter_map(|operation| before_the_attack(turn, operation))
                .find(open)
        };
        let strike = best_strike(turn, battery, operations, targets.iter().filter(|target| open(&target.at)));
        let order = |at: Point, shell, volleys| Order::PlanFire {
            battery: battery.battery,
            mission: PlannedFire {
                at: turn.view.setting.map.clamp(at).cell(),
                shell,
                volleys,
                ..PlannedFire::default()
            },
        };
        let counter = || {
            counter_battery(turn, batteries, battery, orders)
                .filter(|_| strike.is_none_or(|(worth, ..)| worth < GUNS))
        };
        let order = light
            .map(|at| order(at, Shell::Illumination, 2))
            .or_else(counter)
            .or_else(|| strike.map(|(_, at, shell)| order(at, shell, volleys(turn, battery))))
            .or_else(|| mines().map(|at| order(at, Shell::Mines, 1)));
        if let Some(Order::PlanFire { mission, .. }) = &order {
            aimed.push(mission.at.centre());
        }
        orders.extend(order);
    }
}

/// Guns that have been lent to an attack keep their shells for it, unless it comes under fire while it forms up.
fn waits_for_h_hour(turn: &Turn, operations: &[Operation]) -> bool {
    turn.is_subordinate
        && !operations.is_empty()
        && operations.iter().all(|it| it.stage == Stage::FormingUp)
        && !turn.platoons.iter().any(|it| it.under_fire)
}

fn volleys(turn: &Turn, battery: &BatteryView) -> u8 {
    let weapon = &turn.view.setting.rules[battery.weapon];
    if weapon.kind == WeaponKind::Bomb || weapon.salvo > 1 { 1 } else { VOLLEYS }
}

/// The best target's worth and place, and the shell for it.
fn best_strike<'a>(
    turn: &Turn,
    battery: &BatteryView,
    operations: &[Operation],
    targets: impl Iterator<Item = &'a Target>,
) -> Option<(f32, Point, Shell)> {
    let weapon = &turn.view.setting.rules[battery.weapon];
    let attacks = turn.doctrine.fire_plan
        && operations.iter().any(|operation| turn.holder(&operation.place) == Some(turn.side.enemy()));
    let saving = attacks && weapon.fires(Shell::Smoke) && battery.volleys_left <= KEPT_BACK;
    // Shells that are left at the end are wasted.
    let least = turn.weights().worth_shelling * (turn.seconds_left() as f32 / 600.0).min(1.0);
    let allowed = targets.filter(|target| {
        (target.assaulted || !saving) && !endangers_own(turn, target.at, DANGER_CLOSE.0 * weapon.scatter)
    });
    let priced = allowed.map(|target| match weapon.kind {
        WeaponKind::Bomb => (target.to_bomb / 3.0, target.at, Shell::Explosive),
        _ if weapon.cargo && target.to_bomblets > target.to_shell => {
            (target.to_bomblets, target.at, Shell::Bomblets)
        }
        _ => (target.to_shell, target.at, Shell::Explosive),
    });
    priced.filter(|(worth, ..)| *worth > least).max_by(|a, b| a.0.total_cmp(&b.0))
}

/// On guns that have just been heard, and that nobody is answering.
pub fn counter_battery(
    turn: &Turn,
    batteries: &[&BatteryView],
    battery: &BatteryView,
    given: &[Order],
) -> Option<Order> {
    let (setting, weapon) = (&turn.view.setting, &turn.view.setting.rules[battery.weapon]);
    let fresh = turn.view.located.iter().filter(|guns| {
        !guns.direct && weapon.kind != WeaponKind::Bomb && turn.view.tick.since(guns.heard) <= FRESH_FIX
    });
    let mut fit = fresh.filter(|guns| match guns.at {
        Some(at) => reaches(turn, battery, at) && !endangers_own(turn, at, 2.0 * DANGER_CLOSE.0),
        None => {
            weapon.range.0 >= setting.figures.counter_battery.off_map_range
                && battery.volleys_left > KEPT_BACK
        }
    });
    let answered = |guns: &LocatedGuns| {
        let on_them = |mission: &FireMission| {
            mission.off_map == Some(guns.id)
                || guns.at.is_some_and(|at| {
                    mission.off_map.is_none() && at.distance(mission.at.centre()) < guns.error
                })
        };
        batteries.iter().flat_map(|it| it.missions()).any(on_them)
            || given
                .iter()
                .any(|order| matches!(order, Order::CounterBattery { target, .. } if *target == guns.id))
    };
    let target = fit.find(|guns| !answered(guns))?.id;
    Some(Order::CounterBattery { battery: battery.battery, target, volleys: volleys(turn, battery).min(3) })
}

fn endangers_own(turn: &Turn, at: Point, metres: f32) -> bool {
    turn.view.units.iter().any(|unit| unit.status.is_alive() && unit.at.distance(at).0 < metres)
}

/// Whether shells there might drop a bridge that an attack needs.
fn endangers_bridge(turn: &Turn, at: Point) -> bool {
    let (map, nav) = (&turn.view.setting.map, &turn.view.nav);
    let attacks = turn.places.iter().any(|place| turn.holder(place) != Some(turn.side));
    let stands = |cell| {
        (map.terrain(cell) == Terrain::Bridge || nav.has_mark(cell, Mark::LaidBridge))
            && !nav.has_mark(cell, Mark::BridgeDown)
    };
    attacks && map.around(map.clamp(at).cell(), (0.8 * DANGER_CLOSE.cells()) as u16).any(stands)
}

fn targets(turn: &Turn, operations: &[Operation]) -> Vec<Target> {
    let halted: Vec<&Enemy> = turn
        .intel
        .enemies()
        .filter(|enemy| !enemy.moving && enemy.silhouette != Some(Silhouette::Helicopter))
        .collect();
    let going_in = || {
        operations
            .iter()
            .filter(|operation| {
                turn.doctrine.fire_plan
                    && (operation.is_going_in() || support::is_called_for(turn, operation))
            })
            .map(|operation| &operation.place)
    };
    let weigh = |aim: &&Enemy| {
        let under = || halted.iter().filter(|enemy| enemy.at.distance(aim.at) <= BEATEN);
        let at = centre_of_mass(under().map(|enemy| (enemy.at, enemy.strength)))?;
        let sure = |enemy: &Enemy| {
            if enemy.in_sight {
                1.0
            } else {
                0.7 / (1.0 + turn.view.tick.since(enemy.last_seen) as f32 / 900.0)
            }
        };
        let sum = |share: &dyn Fn(&Enemy) -> f32| {
            under().map(|enemy| enemy.strength * sure(enemy) * share(enemy)).sum::<f32>()
        };
        let soft = |enemy: &Enemy| match enemy.silhouette {
            Some(Silhouette::Tank) => 0.25,
            Some(Silhouette::Infantry) => 1.5,
            _ => 0.8,
        };
        let thin_roofed = |enemy: &Enemy| match enemy.silhouette {
            _ if turn.view.setting.map.figures(enemy.at.cell()).height > TURRET => 0.1,
            Some(Silhouette::Tank) => 0.3,
            Some(Silhouette::Infantry) => 0.7,
            _ => 2.0,
        };
        // Defenders who are about to be assaulted are worth pinning even if few are hit.
        let assaulted = going_in().any(|place| place.outside(at).0 < 700.0);
        let to_shell = sum(&soft) + if assaulted { 2.0 * sum(&|_| 1.0) } else { 0.0 };
        (!endangers_bridge(turn, at)).then(|| Target {
            at,
            to_shell,
            to_bomblets: sum(&thin_roofed),
            to_bomb: sum(&|_| 1.0),
            assaulted,
        })
    };
    let mut targets: Vec<Target> =
        halted.iter().step_by(halted.len().div_ceil(MOST_TARGETS).max(1)).filter_map(weigh).collect();
    // A position that is about to be assaulted is searched with fire, along its near edge.
    let hidden = 0.2 * turn.intel.unsighted() / turn.places.len().max(1) as f32;
    // A subordinate has been told that the enemy is there.
    let hidden = if turn.is_subordinate { hidden.max(2.0 * turn.weights().worth_shelling) } else { hidden };
    let is_his =
        |place: &&KeyTerrain| turn.holder(place).map_or(turn.is_subordinate, |side| side != turn.side);
    for place in going_in().filter(is_his) {
        let edge = [-place.front(), place.front().right(), -place.front().right()]
            .map(|way| step(place.centre(), way, 0.45 * place.radius.0));
        targets.extend(edge.into_iter().filter(|at| !endangers_bridge(turn, *at)).map(|at| Target {
            at,
            to_shell: hidden,
            to_bomblets: 0.0,
            to_bomb: 0.0,
            assaulted: true,
        }));
    }
    targets
}

/// In the path of a strong enemy who is driving at a place that the side holds.
fn before_the_attack(turn: &Turn, operation: &Operation) -> Option<Point> {
    let place = &operation.place;
    let coming =
        || turn.intel.near(place.centre(), Metres(3500.0)).filter(|enemy| enemy.moving && enemy.in_sight);
    let mass = centre_of_mass(coming().map(|enemy| (enemy.at, enemy.strength)))?;
    let at = step(mass, (place.centre() - mass).direction(), MINES_AHEAD);
    let strong = coming().map(|enemy| enemy.strength).sum::<f32>() > WORTH_MINING
        && turn.started_with(place) == Some(turn.side)
        && operation.stage == Stage::Holding;
    let mined =
        || turn.view.setting.map.around(at.cell(), 5).any(|cell| turn.view.nav.has_mark(cell, Mark::Mines));
    (strong
        && place.outside(mass).0 > 2.0 * MINES_AHEAD
        && !endangers_own(turn, at, 2.0 * DANGER_CLOSE.0)
        && !mined())
    .then_some(at)
}

/// Over the enemy at a place by night, unless the troops there see in the dark and the light would only help him.
fn needs_light(turn: &Turn, operation: &Operation) -> Option<Point> {
    let platoons = operation.platoons(turn);
    if turn.view.setting.conditions.daylight(turn.view.tick) >= 0.3
        || 2 * platoons.iter().filter(|platoon| turn.sight_range(platoon.lead) >= USEFUL_SIGHT).count()
            >= platoons.len()
    {
        return None;
    }
    let place = &operation.place;
    let seen = turn
        .intel
        .near(place.centre(), Metres(place.radius.0 + 1200.0))
        .filter(|enemy| turn.view.tick.since(enemy.last_seen) < 120);
    let at = centre_of_mass(seen.map(|enemy| (enemy.at, enemy.strength)))
        .or((operation.stage == Stage::Assault).then(|| place.centre()))?;
    let lit = |cloud: &Cloud| {
        cloud.kind == CloudKind::Flare
            && cloud.until.since(turn.view.tick) > 30
            && cloud.at.distance(at) < cloud.radius
    };
    (!turn.view.clouds.iter().any(lit)).then_some(at)
}
