//! The scenario's triggers.

use model::{Area, Event, ForceId, SideId, Tick, Viewer};
use scenario::{Condition, Effect};
use terrain::{Metres, Point};

use super::{command, spawn};
use crate::command::OrdersParam;
use crate::context::{Battlefield, ForcesParam, HarmParam};
use crate::dice::{Dice, DiceKey, Purpose};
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
        Condition::Losses { side, units } => field.scoreboard.lost(side) >= units,
        Condition::Entered { side, area } => {
            let mut bodies = field
                .index()
                .infos
                .iter()
                .filter(|info| info.side == side)
                .map(|info| field.units.body(info.id));
            bodies.any(|body| body.is_active() && has_crossed(&body, area))
        }
        Condition::Holds { objective, side } => {
            let place = field.index().setting().place_of(objective);
            place.is_some_and(|place| field.scoreboard.holders[place] == Some(side))
        }
        Condition::Exited { side, units } => {
            field.scoreboard.exits.iter().filter(|(unit, _)| unit.side() == side).count() >= units as usize
        }
        Condition::All(ref parts) => parts.iter().all(|part| holds(field, part)),
        Condition::Any(ref parts) => parts.iter().any(|part| holds(field, part)),
        Condition::Contact { side } => !field.knowledge[side].tracks.is_empty(),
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
            for id in field.index().with_subordinates(*formation) {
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
