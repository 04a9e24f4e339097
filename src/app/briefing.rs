//! A scenario's briefing, with the choice of side and difficulty.

use std::sync::Arc;

use bevy_egui::egui::{self, Painter, RichText, Ui};
use campaign::Player;
use model::{Identity, SideId, Viewer};
use scenario::{Arrival, Scenario};
use terrain::Metres;
use ui::map_view::MapCamera;
use ui::situation_map::labels::MapLabels;
use ui::situation_map::{drawings, objectives, suspicions};
use ui::symbols::{self, Echelon, Symbol};
use ui::widgets::{self, ChoiceButton};
use ui::{effects, situation_map, theme, words};

use crate::briefing_text;
use crate::navigation::Transition;

/// The AI in place of a scenario's `commander`, and its name on the screen.
const DIFFICULTIES: [(Option<&str>, &str); 3] =
    [(Some("commander-easy"), "Easy"), (None, "Normal"), (Some("commander-hard"), "Hard")];

pub struct Briefing {
    side: SideId,
    difficulty: Option<&'static str>,
}

impl Default for Briefing {
    fn default() -> Self {
        Briefing { side: SideId::First, difficulty: None }
    }
}

impl Briefing {
    pub fn of(side: SideId) -> Briefing {
        Briefing { side, difficulty: None }
    }

    /// The same for a campaign, whose first battle is `loaded`.
    pub fn show_campaign(
        &mut self,
        ui: &mut Ui,
        loaded: Option<&Result<Arc<Scenario>, String>>,
        fault: Option<String>,
        begin: impl FnOnce(Player) -> Transition,
    ) -> Option<Transition> {
        let foot = theme::foot("begin", 136.0)
            .show(ui, |ui| matches!(loaded, Some(Ok(scenario)) if self.start(ui, scenario, fault, "Begin")));
        widgets::section(ui, "The first battle");
        self.scroll(ui, loaded);
        foot.inner.then(|| begin(Player { side: self.side, difficulty: self.difficulty.map(str::to_owned) }))
    }

