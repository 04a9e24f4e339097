//! The coarse model: a few teams a side that drive between objectives, dig in and wear each other down.
//!
//! The sides choose in turn. After each pair of choices a period of the battle is played out.

use terrain::Point;

use crate::doctrine::Weights;
use crate::ground::survey::{MAX_PLACES, MapStudy};

/// Indexes of the two sides in the model, whichever they are in the battle.
pub const US: usize = 0;
pub const THEM: usize = 1;

/// The share of its own strength that a force destroys in a minute of fighting.
const LETHALITY: f32 = 0.07;
/// The most enemies that get a shot at each unit, and how many times harder it is to hurt one that has dug in.
const FRONTAGE: f32 = 4.0;
const DUG_IN: f32 = 3.0;
/// How many times less sure a lead is that takes fighting to the size of the whole force.
const LUCK: f32 = 4.7;
/// Seconds that the enemy takes to answer a move.
const ENEMY_REACTION: f32 = 300.0;
/// The most of a team that is lost on the way into a place.
const MOST_TOLL: f32 = 0.9;
const STEP_SECONDS: f32 = 150.0;
pub const DIGGING_SECONDS: f32 = 420.0;
/// From a change of plan until the team is mounted and moving.
const START_SECONDS: f32 = 90.0;
/// What an attack takes to form up and close, on top of the drive.
pub const FORMING_UP_SECONDS: f32 = 180.0;

/// What does not change during a look-ahead.
pub struct CoarseMap<'a> {
    pub survey: &'a MapStudy,
    pub weights: &'a Weights,
    /// The seconds played after each pair of choices.
    pub period: f32,
    /// Our lead in losses so far.
    pub lead: f32,
    /// The points that we started with.
    pub force: f32,
    /// For each of our teams and each place, the points lost on the way in, by all who go in together.
    pub tolls: Vec<Vec<f32>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Team {
    pub at: Point,
    /// In points.
    pub strength: f32,
    /// Cells a second on a road.
    pub speed: f32,
    /// The place that it is at or bound for.
    pub goal: usize,
    /// Seconds until it is there.
    pub eta: f32,
    /// Whether it has got through the fire on the way in.
    pub inside: bool,
    /// 0 on arrival to 1 when dug in.
    pub settled: f32,
    /// It stays where it is, and does not attack its goal.
    pub held: bool,
}

#[derive(Clone)]
pub struct State<'a> {
    pub board: &'a CoarseMap<'a>,
    pub teams: [Vec<Team>; 2],
    pub holders: [Option<usize>; MAX_PLACES],
    pub lost: [f32; 2],
    pub mover: usize,
}

