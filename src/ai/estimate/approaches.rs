//! What it costs to get somewhere, in time and in danger, by the way that makes best use of dead ground.

use model::Area;
use terrain::{Cell, Metres, Point};

use super::cache::{Approach, Study};
use super::danger::WORTH_A_PLATOON;
use super::force::Platoon;
use super::turn::Turn;

/// How far to either side of a drive a way round is looked for.
const LEEWAY: Metres = Metres(900.0);
/// Platoons this near each other share one study of their drives.
const TOGETHER: Metres = Metres(360.0);
/// So do those within this share of their distance from the ground, since their ways run together.
const ALIKE: f32 = 0.3;

impl Turn<'_> {
    /// A platoon's drives to the ground within `radius` of `centre`. During deployment they start from
    /// any dead ground in which it may be set down.
    pub fn approach(&self, platoon: &Platoon, centre: Point, radius: Metres, kilometres: f32) -> Approach {
        let (from, mobility) = (self.start_towards(platoon.at, centre), platoon.mover.mobility);
        let ground = self.square(centre, Metres(radius.0.max(LEEWAY.0)));
        let (mut studies, terms) = (self.studies.approaches.borrow_mut(), (ground, mobility, kilometres));
        let serves = |study: &&Study| {
            study.terms == terms
                && study.from.distance(from).0 <= TOGETHER.0.max(ALIKE * from.distance(centre).0)
        };
        if let Some(study) = studies.iter().find(serves) {
            return study.approach.clone();
        }
        let room = self.with_leeway(ground, from);
        let mut starts = vec![self.view.nav.start_for(from.cell(), mobility)];
        starts.extend(self.zone_cells(room).filter(|cell| self.hazard_at(cell.centre()) == 0.0));
        let approach = Approach::new(&self.wary(kilometres), mobility, room, &starts);
        studies.push(Study { from, terms, approach: approach.clone() });
        approach
    }

    /// The free cell of a deployment zone from which the drive to `goal` is best.
    pub fn best_start(&self, platoon: &Platoon, goal: Cell, free: impl Fn(Cell) -> bool) -> Option<Cell> {
        /// Standing in the enemy's view until the march begins is like driving this many cells in it.
        const STANDING: f32 = 10.0;
        let nearest = self.start_towards(platoon.at, goal.centre());
        let room = self.room_between(nearest, goal.centre());
        let kilometres = WORTH_A_PLATOON;
        let (wary, mobility) = (self.wary(kilometres), platoon.mover.mobility);
        let drives = wary.drives(mobility, [room.from, room.to], &[wary.start_for(goal, mobility)]);
        let standing = |cell: Cell| STANDING * 1000.0 * kilometres * self.hazard_at(cell.centre());
        let mut best: Option<(f32, Cell)> = None;
        for cell in self.zone_cells(room) {
            let Some(cost) = drives.to(cell).map(|drive| drive.0 + standing(cell)) else { continue };
            if best.is_none_or(|(least, _)| cost < least) && free(cell) {
                best = Some((cost, cell));
            }
        }
        best.map(|(_, cell)| cell)
    }

    /// The cells of an area on which it may still set its platoons down.
    fn zone_cells(&self, area: Area) -> impl Iterator<Item = Cell> {
        self.zones().flat_map(move |zone| area.cells().filter(move |cell| zone.contains(*cell)))
    }

    /// The ground in which a way between two points is looked for.
    fn room_between(&self, from: Point, to: Point) -> Area {
        self.with_leeway(self.square(to, LEEWAY), from)
    }

    /// The ground that holds an area and the drive to it.
    fn with_leeway(&self, area: Area, from: Point) -> Area {
        let near = self.square(from, LEEWAY);
        Area::round([area.from, area.to, near.from, near.to]).unwrap_or(area)
    }

    /// The part of the map within so far of a point, each way.
    pub fn square(&self, centre: Point, reach: Metres) -> Area {
        let corner = |by: f32| self.view.setting.map.clamp(centre + Point::new(by, by)).cell();
        Area::between(corner(-reach.cells()), corner(reach.cells()))
    }
}
