//! Warns of scenarios that can be played, but hardly as their authors meant.

use std::collections::BTreeSet;

use nav::{Mark, Mobility, NavMap};
use terrain::{Cell, Metres, Terrain};

use super::problem_sink::{At, ProblemSink, each};
use super::{fire_plan, missions, timetable};
use crate::*;
use model::*;

/// How far from a closed cell a platoon is taken to start.
const NEARBY: u16 = 8;

pub fn review(report: &mut ProblemSink, file: &ScenarioFile, scenario: &Scenario, origins: &[usize]) {
    // Stand-ins for faulty values would raise false alarms.
    if report.has_errors() {
        return;
    }
    let ground = with_written_bridges(scenario);
    let platoon = |(id, formation): (FormationId, &Formation)| {
        if formation.units.is_empty() {
            return None;
        }
        let rules = &scenario.setting.rules;
        let (afoot, riding) =
            (rules.mobility_of(&formation.units), rules.mounted_mobility_of(&formation.units));
        let mobility = if formation.mounted { riding } else { afoot };
        let start = ground.nearest_passable(formation.at, mobility, NEARBY)?;
        Some(CheckedPlatoon {
            id,
            side: formation.side,
            start,
            mobility,
            afoot,
            riding,
            walks_up_to: scenario.setting.figures.drills.long_move,
        })
    };
    let platoons = scenario.formations.with_ids().filter_map(platoon).collect();
    let review = DesignCheck { scenario, ground: &ground, platoons };
    review.sides(report);
    review.formations(report, file, origins);
    for (id, origin) in scenario.formations.ids::<FormationId>().zip(origins) {
        for mission in scenario.missions.iter().filter(|mission| mission.formations[0] == id) {
            missions::review(report, &At::top("formation").then(*origin).then("mission"), scenario, mission);
        }
    }
    review.objectives(report);
    review.demolitions(report);
    timetable::review(report, scenario, &ground, origins);
    fire_plan::review(report, scenario);
    for (index, (at, trigger)) in each(&At::top("trigger"), &scenario.triggers).enumerate() {
        let circle = review.waits_for_itself(index).then(|| ("after", "it waits for itself".to_owned()));
        let barred = trigger.after.is_some_and(|(first, _)| trigger.unless == Some(first));
        let circle =
            circle.or_else(|| barred.then(|| ("unless", "`after` names the same trigger".to_owned())));
        let leads = |other: &Trigger| {
            other.unless == Some(index as u16)
                || other.after.is_some_and(|(first, _)| usize::from(first) == index)
        };
        if let Some((key, reason)) = circle.or_else(|| review.never(&trigger.when)) {
            report.warn(&at.then(key), format!("the trigger `{}` can never fire", trigger.id), reason);
        } else if trigger.effects.is_empty() && !scenario.triggers.iter().any(leads) {
            let help = "give it a `message`, `reinforce`, `orders`, `mission`, `go`, `fire_mission`, `release`, `score` or `end`";
            report.warn(&at, format!("the trigger `{}` does nothing", trigger.id), help);
        }
        let released = trigger.effects.iter().filter_map(|effect| match effect {
            Effect::Release(id) => Some(*id),
            _ => None,
        });
        for (number, id) in released.enumerate() {
            if !review
                .platoons_of(id)
                .any(|platoon| scenario.formations[platoon.id].scripted || review.gets_a_mission(platoon.id))
            {
                let cause = format!("`{}` is not `scripted`", scenario.formations[id].id);
                report.warn(
                    &at.then("release").then(number),
                    cause,
                    "its side's AI commands it from the start",
                );
            }
        }
        for effect in &trigger.effects {
            if let Effect::Order { order: Order::Mission(mission), .. } = effect {
                missions::review(report, &at.then("mission"), scenario, mission);
            }
            if let Effect::Order { order: Order::Move { who: Recipient::Formation(id), waypoints }, .. } =
                effect
            {
                review.orders(report, &at.then("orders"), *id, waypoints);
                let formation = &scenario.formations[*id];
                if matches!((&trigger.when, formation.arrival), (Condition::Time(now), Arrival::At(due)) if *now < due)
                {
                    let cause =
                        format!("`{}` has not arrived when the trigger `{}` fires", formation.id, trigger.id);
                    report.warn(&at.then("formation"), cause, "put these `orders` in its own entry");
                }
            }
        }
    }
}

