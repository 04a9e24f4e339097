use model::{Crossing, ON_FOOT, Role, Rules, UnitType};
use nav::{NavGrid, NavMap};
use terrain::{Cell, Point, Terrain};

use super::*;

const MISSIONS: [Mission; 5] =
    [Mission::Meeting, Mission::Attack, Mission::Delay, Mission::Breakthrough, Mission::Crossing];

fn units(scenario: &Scenario, side: SideId) -> Vec<&UnitType> {
    let platoons = scenario.formations.iter().filter(|platoon| platoon.side == side);
    platoons.flat_map(|platoon| &platoon.units).map(|unit| &scenario.setting.rules[*unit]).collect()
}

fn points(scenario: &Scenario, side: SideId) -> f32 {
    units(scenario, side).iter().map(|unit| unit.cost as f32).sum()
}

#[test]
fn a_battle_has_exactly_the_units_asked_for_and_no_fault_of_design() {
    for (seed, (size, count)) in
        [(32, 2), (32, 3), (64, 11), (96, 64), (128, 301), (200, 100), (64, 1000)].into_iter().enumerate()
    {
        for mission in MISSIONS {
            let generator = BattleGenerator {
                seed: seed as u64,
                size,
                units: count,
                mission,
                attacker: SideId::BOTH[seed % 2],
                ..BattleGenerator::default()
            };
            let (file, map) = generator.compose();
            let reading = ParsedScenario::of(&Source::typed(&file.to_text()), Some(&map), Depth::Design);
            assert!(reading.problems.list.is_empty(), "{mission:?} {seed}: {}", reading.problems);
            assert_eq!(reading.scenario.unwrap().units().len(), count);
        }
    }
}

#[test]
fn the_largest_battle_can_be_made() {
    let map = Some(Arc::new(Map::blank(400, 400)));
    assert_eq!(
        BattleGenerator { units: MAX_UNITS, map, ..BattleGenerator::default() }.scenario().units().len(),
        MAX_UNITS
    );
}

#[test]
fn a_meeting_gives_both_sides_the_same_combined_arms() {
    let scenario = BattleGenerator { size: 128, units: 200, ..BattleGenerator::default() }.scenario();
    let [mut blue, mut red] = SideId::BOTH.map(|side| units(&scenario, side));
    [&mut blue, &mut red].into_iter().for_each(|units| units.sort_by_key(|unit| &unit.id));
    assert_eq!(blue, red);
    for role in [Role::Tank, Role::Ifv, Role::Rifle, Role::Scout, Role::Headquarters, Role::Artillery] {
        assert!(blue.iter().any(|unit| unit.role == role), "{role:?}");
    }
}

#[test]
fn an_attack_is_made_at_the_odds_against_a_prepared_defence() {
    let generator = BattleGenerator {
        size: 200,
        units: 200,
        mission: Mission::Attack,
        odds: 3.0,
        attacker: SideId::Second,
        ..BattleGenerator::default()
    };
    let scenario = generator.scenario();
    assert!((points(&scenario, SideId::Second) / points(&scenario, SideId::First) - 3.0).abs() < 0.2);
    assert!(scenario.setting.objectives.iter().all(|objective| objective.held_by == Some(SideId::First)));
    let dug_in: Vec<SideId> =
        scenario.formations.iter().filter(|platoon| platoon.dug_in).map(|platoon| platoon.side).collect();
    assert!(!dug_in.is_empty() && !dug_in.contains(&SideId::Second));
    assert!(!scenario.obstacles.is_empty() && scenario.allowances[0].obstacles > 0);
}

#[test]
fn forces_are_raised_to_their_points() {
    let scenario = BattleGenerator { size: 64, points: Some(3000), ..BattleGenerator::default() }.scenario();
    assert!((2850.0..=3000.0).contains(&points(&scenario, SideId::Second)));
}

#[test]
fn what_is_written_is_the_same_battle() {
    let folder = tempfile::tempdir().unwrap();
    let generator = BattleGenerator {
        seed: u64::MAX,
        size: 96,
        units: 40,
        mission: Mission::Attack,
        ..BattleGenerator::default()
    };
    let (made, read) =
        (generator.scenario(), load(generator.write(folder.path()).unwrap().to_str().unwrap()).unwrap());
    let (a, b) = (&made.setting.map, &read.setting.map);
    assert!(a.terrains() == b.terrains() && a.decimetres() == b.decimetres() && a.base == b.base);
    assert_eq!((made.seed, made.formations, made.obstacles), (read.seed, read.formations, read.obstacles));
}

