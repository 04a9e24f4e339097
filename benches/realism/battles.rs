//! Whole generated battles, the commander against itself.

use ai::{Ai, Doctrine};
use model::{Battery, Cause, Damage, Ending, Event, Order, Role, Shell, SideId, Viewer, WeaponKind};
use scenario::{BattleGenerator, Mission};
use sim::Battle;
use terrain::{Cell, Metres, Point};

use crate::{Trials, percent};

struct Fought {
    attacker: Option<SideId>,
    winner: Option<SideId>,
    broken: bool,
    /// The share of each side's tanks that was lost, if it had any.
    tanks: [Option<f32>; 2],
    /// Men on foot who fell, and those of them who fell to shells.
    men: u32,
    shelled: u32,
}

fn fight(trials: &Trials, seed: u64) -> Fought {
    let attacker = [None, Some(SideId::First), None, Some(SideId::Second)][seed as usize % 4];
    let generator = BattleGenerator {
        seed,
        size: 256,
        units: 100,
        minutes: 45,
        mission: if attacker.is_some() { Mission::Attack } else { Mission::Meeting },
        attacker: attacker.unwrap_or(SideId::First),
        ..BattleGenerator::default()
    };
    let scenario = trials.with_figures(generator.scenario());
    let [first, second] = SideId::BOTH.map(|side| Ai::commander(Doctrine::default(), side, seed));
    let mut game = lab::trial(scenario.clone(), SideId::First, first, second);
    let mut men_left = scenario
        .units()
        .map(|(_, kind)| &scenario.setting.rules[*kind])
        .map(|kind| if kind.on_foot() { kind.men } else { 0 });
    let (mut men, mut shelled) = (0, 0);
    let outcome = loop {
        for (fallen, by_shells) in casualties(game.battle(), &mut men_left) {
            (men, shelled) = (men + fallen, shelled + if by_shells { fallen } else { 0 });
        }
        match game.battle().outcome() {
            Some(outcome) => break outcome,
            None => game.step(),
        }
    };

    let (rules, losses) = (&scenario.setting.rules, game.battle().losses());
    let tanks = SideId::BOTH.map(|side| {
        let units = scenario
            .formations
            .iter()
            .filter(|platoon| platoon.side == side)
            .flat_map(|platoon| &platoon.units);
        let had = units.filter(|kind| rules[**kind].role == Role::Tank).count();
        let lost =
            losses.iter().filter(|loss| loss.side == side && rules[loss.kind].role == Role::Tank).count();
        (had > 0).then(|| lost as f32 / had as f32)
    });

    Fought { attacker, winner: outcome.winner, broken: outcome.ending == Ending::Broken, tanks, men, shelled }
}

fn quartiles(mut shares: Vec<f32>) -> String {
    shares.sort_by(f32::total_cmp);
    let at = |quarters: usize| 100.0 * shares.get(shares.len() * quarters / 4).copied().unwrap_or(f32::NAN);
    format!("{:.0}% (quartiles {:.0} and {:.0})", at(2), at(1), at(3))
}

pub fn losses(trials: &Trials) {
    let all = trials.each_seed(100, |seed| fight(trials, seed));
    println!(
        "Generated meetings and attacks at 2 to 1 (256 cells, 100 units, 45 minutes). Median tanks lost"
    );
    for (name, attacks) in [("all", None), ("meetings", Some(false)), ("attacks", Some(true))] {
        let battles =
            || all.iter().filter(|battle| attacks.is_none_or(|attacks| battle.attacker.is_some() == attacks));
        let tanks = |of: fn(SideId) -> SideId| {
            quartiles(battles().filter_map(|battle| battle.tanks[of(battle.winner?)]).collect())
        };
        let share = |test: &dyn Fn(&Fought) -> bool| {
            percent(battles().filter(|battle| test(battle)).count(), battles().count())
        };
        println!(
            "  {} {name}: loser {}, winner {}",
            battles().count(),
            tanks(SideId::enemy),
            tanks(|side| side)
        );
        println!(
            "    drawn {}, ended by a break {}, won by the first side {}, by the attacker {}",
            share(&|battle| battle.winner.is_none()),
            share(&|battle| battle.broken),
            share(&|battle| battle.winner == Some(SideId::First)),
            share(&|battle| battle.winner.is_some() && battle.winner == battle.attacker),
        );
    }
    let sum = |count: fn(&Fought) -> u32| {
        all.iter().filter(|battle| battle.attacker.is_some()).map(count).sum::<u32>() as usize
    };
    let men = sum(|battle| battle.men);
    println!(
        "  of {men} infantry casualties in the attacks, {} fell to shells",
        percent(sum(|battle| battle.shelled), men)
    );
}

