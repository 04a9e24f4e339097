//! The purchase screen: what is on offer at the left, one offer in full in the middle, and the force at the right.

mod force;
mod offer_details;
mod offers;

use bevy_egui::egui::{self, Ui};
use model::{Rules, SideId, Training, TypeId};
use scenario::{BattleGenerator, Item, PriceList, Purchase};
use ui::encyclopedia::Encyclopedia;
use ui::{theme, widgets};

use self::offers::Branch;

pub const SIDE_NAMES: [&str; 2] = ["Blue", "Red"];

/// The share of the window's width that each side panel takes.
const PANEL_SHARE: f32 = 0.3;

pub enum PurchaseExit {
    Done,
    /// At a unit type, or at its start.
    Encyclopedia(Option<TypeId>),
}

pub struct PurchaseScreen {
    pub side: SideId,
    generator: BattleGenerator,
    prices: PriceList,
    branch: Branch,
    /// The offer that is shown in full.
    chosen: Option<Item>,
    /// Of what is bought next.
    training: Training,
    /// The force before and after it was last cleared or filled up, until something else changes.
    undo: Option<(Purchase, Purchase)>,
}

impl PurchaseScreen {
    pub fn new(generator: BattleGenerator, side: SideId) -> PurchaseScreen {
        let mut screen = PurchaseScreen {
            side,
            prices: generator.price_list(side),
            generator,
            branch: Branch::Tanks,
            chosen: None,
            training: Training::Regular,
            undo: None,
        };
        screen.open_branch(Branch::Tanks);
        screen
    }

    fn rules(&self) -> &Rules {
        self.generator.armies.rules()
    }

    /// For these two armies, at a unit type or at its start.
    pub fn encyclopedia(&self, kind: Option<TypeId>) -> Encyclopedia {
        let armies = &self.generator.armies;
        let nations = SideId::BOTH.map(|side| armies.army(side).nation.id.as_str());
        Encyclopedia::new(self.rules(), nations, self.side, armies.year(), kind)
    }

    /// It fills the window.
    pub fn show(&mut self, ui: &mut Ui, purchase: &mut Purchase) -> Option<PurchaseExit> {
        let (width, mut exit) = ((ui.available_width() * PANEL_SHARE).round(), None);
        let armies = &self.generator.armies;
        let title = format!(
            "{} force · {}, {}",
            SIDE_NAMES[self.side],
            armies.army(self.side).nation.name,
            armies.year()
        );
        let back = widgets::title_bar(ui, &title, |ui| {
            if ui.button("Encyclopedia").clicked() {
                exit = Some(PurchaseExit::Encyclopedia(None));
            }
        });
        let fixed = |panel: egui::Panel| {
            panel.exact_size(width).resizable(false).frame(theme::panel().inner_margin(14))
        };
        fixed(egui::Panel::left("offers")).show(ui, |ui| self.offers(ui, purchase));
        let done = fixed(egui::Panel::right("force")).show(ui, |ui| self.force(ui, purchase)).inner;
        let middle = egui::CentralPanel::default().frame(theme::page());
        let looked_up = middle.show(ui, |ui| self.offer_details(ui, purchase)).inner;
        exit.or(looked_up.map(|kind| PurchaseExit::Encyclopedia(Some(kind))))
            .or((back || done).then_some(PurchaseExit::Done))
    }
}
