//! Runs the menu, which remembers its quick battle from one visit to the next.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

use super::Menu;
use super::quick::QuickBattle;
use crate::navigation::{Navigation, Screen, ShowScreen};
use crate::screens::Shared;
use crate::user_folder::UserFolder;

pub fn plugin(app: &mut App) {
    app.init_resource::<QuickBattle>()
        .add_systems(OnEnter(Screen::Menu), enter)
        .add_systems(EguiPrimaryContextPass, show.in_set(ShowScreen).run_if(in_state(Screen::Menu)))
        .add_systems(OnExit(Screen::Menu), exit);
}

fn enter(mut commands: Commands, quick: Res<QuickBattle>) {
    commands.insert_resource(Menu::new(UserFolder::of_user(), quick.clone()));
}

fn exit(mut commands: Commands, menu: Res<Menu>, mut quick: ResMut<QuickBattle>) {
    *quick = menu.quick.clone();
    commands.remove_resource::<Menu>();
}

fn show(
    mut menu: ResMut<Menu>,
    mut app: Shared,
    mut egui: EguiContexts,
    mut to: ResMut<Navigation>,
) -> Result {
    to.request(menu.show(&mut ui::theme::root_ui(egui.ctx_mut()?), &mut app.camera, &mut app.settings));
    match menu.setting() {
        Some(setting) => app.shown_map.show(setting.map.clone()),
        None => app.shown_map.clear(),
    }
    Ok(())
}
