//! What one side knows at one tick. The window and the AIs get this, and never the battle itself.

use std::sync::{Arc, OnceLock};

use nav::{Mark, NavMap};
use serde::{Deserialize, Serialize};
use terrain::{Bearing, Cell, Map, Metres, Point};

use crate::plan::Mission;
use crate::{
    Allowance, BatteryView, Contact, ContactId, DangerCache, DangerPicture, Demolition, Event, FireArc,
    FormationId, LocatedGuns, MAX_WEAPONS, Masking, ObjectiveId, Outcome, Procedures, Recipient, Setting,
    SideId, Suspicion, Tick, Training, TypeId, UnitId, Waypoint,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Viewer {
    Side(SideId),
    /// Sees the units and orders of both sides, and so has no contacts.
    Observer,
}

impl Viewer {
    pub fn commands(self, side: SideId) -> bool {
        self == Viewer::Observer || self == Viewer::Side(side)
    }
}

#[derive(Clone)]
pub struct SideView {
    pub setting: Arc<Setting>,
    /// The viewer's obstacle map: a snapshot on which any number of routes can be tried.
    pub nav: NavMap,
    pub situation: Situation,
    /// It may be handed on to the same viewer's next view.
    pub danger_cache: DangerCache,
    danger: OnceLock<DangerPicture>,
}

impl SideView {
    pub fn new(
        setting: Arc<Setting>,
        nav: NavMap,
        situation: Situation,
        danger_cache: DangerCache,
    ) -> SideView {
        SideView { setting, nav, situation, danger_cache, danger: OnceLock::new() }
    }

    pub fn danger(&self) -> &DangerPicture {
        self.danger.get_or_init(|| {
            let missions = self.batteries.iter().filter_map(|it| Some((it.weapon, it.mission?)));
            let maskings = Masking::all(&self.setting, self.clouds.iter(), missions);
            let (setting, cache) = (self.setting.clone(), self.danger_cache.clone());
            DangerPicture::new(setting, self.tick, self.contacts.iter(), &self.suspicions, &maskings, cache)
        })
    }
}

impl std::ops::Deref for SideView {
    type Target = Situation;
    fn deref(&self) -> &Situation {
        &self.situation
    }
}

/// The part of a view that changes, as plain data.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Situation {
    pub viewer: Viewer,
    pub tick: Tick,
    /// The viewer's own, in the order of their ids, with the lost and those still to come.
    pub units: Vec<UnitView>,
    /// The viewer's own, in the order of their ids.
    pub formations: Vec<FormationView>,
    pub marches: Vec<MarchView>,
    /// In the order of their ids.
    pub contacts: Vec<Contact>,
    /// Where else the viewer expects the enemy.
    pub suspicions: Arc<Vec<Suspicion>>,
    pub wrecks: Arc<Vec<Wreck>>,
    /// Known obstacles, rubble, and dropped and laid bridges.
    pub marks: Arc<Vec<(Cell, Mark)>>,
    pub clouds: Vec<Cloud>,
    pub batteries: Vec<BatteryView>,
    /// Registered artillery targets.
    pub targets: Vec<Cell>,
    /// Enemy guns that have been located.
    pub located: Vec<LocatedGuns>,
    /// The viewer's bridges that are ready to be blown.
    pub demolitions: Vec<Demolition>,
    /// What the viewer has drawn. The observer has none.
    pub drawings: Arc<Vec<crate::Drawing>>,
    /// What is left to prepare, before the first tick.
    pub allowance: Allowance,
    /// Who holds each objective of the viewer's setting, as far as the viewer knows.
    pub holders: Vec<Option<SideId>>,
    /// The objectives on which both sides have steady troops, as far as the viewer knows.
    pub contested: Vec<ObjectiveId>,
    /// How near each side that the viewer commands is to breaking off.
    pub attrition: [Option<Attrition>; 2],
    /// As far as the viewer knows.
    pub scores: [u32; 2],
    /// Whether each side offers a ceasefire.
    pub truce: [bool; 2],
    /// What the viewer learnt in the last tick.
    pub events: Vec<Event>,
    pub outcome: Option<Outcome>,
}

impl Situation {
    /// Brings back any unit or contact that a file or a message has put off the map.
    pub fn keep_on(&mut self, map: &Map) {
        let places = self.units.iter_mut().map(|unit| &mut unit.at);
        for at in places.chain(self.contacts.iter_mut().map(|contact| &mut contact.at)) {
            if map.cell_at(*at).is_none() {
                *at = map.clamp(*at);
            }
        }
    }

    #[inline]
    pub fn unit(&self, id: UnitId) -> Option<&UnitView> {
        place_in(&self.units, id.0, |unit| unit.id.0).map(|place| &self.units[place])
    }

