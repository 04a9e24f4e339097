//! One battle of the soak test, chosen by its number.

use rand::seq::IteratorRandom;
use std::error::Error;
use std::fmt;
use std::sync::Arc;

use game::{Game, Seat};
use model::{Rules, SideId, Task, Viewer, Weather};
use rand::rngs::Xoshiro256PlusPlus as Dice;
use rand::{RngExt, SeedableRng};
use scenario::{Armies, BattleGenerator, Mission};
use serde_json::{Value, json};
use store::Verdict;
use terrain::Terrain;

pub struct Trial {
    generator: BattleGenerator,
    ais: [&'static str; 2],
    pub random_orders: bool,
    /// The share of the battle's length at which it is saved. Such a battle is also recorded.
    pub save_at: Option<f32>,
}

fn pick<T: Clone>(dice: &mut Dice, choices: &[T]) -> T {
    choices[dice.random_range(0..choices.len())].clone()
}

/// Any two nations, in a year that both have.
fn armies(dice: &mut Dice) -> Armies {
    let ids = Vec::from_iter(Rules::builtin().nations.iter().map(|nation| nation.id.as_str()));
    let choose =
        || Armies::new(Vec::new(), Some([(); 2].map(|()| pick(dice, &ids))), dice.random_range(1975..1990));
    std::iter::repeat_with(choose).find_map(Result::ok).expect("it tries until it finds two")
}

impl Trial {
    pub fn numbered(number: u64) -> Trial {
        let dice = &mut Dice::seed_from_u64(number);
        let (size, units, minutes) = match number % 100 {
            99 => (512, 400, 30),
            97 | 98 | 50 => (256, 150, 30),
            _ => (dice.random_range(24..160), dice.random_range(2..90), dice.random_range(5..25)),
        };
        let generator = BattleGenerator {
            seed: number,
            size,
            units,
            minutes,
            mission: pick(
                dice,
                &[
                    Mission::Meeting,
                    Mission::Attack,
                    Mission::Delay,
                    Mission::Breakthrough,
                    Mission::Crossing,
                ],
            ),
            weather: pick(dice, &Weather::ALL),
            start: dice.random_range(0..24) * 3600,
            attacker: pick(dice, &SideId::BOTH),
            armies: if number.is_multiple_of(4) { Armies::default() } else { armies(dice) },
            ..BattleGenerator::default()
        };
        let ais = [(); 2].map(|()| pick(dice, &["commander", "commander", "baseline", "commander-easy"]));
        let save_at = number.is_multiple_of(10).then(|| dice.random());
        Trial { generator, ais, random_orders: number.is_multiple_of(3), save_at }
    }

    pub fn run(&self) -> Result<(), String> {
        self.fight_and_compare().map_err(|fault| fault.to_string())
    }

    fn fight_and_compare(&self) -> Result<(), Box<dyn Error>> {
        let (scenario, seed) = (Arc::new(self.generator.scenario()), self.generator.seed);
        let start = || {
            let controller = |side: SideId| Seat::named(self.ais[side], side, seed).expect("a built-in AI");
            Game::new(scenario.clone(), seed, SideId::BOTH.map(controller))
        };
        let whole = self.fight(start(), u32::MAX)?;
        let Some(share) = self.save_at else { return Ok(()) };

        let (mut game, tick, folder) =
            (start(), (whole.battle().tick().0 as f32 * share) as u32, tempfile::tempdir()?);
        game.record();
        self.fight(game, tick)?.save(&folder.path().join("save"))?;
        let resumed = self.fight(Game::load(&folder.path().join("save"))?, u32::MAX)?;
        let hash = whole.battle().hash();
        if resumed.battle().hash() != hash {
            return Err(format!("saved at tick {tick}, it ends with another hash").into());
        }
        match resumed.replay().ok_or("the save lost its recording")?.verify()? {
            verdict if verdict == (Verdict::Same { hash }) => Ok(()),
            verdict => Err(format!("its replay gives {verdict:?}").into()),
        }
    }

