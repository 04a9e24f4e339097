//! The drives and dangers that one turn has worked out so far.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use model::{Area, DangerField};
use nav::{DriveCosts, Mobility, NavMap};
use terrain::{Cell, Point};

use crate::ground::study::Spot;

/// What a drive costs if there is no way within the leeway, in kilometres of road.
const OUT_OF_REACH: f32 = 200.0;

/// What a turn has worked out so far. Most turns need none of it.
#[derive(Default)]
pub struct ApproachCache {
    pub danger: OnceCell<Arc<DangerField>>,
    pub is_open_country: OnceCell<bool>,
    pub approaches: RefCell<Vec<Study>>,
    /// Spots for headquarters, best first, by the ground behind an operation and the place that it is for.
    pub command_posts: RefCell<BTreeMap<(Cell, Cell), Vec<Spot>>>,
}

pub struct Study {
    pub from: Point,
    /// The ground that it leads to, for whom, and how wary they are.
    pub terms: (Area, Mobility, f32),
    pub approach: Approach,
}

/// The best drives between somewhere and each cell around it.
#[derive(Clone)]
pub struct Approach(Rc<DriveCosts>);

impl Approach {
    pub fn new(wary: &NavMap, mobility: Mobility, room: Area, starts: &[Cell]) -> Approach {
        Approach(Rc::new(wary.drives(mobility, [room.from, room.to], starts)))
    }

    pub fn reaches(&self, cell: Cell) -> bool {
        self.0.to(cell).is_some()
    }

    /// Time and danger together, as kilometres of safe road.
    pub fn cost(&self, cell: Cell) -> f32 {
        self.0.to(cell).map_or(OUT_OF_REACH, |cost| cost.0 / 1000.0)
    }
}
