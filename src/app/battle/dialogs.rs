//! The dialogs over a battle: which is open, the questions, the result, and why it cannot go on.

use std::sync::Arc;

use bevy_egui::egui::{self, Context, Ui};
use model::{SideId, Viewer};
use store::{Replay, fault_log};
use ui::keys::Action;
use ui::{theme, widgets, words};

use super::BattleScreen;
use crate::file_list::FileList;
use crate::help::{self, HelpPage};
use crate::navigation::{ReviewStart, Transition};
use crate::settings::Settings;
use crate::settings_page;
use crate::user_folder::StoredFile;

pub enum BattleDialog {
    Menu,
    Save(String),
    Load(FileList),
    Settings(Option<Action>),
    Help(HelpPage),
    GiveUp,
    Leave,
    /// How the battle ended, or why it crashed.
    Result,
    /// Of the link to a host elsewhere.
    Failure(String),
}

impl BattleScreen {
    /// Returns a battle to load in place of this one.
    pub(super) fn show_dialog(&mut self, context: &Context, settings: &mut Settings) -> Option<Transition> {
        let mut dialog = self.dialog.take()?;
        let width = match dialog {
            BattleDialog::Settings(_) | BattleDialog::Help(_) => 640.0,
            BattleDialog::Result if self.crash.is_some() => 480.0,
            _ => 340.0,
        };
        let (mut loading, mut next, mut done) = (None, None, false);
        let closed = widgets::dialog(context, width, |ui| match &mut dialog {
            BattleDialog::Menu => done = self.menu(ui),
            BattleDialog::Save(name) => done = self.save_as(ui, name),
            BattleDialog::Load(saves) => {
                ui.heading("Load a battle");
                loading = saves.show(ui).map(|path| Transition::load(path, None, &self.home, settings));
                done = loading.is_some() || ui.button("Back").clicked();
            }
            BattleDialog::Settings(binding) => done = settings_page::show(ui, settings, binding),
            BattleDialog::Help(page) => done = help::show(ui, &settings.keys, page),
            BattleDialog::GiveUp => done = ask(ui, self.giving_up(), || self.give_up()),
            BattleDialog::Leave => {
                let effect = match self.host {
                    Some(_) => {
                        "That closes the battle for both of you. Continue hosts it again, with the same invite."
                    }
                    None => "The same invite brings you back to your seat, whenever the host is there.",
                };
                done = ask(ui, ["Leave the battle", effect, "Leave now"], || next = Some(Transition::Menu));
            }
            BattleDialog::Result => {
                (next, done) = match (&self.crash, &self.player().replay, self.player().feed.latest()) {
                    (Some(cause), ..) => self.show_crash(ui, cause, settings),
                    (None, Some(replay), Some(view)) => {
                        // At one screen, "victory" would be so for only one of the two.
                        let viewer = if self.links.len() > 1 { Viewer::Observer } else { view.viewer };
                        show_result(ui, replay, viewer, self.campaign.is_some().then(|| self.way_out()))
                    }
                    _ => (None, true),
                }
            }
            BattleDialog::Failure(why) => {
                let has_battle = self.player().panels.is_some();
                ui.heading(if has_battle { "The battle cannot go on" } else { "You cannot join" });
                ui.label(format!("{}.", words::capitalised(why)));
                next = widgets::primary(ui, "Back to the menu").clicked().then_some(Transition::Menu);
            }
        });
        match dialog {
            BattleDialog::Failure(_) if closed => next = Some(Transition::Menu),
            _ if !done && !closed => self.dialog = Some(dialog),
            _ if !done && std::mem::take(&mut self.menu_behind) => self.dialog = Some(BattleDialog::Menu),
            _ => {}
        }
        self.menu_behind &= self.dialog.is_some();
        next.into_iter().for_each(|next| self.leave(next));
        loading
    }

    /// Returns where to go, and whether the dialog is done with.
    fn show_crash(&self, ui: &mut Ui, cause: &str, settings: &Settings) -> (Option<Transition>, bool) {
        ui.heading("The battle has crashed");
        ui.label("A fault in Defilade stopped it, and it cannot go on from here.");
        ui.label(egui::RichText::new(cause).monospace().size(11.5).color(theme::BAD));
        ui.label(theme::dim(fault_log::whereabouts()));
        let autosave = self.host.as_ref().and_then(|host| StoredFile::at(host.autosave.clone()?));
        if let Some(autosave) = &autosave {
            ui.label(format!("Its autosave was written {}.", autosave.age()));
            ui.label(theme::dim(autosave.path.display().to_string()));
        } else {
            ui.label("This battle has no autosave.");
        }
        ui.add_space(4.0);
        let buttons = |ui: &mut Ui| {
            let load = |it: StoredFile| match &self.campaign {
                Some(run) => Transition::campaign_battle(run.clone(), None),
                None => Transition::load(it.path, None, &self.home, settings),
            };
            let next = autosave.filter(|_| widgets::primary(ui, "Load the autosave").clicked()).map(load);
            (
                next.or(ui.button("Leave").clicked().then(|| self.way_out())),
                ui.button("Look at the map").clicked(),
            )
        };
        ui.horizontal(buttons).inner
    }
}

/// Returns whether it has been answered.
fn ask(ui: &mut Ui, [question, effect, verb]: [&str; 3], then: impl FnOnce()) -> bool {
    ui.heading(format!("{question}?"));
    ui.label(effect);
    let buttons = |ui: &mut Ui| (widgets::primary(ui, verb).clicked(), ui.button("Fight on").clicked());
    let (yes, no) = ui.horizontal(buttons).inner;
    yes.then(then).is_some() || no
}

/// Returns where to go, and whether the dialog is done with. A campaign has a way `onward` in place of the report.
fn show_result(
    ui: &mut Ui,
    replay: &Arc<Replay>,
    viewer: Viewer,
    onward: Option<Transition>,
) -> (Option<Transition>, bool) {
    let setting = &replay.scenario().setting;
    let (verdict, colour, why) = words::verdict(setting, replay.outcome(), viewer);
    ui.vertical_centered(|ui| {
        ui.label(theme::strong(verdict, 30.0).color(colour));
        ui.label(theme::dim(why));
        // In a campaign the true score would tell what is left of the enemy.
        if onward.is_none() {
            let [first, second] = SideId::BOTH
                .map(|side| format!("{} {}", words::side(setting, side), replay.tallies()[side].score));
            ui.label(theme::strong(format!("{first}  ·  {second}"), 15.0));
        }
        ui.add_space(8.0);
        let verb = if onward.is_some() { "On with the campaign" } else { "See the report" };
        let report = || Transition::Review(ReviewStart::Report(replay.clone(), viewer));
        let next = widgets::primary(ui, verb).clicked().then(|| onward.unwrap_or_else(report));
        (next, ui.button("Look at the map").clicked())
    })
    .inner
}
