//! Small maps that each have one right answer, for a subordinate with a mission.

use model::plan::{self, Duty, MissionTask, Progress, Tasking};
use model::{Battery, Event, Status, UnitView, odds::ENEMY_EYE};
use terrain::{Cell, Metres, Point};

use super::*;

const GOAL: Cell = Cell::new(150, 60);
const TOLD: &str = "[[intelligence]]; side = 'blue'; formation = 'r'";

/// Blue's company `c` is in the west. Red has an objective in the east, and a truck in a far wood that keeps it in the
/// battle.
fn ground() -> Scene {
    Scene::open(200, 120)
        .side(BLUE, "break_at = 100")
        .side(RED, "break_at = 100")
        .with("[[formation]]; id = 'c'; side = 'blue'")
        .paint(Terrain::Forest, [190, 0], [199, 9])
        .platoon("r0", "truck", [198, 1], "")
}

fn company(scene: Scene) -> Scene {
    let scene =
        scene.platoon("c1", "m1*4", [20, 52], "parent = 'c'").platoon("c2", "m1*4", [20, 60], "parent = 'c'");
    scene.platoon("c3", "m2*3 us-mech-squad*3", [20, 68], "parent = 'c'; mounted = true")
}

fn held(defenders: &str) -> Scene {
    let scene = ground().with("[[objective]]; id = 'o'; name = 'The farm'; at = [150, 60]; held_by = 'red'");
    scene.platoon("r", defenders, [150, 60], "dug_in = true; facing = 270").with(TOLD)
}

/// A battle in which `c` has a mission, with all that its subordinate has ordered and its side has learnt.
struct Puzzle {
    battle: Battle,
    assistant: Assistant,
    orders: Vec<(Tick, Order)>,
    events: Vec<Event>,
}

impl Puzzle {
    fn new(
        scene: &Scene,
        task: MissionTask,
        at: Cell,
        change: impl FnOnce(&Battle, &mut plan::Mission),
    ) -> Puzzle {
        let mut battle = scene.battle();
        let mut mission = plan::Mission::new(vec![battle.id("c")], task, at);
        change(&battle, &mut mission);
        battle.order(BLUE, Order::Mission(mission)).unwrap();
        let mut puzzle =
            Puzzle { battle, assistant: Assistant::new(BLUE), orders: Vec::new(), events: Vec::new() };
        puzzle.play(1);
        puzzle
    }

    fn attack(scene: &Scene) -> Puzzle {
        Puzzle::new(scene, MissionTask::Attack, GOAL, |_, _| {})
    }

    fn play(&mut self, seconds: u32) -> &mut Puzzle {
        for _ in 0..seconds {
            let tick = self.battle.tick();
            if self.battle.outcome().is_none() && self.assistant.wants_turn(tick) {
                for order in self.assistant.think(&self.battle.view(Viewer::Side(BLUE))) {
                    assert_eq!(self.battle.order(BLUE, order.clone()), Ok(()), "{order:?}");
                    self.orders.push((tick, order));
                }
            }
            self.events.extend(self.battle.play(1, Viewer::Side(BLUE)));
        }
        self
    }

    fn posts(&self, duty: Duty) -> Vec<&Tasking> {
        let posts =
            Vec::from_iter(self.assistant.plan().unwrap().taskings.iter().filter(|it| it.duty == duty));
        assert!(!posts.is_empty(), "{:?}", self.assistant.plan());
        posts
    }

    fn is_seen(&self, from: Cell, at: Point) -> bool {
        self.battle.scenario().setting.sight().clear(from, ENEMY_EYE, at.cell(), ENEMY_EYE)
    }

    fn reports(&self) -> Vec<Progress> {
        let said =
            |event: &Event| if let Event::Reported { progress, .. } = event { Some(*progress) } else { None };
        self.events.iter().filter_map(said).collect()
    }

    fn living(&self, platoon: &str) -> Vec<UnitView> {
        self.battle.platoon(platoon).into_iter().filter(|unit| unit.status == Status::Active).collect()
    }

    fn has_taken_it(&self) -> bool {
        holders(&self.battle) == [Some(BLUE)]
    }
}

