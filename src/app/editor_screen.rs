//! The editor as a screen. It keeps its draft while a trial is played.

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use editor::{Editor, EditorExit};
use ui::map_view::{MapCamera, ShownMap};
use ui::theme;

use crate::battle_start::BattleStart;
use crate::navigation::{EditorStart, Navigation, Screen, ScreenInput, ShowScreen, Transition};
use crate::user_folder::UserFolder;

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Editor), enter)
        .add_systems(EguiPrimaryContextPass, show.in_set(ShowScreen).run_if(in_state(Screen::Editor)))
        .add_systems(Update, close_window.run_if(on_message::<WindowCloseRequested>));
}

fn enter(mut commands: Commands, mut input: ResMut<ScreenInput<EditorStart>>) {
    match input.0.take() {
        Some(EditorStart::File(file)) => commands.insert_resource(Editor::new(scenario::user_folder(), file)),
        Some(EditorStart::Draft(draft)) => {
            commands.insert_resource(Editor::on(scenario::user_folder(), *draft))
        }
        None => {}
    }
}

fn show(
    mut editor: ResMut<Editor>,
    mut contexts: EguiContexts,
    mut camera: ResMut<MapCamera>,
    mut shown_map: ResMut<ShownMap>,
    mut navigation: ResMut<Navigation>,
    mut quit: MessageWriter<AppExit>,
) -> Result {
    match editor.show(&mut theme::root_ui(contexts.ctx_mut()?), &mut camera) {
        Some(EditorExit::Menu) => navigation.request(Some(Transition::Menu)),
        Some(EditorExit::Trial { scenario, side }) => {
            navigation.request(Some(Transition::after(move || {
                let (game, home) = (game::Game::start(scenario, Some(side), None)?, UserFolder::of_user());
                Ok(BattleStart { is_trial: true, ..BattleStart::alone(game, home, None) }.into())
            })))
        }
        // In this very frame: another might write a recovery copy of work that was just thrown away.
        Some(EditorExit::Quit) => _ = quit.write(AppExit::Success),
        Some(EditorExit::Close) | None => {}
    }
    editor.show_map(&mut shown_map);
    Ok(())
}

/// The window closes at once unless the editor has unsaved work to ask about.
fn close_window(
    editor: Option<ResMut<Editor>>,
    mut navigation: ResMut<Navigation>,
    screen: Res<State<Screen>>,
    mut quit: MessageWriter<AppExit>,
) {
    let editing = *screen.get() == Screen::Editor;
    if let Some(mut editor) = editor.filter(|editor| editing || editor.has_unsaved_work())
        && (navigation.leave_trial() || editing)
        && editor.ask_to_quit()
    {
        return;
    }
    quit.write(AppExit::Success);
}
