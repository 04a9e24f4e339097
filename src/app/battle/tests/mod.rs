mod brigade;
mod effects;
mod engineers;
mod fire;
mod fire_plans;
mod logistics;
mod missions;
mod orders;
mod reading;
mod saving;
mod seat;
mod two_players;

use std::sync::Arc;

use bevy_egui::egui::{Key, Modifiers, PointerButton, Pos2};
use game::{Game, Seat};
use model::{
    FireDiscipline, ForceId, FormationId, Recipient, Shell, SideId, SideView, Task, Tick, UnderFire, Viewer,
    Wait, Waypoint,
};
use nav::{Mark, PathMode};
use terrain::{Cell, Terrain};
use ui::battle::{BattlePanels, OrderInput};
use ui::situation_map::selection::Selection;

use super::*;
use crate::harness::{AppHarness, run_screen, skirmish};

const FAR_ENEMY: &str = r#"units = ["rifle-squad"], at = [195, 60]"#;
const HIDDEN_ENEMY: &str = "units = ['scout-team'], at = [118, 68], fire = 'hold'";
const FIRST: FormationId = FormationId(1);

fn game(enemy: &str) -> Game {
    Game::new(
        skirmish(enemy),
        1,
        [Seat::person(SideId::First), Seat::named("none", SideId::Second, 1).unwrap()],
    )
}

/// Blue is west of a river two cells wide, which has a bridge in the north. `more` has the rest of the scenario's
/// top-level keys, `blue` its formations, and `red` the enemy's platoon.
fn river_game(blue: &[&str], red: &str, more: &str) -> Game {
    let cell = |x, y| match (x, y) {
        (60 | 61, 12) => Terrain::Bridge,
        (60 | 61, _) => Terrain::Water,
        (_, 12) => Terrain::Road,
        _ => Terrain::Open,
    };
    let rows: String =
        (0..70).flat_map(|y| (0..120).map(move |x| cell(x, y).letter()).chain(['\n'])).collect();
    let blue: String = blue.iter().map(|keys| format!("{{ side = 'blue', {keys} }},\n")).collect();
    let text = format!(
        "format = 1\nname = 'River'\nminutes = 60\nmap.rows = '''{rows}'''\n{more}\n\
         side = [{{ id = 'blue', name = 'Blue', ai = 'none', allowance = {{ obstacles = 20, demolitions = 1 }} }}, {{ id = 'red', name = 'Red', ai = 'none' }}]\n\
         zone = [{{ side = 'blue', from = [0, 0], to = [59, 69] }}]\n\
         formation = [{blue}{{ id = 'r1', side = 'red', {red} }}]"
    );
    let scenario = scenario::from_text(&text).unwrap_or_else(|problems| panic!("{problems}"));
    Game::new(
        Arc::new(scenario),
        1,
        [Seat::person(SideId::First), Seat::named("none", SideId::Second, 1).unwrap()],
    )
}

/// With all the map in view, and nothing to pause it.
fn open_river(blue: &[&str], red: &str, more: &str) -> AppHarness<BattleScreen> {
    let mut harness = open(river_game(blue, red, more));
    harness.0.state_mut().resources.settings.pause_on_trouble = false;
    harness.0.state_mut().resources.settings.pause_on_message = false;
    harness.until("the first view", |harness| harness.0.state().camera.viewport.min.x > 0.0);
    harness.0.run_steps(4);
    harness.key(Key::Home);
    harness
}

fn open_start(start: BattleStart) -> AppHarness<BattleScreen> {
    run_screen(|context| BattleScreen::new(context, start), BattleScreen::show)
}

fn open_in(game: Game, home: &UserFolder) -> AppHarness<BattleScreen> {
    let mut harness = open_start(BattleStart::alone(game, home.clone(), None));
    harness.until("the first view", |harness| harness.screen().player().panels.is_some());
    harness.0.run_steps(3);
    harness
}

fn open(game: Game) -> AppHarness<BattleScreen> {
    let folder = tempfile::tempdir().unwrap();
    let mut harness = open_in(game, &UserFolder(folder.path().into()));
    harness.0.state_mut().resources.folder = Some(folder);
    harness
}

impl BattleScreen {
    fn panels(&self) -> &BattlePanels {
        self.player().panels.as_ref().unwrap()
    }
}

/// What a player does and sees in a battle.
trait Playing {
    fn view(&self) -> &SideView;
    fn answered(&mut self) -> &SideView;
    fn key(&mut self, key: Key);
    fn order(&mut self, cell: [u16; 2], modifiers: Modifiers);
    fn drag(&mut self, from: Pos2, to: Pos2);
    fn left_click(&mut self, cell: [u16; 2]);
    fn point_at(&mut self, cell: [u16; 2]);
    fn run_fast(&mut self);
    fn waypoints(&mut self) -> Vec<Waypoint>;
    fn stops(&mut self) -> Vec<[u16; 2]>;
}

impl Playing for AppHarness<BattleScreen> {
    fn view(&self) -> &SideView {
        &self.screen().panels().situation_map.view
    }

    fn answered(&mut self) -> &SideView {
        self.until("the orders to be answered", |harness| {
            harness.screen().panels().order_input.unanswered.is_empty()
        });
        self.view()
    }

    fn key(&mut self, key: Key) {
        self.0.key_press(key);
        self.0.run_steps(2);
    }

    fn order(&mut self, cell: [u16; 2], modifiers: Modifiers) {
        self.stroke(PointerButton::Secondary, modifiers, &[self.place(cell)]);
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.stroke(PointerButton::Primary, Modifiers::NONE, &[from, from.lerp(to, 0.5), to]);
    }

    fn left_click(&mut self, cell: [u16; 2]) {
        self.stroke(PointerButton::Primary, Modifiers::NONE, &[self.place(cell)]);
    }

    fn point_at(&mut self, cell: [u16; 2]) {
        self.0.hover_at(self.place(cell));
        self.0.run_steps(2);
    }

    fn run_fast(&mut self) {
        self.click("Start the battle");
        self.click("60×");
    }

    fn waypoints(&mut self) -> Vec<Waypoint> {
        self.answered();
        self.screen().panels().order_input.chain(self.view(), &Recipient::Formation(FIRST)).waypoints
    }

    fn stops(&mut self) -> Vec<[u16; 2]> {
        self.waypoints().iter().map(|waypoint| waypoint.to.into()).collect()
    }
}
