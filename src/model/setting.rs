//! The map, rules, objectives and conditions of a battle. A side gets it by [`Setting::known_to`].

use std::sync::{Arc, OnceLock};

use anyhow::Context;
use nav::NavGrid;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use terrain::{Bearing, Cell, Map, Metres, Point, Sight};

use crate::{ObjectiveId, RuleFigures, Rules, SideId, Tick, WeatherFigures, same_id};

#[derive(Clone, Serialize, Deserialize)]
pub struct Setting {
    pub name: String,
    pub description: String,
    /// The time limit.
    pub minutes: u32,
    pub map: Arc<Map>,
    pub rules: Rules,
    #[serde(default)]
    pub figures: RuleFigures,
    pub sides: [Side; 2],
    pub objectives: Vec<Objective>,
    pub zones: Vec<Zone>,
    pub conditions: Conditions,
    /// Whether orders take time to arrive.
    pub command_delay: bool,
    /// Whether units can be suppressed and routed.
    pub morale: bool,
    /// Tables worked out from the map on first use, and shared by every battle of this setting.
    #[serde(skip)]
    pub prepared: OnceLock<Arc<NavGrid>>,
}

impl Setting {
    #[inline]
    pub fn nav_grid(&self) -> &Arc<NavGrid> {
        self.prepared.get_or_init(|| Arc::new(NavGrid::new(self.map.clone())))
    }

    /// Without the enemy's briefing, drawings, commander, zones and secret objectives.
    pub fn known_to(&self, side: SideId) -> Setting {
        // The copy shares the tables, if they are made first.
        self.nav_grid();
        let mut known = self.clone();
        known.sides[side.enemy()].briefing.clear();
        known.sides[side.enemy()].ai.clear();
        known.sides[side.enemy()].drawings.clear();
        known.zones.retain(|zone| zone.side == side);
        known.objectives.retain(|objective| objective.is_known_to(side));
        known
    }

    /// An objective has the same id in the whole setting and in a side's.
    pub fn objectives_by_id(&self) -> impl Iterator<Item = (ObjectiveId, &Objective)> {
        Objective::ids(self.objectives.iter().map(|it| it.known_to)).zip(&self.objectives)
    }

    /// Where an objective is in this setting's list.
    pub fn place_of(&self, id: ObjectiveId) -> Option<usize> {
        self.objectives_by_id().position(|(other, _)| other == id)
    }

    pub fn objective(&self, id: ObjectiveId) -> Option<&Objective> {
        Some(&self.objectives[self.place_of(id)?])
    }

    #[inline]
    pub fn sight(&self) -> &Sight {
        self.nav_grid().sight()
    }

    pub fn side_id(&self, id: &str) -> anyhow::Result<SideId> {
        let [first, second] = self.sides.each_ref().map(|side| &side.id);
        let found = SideId::BOTH.into_iter().find(|side| same_id(&self.sides[*side].id, id));
        found.with_context(|| format!("there is no side `{id}`; the sides are `{first}` and `{second}`"))
    }

    /// The farthest that anything is seen without a thermal sight.
    #[inline]
    pub fn visibility(&self, tick: Tick) -> Metres {
        let WeatherFigures { clear, night, .. } = self.figures.weather;
        Metres(self.visibility_by_day().0.min(night + (clear - night) * self.conditions.daylight(tick)))
    }

    #[inline]
    pub fn visibility_by_day(&self) -> Metres {
        let figures = &self.figures.weather;
        Metres([figures.clear, figures.haze, figures.rain, figures.fog][self.conditions.weather as usize])
    }

    /// The farthest that a thermal sight reaches.
    pub fn thermal_visibility(&self) -> Metres {
        let WeatherFigures { thermal_clear, thermal_haze, thermal_rain, thermal_fog, .. } =
            self.figures.weather;
        Metres([thermal_clear, thermal_haze, thermal_rain, thermal_fog][self.conditions.weather as usize])
    }

    #[inline]
    /// How far this type picks out a halted tank in the open at this time, with the best of its sights.
    pub fn sight_range(&self, kind: &crate::UnitType, tick: Tick) -> Metres {
        let by_heat = kind.thermal.map_or(0.0, |thermal| thermal.0.min(self.thermal_visibility().0));
        Metres(kind.optics.0.min(self.visibility(tick).0).max(by_heat))
    }

