//! What happens in a battle, and why an order is refused.
//!
//! The observer gets every event whole. A side gets only those that it witnessed, with `None` in
//! place of whatever it does not know, and never an enemy's `UnitId` or `FormationId`.

use nav::Mark;
use serde::{Deserialize, Serialize};
use terrain::{Cell, Metres, Point};

use crate::plan::Progress;
use crate::{
    Barrier, Battery, FormationId, Identity, ObjectiveId, Shell, SideId, ThreatSource, Tick, TypeId, UnitId,
    WeaponId,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    /// It has finished its last waypoint.
    Arrived {
        formation: FormationId,
        at: Point,
    },
    NoRoute {
        formation: FormationId,
        to: Cell,
        /// As far as its side knows.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        barrier: Option<Barrier>,
    },
    /// News made it plan again; `delay` is the seconds that the new route adds.
    Rerouted {
        formation: FormationId,
        at: Point,
        delay: i32,
        /// The enemy whose view it is keeping out of, if that and not an obstacle is why.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        avoids: Option<Avoided>,
    },
    /// A new contact, or one seen again after a minute or more.
    Sighted {
        side: SideId,
        by: FormationId,
        at: Point,
        identity: Identity,
        unit: Option<UnitId>,
    },
    /// Once for each stretch of obstacle, not for each cell.
    ObstacleFound {
        side: SideId,
        by: FormationId,
        at: Cell,
        mark: Mark,
    },
    /// `from` is unknown when an unseen enemy fires. `flight` is in seconds.
    Fired {
        side: SideId,
        unit: Option<UnitId>,
        weapon: WeaponId,
        from: Option<Point>,
        to: Point,
        flight: f32,
    },
    /// A shell, bomb, mine or heavy round goes off.
    Burst {
        at: Point,
        shell: Shell,
        radius: Metres,
    },
    Damaged {
        unit: UnitId,
        at: Point,
        damage: Damage,
    },
    Destroyed(Loss),
    Routed {
        unit: UnitId,
        at: Point,
    },
    Rallied {
        unit: UnitId,
        at: Point,
    },
    /// Its standing procedures made it break contact.
    Withdrawing {
        formation: FormationId,
        at: Point,
    },
    /// It has done something by itself.
    Reacted {
        formation: FormationId,
        at: Point,
        reaction: Reaction,
    },
    /// Of its mission.
    Reported {
        formation: FormationId,
        at: Point,
        progress: Progress,
    },
    /// It will miss the time of a waypoint by about so many seconds.
    Late {
        formation: FormationId,
        to: Cell,
        seconds: u32,
    },
    /// Fire from an unseen enemy has stunned it.
    Ambushed {
        formation: FormationId,
        at: Point,
    },
    /// It has lost its cohesion: it falls back, and takes no orders to move for a while.
    Broke {
        formation: FormationId,
        at: Point,
    },
    /// It takes orders again.
    Regrouped {
        formation: FormationId,
        at: Point,
    },
    /// The side has lost `percent` of its points, and will break off at `break_at`.
    Wavering {
        side: SideId,
        percent: u8,
        break_at: u8,
    },
    /// An order that had been accepted, or that the scenario gave, has come to nothing.
    OrderFailed {
        side: SideId,
        formation: Option<FormationId>,
        battery: Option<Battery>,
        reason: String,
    },
    Breached {
        formation: FormationId,
        at: Cell,
    },
    BridgeDropped {
        at: Cell,
    },
    BridgeLaid {
        formation: FormationId,
        at: Cell,
    },
    /// A prepared bridge still stands, because no steady firing party is near it.
    DemolitionFailed {
        side: SideId,
        at: Cell,
    },
    /// A platoon is running out of rounds for this weapon.
    LowAmmunition {
        formation: FormationId,
        weapon: WeaponId,
        at: Point,
    },
    /// A supply vehicle has filled it up.
    Rearmed {
        formation: FormationId,
        at: Point,
    },
    /// A supply vehicle has given out all that it had.
    SupplyUsedUp {
        unit: UnitId,
        at: Point,
    },
    /// Enemy guns have been located in a new place. `at` is none for guns off the map.
    GunsLocated {
        side: SideId,
        at: Option<Point>,
    },
    /// Guns on the map have been shelled, and are moving.
    Displacing {
        formation: FormationId,
        at: Point,
    },
    /// A battery off the map is being shelled, and is silent for a while.
    BatteryShelled {
        side: SideId,
        battery: Battery,
        guns_lost: u8,
    },
    /// The first of its units has left the map by an exit.
    Exited {
        formation: FormationId,
        objective: ObjectiveId,
    },
    /// The first volley of a fire mission is on its way.
    Firing {
        side: SideId,
        battery: Battery,
        at: Cell,
        shell: Shell,
    },
    /// A fire mission has ended because friends have come near it.
    Lifted {
        side: SideId,
        battery: Battery,
        at: Cell,
    },
    AirStrike {
        side: SideId,
        at: Point,
        shot_down: u8,
    },
    ObjectiveTaken {
        objective: ObjectiveId,
        side: SideId,
    },
    Reinforced {
        formation: FormationId,
        at: Point,
    },
    Message {
        side: Option<SideId>,
        text: String,
    },
}

