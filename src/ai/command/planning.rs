//! Which operations there are and who is in each, and when that is thought out again.

use std::sync::Arc;

use model::plan::{MissionTask, Plan, Stage};
use model::{FormationId, SideId, SideView, Tick};
use serde::{Deserialize, Serialize};
use terrain::{Cell, Metres, Point};

use super::{offensive, rearguard, reasons, tasking, wargame};
use crate::estimate::force::{Platoon, strength};
use crate::estimate::turn::Turn;
use crate::ground::survey::{KeyTerrain, MapStudy, enemy_start};
use crate::missions::operation::{OUTSKIRTS, Operation};

/// However surprising the news, a plan is given this long to get going.
const SHORTEST_PLAN_SECONDS: u32 = 60;
/// However busy the troops are, it is looked at again after this long.
const LONGEST_WAIT_SECONDS: u32 = 480;
/// Sightings or losses that prove a plan wrong, as shares of the side's strength.
const SURPRISE: f32 = 0.25;
const SETBACK: f32 = 0.12;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Planner {
    seed: u64,
    survey: Option<Arc<MapStudy>>,
    premises: Option<Premises>,
    /// How many places it has searched, in a battle with no objectives.
    searched: u16,
    /// The places that are better watched than attacked.
    contained: Vec<Cell>,
    /// While it has one, the courses are not weighed again.
    set_piece: Option<SetPiece>,
}

/// A battle that has one sound plan, which is spoilt by second thoughts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum SetPiece {
    Offensive,
    Rearguard,
}

/// What was so when the plan was made.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Premises {
    made: Tick,
    own: f32,
    /// For each place, its holder and the enemy strength sighted near it.
    places: Vec<(Option<SideId>, f32)>,
}

impl Premises {
    fn now(turn: &Turn, survey: &MapStudy, fighters: &[&Platoon]) -> Premises {
        let places =
            survey.places.iter().map(|place| (turn.holder(place), turn.enemy_at(place, Metres(1200.0))));
        Premises { made: turn.view.tick, own: strength(fighters.iter().copied()), places: places.collect() }
    }

    /// Why the plan should be made again, if it should.
    fn overtaken_by(&self, now: &Premises, lifetime: u32) -> Option<&'static str> {
        let mut places = self.places.iter().zip(&now.places);
        if now.made.since(self.made) < SHORTEST_PLAN_SECONDS {
            None
        } else if places.clone().any(|(then, now)| then.0 != now.0) {
            Some("an objective has changed hands")
        } else if now.own < (1.0 - SETBACK) * self.own {
            Some("losses are heavy")
        } else if places.any(|(then, now)| (now.1 - then.1).abs() > SURPRISE * self.own) {
            Some("the enemy is not where he was expected")
        } else {
            (now.made.since(self.made) >= lifetime).then_some("it was time to look again")
        }
    }
}

impl Planner {
    pub fn new(seed: u64) -> Planner {
        Planner { seed, survey: None, premises: None, searched: 0, contained: Vec::new(), set_piece: None }
    }

    /// Made on first use. A battle with no objectives has none.
    pub fn survey(&mut self, view: &SideView) -> Option<Arc<MapStudy>> {
        let study = || Arc::new(MapStudy::new(view));
        (!view.setting.objectives.is_empty()).then(|| self.survey.get_or_insert_with(study).clone())
    }

    /// Shares the fighting platoons among the objectives afresh, if there is cause.
    pub fn review(&mut self, turn: &Turn, operations: &mut Vec<Operation>, plan: &mut Plan) {
        let fighters = turn.fighters();
        let ids: Vec<FormationId> = fighters.iter().map(|platoon| platoon.id).collect();
        for operation in operations.iter_mut() {
            operation.set_members(
                operation.members.iter().copied().filter(|id| ids.binary_search(id).is_ok()).collect(),
            );
        }
        match self.survey.clone() {
            None => self.hunt(turn, operations, &fighters),
            Some(_) if fighters.is_empty() => {}
            Some(survey) => self.share_out(turn, &survey, operations, &fighters, plan),
        }
        operations.retain(|operation| !operation.members.is_empty());
        // A rearguard does not leave its positions to win ground back.
        for operation in operations.iter_mut().filter(|it| {
            self.set_piece != Some(SetPiece::Rearguard) || it.mission.task != MissionTask::Defend
        }) {
            tasking::review(turn, operation, self.contained.contains(&operation.place.at));
        }
    }