    /// With a `fault` it cannot be played yet. `edit` gives the way to the editor.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        loaded: Option<&Result<Arc<Scenario>, String>>,
        fault: Option<String>,
        edit: impl FnOnce() -> Transition,
    ) -> Option<Transition> {
        let mut next = None;
        theme::foot("start", 168.0).show(ui, |ui| {
            if let Some(Ok(scenario)) = loaded
                && self.start(ui, scenario, fault, "Play")
            {
                next = Some(start_battle(scenario.clone(), Some(self.side), self.difficulty));
            }
            let describe = |watch| match watch {
                true => ChoiceButton::new("Watch the AIs", false).enabled(matches!(loaded, Some(Ok(_)))),
                false => ChoiceButton::new("Open in the editor", false),
            };
            match (widgets::choices(ui, 2, &[true, false], describe), loaded) {
                (Some(true), Some(Ok(scenario))) => next = Some(start_battle(scenario.clone(), None, None)),
                (Some(false), _) => next = Some(edit()),
                _ => {}
            }
        });
        self.scroll(ui, loaded);
        next
    }

    /// For two players. Returns the host's side once the `verb` is clicked.
    pub fn show_hosted(
        &mut self,
        ui: &mut Ui,
        loaded: Option<&Result<Arc<Scenario>, String>>,
        has_forces: bool,
        verb: &str,
    ) -> Option<SideId> {
        let Some(Ok(scenario)) = loaded else {
            self.scroll(ui, loaded);
            return None;
        };
        let foot = theme::foot("host", 104.0).show(ui, |ui| {
            widgets::section(ui, "Your side");
            widgets::pick(
                ui,
                &mut self.side,
                &SideId::BOTH.map(|side| (side, words::side(&scenario.setting, side))),
            );
            ui.add_space(6.0);
            ui.vertical_centered_justified(|ui| widgets::primary(ui, verb).clicked()).inner
        });
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match has_forces {
            true => self.describe(ui, scenario),
            false => briefing_text::without_forces(ui, &scenario.setting, self.side),
        });
        foot.inner.then_some(self.side)
    }

    fn scroll(&self, ui: &mut Ui, loaded: Option<&Result<Arc<Scenario>, String>>) {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match loaded {
            None => _ = ui.label(theme::dim("Loading…")),
            Some(Err(problems)) => {
                _ = ui.label(RichText::new(problems).monospace().size(11.0).color(theme::BAD))
            }
            Some(Ok(scenario)) => self.describe(ui, scenario),
        });
    }

    pub fn describe(&self, ui: &mut Ui, scenario: &Scenario) {
        briefing_text::whole(ui, scenario, self.side);
    }

    /// Returns whether the button with the `verb` was clicked.
    fn start(&mut self, ui: &mut Ui, scenario: &Scenario, fault: Option<String>, verb: &str) -> bool {
        widgets::section(ui, "Your side, and the enemy's skill");
        widgets::pick(
            ui,
            &mut self.side,
            &SideId::BOTH.map(|side| (side, words::side(&scenario.setting, side))),
        );
        let plans = scenario.setting.sides[self.side.enemy()].ai == "commander";
        let hint = match plans {
            true => "It changes how well the enemy plans, never what it knows.",
            false => "This scenario's enemy follows its written orders.",
        };
        let describe =
            |(ai, name): (_, &str)| ChoiceButton::new(name, ai == self.difficulty).enabled(plans).hint(hint);
        self.difficulty =
            widgets::choices(ui, 3, &DIFFICULTIES, describe).map_or(self.difficulty, |(ai, _)| ai);
        ui.add_space(6.0);
        if let Some(fault) = fault {
            ui.label(theme::dim(fault).color(theme::WARNING));
            return false;
        }
        ui.vertical_centered_justified(|ui| widgets::primary(ui, verb).clicked()).inner
    }

    /// The objectives that the chosen side knows of, and its own zones and platoons, and what it is told of the enemy.
    pub fn paint(&self, painter: &Painter, camera: &MapCamera, scenario: &Scenario) {
        let setting = &scenario.setting;
        let mut labels = MapLabels::new(painter, camera, &setting.map);
        situation_map::paint_zones(painter, camera, setting, self.side);
        for platoon in scenario
            .formations
            .iter()
            .filter(|it| it.side == self.side && it.arrival == Arrival::Start && !it.units.is_empty())
        {
            let (width, at) = (
                (camera.pixels_per_cell * 7.0).clamp(11.0, symbols::PLATOON_WIDTH),
                camera.to_screen(platoon.at.centre()),
            );
            let symbol =
                Symbol::of(self.side, platoon.units.iter().map(|kind| &setting.rules[*kind]), Echelon::Unit);
            symbol.paint(painter, at, width);
            labels.keep_clear(symbol.bounds(at, width));
        }
        paint_intelligence(painter, camera, scenario, self.side, &mut labels);
        let holders: Vec<_> = setting.objectives.iter().map(|objective| objective.held_by).collect();
        objectives::paint(painter, camera, setting, Viewer::Side(self.side), &holders, &[], &mut labels);
        drawings::paint(painter, camera, setting.sides[self.side].drawings.iter(), &mut labels);
        labels.finish(camera, &setting.map);
    }
}

fn paint_intelligence(
    painter: &Painter,
    camera: &MapCamera,
    scenario: &Scenario,
    side: SideId,
    labels: &mut MapLabels,
) {
    let setting = &scenario.setting;
    let known = scenario.obstacles.iter().filter(|obstacle| obstacle.known || obstacle.side == side);
    let mut marks: Vec<_> =
        known.flat_map(|it| it.cells().into_iter().map(|cell| (cell, it.kind.mark()))).collect();
    marks.sort_unstable();
    effects::paint_obstacles(painter, camera, &setting.map, &marks);
    for circle in scenario.reported_positions(side) {
        suspicions::position(painter, camera, circle, side.enemy(), "Reported".into(), labels)
            .into_iter()
            .for_each(|mark| labels.write_last(mark));
    }
    for platoon in scenario.reported_platoons(side).into_iter().map(|id| &scenario.formations[id]) {
        let title =
            suspicions::reported(&setting.rules, platoon.units.iter().copied().map(Identity::Identified));
        suspicions::position(painter, camera, (platoon.at, Metres(0.0)), side.enemy(), title, labels)
            .into_iter()
            .for_each(|mark| labels.write_last(mark));
    }
}

fn start_battle(
    scenario: Arc<Scenario>,
    player: Option<SideId>,
    difficulty: Option<&'static str>,
) -> Transition {
    Transition::after(move || Ok(Transition::battle(game::Game::start(scenario, player, difficulty)?)))
}
