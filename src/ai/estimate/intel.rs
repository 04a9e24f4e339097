//! What the commander believes about the enemy: those whom its side knows of, and an estimate of the rest.

use model::{Identity, SideId, SideView, Silhouette, Suspicion, ThreatSource, Tick};
use terrain::{Metres, Point};

use super::force::{fighting_worth, reach};

/// Seconds for which an enemy who was on the move is believed to be near where he was last seen.
const MOVING_MEMORY: u32 = 180;
/// The points of each unit in a position that is known only roughly, and how far it is feared to shoot.
const UNSEEN_GUN: f32 = 90.0;
const LONGEST_REACH: Metres = Metres(3750.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Enemy {
    pub at: Point,
    /// Fighting points.
    pub strength: f32,
    /// How far it can shoot, or is feared to.
    pub reach: Metres,
    pub silhouette: Option<Silhouette>,
    /// Whether it is known to see through darkness and smoke.
    pub thermal: bool,
    pub moving: bool,
    pub last_seen: Tick,
    pub in_sight: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Intel {
    /// Those who are sighted, remembered, located by their fire or reported.
    known: Vec<Enemy>,
    /// The fighting points that the enemy is thought to have left, known or not.
    total: f32,
}

impl Intel {
    pub fn of(view: &SideView, side: SideId, estimate: f32) -> Intel {
        let fresh =
            view.contacts.iter().filter(|it| !it.moving || view.tick.since(it.last_seen) <= MOVING_MEMORY);
        let sighted = fresh.map(|it| Enemy {
            moving: it.moving,
            in_sight: it.in_sight,
            ..sized_up(view, it.identity, it.at, it.last_seen)
        });
        let mut intel = Intel { known: sighted.collect(), total: 0.0 };
        for suspicion @ Suspicion { at, posts, since, .. } in
            view.suspicions.iter().filter(|it| it.source != ThreatSource::Expected)
        {
            if suspicion.radius.0 == 0.0 {
                intel
                    .known
                    .extend(posts.iter().map(|post| sized_up(view, post.identity, post.at.centre(), *since)));
            } else {
                let strength = UNSEEN_GUN * suspicion.units();
                intel
                    .known
                    .push(Enemy { strength, ..sized_up(view, Identity::Unknown, at.centre(), *since) });
            }
        }
        let rules = &view.setting.rules;
        let own: f32 = view.units.iter().map(|unit| fighting_worth(&rules[unit.kind])).sum();
        let wrecks = view.wrecks.iter().filter(|wreck| wreck.side != side);
        let destroyed: f32 = wrecks.map(|wreck| fighting_worth(&rules[wreck.kind])).sum();
        intel.total = (own * estimate * expected_odds(view, side) - destroyed).max(intel.sighted());
        intel
    }

    /// With only the known enemies that are `wanted`.
    pub fn only(&self, wanted: impl Fn(&Enemy) -> bool) -> Intel {
        Intel { known: self.known.iter().copied().filter(wanted).collect(), total: self.total }
    }

    pub fn enemies(&self) -> impl Iterator<Item = &Enemy> {
        self.known.iter()
    }

    pub fn near(&self, point: Point, within: Metres) -> impl Iterator<Item = &Enemy> {
        self.enemies().filter(move |enemy| enemy.at.distance(point) <= within)
    }

    pub fn strength_near(&self, point: Point, within: Metres) -> f32 {
        self.near(point, within).map(|enemy| enemy.strength).sum()
    }

    pub fn sighted(&self) -> f32 {
        self.enemies().fold(0.0, |sum, enemy| sum + enemy.strength)
    }

    pub fn unsighted(&self) -> f32 {
        (self.total - self.sighted()).max(0.0)
    }
}

/// The briefing's hint: whoever starts with the objectives is likely to be outnumbered.
fn expected_odds(view: &SideView, side: SideId) -> f32 {
    let objectives = &view.setting.objectives;
    let held =
        |by: SideId| objectives.iter().filter(|objective| objective.held_by == Some(by)).count() as f32;
    let lead = (held(side) - held(side.enemy())) / objectives.len().max(1) as f32;
    if lead >= 0.0 { 1.0 + lead } else { 1.0 / (1.0 - lead) }
}

/// One who is halted and out of sight. If he is not identified, he counts as the mean of the types that look like it.
fn sized_up(view: &SideView, identity: Identity, at: Point, last_seen: Tick) -> Enemy {
    let rules = &view.setting.rules;
    let typical = |look: Option<Silhouette>| {
        let alike = rules
            .units
            .iter()
            .filter(|kind| look.is_none_or(|look| look == Silhouette::of(kind.class, kind.role)));
        let (sum, count) =
            alike.fold((0.0, 0.0), |(sum, count), kind| (sum + fighting_worth(kind), count + 1.0));
        (sum / f32::max(count, 1.0), look, false)
    };
    let (strength, silhouette, thermal) = match identity {
        Identity::Unknown => typical(None),
        Identity::Classified(silhouette) => typical(Some(silhouette)),
        Identity::Identified(id) => {
            let kind = &rules[id];
            (fighting_worth(kind), Some(Silhouette::of(kind.class, kind.role)), kind.thermal.is_some())
        }
    };
    let reach = match identity {
        Identity::Identified(id) => reach(rules, &rules[id]),
        Identity::Classified(Silhouette::Infantry) => Metres(1000.0),
        Identity::Classified(Silhouette::Tank) => Metres(3000.0),
        // Any other vehicle may carry missiles.
        _ => LONGEST_REACH,
    };
    Enemy { at, strength, reach, silhouette, thermal, moving: false, last_seen, in_sight: false }
}
