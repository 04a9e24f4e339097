//! Puts changed settings into effect, and remembers them.

use bevy::prelude::*;
use bevy::window::{MonitorSelection, PrimaryWindow, WindowMode};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use ui::keys::{self, Action};

use crate::navigation::{Navigation, ShowScreen};
use crate::settings::Settings;

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, apply.after(ShowScreen));
}

fn apply(
    mut navigation: ResMut<Navigation>,
    mut contexts: EguiContexts,
    mut settings: ResMut<Settings>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut applied: Local<Option<Settings>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    keys::release_stuck(context);
    if settings.keys.pressed(context).contains(&Action::FullScreen) {
        settings.full_screen = !settings.full_screen;
    }
    // However large the player likes it, the panels must fit in the window.
    let room = (window.size() / Vec2::new(940.0, 560.0)).min_element();
    context.set_zoom_factor(settings.scale.min(room.max(0.5)));
    if applied.as_ref() == Some(&settings) {
        return Ok(());
    }
    window.mode = match settings.full_screen {
        true => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
        false => WindowMode::Windowed,
    };
    if applied.replace(settings.clone()).is_some()
        && let Err(error) = settings.write(&Settings::path())
    {
        navigation.report_failure(format!("The settings could not be saved: {error:#}"));
    }
    Ok(())
}
