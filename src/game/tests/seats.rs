//! What a seat is given tells it nothing of the enemy.

use std::sync::Arc;

use model::plan::{Mission, MissionTask};
use model::{
    Battery, ForceId, FormationId, Order, Recipient, Refusal, Shell, SideId, SupportId, Viewer, Waypoint,
};
use sim::scene::Scene;
use terrain::Cell;

use crate::{Game, Seat};

/// The side has a platoon with squads aboard, and a battery. The enemy's are listed before, between and after them.
fn game(side: SideId, enemies: &str) -> Game {
    let ([own, other], [own_side, other_side]) = match side {
        SideId::First => (["b", "r"], ["blue", "red"]),
        SideId::Second => (["r", "b"], ["red", "blue"]),
    };
    let guns = |id: &str, side: &str| {
        format!("[[support]]; id = '{id}'; side = '{side}'; weapon = 'howitzer-155'; guns = 4; volleys = 9")
    };
    let mut scene = Scene::open(120, 30).raise(60.0, [58, 0], [62, 29]);
    for number in 0..enemies.len() as u16 {
        scene = scene.platoon(&format!("{other}{number}"), enemies, [110, 2 + number], "");
        scene =
            scene.with(&format!("[[objective]]; id = 's{number}'; at = [100, 5]; known_to = '{other_side}'"));
        scene = scene.with(&guns(&format!("guns{number}"), other_side));
        scene =
            scene.with(&format!("[[zone]]; side = '{other_side}'; from = [100, {number}]; to = [119, 29]"));
    }
    let scene = scene
        .platoon(&format!("{own}-a"), "m2 us-mech-squad", [5, 5], "mounted = true")
        .platoon(&format!("{other}-z"), enemies, [115, 25], "")
        .platoon(&format!("{own}-b"), "m106*2", [5, 20], "")
        .with(&format!("[[objective]]; id = 'own'; at = [20, 5]; known_to = '{own_side}'"))
        .with("[[objective]]; id = 'open'; at = [5, 20]")
        .with(&guns("own", own_side));
    let mut scenario = Arc::unwrap_or_clone(scene.scenario());
    Arc::make_mut(&mut scenario.setting).sides[side.enemy()].briefing = enemies.into();
    Game::new(Arc::new(scenario), 1, SideId::BOTH.map(Seat::person))
}

#[test]
fn a_seat_is_the_same_whatever_the_enemy_has() {
    for side in SideId::BOTH {
        let mut games = ["t72", "bmp2*3 t72*9"].map(|enemies| game(side, enemies));
        for game in &mut games {
            let waypoints = vec![Waypoint { to: Cell::new(20, 5), ..Waypoint::default() }];
            let (battery, at) = (Battery::OffMap(SupportId::new(side, 0)), Cell::new(40, 5));
            game.order(side, Order::Move { who: Recipient::Formation(FormationId::new(side, 0)), waypoints })
                .unwrap();
            game.order(side, Order::FireMission { battery, at, shell: Shell::Smoke, volleys: 1 }).unwrap();
            let third = Order::Halt { who: Recipient::Formation(FormationId::new(side, 2)) };
            assert_eq!(game.order(side, third), Err(Refusal::NotYours));
        }
        for _ in 0..150 {
            let [few, many] = games.each_ref().map(|game| game.view(Viewer::Side(side)));
            assert_eq!(few.situation, many.situation);
            assert_eq!((&few.setting.sides, &few.setting.zones), (&many.setting.sides, &many.setting.zones));
            games.iter_mut().for_each(Game::step);
        }
        assert!(games[0].view(Viewer::Side(side)).units[0].at.x > 19.0);
    }
}

#[test]
fn a_formation_keeps_its_mission_until_it_is_sent_elsewhere() {
    let side = SideId::Second;
    let (mut game, platoon) = (game(side, "t72"), FormationId::new(side, 0));
    let mission = Order::Mission(Mission::new(vec![platoon], MissionTask::Defend, Cell::new(20, 5)));
    let send = |x| Order::Move {
        who: Recipient::Formation(platoon),
        waypoints: vec![Waypoint { to: Cell::new(x, 5), ..Waypoint::default() }],
    };
    assert_eq!(game.request(side.enemy(), mission.clone()), Err(Refusal::NotYours));
    game.record();
    game.request(side, mission).unwrap();
    game.step();
    assert_eq!(game.view(Viewer::Side(side)).marches.len(), 1);
    game.stand_in(side);
    assert_eq!(game.request(side, send(9)), Err(Refusal::NotYours));
    game.appoint(side, None);
    let mut copy = super::reloaded(&game);
    (0..100).for_each(|_| [&mut game, &mut copy].into_iter().for_each(Game::step));
    assert_eq!(game.battle().hash(), copy.battle().hash());
    assert!(game.request(side, send(999)).is_err() && game.battle().has_mission(platoon));
    game.request(side, send(9)).unwrap();
    assert!(!game.battle().has_mission(platoon));
}
