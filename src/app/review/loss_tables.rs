//! The report's sums of the losses: by type of unit, and by the platoon that caused them.

use std::cmp::Reverse;

use bevy_egui::egui::Ui;
use model::{Loss, SideId};
use store::Replay;
use ui::{theme, widgets, words};

/// A name and its figures.
struct LossLine {
    name: String,
    figures: String,
}

/// For each side, in the order shown.
pub struct LossTable([Vec<LossLine>; 2]);

impl LossTable {
    /// Every type that a side had, the most points lost first.
    pub fn by_type(replay: &Replay) -> LossTable {
        let (scenario, rules) = (replay.scenario(), &replay.scenario().setting.rules);
        LossTable(SideId::BOTH.map(|side| {
            let own = scenario.formations.iter().filter(|formation| formation.side == side);
            let mut kinds: Vec<_> = own.flat_map(|formation| formation.units.iter().copied()).collect();
            kinds.sort_unstable();
            let lost =
                |kind| replay.losses().iter().filter(|loss| loss.side == side && loss.kind == kind).count();
            let mut counts: Vec<_> = kinds
                .chunk_by(PartialEq::eq)
                .map(|alike| (&rules[alike[0]], lost(alike[0]), alike.len()))
                .collect();
            counts.sort_by_key(|(kind, lost, _)| Reverse(kind.cost as usize * lost));
            counts
                .into_iter()
                .map(|(kind, lost, all)| LossLine {
                    name: kind.name.clone(),
                    figures: format!("lost {lost} of {all}"),
                })
                .collect()
        }))
    }

    /// The platoons that destroyed any of the enemy, the most first, and then all that no platoon did.
    pub fn by_killer(replay: &Replay) -> LossTable {
        let (scenario, rules) = (replay.scenario(), &replay.scenario().setting.rules);
        let units = scenario.units();
        LossTable(SideId::BOTH.map(|side| {
            let killer = |loss: &Loss| {
                loss.killer.map(|unit| units[unit].0).filter(|id| scenario.formations[*id].side == side)
            };
            let mut kills: Vec<_> = replay
                .losses()
                .iter()
                .filter(|loss| loss.side != side)
                .map(|loss| (killer(loss), loss.kind))
                .collect();
            kills.sort_unstable();
            let mut groups: Vec<_> = kills.chunk_by(|a, b| a.0 == b.0).collect();
            groups.sort_by_key(|group| (group[0].0.is_none(), Reverse(group.len())));
            groups
                .into_iter()
                .map(|group| LossLine {
                    name: group[0].0.map_or("Support, mines and the rest".into(), |id| {
                        scenario.formations[id].name.clone()
                    }),
                    figures: words::counted(group.iter().map(|(_, kind)| rules[*kind].name.as_str())),
                })
                .collect()
        }))
    }

    pub fn show(&self, ui: &mut Ui, replay: &Replay) {
        for side in SideId::BOTH {
            ui.add_space(4.0);
            ui.label(
                theme::strong(&replay.scenario().setting.sides[side].name, 13.5)
                    .color(theme::side_colour(side)),
            );
            if self.0[side].is_empty() {
                ui.label(theme::dim("None"));
            }
            for LossLine { name, figures } in &self.0[side] {
                let response = widgets::row(ui, 20.0, name, false);
                let (left, right) = response.rect.shrink(2.0).split_left_right_at_fraction(0.42);
                let cut = [
                    widgets::line(ui, left, name, theme::font(13.0), theme::TEXT),
                    widgets::line(ui, right, figures, theme::font(12.0), theme::DIM),
                ];
                if cut.contains(&true) {
                    response.on_hover_text(format!("{name}: {figures}"));
                }
            }
        }
    }
}
