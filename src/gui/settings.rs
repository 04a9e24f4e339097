//! What the player has set, remembered in a file of the user's folder.

use std::path::{Path, PathBuf};

use anyhow::Context;
use bevy::prelude::Resource;
use bevy_egui::egui::{self, Ui};
use serde::{Deserialize, Serialize};

use super::keys::{self, Action, DEFAULTS, Keys};
use super::widgets;
use crate::scenario;

const SCALES: [(f32, &str); 5] = [(0.85, "85%"), (1.0, "100%"), (1.25, "125%"), (1.5, "150%"), (2.0, "200%")];

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    format: u32,
    /// Of panels and lettering.
    pub scale: f32,
    /// 0 to 1.
    pub volume: f32,
    pub full_screen: bool,
    pub pause_on_contact: bool,
    pub autosave: bool,
    pub keys: Keys,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            format: 1,
            scale: 1.0,
            volume: 0.6,
            full_screen: false,
            pause_on_contact: true,
            autosave: true,
            keys: Keys::default(),
        }
    }
}

impl Settings {
    pub fn path() -> PathBuf {
        scenario::user_folder().join("settings.toml")
    }

    /// The defaults, if there is no such file.
    pub fn read(path: &Path) -> anyhow::Result<Settings> {
        if !path.exists() {
            return Ok(Settings::default());
        }
        let parse = || anyhow::Ok(toml::from_str::<Settings>(&std::fs::read_to_string(path)?)?);
        let settings = parse().with_context(|| format!("{} (mend or delete it)", path.display()))?;
        let within = |value: f32, low, high| if value.is_nan() { 1.0 } else { value.clamp(low, high) };
        Ok(Settings {
            scale: within(settings.scale, 0.5, 3.0),
            volume: within(settings.volume, 0.0, 1.0),
            ..settings
        })
    }

    pub fn write(&self, path: &Path) -> anyhow::Result<()> {
        std::fs::create_dir_all(path.parent().unwrap_or(Path::new(".")))?;
        Ok(scenario::write_atomically(path, toml::to_string(self)?.as_bytes())?)
    }
}

/// The settings page. `binding` is the action that waits for its new key. Returns whether it is to be closed.
pub fn show(ui: &mut Ui, settings: &mut Settings, binding: &mut Option<Action>) -> bool {
    ui.heading("Settings");
    widgets::section(ui, "Size of panels and lettering");
    widgets::pick(ui, &mut settings.scale, &SCALES);
    ui.add_space(4.0);
    let volume =
        egui::Slider::new(&mut settings.volume, 0.0..=1.0).step_by(0.05).show_value(false).text("Volume");
    if cfg!(feature = "sound") {
        ui.add(volume);
    }
    ui.horizontal_wrapped(|ui| {
        ui.checkbox(&mut settings.full_screen, "Full screen");
        ui.checkbox(&mut settings.pause_on_contact, "Pause on contact and messages");
        ui.checkbox(&mut settings.autosave, "Autosave");
    });
    widgets::section(ui, "Keys: click one, then press its new key");
    if let Some(action) = *binding
        && let Some((key, _)) = keys::presses(ui.ctx()).into_iter().find(|(key, _)| !keys::is_modifier(*key))
    {
        if Keys::can_bind(key) {
            settings.keys.bind(action, key);
        }
        *binding = None;
    }
    let height = (ui.ctx().content_rect().height() - 300.0).min(405.0);
    egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
        let clicked = widgets::choices(ui, 3, &DEFAULTS, |(action, _)| {
            let waiting = *binding == Some(action);
            widgets::Choice::new(action.name(), waiting).key(if waiting {
                "…"
            } else {
                settings.keys.label(action)
            })
        });
        *binding = clicked.map(|(action, _)| action).or(*binding);
    });
    ui.horizontal(|ui| {
        let done = widgets::primary(ui, "Done").clicked();
        if ui.button("Restore the usual keys").clicked() {
            settings.keys = Keys::default();
        }
        done
    })
    .inner
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_remembered_also_as_windows_saves_them() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/settings.toml");
        let mut settings = Settings::read(&path).unwrap();
        settings.scale = 1.5;
        settings.keys.bind(Action::Halt, egui::Key::Backspace);
        settings.write(&path).unwrap();
        assert_eq!(Settings::read(&path).unwrap(), settings);
        let text = std::fs::read_to_string(&path).unwrap();
        std::fs::write(&path, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
        assert_eq!(Settings::read(&path).unwrap(), settings);
    }

    #[test]
    fn a_broken_file_is_named_and_wild_figures_are_tamed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        std::fs::write(&path, "scale = ").unwrap();
        let error = format!("{:#}", Settings::read(&path).unwrap_err());
        assert!(error.contains("settings.toml") && error.contains("line 1"), "{error}");
        std::fs::write(&path, "scale = nan\nvolume = 40").unwrap();
        assert_eq!(Settings::read(&path).unwrap(), Settings { volume: 1.0, ..Settings::default() });
    }
}