/// The terrain, with every bridge that a written order can lay.
fn with_written_bridges(scenario: &Scenario) -> NavMap {
    let (setting, mut bridged) = (&scenario.setting, NavMap::new(scenario.setting.nav_grid().clone()));
    let mut ditched = bridged.clone();
    let ditches = scenario.obstacles.iter().filter(|obstacle| obstacle.kind == ObstacleKind::Ditch);
    ditches.flat_map(Obstacle::cells).for_each(|cell| ditched.set_mark(cell, Mark::Ditch, true));
    let triggered =
        scenario.triggers.iter().flat_map(|trigger| &trigger.effects).filter_map(|effect| match effect {
            Effect::Order { order: Order::Move { waypoints, .. }, .. } => Some(waypoints),
            _ => None,
        });
    let waypoints = scenario.formations.iter().map(|formation| &formation.orders).chain(triggered).flatten();
    let layer = scenario.units().iter().map(|(_, kind)| &setting.rules[*kind]).max_by_key(|kind| kind.span);
    for (gap, layer) in
        waypoints.filter(|waypoint| waypoint.task == Task::LayBridge).filter_map(|it| Some(it.to).zip(layer))
    {
        let ways = Crossing::all(&ditched, gap, layer.span, layer.mobility());
        match ways.into_iter().min_by_key(|way| way.deck.len()) {
            Some(way) => way.lay_on(&mut bridged),
            // It may have been dropped by then.
            None => bridged.set_bridges(&[gap], setting.map.terrain(gap) == Terrain::Bridge),
        }
    }
    bridged
}

#[derive(Clone, Copy)]
struct CheckedPlatoon {
    id: FormationId,

    side: SideId,
    start: Cell,
    mobility: Mobility,
    /// With its squads out of their carriers, and in them.
    afoot: Mobility,
    riding: Mobility,
    /// The metres beyond which its squads mount without being told.
    walks_up_to: f32,
}

struct DesignCheck<'a> {
    scenario: &'a Scenario,
    ground: &'a NavMap,
    platoons: Vec<CheckedPlatoon>,
}

