use ai::Ai;
use rand::RngExt;
use rmpv::Value;

use super::*;

#[test]
fn another_version_a_wrong_invite_and_a_taken_seat_are_each_told_so() {
    #[derive(serde::Serialize)]
    struct LaterHello {
        version: &'static str,
        more: u8,
    }
    let mut table = Table::new(MILL, None);
    let stranger = Hello { secret: Keys::fresh().unwrap().secrets[0], ..table.hello(BLUE) };
    let mut callers = [
        table.call(&LaterHello { version: "9", more: 1 }),
        table.call(&stranger),
        table.call(&table.hello(RED)),
    ];
    table.run(0.1);
    callers.iter_mut().for_each(Client::read);
    let expected = [Rejection::Version(version()), Rejection::Invite, Rejection::Taken];
    assert_eq!(callers.map(|caller| caller.error), expected.map(|it| Some(it.into())));
}

#[test]
fn the_clock_waits_for_one_who_drops_until_the_ai_stands_in() {
    let mut table = Table::new(MILL, None);
    SideId::BOTH.into_iter().for_each(|side| table.send(side, ToHost::Speed(60)));
    table.send(BLUE, ToHost::StandIn);
    table.run(0.5);
    assert_eq!(table.host.game().seat(RED).commander().map_or("a person", |it| it.name()), "a person");
    table.leave(RED);
    let dropped_at = table.tick();
    table.run(5.0);
    assert_eq!((table.tick(), table.client(BLUE).status.may_stand_in), (dropped_at, true));
    table.send(BLUE, ToHost::StandIn);
    table.run(0.5);
    assert!(
        table.tick() > dropped_at
            && table.host.game().seat(RED).commander().map_or("a person", |it| it.name()) == "commander"
    );
    table.join(RED);
    assert_eq!(
        (
            table.client(RED).view().tick,
            table.host.game().seat(RED).commander().map_or("a person", |it| it.name())
        ),
        (table.tick(), "a person")
    );
}

#[test]
fn a_guests_last_words_are_heard_though_there_is_news_for_it_after_it_has_gone() {
    let mut table = Table::new(MILL, None);
    let red = table.clients[RED].take().unwrap();
    // More than the host reads before it next writes.
    for message in (0..50).map(|_| ToHost::Speed(0)).chain([ToHost::Surrender]) {
        red.line.send(wire::encode(&message)).unwrap();
    }
    drop(red);
    table.send(BLUE, ToHost::Chat("Still there?".into()));
    table.run(0.5);
    assert_eq!(table.host.game().battle().outcome().and_then(|outcome| outcome.winner), Some(BLUE));
}

#[test]
fn a_live_battle_does_not_run_away_from_a_guest_who_hears_nothing() {
    let mut table = Table::new(MILL, None);
    SideId::BOTH.into_iter().for_each(|side| table.send(side, ToHost::Speed(4)));
    let _deaf = table.clients[RED].take();
    table.run(30.0);
    assert_eq!(
        (table.tick(), table.client(BLUE).status.players[RED].attendance),
        (Tick(10), Attendance::Away)
    );
}

#[test]
fn a_killed_host_goes_on_with_every_order_and_the_players_need_never_meet() {
    let folder = tempfile::tempdir().unwrap();
    let open = || StateFolder::open(folder.path()).unwrap().host(game(MILL), options(Some(60))).unwrap();
    let play = |mut table: Table, kill: &dyn Fn(Table) -> Table| {
        for (turn, side) in (0..3).flat_map(|turn| SideId::BOTH.map(|side| (turn, side))) {
            table.enter(side);
            table.run(1.0);
            let views = &table.client(side).views;
            assert_eq!(views.last().unwrap().tick, Tick(60 * u32::from(turn)));
            assert!(turn == 0 || views.len() > 60, "the last turn is there to be watched");
            table.send(side, march(side, 1, 12 + turn, 7));
            table.leave(side);
            table = kill(table);
            table.join(side);
            table.end_turn(side);
            table.leave(side);
            table = kill(table);
        }
        table.run(1.0);
        table.host.game().battle().hash()
    };
    let kill = |Table { host, .. }| {
        drop(host);
        Table::of(open())
    };
    let unbroken = Table::of(Host::for_two(game(MILL), options(Some(60))));
    assert_eq!(play(Table::of(open()), &kill), play(unbroken, &|table| table));
}

