//! Reads the end of a battle: what is left of a side, what it has learnt, and what lies on the ground.

use std::collections::{BTreeMap, BTreeSet};

use model::{
    Cause, FormationId, Identity, Loss, Outcome, SideId, Situation, Status, Tick, UnitView, Viewer, id_key,
};
use nav::Mark;
use scenario::{Remains, UnitState};
use serde::{Deserialize, Serialize};
use sim::Battle;

use crate::force::{Force, PlatoonBattle, RosterPlatoon, RosterUnitState};

/// The experience that a platoon gains from a battle, from each kill, and at most.
const FOR_A_BATTLE: u16 = 20;
const FOR_A_KILL: u16 = 10;
const MOST_GAINED: u16 = 70;

/// How many of each unit type, by its name.
type Counts = BTreeMap<String, u32>;

/// A battle as one side knows it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BattleReport {
    pub name: String,
    pub seconds: Tick,
    pub outcome: Option<Outcome>,
    pub lost: Counts,
    /// Its own abandoned vehicles that it brought in, and the enemy's.
    pub recovered: Counts,
    pub captured: Counts,
    /// The enemies whose wrecks it saw, and those that it identified and did not see destroyed.
    pub destroyed: Counts,
    pub sighted: Counts,
    /// The platoons that have risen a grade.
    pub promoted: Vec<String>,
}

fn count(counts: &mut Counts, name: &str) {
    *counts.entry(name.to_owned()).or_default() += 1;
}

pub fn debrief(force: &mut Force, battle: &Battle, side: SideId) -> BattleReport {
    let (scenario, known) = (battle.scenario(), battle.situation(Viewer::Side(side)));
    let rules = &scenario.setting.rules;
    let mut report = BattleReport {
        name: scenario.setting.name.clone(),
        seconds: battle.tick(),
        outcome: battle.outcome(),
        ..BattleReport::default()
    };
    let holds_the_field = battle.outcome().is_some_and(|outcome| outcome.winner == Some(side));
    let salvage = || battle.losses().iter().filter(|loss| holds_the_field && loss.cause == Cause::Abandoned);
    salvage()
        .filter(|loss| loss.side != side)
        .for_each(|loss| count(&mut report.captured, &rules[loss.kind].name));
    let recovered: BTreeSet<_> =
        salvage().filter(|loss| loss.side == side).filter_map(|loss| loss.unit).collect();
    for wreck in known.wrecks.iter().filter(|wreck| wreck.side != side) {
        count(&mut report.destroyed, &rules[wreck.kind].name);
    }
    for contact in &known.contacts {
        if let Identity::Identified(kind) = contact.identity {
            count(&mut report.sighted, &rules[kind].name);
        }
    }

    let (places, kills, mut fought) = (force.places(), known_kills(battle, &known, side), BTreeSet::new());
    for units in known.units.chunk_by(|a, b| a.platoon == b.platoon) {
        let id = units[0].platoon;
        let place = places.get(&id_key(&scenario.formations[id].id));
        let Some(&place) = place.filter(|_| units.iter().any(|unit| unit.status != Status::Expected)) else {
            continue;
        };
        let (platoon, mut losses) = (&mut force.platoons[place], 0);
        for ((slot, _), unit) in
            platoon.fielded(rules, scenario.formations[id].arrival).into_iter().zip(units)
        {
            let slot = &mut platoon.slots[slot];
            let state = state_of(unit).fitted_to(&slot.kind);
            slot.state = if unit.status != Status::Destroyed {
                RosterUnitState::Serving(state)
            } else if recovered.contains(&unit.id) {
                count(&mut report.recovered, &slot.kind.name);
                RosterUnitState::Recovered(state)
            } else {
                count(&mut report.lost, &slot.kind.name);
                losses += 1;
                RosterUnitState::Lost
            };
        }
        let line = PlatoonBattle {
            battle: report.name.clone(),
            kills: kills.get(&id).copied().unwrap_or(0),
            losses,
        };
        if learn(platoon, line) {
            report.promoted.push(platoon.name.clone());
        }
        fought.insert(place);
    }
    for (place, platoon) in force.platoons.iter_mut().enumerate() {
        let goes_on = fought.contains(&place) && platoon.units() > 0;
        platoon.battles_running = if goes_on { platoon.battles_running.saturating_add(1) } else { 0 };
    }
    report
}

fn state_of(unit: &UnitView) -> UnitState {
    let UnitView { men, immobilised, disarmed, rounds, .. } = *unit;
    UnitState { men, immobilised, disarmed, rounds: rounds.unwrap_or_default().to_vec() }
}

/// Says whether it has risen a grade.
fn learn(platoon: &mut RosterPlatoon, line: PlatoonBattle) -> bool {
    let before = platoon.training();
    if platoon.units() > 0 {
        platoon
            .gain((FOR_A_BATTLE + FOR_A_KILL * line.kills.min(MOST_GAINED.into()) as u16).min(MOST_GAINED));
    }
    platoon.record.push(line);
    platoon.training() != before
}

/// A kill counts only if its side has seen the wreck.
fn known_kills(battle: &Battle, known: &Situation, side: SideId) -> BTreeMap<FormationId, u32> {
    let wrecks: BTreeSet<_> = known.wrecks.iter().map(|it| (it.side, it.kind, it.at.cell())).collect();
    let is_known =
        |loss: &&Loss| loss.side != side && wrecks.contains(&(loss.side, loss.kind, loss.at.cell()));
    let mut kills = BTreeMap::new();
    for killer in battle.losses().iter().filter(is_known).filter_map(|loss| known.unit(loss.killer?)) {
        *kills.entry(killer.platoon).or_default() += 1;
    }
    kills
}

/// The wrecks of this battle are only marks in the next.
pub fn remains(battle: &Battle) -> Remains {
    let rules = &battle.scenario().setting.rules;
    let marks = |viewer| {
        let Situation { marks, wrecks, .. } = battle.situation(viewer);
        let hulks =
            wrecks.iter().filter(|it| !rules[it.kind].on_foot()).map(|it| (it.at.cell(), Mark::Wreck));
        Vec::from_iter(marks.iter().copied().chain(hulks).collect::<BTreeSet<_>>())
    };
    Remains { truth: marks(Viewer::Observer), known: SideId::BOTH.map(|side| marks(Viewer::Side(side))) }
}
