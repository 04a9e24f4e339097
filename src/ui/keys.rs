//! Keyboard actions and their key bindings.

use std::collections::BTreeMap;

use bevy_egui::egui::{Context, Event, Key, Modifiers};
use model::Task;
use nav::PathMode;
use serde::{Deserialize, Serialize};

use crate::situation_map::Overlay;
use crate::words::Named;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Pause,
    Faster,
    Slower,
    Path(PathMode),
    Task(Task),
    Lift,
    Patrol,
    Halt,
    FireMission,
    Target,
    AreaFire,
    CheckFire,
    CoverArc,
    Face,
    PopSmoke,
    Suspect,
    NextShape,
    NextFire,
    DeleteWaypoint,
    NextPlatoon,
    PreviousPlatoon,
    SelectAll,
    Centre,
    WholeMap,
    Overlay(Overlay),
    SightLine,
    AllRoutes,
    Timeline,
    LatestTrouble,
    QuickSave,
    QuickLoad,
    Help,
    Performance,
    FullScreen,
}

/// Every action, with the key that it has until the player changes it.
pub const DEFAULT_KEYS: [(Action, Key); 59] = [
    (Action::Pause, Key::Space),
    (Action::Faster, Key::Plus),
    (Action::Slower, Key::Minus),
    (Action::Path(PathMode::Shortest), Key::Num1),
    (Action::Path(PathMode::Quickest), Key::Num2),
    (Action::Path(PathMode::Covered), Key::Num3),
    (Action::Task(Task::Move), Key::M),
    (Action::Task(Task::Advance), Key::A),
    (Action::Task(Task::Contact), Key::N),
    (Action::Task(Task::Scout), Key::S),
    (Action::Task(Task::Reverse), Key::R),
    (Action::Task(Task::Assault), Key::U),
    (Action::Task(Task::Defend), Key::D),
    (Action::Task(Task::Position), Key::F12),
    (Action::Task(Task::Mount), Key::I),
    (Action::Task(Task::Dismount), Key::K),
    (Action::Task(Task::Breach), Key::B),
    (Action::Task(Task::Bound), Key::W),
    (Action::Task(Task::Demolish), Key::J),
    (Action::Task(Task::LayBridge), Key::F6),
    (Action::Task(Task::LayMines), Key::F7),
    (Action::Task(Task::Rearm), Key::F8),
    (Action::Task(Task::PickUp), Key::Backtick),
    (Action::Lift, Key::Backslash),
    (Action::Patrol, Key::P),
    (Action::Halt, Key::X),
    (Action::FireMission, Key::F),
    (Action::Target, Key::Semicolon),
    (Action::AreaFire, Key::Quote),
    (Action::CheckFire, Key::Backspace),
    (Action::CoverArc, Key::OpenBracket),
    (Action::Face, Key::CloseBracket),
    (Action::PopSmoke, Key::Slash),
    (Action::Suspect, Key::F10),
    (Action::NextShape, Key::Q),
    (Action::NextFire, Key::Y),
    (Action::DeleteWaypoint, Key::Delete),
    (Action::NextPlatoon, Key::Period),
    (Action::PreviousPlatoon, Key::Comma),
    (Action::SelectAll, Key::F2),
    (Action::Centre, Key::Z),
    (Action::WholeMap, Key::Home),
    (Action::Overlay(Overlay::Sight), Key::L),
    (Action::Overlay(Overlay::Going), Key::G),
    (Action::Overlay(Overlay::Cover), Key::C),
    (Action::Overlay(Overlay::Threat), Key::T),
    (Action::Overlay(Overlay::Height), Key::H),
    (Action::Overlay(Overlay::Obstacles), Key::O),
    (Action::Overlay(Overlay::Radio), Key::F4),
    (Action::Overlay(Overlay::Search), Key::E),
    (Action::SightLine, Key::V),
    (Action::AllRoutes, Key::PageUp),
    (Action::Timeline, Key::PageDown),
    (Action::LatestTrouble, Key::End),
    (Action::QuickSave, Key::F5),
    (Action::QuickLoad, Key::F9),
    (Action::Help, Key::F1),
    (Action::Performance, Key::F3),
    (Action::FullScreen, Key::F11),
];

/// The name of the key that goes with shortcuts on this system.
pub const COMMAND: &str = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };

