//! The tools, and the panel in which they are chosen and set.

use bevy_egui::egui::{Context, Key, Modifiers, Slider, Ui};
use model::{ObstacleKind, Shell, SideId};
use scenario::{Entry, ScenarioFile, choices};
use terrain::Terrain;
use ui::widgets::{self, ChoiceButton};
use ui::words::{self, Named};
use ui::{named, theme};

use crate::catalogue::Catalogue;
use crate::fields::Keyword;
use crate::forms::FormContext;
use crate::{contents, fields, types};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EditorTool {
    Select,
    Forces,
    Zone,
    Objective,
    Exit,
    Trigger,
    Obstacle,
    Demolition,
    Intelligence,
    Fire,
    Paint,
    Village,
    Name,
    Road,
    River,
    Bend,
    Raise,
    Lower,
    Smooth,
    Route,
    Sight,
    Resize,
}

named!(EditorTool {
    Select => "Select": "Click to select, and drag to move. Right-click gives the selected formation a waypoint. The knob on its arrow turns it.",
    Forces => "Forces": "Pick from the catalogue, then click the map. Right-click gives it a waypoint.",
    Zone => "Zone": "Drag a rectangle in which the side may deploy.",
    Objective => "Objective": "Click the ground that is to be fought for.",
    Exit => "Exit": "Click where the side scores by leaving the map.",
    Trigger => "Trigger": "Drag a rectangle that sets off a trigger when the side enters it. Other kinds are added in Contents.",
    Obstacle => "Obstacle": "Drag a line or a block. Only its own side knows of it, unless its form says both.",
    Demolition => "Demolition": "Click a bridge to prepare it for blowing. Only its own side knows.",
    Intelligence => "Report": "Click where the side is to suspect the enemy, truly or not. Its form can name an enemy formation instead.",
    Fire => "Fire plan": "Click a point, or drag a line or an area. Then set its time in the form.",
    Paint => "Paint": "Drag to paint the ground.",
    Village => "Village": "Drag over its ground. It gets streets, square to any road there, and houses along them.",
    Name => "Name": "Click a place to name it.",
    Road => "Road": "Drag along it, or click its corners and right-click to finish. It bridges any water.",
    River => "River": "Drag along it, or click its corners and right-click to finish. Roads that it cuts get bridges.",
    Bend => "Bend": "Drag a road or river to a new course. Its bridges and junctions follow.",
    Raise => "Raise": "Hold the button to build a hill.",
    Lower => "Lower": "Hold the button to dig a valley.",
    Smooth => "Smooth": "Hold the button to even out slopes.",
    Route => "Route": "Click a start and then a goal, to see the three routes between them.",
    Sight => "Sight": "Click a spot to see what a tank sees from it, and point anywhere for a profile.",
    Resize => "Resize": "Drag the part of the map to keep, or set its edges below.",
});

const KEYS: [(EditorTool, Key); 22] = [
    (EditorTool::Select, Key::V),
    (EditorTool::Forces, Key::F),
    (EditorTool::Zone, Key::Z),
    (EditorTool::Objective, Key::O),
    (EditorTool::Exit, Key::X),
    (EditorTool::Trigger, Key::T),
    (EditorTool::Obstacle, Key::M),
    (EditorTool::Demolition, Key::D),
    (EditorTool::Fire, Key::A),
    (EditorTool::Intelligence, Key::I),
    (EditorTool::Paint, Key::P),
    (EditorTool::Village, Key::H),
    (EditorTool::Name, Key::N),
    (EditorTool::Road, Key::R),
    (EditorTool::River, Key::W),
    (EditorTool::Bend, Key::B),
    (EditorTool::Raise, Key::U),
    (EditorTool::Lower, Key::J),
    (EditorTool::Smooth, Key::S),
    (EditorTool::Route, Key::G),
    (EditorTool::Sight, Key::L),
    (EditorTool::Resize, Key::C),
];

/// How a fire mission's shells are spread.
#[derive(Clone, Copy, PartialEq)]
pub enum Spread {
    Point,
    Line,
    Area,
}

pub struct Palette {
    pub tool: EditorTool,
    pub terrain: Terrain,
    /// In cells: of the paint brush, the village brush, a bend, and the brushes that shape hills.
    radii: [u16; 4],
    pub side: SideId,
    pub catalogue: Catalogue,
    pub obstacle: ObstacleKind,
    pub obstacle_is_line: bool,
    /// The id of the battery that new missions are for, if the side has any.
    pub battery: Option<String>,
    pub shell: Shell,
    pub spread: Spread,
    /// The unit type that routes are found for.
    pub mover: String,
}

impl Default for Palette {
    fn default() -> Self {
        Palette {
            tool: EditorTool::Select,
            terrain: Terrain::Forest,
            radii: [5, 8, 20, 18],
            side: SideId::First,
            catalogue: Catalogue::default(),
            obstacle: ObstacleKind::Mines,
            obstacle_is_line: true,
            battery: None,
            shell: Shell::default(),
            spread: Spread::Point,
            mover: String::new(),
        }
    }
}

