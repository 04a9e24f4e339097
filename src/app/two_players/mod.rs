//! The screen of a battle between two players, from the lobby to the result.
//!
//! Every player here is a guest, the one who hosts too, so this screen never has the battle's truth.

mod chat;
mod controls;
mod dialogs;
mod feed;
mod link;
mod lobby;
mod player;
mod plugin;
mod start;
#[cfg(test)]
mod tests;

use bevy::prelude::Resource;
use bevy_egui::egui::{self, Context, Key, Ui};
use model::Rules;
use ui::battle::ScreenRequest;
use ui::encyclopedia::Encyclopedia;
use ui::map_view::MapCamera;
use ui::{theme, widgets, words};

use self::controls::Controls;
use self::dialogs::MatchDialog;
use self::lobby::LobbyExit;
use self::player::MatchPlayer;
pub use self::plugin::plugin;
use self::start::HostThread;
pub use self::start::MatchStart;
use crate::menu::purchase::PurchaseExit;
use crate::navigation::Transition;
use crate::settings::Settings;
use crate::user_folder::{self, UserFolder};

/// A slow frame plays no more of a turn than this many real seconds' worth.
const LONGEST_FRAME: f32 = 0.25;

#[derive(Resource)]
pub struct MatchScreen {
    players: Vec<MatchPlayer>,
    /// Whose view is on the screen, or is to be once the other has left it.
    shown: usize,
    is_handing_over: bool,
    host: Option<HostThread>,
    /// Until the replay has been written there.
    home: Option<UserFolder>,
    encyclopedia: Option<Encyclopedia>,
    dialog: Option<MatchDialog>,
    /// Whether a field had the keys in the last frame.
    was_typing: bool,
}

impl MatchScreen {
    fn new(context: &Context, MatchStart { guests, host }: MatchStart, home: UserFolder) -> MatchScreen {
        MatchScreen {
            is_handing_over: guests.len() > 1,
            players: guests.into_iter().map(|guest| MatchPlayer::new(guest, context)).collect(),
            shown: 0,
            host,
            home: Some(home),
            encyclopedia: None,
            dialog: None,
            was_typing: false,
        }
    }

    fn player(&self) -> &MatchPlayer {
        &self.players[self.shown]
    }

    fn is_at_one_screen(&self) -> bool {
        self.players.len() > 1
    }

    fn invite(&self) -> Option<&str> {
        self.host.as_ref()?.invite.as_deref()
    }

    /// One frame.
    fn show(&mut self, ui: &mut Ui, camera: &mut MapCamera, settings: &mut Settings) -> Option<Transition> {
        let context = &ui.ctx().clone();
        self.players.iter_mut().for_each(|player| player.read_news(context.input(|input| input.time)));
        self.keep_replay();
        if let Some(why) = self.players[self.shown].failure.take() {
            self.dialog = Some(MatchDialog::Failure(why));
        }
        let mut next = None;
        match (self.player().welcome.clone(), self.player().panels.is_some()) {
            (None, _) => next = page(ui, "Calling the host…", "", "Cancel").then_some(Transition::Menu),
            (Some(welcome), _) if self.is_handing_over => {
                let name = words::side(&welcome.setting, welcome.side);
                let about = "Change places. The other player must not see what comes next.";
                self.is_handing_over =
                    !page(ui, &format!("{name} to play"), about, "I am alone at the screen");
            }
            (Some(_), true) => self.battle(ui, camera, settings),
            (Some(_), false) if self.player().shop.is_some() => self.shop(ui),
            (Some(welcome), false) => {
                let (invite, is_shared) = (self.invite().map(str::to_owned), self.is_at_one_screen());
                match self.players[self.shown].lobby(ui, camera, &welcome, invite.as_deref(), !is_shared) {
                    Some(LobbyExit::Leave) => next = Some(Transition::Menu),
                    Some(LobbyExit::Entered) if welcome.terms.is_some() => self.hand_over(camera),
                    _ => {}
                }
            }
        }
        self.was_typing = context.egui_wants_keyboard_input();
        self.show_dialog(context, settings).or(next)
    }

