//! The player's settings, and their file in the user's folder.

use std::path::{Path, PathBuf};

use anyhow::Context;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use ui::keys::KeyBindings;

const FORMAT: u32 = 1;

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    format: u32,
    /// Of panels and lettering.
    pub scale: f32,
    /// 0 to 1.
    pub volume: f32,
    pub full_screen: bool,
    /// Heavy loss, an ambush or a failed mission.
    pub pause_on_trouble: bool,
    pub pause_on_message: bool,
    pub pause_on_contact: bool,
    pub pause_on_loss: bool,
    pub autosave: bool,
    /// For hosting two players: the address and port, and what the invite says in their place.
    pub listen: String,
    pub invite_address: String,
    pub keys: KeyBindings,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            format: FORMAT,
            scale: 1.0,
            volume: 0.6,
            full_screen: false,
            pause_on_trouble: true,
            pause_on_message: true,
            pause_on_contact: false,
            pause_on_loss: false,
            autosave: true,
            listen: format!("0.0.0.0:{}", net::USUAL_PORT),
            invite_address: String::new(),
            keys: KeyBindings::default(),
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
        let parse = || {
            let settings: Settings = toml::from_str(&std::fs::read_to_string(path)?)?;
            anyhow::ensure!(
                settings.format <= FORMAT,
                "its format {} is from a newer Defilade",
                settings.format
            );
            Ok(settings)
        };
        let mut settings = parse().with_context(|| format!("{} (mend or delete it)", path.display()))?;
        settings.keys.resolve_clashes();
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

#[cfg(test)]
mod tests {
    use bevy_egui::egui::Key;
    use ui::keys::Action;

    use super::*;

    #[test]
    fn settings_are_remembered_also_as_windows_saves_them() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/settings.toml");
        let mut settings = Settings::read(&path).unwrap();
        settings.scale = 1.5;
        settings.keys.bind(Action::Halt, Key::Backspace);
        settings.write(&path).unwrap();
        assert_eq!(Settings::read(&path).unwrap(), settings);
        let text = std::fs::read_to_string(&path).unwrap();
        std::fs::write(&path, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
        assert_eq!(Settings::read(&path).unwrap(), settings);
    }

    #[test]
    fn a_key_that_the_player_chose_is_not_taken_by_a_newer_action() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        std::fs::write(&path, "format = 1\n[keys]\nHalt = 'Backspace'").unwrap();
        let keys = Settings::read(&path).unwrap().keys;
        assert_eq!(
            [Action::Halt, Action::CheckFire].map(|action| keys.key(action)),
            [Key::Backspace, Key::X]
        );
    }

    #[test]
    fn a_broken_file_is_named_and_wild_figures_are_tamed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        std::fs::write(&path, "scale = ").unwrap();
        let error = format!("{:#}", Settings::read(&path).unwrap_err());
        assert!(error.contains("settings.toml") && error.contains("line 1"), "{error}");
        std::fs::write(&path, "format = 2").unwrap();
        assert!(format!("{:#}", Settings::read(&path).unwrap_err()).contains("newer"));
        std::fs::write(&path, "scale = nan\nvolume = 40").unwrap();
        assert_eq!(Settings::read(&path).unwrap(), Settings { volume: 1.0, ..Settings::default() });
    }
}
