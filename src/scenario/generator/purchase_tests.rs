use model::{Rules, Training};

use super::*;

const TANKS: &str = "us-tank-platoon";

fn generator(points: u32) -> BattleGenerator {
    BattleGenerator { points: Some(points), map: Some(Arc::new(Map::blank(64, 64))), ..Default::default() }
}

fn guns() -> Item {
    Item::Support { weapon: "howitzer-155".into() }
}

fn with_blue(items: Vec<Item>) -> Scenario {
    BattleGenerator { purchases: [Some(Purchase { items }), None], ..generator(600) }.scenario()
}

fn blue(scenario: &Scenario) -> impl Iterator<Item = &Formation> {
    scenario.formations.iter().filter(|formation| formation.side == SideId::First)
}

#[test]
fn the_battle_has_what_was_bought_and_nothing_else() {
    let air = Item::Support { weapon: "bombs".into() };
    let scouts = Item::regulars("us-scout-platoon").trained(Training::Elite);
    let scenario = with_blue(vec![Item::regulars("us-tank-company"), guns(), scouts, air, guns()]);
    let platoons = blue(&scenario).filter(|it| !it.units.is_empty());
    let platoons: Vec<_> = platoons.map(|it| (it.units.len(), it.training)).collect();
    let tanks = |count| (count, Training::Regular);
    assert_eq!(platoons, [tanks(5), tanks(5), tanks(4), (2, Training::Elite)]);
    let support = scenario.support.iter().filter(|it| it.side == SideId::First);
    assert_eq!(support.map(|it| &it.name).collect::<Vec<_>>(), ["Battery 1", "Flight 1", "Battery 2"]);
}

#[test]
fn line_platoons_bought_singly_are_formed_into_companies() {
    let mut items = vec![Item::regulars(TANKS); 4];
    items.insert(1, Item::regulars("us-scout-platoon"));
    let scenario = with_blue(items);
    let names: Vec<&str> = blue(&scenario).map(|it| it.name.as_str()).collect();
    assert_eq!(names, ["Scouts", "A Company", "1/A", "2/A", "3/A", "Tanks"]);
}

#[test]
fn every_offer_makes_a_battle_by_itself() {
    for offer in generator(600).price_list(SideId::First).offers.iter().filter(|it| !it.units().is_empty()) {
        let scenario = with_blue(vec![offer.item.clone()]);
        let units: usize = blue(&scenario).map(|it| it.units.len()).sum();
        assert_eq!(units, offer.units().len(), "{}", offer.name);
    }
}

#[test]
fn training_changes_the_price_and_an_attacker_has_more_to_spend() {
    let attack = BattleGenerator { mission: Mission::Attack, attacker: SideId::Second, ..generator(1000) };
    let [prices, red] = SideId::BOTH.map(|side| attack.price_list(side));
    assert_eq!([prices.budget, red.budget], [1000, 2000]);
    let price = |training| prices.price(&Item::regulars(TANKS).trained(training)).unwrap();
    let rules = Rules::builtin();
    assert_eq!(price(Training::Regular), rules.cost(rules.template(TANKS).unwrap()));
    let all = [Training::Green, Training::Regular, Training::Veteran, Training::Elite].map(price);
    assert!(all.is_sorted_by(|a, b| a < b), "{all:?}");
}

#[test]
fn a_purchase_that_breaks_a_limit_is_told_which() {
    let (tanks, prices) = (Item::regulars(TANKS), generator(100_000).price_list(SideId::First));
    let check = |prices: &PriceList, items: Vec<Item>| prices.check(&Purchase { items });
    assert_eq!(check(&prices, vec![tanks.clone(), guns()]), Ok(()));
    assert_eq!(check(&prices, vec![guns()]), Err(PurchaseError::NoTroops));
    let batteries = [vec![guns(); MAX_SUPPORT + 1], vec![tanks.clone()]].concat();
    assert_eq!(check(&prices, batteries), Err(PurchaseError::TooMuchSupport));

    let poor = generator(prices.price(&tanks).unwrap() - 7).price_list(SideId::First);
    assert_eq!(check(&poor, vec![tanks.clone()]), Err(PurchaseError::OverBudget(7)));
    assert_eq!(poor.allows(&Purchase::default(), &tanks), Err(PurchaseError::OverBudget(7)));

    let early = BattleGenerator { armies: Armies::new(Vec::new(), None, 1975).unwrap(), ..generator(3000) };
    let name = prices.name(&tanks).to_owned();
    assert_eq!(
        check(&early.price_list(SideId::First), vec![tanks]),
        Err(PurchaseError::NotOffered { name, year: 1975 })
    );
}

