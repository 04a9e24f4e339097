//! Troops that look after themselves.

use model::*;
use terrain::{Cell, Metres, Point, Terrain};

use super::watch::{brief, to};
use crate::Battle;
use crate::scene::{BLUE, Scene};

const MARK: Cell = Cell::new(40, 30);

fn reactions(events: &[Event]) -> Vec<Reaction> {
    events
        .iter()
        .filter_map(|event| if let Event::Reacted { reaction, .. } = event { Some(*reaction) } else { None })
        .collect()
}

fn shelled(units: &str, keys: &str) -> Scene {
    Scene::open(80, 60)
        .quiet("b", units, [MARK.x, MARK.y], keys)
        .with("[[support]]; id = 'guns'; side = 'red'; weapon = 'howitzer-122'; guns = 6; volleys = 20")
        .with("[[fire_plan]]; battery = 'guns'; at = [40, 30]; minute = 0.5; minutes = 3")
}

fn living(battle: &Battle, platoon: &str) -> Vec<UnitView> {
    battle.platoon(platoon).into_iter().filter(|unit| unit.status.is_alive() && !unit.immobilised).collect()
}

#[test]
fn a_halted_platoon_moves_out_from_under_shells_and_goes_back_when_they_stop() {
    for keys in ["mounted = true", "mounted = false"] {
        let mut battle = shelled("m113*3 rifle-squad*2", keys).exercise();
        let before = battle.platoon("b");
        let events = battle.play_with_reloads(160);
        assert_eq!(reactions(&events)[0], Reaction::LeftShells);
        let carriers = || living(&battle, "b").into_iter().filter(|unit| unit.id < before[3].id);
        assert!(
            carriers().count() > 0 && carriers().all(|unit| unit.at.distance(MARK.centre()) > Metres(250.0)),
            "{keys}: {}",
            brief(&battle.platoon("b"))
        );
        assert!(carriers().any(|unit| unit.activity == Activity::Sheltering));

        assert!(reactions(&battle.play_with_reloads(700)).contains(&Reaction::WentBack));
        for unit in living(&battle, "b").iter().filter(|unit| unit.morale > 0.6) {
            let was = before.iter().find(|was| was.id == unit.id).unwrap();
            assert!(unit.at.distance(was.at) < Metres(10.0) && unit.status == was.status, "{keys}: {unit:?}");
        }
    }
}

#[test]
fn those_who_are_dug_in_or_told_to_stay_sit_shells_out() {
    for keys in ["dug_in = true", "under_shells = 'stay'", "drills = 'stubborn'"] {
        let mut battle = shelled("m1*4", keys).exercise();
        assert_eq!(reactions(&battle.play(200, Viewer::Observer)), [], "{keys}");
        assert!(battle.stands_near("b", [MARK.x, MARK.y], 5.0));
    }
}

#[test]
fn a_march_that_waits_for_its_time_leaves_shells_and_still_sets_out() {
    let mut battle = shelled("m1*4", "orders = [{ to = [70, 10], arrive_minute = 8 }]").exercise();
    let events = battle.play_with_reloads(510);
    assert!(reactions(&events).contains(&Reaction::LeftShells));
    assert!(
        living(&battle, "b").iter().all(|unit| unit.at.distance(Cell::new(70, 10).centre()) < Metres(200.0))
    );
}

/// A road that runs out from behind a wood, across the front of a tank.
fn ambush(units: &str, keys: &str) -> Scene {
    Scene::open(120, 70)
        .paint(Terrain::Forest, [0, 34], [45, 37])
        .platoon(
            "b",
            units,
            [20, 30],
            &format!("shape = 'column'; fire = 'hold'; orders = [{{ to = [110, 30] }}]; {keys}"),
        )
        .platoon("r", "t72", [60, 62], "dug_in = true; facing = 0; armour_range = 1100")
}

fn lost(battle: &Battle) -> usize {
    battle.losses().iter().filter(|loss| loss.side == BLUE).count()
}