    pub fn end(&self) -> Tick {
        Tick(self.minutes.saturating_mul(60))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Side {
    pub id: String,
    pub name: String,
    /// `none`, `baseline`, `commander` or another built-in AI's name; never a program.
    pub ai: String,
    pub briefing: String,
    /// What is on its map at the start.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drawings: Vec<crate::Drawing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Objective {
    pub id: String,
    pub name: String,
    pub at: Cell,
    pub radius: Metres,
    pub points: u32,
    /// Who holds it at the start.
    pub held_by: Option<SideId>,
    /// Set for an exit: this side's units leave the map on arriving, and `points` go by the share that has left.
    pub exit_for: Option<SideId>,
    /// To whoever holds it.
    #[serde(default)]
    pub points_per_minute: u32,
    /// The only side that knows of it, and can score by it.
    pub known_to: Option<SideId>,
}

impl Objective {
    /// Those that both sides know are numbered through the list, and each side's secret ones apart.
    pub fn ids(known_to: impl Iterator<Item = Option<SideId>>) -> impl Iterator<Item = ObjectiveId> {
        let mut counts = [0; 3];
        known_to.map(move |known_to| {
            let count = &mut counts[known_to.map_or(2, |side| side as usize)];
            ObjectiveId::new(known_to, std::mem::replace(count, *count + 1))
        })
    }

    pub fn is_known_to(&self, side: SideId) -> bool {
        self.known_to.is_none_or(|only| only == side)
    }
}

/// A rectangle of cells, both corners included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Area {
    /// The top left.
    pub from: Cell,
    pub to: Cell,
}

impl Setting {
    /// The lines between a side's zones and other ground. There are none between two zones that touch.
    pub fn zone_borders(&self, side: SideId) -> Vec<[Point; 2]> {
        // Each as the spans of its columns and of its rows, from edge to edge.
        let spans = |zone: &Zone| {
            let Area { from, to } = zone.area;
            [(from.x, to.x), (from.y, to.y)].map(|(first, last)| [f32::from(first), f32::from(last) + 1.0])
        };
        let zones: Vec<_> = self.zones.iter().filter(|zone| zone.side == side).map(spans).collect();
        let mut borders = Vec::new();
        for (zone, (across, end)) in
            zones.iter().flat_map(|it| [(0, 0), (0, 1), (1, 0), (1, 1)].map(|edge| (it, edge)))
        {
            let (along, line) = (1 - across, zone[across][end]);
            let beyond = line + [-0.5, 0.5][end];
            let mut pieces = vec![zone[along]];
            for other in zones.iter().filter(|other| (other[across][0]..other[across][1]).contains(&beyond)) {
                let [first, last] = other[along];
                let cut =
                    pieces.into_iter().flat_map(|[from, to]| [[from, to.min(first)], [from.max(last), to]]);
                pieces = cut.filter(|[from, to]| from < to).collect();
            }
            let point = |place| if across == 0 { Point::new(line, place) } else { Point::new(place, line) };
            borders.extend(pieces.into_iter().map(|piece| piece.map(point)));
        }
        borders
    }
}

impl Area {
    /// From any two opposite corners.
    #[inline]
    pub fn between(a: Cell, b: Cell) -> Area {
        Area { from: Cell::new(a.x.min(b.x), a.y.min(b.y)), to: Cell::new(a.x.max(b.x), a.y.max(b.y)) }
    }

    /// The smallest that holds some cells, if there are any.
    pub fn round(cells: impl IntoIterator<Item = Cell>) -> Option<Area> {
        cells.into_iter().map(|cell| Area::between(cell, cell)).reduce(|a, b| Area {
            from: Area::between(a.from, b.from).from,
            to: Area::between(a.to, b.to).to,
        })
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        (self.from.x..=self.to.x).contains(&cell.x) && (self.from.y..=self.to.y).contains(&cell.y)
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (self.from.y..=self.to.y).flat_map(move |y| (self.from.x..=self.to.x).map(move |x| Cell::new(x, y)))
    }
}

/// Where a side may deploy before the battle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zone {
    pub side: SideId,
    pub area: Area,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    /// The time of day at the start, in seconds after midnight.
    pub start: u32,
    pub weather: Weather,
    /// Where the wind blows from.
    pub wind_from: Bearing,
    /// Metres a second.
    pub wind_speed: f32,
}

impl Default for Conditions {
    #[inline]
    fn default() -> Self {
        Conditions { start: 12 * 3600, weather: Weather::Clear, wind_from: Bearing(270.0), wind_speed: 2.0 }
    }
}

impl Conditions {
    /// Seconds after midnight.
    #[inline]
    pub fn time_of_day(&self, tick: Tick) -> u32 {
        (self.start % 86_400 + tick.0 % 86_400) % 86_400
    }

    /// 0 at night to 1 by day. It dawns from 05:00 to 06:30 and darkens from 19:00 to 20:30.
    #[inline]
    pub fn daylight(&self, tick: Tick) -> f32 {
        let hour = self.time_of_day(tick) as f32 / 3600.0;
        ((hour - 5.0).min(20.5 - hour) / 1.5).clamp(0.0, 1.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Weather {
    #[default]
    Clear,
    Haze,
    Rain,
    Fog,
}

impl Weather {
    pub const ALL: [Weather; 4] = [Weather::Clear, Weather::Haze, Weather::Rain, Weather::Fog];
}
