use model::Viewer;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use sim::scene::{BLUE, Scene};

use super::*;

/// Three objectives down the middle of open ground.
fn survey() -> MapStudy {
    let objective =
        |scene: Scene, y| scene.with(&format!("[[objective]]; id = 'o{y}'; at = [100, {y}]; points = 400"));
    let scene = [30, 100, 170].into_iter().fold(Scene::open(200, 200), objective);
    let battle = scene.platoon("b", "m1", [10, 100], "").platoon("r", "t72", [190, 100], "").battle();
    MapStudy::new(&battle.view(Viewer::Side(BLUE)))
}

fn posted(survey: &MapStudy, goal: usize, strength: f32) -> Team {
    Team {
        at: survey.places[goal].centre(),
        strength,
        speed: 0.4,
        goal,
        eta: 0.0,
        inside: true,
        settled: 1.0,
        held: false,
    }
}

fn board<'a>(survey: &'a MapStudy, weights: &'a Weights, period: f32) -> CoarseMap<'a> {
    CoarseMap { survey, weights, period, lead: 0.0, force: 3000.0, tolls: vec![vec![0.0; 3]; 5] }
}

#[test]
fn pruning_finds_the_value_that_plain_minimax_does() {
    let (survey, weights) = (survey(), Weights::default());
    let board = board(&survey, &weights, 600.0);
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(1);
    for depth in (1..=5).cycle().take(100) {
        let mut team = |_| Team {
            eta: dice.random_range(-300.0..600.0f32).max(0.0),
            ..posted(&survey, dice.random_range(0..3), dice.random_range(50.0..900.0))
        };
        let teams = [US, THEM].map(|_| (0..5).map(&mut team).collect());
        let state = State { board: &board, teams, holders: [None; MAX_PLACES], lost: [0.0; 2], mover: US };
        assert_eq!(minimax::value(&state, depth), minimax::plain_value(&state, depth));
    }
}

#[test]
fn looking_ahead_shows_that_an_objective_left_empty_will_be_taken() {
    let (survey, weights) = (survey(), Weights::default());
    let board = board(&survey, &weights, 2400.0);
    let teams = [vec![posted(&survey, 0, 500.0)], vec![posted(&survey, 1, 100.0), posted(&survey, 1, 300.0)]];
    let mut holders = [None; MAX_PLACES];
    (holders[0], holders[1]) = (Some(US), Some(THEM));
    let state = State { board: &board, teams, holders, lost: [0.0; 2], mover: US };
    let grab = state.after(&Scheme::Mass(2).goals(&state));
    assert!(minimax::value(&grab, 0) > 0.0, "with no reply it holds two objectives to one");
    assert!(minimax::value(&grab, 1) < 0.0, "the enemy's best reply takes the one that it left");
}

#[test]
fn a_costly_attack_is_called_off_by_a_side_that_is_ahead_and_pressed_by_one_that_is_behind() {
    let (survey, weights) = (survey(), Weights::default());
    let contained = |lead| {
        let board = CoarseMap { lead, ..board(&survey, &weights, 2400.0) };
        let attackers = Team { eta: 200.0, inside: false, settled: 0.0, ..posted(&survey, 1, 1000.0) };
        let teams = [vec![posted(&survey, 0, 300.0), attackers], vec![posted(&survey, 1, 700.0)]];
        let mut holders = [None; MAX_PLACES];
        (holders[0], holders[1]) = (Some(US), Some(THEM));
        better_contained(State { board: &board, teams, holders, lost: [0.0; 2], mover: THEM }, vec![1], 0)
    };
    assert_eq!(contained(1500.0), [1]);
    assert!(contained(-1500.0).is_empty());
}

/// The shares that tank platoons lose when they advance on others in the open, as the battle has it.
fn fought(attackers: u16, defenders: u16, dug_in: bool) -> [f32; 2] {
    const SEEDS: u64 = 6;
    let row = |index: u16, of: u16| 100 + 12 * index - 6 * (of - 1);
    let mut scene = Scene::open(200, 200);
    for index in 0..attackers {
        let y = row(index, attackers);
        let keys = format!("facing = 90; orders = [{{ to = [130, {y}], task = 'advance', shape = 'line' }}]");
        scene = scene.platoon(&format!("b{index}"), "t72*4", [20, y], &keys);
    }
    for index in 0..defenders {
        let keys = format!("facing = 270; dug_in = {dug_in}");
        scene = scene.platoon(&format!("r{index}"), "t72*4", [140, row(index, defenders)], &keys);
    }
    let mut lost = [0.0; 2];
    for battle in scene.battles(SEEDS, FIGHT_SECONDS) {
        for wreck in battle.situation(Viewer::Observer).wrecks.iter() {
            let (side, platoons) = if wreck.side == BLUE { (US, attackers) } else { (THEM, defenders) };
            lost[side] += 1.0 / (4.0 * f32::from(platoons) * SEEDS as f32);
        }
    }
    lost
}

/// The same, as the model has it.
fn modelled(survey: &MapStudy, attackers: u16, defenders: u16, dug_in: bool) -> [f32; 2] {
    let weights = Weights::default();
    let board = board(survey, &weights, FIGHT_SECONDS as f32);
    let strengths = [attackers, defenders].map(|platoons| 400.0 * f32::from(platoons));
    let teams = [
        vec![Team { settled: 0.0, ..posted(survey, 1, strengths[US]) }],
        vec![Team { settled: f32::from(dug_in), ..posted(survey, 1, strengths[THEM]) }],
    ];
    let state = State { board: &board, teams, holders: [None; MAX_PLACES], lost: [0.0; 2], mover: THEM };
    let lost = state.after(&[1]).lost;
    [US, THEM].map(|side| lost[side] / strengths[side])
}

const FIGHT_SECONDS: u32 = 900;

#[test]
fn the_model_agrees_with_real_battles_on_what_an_attack_costs() {
    let survey = survey();
    let mut errors = Vec::new();
    for (attackers, defenders) in [(1, 2), (2, 2), (2, 1), (3, 1), (6, 1)] {
        for dug_in in [false, true] {
            let real = fought(attackers, defenders, dug_in);
            let model = modelled(&survey, attackers, defenders, dug_in);
            errors.extend([US, THEM].map(|side| (real[side] - model[side]).abs()));
        }
    }
    let mean = errors.iter().sum::<f32>() / errors.len() as f32;
    assert!(mean < 0.15, "the shares lost are out by {mean} on average");
}
