//! When an operation passes from one phase to the next, and which part of the commander runs each.

use model::Task;
use model::plan::Duty;
use terrain::{Metres, Point};

use super::dispatch::OrdersSent;
use super::force::{Arm, Platoon, centre_of_mass, strength};
use super::operation::{OUTSKIRTS, Operation, Phase};
use super::post::Post;
use super::turn::Turn;
use super::{attack, aviation, defence, overwatch, rear};

/// An attack on a prepared position fires on it from afar for so long at most, if it has so long to spare.
const LONGEST_PROBE_SECONDS: u32 = 600;
const TIME_TO_PROBE: f32 = 1200.0;

/// The fire support gets this long, and then until it has had nothing to fire at for a while.
const SOFTENING_SECONDS: u32 = 120;
const LULL_SECONDS: u32 = 40;
/// What an assault needs to clear a place, on top of the drive.
const CLEARING_SECONDS: f32 = 240.0;

/// A side that is losing starts to take longer odds when it has this long to spare.
const TIME_TO_WORRY: f32 = 900.0;
/// After this long with nothing to fire at, the fear of an unsighted enemy begins to fade.
const QUIET_SECONDS: f32 = 600.0;
/// A place is entered at once if the enemy cannot be there until this much later.
const HEAD_START_SECONDS: f32 = 120.0;

/// The share of the losses that a side will bear at which it thinks of saving the rest.
const NEARLY_BROKEN: f32 = 0.85;

impl Operation {
    /// Moves on to the next phase if it is time, and finds a post for every platoon without one.
    pub fn conduct(&mut self, turn: &Turn, dispatch: &OrdersSent) {
        let (flights, platoons): (Vec<_>, Vec<_>) =
            self.platoons(turn).into_iter().partition(|platoon| platoon.arm == Arm::Helicopters);
        for flight in flights {
            self.posts.extend(aviation::battle_position(turn, flight, self).map(|post| (flight.id, post)));
        }
        let Some(centre) = centre_of_mass(platoons.iter().map(|platoon| (platoon.at, platoon.strength)))
        else {
            return;
        };
        if platoons.iter().any(|platoon| platoon.firing) {
            self.last_fighting = turn.view.tick;
        }
        if let Some(phase) = self.next_phase(turn, dispatch, &platoons, centre) {
            if matches!(self.phase, Phase::Overwatch | Phase::Defend) && phase != Phase::Defend {
                self.axis = (centre - self.place.centre()).direction();
            }
            self.enter(phase, turn.view.tick);
        }
        if matches!(self.phase, Phase::Overwatch | Phase::Defend) {
            self.give_up_overlooked_posts(turn, &platoons);
        }
        match self.phase {
            Phase::Overwatch => overwatch::site(turn, self, &platoons, centre),
            Phase::Defend => defence::conduct(turn, self, &platoons, dispatch),
            Phase::Assemble => attack::assemble(turn, self, &platoons),
            Phase::Soften => attack::soften(turn, self, &platoons),
            Phase::Assault => attack::assault(turn, self, &platoons, dispatch),
            Phase::Withdrawn => {
                for platoon in platoons
                    .iter()
                    .filter(|platoon| !self.posts.contains_key(&platoon.id))
                    .collect::<Vec<_>>()
                {
                    let stand = || {
                        Post::new(
                            Duty::Defend,
                            platoon.at.cell(),
                            self.place.centre(),
                            "holds where it is, as the attack is called off",
                        )
                    };
                    let post = rear::withdraw(turn, platoon, "breaks off the attack, to fight another day")
                        .unwrap_or_else(stand);
                    self.posts.insert(platoon.id, post);
                }
            }
        }
    }

    /// Nobody drives on to a post that the enemy has been found to overlook, or goes back to one.
    fn give_up_overlooked_posts(&mut self, turn: &Turn, platoons: &[&Platoon]) {
        if !turn.is_on_the_minute() {
            return;
        }
        for platoon in platoons.iter().filter(|platoon| !platoon.dug_in && !platoon.firing) {
            let overlooked = |post: &Post| {
                matches!(post.duty, Duty::Defend | Duty::Overwatch | Duty::Reserve)
                    && (!post.reached_by(platoon) || platoon.under_fire)
                    && turn.guns_bearing_on(post.at.centre()) >= turn.weights().outgunned
            };
            if self.posts.get(&platoon.id).is_some_and(overlooked) {
                self.posts.remove(&platoon.id);
            }
        }
    }

