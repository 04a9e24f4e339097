//! Order input: the current tool and waypoint, and the orders that clicks and keys make. State only, no drawing.

use std::collections::VecDeque;

use model::plan::MissionTask;
use model::{
    Battery, Drawing, DrawingKind, MarchView, ObstacleKind, Order, Procedures, Recipient, Shape, SideView,
    Task, Waypoint,
};
use nav::PathMode;
use terrain::{Bearing, Cell, Point};

use super::fire_call::FireCall;
use super::lift::LiftParties;
use super::massed_fire::MassedFire;
use super::mission_draft::MissionDraft;
use crate::situation_map::selection::{Selection, centre, members};

/// What a click on the map does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum OrderTool {
    /// The left button selects, and the right one orders.
    #[default]
    Command,
    FireMission(Battery),
    CallForFire,
    /// It opens their list, and leaves the map as it is.
    Batteries,
    /// With no kind, it rubs drawings out.
    Draw(Option<DrawingKind>),
    Aim(AimedOrder),
    /// Its place, and then the parts of its plan.
    Mission(MissionTask),
    /// With no kind, it takes obstacles up.
    Lay(Option<ObstacleKind>),
    Register,
    Suspect,
    /// The place that the waypoint in focus is to have a view of.
    Watch,
    PrepareDemolition,
    Lift(LiftParties),
}

/// An order to the selection that is given by pointing at something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AimedOrder {
    Target,
    AreaFire,
    CoverArc,
    Face,
}

/// A waypoint that the panel is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaypointFocus {
    /// Counted from the end of the chain, which stays true as the first waypoints are reached.
    pub from_end: usize,
    /// It was clicked, so every control changes it. One that was only just placed follows the route buttons.
    pub editing: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WaypointChain {
    pub waypoints: Vec<Waypoint>,
    pub patrol: bool,
    /// Of a patrol under way: the points that it has been to in this lap.
    passed: Vec<Waypoint>,
    /// The way back to its start, which the battle adds to every patrol.
    home: Option<Waypoint>,
}

impl WaypointChain {
    fn of(march: &MarchView) -> WaypointChain {
        let passed = march.lap[..march.lap.len().saturating_sub(march.waypoints.len())].to_vec();
        WaypointChain {
            waypoints: march.waypoints.clone(),
            patrol: march.patrol,
            passed,
            home: march.lap.last().cloned(),
        }
    }

    /// The waypoints to give again, so that a patrol keeps all its points and gains none.
    fn into_waypoints(self) -> Vec<Waypoint> {
        let WaypointChain { mut waypoints, patrol, passed, home } = self;
        if patrol {
            waypoints.retain(|waypoint| Some(waypoint) != home.as_ref());
            waypoints.splice(..0, passed);
        }
        waypoints
    }
}

pub struct OrderInput {
    pub tool: OrderTool,
    /// The next waypoint, but for its place.
    pub next_waypoint: Waypoint,
    /// Whether the next chain is a patrol.
    pub patrol: bool,
    pub focus: Option<WaypointFocus>,
    pub fire_call: FireCall,
    /// The battery that the call was last shown for.
    pub(super) called: Option<Battery>,
    pub(super) massed_fire: MassedFire,
    /// The points and text so far.
    pub(super) drawing: Drawing,
    /// The signal that is to blow the next bridge to be prepared.
    pub demolition_signal: Option<u8>,
    /// How long the next area fire lasts.
    pub area_seconds: u16,
    /// Of the next arc, in degrees.
    pub arc_width: f32,
    /// The mission that is being drawn up.
    pub(super) draft: Option<MissionDraft>,
    /// What the player is to be told of the order that he has just given.
    pub(super) answer: Option<String>,
    pub outbox: Vec<Order>,
    /// Orders that the view does not show yet. The next waypoint must add to these.
    pub unanswered: VecDeque<Order>,
}

impl Default for OrderInput {
    fn default() -> Self {
        OrderInput {
            tool: OrderTool::Command,
            next_waypoint: Waypoint::default(),
            patrol: false,
            focus: None,
            fire_call: FireCall::default(),
            called: None,
            massed_fire: MassedFire::default(),
            drawing: Drawing::default(),
            demolition_signal: None,
            area_seconds: 60,
            arc_width: 60.0,
            draft: None,
            answer: None,
            outbox: Vec::new(),
            unanswered: VecDeque::new(),
        }
    }
}

impl OrderInput {
    pub fn order(&mut self, order: Order) {
        self.unanswered.push_back(order.clone());
        self.outbox.push(order);
    }

