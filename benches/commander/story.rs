//! A battle told as it goes, for finding out why it was lost.

use game::Game;
use model::{Event, SideId, UnitId, Viewer};

pub struct Story {
    side: SideId,
    intent: String,
}

impl Story {
    pub fn new(side: SideId) -> Story {
        Story { side, intent: String::new() }
    }

    pub fn watch(&mut self, game: &Game) {
        let (battle, scenario) = (game.battle(), game.battle().scenario());
        let (tick, rules) = (battle.tick(), &scenario.setting.rules);
        if let Some(plan) = game.seat(self.side).plans().next().filter(|plan| plan.intent != self.intent) {
            println!("{tick} {}", plan.intent);
            self.intent.clone_from(&plan.intent);
        }
        let duty = |unit: UnitId| {
            let (platoon, _) = scenario.units()[unit];
            let plan = game.seat(scenario.formations[platoon].side).plans().next()?;
            Some(plan.taskings.iter().find(|tasking| tasking.formation == platoon)?.duty.name())
        };
        let whose = |side: SideId| if side == self.side { "own" } else { "enemy" };
        for event in battle.events(Viewer::Observer) {
            match event {
                Event::Destroyed(loss) => {
                    let killer = loss
                        .weapon
                        .map_or_else(|| format!("{:?}", loss.cause), |weapon| rules[weapon].id.clone());
                    let range = loss.from.map_or(0.0, |from| from.distance(loss.at).0);
                    let [duty, killers] =
                        [loss.unit, loss.killer].map(|unit| unit.and_then(duty).unwrap_or("-"));
                    println!(
                        "{tick}   {} {} ({duty}) lost at {} to {killer} ({killers}) from {range:.0} m",
                        whose(loss.side),
                        rules[loss.kind].id,
                        loss.at.cell()
                    );
                }
                Event::Firing { side, at, shell, .. } => {
                    println!("{tick}   {} guns: {shell:?} on {at}", whose(*side))
                }
                Event::ObjectiveTaken { objective, side } => println!(
                    "{tick}   {} side takes {}",
                    whose(*side),
                    scenario.setting.objective(*objective).map_or("", |it| &it.name)
                ),
                _ => {}
            }
        }
    }
}