#[test]
fn a_map_with_no_land_still_gets_a_scenario() {
    let mut map = Map::blank(9, 1);
    map.cells().for_each(|cell| map.set_terrain(cell, Terrain::Water));
    for mission in MISSIONS {
        let generator = BattleGenerator {
            units: 30,
            mission,
            map: Some(Arc::new(map.clone())),
            ..BattleGenerator::default()
        };
        assert_eq!(generator.scenario().units().len(), 30);
    }
}

/// A battle of 100 units, with its first side attacking for even seeds.
fn generated(mission: Mission, seed: u64) -> (Scenario, SideId) {
    let attacker = SideId::BOTH[seed as usize % 2];
    let odds = mission.usual_odds();
    (
        BattleGenerator {
            seed,
            size: 200,
            units: 100,
            minutes: 45,
            mission,
            attacker,
            odds,
            ..BattleGenerator::default()
        }
        .scenario(),
        attacker,
    )
}

/// The middle of a side's platoons.
fn start(scenario: &Scenario, side: SideId) -> Point {
    let platoons = scenario.formations.iter().filter(|it| it.side == side && !it.units.is_empty());
    Point::mean(platoons.map(|platoon| platoon.at.centre())).unwrap()
}

#[test]
fn every_nation_raises_all_arms_in_every_year_from_what_is_in_service() {
    for nation in &Rules::builtin().nations {
        for year in nation.since..=nation.until {
            let armies = Armies::new(Vec::new(), Some([&nation.id; 2]), year).unwrap();
            let generator = BattleGenerator {
                armies,
                units: 400,
                mission: Mission::Attack,
                ..BattleGenerator::default()
            };
            let [attacker, _] = forces::raise(&generator);
            let units: Vec<&UnitType> =
                attacker.into_iter().flat_map(|group| group.platoons).flat_map(|it| it.units).collect();
            let serves =
                |unit: &&UnitType| (unit.since.unwrap_or(0)..=unit.until.unwrap_or(year)).contains(&year);
            assert!(units.iter().all(serves), "{} {year}", nation.id);
            use Role::*;
            for role in [Tank, Rifle, Scout, Headquarters, Mortar, Engineer, BridgeLayer, Supply, AirDefence]
            {
                assert!(units.iter().any(|unit| unit.role == role), "{} {year} {role:?}", nation.id);
            }
            let army = generator.army(SideId::First);
            assert!(
                army.howitzer().is_some() && army.platoon(model::CombatArm::Missiles).is_some(),
                "{} {year}",
                nation.id
            );
            let rules = army.rules;
            assert!(
                rules.in_service(nation, year).any(|it| !it.companies.is_empty()),
                "{} {year}",
                nation.id
            );
        }
    }
}

#[test]
fn chosen_nations_meet_on_equal_points_with_the_tanks_of_their_year() {
    for (year, tanks) in [
        (1975, ["chieftain-mk5", "leopard1"]),
        (1985, ["chieftain", "leopard2"]),
        (1989, ["challenger", "leopard2a4"]),
    ] {
        let armies = Armies::new(Vec::new(), Some(["britain", "west-germany"]), year).unwrap();
        let scenario =
            BattleGenerator { size: 64, units: 120, armies, ..BattleGenerator::default() }.scenario();
        assert_eq!(SideId::BOTH.map(|side| units(&scenario, side)[0].id.as_str()), tanks);
        assert!((points(&scenario, SideId::First) / points(&scenario, SideId::Second) - 1.0).abs() < 0.07);
        assert_eq!(scenario.units().len(), 120);
    }
}

#[test]
fn an_attack_has_the_usual_nations_and_the_means_that_it_needs() {
    let mut with_radar = 0;
    for seed in 0..6 {
        let (scenario, attacker) = generated(Mission::Attack, seed);
        assert_eq!(SideId::BOTH.map(|side| units(&scenario, side)[0].id.as_str()), ["m1", "t72"]);
        let count = |side, has: fn(&UnitType) -> bool| {
            units(&scenario, side).into_iter().filter(|unit| has(unit)).count()
        };
        assert!(count(attacker, |unit| unit.plough) > 0 && count(attacker, |unit| unit.line_charges > 0) > 0);
        for side in SideId::BOTH {
            assert!(
                count(side, |unit| unit.supply > 0) > 0
                    && scenario.support.iter().any(|guns| guns.side == side)
            );
        }
        let infantry: usize = SideId::BOTH.map(|side| count(side, UnitType::on_foot)).iter().sum();
        assert!(infantry >= 20, "{infantry}");
        let allowance = scenario.allowances[attacker.enemy()];
        assert!(allowance.obstacles >= 75 && allowance.demolitions > 0, "{allowance:?}");
        with_radar += count(attacker, |unit| unit.role == Role::Radar).min(1);
    }
    assert!((1..6).contains(&with_radar));
}

