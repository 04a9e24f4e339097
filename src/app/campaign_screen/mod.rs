//! Between a campaign's battles: the roster at the left, the map, and at the right what happened and what comes next.

mod course_map;
mod platoon_panel;
mod reports;
mod roster;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bevy::prelude::{App, Resource};
use bevy_egui::egui::{self, Key, Rect, RichText, Ui};
use model::SideId;
use scenario::Scenario;
use terrain::Map;
use ui::map_view::MapCamera;
use ui::{situation_map, theme, widgets, words};

pub use self::reports::stage;
use self::roster::Roster;
use crate::briefing::Briefing;
use crate::campaign_run::{CampaignRun, Damage};
use crate::navigation::{CampaignStart, Screen, Transition};
use crate::screens;

const PANEL_WIDTH: f32 = 350.0;

#[derive(Clone, Copy, PartialEq)]
enum CampaignPage {
    Reports,
    NextBattle,
}

pub fn plugin(app: &mut App) {
    let open = |_: &_, CampaignStart { run, damage }| CampaignScreen::new(run, damage);
    screens::add(app, Screen::Campaign, open, |screen, ui, app| {
        let next = screen.show(ui, &mut app.camera);
        match screen.map() {
            Some(map) => app.shown_map.show(map),
            None => app.shown_map.clear(),
        }
        next
    });
}

#[derive(Resource)]
pub struct CampaignScreen {
    run: CampaignRun,
    side: SideId,
    /// The next battle as the roster now makes it. None once the campaign is over.
    next: Option<Scenario>,
    /// That battle has begun, so the roster is fixed.
    is_under_way: bool,
    page: CampaignPage,
    roster: Roster,
    damage: Option<Damage>,
    /// Why the last change was not saved.
    failure: Option<String>,
    /// The page and the map's area that the camera was last aimed for.
    aimed: Option<(CampaignPage, Rect)>,
}

impl CampaignScreen {
    pub fn new(run: CampaignRun, damage: Option<Damage>) -> CampaignScreen {
        let is_under_way = run.folder.has_battle_under_way(&run.campaign);
        let has_news = !run.campaign.history().is_empty() && !is_under_way;
        CampaignScreen {
            side: run.campaign.player().unwrap_or(SideId::First),
            next: run.campaign.scenario(),
            is_under_way,
            page: if has_news { CampaignPage::Reports } else { CampaignPage::NextBattle },
            roster: Roster::default(),
            damage,
            failure: None,
            aimed: None,
            run,
        }
    }

    /// An operation's whole map goes with its reports. Otherwise it is the next battle's, or the last one's.
    fn map(&self) -> Option<Arc<Map>> {
        let whole = self.run.campaign.as_operation().filter(|_| self.page == CampaignPage::Reports);
        let next = self.next.as_ref().map(|next| &next.setting.map);
        whole.map(|operation| operation.map()).or(next).or(self.run.campaign.last_map()).cloned()
    }

    /// One frame.
    fn show(&mut self, ui: &mut Ui, camera: &mut MapCamera) -> Option<Transition> {
        let is_busy = self.damage.is_some() || egui::Popup::is_any_open(ui.ctx());
        let escape = !is_busy && ui.input(|input| input.key_pressed(Key::Escape));
        let back = widgets::title_bar(ui, &self.run.campaign.name, |ui| match &self.failure {
            Some(failure) => _ = ui.label(RichText::new(format!("Not saved: {failure}")).color(theme::BAD)),
            None => {
                _ = ui.label(theme::dim(format!("{} · saved as you go", reports::stage(&self.run.campaign))))
            }
        });
        let fixed = |panel: egui::Panel| {
            panel.exact_size(PANEL_WIDTH).resizable(false).frame(theme::panel().inner_margin(14))
        };
        fixed(egui::Panel::left("roster")).show(ui, |ui| self.show_roster(ui));
        let next = fixed(egui::Panel::right("pages")).show(ui, |ui| self.pages(ui)).inner;
        self.show_map(ui, camera);
        self.ask_about_damage(ui.ctx()).or(next).or((back || escape).then_some(Transition::Menu))
    }

    fn roster_is_open(&self) -> bool {
        self.next.is_some() && !self.is_under_way
    }

    fn show_roster(&mut self, ui: &mut Ui) {
        let is_open = self.roster_is_open();
        if self.roster.show(ui, self.run.campaign.force_mut(self.side), self.side, is_open) {
            self.next = self.run.campaign.scenario();
            self.failure = self.run.save().err().map(|error| error.to_string());
        }
    }

