//! Keeping station. The march's *point* runs along the route at the slowest member's pace, and eases off when
//! anyone falls too far behind. Each member goes as fast as keeps it in its slot behind that point.

use model::march::{CLOSING, FiringPlaces, TROT, bound, hurry, leaves_stragglers, slack};
use model::{Activity, Task, is_wet, same_bank};
use nav::Mark;
use terrain::{CELL_METRES, Point};

use super::march::{March, Member, Motive, SlotProgress};
use super::{Errand, Steer, errands, lanes, planning, shape, stragglers, timekeeping};
use crate::context::{Forces, Troops};
use crate::unit::UnitRef;

/// The share of its distance from its slot that a unit makes up each second.
const KEENNESS: f32 = 0.25;
/// The least that a unit aims ahead, in cells; and the same in seconds of its travel.
const LEAD: (f32, f32) = (1.2, 2.5);
/// Cells short of an enemy on its only way at which a march waits.
const STAND_OFF: f32 = 2.5;
/// The most seconds for which bounding halves that are ahead of their time both stand and watch.
const LOOKS_ROUND: u32 = 90;
/// Cells from its lane within which a member has deployed.
const OUT_OF_FILE: f32 = 0.5;
/// A member held up for this many seconds is no longer waited for.
const LEFT_BEHIND: u16 = 90;

/// Where a march must stop, and whether it then deploys or only pauses.
#[derive(Clone, Copy)]
pub struct Stop {
    pub along: f32,
    pub deploys: bool,
}

/// What the members that are waited for allow.
#[derive(Clone, Copy)]
struct Pace {
    /// Metres a second: on a road, and on the ground at the point.
    road_speed: f32,
    speed: f32,
    /// An enemy stands on the route just ahead of the point.
    barred: bool,
    /// The most cells that any is behind its slot: in each half, odd ranks and even.
    lags: [f32; 2],
}

impl Pace {
    const ANY: Pace = Pace { road_speed: 1e3, speed: 1e3, barred: false, lags: [0.0; 2] };
}

fn is_waited_for(unit: &UnitRef) -> bool {
    unit.body.is_active() && !unit.condition.routing && unit.drive.held_up < LEFT_BEHIND
}

fn is_done(troops: &Troops, member: &Member) -> bool {
    member.progress == SlotProgress::Halted
        || member.straggles
        || !is_waited_for(&troops.units.get(member.unit))
}

/// Steers every member for one tick. Says whether they have reached the stop.
pub fn keep(forces: &mut Forces, march: &mut March, stop: Stop) -> bool {
    stragglers::pick_out(forces, march);
    let mut pace = take_stock(forces, march);
    if let Some(pace) = &mut pace
        && !march.layout.closing
    {
        move_point(forces, march, pace, stop, timekeeping::haste(march, forces.now()));
        let closes = match march.waypoints[0].takes_position() {
            true => FiringPlaces::radius(forces.index().setting(), march.layout.afield).cells(),
            false => CLOSING,
        };
        if stop.deploys && !pace.barred && march.route.point >= stop.along - closes {
            march.route.point = stop.along;
            shape::choose_places(forces, march, stop.along);
        } else if lanes::look_ahead(forces, march, false) {
            shape::take_shape(forces, march);
        }
    }
    if march.layout.closing {
        let mut half = march.members.iter().skip(march.bounding as usize).step_by(2);
        if half.all(|member| is_done(forces, member)) {
            march.bounding = march.bounding.other();
        }
    }
    march.route.stuck = pace.is_none_or(|pace| pace.barred);
    // With nobody to wait for, those who are held up keep trying.
    let pace = pace.unwrap_or(Pace::ANY);
    let (mut short, mut afield, mut all_done, mut any_there) = (0, 0, true, false);
    for rank in 0..march.members.len() {
        let mut member = march.members[rank];
        if !forces.units.body(member.unit).is_active() {
            continue;
        }
        let (steer, activity) = steer(forces, march, &mut member, rank, pace, stop);
        march.members[rank] = member;
        let is_in_place = member.progress == SlotProgress::Halted;
        (short, afield, all_done) =
            (short + usize::from(!is_in_place), afield + 1, all_done && is_done(forces, &member));
        any_there |=
            member.progress == SlotProgress::Halted || !stop.deploys && member.along >= stop.along - 0.5;
        let activity = match activity {
            Activity::Moving if march.motive == Motive::Withdrawal => Activity::Withdrawing,
            Activity::Moving if march.motive == Motive::Following || member.straggles => Activity::CatchingUp,
            activity => activity,
        };
        let drive = forces.units.get_mut(member.unit).drive;
        (drive.steer, drive.activity, drive.task) = (steer, activity, Some(march.waypoints[0].task));
    }
    // Squads that are to go on from here must all be put down here.
    let may_leave = march.waypoints.len() == 1 || !march.waypoints[0].task.dismounts();
    any_there && (all_done || may_leave && leaves_stragglers(short, afield) || !stop.deploys)
}

