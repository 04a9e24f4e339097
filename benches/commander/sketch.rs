//! Pictures of a battle every few minutes: tracks, losses, and one side's plan.

use std::collections::BTreeMap;
use std::path::PathBuf;

use game::Game;
use model::{SideId, Status, UnitId, Viewer};
use picture::{Canvas, side_colour};
use terrain::Point;

const PICTURE_SECONDS: u32 = 300;
const PICTURE_PIXELS: f32 = 900.0;
const INK: [u8; 4] = [20, 20, 20, 255];
const PLAN: [u8; 4] = [130, 0, 160, 255];

pub struct Sketch {
    /// The files are named from this.
    stem: PathBuf,
    side: SideId,
    /// Since the last picture.
    tracks: BTreeMap<UnitId, Vec<Point>>,
}

impl Sketch {
    pub fn new(stem: PathBuf, side: SideId) -> Sketch {
        Sketch { stem, side, tracks: BTreeMap::new() }
    }

    pub fn watch(&mut self, game: &Game) {
        let battle = game.battle();
        battle.positions().for_each(|(unit, at)| self.tracks.entry(unit).or_default().push(at));
        if battle.tick().0.is_multiple_of(PICTURE_SECONDS) || battle.outcome().is_some() {
            let file = format!("{}-{:04}.png", self.stem.display(), battle.tick().0);
            std::fs::write(file, self.draw(game).png()).expect("the folder for pictures can be written");
            self.tracks.clear();
        }
    }

    fn draw(&self, game: &Game) -> Canvas {
        let (setting, truth) = (&game.battle().scenario().setting, game.battle().situation(Viewer::Observer));
        let width = f32::from(setting.map.width());
        let mut canvas = Canvas::of_map(&setting.map, PICTURE_PIXELS / width);
        for (objective, holder) in setting.objectives.iter().zip(&truth.holders) {
            canvas.circle(objective.at.centre(), objective.radius, holder.map_or(INK, side_colour));
        }
        canvas.cells(truth.marks.iter().map(|(cell, _)| *cell), INK);
        for unit in &truth.units {
            canvas.line(self.tracks.get(&unit.id).map_or(&[], Vec::as_slice), side_colour(unit.side), 0.7);
        }
        for wreck in truth.wrecks.iter() {
            canvas.text(wreck.at, "×", 16.0, side_colour(wreck.side));
        }
        for unit in truth.units.iter().filter(|unit| unit.status == Status::Active) {
            canvas.dot(
                unit.at,
                if setting.rules[unit.kind].on_foot() { 2.0 } else { 3.5 },
                side_colour(unit.side),
            );
        }
        let plan = game.seat(self.side).plans().next().cloned().unwrap_or_default();
        for tasking in &plan.taskings {
            canvas.line(&[tasking.from, tasking.to], PLAN, 1.2);
            canvas.text(tasking.to + Point::new(0.0, width / 70.0), tasking.duty.name(), 12.0, PLAN);
        }
        let heading = format!("{}  {:?}  {}", truth.tick, truth.scores, plan.intent);
        for (row, line) in (1..).zip([&heading].into_iter().chain(&plan.reasons)) {
            canvas.text(Point::new(0.0, row as f32 * width / 55.0), line, 14.0, INK);
        }
        canvas
    }
}
