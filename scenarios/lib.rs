//! The scenarios and campaigns of this folder, embedded so that an installed game runs from anywhere.

pub struct Shipped {
    pub name: &'static str,
    pub text: &'static str,
    files: &'static [(&'static str, &'static [u8])],
}

macro_rules! shipped {
    ($($name:literal),*) => {
        &[$(Shipped {
            name: $name,
            text: include_str!(concat!($name, "/scenario.toml")),
            files: &[
                ("terrain.png", include_bytes!(concat!($name, "/terrain.png"))),
                ("height.png", include_bytes!(concat!($name, "/height.png"))),
                ("lines.json", include_bytes!(concat!($name, "/lines.json"))),
            ],
        }),*]
    };
}

macro_rules! campaign {
    ($name:literal: $($file:literal),*) => {
        Shipped {
            name: $name,
            text: include_str!(concat!($name, "/campaign.toml")),
            files: &[$(($file, include_bytes!(concat!($name, "/", $file)))),*],
        }
    };
}

/// So many of the first teach the game.
pub const LESSONS: usize = 3;

/// The lessons, and then roughly from the smallest to the largest.
pub const SHIPPED: &[Shipped] = shipped!(
    "first-contact",
    "digging-in",
    "h-hour",
    "hold-the-town",
    "air-assault",
    "night-raid",
    "counterstroke",
    "breakthrough",
    "delaying-action",
    "river-crossing",
    "brigade-clash"
);

/// Their `text` is the campaign file, and their scenarios are among their files.
pub const CAMPAIGNS: &[Shipped] = &[campaign!(
    "three-days":
    "altenberg.toml",
    "ridge.toml",
    "bridge.toml",
    "night.toml",
    "grunau.toml",
    "weidenheim.toml",
    "zellbach.toml",
    "terrain.png",
    "height.png",
    "lines.json"
)];

impl Shipped {
    pub fn file(&self, name: &str) -> Option<&'static [u8]> {
        self.files.iter().find(|file| file.0 == name).map(|file| file.1)
    }
}
