//! What goes from one battle to the next, and what does not.

use model::{Cause, Status, Training, Viewer};
use nav::Mark;
use rand::RngExt;
use terrain::{Cell, Terrain};

use super::*;

/// A side's living units, their men, their rounds, and their faults.
fn stock(battle: &Battle, side: SideId) -> [u32; 4] {
    let units = battle.situation(Viewer::Side(side)).units;
    let living = || units.iter().filter(|unit| unit.status != Status::Destroyed);
    [
        living().count() as u32,
        living().map(|unit| u32::from(unit.men)).sum(),
        living().flat_map(|unit| unit.rounds.unwrap()).map(u32::from).sum(),
        living().map(|unit| u32::from(unit.immobilised) + u32::from(unit.disarmed)).sum(),
    ]
}

#[test]
fn no_unit_man_or_round_appears_from_nowhere_whatever_the_player_does() {
    let plan = plan(&[clash(), clash(), clash()], relief(0));
    let mut lost = 0;
    fuzz::rounds(12, |dice, _| {
        let mut campaign = Campaign::written(plan.clone(), dice.random(), player(BLUE));
        for _ in 0..2 {
            let left = fight(&mut campaign, |battle| SideId::BOTH.map(|side| stock(battle, side)));
            let force = campaign.force_mut(BLUE);
            for _ in 0..20 {
                let (platoon, other, slot) =
                    (dice.random_range(0..3), dice.random_range(0..3), dice.random_range(0..3));
                force.replace(platoon, slot);
                force.repair(platoon, slot);
                force.merge(platoon, other);
            }
            force.spend_the_store();
            let next = campaign.game().unwrap();
            assert_eq!(SideId::BOTH.map(|side| stock(next.battle(), side)), left);
        }
        lost +=
            campaign.history().iter().flat_map(|it| it.summary.tallies).map(|tally| tally.lost).sum::<u32>();
    });
    assert!(lost > 50, "{lost}");
}

#[test]
fn full_relief_makes_both_forces_whole_and_half_makes_good_no_more_than_half() {
    for seed in 0..6 {
        let mut campaign = Campaign::written(plan(&[clash(), clash()], relief(100)), seed, None);
        let whole = SideId::BOTH.map(|side| stock(campaign.game().unwrap().battle(), side));
        fight(&mut campaign, |_| ());
        assert_eq!(SideId::BOTH.map(|side| stock(campaign.game().unwrap().battle(), side)), whole);

        let [none, half] = [0, 50].map(|percent| {
            let mut campaign = Campaign::written(plan(&[clash(), clash()], relief(percent)), seed, None);
            fight(&mut campaign, |_| ());
            campaign.force(RED).clone()
        });
        let spent = none.needs().replacements - half.needs().replacements;
        assert_eq!(spent + half.replacements, none.needs().replacements.div_ceil(2));
    }
}

#[test]
fn a_player_learns_nothing_of_an_enemy_that_was_not_sighted() {
    let known = |hidden: &str, seed| {
        let scene = || {
            let ridge = Scene::open(140, 60).raise(80.0, [100, 0], [104, 59]).with(&end_after(3));
            let fighting = ridge.platoon("b1", "m1*4", [10, 20], "").platoon("r1", "t72*3", [50, 20], "");
            fighting.side(RED, "break_at = 100").platoon("r2", hidden, [130, 30], "")
        };
        let mut campaign = Campaign::written(plan(&[scene(), scene()], relief(50)), seed, player(BLUE));
        fight(&mut campaign, |_| ());
        let next = campaign.game().unwrap().view(Viewer::Side(BLUE));
        let reports = Vec::from_iter(campaign.reports(BLUE).cloned());
        assert!(!reports[0].destroyed.is_empty());
        (campaign.force(BLUE).clone(), reports, format!("{:?} {:?}", next.units, next.marks))
    };
    for seed in 0..6 {
        assert_eq!(known("t72", seed), known("bmp2*9", seed));
    }
}

