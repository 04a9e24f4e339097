//! The sound card, on a thread of its own, so that opening it and making samples never delay a frame.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use maudio_sys::ffi;

use super::Cue;
use super::mixer::Mixer;
use super::synthesis::{RATE, render};

/// The least time between two sounds. At high game speeds whatever does not fit is dropped.
const GAP: Duration = Duration::from_millis(130);

const LOOK_AGAIN: Duration = Duration::from_secs(5);

pub struct Speaker(SyncSender<Vec<Cue>>);

impl Default for Speaker {
    fn default() -> Speaker {
        let (sender, receiver) = sync_channel(1);
        std::thread::spawn(move || listen(receiver));
        Speaker(sender)
    }
}

impl Speaker {
    pub fn play(&self, cues: Vec<Cue>) {
        if !cues.is_empty() {
            // It fails when the speaker is busy, or there is no sound card.
            let _ = self.0.try_send(cues);
        }
    }
}

/// The card is opened for the first sound. If there is none, it is looked for again now and then.
fn listen(cues: Receiver<Vec<Cue>>) -> Option<()> {
    let mixer = loop {
        cues.recv().ok()?;
        match has_sound().then(open_card).flatten() {
            Some(mixer) => break mixer,
            None => std::thread::sleep(LOOK_AGAIN),
        }
    };
    for (take, cue) in (0..).zip(cues.into_iter().flatten()) {
        let samples = render(cue.kind, take);
        mixer.lock().ok()?.add(samples, cue.gains);
        std::thread::sleep(GAP);
    }
    Some(())
}

/// On Linux with neither a card nor a sound server, ALSA would print a page of errors at every try.
fn has_sound() -> bool {
    let server = std::env::var_os("XDG_RUNTIME_DIR").map(|folder| Path::new(&folder).join("pulse/native"));
    !cfg!(target_os = "linux")
        || std::env::var_os("PULSE_SERVER").is_some()
        || server.is_some_and(|socket| socket.exists())
        || Path::new("/dev/snd")
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .any(|it| it.file_name().as_encoded_bytes().starts_with(b"pcm"))
}

/// By miniaudio, which finds the system's sound server as it runs. The card stays open until the game ends.
fn open_card() -> Option<&'static Mutex<Mixer>> {
    let mixer: &'static Mutex<Mixer> = Box::leak(Box::default());
    let card = Box::leak(Box::new(MaybeUninit::<ffi::ma_device>::zeroed())).as_mut_ptr();
    // SAFETY: the card and the mixer are never moved or freed, and the card is started only once it is set up.
    let is_playing = unsafe {
        let mut config = ffi::ma_device_config_init(ffi::ma_device_type_ma_device_type_playback);
        (config.playback.format, config.playback.channels) = (ffi::ma_format_ma_format_f32, 2);
        config.sampleRate = RATE;
        config.dataCallback = Some(fill);
        config.pUserData = std::ptr::from_ref(mixer).cast_mut().cast();
        ffi::ma_device_init(std::ptr::null_mut(), &config, card) == ffi::ma_result_MA_SUCCESS
            && ffi::ma_device_start(card) == ffi::ma_result_MA_SUCCESS
    };
    is_playing.then_some(mixer)
}

unsafe extern "C" fn fill(card: *mut ffi::ma_device, out: *mut c_void, _: *const c_void, frames: u32) {
    // SAFETY: it is called for the card above, with room for so many frames of its two channels of floats.
    let (mixer, out) = unsafe {
        (
            &*(*card).pUserData.cast::<Mutex<Mixer>>(),
            std::slice::from_raw_parts_mut(out.cast(), 2 * frames as usize),
        )
    };
    mixer.lock().unwrap_or_else(PoisonError::into_inner).fill(out);
}
