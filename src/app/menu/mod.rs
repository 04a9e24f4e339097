//! The main menu and its pages, in front of the map of whichever battle is chosen.

mod campaigns;
mod plugin;
mod quick;
#[cfg(test)]
mod tests;
mod two_players;

use std::sync::Arc;

use bevy::prelude::Resource;
use bevy_egui::egui::{self, Align2, Key, Rect, RichText, Ui, vec2};
use campaign::{Campaign, CampaignError, Player, ProgressFolder};
use model::{Rules, Setting, SideId};
use scenario::{ListedScenario, Scenario};
use store::SaveSummary;
use terrain::Map;
use ui::background::BackgroundJob;
use ui::encyclopedia::Encyclopedia;
use ui::keys::Action;
use ui::map_view::{self, MapCamera};
use ui::{situation_map, theme, widgets};

use self::campaigns::{CampaignList, CampaignRequest};
pub use self::plugin::plugin;
use self::quick::{QuickBattle, QuickForm, QuickRequest, map_part};
use self::two_players::{Hosted, TwoPlayerForm, TwoPlayerRequest};
use crate::battle_start::BattleStart;
use crate::briefing::Briefing;
use crate::campaign_run::fresh_seed;
use crate::file_list::FileList;
use crate::help::{self, HelpPage};
use crate::navigation::{EditorStart, Transition};
use crate::purchase::{PurchaseExit, PurchaseScreen};
use crate::settings::Settings;
use crate::settings_page;
use crate::user_folder::{StoredFile, UserFolder};

const WIDTH: f32 = 330.0;
const BRIEFING_WIDTH: f32 = 430.0;

#[derive(Clone, Copy, PartialEq)]
enum MenuPage {
    Home,
    Scenarios,
    Campaigns,
    /// Or an operation, which has much the same form.
    QuickBattle,
    /// Of a quick battle.
    MapPart,
    TwoPlayers,
    Saves,
    Replays,
}

enum MenuDialog {
    Settings(Option<Action>),
    Help(HelpPage),
}

/// The battle that is shown behind the menu.
#[derive(Clone, PartialEq)]
enum ScenarioChoice {
    Listed(String),
    /// Its first battle.
    Campaign(String),
    Quick(Box<QuickBattle>),
}

#[derive(Resource)]
pub struct Menu {
    page: MenuPage,
    dialog: Option<MenuDialog>,
    listed: Vec<ListedScenario>,
    chosen: usize,
    campaigns: CampaignList,
    user_folder: UserFolder,
    quick: QuickBattle,
    quick_form: QuickForm,
    two_players: TwoPlayerForm,
    /// Whether the battle that is being chosen is for two players.
    is_hosting: bool,
    /// Each of these two covers the page, and the second covers the first.
    purchase: Option<PurchaseScreen>,
    encyclopedia: Option<Encyclopedia>,
    /// Whether a list was open or a field had the keys, in the last frame. Esc is then theirs.
    was_busy: bool,
    briefing: Briefing,
    /// What Continue opens.
    unfinished: Option<(StoredFile, SaveSummary, Option<ProgressFolder>)>,
    saves: FileList,
    replays: FileList,
    loaded: BackgroundJob<ScenarioChoice, Result<Arc<Scenario>, String>>,
    /// The viewport for which the camera was last aimed.
    aimed: Option<Rect>,
}

impl Menu {
    pub fn new(user_folder: UserFolder, quick: QuickBattle) -> Menu {
        Menu {
            page: MenuPage::Home,
            dialog: None,
            listed: scenario::list(),
            chosen: 0,
            campaigns: CampaignList::new(&user_folder),
            user_folder: user_folder.clone(),
            quick,
            quick_form: QuickForm::default(),
            two_players: TwoPlayerForm::default(),
            is_hosting: false,
            purchase: None,
            encyclopedia: None,
            was_busy: false,
            briefing: Briefing::default(),
            unfinished: user_folder.unfinished(),
            saves: FileList::saves(&user_folder),
            replays: FileList::replays(&user_folder),
            loaded: BackgroundJob::default(),
            aimed: None,
        }
    }

    pub fn setting(&self) -> Option<Arc<Setting>> {
        Some(self.loaded.last()?.1.as_ref().ok()?.setting.clone())
    }