#[test]
fn a_flood_or_a_huge_message_ends_only_that_connection() {
    let huge = wire::encode(&ToHost::Chat("x".repeat(2 << 20)));
    for (message, copies, words) in
        [(wire::encode(&ToHost::Speed(1)), 2000, "too often"), (huge, 1, "limit of 1 MiB")]
    {
        let mut table = Table::new(MILL, None);
        (0..copies).for_each(|_| table.client(RED).line.send(message.clone()).unwrap());
        table.send(BLUE, march(BLUE, 1, 9, 9));
        assert_eq!(table.client(BLUE).answers, [Ok(())]);
        table.run(2.0);
        assert!(table.client(RED).error.as_ref().unwrap().to_string().contains(words));
    }
    let mut table = Table::new(MILL, None);
    let orders = ToHost::Requests(vec![Order::Go { signal: 1 }; 3000]);
    (0..2).for_each(|_| table.send(RED, orders.clone()));
    assert_eq!([0, 3000].map(|order| table.client(RED).answers[order]), [Ok(()), Err(Refusal::TooFrequent)]);
}

/// Changes one value somewhere inside a message, or else its bytes, and packs it again.
fn spoil(dice: &mut fuzz::Dice, message: &[u8]) -> Vec<u8> {
    let size = u32::from_le_bytes(message[..4].try_into().unwrap()).into();
    let mut plain = store::Packed { size, bytes: message[4..].to_vec() }.inflate().unwrap();
    match dice.random_range(0..10) {
        0 => return fuzz::spoil(dice, message),
        1 => plain = fuzz::spoil(dice, &plain),
        _ => {
            let mut value = rmpv::decode::read_value(&mut &plain[..]).unwrap();
            spoil_value(dice, &mut value);
            plain.clear();
            rmpv::encode::write_value(&mut plain, &value).unwrap();
        }
    }
    [&(plain.len() as u32).to_le_bytes()[..], &store::Packed::deflate(&plain).bytes].concat()
}

fn spoil_value(dice: &mut fuzz::Dice, value: &mut Value) {
    let place = |dice: &mut fuzz::Dice, count: usize| dice.random_range(0..count);
    match value {
        Value::Map(fields) if !fields.is_empty() => {
            let place = place(dice, fields.len());
            spoil_value(dice, &mut fields[place].1);
        }
        Value::Array(items) if !items.is_empty() => match (place(dice, items.len()), dice.random_range(0..8))
        {
            (place, 0) => drop(items.remove(place)),
            (place, 1) => items.push(items[place].clone()),
            (place, _) => spoil_value(dice, &mut items[place]),
        },
        Value::Binary(bytes) => *bytes = fuzz::spoil(dice, bytes),
        Value::Integer(_) => {
            *value = fuzz::pick(dice, &[0u64, 1, 2, 5, 47, 255, 65_535, u32::MAX.into()]).into()
        }
        Value::F32(_) => *value = fuzz::pick(dice, &[0.0, -1.0, 1e-30, 1e30, f32::INFINITY, f32::NAN]).into(),
        Value::Boolean(flag) => *flag ^= true,
        _ => *value = fuzz::pick(dice, &[Value::Nil, "second".into(), "../x".into(), 3.into()]),
    }
}

