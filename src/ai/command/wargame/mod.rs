//! Choosing a course of action by playing the battle forward on a coarse model.

mod courses;
mod minimax;
mod state;
#[cfg(test)]
mod tests;

use model::FormationId;
use model::plan::Stage;
use terrain::Metres;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::offensive::ONE_THRUST;
use crate::doctrine::{MAX_LOOK_AHEAD, Weights};
use crate::estimate::danger::PLATOON;
use crate::estimate::force::{Platoon, centre_of_mass, fighting_worth, strength};
use crate::estimate::turn::{Turn, kilometres};
use crate::ground::survey::{ENEMY_SPEED, KeyTerrain, MAX_PLACES, MapStudy};
use crate::missions::axis;
use crate::missions::operation::Operation;
use state::{CoarseMap, State, THEM, Team, US};

pub use courses::Scheme;

/// About how many teams the side's platoons are merged into, which bounds the cost of a look-ahead.
const TEAMS: f32 = 8.0;
/// The share of the hazard on the straight way to an objective that it expects to pay.
const CROSSFIRE: f32 = 0.1;
/// The points that a kilometre of the best way to a prepared position counts against attacking there.
const WAY_IN: f32 = 160.0;
/// The same for a kilometre to the next position once it is among them, since it would pass others on the way.
const PASSING_BY: f32 = 800.0;
/// How many times more it cares for ground, and less for losses, while it is behind.
const URGENCY: f32 = 2.3;
/// The furthest that it looks ahead.
const HORIZON_SECONDS: f32 = 2400.0;
/// A force this near a place's edge is taken to be in action there.
const IN_ACTION: Metres = Metres(700.0);

pub struct Decision {
    /// The platoons for each of the survey's places.
    pub groups: Vec<Vec<FormationId>>,
    /// Each course with its value, the chosen one first.
    pub weighed: Vec<(Scheme, f32)>,
    /// The enemy strength that it expects at each place.
    pub expected: Vec<f32>,
    /// The places that are better watched than attacked.
    pub contained: Vec<usize>,
}

/// `seed` varies its misjudgements from battle to battle.
pub fn decide(
    turn: &Turn,
    survey: &MapStudy,
    operations: &[Operation],
    fighters: &[&Platoon],
    seed: u64,
) -> Decision {
    let depth = turn.doctrine.look_ahead.min(MAX_LOOK_AHEAD);
    let period = (turn.seconds_left() as f32).min(HORIZON_SECONDS) / depth.div_ceil(2).max(1) as f32;
    let weights = temper(turn, !operations.is_empty());
    let (members, own): (Vec<_>, Vec<_>) = own_teams(turn, survey, operations, fighters).into_iter().unzip();
    // Objectives lie within range of each other, so a weakly held one may still be dear to get to.
    let toll = |team: &Team, place| CROSSFIRE * PLATOON * turn.hazard_of_entering(team.at, place);
    let tolls = own.iter().map(|team| survey.places.iter().map(|place| toll(team, place)).collect());
    let force = turn.view.units.iter().map(|unit| fighting_worth(&turn.view.setting.rules[unit.kind])).sum();
    let board = CoarseMap {
        survey,
        weights: &weights,
        period,
        lead: turn.lead_in_losses(),
        force,
        tolls: tolls.collect(),
    };
    let mut holders = [None; MAX_PLACES];
    for (holder, place) in holders.iter_mut().zip(&survey.places) {
        *holder = turn.holder(place).map(|side| if side == turn.side { US } else { THEM });
    }
    let state =
        State { board: &board, teams: [own, enemy_teams(turn, survey)], holders, lost: [0.0; 2], mover: US };

    let weighed = match depth {
        0 => vec![(if operations.is_empty() { Scheme::BroadFront } else { Scheme::CarryOn }, 0.0)],
        _ => weigh(turn, &state, depth, !operations.is_empty(), seed),
    };
    let mut groups = vec![Vec::new(); survey.places.len()];
    let goals = weighed[0].0.goals(&state);
    for (members, goal) in members.into_iter().zip(&goals) {
        groups[*goal].extend(members);
    }
    let expected = state::strengths(&state.teams[THEM])[..survey.places.len()].to_vec();
    let going_in = |place: &KeyTerrain| {
        let mut there = operations.iter().filter(|operation| operation.place.at == place.at);
        there.any(|operation| operation.is_going_in())
    };
    let optional = |place: &usize| holders[*place] != Some(US) && !going_in(&survey.places[*place]);
    let contained = match depth > 0 && !operations.is_empty() {
        true => {
            better_contained(state.after(&goals), (0..groups.len()).filter(optional).collect(), depth - 1)
        }
        false => Vec::new(),
    };
    Decision { groups, weighed, expected, contained }
}

