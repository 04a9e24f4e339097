//! The battle's dialogs: its menu, save, load, settings, help, the result and a crash.

use std::sync::Arc;

use bevy_egui::egui::{self, Context, Ui};
use model::{SideId, Viewer};
use store::Replay;
use ui::keys::Action;
use ui::widgets::{self, ChoiceButton};
use ui::{theme, words};

use super::BattleScreen;
use super::messages::{Crash, HostCommand};
use crate::file_list::FileList;
use crate::help::{self, HelpPage};
use crate::navigation::{ReviewStart, Transition};
use crate::settings::Settings;
use crate::settings_page;

pub enum BattleDialog {
    Menu,
    Save(String),
    Load(FileList),
    Settings(Option<Action>),
    Help(HelpPage),
    GiveUp,
    /// How the battle ended, or why it could not go on.
    Result,
}

impl BattleScreen {
    pub(super) fn show_dialog(&mut self, context: &Context, settings: &mut Settings) -> Option<Transition> {
        let mut dialog = self.dialog.take()?;
        let width = match (&dialog, &self.result) {
            (BattleDialog::Settings(_) | BattleDialog::Help(_), _) => 640.0,
            (BattleDialog::Result, Some(Err(_))) => 480.0,
            _ => 320.0,
        };
        let (mut next, mut done) = (None, false);
        let closed = widgets::dialog(context, width, |ui| match &mut dialog {
            BattleDialog::Menu => (next, done) = self.menu(ui),
            BattleDialog::Save(name) => done = self.save_as(ui, name),
            BattleDialog::Load(saves) => {
                ui.heading("Load a battle");
                next = saves.show(ui).map(Transition::load);
                done = next.is_some() || ui.button("Back").clicked();
            }
            BattleDialog::Settings(binding) => done = settings_page::show(ui, settings, binding),
            BattleDialog::Help(page) => done = help::show(ui, &settings.keys, page),
            BattleDialog::GiveUp => {
                let (question, effect, verb) = match self.campaign {
                    Some(_) => (
                        "Break off?",
                        "You keep what is left of your force, and the enemy gets the field.",
                        "Break off now",
                    ),
                    None => (
                        "End the battle here?",
                        "The report and the replay show it as it stands, with all of the enemy.",
                        "End the battle",
                    ),
                };
                ui.heading(question);
                ui.label(effect);
                ui.horizontal(|ui| {
                    if widgets::primary(ui, verb).clicked() {
                        self.commands.push(HostCommand::End);
                        done = true;
                    }
                    done |= ui.button("Fight on").clicked();
                });
            }
            BattleDialog::Result => {
                (next, done) = match &self.result {
                    Some(Ok(replay)) => {
                        let onward = self.campaign.is_some().then(|| self.way_out());
                        show_result(ui, replay, self.panels.situation_map.view.viewer, onward)
                    }
                    Some(Err(crash)) => {
                        // A campaign goes on from its own save.
                        let (next, done) = show_crash(ui, crash);
                        (next.map(|next| if self.campaign.is_some() { self.way_out() } else { next }), done)
                    }
                    None => (None, true),
                }
            }
        });
        if !done && !closed {
            self.dialog = Some(dialog);
        } else if !done && std::mem::take(&mut self.menu_behind) {
            self.dialog = Some(BattleDialog::Menu);
        }
        self.menu_behind &= self.dialog.is_some();
        next
    }

    /// Returns where to go, and whether the menu is done with.
    fn menu(&mut self, ui: &mut Ui) -> (Option<Transition>, bool) {
        let view = self.panels.situation_map.view.clone();
        ui.heading(&view.setting.name);
        ui.add_space(4.0);
        let mut entry = |label: &str, enabled| {
            widgets::choices(ui, 1, &[()], |()| ChoiceButton::new(label, false).enabled(enabled)).is_some()
        };
        let (running, time) = (self.result.is_none(), view.tick.to_string().replace(':', "-"));
        let resume = entry("Back to the battle", true);
        let (save, alone) = (entry("Save", running), self.campaign.is_none());
        let opened = [
            (save && alone).then(|| BattleDialog::Save(format!("{} {time}", view.setting.name))),
            (alone && entry("Load", true)).then(|| BattleDialog::Load(FileList::saves(&self.user_folder))),
            entry("Settings", true).then_some(BattleDialog::Settings(None)),
            entry("Help", true).then_some(BattleDialog::Help(HelpPage::default())),
            entry(if alone { "End the battle here" } else { "Break off" }, running)
                .then_some(BattleDialog::GiveUp),
        ];
        self.dialog = opened.into_iter().flatten().next();
        self.menu_behind = self.dialog.is_some();
        let leave = entry("Leave", true);
        if save && !alone {
            self.quick_save();
        }
        (leave.then(|| self.way_out()), resume || save || self.dialog.is_some())
    }

    fn save_as(&mut self, ui: &mut Ui, name: &mut String) -> bool {
        ui.heading("Save the battle");
        let field = ui.add(egui::TextEdit::singleline(name).desired_width(f32::INFINITY).char_limit(60));
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        field.request_focus();
        let path = self.user_folder.save(name);
        let verb = if path.exists() { "Replace that save" } else { "Save" };
        let (mut save, mut back) = (false, false);
        ui.horizontal(|ui| {
            save = (widgets::primary(ui, verb).clicked() || entered) && !name.trim().is_empty();
            back = ui.button("Back").clicked();
        });
        if save {
            self.commands.push(HostCommand::Save(path));
        }
        save || back
    }
}

/// Returns where to go, and whether the dialog is done with. A campaign has a way `onward` in place of the report.
pub fn show_result(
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

/// Returns where to go, and whether the dialog is done with.
fn show_crash(ui: &mut Ui, crash: &Crash) -> (Option<Transition>, bool) {
    ui.heading("The battle has crashed");
    ui.label("A fault in Defilade stopped it, and it cannot go on from here.");
    ui.label(egui::RichText::new(&crash.cause).monospace().size(11.5).color(theme::BAD));
    ui.add_space(4.0);
    if let Some(autosave) = &crash.autosave {
        ui.label(format!("The last autosave is “{}”, written {}.", autosave.name, autosave.age()));
        ui.label(theme::dim(autosave.path.display().to_string()));
    } else {
        ui.label("This battle has no autosave.");
    }
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        let load = crash.autosave.as_ref().filter(|_| widgets::primary(ui, "Load the autosave").clicked());
        let leave = ui.button("Leave").clicked().then_some(Transition::Leave);
        let next = load.map(|autosave| Transition::load(autosave.path.clone())).or(leave);
        let done = ui.button("Look at the map").clicked() || next.is_some();
        (next, done)
    })
    .inner
}
