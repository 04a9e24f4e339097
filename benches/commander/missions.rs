//! A player who only tells his whole force to attack one objective after another, from one end of the line.

use game::Game;
use model::plan::{Mission, MissionTask};
use model::{Battery, Order, SideId, Viewer};
use terrain::Cell;

const LOOKS_EVERY: u32 = 30;

pub struct ByMissions {
    side: SideId,
    aim: Option<Cell>,
}

impl ByMissions {
    pub fn new(side: SideId) -> ByMissions {
        ByMissions { side, aim: None }
    }

    pub fn play(&mut self, game: &mut Game) {
        if !game.battle().tick().0.is_multiple_of(LOOKS_EVERY) {
            return;
        }
        let view = game.view(Viewer::Side(self.side));
        let objectives = view.setting.objectives.iter().zip(&view.holders);
        let wanted = objectives.filter(|(_, holder)| **holder != Some(self.side)).map(|(it, _)| it.at);
        let from = self.aim.unwrap_or(view.setting.objectives[0].at);
        let Some(at) = wanted.min_by_key(|at| at.distance(from).0 as u32) else { return };
        if self.aim.replace(at) != Some(at) {
            let formations = view.formations.iter().filter(|it| it.parent.is_none()).map(|it| it.id);
            let batteries = view.batteries.iter().map(|it| it.battery);
            let mission = Mission {
                batteries: batteries.filter(|it| matches!(it, Battery::OffMap(_))).collect(),
                ..Mission::new(formations.collect(), MissionTask::Attack, at)
            };
            game.order(self.side, Order::Mission(mission)).expect("a mission for its own force");
        }
    }
}