    fn pages(&mut self, ui: &mut Ui) -> Option<Transition> {
        if self.next.is_some() && !self.run.campaign.history().is_empty() {
            let pages =
                [(CampaignPage::Reports, "What happened"), (CampaignPage::NextBattle, "The next battle")];
            widgets::pick(ui, &mut self.page, &pages);
        }
        let onward = theme::foot("onward", 76.0).show(ui, |ui| self.onward(ui)).inner;
        let area = egui::ScrollArea::vertical().id_salt(self.page as u8).auto_shrink(false);
        let shown = area.show(ui, |ui| match (self.page, &self.next) {
            (CampaignPage::NextBattle, Some(next)) => {
                Briefing::of(self.side).describe(ui, next);
                None
            }
            _ => reports::show(ui, &self.run.campaign, self.side),
        });
        onward.or(shown.inner.map(|battle| Transition::replay(self.run.folder.replay(battle))))
    }

    fn onward(&mut self, ui: &mut Ui) -> Option<Transition> {
        let force = self.run.campaign.force(self.side);
        let (label, remark) = match (&self.next, self.page) {
            (None, _) => ("To the menu", String::new()),
            (_, CampaignPage::Reports) => ("Read the next briefing", String::new()),
            _ if self.is_under_way => {
                ("Go on with the battle", "It is under way, so the roster is fixed.".into())
            }
            _ if force.excess() > 0 => {
                let excess = words::thousands(force.excess());
                ui.label(theme::dim(format!("Rest another {excess} points first.")).color(theme::WARNING));
                return None;
            }
            _ if force.can_spend() => {
                ("Fight", "You have replacements or repairs to spend. They keep.".into())
            }
            _ => ("Fight", String::new()),
        };
        ui.label(theme::dim(remark));
        if !ui.vertical_centered_justified(|ui| widgets::primary(ui, label).clicked()).inner {
            return None;
        }
        match (&self.next, std::mem::replace(&mut self.page, CampaignPage::NextBattle)) {
            (None, _) => Some(Transition::Menu),
            (_, CampaignPage::Reports) => None,
            (_, CampaignPage::NextBattle) => Some(Transition::campaign_battle(self.run.clone(), None)),
        }
    }

    fn show_map(&mut self, ui: &mut Ui, camera: &mut MapCamera) {
        let Some(map) = self.map() else { return };
        let (response, painter) = situation_map::open_map(ui, camera, &map);
        if self.aimed.replace((self.page, response.rect)) != Some((self.page, response.rect)) {
            camera.fit(&map);
        }
        match (self.run.campaign.as_operation(), self.page, &self.next) {
            (Some(operation), CampaignPage::Reports, _) => {
                course_map::paint(&painter, camera, operation, self.run.campaign.reports(self.side))
            }
            (_, _, Some(next)) => Briefing::of(self.side).paint(&painter, camera, next),
            _ => ui::map_view::paint_annotations(&painter, camera, &map),
        }
    }

    fn ask_about_damage(&mut self, context: &egui::Context) -> Option<Transition> {
        let (error, offer, label) = match self.damage.as_ref()? {
            Damage::Progress(error) => (
                error,
                format!("The last good copy is shown: {}.", reports::stage(&self.run.campaign)),
                "Go on from it",
            ),
            Damage::Battle(error) => {
                (error, "The campaign is sound up to that battle's start.".into(), "Go back to its start")
            }
        };
        let (mut accepted, mut refused) = (false, false);
        refused |= widgets::dialog(context, 520.0, |ui| {
            ui.heading("A file cannot be read");
            ui.label(RichText::new(error).color(theme::BAD));
            ui.label(offer);
            ui.horizontal(|ui| {
                accepted = widgets::primary(ui, label).clicked();
                refused = ui.button("Leave it").clicked();
            });
        });
        let save = self.run.battle_save();
        self.failure = match self.damage.take_if(|_| accepted) {
            Some(Damage::Progress(_)) => self.run.save().err().map(|error| error.to_string()),
            Some(Damage::Battle(_)) => {
                std::fs::rename(&save, save.with_extension("damaged")).err().map(|it| it.to_string())
            }
            None => return refused.then_some(Transition::Menu),
        };
        self.is_under_way = self.run.folder.has_battle_under_way(&self.run.campaign);
        None
    }
}
