//! The computer's purchase: whole formations in the order of raising, with guns and aircraft in proportion.

use model::{CombatArm, SideId, Template, Training, WeaponKind};

use super::raising_order::{self, Part, TEAM};
use super::{BattleGenerator, Item, PriceList, Purchase};

/// The most of its budget that goes on what is off the map, for an attacker and for any other side.
const ATTACKERS_SUPPORT_PERCENT: u32 = 18;
const SUPPORT_PERCENT: u32 = 11;
/// An attacker has a flight of aircraft after so many batteries.
const BATTERIES_A_FLIGHT: usize = 2;

struct Buyer<'a> {
    prices: &'a PriceList,
    purchase: Purchase,
}

/// Spends what is left of the side's budget, and keeps what is `bought` already.
pub fn complete(generator: &BattleGenerator, side: SideId, bought: Purchase) -> Purchase {
    let (army, prices) = (generator.army(side), generator.price_list(side));
    let (kept, mut buyer) = (bought.items.len(), Buyer { prices: &prices, purchase: bought });
    buyer.buy_support(generator, side);
    let templates = |part: Part| -> Vec<&Template> {
        match part {
            Part::Team => TEAM.into_iter().filter_map(|arm| army.platoon(arm)).collect(),
            Part::Company(arm) => Vec::from_iter(army.company(arm)),
            Part::Platoon(arm) => Vec::from_iter(army.platoon(arm)),
            Part::Perhaps(arm) => Vec::from_iter(army.platoon(arm).filter(|_| generator.has_perhaps(arm))),
        }
    };
    let order: Vec<&Template> = raising_order::of(generator, side).into_iter().flat_map(templates).collect();
    // It stops at the first that is too dear, or the rest would all go on cheap trucks and radars.
    for template in order.iter().cycle() {
        if !buyer.buy(Item::regulars(&template.id)) {
            break;
        }
    }
    let line = [CombatArm::Tanks, CombatArm::Mechanised, CombatArm::Missiles, CombatArm::Rifles]
        .map(|arm| army.platoon(arm));
    let line: Vec<Item> = line.into_iter().flatten().map(|template| Item::regulars(&template.id)).collect();
    while line.iter().filter(|item| buyer.buy((*item).clone())).count() > 0 {}
    buyer.train(kept);
    buyer.purchase
}

impl Buyer<'_> {
    fn buy(&mut self, item: Item) -> bool {
        let allowed = self.prices.allows(&self.purchase, &item).is_ok();
        self.purchase.items.extend(allowed.then_some(item));
        allowed
    }

    fn buy_support(&mut self, generator: &BattleGenerator, side: SideId) {
        let (army, attacks) = (generator.army(side), generator.defends(side.enemy()));
        let percent = if attacks { ATTACKERS_SUPPORT_PERCENT } else { SUPPORT_PERCENT };
        let bombs = army.rules.support_weapons().find(|weapon| attacks && weapon.kind == WeaponKind::Bomb);
        let round = [army.howitzer(); BATTERIES_A_FLIGHT].into_iter().chain([bombs]).flatten();
        let round: Vec<Item> = round.map(|weapon| Item::Support { weapon: weapon.id.clone() }).collect();
        for item in round.iter().cycle() {
            let off_map = self.purchase.items.iter().filter(|it| matches!(it, Item::Support { .. }));
            let points: u32 = off_map.chain([item]).filter_map(|it| self.prices.price(it)).sum();
            if points > self.prices.budget / 100 * percent || !self.buy(item.clone()) {
                return;
            }
        }
    }

    /// The last few points make veterans of those after the `kept` that they stretch to.
    fn train(&mut self, kept: usize) {
        let mut left = self.prices.budget.saturating_sub(self.prices.total(&self.purchase));
        for item in &mut self.purchase.items[kept..] {
            let Some(offer) = self.prices.offer(item) else { continue };
            let more = offer.price(Training::Veteran) - offer.price(Training::Regular);
            if more <= left {
                (*item, left) = (item.trained(Training::Veteran), left - more);
            }
        }
    }
}
