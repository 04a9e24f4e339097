//! Gives an exercise's order, and plays until everyone has stopped.

use std::sync::Arc;

use model::*;
use nav::PathMode;
use sim::Battle;
use sim::scene::BLUE;
use terrain::{Bearing, Point};

use super::exercise::{Exercise, Kind, Twist};
use super::stuck::Stuck;

/// Seconds of a barrage, and from its order to its first shells.
pub const BARRAGE: u16 = 180;
const BARRAGE_IN: u32 = 240;
/// Seconds that a timed move has to spare.
const TO_SPARE: u32 = 150;
/// Seconds for which nobody must move for all to have settled.
const SETTLED: u32 = 15;

pub struct Played {
    pub battle: Battle,
    pub refusal: Option<Refusal>,
    pub events: Vec<(Tick, Event)>,
    /// When the order was given, when it was to be done by the side's own estimate, and when it was.
    pub given: Tick,
    pub estimate: Option<Tick>,
    pub done: Option<Tick>,
    /// Where the formation's middle was, second by second.
    pub track: Vec<Point>,
    /// The way that its route last ran.
    pub last_stretch: Option<Bearing>,
    /// The squads in the carrier that was lost.
    stranded: Vec<UnitId>,
    pub stuck: usize,
}

impl Played {
    /// What the side was told had gone wrong.
    pub fn complaints(&self) -> Vec<String> {
        let told = self.events.iter().filter_map(|(_, event)| match event {
            Event::OrderFailed { reason, .. } => Some(reason.clone()),
            Event::Broke { formation, .. } if *formation == self.battle.id("b") => Some("it broke".into()),
            Event::NoRoute { to, .. } => Some(format!("no route to {to}")),
            _ => None,
        });
        self.refusal.map(|refusal| refusal.to_string()).into_iter().chain(told).collect()
    }

    /// The formation's units, but for those of which the side was told that they have dropped out.
    pub fn able(&self) -> Vec<UnitView> {
        let (view, id) = (self.battle.situation(Viewer::Side(BLUE)), self.battle.id("b"));
        let has_dropped_out = |unit: &UnitView| {
            let is_stranded = self.stranded.contains(&unit.id);
            self.events.iter().any(|(_, event)| match *event {
                Event::Routed { unit: routed, .. } => {
                    routed == unit.id || unit.status == Status::Aboard(routed)
                }
                Event::Broke { formation, .. } => formation == unit.platoon,
                Event::Reacted { reaction: Reaction::SquadsStranded, .. } => is_stranded,
                _ => false,
            })
        };
        let own = view.units.iter().filter(|unit| view.is_within(unit.platoon, id));
        own.filter(|unit| unit.status != Status::Destroyed && !unit.immobilised && !has_dropped_out(unit))
            .cloned()
            .collect()
    }

    /// The seconds by which it was late, and those that it was to take.
    pub fn lateness(&self) -> Option<(f32, f32)> {
        let estimate = self.estimate?;
        Some((
            self.done.map_or(f32::INFINITY, |done| done.0 as f32 - estimate.0 as f32),
            estimate.since(self.given) as f32,
        ))
    }
}

impl Exercise {
    /// With the time that the side expects it to be done, as the window would quote it.
    fn order(&self, battle: &Battle) -> (Order, Option<Tick>) {
        let (view, id, to) = (battle.view(Viewer::Side(BLUE)), battle.id("b"), self.waypoints[0].to);
        let (who, mut waypoints) = (Recipient::Formation(id), self.waypoints.clone());
        let order = match self.kind {
            Kind::Patrol => return (Order::Patrol { who, waypoints }, None),
            Kind::Exit => return (Order::Move { who, waypoints }, None),
            Kind::Barrage => {
                let lands = view.tick + BARRAGE_IN;
                let mission = PlannedFire {
                    at: to,
                    wait: Some(Wait::Until(lands)),
                    seconds: Some(BARRAGE),
                    ..PlannedFire::default()
                };
                return (Order::PlanFire { battery: Battery::OnMap(id), mission }, Some(lands));
            }
            Kind::Task(Task::Rearm) => Order::Rearm { who: who.clone() },
            Kind::Task(Task::PickUp) => {
                Order::Lift { carriers: id, passengers: battle.id("squads"), to, path: PathMode::Quickest }
            }
            Kind::Timed => {
                waypoints[0].arrive =
                    view.quote(&who, &waypoints).1.first().map(|soonest| *soonest + TO_SPARE);
                Order::Move { who: who.clone(), waypoints }
            }
            _ => Order::Move { who: who.clone(), waypoints },
        };
        // A round trip's waypoints are the battle's own.
        let mut trial = battle.reloaded();
        let sent = trial
            .order(BLUE, order.clone())
            .ok()
            .and_then(|()| trial.situation(Viewer::Side(BLUE)).latest_march(&who).cloned());
        (
            order,
            sent.and_then(|march| {
                view.quote(&who, &march.waypoints).1.get(march.waypoints.len() - 1).copied()
            }),
        )
    }

