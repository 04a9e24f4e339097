//! Making a view. This is the only way out of the battle for the window and the AIs, so everything
//! here reads the viewer's own units and knowledge, and the truth only for the observer.

use std::sync::Arc;

use super::command::{self, Command};
use super::ground::{Chart, Ground};
use super::knowledge::{self, Intelligence};
use super::movement::Marches;
use super::score::{self, Standing};
use super::stage::Stage;
use super::support::{Batteries, Clouds, Guns};
use super::unit::{Tag, UnitRef};
use super::{
    Activity, BatteryView, Battle, Contact, FormationView, MarchView, SideView, Situation, UnitView, Viewer,
    combat,
};
use crate::nav::Mark;
use crate::scenario::{Allowance, Battery, FormationId, Setting, SideId, UnitId};
use crate::terrain::Metres;

impl Viewer {
    pub fn commands(self, side: SideId) -> bool {
        self == Viewer::Observer || self == Viewer::Side(side)
    }
}

impl SideView {
    /// A view of a stored situation, with its obstacle map drawn again.
    pub fn recalled(setting: Arc<Setting>, situation: Situation) -> SideView {
        let mut nav = Chart::of(situation.marks.clone(), situation.wrecks.clone(), &setting).nav().clone();
        for cell in
            situation.contacts.iter().filter_map(|contact| knowledge::closed_by(&setting.rules, contact))
        {
            nav.set_mark(cell, Mark::Enemy, true);
        }
        nav.set_threats(knowledge::threats(&setting.rules, situation.contacts.iter(), situation.tick));
        SideView { setting, nav, situation }
    }
}

impl Battle {
    pub fn view(&self, viewer: Viewer) -> SideView {
        SideView {
            setting: self.scenario().setting.clone(),
            nav: self.chart(viewer).nav().clone(),
            situation: self.situation(viewer),
        }
    }

    fn chart(&self, viewer: Viewer) -> &Chart {
        match viewer {
            Viewer::Side(side) => &self.world.resource::<Intelligence>()[side].chart,
            Viewer::Observer => &self.world.resource::<Ground>().chart,
        }
    }

    pub fn situation(&self, viewer: Viewer) -> Situation {
        let (stage, chart) = (self.stage(), self.chart(viewer));
        let units: Vec<UnitRef> = self.units().collect();
        let (command, standing) = (self.world.resource::<Command>(), self.world.resource::<Standing>());
        let (marches, places) = self.march_views(viewer);
        let (contacts, holders, allowance) = match viewer {
            Viewer::Side(side) => {
                let knowledge = &self.world.resource::<Intelligence>()[side];
                let mut contacts: Vec<Contact> =
                    knowledge.tracks.values().map(|track| track.contact).collect();
                contacts.sort_unstable_by_key(|contact| contact.id);
                (
                    contacts,
                    &knowledge.holders,
                    command.preparations[side].left_of(stage.scenario.allowances[side]),
                )
            }
            Viewer::Observer => (Vec::new(), &standing.holders, Allowance::default()),
        };
        let (holders, scores) = match standing.outcome {
            Some(_) => (&standing.holders, self.tallies().map(|tally| tally.score)),
            None => (holders, score::estimate(stage.setting(), holders, &chart.wrecks)),
        };
        let own_units = stage.tags.iter().filter(|tag| viewer.commands(tag.side));
        let own_formations = stage.formation_ids().filter(|id| viewer.commands(stage.formation(*id).side));
        let own_guns =
            self.world.resource::<Batteries>().all.iter().filter(|guns| viewer.commands(guns.side));
        let own_sides = SideId::BOTH.into_iter().filter(|side| viewer.commands(*side));
        Situation {
            viewer,
            tick: self.tick(),
            units: own_units
                .map(|tag| self.unit_view(tag, &units, &marches, places[tag.id.index()]))
                .collect(),
            formations: own_formations.map(|id| self.formation_view(id, command, &units)).collect(),
            marches,
            contacts,
            wrecks: chart.wrecks.clone(),
            marks: chart.marks.clone(),
            clouds: self.world.resource::<Clouds>().seen_by(viewer),
            batteries: own_guns.map(|guns| battery_view(stage, guns, &units)).collect(),
            targets: own_sides.flat_map(|side| command.preparations[side].targets.iter().copied()).collect(),
            allowance,
            holders: holders.clone(),
            scores,
            events: self.events(viewer).to_vec(),
            outcome: standing.outcome,
        }
    }

