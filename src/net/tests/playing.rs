use model::Ending;
use scenario::{BattleGenerator, Purchase};

use super::*;

#[test]
fn a_guests_view_is_the_seats_to_the_last_bit() {
    let mut table = Table::new(MILL, Some(1));
    table.send(RED, march(RED, 0, 10, 5));
    while table.host.game().battle().outcome().is_none() {
        SideId::BOTH.into_iter().for_each(|side| table.end_turn(side));
        table.run(0.01);
        for side in SideId::BOTH {
            let (seat, guest) = (table.host.game().view(Viewer::Side(side)), table.client(side).view());
            assert!(
                seat.situation == guest.situation && seat.danger().threats() == guest.danger().threats(),
                "{}",
                seat.tick
            );
            let closed =
                |view: &SideView| {
                    let cells = model::Area::between(Cell::new(0, 0), Cell::new(47, 11)).cells();
                    Vec::from_iter(cells.map(|it| {
                        [nav::Mark::Enemy, nav::Mark::Wreck].map(|mark| view.nav.has_mark(it, mark))
                    }))
                };
            assert!(closed(&seat) == closed(guest), "{}", seat.tick);
        }
    }
    assert!(!table.host.game().battle().losses().is_empty());
    assert!(matches!(table.client(RED).replay().verify(), Ok(store::Verdict::Same { .. })));
}

#[test]
fn what_a_guest_has_not_sighted_changes_none_of_its_messages() {
    let heard = |text: &str, red_moves: bool| {
        let mut table = Table::new(text, Some(20));
        for turn in 0..3 {
            if red_moves {
                table.send(RED, march(RED, 0, 46, 3 + 2 * turn));
            }
            table.send(BLUE, march(BLUE, 2, 4 + turn, 9));
            SideId::BOTH.into_iter().for_each(|side| table.end_turn(side));
            table.run(0.3);
        }
        let mut heard = table.client(BLUE).heard.clone();
        table.leave(BLUE);
        table.join(BLUE);
        assert_eq!((table.tick(), table.client(BLUE).view().contacts.len()), (Tick(60), 0));
        heard.extend(table.client(BLUE).heard.clone());
        heard
    };
    let night = MILL.replace("06:00", "01:00") + "[[unit]]\nid = 'm1'\nthermal = 0\n";
    let other = night
        .replace(r#"["t72", "t72", "bmp2"]"#, r#"["t72"]"#)
        .replace("to = [23, 3]", "to = [24, 2]")
        + "[[formation]]\nid = 'r4'\nside = 'red'\nunits = ['truck']\nat = [46, 10]\n"
        + "[[objective]]\nid = 'secret'\nat = [5, 2]\nknown_to = 'red'\n[[zone]]\nside = 'red'\nfrom = [40, 0]\nto = [47, 11]";
    assert!(heard(&night, false) == heard(&other, true));
}

#[test]
fn the_live_clock_runs_at_the_slower_speed_and_a_pause_runs_out() {
    let mut table = Table::new(MILL, None);
    table.send(BLUE, ToHost::Speed(15));
    table.run(400.0);
    assert_eq!(table.tick(), Tick(0), "deploying is no pause");
    table.send(RED, ToHost::Speed(4));
    table.run(5.0);
    assert_eq!((table.tick(), table.client(BLUE).status.speed), (Tick(21), 4));
    table.send(RED, ToHost::Speed(0));
    table.run(299.0);
    assert_eq!((table.tick(), table.client(RED).status.pause_left), (Tick(21), 1));
    table.run(11.5);
    assert_eq!((table.tick(), table.client(BLUE).status.pause_left), (Tick(32), 300));
}

#[test]
fn orders_are_refused_during_a_turn_and_for_the_other_side() {
    let mut table = Table::new(MILL, Some(60));
    table.send(BLUE, march(BLUE, 3, 5, 5));
    SideId::BOTH.into_iter().for_each(|side| table.end_turn(side));
    table.send(BLUE, march(BLUE, 1, 5, 5));
    table.run(1.0);
    table.send(BLUE, march(BLUE, 1, 5, 5));
    assert_eq!(table.client(BLUE).answers, [Err(Refusal::NotYours), Err(Refusal::TurnUnderWay), Ok(())]);
    assert_eq!(table.tick(), Tick(60));
}

#[test]
fn a_program_facing_a_person_gives_orders_only_between_turns() {
    let mut table = Table::of(Host::for_two(game(MILL), options(Some(30))));
    table.enter(BLUE);
    table.clients[RED] = Some(table.call(&Hello { is_program: true, ..table.hello(RED) }));
    table.send(RED, ToHost::Enter(Default::default()));
    table.end_turn(BLUE);
    table.run(0.1);
    table.send(RED, ToHost::Turn { tick: Tick(0), orders: Vec::new(), next: Tick(1) });
    table.run(1.0);
    let turns = table.client(RED).news.iter().filter(|news| matches!(news, News::YourTurn(_)));
    assert_eq!((table.tick(), turns.count()), (Tick(30), 1));
}

#[test]
fn a_surrender_loses_whatever_the_score_and_a_ceasefire_takes_both() {
    let ending = |table: &Table| table.client(BLUE).replay().outcome().map(|it| (it.ending, it.winner));
    // Blue could not reach the mill in the time, so red would win on points.
    let mut table = Table::new(&MILL.replace("minutes = 8", "minutes = 1"), None);
    table.send(RED, ToHost::Surrender);
    assert_eq!(ending(&table), Some((Ending::Surrender, Some(BLUE))));
    assert!(matches!(table.client(BLUE).replay().verify(), Ok(store::Verdict::Same { .. })));

    let mut table = Table::new(MILL, Some(60));
    for (side, offered) in [(BLUE, true), (BLUE, false), (RED, true)] {
        table.send(side, ToHost::OfferCeasefire(offered));
    }
    assert!(table.tick() == Tick(0) && table.client(BLUE).status.players[RED].offers_ceasefire);
    table.send(BLUE, ToHost::OfferCeasefire(true));
    assert_eq!(ending(&table), Some((Ending::Ceasefire, Some(RED))));
}

#[test]
fn chat_is_plain_text_and_waits_for_one_who_is_away() {
    let mut table = Table::new(MILL, Some(60));
    table.leave(RED);
    table.send(BLUE, ToHost::Chat(format!("a\u{1b}[2J\n{}", "é".repeat(1000))));
    table.join(RED);
    let News::Welcome(welcome) = &table.client(RED).news[0] else { panic!() };
    assert!(welcome.chat[0].text.starts_with("a [2J é") && welcome.chat[0].text.chars().count() == MAX_CHAT);
}

#[test]
fn each_side_fights_with_what_it_bought_within_its_budget() {
    let map = Some(Arc::new(scenario::generate_country(Default::default(), 1, 96, 96)));
    let generator = BattleGenerator { map, points: Some(1000), ..BattleGenerator::default() };
    let bought = generator.suggest(BLUE, Purchase::default());
    let units = generator.price_list(BLUE).units(&bought).count();
    let mut table = Table::of(Host::with_purchases(generator, options(None)).unwrap());
    table.join(BLUE);
    table.send(BLUE, ToHost::Enter(Purchase { items: [&bought.items[..]; 3].concat() }));
    assert!(matches!(table.client(BLUE).news[1], News::PurchaseRefused(_)));
    table.send(BLUE, ToHost::Enter(bought));
    assert!(table.client(BLUE).views.is_empty());
    table.enter(RED);
    assert_eq!(table.client(BLUE).view().units.len(), units);
    assert!(!table.client(RED).view().units.is_empty());
}
