//! What a side's contacts and known obstacles close to its routes.

use std::sync::Arc;

use nav::{Mark, NavMap};
use terrain::Cell;

use crate::{Contact, DangerCache, Rules, Setting, SideView, Silhouette, Situation, Wreck, silhouette};

impl SideView {
    /// A view of a stored situation, with its obstacle map drawn again.
    pub fn recalled(setting: Arc<Setting>, situation: Situation) -> SideView {
        let mut nav = obstacle_map(&setting, &situation.marks, &situation.wrecks);
        for cell in situation.contacts.iter().filter_map(|contact| closed_by(&setting.rules, contact)) {
            nav.set_mark(cell, Mark::Enemy, true);
        }
        let cache = DangerCache::new(&setting.rules, situation.units.iter().map(|unit| unit.kind));
        SideView::new(setting, nav, situation, cache)
    }
}

/// The terrain with these obstacles and wrecks on it.
pub fn obstacle_map(setting: &Setting, marks: &[(Cell, Mark)], wrecks: &[Wreck]) -> NavMap {
    let mut nav = NavMap::new(setting.nav_grid().clone());
    let bridges = marks.iter().filter(|(_, mark)| *mark == Mark::LaidBridge).map(|(cell, _)| *cell);
    nav.set_bridges(&bridges.collect::<Vec<_>>(), true);
    let hulks = wrecks.iter().filter(|wreck| !setting.rules[wreck.kind].on_foot());
    for (cell, mark) in marks.iter().copied().chain(hulks.map(|wreck| (wreck.at.cell(), Mark::Wreck))) {
        nav.set_mark(cell, mark, true);
    }
    nav
}

/// An enemy standing on the ground closes its own cell.
pub fn closed_by(rules: &Rules, contact: &Contact) -> Option<Cell> {
    let flies = silhouette(rules, contact.identity) == Some(Silhouette::Helicopter);
    (!contact.moving && !flies).then(|| contact.at.cell())
}
