//! The loop on the battle's thread. It owns the game, keeps its clock, and serves the window's seat.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use game::{Controller, Game};
use lab::Bot;
use model::{Order, SideView, Status, Viewer};
use nav::{Mobility, Mover, PathMode};
use ui::seat::{SeatRequest, SeatUpdate, ViewExtras};

use super::auto_pause::AutoPause;
use super::autosave::Autosave;
use super::messages::{BattleHome, Crash, HostCommand, HostNotice, Outbox, PlayOptions};
use super::save_writer::SaveWriter;
use super::seat_view;
use crate::user_folder;

/// After this, a tick no longer waits for its route searches but finishes them itself. One that panicked on another
/// thread then panics here, where it is reported.
const SEARCH_PATIENCE: Duration = Duration::from_secs(15);

pub struct LocalHost {
    game: Game,
    bots: Vec<Bot>,
    viewer: Viewer,
    home: BattleHome,
    outbox: Outbox,
    options: PlayOptions,
    speed: u32,
    /// When the next tick is to be played.
    due: Instant,
    auto_pause: AutoPause,
    autosave: Option<Autosave>,
    writer: SaveWriter,
    /// Kept until the window lets go of them, so that it is this thread that frees them.
    published: Vec<(Arc<SideView>, Arc<ViewExtras>)>,
    tick_time: Duration,
    /// When the last order to march came, until it has its route.
    ordered: Option<Instant>,
    planning_time: Option<Duration>,
}

impl LocalHost {
    pub fn new(game: Game, bots: Vec<Bot>, viewer: Viewer, home: BattleHome, outbox: Outbox) -> LocalHost {
        let autosave = match &home {
            BattleHome::Folder(folder) if viewer != Viewer::Observer => {
                Some(folder.save(&format!("{} autosave", game.battle().scenario().setting.name)))
            }
            BattleHome::Campaign(run) => Some(run.battle_save()),
            BattleHome::Folder(_) | BattleHome::Nowhere => None,
        };
        LocalHost {
            autosave: autosave.map(Autosave::new),
            writer: SaveWriter::new(outbox.clone()),
            game,
            bots,
            viewer,
            home,
            outbox,
            options: PlayOptions::default(),
            speed: 0,
            due: Instant::now(),
            auto_pause: AutoPause::default(),
            published: Vec::new(),
            tick_time: Duration::ZERO,
            ordered: None,
            planning_time: None,
        }
    }

    /// Returns when the battle is over or left, and its files are written.
    pub fn run(mut self, inbox: &Receiver<HostCommand>) {
        // A game that has panicked is never looked at again, and so is not saved.
        let played = panic::catch_unwind(AssertUnwindSafe(|| self.play(inbox)));
        self.writer.finish();
        if let Err(payload) = played {
            let autosave = self.autosave.as_ref().and_then(Autosave::last);
            self.outbox.notify(HostNotice::Stopped(Err(Crash { cause: panic_text(&*payload), autosave })));
            self.outbox.update(SeatUpdate::Ended);
        }
    }