/// The keys of the control groups. With Ctrl they store the selection.
pub const GROUP_KEYS: [Key; 7] =
    [Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9, Key::Num0];

impl Action {
    /// Also its name in the settings file, so changing one forgets the player's key for it.
    pub fn name(self) -> String {
        match self {
            Action::Path(path) => return format!("{} route", path.name()),
            Action::Overlay(overlay) => return format!("{} overlay", overlay.name()),
            Action::Task(task) => task.name(),
            Action::Pause => "Pause",
            Action::Faster => "Faster",
            Action::Slower => "Slower",
            Action::Lift => "Lift",
            Action::Patrol => "Patrol",
            Action::Halt => "Halt",
            Action::FireMission => "Fire mission",
            Action::Target => "Target a contact",
            Action::AreaFire => "Area fire",
            Action::CheckFire => "Check fire",
            Action::CoverArc => "Cover an arc",
            Action::Face => "Face",
            Action::PopSmoke => "Pop smoke",
            Action::Suspect => "Mark a suspected enemy",
            Action::NextShape => "Next formation",
            Action::NextFire => "Next fire discipline",
            Action::DeleteWaypoint => "Delete waypoint",
            Action::NextPlatoon => "Next platoon",
            Action::PreviousPlatoon => "Previous platoon",
            Action::SelectAll => "Select all",
            Action::Centre => "Go to selection",
            Action::WholeMap => "Whole map",
            Action::SightLine => "Sight line",
            Action::AllRoutes => "All routes",
            Action::Timeline => "Timeline",
            Action::LatestTrouble => "Latest trouble",
            Action::QuickSave => "Quick save",
            Action::QuickLoad => "Quick load",
            Action::Help => "Help",
            Action::Performance => "Performance",
            Action::FullScreen => "Full screen",
        }
        .into()
    }
}

/// The keys that the player has changed: an action's name, and its key's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct KeyBindings(BTreeMap<String, String>);

impl KeyBindings {
    pub fn key(&self, action: Action) -> Key {
        let changed = self.0.get(&action.name()).and_then(|name| Key::from_name(name));
        let default = DEFAULT_KEYS.iter().find(|(other, _)| *other == action).map(|(_, key)| *key);
        changed.or(default).expect("every action has a default key")
    }

    /// Its key as it is written on the screen.
    pub fn label(&self, action: Action) -> &'static str {
        self.key(action).symbol_or_name()
    }

    /// A tooltip that ends with the action's key.
    pub fn hint(&self, action: Action, text: &str) -> String {
        format!("{text}\nKey: {}", self.label(action))
    }

    /// Whether a key is free for actions: the camera, Esc and the control groups keep theirs.
    pub fn can_bind(key: Key) -> bool {
        let fixed = [Key::Escape, Key::Tab, Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
        !fixed.contains(&key) && !GROUP_KEYS.contains(&key)
    }

    /// An action that had this key gets the old key in exchange, so that none is left without.
    pub fn bind(&mut self, action: Action, key: Key) {
        if let Some(other) = self.action(key) {
            self.0.insert(other.name(), self.key(action).name().into());
        }
        self.0.insert(action.name(), key.name().into());
    }

    /// An action that is newer than the settings file may find its default key taken. It then gets a free one.
    pub fn resolve_clashes(&mut self) {
        for (action, default) in DEFAULT_KEYS {
            let taken = DEFAULT_KEYS.iter().any(|(other, _)| *other != action && self.key(*other) == default);
            if taken && self.key(action) == default {
                let free = DEFAULT_KEYS.iter().map(|(_, key)| *key).find(|key| self.action(*key).is_none());
                self.0.extend(free.map(|key| (action.name(), key.name().into())));
            }
        }
    }

    fn action(&self, key: Key) -> Option<Action> {
        DEFAULT_KEYS.iter().map(|(action, _)| *action).find(|action| self.key(*action) == key)
    }

    /// The actions whose keys went down in this frame.
    pub fn pressed(&self, context: &Context) -> Vec<Action> {
        let plain = presses(context).into_iter().filter(|(_, modifiers)| !modifiers.command);
        // On many keyboards + is a shifted =.
        let unshifted = |key| (key == Key::Equals).then(|| self.action(Key::Plus)).flatten();
        plain.filter_map(|(key, _)| self.action(key).or_else(|| unshifted(key))).collect()
    }
}

