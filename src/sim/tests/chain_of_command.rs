//! Attaching platoons, recalling orders, and what a side draws.

use model::plan::{Mission, MissionTask};
use model::*;
use nav::PathMode;
use terrain::Cell;

use crate::Battle;
use crate::scene::{BLUE, RED, Scene};

fn companies() -> Battle {
    let scene = Scene::open(160, 60).set("command_delay = true").platoon("r", "truck", [159, 59], "");
    let scene =
        scene.with("[[formation]]; id = 'ba'; side = 'blue'").with("[[formation]]; id = 'bb'; side = 'blue'");
    let platoons = [("ba1", 10, "ba"), ("ba2", 20, "ba"), ("bb1", 40, "bb")];
    let add = |scene: Scene, (id, y, parent): (&str, u16, &str)| {
        scene.platoon(id, "m1", [10, y], &format!("parent = '{parent}'"))
    };
    platoons.into_iter().fold(scene, add).battle()
}

fn east(y: u16) -> Vec<Waypoint> {
    vec![Waypoint::new(Cell::new(60, y), PathMode::Quickest, Task::Move)]
}

#[test]
fn an_attached_platoon_takes_its_new_companys_orders_and_mission_also_after_a_load() {
    let mut battle = companies();
    let [a, b, a1, a2] = ["ba", "bb", "ba1", "ba2"].map(|id| battle.id(id));
    battle
        .order(BLUE, Order::Mission(Mission::new(vec![b], MissionTask::Defend, Cell::new(60, 40))))
        .unwrap();
    battle.order(BLUE, Order::Attach { formation: a2, parent: b }).unwrap();
    let mut battle = battle.reloaded();
    let view = battle.view(Viewer::Side(BLUE));
    assert_eq!(view.formation(a2).map(|it| (it.parent, it.mission.is_some())), Some((Some(b), true)));
    battle.send("bb", east(40));
    battle.play_with_reloads(300);
    assert_eq!(["ba1", "ba2", "bb1"].map(|id| battle.platoon(id)[0].at.x > 50.0), [false, true, true]);

    assert_eq!(battle.order(BLUE, Order::Attach { formation: a1, parent: b }), Err(Refusal::LastPlatoon));
    assert_eq!(battle.order(BLUE, Order::Attach { formation: a, parent: b }), Err(Refusal::CannotAttach));
    assert_eq!(battle.order(BLUE, Order::Attach { formation: a2, parent: a1 }), Err(Refusal::CannotAttach));
    assert_eq!(battle.order(RED, Order::Attach { formation: a2, parent: a }), Err(Refusal::NotYours));
}

#[test]
fn a_recalled_order_leaves_the_march_under_way_and_one_that_has_arrived_stands() {
    let mut battle = companies();
    let who = Recipient::Formation(battle.id("ba1"));
    battle.send("ba1", east(10));
    battle.play(30, Viewer::Observer);
    assert_eq!(battle.order(BLUE, Order::Recall { who: who.clone() }), Err(Refusal::AlreadyReceived));
    battle.send("ba1", east(50));
    battle.step();
    battle.order(BLUE, Order::Recall { who }).unwrap();
    battle.play(300, Viewer::Observer);
    assert_eq!(battle.platoon("ba1")[0].at.cell(), Cell::new(60, 10));
}

#[test]
fn drawings_are_a_sides_own_and_are_saved() {
    let scene =
        Scene::open(40, 40).side(BLUE, "drawings = [{ kind = 'note', points = [[3, 4]], text = 'Ford?' }]");
    let mut battle = scene.platoon("b", "truck", [1, 1], "").platoon("r", "truck", [39, 39], "").battle();
    let line = Drawing {
        kind: DrawingKind::PhaseLine,
        points: vec![Cell::new(9, 0), Cell::new(9, 39)],
        text: "Élan".into(),
    };
    battle.order(BLUE, Order::Draw(line.clone())).unwrap();
    let mut battle = battle.reloaded();
    let texts = |battle: &Battle, side| {
        Vec::from_iter(battle.situation(Viewer::Side(side)).drawings.iter().map(|it| it.text.clone()))
    };
    assert_eq!([BLUE, RED].map(|side| texts(&battle, side)), [vec!["Ford?", "Élan"], vec![]]);
    assert!(battle.setting(Viewer::Side(RED)).sides[BLUE].drawings.is_empty());

    assert_eq!(battle.order(RED, Order::Erase(line.clone())), Err(Refusal::NotDrawn));
    let flat = Drawing { kind: DrawingKind::Area, ..line.clone() };
    assert_eq!(battle.order(BLUE, Order::Draw(flat)), Err(Refusal::BadDrawing));
    battle.order(BLUE, Order::Erase(line)).unwrap();
    assert_eq!(texts(&battle, BLUE), ["Ford?"]);
}
