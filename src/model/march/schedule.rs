//! Where a chain of waypoints halts, and when each is reached.

use crate::{Task, Tick, Wait, Waypoint};

/// Whether a march closes up and halts at a waypoint. It sweeps through the others.
pub fn halts_at(waypoints: &[Waypoint], leg: usize) -> bool {
    let (this, later) = (&waypoints[leg], &waypoints[leg + 1..]);
    let starts_afresh = |next: &Waypoint| {
        next.wait.is_some()
            || next.task == Task::Mount
            || next.walk != this.walk
            || (next.task == Task::Reverse) != (this.task == Task::Reverse)
    };
    // Between two times, it may have some to spare.
    let is_between_times = this.arrive.is_some() && later.iter().any(|next| next.arrive.is_some());
    this.task.dismounts()
        || this.task.is_work()
        || is_between_times
        || later.first().is_none_or(starts_afresh)
}

/// The waypoints up to the first halt.
pub fn first_run(waypoints: &[Waypoint]) -> &[Waypoint] {
    let halt = (0..waypoints.len()).find(|leg| halts_at(waypoints, *leg));
    &waypoints[..halt.map_or(0, |leg| leg + 1)]
}

/// Each waypoint of the first run that has a time: its place in the chain, that time, and the seconds that it takes to
/// get there, given those of each leg.
pub fn timed_legs(waypoints: &[Waypoint], seconds: &[f32]) -> impl Iterator<Item = (usize, Tick, f32)> {
    let legs = first_run(waypoints).iter().take(seconds.len()).enumerate();
    legs.filter_map(|(leg, waypoint)| Some((leg, waypoint.arrive?, seconds[..=leg].iter().sum())))
}

/// When a march that is free at `now` will be done with each waypoint. It goes as far as there are `seconds` for
/// the legs, and up to any wait for a signal.
pub fn arrivals(now: Tick, waypoints: &[Waypoint], seconds: &[f32]) -> Vec<Tick> {
    let (mut times, mut clock) = (Vec::new(), now.0 as f32);
    while times.len() < seconds.len().min(waypoints.len()) {
        let (waypoints, seconds) = (&waypoints[times.len()..], &seconds[times.len()..]);
        match waypoints[0].wait {
            Some(Wait::Signal(_)) => break,
            Some(Wait::Seconds(seconds)) => clock += seconds as f32,
            Some(Wait::Until(tick)) => clock = clock.max(tick.0 as f32),
            None => {}
        }
        if let Some((_, time, needed)) = timed_legs(waypoints, seconds).next() {
            clock = clock.max(time.0 as f32 - needed);
        }
        for seconds in seconds.iter().take(first_run(waypoints).len()) {
            clock += seconds;
            times.push(Tick(clock.round() as u32));
        }
    }
    times
}
