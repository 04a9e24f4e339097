mod damage;
mod old_formats;
mod replays;
mod seats;
mod standing_fire;

use std::sync::Arc;

use tempfile::TempDir;

use model::{FormationId, Recipient};

use super::*;

fn mill_brook() -> Arc<Scenario> {
    let scenario = scenario::from_text(include_str!("../../../tests/stored/format-1/scenario.toml")).unwrap();
    // The tests need a battle that lasts for several chapters of a replay.
    Arc::new(Scenario { break_at: [100; 2], ..scenario })
}

fn start() -> Game {
    let scenario = mill_brook();
    let seats = Seat::both(&scenario, 7, None, None).unwrap();
    Game::new(scenario, 7, seats)
}

fn recorded() -> Game {
    let mut game = start();
    game.record();
    game
}

fn until(mut game: Game, seconds: u32) -> Game {
    while game.battle().tick() < Tick(seconds) && game.battle().outcome().is_none() {
        game.step();
    }
    game
}

fn reloaded(game: &Game) -> Game {
    let folder = TempDir::new().unwrap();
    game.save(&folder.path().join("save")).unwrap();
    Game::open(folder.path().join("save").to_str().unwrap()).unwrap()
}

fn halt_a1() -> Order {
    Order::Halt { who: Recipient::Formation(FormationId(1)) }
}

#[test]
fn a_battle_saved_at_any_tick_ends_as_it_would_have() {
    let whole = until(start(), u32::MAX);
    assert!(whole.battle().losses().len() >= 3);
    for seconds in [0, 1, 17, 60, 121] {
        let resumed = until(reloaded(&until(start(), seconds)), u32::MAX);
        assert_eq!(resumed.battle().hash(), whole.battle().hash(), "saved at {seconds}");
    }
}

#[test]
fn a_save_after_the_ais_turn_does_not_give_them_a_second() {
    let mut game = start();
    game.take_turns();
    assert_eq!(until(reloaded(&game), 90).battle().hash(), until(start(), 90).battle().hash());
}

#[test]
fn the_ais_memory_is_outside_the_hash_and_a_save_knows_the_player() {
    let mut game = until(start(), 30);
    let hash = game.battle().hash();
    game.appoint(SideId::Second, None);
    let game = reloaded(&game);
    assert_eq!((game.battle().hash(), game.player()), (hash, Some(SideId::Second)));
}

#[test]
fn a_snapshot_is_written_on_another_thread_while_the_battle_goes_on() {
    let folder = TempDir::new().unwrap();
    let game = until(recorded(), 40);
    let (snapshot, hash, path) = (game.snapshot(None), game.battle().hash(), folder.path().join("save"));
    until(game, 80);
    std::thread::scope(|scope| {
        scope.spawn(|| snapshot.write(scenario::Readers::Usual, &path).unwrap()).join().unwrap()
    });
    assert_eq!(Game::load(&path).unwrap().battle().hash(), hash);
}
