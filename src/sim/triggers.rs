//! The scenario's triggers.

use super::field::Field;
use super::{Event, Viewer, command, muster};
use crate::scenario::{Condition, Effect, SideId};

pub fn fire(mut field: Field) {
    for (index, trigger) in field.stage().scenario.triggers.iter().enumerate() {
        if !field.standing.triggered[index] && holds(&field, &trigger.when) {
            field.standing.triggered[index] = true;
            trigger.effects.iter().for_each(|effect| apply(&mut field, effect));
        }
    }
}

fn holds(field: &Field, condition: &Condition) -> bool {
    match *condition {
        Condition::Time(tick) => field.now() >= tick,
        Condition::Taken { objective, side } => {
            field.log.events(Viewer::Observer).contains(&Event::ObjectiveTaken { objective, side })
        }
        Condition::Losses { side, units } => field.standing.lost(side) >= units,
        Condition::Entered { side, area } => {
            let mut bodies =
                field.stage().tags.iter().filter(|tag| tag.side == side).map(|tag| field.units.body(tag.id));
            bodies.any(|body| body.is_active() && area.contains(body.at.cell()))
        }
        Condition::Contact { side } => !field.knowledge[side].tracks.is_empty(),
    }
}

fn apply(field: &mut Field, effect: &Effect) {
    match effect {
        Effect::Message { side, text } => {
            let event = Event::Message { side: *side, text: text.clone() };
            for reader in SideId::BOTH.into_iter().filter(|reader| side.is_none_or(|side| side == *reader)) {
                field.log.tell(reader, event.clone());
            }
            field.log.record(event);
        }
        // Its recipients may be lost by now, and then there is nothing to do.
        Effect::Order { side, order } => _ = command::accept(field, *side, order.clone()),
        Effect::Reinforce(formation) => muster::reinforce(field, *formation),
    }
}
