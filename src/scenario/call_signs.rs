//! The names that the generator and the editor give to new formations.

use std::collections::BTreeMap;

use model::{Role, UnitType};

/// What a platoon is for: that of its first unit, unless it carries engineers.
pub fn role<'a>(units: impl Iterator<Item = &'a UnitType> + Clone) -> Option<Role> {
    let mut roles = units.map(|unit| unit.role);
    roles.clone().find(|role| *role == Role::Engineer).or(roles.next())
}

/// Names the platoons that are directly under one battalion or side: `Mortars`, then `Mortars 2`.
#[derive(Default)]
pub struct Titles(BTreeMap<&'static str, usize>);

impl Titles {
    pub fn next(&mut self, role: Role) -> String {
        let count = self.0.entry(title(role)).or_default();
        *count += 1;
        if *count == 1 { title(role).into() } else { format!("{} {count}", title(role)) }
    }
}

/// As `1st` or `12th`.
pub fn ordinal(number: usize) -> String {
    let ending = match (number % 10, number % 100 / 10) {
        (_, 1) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}

/// What a platoon on its own is called.
pub fn title(role: Role) -> &'static str {
    match role {
        Role::Tank => "Tanks",
        Role::Ifv | Role::Carrier | Role::Rifle | Role::MachineGun => "Infantry",
        Role::Scout => "Scouts",
        Role::Truck => "Trucks",
        Role::Missile => "Anti-tank",
        Role::Engineer => "Engineers",
        Role::Headquarters => "HQ",
        Role::Mortar => "Mortars",
        Role::Artillery => "Guns",
        Role::AirDefence => "Air defence",
        Role::Helicopter => "Helicopters",
        Role::TransportHelicopter => "Lift",
        Role::BridgeLayer => "Bridging",
        Role::Supply => "Supply",
        Role::Radar => "Radar",
    }
}

/// A to Z, then AA, AB and so on.
pub fn letters(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    if index < 26 { last.to_string() } else { format!("{}{last}", letters(index / 26 - 1)) }
}
