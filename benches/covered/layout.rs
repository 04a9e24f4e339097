//! A party that must pass a platoon, which is dug in at a wood's edge beside its way.

use std::sync::Arc;

use model::odds::ENEMY_EYE;
use nav::{Mobility, Mover, NavGrid, NavMap, PathMode};
use sim::scene::Scene;
use terrain::{Bearing, Cell, Class, Map, Metres, Point, Terrain, share};

/// From the start to the goal.
const JOURNEY: Metres = Metres(4500.0);
/// The most from the defenders to the straight line between those, and to the middle of their objective.
const ASIDE: Metres = Metres(700.0);
const OFF_CENTRE: Metres = Metres(200.0);
/// The quickest route has at least this much of its length in their view.
const LEAST_SEEN: Metres = Metres(300.0);
const TRACKED: Mobility = Mobility { class: Class::Tracked, swims: false };

/// Who passes whom.
pub struct CombatArm {
    pub name: &'static str,
    pub platoons: &'static [&'static str],
    pub defenders: [&'static str; 4],
    /// The party's height, and the range within which the defenders are a danger to it.
    height: Metres,
    range: Metres,
}

pub const ARMS: [CombatArm; 3] = [
    CombatArm {
        name: "tanks",
        platoons: &["t72*3"; 3],
        defenders: ["m60a3"; 4],
        height: Metres(2.3),
        range: Metres(2000.0),
    },
    CombatArm {
        name: "squads",
        platoons: &["motor-rifle-squad*3"; 3],
        defenders: ["m113", "us-mech-squad", "m113", "us-mech-squad"],
        height: Metres(1.7),
        range: Metres(700.0),
    },
    CombatArm {
        name: "helicopters",
        platoons: &["mi8*2"; 2],
        defenders: ["gepard", "stinger-team", "gepard", "stinger-team"],
        height: Metres(7.0),
        range: Metres(2000.0),
    },
];

/// What the party's side is told.
#[derive(Clone, Copy, PartialEq)]
pub enum Told {
    Everything,
    /// Only that the enemy holds an objective there.
    Objective,
}

pub struct Layout {
    map: Arc<Map>,
    pub start: Cell,
    pub goal: Cell,
    posts: Vec<Cell>,
    facing: Bearing,
    objective: Cell,
}

fn pair(cell: Cell) -> [u16; 2] {
    [cell.x, cell.y]
}

impl Layout {
    /// The first of a seed's random tries in which both ends are out of the defenders' view and the quickest route
    /// is not. Whether a hidden way exists is not asked.
    pub fn find(map: &Arc<Map>, arm: &CombatArm, seed: u64) -> Option<Layout> {
        let nav = NavMap::new(Arc::new(NavGrid::new(map.clone())));
        let sight = nav.grid().sight();
        let attempt = |attempt: u64| {
            let roll = |purpose: u64| share(terrain::scatter(seed as i32, (attempt * 8 + purpose) as i32));
            let centre = Point::new(roll(0) * f32::from(map.width()), roll(1) * f32::from(map.height()));
            let (along, facing) =
                (Bearing(roll(2) * 360.0).direction(), Bearing((roll(2) * 360.0 + 180.0) % 360.0));
            let is_edge = |cell: &Cell| {
                let ahead = map.cell_at(cell.centre() - along * 1.2);
                map.terrain(*cell) == Terrain::Forest
                    && ahead.is_some_and(|it| map.figures(it).height.0 == 0.0)
            };
            let mut posts: Vec<Cell> = Vec::new();
            for cell in map.around(map.cell_at(centre)?, 4).filter(is_edge) {
                if posts.len() < arm.defenders.len() && posts.iter().all(|post| post.distance(cell).0 >= 40.0)
                {
                    posts.push(cell);
                }
            }
            let middle = Some(centre + along.right() * ((2.0 * roll(3) - 1.0) * ASIDE.cells()))
                .filter(|_| posts.len() == arm.defenders.len())?;
            let end = |way: f32| {
                let cell = map.cell_at(middle + along * (way * JOURNEY.cells() / 2.0))?;
                map.around(cell, 2).all(|near| map.figures(near).tracked >= 0.5).then_some(cell)
            };
            let (start, goal) = (end(-1.0)?, end(1.0)?);
            let is_seen = |cell: Cell, height: Metres| {
                posts.iter().any(|post| sight.clear(*post, Metres(ENEMY_EYE.0 + 1.0), cell, height))
            };
            if [start, goal]
                .iter()
                .any(|end| map.around(*end, 9).any(|cell| is_seen(cell, Metres(arm.height.0 + 1.0))))
            {
                return None;
            }
            let by_road =
                nav.route(start, goal, PathMode::Quickest, &[Mover { mobility: TRACKED, road_speed: 10.0 }])?;
            let quickest = match arm.name {
                "tanks" => by_road.cells,
                "squads" => {
                    nav.route(
                        start,
                        goal,
                        PathMode::Quickest,
                        &[Mover { mobility: model::ON_FOOT, road_speed: 2.0 }],
                    )?
                    .cells
                }
                _ => start.line_to(goal).collect(),
            };
            let seen = quickest
                .iter()
                .filter(|cell| cell.distance(posts[0]) <= arm.range && is_seen(**cell, arm.height));
            let objective = map
                .clamp(centre + Bearing(roll(4) * 360.0).direction() * (roll(5) * OFF_CENTRE.cells()))
                .cell();
            (seen.count() as f32 >= LEAST_SEEN.cells()).then(|| Layout {
                map: map.clone(),
                start,
                goal,
                posts: posts.clone(),
                facing,
                objective,
            })
        };
        (0..200_000).find_map(attempt)
    }

    /// With `fire` as the discipline of both sides. There is no AI, smoke or shell.
    pub fn scene(&self, arm: &CombatArm, told: Told, path: PathMode, fire: &str) -> Scene {
        let (path, heading) = (scenario::word(&path), self.facing.turned(180.0));
        let orders = format!("orders = [{{ to = {:?}, path = '{path}' }}]", pair(self.goal));
        let standing = format!("under_fire = 'continue'; fire = '{fire}'");
        let mut scene = Scene::on(Map::clone(&self.map))
            .with("[[unit]]; id = 't72'; smoke = 0; [[unit]]; id = 'm60a3'; smoke = 0")
            .with(&format!(
                "[[formation]]; id = 'company'; side = 'blue'; shape = 'wedge'; {standing}; {orders}"
            ))
            .with(&format!(
                "[[formation]]; id = 'r'; side = 'red'; dug_in = true; {standing}; facing = {}",
                self.facing.0
            ));
        for (number, (units, out)) in arm.platoons.iter().zip([0.0, 4.0, -4.0]).enumerate() {
            let at = self.map.clamp(self.start.centre() + heading.direction().right() * out).cell();
            scene = scene.platoon(
                &format!("b{number}"),
                units,
                pair(at),
                &format!("parent = 'company'; facing = {}", heading.0),
            );
        }
        for (number, (unit, at)) in arm.defenders.iter().zip(&self.posts).enumerate() {
            scene = scene.platoon(&format!("r{number}"), unit, pair(*at), "parent = 'r'");
        }
        scene.with(&match told {
            Told::Everything => "[[intelligence]]; side = 'blue'; formation = 'r'".to_owned(),
            Told::Objective => {
                format!("[[objective]]; id = 'o'; held_by = 'red'; at = {:?}", pair(self.objective))
            }
        })
    }
}