#[test]
fn it_forms_up_in_the_hidden_draw() {
    for (wood, rows) in [([[20, 40], [130, 42]], 0.0..40.0), ([[20, 78], [130, 80]], 80.0..120.0)] {
        let puzzle = Puzzle::attack(&company(held("t72*3").paint(Terrain::Forest, wood[0], wood[1])));
        for post in puzzle.posts(Duty::Assemble) {
            assert!(rows.contains(&post.to.y) && !puzzle.is_seen(GOAL, post.to), "{post:?}");
        }
    }
}

#[test]
fn it_forms_up_behind_the_last_ridge() {
    let puzzle = Puzzle::attack(&company(held("t72*3").raise(20.0, [60, 0], [61, 119]).raise(
        20.0,
        [120, 0],
        [121, 119],
    )));
    assert!(puzzle.posts(Duty::Assemble).iter().all(|post| (100.0..120.0).contains(&post.to.x)));
}

#[test]
fn it_crosses_by_the_ford_that_is_out_of_view() {
    let scene =
        held("t72*3").paint(Terrain::Water, [90, 0], [91, 119]).paint(Terrain::Ford, [90, 58], [91, 62]);
    let scene = scene.paint(Terrain::Ford, [90, 88], [91, 92]).paint(Terrain::Forest, [30, 76], [135, 78]);
    let scene =
        scene.platoon("c1", "m1*4", [20, 84], "parent = 'c'").platoon("c2", "m1*4", [20, 70], "parent = 'c'");
    let mut puzzle = Puzzle::attack(&scene);
    let mut has_crossed = false;
    for _ in 0..300 {
        let mut tanks = puzzle.play(3).living("c1").into_iter().chain(puzzle.living("c2"));
        assert!(tanks.all(|tank| !(89.0..93.0).contains(&tank.at.x) || tank.at.y > 80.0));
        has_crossed |= puzzle.living("c1").iter().any(|tank| tank.at.x > 95.0);
    }
    assert!(has_crossed);
}

#[test]
fn missiles_support_from_the_hill_that_sees_the_place() {
    let scene = held("t72*3").raise(12.0, [110, 0], [111, 119]).raise(45.0, [70, 72], [76, 78]);
    let puzzle = Puzzle::attack(&company(scene).platoon("c4", "m901*2", [20, 76], "parent = 'c'"));
    assert!(puzzle.posts(Duty::SupportByFire).iter().all(|post| puzzle.is_seen(GOAL, post.to)));
}

#[test]
fn each_platoon_has_its_own_objective_and_no_lanes_cross() {
    let puzzle = Puzzle::attack(&company(held("t72*3").raise(20.0, [120, 0], [121, 119])));
    let mut lanes =
        Vec::from_iter(puzzle.posts(Duty::Assemble).iter().map(|post| (post.to.y, post.then.unwrap().y)));
    lanes.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert!(lanes.len() > 1 && lanes.windows(2).all(|pair| pair[0].1 + 2.0 < pair[1].1), "{lanes:?}");
}

#[test]
fn it_reports_when_it_is_ready_and_when_it_has_taken_the_place() {
    let mut puzzle = Puzzle::attack(&company(held("btr70").raise(20.0, [120, 0], [121, 119])));
    assert!(puzzle.play(1500).has_taken_it());
    assert_eq!(puzzle.reports(), [Progress::Ready, Progress::Done]);
    assert_eq!(puzzle.assistant.plan().unwrap().intent, "c to hold the farm.");
}

#[test]
fn it_keeps_its_h_hour() {
    let scene = company(held("btr70").raise(20.0, [120, 0], [121, 119]));
    let mut puzzle = Puzzle::new(&scene, MissionTask::Attack, GOAL, |_, it| it.time = Some(Tick(1200)));
    assert_eq!(puzzle.assistant.plan().unwrap().start_lines[0].time, Tick(1200));
    assert!(puzzle.play(1190).living("c3").iter().all(|unit| unit.at.x < 120.0));
    assert!(puzzle.play(500).has_taken_it());
}

#[test]
fn it_goes_by_its_axis() {
    let via = Cell::new(70, 105);
    let mut puzzle =
        Puzzle::new(&company(held("btr70")), MissionTask::Attack, GOAL, |_, it| it.via = vec![via]);
    assert!((0..400).any(|_| puzzle.play(3).living("c3")[0].at.distance(via.centre()) < Metres(250.0)));
}

