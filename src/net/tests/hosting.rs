//! What a host keeps secret, what it keeps safe, and how it is reached.

use std::fs;

use model::Ending;

use super::*;

fn saved(game: &Game) -> Game {
    let folder = tempfile::tempdir().unwrap();
    game.save(&folder.path().join("save")).unwrap();
    Game::load(&folder.path().join("save")).unwrap()
}

fn start_clock(table: &mut Table) {
    SideId::BOTH.into_iter().for_each(|side| table.enter(side));
    SideId::BOTH.into_iter().for_each(|side| table.send(side, ToHost::Speed(60)));
}

#[test]
fn a_hosted_save_gets_secret_luck_and_its_replay_still_verifies() {
    let mut known = game(MILL);
    known.record();
    known.play(Tick(20), |_| Ok(())).unwrap();
    let mut table = Table::of(Host::for_two(saved(&known), HostOptions::default()));
    let again = Host::for_two(saved(table.host.game()), HostOptions::default());
    let seeds = [&table.host, &again].map(|host| host.game().battle().seed());
    assert!(seeds[0] != seeds[1] && seeds.iter().all(|seed| *seed >= sim::LEAST_SECRET_SEED));
    start_clock(&mut table);
    table.run(3.0);
    table.send(RED, ToHost::Surrender);
    let replay = table.client(RED).replay();
    assert!(replay.start() == Tick(0) && !replay.losses().is_empty());
    assert!(matches!(replay.verify(), Ok(store::Verdict::Same { .. })));
}

#[test]
fn a_bots_truce_and_a_persons_ceasefire_agree() {
    let mut table = Table::of(Host::for_two(game(MILL), options(None)));
    table.enter(BLUE);
    table.clients[RED] = Some(table.call(&Hello { is_program: true, ..table.hello(RED) }));
    table.run(0.1);
    table.send(RED, ToHost::Enter(Default::default()));
    table.send(BLUE, ToHost::Speed(1));
    table.send(
        RED,
        ToHost::Turn { tick: Tick(0), orders: vec![Order::Truce { offered: true }], next: Tick(50) },
    );
    table.run(0.1);
    assert!(table.client(BLUE).status.players[RED].offers_ceasefire);
    table.send(BLUE, ToHost::OfferCeasefire(true));
    assert_eq!(table.client(BLUE).replay().outcome().unwrap().ending, Ending::Ceasefire);
}

#[test]
fn a_paused_battle_is_autosaved_by_the_wall_clock_until_it_ends() {
    let home = tempfile::tempdir().unwrap();
    let mut table = Table::new(MILL, None);
    let path = table.host.autosave.insert(Autosave::in_folder(home.path(), "Mill", None)).path.clone();
    table.send(
        RED,
        ToHost::Requests(vec![Order::Mission(model::plan::Mission::new(
            vec![FormationId::new(RED, 0)],
            model::plan::MissionTask::Defend,
            Cell::new(30, 5),
        ))]),
    );
    table.run(25.0);
    let began = Instant::now();
    while !path.exists() {
        assert!(began.elapsed() < Duration::from_secs(60), "nothing was saved");
        std::thread::yield_now();
    }
    let kept = Game::load(&path).unwrap();
    assert!(kept.saved_match.is_some() && kept.battle().has_missions(RED));
    table.send(RED, ToHost::Surrender);
    assert_eq!(fs::read_dir(Autosave::folder(home.path())).unwrap().count(), 0);
}

#[test]
fn a_state_folder_is_private_spares_a_users_saves_and_remembers_an_empty_seat() {
    let folder = tempfile::tempdir().unwrap();
    let own = folder.path().join("match-1.save");
    fs::write(&own, "mine").unwrap();
    let options = HostOptions { stand_in_after: Some(Duration::from_secs(1)), ..options(None) };
    let open = || Table::of(StateFolder::open(folder.path()).unwrap().host(game(MILL), options).unwrap());
    start_clock(&mut open());
    let mut table = open();
    table.join(BLUE);
    table.send(BLUE, ToHost::Speed(60));
    table.run(3.0);
    assert!(table.tick() > Tick(20) && !table.host.game().seat(RED).has_person());
    assert_eq!(fs::read_to_string(&own).unwrap(), "mine");
    #[cfg(unix)]
    for file in fs::read_dir(folder.path()).unwrap().map(Result::unwrap).filter(|it| it.path() != own) {
        use std::os::unix::fs::PermissionsExt;
        let about = file.metadata().unwrap();
        assert!(about.len() == 0 || about.permissions().mode() & 0o077 == 0, "{file:?}");
    }
}

#[test]
fn a_guest_gets_past_callers_with_no_invite_and_an_address_that_does_not_answer() {
    let (mut host, keys) = (Host::for_two(game(MILL), options(None)), Keys::fresh().unwrap());
    let listener = Listener::open("127.0.0.1:0".parse().unwrap(), &keys, host.handle()).unwrap();
    let address = listener.public_address(None);
    let _silent = Vec::from_iter(
        (0..100).map(|_| quic::dial(&keys.invite(&address, RED), Default::default(), Arc::default())),
    );
    let deaf = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    std::thread::sleep(Duration::from_secs(1));
    let invite = keys.invite(&format!("{},{address}", deaf.local_addr().unwrap()), RED).to_string();
    let (mut guest, began) = (Guest::new(invite.parse().unwrap(), false), Instant::now());
    while !matches!(guest.poll(Instant::now()).unwrap(), Some(News::Welcome(_))) {
        assert!(began.elapsed() < Duration::from_secs(60), "the guest was kept out");
        host.poll(Instant::now()).unwrap();
        guest.wait();
    }
}