    /// A new selection starts afresh, but keeps the kind of route.
    pub fn clear(&mut self) {
        self.next_waypoint = Waypoint { path: self.next_waypoint.path, ..Waypoint::default() };
        (self.focus, self.patrol, self.tool) = (None, false, OrderTool::Command);
    }

    /// The latest waypoints that this body was given.
    pub fn chain(&self, view: &SideView, body: &Recipient) -> WaypointChain {
        let sent = self.unanswered.iter().rev().find_map(|order| match order {
            Order::Move { who, waypoints } | Order::Patrol { who, waypoints } if who == body => {
                let patrol = matches!(order, Order::Patrol { .. });
                Some(WaypointChain { waypoints: waypoints.clone(), patrol, ..WaypointChain::default() })
            }
            Order::Halt { who } | Order::Recall { who } if who == body => Some(WaypointChain::default()),
            _ => None,
        });
        sent.or_else(|| view.latest_march(body).map(WaypointChain::of)).unwrap_or_default()
    }

    pub fn send(&mut self, who: &Recipient, chain: WaypointChain) {
        let (who, patrol, waypoints) = (who.clone(), chain.patrol, chain.into_waypoints());
        self.order(match (waypoints.is_empty(), patrol) {
            (true, _) => Order::Halt { who },
            (false, true) => Order::Patrol { who, waypoints },
            (false, false) => Order::Move { who, waypoints },
        });
    }

    /// The chains that send the selection to a place, or with `adding` on to it. Several bodies keep their places to one another.
    pub fn chains_to(
        &self,
        view: &SideView,
        selection: &Selection,
        to: Point,
        facing: Option<Bearing>,
        adding: bool,
    ) -> Vec<(Recipient, WaypointChain)> {
        let start = |who| {
            let chain = if adding { self.chain(view, who) } else { WaypointChain::default() };
            let from =
                chain.waypoints.last().map(|last| last.to.centre()).or_else(|| centre(&members(view, who)));
            (who, chain, from.unwrap_or(to))
        };
        let bodies: Vec<(&Recipient, WaypointChain, Point)> = selection.0.iter().map(start).collect();
        let middle = Point::mean(bodies.iter().map(|(_, _, from)| *from)).unwrap_or(to);
        let widest = bodies.iter().map(|(_, _, from)| (*from - middle).length()).fold(1.0, f32::max);
        let squeeze = (6.0 * (bodies.len() as f32).sqrt() / widest).min(1.0);
        let extended = |(who, mut chain, from): (&Recipient, WaypointChain, Point)| {
            let to = view.setting.map.clamp(to + (from - middle) * squeeze).cell();
            chain.waypoints.push(Waypoint { to, facing, ..self.next_waypoint.clone() });
            chain.patrol |= self.patrol;
            (who.clone(), chain)
        };
        bodies.into_iter().map(extended).collect()
    }

    /// Sends the selection by [`OrderInput::chains_to`].
    pub fn place(
        &mut self,
        view: &SideView,
        selection: &Selection,
        to: Point,
        facing: Option<Bearing>,
        adding: bool,
    ) {
        if selection.0.is_empty() {
            return;
        }
        for (who, chain) in self.chains_to(view, selection, to, facing, adding) {
            self.send(&who, chain);
        }
        self.next_waypoint.wait = None;
        if self.next_waypoint.task == Task::Position {
            self.tool = OrderTool::Watch;
        }
        // What is done once is not meant for the next waypoint too.
        if matches!(self.next_waypoint.task, Task::LayBridge | Task::Demolish | Task::PickUp) {
            self.next_waypoint.task = Task::Move;
        }
        self.focus = Some(WaypointFocus { from_end: 0, editing: false });
    }

    /// The first selected body's chain, and the place in it of the waypoint in focus.
    pub fn focused(&self, view: &SideView, selection: &Selection) -> Option<(WaypointChain, usize)> {
        let chain = self.chain(view, selection.0.first()?);
        let index = chain.waypoints.len().checked_sub(self.focus?.from_end + 1)?;
        Some((chain, index))
    }

    /// The waypoint that the controls show and change: the one being edited, or else the next.
    pub fn current(&self, view: &SideView, selection: &Selection) -> Waypoint {
        let edited = self.focused(view, selection).filter(|_| self.editing());
        edited.map_or_else(|| self.next_waypoint.clone(), |(chain, index)| chain.waypoints[index].clone())
    }

    pub fn editing(&self) -> bool {
        self.focus.is_some_and(|focus| focus.editing)
    }

