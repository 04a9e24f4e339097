//! Plays a battle while checking that everything moves as vehicles do, and keeps the tracks.

use model::{Event, Status, UnitId, UnitView, Viewer, Waypoint};
use terrain::{CELL_METRES, Cell, Class, Point};

use crate::Battle;
use crate::scene::Scene;

impl Scene {
    /// A platoon that holds its fire.
    pub fn quiet(self, id: &str, units: &str, at: [u16; 2], keys: &str) -> Scene {
        self.platoon(id, units, at, &format!("fire = 'hold'; {keys}"))
    }

    /// A battle with no command delay, and one harmless enemy in the top left corner to keep it going.
    pub fn exercise(self) -> Battle {
        self.set("command_delay = false").quiet("r0", "rifle-squad", [0, 0], "").battle()
    }
}

pub fn to(x: u16, y: u16) -> Waypoint {
    Waypoint { to: Cell::new(x, y), ..Waypoint::default() }
}

pub fn brief(units: &[UnitView]) -> String {
    let line = |unit: &UnitView| {
        format!("{:?} at {:.2} {:.2}, {:.1} m/s; ", unit.activity, unit.at.x, unit.at.y, unit.speed)
    };
    units.iter().map(line).collect()
}

#[derive(Default)]
pub struct Watch {
    /// Every unit, each second.
    pub frames: Vec<Vec<UnitView>>,
    pub events: Vec<Event>,
}

impl Watch {
    /// The units are counted through both sides.
    pub fn track(&self, unit: UnitId) -> impl Iterator<Item = Point> {
        self.frames.iter().map(move |frame| frame[usize::from(unit.0)].at)
    }

    pub fn seconds(&self) -> usize {
        self.frames.len() - 1
    }

    pub fn arrivals(&self) -> usize {
        self.events.iter().filter(|event| matches!(event, Event::Arrived { .. })).count()
    }

    pub fn dead_ends(&self) -> usize {
        self.events.iter().filter(|event| matches!(event, Event::NoRoute { .. })).count()
    }

    /// The least that was ever between two units, in metres.
    pub fn closest(&self) -> f32 {
        let gaps = self.frames.iter().flat_map(|frame| {
            let active = || frame.iter().filter(|unit| unit.status == Status::Active);
            active().flat_map(move |a| active().filter(|b| a.id < b.id).map(|b| a.at.distance(b.at).0))
        });
        gaps.fold(f32::MAX, f32::min)
    }
}

impl Battle {
    /// Plays until no march is left, which must happen within `seconds`.
    #[track_caller]
    pub fn march_out(&mut self, seconds: u32) -> Watch {
        let watch = self.watch(seconds);
        let situation = self.situation(Viewer::Observer);
        assert!(situation.marches.is_empty(), "still marching: {}", brief(&situation.units));
        watch
    }

    /// Plays for `seconds`, or until no march is left.
    pub fn watch(&mut self, seconds: u32) -> Watch {
        let mut watch = Watch { frames: vec![self.situation(Viewer::Observer).units], ..Watch::default() };
        for _ in 0..seconds {
            watch.events.extend(self.play(1, Viewer::Observer));
            let view = self.view(Viewer::Observer);
            for (was, is) in watch.frames[watch.seconds()].iter().zip(&view.units) {
                if was.status != Status::Active || is.status != Status::Active {
                    continue;
                }
                let kind = &view.setting.rules[is.kind];
                let driven = is.heading.direction() * (is.speed / CELL_METRES);
                assert!((is.at - was.at - driven).length() < 0.01, "it slid from {was:?} to {is:?}");
                assert!(is.speed.abs() <= kind.mover().road_speed * 1.16, "too fast: {is:?}");
                if matches!(kind.class, Class::Tracked | Class::Wheeled) {
                    assert!(is.speed.abs() <= was.speed.abs() + 2.51, "it leapt from {was:?} to {is:?}");
                    assert!(was.heading.turn_to(is.heading).abs() <= 45.1, "it spun from {was:?} to {is:?}");
                }
                let bare = nav::NavMap::new(view.nav.grid().clone());
                assert!(bare.line_clear(was.at, is.at, kind.mobility()), "it cut from {was:?} to {is:?}");
            }
            watch.frames.push(view.situation.units);
            if view.situation.marches.is_empty() {
                break;
            }
        }
        watch
    }

    /// Whether every unit of a platoon stands within so many cells of a goal.
    pub fn stands_near(&self, platoon: &str, [x, y]: [u16; 2], cells: f32) -> bool {
        self.platoon(platoon).iter().all(|unit| unit.at.distance(Cell::new(x, y).centre()).cells() <= cells)
    }
}
