//! Batteries that have been given a standing task.

use model::{Battery, Event, FireRole, ForceId, Order, SideId, SupportId, Viewer};
use sim::scene::{BLUE, RED, Scene};
use terrain::Cell;

use crate::{Game, Seat};

/// Where Blue's battery opens fire in a quarter of an hour with this role. Red's mortars fire, and its infantry is in sight.
fn targets(role: impl Fn(&Game) -> FireRole) -> Vec<Cell> {
    let scene = Scene::open(300, 60)
        .with("[[support]]; id = 'guns'; side = 'blue'; weapon = 'howitzer-155'; guns = 6; volleys = 30")
        .with("[[fire_plan]]; battery = 'r2'; at = [170, 5]; volleys = 30")
        .platoon("b1", "m1", [20, 30], "fire = 'hold'")
        .platoon("r1", "bmp2 bmp2 bmp2", [50, 30], "fire = 'hold'; spacing = 30")
        .platoon("r2", "2s1 2s1", [280, 30], "");
    let mut game = Game::new(scene.scenario(), 1, [Seat::person(BLUE), Seat::named("none", RED, 1).unwrap()]);
    let battery = Battery::OffMap(SupportId::new(SideId::First, 0));
    game.request(BLUE, Order::Assign { battery, role: role(&game) }).unwrap();
    let mut targets = Vec::new();
    for _ in 0..900 {
        game.step();
        let events = game.battle().events(Viewer::Side(BLUE)).iter();
        targets.extend(
            events.filter_map(|event| if let Event::Firing { at, .. } = event { Some(*at) } else { None }),
        );
    }
    targets
}

#[test]
fn a_battery_fires_unbidden_only_on_what_its_role_says() {
    assert_eq!(targets(|_| FireRole::General), []);
    let answered = targets(|_| FireRole::CounterBattery);
    assert!(!answered.is_empty() && answered.iter().all(|at| at.x > 260), "{answered:?}");
    let called = targets(|game| FireRole::AtCallOf(game.battle().id("b1")));
    assert!(called.iter().any(|at| at.x < 60), "{called:?}");
}
