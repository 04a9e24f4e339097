//! The screen of every battle, from the lobby to the result: the panels of [`ui::battle`], and the dialogs over them.
//!
//! Each player here has a link to the host and their side's views, and nothing else, wherever the host is.

mod auto_pause;
mod chat;
mod controls;
mod dialogs;
mod feed;
mod host_thread;
mod link;
mod lobby;
mod menu;
mod player;
#[cfg(test)]
mod tests;

use bevy::platform::cell::SyncCell;
use bevy::prelude::{App, Resource, default};
use bevy_egui::egui::{self, Context, Key, Ui};
use game::{HostCommand, Notice};
use model::Rules;
use ui::battle::ScreenRequest;
use ui::encyclopedia::Encyclopedia;
use ui::map_view::MapCamera;
use ui::{theme, widgets, words};

use self::auto_pause::PauseOn;
use self::controls::Controls;
use self::dialogs::BattleDialog;
use self::host_thread::HostThread;
use self::link::PlayerLink;
use self::lobby::LobbyExit;
use self::player::Player;
use crate::battle_start::{BattleStart, Opponent};
use crate::campaign_run::CampaignRun;
use crate::navigation::{Screen, Transition};
use crate::purchase::PurchaseExit;
use crate::screens;
use crate::settings::Settings;
use crate::user_folder::UserFolder;

/// A slow frame plays no more of a turn than this many real seconds' worth.
const LONGEST_FRAME: f32 = 0.25;

pub fn plugin(app: &mut App) {
    screens::add(app, Screen::Battle, BattleScreen::new, |battle, ui, app| {
        let next = battle.show(ui, &mut app.camera, &mut app.settings);
        let player = &mut battle.players[battle.shown];
        match (&mut player.panels, &player.welcome) {
            (Some(panels), _) => {
                app.performance.show(ui.ctx(), app.camera.viewport, &app.settings.keys, &panels.extras);
                app.shown_map.show_view(&panels.situation_map.view);
                app.sound.play(&mut panels.situation_map, &app.camera, app.settings.volume);
            }
            (None, Some(welcome)) => app.shown_map.show(welcome.setting.map.clone()),
            (None, None) => app.shown_map.clear(),
        }
        next
    });
}

#[derive(Resource, Default)]
pub struct BattleScreen {
    /// Two at one screen, and otherwise one.
    players: Vec<Player>,
    links: Vec<PlayerLink>,
    /// Whose view is on the screen, or is to be once the other has left it.
    shown: usize,
    is_handing_over: bool,
    opponent: Opponent,
    /// Unless it is on the opponent's computer.
    host: Option<HostThread>,
    /// For the opponent.
    invite: Option<String>,
    home: UserFolder,
    /// As it was when this battle began.
    campaign: Option<CampaignRun>,
    encyclopedia: Option<Encyclopedia>,
    dialog: Option<BattleDialog>,
    /// The dialog was opened from the menu, to which Esc goes back.
    menu_behind: bool,
    /// Whether a field had the keys in the last frame.
    was_typing: bool,
    /// Sent after the frame's orders, so that a save holds them.
    commands: Vec<HostCommand>,
    /// What the host was last told. None before the first frame.
    autosaves: Option<bool>,
    /// Why the host has stopped, if it was for a fault.
    crash: Option<String>,
    /// Where to go once the host has saved and stopped.
    leaving: Option<Transition>,
    /// Whether the quick save is of this battle.
    has_quick_save: bool,
}

impl BattleScreen {
    fn new(context: &Context, start: BattleStart) -> BattleScreen {
        let BattleStart { host, viewers, listener, invite, joining, opponent, home, campaign, .. } = start;
        _ = start.outdated.map(std::fs::remove_file);
        let screen = BattleScreen { has_quick_save: start.is_quick_load, ..default() };
        let host = host.map(|host| HostThread::start(SyncCell::to_inner(host), listener));
        let local = host
            .iter()
            .flat_map(|host| viewers.iter().map(|it| PlayerLink::local(&host.handle, *it, context.clone())));
        let remote = joining.map(|invite| PlayerLink::remote(invite, home.clone(), context.clone()));
        let links = Vec::from_iter(local.chain(remote));
        let (players, is_handing_over) = (links.iter().map(|_| Player::default()).collect(), links.len() > 1);
        BattleScreen { players, links, is_handing_over, opponent, host, invite, home, campaign, ..screen }
    }

    fn player(&self) -> &Player {
        &self.players[self.shown]
    }

    fn is_alone(&self) -> bool {
        self.opponent == Opponent::Computer
    }

    fn is_running(&self) -> bool {
        self.player().replay.is_none() && self.crash.is_none()
    }

