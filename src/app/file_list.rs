//! The list of saves or replays to open.

use std::path::PathBuf;

use bevy_egui::egui::{self, Ui};
use store::SaveSummary;
use ui::background::BackgroundJob;
use ui::{theme, widgets};

use crate::user_folder::{StoredFile, UserFolder};

#[derive(Default)]
pub struct FileList {
    files: Vec<StoredFile>,
    /// Shown when there are none.
    none: &'static str,
    /// One for each save. A list of replays has none.
    summaries: Option<BackgroundJob<(), Vec<Option<SaveSummary>>>>,
    /// The one whose button has been clicked once.
    doomed: Option<usize>,
    deleted: Vec<usize>,
}

impl FileList {
    pub fn saves(folder: &UserFolder) -> FileList {
        let (none, summaries) =
            ("None yet. A campaign's battle is under Campaigns.", Some(BackgroundJob::default()));
        FileList { files: folder.saves(), none, summaries, ..FileList::default() }
    }

    pub fn replays(folder: &UserFolder) -> FileList {
        FileList {
            files: folder.replays(),
            none: "Every finished battle is kept here.",
            ..Default::default()
        }
    }

    /// Returns the file that was clicked.
    pub fn show(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        if self.files.is_empty() {
            ui.label(theme::dim(self.none));
        }
        let summaries = self.summaries.as_mut().and_then(|job| {
            let files = self.files.clone();
            job.ask(ui.ctx(), &(), move |()| {
                files.iter().map(|file| SaveSummary::read(&file.path)).collect()
            });
            job.answer_to(&())
        });
        let mut clicked = None;
        egui::ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 160.0).show(ui, |ui| {
            for (index, file) in self.files.iter().enumerate() {
                if self.deleted.contains(&index) {
                    continue;
                }
                let summary = summaries.and_then(|summaries| summaries[index].as_ref());
                let about =
                    summary.map_or(file.age(), |summary| format!("{} · {}", summary.describe(), file.age()));
                let entry = widgets::list_entry(ui, &file.name, &about, false);
                clicked = entry.clicked().then(|| file.path.clone()).or(clicked.take());
                if !ui.rect_contains_pointer(entry.rect) {
                    self.doomed.take_if(|doomed| *doomed == index);
                    continue;
                }
                let is_doomed = self.doomed == Some(index);
                let button = egui::Button::new(if is_doomed { "Sure?" } else { "Delete" }).small();
                let corner = egui::Align2::RIGHT_TOP
                    .align_size_within_rect(egui::vec2(72.0, 20.0), entry.rect.shrink(5.0));
                if ui.place(corner, button).clicked() {
                    self.doomed = Some(index);
                    self.deleted
                        .extend((is_doomed && std::fs::remove_file(&file.path).is_ok()).then_some(index));
                }
            }
        });
        clicked
    }
}
