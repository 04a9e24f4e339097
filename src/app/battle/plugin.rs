//! Runs the battle screen while the state is [`Screen::Battle`].

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use ui::map_view::{MapCamera, ShownMap};
use ui::theme;

use super::BattleScreen;
use crate::battle_start::BattleStart;
use crate::navigation::{Navigation, Screen, ScreenInput, ShowScreen};
use crate::performance::Performance;
use crate::settings::Settings;
use crate::sound::Sound;

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Battle), enter)
        .add_systems(EguiPrimaryContextPass, show.in_set(ShowScreen).run_if(in_state(Screen::Battle)))
        .add_systems(OnExit(Screen::Battle), exit);
}

fn enter(
    mut commands: Commands,
    mut input: ResMut<ScreenInput<BattleStart>>,
    mut contexts: EguiContexts,
) -> Result {
    let battle = input.0.take().ok_or("there is no battle to play")?;
    commands.insert_resource(BattleScreen::new(contexts.ctx_mut()?, battle));
    Ok(())
}

fn exit(mut commands: Commands) {
    commands.remove_resource::<BattleScreen>();
}

fn show(
    mut battle: ResMut<BattleScreen>,
    mut contexts: EguiContexts,
    mut camera: ResMut<MapCamera>,
    mut shown_map: ResMut<ShownMap>,
    mut navigation: ResMut<Navigation>,
    mut settings: ResMut<Settings>,
    mut performance: ResMut<Performance>,
    sound: Res<Sound>,
) -> Result {
    let ui = &mut theme::root_ui(contexts.ctx_mut()?);
    navigation.request(battle.show(ui, &mut camera, &mut settings));
    let shown = battle.shown;
    let player = &mut battle.players[shown];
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