/// Brings each member's progress up to date. None if nobody is waited for.
fn take_stock(forces: &mut Forces, march: &mut March) -> Option<Pace> {
    let nav = forces.knowledge[march.side].obstacles.nav();
    let (point, ahead) = march.route.line.at(march.route.point);
    let mut pace = Pace::ANY;
    let (mut afield, mut last_kind) = (0, None);
    for (rank, member) in march.members.iter_mut().enumerate() {
        let unit = forces.units.get(member.unit);
        if !unit.body.is_active() {
            continue;
        }
        afield += 1;
        member.along = member.aim_along - (member.aim - unit.body.at).length();
        if !is_waited_for(&unit) || member.straggles {
            continue;
        }
        pace.lags[rank % 2] = pace.lags[rank % 2].max(march.route.point - member.slot.behind - member.along);
        let kind = forces.index().info(member.unit).kind;
        if last_kind.replace(kind) != Some(kind) {
            let mover = forces.index().rules()[kind].mover();
            pace.road_speed = pace.road_speed.min(mover.road_speed);
            pace.speed = pace.speed.min(mover.road_speed * nav.pace(point, ahead, mover.mobility));
            pace.barred |= march.route.line.stretches(march.route.point, march.route.point + STAND_OFF).any(
                |(from, to, _)| {
                    !nav.line_clear(from, to, mover.mobility)
                        && nav.line_clear_but_for(Mark::Enemy, from, to, mover.mobility)
                },
            );
        }
    }
    // Columns that have got in among each other would all creep, each waiting for a tail that the others hold up.
    let is_mingled = || march.units().any(|unit| forces.units.get(unit).drive.behind_stranger);
    if march.layout.folded && march.waypoints[0].task != Task::Bound && is_mingled() {
        pace.lags = [0.0; 2];
    }
    if afield > march.layout.afield {
        // Squads have got out.
        shape::fall_in(forces, march, march.rear());
    } else if afield < march.layout.afield && !march.layout.closing {
        // The rest close up, and another leads if need be.
        shape::take_shape(forces, march);
    }
    march.layout.afield = afield;
    last_kind.map(|_| pace)
}

/// `haste` is the share of its usual pace that brings it in on time.
fn move_point(troops: &Troops, march: &mut March, pace: &mut Pace, stop: Stop, haste: f32) {
    let task = march.waypoints[0].task;
    if pace.barred {
        pace.speed = 0.0;
        return;
    } else if task == Task::Bound {
        if pace.lags[march.bounding as usize] >= 0.5 {
            march.run.stage_began = troops.now();
        } else if haste > 0.95 || troops.now().since(march.run.stage_began) >= LOOKS_ROUND {
            march.bounding = march.bounding.other();
            march.route.point =
                (march.route.point + bound(planning::mobility(troops, march))).min(stop.along);
        }
        return;
    }
    let spare = slack(march.layout.depth) - pace.lags[0].max(pace.lags[1]);
    pace.speed *= haste * task.pace() * (spare / 2.0).clamp(0.0, 1.0);
    march.route.point = (march.route.point + pace.speed / CELL_METRES).min(stop.along);
}

