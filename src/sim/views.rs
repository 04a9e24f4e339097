//! Making a view. This is the only way out of the battle for the window and the AIs, so everything
//! here reads the viewer's own units and knowledge, and the truth only for the observer.

use std::sync::Arc;

use model::{
    Activity, Allowance, Battery, BatteryView, BySide, Contact, DangerCache, FireRole, FireTarget, ForceId,
    FormationId, FormationView, MarchView, Objective, Recipient, Searchlight, Setting, SideId, SideView,
    Situation, Tick, UnitId, UnitView, Viewer, odds,
};
use terrain::Metres;

use super::Battle;
use super::command::{self, Formations};
use super::ground::{Ground, Obstacles};
use super::knowledge::Intelligence;
use super::movement::Marches;
use super::scenario_index::ScenarioIndex;
use super::score::Scoreboard;
use super::support::{Batteries, Clouds, Guns};
use super::unit::{UnitInfo, UnitRef};
use crate::combat::{self, FireOrder, Target};
use crate::command::OrderQueue;
use crate::stores::Load;

impl Battle {
    pub fn view(&self, viewer: Viewer) -> SideView {
        let cache = match viewer {
            Viewer::Side(side) => self.world.resource::<Intelligence>()[side].danger_cache.clone(),
            Viewer::Observer => DangerCache::default(),
        };
        let (setting, nav) = (self.setting(viewer).clone(), self.obstacles(viewer).nav().clone());
        SideView::new(setting, nav, self.situation(viewer), cache)
    }

    /// As the viewer knows it.
    pub fn setting(&self, viewer: Viewer) -> &Arc<Setting> {
        self.index().setting_known_to(viewer)
    }

    fn obstacles(&self, viewer: Viewer) -> &Obstacles {
        match viewer {
            Viewer::Side(side) => &self.world.resource::<Intelligence>()[side].obstacles,
            Viewer::Observer => &self.world.resource::<Ground>().obstacles,
        }
    }

    pub fn situation(&self, viewer: Viewer) -> Situation {
        self.situation_with(viewer, |side| viewer.commands(side))
    }

    /// The observer's, less the units, formations and marches, which the sides' own have.
    pub fn situation_without_forces(&self) -> Situation {
        self.situation_with(Viewer::Observer, |_| false)
    }

    fn situation_with(&self, viewer: Viewer, has_forces: impl Fn(SideId) -> bool + Copy) -> Situation {
        let (index, obstacles) = (self.index(), self.obstacles(viewer));
        let units = BySide::new(index.infos.rows, self.units());
        let (formations, scoreboard) =
            (self.world.resource::<Formations>(), self.world.resource::<Scoreboard>());
        let (marches, places) = self.march_views(has_forces);
        let (contacts, allowance) = match viewer {
            Viewer::Side(side) => {
                let knowledge = &self.world.resource::<Intelligence>()[side];
                let mut contacts: Vec<Contact> =
                    knowledge.tracks.values().map(|track| track.contact).collect();
                contacts.sort_unstable_by_key(|contact| contact.id);
                (contacts, formations.preparations[side].left_of(index.scenario.allowances[side]))
            }
            Viewer::Observer => (Vec::new(), Allowance::default()),
        };
        let intelligence = self.world.resource::<Intelligence>();
        let (is_over, setting) = (scoreboard.outcome.is_some(), index.setting());
        let (holders, contested) = match viewer {
            Viewer::Side(side) if !is_over => (&intelligence[side].holders, &intelligence[side].contested),
            _ => (&scoreboard.holders, &scoreboard.contested),
        };
        let scores = match viewer {
            Viewer::Side(side) if !is_over || index.scenario.in_campaign => {
                scoreboard.estimate(index, side, &intelligence[side])
            }
            _ => scoreboard.scores(index),
        };
        let is_known = |objective: &Objective| objective.known_to.is_none_or(|side| viewer.commands(side));
        let is_listed = |id: &_| setting.objective(*id).is_some_and(is_known);
        let holders = setting.objectives.iter().zip(holders).filter(|(it, _)| is_known(it));
        let own_units = index.infos.iter().filter(|info| has_forces(info.side));
        let own_formations = index.formation_ids().filter(|id| has_forces(id.side()));
        let own_guns =
            self.world.resource::<Batteries>().all.iter().filter(|guns| viewer.commands(guns.side));
        let own_sides = SideId::BOTH.into_iter().filter(|side| viewer.commands(*side));
        Situation {
            viewer,
            tick: self.tick(),
            units: own_units.map(|info| self.unit_view(info, &units, &marches, places[info.id])).collect(),
            formations: own_formations.map(|id| self.formation_view(id, formations, &units)).collect(),
            marches,
            contacts,
            suspicions: match viewer {
                Viewer::Side(side) => intelligence[side].suspicions.shown().clone(),
                Viewer::Observer => Default::default(),
            },
            drawings: match viewer {
                Viewer::Side(side) => formations.drawings[side].clone(),
                Viewer::Observer => Default::default(),
            },
            wrecks: obstacles.wrecks.clone(),
            marks: obstacles.marks.clone(),
            clouds: self.world.resource::<Clouds>().seen_by(viewer),
            batteries: own_guns.map(|guns| battery_view(index, guns, &units)).collect(),
            located: own_sides
                .clone()
                .flat_map(|side| &intelligence[side].fixes)
                .map(|fix| fix.located)
                .filter(|_| viewer != Viewer::Observer)
                .collect(),
            demolitions: own_sides
                .clone()
                .flat_map(|side| &formations.preparations[side].demolitions)
                .copied()
                .collect(),
            targets: own_sides
                .flat_map(|side| formations.preparations[side].targets.iter().copied())
                .collect(),
            allowance,
            holders: holders.map(|(_, holder)| *holder).collect(),
            contested: contested.iter().copied().filter(is_listed).collect(),
            attrition: SideId::BOTH
                .map(|side| viewer.commands(side).then(|| scoreboard.attrition(index, side))),
            scores,
            truce: scoreboard.truce,
            events: self.events(viewer).to_vec(),
            outcome: scoreboard.outcome,
        }
    }

