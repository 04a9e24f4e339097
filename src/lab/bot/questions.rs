//! A bot's questions about sight and routes, answered from its side's view alone.

use model::odds::ENEMY_EYE;
use model::{Party, SideView};
use nav::PathMode;
use serde::Deserialize;
use serde_json::{Value, json};
use terrain::{Cell, Metres, Point};

use crate::names::rounded;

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
}

impl Question {
    pub fn answer(&self, view: &SideView) -> Value {
        self.try_to_answer(view).unwrap_or_else(|error| json!({ "error": error }))
    }

    fn try_to_answer(&self, view: &SideView) -> Result<Value, String> {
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
