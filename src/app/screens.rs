//! Runs a screen while its [`Screen`] is the state.

use bevy::ecs::component::Mutable;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{Context, Ui};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use ui::map_view::{MapCamera, ShownMap};

use crate::navigation::{Navigation, Screen, ScreenInput, ShowScreen, Transition};
use crate::performance::Performance;
use crate::settings::Settings;
use crate::sound::Sound;

/// What outlasts any one screen.
#[derive(SystemParam)]
pub struct Shared<'w> {
    pub camera: ResMut<'w, MapCamera>,
    pub shown_map: ResMut<'w, ShownMap>,
    pub settings: ResMut<'w, Settings>,
    pub performance: ResMut<'w, Performance>,
    pub sound: Res<'w, Sound>,
}

/// It is made by `open` from its [`ScreenInput`], shown by `show` in each frame, and dropped when it is left.
pub fn add<Input: Send + Sync + 'static, S: Resource<Mutability = Mutable>>(
    app: &mut App,
    state: Screen,
    open: fn(&Context, Input) -> S,
    show: fn(&mut S, &mut Ui, &mut Shared) -> Option<Transition>,
) {
    let enter = move |mut commands: Commands,
                      mut input: ResMut<ScreenInput<Input>>,
                      mut egui: EguiContexts|
          -> Result {
        commands.insert_resource(open(egui.ctx_mut()?, input.0.take().ok_or("there is nothing to show")?));
        Ok(())
    };
    let frame = move |mut screen: ResMut<S>,
                      mut shared: Shared,
                      mut navigation: ResMut<Navigation>,
                      mut egui: EguiContexts|
          -> Result {
        navigation.request(show(&mut screen, &mut ui::theme::root_ui(egui.ctx_mut()?), &mut shared));
        Ok(())
    };
    app.insert_resource(ScreenInput::<Input>(None))
        .add_systems(OnEnter(state), enter)
        .add_systems(EguiPrimaryContextPass, frame.in_set(ShowScreen).run_if(in_state(state)))
        .add_systems(OnExit(state), |mut commands: Commands| commands.remove_resource::<S>());
}
