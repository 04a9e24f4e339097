//! Colours, type and spacing, for every screen.

use std::sync::{Arc, LazyLock};

use bevy_egui::egui::ecolor::Hsva;
use bevy_egui::egui::epaint::text::VariationCoords;
use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{
    self, Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Frame, LayerId,
    Margin, Rect, RichText, Stroke, TextFormat, TextStyle, Ui, UiBuilder, pos2, vec2,
};
use model::SideId;
use nav::PathMode;

/// Behind everything, and the top bar.
pub const BACKDROP: Color32 = Color32::from_rgb(19, 22, 27);
pub const PANEL: Color32 = Color32::from_rgb(26, 30, 37);
/// Buttons and cards.
pub const RAISED: Color32 = Color32::from_rgb(41, 46, 56);
pub const HOVERED: Color32 = Color32::from_rgb(55, 62, 75);
pub const ACCENT: Color32 = Color32::from_rgb(44, 110, 203);
/// A chosen row or card.
pub const CHOSEN: Color32 = Color32::from_rgb(38, 64, 104);
pub const TEXT: Color32 = Color32::from_rgb(228, 232, 238);
pub const DIM: Color32 = Color32::from_rgb(146, 155, 168);
pub const GOOD: Color32 = Color32::from_rgb(92, 190, 120);
pub const WARNING: Color32 = Color32::from_rgb(244, 188, 78);
pub const BAD: Color32 = Color32::from_rgb(250, 128, 122);
/// Lines and lettering on the map.
pub const INK: Color32 = Color32::from_rgb(20, 22, 26);
/// The ring round whatever is selected on the map.
pub const SELECTED: Color32 = Color32::from_rgb(255, 214, 51);

pub const WHOLE_TEXTURE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

/// For symbols, and for text on panels.
pub fn side_colour(side: SideId) -> Color32 {
    [Color32::from_rgb(128, 208, 255), Color32::from_rgb(255, 128, 132)][side]
}

/// For lines and text on the map.
pub fn side_ink(side: SideId) -> Color32 {
    [Color32::from_rgb(16, 92, 200), Color32::from_rgb(190, 28, 36)][side]
}

/// What map lettering of this colour becomes on dark ground: the same hue, but pale.
pub fn by_night(ink: Color32) -> Color32 {
    let day = Hsva::from(ink.to_opaque());
    // A dark grey's hue is an accident.
    let saturation = if day.v < 0.1 { 0.0 } else { day.s * 0.66 };
    Color32::from(Hsva::new(day.h, saturation, 1.0, 1.0)).gamma_multiply(f32::from(ink.a()) / 255.0)
}

pub fn path_colour(path: PathMode) -> Color32 {
    match path {
        PathMode::Shortest => Color32::from_rgb(132, 96, 190),
        PathMode::Quickest => Color32::from_rgb(232, 118, 16),
        PathMode::Covered => Color32::from_rgb(20, 108, 226),
    }
}

/// A colour thinned for Bevy, which blends in linear light. egui's own thinning would turn white to grey.
pub fn veil(colour: Color32, opacity: f32) -> Color32 {
    const STEPS: usize = 1024;
    // Gamma is close to a power, so one factor serves every channel. Smoke asks thousands of times a frame.
    static FACTORS: LazyLock<[f32; STEPS + 1]> = LazyLock::new(|| {
        std::array::from_fn(|step| egui::ecolor::gamma_from_linear(step as f32 / STEPS as f32))
    });
    let opacity = opacity.clamp(0.0, 1.0);
    let factor = FACTORS[(opacity * STEPS as f32 + 0.5) as usize];
    let [red, green, blue, _] = colour.to_array().map(|channel| (f32::from(channel) * factor + 0.5) as u8);
    Color32::from_rgba_premultiplied(red, green, blue, (f32::from(colour.a()) * opacity + 0.5) as u8)
}

/// Rasterises the common letters now, or a panel's first appearance would make its frame late.
pub fn preload_glyphs(context: &egui::Context) {
    let text: String = ('a'..='z').chain('A'..='Z').chain('0'..='9').chain(".,:/'-·×…%()".chars()).collect();
    let plain = [11.0, 11.5, 12.0, 12.5, 13.0, 13.5].map(font);
    let pixel = context.pixels_per_point().recip();
    for font in plain.into_iter().chain([10.5, 11.0, 11.5, 12.5, 13.0, 13.5, 14.5].map(bold)) {
        // A letter is rasterised anew for each quarter of a pixel at which it starts.
        for quarter in [0.0, 0.25, 0.5, 0.75] {
            let mut job = LayoutJob::default();
            job.append(&text, quarter * pixel, TextFormat::simple(font.clone(), TEXT));
            context.fonts_mut(|cutter| cutter.layout_job(job));
        }
    }
}