impl DesignCheck<'_> {
    fn sides(&self, report: &mut ProblemSink) {
        for side in SideId::BOTH.into_iter().filter(|side| self.units_of(*side) == 0) {
            let cause = format!("the side `{}` has no units", self.scenario.setting.sides[side].id);
            report.warn(&At::top("side").then(side as usize), cause, "a battle would end at once");
        }
    }

    fn formations(&self, report: &mut ProblemSink, file: &ScenarioFile, origins: &[usize]) {
        let setting = &self.scenario.setting;
        let companies: BTreeSet<_> =
            self.scenario.formations.iter().filter_map(|platoon| platoon.parent).collect();
        for ((id, formation), &origin) in self.scenario.formations.with_ids().zip(origins) {
            let (at, name) = (At::top("formation").then(origin), &formation.id);
            let first = formation.units.first().map(|unit| &setting.rules[*unit]);
            if let Some(unit) = first.filter(|unit| !self.ground.passable(formation.at, unit.mobility())) {
                let terrain = &setting.map.figures(formation.at).name;
                let cause = format!("`{name}` starts in {terrain}, where its {} cannot go", unit.name);
                report.warn(&at.then("at"), cause, "it will be put on the nearest ground that it can use");
            }
            if first.is_none() && !companies.contains(&id) {
                report.warn(
                    &at,
                    format!("the company `{name}` has no platoons"),
                    "name it as their `parent`",
                );
            }
            let has_own_time =
                same_id(&file.formations[origin].id, name) && file.formations[origin].arrive_minute.is_some();
            if has_own_time && matches!(formation.arrival, Arrival::At(tick) if tick >= setting.end()) {
                report.warn(&at.then("arrive_minute"), format!("`{name}` never arrives"), self.ends());
            }
            self.orders(report, &at.then("orders"), id, &formation.orders);
        }
    }

    fn orders(&self, report: &mut ProblemSink, at: &At, id: FormationId, waypoints: &[Waypoint]) {
        let formation = &self.scenario.formations[id];
        let mut marchers: Vec<CheckedPlatoon> = self.platoons_of(id).copied().collect();
        let mut ground = self.ground.clone();
        for (at, waypoint) in each(at, waypoints) {
            if let Some((lacks, help)) = self.lacks(id, waypoint.task) {
                report.warn(&at.then("task"), format!("`{}` has no {lacks}", formation.id), help);
                return;
            }
            if waypoint.task == Task::LayBridge && !self.ground.has_mark(waypoint.to, Mark::LaidBridge) {
                let help = "put the waypoint on water or a ditch that is narrow enough along a row or a column, with firm banks";
                report.warn(
                    &at.then("to"),
                    format!("`{}` cannot bridge {}", formation.id, waypoint.to),
                    help,
                );
                return;
            }
            let lands = marchers.iter().any(|platoon| {
                platoon.riding.class == terrain::Class::Air && self.lacks(platoon.id, Task::PickUp).is_none()
            });
            if lands && waypoint.lands() && landing_zone(&ground, waypoint.to).is_none() {
                let help = format!("helicopters need open ground within {LANDING_MOVED} of the waypoint");
                report.warn(
                    &at.then("to"),
                    format!("`{}` cannot land at {}", formation.id, waypoint.to),
                    help,
                );
                return;
            }
            let cut_off = marchers
                .iter_mut()
                .filter_map(|platoon| Self::march(&ground, platoon, waypoint).is_none().then_some(()))
                .count();
            if cut_off > 0 {
                let cause = format!("`{}` cannot reach {}", formation.id, waypoint.to);
                report.warn(&at.then("to"), cause, "move the waypoint, or add a bridge or ford");
            }
            if let Some(bridge) =
                bridge_meant(&ground, waypoint.to).filter(|_| waypoint.task == Task::Demolish)
            {
                span(&self.scenario.setting.map, bridge)
                    .into_iter()
                    .for_each(|cell| ground.set_mark(cell, Mark::BridgeDown, true));
            }
        }
    }

    /// Moves a platoon to the waypoint, if the battle would find it a way there.
    fn march(ground: &NavMap, platoon: &mut CheckedPlatoon, waypoint: &Waypoint) -> Option<()> {
        let is_long = platoon.start.distance(waypoint.to).0 > platoon.walks_up_to;
        if waypoint.task == Task::Mount || is_long && !waypoint.walk {
            platoon.mobility = platoon.riding;
        }
        let from = ground.start_for(platoon.start, platoon.mobility);
        platoon.start = match waypoint.task {
            Task::Demolish => bridgehead(ground, from, bridge_meant(ground, waypoint.to)?, platoon.mobility)?,
            Task::Rearm => from,
            _ => ground.goal_for(from, waypoint.to, platoon.mobility)?,
        };
        if waypoint.task == Task::Dismount {
            platoon.walks_up_to = f32::INFINITY;
        }
        if waypoint.task.dismounts() {
            platoon.mobility = platoon.afoot;
        }
        Some(())
    }

    fn platoons_of(&self, id: FormationId) -> impl Iterator<Item = &CheckedPlatoon> {
        self.platoons
            .iter()
            .filter(move |platoon| self.scenario.chain_of_command(platoon.id).any(|above| above == id))
    }

    fn gets_a_mission(&self, platoon: FormationId) -> bool {
        let triggered =
            self.scenario.triggers.iter().flat_map(|trigger| &trigger.effects).filter_map(|effect| {
                match effect {
                    Effect::Order { order: Order::Mission(mission), .. } => Some(mission),
                    _ => None,
                }
            });
        let mut named =
            self.scenario.missions.iter().chain(triggered).flat_map(|mission| &mission.formations);
        named.any(|formation| self.scenario.chain_of_command(platoon).any(|above| above == *formation))
    }

    /// What a formation lacks for a task, and why it needs that.
    fn lacks(&self, id: FormationId, task: Task) -> Option<(&'static str, &'static str)> {
        let (formations, rules) = (&self.scenario.formations, &self.scenario.setting.rules);
        let has = |wanted: fn(&UnitType) -> bool| {
            self.platoons_of(id)
                .flat_map(|platoon| &formations[platoon.id].units)
                .any(|unit| wanted(&rules[*unit]))
        };
        let mut friends =
            formations.iter().filter(|it| it.side == formations[id].side).flat_map(|it| &it.units);
        match task {
            Task::Demolish if !has(|kind| kind.role == Role::Engineer) => {
                Some(("engineers", "only they can drop a bridge"))
            }
            Task::LayBridge if !has(|kind| kind.span > 0) => {
                Some(("bridge layer", "add one, such as `avlb`"))
            }
            Task::LayMines if !has(|kind| kind.mines > 0) => {
                Some(("mines", "add engineers or a `minelayer`"))
            }
            Task::PickUp if !has(|kind| kind.seats > 0) => {
                Some(("seats", "only carriers can pick squads up"))
            }
            Task::Rearm if !friends.any(|unit| rules[*unit].supply > 0) => {
                Some(("supply vehicle on its side", "add one, such as `supply-truck`"))
            }
            _ => None,
        }
    }

    fn demolitions(&self, report: &mut ProblemSink) {
        let scenario = self.scenario;
        for (at, demolition) in each(&At::top("demolition"), &scenario.demolitions) {
            let Some(party) = demolition.party else { continue };
            let range = Metres(scenario.setting.figures.engineers.firing_range);
            let may_fire = |platoon: &CheckedPlatoon| {
                let goals =
                    scenario.chain_of_command(platoon.id).flat_map(|id| &scenario.formations[id].orders);
                goals
                    .map(|waypoint| waypoint.to)
                    .chain([platoon.start])
                    .any(|cell| cell.distance(demolition.at) <= range)
            };
            if !self.platoons_of(party).any(may_fire) {
                report.warn(
                    &at.then("party"),
                    "the firing party is too far from its bridge",
                    format!("it must be within {} m", range.0),
                );
            }
        }
    }

    /// Whether a trigger follows, however far back, from itself.
    fn waits_for_itself(&self, index: usize) -> bool {
        let triggers = &self.scenario.triggers;
        let before = |index: &usize| triggers[*index].after.map(|(first, _)| usize::from(first));
        std::iter::successors(before(&index), before).take(triggers.len()).any(|other| other == index)
    }

    fn objectives(&self, report: &mut ProblemSink) {
        let setting = &self.scenario.setting;
        for (at, objective) in each(&At::top("objective"), &setting.objectives) {
            let square = || setting.map.around(objective.at, objective.radius.cells() as u16);
            let inside = || square().filter(|cell| cell.distance(objective.at) <= objective.radius);
            let leaves_at_once = |platoon: &&CheckedPlatoon| {
                objective.exit_for == Some(platoon.side)
                    && platoon.start.distance(objective.at) <= objective.radius
            };
            if let Some(platoon) = self.platoons.iter().find(leaves_at_once) {
                let cause = format!(
                    "`{}` starts inside the exit `{}`",
                    self.scenario.formations[platoon.id].id, objective.id
                );
                report.warn(&at.then("at"), cause, "it will leave the map at once");
            }
            let wants =
                |side: SideId| objective.is_known_to(side) && objective.exit_for != Some(side.enemy());
            for side in SideId::BOTH.into_iter().filter(|side| self.units_of(*side) > 0 && wants(*side)) {
                if !self.side_reaches(side, objective.exit_for.is_none(), inside) {
                    let cause =
                        format!("`{}` cannot reach the objective `{}`", setting.sides[side].id, objective.id);
                    report.warn(&at.then("at"), cause, "move it, or add a bridge or ford");
                }
            }
        }
    }

    /// The key that keeps a condition from ever holding, and why.
    fn never(&self, condition: &Condition) -> Option<(&'static str, String)> {
        let name = |side: SideId| &self.scenario.setting.sides[side].id;
        match *condition {
            Condition::Time(tick) if tick > self.scenario.setting.end() => Some(("minute", self.ends())),
            Condition::Losses { side, units } if units as usize > self.units_of(side) => {
                Some(("losses", format!("`{}` has only {} units", name(side), self.units_of(side))))
            }
            Condition::Entered { side, area } if !self.side_reaches(side, false, || area.cells()) => {
                Some(("from", format!("no unit of `{}` can reach the area", name(side))))
            }
            Condition::All(ref all) => all.iter().find_map(|one| self.never(one)),
            Condition::Any(ref any) => {
                any.iter().map(|one| self.never(one)).reduce(|first, next| next.and(first))?
            }
            Condition::Exited { side, .. }
                if self.scenario.setting.objectives.iter().all(|it| it.exit_for != Some(side)) =>
            {
                Some(("side", format!("`{}` has no exit", name(side))))
            }
            Condition::Exited { side, units } if units as usize > self.units_of(side) => {
                Some(("units", format!("`{}` has only {} units", name(side), self.units_of(side))))
            }
            Condition::Taken { objective, .. } | Condition::Holds { objective, .. }
                if self.scenario.setting.objective(objective)?.exit_for.is_some() =>
            {
                Some(("objective", "nobody holds an exit".to_owned()))
            }
            Condition::Taken { side, objective } => {
                let objective = self.scenario.setting.objective(objective)?;
                let near = || self.scenario.setting.map.around(objective.at, objective.radius.cells() as u16);
                let reason = format!("no unit of `{}` can reach the objective", name(side));
                (!self.side_reaches(side, true, near)).then_some(("objective", reason))
            }
            Condition::Contact { side } if self.units_of(side).min(self.units_of(side.enemy())) == 0 => {
                Some(("side", "both sides need units".to_owned()))
            }
            _ => None,
        }
    }

    fn side_reaches<I: Iterator<Item = Cell>>(
        &self,
        side: SideId,
        on_ground: bool,
        cells: impl Fn() -> I,
    ) -> bool {
        let flies = |platoon: &CheckedPlatoon| platoon.mobility.class == terrain::Class::Air;
        let mut tried: Vec<&CheckedPlatoon> = Vec::new();
        for platoon in
            self.platoons.iter().filter(|platoon| platoon.side == side && !(on_ground && flies(platoon)))
        {
            // Platoons of one kind on one piece of land all give the same answer.
            let alike = |other: &&CheckedPlatoon| {
                other.mobility == platoon.mobility && self.reaches(other, [platoon.start].into_iter())
            };
            if !tried.iter().any(alike) {
                if self.reaches(platoon, cells()) {
                    return true;
                }
                tried.push(platoon);
            }
        }
        false
    }

    fn reaches(&self, platoon: &CheckedPlatoon, mut cells: impl Iterator<Item = Cell>) -> bool {
        cells.any(|cell| self.ground.connected(platoon.start, cell, platoon.mobility))
    }

    fn units_of(&self, side: SideId) -> usize {
        self.scenario
            .formations
            .iter()
            .filter(|platoon| platoon.side == side)
            .map(|platoon| platoon.units.len())
            .sum()
    }

    fn ends(&self) -> String {
        format!("the battle ends at minute {}", self.scenario.setting.minutes)
    }
}
