//! Warns of missions in the fire plan that will not be fired as they are written.

use model::{Battery, PlannedFire, Tick, Wait, Weapon, WeaponKind};

use super::problem_sink::{At, ProblemSink, each};
use crate::{Arrival, Scenario};

pub fn review(report: &mut ProblemSink, scenario: &Scenario) {
    let setting = &scenario.setting;
    let mut volleys_left = scenario.support.map(|support| support.volleys);
    for (number, (at, &(battery, mission))) in each(&At::top("fire_plan"), &scenario.fire_plan).enumerate() {
        // Missions on signals may be meant as a choice.
        if let Battery::OffMap(id) = battery
            && !matches!(mission.wait, Some(Wait::Signal(_)))
        {
            let (support, left) = (&scenario.support[id], &mut volleys_left[id]);
            let (key, volleys) = match (mission.volleys, mission.seconds) {
                (0, Some(_)) => {
                    ("minutes", mission.most_volleys(&setting.rules[support.weapon], &setting.figures))
                }
                (0, None) => ("lift_within", 1),
                (volleys, _) => ("volleys", volleys),
            };
            if *left < volleys.into() {
                let cause =
                    format!("`{}` has only {} volleys for its whole plan", support.id, support.volleys);
                report.warn(&at.then(key), cause, "fire fewer, or give it more");
            }
            *left = left.saturating_sub(volleys.into());
        }
        if let Some(Wait::Until(lands)) = mission.wait {
            let others = scenario
                .fire_plan
                .iter()
                .enumerate()
                .filter(|(other, it)| *other != number && it.0 == battery);
            let mut others =
                others.filter_map(|(other, (_, it))| Some((other, span(scenario, battery, it)?, it)));
            // Smoke leaves the guns free between its volleys.
            let clash = others.find(|(other, (from, to), it)| {
                (*from, *other) < (lands, number)
                    && lands < *to
                    && !it.shell.fades()
                    && !mission.shell.fades()
            });
            if lands >= setting.end() {
                report.warn(
                    &at.then("minute"),
                    "this mission is never fired",
                    format!("the battle ends at minute {}", setting.minutes),
                );
            } else if let Some((_, (_, ends), _)) = clash {
                let cause =
                    format!("its battery is firing another mission until minute {:.1}", ends.0 as f32 / 60.0);
                report.warn(
                    &at.then("minute"),
                    cause,
                    "they will take turns, volley by volley: give one to another battery",
                );
            }
        }

        let Battery::OnMap(platoon) = battery else { continue };
        let guns = &scenario.formations[platoon];
        if let (Arrival::At(arrives), Some(Wait::Until(lands))) = (guns.arrival, mission.wait)
            && lands <= arrives
        {
            let cause = format!("`{}` does not arrive until minute {}", guns.id, arrives.0 as f32 / 60.0);
            report.warn(&at.then("minute"), cause, "the mission will wait for it");
        }
        let ends = [mission.at, mission.to.unwrap_or(mission.at)];
        let stays = scenario.chain_of_command(platoon).all(|id| scenario.formations[id].orders.is_empty());
        if stays && !weapons(scenario, battery).iter().any(|weapon| weapon.reaches(guns.at.centre(), ends)) {
            let cause = format!("{} is out of range of `{}`", mission.at, guns.id);
            report.warn(&at.then("at"), cause, "move the target or the guns");
        }
    }
}

fn weapons(scenario: &Scenario, battery: Battery) -> Vec<&Weapon> {
    let rules = &scenario.setting.rules;
    match battery {
        Battery::OffMap(id) => vec![&rules[scenario.support[id].weapon]],
        Battery::OnMap(id) => {
            let weapons =
                scenario.formations[id].units.iter().flat_map(|unit| rules.weapons_of(&rules[*unit]));
            weapons.filter(|weapon| weapon.kind == WeaponKind::Indirect).collect()
        }
    }
}

/// When a timed mission's first volley lands, and when its guns are free again.
fn span(scenario: &Scenario, battery: Battery, mission: &PlannedFire) -> Option<(Tick, Tick)> {
    let Some(Wait::Until(lands)) = mission.wait else { return None };
    let reload = u32::from(weapons(scenario, battery).first()?.reload);
    Some((lands, lands + mission.seconds.map_or(u32::from(mission.volleys) * reload, u32::from)))
}
