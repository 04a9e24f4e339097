//! The illustrated help: each mark as the map draws it, with what it means and how it is ordered.

use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, Sense, Ui, Vec2, vec2};
use model::{Role, SideId};
use nav::Mark;
use terrain::{Cell, Map};

use crate::map_view::MapCamera;
use crate::situation_map::fire_orders::FIRE_INK;
use crate::symbols::{self, Echelon, Symbol};
use crate::tactical_graphics::{self as graphics, Badge, TargetShape};
use crate::words::Named;
use crate::{effects, named, theme};

const GROUND: Color32 = Color32::from_rgb(222, 226, 196);
const RIVER: Color32 = Color32::from_rgb(126, 176, 214);
const PICTURE: Vec2 = vec2(104.0, 62.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    Fires,
    Engineers,
    Logistics,
    Symbols,
}

named!(Topic { Fires => "Fire support", Engineers => "Engineers", Logistics => "Supply, lift, radio", Symbols => "Symbols" });

impl Topic {
    pub const ALL: [Topic; 4] = [Topic::Fires, Topic::Engineers, Topic::Logistics, Topic::Symbols];
}

/// A title, its text, and what paints its picture round a middle.
type Entry = (&'static str, &'static str, fn(&Painter, Pos2));

const FIRES: &[Entry] = &[
    (
        "A mission",
        "Click a battery at the left, choose the shell, and click the target. The ring is where most shells will fall; it shrinks while one of your units can see there.",
        |painter, at| _ = graphics::target(painter, at, TargetShape::Area(24.0), FIRE_INK),
    ),
    (
        "Lines and areas",
        "Choose Line or Area, and drag on the map. A line of smoke, upwind of what it is to hide, makes a screen.",
        |painter, at| {
            _ = graphics::target(
                painter,
                at + vec2(-32.0, 12.0),
                TargetShape::Line(at + vec2(32.0, -12.0)),
                theme::INK,
            )
        },
    ),
    (
        "A fire plan",
        "Under When, queue missions in turn, to land at a time, or on a signal, before the battle too. They are black until the battery starts on them. One signal can also start marches and blow bridges.",
        |painter, at| {
            graphics::target(painter, at - vec2(0.0, 8.0), TargetShape::Point, theme::INK);
            symbols::label(
                painter,
                at + vec2(0.0, 4.0),
                Align2::CENTER_TOP,
                "on signal 1",
                theme::bold(11.0),
                theme::INK,
            );
        },
    ),
    (
        "Bomblets, mines and rockets",
        "Bomblets harm men and light vehicles in the open. Shells of mines close a gap, to both sides. Rockets fall all at once and widely, are slow to reload, and give themselves away.",
        |painter, at| obstacles(painter, at, Mark::Mines, &[[2, 1], [4, 1], [3, 2], [5, 2], [2, 3], [4, 3]]),
    ),
    (
        "Enemy guns",
        "Guns that fire are located sooner or later, and sooner by a halted radar; so are unseen tanks and launchers that fire at you. They are somewhere in the ring, unless they have moved. Click a battery, then Shell. The enemy does the same to you.",
        |painter, at| _ = graphics::located_guns(painter, at, 26.0, SideId::Second, false),
    ),
    (
        "An unseen firer",
        "Those who are shot at by a hidden tank or missile may tell roughly where the shot came from. Blind the place with smoke, or shell it.",
        |painter, at| _ = graphics::located_guns(painter, at, 26.0, SideId::Second, true),
    ),
    (
        "A suspected position",
        "From the briefing's intelligence, which may be wrong, or your own mark. Covered routes keep out of its sight. A report goes when the ground is seen to be empty. A small diamond is an enemy last seen long ago.",
        |painter, at| _ = graphics::suspected(painter, at, 26.0, SideId::Second),
    ),
    (
        "A route in view",
        "A route is red where an enemy that you know of or suspect can see it. Point there to see from where.",
        |painter, at| {
            let end = |east: f32| at + vec2(east, 0.0);
            symbols::route(
                painter,
                vec![end(-34.0), end(34.0)],
                3.0,
                theme::path_colour(nav::PathMode::Covered),
            );
            painter.line_segment([end(-8.0), end(14.0)], (4.6, crate::situation_map::exposure::IN_VIEW));
        },
    ),
];

