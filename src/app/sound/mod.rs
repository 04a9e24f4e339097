//! The sounds of the battle. Without a sound card there are none.

mod mixer;
mod speaker;
mod synthesis;

use bevy::prelude::{App, Resource};
use model::{Event, Rules, Shell, WeaponKind};
use terrain::Point;
use ui::map_view::MapCamera;
use ui::situation_map::SituationMap;

/// The most sounds that one call starts.
const AT_ONCE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SoundKind {
    Gun,
    Autocannon,
    SmallArms,
    Launch,
    Explosion,
    Jet,
    Radio,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Cue {
    kind: SoundKind,
    /// Of the left and the right channel.
    gains: [f32; 2],
}

#[derive(Resource, Default)]
pub struct Sound {
    speaker: speaker::Speaker,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Sound>();
}

impl Sound {
    /// Plays the loudest of the events since the last call, as heard from the camera. `volume` is 0 to 1.
    pub fn play(&self, situation_map: &mut SituationMap, camera: &MapCamera, volume: f32) {
        let events = std::mem::take(&mut situation_map.events_to_sound);
        if volume > 0.0 {
            self.speaker.play(cues(&events, &situation_map.view.setting.rules, camera, volume));
        }
    }
}

/// Only the nearest of each kind is heard.
fn cues(events: &[Event], rules: &Rules, camera: &MapCamera, volume: f32) -> Vec<Cue> {
    let cue = |(kind, at): (SoundKind, Point)| {
        let off = (camera.to_screen(at) - camera.viewport.center()) / camera.viewport.size().max_elem();
        // It fades towards the edges of the view, and as the view draws back.
        let gain = volume * (0.45 + camera.pixels_per_cell * 0.03).min(1.0) / (1.0 + 4.0 * off.length_sq());
        let right = (0.5 + off.x * 0.7).clamp(0.1, 0.9);
        Cue { kind, gains: [1.0 - right, right].map(|share| gain * share.sqrt()) }
    };
    let mut heard: Vec<Cue> =
        events.iter().filter_map(|event| source(event, rules, camera)).map(cue).collect();
    heard.sort_by(|a, b| b.gains.iter().sum::<f32>().total_cmp(&a.gains.iter().sum()));
    let mut cues: Vec<Cue> = Vec::new();
    for cue in heard {
        if cues.len() < AT_ONCE && cues.iter().all(|other| other.kind != cue.kind) {
            cues.push(cue);
        }
    }
    cues
}

/// A shot by an unseen firer is heard where it strikes, so that sound gives nothing away.
fn source(event: &Event, rules: &Rules, camera: &MapCamera) -> Option<(SoundKind, Point)> {
    Some(match *event {
        Event::Fired { weapon, from, to, .. } => {
            let kind = match rules[weapon].kind {
                WeaponKind::Gun | WeaponKind::Indirect => SoundKind::Gun,
                WeaponKind::Autocannon => SoundKind::Autocannon,
                WeaponKind::SmallArms => SoundKind::SmallArms,
                WeaponKind::Rocket | WeaponKind::Missile => SoundKind::Launch,
                WeaponKind::Bomb => return None,
            };
            (kind, from.unwrap_or(to))
        }
        Event::Burst { at, shell: Shell::Explosive | Shell::Bomblets, .. } => (SoundKind::Explosion, at),
        Event::Destroyed(ref loss) if !rules[loss.kind].on_foot() => (SoundKind::Explosion, loss.at),
        Event::BridgeDropped { at } => (SoundKind::Explosion, at.centre()),
        Event::AirStrike { at, .. } => (SoundKind::Jet, at),
        Event::Message { .. }
        | Event::Wavering { .. }
        | Event::ObjectiveTaken { .. }
        | Event::Reinforced { .. } => (SoundKind::Radio, camera.centre),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use game::Game;
    use model::Viewer;
    use terrain::Metres;

    use super::*;

    /// With `DEFILADE_SOUND_FILE` it also writes the minute there, as raw 32-bit stereo.
    #[test]
    fn a_minute_of_battle_is_loud_enough_and_never_clips() {
        let mut game = Game::open("river-crossing").unwrap();
        while game.battle().losses().len() < 4 {
            game.step();
        }
        let camera = MapCamera { centre: game.battle().losses()[3].at, ..MapCamera::default() };
        let (mut mixer, mut minute) = (mixer::Mixer::default(), vec![0.0; 60 * 2 * synthesis::RATE as usize]);
        // At the usual speed, four seconds of battle to a real one.
        for (take, stretch) in (0..).zip(minute.chunks_mut(synthesis::RATE as usize / 4 * 2)) {
            game.step();
            let (events, rules) =
                (game.battle().events(Viewer::Observer), &game.battle().scenario().setting.rules);
            for cue in cues(events, rules, &camera, 1.0) {
                mixer.add(synthesis::render(cue.kind, take), cue.gains);
            }
            mixer.fill(stretch);
        }
        if let Some(path) = std::env::var_os("DEFILADE_SOUND_FILE") {
            std::fs::write(path, Vec::from_iter(minute.iter().flat_map(|it| it.to_le_bytes()))).unwrap();
        }
        let level = (minute.iter().map(|sample| sample * sample).sum::<f32>() / minute.len() as f32).sqrt();
        assert!((0.01..0.3).contains(&level), "{level}");
        assert!(minute.iter().all(|sample| sample.abs() < 1.0));
    }

    #[test]
    fn the_nearest_burst_is_heard_from_its_own_side() {
        let burst =
            |x| Event::Burst { at: Point::new(x, 0.0), shell: Shell::Explosive, radius: Metres(30.0) };
        let hear = |events: &[Event]| cues(events, Rules::builtin(), &MapCamera::default(), 1.0);
        let (both, far) = (hear(&[burst(-400.0), burst(60.0)]), hear(&[burst(-400.0)]));
        assert_eq!(both.len(), 1);
        assert!(both[0].gains[1] > both[0].gains[0] && far[0].gains[0] > far[0].gains[1]);
        assert!(far[0].gains[0] < both[0].gains[0]);
    }
}
