//! The courses of action open to a side in the model.

use serde::{Deserialize, Serialize};

use super::minimax::GameState;
use super::state::{State, Team, US, strengths};
use crate::ground::survey::MAX_PLACES;

/// How many places are tried as a main effort in a reply, and in the first move.
const REPLY_TARGETS: usize = 3;
const FIRST_TARGETS: usize = 5;
/// The most of a force that its garrisons may take from the main effort.
const GARRISON_SHARE: f32 = 0.5;
const GOOD_ODDS: f32 = 3.0;

/// A rule that gives every team a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scheme {
    CarryOn,
    /// Everything goes to one place.
    Mass(usize),
    /// The same, but a team goes to or stays at each place that the enemy does not hold.
    MainEffort(usize),
    /// The nearest teams that can be spared go to one place, until the odds there are good.
    Reinforce(usize),
    /// Half to each of two places.
    TwoAxes(usize, usize),
    /// Every place gets its share.
    BroadFront,
    /// The places that the enemy does not hold get their shares.
    Consolidate,
}

impl Scheme {
    /// The courses that the commander chooses among.
    pub fn first_moves(state: &State) -> Vec<Scheme> {
        let targets = targets(state, FIRST_TARGETS, true);
        let mut schemes = vec![Scheme::CarryOn, Scheme::Consolidate, Scheme::BroadFront];
        for (rank, &place) in targets.iter().enumerate() {
            schemes.extend([Scheme::MainEffort(place), Scheme::Reinforce(place), Scheme::Mass(place)]);
            schemes.extend(targets[..rank].iter().take(2).map(|&other| Scheme::TwoAxes(other, place)));
        }
        schemes
    }

    /// The fewer courses that are tried deeper in the look-ahead.
    pub fn replies(state: &State) -> Vec<Scheme> {
        let efforts = targets(state, REPLY_TARGETS, false).into_iter().map(Scheme::MainEffort);
        [Scheme::CarryOn].into_iter().chain(efforts).collect()
    }

    /// A goal for each of the mover's teams.
    pub fn goals(self, state: &State) -> Vec<usize> {
        let teams = &state.teams[state.mover];
        let places = 0..state.board.survey.places.len();
        let open = |place: &usize| state.holders[*place] != Some(1 - state.mover);
        match self {
            Scheme::CarryOn => teams.iter().map(|team| team.goal).collect(),
            Scheme::Mass(place) => vec![place; teams.len()],
            Scheme::MainEffort(main) => with_garrisons(state, main, places.filter(open)),
            Scheme::Reinforce(place) => reinforced(state, place),
            Scheme::TwoAxes(first, second) => shared(state, &[first, second]),
            Scheme::BroadFront => shared(state, &places.collect::<Vec<_>>()),
            Scheme::Consolidate => shared(state, &places.filter(open).collect::<Vec<_>>()),
        }
    }
}

/// The places most worth the mover's while: valuable, near, and not safely its own.
fn targets(state: &State, most: usize, safe_too: bool) -> Vec<usize> {
    let (teams, survey) = (&state.teams[state.mover], state.board.survey);
    let (own, enemy) = (strengths(teams), strengths(&state.teams[1 - state.mover]));
    let safe = |place: usize| state.holders[place] == Some(state.mover) && enemy[place] <= own[place];
    let appeal = |place: usize| {
        let centre = survey.places[place].centre();
        let haul: f32 = teams.iter().map(|team| team.strength * (50.0 + (team.at - centre).length())).sum();
        survey.places[place].points / haul.max(1.0) * if safe(place) { 0.1 } else { 1.0 }
    };
    let places = (0..survey.places.len()).filter(|place| safe_too || !safe(*place));
    let mut ranked: Vec<(f32, usize)> = places.map(|place| (appeal(place), place)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().take(most).map(|(_, place)| place).collect()
}

/// For each place that has been asked about, each team's seconds to it.
#[derive(Default)]
struct DriveTimes([Vec<f32>; MAX_PLACES]);

impl DriveTimes {
    /// The soonest at a place of the teams that have no goal yet.
    fn nearest_free(&mut self, state: &State, goals: &[Option<usize>], place: usize) -> Option<usize> {
        let times = &mut self.0[place];
        if times.is_empty() {
            times.extend(state.teams[state.mover].iter().map(|team| state.seconds_to(team, place)));
        }
        (0..goals.len()).filter(|team| goals[*team].is_none()).min_by(|a, b| times[*a].total_cmp(&times[*b]))
    }
}

fn with_garrisons(state: &State, main: usize, places: impl Iterator<Item = usize>) -> Vec<usize> {
    let teams = &state.teams[state.mover];
    let mut goals = vec![None; teams.len()];
    let mut spare = GARRISON_SHARE * teams.iter().map(|team| team.strength).sum::<f32>();
    let mut times = DriveTimes::default();
    for place in places.filter(|place| *place != main) {
        if let Some(team) =
            times.nearest_free(state, &goals, place).filter(|team| teams[*team].strength <= spare)
        {
            goals[team] = Some(place);
            spare -= teams[team].strength;
        }
    }
    goals.into_iter().map(|goal| goal.unwrap_or(main)).collect()
}

fn reinforced(state: &State, place: usize) -> Vec<usize> {
    let teams = &state.teams[state.mover];
    let (mut own, enemy) = (strengths(teams), strengths(&state.teams[1 - state.mover]));
    let mut goals: Vec<Option<usize>> =
        teams.iter().map(|team| (team.goal == place).then_some(place)).collect();
    let mut times = DriveTimes::default();
    while own[place] <= GOOD_ODDS * enemy[place]
        && let Some(index) = times.nearest_free(state, &goals, place)
    {
        let Team { goal, strength, .. } = teams[index];
        // A place that is held is left with a garrison, and one that can stand up to the enemy there.
        let needed =
            state.holders[goal] == Some(state.mover) && own[goal] - strength < 1.0 + 0.5 * enemy[goal];
        goals[index] = Some(if needed { goal } else { place });
        if !needed {
            own[goal] -= strength;
            own[place] += strength;
        }
    }
    goals.into_iter().zip(teams).map(|(goal, team)| goal.unwrap_or(team.goal)).collect()
}

/// The place that has least for its worth takes the nearest free team, until none is left.
fn shared(state: &State, places: &[usize]) -> Vec<usize> {
    let teams = &state.teams[state.mover];
    let mut goals = vec![None; teams.len()];
    let (mut given, mut times) = ([0.0; MAX_PLACES], DriveTimes::default());
    for _ in teams {
        let plenty = |place: usize| (given[place] + 1.0) / state.board.survey.places[place].points.max(1.0);
        let neediest = places.iter().copied().min_by(|a, b| plenty(*a).total_cmp(&plenty(*b)));
        if let Some((place, team)) =
            neediest.and_then(|place| Some((place, times.nearest_free(state, &goals, place)?)))
        {
            goals[team] = Some(place);
            given[place] += teams[team].strength;
        }
    }
    goals.into_iter().zip(teams).map(|(goal, team)| goal.unwrap_or(team.goal)).collect()
}

impl GameState for State<'_> {
    fn replies(&self) -> impl Iterator<Item = Self> {
        Scheme::replies(self).into_iter().map(|scheme| self.after(&scheme.goals(self)))
    }

    fn our_move(&self) -> bool {
        self.mover == US
    }

    /// A last move that the enemy has not answered is played out with him carrying on.
    fn value(&self) -> f32 {
        if self.mover == US { self.lead() } else { self.after(&[]).lead() }
    }
}