    /// The viewer's marches and orders on their way, and each unit's place among them. A unit that is
    /// marching keeps its place until the next order reaches it.
    fn march_views(&self, is_shown: impl Fn(SideId) -> bool) -> (Vec<MarchView>, BySide<Option<u16>>) {
        let index = self.index();
        let (mut views, mut places) = (Vec::new(), index.infos.map(|_| None));
        for march in self.world.resource::<Marches>().all.iter().filter(|march| is_shown(march.side)) {
            march.members.iter().for_each(|member| places[member.unit] = Some(views.len() as u16));
            views.push(march.view(self.tick()));
        }
        for sent in self.world.resource::<OrderQueue>().pending.iter().filter(|sent| is_shown(sent.side)) {
            for unit in sent.units(index) {
                places[unit].get_or_insert(views.len() as u16);
            }
            views.push(MarchView {
                side: sent.side,
                who: sent.who.clone(),
                formation: index.reports_as(&sent.who),
                waypoints: sent.waypoints.clone(),
                legs: Vec::new(),
                travelled: Metres(0.0),
                seconds_left: 0.0,
                later_seconds: Vec::new(),
                starts: Some(sent.due),
                patrol: sent.patrol,
                lap: Vec::new(),
            });
        }
        (views, places)
    }

    fn unit_view(
        &self,
        info: &UnitInfo,
        units: &BySide<UnitRef>,
        marches: &[MarchView],
        march: Option<u16>,
    ) -> UnitView {
        let index = self.index();
        let (unit, kind) = (&units[info.id], index.kind(info.id));
        let (body, condition) = (unit.body, unit.condition);
        let march = march.filter(|_| body.status.is_alive());
        let awaiting = march.is_some_and(|place| marches[usize::from(place)].starts.is_some());
        let told_to_fire = self.component::<FireOrder>(info.id).and_then(|order| match order.target {
            Target::Unit(enemy) => Some(FireTarget::Contact(
                self.world.resource::<Intelligence>()[info.side].tracks.get(&enemy)?.contact.id,
            )),
            Target::Area { at, .. } => Some(FireTarget::Area(at)),
        });
        let shares = unit
            .arms
            .rounds
            .iter()
            .zip(&kind.weapons)
            .map(|(left, full)| f32::from(*left) / f32::from(full.rounds.max(1)));
        let hull_down = self.is_hull_down(info, unit);
        UnitView {
            id: info.id,
            side: info.side,
            platoon: info.platoon,
            kind: info.kind,
            status: body.status,
            activity: activity(index, self.tick(), info.id, unit, awaiting, told_to_fire),
            at: body.at,
            heading: body.heading,
            turret: body.turret,
            speed: body.speed,
            men: condition.men,
            immobilised: condition.immobilised,
            disarmed: condition.disarmed,
            morale: condition.morale,
            suppression: condition.suppression,
            ammunition: if kind.weapons.is_empty() {
                1.0
            } else {
                shares.sum::<f32>() / kind.weapons.len() as f32
            },
            dug_in: body.dug_in,
            hull_down,
            turret_down: combat::lies_low(kind, self.tick(), (body, condition, unit.arms, unit.drive))
                && (hull_down || body.is_entrenched(kind)),
            searchlight: if body.is_active() { body.searchlight } else { Searchlight::Off },
            march,
            smoke: unit.arms.smoke,
            told_to_fire,
            stores: kind.stores().and_then(|_| self.component::<Load>(info.id)).map(|load| load.stores),
            rounds: Some(std::array::from_fn(|weapon| unit.arms.rounds.get(weapon).copied().unwrap_or(0))),
        }
    }

