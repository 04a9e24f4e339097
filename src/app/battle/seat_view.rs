//! What goes to the window beside a view, put into that view's ids.
//!
//! A side's view and its AI use the seat's ids. The observer's view and the recording use the battle's.

use game::Game;
use model::plan::Plan;
use model::{Event, SideId, Tick, Viewer};

/// The assistant's plan for a player, and both commanders' for the observer.
pub fn plans(game: &Game, viewer: Viewer) -> Vec<(SideId, Plan)> {
    let plan_of = |side| {
        let mut plan = game.ai(side)?.plan()?.clone();
        if viewer == Viewer::Observer {
            plan.taskings.retain_mut(|tasking| {
                game.seat(side).battle_id(tasking.formation).map(|id| tasking.formation = id).is_some()
            });
        }
        Some((side, plan))
    };
    SideId::BOTH.into_iter().filter(|side| viewer.commands(*side)).filter_map(plan_of).collect()
}

/// All that the viewer has learnt so far, if the battle has begun.
pub fn history(game: &Game, viewer: Viewer) -> Option<Vec<(Tick, Event)>> {
    let replay = (game.battle().tick() > Tick(0)).then(|| game.replay())??;
    let as_known = |event: Event| match viewer {
        Viewer::Side(side) => game.seat(side).event(event),
        Viewer::Observer => event,
    };
    Some(replay.events(viewer).iter().map(|(tick, event)| (*tick, as_known(event.clone()))).collect())
}