/// The men on foot who fell in the last second, and whether to shells. A wound has no cause, so it counts as a shell's
/// if one burst beside the squad in that second.
fn casualties(battle: &Battle, men_left: &mut model::BySide<u8>) -> Vec<(u32, bool)> {
    /// No tank's round bursts as widely.
    const SHELL: Metres = Metres(20.0);
    let (events, setting) = (battle.events(Viewer::Observer), &battle.scenario().setting);
    let under_shells = |place: Point| {
        events.iter().any(|event| matches!(event, Event::Burst { at, radius, shell: Shell::Explosive | Shell::Bomblets } if *radius > SHELL && at.distance(place).0 <= radius.0 * setting.figures.cargo.spread))
    };
    let fallen = events.iter().filter_map(|event| match event {
        Event::Damaged { unit, at, damage: Damage::Casualties(men) } => {
            men_left[*unit] -= men;
            Some((u32::from(*men), under_shells(*at)))
        }
        Event::Destroyed(loss) if loss.cause != Cause::Surrendered => Some((
            u32::from(men_left[loss.unit?]),
            loss.weapon.is_some_and(|weapon| setting.rules[weapon].kind == WeaponKind::Indirect),
        )),
        _ => None,
    });
    fallen.collect()
}

/// Guns fire on and on from one place in a generated attack. The commander on the other side has whatever it was given.
pub fn counter_battery(trials: &Trials) {
    const SECONDS: u32 = 600;
    let answered = trials.each_seed(100, |seed| {
        let generator = BattleGenerator {
            seed,
            size: 256,
            units: 100,
            mission: Mission::Attack,
            attacker: SideId::BOTH[seed as usize % 2],
            ..BattleGenerator::default()
        };
        let (idle, commander) = (
            Ai::named("none", SideId::First, seed).expect("it is built in"),
            Ai::commander(Doctrine::default(), SideId::Second, seed),
        );
        let mut game = lab::trial(trials.with_figures(generator.scenario()), SideId::First, idle, commander);
        let known = game.battle().situation(Viewer::Side(SideId::First));
        let (battery, guns) = known.batteries.iter().find_map(|it| Some((it.battery, it.at?)))?;
        let map = game.battle().scenario().setting.map.clone();
        let at = map
            .clamp(
                guns + (Cell::new(map.width() / 2, map.height() / 2).centre() - guns).direction()
                    * Metres(2000.0).cells(),
            )
            .cell();
        game.order(
            SideId::First,
            Order::FireMission { battery, at, shell: Shell::Explosive, volleys: u8::MAX },
        )
        .ok()?;
        let mut opened = None;
        while game.battle().outcome().is_none()
            && opened.is_none_or(|tick| game.battle().tick().since(tick) < SECONDS)
        {
            game.step();
            for event in game.battle().events(Viewer::Observer) {
                match event {
                    Event::Firing { battery: firing, .. } if *firing == battery => {
                        opened = Some(game.battle().tick())
                    }
                    Event::Displacing { formation, .. } if Battery::OnMap(*formation) == battery => {
                        return Some(true);
                    }
                    _ => {}
                }
            }
        }
        game.battle().outcome().is_none().then_some(false)
    });
    let tried: Vec<bool> = answered.into_iter().flatten().collect();
    println!(
        "Of {} batteries that fire from one place, {} are shelled within ten minutes",
        tried.len(),
        percent(tried.iter().filter(|shelled| **shelled).count(), tried.len())
    );
}
