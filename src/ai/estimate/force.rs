//! The commander's own platoons, summed up from the view each turn.

use model::{
    Activity, FormationId, Role, Rules, SideView, Status, Targets, TypeId, UnitType, UnitView, WeaponKind,
};
use nav::{Mobility, Mover};
use terrain::{CELL_METRES, Class, Metres, Point};

/// What a platoon is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Arm {
    Infantry,
    Engineers,
    Tanks,
    Missiles,
    Helicopters,
    Scouts,
    Guns,
    AirDefence,
    Headquarters,
    Transport,
    Bridging,
    Minelayers,
    Supply,
    Radar,
}

impl Arm {
    fn of(kind: &UnitType) -> Arm {
        match kind.role {
            Role::Engineer if kind.mines > 0 && kind.weapons.is_empty() => Arm::Minelayers,
            Role::Tank => Arm::Tanks,
            Role::Ifv | Role::Carrier | Role::Rifle | Role::MachineGun => Arm::Infantry,
            Role::Scout => Arm::Scouts,
            Role::Truck | Role::TransportHelicopter => Arm::Transport,
            Role::BridgeLayer => Arm::Bridging,
            Role::Supply => Arm::Supply,
            Role::Radar => Arm::Radar,
            Role::Missile => Arm::Missiles,
            Role::Engineer => Arm::Engineers,
            Role::Headquarters => Arm::Headquarters,
            Role::Mortar | Role::Artillery => Arm::Guns,
            Role::AirDefence => Arm::AirDefence,
            Role::Helicopter => Arm::Helicopters,
        }
    }

    /// Whether it takes part in attacks and defences.
    pub fn fights(self) -> bool {
        self <= Arm::Helicopters
    }

    /// Whether it should keep its distance.
    pub fn stands_off(self) -> bool {
        matches!(self, Arm::Missiles | Arm::Helicopters)
    }
}

/// The points that a type adds to a direct-fire fight.
pub fn fighting_worth(kind: &UnitType) -> f32 {
    let share = match Arm::of(kind) {
        arm if arm.fights() => 1.0,
        Arm::Scouts => 0.6,
        _ => 0.2,
    };
    share * kind.cost.max(1) as f32
}

/// The range of a type's longest direct-fire weapon against the ground.
pub fn reach(rules: &Rules, kind: &UnitType) -> Metres {
    let weapons = rules
        .weapons_of(kind)
        .filter(|weapon| weapon.kind != WeaponKind::Indirect && weapon.targets != Targets::Air);
    Metres(weapons.map(|weapon| weapon.range.0).fold(0.0, f32::max))
}

#[derive(Clone, Debug)]
pub struct Platoon {
    pub id: FormationId,
    pub company: Option<FormationId>,
    pub battalion: Option<FormationId>,
    pub arm: Arm,
    /// The middle of the units that can still move.
    pub at: Point,
    /// Fighting points, less for damage, fear and empty racks.
    pub strength: f32,
    /// `strength` as a share of what it started with.
    pub condition: f32,
    /// Its slowest vehicle, or its men if they have to walk.
    pub mover: Mover,
    /// It has men on foot and vehicles that could carry them.
    pub dismounted: bool,
    pub has_infantry: bool,
    pub dug_in: bool,
    pub under_fire: bool,
    pub firing: bool,
    /// It has a march, or an order on its way.
    pub busy: bool,
    /// Its own drills or its nerves have taken over.
    pub falling_back: bool,
    pub no_route: bool,
    /// The lead unit's, for judging fields of fire.
    pub lead: TypeId,
}

impl Platoon {
    /// Those on the map that can still move, in the order of their ids.
    pub fn all(view: &SideView) -> Vec<Platoon> {
        let mut platoons: Vec<Platoon> = view
            .units
            .chunk_by(|a, b| a.platoon == b.platoon)
            .filter_map(|units| Platoon::of(view, units))
            .collect();
        for march in view.marches.iter().filter(|march| march.starts.is_some()) {
            let ordered = |platoon: &&mut Platoon| platoon.is_part_of(march.formation);
            platoons.iter_mut().filter(ordered).for_each(|platoon| platoon.busy = true);
        }
        platoons
    }

