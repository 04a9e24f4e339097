//! What a commander is asked to do, and what it shows of its thinking.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use terrain::{Cell, Point};

use crate::{Battery, FormationId, Tick};

/// The most points of an axis, and the most support positions.
pub const MAX_MISSION_POINTS: usize = 8;
/// The most formations, and the most batteries, that one mission names.
pub const MAX_MISSION_FORCES: usize = 256;

/// What some formations are to achieve together. How they do it is left to their commander.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mission {
    /// With all under them.
    pub formations: Vec<FormationId>,
    pub task: MissionTask,
    pub at: Cell,
    /// The axis. In a delay, the positions to fight from on the way back to `at`.
    #[serde(default)]
    pub via: Vec<Cell>,
    /// When an attack crosses its start line, or a support opens fire. A delay keeps the enemy from `at` until then.
    pub time: Option<Tick>,
    /// The percentage of its strength on losing which it gives up.
    pub losses: Option<u8>,
    /// Those that are lent to it. Guns among its formations need not be named.
    #[serde(default)]
    pub batteries: Vec<Battery>,
    /// Where an attack forms up, and the places from which it is supported, if that is not left to it.
    pub start_line: Option<Cell>,
    #[serde(default)]
    pub support: Vec<Cell>,
}

impl Mission {
    pub fn new(formations: Vec<FormationId>, task: MissionTask, at: Cell) -> Mission {
        Mission { formations, task, at, ..Mission::default() }
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        [self.at].into_iter().chain(self.start_line).chain(self.via.iter().chain(&self.support).copied())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MissionTask {
    /// Take the place, and then hold it.
    #[default]
    Attack,
    Defend,
    /// Fight from one position after another, back to the place.
    Delay,
    /// Watch the ground round the place, and give way to any enemy who comes near.
    Screen,
    /// Fire on the place from afar.
    Support,
}

impl MissionTask {
    pub const ALL: [MissionTask; 5] = [
        MissionTask::Attack,
        MissionTask::Defend,
        MissionTask::Delay,
        MissionTask::Screen,
        MissionTask::Support,
    ];

    pub fn name(self) -> &'static str {
        match self {
            MissionTask::Attack => "attack",
            MissionTask::Defend => "defend",
            MissionTask::Delay => "delay",
            MissionTask::Screen => "screen",
            MissionTask::Support => "support",
        }
    }
}

/// What a subordinate says of its mission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Progress {
    /// It is on its start line, or in its positions.
    Ready,
    /// It has lost half of what it was to accept, or its assault has been thrown back.
    InTrouble,
    Done,
    GivenUp,
}

/// A commander's plan, for drawing on the map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// When the course of action was chosen.
    pub made: Tick,
    /// The course of action in one line.
    pub intent: String,
    /// Why, a sentence each.
    pub reasons: Vec<String>,
    /// The courses that it weighed, the chosen one first.
    pub courses: Vec<CourseOfAction>,
    pub taskings: Vec<Tasking>,
    pub start_lines: Vec<StartLine>,
    pub operations: Vec<OperationStatus>,
}

/// How far some platoons have got with their task at one place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OperationStatus {
    pub platoons: Vec<FormationId>,
    pub task: MissionTask,
    pub at: Cell,
    /// As it stands within a sentence.
    pub place: String,
    pub stage: Stage,
    /// An estimate while an attack forms up.
    pub h_hour: Tick,
    /// The last that it has reported.
    pub progress: Option<Progress>,
}

/// The line that an attack crosses at its H-hour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StartLine {
    pub ends: [Point; 2],
    pub time: Tick,
}

/// A course of action that was weighed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CourseOfAction {
    pub name: String,
    /// The lead in points that it expects against the enemy's best replies.
    pub value: f32,
}

/// One platoon's part in the plan: an arrow from `from` to `to`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tasking {
    pub formation: FormationId,
    pub duty: Duty,
    pub from: Point,
    pub to: Point,
    /// What it watches or fires on from there.
    pub watching: Option<Point>,
    pub reason: String,
    /// About when it will be there.
    pub arrives: Option<Tick>,
    /// Its own objective, if it is forming up for an assault.
    pub then: Option<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Duty {
    Scout,
    Overwatch,
    Assemble,
    SupportByFire,
    Assault,
    Breach,
    Defend,
    Reserve,
    Withdraw,
    /// Drives into an objective that seems to be empty.
    Claim,
    /// Guns, air defence and headquarters, behind the fighting.
    Follow,
    /// Lays a bridge where it is sent.
    Bridge,
    /// Mines the line from what it watches to where it is sent.
    Mine,
}

impl Duty {
    /// For a label on the map.
    pub fn name(self) -> &'static str {
        match self {
            Duty::Scout => "scout",
            Duty::Overwatch => "overwatch",
            Duty::Assemble => "assemble",
            Duty::SupportByFire => "support by fire",
            Duty::Assault => "assault",
            Duty::Breach => "breach",
            Duty::Defend => "defend",
            Duty::Reserve => "reserve",
            Duty::Withdraw => "withdraw",
            Duty::Claim => "claim",
            Duty::Follow => "follow",
            Duty::Bridge => "bridge",
            Duty::Mine => "mine",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// Nothing has been planned yet.
    Received,
    /// Short of the place, with its guns or its eyes on it.
    Covering,
    /// Moving into positions there, or holding them.
    Holding,
    /// Making for the start line.
    FormingUp,
    /// H-hour has been set. The guns and the fire support open, and the rest wait.
    Softening,
    Assault,
    /// It has given up, and what is left of it keeps out of harm.
    Withdrawn,
}
