//! Obstacles, damage and wrecks on the ground.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use model::{Cause, Event, Setting, SideId, Wreck, span};
use nav::{Mark, NavMap};
use serde::{Deserialize, Serialize};
use terrain::{Cell, Metres};

use super::combat::{self, Attack};
use super::knowledge::{self, UnseenChange};
use crate::context::Battlefield;

/// Obstacles, damage and wrecks: the true ones, or those that a side knows of. Views share the lists.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Obstacles {
    /// Sorted.
    pub marks: Arc<Vec<(Cell, Mark)>>,
    pub wrecks: Arc<Vec<Wreck>>,
    #[serde(skip)]
    nav: Option<NavMap>,
}

impl Obstacles {
    pub fn of(marks: Arc<Vec<(Cell, Mark)>>, wrecks: Arc<Vec<Wreck>>, setting: &Setting) -> Obstacles {
        let nav = model::obstacle_map(setting, &marks, &wrecks);
        Obstacles { marks, wrecks, nav: Some(nav) }
    }

    /// Rebuilds the obstacle map, which a save leaves out.
    pub fn redraw(&mut self, setting: &Setting) {
        *self = Obstacles::of(self.marks.clone(), self.wrecks.clone(), setting);
    }

    #[inline]
    pub fn nav(&self) -> &NavMap {
        self.nav.as_ref().expect("obstacle maps are built before the first tick")
    }

    pub fn nav_mut(&mut self) -> &mut NavMap {
        self.nav.as_mut().expect("obstacle maps are built before the first tick")
    }

    /// Says whether that changed anything.
    pub fn set(&mut self, cell: Cell, mark: Mark, present: bool) -> bool {
        match (self.marks.binary_search(&(cell, mark)), present) {
            (Err(place), true) => Arc::make_mut(&mut self.marks).insert(place, (cell, mark)),
            (Ok(place), false) => _ = Arc::make_mut(&mut self.marks).remove(place),
            _ => return false,
        }
        self.nav_mut().set_mark(cell, mark, present);
        true
    }

    pub fn add_wreck(&mut self, wreck: Wreck, setting: &Setting) {
        Arc::make_mut(&mut self.wrecks).push(wreck);
        if !setting.rules[wreck.kind].on_foot() {
            self.nav_mut().set_mark(wreck.at.cell(), Mark::Wreck, true);
        }
    }
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct Ground {
    pub obstacles: Obstacles,
}

/// Changes the ground. The side that did it knows at once; any other learns of it by sight.
pub fn alter(field: &mut Battlefield, cell: Cell, mark: Mark, present: bool, by: Option<SideId>) {
    let changed = field.ground.obstacles.set(cell, mark, present);
    for side in SideId::BOTH {
        if by == Some(side) {
            field.knowledge[side].learn_mark(cell, mark, present);
        } else if changed {
            field.knowledge[side].unseen.push(UnseenChange::Mark { cell, mark });
        }
    }
}

/// Each side starts from what it believed when the last battle here ended, and has yet to see the rest.
pub fn lay_remains(field: &mut Battlefield) {
    let (setting, remains) = (field.index().setting(), &field.index().scenario.remains);
    if *remains == scenario::Remains::default() {
        return;
    }
    let sorted = |marks: &[(Cell, Mark)]| marks.iter().copied().collect::<BTreeSet<_>>();
    let drawn = |marks: &BTreeSet<_>| {
        Obstacles::of(Arc::new(marks.iter().copied().collect()), Arc::default(), setting)
    };
    let truth = sorted(&remains.truth);
    field.ground.obstacles = drawn(&truth);
    for side in SideId::BOTH {
        let (known, knowledge) = (sorted(&remains.known[side]), &mut field.knowledge[side]);
        knowledge.obstacles = drawn(&known);
        knowledge.unseen.extend(
            truth.symmetric_difference(&known).map(|&(cell, mark)| UnseenChange::Mark { cell, mark }),
        );
    }
}

/// Drops the span at `cell`, across the bridge's whole width, with whatever stands on it.
pub fn drop_bridge(field: &mut Battlefield, cell: Cell, by: Option<SideId>) {
    let index = field.index();
    for part in span(index.map(), cell) {
        alter(field, part, Mark::BridgeDown, true, by);
        for side in SideId::BOTH {
            let near: Vec<_> =
                field.spatial.within(side, part.centre(), Metres(60.0)).map(|(unit, _)| unit).collect();
            for unit in near {
                if field.units.body(unit).at.cell() == part && !index.kind(unit).flies() {
                    combat::destroy(field, unit, Cause::Fell, Attack::default());
                    knowledge::reveal(field, unit, part, Mark::BridgeDown);
                }
            }
        }
    }
    let event = Event::BridgeDropped { at: cell };
    match by {
        Some(side) => field.log.report(side, event),
        None => field.log.record(event),
    }
}

#[cfg(test)]
mod tests {
    use terrain::Terrain;

    use super::*;
    use crate::scene::Scene;

    /// Whichever cell of the deck is blown, tanks can no longer get from the top left to the bottom right.
    #[test]
    fn a_dropped_span_parts_the_banks_whatever_the_shape_of_the_bridge() {
        let shapes: [&[(u16, u16)]; 4] = [
            &[(10, 5), (11, 5), (12, 5)],
            &[(10, 5), (11, 5), (12, 5), (10, 6), (11, 6), (12, 6)],
            &[(10, 4), (10, 5), (11, 5), (11, 6), (12, 6), (12, 7)],
            &[(10, 3), (10, 4), (10, 5), (11, 4), (11, 5), (11, 6), (12, 5), (12, 6), (12, 7)],
        ];
        for deck in shapes {
            let river = Scene::open(24, 16).paint(Terrain::Road, [9, 0], [13, 15]).paint(
                Terrain::Water,
                [10, 0],
                [12, 15],
            );
            let scene =
                deck.iter().fold(river, |scene, &(x, y)| scene.paint(Terrain::Bridge, [x, y], [x, y]));
            let battle = scene.platoon("b", "m1", [1, 1], "").platoon("r", "t72", [22, 14], "").battle();
            let setting = &battle.scenario().setting;
            let tracks = nav::Mobility { class: terrain::Class::Tracked, swims: false };
            for &(x, y) in deck {
                let mut ground = Obstacles::of(Arc::default(), Arc::default(), setting);
                let joined =
                    |ground: &Obstacles| ground.nav().connected(Cell::new(1, 1), Cell::new(22, 14), tracks);
                assert!(joined(&ground));
                let fallen = span(&setting.map, Cell::new(x, y));
                fallen.iter().for_each(|part| _ = ground.set(*part, Mark::BridgeDown, true));
                assert!(!joined(&ground) && fallen.len() < deck.len(), "{fallen:?} of {deck:?}");
            }
        }
    }
}
