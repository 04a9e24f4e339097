//! The timeline's rows: when each formation moves and each target is fired on, and the orders that change that.

use std::ops::Range;
use std::sync::Arc;

use model::plan::{Mission, MissionTask, OperationStatus, Plan, Stage};
use model::{
    Battery, BatteryView, FireMission, FormationId, MarchView, Order, PlannedFire, Recipient, SideView, Tick,
    Wait,
};

use crate::battle::order_input::OrderInput;
use crate::situation_map::assignments;
use crate::situation_map::marches::{self, Sketch};
use crate::words::{self, Named};

/// About how long an assault takes, from its start line until the place is cleared.
pub const ASSAULT_SECONDS: u32 = 420;
/// The least that a bar lasts.
const SHORTEST: u32 = 20;

pub struct Row {
    pub name: String,
    pub text: String,
    /// Getting ready, which is drawn pale before the bar.
    pub leads_from: Option<Tick>,
    pub span: Range<Tick>,
    /// The time is a guess, since it starts on this signal.
    pub signal: Option<u8>,
    pub subject: Subject,
    /// Whether it has yet to start, and so can be moved.
    pub can_move: bool,
}

pub enum Subject {
    Mission { formation: FormationId, mission: Arc<Mission> },
    March(Recipient),
    Fire(Vec<(Battery, FireMission)>),
}

/// When a mission's shells fall, unless it waits for a signal.
pub fn span(view: &SideView, battery: &BatteryView, mission: &FireMission) -> Option<Range<Tick>> {
    let start = match mission.wait {
        _ if mission.opened => view.tick,
        Some(Wait::Signal(_)) => return None,
        Some(Wait::Until(time)) => time.max(mission.next_volley),
        _ => mission.next_volley.max(view.tick),
    };
    Some(start..mission.ends.unwrap_or(start + length(view, battery, mission)).max(start + SHORTEST))
}

fn length(view: &SideView, battery: &BatteryView, mission: &FireMission) -> u32 {
    let volleys = u16::from(mission.volleys_left).min(battery.volleys_left);
    mission
        .seconds
        .map_or(u32::from(volleys) * u32::from(view.setting.rules[battery.weapon].reload), u32::from)
        .max(SHORTEST)
}

/// The call that would make the same mission again.
pub fn as_planned(mission: &FireMission) -> PlannedFire {
    let FireMission { at, to, radius, shell, wait, seconds, lift_within, .. } = *mission;
    let volleys = if seconds.is_some() || mission.is_open_ended() { 0 } else { mission.volleys_left };
    PlannedFire { at, to, radius, shell, volleys, wait, seconds, lift_within }
}

pub fn rows<'a>(
    view: &SideView,
    plans: impl Iterator<Item = &'a Plan>,
    sketch: impl Fn(&MarchView) -> Sketch,
) -> Vec<Row> {
    let operations =
        plans.flat_map(|plan| plan.operations.iter().filter_map(move |it| operation(view, plan, it)));
    let is_players = |it: &&MarchView| {
        view.formation(it.formation).is_some_and(|it| it.mission.is_none())
            && view.latest_march(&it.who).is_some_and(|latest| std::ptr::eq(latest, *it))
    };
    let mut rows = Vec::from_iter(operations);
    rows.sort_by(|a, b| a.name.cmp(&b.name));
    rows.extend(view.marches.iter().filter(is_players).filter_map(|it| march(view, it, &sketch(it))));
    rows.extend(fires(view));
    rows
}

fn operation(view: &SideView, plan: &Plan, operation: &OperationStatus) -> Option<Row> {
    let first = view.formation(*operation.platoons.first()?)?;
    let has_all = |above: &FormationId| operation.platoons.iter().all(|id| view.is_within(*id, *above));
    let (formation, mission) = (view.chain_of_command(first.id).find(has_all), first.mission.clone()?);
    let name = match formation.and_then(|id| view.formation(id)) {
        Some(formation) => words::call_sign(formation),
        None => {
            format!("{} and others", view.formation(first.parent.unwrap_or(first.id)).map(words::call_sign)?)
        }
    };
    let own = plan.taskings.iter().filter(|it| operation.platoons.contains(&it.formation));
    let there = own.filter_map(|it| it.arrives).max().unwrap_or(view.tick).max(view.tick + SHORTEST);
    let (now, task) = (view.tick, assignments::task(operation));
    let (leads_from, span) = match (operation.stage, operation.task, mission.time) {
        (Stage::FormingUp | Stage::Softening, ..) => {
            (Some(now), operation.h_hour..operation.h_hour + ASSAULT_SECONDS)
        }
        (Stage::Assault, ..) => (None, operation.h_hour..there.max(operation.h_hour + ASSAULT_SECONDS)),
        (Stage::Withdrawn, ..) => (None, now..there),
        (_, MissionTask::Support, Some(time)) if time > now => (Some(now), time..view.setting.end()),
        (_, MissionTask::Delay, Some(time)) if time > now => (None, now..time),
        _ => (Some(now), there..view.setting.end()),
    };
    let can_move = span.start > now
        && matches!(operation.task, MissionTask::Attack | MissionTask::Support)
        && operation.stage != Stage::Holding;
    let text = format!("{task} · {}", assignments::stage(view, operation));
    Some(Row {
        name,
        text,
        leads_from,
        span,
        signal: None,
        can_move,
        subject: Subject::Mission { formation: formation.unwrap_or(first.id), mission },
    })
}

