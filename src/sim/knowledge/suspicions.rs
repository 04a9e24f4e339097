//! Where a side suspects the enemy to be, and how it learns better.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use model::{
    Contact, FormationId, Identity, MAX_MARKS, Masking, Objective, Post, Refusal, Setting, SideId,
    Silhouette, Suspicion, ThreatSource, Tick, WHOLE_UNIT, Wreck, likely_posts, silhouette,
};
use scenario::Arrival;
use serde::{Deserialize, Serialize};
use terrain::{Cell, Metres, Point};

use super::sensors::{Sensors, SensorsParam};
use super::{Intelligence, Knowledge, witness};
use crate::support::Batteries;
use crate::unit::{Body, Column};

/// Seconds between reviews of a side's suspicions.
const REVIEW_EVERY: u32 = 15;
/// Reviews running in which a post must be seen to be empty.
const LOOKS_TO_CLEAR: u8 = 3;
/// A unit this near a post would have stumbled on whoever was there.
const SEARCHED: Metres = Metres(60.0);
/// The blocks across the posts of a located firer, of a small area, and of a large one or of one of many objectives.
const FIRER_ACROSS: u8 = 2;
const AREA_ACROSS: u8 = 3;
const OBJECTIVE_ACROSS: [u8; 2] = [4, 2];
const FEW_OBJECTIVES: usize = 10;
/// A unit is looked for as if it were a tank, unless it is known to be a squad, which is this size.
const SQUAD_SIZE: f32 = 0.07;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Suspicions {
    all: Vec<Suspected>,
    /// What the side is shown. It follows from `all`.
    #[serde(skip)]
    shown: Arc<Vec<Suspicion>>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Suspected {
    source: ThreatSource,
    at: Cell,
    radius: Metres,
    posts: Vec<WatchedPost>,
    /// The units that are looked for at each post, in parts of `WHOLE_UNIT`, and how often that has been halved since
    /// some were found.
    weight: u16,
    halvings: u8,
    since: Tick,
    /// The platoon that a report is about, so that it can be told again. The side is not shown this.
    platoon: Option<FormationId>,
    /// He is not looked for before then, so empty ground says nothing.
    due: Tick,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct WatchedPost {
    post: Post,
    /// Reviews running in which it has been seen to be empty.
    looks: u8,
    /// When it was last known to be.
    empty_at: Option<Tick>,
}

impl Suspected {
    /// A unit on each of these cells.
    fn exactly(source: ThreatSource, posts: &[Post], since: Tick) -> Suspected {
        let at = Point::mean(posts.iter().map(|post| post.at.centre())).unwrap_or_default().cell();
        let posts = posts.iter().map(|&post| WatchedPost { post, looks: 0, empty_at: None }).collect();
        Suspected {
            source,
            at,
            radius: Metres(0.0),
            posts,
            weight: WHOLE_UNIT,
            halvings: 0,
            since,
            platoon: None,
            due: since,
        }
    }

    /// So many units, somewhere in a circle.
    fn somewhere(
        setting: &Setting,
        source: ThreatSource,
        (at, radius): (Cell, Metres),
        units: f32,
        since: Tick,
    ) -> Suspected {
        let across = match source {
            ThreatSource::Expected => {
                OBJECTIVE_ACROSS[usize::from(setting.objectives.len() > FEW_OBJECTIVES)]
            }
            ThreatSource::Located => FIRER_ACROSS,
            _ if radius.0 > setting.figures.danger.mark_radius => OBJECTIVE_ACROSS[0],
            _ => AREA_ACROSS,
        };
        let cells = likely_posts(setting, at, radius, across);
        let posts: Vec<Post> = cells.into_iter().map(|at| Post { at, identity: Identity::Unknown }).collect();
        let weight = (units * f32::from(WHOLE_UNIT) / posts.len() as f32).ceil() as u16;
        Suspected { at, radius, weight, ..Suspected::exactly(source, &posts, since) }
    }

    fn holds(&self, point: Point) -> bool {
        self.at.distance(point.cell()) <= self.radius
    }

    fn shown(&self) -> Suspicion {
        let posts = self.posts.iter().filter(|it| it.empty_at.is_none()).map(|it| it.post).collect();
        let weight = self.weight.checked_shr(self.halvings.into()).unwrap_or(0);
        Suspicion { source: self.source, at: self.at, radius: self.radius, posts, weight, since: self.since }
    }
}

impl Suspicions {
    pub fn shown(&self) -> &Arc<Vec<Suspicion>> {
        &self.shown
    }

    /// Brings what the side is shown up to date.
    pub fn show(&mut self) {
        let shown = self.all.iter().map(Suspected::shown).filter(|it| it.weight > 0 && !it.posts.is_empty());
        self.shown = Arc::new(shown.collect());
    }

    /// A halted enemy is taken to be there still when his contact has faded.
    pub(super) fn remember(&mut self, contacts: &mut [Contact]) {
        // Tracks come in the order of the enemy's ids, which must decide nothing.
        contacts.sort_unstable_by_key(|contact| contact.id);
        for contact in contacts {
            let post = Post { at: contact.at.cell(), identity: contact.identity };
            self.all.push(Suspected::exactly(ThreatSource::Remembered, &[post], contact.last_seen));
        }
        self.show();
    }

    /// Marks a position, or takes away the nearest mark or report that covers the cell.
    pub fn mark(&mut self, setting: &Setting, at: Cell, marked: bool, now: Tick) -> Result<(), Refusal> {
        let figures = &setting.figures.danger;
        let marks = || self.all.iter().filter(|it| it.source == ThreatSource::Marked);
        if !marked {
            let covering =
                (0..self.all.len()).filter(|place| self.all[*place].shown().can_be_unmarked_at(setting, at));
            let nearest = covering.min_by_key(|place| self.all[*place].at.distance(at).0 as u32);
            self.all.remove(nearest.ok_or(Refusal::NotMarked(at))?);
        } else if marks().all(|mark| mark.at != at) {
            if marks().count() >= MAX_MARKS {
                return Err(Refusal::TooManyMarks(MAX_MARKS));
            }
            let circle = (at, Metres(figures.mark_radius));
            self.all.push(Suspected::somewhere(setting, ThreatSource::Marked, circle, figures.position, now));
        }
        self.show();
        Ok(())
    }
}

/// Tells each side what the scenario's intelligence has for it. It is told again once the enemy has deployed.
fn brief(sensors: &Sensors, bodies: &Column<Body>, side: SideId, suspicions: &mut Suspicions) {
    let (index, now) = (sensors.index, sensors.now);
    let (setting, source) = (index.setting(), ThreatSource::Reported);
    let report = |platoon| {
        // Squads that ride are not seen, and those still to come are put where they will come on.
        let units = index
            .units_of(platoon)
            .filter(|unit| bodies[*unit].is_active() || bodies[*unit].status == model::Status::Expected);
        let post =
            |unit| Post { at: bodies[unit].at.cell(), identity: Identity::Identified(index.info(unit).kind) };
        let posts: Vec<Post> = units.map(post).collect();
        let due = match index.formation(platoon).arrival {
            Arrival::Start => now,
            Arrival::At(tick) => tick,
            Arrival::Trigger => setting.end(),
        };
        Suspected { platoon: Some(platoon), due, ..Suspected::exactly(source, &posts, now) }
    };
    if now == Tick(0) {
        let suspected =
            |circle| Suspected::somewhere(setting, source, circle, setting.figures.danger.position, now);
        suspicions.all.extend(index.scenario.reported_positions(side).map(suspected));
        suspicions.all.extend(index.scenario.reported_platoons(side).into_iter().map(report));
    } else {
        for suspected in &mut suspicions.all {
            suspected.platoon.into_iter().for_each(|platoon| *suspected = report(platoon));
        }
    }
}

pub fn review(
    sensors: SensorsParam,
    bodies: Query<&Body>,
    batteries: Res<Batteries>,
    mut knowledge: ResMut<Intelligence>,
) {
    let sensors = &sensors.fetch();
    let bodies = &Column::of(bodies, sensors.index);
    let (setting, now) = (sensors.index.setting(), sensors.now);
    for side in SideId::BOTH {
        let knowledge = &mut knowledge[side];
        let own_guns = batteries.all.iter().filter(|guns| guns.side == side);
        let missions = own_guns.filter_map(|guns| Some((guns.weapon, guns.mission?)));
        knowledge.maskings =
            Masking::all(setting, sensors.clouds.seen_by(model::Viewer::Side(side)).iter(), missions);
        let briefed = now == Tick(0) || now == Tick(1) && !setting.zones.is_empty();
        if briefed {
            brief(sensors, bodies, side, &mut knowledge.suspicions);
        }
        let located = take_in_fixes(setting, knowledge, now);
        if located {
            knowledge.new_threat = Some(now);
        }
        let routine = now.0.is_multiple_of(REVIEW_EVERY);
        if routine || briefed || knowledge.new_threat == Some(now) {
            expect_at_objectives(sensors, side, knowledge);
            account_for(setting, side, knowledge, now);
            if routine && now > Tick(0) {
                knowledge.suspicions.all.iter_mut().for_each(|suspected| look_over(sensors, side, suspected));
            }
            knowledge.suspicions.show();
        }
    }
}

/// Says whether an unseen firer has just been located in a new place.
fn take_in_fixes(setting: &Setting, knowledge: &mut Knowledge, now: Tick) -> bool {
    let (all, mut is_news) = (&mut knowledge.suspicions.all, false);
    for located in knowledge.fixes.iter().map(|fix| fix.located).filter(|it| it.direct && it.heard == now) {
        let Some(at) = located.at else { continue };
        let is_near = |other: Point| other.distance(at) <= located.error;
        let is_placed = |it: &&mut Suspected| {
            it.source != ThreatSource::Expected
                && (it.holds(at) || is_near(it.at.centre()))
                && it.halvings == 0
        };
        if let Some(known) = all.iter_mut().find(is_placed) {
            // He has fired again, so he is there whatever has been seen.
            known.since = now;
            known.posts.iter_mut().for_each(|post| (post.looks, post.empty_at) = (0, None));
        } else if !knowledge.tracks.values().any(|track| is_near(track.contact.at)) {
            let (circle, units) = ((at.cell(), located.error), setting.figures.danger.firers);
            all.push(Suspected::somewhere(setting, ThreatSource::Located, circle, units, now));
            is_news = true;
        }
    }
    is_news
}

/// The enemy is expected on the objectives that he is believed to hold, and after a while on those that nobody does.
fn expect_at_objectives(sensors: &Sensors, side: SideId, knowledge: &mut Knowledge) {
    let (index, now) = (sensors.index, sensors.now);
    let (setting, figures) = (index.setting(), &index.figures().danger);
    let could_be_his = |(objective, holder): &(&Objective, &Option<SideId>)| {
        let unheld = objective.exit_for != Some(side.enemy()) && now.0 as f32 >= figures.unheld_after;
        objective.is_known_to(side) && holder.map_or(unheld, |holder| holder != side)
    };
    let objectives: Vec<_> = setting.objectives.iter().zip(&knowledge.holders).filter(could_be_his).collect();
    let circle = |objective: &Objective| (objective.at, Metres(objective.radius.0 + figures.outposts));
    let is_about = |suspected: &Suspected, objective: &Objective| {
        suspected.source == ThreatSource::Expected && (suspected.at, suspected.radius) == circle(objective)
    };
    let all = &mut knowledge.suspicions.all;
    all.retain(|it| {
        it.source != ThreatSource::Expected || objectives.iter().any(|(objective, _)| is_about(it, objective))
    });
    // A side has only its own strength to go by.
    let own = index.infos.iter().filter(|info| info.side == side).count() as f32;
    let places = setting.objectives.iter().filter(|objective| objective.is_known_to(side)).count() as f32;
    for (objective, _) in objectives {
        if !all.iter().any(|it| is_about(it, objective)) {
            let units = figures.position.max(own * figures.garrison / places);
            all.push(Suspected::somewhere(setting, ThreatSource::Expected, circle(objective), units, now));
        }
    }
}

/// Drops what is too old, and what the enemies who have been found explain.
fn account_for(setting: &Setting, side: SideId, knowledge: &mut Knowledge, now: Tick) {
    let Knowledge { suspicions: Suspicions { all, .. }, tracks, obstacles, .. } = knowledge;
    let contacts = || tracks.values().map(|track| &track.contact);
    let wrecks: Vec<&Wreck> = obstacles.wrecks.iter().filter(|wreck| wreck.side != side).collect();
    let mut taken: Vec<Cell> =
        contacts().map(|it| it.at).chain(wrecks.iter().map(|it| it.at)).map(Point::cell).collect();
    taken.sort_unstable();
    all.retain_mut(|suspected| {
        let is_exact = suspected.radius.0 == 0.0;
        suspected.posts.retain(|it| !is_exact || taken.binary_search(&it.post.at).is_err());
        let fades = matches!(suspected.source, ThreatSource::Remembered | ThreatSource::Located);
        !(suspected.posts.is_empty()
            || fades && now.since(suspected.since) as f32 > setting.figures.danger.remembered)
    });
    let remembered = all.iter().filter(|it| it.source == ThreatSource::Remembered).map(|it| it.at.centre());
    let found: Vec<Point> = contacts().map(|it| it.at).chain(remembered).collect();
    for suspected in all.iter_mut().filter(|it| it.radius.0 > 0.0 && it.source != ThreatSource::Marked) {
        // An older wreck cannot be the one who fired.
        let dead = wrecks.iter().filter(|wreck| wreck.since >= suspected.since).map(|wreck| wreck.at);
        let found = found.iter().copied().chain(dead).filter(|at| suspected.holds(*at)).count();
        let expected = usize::from(suspected.weight) * suspected.posts.len() / usize::from(WHOLE_UNIT);
        let halvings = match suspected.source {
            ThreatSource::Located if found > 0 => u8::MAX,
            _ if 4 * found < 3 * expected.max(1) => 0,
            // Ground that is worth holding may always hold more.
            ThreatSource::Expected => 2,
            _ => u8::MAX,
        };
        suspected.halvings = suspected.halvings.max(halvings);
    }
    all.retain(|suspected| suspected.halvings < u8::MAX);
}

/// Clears the posts that have been watched for long enough, from near enough to have found a unit that lay hidden there.
fn look_over(sensors: &Sensors, side: SideId, suspected: &mut Suspected) {
    let (index, now) = (sensors.index, sensors.now);
    let (setting, figures) = (index.setting(), &index.figures().danger);
    if suspected.source == ThreatSource::Marked || now < suspected.due {
        return;
    }
    for WatchedPost { post, looks, empty_at } in &mut suspected.posts {
        let is_squad = silhouette(&setting.rules, post.identity) == Some(Silhouette::Infantry);
        let signature = if is_squad { SQUAD_SIZE.sqrt() } else { 1.0 }
            * index.still_share(post.at)
            * (1.0 - setting.figures.sighting.dug_in);
        let watched =
            |range: Metres| witness(sensors, side, post.at.centre(), Metres(1.0), range, false).is_some();
        let seen = watched(Metres((figures.seen_empty * signature).max(SEARCHED.0)));
        *looks = if seen { looks.saturating_add(1) } else { 0 };
        if *looks >= LOOKS_TO_CLEAR || seen && watched(SEARCHED) {
            *empty_at = Some(now);
        }
        // He may come back to ground that he wants.
        empty_at.take_if(|then| {
            suspected.source == ThreatSource::Expected && now.since(*then) as f32 > figures.stays_empty
        });
    }
}