impl State<'_> {
    /// Seconds for one of the mover's teams to get into action at a place.
    pub fn seconds_to(&self, team: &Team, place: usize) -> f32 {
        if team.goal == place {
            return team.eta;
        }
        let defended = self.holders[place] == Some(1 - self.mover);
        let forming_up = if defended { FORMING_UP_SECONDS } else { 0.0 };
        START_SECONDS + forming_up + self.board.survey.road_cells(team.at, place) / team.speed
    }

    /// The mover sends each team to its goal.
    pub fn after(&self, goals: &[usize]) -> Self {
        let mut next = self.clone();
        // The enemy can answer a move only once he has seen it.
        let lag = if self.mover == THEM { ENEMY_REACTION } else { 0.0 };
        for (team, &goal) in next.teams[self.mover].iter_mut().zip(goals) {
            if team.goal != goal {
                *team = Team {
                    goal,
                    eta: lag + self.seconds_to(team, goal),
                    inside: false,
                    held: false,
                    settled: 0.0,
                    ..*team
                };
            }
        }
        if self.mover == THEM {
            next.play_period();
        }
        next.mover = 1 - self.mover;
        next
    }

    /// Our teams that are bound for a place stay where they are.
    pub fn holding_back(&self, place: usize) -> Self {
        let mut next = self.clone();
        next.teams[US].iter_mut().for_each(|team| team.held |= team.goal == place);
        next
    }

    fn play_period(&mut self) {
        let steps = (self.board.period / STEP_SECONDS).ceil().max(1.0);
        for _ in 0..steps as u32 {
            self.step(self.board.period / steps);
        }
    }

    fn step(&mut self, seconds: f32) {
        // Strength in action at each place; a team that arrives during the step counts in part.
        let mut present = [[0.0; MAX_PLACES]; 2];
        let share_present = |team: &Team| (1.0 - team.eta / seconds).max(0.0);
        for side in [US, THEM] {
            for team in self.teams[side].iter().filter(|team| !team.held) {
                present[side][team.goal] += team.strength * share_present(team);
            }
        }
        let CoarseMap { survey, tolls, .. } = self.board;
        let mut inside = [[0.0; MAX_PLACES]; 2];
        let bound = strengths(&self.teams[US]).map(|strength| strength.max(1.0));
        for side in [US, THEM] {
            for (index, team) in self.teams[side].iter_mut().enumerate().filter(|(_, team)| !team.held) {
                let (friends, enemies) = (present[side][team.goal], present[1 - side][team.goal]);
                let share = share_present(team);
                if share == 0.0 {
                    team.at = team.at.lerp(survey.places[team.goal].centre(), seconds / team.eta);
                    team.eta -= seconds;
                    continue;
                }
                let protection = 1.0 + team.settled * (DUG_IN - 1.0);
                // Numbers beyond the frontage find no target, so mass alone does not make an attack cheap.
                let fire = enemies.min(FRONTAGE * friends) * LETHALITY * seconds / 60.0;
                let enters = side == US && !team.inside;
                let toll =
                    if enters { (tolls[index][team.goal] / bound[team.goal]).min(MOST_TOLL) } else { 0.0 };
                let loss = team.strength * (toll + share * fire / (protection * friends.max(1.0))).min(1.0);
                team.strength -= loss;
                self.lost[side] += loss;
                (team.at, team.eta, team.inside) = (survey.places[team.goal].centre(), 0.0, true);
                if enemies < 0.25 * friends {
                    team.settled = (team.settled + share * seconds / DIGGING_SECONDS).min(1.0);
                }
                // An attacker has to fight his way in, so the holder counts for more.
                let footing = if self.holders[team.goal] == Some(1 - side) { 0.5 } else { 1.0 };
                inside[side][team.goal] += team.strength * share * footing;
            }
        }
        for (place, holder) in self.holders.iter_mut().enumerate().take(survey.places.len()) {
            let (ours, theirs) = (inside[US][place], inside[THEM][place]);
            if (ours - theirs).abs() > 1.0 {
                *holder = Some(if ours > theirs { US } else { THEM });
            }
        }
    }

    /// Our lead in objectives and in losses, as the doctrine weighs them. Fighting is left to luck, so much
    /// of it makes a lead less safe and a deficit less hopeless.
    pub fn lead(&self) -> f32 {
        let CoarseMap { weights, survey, .. } = self.board;
        let held = survey.places.iter().zip(self.holders).map(|(place, holder)| match holder {
            Some(US) => place.points,
            Some(_) => -place.points,
            None => 0.0,
        });
        let lead = self.board.lead + weights.objectives * held.sum::<f32>() + self.lost[THEM]
            - weights.caution * self.lost[US];
        let luck = LUCK * (self.lost[US] + self.lost[THEM]) / self.board.force.max(1.0);
        lead / (1.0 + luck * luck).sqrt()
    }
}

/// The strength at or bound for each place.
pub fn strengths(teams: &[Team]) -> [f32; MAX_PLACES] {
    let mut strengths = [0.0; MAX_PLACES];
    teams.iter().for_each(|team| strengths[team.goal] += team.strength);
    strengths
}