#[test]
fn those_behind_do_not_drive_into_the_spot_where_one_was_hit() {
    let losses = |keys| {
        ambush("m113*6", keys)
            .set("morale = false")
            .battles(12, 500)
            .map(|battle| lost(&battle))
            .sum::<usize>()
    };
    let (standard, stubborn) = (losses(""), losses("drills = 'stubborn'"));
    assert!(2 * standard < stubborn, "{standard} against {stubborn}");

    let mut battle = ambush("m113*6", "").set("morale = false").battle();
    let events = battle.play_with_reloads(500);
    assert!(matches!(reactions(&events)[0], Reaction::Flanked | Reaction::Outmatched));
    let says_what_next = |event: &Event| {
        matches!(event, Event::OrderFailed { .. } | Event::Reacted { reaction: Reaction::WentRound, .. })
    };
    assert!(events.iter().any(says_what_next));
}

#[test]
fn an_unarmed_vehicle_turns_to_the_firer_and_backs_away() {
    let scene = Scene::open(80, 30)
        .set("morale = false")
        .platoon("b", "truck", [20, 15], "facing = 0")
        .platoon("r", "t55", [75, 15], "armour_range = 2000; training = 'green'; ammunition = 5");
    let backed = scene.battles(10, 0).filter_map(|mut battle| {
        let is_told = reactions(&battle.play(90, Viewer::Observer)).contains(&Reaction::Outmatched);
        living(&battle, "b").first().map(|truck| is_told && truck.at.x < 19.0)
    });
    let backed = Vec::from_iter(backed);
    assert!(!backed.is_empty() && backed.iter().all(|it| *it), "{backed:?}");
}

#[test]
fn a_column_keeps_its_distance_in_a_marsh() {
    let mut battle = Scene::open(90, 20)
        .paint(Terrain::Marsh, [40, 0], [48, 19])
        .quiet("b", "m1*4", [10, 10], "shape = 'column'")
        .exercise();
    battle.send("b", vec![to(80, 10)]);
    let closest = battle.march_out(900).closest();
    assert!(closest > 28.0, "{closest} m");
}

fn mechanised(carrier: &str, keys: &str) -> Battle {
    Scene::open(170, 30).quiet("b", &format!("{carrier}*3 rifle-squad*3"), [10, 15], keys).exercise()
}

#[test]
fn squads_mount_for_a_long_move_unless_they_are_told_to_walk() {
    let minutes = |waypoints: Vec<Waypoint>| {
        let mut battle = mechanised("m113", "mounted = false");
        battle.send("b", waypoints);
        let watch = battle.march_out(4000);
        (watch.seconds() / 60, reactions(&watch.events))
    };
    assert!(matches!(minutes(vec![to(150, 15)]), (..10, said) if said == [Reaction::Mounted]));
    assert!(matches!(minutes(vec![Waypoint { walk: true, ..to(150, 15) }]), (35.., said) if said.is_empty()));
    assert_eq!(minutes(vec![to(22, 15)]).1, []);
    assert!(minutes(vec![Waypoint { task: Task::Dismount, ..to(12, 15) }, to(80, 15)]).0 > 15);
}

#[test]
fn a_squad_that_has_no_seat_follows_and_holds_nobody_up() {
    let mut battle =
        mechanised("m113", "mounted = false; condition = [{ unit = 1, damage = 'immobilised' }]");
    battle.send("b", vec![to(80, 15)]);
    battle.play_until(400, |event| matches!(event, Event::Arrived { .. }));
    assert_eq!(battle.platoon("b").iter().filter(|unit| unit.activity == Activity::CatchingUp).count(), 1);
    battle.play_with_reloads(1800);
    assert!(living(&battle, "b").iter().all(|unit| unit.at.x > 70.0));
}

