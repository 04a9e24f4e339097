//! Replays: what happened, as each side and the observer knew it, beside the orders that caused it.
//!
//! Watching one runs no battle, so it survives changes to the rules. Only [`Replay::verify`] does.

mod edit;
mod frame;
mod motion;
mod recorder;
mod verify;

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde::{Deserialize, Serialize};

pub use self::frame::{Frame, Keyframe};
pub use self::recorder::Recorder;
pub(super) use self::recorder::{GivenOrder, Recording};
pub use self::verify::Verdict;
use model::{BySide, Event, FormationId, Loss, Outcome, Setting, SideId, Situation, Tally, Tick, Viewer};
use scenario::Scenario;
use terrain::Point;

use super::packed::Packed;
use super::{Fault, FileKind, StoreError, envelope, soundness};

/// In the order of a chapter's frames and events.
const VIEWERS: [Viewer; 3] = [Viewer::Side(SideId::First), Viewer::Side(SideId::Second), Viewer::Observer];
/// Between the points of a track.
const TRACK_SECONDS: usize = 10;
const CHECKED: &str = "a recording is checked as it is opened";

pub struct Replay {
    file: ReplayFile,
    events: [OnceLock<Vec<(Tick, Event)>>; 3],
    known_settings: [OnceLock<Arc<Setting>>; 2],
    /// Where each viewer was last watched, so that playing on costs one frame a second.
    playheads: [Mutex<Playhead>; 3],
}

#[derive(Serialize, Deserialize)]
struct ReplayFile {
    scenario: Arc<Scenario>,
    seed: u64,
    recording: Recording,
    /// This and the rest are as the recording ends.
    hash: u64,
    outcome: Option<Outcome>,
    tallies: [Tally; 2],
    losses: Vec<Loss>,
}

#[derive(Default)]
struct Playhead {
    chapter: Option<usize>,
    frames: Vec<Frame>,
    played: usize,
    scene: Keyframe,
}

/// Where a unit truly went.
#[derive(Clone, Debug, PartialEq)]
pub struct ViewerTrack {
    pub platoon: FormationId,
    /// One every few seconds while it moved; none if it never arrived.
    pub points: Vec<Point>,
}

impl Replay {
    fn of(file: ReplayFile) -> Replay {
        let (events, known_settings, playheads) = Default::default();
        Replay { file, events, known_settings, playheads }
    }

    pub fn open(path: &Path) -> Result<Replay, StoreError> {
        let body = envelope::read(path, FileKind::Replay);
        body.and_then(|body| Replay::unpack(&body)).map_err(|fault| fault.in_file(path))
    }

    /// From the contents of a file, with the same checks.
    pub fn from_bytes(mut bytes: &[u8]) -> Result<Replay, Fault> {
        Replay::unpack(&envelope::unseal(&mut bytes, FileKind::Replay, &[])?)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::seal(FileKind::Replay, &self.packed())
    }

    fn unpack(body: &Packed) -> Result<Replay, Fault> {
        let file: ReplayFile = body.value()?;
        let bounds = soundness::check(&file.scenario)?;
        bounds.audit(&file.losses)?;
        file.recording.check(&bounds)?;
        let chapters = &file.recording.chapters;
        let filmed = !chapters.is_empty() && chapters.iter().all(|chapter| chapter.seconds > 0);
        soundness::require(filmed, "it has an empty chapter")?;
        Ok(Replay::of(file))
    }

    pub fn packed(&self) -> Packed {
        Packed::of(&self.file)
    }