#[test]
fn it_uses_the_start_line_and_the_support_position_that_it_is_given() {
    let (line, support) = (Cell::new(140, 100), Cell::new(100, 30));
    let given =
        |_: &Battle, it: &mut plan::Mission| (it.start_line, it.support) = (Some(line), vec![support]);
    let puzzle = Puzzle::new(&company(held("btr70")), MissionTask::Attack, GOAL, given);
    assert!(puzzle.posts(Duty::Assemble).iter().all(|post| post.to.distance(line.centre()) < Metres(400.0)));
    assert!(
        matches!(puzzle.posts(Duty::SupportByFire)[..], [post] if post.to.distance(support.centre()) < Metres(300.0))
    );
}

#[test]
fn the_headquarters_and_the_mortars_keep_out_of_the_assault_and_the_mortars_fire() {
    let scene = company(held("rifle-squad*2").raise(20.0, [120, 0], [121, 119]));
    let scene = scene.platoon("c4", "m577", [15, 56], "parent = 'c'").platoon(
        "c5",
        "m106*2",
        [15, 64],
        "parent = 'c'",
    );
    let mut puzzle = Puzzle::attack(&scene);
    for _ in 0..150 {
        let mut rear = puzzle.play(10).living("c4").into_iter().chain(puzzle.living("c5"));
        assert!(rear.all(|unit| unit.at.distance(GOAL.centre()) > Metres(800.0)));
    }
    assert!(puzzle.events.iter().any(|event| matches!(event, Event::Firing { .. })));
}

#[test]
fn it_fires_the_guns_that_it_is_lent_and_no_others() {
    let guns = |scene: Scene, id| {
        scene.with(&format!(
            "[[support]]; id = '{id}'; side = 'blue'; weapon = 'howitzer-155'; guns = 6; volleys = 30"
        ))
    };
    let scene = ["lent", "kept"].into_iter().fold(company(held("rifle-squad*2")), guns);
    let lent = Battery::OffMap(model::SupportId(0));
    let mut puzzle = Puzzle::new(&scene, MissionTask::Attack, GOAL, |_, it| it.batteries = vec![lent]);
    let fired = |event: &Event| if let Event::Firing { battery, .. } = event { Some(*battery) } else { None };
    let fired = Vec::from_iter(puzzle.play(1200).events.iter().filter_map(fired));
    assert!(!fired.is_empty() && fired.iter().all(|battery| *battery == lent));
}

#[test]
fn infantry_clears_a_town_on_foot_and_tanks_stay_at_its_edge() {
    let scene = held("pkm-team").paint(Terrain::Building, [140, 50], [160, 70]);
    let mut puzzle = Puzzle::attack(&company(scene));
    assert!(puzzle.play(2400).has_taken_it());
    assert!(has_task(&puzzle.orders, Task::Assault));
    assert!(puzzle.living("c1").iter().all(|tank| tank.at.distance(GOAL.centre()) > Metres(250.0)));
}

#[test]
fn it_goes_round_a_short_minefield_and_breaches_a_long_one() {
    for (end, breaches) in [(64, false), (119, true)] {
        let mines = format!(
            "[[obstacle]]; kind = 'mines'; side = 'red'; from = [130, {}]; to = [130, {end}]; known = true",
            119 - end
        );
        let mut puzzle = Puzzle::attack(&company(held("btr70").with(&mines)));
        assert!(puzzle.play(3000).has_taken_it());
        assert_eq!(has_task(&puzzle.orders, Task::Breach), breaches);
    }
}

#[test]
fn it_gives_up_at_the_losses_that_it_was_to_accept() {
    let mut puzzle =
        Puzzle::new(&company(held("t80*12")), MissionTask::Attack, GOAL, |_, it| it.losses = Some(20));
    assert!(!puzzle.play(2400).has_taken_it());
    assert_eq!(puzzle.reports().last(), Some(&Progress::GivenUp));
    assert!(["c1", "c2", "c3"].map(|id| puzzle.living(id).len()).iter().sum::<usize>() >= 4);
}

#[test]
fn a_platoon_that_is_taken_back_gets_no_more_orders() {
    let mut puzzle = Puzzle::attack(&company(held("btr70")));
    let formation = puzzle.battle.id("c2");
    puzzle.battle.order(BLUE, Order::TakeBack { formation }).unwrap();
    puzzle.orders.clear();
    assert!(puzzle.play(1500).has_taken_it());
    assert!(puzzle.orders.iter().all(|(_, order)| moved(order) != Some(formation)));
}