#[test]
fn a_straggler_does_not_hold_up_a_company() {
    let seconds = |straggler: [u16; 2]| {
        let company = Scene::open(220, 40).with("[[formation]]; id = 'c'; side = 'blue'");
        let company = company.quiet("b1", "m1*4", [100, 15], "parent = 'c'").quiet(
            "b2",
            "m1*4",
            [100, 25],
            "parent = 'c'",
        );
        let mut battle = company.quiet("b3", "m1", straggler, "parent = 'c'").exercise();
        battle.send("c", vec![to(200, 20)]);
        battle.play_until(900, |event| matches!(event, Event::Arrived { .. }));
        let arrived = battle.tick().0;
        battle.play(600, Viewer::Observer);
        assert!(battle.stands_near("b3", [200, 20], 20.0));
        arrived
    };
    assert!(seconds([5, 20]) < seconds([96, 20]) + 40);
}

#[test]
fn carriers_stay_back_from_an_assault_and_come_up_after_it() {
    let goal = Cell::new(100, 15).centre();
    for (carrier, activity) in [("truck", Activity::InCover), ("m2", Activity::Supporting)] {
        let scene = Scene::open(130, 30).paint(Terrain::Forest, [86, 8], [88, 12]);
        let mut battle =
            scene.quiet("b", &format!("{carrier}*3 us-mech-squad*3"), [40, 15], "mounted = true").exercise();
        battle.send("b", vec![Waypoint { task: Task::Assault, ..to(100, 15) }]);
        battle.play_until(600, |event| {
            matches!(event, Event::Reacted { reaction: Reaction::CarriersStayBack, .. })
        });
        battle.play_with_reloads(100);
        let view = battle.view(Viewer::Observer);
        for unit in &battle.platoon("b")[..3] {
            let has_view =
                march::has_view(&view.setting, &view.setting.rules[unit.kind], unit.at.cell(), goal.cell());
            assert!(unit.activity == activity && unit.at.distance(goal) > Metres(180.0), "{unit:?}");
            assert_eq!(has_view, activity == Activity::Supporting, "{unit:?}");
        }
        battle.play_with_reloads(400);
        assert!(battle.stands_near("b", [100, 15], 7.0));
    }
}

#[test]
fn a_mine_counts_as_a_loss_for_withdrawing() {
    let scene = Scene::open(50, 9)
        .quiet("b", "m113*2", [26, 4], "withdraw_at = 50; orders = [{ to = [45, 4] }]")
        .with("[[obstacle]]; kind = 'mines'; side = 'red'; from = [32, 2]; to = [33, 6]")
        .quiet("r", "truck", [49, 0], "");
    let bled = Vec::from_iter(scene.battles(12, 240).filter(|battle| lost(battle) == 1));
    assert!(!bled.is_empty());
    for battle in bled {
        let left: Point = living(&battle, "b")[0].at;
        assert!(left.x < 30.0, "{left:?}");
    }
}

#[test]
fn a_preset_sets_the_drills_and_leaves_the_rest() {
    let mut battle = mechanised("m113", "drills = 'cautious'; withdraw_at = 50; shape = 'line'");
    let procedures =
        |battle: &Battle| battle.situation(Viewer::Side(BLUE)).formation(battle.id("b")).unwrap().procedures;
    assert_eq!(
        (
            procedures(&battle).withdraw_at,
            procedures(&battle).relocate_after,
            Drills::of(procedures(&battle))
        ),
        (Some(50), Some(2), None)
    );
    battle.order(BLUE, Order::Drills { formation: battle.id("b"), drills: Drills::Evasive }).unwrap();
    assert_eq!(
        (Drills::of(procedures(&battle)), procedures(&battle).shape),
        (Some(Drills::Evasive), Shape::Line)
    );
}

#[test]
fn a_platoon_that_leaves_shells_keeps_to_its_bank() {
    let scene = shelled("bmp2*3", "").paint(Terrain::Water, [43, 0], [43, 59]).paint(
        Terrain::Water,
        [36, 0],
        [36, 59],
    );
    for battle in scene.battles(4, 200) {
        assert!(
            living(&battle, "b").iter().all(|unit| (37.0..43.0).contains(&unit.at.x)),
            "{}",
            brief(&battle.platoon("b"))
        );
    }
}