#[test]
fn spoilt_messages_to_the_host_never_panic() {
    let delegate = Order::Mission(model::plan::Mission::new(
        vec![FormationId(1)],
        model::plan::MissionTask::Attack,
        Cell::new(21, 5),
    ));
    let ToHost::Requests(requests) = march(BLUE, 1, 20, 5) else { panic!() };
    let order = requests[0].clone();
    let mut table = Table::new(MILL, None);
    fuzz::rounds(1500, |dice, spoilt| {
        if table.host.replay().is_some() {
            table = Table::new(MILL, fuzz::pick(dice, &[None, Some(5)]));
        }
        let (side, tick) = (fuzz::pick(dice, &SideId::BOTH), table.tick());
        let message = fuzz::pick(
            dice,
            &[
                ToHost::Enter(scenario::Purchase { items: vec![scenario::Item::regulars("x")] }),
                march(BLUE, 1, 20, 5),
                ToHost::Requests(vec![delegate.clone()]),
                ToHost::Speed(60),
                ToHost::Ready(tick, true),
                ToHost::Turn { tick, orders: vec![order.clone()], next: tick + 5 },
                ToHost::Seen(tick),
                ToHost::Chat("hello".into()),
                ToHost::OfferCeasefire(false),
                ToHost::Surrender,
                ToHost::BreakOff,
                ToHost::StandIn,
                ToHost::Farewell,
            ],
        );
        *spoilt = format!("{message:?}");
        _ = table.client(side).line.send(spoil(dice, &wire::encode(&message)));
        let [_caller, far] = MessageLine::with_room(Default::default(), 2048);
        table.reception.admit(&spoil(dice, &wire::encode(&table.hello(side))), far, table.now);
        table.run(0.05);
        if table.client(side).error.is_some() {
            table.now += Duration::from_secs(5);
            table.clients[side] =
                Some(table.call(&Hello { is_program: dice.random_bool(0.2), ..table.hello(side) }));
            table.send(side, ToHost::Speed(60));
        }
        assert_eq!(table.host.game().battle().broken_invariant(), None);
    });
}

#[test]
fn spoilt_messages_to_a_guest_never_panic() {
    let mut table = Table::new(MILL, Some(100));
    table.send(RED, march(RED, 0, 10, 5));
    SideId::BOTH.into_iter().for_each(|side| table.end_turn(side));
    table.run(1.2);
    table.leave(BLUE);
    table.join(BLUE);
    let handed = Order::Mission(model::plan::Mission::new(
        vec![FormationId(2)],
        model::plan::MissionTask::Attack,
        Cell::new(21, 5),
    ));
    for message in [
        march(BLUE, 1, 20, 5),
        ToHost::Requests(vec![handed]),
        ToHost::Chat("hello".into()),
        ToHost::Surrender,
    ] {
        table.send(BLUE, message);
    }
    let mut heard = table.client(BLUE).heard.clone();
    let others = [
        ToGuest::News(News::YourTurn(Tick(100))),
        ToGuest::News(News::PurchaseRefused("no".into())),
        ToGuest::Rejected(Rejection::Version("9".into())),
    ];
    heard.extend(others.iter().map(wire::encode));
    assert!(wire::decode::<ToGuest>(&heard[0], MAX_TO_GUEST).is_ok());
    fuzz::rounds(600, |dice, spoilt| {
        // The many views in the middle would crowd out the other kinds.
        let [early, any, late] =
            [0..3, 0..heard.len(), heard.len() - 14..heard.len()].map(|it| dice.random_range(it));
        let chosen = fuzz::pick(dice, &[early, any, late]);
        *spoilt = format!("message {chosen}");
        let (mut mirror, mut last) = (Mirror::default(), None);
        for (number, message) in heard.iter().enumerate().take(chosen + 4) {
            match mirror.take(&if number == chosen { spoil(dice, message) } else { message.clone() }) {
                Ok(Some(News::View(view, _))) => last = Some(view),
                Ok(_) => {}
                Err(_) => break,
            }
        }
        // What passes the checks must be fit to think about.
        if let Some(view) = last {
            let Viewer::Side(side) = view.viewer else { panic!() };
            Ai::named("commander", side, 1).unwrap().think(&view);
        }
    });
}

#[test]
fn the_state_folder_of_every_format_that_has_one_goes_on() {
    let stored = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/stored");
    let formats = std::fs::read_dir(stored).unwrap().map(|entry| entry.unwrap().path());
    for format in formats.filter(|it| !it.ends_with("format-1")) {
        let copy = tempfile::tempdir().unwrap();
        for file in std::fs::read_dir(format.join("served")).unwrap().map(Result::unwrap) {
            std::fs::copy(file.path(), copy.path().join(file.file_name())).unwrap();
        }
        let folder = StateFolder::open(copy.path()).unwrap();
        assert!(Keys::stored_or_fresh(Some(&folder.keys())).unwrap().1.is_some());
        let mut table = Table::of(folder.host(game(MILL), options(None)).unwrap());
        table.join(RED);
        assert!(table.client(RED).view().tick > Tick(0) && table.client(RED).status.players[BLUE].entered);
    }
}