    fn next_phase(
        &self,
        turn: &Turn,
        dispatch: &OrdersSent,
        platoons: &[&Platoon],
        centre: Point,
    ) -> Option<Phase> {
        let (place, now, own) = (&self.place, turn.view.tick, strength(platoons.iter().copied()));
        let (holder, enemy) = (turn.holder(place), turn.enemy_at(place, OUTSKIRTS));
        let mean = |figure: &dyn Fn(&Platoon) -> f32| {
            platoons.iter().map(|platoon| platoon.strength * figure(platoon)).sum::<f32>() / own
        };
        let arrived = |platoon: &Platoon| {
            self.posts
                .get(&platoon.id)
                .is_some_and(|post| post.reached_by(platoon) || !dispatch.is_pursuing(platoon, post))
        };
        let drive = mean(&|platoon| platoon.seconds_to(place.centre()).min(900.0));
        let to_spare = turn.seconds_left() as f32 - drive - CLEARING_SECONDS;
        let (ours, theirs, late) =
            (holder == Some(turn.side), holder == Some(turn.side.enemy()), to_spare <= 0.0);
        let (waited, lull) = (now.since(self.since), now.since(self.last_fighting));
        let unposted = !platoons.iter().any(|platoon| self.posts.contains_key(&platoon.id));
        let if_it_dares = |phase| self.dares(turn, own, to_spare).then_some(phase);
        match self.phase {
            Phase::Withdrawn => None,
            _ if theirs && self.has_failed(turn, own) => Some(Phase::Withdrawn),
            Phase::Overwatch if self.probes(turn) => {
                let done = lull as f32 >= turn.weights().probing || waited >= LONGEST_PROBE_SECONDS;
                (done || to_spare < TIME_TO_PROBE).then_some(Phase::Assemble)
            }
            // An exit that nobody is known to guard is simply driven to.
            Phase::Overwatch | Phase::Assemble
                if turn.exit_for(place) == Some(turn.side)
                    && turn.enemy_at(place, Metres(1000.0)) == 0.0
                    && turn.intel.unsighted() < 0.2 * own =>
            {
                Some(Phase::Assault)
            }
            // It has only just begun.
            Phase::Overwatch if unposted && theirs => Some(Phase::Assemble),
            Phase::Overwatch if unposted => {
                let first = now.0 as f32 + drive + HEAD_START_SECONDS < place.enemy_seconds;
                (ours || first || self.handed.is_some()).then_some(Phase::Defend)
            }
            Phase::Overwatch if turn.seems_unwanted(place) && lull as f32 >= turn.weights().patience => {
                Some(Phase::Defend)
            }
            Phase::Overwatch => {
                let waited_out =
                    (lull as f32).min(now.0 as f32 - place.enemy_seconds) >= turn.weights().patience;
                let next = if enemy > 0.1 * own && !late { Phase::Soften } else { Phase::Assault };
                if late || waited_out { if_it_dares(next) } else { None }
            }
            Phase::Defend if theirs || (!ours && enemy > 0.3 * own) => {
                if_it_dares(if late || place.outside(centre) <= OUTSKIRTS {
                    Phase::Assault
                } else {
                    Phase::Assemble
                })
            }
            Phase::Defend => None,
            _ if ours && enemy < 0.2 * own => Some(Phase::Defend),
            Phase::Assemble | Phase::Soften if late => if_it_dares(Phase::Assault),
            Phase::Assemble => {
                let ready = mean(&|platoon| f32::from(arrived(platoon))) >= turn.weights().readiness
                    || waited as f32 >= turn.weights().assembly;
                let bridging = turn
                    .view
                    .marches
                    .iter()
                    .flat_map(|march| &march.waypoints)
                    .any(|waypoint| waypoint.task == Task::LayBridge);
                if ready && !bridging { if_it_dares(Phase::Soften) } else { None }
            }
            Phase::Soften => {
                let supported = self.posts.values().any(|post| post.duty == Duty::SupportByFire);
                let has_guns = turn.doctrine.fire_plan
                    && turn.view.batteries.iter().any(|battery| battery.volleys_left > 0);
                let prepared = !has_guns || waited as f32 >= turn.weights().preparation;
                (prepared && (!supported || (waited >= SOFTENING_SECONDS && lull >= LULL_SECONDS)))
                    .then_some(Phase::Assault)
            }
            Phase::Assault => None,
        }
    }

    /// Whether the side is about to break, against an enemy who is known to be the stronger by far.
    fn has_failed(&self, turn: &Turn, own: f32) -> bool {
        let nearly_broken = turn.view.attrition[turn.side].is_some_and(|it| {
            it.break_at < 100 && f32::from(it.lost) >= NEARLY_BROKEN * f32::from(it.break_at)
        });
        self.handed.is_none()
            && nearly_broken
            && turn.exit_for(&self.place).is_none()
            && turn.enemy_at(&self.place, Metres(1500.0)) > own
    }

    /// A side that is winning wants better odds, and one that is losing takes worse as time runs out.
    /// A player's order is obeyed at any odds.
    fn dares(&self, turn: &Turn, own: f32, to_spare: f32) -> bool {
        let place = &self.place;
        let places = turn.view.holders.iter().filter(|holder| **holder != Some(turn.side)).count();
        // The longer that nothing stirs, the less likely it is that the rest of the enemy is there.
        let quiet = turn.view.tick.since(self.last_fighting) as f32 / QUIET_SECONDS;
        let unsighted = turn.intel.unsighted() / places.max(1) as f32 / quiet.max(1.0);
        let opposition = turn.enemy_at(place, OUTSKIRTS) + unsighted;
        let need = if turn.lead() > 0.0 {
            turn.weights().prudence
        } else {
            (to_spare / TIME_TO_WORRY).clamp(0.0, 1.0)
        };
        self.handed.is_some() || (!self.contains && own >= need * turn.weights().attack_odds * opposition)
    }
}