    #[inline]
    pub fn formation(&self, id: FormationId) -> Option<&FormationView> {
        self.place_of(id).map(|place| &self.formations[place])
    }

    /// Where a formation is in the list of them.
    #[inline]
    pub fn place_of(&self, id: FormationId) -> Option<usize> {
        place_in(&self.formations, id.0, |formation| formation.id.0)
    }

    /// The units of a platoon, lost ones too. A company has none of its own.
    pub fn units_of(&self, platoon: FormationId) -> &[UnitView] {
        let first = self.units.partition_point(|unit| unit.platoon < platoon);
        let count = self.units[first..].iter().take_while(|unit| unit.platoon == platoon).count();
        &self.units[first..first + count]
    }

    /// The platoons of a company or battalion.
    pub fn platoons_of(&self, above: FormationId) -> impl Iterator<Item = &FormationView> {
        self.formations.iter().filter(move |it| {
            it.id != above && self.is_within(it.id, above) && !self.units_of(it.id).is_empty()
        })
    }

    /// A formation, then its company or battalion, and so on up.
    pub fn chain_of_command(&self, formation: FormationId) -> impl Iterator<Item = FormationId> {
        std::iter::successors(Some(formation), |id| self.formation(*id)?.parent).take(Echelon::ALL.len())
    }

    /// Whether a formation is `above`, or part of it.
    pub fn is_within(&self, formation: FormationId, above: FormationId) -> bool {
        self.chain_of_command(formation).any(|id| id == above)
    }

    pub fn echelon(&self, formation: FormationId) -> Echelon {
        let is_company = |it: &FormationView| it.parent == Some(formation) && self.units_of(it.id).is_empty();
        match self.units_of(formation) {
            [] if self.formations.iter().any(is_company) => Echelon::Battalion,
            [] => Echelon::Company,
            _ => Echelon::Platoon,
        }
    }

    /// The last march that this body was given. An order still on its way is the newer one.
    pub fn latest_march(&self, who: &Recipient) -> Option<&MarchView> {
        self.marches.iter().filter(|march| march.who == *who).max_by_key(|march| march.starts)
    }
}

/// Where a number is, in a list in their order. They mostly run on without a gap, which spares a search.
#[inline]
fn place_in<T>(list: &[T], wanted: u16, number: impl Fn(&T) -> u16) -> Option<usize> {
    let likely = usize::from(wanted.checked_sub(number(list.first()?))?);
    let is_there = list.get(likely).is_some_and(|it| number(it) == wanted);
    if is_there { Some(likely) } else { list.binary_search_by_key(&wanted, number).ok() }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnitView {
    pub id: UnitId,
    pub side: SideId,
    pub platoon: FormationId,
    pub kind: TypeId,
    pub status: Status,
    pub activity: Activity,
    pub at: Point,
    pub heading: Bearing,
    pub turret: Bearing,
    /// Metres a second; below zero in reverse.
    pub speed: f32,
    pub men: u8,
    pub immobilised: bool,
    pub disarmed: bool,
    /// This and the next three run from 0 to 1.
    pub morale: f32,
    pub suppression: f32,
    pub ammunition: f32,
    pub dug_in: f32,
    /// Towards the enemy that it is watching.
    pub hull_down: bool,
    /// It waits behind its crest or in its position, with only its commander's head showing.
    #[serde(default)]
    pub turret_down: bool,
    /// The one that is lit.
    #[serde(default)]
    pub searchlight: crate::Searchlight,
    /// Its place in `Situation::marches`.
    pub march: Option<u16>,
    /// Salvos of smoke grenades left.
    #[serde(default)]
    pub smoke: u8,
    pub told_to_fire: Option<FireTarget>,
    /// What an engineer or supply vehicle still carries.
    pub stores: Option<Stores>,
    /// Left for each of its type's weapons, in their order.
    pub rounds: Option<[u16; MAX_WEAPONS]>,
}

/// What a unit carries besides its ammunition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stores {
    pub bridge: bool,
    pub line_charges: u8,
    /// Cells that it can mine.
    pub mines: u16,
    /// Whole loads of a vehicle's ammunition.
    pub supply: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Echelon {
    Platoon,
    Company,
    Battalion,
}

impl Echelon {
    pub const ALL: [Echelon; 3] = [Echelon::Platoon, Echelon::Company, Echelon::Battalion];
}

/// What a unit has been ordered to fire at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FireTarget {
    Contact(ContactId),
    Area(Cell),
}

/// Percentages of the points that a side started with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attrition {
    pub lost: u8,
    pub break_at: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// A reinforcement that has not arrived.
    Expected,
    Active,
    /// Riding in this carrier.
    Aboard(UnitId),
    Destroyed,
    /// It has left the map by an exit.
    Exited,
}

