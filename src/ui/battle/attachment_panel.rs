//! Putting the selected platoon under another company.

use bevy_egui::egui::Ui;
use model::{Echelon, FormationId, Order, Recipient, SideView};

use super::order_input::OrderInput;
use crate::situation_map::selection::{Selection, centre, members};
use crate::widgets::{self, ChoiceButton};
use crate::words;

/// So many of the nearest companies are offered.
const MOST: usize = 6;

pub fn show(ui: &mut Ui, view: &SideView, selection: &Selection, order_input: &mut OrderInput) {
    let [Recipient::Formation(formation)] = selection.0[..] else { return };
    let place = |id: FormationId| centre(&members(view, &Recipient::Formation(id)));
    let Some(at) = place(formation).filter(|_| view.echelon(formation) == Echelon::Platoon) else { return };
    let mut companies = Vec::from_iter(
        view.formations.iter().filter(|it| !view.units_of(it.id).is_empty()).filter_map(|it| it.parent),
    );
    companies.sort_unstable();
    companies.dedup();
    companies.retain(|id| !view.is_within(formation, *id));
    // One platoon tells well enough where a company is.
    let first = |id: FormationId| {
        view.formations.iter().filter(|it| it.parent == Some(id)).find_map(|it| place(it.id))
    };
    let mut near =
        Vec::from_iter(companies.into_iter().filter_map(|id| Some((first(id)?.distance(at).0 as u32, id))));
    near.sort_unstable();
    let near = Vec::from_iter(
        near.into_iter()
            .filter(|(_, id)| view.echelon(*id) == Echelon::Company)
            .take(MOST)
            .filter_map(|(_, id)| view.formation(id)),
    );
    if near.is_empty() {
        return;
    }
    let parent = view.formation(formation).and_then(|it| view.formation(it.parent?));
    widgets::section(
        ui,
        &parent.map_or("Attach it to".into(), |it| format!("Attach it from {} to", words::call_sign(it))),
    );
    let describe = |company| {
        ChoiceButton::new(words::call_sign(company), false)
            .hint("It then takes that company's orders and mission.")
    };
    if let Some(company) = widgets::choices(ui, 3, &near, describe) {
        order_input.order(Order::Attach { formation, parent: company.id });
    }
}
