//! The menu's list of campaigns: those under way, and those that can be begun.

use bevy_egui::egui::{self, Ui};
use campaign::ProgressFolder;
use scenario::ListedScenario;
use ui::background::BackgroundJob;
use ui::widgets;

use crate::campaign_screen;
use crate::user_folder::{StoredFile, UserFolder};

pub enum CampaignRequest {
    GoOn(ProgressFolder),
    Operation,
}

pub struct CampaignList {
    begun: Vec<(ProgressFolder, StoredFile)>,
    /// How far each of those has come, and whether it can go on.
    stages: BackgroundJob<(), Vec<(String, bool)>>,
    listed: Vec<ListedScenario>,
    chosen: usize,
}

impl CampaignList {
    pub fn new(folder: &UserFolder) -> CampaignList {
        CampaignList {
            begun: folder.campaigns(),
            stages: BackgroundJob::default(),
            listed: scenario::list_campaigns(),
            chosen: 0,
        }
    }

    /// What [`scenario::load_campaign`] takes.
    pub fn chosen(&self) -> Option<String> {
        self.listed.get(self.chosen).map(ListedScenario::name_or_path)
    }

    /// The one that was played last, with its stage, unless it is over.
    pub fn latest(&mut self, context: &egui::Context) -> Option<(&ProgressFolder, &StoredFile, &str)> {
        self.read_stages(context);
        let ((folder, file), (stage, goes_on)) =
            self.begun.first().zip(self.stages.answer_to(&())?.first())?;
        goes_on.then_some((folder, file, stage))
    }

    fn read_stages(&mut self, context: &egui::Context) {
        let folders: Vec<ProgressFolder> = self.begun.iter().map(|(folder, _)| folder.clone()).collect();
        self.stages.ask(context, &(), move |()| {
            let stage = |folder: &ProgressFolder| {
                folder
                    .read()
                    .map_or(("Damaged".into(), false), |it| (campaign_screen::stage(&it), !it.is_over()))
            };
            folders.iter().map(stage).collect()
        });
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<CampaignRequest> {
        self.read_stages(ui.ctx());
        let mut request = None;
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            widgets::section(ui, "Begin one");
            for (index, listed) in self.listed.iter().enumerate() {
                let about =
                    format!("{}{}", if listed.path.is_some() { "Yours · " } else { "" }, listed.description);
                if widgets::list_entry(ui, &listed.name, &about, index == self.chosen).clicked() {
                    self.chosen = index;
                }
            }
            let about = "A battle a day on a large map, with a front that moves";
            if widgets::list_entry(ui, "A generated operation…", about, false).clicked() {
                request = Some(CampaignRequest::Operation);
            }
            if !self.begun.is_empty() {
                widgets::section(ui, "Go on with one");
            }
            for (index, (folder, file)) in self.begun.iter().enumerate() {
                let stage = self.stages.answer_to(&()).map_or("…", |stages| &stages[index].0);
                if widgets::list_entry(ui, &file.name, &format!("{stage} · {}", file.age()), false).clicked()
                {
                    request = Some(CampaignRequest::GoOn(folder.clone()));
                }
            }
        });
        request
    }
}