const ENGINEERS: &[Entry] = &[
    (
        "Laying a bridge",
        "Select a bridge layer, choose Lay bridge, and right-click a green dot. It spans a narrow river, a ditch or a dropped bridge. The enemy learns of it only by seeing it.",
        |painter, at| {
            river(painter, at);
            obstacles(painter, at, Mark::LaidBridge, &[[3, 2], [4, 2]]);
        },
    ),
    (
        "A demolition",
        "Prepare a bridge before the battle, and keep a steady unit near it. Blow, at the left, or its signal drops it at once. Without preparation, engineers take minutes: order Demolish.",
        |painter, at| {
            river(painter, at);
            painter.hline(painter.clip_rect().x_range(), at.y, (6.0, Color32::from_gray(110)));
            graphics::demolition(painter, at);
        },
    ),
    (
        "Obstacles",
        "Before the battle, drag lines of mines, ditch or wire inside your zone. They work best where your guns can see them.",
        |painter, at| {
            obstacles(painter, at, Mark::Ditch, &[[2, 1], [2, 2], [2, 3]]);
            obstacles(painter, at, Mark::Wire, &[[5, 1], [5, 2], [5, 3]]);
        },
    ),
    (
        "Laying mines",
        "During the battle, a minelayer with the order Lay mines mines the straight line to its waypoint.",
        |painter, at| obstacles(painter, at, Mark::Mines, &[[1, 2], [2, 2], [3, 2], [4, 2], [5, 2], [6, 2]]),
    ),
    (
        "Breaching",
        "Order Breach to a place beyond the obstacle. A line charge clears a long lane through mines and wire in seconds, and a plough a short one. A ditch takes engineers or a bridge.",
        |painter, at| {
            obstacles(
                painter,
                at,
                Mark::Mines,
                &[[2, 1], [3, 1], [4, 1], [5, 1], [2, 3], [3, 3], [4, 3], [5, 3]],
            )
        },
    ),
];

const LOGISTICS: &[Entry] = &[
    (
        "Low on ammunition",
        "Rearm sends the platoon to the nearest supply vehicle, and brings it back.",
        |painter, at| badged(painter, at, Role::Mortar, Badge::LowAmmunition),
    ),
    (
        "Supply",
        "A halted supply vehicle rearms the friends who halt inside its ring, a few at a time, until its loads are gone.",
        |painter, at| {
            graphics::dashed_ring(painter, at, 27.0, (1.3, theme::side_ink(SideId::First)).into());
            symbol(painter, at, Role::Supply, Echelon::Platoon);
        },
    ),
    (
        "A lift",
        "Select squads on foot, or empty trucks or helicopters. Click Lift, choose the other platoon, and click where they are to get out. Land behind a hill: helicopters in sight of air defence are shot down.",
        |painter, at| {
            symbol(painter, at - vec2(22.0, 0.0), Role::TransportHelicopter, Echelon::Platoon);
            graphics::landing_zone(painter, at + vec2(24.0, 0.0), theme::side_ink(SideId::First));
        },
    ),
    (
        "Out of radio contact",
        "Its radio reaches no headquarters, so orders take longer. Hills shorten the range. The Radio overlay shows the ground that your headquarters cover.",
        |painter, at| badged(painter, at, Role::Tank, Badge::OutOfContact),
    ),
    (
        "Companies and battalions",
        "Click one in the order of battle to order all of it as one body. The arrow beside it folds it.",
        |painter, at| {
            symbol(painter, at + vec2(-22.0, 4.0), Role::Tank, Echelon::Company);
            symbol(painter, at + vec2(22.0, 4.0), Role::Tank, Echelon::Battalion);
        },
    ),
    (
        "An exit",
        "Its side's units leave the map on reaching it, and score by the share of the force that has left.",
        |painter, at| graphics::exit(painter, at, 25.0, Vec2::X, theme::side_ink(SideId::First)),
    ),
];

