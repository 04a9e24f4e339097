//! Posts for the platoons that are in no operation: scouts, the rear, and those pulled out.

use std::collections::BTreeMap;

use model::plan::Duty;
use model::{Demolition, FormationId};
use serde::{Deserialize, Serialize};
use terrain::{Cell, Class, Metres};

use super::arms::{engineering, rear, scouting};
use super::operation::Operation;
use crate::estimate::force::{Arm, Platoon, strength};
use crate::estimate::turn::Turn;
use crate::ground::survey::KeyTerrain;
use crate::tasks::post::Post;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Attachments {
    posts: BTreeMap<FormationId, Post>,
    /// The place that each platoon of scouts watches.
    watched: BTreeMap<FormationId, Cell>,
}

impl Attachments {
    pub fn posts(&self) -> &BTreeMap<FormationId, Post> {
        &self.posts
    }

    /// For the side's commander, who may have other uses for them.
    pub fn posts_mut(&mut self) -> &mut BTreeMap<FormationId, Post> {
        &mut self.posts
    }

    pub fn review(&mut self, turn: &Turn, operations: &[Operation]) {
        let mut members: Vec<FormationId> =
            operations.iter().flat_map(|operation| operation.members.iter().copied()).collect();
        members.sort_unstable();
        let attached = |id: &FormationId| turn.platoon(*id).is_some() && members.binary_search(id).is_err();
        self.posts.retain(|id, _| attached(id));
        self.watched.retain(|id, _| attached(id));
        let weights: Vec<f32> =
            operations.iter().map(|operation| strength(operation.platoons(turn))).collect();

        for platoon in turn.platoons.iter().filter(|platoon| attached(&platoon.id)) {
            let Some((main, _)) = operations.iter().zip(&weights).max_by(|a, b| a.1.total_cmp(b.1)) else {
                continue;
            };
            let standing = self.posts.get(&platoon.id);
            if standing
                .is_some_and(|post| post.duty == Duty::Claim && (platoon.busy || turn.seconds_left() < 600))
            {
                continue;
            }
            let post = match platoon.arm {
                Arm::Scouts if turn.doctrine.reconnaissance => self.scout(turn, platoon, main, turn.places),
                arm if arm.fights() => pull_out(turn, platoon, standing),
                Arm::Bridging | Arm::Minelayers
                    if standing.is_some_and(|post| matches!(post.duty, Duty::Bridge | Duty::Mine)) =>
                {
                    // Its work is over when it stands idle.
                    (!platoon.busy).then(|| {
                        Post::new(
                            Duty::Follow,
                            platoon.at.cell(),
                            main.place.centre(),
                            "has finished its work",
                        )
                    })
                }
                Arm::Bridging if turn.is_on_the_minute() => engineering::bridge(turn, platoon, main)
                    .or_else(|| rear::follow(turn, platoon, standing, main)),
                Arm::Minelayers if turn.is_on_the_minute() => {
                    let work =
                        operations.iter().find_map(|operation| engineering::mines(turn, platoon, operation));
                    work.or_else(|| rear::follow(turn, platoon, standing, main))
                }
                _ => rear::follow(turn, platoon, standing, main),
            };
            self.posts.extend(post.map(|post| (platoon.id, post)));
        }
    }

    /// The first scouts lead the main effort. Others take the nearest place that nobody watches.
    fn scout(
        &mut self,
        turn: &Turn,
        scouts: &Platoon,
        main: &Operation,
        places: &[KeyTerrain],
    ) -> Option<Post> {
        let unguarded = |demolition: &&Demolition| {
            let near = |post: &Post| {
                post.at.distance(demolition.at).0 < turn.view.setting.figures.engineers.firing_range
            };
            demolition.party.is_none()
                && !engineering::is_manned(turn, demolition)
                && !self.posts.values().any(near)
        };
        if !self.watched.get(&scouts.id).is_some_and(|at| turn.view.demolitions.iter().any(|it| it.at == *at))
            && let Some(demolition) = turn.view.demolitions.iter().find(unguarded)
        {
            self.watched.insert(scouts.id, demolition.at);
            return scouting::firing_point(turn, scouts, demolition.at, &main.place);
        }
        let watchers = |place: &KeyTerrain| self.watched.values().filter(|at| **at == place.at).count();
        let blind = watchers(&main.place) == 0 && turn.holder(&main.place) != Some(turn.side);
        let has_claimed = self.posts.get(&scouts.id).is_some_and(|post| post.duty == Duty::Claim);
        if self.watched.contains_key(&scouts.id) && !blind && !has_claimed {
            return None;
        }
        let need = |place: &&KeyTerrain| (watchers(place), place.centre().distance(scouts.at).0 as u32);
        let place = if blind { &main.place } else { places.iter().min_by_key(need).unwrap_or(&main.place) };
        self.watched.insert(scouts.id, place.at);
        scouting::observation_post(turn, scouts, place)
    }
}

/// What is left of a spent platoon is worth more alive than its fire is. Men on foot are safest where they lie.
fn pull_out(turn: &Turn, platoon: &Platoon, standing: Option<&Post>) -> Option<Post> {
    let overrun = |post: &Post| {
        post.reached_by(platoon) && turn.intel.near(platoon.at, Metres(600.0)).any(|enemy| enemy.in_sight)
    };
    (platoon.mover.mobility.class != Class::Foot && standing.is_none_or(overrun))
        .then(|| rear::withdraw(turn, platoon, "is pulled out after heavy losses"))?
}
