//! Runs the app's screens with no window, for tests.

use std::sync::Arc;

use bevy_egui::egui::{Context, Ui};
use scenario::Scenario;
use ui::harness::ScreenHarness;
use ui::map_view::MapCamera;

use crate::navigation::Transition;
use crate::settings::Settings;

#[derive(Default)]
pub struct AppResources {
    pub settings: Settings,
    /// The last that the screen asked for.
    pub transition: Option<Transition>,
    /// The user's, which goes when the screen has.
    pub folder: Option<tempfile::TempDir>,
}

pub type AppHarness<S> = ScreenHarness<S, AppResources>;

pub fn run_screen<S>(
    make: impl FnOnce(&Context) -> S + 'static,
    show: fn(&mut S, &mut Ui, &mut MapCamera, &mut Settings) -> Option<Transition>,
) -> AppHarness<S> {
    ScreenHarness::new(make, move |screen, ui, camera, app: &mut AppResources| {
        app.transition = show(screen, ui, camera, &mut app.settings).or(app.transition.take());
    })
}

/// Two blue platoons with a battery in the west of an open map, and `more` of the scenario's text.
pub fn skirmish(more: &str) -> Arc<Scenario> {
    let rows = format!("{}\n", ".".repeat(200)).repeat(120);
    let text = format!(
        r#"
        format = 1
        name = "Skirmish"
        minutes = 3
        map.rows = '''{rows}'''
        side = [
            {{ id = "blue", ai = "none", allowance = {{ obstacles = 10, positions = 1, targets = 1 }} }},
            {{ id = "red", ai = "none" }},
        ]
        zone = [{{ side = "blue", from = [0, 0], to = [50, 119] }}]
        objective = [{{ id = "hill", at = [70, 60] }}]
        support = [{{ id = "guns", name = "Guns", side = "blue", weapon = "howitzer-155", guns = 4, volleys = 10 }}]
        formation = [
            {{ id = "a", name = "Alpha", side = "blue" }},
            {{ id = "a1", name = "First", side = "blue", parent = "a", units = ["m1", "m1"], at = [10, 40] }},
            {{ id = "a2", name = "Second", side = "blue", parent = "a", units = ["m1", "m1"], at = [10, 80] }},
            {{ id = "r1", name = "Reds", side = "red", {more} }},
        ]
        "#
    );
    Arc::new(scenario::from_text(&text).unwrap())
}