    /// Changes each selected body's chain at the waypoint in focus.
    pub fn amend(
        &mut self,
        view: &SideView,
        selection: &Selection,
        change: impl Fn(&mut Vec<Waypoint>, usize),
    ) {
        let Some(focus) = self.focus else { return };
        for who in &selection.0 {
            let was = self.chain(view, who);
            let Some(index) = was.waypoints.len().checked_sub(focus.from_end + 1) else { continue };
            let mut chain = was.clone();
            change(&mut chain.waypoints, index);
            if chain != was {
                self.send(who, chain);
            }
        }
    }

    /// Changes [`OrderInput::current`].
    pub fn set(&mut self, view: &SideView, selection: &Selection, change: impl Fn(&mut Waypoint)) {
        if self.editing() {
            self.amend(view, selection, |waypoints, index| change(&mut waypoints[index]));
        } else {
            change(&mut self.next_waypoint);
        }
    }

    /// Rearming needs no place, so it is ordered at once.
    pub fn set_task(&mut self, view: &SideView, selection: &Selection, task: Task) {
        if task == Task::Rearm {
            return self.rearm(selection);
        }
        self.set(view, selection, |waypoint| {
            (waypoint.task, waypoint.watch) = (task, waypoint.watch.filter(|_| task.dismounts()))
        });
        self.focus = self.focus.filter(|focus| focus.editing);
        self.tool =
            if task == Task::Position && self.editing() { OrderTool::Watch } else { OrderTool::Command };
    }

    pub fn watch(&mut self, view: &SideView, selection: &Selection, place: Cell) {
        self.amend(view, selection, |waypoints, index| {
            (waypoints[index].watch, waypoints[index].facing) = (Some(place), None)
        });
        self.tool = OrderTool::Command;
    }

    /// For the waypoint in focus, and unless that is being edited, for those to come.
    pub fn set_walk(&mut self, view: &SideView, selection: &Selection, walk: bool) {
        if !self.editing() {
            self.next_waypoint.walk = walk;
        }
        self.amend(view, selection, |waypoints, index| waypoints[index].walk = walk);
    }

    /// With `adding` it is for the waypoint about to be added, not the one in focus.
    pub fn set_path(&mut self, view: &SideView, selection: &Selection, path: PathMode, adding: bool) {
        self.next_waypoint.path = path;
        if !adding {
            self.amend(view, selection, |waypoints, index| waypoints[index].path = path);
        }
    }

    /// For the leg being edited, or else as the standing shape.
    pub fn set_shape(&mut self, view: &SideView, selection: &Selection, shape: Shape) {
        if self.editing() {
            self.set(view, selection, |waypoint| waypoint.shape = Some(shape));
        } else {
            self.set_procedures(view, selection, |procedures| procedures.shape = shape);
        }
    }

    pub fn set_procedures(
        &mut self,
        view: &SideView,
        selection: &Selection,
        change: impl Fn(&mut Procedures),
    ) {
        for formation in selection.formations(view) {
            let mut procedures = formation.procedures;
            change(&mut procedures);
            self.order(Order::Procedures { formation: formation.id, procedures });
            // A company's or battalion's go to all its platoons, which are to keep whatever else they had of their own.
            for platoon in view.platoons_of(formation.id) {
                let mut own = platoon.procedures;
                change(&mut own);
                if own != procedures {
                    self.order(Order::Procedures { formation: platoon.id, procedures: own });
                }
            }
        }
    }

    /// Deletes the waypoint in focus, or else the last.
    pub fn delete_waypoint(&mut self, view: &SideView, selection: &Selection) {
        let goes_home = selection.0.first().is_some_and(|who| self.chain(view, who).home.is_some());
        let focus = self.focus.get_or_insert(WaypointFocus { from_end: 0, editing: false });
        focus.from_end = focus.from_end.max(goes_home.into());
        self.amend(view, selection, |waypoints, index| _ = waypoints.remove(index));
        self.focus = None;
    }

    pub fn halt(&mut self, selection: &Selection) {
        selection.0.iter().for_each(|who| self.send(who, WaypointChain::default()));
        self.focus = None;
    }

    fn rearm(&mut self, selection: &Selection) {
        for who in &selection.0 {
            self.order(Order::Rearm { who: who.clone() });
        }
        self.clear();
    }

    pub fn patrolling(&self, view: &SideView, selection: &Selection) -> bool {
        self.patrol || selection.0.first().is_some_and(|who| self.chain(view, who).patrol)
    }

    /// Turns the waypoints that there are into a patrol or back, and those to come as well.
    pub fn toggle_patrol(&mut self, view: &SideView, selection: &Selection) {
        self.patrol = !self.patrolling(view, selection);
        for who in &selection.0 {
            let chain = self.chain(view, who);
            if !chain.waypoints.is_empty() {
                self.send(who, WaypointChain { patrol: self.patrol, ..chain });
            }
        }
    }
}