    fn battle(&mut self, ui: &mut Ui, camera: &mut MapCamera, settings: &Settings) {
        let (context, has_chat) = (&ui.ctx().clone(), !self.is_at_one_screen());
        let (player, invite) =
            (&mut self.players[self.shown], self.host.as_ref().and_then(|it| it.invite.as_deref()));
        let (side, status) = (player.side(), player.status);
        let (Some(panels), feed) = (&mut player.panels, &mut player.feed) else { return };
        let speed = &mut panels.game_speed;
        if feed.is_by_turns {
            // The clock shows as paused while orders are given, and a turn starts to play by itself.
            let was_playing = std::mem::replace(&mut player.was_playing, feed.is_playing());
            speed.paused = !feed.is_playing() || was_playing && speed.paused;
            if !speed.paused {
                feed.play(context.input(|input| input.unstable_dt).min(LONGEST_FRAME) * speed.speed as f32);
                context.request_repaint();
            }
            panels.clock_hint = Some("then end the turn");
        } else {
            speed.paused &= status.pause_left > 0 || !status.players[side.enemy()].ready;
            panels.shared_speed = Some(status.speed);
        }
        if player.replay.is_some() && !feed.is_playing() && !std::mem::replace(&mut player.has_seen_end, true)
        {
            feed.end();
            self.dialog = Some(MatchDialog::Result);
        }
        // A pause on contact would tell the opponent of it.
        panels.read_updates(context, feed, camera, false);
        let view = panels.situation_map.view.clone();
        let mut controls = Controls {
            view: &view,
            side,
            status,
            feed,
            chat: has_chat.then_some(&mut player.chat),
            invite,
            keys: &settings.keys,
            has_replay: player.replay.is_some(),
            ended_turn: false,
        };
        let is_busy = self.dialog.is_some() || self.was_typing;
        for request in panels.show(ui, camera, &settings.keys, is_busy, Some(&mut controls)) {
            match request {
                ScreenRequest::Menu => self.dialog = Some(MatchDialog::Menu),
                ScreenRequest::Help => self.dialog = Some(MatchDialog::Help(Default::default())),
                ScreenRequest::Result => self.dialog = Some(MatchDialog::Result),
                ScreenRequest::QuickSave | ScreenRequest::QuickLoad => {
                    let text = "A battle for two is saved when its host leaves it";
                    panels.remark(context, text.into(), theme::WARNING);
                }
            }
        }
        let ended_turn = controls.ended_turn;
        panels.send_requests(feed, false);
        feed.outbox.drain(..).for_each(|message| player.link.send(message));
        if ended_turn {
            self.hand_over(camera);
        }
    }

    fn shop(&mut self, ui: &mut Ui) {
        let player = &mut self.players[self.shown];
        let Some(shop) = &mut player.shop else { return };
        let is_escape = !self.was_typing && ui.input(|input| input.key_pressed(Key::Escape));
        if let Some(encyclopedia) = &mut self.encyclopedia {
            if encyclopedia.show(ui, Rules::builtin()) || is_escape {
                self.encyclopedia = None;
            }
            return;
        }
        match shop.show(ui, &mut player.purchase).or(is_escape.then_some(PurchaseExit::Done)) {
            Some(PurchaseExit::Done) => player.shop = None,
            Some(PurchaseExit::Encyclopedia(kind)) => self.encyclopedia = Some(shop.encyclopedia(kind)),
            None => {}
        }
    }

    /// At one screen, hides this player's view, and with it where they were looking.
    fn hand_over(&mut self, camera: &mut MapCamera) {
        if self.is_at_one_screen() {
            self.players[self.shown].camera = Some(*camera);
            (self.shown, self.is_handing_over) = (1 - self.shown, true);
            *camera = self.player().camera.unwrap_or_default();
        }
    }

    fn keep_replay(&mut self) {
        let Some(replay) = self.player().replay.clone() else { return };
        let Some(home) = self.home.take() else { return };
        std::thread::spawn(move || {
            let path = home.new_replay(&replay.scenario().setting.name);
            if let Err(error) = user_folder::write_file(&path, |path| replay.write(path)) {
                bevy::log::error!("the replay was not saved: {error}");
            }
        });
    }
}

impl Drop for MatchScreen {
    fn drop(&mut self) {
        let is_over = self.player().replay.is_some();
        self.host.take_if(|_| is_over).into_iter().for_each(HostThread::let_finish);
    }
}

/// It covers the whole window. Returns whether its one button was clicked.
fn page(ui: &mut Ui, title: &str, about: &str, verb: &str) -> bool {
    let contents = |ui: &mut Ui| {
        ui.add_space(ui.available_height() * 0.36);
        ui.label(theme::strong(title, 30.0));
        ui.label(theme::dim(about));
        ui.add_space(14.0);
        widgets::primary(ui, verb).clicked()
    };
    egui::CentralPanel::default()
        .frame(theme::page())
        .show(ui, |ui| ui.vertical_centered(contents).inner)
        .inner
}
