//! One mission as it is being carried out.

use std::collections::BTreeMap;

use model::plan::{Duty, Mission, MissionTask, Progress, Stage};
use model::{FormationId, Status, Tick, UnitView};
use serde::{Deserialize, Serialize};
use terrain::{Cell, Metres, Point};

use super::arms::{aviation, rear};
use super::{attack, defence, delay, screen, support};
use crate::estimate::danger::OUTGUNNED;
use crate::estimate::force::{Arm, Platoon, strength};
use crate::estimate::turn::Turn;
use crate::ground::survey::KeyTerrain;
use crate::tasks::dispatch::OrdersSent;
use crate::tasks::post::Post;

/// An enemy this near a place's edge is defending it.
pub const OUTSKIRTS: Metres = Metres(300.0);
/// The percentage of its strength that a subordinate will lose, if it has not been told.
const USUAL_LOSSES: u8 = 60;
/// How long those who are cut off wait for their own bridge layers.
const BRIDGING_SECONDS: u32 = 1200;
/// The seconds after which an assault that has not cleared its place is in trouble.
const LONGEST_ASSAULT: u32 = 1500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Operation {
    pub mission: Mission,
    pub place: KeyTerrain,
    /// Its fighting platoons.
    pub members: Vec<FormationId>,
    pub stage: Stage,
    pub since: Tick,
    pub last_fighting: Tick,
    /// From the place towards where its attack comes from.
    pub axis: Point,
    /// The side to which its start line must keep, if it has chosen one.
    pub flank: Option<Point>,
    pub posts: BTreeMap<FormationId, Post>,
    /// Those who have not formed up by then are not waited for.
    pub forms_up_until: Tick,
    /// An estimate until it is softening the place up.
    pub h_hour: Tick,
    /// The share of its full strength that it had when it got the mission.
    pub condition_at_first: Option<f32>,
    /// The fighting points that it had when the present stage began.
    pub began_with: f32,
    /// The start lines from which it has been thrown back.
    pub failed_from: Vec<Cell>,
    /// How many of a delay's positions it has left.
    pub positions_left: u8,
    /// The last that it has reported, or is about to.
    pub progress: Option<Progress>,
}

impl Operation {
    pub fn new(mission: Mission, place: KeyTerrain, now: Tick) -> Operation {
        Operation {
            axis: -place.front(),
            flank: None,
            mission,
            place,
            members: Vec::new(),
            stage: Stage::Received,
            since: now,
            last_fighting: now,
            posts: BTreeMap::new(),
            forms_up_until: now,
            h_hour: now,
            condition_at_first: None,
            began_with: 0.0,
            failed_from: Vec::new(),
            positions_left: 0,
            progress: None,
        }
    }

    /// The same platoons have another task at the same place.
    pub fn retask(&mut self, task: MissionTask) {
        if std::mem::replace(&mut self.mission.task, task) != task {
            let goes_on = task == MissionTask::Defend && self.stage == Stage::Holding;
            self.stage = if goes_on { self.stage } else { Stage::Received };
        }
    }

