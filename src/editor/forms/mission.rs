//! The form of a mission, for a formation or in a trigger.

use bevy_egui::egui::Ui;
use model::grammar::capitalised;
use model::plan::{MAX_MISSION_POINTS, MissionTask};
use scenario::{MAX_MINUTES, MissionEntry};
use terrain::Cell;

use super::FormContext;
use crate::fields;

/// `formations` and `batteries` are the ids that it may name, each with its title.
pub fn show(
    ui: &mut Ui,
    own: &mut Option<MissionEntry>,
    context: FormContext,
    formations: &[(String, String)],
    batteries: &[(String, String)],
) {
    let mut task = own.as_ref().map(|mission| mission.task);
    let tasks = MissionTask::ALL.map(|task| (Some(task), capitalised(task.name())));
    if fields::menu_row(ui, "Mission", &mut task, [(None, "None".to_owned())].into_iter().chain(tasks)) {
        let fresh = MissionEntry { at: context.middle(), ..MissionEntry::default() };
        *own = task.map(|task| MissionEntry { task, ..own.take().unwrap_or(fresh) });
    }
    let Some(mission) = own else { return };
    let (map, at) = (context.map, mission.at);
    fields::cell(ui, "Its place", &mut mission.at, map);
    let cells = |ui: &mut Ui, label: &str, cells: &mut Vec<Cell>| {
        let rows = cells.iter().copied().map(Some).chain((cells.len() < MAX_MISSION_POINTS).then_some(None));
        let row = |(number, mut cell): (usize, Option<Cell>)| {
            fields::optional(ui, &format!("{label} {}", number + 1), &mut cell, at, |ui, cell| {
                fields::cell_drags(ui, cell, map)
            });
            cell
        };
        *cells = rows.enumerate().filter_map(row).collect();
    };
    cells(ui, "By way of", &mut mission.via);
    if mission.task == MissionTask::Attack {
        fields::optional(ui, "Start line", &mut mission.start_line, at, |ui, cell| {
            fields::cell_drags(ui, cell, map)
        });
        cells(ui, "Support from", &mut mission.support);
    }
    fields::optional_number(ui, "Its time", &mut mission.minute, 15.0, 0.0..=MAX_MINUTES as f32, " min");
    fields::optional_number(ui, "Gives up at", &mut mission.losses, 30, 1..=100, "% lost");
    fields::id_list(ui, "Together with", &mut mission.with, "Nobody", formations);
    fields::id_list(ui, "Guns lent", &mut mission.batteries, "None", batteries);
}
