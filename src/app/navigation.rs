//! The [`Screen`] state, and the way from one screen to the next.
//!
//! A screen asks for a [`Transition`]. Before the next frame this module sets the state, and leaves a [`ScreenInput`]
//! resource for the new screen to start from. So the screens need not know one another, and this knows none of them.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};
use campaign::{Campaign, CampaignError, ProgressFolder};
use game::Game;
use model::Viewer;
use scenario::Draft;
use store::Replay;
use ui::background::BackgroundJob;
use ui::widgets;

use crate::battle_start::BattleStart;
use crate::campaign_run::{CampaignRun, Damage};
use crate::settings::Settings;
use crate::user_folder::UserFolder;

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    /// Bevy enters the first state before there is a window. This one is left before the first frame.
    #[default]
    Starting,
    Menu,
    Battle,
    /// The report and the replay.
    Review,
    /// Between its battles.
    Campaign,
    Editor,
}

/// The system that lays out the current screen's frame.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct ShowScreen;

/// Where a screen sends the player.
pub enum Transition {
    Menu,
    /// To the editor if the battle came from there, and otherwise to the menu.
    Leave,
    Battle(Box<BattleStart>),
    Review(ReviewStart),
    Campaign(Box<CampaignStart>),
    Edit(EditorStart),
    /// Wherever this slow work says. If it fails, the screen stays and shows why.
    After(Box<dyn FnOnce() -> anyhow::Result<Transition> + Send + Sync>),
    Quit,
}

pub enum ReviewStart {
    /// The report of a battle that this viewer has just seen.
    Report(Arc<Replay>, Viewer),
    Replay(Arc<Replay>),
}

pub struct CampaignStart {
    pub run: CampaignRun,
    pub damage: Option<Damage>,
}

/// What the editor is to open. There is none on the way back from a trial.
pub enum EditorStart {
    /// A scenario's path or shipped name; without it, the editor's start page.
    File(Option<String>),
    Draft(Box<Draft>),
}

/// What a screen is to start from, until it takes it on entering.
#[derive(Resource)]
pub struct ScreenInput<T: Send + Sync + 'static>(pub Option<T>);

impl Transition {
    pub fn after(work: impl FnOnce() -> anyhow::Result<Transition> + Send + Sync + 'static) -> Transition {
        Transition::After(Box::new(work))
    }

    pub fn battle(game: Game) -> Transition {
        BattleStart::alone(game, UserFolder::of_user(), None).into()
    }

    pub fn load(save: PathBuf, outdated: Option<PathBuf>, home: &UserFolder, with: &Settings) -> Transition {
        let (home, settings) = (home.clone(), with.clone());
        let start = move || BattleStart::resume(Game::load(&save)?, home, &save, &settings);
        Transition::after(move || Ok(BattleStart { outdated, ..start()? }.into()))
    }

    pub fn new_campaign(campaign: Campaign, home: &UserFolder) -> anyhow::Result<Transition> {
        let run = CampaignRun { folder: home.new_campaign(&campaign.name), campaign };
        run.save()?;
        Ok(Transition::Campaign(Box::new(CampaignStart { run, damage: None })))
    }

    pub fn campaign(folder: ProgressFolder) -> Transition {
        Transition::after(move || {
            let (run, damage) = CampaignRun::open(folder)?;
            Ok(Transition::Campaign(Box::new(CampaignStart { run, damage })))
        })
    }

    /// To a campaign's next battle, from this save or else where it was left.
    pub fn campaign_battle(run: CampaignRun, save: Option<PathBuf>) -> Transition {
        Transition::after(move || match run.folder.resume(&run.campaign, save.as_deref()) {
            Ok(game) => {
                // Written again, so that the last good copy has the roster that this battle has.
                run.save()?;
                Ok(BattleStart::in_campaign(game, run, UserFolder::of_user()).into())
            }
            Err(CampaignError::Store(error)) if save.is_none() => {
                let damage = Some(Damage::Battle(error.to_string()));
                Ok(Transition::Campaign(Box::new(CampaignStart { run, damage })))
            }
            Err(error) => Err(error.into()),
        })
    }

    pub fn replay(file: PathBuf) -> Transition {
        Transition::after(move || Ok(Transition::Review(ReviewStart::Replay(Arc::new(Replay::open(&file)?)))))
    }
}