    /// The viewer's marches and orders on their way, and each unit's place among them. A unit that is
    /// marching keeps its place until the next order reaches it.
    fn march_views(&self, viewer: Viewer) -> (Vec<MarchView>, Vec<Option<u16>>) {
        let stage = self.stage();
        let (mut views, mut places) = (Vec::new(), vec![None; stage.tags.len()]);
        for march in self.world.resource::<Marches>().all.iter().filter(|march| viewer.commands(march.side)) {
            march.members.iter().for_each(|member| places[member.unit.index()] = Some(views.len() as u16));
            views.push(march.view());
        }
        for sent in
            self.world.resource::<Command>().dispatches.iter().filter(|sent| viewer.commands(sent.side))
        {
            for unit in sent.units(stage) {
                places[unit.index()].get_or_insert(views.len() as u16);
            }
            views.push(MarchView {
                side: sent.side,
                who: sent.who.clone(),
                formation: stage.reports_as(&sent.who),
                waypoints: sent.waypoints.clone(),
                legs: Vec::new(),
                travelled: Metres(0.0),
                seconds_left: 0.0,
                starts: Some(sent.due),
                patrol: sent.patrol,
                lap: Vec::new(),
            });
        }
        (views, places)
    }

    fn unit_view(&self, tag: &Tag, units: &[UnitRef], marches: &[MarchView], march: Option<u16>) -> UnitView {
        let stage = self.stage();
        let (unit, kind) = (&units[tag.id.index()], stage.kind(tag.id));
        let (body, condition) = (unit.body, unit.condition);
        let march = march.filter(|_| body.status.is_alive());
        let awaiting = march.is_some_and(|place| marches[usize::from(place)].starts.is_some());
        let shares = unit
            .arms
            .rounds
            .iter()
            .zip(&kind.weapons)
            .map(|(left, full)| f32::from(*left) / f32::from(full.rounds.max(1)));
        UnitView {
            id: tag.id,
            side: tag.side,
            platoon: tag.platoon,
            kind: tag.kind,
            status: body.status,
            activity: activity(unit, kind.on_foot(), awaiting),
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
            hull_down: self.is_hull_down(tag, unit),
            march,
        }
    }

    fn is_hull_down(&self, tag: &Tag, unit: &UnitRef) -> bool {
        let watched = unit.arms.aim.map(|aim| aim.target).or(unit.eyes.seen.first().copied());
        let track =
            watched.and_then(|enemy| self.world.resource::<Intelligence>()[tag.side].tracks.get(&enemy));
        track.filter(|_| !unit.body.is_moving()).is_some_and(|track| {
            let stage = self.stage();
            combat::is_hull_down(
                stage.setting().sight(),
                track.contact.at,
                combat::ENEMY_EYE,
                unit.body.at,
                stage.kind(tag.id),
            )
        })
    }

    fn formation_view(&self, id: FormationId, command: &Command, units: &[UnitRef]) -> FormationView {
        let stage = self.stage();
        let (formation, (key, name)) = (stage.formation(id), stage.labels[id.index()].clone());
        let link = command::link(stage, id, self.tick(), |unit: UnitId| command::radio(&units[unit.index()]));
        FormationView {
            id,
            key,
            name,
            side: formation.side,
            parent: formation.parent,
            procedures: command.platoon(id).procedures,
            training: formation.training,
            in_contact: link.in_contact,
            delay: link.delay,
        }
    }
}

fn activity(unit: &UnitRef, on_foot: bool, awaiting_orders: bool) -> Activity {
    let standing = unit.drive.march.is_none();
    match &unit.drive.errand {
        _ if unit.condition.routing => Activity::Routing,
        _ if on_foot && unit.condition.is_pinned() => Activity::Pinned,
        _ if unit.condition.immobilised => Activity::Immobilised,
        Some(trip) => trip.errand.activity(),
        None if unit.arms.aim.is_some() && !unit.body.is_moving() => Activity::Engaging,
        None if standing && awaiting_orders => Activity::AwaitingOrders,
        None if standing && unit.drive.defending && unit.body.dug_in < if on_foot { 1.0 } else { 0.5 } => {
            Activity::DiggingIn
        }
        None if standing && (unit.drive.defending || unit.body.dug_in > 0.0) => Activity::Defending,
        None => unit.drive.activity,
    }
}

fn battery_view(stage: &Stage, guns: &Guns, units: &[UnitRef]) -> BatteryView {
    let ready = guns.readiness(stage, |unit| units[unit.index()]);
    let name = match guns.battery {
        Battery::OnMap(platoon) => stage.labels[platoon.index()].1.clone(),
        Battery::OffMap(support) => stage.scenario.support[support.index()].name.as_str().into(),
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
    }
}