impl Palette {
    pub fn radius(&mut self) -> &mut u16 {
        let own = [EditorTool::Paint, EditorTool::Village, EditorTool::Bend];
        &mut self.radii[own.iter().position(|tool| *tool == self.tool).unwrap_or(own.len())]
    }

    pub fn keys(&mut self, context: &Context) {
        let pressed =
            |key| context.input(|input| input.key_pressed(key) && input.modifiers == Modifiers::NONE);
        self.tool = KEYS.iter().find(|(_, key)| pressed(*key)).map_or(self.tool, |(tool, _)| *tool);
    }

    /// Gives an entry that was added.
    pub fn show(&mut self, ui: &mut Ui, file: &mut ScenarioFile, context: FormContext) -> Option<Entry> {
        use EditorTool::*;
        let describe = |(tool, key): (EditorTool, Key)| {
            ChoiceButton::new(tool.name(), tool == self.tool).hint(format!("Key {}", key.name()))
        };
        self.tool = widgets::choices(ui, 3, &KEYS, describe).map_or(self.tool, |(tool, _)| tool);
        ui.label(theme::dim(self.tool.meaning()));
        if matches!(self.tool, Forces | Zone | Exit | Trigger | Obstacle | Demolition | Fire | Intelligence) {
            widgets::section(ui, "Side");
            let names = SideId::BOTH.map(|side| contents::side_name(file, side));
            widgets::pick(ui, &mut self.side, &SideId::BOTH.map(|side| (side, names[side].as_str())));
        }
        let sizes = match self.tool {
            Paint | Raise | Lower | Smooth => Some(("Brush radius", 0..=40)),
            Village => Some(("Brush radius", 3..=40)),
            Bend => Some(("Length that moves, each way", 4..=120)),
            _ => None,
        };
        if let Some((title, range)) = sizes {
            widgets::section(ui, title);
            ui.add(Slider::new(self.radius(), range).suffix(" cells"));
        }
        match self.tool {
            Paint => {
                widgets::section(ui, "Terrain");
                let describe = |terrain| {
                    ChoiceButton::new(
                        words::capitalised(&context.map.table[terrain].name),
                        terrain == self.terrain,
                    )
                };
                self.terrain = widgets::choices(ui, 2, &Terrain::ALL, describe).unwrap_or(self.terrain);
            }
            Obstacle => {
                widgets::section(ui, "Kind");
                let kinds = [
                    (ObstacleKind::Mines, "Mines"),
                    (ObstacleKind::Ditch, "Ditch"),
                    (ObstacleKind::Wire, "Wire"),
                ];
                widgets::pick(ui, &mut self.obstacle, &kinds);
                widgets::pick(ui, &mut self.obstacle_is_line, &[(true, "Line"), (false, "Block")]);
            }
            Route => {
                widgets::section(ui, "For");
                let types = types::choices(context.rules, Entry::Unit(0));
                if context.rules.type_id(&self.mover).is_none() {
                    self.mover = types.first().map(|(id, _)| id.clone()).unwrap_or_default();
                }
                fields::id_menu(ui, "mover", &mut self.mover, &types);
            }
            Forces => self.catalogue.show(ui, self.side, file, context.rules),
            Fire => return self.fire_settings(ui, file, context),
            _ => {}
        }
        None
    }

    fn fire_settings(&mut self, ui: &mut Ui, file: &mut ScenarioFile, context: FormContext) -> Option<Entry> {
        widgets::section(ui, "Battery");
        let mut batteries = context.batteries(file);
        batteries.retain(|battery| battery.side == self.side);
        let chosen =
            batteries.iter().find(|battery| self.battery.as_ref() == Some(&battery.id)).or(batteries.first());
        self.battery = chosen.map(|battery| battery.id.clone());
        match chosen {
            None => _ = ui.label(theme::dim("This side has no guns. Place mortars with Forces, or:")),
            Some(chosen) => {
                fields::menu(
                    ui,
                    "battery",
                    &mut self.battery,
                    batteries.iter().map(|it| (Some(it.id.clone()), it.name.clone())),
                );
                self.shell = Some(self.shell).filter(|shell| chosen.weapon.fires(*shell)).unwrap_or_default();
                let shells = choices::<Shell>().into_iter().filter(|shell| chosen.weapon.fires(*shell));
                fields::menu(ui, "shell", &mut self.shell, shells.map(|shell| (shell, shell.title())));
                widgets::pick(
                    ui,
                    &mut self.spread,
                    &[(Spread::Point, "Point"), (Spread::Line, "Line"), (Spread::Area, "Area")],
                );
            }
        }
        let added = contents::add_support(ui, file, context.rules, self.side)?;
        self.battery = added.id_owner().map(|owner| file.id(owner).to_owned());
        Some(added)
    }
}
