//! What the host tells each guest. Until the end, all of it comes from that side's seat or is known to both.

use std::sync::Arc;

use game::commander_seed;
use model::{Event, SideId, Tick, Viewer};

use super::Host;
use crate::{
    AssistantView, MAX_SPEED, MAX_TURN, MatchStatus, Opening, PlayerStatus, Presence, PurchaseTerms, ToGuest,
    Welcome,
};

const REPLAY_PART_BYTES: usize = 1 << 20;
/// The latest events that a returning guest is given.
const MAX_HISTORY: usize = 100_000;

impl Host {
    pub(super) fn tell(&mut self, side: SideId, message: &ToGuest) {
        self.connections[side].iter_mut().for_each(|connection| connection.tell(message));
    }

    pub(super) fn welcome(&mut self, side: SideId) {
        let welcome = Welcome {
            side,
            setting: self.game.seat(side).setting().clone(),
            terms: self.market.as_ref().map(PurchaseTerms::of),
            turn_seconds: self.progress.turn_seconds,
            seed: commander_seed(self.game.battle().seed(), side),
            chat: self.progress.chat.clone(),
        };
        self.tell(side, &ToGuest::Welcome(Arc::new(welcome)));
    }

    /// Brings a guest that has left the lobby up to the present. By turns, it gets the last turn to watch.
    pub(super) fn show_battle(&mut self, side: SideId) {
        let (tick, is_by_turns, progress) = (self.tick(), self.is_by_turns(), &self.progress);
        let is_due = self.market.is_none() && progress.seats[side].entered;
        let Some(connection) = self.connections[side].as_mut().filter(|it| is_due && !it.is_in_battle())
        else {
            return;
        };
        let (seat, viewer) = (self.game.seat(side), Viewer::Side(side));
        let replay = (tick > Tick(0)).then(|| self.game.replay()).flatten();
        let first = match &replay {
            Some(replay) if is_by_turns && !progress.seats[side].is_program => {
                progress.turn.from.max(replay.start()).max(Tick(tick.0.saturating_sub(MAX_TURN))).min(tick)
            }
            _ => tick,
        };
        let mut history: Vec<(Tick, Event)> = (replay.iter().flat_map(|replay| replay.events(viewer)))
            .filter(|(when, event)| *when < first && !matches!(event, Event::Fired { .. }))
            .map(|(when, event)| (*when, seat.event(event.clone())))
            .collect();
        history.drain(..history.len().saturating_sub(MAX_HISTORY));
        let (counts, support) = (seat.counts(), seat.support_ids(self.game.battle().scenario()));
        let (units, formations) = (counts.units as u16, counts.formations as u16);
        connection.tell(&ToGuest::Begin(Opening { units, formations, support, history }));
        for (replay, earlier) in replay.iter().flat_map(|it| (first.0..tick.0).map(move |at| (it, Tick(at))))
        {
            connection.show(seat.situation(replay.situation(viewer, earlier)), Default::default());
        }
        connection.seen = tick;
        self.send_view(side);
    }

    /// The present view, to a guest that is in the battle.
    pub(super) fn show(&mut self, side: SideId) {
        if self.connections[side].as_ref().is_some_and(|connection| connection.is_in_battle()) {
            self.send_view(side);
        }
    }

    fn send_view(&mut self, side: SideId) {
        let Some(connection) = &mut self.connections[side] else { return };
        let view = self.game.view(Viewer::Side(side));
        let plan = self.game.ai(side).and_then(|assistant| assistant.plan()).cloned();
        let assistant = AssistantView { plan, delegated: self.game.delegated(side) };
        connection.show(view.situation, assistant);
    }

    /// The status if it has changed, and the replay once the battle is over.
    pub(super) fn report(&mut self, side: SideId) {
        let status = self.status(side);
        let Some(connection) = &mut self.connections[side] else { return };
        if connection.status.replace(status) != Some(status) {
            connection.tell(&ToGuest::Status(status));
        }
        if let Some(ended) = self.ended.as_ref().filter(|_| connection.is_in_battle() && !connection.has_end)
        {
            let parts = ended.file.chunks(REPLAY_PART_BYTES);
            parts.for_each(|part| connection.tell(&ToGuest::ReplayPart(part.to_vec())));
            connection.tell(&ToGuest::End);
            connection.has_end = true;
        }
    }

    fn status(&self, reader: SideId) -> MatchStatus {
        let player = |side: SideId| {
            let seat = &self.progress.seats[side];
            let presence = match self.connections[side] {
                Some(_) => Presence::Here,
                None if seat.stood_in => Presence::StoodIn,
                None if seat.claimed => Presence::Away,
                None => Presence::Invited,
            };
            let (entered, offers_ceasefire) = (seat.entered, seat.offers_ceasefire);
            PlayerStatus { presence, entered, ready: self.is_ready(side), offers_ceasefire }
        };
        MatchStatus {
            players: SideId::BOTH.map(player),
            speed: self.clock.speed().unwrap_or(MAX_SPEED),
            pause_left: self.clock.pause_left(reader).as_secs_f32().ceil() as u32,
            turn: self.progress.turn,
            may_stand_in: self.market.is_none() && self.may_stand_in_for(reader.enemy()),
        }
    }
}
