//! What the host tells each guest. Until the end, all of it comes from that side's seat or is known to both.

use std::sync::Arc;

use model::{Event, SideId, SideView, Tick, ViewExtras};
use store::ForceCounts;

use super::{
    Attendance, Host, MAX_SPEED, MAX_TURN, MatchStatus, News, Notice, Opening, PlayerStatus, PurchaseTerms,
    Role, Welcome,
};
use crate::commander_seed;

/// The latest events that a returning guest is given.
const MAX_HISTORY: usize = 100_000;

impl Host {
    pub(super) fn tell(&mut self, side: SideId, news: News) {
        if let Some(connection) = &mut self.connections[side] {
            connection.tell(news);
        }
    }

    pub(super) fn notify(&mut self, notice: Notice) {
        let local = self.connections.iter_mut().flatten().filter(|it| it.guest.role == Role::Local);
        local.for_each(|connection| connection.tell(News::Notice(notice.clone())));
    }

    pub(super) fn welcome(&mut self, side: SideId) {
        let Some(connection) = &mut self.connections[side] else { return };
        connection.tell(News::Welcome(Arc::new(Welcome {
            side,
            setting: self.game.battle().setting(connection.guest.viewer).clone(),
            terms: self.market.as_ref().map(PurchaseTerms::of),
            turn_seconds: self.progress.turn_seconds,
            seed: commander_seed(self.game.battle().seed(), side),
            chat: self.progress.chat.clone(),
        })));
    }

    /// Brings a guest that has left the lobby up to the present. By turns, it gets the last turn to watch.
    pub(super) fn show_battle(&mut self, side: SideId) {
        let (tick, is_by_turns, progress) = (self.tick(), self.is_by_turns(), &self.progress);
        let is_due = self.market.is_none() && progress.seats[side].entered;
        let Some(connection) = self.connections[side].as_mut().filter(|it| is_due && !it.is_in_battle) else {
            return;
        };
        let (scenario, viewer) = (self.game.battle().scenario(), connection.guest.viewer);
        let replay = (tick > Tick(0)).then(|| self.game.replay()).flatten();
        let first = match &replay {
            Some(replay) if is_by_turns && !progress.seats[side].is_program => {
                progress.turn.from.max(replay.start()).max(Tick(tick.0.saturating_sub(MAX_TURN))).min(tick)
            }
            _ => tick,
        };
        let mut history: Vec<(Tick, Event)> = (replay.iter().flat_map(|replay| replay.events(viewer)))
            .filter(|(when, event)| *when < first && !matches!(event, Event::Fired { .. }))
            .cloned()
            .collect();
        history.drain(..history.len().saturating_sub(MAX_HISTORY));
        let support = scenario.support.of(side).iter().map(|it| it.id.clone()).collect();
        let ForceCounts { units, formations, .. } = ForceCounts::of(scenario, side);
        connection.tell(News::Begin(Opening { units, formations, support, history }));
        let now = self.game.view(viewer);
        for (replay, earlier) in replay.iter().flat_map(|it| (first.0..tick.0).map(move |at| (it, Tick(at))))
        {
            // No route is planned in the past, so the present obstacle map will do.
            let then = replay.situation(viewer, earlier);
            let view = SideView::new(now.setting.clone(), now.nav.clone(), then, now.danger_cache.clone());
            connection.tell(News::View(Arc::new(view), Arc::default()));
        }
        (connection.is_in_battle, connection.seen) = (true, tick);
        self.show(side);
    }

    /// The present view, to a guest that is in the battle.
    pub(super) fn show(&mut self, side: SideId) {
        let Some(connection) = self.connections[side].as_mut().filter(|it| it.is_in_battle) else { return };
        let (game, viewer) = (&self.game, connection.guest.viewer);
        let own = || SideId::BOTH.into_iter().filter(|side| viewer.commands(*side));
        let extras = ViewExtras {
            plans: own()
                .flat_map(|side| game.seat(side).plans().map(move |plan| (side, plan.clone())))
                .collect(),
            // It would tell how busy the enemy is.
            tick_time: if self.is_for_two { Default::default() } else { self.tick_time },
            searches_pending: game.battle().searches_pending(viewer),
            planning_time: None,
        };
        connection.tell(News::View(game.view(viewer), Arc::new(extras)));
    }

    /// The status if it has changed, and the replay once the battle is over.
    pub(super) fn report(&mut self, side: SideId) {
        let status = self.status(side);
        let Some(connection) = &mut self.connections[side] else { return };
        if connection.status.replace(status) != Some(status) {
            connection.tell(News::Status(status));
        }
        if let Some((_, replay)) =
            self.ended.as_ref().filter(|_| connection.is_in_battle && !connection.has_end)
        {
            connection.tell(News::End(replay.clone()));
            connection.has_end = true;
        }
    }

    fn status(&self, reader: SideId) -> MatchStatus {
        let player = |side: SideId| {
            let seat = &self.progress.seats[side];
            let attendance = match self.connections[side] {
                Some(_) => Attendance::Here,
                None if !self.game.seat(side).has_person() => Attendance::StoodIn,
                None if seat.claimed => Attendance::Away,
                None => Attendance::Invited,
            };
            let (entered, offers_ceasefire) = (seat.entered, self.game.battle().truce()[side]);
            PlayerStatus { attendance, entered, ready: self.is_ready(side), offers_ceasefire }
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