    pub fn play(&self) -> Result<Played, String> {
        let played = self.play_once(false)?;
        if self.twist == Twist::Saves && self.play_once(true)?.battle.hash() != played.battle.hash() {
            return Err("saved and loaded on the way, it ends with another hash".into());
        }
        Ok(played)
    }

    fn play_once(&self, reloads: bool) -> Result<Played, String> {
        let mut scenario = self.scenario.clone();
        let is_written = self.twist == Twist::LateArrival
            && !matches!(self.kind, Kind::Barrage | Kind::Task(Task::Rearm | Task::PickUp));
        if is_written {
            let own = Arc::make_mut(&mut scenario)
                .formations
                .iter_mut()
                .find(|it| it.id == "b")
                .expect("it is there");
            (own.orders, own.patrol) = (self.waypoints.clone(), self.kind == Kind::Patrol);
        }
        let mut battle = Battle::new(scenario, 1);
        // Guns may be given their mission before they come.
        let waits = if self.twist == Twist::LateArrival && self.kind != Kind::Barrage { 121 } else { 5 };
        (0..waits).for_each(|_| battle.step());
        let (given, (order, estimate)) = (battle.tick(), self.order(&battle));
        let refusal = if is_written { None } else { battle.order(BLUE, order).err() };
        let (mut events, mut track, mut stuck, mut still) = (Vec::new(), Vec::new(), Stuck::default(), 0);
        let (id, mut laps, mut last_stretch, mut stranded) = (battle.id("b"), 0, None, Vec::new());
        while still < SETTLED && battle.outcome().is_none() && laps < 2 {
            battle.step();
            if let Some(broken) = battle.broken_invariant() {
                return Err(broken);
            } else if reloads && battle.tick().0.is_multiple_of(97) {
                battle = battle.reloaded();
            }
            stuck.watch(&battle);
            let view = battle.situation(Viewer::Side(BLUE));
            events.extend(view.events.iter().map(|event| (view.tick, event.clone())));
            let own = || {
                view.units.iter().filter(|unit| {
                    unit.status == Status::Active && !unit.immobilised && view.is_within(unit.platoon, id)
                })
            };
            track.extend(Point::mean(own().filter(|unit| !stranded.contains(&unit.id)).map(|unit| unit.at)));
            if let Some([.., from, to]) = view
                .latest_march(&Recipient::Formation(id))
                .and_then(|march| march.legs.last())
                .map(|leg| &leg[..])
            {
                last_stretch = Some(from.bearing_to(*to));
            }
            let is_busy = !view.marches.is_empty()
                || view.batteries.iter().any(|it| it.missions().next().is_some())
                || view.units.iter().any(|unit| unit.speed != 0.0);
            still = if is_busy { 0 } else { still + 1 };
            // A lap ends on the way home, and the next begins with all its points.
            laps = match view.marches.iter().find(|march| march.patrol && !march.lap.is_empty()) {
                Some(march) if march.waypoints.len() == 1 => 1,
                Some(march) if laps == 1 && march.waypoints.len() > 1 => 2,
                _ => laps,
            };
            if self.twist == Twist::Losses && view.tick == given + 70 && own().count() > 2 {
                let is_spare =
                    |unit: &&UnitView| battle.scenario().setting.rules[unit.kind].role != Role::Engineer;
                if let Some(lost) = own().find(is_spare) {
                    stranded.extend(
                        view.units
                            .iter()
                            .filter(|unit| unit.status == Status::Aboard(lost.id))
                            .map(|unit| unit.id),
                    );
                    battle.knock_out(lost.id);
                    let news = battle.events(Viewer::Side(BLUE)).iter().skip(view.events.len());
                    events.extend(news.map(|event| (view.tick, event.clone())));
                }
            }
        }
        let is_done = |event: &Event| match event {
            Event::Arrived { formation, .. } => *formation == id,
            Event::Burst { .. } => self.kind == Kind::Barrage,
            _ => false,
        };
        let done = events.iter().find(|(_, event)| is_done(event)).map(|(tick, _)| *tick);
        let stuck = stuck.units().len();
        Ok(Played { battle, refusal, events, given, estimate, done, track, last_stretch, stranded, stuck })
    }
}