#[test]
fn a_defence_stands_where_it_sees_the_way_in() {
    let scene = company(ground().paint(Terrain::Forest, [68, 40], [70, 58]));
    let puzzle = Puzzle::new(&scene, MissionTask::Defend, Cell::new(60, 56), |_, _| {});
    let is_inside = |post: &&Tasking| post.to.distance(Cell::new(60, 56).centre()) < Metres(250.0);
    let (garrison, guns): (Vec<_>, Vec<_>) = puzzle.posts(Duty::Defend).into_iter().partition(is_inside);
    assert_eq!((garrison.len(), guns.len()), (1, 2));
    assert!(guns.iter().all(|post| puzzle.is_seen(Cell::new(100, 60), post.to)), "{guns:?}");
}

#[test]
fn a_defence_digs_in_and_says_that_it_is_ready() {
    let mut puzzle = Puzzle::new(&company(ground()), MissionTask::Defend, Cell::new(40, 60), |_, _| {});
    assert!(puzzle.play(1000).living("c1").iter().all(|tank| tank.activity == model::Activity::Defending));
    assert_eq!(puzzle.reports(), [Progress::Ready]);
}

#[test]
fn a_screen_spreads_across_the_front_and_gives_way() {
    let scene = ground().platoon("c1", "m3*2", [40, 50], "parent = 'c'").platoon(
        "c2",
        "m3*2",
        [40, 70],
        "parent = 'c'",
    );
    let enemy = "fire = 'hold'; drills = 'stubborn'; orders = [{ to = [60, 50], wait_until_minute = 8 }]";
    let mut puzzle = Puzzle::new(
        &scene.platoon("r", "t80*6", [190, 50], enemy),
        MissionTask::Screen,
        Cell::new(80, 60),
        |_, _| {},
    );
    assert!(matches!(puzzle.posts(Duty::Scout)[..], [a, b] if (a.to.y - b.to.y).abs() > 8.0));
    let stood = puzzle.play(450).living("c1")[0].at;
    assert!(puzzle.play(700).living("c1")[0].at.x < stood.x - 15.0);
}

#[test]
fn a_delay_falls_back_by_turns_and_is_not_overrun() {
    let scene = ground().platoon("c1", "m1*2", [130, 55], "parent = 'c'; facing = 90").platoon(
        "c2",
        "m1*2",
        [130, 65],
        "parent = 'c'; facing = 90",
    );
    let enemy = "fire = 'hold'; drills = 'stubborn'; orders = [{ to = [95, 60], wait_until_minute = 6 }]";
    let scene = scene.platoon("r", "t80*30", [195, 60], enemy);
    let mut puzzle = Puzzle::new(&scene, MissionTask::Delay, Cell::new(20, 60), |_, it| {
        it.via = vec![Cell::new(130, 60), Cell::new(80, 60)]
    });
    let x = |puzzle: &Puzzle, id| puzzle.living(id)[0].at.x;
    puzzle.play(340);
    assert!(x(&puzzle, "c1") > 110.0 && x(&puzzle, "c2") < 100.0);
    puzzle.play(900);
    assert!(x(&puzzle, "c1") < 50.0);
}

#[test]
fn a_support_sees_its_target_and_does_not_close() {
    let scene = company(held("rifle-squad").paint(Terrain::Forest, [120, 50], [122, 70]));
    let puzzle = Puzzle::new(&scene, MissionTask::Support, GOAL, |_, _| {});
    for post in puzzle.posts(Duty::Overwatch) {
        assert!(puzzle.is_seen(GOAL, post.to) && post.to.distance(GOAL.centre()) > Metres(500.0), "{post:?}");
    }
}

#[test]
fn the_plan_that_is_proposed_is_the_one_that_is_begun() {
    let scene = company(held("t72*3").raise(20.0, [120, 0], [121, 119]));
    let battle = scene.battle();
    let mission = plan::Mission::new(vec![battle.id("c")], MissionTask::Attack, GOAL);
    let proposed = Assistant::propose(&battle.view(Viewer::Side(BLUE)), BLUE, &mission);
    assert_eq!(Puzzle::attack(&scene).assistant.plan(), Some(&proposed));
}

