//! Orders a company, and then a platoon, across a generated map, and compares them with `route`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::desk::Desk;

const OPEN_GROUND: [u8; 3] = [200, 220, 150];
const COMPANIES: [(&str, &str, &str); 4] = [
    ("template = 'us-tank-company'", "m1", "wedge"),
    ("template = 'soviet-mech-company'", "bmp2", "line"),
    ("units = ['truck', 'truck', 'truck', 'truck', 'truck', 'truck', 'truck', 'truck']", "truck", "column"),
    ("template = 'soviet-tank-company'", "t72", "echelon-left"),
];
const MODES: [&str; 5] = ["quickest", "quickest", "covered", "quickest", "shortest"];

pub struct Trek {
    pub mode: &'static str,
    /// Whether the company reported its arrival, with every unit near the goal.
    pub company_arrived: bool,
    /// The platoon's time over the estimate; infinite if it did not arrive.
    pub platoon_ratio: f64,
}

/// None where there is no route, once both have failed to arrive. It leaves the company's `trek.toml` and
/// `trace.jsonl` on the desk.
pub fn trek(desk: &Desk, seed: u32, size: u32) -> Option<Trek> {
    desk.runs(&format!("generate --out . --seed {seed} --size {size} --units 20"));
    let picture = image::open(desk.path("terrain.png")).unwrap().into_rgb8();
    let open_near = |x: u32, y: u32| {
        let open =
            picture.enumerate_pixels().filter(|pixel| pixel.2.0 == OPEN_GROUND).map(|(x, y, _)| [x, y]);
        open.min_by_key(|cell| cell[0].abs_diff(x).pow(2) + cell[1].abs_diff(y).pow(2)).unwrap()
    };
    let row = |turn: u32| size / 8 + seed * turn % (size * 3 / 4);
    let (from, to, enemy) =
        (open_near(size / 12, row(97)), open_near(size - size / 12, row(61)), open_near(0, 0));
    let ((company, unit, shape), mode) = (COMPANIES[seed as usize % 4], MODES[seed as usize % 5]);
    let write = |force: &str| {
        let scenario = format!(
            "format = 1; name = 'Trek'; minutes = 600; [map]; terrain = 'terrain.png'; height = 'height.png'; \
             [[side]]; id = 'blue'; ai = 'none'; [[side]]; id = 'red'; ai = 'none'; \
             [[formation]]; id = 'a'; side = 'blue'; {force}; at = {from:?}; shape = '{shape}'; fire = 'hold'; \
             orders = [{{ to = {to:?}, path = '{mode}' }}]; \
             [[formation]]; id = 'r'; side = 'red'; units = ['truck']; at = {enemy:?}; fire = 'hold'"
        );
        desk.write("trek.toml", scenario.replace("; ", "\n"));
    };

    write(&format!("units = {:?}", [unit; 4]));
    let ends = format!("--from {},{} --to {},{}", from[0], from[1], to[0], to[1]);
    let route = desk.json(&format!("route trek.toml {ends} --path {mode} --unit {unit}"));
    let estimate = route["seconds"].as_f64().unwrap();
    let platoon = march(desk, estimate, to);
    write(company);
    let company = march(desk, estimate, to);
    if route["found"] == false {
        assert!(platoon.is_none() && company.is_none(), "map {seed} has no route");
        return None;
    }
    let platoon_ratio = platoon.map_or(f64::INFINITY, |seconds| seconds / estimate);
    Some(Trek { mode, company_arrived: company.is_some(), platoon_ratio })
}

/// The seconds until blue reported its arrival, if all its units were then within 700 m of the goal.
fn march(desk: &Desk, estimate: f64, goal: [u32; 2]) -> Option<f64> {
    desk.runs(&format!("run trek.toml --until {:.0} --trace trace.jsonl", estimate * 1.6 + 300.0));
    let mut places = BTreeMap::new();
    for line in desk.read("trace.jsonl").lines() {
        let line: Value = serde_json::from_str(line).unwrap();
        let number = |key: &str| line[key].as_f64().unwrap();
        if line["event"] == "arrived" {
            let near = |(x, y): &(f64, f64)| x * x + y * y < (700.0f64 / 30.0) * (700.0 / 30.0);
            return places.values().all(near).then(|| number("t"));
        } else if line["event"].is_null() && line["unit"] != "r.1" {
            places.insert(
                line["unit"].to_string(),
                (number("x") - f64::from(goal[0]), number("y") - f64::from(goal[1])),
            );
        }
    }
    None
}
