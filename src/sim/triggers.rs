//! The scenario's triggers.

use model::{Area, Event, ForceId, SideId, Tick, Viewer};
use scenario::{Condition, Effect};
use terrain::{Metres, Point};

use super::{command, spawn};
use crate::command::OrdersParam;
use crate::context::{Battlefield, ForcesParam, HarmParam};
use crate::dice::{Dice, DiceKey, Purpose};
use crate::scenario_index::ScenarioIndex;
use crate::score::Scoreboard;
use crate::unit::Body;

pub fn fire(forces: ForcesParam, harm: HarmParam, mut orders: OrdersParam) {
    let mut field = forces.with(harm);
    for (place, trigger) in (0..).zip(&field.index().scenario.triggers) {
        let (scoreboard, now) = (&field.scoreboard, field.now());
        let follows =
            |(earlier, seconds)| scoreboard.fired_at(earlier).is_some_and(|tick| now >= tick + seconds);
        let free = !scoreboard.triggered[usize::from(place)]
            && trigger.after.is_none_or(follows)
            && trigger.unless.and_then(|other| scoreboard.fired_at(other)).is_none();
        if !free || !holds(&field, &trigger.when) {
            continue;
        }
        field.scoreboard.triggered[usize::from(place)] = true;
        // The roll does not depend on when it is made, so reloading cannot change it.
        let mut dice = Dice::new(field.index().seed, Tick(0), DiceKey::named(&trigger.id), Purpose::Trigger);
        if trigger.chance.is_none_or(|percent| dice.chance(f32::from(percent) / 100.0)) {
            field.scoreboard.fired.push((place, now));
            trigger.effects.iter().for_each(|effect| apply(&mut field, &mut orders, effect));
        }
    }
}

fn holds(field: &Battlefield, condition: &Condition) -> bool {
    match *condition {
        Condition::Time(tick) => field.now() >= tick,
        Condition::Taken { objective, side } => {
            field.log.events(Viewer::Observer).contains(&Event::ObjectiveTaken { objective, side })
        }
        Condition::Entered { side, area } => {
            let mut bodies = field
                .index()
                .infos
                .iter()
                .filter(|info| info.side == side)
                .map(|info| field.units.body(info.id));
            bodies.any(|body| body.is_active() && has_crossed(&body, area))
        }
        Condition::Losses { .. } | Condition::Holds { .. } | Condition::Exited { .. } => {
            is_on_record(field.index(), field.scoreboard, condition)
        }
        Condition::All(ref parts) => parts.iter().all(|part| holds(field, part)),
        Condition::Any(ref parts) => parts.iter().any(|part| holds(field, part)),
        Condition::Contact { side } => !field.knowledge[side].tracks.is_empty(),
    }
}

/// Whether a trigger may yet fire, with nobody of `side` left on the map.
pub fn can_fire_without(
    index: &ScenarioIndex,
    scoreboard: &Scoreboard,
    side: SideId,
    mut place: usize,
) -> bool {
    let (triggers, end) = (&index.scenario.triggers, index.setting().end());
    let mut delay = 0u32;
    // Back along those that it comes after, which may go round in a circle.
    for _ in 0..triggers.len() {
        let trigger = &triggers[place];
        let is_barred = trigger.unless.is_some_and(|other| scoreboard.fired_at(other).is_some());
        if scoreboard.triggered[place] || is_barred || !can_hold(index, scoreboard, side, &trigger.when) {
            return false;
        }
        let Some((earlier, seconds)) = trigger.after else { return Tick(delay) < end };
        delay = delay.saturating_add(seconds);
        if let Some(fired) = scoreboard.fired_at(earlier) {
            return fired.0.saturating_add(delay) < end.0;
        }
        place = earlier.into();
    }
    false
}

/// With nobody on the map, `side` can enter, take, see and lose nothing more, and nobody can see or fight it.
fn can_hold(index: &ScenarioIndex, scoreboard: &Scoreboard, side: SideId, condition: &Condition) -> bool {
    let can_hold = |part| can_hold(index, scoreboard, side, part);
    match *condition {
        Condition::Time(tick) => tick < index.setting().end(),
        Condition::Taken { side: by, .. } | Condition::Entered { side: by, .. } => by != side,
        Condition::Holds { side: by, .. } | Condition::Exited { side: by, .. } => {
            by != side || is_on_record(index, scoreboard, condition)
        }
        Condition::Losses { .. } | Condition::Contact { .. } => is_on_record(index, scoreboard, condition),
        Condition::All(ref parts) => parts.iter().all(can_hold),
        Condition::Any(ref parts) => parts.iter().any(can_hold),
    }
}

/// Whether the scoreboard alone shows that a condition holds.
fn is_on_record(index: &ScenarioIndex, scoreboard: &Scoreboard, condition: &Condition) -> bool {
    match *condition {
        Condition::Losses { side, units } => scoreboard.lost(side) >= units,
        Condition::Holds { objective, side } => {
            index.setting().place_of(objective).is_some_and(|place| scoreboard.holders[place] == Some(side))
        }
        Condition::Exited { side, units } => {
            scoreboard.exits.iter().filter(|(unit, _)| unit.side() == side).count() >= units as usize
        }
        _ => false,
    }
}

/// Whether any of the last second's travel lay in the area. A helicopter covers more than a cell in it.
fn has_crossed(body: &Body, area: Area) -> bool {
    let (low, high) = (area.from.centre() - Point::new(0.5, 0.5), area.to.centre() + Point::new(0.5, 0.5));
    let step = body.heading.direction() * -Metres(body.speed).cells();
    // The shares of the way back between which it is inside, along one axis.
    let inside = |at: f32, step: f32, low: f32, high: f32| match step == 0.0 {
        true if (low..high).contains(&at) => (0.0, 1.0),
        true => (1.0, 0.0),
        false => (((low - at) / step).min((high - at) / step), ((low - at) / step).max((high - at) / step)),
    };
    let (x, y): ((f32, f32), (f32, f32)) =
        (inside(body.at.x, step.x, low.x, high.x), inside(body.at.y, step.y, low.y, high.y));
    area.contains(body.at.cell()) || x.0.max(y.0).max(0.0) < x.1.min(y.1).min(1.0)
}

fn apply(field: &mut Battlefield, orders: &mut OrdersParam, effect: &Effect) {
    match effect {
        Effect::Message { side, text } => {
            let event = Event::Message { side: *side, text: text.clone() };
            for reader in SideId::BOTH.into_iter().filter(|reader| side.is_none_or(|side| side == *reader)) {
                field.log.tell(reader, event.clone());
            }
            field.log.record(event);
        }
        Effect::Order { side, order } => command::accept_scripted(field, orders, *side, order.clone()),
        Effect::Release(formation) => {
            let index = field.index();
            field.formations.take_back(index, *formation);
            for id in index.with_subordinates(*formation) {
                field.formations.get_mut(*id).released = true;
            }
        }
        Effect::Score { side, points } => {
            field.scoreboard.awarded[*side] = field.scoreboard.awarded[*side].saturating_add(*points)
        }
        Effect::End => field.scoreboard.called_off = true,
        Effect::Reinforce(formation) => spawn::reinforce(field, &mut orders.queue, *formation),
    }
}