#[test]
fn a_platoon_that_is_gone_takes_its_orders_and_its_part_in_the_script_with_it() {
    let scene = || {
        clash()
            .platoon("b4", "m106*2", [5, 50], "")
            .platoon("b5", "m1", [5, 5], "")
            .with("[[fire_plan]]\nbattery = 'b4'\nat = [50, 20]\nvolleys = 2")
            .with("[[trigger]]\nid = 'late'\nwhen = 'time'\nminute = 1\nreinforce = ['b4', 'b5']")
    };
    let mut campaign = Campaign::written(plan(&[scene()], relief(0)), 0, player(BLUE));
    lose(campaign.force_mut(BLUE), 3, 0..2);
    campaign.force_mut(BLUE).platoons[0].rests = true;
    let scenario = campaign.scenario().unwrap();
    assert!(
        scenario.formations.iter().all(|it| it.id != "b1" && it.id != "b4") && scenario.fire_plan.is_empty()
    );
    let come = fight(&mut campaign, |battle| battle.platoon("b5")[0].status != Status::Expected);
    assert!(come && campaign.force(BLUE).platoons[0].record.is_empty());
}

#[test]
fn a_side_with_nothing_left_loses_the_next_battle_at_once() {
    let mut campaign = Campaign::written(plan(&[clash()], relief(0)), 0, None);
    [4, 4, 3]
        .into_iter()
        .enumerate()
        .for_each(|(platoon, units)| lose(campaign.force_mut(RED), platoon, 0..units));
    assert_eq!(fight(&mut campaign, |battle| battle.tick().0), 1);
    assert!(campaign.is_over() && campaign.winner() == Some(BLUE));
}

#[test]
fn abandoned_vehicles_go_to_whoever_holds_the_field() {
    // Crews that cannot drive away give their vehicles up when they rout.
    let stuck = "condition = [{ unit = 1, damage = 'immobilised' }, { unit = 2, damage = 'immobilised' }]";
    let scene = clash().platoon("b4", "t72*4", [14, 10], stuck).platoon("r4", "t72*4", [46, 10], stuck);
    let plan = plan(&[scene], relief(0));
    let mut seen = [0, 0];
    for seed in 0..40 {
        let mut campaign = Campaign::written(plan.clone(), seed, None);
        let abandoned = fight(&mut campaign, |battle| {
            let of = |side| {
                battle.losses().iter().filter(|it| it.side == side && it.cause == Cause::Abandoned).count()
            };
            SideId::BOTH.map(|side| of(side) as u32)
        });
        for side in SideId::BOTH {
            let (report, has_won) = (campaign.reports(side).next().unwrap(), campaign.winner() == Some(side));
            let taken = [&report.recovered, &report.captured].map(|counts| counts.values().sum::<u32>());
            assert_eq!(taken, if has_won { [abandoned[side], abandoned[side.enemy()]] } else { [0, 0] });
            seen = [seen[0] + taken[0], seen[1] + taken[1]];
        }
    }
    assert!(seen[0] > 0 && seen[1] > 0, "{seen:?}");
}

#[test]
fn a_platoon_learns_from_its_battles_and_tires_until_it_rests() {
    let quiet = || {
        Scene::open(400, 20)
            .with(&end_after(1))
            .platoon("b1", "m1", [1, 1], "")
            .platoon("b2", "m1", [1, 9], "")
            .platoon("r1", "t72", [398, 1], "")
    };
    let mut campaign = Campaign::written(plan(&[(); 8].map(|()| quiet()), relief(0)), 0, player(BLUE));
    let training = |campaign: &Campaign| campaign.scenario().unwrap().formations[0].training;
    (0..3).for_each(|_| fight(&mut campaign, |_| ()));
    assert_eq!(training(&campaign), Training::Green);
    campaign.force_mut(BLUE).platoons[0].rests = true;
    fight(&mut campaign, |_| ());
    assert_eq!(training(&campaign), Training::Regular);
    (0..2).for_each(|_| fight(&mut campaign, |_| ()));
    assert_eq!(training(&campaign), Training::Veteran);
    assert_eq!(campaign.reports(BLUE).last().unwrap().promoted, ["b1"]);
}