/// A key can go down as `+` and, once Shift is let go, come up as `=`. It would then count as held for ever.
pub fn release_stuck(context: &Context) {
    context.input_mut(|input| {
        if input.events.iter().any(|event| matches!(event, Event::Key { pressed: false, .. })) {
            input.keys_down.retain(|key| !KeyBindings::can_bind(*key));
        }
    });
}

pub fn is_modifier(key: Key) -> bool {
    ["Shift", "Control", "Alt", "Super"].iter().any(|name| key.name().starts_with(name))
}

/// The keys that went down in this frame, unless text is being typed.
pub fn presses(context: &Context) -> Vec<(Key, Modifiers)> {
    if context.text_edit_focused() {
        return Vec::new();
    }
    let press = |event: &Event| match *event {
        Event::Key { key, physical_key, pressed: true, repeat: false, modifiers } => {
            // The digit row stays digits under Shift, and in layouts that put signs there. But the French,
            // Czech and Swiss have no other + or -.
            let is_speed = matches!(key, Key::Plus | Key::Minus) && !modifiers.command;
            // The German has `[`, `]` and `/` there too, the first two under AltGr, which Windows gives as Ctrl with Alt.
            let is_sign = matches!(key, Key::OpenBracket | Key::CloseBracket | Key::Slash | Key::Backslash)
                && (modifiers.alt || !modifiers.command);
            let digit =
                physical_key.filter(|key| (Key::Num0..=Key::Num9).contains(key) && !is_speed && !is_sign);
            Some((
                digit.unwrap_or(key),
                if is_sign { Modifiers { command: false, ctrl: false, ..modifiers } } else { modifiers },
            ))
        }
        _ => None,
    };
    context.input(|input| input.events.iter().filter_map(press).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_action_has_a_key_and_a_name_of_its_own() {
        for (index, (action, key)) in DEFAULT_KEYS.iter().enumerate() {
            assert!(KeyBindings::can_bind(*key));
            assert!(
                DEFAULT_KEYS[..index].iter().all(|(other, its)| its != key && other.name() != action.name())
            );
        }
    }

    #[test]
    fn a_shifted_key_works_again_after_it_came_up_unshifted() {
        let context = Context::default();
        let frame = |key, pressed| {
            let events = vec![Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers: Modifiers::NONE,
            }];
            context.begin_pass(bevy_egui::egui::RawInput { events, ..Default::default() });
            let actions = KeyBindings::default().pressed(&context);
            release_stuck(&context);
            context.end_pass().drop_without_applying_deltas();
            actions
        };
        for _ in 0..2 {
            assert_eq!(frame(Key::Plus, true), [Action::Faster]);
            assert_eq!(frame(Key::Equals, false), []);
        }
    }

    #[test]
    fn the_speed_keys_work_where_they_are_on_the_digit_row() {
        let pressed = |key, place, modifiers| {
            let context = Context::default();
            let events =
                vec![Event::Key { key, physical_key: Some(place), pressed: true, repeat: false, modifiers }];
            context.begin_pass(bevy_egui::egui::RawInput { events, ..Default::default() });
            let actions = KeyBindings::default().pressed(&context);
            context.end_pass().drop_without_applying_deltas();
            actions
        };
        assert_eq!(pressed(Key::Minus, Key::Num6, Modifiers::NONE), [Action::Slower], "French");
        assert_eq!(pressed(Key::Plus, Key::Num1, Modifiers::NONE), [Action::Faster], "Czech");
        assert_eq!(pressed(Key::Plus, Key::Num1, Modifiers::SHIFT), [Action::Faster], "Swiss");
        assert_eq!(pressed(Key::Slash, Key::Num7, Modifiers::SHIFT), [Action::PopSmoke], "German");
        assert_eq!(
            pressed(Key::OpenBracket, Key::Num8, Modifiers::COMMAND | Modifiers::ALT),
            [Action::CoverArc]
        );
        assert_eq!(pressed(Key::Quote, Key::Num3, Modifiers::NONE), [Action::Path(PathMode::Covered)]);
    }

    #[test]
    fn binding_a_taken_key_swaps_the_two() {
        let mut keys = KeyBindings::default();
        keys.bind(Action::Halt, Key::Space);
        assert_eq!(keys.action(Key::Space), Some(Action::Halt));
        assert_eq!(keys.key(Action::Pause), Key::X);
    }
}
