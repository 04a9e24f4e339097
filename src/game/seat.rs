//! What a side's commander is given, and how its orders reach the battle.
//!
//! The battle numbers units, formations and batteries through both sides, so a side's own ids would tell it how
//! many the enemy has. A seat numbers the side's own from zero, and turns the ids in its orders back.

use std::sync::Arc;

use model::{
    Event, ForceId, FormationId, HasForceIds, Order, Refusal, Setting, SideId, SideView, Situation, Viewer,
};
use scenario::Scenario;
use sim::Battle;
use store::ForceCounts;

pub struct Seat {
    side: SideId,
    setting: Arc<Setting>,
    /// The battle's ids, in order. The side's id for each is its place in the list.
    units: Vec<u16>,
    formations: Vec<u16>,
    support: Vec<u16>,
    objectives: Vec<u16>,
}

impl Seat {
    pub fn new(scenario: &Scenario, side: SideId) -> Seat {
        fn own(sides: impl Iterator<Item = SideId>, side: SideId) -> Vec<u16> {
            sides.enumerate().filter(|(_, owner)| *owner == side).map(|(id, _)| id as u16).collect()
        }
        Seat {
            side,
            setting: Arc::new(scenario.setting.known_to(side)),
            units: own(
                scenario.units().map(|(_, platoon, _)| scenario.formations[platoon.index()].side),
                side,
            ),
            formations: own(scenario.formations.iter().map(|formation| formation.side), side),
            support: own(scenario.support.iter().map(|support| support.side), side),
            objectives: own(
                scenario.setting.objectives.iter().map(|objective| objective.known_to.unwrap_or(side)),
                side,
            ),
        }
    }

    pub fn setting(&self) -> &Arc<Setting> {
        &self.setting
    }

    pub fn counts(&self) -> ForceCounts {
        ForceCounts {
            units: self.units.len(),
            formations: self.formations.len(),
            support: self.support.len(),
        }
    }

    /// The scenario's ids for the side's guns and aircraft off the map.
    pub fn support_ids(&self, scenario: &Scenario) -> Vec<String> {
        self.support.iter().map(|id| scenario.support[usize::from(*id)].id.clone()).collect()
    }

    pub fn view(&self, battle: &Battle) -> SideView {
        let SideView { nav, situation, danger_cache, .. } = battle.view(Viewer::Side(self.side));
        SideView::new(self.setting.clone(), nav, self.situation(situation), danger_cache)
    }

    /// The side's situation from the battle or its replay, as the side knows it.
    pub fn situation(&self, mut situation: Situation) -> Situation {
        situation.holders = self.objectives.iter().map(|id| situation.holders[usize::from(*id)]).collect();
        situation.contested.retain(|id| self.objectives.contains(&id.0));
        situation.visit_ids(&mut |id| self.to_side(id));
        situation
    }

    /// One of the side's events from the battle or its replay, as the side knows it.
    pub fn event(&self, mut event: Event) -> Event {
        event.visit_ids(&mut |id| self.to_side(id));
        event
    }

    /// The side's order as the battle takes it.
    pub fn order(&self, mut order: Order) -> Result<Order, Refusal> {
        let mut own = true;
        order.visit_ids(&mut |id| {
            let (list, id) = self.list(id);
            match list.get(usize::from(*id)) {
                Some(battles) => *id = *battles,
                None => own = false,
            }
        });
        if own { Ok(order) } else { Err(Refusal::NotYours) }
    }

    /// The battle's id for one of the side's formations.
    pub fn battle_id(&self, formation: FormationId) -> Option<FormationId> {
        self.formations.get(formation.index()).copied().map(FormationId)
    }

    /// The side's id for one of the battle's formations.
    pub fn side_id(&self, formation: FormationId) -> Option<FormationId> {
        self.formations.binary_search(&formation.0).ok().map(|place| FormationId(place as u16))
    }

    fn to_side(&self, id: ForceId) {
        let (list, id) = self.list(id);
        // Only a tampered save can name one of the enemy's here, and that then names nobody.
        *id = list.binary_search(id).unwrap_or(list.len()) as u16;
    }

    fn list<'a>(&self, id: ForceId<'a>) -> (&[u16], &'a mut u16) {
        match id {
            ForceId::Unit(id) => (&self.units, &mut id.0),
            ForceId::Formation(id) => (&self.formations, &mut id.0),
            ForceId::Support(id) => (&self.support, &mut id.0),
            ForceId::Objective(id) => (&self.objectives, &mut id.0),
        }
    }
}
