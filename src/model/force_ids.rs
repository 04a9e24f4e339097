//! Finds every id of a unit, formation, battery or objective in an order, an event or a view, so that a seat can renumber it.

use crate::{
    Battery, Event, FormationId, ObjectiveId, Order, Recipient, Situation, Status, SupportId, UnitId,
};

pub enum ForceId<'a> {
    Unit(&'a mut UnitId),
    Formation(&'a mut FormationId),
    Support(&'a mut SupportId),
    Objective(&'a mut ObjectiveId),
}

pub trait HasForceIds {
    fn visit_ids(&mut self, visit: &mut impl FnMut(ForceId));
}

impl HasForceIds for UnitId {
    fn visit_ids(&mut self, visit: &mut impl FnMut(ForceId)) {
        visit(ForceId::Unit(self));
    }
}

impl HasForceIds for FormationId {
    fn visit_ids(&mut self, visit: &mut impl FnMut(ForceId)) {
        visit(ForceId::Formation(self));
    }
}

impl<T: HasForceIds> HasForceIds for Option<T> {
    fn visit_ids(&mut self, visit: &mut impl FnMut(ForceId)) {
        self.iter_mut().for_each(|item| item.visit_ids(visit));
    }
}

impl<T: HasForceIds> HasForceIds for Vec<T> {
    fn visit_ids(&mut self, visit: &mut impl FnMut(ForceId)) {
        self.iter_mut().for_each(|item| item.visit_ids(visit));
    }
}

impl HasForceIds for Recipient {
    fn visit_ids(&mut self, visit: &mut impl FnMut(ForceId)) {
        match self {
            Recipient::Formation(formation) => formation.visit_ids(visit),
            Recipient::Units(units) => units.visit_ids(visit),
        }
    }
}

impl HasForceIds for Battery {
    fn visit_ids(&mut self, visit: &mut impl FnMut(ForceId)) {
        match self {
            Battery::OnMap(platoon) => platoon.visit_ids(visit),
            Battery::OffMap(support) => visit(ForceId::Support(support)),
        }
    }
}

impl HasForceIds for Order {
    fn visit_ids(&mut self, visit: &mut impl FnMut(ForceId)) {
        use Order::*;
        match self {
            Move { who, .. }
            | Patrol { who, .. }
            | Halt { who }
            | Target { who, .. }
            | AreaFire { who, .. }
            | PopSmoke { who }
            | Rearm { who }
            | Face { who, .. } => who.visit_ids(visit),
            Procedures { formation, .. }
            | CoverArc { formation, .. }
            | Deploy { formation, .. }
            | Entrench { formation, .. } => formation.visit_ids(visit),
            Lift { carriers, passengers, .. } => {
                carriers.visit_ids(visit);
                passengers.visit_ids(visit);
            }
            FireMission { battery, .. }
            | PlanFire { battery, .. }
            | CancelFire { battery, .. }
            | CounterBattery { battery, .. }
            | CeaseFire { battery } => battery.visit_ids(visit),
            Go { .. }
            | BreakOff
            | Surrender
            | Truce
            | Blow { .. }
            | Suspect { .. }
            | Lay { .. }
            | LayLine { .. }
            | PrepareDemolition { .. }
            | Register { .. } => {}
        }
    }
}

impl HasForceIds for Event {
    fn visit_ids(&mut self, visit: &mut impl FnMut(ForceId)) {
        use Event::*;
        match self {
            Arrived { formation, .. }
            | NoRoute { formation, .. }
            | Rerouted { formation, .. }
            | Withdrawing { formation, .. }
            | Ambushed { formation, .. }
            | Broke { formation, .. }
            | Regrouped { formation, .. }
            | Breached { formation, .. }
            | BridgeLaid { formation, .. }
            | LowAmmunition { formation, .. }
            | Rearmed { formation, .. }
            | Displacing { formation, .. }
            | Reinforced { formation, .. }
            | ObstacleFound { by: formation, .. } => formation.visit_ids(visit),
            Sighted { by, unit, .. } => {
                by.visit_ids(visit);
                unit.visit_ids(visit);
            }
            Fired { unit, .. } => unit.visit_ids(visit),
            Damaged { unit, .. } | Routed { unit, .. } | Rallied { unit, .. } | SupplyUsedUp { unit, .. } => {
                unit.visit_ids(visit)
            }
            Destroyed(loss) => {
                loss.unit.visit_ids(visit);
                loss.killer.visit_ids(visit);
            }
            OrderFailed { formation, battery, .. } => {
                formation.visit_ids(visit);
                battery.visit_ids(visit);
            }
            Firing { battery, .. } | BatteryShelled { battery, .. } => battery.visit_ids(visit),
            ObjectiveTaken { objective, .. } => visit(ForceId::Objective(objective)),
            Exited { formation, objective } => {
                formation.visit_ids(visit);
                visit(ForceId::Objective(objective));
            }
            Burst { .. }
            | Wavering { .. }
            | BridgeDropped { .. }
            | AirStrike { .. }
            | DemolitionFailed { .. }
            | GunsLocated { .. }
            | Message { .. } => {}
        }
    }
}

impl HasForceIds for Situation {
    fn visit_ids(&mut self, visit: &mut impl FnMut(ForceId)) {
        for unit in &mut self.units {
            unit.id.visit_ids(visit);
            unit.platoon.visit_ids(visit);
            if let Status::Aboard(carrier) = &mut unit.status {
                carrier.visit_ids(visit);
            }
        }
        for formation in &mut self.formations {
            formation.id.visit_ids(visit);
            formation.parent.visit_ids(visit);
        }
        for march in &mut self.marches {
            march.who.visit_ids(visit);
            march.formation.visit_ids(visit);
        }
        self.batteries.iter_mut().for_each(|battery| battery.battery.visit_ids(visit));
        self.demolitions.iter_mut().for_each(|demolition| demolition.party.visit_ids(visit));
        self.contested.iter_mut().for_each(|objective| visit(ForceId::Objective(objective)));
        self.events.visit_ids(visit);
    }
}
