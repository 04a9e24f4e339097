//! The catalogue of ready-made formations, from which the Forces tool places one.

use bevy_egui::egui::{ScrollArea, Ui, vec2};
use model::{CombatArm, EARLIEST_YEAR, Echelon, LATEST_YEAR, Nation, Rules, SideId, Template};
use scenario::{Armies, ScenarioFile};
use ui::{theme, widgets, words};

use crate::{contents, fields};

#[derive(Default)]
pub struct Catalogue {
    /// The id of the template that each side has chosen, once it has. The list shows those like it.
    chosen: [Option<String>; 2],
    /// With it, the list has only what was in service then.
    year: Option<u16>,
}

impl Catalogue {
    /// Until the author chooses, it is a tank company of the nation that the side has, or usually has.
    pub fn chosen<'a>(&self, side: SideId, file: &ScenarioFile, rules: &'a Rules) -> Option<&'a Template> {
        self.chosen[side].as_ref().and_then(|id| rules.template(id)).or_else(|| {
            let mut own = file.formations.iter().filter(|it| file.side(&it.side) == side);
            let fielded = own.find_map(|it| rules.nation(&rules.template(it.template.as_ref()?)?.nation));
            self.first(rules, fielded.or(rules.usual_nation(side)), Echelon::Company)
                .or(rules.templates.first())
        })
    }

    pub fn show(&mut self, ui: &mut Ui, side: SideId, file: &ScenarioFile, rules: &Rules) {
        let Some(mut chosen) = self.chosen(side, file, rules) else { return };
        let (mut nation, mut echelon) = (rules.nation(&chosen.nation), contents::template_echelon(chosen));
        let nations = rules
            .nations
            .iter()
            .map(|nation| (Some(nation), nation.name.as_str()))
            .chain([(None, "No nation")]);
        let has_any =
            |nation: Option<&Nation>| rules.templates.iter().any(|it| rules.nation(&it.nation) == nation);
        fields::menu(ui, "nation", &mut nation, nations.filter(|(nation, _)| has_any(*nation)));
        fields::optional_number(
            ui,
            "In service in",
            &mut self.year,
            Armies::USUAL_YEAR,
            EARLIEST_YEAR..=LATEST_YEAR,
            "",
        );
        widgets::pick(
            ui,
            &mut echelon,
            &[
                (Echelon::Platoon, "Platoons"),
                (Echelon::Company, "Companies"),
                (Echelon::Battalion, "Battalions"),
            ],
        );
        let listed = self.listed(rules, nation, echelon);
        if !listed.iter().any(|it| it.id == chosen.id) {
            let any = || {
                rules
                    .templates
                    .iter()
                    .find(|it| rules.nation(&it.nation) == nation)
                    .filter(|_| rules.nation(&chosen.nation) != nation)
            };
            chosen = self.first(rules, nation, echelon).or_else(any).unwrap_or(chosen);
        }
        if listed.is_empty() {
            ui.label(theme::dim("It has none."));
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for template in listed {
                if row(ui, rules, template, template.id == chosen.id) {
                    chosen = template;
                }
            }
        });
        self.chosen[side] = Some(chosen.id.clone());
    }

    fn listed<'a>(&self, rules: &'a Rules, nation: Option<&Nation>, echelon: Echelon) -> Vec<&'a Template> {
        let fits = |it: &&Template| {
            rules.nation(&it.nation) == nation
                && contents::template_echelon(it) == echelon
                && self.year.is_none_or(|year| rules.years_of(it).contains(&year))
        };
        rules.templates.iter().filter(fits).collect()
    }

    fn first<'a>(&self, rules: &'a Rules, nation: Option<&Nation>, echelon: Echelon) -> Option<&'a Template> {
        self.listed(rules, nation, echelon).into_iter().min_by_key(|it| it.arm != Some(CombatArm::Tanks))
    }
}

/// Returns whether it was clicked.
fn row(ui: &mut Ui, rules: &Rules, template: &Template, chosen: bool) -> bool {
    let row = widgets::row(ui, 34.0, &template.name, chosen);
    let years = match rules.years_of(template).into_inner() {
        (EARLIEST_YEAR, LATEST_YEAR) => String::new(),
        (EARLIEST_YEAR, until) => format!(" · until {until}"),
        (since, LATEST_YEAR) => format!(" · from {since}"),
        (since, until) => format!(" · {since} to {until}"),
    };
    let (top, bottom) = row.rect.shrink2(vec2(4.0, 2.0)).split_top_bottom_at_fraction(0.54);
    widgets::line(ui, top, &template.name, theme::font(12.0), theme::TEXT);
    widgets::line(
        ui,
        bottom,
        &format!("{} points{years}", rules.cost(template)),
        theme::font(11.0),
        theme::DIM,
    );
    let units = || words::counted(rules.units_of(template).map(|unit| unit.name.as_str()));
    row.on_hover_ui(|ui| _ = ui.label(format!("{}: {}", template.name, units()))).clicked()
}
