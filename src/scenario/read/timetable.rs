//! Warns of written orders that cannot keep their times, or will have no view of what they watch.

use model::march::{FiringPlaces, Marcher, Marchers, Planner, can_fire_directly, has_view, seating};
use model::{ForceId, FormationId, Order, Recipient, Tick, TypeId, UnitId, Waypoint};
use nav::NavMap;

use super::problem_sink::{At, ProblemSink, each};
use crate::{Arrival, Condition, Effect, Scenario};

/// The most chains that are planned, since each takes a search for every leg.
const MOST_PLANNED: usize = 200;
/// Seconds by which a march may be late without a warning.
const GRACE: u32 = 30;

pub fn review(report: &mut ProblemSink, scenario: &Scenario, ground: &NavMap, origins: &[usize]) {
    let own = scenario.formations.with_ids().zip(origins).map(
        |((id, formation), origin): ((FormationId, _), _)| {
            let starts = match formation.arrival {
                Arrival::Start => Some(Tick(0)),
                Arrival::At(tick) => Some(tick),
                Arrival::Trigger => None,
            };
            (At::top("formation").then(*origin), id, &formation.orders, starts.filter(|_| !formation.patrol))
        },
    );
    let triggers = At::top("trigger");
    let triggered = each(&triggers, &scenario.triggers).flat_map(|(at, trigger)| {
        trigger.effects.iter().filter_map(move |effect| {
            let Effect::Order { order: Order::Move { who: Recipient::Formation(id), waypoints }, .. } =
                effect
            else {
                return None;
            };
            // Only one that has had no orders is sure to be where it started.
            let is_there =
                scenario.chain_of_command(*id).all(|above| scenario.formations[above].orders.is_empty());
            let starts =
                if let Condition::Time(tick) = trigger.when { is_there.then_some(tick) } else { None };
            Some((at.clone(), *id, waypoints, starts))
        })
    });
    let is_checked = |waypoint: &Waypoint| waypoint.arrive.is_some() || waypoint.watch.is_some();
    let chains = own.chain(triggered).filter(|(_, _, waypoints, _)| waypoints.iter().any(is_checked));
    for (at, id, waypoints, starts) in chains.take(MOST_PLANNED) {
        let (marchers, name) = (marchers(scenario, id), &scenario.formations[id].id);
        let kinds = Vec::from_iter(marchers.units.iter().map(|unit| unit.kind));
        let planner = Planner {
            setting: scenario.setting.clone(),
            nav: ground.clone(),
            danger: None,
            starts_in: 0.0,
            to_the_end: true,
        };
        let times = starts
            .map(|starts| planner.plan(marchers, waypoints).arrivals(starts, waypoints))
            .unwrap_or_default();
        for (leg, (at, waypoint)) in each(&at.then("orders"), waypoints).enumerate() {
            let at_time = at.then("arrive_minute");
            match (waypoint.arrive, times.get(leg)) {
                (Some(wanted), _) if wanted > scenario.setting.end() => {
                    let help = format!("the battle ends at minute {}", scenario.setting.minutes);
                    report.warn(&at_time, format!("`{name}` never gets to {}", waypoint.to), help);
                }
                (Some(wanted), Some(time)) if *time > wanted + GRACE => {
                    let cause = format!(
                        "`{name}` cannot be at {} before minute {}",
                        waypoint.to,
                        time.0.div_ceil(60)
                    );
                    report.warn(&at_time, cause, "give it longer, or start it nearer");
                }
                _ => {}
            }
            if let Some(watch) = waypoint
                .watch
                .filter(|_| waypoint.takes_position() && !finds_view(scenario, ground, &kinds, waypoint))
            {
                let cause = format!("no ground near {} gives `{name}` a view of {watch}", waypoint.to);
                report.warn(&at.then("watch"), cause, "move the waypoint, or what it watches");
            }
        }
    }
}

fn finds_view(scenario: &Scenario, ground: &NavMap, kinds: &[TypeId], waypoint: &Waypoint) -> bool {
    let (setting, near, Some(watch)) = (&*scenario.setting, waypoint.to.centre(), waypoint.watch) else {
        return true;
    };
    let mut places =
        FiringPlaces::new(setting, ground, near, FiringPlaces::radius(setting, kinds.len()), watch);
    let mut armed =
        kinds.iter().filter(|kind| can_fire_directly(&setting.rules, &setting.rules[**kind])).peekable();
    let mut sees = |kind: &TypeId| {
        let best = places.best(*kind, near, Default::default(), &[]);
        best.is_some_and(|place| has_view(setting, &setting.rules[*kind], place.cell(), watch))
    };
    armed.peek().is_none() || armed.any(&mut sees)
}

/// A formation as it is written, with each platoon on its own cell.
fn marchers(scenario: &Scenario, formation: FormationId) -> Marchers {
    let (rules, side, mut units) = (&scenario.setting.rules, formation.side(), Vec::new());
    let is_under = |id: &FormationId| scenario.chain_of_command(*id).any(|above| above == formation);
    for platoon in scenario.formations.ids().filter(is_under) {
        let (written, first) = (&scenario.formations[platoon], units.len());
        units.extend(written.units.iter().zip(first..).map(|(kind, number)| Marcher {
            id: UnitId::new(side, number),
            platoon,
            kind: *kind,
            at: written.at.centre(),
            aboard: None,
            men: rules[*kind].men,
            stands: true,
            stocked: true,
            lacking: 0.0,
        }));
        for (squad, carrier) in seating(rules, &units[first..]).into_iter().filter(|_| written.mounted) {
            units
                .iter_mut()
                .filter(|unit| unit.id == squad.id)
                .for_each(|unit| unit.aboard = Some(carrier.id));
        }
    }
    let procedures = scenario.formations[formation].procedures;
    Marchers {
        side,
        units,
        friends: Vec::new(),
        procedures,
        told_to_walk: false,
        go_as_they_are: false,
        under_fire: false,
        from: None,
    }
}