impl From<BattleStart> for Transition {
    fn from(start: BattleStart) -> Transition {
        Transition::Battle(Box::new(start))
    }
}

#[derive(Resource, Default)]
pub struct Navigation {
    next: Option<Transition>,
    preparing: Option<BackgroundJob<(), anyhow::Result<Transition>>>,
    failure: Option<String>,
    /// Whether the player came from the editor, and goes back there.
    from_editor: bool,
}

impl Navigation {
    pub fn starting_with(first: Transition) -> Navigation {
        Navigation { next: Some(first), ..default() }
    }

    /// Takes what a screen's frame asked for, unless an earlier request is still being prepared.
    pub fn request(&mut self, transition: Option<Transition>) {
        if transition.is_some() && self.preparing.is_none() {
            self.next = transition;
        }
    }

    /// Shows an error over whatever screen there is.
    pub fn report_failure(&mut self, text: String) {
        self.failure = Some(text);
    }

    /// Ends a trial from the editor, or drops one that has yet to start. Returns whether one was under way.
    pub fn leave_trial(&mut self) -> bool {
        (self.next, self.preparing) = (self.from_editor.then_some(Transition::Leave), None);
        self.from_editor
    }

    /// Shows the wait for slow work, or why it failed.
    fn show(&mut self, context: &egui::Context) {
        if let Some(preparing) = &mut self.preparing {
            widgets::dialog(context, 120.0, |ui| _ = ui.label("Preparing…"));
            if let Some(result) = preparing.finished() {
                self.preparing = None;
                match result {
                    Ok(next) => self.next = Some(next),
                    Err(error) => self.failure = Some(format!("{error:#}")),
                }
                context.request_repaint();
            }
        } else if let Some(failure) = &self.failure {
            let mut done = false;
            done |= widgets::dialog(context, 520.0, |ui| {
                ui.heading("That did not work");
                ui.label(failure);
                done = widgets::primary(ui, "Close").clicked();
            });
            self.failure.take_if(|_| done);
        }
        if self.next.is_some() {
            context.request_repaint();
        }
    }
}

pub fn plugin(app: &mut App) {
    app.init_state::<Screen>()
        .insert_resource(ScreenInput::<EditorStart>(None))
        // States change straight after `PreUpdate`, so no frame is left without a screen.
        .add_systems(PreUpdate, follow)
        .add_systems(EguiPrimaryContextPass, show.after(ShowScreen));
}

/// Makes the change of screen that the last frame asked for.
fn follow(
    mut commands: Commands,
    mut navigation: ResMut<Navigation>,
    mut contexts: EguiContexts,
    mut exit: MessageWriter<AppExit>,
    mut next_screen: ResMut<NextState<Screen>>,
) -> Result {
    let Some(next) = navigation.next.take() else { return Ok(()) };
    let context = contexts.ctx_mut()?;
    context.request_repaint();
    match next {
        Transition::After(work) => {
            navigation.preparing.insert(BackgroundJob::default()).ask(context, &(), |()| work());
        }
        Transition::Quit => _ = exit.write(AppExit::Success),
        Transition::Leave if navigation.from_editor => {
            navigation.from_editor = false;
            next_screen.set(Screen::Editor);
        }
        Transition::Leave | Transition::Menu => next_screen.set(Screen::Menu),
        Transition::Edit(start) => {
            commands.insert_resource(ScreenInput(Some(start)));
            next_screen.set(Screen::Editor);
        }
        Transition::Battle(battle) => {
            navigation.from_editor |= battle.is_trial;
            commands.insert_resource(ScreenInput(Some(*battle)));
            next_screen.set(Screen::Battle);
        }
        Transition::Campaign(start) => {
            commands.insert_resource(ScreenInput(Some(*start)));
            next_screen.set(Screen::Campaign);
        }
        Transition::Review(start) => {
            commands.insert_resource(ScreenInput(Some(start)));
            next_screen.set(Screen::Review);
        }
    }
    Ok(())
}

fn show(mut navigation: ResMut<Navigation>, mut contexts: EguiContexts) -> Result {
    navigation.show(contexts.ctx_mut()?);
    Ok(())
}
