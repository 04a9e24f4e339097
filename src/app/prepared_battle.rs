//! Sets a game up for the window: who commands each side, and whose view is shown.

use std::sync::Arc;

use bevy::platform::cell::SyncCell;
use game::{Controller, Game};
use lab::Bot;
use model::{SideId, SideView, Viewer};
use scenario::Scenario;

use crate::campaign_run::CampaignRun;

/// A game that is ready for the window. Making one may be slow, so it is done off the main thread.
pub struct PreparedBattle {
    pub game: Game,
    /// Only the command line can name any.
    pub bots: SyncCell<Vec<Bot>>,
    pub view: Arc<SideView>,
    /// The editor's trial leaves no autosave and no replay. A battle that is loaded during a trial is a real one.
    pub trial: bool,
    /// The campaign whose next battle it is.
    pub campaign: Option<Box<CampaignRun>>,
}

impl PreparedBattle {
    /// It is seen by the side that has a player, or else by the observer.
    pub fn new(game: Game) -> PreparedBattle {
        PreparedBattle::with_bots(game, Vec::new())
    }

    pub fn with_bots(mut game: Game, bots: Vec<Bot>) -> PreparedBattle {
        game.record();
        for side in SideId::BOTH {
            // A side whose bot or second player is not here would only stand there.
            let is_vacant = match game.controller(side) {
                Controller::Program(_) => bots.iter().all(|bot| bot.side() != side),
                Controller::Player { .. } => game.player() != Some(side),
                Controller::Ai(_) => false,
            };
            if is_vacant {
                game.set_controller(side, Controller::stand_in(side, game.battle().seed()));
            }
        }
        let viewer = game.player().map_or(Viewer::Observer, Viewer::Side);
        if viewer == Viewer::Observer {
            game.take_turns();
        }
        PreparedBattle {
            view: Arc::new(game.view(viewer)),
            game,
            bots: SyncCell::new(bots),
            trial: false,
            campaign: None,
        }
    }

    pub fn trial(game: Game) -> PreparedBattle {
        PreparedBattle { trial: true, ..PreparedBattle::new(game) }
    }
}

/// A game with the player on a side, or with none watching. A `difficulty` is the AI that replaces `commander`.
pub fn new_game(
    scenario: Arc<Scenario>,
    player: Option<SideId>,
    difficulty: Option<&str>,
) -> anyhow::Result<Game> {
    let seed = scenario.seed;
    let controller = |side: SideId| match (scenario.setting.sides[side].ai.as_str(), difficulty) {
        _ if player == Some(side) => Ok(Controller::player(side)),
        ("commander", Some(name)) | (name, _) => Controller::named(name, side, seed),
    };
    let controllers = [controller(SideId::First)?, controller(SideId::Second)?];
    Ok(Game::new(scenario, seed, controllers))
}

/// Gives the player a side that is not `taken`, or to `watch` none. A side that a player leaves goes back to the
/// scenario's AI.
pub fn seat_player(
    mut game: Game,
    side: Option<&str>,
    watch: bool,
    taken: [bool; 2],
) -> anyhow::Result<Game> {
    let (setting, seed, was) =
        (game.battle().scenario().setting.clone(), game.battle().seed(), game.player());
    let asked = side.map(|id| setting.side_id(id)).transpose()?;
    anyhow::ensure!(asked.is_none_or(|side| !taken[side]), "--side and --ai name the same side");
    let player = asked.into_iter().chain(was).chain(SideId::BOTH).find(|side| !taken[*side] && !watch);
    if player != was {
        if let Some(side) = was {
            game.set_controller(side, Controller::named(&setting.sides[side].ai, side, seed)?);
        }
        if let Some(side) = player {
            game.set_controller(side, Controller::player(side));
        }
    }
    Ok(game)
}