#[test]
fn an_attack_is_not_done_while_anyone_hides_in_the_place() {
    let scene = ground().with("[[objective]]; id = 'o'; at = [150, 60]; held_by = 'red'");
    let scene = scene.paint(Terrain::Building, [147, 56], [153, 64]);
    let mut puzzle = Puzzle::attack(&company(scene.platoon("r", "rifle-squad", [151, 60], "dug_in = true")));
    while !puzzle.reports().contains(&Progress::Done) && puzzle.battle.outcome().is_none() {
        puzzle.play(15);
    }
    assert!(puzzle.reports().contains(&Progress::Done));
    let is_driven_out = |squad: &UnitView| {
        squad.activity == model::Activity::Routing || squad.at.distance(GOAL.centre()) > Metres(300.0)
    };
    assert!(puzzle.living("r").iter().all(is_driven_out));
}

fn beyond_a_river() -> Scene {
    held("btr70").paint(Terrain::Water, [80, 0], [81, 119]).platoon("c1", "m1*4", [20, 60], "parent = 'c'")
}

#[test]
fn those_who_cannot_get_there_give_up_and_never_say_that_they_are_ready() {
    for task in [MissionTask::Attack, MissionTask::Defend] {
        let mut puzzle = Puzzle::new(&beyond_a_river(), task, GOAL, |_, _| {});
        let reports = puzzle.play(1200).reports();
        assert!(
            !reports.contains(&Progress::Ready) && reports.last() == Some(&Progress::GivenUp),
            "{task:?} {reports:?}"
        );
    }
}

#[test]
fn a_bridge_is_laid_for_those_who_cannot_swim() {
    let mut puzzle = Puzzle::attack(&beyond_a_river().platoon("c2", "avlb", [15, 60], "parent = 'c'"));
    assert!(puzzle.play(2400).has_taken_it());
}

#[test]
fn it_does_not_wait_for_a_bridge_that_others_are_laying() {
    let scene = company(held("btr70").raise(20.0, [120, 0], [121, 119]));
    let mut puzzle = Puzzle::attack(&scene.paint(Terrain::Water, [5, 100], [6, 119]).platoon(
        "layer",
        "avlb",
        [10, 110],
        "",
    ));
    let lay = model::Waypoint {
        to: Cell::new(5, 110),
        task: Task::LayBridge,
        wait: Some(model::Wait::Signal(1)),
        ..Default::default()
    };
    let who = Recipient::Formation(puzzle.battle.id("layer"));
    puzzle.battle.order(BLUE, Order::Move { who, waypoints: vec![lay] }).unwrap();
    assert!(puzzle.play(1500).has_taken_it());
}

#[test]
fn guns_with_nobody_to_fight_for_them_do_not_assault() {
    let mut puzzle = Puzzle::attack(&held("btr70").platoon("c1", "m106*2", [20, 60], "parent = 'c'"));
    assert_eq!(puzzle.play(600).reports(), [Progress::GivenUp]);
    assert!(puzzle.living("c1")[0].at.x < 30.0);
}

#[test]
fn a_delay_sends_its_guns_back_first() {
    let scene = company(ground()).platoon("c4", "m106*2", [40, 60], "parent = 'c'");
    let mut puzzle = Puzzle::new(&scene, MissionTask::Delay, Cell::new(120, 60), |_, it| {
        it.via = vec![Cell::new(20, 60), Cell::new(70, 60)]
    });
    assert!(puzzle.play(900).living("c4")[0].at.x > 75.0);
}

#[test]
fn a_support_shells_its_place_at_its_time_though_nobody_shows() {
    let guns = "[[support]]; id = 'g'; side = 'blue'; weapon = 'howitzer-155'; guns = 6; volleys = 20";
    let mut puzzle = Puzzle::new(&company(ground().with(guns)), MissionTask::Support, GOAL, |_, it| {
        (it.time, it.batteries) = (Some(Tick(400)), vec![Battery::OffMap(model::SupportId(0))])
    });
    let has_fired = |puzzle: &Puzzle| puzzle.events.iter().any(|it| matches!(it, Event::Firing { .. }));
    assert!(!has_fired(puzzle.play(380)) && has_fired(puzzle.play(200)));
}

#[test]
fn it_waits_for_those_who_arrive_late() {
    let late = "parent = 'c'; arrive_minute = 3";
    let guns_first =
        held("btr70").platoon("c1", "m106*2", [20, 60], "parent = 'c'").platoon("c2", "m1*4", [20, 50], late);
    for scene in [guns_first, beyond_a_river().platoon("c2", "avlb", [15, 60], late)] {
        let mut puzzle = Puzzle::attack(&scene);
        assert!(puzzle.play(2700).has_taken_it() && !puzzle.reports().contains(&Progress::GivenUp));
    }
}
