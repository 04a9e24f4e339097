//! Whether the map has room for a symbol for each platoon, each company, or only each battalion.

use std::collections::HashSet;

use model::{Echelon, FormationId, SideView, Status};
use terrain::Point;

use super::SituationMap;
use crate::map_view::MapCamera;

/// From this many points a cell, platoons are always shown. So are as few as these.
const PLATOONS_FROM: f32 = 4.5;
const FEW: usize = 16;
/// Points across the square that a symbol needs with its name.
const SQUARE: f32 = 52.0;
/// The share of symbols that may find their square taken: to open a level, and to keep one open.
const CROWDED: [f32; 2] = [0.25, 0.4];

/// What a platoon is shown as part of, at a level.
pub fn stands_for(view: &SideView, platoon: FormationId, level: Echelon) -> FormationId {
    let mut chain = view.chain_of_command(platoon);
    match level {
        Echelon::Platoon => platoon,
        Echelon::Company => chain.nth(1).unwrap_or(platoon),
        Echelon::Battalion => chain.last().unwrap_or(platoon),
    }
}

/// The whole force counts, and not only what is in view, so that moving the map changes nothing.
pub fn choose(situation_map: &SituationMap, camera: &MapCamera) -> Echelon {
    let view = &situation_map.view;
    let platoons = view.units.chunk_by(|a, b| a.platoon == b.platoon);
    let leaders =
        Vec::from_iter(platoons.filter_map(|units| units.iter().find(|unit| unit.status == Status::Active)));
    if camera.pixels_per_cell >= PLATOONS_FROM || leaders.len() <= FEW {
        return Echelon::Platoon;
    }
    let has_room = |level: &Echelon| {
        let mut places =
            Vec::from_iter(leaders.iter().map(|it| (stands_for(view, it.platoon, *level), it.at)));
        places.sort_by_key(|(formation, _)| *formation);
        let square = |group: &[(FormationId, Point)]| {
            let at = Point::mean(group.iter().map(|(_, at)| *at))? * (camera.pixels_per_cell / SQUARE);
            Some([at.x, at.y].map(|along| along as u16))
        };
        let squares = Vec::from_iter(places.chunk_by(|a, b| a.0 == b.0).filter_map(square));
        let shared = squares.len() - squares.iter().collect::<HashSet<_>>().len();
        shared as f32 <= CROWDED[usize::from(situation_map.level <= *level)] * squares.len() as f32
    };
    [Echelon::Platoon, Echelon::Company].into_iter().find(has_room).unwrap_or(Echelon::Battalion)
}