#[test]
fn mines_and_wrecks_stay_on_the_same_ground_and_only_those_who_knew_of_them_do() {
    let mined = clash().with("[[obstacle]]\nkind = 'mines'\nside = 'red'\nfrom = [70, 55]\nto = [70, 55]");
    let elsewhere = clash().paint(Terrain::Forest, [0, 0], [1, 1]);
    let mut campaign = Campaign::written(plan(&[mined, elsewhere, clash()], relief(100)), 0, None);
    let marks =
        |campaign: &Campaign, viewer| campaign.game().unwrap().battle().situation(viewer).marks.to_vec();
    fight(&mut campaign, |_| ());
    assert_eq!(marks(&campaign, Viewer::Observer), []);
    fight(&mut campaign, |_| ());
    let mine = (Cell::new(70, 55), Mark::Mines);
    let knows = [Viewer::Observer, Viewer::Side(RED), Viewer::Side(BLUE)]
        .map(|it| marks(&campaign, it).contains(&mine));
    assert_eq!(knows, [true, true, false]);
    assert!(marks(&campaign, Viewer::Side(BLUE)).iter().any(|(_, mark)| *mark == Mark::Wreck));
    let game = campaign.game().unwrap();
    assert_eq!(game.battle().reloaded().hash(), game.battle().hash());
    assert_eq!(game.view(Viewer::Side(BLUE)).scores, [0, 0], "old wrecks score nothing");
}

#[test]
fn a_loop_ends_at_the_limit() {
    let quiet = Scene::open(20, 20).platoon("b1", "m1", [1, 1], "");
    let mut plan = plan(&[quiet], relief(0));
    plan.battles[0].next = [Some(0); 3];
    let mut campaign = Campaign::written(plan, 0, None);
    while !campaign.is_over() {
        fight(&mut campaign, |_| ());
    }
    assert_eq!(campaign.history().len(), scenario::MAX_BATTLES);
}

#[test]
fn the_final_score_does_not_tell_of_kills_that_were_not_seen() {
    let ridge = Scene::open(140, 60).raise(80.0, [60, 0], [64, 59]).with(&end_after(8));
    let scene = ridge
        .platoon("b1", "m1", [10, 20], "")
        .platoon("r1", "truck*6", [120, 30], "")
        .with("[[support]]; id = 'guns'; side = 'blue'; weapon = 'howitzer-155'; guns = 12; volleys = 12")
        .with("[[fire_plan]]; battery = 'guns'; at = [120, 30]; volleys = 12");
    let mut campaign = Campaign::written(plan(&[scene], relief(0)), 0, player(BLUE));
    let (shown, truth) =
        fight(&mut campaign, |it| (it.situation(Viewer::Side(BLUE)).scores[BLUE], it.tallies()[BLUE].score));
    assert!(shown == 0 && truth > 0, "{shown} {truth}");
    assert!(campaign.reports(BLUE).all(|report| report.destroyed.is_empty()));
}

#[test]
fn a_lost_headquarters_is_still_missed_in_the_next_battle() {
    let scene = Scene::open(40, 3).with(&end_after(3)).platoon("hq", "m577", [30, 1], "").platoon(
        "tanks",
        "m1*2",
        [0, 1],
        "fire = 'hold'",
    );
    let scenes = [
        scene.clone().platoon("r", "t72", [34, 1], "armour_range = 300"),
        scene.platoon("r0", "truck", [39, 0], ""),
    ];
    let mut campaign = Campaign::written(plan(&scenes, relief(0)), 1, player(BLUE));
    let delay =
        |battle: &Battle| battle.situation(Viewer::Side(BLUE)).formation(battle.id("tanks")).unwrap().delay;
    assert_eq!([fight(&mut campaign, delay), fight(&mut campaign, delay)], [60, 60]);
}

#[test]
fn a_vehicle_that_is_still_immobilised_does_not_come_as_a_reinforcement() {
    let scene = Scene::open(40, 9).with(&end_after(2)).platoon("b0", "truck", [0, 0], "").platoon(
        "r",
        "truck",
        [39, 0],
        "",
    );
    let first = scene.clone().platoon(
        "b",
        "m1*3",
        [5, 4],
        "fire = 'hold'; condition = [{ unit = 2, damage = 'immobilised' }]",
    );
    let later = scene.platoon("b", "m1*3", [5, 4], "fire = 'hold'; arrive_minute = 1");
    let mut campaign = Campaign::written(plan(&[first.clone(), later, first], relief(0)), 1, player(BLUE));
    let immobilised =
        |battle: &Battle| Vec::from_iter(battle.platoon("b").iter().map(|tank| tank.immobilised));
    let seen = [(); 3].map(|()| fight(&mut campaign, immobilised));
    assert_eq!(seen, [vec![false, true, false], vec![false, false], vec![false, true, false]]);
}