    fn fight(&self, mut game: Game, until: u32) -> Result<Game, String> {
        while game.battle().outcome().is_none() && game.battle().tick().0 < until {
            let tick = game.battle().tick().0;
            if self.random_orders && tick.is_multiple_of(7) {
                let dice = &mut Dice::seed_from_u64(self.generator.seed << 32 | u64::from(tick));
                (0..if tick == 0 { 40 } else { 1 }).for_each(|_| self.give_random_order(&mut game, dice));
            }
            game.step();
            if let Some(broken) = game.battle().broken_invariant() {
                return Err(format!("at tick {}: {broken}", tick + 1));
            }
            if tick >= self.generator.minutes * 60 {
                return Err("it ran past its time limit".into());
            }
        }
        Ok(game)
    }

    /// Of any kind, and now and then one that makes no sense.
    fn give_random_order(&self, game: &mut Game, dice: &mut Dice) {
        let side = pick(dice, &SideId::BOTH);
        let own = game.battle().situation(Viewer::Side(side));
        let (unit, near) = (pick(dice, &own.units), pick(dice, &own.units).at);
        let cell = |dice: &mut Dice| match dice.random_range(0..2) {
            0 => json!([near.x, near.y].map(|at| (at + dice.random_range(-8.0..8.0)) as u16)),
            _ => json!([(); 2].map(|()| dice.random_range(0..=self.generator.size))),
        };
        let formation = pick(dice, &own.formations).id;
        let who = match dice.random_range(0..4) {
            0 => json!({ "units": [unit.id, pick(dice, &own.units).id] }),
            _ => json!({ "formation": formation }),
        };
        let waypoints: Vec<Value> =
            (0..dice.random_range(1..4)).map(|_| waypoint(cell(dice), dice)).collect();
        let batteries: Vec<Value> = own.batteries.iter().map(|view| json!(view.battery)).collect();
        let battery = pick(dice, &[batteries, vec![json!({ "on-map": formation })]].concat());
        let (at, shell) =
            (cell(dice), pick(dice, &["explosive", "smoke", "illumination", "bomblets", "mines"]));
        let contact = own.contacts.get(dice.random_range(0..=own.contacts.len())).map(|contact| contact.id);
        let arc =
            json!({ "facing": dice.random_range(0..360), "width": dice.random_range(0..200), "range": 900 });
        let Value::Object(leg) = &waypoints[0] else { unreachable!("a waypoint is an object") };
        let mission = json!({ "at": at, "to": dice.random::<bool>().then(|| cell(dice)), "radius": pick(dice, &[None, Some(200)]), "shell": shell, "volleys": 2, "wait": leg["wait"], "seconds": pick(dice, &[None, Some(100)]), "lift_within": pick(dice, &[None, Some(300)]) });
        let (map, other) = (&game.battle().scenario().setting.map, pick(dice, &own.formations).id);
        let of_terrain = |terrain: Terrain, dice: &mut Dice| {
            let found = map.around(near.cell(), 60).filter(|cell| map.terrain(*cell) == terrain);
            json!(found.choose(dice).unwrap_or(near.cell()))
        };
        let order = match dice.random_range(-14..if own.tick.0 == 0 { 24 } else { 12 }) {
            // Seldom, or few battles would be fought out.
            _ if dice.random_ratio(1, 400) => {
                json!({ "order": pick(dice, &["break-off", "surrender", "truce", "truce"]) })
            }
            -13 => {
                json!({ "order": "move", "who": who, "waypoints": [{ "to": of_terrain(Terrain::Water, dice), "task": "lay-bridge" }, leg] })
            }
            -12 => json!({ "order": "lift", "carriers": formation, "passengers": other, "to": at }),
            -11 => json!({ "order": "rearm", "who": who }),
            -10 | -9 => json!({ "order": "plan-fire", "battery": battery, "mission": mission }),
            -8 => json!({ "order": "cancel-fire", "battery": battery, "number": dice.random_range(0..4) }),
            -7 => {
                json!({ "order": "counter-battery", "battery": battery, "target": dice.random_range(0..3), "volleys": 2 })
            }
            -6 => json!({ "order": "blow", "at": of_terrain(Terrain::Bridge, dice) }),
            20 | 21 => {
                json!({ "order": "lay-line", "from": at, "to": cell(dice), "kind": pick(dice, &[Some("mines"), Some("ditch"), None]) })
            }
            22 | 23 => {
                json!({ "order": "prepare-demolition", "at": of_terrain(Terrain::Bridge, dice), "prepared": true, "signal": 1 })
            }
            -14 => json!({ "order": "suspect", "at": at, "marked": dice.random_bool(0.7) }),
            -5 => json!({ "order": "target", "who": who, "contact": contact }),
            -4 => json!({ "order": "area-fire", "who": who, "at": at, "seconds": 90 }),
            -3 => json!({ "order": "cover-arc", "formation": formation, "arc": arc }),
            -2 => json!({ "order": "pop-smoke", "who": who }),
            -1 => json!({ "order": "face", "who": who, "facing": dice.random_range(0..360) }),
            0..5 => json!({ "order": "move", "who": who, "waypoints": waypoints }),
            5 => json!({ "order": "patrol", "who": who, "waypoints": waypoints }),
            6 => json!({ "order": "halt", "who": who }),
            7 => json!({ "order": "procedures", "formation": formation, "procedures": procedures(dice) }),
            8 => json!({ "order": "go", "signal": dice.random_range(0..3) }),
            9 | 10 => {
                json!({ "order": "fire-mission", "battery": battery, "at": at, "shell": shell, "volleys": 3 })
            }
            11 => json!({ "order": "cease-fire", "battery": battery }),
            12 | 13 => json!({ "order": "deploy", "formation": formation, "at": at, "facing": 45 }),
            14 | 15 => {
                json!({ "order": "entrench", "formation": formation, "dug_in": dice.random::<bool>() })
            }
            16..=18 => {
                json!({ "order": "lay", "at": at, "kind": pick(dice, &[Some("mines"), Some("ditch"), Some("wire"), None]) })
            }

            _ => json!({ "order": "register", "at": at }),
        };
        // A refusal is as good an answer as any.
        let _ = game.order(side, serde_json::from_value(order).expect("a well-formed order"));
    }
}

const SHAPES: [&str; 5] = ["column", "line", "wedge", "echelon-left", "echelon-right"];

fn waypoint(to: Value, dice: &mut Dice) -> Value {
    let waits = [json!({ "seconds": 20 }), json!({ "until": 200 }), json!({ "signal": 1 })];
    json!({
        "to": to,
        "path": pick(dice, &["shortest", "quickest", "covered"]),
        "task": pick(dice, &Task::ALL),
        "shape": SHAPES.get(dice.random_range(0..8)),
        "spacing": pick(dice, &[None, None, Some(10), Some(300)]),
        "facing": pick(dice, &[None, Some(0), Some(200)]),
        "wait": waits.get(dice.random_range(0..12)),
        "arrive": pick(dice, &[None, None, None, Some(100), Some(700)]),
        "watch": pick(dice, &[None, Some([10, 10])]),
        "walk": dice.random_ratio(1, 6),
    })
}

fn procedures(dice: &mut Dice) -> Value {
    json!({
        "shape": pick(dice, &SHAPES),
        "spacing": dice.random_range(0..250),
        "fire": pick(dice, &["hold", "return", "free"]),
        "armour_range": pick(dice, &[None, Some(0), Some(800)]),
        "under_fire": pick(dice, &["continue", "cover", "withdraw"]),
        "under_shells": pick(dice, &["move", "stay"]),
        "carriers": pick(dice, &["stay-back", "follow"]),
        "searchlight": pick(dice, &["off", "infrared", "white"]),
        "relocate_after": pick(dice, &[None, Some(2)]),
        "withdraw_at": pick(dice, &[None, Some(1), Some(50)]),
    })
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let BattleGenerator { size, units, minutes, mission, weather, .. } = &self.generator;
        write!(
            f,
            "{size} cells, {units} units, {minutes} minutes, {mission:?}, {weather:?}, {:?}",
            self.ais
        )?;
        f.write_str(if self.random_orders { ", random orders" } else { "" })
    }
}
