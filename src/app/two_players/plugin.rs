//! Runs the two players' screen while the state is [`Screen::Match`].

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use ui::map_view::{MapCamera, ShownMap};
use ui::theme;

use super::{MatchScreen, MatchStart};
use crate::navigation::{Navigation, Screen, ScreenInput, ShowScreen};
use crate::performance::Performance;
use crate::settings::Settings;
use crate::sound::Sound;
use crate::user_folder::UserFolder;

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Match), enter)
        .add_systems(EguiPrimaryContextPass, show.in_set(ShowScreen).run_if(resource_exists::<MatchScreen>))
        .add_systems(OnExit(Screen::Match), exit)
        // A battle that is closed with the window still gets its save.
        .add_systems(Last, exit.run_if(on_message::<AppExit>));
}

fn enter(
    mut commands: Commands,
    mut input: ResMut<ScreenInput<MatchStart>>,
    mut contexts: EguiContexts,
) -> Result {
    let start = input.0.take().ok_or("there is no match to play")?;
    commands.insert_resource(MatchScreen::new(contexts.ctx_mut()?, start, UserFolder::of_user()));
    Ok(())
}

fn exit(mut commands: Commands) {
    commands.remove_resource::<MatchScreen>();
}

fn show(
    mut screen: ResMut<MatchScreen>,
    mut contexts: EguiContexts,
    mut camera: ResMut<MapCamera>,
    mut shown_map: ResMut<ShownMap>,
    mut navigation: ResMut<Navigation>,
    mut settings: ResMut<Settings>,
    mut performance: ResMut<Performance>,
    sound: Res<Sound>,
) -> Result {
    let ui = &mut theme::root_ui(contexts.ctx_mut()?);
    navigation.request(screen.show(ui, &mut camera, &mut settings));
    let shown = screen.shown;
    let player = &mut screen.players[shown];
    match (&mut player.panels, &player.welcome) {
        (Some(panels), _) => {
            performance.show(ui.ctx(), camera.viewport, &settings.keys, &panels.extras);
            shown_map.show_view(&panels.situation_map.view);
            sound.play(&mut panels.situation_map, &camera, settings.volume);
        }
        (None, Some(welcome)) => shown_map.show(welcome.setting.map.clone()),
        (None, None) => shown_map.clear(),
    }
    Ok(())
}
