//! The players' chat.

use bevy_egui::egui::{self, Key, RichText, Ui};
use game::{CHAT_KEPT, ChatLine, MAX_CHAT, ToHost};
use model::Setting;
use ui::{theme, words};

/// Real seconds for which a line stays over the map.
const FRESH_SECONDS: f64 = 20.0;

#[derive(Default)]
pub struct Chat {
    /// Each with the time at which it came.
    lines: Vec<(ChatLine, f64)>,
    typed: String,
    pub is_typing: bool,
}

impl Chat {
    /// What was said before this connection counts as just said, the first time.
    pub fn recall(&mut self, lines: &[ChatLine], now: f64) {
        let since = if self.lines.len() == lines.len() { f64::MIN } else { now };
        self.lines = lines.iter().map(|line| (line.clone(), since)).collect();
    }

    pub fn add(&mut self, line: ChatLine, now: f64) {
        self.lines.push((line, now));
        self.lines.drain(..self.lines.len().saturating_sub(CHAT_KEPT));
    }

    /// The last few while the player types, and otherwise only fresh ones.
    pub fn recent(&self, now: f64) -> usize {
        let fresh = self.lines.iter().rev().take_while(|(_, came)| now - came < FRESH_SECONDS).count();
        if self.is_typing { self.lines.len().min(8) } else { fresh.min(4) }
    }

    pub fn show_last(&self, ui: &mut Ui, setting: &Setting, count: usize) {
        for (ChatLine { side, text }, _) in &self.lines[self.lines.len().saturating_sub(count)..] {
            ui.label(
                RichText::new(format!("{}: {text}", words::side(setting, *side)))
                    .color(theme::side_colour(*side)),
            );
        }
    }

    /// Enter gives it the keys, and sends the line.
    pub fn field(&mut self, ui: &mut Ui, width: f32) -> Option<ToHost> {
        let field =
            egui::TextEdit::singleline(&mut self.typed).hint_text("Chat (Enter)").char_limit(MAX_CHAT);
        let field = ui.add(field.desired_width(width));
        let entered = ui.input(|input| input.key_pressed(Key::Enter));
        if entered && !field.lost_focus() && !ui.ctx().egui_wants_keyboard_input() {
            field.request_focus();
        }
        self.is_typing = field.has_focus();
        let text = (entered && field.lost_focus()).then(|| std::mem::take(&mut self.typed))?;
        (!text.trim().is_empty()).then_some(ToHost::Chat(text))
    }
}
