//! What is on the screen, as a file, so that a test can read the window as a player does.
//!
//! With `DEFILADE_PROBE` set to a path, every frame writes there each visible text with its place.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::egui::{self, Shape};
use bevy_egui::{EguiFullOutput, EguiPostUpdateSet};
use serde_json::{Value, json};

#[derive(Resource)]
struct Probe {
    path: PathBuf,
    frame: u64,
}

pub fn plugin(app: &mut App) {
    if let Some(path) = std::env::var_os("DEFILADE_PROBE") {
        let system = write.after(EguiPostUpdateSet::EndPass).before(EguiPostUpdateSet::ProcessOutput);
        app.insert_resource(Probe { path: path.into(), frame: 0 }).add_systems(PostUpdate, system);
    }
}

fn write(mut probe: ResMut<Probe>, output: Single<&EguiFullOutput>) -> Result {
    let Some(output) = &output.0 else { return Ok(()) };
    let mut texts = Vec::new();
    for clipped in &output.shapes {
        collect(&clipped.shape, clipped.clip_rect, &mut texts);
    }
    probe.frame += 1;
    let screen = json!({ "frame": probe.frame, "texts": texts });
    let draft = probe.path.with_extension("draft");
    std::fs::write(&draft, screen.to_string())?;
    Ok(std::fs::rename(draft, &probe.path)?)
}

fn collect(shape: &Shape, clip: egui::Rect, texts: &mut Vec<Value>) {
    match shape {
        Shape::Vec(shapes) => shapes.iter().for_each(|shape| collect(shape, clip, texts)),
        Shape::Text(text) => {
            let at = text.galley.rect.translate(text.pos.to_vec2()).center();
            if clip.contains(at) {
                texts.push(json!({ "text": text.galley.text(), "at": [at.x, at.y] }));
            }
        }
        _ => {}
    }
}