/// A drill that a formation has carried out, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reaction {
    LeftShells,
    /// The shells have stopped.
    WentBack,
    /// A vehicle has backed away from an enemy whom it cannot harm.
    Outmatched,
    /// The same, after a hit from a flank.
    Flanked,
    /// Its march has found a way round the place where that happened.
    WentRound,
    /// For a long move.
    Mounted,
    /// Squads for which there are no seats follow by themselves.
    SomeWalk,
    LeftStragglers,
    /// Squads whose carrier is lost or crippled have dropped out of its march, and wait for orders.
    SquadsStranded,
    CarriersStayBack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Damage {
    Immobilised,
    Disarmed,
    Casualties(u8),
}

/// Who was lost, to whom, with what, from where, and why it got through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loss {
    pub tick: Tick,
    pub side: SideId,
    pub unit: Option<UnitId>,
    pub kind: TypeId,
    pub at: Point,
    pub cause: Cause,
    pub killer: Option<UnitId>,
    pub killer_kind: Option<TypeId>,
    pub weapon: Option<WeaponId>,
    pub from: Option<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// Both figures are millimetres.
    Penetrated {
        aspect: Aspect,
        penetration: f32,
        armour: f32,
    },
    /// The squad's last men fell.
    Casualties,
    Mine,
    /// Its crew left a vehicle that could no longer move or fight.
    Abandoned,
    /// It was inside a carrier that was destroyed.
    Passenger,
    /// Its men were cut off, and gave up.
    Surrendered,
    /// It went down with a bridge.
    Fell,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aspect {
    Front,
    Side,
    Rear,
    Top,
}

/// Why an order was not accepted. None of these depends on anything that the side has not seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum Refusal {
    #[error("orders wait until the turn has been played")]
    TurnUnderWay,
    #[error("too many orders came at once")]
    TooFrequent,
    #[error("the connection to the host is down")]
    NotConnected,
    #[error("the battle is over")]
    BattleOver,
    #[error("that is not one of this side's formations, units or batteries")]
    NotYours,
    #[error("none of those units can take orders")]
    NobodyLeft,
    #[error("{0} is off the map")]
    OffMap(Cell),
    #[error("an order takes 1 to {0} waypoints")]
    WaypointCount(usize),
    #[error(
        "a spacing, range, time, facing or share of losses is out of range, or a list of places is too long"
    )]
    BadFigure,
    #[error("those units are routing or falling back, and take no orders to move yet")]
    Broken,
    #[error("there is no such contact")]
    NoContact,
    #[error("none of those units has a weapon for it that reaches")]
    NoWeapon,
    #[error("none of those units can see that ground")]
    OutOfSight,
    #[error("none of those units has smoke grenades left")]
    NoSmoke,
    #[error("only engineers can drop a bridge")]
    NeedsEngineers,
    #[error("there is no bridge at {0}")]
    NoBridge(Cell),
    #[error("the target is out of range")]
    OutOfRange,
    #[error("the battery has no ammunition left")]
    NoAmmunition,
    #[error("the battery has no such shell")]
    WrongShell,
    #[error("the battery's queue is full")]
    QueueFull,
    #[error("the battery has no such mission")]
    NoMission,
    #[error("those guns have not been located")]
    NotLocated,
    #[error("none of those units has a bridge to lay")]
    NeedsBridgeLayer,
    #[error("there is no gap at {0} that the bridge can span")]
    NoGap(Cell),
    #[error("none of those units has mines left")]
    NoMines,
    #[error("the bridge at {0} is not prepared for demolition")]
    NotPrepared(Cell),
    #[error("no steady firing party is near the bridge")]
    NoFiringParty,
    #[error("no supply vehicle has anything left")]
    NoSupply,
    #[error("there are no squads on foot, or no free seats for them")]
    NoSeats,
    #[error("there is no open ground near {0} to land on")]
    NoLandingZone(Cell),
    #[error("no supply vehicle that has anything left can be reached")]
    SupplyCutOff,
    #[error("no suspected position is marked or reported at {0}")]
    NotMarked(Cell),
    #[error("{0} suspected positions are marked already")]
    TooManyMarks(usize),
    #[error("the order has already reached them")]
    AlreadyReceived,
    #[error("only a platoon can be attached, and only to a company or battalion, once both are on the map")]
    CannotAttach,
    #[error("a company or battalion keeps at least one platoon")]
    LastPlatoon,
    #[error("a drawing has too few or too many points, or its text is not one short line")]
    BadDrawing,
    #[error("the map has {0} drawings already")]
    TooManyDrawings(usize),
    #[error("there is no such drawing")]
    NotDrawn,
    #[error("deployment is over")]
    DeploymentOver,
    #[error("{0} is outside this side's deployment zones")]
    OutsideZone(Cell),
    #[error("the ground at {0} will not take it")]
    BadGround(Cell),
    #[error("the side's allowance is used up")]
    AllowanceUsed,
}

/// The threat for which a march has changed its route.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Avoided {
    pub at: Cell,
    pub identity: Identity,
    pub source: ThreatSource,
}
