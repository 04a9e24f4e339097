//! A generated force's guns and aircraft off the map.

use model::{CombatArm, SideId, Weapon, WeaponKind};

use super::forces::Group;
use super::{BattleGenerator, MAX_SUPPORT, Mission, Purchase, SIDES};
use crate::SupportEntry;

/// The companies from which an attacker may have a salvo of rockets, and from which he has aircraft.
const FOR_ROCKETS: usize = 3;
const FOR_AIRCRAFT: usize = 5;

/// The size of a battery or a flight that is bought.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SupportStrength {
    /// Or launchers, or aircraft.
    pub guns: u8,
    /// Or sorties.
    pub volleys: u16,
}

impl SupportStrength {
    pub fn of(weapon: &Weapon) -> SupportStrength {
        match weapon.kind {
            WeaponKind::Bomb => SupportStrength { guns: 2, volleys: 2 },
            _ if weapon.salvo > 1 => SupportStrength { guns: 2, volleys: 1 },
            _ => SupportStrength { guns: 6, volleys: 20 },
        }
    }
}

fn bought(generator: &BattleGenerator, side: SideId, purchase: &Purchase) -> Vec<SupportEntry> {
    let find = |id: &str| generator.armies.rules().support_weapons().find(|weapon| weapon.id == id);
    let (mut batteries, mut flights) = (0, 0);
    let entry = |weapon: &Weapon| {
        let (title, number) = if weapon.kind == WeaponKind::Bomb {
            ("Flight", &mut flights)
        } else {
            ("Battery", &mut batteries)
        };
        *number += 1;
        let SupportStrength { guns, volleys } = SupportStrength::of(weapon);
        SupportEntry {
            id: format!("{}-{}-{number}", SIDES[side], title.to_lowercase()),
            name: Some(format!("{title} {number}")),
            side: SIDES[side].to_owned(),
            weapon: weapon.id.clone(),
            guns,
            volleys,
        }
    };
    purchase.support().filter_map(find).take(MAX_SUPPORT).map(entry).collect()
}

/// What the side bought. With no purchase, a battery for every four companies, and up to three more for an attacker.
/// Outside a meeting, any force of more than one group has one.
pub fn allot(generator: &BattleGenerator, side: SideId, forces: &[Vec<Group>; 2]) -> Vec<SupportEntry> {
    if let Some(purchase) = &generator.purchases[side] {
        return bought(generator, side, purchase);
    }
    let companies = |side: SideId| forces[side].iter().filter(|group| group.is_company).count();
    let (army, attacks) = (generator.army(side), generator.defends(side.enemy()));
    let batteries = match generator.mission {
        Mission::Meeting => (companies(side).min(companies(side.enemy())) + 1) / 4,
        _ if attacks && companies(side) > 1 => companies(side).min(3 + companies(side) / 4),
        _ => ((companies(side) + 2) / 4).max(usize::from(forces[side].len() > 1)),
    };
    let entry = |id: &str, weapon: &Weapon, guns, volleys| SupportEntry {
        id: format!("{}-{id}", SIDES[side]),
        name: None,
        side: SIDES[side].to_owned(),
        weapon: weapon.id.clone(),
        guns,
        volleys,
    };
    let battery = |number| {
        let guns = entry(&format!("battery-{number}"), army.howitzer()?, 6, if attacks { 30 } else { 20 });
        Some(SupportEntry { name: Some(format!("Battery {number}")), ..guns })
    };
    let has_salvo = attacks && companies(side) >= FOR_ROCKETS && generator.roll("salvo").is_multiple_of(3);
    let rockets =
        army.platoon(CombatArm::Rockets).filter(|_| has_salvo).and_then(|it| army.indirect_weapon(it));
    let has_aircraft = attacks && companies(side) >= FOR_AIRCRAFT;
    let bombs = army.rules.support_weapons().find(|weapon| has_aircraft && weapon.kind == WeaponKind::Bomb);
    (1..=batteries.min(12))
        .filter_map(battery)
        .chain(rockets.map(|weapon| entry("rockets", weapon, 2, 1)))
        .chain(bombs.map(|weapon| entry("air", weapon, 2, 2)))
        .collect()
}