    /// One frame.
    fn show(&mut self, ui: &mut Ui, camera: &mut MapCamera, settings: &mut Settings) -> Option<Transition> {
        let context = &ui.ctx().clone();
        if self.autosaves.is_none() {
            theme::preload_glyphs(context);
        }
        self.read_news(context);
        let mut next = None;
        match (self.player().welcome.clone(), self.player().panels.is_some()) {
            (_, false) if self.is_alone() => {}
            (None, _) if page(ui, "Calling the host…", "", "Cancel") => self.leave(Transition::Menu),
            (None, _) => {}
            (Some(welcome), _) if self.is_handing_over => {
                let name = words::side(&welcome.setting, welcome.side);
                let about = "Change places. The other player must not see what comes next.";
                self.is_handing_over =
                    !page(ui, &format!("{name} to play"), about, "I am alone at the screen");
            }
            (Some(_), true) => {
                let requests = self.battle(ui, camera, settings);
                next = requests.into_iter().fold(None, |next, it| self.serve(context, it, settings).or(next));
            }
            (Some(_), false) if self.player().shop.is_some() => self.shop(ui),
            (Some(welcome), false) => {
                let has_chat = self.opponent == Opponent::Remote;
                match self.players[self.shown].lobby(ui, camera, &welcome, self.invite.as_deref(), has_chat) {
                    Some(LobbyExit::Leave) => self.leave(Transition::Menu),
                    Some(LobbyExit::Entered) if welcome.terms.is_some() => self.hand_over(camera),
                    _ => {}
                }
            }
        }
        self.was_typing = context.egui_wants_keyboard_input();
        let next = self.show_dialog(context, settings).or(next);
        for (player, link) in self.players.iter_mut().zip(&self.links) {
            player.feed.outbox.drain(..).for_each(|message| link.send(message));
        }
        let autosaves = settings.autosave || self.campaign.is_some();
        if self.autosaves.replace(autosaves) != Some(autosaves) {
            self.commands.insert(0, HostCommand::Autosave(autosaves));
        }
        let commands = std::mem::take(&mut self.commands).into_iter();
        commands.zip(self.host.iter().cycle()).for_each(|(command, host)| host.handle.send(command));
        self.leaving.iter().for_each(|_| context.request_repaint());
        next.or(self.leaving.take_if(|_| !self.host.as_ref().is_some_and(HostThread::is_running)))
    }

    fn read_news(&mut self, context: &Context) {
        let players = self.players.iter_mut().zip(&mut self.links);
        let notices = Vec::from_iter(players.flat_map(|(player, link)| player.read_news(link, context)));
        for notice in notices {
            let (text, colour) = match notice {
                Notice::Saved(path) => {
                    (format!("Saved as “{}”", path.file_stem().unwrap_or_default().display()), theme::GOOD)
                }
                Notice::NotSaved(why) if self.leaving.take().is_some() => {
                    (format!("Not saved: {why}. Leave again to go all the same"), theme::BAD)
                }
                Notice::NotSaved(why) => (format!("Not saved: {why}"), theme::BAD),
                Notice::CommanderFailed(why) => (format!("The AI takes over: {why}"), theme::BAD),
            };
            self.remark(context, &text, colour);
        }
        if let Some(why) = self.players[self.shown].failure.take() {
            self.dialog = Some(BattleDialog::Failure(why));
        }
        if let Some(cause) = self.host.as_mut().and_then(HostThread::fault) {
            self.players.iter_mut().for_each(|player| player.feed.end());
            (self.crash, self.dialog, self.leaving) = (Some(cause), Some(BattleDialog::Result), None);
        }
    }

    fn remark(&mut self, context: &Context, text: &str, colour: egui::Color32) {
        self.players[self.shown]
            .panels
            .iter_mut()
            .for_each(|panels| panels.remark(context, text.into(), colour));
    }

    fn battle(&mut self, ui: &mut Ui, camera: &mut MapCamera, settings: &Settings) -> Vec<ScreenRequest> {
        let (context, is_alone, player) = (&ui.ctx().clone(), self.is_alone(), &mut self.players[self.shown]);
        let (side, status) = (player.side(), player.status);
        let (Some(panels), feed) = (&mut player.panels, &mut player.feed) else { return Vec::new() };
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
        } else if !is_alone {
            speed.paused &= status.pause_left > 0 || !status.players[side.enemy()].ready;
            panels.shared_speed = Some(status.speed);
        }
        if player.replay.is_some() && !feed.is_playing() && !std::mem::replace(&mut player.has_seen_end, true)
        {
            feed.end();
            self.dialog = Some(BattleDialog::Result);
        }
        // A pause would tell an opponent of a contact.
        let [trouble, message, contact, loss] = [
            settings.pause_on_trouble,
            settings.pause_on_message,
            settings.pause_on_contact,
            settings.pause_on_loss,
        ]
        .map(|on| on && is_alone);
        self.links[self.shown].pause_on(PauseOn { trouble, contact, loss });
        panels.read_updates(context, std::mem::take(&mut feed.updates), camera, message);
        let view = panels.situation_map.view.clone();
        let mut controls = Controls {
            view: &view,
            side,
            status,
            feed,
            chat: (self.opponent == Opponent::Remote).then_some(&mut player.chat),
            invite: self.invite.as_deref(),
            keys: &settings.keys,
            has_replay: player.replay.is_some(),
            ended_turn: false,
        };
        let is_busy = self.dialog.is_some() || self.was_typing && !is_alone;
        // A bot can offer a ceasefire too.
        let has_controls = !is_alone || view.viewer != model::Viewer::Observer && view.truce[side.enemy()];
        let requests =
            panels.show(ui, camera, &settings.keys, is_busy, has_controls.then_some(&mut controls));
        let ended_turn = controls.ended_turn;
        feed.send(panels.take_requests(is_alone && self.dialog.is_some()));
        if ended_turn {
            self.hand_over(camera);
        }
        requests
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
        if self.opponent == Opponent::AtThisScreen {
            self.players[self.shown].camera = Some(*camera);
            (self.shown, self.is_handing_over) = (1 - self.shown, true);
            *camera = self.player().camera.unwrap_or_default();
        }
    }

    /// The next screen is to find the autosave there.
    fn leave(&mut self, next: Transition) {
        let is_friend_waiting = self.player().replay.is_some() && self.opponent == Opponent::Remote;
        match &mut self.host {
            Some(host) if is_friend_waiting => host.let_finish(),
            _ => self.commands.push(HostCommand::Leave),
        }
        self.leaving = Some(next);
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