#[test]
fn nobody_runs_from_shells_into_an_exit() {
    for at in [[26, 30], [54, 30], [40, 16], [40, 44], [30, 24], [48, 38]] {
        let scene = shelled("m1*3", "").with(&format!(
            "[[objective]]; id = 'out'; at = {at:?}; radius = 240; kind = 'exit'; side = 'blue'"
        ));
        assert!(
            scene
                .battles(2, 600)
                .all(|battle| battle.platoon("b").iter().all(|unit| unit.status != Status::Exited))
        );
    }
}

#[test]
fn a_firing_party_that_leaves_shells_stays_within_reach_of_its_bridge() {
    let scene = shelled("m1*3", "")
        .paint(Terrain::Water, [56, 0], [56, 59])
        .paint(Terrain::Bridge, [56, 30], [56, 30])
        .with("[[demolition]]; side = 'blue'; at = [56, 30]; party = 'b'");
    for battle in scene.battles(4, 200) {
        assert!(
            living(&battle, "b")
                .iter()
                .all(|unit| unit.at.distance(Cell::new(56, 30).centre()) <= Metres(600.0))
        );
    }
}

#[test]
fn carriers_fetch_squads_that_shells_have_driven_off() {
    let orders = "orders = [{ to = [40, 30], task = 'pick-up', wait_until_minute = 3 }, { to = [5, 5], task = 'dismount' }]";
    let scene = Scene::open(80, 60)
        .set("morale = false")
        .quiet("b", "rifle-squad", [MARK.x, MARK.y], "")
        .quiet("b2", "m113", [5, 30], orders)
        .with("[[support]]; id = 'guns'; side = 'red'; weapon = 'mortar-81'; guns = 1; volleys = 20")
        .with("[[fire_plan]]; battery = 'guns'; at = [41, 30]; minute = 0.5; minutes = 4");
    let mut battle = scene.exercise();
    assert!(reactions(&battle.play_with_reloads(900)).contains(&Reaction::LeftShells));
    assert!(battle.stands_near("b", [5, 5], 3.0), "{}", brief(&battle.platoon("b")));
}

#[test]
fn a_march_that_is_stopped_leaves_nobody_standing_in_the_firers_sight() {
    for mut battle in ambush("m113*4", "").set("morale = false").battles(4, 0) {
        battle.play_until(500, |event| matches!(event, Event::Reacted { .. }));
        battle.play(3, Viewer::Observer);
        let (view, tank) = (battle.view(Viewer::Observer), battle.platoon("r")[0].at.cell());
        for unit in living(&battle, "b") {
            let is_seen = view.setting.sight().clear(
                tank,
                odds::ENEMY_EYE,
                unit.at.cell(),
                view.setting.rules[unit.kind].height,
            );
            assert!(!is_seen || unit.activity == Activity::Withdrawing, "{unit:?}");
        }
    }
}

#[test]
fn a_straggler_that_is_cut_off_is_reported() {
    let company = Scene::open(220, 40)
        .paint(Terrain::Water, [30, 0], [31, 39])
        .with("[[formation]]; id = 'c'; side = 'blue'");
    let company =
        company.quiet("b1", "m1*4", [100, 15], "parent = 'c'").quiet("b2", "m1*4", [100, 25], "parent = 'c'");
    let mut battle = company.quiet("b3", "m1", [5, 20], "parent = 'c'").exercise();
    battle.send("c", vec![to(150, 20)]);
    let events = battle.play_with_reloads(600);
    assert!(
        events
            .iter()
            .any(|event| matches!(event, Event::NoRoute { formation, .. } if *formation == battle.id("b3")))
    );
}

#[test]
fn a_leg_that_waits_for_a_breach_is_kept_until_it_is_due() {
    let mut battle = Scene::open(70, 9)
        .with("[[obstacle]]; kind = 'mines'; side = 'red'; from = [32, 0]; to = [32, 8]; known = true")
        .quiet("b1", "m113 engineer-squad", [20, 4], "orders = [{ to = [40, 4], task = 'breach' }]")
        .quiet("b2", "m1*2", [5, 4], "orders = [{ to = [60, 4], wait_until_minute = 12 }]")
        .exercise();
    battle.play_with_reloads(1100);
    assert!(battle.stands_near("b2", [60, 4], 4.0));
}