    fn of(view: &SideView, units: &[UnitView]) -> Option<Platoon> {
        let rules = &view.setting.rules;
        let kind = |unit: &UnitView| &rules[unit.kind];
        let able = || units.iter().filter(|unit| unit.status == Status::Active && !unit.immobilised);
        let at = Point::mean(able().map(|unit| unit.at))?;
        let alive = || units.iter().filter(|unit| unit.status.is_alive());

        // Carriers and trucks take the arm of whoever rides in them.
        let rank = |unit: &&UnitView| {
            (
                !matches!(kind(unit).role, Role::Carrier | Role::Truck | Role::TransportHelicopter),
                kind(unit).cost,
            )
        };
        let lead = units.iter().rev().max_by_key(rank)?.kind;
        let seats: u32 = able().map(|unit| u32::from(kind(unit).seats)).sum();
        let men: u32 = alive().filter(|unit| kind(unit).on_foot()).map(|unit| u32::from(unit.men)).sum();
        let rides = men <= seats;
        let movers = able().filter(|unit| !rides || !kind(unit).on_foot()).map(|unit| kind(unit).mover());
        let movers: Vec<Mover> = movers.collect();
        let road_speed = movers.iter().map(|mover| mover.road_speed).reduce(f32::min)?;
        let strength: f32 = alive().map(|unit| fighting_worth(kind(unit)) * fitness(unit, kind(unit))).sum();
        let most =
            |test: fn(&UnitView) -> bool| 2 * able().filter(|unit| test(unit)).count() > able().count();
        Some(Platoon {
            id: units[0].platoon,
            company: view.formation(units[0].platoon)?.parent,
            battalion: view.chain_of_command(units[0].platoon).nth(2),
            arm: if units.iter().any(|unit| Arm::of(kind(unit)) == Arm::Engineers) {
                Arm::Engineers
            } else {
                Arm::of(&rules[lead])
            },
            at,
            strength,
            condition: strength / units.iter().map(|unit| fighting_worth(kind(unit))).sum::<f32>(),
            mover: Mover { mobility: Mobility::of_group(&movers), road_speed },
            dismounted: seats > 0 && able().any(|unit| kind(unit).on_foot()),
            has_infantry: men > 0,
            dug_in: most(|unit| unit.dug_in > 0.3),
            under_fire: able().any(|unit| unit.suppression > 0.1),
            firing: able().any(|unit| unit.activity == Activity::Engaging),
            busy: able().any(|unit| unit.march.is_some()),
            falling_back: view.formation(units[0].platoon)?.broken_until.is_some()
                || most(|unit| matches!(unit.activity, Activity::Routing | Activity::Withdrawing)),
            no_route: able().any(|unit| unit.activity == Activity::NoRoute),
            lead,
        })
    }

    pub fn is_part_of(&self, formation: FormationId) -> bool {
        self.id == formation || self.company == Some(formation) || self.battalion == Some(formation)
    }

    pub fn walks(&self) -> bool {
        self.mover.mobility.class == Class::Foot
    }

    /// A rough time for a drive across country.
    pub fn seconds_to(&self, point: Point) -> f32 {
        self.seconds_over((point - self.at).length())
    }

    pub fn seconds_over(&self, cells: f32) -> f32 {
        let detour = if self.mover.mobility.class == Class::Foot { 1.2 } else { 1.9 };
        detour * cells / self.speed()
    }

    /// Cells a second on a road, at a fighting pace.
    pub fn speed(&self) -> f32 {
        (0.8 * self.mover.road_speed / CELL_METRES).max(0.01)
    }
}

/// The share of its worth that a unit can still bring to a fight.
fn fitness(unit: &UnitView, kind: &UnitType) -> f32 {
    let men = if kind.on_foot() { f32::from(unit.men) / f32::from(kind.men.max(1)) } else { 1.0 };
    let unarmed = unit.disarmed || (unit.ammunition <= 0.0 && !kind.weapons.is_empty());
    let state = if unarmed || unit.activity == Activity::Routing {
        0.1
    } else if unit.immobilised {
        0.3
    } else {
        1.0
    };
    men * state
}

pub fn strength<'a>(platoons: impl IntoIterator<Item = &'a Platoon>) -> f32 {
    platoons.into_iter().map(|platoon| platoon.strength).sum()
}

/// The mean of some points by weight.
pub fn centre_of_mass(points: impl IntoIterator<Item = (Point, f32)>) -> Option<Point> {
    let add = |(sum, total): (Point, f32), (at, weight): (Point, f32)| (sum + at * weight, total + weight);
    let (sum, total) = points.into_iter().fold((Point::ZERO, 0.0), add);
    (total > 0.0).then(|| sum * (1.0 / total))
}