    fn play(&mut self, inbox: &Receiver<HostCommand>) {
        self.begin();
        while self.game.battle().outcome().is_none() {
            // A late search holds the battle's clock, but not the orders.
            let ready = self.game.battle().ready() || self.due.elapsed() > SEARCH_PATIENCE;
            let wait = match self.speed {
                0 => Duration::from_secs(3600),
                _ if !ready => Duration::from_millis(1),
                _ => self.due.saturating_duration_since(Instant::now()),
            };
            match inbox.recv_timeout(wait) {
                Ok(HostCommand::Seat(requests)) => self.serve(requests),
                Ok(HostCommand::Options(options)) => self.options = options,
                Ok(HostCommand::Save(path)) => self.writer.save(&self.game, path),
                Ok(HostCommand::End) => match (&self.home, self.viewer) {
                    (BattleHome::Campaign(_), Viewer::Side(side)) => {
                        _ = self.game.order(side, Order::BreakOff);
                        self.step();
                    }
                    _ => break,
                },
                Ok(HostCommand::Close) | Err(RecvTimeoutError::Disconnected) => return self.write_autosave(),
                #[cfg(test)]
                Ok(HostCommand::Panic) => panic!("a test asked for it"),
                Err(RecvTimeoutError::Timeout) if self.speed > 0 && self.due <= Instant::now() && ready => {
                    self.step()
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        self.conclude();
    }

    fn begin(&mut self) {
        let view = self.publish();
        self.auto_pause.remember(&view);
        if let Some(events) = seat_view::history(&self.game, self.viewer) {
            self.outbox.update(SeatUpdate::History(events));
        }
        if self.viewer != Viewer::Observer {
            std::thread::spawn(move || prepare_routes(&view));
        }
    }

    fn serve(&mut self, requests: Vec<SeatRequest>) {
        if requests.iter().any(|request| matches!(request, SeatRequest::Order(Order::Move { .. }))) {
            (self.ordered, self.planning_time) = ((self.speed > 0).then(Instant::now), None);
        }
        if requests.iter().any(|request| !matches!(request, SeatRequest::Speed(_))) {
            self.autosave.iter_mut().for_each(Autosave::note_change);
        }
        let mut answers = Vec::new();
        for request in requests {
            match (request, self.viewer) {
                (SeatRequest::Order(order), Viewer::Side(side)) => {
                    answers.push(self.game.order_from_seat(side, order))
                }
                (SeatRequest::Delegate(formation, goal), Viewer::Side(side)) => {
                    self.game.delegate(side, formation, goal)
                }
                (SeatRequest::Speed(speed), _) => {
                    let now = Instant::now();
                    (self.speed, self.due) = (speed, self.due.clamp(now, now + pace(speed)));
                }
                (SeatRequest::Order(_) | SeatRequest::Delegate(..), Viewer::Observer) => {}
            }
        }
        self.publish();
        answers.into_iter().for_each(|answer| self.outbox.update(SeatUpdate::Answer(answer)));
    }

    fn step(&mut self) {
        let began = Instant::now();
        self.attend_to_bots();
        self.game.step();
        self.tick_time = began.elapsed();
        // Time lost to a pause or a slow tick is not made up for.
        let on_time = began.saturating_duration_since(self.due) < pace(self.speed);
        self.due = if on_time { self.due } else { began } + pace(self.speed);
        let view = self.publish();
        if let Some((cause, at)) = self.auto_pause.check(&view, self.options) {
            self.speed = 0;
            self.outbox.update(SeatUpdate::Paused(cause, at));
        }
        self.autosave.iter_mut().for_each(Autosave::note_change);
        if self.autosave.as_ref().is_some_and(Autosave::is_due) {
            self.write_autosave();
        }
    }

    fn attend_to_bots(&mut self) {
        self.game.take_turns();
        self.bots.retain_mut(|bot| {
            let Err(error) = bot.attend(&mut self.game) else { return true };
            self.game.set_controller(bot.side(), Controller::stand_in(bot.side(), self.game.battle().seed()));
            self.outbox.notify(HostNotice::BotFailed(format!("{error:#}")));
            false
        });
    }

    fn publish(&mut self) -> Arc<SideView> {
        let view = Arc::new(self.game.view(self.viewer));
        let planned = || view.marches.iter().all(|march| march.starts.is_none() && !march.legs.is_empty());
        self.planning_time =
            self.ordered.take_if(|_| planned()).map(|ordered| ordered.elapsed()).or(self.planning_time);
        let extras = Arc::new(ViewExtras {
            plans: seat_view::plans(&self.game, self.viewer),
            delegated: match self.viewer {
                Viewer::Side(side) => self.game.delegated(side),
                Viewer::Observer => Vec::new(),
            },
            tick_time: self.tick_time,
            searches_pending: self.game.battle().searches_pending(self.viewer),
            planning_time: self.planning_time,
        });
        self.published.retain(|(view, _)| Arc::strong_count(view) > 1);
        self.published.push((view.clone(), extras.clone()));
        self.outbox.update(SeatUpdate::View(view.clone(), extras));
        view
    }

    fn write_autosave(&mut self) {
        if let Some(autosave) = self.autosave.as_mut().filter(|_| self.options.autosave) {
            autosave.write(&self.game, &mut self.writer);
        }
    }

    fn conclude(&mut self) {
        self.bots.drain(..).for_each(|bot| bot.dismiss(&mut self.game));
        let replay = Arc::new(self.game.replay().expect("every battle in the window is recorded"));
        let failed = |error: String| self.outbox.notify(HostNotice::Saved(Err(error)));
        // The result leads straight on to the campaign, which must have been written by then.
        if let BattleHome::Campaign(run) = &mut self.home {
            run.conclude(&self.game, &replay).unwrap_or_else(|error| failed(format!("{error:#}")));
        }
        self.outbox.notify(HostNotice::Stopped(Ok(replay.clone())));
        self.outbox.update(SeatUpdate::Ended);
        if let BattleHome::Folder(folder) = &self.home {
            let path = folder.new_replay(&replay.scenario().setting.name);
            user_folder::write_file(&path, |path| replay.write(path)).unwrap_or_else(failed);
        }
    }
}

fn panic_text(payload: &(dyn Any + Send)) -> String {
    let text =
        payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    text.unwrap_or("no cause given").into()
}

/// Builds the tables for the side's platoons while the player reads the briefing, so that even a first
/// order to all of them is routed at once.
pub fn prepare_routes(view: &SideView) {
    for platoon in view.units.chunk_by(|a, b| a.platoon == b.platoon) {
        let afield = platoon.iter().filter(|unit| unit.status == Status::Active);
        let movers: Vec<Mover> = afield.map(|unit| view.setting.rules[unit.kind].mover()).collect();
        if !movers.is_empty() {
            view.nav.grid().prepare(PathMode::Quickest, Mobility::of_group(&movers));
        }
    }
}

/// The real time of one tick.
fn pace(speed: u32) -> Duration {
    Duration::from_secs(1) / speed.max(1)
}