const ROLES: [(Role, &str); 18] = [
    (Role::Tank, "Tanks"),
    (Role::Ifv, "Infantry in fighting vehicles"),
    (Role::Carrier, "Infantry in carriers"),
    (Role::Rifle, "Infantry"),
    (Role::MachineGun, "Machine guns"),
    (Role::Missile, "Anti-tank"),
    (Role::Scout, "Reconnaissance"),
    (Role::Headquarters, "Headquarters"),
    (Role::Mortar, "Mortars"),
    (Role::Artillery, "Guns or rockets"),
    (Role::Radar, "Counter-battery radar"),
    (Role::AirDefence, "Air defence"),
    (Role::Engineer, "Engineers"),
    (Role::BridgeLayer, "Bridge layers"),
    (Role::Supply, "Supply"),
    (Role::Truck, "Trucks"),
    (Role::Helicopter, "Attack helicopters"),
    (Role::TransportHelicopter, "Transport helicopters"),
];

pub fn show(ui: &mut Ui, topic: Topic) {
    let entries = match topic {
        Topic::Fires => FIRES,
        Topic::Engineers => ENGINEERS,
        Topic::Logistics => LOGISTICS,
        Topic::Symbols => return roles(ui),
    };
    for (title, text, paint) in entries {
        ui.add_space(8.0);
        ui.horizontal_top(|ui| {
            let (area, _) = ui.allocate_exact_size(PICTURE, Sense::hover());
            ui.painter().rect_filled(area, 5, GROUND);
            paint(&ui.painter_at(area), area.center());
            ui.add_space(4.0);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                ui.label(theme::strong(*title, 13.5));
                ui.label(theme::dim(*text));
            });
        });
    }
}

/// Each role's symbol for both sides, in two columns.
fn roles(ui: &mut Ui) {
    for pair in ROLES.chunks(2) {
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), 46.0));
        for ((role, name), left) in pair.iter().zip([row.left(), row.center().x]) {
            let card = Rect::from_min_size(Pos2::new(left, row.top()), vec2(PICTURE.x, row.height()));
            ui.painter().rect_filled(card, 5, GROUND);
            for (side, aside) in SideId::BOTH.into_iter().zip([-24.0, 24.0]) {
                Symbol::new(side, Some(*role), Echelon::Unit).paint(
                    ui.painter(),
                    card.center() + vec2(aside, 0.0),
                    36.0,
                );
            }
            ui.painter().text(
                card.right_center() + vec2(10.0, 0.0),
                Align2::LEFT_CENTER,
                name,
                theme::font(13.0),
                theme::TEXT,
            );
        }
    }
    ui.label(theme::dim("Three dots mark a platoon, a bar a company, and two a battalion. A small, pale symbol is where an enemy was last seen."));
}

fn symbol(painter: &Painter, at: Pos2, role: Role, echelon: Echelon) {
    Symbol::new(SideId::First, Some(role), echelon).paint(painter, at, symbols::PLATOON_WIDTH);
}

fn badged(painter: &Painter, at: Pos2, role: Role, badge: Badge) {
    symbol(painter, at, role, Echelon::Platoon);
    badge.paint(painter, at - vec2(17.0, 10.0));
}

fn river(painter: &Painter, at: Pos2) {
    painter.rect_filled(Rect::from_center_size(at, vec2(26.0, PICTURE.y)), 0, RIVER);
}

/// On a map of 8 by 5 cells.
fn obstacles(painter: &Painter, at: Pos2, mark: Mark, cells: &[[u16; 2]]) {
    let (map, mut camera) = (
        Map::blank(8, 5),
        MapCamera { viewport: Rect::from_center_size(at, PICTURE), ..MapCamera::default() },
    );
    camera.fit(&map);
    let marks: Vec<_> = cells.iter().map(|cell| (Cell::from(*cell), mark)).collect();
    effects::paint_obstacles(painter, &camera, &map, &marks);
}