    pub fn platoons<'a>(&self, turn: &Turn<'a>) -> Vec<&'a Platoon> {
        self.members.iter().filter_map(|id| turn.platoon(*id)).collect()
    }

    pub fn set_members(&mut self, members: Vec<FormationId>) {
        self.posts.retain(|id, _| members.contains(id));
        self.members = members;
    }

    pub fn is_going_in(&self) -> bool {
        matches!(self.stage, Stage::Softening | Stage::Assault)
    }

    pub fn enter(&mut self, turn: &Turn, stage: Stage) {
        (self.stage, self.since, self.began_with) = (stage, turn.view.tick, strength(self.platoons(turn)));
        if !self.is_going_in() {
            self.posts.clear();
        }
    }

    /// The share of its strength that has reached its posts, or has stopped trying to.
    pub fn readiness(&self, platoons: &[&Platoon], dispatch: &OrdersSent) -> f32 {
        let is_there = |platoon: &&Platoon| {
            self.posts
                .get(&platoon.id)
                .is_some_and(|post| post.reached_by(platoon) || !dispatch.is_pursuing(platoon, post))
        };
        strength(platoons.iter().copied().filter(is_there)) / strength(platoons.iter().copied()).max(1.0)
    }

    /// Moves on to the next stage if it is time, and finds a post for every platoon without one.
    pub fn conduct(&mut self, turn: &Turn, dispatch: &OrdersSent) {
        let (flights, platoons): (Vec<_>, Vec<_>) =
            self.platoons(turn).into_iter().partition(|platoon| platoon.arm == Arm::Helicopters);
        if platoons.iter().any(|platoon| platoon.firing) {
            self.last_fighting = turn.view.tick;
        }
        if turn.is_subordinate && self.stage != Stage::Withdrawn {
            self.count_losses(turn);
            self.count_cut_off(turn, &platoons);
        }
        match self.mission.task {
            _ if platoons.is_empty() => {}
            _ if self.stage == Stage::Withdrawn => self.break_off(turn, &platoons),
            MissionTask::Attack => attack::conduct(turn, self, &platoons, dispatch),
            MissionTask::Defend => defence::conduct(turn, self, &platoons, dispatch),
            MissionTask::Delay => delay::conduct(turn, self, &platoons, dispatch),
            MissionTask::Screen => screen::conduct(turn, self, &platoons),
            MissionTask::Support => support::conduct(turn, self, &platoons),
        }
        for flight in flights {
            self.posts.extend(aviation::battle_position(turn, flight, self).map(|post| (flight.id, post)));
        }
        let waits = matches!(self.stage, Stage::Covering | Stage::Holding);
        let is_cut_off = platoons.iter().all(|platoon| platoon.no_route);
        if waits && !is_cut_off && self.progress.is_none() && self.readiness(&platoons, dispatch) > 0.99 {
            self.progress = Some(Progress::Ready);
        }
    }

    fn count_losses(&mut self, turn: &Turn) {
        // Platoons that come or are taken back change both figures alike.
        let condition = strength(turn.platoons) / turn.whole_strength();
        let lost =
            100.0 * (1.0 - condition / self.condition_at_first.get_or_insert(condition).max(f32::EPSILON));
        let limit = f32::from(self.mission.losses.unwrap_or(USUAL_LOSSES));
        let holds_on = self.mission.losses.is_none() && self.stage == Stage::Holding;
        let is_stalled = self.stage == Stage::Assault && turn.view.tick.since(self.since) > LONGEST_ASSAULT;
        if lost >= limit && !holds_on {
            self.enter(turn, Stage::Withdrawn);
            self.progress = Some(Progress::GivenUp);
        } else if (lost >= limit / 2.0 || is_stalled) && self.progress != Some(Progress::Done) {
            self.progress = Some(Progress::InTrouble);
        }
    }

    /// It is in trouble if half of it finds no way to its posts, and gives up if nobody does or nobody is left to fight.
    fn count_cut_off(&mut self, turn: &Turn, platoons: &[&Platoon]) {
        let is_cut_off = |platoon: &&&Platoon| {
            platoon.no_route && self.posts.get(&platoon.id).is_some_and(|post| !post.reached_by(platoon))
        };
        let cut_off = platoons.iter().filter(is_cut_off).count();
        let is_to_join = |unit: &UnitView| {
            unit.status == Status::Expected
                && self.mission.formations.iter().any(|id| turn.view.is_within(unit.platoon, *id))
        };
        if turn.view.units.iter().any(is_to_join) {
            return;
        }
        let may_bridge = turn.platoons.iter().any(|platoon| platoon.arm == Arm::Bridging)
            && turn.view.tick.since(self.since) < BRIDGING_SECONDS;
        let is_manned = !self.members.is_empty() || self.mission.task == MissionTask::Support;
        if !is_manned || !may_bridge && cut_off > 0 && cut_off == self.members.len() {
            self.enter(turn, Stage::Withdrawn);
            self.progress = Some(Progress::GivenUp);
        } else if !may_bridge && 2 * cut_off >= platoons.len().max(1) && self.progress.is_none() {
            self.progress = Some(Progress::InTrouble);
        }
    }

    fn break_off(&mut self, turn: &Turn, platoons: &[&Platoon]) {
        for platoon in platoons {
            self.posts.entry(platoon.id).or_insert_with(|| {
                let reason = "holds where it is, as the mission is called off";
                rear::withdraw(turn, platoon, "breaks off, to fight another day").unwrap_or_else(|| {
                    Post::new(Duty::Defend, platoon.at.cell(), self.place.centre(), reason)
                })
            });
        }
    }

    /// Nobody drives on to a post that the enemy has been found to overlook, or goes back to one.
    pub fn give_up_overlooked_posts(&mut self, turn: &Turn, platoons: &[&Platoon]) {
        let looks = |platoon: &&&Platoon| turn.is_on_the_minute() && !platoon.dug_in && !platoon.firing;
        for platoon in platoons.iter().filter(looks) {
            let overlooked = |post: &Post| {
                matches!(post.duty, Duty::Defend | Duty::Overwatch | Duty::Reserve)
                    && (!post.reached_by(platoon) || platoon.under_fire)
                    && turn.guns_bearing_on(post.at.centre()) >= OUTGUNNED
            };
            if self.posts.get(&platoon.id).is_some_and(overlooked) {
                self.posts.remove(&platoon.id);
            }
        }
    }

    /// Has those who have yet to set out go by the mission's axis, as far as it still lies ahead of them.
    pub fn follow_axis(&self, platoon: &Platoon, post: Post) -> Post {
        let (via, to) = (&self.mission.via, post.at.centre());
        let is_passed = |at: &Cell| {
            at.centre().distance(self.place.centre()) > platoon.at.distance(self.place.centre())
                && !self.failed_from.is_empty()
        };
        let is_beyond =
            |at: &Cell| at.centre().distance(self.place.centre()) < to.distance(self.place.centre());
        Post { via: via.iter().copied().filter(|at| !is_passed(at) && !is_beyond(at)).collect(), ..post }
    }
}
