//! Merges contacts that are close together on the screen into one symbol.

use bevy_egui::egui::{Pos2, Vec2};
use model::{Contact, Identity, Role, Rules, Silhouette, Viewer};

use super::SituationMap;
use super::counters::Counter;
use crate::map_view::MapCamera;
use crate::symbols::{self, Echelon, PLATOON_WIDTH, Symbol};
use crate::words;

/// Contacts nearer than this on the screen share a symbol: beside platoons, companies and battalions.
const REACH: [f32; 3] = [34.0, 46.0, 54.0];
/// Of the symbol of a contact that is out of sight.
const STALE_WIDTH: f32 = 21.0;
/// Seconds after which such a contact is named only in its tooltip.
const NAMELESS: u32 = 300;

pub fn lay_out(situation_map: &SituationMap, camera: &MapCamera) -> Vec<Counter> {
    let view = &situation_map.view;
    let Viewer::Side(side) = view.viewer else { return Vec::new() };
    let reach = REACH[situation_map.level as usize].max(camera.pixels_per_cell * 4.0);
    let mut groups: Vec<(Pos2, Vec2, Vec<Contact>)> = Vec::new();
    // Those in sight come first, so that an old contact joins a fresh one and not the other way round.
    for in_sight in [true, false] {
        for contact in view.contacts.iter().filter(|contact| contact.in_sight == in_sight) {
            let at = camera.to_screen(situation_map.contact_pose(contact).at);
            match groups.iter_mut().find(|(first, ..)| first.distance_sq(at) < reach * reach) {
                Some((_, sum, group)) => {
                    *sum += at.to_vec2();
                    group.push(*contact);
                }
                None => groups.push((at, at.to_vec2(), vec![*contact])),
            }
        }
    }
    let rules = &view.setting.rules;
    let counter = |(_, sum, group): (Pos2, Vec2, Vec<Contact>)| {
        let best =
            group.iter().map(|contact| contact.identity).max_by_key(|identity| worth(rules, *identity));
        let best = best.unwrap_or(Identity::Unknown);
        let age = group.iter().map(|contact| view.tick.since(contact.last_seen)).min().unwrap_or(0);
        let mut label = words::identity(rules, best).to_string();
        if group.len() > 1 {
            let alike = group.iter().all(|contact| contact.identity == best);
            label += &if alike { format!(" ×{}", group.len()) } else { format!(" +{}", group.len() - 1) };
        }
        match age {
            ..60 => {}
            60..NAMELESS => label += &format!(" · {} min", age / 60),
            _ => label.clear(),
        }
        let stale = !group[0].in_sight;
        let anchor = (sum / group.len() as f32).to_pos2();
        let (role, known) = (
            role(rules, best),
            if let Identity::Identified(kind) = best { Some(&rules[kind]) } else { None },
        );
        let armoured = symbols::is_armoured(role, known.into_iter());
        let symbol =
            Symbol { stale, armoured, hostile: true, ..Symbol::new(side.enemy(), role, Echelon::Unit) };
        Counter {
            formation: None,
            symbol,
            anchor,
            at: anchor,
            width: if stale { STALE_WIDTH } else { PLATOON_WIDTH - 2.0 },
            label,
            caption: None,
            stage: String::new(),
            contacts: group,
        }
    };
    groups.into_iter().map(counter).collect()
}

/// How much a contact matters to the name of its group.
pub(super) fn worth(rules: &Rules, identity: Identity) -> u32 {
    match identity {
        Identity::Unknown => 0,
        Identity::Classified(_) => 1,
        Identity::Identified(kind) => 2 + rules[kind].cost,
    }
}

fn role(rules: &Rules, identity: Identity) -> Option<Role> {
    match identity {
        Identity::Unknown | Identity::Classified(Silhouette::Vehicle) => None,
        Identity::Classified(Silhouette::Infantry) => Some(Role::Rifle),
        Identity::Classified(Silhouette::Tank) => Some(Role::Tank),
        Identity::Classified(Silhouette::Helicopter) => Some(Role::Helicopter),
        Identity::Identified(kind) => Some(rules[kind].role),
    }
}