impl Status {
    /// On the map, in a carrier or not.
    pub fn is_alive(self) -> bool {
        matches!(self, Status::Active | Status::Aboard(_))
    }
}

/// What a unit is doing, or why it has stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Activity {
    #[default]
    Idle,
    Defending,
    DiggingIn,
    /// On the ground that it has picked to fire from.
    InPosition,
    /// A carrier, while its squads assault.
    InCover,
    Supporting,
    /// It has been left behind, and follows by itself.
    CatchingUp,
    AwaitingOrders,
    Planning,
    /// For a time or a go signal.
    Waiting,
    /// For the rest of its formation.
    KeepingStation,
    /// Behind other traffic.
    Queuing,
    Overwatch,
    Moving,
    Mounting,
    Breaching,
    Demolishing,
    LayingBridge,
    LayingMines,
    Rearming,
    /// For a bridge to be laid.
    AwaitingBridge,
    NoRoute,
    Engaging,
    /// Until the shells on its position stop.
    Sheltering,
    LeavingShells,
    TakingCover,
    Withdrawing,
    Immobilised,
    /// Its weapons are not manned.
    Unready,
    /// Stunned by an ambush.
    Surprised,
    Pinned,
    Routing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FormationView {
    pub id: FormationId,
    /// Its id in the scenario file.
    pub key: Arc<str>,
    pub name: Arc<str>,
    pub side: SideId,
    pub parent: Option<FormationId>,
    pub procedures: Procedures,
    pub training: Training,
    /// Whether its radio reaches a headquarters.
    pub in_contact: bool,
    /// Seconds that an order given now would take to reach it.
    pub delay: u32,
    pub arc: Option<FireArc>,
    /// It has lost its cohesion, and takes no orders to move before then.
    pub broken_until: Option<Tick>,
    /// The side's AI leaves it to the scenario's orders.
    #[serde(default)]
    pub scripted: bool,
    /// A platoon is running out of rounds for one of its weapons.
    #[serde(default)]
    pub low_ammunition: bool,
    /// That of a platoon which has been left to a subordinate commander.
    pub mission: Option<Arc<Mission>>,
}

/// A body of units with a chain of waypoints, or such an order still on its way to them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MarchView {
    pub side: SideId,
    pub who: Recipient,
    /// The platoon or company that it reports as.
    pub formation: FormationId,
    /// Those not yet reached.
    pub waypoints: Vec<Waypoint>,
    /// The route to each of `waypoints`, as far as they are planned. The first is whole, from where
    /// its leg began.
    pub legs: Vec<Arc<[Point]>>,
    /// How far along the first leg the march has come.
    pub travelled: Metres,
    /// The estimate for the planned legs that remain, without any wait, and for each of them but the first.
    pub seconds_left: f32,
    #[serde(default)]
    pub later_seconds: Vec<f32>,
    /// Set while the order is still on its way.
    pub starts: Option<Tick>,
    pub patrol: bool,
    /// A patrol's whole round, once it has been put in order. It ends with `waypoints`, the last of which
    /// is the way back to where the patrol began.
    pub lap: Vec<Waypoint>,
}

impl MarchView {
    /// What is left of each planned leg, without any wait.
    pub fn seconds_ahead(&self) -> Vec<f32> {
        let first = (self.seconds_left - self.later_seconds.iter().sum::<f32>()).max(0.0);
        [first].into_iter().chain(self.later_seconds.iter().copied()).take(self.legs.len()).collect()
    }

    /// When it will be done with each waypoint, as far as they are planned and wait for no signal.
    pub fn arrivals(&self, now: Tick) -> Vec<Tick> {
        crate::march::arrivals(now, &self.waypoints, &self.seconds_ahead())
    }

    /// What is left of each planned leg, with its waypoint.
    pub fn legs_ahead(&self) -> impl Iterator<Item = (Vec<Point>, &Waypoint)> {
        let mut behind = self.travelled.cells();
        let rest = move |leg: &Arc<[Point]>| {
            let (mut skip, mut points) = (std::mem::take(&mut behind), leg.to_vec());
            while let [from, to, ..] = points[..] {
                let length = (to - from).length();
                if skip < length {
                    points[0] = from.lerp(to, skip / length);
                    break;
                }
                skip -= length;
                points.remove(0);
            }
            points
        };
        self.legs.iter().map(rest).zip(&self.waypoints)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wreck {
    pub side: SideId,
    pub kind: TypeId,
    pub at: Point,
    pub heading: Bearing,
    /// When the viewer first knew of it.
    pub since: Tick,
}

/// A cloud of smoke, or the light of a flare. Both drift with the wind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cloud {
    pub kind: CloudKind,
    pub at: Point,
    pub radius: Metres,
    pub since: Tick,
    pub until: Tick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CloudKind {
    Smoke,
    Flare,
}
