//! A bot's questions about sight, routes and marches, answered from its side's view alone.

use model::march::Marchers;
use model::odds::ENEMY_EYE;
use model::{MAX_WAYPOINTS, Order, Party, Refusal, SideId, SideView};
use nav::PathMode;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use terrain::{Cell, Metres, Point};

use super::reply;
use crate::names::{IdNames, rounded};

/// Above any aircraft.
const MAX_HEIGHT: f32 = 1000.0;

#[derive(Deserialize)]
#[serde(tag = "question", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Question {
    /// The heights are above the ground.
    Sight { from: [f32; 2], to: [f32; 2], eye: Option<Metres>, target: Option<Metres> },
    Route {
        from: [f32; 2],
        to: [f32; 2],
        kind: String,
        #[serde(default)]
        path: PathMode,
    },
    /// It has the fields of an order to move.
    March(Map<String, Value>),
}

impl Question {
    pub fn answer(&self, view: &SideView, names: &IdNames, side: SideId) -> Value {
        self.try_to_answer(view, names, side).unwrap_or_else(|error| json!({ "error": error }))
    }

    fn try_to_answer(&self, view: &SideView, names: &IdNames, side: SideId) -> Result<Value, String> {
        let (setting, nav) = (&view.setting, &view.nav);
        let cell = |&[x, y]: &[f32; 2]| -> Result<Cell, String> {
            setting.map.cell_at(Point::new(x, y)).ok_or_else(|| format!("[{x}, {y}] is off the map"))
        };
        match self {
            Question::Sight { from, to, eye, target } => {
                let [eye, target] =
                    [eye, target].map(|it| Metres(it.unwrap_or(ENEMY_EYE).0.clamp(0.0, MAX_HEIGHT)));
                let (from, to) = (cell(from)?, cell(to)?);
                let clear = setting.sight().clear(from, eye, to, target);
                Ok(json!({ "clear": clear, "metres": from.distance(to).0.round() }))
            }
            Question::March(fields) => {
                let Order::Move { who, waypoints } = reply::march(fields.clone(), names, side)? else {
                    unreachable!("it is read as one")
                };
                if !(1..=MAX_WAYPOINTS).contains(&waypoints.len()) {
                    return Err(Refusal::WaypointCount(MAX_WAYPOINTS).to_string());
                }
                let marchers =
                    Marchers::seen(view, &who, &waypoints).ok_or_else(|| Refusal::NobodyLeft.to_string())?;
                let kinds = || marchers.units.iter().map(|unit| &setting.rules[unit.kind]);
                waypoints
                    .iter()
                    .try_for_each(|waypoint| waypoint.check(&setting.map).and(waypoint.check_means(kinds())))
                    .map_err(|refusal| refusal.to_string())?;
                let (plan, times) = view.quote(&who, &waypoints);
                match waypoints.get(plan.legs.len()) {
                    Some(beyond) => Err(plan
                        .refusal
                        .map_or(format!("there is no route to {}", beyond.to), |it| it.to_string())),
                    None => Ok(
                        json!({ "arrivals": Value::from_iter((0..waypoints.len()).map(|leg| json!(times.get(leg)))) }),
                    ),
                }
            }
            Question::Route { from, to, kind, path } => {
                let kind = setting.rules.type_id(kind).ok_or_else(|| format!("there is no type `{kind}`"))?;
                let mover = setting.rules[kind].mover();
                let from = nav.start_for(cell(from)?, mover.mobility);
                let to = nav.goal_for(from, cell(to)?, mover.mobility);
                let (to, danger) = (to.ok_or("there is no route")?, view.danger());
                let party = Party::new(&setting.rules, [kind]).expect("it has a unit");
                let chart = match path {
                    PathMode::Covered => danger.chart(nav, &party, [from, to], 0.0),
                    _ => nav.clone(),
                };
                let route = chart.route(from, to, *path, &[mover]).ok_or("there is no route")?;
                let exposure = danger.exposure(nav, &party, &route.points, 0.0);
                let points =
                    route.points.iter().map(|at| json!([rounded(at.x.into()), rounded(at.y.into())]));
                Ok(json!({
                    "seconds": route.seconds.round(), "metres": route.length.0.round(), "points": Value::from_iter(points),
                    "seconds_in_view": exposure.seconds_in_view.round(), "metres_in_view": exposure.in_view.0.round(),
                    "expected_losses": rounded(exposure.losses.into()),
                }))
            }
        }
    }
}
