//! A small battle, set up in a few lines and written as a scenario file would be.

use std::sync::Arc;

use bevy_ecs::system::SystemState;
use model::{Area, Cause, Event, FormationId, Order, Recipient, SideId, UnitId, UnitView, Viewer, Waypoint};
use scenario::Scenario;
use terrain::{Cell, Map, Metres, Terrain};

use crate::context::{Battlefield, ForcesParam, HarmParam};
use crate::{Battle, BattleState, combat};

pub const BLUE: SideId = SideId::First;
pub const RED: SideId = SideId::Second;

#[derive(Clone)]
pub struct Scene {
    map: Map,
    top: String,
    tables: String,
    sides: [String; 2],
}

impl Scene {
    /// Flat open ground.
    pub fn open(width: u16, height: u16) -> Scene {
        Scene::on(Map::blank(width, height))
    }

    pub fn on(map: Map) -> Scene {
        Scene {
            map,
            top: String::new(),
            tables: String::new(),
            sides: ["break_at = 100"; 2].map(String::from),
        }
    }

    pub fn paint(mut self, terrain: Terrain, from: [u16; 2], to: [u16; 2]) -> Scene {
        Area::between(from.into(), to.into()).cells().for_each(|cell| self.map.set_terrain(cell, terrain));
        self
    }

    pub fn raise(mut self, metres: f32, from: [u16; 2], to: [u16; 2]) -> Scene {
        Area::between(from.into(), to.into())
            .cells()
            .for_each(|cell| self.map.set_elevation(cell, Metres(metres)));
        self
    }

    /// Top-level keys, such as `morale = false`.
    pub fn set(mut self, keys: &str) -> Scene {
        self.top += &format!("{}\n", keys.replace("; ", "\n"));
        self
    }

    /// A side's keys, in place of `break_at = 100`.
    pub fn side(mut self, side: SideId, keys: &str) -> Scene {
        self.sides[side] = keys.replace("; ", "\n");
        self
    }

    /// A table such as `[[obstacle]]`, with `; ` between its keys.
    pub fn with(mut self, table: &str) -> Scene {
        self.tables += &format!("{}\n", table.replace("; ", "\n"));
        self
    }

    /// A platoon. An id that starts with `r` is red's. `units` is like `m2*2 rifle-squad`.
    pub fn platoon(self, id: &str, units: &str, [x, y]: [u16; 2], keys: &str) -> Scene {
        let repeated = units.split(' ').flat_map(|word| {
            let (kind, count) = word.split_once('*').unwrap_or((word, "1"));
            std::iter::repeat_n(kind, count.parse().unwrap())
        });
        let (units, side) = (repeated.collect::<Vec<_>>(), if id.starts_with('r') { "red" } else { "blue" });
        self.with(&format!(
            "[[formation]]; id = '{id}'; side = '{side}'; units = {units:?}; at = [{x}, {y}]; {keys}"
        ))
    }

    pub fn scenario(&self) -> Arc<Scenario> {
        let row =
            |y| (0..self.map.width()).map(|x| self.map.terrain(Cell::new(x, y)).letter()).collect::<String>();
        let rows = (0..self.map.height()).map(row).collect::<Vec<_>>().join("\n");
        let sides = format!(
            "[[side]]\nid = 'blue'\nai = 'none'\n{0}\n[[side]]\nid = 'red'\nai = 'none'\n{1}",
            self.sides[0], self.sides[1]
        );
        let Scene { top, tables, .. } = self;
        let text = format!(
            "format = 1\nname = 'Scene'\nminutes = 120\n{top}[map]\nrows = '''\n{rows}\n'''\n{sides}\n{tables}"
        );
        let mut scenario = scenario::from_text(&text).unwrap_or_else(|problems| panic!("{problems}"));
        // A typed map has no heights.
        let setting = Arc::make_mut(&mut scenario.setting);
        (setting.map, setting.prepared) = (Arc::new(self.map.clone()), Default::default());
        Arc::new(scenario)
    }

    pub fn battle(&self) -> Battle {
        Battle::new(self.scenario(), 1)
    }

    /// The battle with each of `count` seeds, each played for `seconds` or to its end.
    pub fn battles(&self, count: u64, seconds: u32) -> impl Iterator<Item = Battle> + use<> {
        let scenario = self.scenario();
        (0..count).map(move |seed| {
            let mut battle = Battle::new(scenario.clone(), seed);
            (0..seconds).for_each(|_| battle.step());
            battle
        })
    }
}

impl Battle {
    pub fn id(&self, formation: &str) -> FormationId {
        self.scenario().formations.with_ids().find(|(_, other)| other.id == formation).unwrap().0
    }

    /// A platoon's units, as the observer sees them.
    pub fn platoon(&self, formation: &str) -> Vec<UnitView> {
        self.situation(Viewer::Observer).units_of(self.id(formation)).to_vec()
    }

    pub fn send(&mut self, formation: &str, waypoints: Vec<Waypoint>) {
        let id = self.id(formation);
        let side = self.scenario().formations[id].side;
        self.order(side, Order::Move { who: Recipient::Formation(id), waypoints }).unwrap();
    }

    /// Does to the battle what no order can.
    pub(crate) fn with_field(&mut self, act: impl FnOnce(&mut Battlefield)) {
        let mut state = SystemState::<(ForcesParam, HarmParam)>::new(&mut self.world);
        let (forces, harm) = state.get_mut(&mut self.world).expect("a battle has all its resources");
        act(&mut forces.with(harm));
    }

    /// Destroys a unit as a mine would.
    pub fn knock_out(&mut self, unit: UnitId) {
        self.with_field(|field| combat::destroy(field, unit, Cause::Mine, Default::default()));
    }

    /// Plays on, checking the invariants, and returns what `viewer` learnt.
    pub fn play(&mut self, seconds: u32, viewer: Viewer) -> Vec<Event> {
        let mut events = Vec::new();
        for _ in 0..seconds {
            if self.outcome().is_some() {
                break;
            }
            self.step();
            assert_eq!(self.broken_invariant(), None);
            events.extend_from_slice(self.events(viewer));
        }
        events
    }

    /// Plays until an event is `wanted`, which must happen within `seconds`.
    #[track_caller]
    pub fn play_until(&mut self, seconds: u32, wanted: impl Fn(&Event) -> bool) -> Event {
        let found = (0..seconds).find_map(|_| self.play(1, Viewer::Observer).into_iter().find(&wanted));
        found.unwrap_or_else(|| {
            panic!("it did not happen in {seconds} s: {:#?}", self.situation(Viewer::Observer).units)
        })
    }

    /// As [`Battle::play`] for the observer, checking that a copy that is saved and loaded on the way keeps in step.
    pub fn play_with_reloads(&mut self, seconds: u32) -> Vec<Event> {
        const EVERY: u32 = 37;
        let mut events = Vec::new();
        for start in (0..seconds).step_by(EVERY as usize) {
            let (mut copy, stretch) = (self.reloaded(), EVERY.min(seconds - start));
            events.extend(self.play(stretch, Viewer::Observer));
            copy.play(stretch, Viewer::Observer);
            assert_eq!(
                copy.hash(),
                self.hash(),
                "a copy loaded {stretch} s before {} has gone another way",
                self.tick()
            );
        }
        events
    }

    /// The battle as it comes back from a save.
    pub fn reloaded(&self) -> Battle {
        let state: BattleState =
            rmp_serde::from_slice(&rmp_serde::to_vec_named(&self.state()).unwrap()).unwrap();
        Battle::restore(self.scenario().clone(), state).unwrap()
    }
}
