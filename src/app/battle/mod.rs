//! The battle screen: the panels of [`ui::battle`], the thread that runs their battle, and the dialogs over them.

mod auto_pause;
mod autosave;
mod dialogs;
mod host;
mod messages;
mod plugin;
mod save_writer;
mod seat_view;
#[cfg(test)]
mod tests;
mod thread;

use std::sync::Arc;

use bevy::platform::cell::SyncCell;
use bevy::prelude::Resource;
use bevy_egui::egui::{Context, Ui};
use store::Replay;
use ui::battle::{BattlePanels, ScreenRequest};
use ui::map_view::MapCamera;
use ui::theme;

use self::dialogs::BattleDialog;
pub use self::dialogs::show_result;
pub use self::host::prepare_routes;
use self::messages::{BattleHome, Crash, HostCommand, HostNotice, PlayOptions};
pub use self::plugin::plugin;
use self::thread::BattleThread;
use crate::campaign_run::CampaignRun;
use crate::navigation::Transition;
use crate::prepared_battle::PreparedBattle;
use crate::settings::Settings;
use crate::user_folder::UserFolder;

#[derive(Resource)]
pub struct BattleScreen {
    panels: BattlePanels,
    thread: BattleThread,
    user_folder: UserFolder,
    /// As it was when this battle began.
    campaign: Option<Box<CampaignRun>>,
    dialog: Option<BattleDialog>,
    /// The dialog was opened from the menu, to which Esc goes back.
    menu_behind: bool,
    /// Sent after the frame's orders, so that a save holds them.
    commands: Vec<HostCommand>,
    /// None before the first frame.
    sent_options: Option<PlayOptions>,
    /// Once the battle has stopped.
    result: Option<Result<Arc<Replay>, Crash>>,
}

impl BattleScreen {
    fn new(context: &Context, battle: PreparedBattle, user_folder: UserFolder) -> BattleScreen {
        let PreparedBattle { game, bots, view, trial, campaign } = battle;
        let usual = if trial { BattleHome::Nowhere } else { BattleHome::Folder(user_folder.clone()) };
        let home = campaign.clone().map_or(usual, BattleHome::Campaign);
        BattleScreen {
            thread: BattleThread::start(game, SyncCell::to_inner(bots), view.viewer, home, context.clone()),
            campaign,
            panels: BattlePanels::new(view),
            user_folder,
            dialog: None,
            menu_behind: false,
            commands: Vec::new(),
            sent_options: None,
            result: None,
        }
    }

    /// Waits for the last autosave.
    fn finish(&mut self) {
        self.thread.finish();
    }

    /// Going back to a save of the same scenario gives this battle up, so it must not replace the autosave.
    fn give_way_to(&self, next: &PreparedBattle) {
        if next.view.setting.name == self.panels.situation_map.view.setting.name {
            self.thread.command(HostCommand::Options(PlayOptions::default()));
        }
    }

    /// One frame.
    fn show(&mut self, ui: &mut Ui, camera: &mut MapCamera, settings: &mut Settings) -> Option<Transition> {
        let context = &ui.ctx().clone();
        if self.sent_options.is_none() {
            theme::preload_glyphs(context);
        }
        self.read_notices(context);
        self.panels.read_updates(context, &mut self.thread, camera, settings.pause_on_contact);
        let requests = self.panels.show(ui, camera, &settings.keys, self.dialog.is_some(), None);
        let loading = requests.into_iter().fold(None, |next, request| self.serve(context, request).or(next));
        let next = self.show_dialog(context, settings);
        self.send(settings);
        next.or(loading)
    }

    fn read_notices(&mut self, context: &Context) {
        for notice in self.thread.notices() {
            match notice {
                HostNotice::Saved(Ok(path)) => {
                    let name = path.file_stem().unwrap_or_default().display();
                    self.panels.remark(context, format!("Saved as “{name}”"), theme::GOOD);
                }
                HostNotice::Saved(Err(error)) => {
                    self.panels.remark(context, format!("Not saved: {error}"), theme::BAD)
                }
                HostNotice::BotFailed(error) => {
                    self.panels.remark(context, format!("The AI takes over: {error}"), theme::BAD)
                }
                HostNotice::Stopped(result) => {
                    (self.result, self.dialog) = (Some(result), Some(BattleDialog::Result))
                }
            }
        }
    }

    fn serve(&mut self, context: &Context, request: ScreenRequest) -> Option<Transition> {
        match request {
            ScreenRequest::Menu => self.dialog = Some(BattleDialog::Menu),
            ScreenRequest::Help => self.dialog = Some(BattleDialog::Help(Default::default())),
            ScreenRequest::Result => self.dialog = Some(BattleDialog::Result),
            ScreenRequest::QuickSave if self.result.is_some() => {
                self.panels.remark(context, "Not saved: the battle is over".into(), theme::WARNING)
            }
            ScreenRequest::QuickSave => self.quick_save(),
            ScreenRequest::QuickLoad => {
                return match self.campaign.clone() {
                    Some(_) if matches!(self.result, Some(Ok(_))) => None,
                    Some(run) => Some(Transition::campaign_battle(*run)),
                    None => Some(Transition::load(self.user_folder.quick_save())),
                };
            }
        }
        None
    }

    /// A campaign's battle has one save, in the campaign's folder.
    fn quick_save(&mut self) {
        let path =
            self.campaign.as_ref().map_or_else(|| self.user_folder.quick_save(), |run| run.battle_save());
        self.commands.push(HostCommand::Save(path));
    }

    fn way_out(&self) -> Transition {
        self.campaign.as_ref().map_or(Transition::Leave, |run| Transition::campaign(run.folder.clone()))
    }

    fn send(&mut self, settings: &Settings) {
        let options = PlayOptions {
            pause_on_contact: settings.pause_on_contact,
            pause_on_loss: settings.pause_on_loss,
            autosave: settings.autosave || self.campaign.is_some(),
        };
        if self.sent_options.replace(options) != Some(options) {
            self.thread.command(HostCommand::Options(options));
        }
        self.panels.send_requests(&mut self.thread, self.dialog.is_some());
        self.commands.drain(..).for_each(|command| self.thread.command(command));
    }
}