    fn share_out(
        &mut self,
        turn: &Turn,
        survey: &MapStudy,
        operations: &mut Vec<Operation>,
        fighters: &[&Platoon],
        plan: &mut Plan,
    ) {
        let now = Premises::now(turn, survey, fighters);
        if rearguard::fall_back(turn, operations) {
            self.premises = Some(now);
            return;
        }
        if self.premises.is_none() {
            let is_large = fighters.len() > offensive::ONE_THRUST;
            self.set_piece = rearguard::is_wanted(turn)
                .then_some(SetPiece::Rearguard)
                .or(is_large.then_some(SetPiece::Offensive));
        }
        let reason = match self.set_piece {
            Some(SetPiece::Offensive) if offensive::conduct(turn, operations, fighters) => {
                Some("It breaks in where the ways are best, and rolls the line up from there.")
            }
            Some(SetPiece::Rearguard) if rearguard::conduct(turn, operations, fighters) => {
                Some("It fights as far forward as it can, and gives ground only when it must.")
            }
            _ => None,
        };
        if let Some(reason) = reason {
            (self.premises, plan.reasons) = (Some(now), vec![reason.into()]);
            return;
        }
        self.set_piece = None;
        // An attack that has been launched is seen through, and whoever turns up joins it.
        let total = strength(fighters.iter().copied());
        let launched = |operation: &&mut Operation| {
            (operation.stage == Stage::FormingUp || operation.is_going_in())
                && turn.started_with(&operation.place) == Some(turn.side.enemy())
                && strength(operation.platoons(turn)) > 0.6 * total
        };
        let free: Vec<FormationId> = fighters
            .iter()
            .map(|platoon| platoon.id)
            .filter(|id| !operations.iter().any(|operation| operation.members.contains(id)))
            .collect();
        if let Some(main) =
            operations.iter_mut().find(launched).filter(|main| turn.holder(&main.place) != Some(turn.side))
        {
            main.members.extend(free);
            self.contained.retain(|at| *at != main.place.at);
            return;
        }
        let assigned: usize = operations.iter().map(|operation| operation.members.len()).sum();
        let occasion = match &self.premises {
            None => Some("the battle begins"),
            Some(_) if assigned < fighters.len() => Some("fresh platoons have joined"),
            // Nobody can be moved in the middle of a firefight, and its outcome will change the picture.
            Some(premises)
                if turn.view.tick.since(premises.made) < LONGEST_WAIT_SECONDS
                    && in_the_thick(turn, operations, fighters) =>
            {
                None
            }
            Some(premises) => premises.overtaken_by(&now, turn.doctrine.plan_seconds),
        };
        let Some(occasion) = occasion else { return };
        self.premises = Some(now);
        let decision = wargame::decide(turn, survey, operations, fighters, self.seed);
        plan.made = turn.view.tick;
        plan.courses = reasons::courses(survey, &decision);
        plan.reasons = reasons::reasons(turn, survey, &decision, occasion);

        let mut earlier = std::mem::take(operations);
        self.contained = decision.contained.iter().map(|index| survey.places[*index].at).collect();
        for (place, members) in survey.places.iter().zip(decision.groups) {
            let under_way = earlier.iter().position(|operation| operation.place.objective == place.objective);
            let mut operation = under_way.map_or_else(
                || tasking::begin(turn, MissionTask::Support, place.clone()),
                |index| earlier.remove(index),
            );
            operation.set_members(members);
            operations.push(operation);
        }
    }

    /// With no objectives losses decide, so everyone goes for the enemy, or looks for him.
    fn hunt(&mut self, turn: &Turn, operations: &mut Vec<Operation>, fighters: &[&Platoon]) {
        const PATIENCE_SECONDS: u32 = 600;
        let Some(own) = Point::mean(fighters.iter().map(|platoon| platoon.at)) else { return };
        let nearest = turn.intel.enemies().map(|enemy| enemy.at).min_by_key(|at| at.distance(own).0 as u32);
        let goes_on = operations.first().is_some_and(|operation| {
            let searched = turn.holder(&operation.place).is_some()
                || turn.view.tick.since(operation.since) > PATIENCE_SECONDS;
            turn.enemy_at(&operation.place, OUTSKIRTS) > 0.0 || (nearest.is_none() && !searched)
        });
        if !goes_on {
            let at = nearest
                .map_or_else(|| self.next_to_search(turn), |at| turn.view.setting.map.clamp(at).cell());
            let mut operation = tasking::begin(turn, MissionTask::Support, KeyTerrain::around(turn.view, at));
            // Nobody is known to be there, so there is nothing to lie in wait for.
            if nearest.is_none() {
                operation.retask(MissionTask::Attack);
            }
            *operations = vec![operation];
        }
        operations[0].set_members(fighters.iter().map(|platoon| platoon.id).collect());
    }

    /// The middle of the map, where the enemy should have started, and then round the quarters.
    fn next_to_search(&mut self, turn: &Turn) -> Cell {
        let map = &turn.view.setting.map;
        let quarters = |x: u16, y: u16| Cell::new(map.width() * x / 4, map.height() * y / 4);
        self.searched = self.searched.wrapping_add(1);
        match self.searched {
            1 => quarters(2, 2),
            2 => enemy_start(turn.view, quarters(2, 2)).cell(),
            later => [quarters(1, 1), quarters(3, 1), quarters(3, 3), quarters(1, 3)][usize::from(later % 4)],
        }
    }
}

/// Whether much of the force is firing, or is lying in wait for an enemy who is not yet overdue.
fn in_the_thick(turn: &Turn, operations: &[Operation], fighters: &[&Platoon]) -> bool {
    let firing = strength(fighters.iter().copied().filter(|platoon| platoon.firing));
    let waiting = |operation: &Operation| {
        operation.stage == Stage::Covering && turn.view.tick.0 as f32 <= operation.place.enemy_seconds
    };
    firing > 0.15 * strength(fighters.iter().copied()) || operations.iter().any(waiting)
}