    /// Replaces the file whole, or leaves it as it was.
    pub fn write(&self, path: &Path) -> Result<(), StoreError> {
        envelope::write(path, FileKind::Replay, &self.packed()).map_err(|fault| fault.in_file(path))
    }

    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.file.scenario
    }

    /// As the viewer knew it.
    pub fn setting(&self, viewer: Viewer) -> &Arc<Setting> {
        let whole = &self.file.scenario.setting;
        let Viewer::Side(side) = viewer else { return whole };
        self.known_settings[side].get_or_init(|| whole.known_to(side).into())
    }

    /// The first tick: 0, unless the recording began in a loaded battle.
    pub fn start(&self) -> Tick {
        self.file.recording.start
    }

    /// The last tick.
    pub fn length(&self) -> Tick {
        Tick(self.file.recording.end().0 - 1)
    }

    /// `None` if the recording stopped before the battle did.
    pub fn outcome(&self) -> Option<Outcome> {
        self.file.outcome
    }

    /// Of the battle as the recording ends.
    pub fn hash(&self) -> u64 {
        self.file.hash
    }

    pub fn tallies(&self) -> [Tally; 2] {
        self.file.tallies
    }

    /// Every loss as it truly was, in order of time.
    pub fn losses(&self) -> &[Loss] {
        &self.file.losses
    }

    /// All that the viewer learnt, in order of time.
    pub fn events(&self, viewer: Viewer) -> &[(Tick, Event)] {
        let place = place_of(viewer);
        self.events[place].get_or_init(|| {
            let chapters = self.file.recording.chapters.iter();
            chapters.flat_map(|chapter| chapter.events[place].value::<Vec<_>>().expect(CHECKED)).collect()
        })
    }

    /// What the viewer knew at that tick, or at the nearest one recorded. Positions are rounded to
    /// half a metre and bearings to a degree.
    pub fn situation(&self, viewer: Viewer, tick: Tick) -> Situation {
        let tick = tick.clamp(self.start(), self.length());
        let situation_of = |viewer| self.with_scene(viewer, tick, |scene| scene.situation(viewer, tick));
        let mut situation = situation_of(viewer);
        if viewer == Viewer::Observer {
            SideId::BOTH
                .into_iter()
                .for_each(|side| add_forces(&mut situation, situation_of(Viewer::Side(side))));
        }
        situation.keep_on(&self.file.scenario.setting.map);
        let events = self.events(viewer);
        let later = &events[events.partition_point(|(when, _)| *when < tick)..];
        situation.events =
            later.iter().take_while(|(when, _)| *when == tick).map(|(_, event)| event.clone()).collect();
        situation
    }

    /// One for each unit, in the order of their ids. It plays the battle up to `until`: keep the result.
    pub fn tracks(&self, until: Tick) -> BySide<ViewerTrack> {
        let until = until.clamp(self.start(), self.length());
        let empty = |&(platoon, _): &_| ViewerTrack { platoon, points: Vec::new() };
        let mut tracks = self.file.scenario.units().map(empty);
        for tick in (self.start().0..until.0).step_by(TRACK_SECONDS).map(Tick).chain([until]) {
            for side in SideId::BOTH {
                for unit in self.with_scene(Viewer::Side(side), tick, Keyframe::units) {
                    let points = &mut tracks[unit.id].points;
                    if (unit.status.is_alive() || !points.is_empty()) && points.last() != Some(&unit.at) {
                        points.push(unit.at);
                    }
                }
            }
        }
        tracks
    }

    fn with_scene<T>(&self, viewer: Viewer, tick: Tick, read: impl FnOnce(&Keyframe) -> T) -> T {
        let (place, chapters) = (place_of(viewer), &self.file.recording.chapters);
        let number = chapters.partition_point(|chapter| chapter.from <= tick) - 1;
        let chapter = &chapters[number];
        let wanted = tick.since(chapter.from) as usize + 1;
        let head = &mut *self.playheads[place].lock().unwrap_or_else(PoisonError::into_inner);
        if head.chapter != Some(number) {
            let frames = chapter.frames[place].values(chapter.seconds).expect(CHECKED);
            *head = Playhead { chapter: Some(number), frames, ..Playhead::default() };
        } else if head.played > wanted {
            (head.played, head.scene) = Default::default();
        }
        head.frames[head.played..wanted].iter().for_each(|frame| head.scene.follow(frame).expect(CHECKED));
        head.played = wanted;
        read(&head.scene)
    }
}

fn place_of(viewer: Viewer) -> usize {
    match viewer {
        Viewer::Side(side) => side as usize,
        Viewer::Observer => 2,
    }
}

/// Adds a side's units, formations and marches to what the observer sees.
fn add_forces(observer: &mut Situation, mut side: Situation) {
    let earlier_marches = observer.marches.len() as u16;
    for march in side.units.iter_mut().filter_map(|unit| unit.march.as_mut()) {
        *march = march.saturating_add(earlier_marches);
    }
    observer.marches.append(&mut side.marches);
    observer.units.append(&mut side.units);
    observer.formations.append(&mut side.formations);
}