/// Calls off the attacks on `places`, the worst first, for as long as that does better.
fn better_contained(mut state: State, mut places: Vec<usize>, depth: u32) -> Vec<usize> {
    /// Each takes a look-ahead at every place, so only a few are called off in one plan.
    const MOST: usize = 3;
    let (mut contained, mut best) = (Vec::new(), minimax::value(&state, depth));
    while contained.len() < MOST {
        let values = places.iter().map(|place| (minimax::value(&state.holding_back(*place), depth), *place));
        let better = values.filter(|(value, _)| *value > best + 1.0).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((value, place)) = better else { break };
        (state, best) = (state.holding_back(place), value);
        places.retain(|other| *other != place);
        contained.push(place);
    }
    contained
}

/// A narrow defeat is still a defeat, so a side that is behind cares more for ground and less for losses.
fn temper(turn: &Turn, under_way: bool) -> Weights {
    let usual = turn.weights().clone();
    let urgency = if under_way && turn.lead() <= 0.0 { URGENCY } else { 1.0 };
    Weights { objectives: usual.objectives * urgency, caution: usual.caution / urgency, ..usual }
}

fn weigh(turn: &Turn, state: &State, depth: u32, committed: bool, seed: u64) -> Vec<(Scheme, f32)> {
    let total = |side: usize| state.teams[side].iter().map(|team| team.strength).sum::<f32>();
    let at_stake = total(US) + state.board.survey.places.iter().map(|place| place.points).sum::<f32>();
    let attacking = state.holders.contains(&Some(THEM));
    // The model knows nothing of mines, registered targets or fields of fire, which are lost by moving.
    let at_home = |team: &&Team| turn.started_with(&state.board.survey.places[team.goal]) == Some(turn.side);
    let prepared: f32 = state.teams[US].iter().filter(at_home).map(|team| team.settled * team.strength).sum();
    let prepared = prepared / total(US).max(1.0);
    let mut tried: Vec<Vec<usize>> = Vec::new();
    let mut weighed = Vec::new();
    // A prepared position is attacked in one place at a time, unless the force is too large for that.
    let places = &state.board.survey.places;
    let fighters = turn.fighters();
    let is_prepared = |place: usize| {
        state.holders[place] == Some(THEM) && turn.started_with(&places[place]) == Some(turn.side.enemy())
    };
    let thrusts = fighters.len() <= ONE_THRUST && (0..places.len()).any(is_prepared);
    let allowed = |scheme: &Scheme| match *scheme {
        Scheme::Mass(place) | Scheme::MainEffort(place) if thrusts => state.holders[place] != Some(US),
        _ => !thrusts && (committed || *scheme != Scheme::CarryOn),
    };
    let middle = centre_of_mass(fighters.iter().map(|platoon| (platoon.at, platoon.strength)));
    let way_in = |scheme: Scheme| match (scheme, middle) {
        (Scheme::Mass(place) | Scheme::MainEffort(place), Some(middle)) if thrusts => {
            let (place, away) = (&places[place], kilometres(middle, places[place].centre()));
            match committed {
                true => PASSING_BY * away,
                false => WAY_IN * axis::best(turn, place, &fighters, &[]).map_or(away, |axis| axis.cost),
            }
        }
        _ => 0.0,
    };
    let mut schemes: Vec<Scheme> = Scheme::first_moves(state).into_iter().filter(allowed).collect();
    if schemes.is_empty() {
        schemes.push(Scheme::BroadFront);
    }
    for scheme in schemes {
        let goals = scheme.goals(state);
        if tried.contains(&goals) {
            continue;
        }
        let roll =
            xxh3_64_with_seed(&[turn.view.tick.0, tried.len() as u32].map(u32::to_le_bytes).concat(), seed);
        let error = turn.doctrine.misjudgement * (f32::from(roll as u16) / 32768.0 - 1.0);
        // Changing course costs more than the model shows, so the present one gets a start.
        // And the model cannot know where an unsighted enemy will go, so at first breadth gets one.
        let steadiness = match scheme {
            Scheme::CarryOn if !attacking && turn.intel.sighted() < turn.intel.unsighted() / 3.0 => {
                state.board.weights.breadth
            }
            Scheme::CarryOn => state.board.weights.commitment + state.board.weights.steadfastness * prepared,

            Scheme::Consolidate | Scheme::BroadFront if !committed && !attacking => {
                state.board.weights.breadth
            }
            _ => 0.0,
        };
        let value = minimax::value(&state.after(&goals), depth - 1) + error * at_stake - way_in(scheme);
        weighed.push((value + steadiness * at_stake, (scheme, value)));
        tried.push(goals);
    }
    weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
    weighed.into_iter().map(|(_, course)| course).collect()
}