    /// One frame.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        camera: &mut MapCamera,
        settings: &mut Settings,
    ) -> Option<Transition> {
        if self.dialog.is_none() && !self.was_busy && ui.input(|input| input.key_pressed(Key::Escape)) {
            self.go_back();
        }
        let mut next = None;
        if let Some(encyclopedia) = &mut self.encyclopedia {
            if encyclopedia.show(ui, Rules::builtin()) {
                self.go_back();
            }
        } else if let Some(screen) = &mut self.purchase {
            let side = screen.side;
            match screen.show(ui, self.quick.purchase_mut(side)) {
                Some(PurchaseExit::Done) => self.go_back(),
                Some(PurchaseExit::Encyclopedia(kind)) => self.encyclopedia = Some(screen.encyclopedia(kind)),
                None => {}
            }
        } else {
            next = self.pages_and_map(ui, camera, settings);
            self.show_dialog(ui.ctx(), settings);
        }
        self.was_busy = ui.ctx().egui_wants_keyboard_input() || egui::Popup::is_any_open(ui.ctx());
        next
    }

    /// Closes the innermost thing.
    fn go_back(&mut self) {
        if self.encyclopedia.take().is_none() && self.purchase.take().is_none() {
            self.page = match self.page {
                MenuPage::MapPart => MenuPage::QuickBattle,
                MenuPage::QuickBattle if self.quick.is_operation => MenuPage::Campaigns,
                _ if std::mem::take(&mut self.is_hosting) => MenuPage::TwoPlayers,
                _ => MenuPage::Home,
            };
        }
    }

    fn pages_and_map(
        &mut self,
        ui: &mut Ui,
        camera: &mut MapCamera,
        settings: &mut Settings,
    ) -> Option<Transition> {
        let panel = egui::Panel::left("menu")
            .exact_size(WIDTH)
            .resizable(false)
            .frame(theme::panel().inner_margin(18));
        let mut next = panel.show(ui, |ui| self.pages(ui, settings)).inner;
        let wanted = self.load(ui.ctx());
        if self.is_briefing() {
            let panel = egui::Panel::right("briefing").exact_size(BRIEFING_WIDTH).resizable(false);
            let loaded = self.loaded.answer_to(&wanted);
            let fault = (self.page == MenuPage::QuickBattle).then(|| self.quick.fault()).flatten();
            let map = loaded.and_then(|loaded| Some(loaded.as_ref().ok()?.setting.map.clone()));
            let edit = || way_to_editor(wanted.clone(), map);
            let begin = |player| begin_campaign(wanted.clone(), player, self.user_folder.clone());
            let is_campaign = self.page == MenuPage::Campaigns
                || self.page == MenuPage::QuickBattle && self.quick.is_operation;
            let shown = panel.frame(theme::panel().inner_margin(18)).show(ui, |ui| match is_campaign {
                true => self.briefing.show_campaign(ui, loaded, fault, begin),
                false if self.is_hosting => {
                    let has_forces = self.page == MenuPage::Scenarios;
                    let side = self.briefing.show_hosted(ui, loaded, has_forces, self.two_players.verb())?;
                    let scenario = loaded?.clone().ok()?;
                    let hosted = match has_forces {
                        true => Hosted::Scenario(scenario, side),
                        false => Hosted::Bought(
                            Box::new(self.quick.generator()),
                            scenario.setting.map.clone(),
                            side,
                        ),
                    };
                    Some(self.two_players.host(hosted, self.user_folder.clone(), settings))
                }
                false => self.briefing.show(ui, loaded, fault, edit),
            });
            next = next.or(shown.inner);
        }
        self.map(ui, camera, self.loaded.answer_to(&wanted).is_some());
        next
    }

    fn is_briefing(&self) -> bool {
        matches!(self.page, MenuPage::Scenarios | MenuPage::Campaigns | MenuPage::QuickBattle)
    }

    fn load(&mut self, context: &egui::Context) -> ScenarioChoice {
        let file = match self.page {
            MenuPage::QuickBattle => None,
            MenuPage::MapPart => self.quick.borrowed.as_ref().map(|borrowed| borrowed.file.clone()),
            _ => self.listed.get(self.chosen).map(ListedScenario::name_or_path),
        };
        let wanted =
            file.map_or_else(|| ScenarioChoice::Quick(Box::new(self.quick.clone())), ScenarioChoice::Listed);
        let campaign = self.campaigns.chosen().filter(|_| self.page == MenuPage::Campaigns);
        let wanted = campaign.map_or(wanted, ScenarioChoice::Campaign);
        let before = self.setting().map(|setting| setting.map.clone());
        let same_ground = matches!(self.loaded.last(), Some((ScenarioChoice::Quick(last), _)) if last.same_ground(&self.quick));
        let fresh = self.loaded.ask(context, &wanted, move |wanted| {
            let scenario = match wanted {
                ScenarioChoice::Listed(file) => scenario::load(file).map_err(CampaignError::from),
                ScenarioChoice::Campaign(file) => scenario::load_campaign(file)
                    .map_err(CampaignError::from)
                    .and_then(|plan| Campaign::written(plan, 0, None).scenario().ok_or(CampaignError::Over)),
                ScenarioChoice::Quick(quick) => quick.scenario(before.filter(|_| same_ground)),
            };
            scenario.map(Arc::new).map_err(|problems| problems.to_string())
        });
        self.aimed.take_if(|_| fresh);
        wanted
    }

    fn pages(&mut self, ui: &mut Ui, settings: &mut Settings) -> Option<Transition> {
        let title = match self.page {
            MenuPage::Home => return self.home(ui, settings),
            MenuPage::Scenarios => "Scenarios",
            MenuPage::Campaigns => "Campaigns",
            MenuPage::QuickBattle if self.quick.is_operation => "An operation",
            MenuPage::QuickBattle => "Quick battle",
            MenuPage::MapPart => "A part of the map",
            MenuPage::TwoPlayers => "Two players",
            MenuPage::Saves => "Load a battle",
            MenuPage::Replays => "Replays",
        };
        ui.horizontal(|ui| {
            if ui.button("Back").clicked() {
                self.go_back();
            }
            ui.heading(title);
        });
        ui.add_space(6.0);
        match self.page {
            MenuPage::Home => {}
            MenuPage::Scenarios => self.scenarios(ui),
            MenuPage::Campaigns => match self.campaigns.show(ui)? {
                CampaignRequest::GoOn(folder) => return Some(Transition::campaign(folder)),
                CampaignRequest::Operation => {
                    (self.page, self.quick.is_operation) = (MenuPage::QuickBattle, true)
                }
            },
            MenuPage::QuickBattle => {
                match self.quick_form.show(ui, &mut self.quick, &self.listed, !self.is_hosting) {
                    Some(QuickRequest::Buy(side)) => {
                        self.purchase = Some(PurchaseScreen::new(self.quick.generator(), side))
                    }
                    Some(QuickRequest::ChoosePart) => self.page = MenuPage::MapPart,
                    None => {}
                }
            }
            MenuPage::MapPart => {
                if self.quick.borrowed.as_mut().is_none_or(|borrowed| map_part::show(ui, &mut borrowed.part))
                {
                    self.go_back();
                }
            }
            MenuPage::TwoPlayers => {
                (self.page, self.is_hosting) = match self.two_players.show(ui, settings)? {
                    TwoPlayerRequest::Join(invite) => {
                        return Some(BattleStart::joining(invite, self.user_folder.clone()).into());
                    }
                    TwoPlayerRequest::HostScenario => (MenuPage::Scenarios, true),
                    TwoPlayerRequest::HostQuickBattle => (MenuPage::QuickBattle, true),
                    TwoPlayerRequest::HostSave => (MenuPage::Saves, true),
                }
            }
            MenuPage::Saves if self.is_hosting => {
                return Some(self.two_players.host(
                    Hosted::Save(self.saves.show(ui)?),
                    self.user_folder.clone(),
                    settings,
                ));
            }
            MenuPage::Saves => {
                return Some(Transition::load(self.saves.show(ui)?, None, &self.user_folder, settings));
            }
            MenuPage::Replays => return self.replays.show(ui).map(Transition::replay),
        }
        None
    }

    fn home(&mut self, ui: &mut Ui, settings: &Settings) -> Option<Transition> {
        ui.add_space((ui.available_height() - 660.0).max(0.0) * 0.3);
        ui.label(theme::strong("DEFILADE", 42.0).extra_letter_spacing(4.0));
        ui.label(RichText::new("Battle groups in the Cold War").size(15.0).color(theme::DIM));
        ui.add_space(16.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        let mut next = None;
        let saved = self
            .unfinished
            .as_ref()
            .filter(|(_, _, campaign)| campaign.is_none())
            .map(|(file, ..)| file.written);
        let is_in_battle = self.unfinished.as_ref().is_some_and(|(_, _, campaign)| campaign.is_some());
        let between_battles = self
            .campaigns
            .latest(ui.ctx())
            .filter(|(_, file, _)| !is_in_battle && saved.is_none_or(|saved| saved < file.written));
        if let Some((folder, file, stage)) = between_battles {
            if widgets::list_entry(ui, "Continue", &format!("{} · {stage}", file.name), false).clicked() {
                next = Some(Transition::campaign(folder.clone()));
            }
        } else if let Some((last, summary, campaign)) = &self.unfinished
            && widgets::list_entry(ui, "Continue", &summary.describe(), false).clicked()
        {
            let load = || Transition::load(last.path.clone(), None, &self.user_folder, settings);
            next = Some(campaign.clone().map_or_else(load, Transition::campaign));
        }
        for (page, name, about) in [
            (MenuPage::Scenarios, "Scenarios", "New here? The first three teach the game"),
            (MenuPage::QuickBattle, "Quick battle", "Any map and mission, with a force that you buy"),
            (MenuPage::Campaigns, "Campaigns", "The survivors fight tomorrow"),
            (MenuPage::TwoPlayers, "Two players", "Live, by turns, or at one screen"),
            (MenuPage::Saves, "Load", "Go on from a save"),
            (MenuPage::Replays, "Replays", "Watch a battle again, from either side"),
        ] {
            if widgets::list_entry(ui, name, about, false).clicked() {
                (self.page, self.quick.is_operation) = (page, false);
            }
        }
        if widgets::list_entry(ui, "Encyclopedia", "Every unit, and what kills it", false).clicked() {
            let (nations, year) = (self.quick.nations(), self.quick.year());
            self.encyclopedia = Some(Encyclopedia::new(Rules::builtin(), nations, SideId::First, year, None));
        }
        if widgets::list_entry(ui, "Editor", "Make a scenario of your own", false).clicked() {
            next = Some(Transition::Edit(EditorStart::File(None)));
        }
        ui.add_space(12.0);
        match widgets::choices(ui, 3, &["Settings", "Help", "Quit"], |name| {
            widgets::ChoiceButton::new(name, false)
        }) {
            Some("Settings") => self.dialog = Some(MenuDialog::Settings(None)),
            Some("Help") => self.dialog = Some(MenuDialog::Help(HelpPage::default())),
            Some(_) => next = Some(Transition::Quit),
            None => {}
        }
        next
    }

    fn scenarios(&mut self, ui: &mut Ui) {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (index, listed) in self.listed.iter().enumerate() {
                let yours = if listed.path.is_some() { "Yours · " } else { "" };
                let about = format!("{yours}{} min · {}", listed.minutes, listed.description);
                if widgets::list_entry(ui, &listed.name, &about, index == self.chosen).clicked() {
                    self.chosen = index;
                }
            }
        });
    }

    /// Until the map that is wanted `is_loaded`, the last one is shown.
    fn map(&mut self, ui: &mut Ui, camera: &mut MapCamera, is_loaded: bool) {
        let Some(setting) = self.setting() else { return };
        let (response, painter) = situation_map::open_map(ui, camera, &setting.map);
        let briefed = self.is_briefing();
        if self.aimed.replace(response.rect) != Some(response.rect) {
            camera.fit(&setting.map);
            if !briefed && self.page != MenuPage::MapPart {
                // A backdrop fills the window.
                let cells = vec2(setting.map.width().into(), setting.map.height().into());
                camera.pixels_per_cell = (response.rect.size() / cells).max_elem().max(5.0);
            }
            ui.ctx().request_repaint();
        }
        if let Some((_, Ok(scenario))) = self.loaded.last().filter(|_| briefed) {
            self.briefing.paint(&painter, camera, scenario);
        } else if let (MenuPage::MapPart, Some(borrowed)) = (self.page, &mut self.quick.borrowed) {
            map_view::paint_annotations(&painter, camera, &setting.map);
            if is_loaded {
                map_part::steer(&response, &painter, camera, &setting.map, &mut borrowed.part);
            }
        } else {
            map_view::paint_annotations(&painter, camera, &setting.map);
            let corner = response.rect.left_bottom() + vec2(-18.0, -14.0);
            let version = concat!("version ", env!("CARGO_PKG_VERSION"));
            ui.ctx().layer_painter(theme::over_map()).text(
                corner,
                Align2::RIGHT_BOTTOM,
                version,
                theme::font(11.0),
                theme::DIM,
            );
        }
    }

    fn show_dialog(&mut self, context: &egui::Context, settings: &mut Settings) {
        let Some(dialog) = &mut self.dialog else { return };
        let mut done = false;
        let closed = widgets::dialog(context, 640.0, |ui| {
            done = match dialog {
                MenuDialog::Settings(binding) => settings_page::show(ui, settings, binding),
                MenuDialog::Help(page) => help::show(ui, &settings.keys, page),
            }
        });
        self.dialog.take_if(|_| done || closed);
    }
}

/// A file opens even if it is broken, to be mended. A quick battle has no file, and opens as a draft.
fn way_to_editor(choice: ScenarioChoice, map: Option<Arc<Map>>) -> Transition {
    match choice {
        ScenarioChoice::Listed(file) | ScenarioChoice::Campaign(file) => {
            Transition::Edit(EditorStart::File(Some(file)))
        }
        ScenarioChoice::Quick(quick) => {
            Transition::after(move || Ok(Transition::Edit(EditorStart::Draft(Box::new(quick.draft(map)?)))))
        }
    }
}

fn begin_campaign(choice: ScenarioChoice, player: Player, home: UserFolder) -> Transition {
    Transition::after(move || {
        let campaign = match choice {
            ScenarioChoice::Quick(quick) => quick.operation(Some(player))?,
            ScenarioChoice::Listed(file) | ScenarioChoice::Campaign(file) => {
                Campaign::written(scenario::load_campaign(&file)?, fresh_seed(), Some(player))
            }
        };
        Transition::new_campaign(campaign, &home)
    })
}
