//! Missions as they are shown on the map, and worded as an officer would order them.

use std::collections::BTreeMap;

use model::plan::{Duty, MissionTask, OperationStatus, Plan, Stage, StartLine, Tasking};
use model::{BatteryView, FormationId, Recipient};
use terrain::{Cell, Metres, Point};

use super::operation::Operation;
use crate::estimate::danger::PLATOON;
use crate::estimate::force::Platoon;
use crate::estimate::turn::Turn;
use crate::ground::survey::quarter;
use crate::tasks::post::Post;

/// A start line reaches this far beyond the platoons at its ends.
const LINE_ENDS: Metres = Metres(200.0);

/// Adds the operations' lines of orders and their graphics to a plan.
pub fn add(turn: &Turn, operations: &[Operation], posts: &BTreeMap<FormationId, Post>, plan: &mut Plan) {
    let earlier = Some(std::mem::take(&mut plan.intent)).filter(|intent| !intent.is_empty());
    plan.intent =
        Vec::from_iter(earlier.into_iter().chain(operations.iter().map(|it| intent(turn, it)))).join(" ");
    plan.taskings.extend(posts.iter().filter_map(|(id, post)| Some(tasking(turn, turn.platoon(*id)?, post))));
    plan.start_lines.extend(operations.iter().filter_map(start_line));
    plan.operations.extend(operations.iter().map(status));
}

fn status(operation: &Operation) -> OperationStatus {
    let Operation { stage, h_hour, progress, .. } = *operation;
    let (platoons, place) = (operation.members.clone(), operation.place.name.clone());
    OperationStatus {
        platoons,
        task: operation.mission.task,
        at: operation.place.at,
        place,
        stage,
        h_hour,
        progress,
    }
}

fn with(operation: &Operation, is_wanted: impl Fn(&Post) -> bool) -> Vec<FormationId> {
    operation.posts.iter().filter(|(_, post)| is_wanted(post)).map(|(id, _)| *id).collect()
}

fn intent(turn: &Turn, operation: &Operation) -> String {
    let (place, from, all) =
        (&operation.place.name, quarter(operation.axis), named(turn, &operation.members));
    let support = with(operation, |post| post.duty == Duty::SupportByFire);
    let main = with(operation, |post| post.duty == Duty::Assault || post.then.is_some());
    let (fixing, main) = match (&support[..], &main[..]) {
        (_, []) => (String::new(), all.clone()),
        ([], _) => (String::new(), named(turn, &main)),
        _ => (format!("{} to support by fire; ", named(turn, &support)), named(turn, &main)),
    };
    match (operation.stage, operation.mission.task) {
        (Stage::Withdrawn, _) => format!("{all} to break off the fight for {place}."),
        (_, MissionTask::Delay) => format!("{all} to delay the enemy before {place}."),
        (_, MissionTask::Screen) => format!("{all} to screen {place}."),
        (Stage::Covering | Stage::Received, _) => format!("{all} to cover {place} by fire."),
        (Stage::Holding, _) if turn.holder(&operation.place) != Some(turn.side) => {
            format!("{all} to occupy {place}.")
        }
        (Stage::Holding, _) => match &with(operation, |post| post.duty == Duty::Reserve)[..] {
            [] => format!("{all} to hold {place}."),
            reserve => format!("{all} to hold {place}, with {} in reserve.", named(turn, reserve)),
        },
        (Stage::FormingUp, _) => format!("{fixing}{main} to form up {from} of {place}, and take it."),
        (Stage::Softening | Stage::Assault, _) => {
            format!("{fixing}{main} to assault {place} from the {from}.")
        }
    }
}

/// The enemy, the fires and the limits of a subordinate's mission, a sentence each.
pub fn paragraphs(turn: &Turn, operation: &Operation) -> Vec<String> {
    let (place, mission) = (&operation.place, &operation.mission);
    let enemy = match turn.enemy_at(place, Metres(700.0)) {
        0.0 => format!("No enemy has been found at {}.", place.name),
        points => format!("The enemy has at least {} at {}.", size(points), place.name),
    };
    let is_its_own = |it: &&BatteryView| turn.may_call(mission, it);
    let guns = Vec::from_iter(turn.view.batteries.iter().filter(is_its_own).map(|it| &*it.name));
    let fires = match (guns.is_empty(), mission.task) {
        (true, _) => "It has no guns.".to_owned(),
        (false, MissionTask::Attack) => {
            format!("Shells and smoke until the assault is upon him: {}.", guns.join(", "))
        }
        (false, _) => format!("Fire on call: {}.", guns.join(", ")),
    };
    [enemy, fires]
        .into_iter()
        .chain(mission.losses.map(|losses| format!("It breaks off on losing {losses}%.")))
        .collect()
}

/// Across the axis, through the platoons that wait to assault.
fn start_line(operation: &Operation) -> Option<StartLine> {
    let waiting = || operation.posts.values().filter(|post| post.then.is_some()).map(|post| post.at.centre());
    let (middle, across) = (Point::mean(waiting())?, operation.axis.right());
    let reach = waiting().map(|at| (at - middle).dot(across).abs()).fold(0.0, f32::max) + LINE_ENDS.cells();
    Some(StartLine { ends: [middle - across * reach, middle + across * reach], time: operation.h_hour })
}

/// Some platoons by name. Most of a company or battalion goes by its name.
pub fn named(turn: &Turn, platoons: &[FormationId]) -> String {
    let (view, mut names) = (turn.view, Vec::<&str>::new());
    let group = || platoons.iter().filter_map(|id| turn.platoon(*id));
    let is_mostly_here = |above: &FormationId| {
        let all = turn.platoons.iter().filter(|it| it.arm.fights() && it.is_part_of(*above)).count();
        3 * group().filter(|it| it.is_part_of(*above)).count() > 2 * all
    };
    for platoon in group() {
        let largest = [platoon.battalion, platoon.company].into_iter().flatten().find(is_mostly_here);
        let name = view.formation(largest.unwrap_or(platoon.id)).map(|formation| &*formation.name);
        names.extend(name.filter(|name| !names.contains(name)));
    }
    match names.as_slice() {
        [] => "Nobody".to_owned(),
        [one] => (*one).to_owned(),
        [first, second, rest @ ..] if rest.len() > 1 => {
            format!("{first}, {second} and {} others", rest.len())
        }
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}

/// Fighting points in a soldier's measure.
pub fn size(points: f32) -> &'static str {
    match points / PLATOON {
        ..0.15 => "next to nothing",
        ..0.6 => "a section",
        ..1.5 => "a platoon",
        ..2.3 => "half a company",
        ..4.5 => "a company",
        ..7.5 => "half a battalion",
        ..15.0 => "a battalion",
        _ => "a regiment",
    }
}

fn tasking(turn: &Turn, platoon: &Platoon, post: &Post) -> Tasking {
    let Post { duty, at, watching, .. } = *post;
    let under_way = turn
        .view
        .latest_march(&Recipient::Formation(platoon.id))
        .filter(|march| march.waypoints.last().is_some_and(|last| last.to == at));
    let reckoned = || post.start.unwrap_or_default().max(turn.view.tick) + post.seconds_for(platoon) as u32;
    let arrives =
        under_way.and_then(|march| march.arrivals(turn.view.tick).get(march.waypoints.len() - 1).copied());
    Tasking {
        formation: platoon.id,
        duty,
        from: platoon.at,
        to: at.centre(),
        watching: Some(watching),
        reason: post.reason.clone(),
        arrives: arrives.or_else(|| (!post.reached_by(platoon)).then(reckoned)),
        then: post.then.map(Cell::centre),
    }
}
