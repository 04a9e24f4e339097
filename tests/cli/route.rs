//! `defilade route`.

use serde_json::{Value, json};

use super::desk::Desk;
use super::trek::trek;

const VALLEY: &str = "format = 1\nname = 'Valley'\nminutes = 10\n[map]\nrows = '''
....................~..X..
....................~..X..
....................~..XXX
====================B=====
....................~.....
.........##.........~.....
'''
[[side]]\nid = 'blue'\n[[side]]\nid = 'red'
[[formation]]\nid = 'a'\nside = 'blue'\nunits = ['m1']\nat = [0, 0]
[[formation]]\nid = 'r'\nside = 'red'\nunits = ['t72']\nat = [25, 5]
[[obstacle]]\nkind = 'ditch'\nside = 'red'\nfrom = [18, 0]\nto = [18, 5]
";

const ROOMS: &str = "type octile\nheight 3\nwidth 5\nmap\n..@..\n.G@T.\nS....\n";
const QUERIES: &str = "version 1\n0\tmy maps/rooms.map\t5\t3\t0\t0\t4\t0\t7.41\n0 rooms.map 5 3 0 0 2 0 0\n";

fn valley() -> Desk {
    let desk = Desk::new();
    desk.write("valley.toml", VALLEY);
    desk
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_route_has_its_cells_length_time_and_exposure() {
    let route = valley().json("route valley.toml --from 0,1 --to 2,2");
    assert_eq!(
        (&route["found"], &route["cells"][0], &route["cells"][2]),
        (&json!(true), &json!([0, 1]), &json!([2, 2]))
    );
    assert!(
        (number(&route["length_m"]) - 72.426).abs() < 0.01
            && (0.0..=1.0).contains(&number(&route["exposure"]))
    );
    assert!(
        ["seconds", "cost", "expanded", "micros"].iter().all(|field| number(&route[field]) > 0.0),
        "{route}"
    );
}

#[test]
fn a_blocked_or_unreachable_cell_is_no_route_and_no_error() {
    let desk = valley();
    for ends in [
        "--from 9,5 --to 0,1",
        "--from 0,1 --to 20,0",
        "--from 0,1 --to 25,0",
        "--from 0,1 --via 25,0 --to 1,1",
    ] {
        let route = desk.json(&format!("route valley.toml {ends}"));
        assert_eq!(
            (&route["found"], &route["cells"], &route["expanded"]),
            (&json!(false), &json!([]), &json!(0))
        );
    }
    assert!(desk.runs("route valley.toml --from 0,1 --to 25,0").contains("no route"));
}

#[test]
fn a_side_plans_on_what_it_knows_and_for_the_unit_that_is_named() {
    let desk = valley();
    let found = |options: &str| {
        desk.json(&format!("route valley.toml --from 1,3 --to 22,3 {options}"))["found"] == true
    };
    assert!(found("") && !found("--side RED") && found("--side red --unit rifle-squad"));
}

#[test]
fn via_cells_are_visited_in_turn_or_in_the_best_order() {
    let desk = valley();
    let call = "route valley.toml --from 1,1 --via 15,1 --via 5,1 --via 10,1 --to 17,1";
    let (given, best) = (desk.json(call), desk.json(&format!("{call} --best-order")));
    assert_eq!((number(&given["length_m"]), number(&best["length_m"])), (36.0 * 30.0, 16.0 * 30.0));
    assert_eq!(best["stops"], json!([[1, 1], [5, 1], [10, 1], [15, 1], [17, 1]]));
    assert_eq!(best["cells"].as_array().unwrap().len(), 17);
    assert!(desk.exits(2, &format!("{call} --best-order{}", " --via 2,2".repeat(10))).1.contains("up to 12"));
}

#[test]
fn one_call_compares_and_draws_every_algorithm() {
    let desk = valley();
    let call = "route valley.toml --from 1,0 --to 22,0 --path quickest --algorithm all";
    let table = desk.runs(&format!("{call} --picture all.png"));
    let row = |name: &str| table.lines().find(|line| line.starts_with(name)).unwrap().to_owned();
    assert!(
        table.lines().count() == 15
            && row("dijkstra").contains(" 0.0%")
            && row("hill-climbing").contains("0/1"),
        "{table}"
    );
    assert!(image::open(desk.path("all.png")).unwrap().width() > 2000);
    let answers = desk.json(call);
    assert!(
        number(&answers[0]["expanded"]) < number(&answers[3]["expanded"])
            && answers[3]["algorithm"] == "dijkstra"
    );
}

#[test]
fn dstar_lite_repairs_its_search_for_less_than_the_first_one_cost() {
    let desk = valley();
    let call = "route valley.toml --from 1,0 --to 22,0 --path quickest";
    let [first, repaired, fresh] =
        ["--algorithm dstar-lite", "--algorithm dstar-lite --sighted 2,1", "--sighted 2,1"]
            .map(|options| desk.json(&format!("{call} {options}")));
    assert!(repaired["cost"] == fresh["cost"] && number(&repaired["cost"]) > number(&first["cost"]));
    assert!(number(&repaired["expanded"]) < number(&first["expanded"]));
}

#[test]
fn moving_ai_files_are_read_however_they_were_saved() {
    let desk = Desk::new();
    let on_windows = |text: &str| format!("\u{feff}{}\r\n", text.to_uppercase().replace('\n', "\r\n"));
    for [map, queries] in [[ROOMS, QUERIES].map(String::from), [ROOMS, QUERIES].map(on_windows)] {
        desk.write("rooms.MAP", map);
        desk.write("rooms.scen", queries);
        let answers = desk.json("route rooms.MAP --queries rooms.scen");
        assert!(
            (number(&answers[0]["length_m"]) / 30.0 - 7.414).abs() < 0.001
                && answers[0].get("cells").is_none()
        );
        assert_eq!((answers.as_array().unwrap().len(), &answers[1]["found"]), (2, &json!(false)));
    }
}

#[test]
fn bad_input_is_named() {
    let desk = valley();
    desk.refuses("route valley.toml --from 0,0 --to 26,0", "[26, 0] is off the map");
    desk.refuses("route valley.toml --from 0,0 --to 1,0 --unit t27", "did you mean `t72`");
    desk.refuses("route valley.toml --from 0,0 --to 1,0 --side green", "`blue` and `red`");
    desk.refuses("route valley.toml --from 0,0 --to 1,0 --picture valley.toml", "overwritten");
    desk.exits(2, "route valley.toml --from 0,0");
    desk.exits(2, "route valley.toml --from 0,0 --to 1,0 --algorithm magic");
    for (from, to, words) in [
        ("width 5", "width 9999", "bad.map:3"),
        (".G@T.", ".G@", "bad.map:6"),
        ("S....\n", "", "2 of its 3 rows"),
    ] {
        desk.write("bad.map", ROOMS.replace(from, to));
        desk.refuses("route bad.map --from 0,0 --to 1,0", words);
    }
    desk.write("rooms.map", ROOMS);
    desk.write("bad.scen", QUERIES.replace("0 0 2 0", "0 0 5 0"));
    desk.refuses("route rooms.map --queries bad.scen", "bad.scen:3: [5, 0]");
}

#[test]
fn formations_cross_generated_maps_in_the_estimated_time() {
    let treks: Vec<_> = (1..=4).filter_map(|seed| trek(&Desk::new(), seed, 192)).collect();
    assert!(treks.len() >= 3);
    for trek in treks {
        assert!(
            trek.company_arrived && (trek.platoon_ratio - 1.0).abs() < 0.15,
            "{} {}",
            trek.mode,
            trek.platoon_ratio
        );
    }
}

mod real_data {
    use super::*;

    #[test]
    #[ignore = "needs DEFILADE_TEST_DATA"]
    fn a_sample_of_each_moving_ai_file_matches_its_published_lengths() {
        let (desk, data) =
            (Desk::new(), std::env::var("DEFILADE_TEST_DATA").expect("DEFILADE_TEST_DATA is set"));
        let files = std::fs::read_dir(format!("{data}/movingai")).unwrap().map(|entry| entry.unwrap().path());
        let files: Vec<_> =
            files.filter(|path| path.extension().is_some_and(|extension| extension == "scen")).collect();
        assert!(!files.is_empty());
        for path in files {
            let text = std::fs::read_to_string(&path).unwrap();
            let sample: Vec<&str> =
                text.lines().skip(1).filter(|line| !line.trim().is_empty()).step_by(23).collect();
            desk.write("sample.scen", sample.join("\n"));
            let answers =
                desk.json(&format!("route '{}' --queries sample.scen", path.with_extension("").display()));
            for (place, query) in sample.iter().enumerate() {
                let published: f64 = query.split_whitespace().last().unwrap().parse().unwrap();
                assert!((number(&answers[place]["length_m"]) / 30.0 - published).abs() < 0.01, "{query}");
            }
        }
    }
}

#[test]
fn a_route_is_in_view_of_a_reported_enemy_for_as_long_as_nothing_hides_it() {
    let desk = valley();
    let screened = VALLEY
        .replace(".........##.........~.....", ".........##.........~#....")
        .replace("['m1']", "['truck']");
    desk.write("night.toml", format!("{screened}[conditions]\nstart = '00:00'\n"));
    desk.write("told.toml", format!("{screened}[[intelligence]]\nside = 'blue'\nat = [12, 1]\nradius = 0\n"));
    let in_view = |file: &str| {
        let route = desk.json(&format!("route {file} --from 0,0 --to 5,0 --unit truck"));
        [
            number(&route["seconds_in_view"]) / number(&route["seconds"]),
            number(&route["metres_in_view"]) / 150.0,
        ]
        .map(f64::round)
    };
    assert_eq!((in_view("night.toml"), in_view("told.toml")), ([0.0; 2], [1.0; 2]));
}
