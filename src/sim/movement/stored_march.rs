//! A march as a save holds it: one flat table.

use model::{FormationId, Recipient, SideId, Tick, UnitId, Waypoint};
use serde::{Deserialize, Serialize};

use super::caution::Caution;
use super::march::{
    Half, Layout, March, MarchId, MarchPhase, MarchRoute, Member, Motive, Narrows, RouteState,
};
use super::polyline::RoutePolyline;
use super::route_queue::Leg;

#[derive(Serialize, Deserialize)]
pub struct StoredMarch {
    id: MarchId,
    side: SideId,
    who: Recipient,
    formation: FormationId,
    members: Vec<Member>,
    waypoints: Vec<Waypoint>,
    circuit: Option<Vec<Waypoint>>,
    legs: Vec<(Leg, f32)>,
    rail: RoutePolyline,
    leg_start: f32,
    point: f32,
    phase: MarchPhase,
    breadth: f32,
    depth: f32,
    afield: usize,
    scouted: f32,
    pinched: u8,
    defile: Option<(f32, f32)>,
    folded: bool,
    closing: bool,
    stuck: bool,
    stale: bool,
    searching: bool,
    planned_at: Tick,
    cut_short: bool,
    withdrawal: bool,
    in_view: Vec<UnitId>,
    odd_half_moves: bool,
    #[serde(default)]
    deployed_until: Option<Tick>,
    #[serde(default)]
    caution: Caution,
}

impl From<March> for StoredMarch {
    fn from(march: March) -> StoredMarch {
        let circuit = march.circuit().cloned();
        let March {
            id,
            side,
            who,
            formation,
            members,
            waypoints,
            motive,
            phase,
            route,
            layout,
            narrows,
            in_view,
            bounding,
        } = march;
        let MarchRoute { legs, line, leg_start, point, state, planned_at, stuck, cut_short, caution } = route;
        let (
            Layout { breadth, depth, afield, folded, closing, deployed_until },
            Narrows { scouted, pinched, defile },
        ) = (layout, narrows);
        StoredMarch {
            id,
            side,
            who,
            formation,
            members,
            waypoints,
            circuit,
            legs,
            rail: line,
            leg_start,
            point,
            phase,
            breadth,
            depth,
            afield,
            scouted,
            pinched,
            defile,
            folded,
            closing,
            deployed_until,
            stuck,
            stale: state.is_doubted(),
            searching: state.is_searching(),
            planned_at,
            cut_short,
            caution,
            withdrawal: motive == Motive::Withdrawal,
            in_view,
            odd_half_moves: bounding == Half::Odd,
        }
    }
}

impl From<StoredMarch> for March {
    fn from(stored: StoredMarch) -> March {
        let StoredMarch { deployed_until, leg_start, point, planned_at, stuck, cut_short, .. } = stored;
        let StoredMarch { breadth, depth, afield, folded, closing, scouted, pinched, defile, .. } = stored;
        let state = if stored.searching { RouteState::Searching } else { RouteState::Sound };
        let state = if stored.stale { state.doubted() } else { state };
        March {
            id: stored.id,
            side: stored.side,
            who: stored.who,
            formation: stored.formation,
            members: stored.members,
            waypoints: stored.waypoints,
            motive: match stored.circuit {
                Some(circuit) => Motive::Patrol(circuit),
                None if stored.withdrawal => Motive::Withdrawal,
                None => Motive::Order,
            },
            phase: stored.phase,
            route: MarchRoute {
                legs: stored.legs,
                line: stored.rail,
                leg_start,
                point,
                state,
                planned_at,
                stuck,
                cut_short,
                caution: stored.caution,
            },
            layout: Layout { breadth, depth, afield, folded, closing, deployed_until },
            narrows: Narrows { scouted, pinched, defile },
            in_view: stored.in_view,
            bounding: if stored.odd_half_moves { Half::Odd } else { Half::Even },
        }
    }
}