fn march(view: &SideView, march: &MarchView, sketch: &Sketch) -> Option<Row> {
    let mut seconds = march.seconds_ahead();
    seconds.extend(sketch.seconds.iter().skip(seconds.len()));
    let (times, last) = (marches::arrivals(view, march, sketch, false), march.waypoints.last()?);
    let signal = march
        .waypoints
        .iter()
        .find_map(|it| if let Some(Wait::Signal(signal)) = it.wait { Some(signal) } else { None });
    let start = match times.first().zip(seconds.first()) {
        Some((time, seconds)) => Tick(time.0.saturating_sub(*seconds as u32)).max(view.tick),
        None => view.tick,
    };
    let end = times
        .last()
        .filter(|_| signal.is_none())
        .copied()
        .unwrap_or(start + seconds.iter().sum::<f32>() as u32);
    Some(Row {
        name: words::call_sign(view.formation(march.formation)?),
        text: format!(
            "{} {}",
            if march.patrol { "Patrol" } else { last.task.name() },
            words::whereabouts(&view.setting, last.to.centre())
        ),
        leads_from: None,
        span: start..end.max(start + SHORTEST),
        signal,
        can_move: !march.patrol && signal.is_none(),
        subject: Subject::March(march.who.clone()),
    })
}

/// Batteries that fire the same on one target share a row.
fn fires(view: &SideView) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for (battery, mission) in
        view.batteries.iter().flat_map(|battery| battery.missions().map(move |it| (battery, it)))
    {
        let signal = if let Some(Wait::Signal(signal)) = mission.wait { Some(signal) } else { None };
        let span =
            span(view, battery, mission).unwrap_or(view.tick..view.tick + length(view, battery, mission));
        let is_same = |(_, other): &(Battery, FireMission)| {
            (other.at, other.shell, other.wait) == (mission.at, mission.shell, mission.wait)
        };
        let can_move = !mission.opened && mission.off_map.is_none() && signal.is_none();
        let row = rows.iter_mut().find(|row| matches!(&row.subject, Subject::Fire(all) if is_same(&all[0])));
        if let Some(Row { name, subject: Subject::Fire(all), can_move: can_all, .. }) = row {
            all.push((battery.battery, *mission));
            (*name, *can_all) = (format!("{} batteries", all.len()), *can_all && can_move);
            continue;
        }
        let place = if mission.off_map.is_some() {
            "on guns off the map".into()
        } else {
            words::whereabouts(&view.setting, mission.at.centre())
        };
        let (name, text) = (battery.name.to_string(), format!("{} {place}", mission.shell.name()));
        rows.push(Row {
            name,
            text,
            leads_from: None,
            span,
            signal,
            can_move,
            subject: Subject::Fire(vec![(battery.battery, *mission)]),
        });
    }
    // Those that were planned come first, since a subordinate's own come and go.
    rows.sort_by_key(|row| {
        (
            !matches!(&row.subject, Subject::Fire(all) if all[0].1.seconds.is_some() || row.signal.is_some()),
            row.span.start,
        )
    });
    rows
}

impl Row {
    /// Orders that have its bar start at another time.
    pub fn move_to(&self, view: &SideView, order_input: &mut OrderInput, start: Tick) {
        match &self.subject {
            Subject::Mission { mission, .. } => order_input.order(Order::Mission(Mission {
                time: Some(start),
                ..crate::battle::mission_panel::as_it_stands(view, mission)
            })),
            Subject::March(who) => {
                let (mut chain, later) =
                    (order_input.chain(view, who), start.0 as i32 - self.span.start.0 as i32);
                let mut times = chain.waypoints.iter_mut().filter_map(|it| it.arrive.as_mut()).peekable();
                match times.peek() {
                    Some(_) => times.for_each(|time| time.0 = time.0.saturating_add_signed(later)),
                    None => chain
                        .waypoints
                        .iter_mut()
                        .take(1)
                        .for_each(|first| first.wait = (start > view.tick).then_some(Wait::Until(start))),
                }
                order_input.send(who, chain);
            }
            Subject::Fire(all) => {
                for &(battery, ref mission) in all {
                    order_input.order(Order::CancelFire { battery, number: mission.number });
                    order_input.order(Order::PlanFire {
                        battery,
                        mission: PlannedFire { wait: Some(Wait::Until(start)), ..as_planned(mission) },
                    });
                }
            }
        }
    }
}
