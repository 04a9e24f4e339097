//! An attack that is too large for one place goes in on a front, and takes the positions beside it as well.

use model::FormationId;
use model::plan::{Mission, MissionTask, Stage};
use terrain::{Metres, Point};

use super::attack::FIRST_ECHELON;
use super::operation::Operation;
use crate::estimate::force::Platoon;
use crate::estimate::turn::Turn;
use crate::ground::survey::KeyTerrain;

/// A position this near the place can fire on those who attack it, or send them help.
const ON_ITS_FLANK: Metres = Metres(4500.0);

/// Gives each of a subordinate's `fighters` an operation. The first operation is the mission's own.
pub fn share_out(turn: &Turn, operations: &mut Vec<Operation>, fighters: &[&Platoon]) {
    if operations.len() == 1 && operations[0].stage == Stage::Received && operations[0].members.is_empty() {
        widen(turn, operations, fighters);
    }
    let is_fit = |id: &FormationId| fighters.iter().any(|it| it.id == *id);
    for operation in operations.iter_mut() {
        operation.set_members(operation.members.iter().copied().filter(is_fit).collect());
    }
    // The place that was named comes first: it takes over the rest once it has nobody left.
    let is_unmanned = operations[0].members.is_empty();
    operations.extract_if(1.., |it| is_unmanned || it.members.is_empty()).for_each(drop);
    let free =
        fighters.iter().map(|it| it.id).filter(|id| operations.iter().all(|it| !it.members.contains(id)));
    let free = Vec::from_iter(free);
    operations[0].members.extend(free);
}

/// One position for each full echelon, the nearest first.
fn widen(turn: &Turn, operations: &mut Vec<Operation>, fighters: &[&Platoon]) {
    let (view, Operation { mission, place, .. }) = (turn.view, operations[0].clone());
    let is_taken_on =
        |at| view.formations.iter().flat_map(|it| &it.mission).any(|it| it.at.distance(at) <= place.radius);
    let held = view
        .setting
        .objectives
        .iter()
        .zip(&view.holders)
        .filter(|(_, holder)| **holder == Some(turn.side.enemy()));
    let mut beside = Vec::from_iter(
        held.map(|(it, _)| it.at)
            .filter(|at| *at != place.at && at.distance(place.at) <= ON_ITS_FLANK && !is_taken_on(*at)),
    );
    beside.sort_by_key(|at| at.distance(place.at).0 as u32);
    beside.truncate((fighters.len() / FIRST_ECHELON).saturating_sub(1));
    let Some(home) =
        Point::mean(fighters.iter().map(|it| it.at)).filter(|_| mission.task == MissionTask::Attack)
    else {
        return;
    };
    for at in beside {
        let part = Mission { at, via: Vec::new(), start_line: None, support: Vec::new(), ..mission.clone() };
        operations.push(Operation::new(part, KeyTerrain::around(view, at), view.tick));
    }
    share_abreast(operations, fighters, (place.centre() - home).right());
}

/// Equal shares from left to right, so that no ways cross. Companies stay whole.
pub fn share_abreast(operations: &mut [Operation], fighters: &[&Platoon], across: Point) {
    let mut from_the_left = Vec::from_iter(0..operations.len());
    from_the_left.sort_by(|a, b| {
        operations[*a].place.centre().dot(across).total_cmp(&operations[*b].place.centre().dot(across))
    });
    let mut platoons = fighters.to_vec();
    platoons.sort_by_key(|it| it.company);
    let mut companies =
        Vec::from_iter(platoons.chunk_by(|a, b| a.company.is_some() && a.company == b.company));
    companies.sort_by(|a, b| a[0].at.dot(across).total_cmp(&b[0].at.dot(across)));
    let mut given = 0;
    for company in companies {
        let lane = (2 * given + company.len()) * from_the_left.len() / (2 * fighters.len());
        operations[from_the_left[lane]].members.extend(company.iter().map(|it| it.id));
        given += company.len();
    }
}