#[test]
fn unknown_items_are_left_out_of_the_battle() {
    let unknown = [Item::regulars("nothing"), Item::Support { weapon: "rifles".into() }];
    let scenario = with_blue([&unknown[..], &[Item::regulars(TANKS)]].concat());
    assert_eq!(blue(&scenario).count(), 1);
    assert!(scenario.support.iter().all(|it| it.side == SideId::Second));
}

#[test]
fn the_computer_spends_nearly_all_its_budget_for_every_nation() {
    for nation in &Rules::builtin().nations {
        for (year, points, mission) in [
            (nation.since, 1500, Mission::Meeting),
            (nation.until, 3000, Mission::Attack),
            (Armies::USUAL_YEAR, 6000, Mission::Crossing),
        ] {
            let armies = Armies::new(Vec::new(), Some([&nation.id; 2].map(String::as_str)), year).unwrap();
            let generator = BattleGenerator { armies, mission, ..generator(points) };
            for side in SideId::BOTH {
                let (prices, purchase) =
                    (generator.price_list(side), generator.suggest(side, Purchase::default()));
                assert_eq!(prices.check(&purchase), Ok(()), "{} {year}", nation.id);
                assert!(prices.total(&purchase) * 100 >= prices.budget * 98, "{} {year}", nation.id);
                assert!(points < 3000 || purchase.support().count() > 0, "{} {year}", nation.id);
            }
        }
    }
}

#[test]
fn a_suggestion_keeps_what_was_bought() {
    let (generator, own) = (generator(3000), vec![Item::regulars(TANKS).trained(Training::Green), guns()]);
    let purchase = generator.suggest(SideId::First, Purchase { items: own.clone() });
    assert!(purchase.items.starts_with(&own) && purchase.items.len() > own.len());
    assert_eq!(generator.price_list(SideId::First).check(&purchase), Ok(()));
}

#[test]
fn what_a_side_buys_changes_nothing_that_the_other_is_told() {
    let told_to_red = |platoons: usize| {
        let purchase = Purchase { items: vec![Item::regulars(TANKS); platoons] };
        let generator = BattleGenerator { size: 192, map: None, ..generator(6000) };
        let red = generator.suggest(SideId::Second, Purchase::default());
        let (file, _) = BattleGenerator { purchases: [Some(purchase), Some(red)], ..generator }.compose();
        let zones = file.zones.into_iter().filter(|zone| zone.side == "red").collect();
        let formations = file.formations.into_iter().filter(|formation| formation.side == "red").collect();
        ScenarioFile { zones, formations, ..file }.to_text()
    };
    assert_eq!(told_to_red(1), told_to_red(12));
}

#[test]
fn bought_battalions_stay_whole_and_name_their_own_platoons() {
    let battalion = || Item::regulars("soviet-mech-battalion");
    let scenario = with_blue(vec![battalion(), battalion()]);
    let own = scenario.formations.of(SideId::First);
    let top = Vec::from_iter(own.iter().filter(|it| it.parent.is_none()).map(|it| it.name.as_str()));
    assert_eq!(top, ["1st Mech Bn", "2nd Mech Bn"]);
    let above = |name: &str| {
        own.iter()
            .find(|it| it.name == name)
            .and_then(|it| it.parent)
            .map(|id| scenario.formations[id].name.as_str())
    };
    assert_eq!(["A Company", "2 Bn HQ"].map(above), [Some("1st Mech Bn"), Some("2nd Mech Bn")]);
}

#[test]
fn a_generated_brigade_is_in_battalions_that_each_have_companies() {
    let scenario = BattleGenerator { size: 128, units: 500, ..BattleGenerator::default() }.scenario();
    let top = Vec::from_iter(
        scenario.formations.with_ids::<model::FormationId>().filter(|(_, it)| it.parent.is_none()),
    );
    assert!(top.len() >= 6);
    for (id, battalion) in top {
        let companies =
            scenario.formations.iter().filter(|it| it.parent == Some(id) && it.units.is_empty()).count();
        assert!(
            battalion.name.ends_with(" Bn") && (2..=4).contains(&companies),
            "{}: {companies}",
            battalion.name
        );
    }
}