/// Neighbouring platoons with the same goal make a team.
fn own_teams(
    turn: &Turn,
    survey: &MapStudy,
    operations: &[Operation],
    fighters: &[&Platoon],
) -> Vec<(Vec<FormationId>, Team)> {
    let operation_of =
        |platoon: &Platoon| operations.iter().find(|operation| operation.members.contains(&platoon.id));
    let goal_of = |platoon: &Platoon| {
        let place = operation_of(platoon).and_then(|operation| {
            survey.places.iter().position(|place| place.objective == operation.place.objective)
        });
        place.or(survey.nearest_place(platoon.at)).unwrap_or(0)
    };
    let mut sorted: Vec<(usize, &Platoon)> =
        fighters.iter().map(|platoon| (goal_of(platoon), *platoon)).collect();
    sorted.sort_by_key(|(goal, platoon)| (*goal, platoon.company, platoon.id));
    let size =
        (fighters.len() as f32 / TEAMS.max(2.0 * survey.places.len() as f32)).round().max(1.0) as usize;

    let team = |chunk: &[(usize, &Platoon)]| {
        let (goal, platoons) = (chunk[0].0, || chunk.iter().map(|(_, platoon)| *platoon));
        let at = centre_of_mass(platoons().map(|platoon| (platoon.at, platoon.strength)))?;
        let speed = platoons().map(Platoon::speed).fold(f32::MAX, f32::min);
        let place = &survey.places[goal];
        let mut eta = if place.outside(at) <= IN_ACTION { 0.0 } else { survey.road_cells(at, goal) / speed };
        if operation_of(chunk[0].1).is_some_and(|operation| operation.stage == Stage::FormingUp) {
            eta += state::FORMING_UP_SECONDS;
        }
        let posture = |platoon: &Platoon| {
            if platoon.dug_in {
                1.0
            } else if platoon.busy {
                0.0
            } else {
                0.4
            }
        };
        let holding = eta == 0.0 && turn.holder(place) == Some(turn.side);
        let settled = if holding { platoons().map(posture).sum::<f32>() / chunk.len() as f32 } else { 0.0 };
        let team = Team {
            at,
            strength: strength(platoons()),
            speed,
            goal,
            eta,
            inside: place.outside(at).0 <= 0.0 || holding,
            settled,
            held: false,
        };
        Some((platoons().map(|platoon| platoon.id).collect(), team))
    };
    sorted.chunk_by(|a, b| a.0 == b.0).flat_map(|group| group.chunks(size)).filter_map(team).collect()
}

/// At each place: those sighted nearest to it, and its share of those not sighted.
fn enemy_teams(turn: &Turn, survey: &MapStudy) -> Vec<Team> {
    let mut sighted = vec![Vec::new(); survey.places.len()];
    for enemy in turn.intel.enemies() {
        if let Some(place) = survey.nearest_place(enemy.at) {
            sighted[place].push(enemy);
        }
    }
    let likelihood = |place: &KeyTerrain| {
        place.points.max(1.0) * if turn.holder(place) == Some(turn.side) { 0.4 } else { 1.0 }
    };
    let all: f32 = survey.places.iter().map(likelihood).sum();
    let mut teams = Vec::new();
    for (goal, (place, enemies)) in survey.places.iter().zip(sighted).enumerate() {
        let hidden = unsighted_team(turn, place, goal, turn.intel.unsighted() * likelihood(place) / all);
        if let Some(at) = centre_of_mass(enemies.iter().map(|enemy| (enemy.at, enemy.strength))) {
            let eta =
                if place.outside(at) <= IN_ACTION { 0.0 } else { survey.road_cells(at, goal) / ENEMY_SPEED };
            let halted = enemies.iter().filter(|enemy| !enemy.moving).count() as f32 / enemies.len() as f32;
            let strength = enemies.iter().map(|enemy| enemy.strength).sum();
            teams.push(Team {
                at,
                strength,
                eta,
                settled: if eta == 0.0 { halted * hidden.settled } else { 0.0 },
                ..hidden
            });
        }
        teams.extend((hidden.strength > 1.0).then_some(hidden));
    }
    teams
}

/// They are taken to have driven straight there, and to be just out of sight if the place is ours.
fn unsighted_team(turn: &Turn, place: &KeyTerrain, goal: usize, strength: f32) -> Team {
    const OUT_OF_SIGHT_SECONDS: f32 = 300.0;
    let started_with = turn.started_with(place);
    let drive = place.enemy_seconds.max(1.0);
    let due = match turn.holder(place) {
        Some(side) if side == turn.side => (drive - turn.view.tick.0 as f32).max(OUT_OF_SIGHT_SECONDS),
        Some(_) if started_with == Some(turn.side.enemy()) => -state::DIGGING_SECONDS,
        Some(_) => (drive - turn.view.tick.0 as f32).min(0.0),
        None if turn.seems_unwanted(place) => OUT_OF_SIGHT_SECONDS,
        None => drive - turn.view.tick.0 as f32,
    };
    let eta = due.max(0.0);
    let at = place.centre().lerp(place.enemy_start, (eta / drive).min(1.0));
    Team {
        at,
        strength,
        speed: ENEMY_SPEED,
        goal,
        eta,
        inside: true,
        held: false,
        settled: (-due / state::DIGGING_SECONDS).clamp(0.0, 1.0),
    }
}
