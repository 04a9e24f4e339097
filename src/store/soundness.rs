//! What a stored scenario must satisfy before a battle is built on it. A scenario file gets these
//! checks with line numbers as it is loaded; one inside a save has passed them once already, so a
//! failure here means damage.

use model::{Echelon, MAX_NUMBER, MAX_WAYPOINTS, Rules, Setting};
use scenario::{Formation, MAX_UNITS, Scenario};

use super::Fault;
use super::audit::Bounds;

pub fn check(scenario: &Scenario) -> Result<Bounds, Fault> {
    let units: usize = scenario.formations.iter().map(|formation| formation.units.len()).sum();
    require(units <= MAX_UNITS && scenario.formations.len() <= MAX_NUMBER, "it has too many units")?;
    let is_sound = scenario.formations.is_sound(|it| it.side) && scenario.support.is_sound(|it| it.side);
    require(is_sound, "its sides are mixed")?;
    let bounds = Bounds::of(scenario);
    bounds.audit_finite(scenario)?;
    check_setting(&scenario.setting)?;
    scenario.formations.iter().try_for_each(|formation| check_formation(scenario, formation))?;
    Ok(bounds)
}

pub fn check_setting(setting: &Setting) -> Result<(), Fault> {
    Bounds::of_setting(setting, Default::default()).audit_finite(setting)?;
    scenario::out_of_range(setting).map_or(Ok(()), |fault| Err(Fault::Damaged(fault)))?;
    check_rules(&setting.rules)
}

fn check_rules(rules: &Rules) -> Result<(), Fault> {
    for unit in &rules.units {
        let armed = unit.weapons.iter().all(|mounting| rules.weapon_id(&mounting.weapon).is_some());
        require(armed, "a unit type has an unknown weapon")?;
    }
    Ok(())
}

fn check_formation(scenario: &Scenario, formation: &Formation) -> Result<(), Fault> {
    let parent = formation.parent.map(|parent| &scenario.formations[parent]);
    let is_company = |parent: &Formation| parent.units.is_empty();
    let fits = parent.is_none_or(|parent| is_company(parent) && parent.side == formation.side);
    require(fits, "a formation's parent is no company or battalion of its side")?;
    let above = std::iter::successors(parent, |it| it.parent.map(|parent| &scenario.formations[parent]));
    require(above.take(Echelon::ALL.len()).count() < Echelon::ALL.len(), "a chain of command is too long")?;
    require(formation.orders.len() <= MAX_WAYPOINTS, "a formation has too many waypoints")
}

pub(super) fn require(holds: bool, otherwise: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::damaged(otherwise)) }
}