    fn is_hull_down(&self, info: &UnitInfo, unit: &UnitRef) -> bool {
        let watched = unit.arms.aim.map(|aim| aim.target).or(unit.eyes.seen.first().copied());
        let track =
            watched.and_then(|enemy| self.world.resource::<Intelligence>()[info.side].tracks.get(&enemy));
        track.filter(|_| !unit.body.is_moving()).is_some_and(|track| {
            let index = self.index();
            odds::is_hull_down(
                index.setting().sight(),
                track.contact.at,
                odds::ENEMY_EYE,
                unit.body.at,
                index.kind(info.id),
            )
        })
    }

    pub fn has_mission(&self, platoon: FormationId) -> bool {
        self.world.resource::<Formations>().missions.contains_key(&platoon)
    }

    pub fn has_missions(&self, side: SideId) -> bool {
        self.world.resource::<Formations>().missions.keys().any(|platoon| platoon.side() == side)
    }

    pub fn has_assigned_guns(&self, side: SideId) -> bool {
        self.world
            .resource::<Batteries>()
            .all
            .iter()
            .any(|guns| guns.side == side && guns.role != FireRole::General)
    }

    /// Those that an accepted order to `who` reaches, each once.
    pub fn platoons_of(&self, who: &Recipient) -> Vec<FormationId> {
        let index = self.index();
        let mut platoons =
            Vec::from_iter(index.addressees(who).into_iter().map(|unit| index.info(unit).platoon));
        platoons.dedup();
        platoons
    }

    fn formation_view(
        &self,
        id: FormationId,
        formations: &Formations,
        units: &BySide<UnitRef>,
    ) -> FormationView {
        let index = self.index();
        let (formation, (key, name)) = (index.formation(id), index.labels[id].clone());
        let link = command::link(index, id, self.tick(), |unit: UnitId| command::radio(&units[unit]));
        FormationView {
            id,
            key,
            name,
            side: formation.side,
            parent: index.parent(id),
            procedures: formations.get(id).procedures,
            training: formation.training,
            in_contact: link.in_contact,
            delay: link.delay,
            arc: formations.get(id).arc,
            broken_until: formations.get(id).broken_until,
            scripted: !formations.get(id).released
                && index.scenario.chain_of_command(id).any(|above| index.formation(above).scripted),
            mission: formations.missions.get(&id).cloned(),
            low_ammunition: formations.get(id).low_ammunition,
        }
    }
}

fn activity(
    index: &ScenarioIndex,
    now: Tick,
    id: UnitId,
    unit: &UnitRef,
    awaiting_orders: bool,
    told: Option<FireTarget>,
) -> Activity {
    /// A unit that fires at an area, or loads turret down, is shown as engaging for this many seconds after each round.
    const BETWEEN_ROUNDS: u32 = 15;
    let on_foot = index.kind(id).on_foot();
    let engaging = unit.arms.aim.is_some()
        || (told.is_some() || now < unit.arms.ready_at && unit.drive.march.is_none())
            && unit.arms.fired_within(now, BETWEEN_ROUNDS);
    let standing = unit.drive.march.is_none();
    match &unit.drive.errand {
        _ if unit.condition.routing => Activity::Routing,
        _ if on_foot && unit.condition.is_pinned(index) => Activity::Pinned,
        _ if unit.condition.immobilised => Activity::Immobilised,
        _ if !unit.condition.is_ready() => Activity::Unready,
        Some(trip) => trip.errand.activity(),
        None if unit.condition.is_stunned(index, id, now) && unit.drive.activity != Activity::Withdrawing => {
            Activity::Surprised
        }
        None if engaging && unit.drive.activity != Activity::Withdrawing && !unit.body.is_moving() => {
            Activity::Engaging
        }
        None if standing && awaiting_orders => Activity::AwaitingOrders,
        None if unit.drive.post.is_some() => Activity::Sheltering,
        None if standing && unit.drive.defending && unit.body.dug_in < if on_foot { 1.0 } else { 0.5 } => {
            Activity::DiggingIn
        }
        None if standing && (unit.drive.defending || unit.body.dug_in > 0.0) => Activity::Defending,
        None => unit.drive.activity,
    }
}

fn battery_view(index: &ScenarioIndex, guns: &Guns, units: &BySide<UnitRef>) -> BatteryView {
    let ready = guns.readiness(index, |unit| units[unit]);
    let name = match guns.battery {
        Battery::OnMap(platoon) => index.labels[platoon].1.clone(),
        Battery::OffMap(support) => index.scenario.support[support].name.as_str().into(),
    };
    BatteryView {
        battery: guns.battery,
        side: guns.side,
        name,
        weapon: guns.weapon,
        guns: ready.guns,
        volleys_left: ready.volleys,
        at: ready.at,
        mission: guns.mission,
        queue: guns.queue.clone(),
        role: guns.role,
    }
}