#[test]
fn a_delay_has_lines_in_depth_that_score_by_the_minute() {
    for seed in 0..2 {
        let (scenario, attacker) = generated(Mission::Delay, seed);
        let lines = &scenario.setting.objectives;
        assert!(
            lines.len() == 3
                && lines.iter().all(|it| it.points_per_minute > 0 && it.held_by == Some(attacker.enemy()))
        );
        let depths: Vec<f32> =
            lines.iter().map(|it| it.at.centre().distance(start(&scenario, attacker)).0).collect();
        assert!(depths.windows(2).all(|pair| pair[1] > pair[0] + 300.0), "{depths:?}");
    }
}

#[test]
fn a_breakthrough_has_an_exit_behind_the_defence() {
    for seed in 0..2 {
        let (scenario, attacker) = generated(Mission::Breakthrough, seed);
        let (exit, line) = scenario.setting.objectives.split_last().unwrap();
        let depth = |cell: Cell| cell.centre().distance(start(&scenario, attacker)).0;
        assert!(
            exit.exit_for == Some(attacker) && line.iter().all(|it| depth(it.at) + 600.0 < depth(exit.at))
        );
    }
}

#[test]
fn a_crossing_has_the_river_between_the_sides_and_guarded_bridges_and_a_place_to_lay_one() {
    for seed in 0..8 {
        let (scenario, attacker) = generated(Mission::Crossing, seed);
        let mut cut = Map::clone(&scenario.setting.map);
        let crossings: Vec<Cell> = cut
            .cells()
            .filter(|cell| matches!(cut.terrain(*cell), Terrain::Bridge | Terrain::Ford))
            .collect();
        crossings.into_iter().for_each(|cell| cut.set_terrain(cell, Terrain::Water));
        let ground = NavMap::new(Arc::new(NavGrid::new(Arc::new(cut))));
        let goal = scenario.setting.objectives[0].at;
        for platoon in scenario.formations.iter().filter(|it| !it.units.is_empty()) {
            assert_eq!(
                ground.connected(platoon.at, goal, ON_FOOT),
                platoon.side != attacker,
                "{seed} {}",
                platoon.id
            );
        }
        assert!(scenario.setting.objectives.iter().all(|it| ground.connected(it.at, goal, ON_FOOT)));
        assert!(
            !scenario.demolitions.is_empty() && scenario.demolitions.iter().all(|it| it.side != attacker),
            "{seed}"
        );
        for side in SideId::BOTH {
            let zones = scenario.setting.zones.iter().filter(|zone| zone.side == side);
            let cells = zones.flat_map(|zone| zone.area.cells());
            let cells: Vec<Cell> = cells.filter(|cell| ground.passable(*cell, ON_FOOT)).collect();
            let beyond = cells.iter().filter(|cell| ground.connected(**cell, goal, ON_FOOT)).count();
            let share = beyond as f32 / cells.len() as f32;
            assert!(
                if side == attacker { beyond == 0 && !cells.is_empty() } else { share > 0.99 },
                "{seed} {share}"
            );
        }
        let layer = units(&scenario, attacker).into_iter().find(|unit| unit.span > 0).unwrap();
        let can_span = |gap| !Crossing::all(&ground, gap, layer.span, layer.mobility()).is_empty();
        assert!(ground.map().around(goal, 40).any(can_span), "{seed}");
    }
}

#[test]
fn a_crossing_on_a_map_with_no_river_is_an_attack_and_says_so() {
    let map = Some(Arc::new(Map::blank(64, 64)));
    let setting =
        BattleGenerator { units: 20, mission: Mission::Crossing, map, ..BattleGenerator::default() }
            .scenario()
            .setting;
    assert!(setting.name.starts_with("Attack") && setting.description.contains("no river"));
}

#[test]
fn a_battalion_can_be_bought() {
    let (rules, id) = (Rules::builtin(), "british-tank-battle-group");
    let purchases = [Some(Purchase { items: vec![Item::regulars(id)] }), None];
    let scenario = BattleGenerator { size: 64, purchases, ..BattleGenerator::default() }.scenario();
    assert_eq!(points(&scenario, SideId::First), rules.cost(rules.template(id).unwrap()) as f32);
}