pub fn font(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn strong(text: impl Into<String>, size: f32) -> RichText {
    RichText::new(text).font(bold(size)).color(TEXT)
}

pub fn dim(text: impl Into<String>) -> RichText {
    RichText::new(text).size(12.5).color(DIM)
}

/// The frame of a side panel.
pub fn panel() -> Frame {
    Frame::new().fill(PANEL).inner_margin(10)
}

/// The frame of a page of reading, between panels.
pub fn page() -> Frame {
    Frame::new().fill(BACKDROP).inner_margin(18)
}

/// The frame of the top bar.
pub fn bar() -> Frame {
    Frame::new().fill(BACKDROP).inner_margin(Margin::symmetric(14, 6))
}

/// The frame of something that floats over the map.
pub fn card() -> Frame {
    Frame::new().fill(PANEL).stroke(Stroke::new(1.0, HOVERED)).corner_radius(8).inner_margin(12)
}

/// A strip of fixed height at the bottom of a panel.
pub fn foot(id: &'static str, height: f32) -> egui::Panel {
    egui::Panel::bottom(id).exact_size(height).resizable(false).frame(Frame::NONE).show_separator_line(false)
}

/// The layer of cards that lie over the map and its symbols.
pub fn over_map() -> LayerId {
    LayerId::new(egui::Order::Middle, "over-map".into())
}

/// The whole window, in which a screen lays out its panels.
pub fn root_ui(context: &Context) -> Ui {
    let builder = UiBuilder::new().layer_id(LayerId::background()).max_rect(context.viewport_rect());
    Ui::new(context.clone(), "screen".into(), builder)
}

pub fn install(context: &Context) {
    context.set_fonts(fonts());
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Small, font(11.5)),
            (TextStyle::Body, font(13.5)),
            (TextStyle::Button, font(13.0)),
            (TextStyle::Heading, bold(18.0)),
        ]);
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(10.0, 4.0);
        style.spacing.interact_size.y = 24.0;
        // Always in sight, or nobody would know that a panel goes on.
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        style.spacing.scroll.dormant_handle_opacity = 0.25;
        style.spacing.scroll.foreground_color = true;
        style.spacing.scroll.floating_width = 4.0;
        style.spacing.tooltip_width = 300.0;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;
        colour(&mut style.visuals);
    });
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (name, family, weight) in
        [("inter", font(1.0).family, 420.0), ("inter-bold", bold(1.0).family, 620.0)]
    {
        let mut data = FontData::from_static(damascene_fonts_inter::INTER_VARIABLE);
        data.tweak.coords = VariationCoords::new([(b"wght", weight)]);
        fonts.font_data.insert(name.into(), Arc::new(data));
        fonts.families.insert(family, [vec![name.into()], fallbacks.clone()].concat());
    }
    fonts
}

fn colour(visuals: &mut egui::Visuals) {
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.window_stroke = Stroke::new(1.0, HOVERED);
    visuals.window_corner_radius = CornerRadius::same(8);
    visuals.extreme_bg_color = BACKDROP;
    visuals.faint_bg_color = Color32::from_rgb(32, 37, 45);
    visuals.weak_text_color = Some(DIM);
    visuals.warn_fg_color = WARNING;
    visuals.error_fg_color = BAD;
    visuals.selection.bg_fill = ACCENT;
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    visuals.slider_trailing_fill = true;
    let widgets = &mut visuals.widgets;
    for (widget, fill) in [
        (&mut widgets.noninteractive, PANEL),
        (&mut widgets.inactive, RAISED),
        (&mut widgets.hovered, HOVERED),
        (&mut widgets.active, ACCENT),
        (&mut widgets.open, HOVERED),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::NONE;
        widget.fg_stroke = Stroke::new(1.2, TEXT);
        widget.corner_radius = CornerRadius::same(5);
        widget.expansion = 0.0;
    }
    // An empty tick box is only this fill, so it must stand out from a panel. Buttons use the weak fill.
    widgets.inactive.bg_fill = Color32::from_rgb(88, 98, 114);
    widgets.hovered.bg_fill = Color32::from_rgb(108, 120, 138);
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, RAISED);
}