fn steer(
    forces: &mut Forces,
    march: &March,
    member: &mut Member,
    rank: usize,
    pace: Pace,
    stop: Stop,
) -> (Option<Steer>, Activity) {
    let (unit, task) = (forces.units.get(member.unit), march.waypoints[0].task);
    let (at, on_errand) = (unit.body.at, unit.drive.errand.is_some());
    // It gets out of the file before it halts to fire.
    let deploying = !march.layout.closing && member.right.abs() + OUT_OF_FILE < member.lane.abs();
    let engaging = task.halts_to_fire() && unit.arms.aim.is_some_and(|aim| aim.worth_halting) && !deploying;
    if march.layout.closing
        && ((member.place - at).length() < 0.02 || member.progress == SlotProgress::Sent && !on_errand)
    {
        member.progress = SlotProgress::Halted;
    }
    if member.progress == SlotProgress::Halted {
        return (None, Activity::KeepingStation);
    } else if engaging {
        return (None, Activity::Engaging);
    } else if task == Task::Bound && rank % 2 != march.bounding as usize {
        return (None, Activity::Overwatch);
    }
    let Some((to, room)) = find_way(forces, march, member, stop) else {
        return (None, Activity::Moving);
    };
    let lag = (march.route.point - member.slot.behind - member.along) * CELL_METRES;
    let speed = if march.layout.closing { f32::MAX } else { pace.speed + (lag - pace.speed) * KEENNESS };
    let (speed, room, share) = match task {
        Task::Bound => (f32::MAX, if march.layout.closing { room } else { room.min(lag / CELL_METRES) }, 1.0),
        _ => (speed, room, task.pace()),
    };
    if room < 0.01 || speed < 0.05 {
        return (None, Activity::KeepingStation);
    }
    let own = forces.index().kind(member.unit).mover().road_speed;
    // A unit that could go faster than the march still closes up at no more than a trot.
    let (speed, most) = (speed.min(pace.road_speed * share * TROT), own * hurry(task));
    let marching = pace.road_speed.min(own) * share;
    (
        Some(Steer {
            to,
            speed,
            road_speed: most,
            marching,
            room,
            reverse: task == Task::Reverse,
            behind: member.slot.behind,
        }),
        Activity::Moving,
    )
}

/// The point that a member drives at, and the cells that it may go before it must stand. Where there is no
/// clear line, it is sent by a search instead.
fn find_way(forces: &mut Forces, march: &March, member: &mut Member, stop: Stop) -> Option<(Point, f32)> {
    let (index, unit) = (forces.index(), forces.units.get(member.unit));
    let (nav, at, mobility) =
        (forces.knowledge[march.side].obstacles.nav(), unit.body.at, index.kind(member.unit).mobility());
    let clear = |to| nav.line_clear(at, to, mobility);
    if let Some(trip) = &unit.drive.errand {
        if trip.errand != Errand::Rejoin || (member.aim - at).length() > 2.0 || !clear(member.aim) {
            return None;
        }
        errands::recall(forces, member.unit);
        return Some((member.aim, 2.0));
    }
    let room = stop.along - member.slot.behind - member.along;
    if march.layout.closing {
        let parking = member.progress == SlotProgress::Parking;
        if (parking || march.waypoints[0].takes_position() || room < CLOSING + member.slot.right.abs() * 0.5)
            && clear(member.place)
        {
            member.progress = SlotProgress::Parking;
            return Some((member.place, (member.place - at).length()));
        } else if parking || room < 0.3 || march.waypoints[0].takes_position() {
            member.progress = SlotProgress::Sent;
            errands::send(forces, member.unit, member.place, Errand::Position);
            return None;
        }
    } else if member.slot.right != 0.0 && index.info(member.unit).key.is_due(forces.now(), 4) {
        member.lane = lanes::lane(nav, mobility, march, member);
    }
    let lead = LEAD.0.max(unit.body.speed.abs() * LEAD.1 / CELL_METRES);
    // Only a swimmer could stray into the water, or over it.
    let keeps_to_bank = |middle: Point, wing: Point| {
        !mobility.swims || is_wet(nav.map(), middle.cell()) || same_bank(nav.map(), middle, wing)
    };
    if lanes::lead_on(&march.route.line, member, at, lead, stop.along, clear, keeps_to_bank) {
        return Some((member.aim, room));
    }
    // It makes for the first open ground further along, or for the stop itself.
    let open = |along: &f32| nav.passable(march.route.line.at(*along).0.cell(), mobility);
    let further =
        (1..).map(|step| member.aim_along + step as f32).take_while(|along| *along < stop.along).find(open);
    if (member.aim - at).length() < 0.5 || !nav.passable(member.aim.cell(), mobility) || member.right != 0.0 {
        member.aim_along = further.unwrap_or(stop.along);
    }
    (member.aim, member.right) = (march.route.line.at(member.aim_along).0, 0.0);
    errands::send(forces, member.unit, member.aim, Errand::Rejoin);
    None
}
