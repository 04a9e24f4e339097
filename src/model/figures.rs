//! The figures of the rules. `assets/rules.toml` gives and explains each, and this file sets its limits.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::{FireControl, Training};

/// Figures by table and key.
pub type FigureTables = BTreeMap<String, BTreeMap<String, f64>>;

macro_rules! figures {
    ($($table:ident: $kind:ident { $($key:ident $least:literal $most:literal,)* })*) => {
        /// Only a scenario's changes are stored, so an old save goes on under a later release's figures.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(try_from = "FigureTables", into = "FigureTables")]
        pub struct RuleFigures {
            changes: FigureTables,
            $(pub $table: $kind,)*
        }

        $(#[derive(Clone, Copy, Debug)]
        pub struct $kind {
            $(pub $key: f32,)*
        })*

        impl RuleFigures {
            /// Each figure's table and key, and the least and most that it may be.
            pub const LIMITS: &[(&str, &str, f64, f64)] =
                &[$($((stringify!($table), stringify!($key), $least as f64, $most as f64),)*)*];

            /// Every figure as the game has it without changes.
            pub fn shipped() -> &'static FigureTables {
                &SHIPPED
            }

            fn with(changes: FigureTables) -> RuleFigures {
                let figure = |table: &str, key: &str| {
                    *changes.get(table).and_then(|table| table.get(key)).unwrap_or(&SHIPPED[table][key]) as f32
                };
                RuleFigures {
                    $($table: $kind { $($key: figure(stringify!($table), stringify!($key)),)* },)*
                    changes,
                }
            }
        }
    };
}

figures! {
    weather: WeatherFigures {
        clear 30 20000,
        haze 30 20000,
        rain 30 20000,
        fog 30 20000,
        thermal_clear 0 20000,
        thermal_haze 0 20000,
        thermal_rain 0 20000,
        thermal_fog 0 20000,
        night 30 20000,
        flash_at_night 1 20,
    }
    sighting: SightingFigures {
        point_blank 0 500,
        muzzle_blast 0 2000,
        moving 0.1 2,
        moving_concealment 0 1,
        stillness 0.5 4,
        dug_in 0 1,
        trench 0 1,
        turret_down 0 1,
        flash_seconds 1 60,
        located_seconds 1 600,
        located_in_trench 1 600,
        trench_flash 0 1,
        flash_concealment 0 1,
        known_where 1 2,
        cued 1 10,
        flank 0 1,
        hull_down 0 1,
        on_the_move 0 1,
        suppressed 0 1,
        thermal_in_smoke 0 1,
        close_country 0 1,
        unescorted 0 1,
        escort_range 0 1000,
    }
    danger: DangerFigures {
        unit_worth 0 100000,
        detour_times 1 100,
        detour_more 30 100000,
        detour_at_need 0 100000,
        being_seen 0 0.1,
        watched_to 0 20000,
        usual_stretch 1 20000,
        nearby 0 100000,
        under_shells 0 1,
        through_smoke 0 20000,
        much_worse 1 100,
        worth_rethinking 0 100,
        last_stretch 0 20000,
        position 0 100,
        firers 0 100,
        garrison 0 10,
        outposts 0 2000,
        unheld_after 0 86400,
        mark_radius 1 2000,
        remembered 0 86400,
        seen_empty 0 20000,
        stays_empty 0 86400,
    }
    surprise: SurpriseFigures {
        seconds 0 300,
        alert_seconds 0 3600,
        spreads 0 1000,
        sighting 0 1,
        laying 0 60,
        alarm 0 20000,
        manning 0 3600,
    }
    gunnery: GunneryFigures {
        hull_down 0 1,
        vehicle_cover 0 1,
        close_range 1 5000,
        trench 0 1,
        by_eye 0.5 5,
        rangefinder 0.5 5,
        laser 0.5 5,
        worth_opening 0 1,
        least_chance 0.001 1,
        coming_up 0 60,
        stays_up 1 3600,
        stays_down 0 600,
        missile_blind 0 60,
        shared_target 0.01 1,
        masking 0 100,
        launch_noticed 0 1,
        dodging 0 1,
        area_radius 10 200,
        area_effect 0 1,
    }
    shells: ShellFigures {
        sustained 1 600,
        direct_hit 0 1,
        splinters 0 1,
        broken_track 0 1,
        frightens 1 10,
        prone 0 1,
        dug_in 0 1,
        usual_squad 1 50,
        shock 0 1,
        shock_floor 0 1,
        buttoned_up 0 1,
    }
    cargo: CargoFigures {
        spread 1 10,
        casualties 0 5,
        strike 0 1,
        overhead 0 1,
        penetration 0 1000,
        suppression 0 2,
        mined 0 3,
    }
    counter_battery: CounterBatteryFigures {
        by_flash 0 1,
        flash_error 0 1,
        by_sound 0 1,
        by_radar 0 1,
        sound_error 0 2000,
        radar_error 0 2000,
        rockets 1 100,
        remembered 10 86400,
        off_map_range 0 50000,
        gun_lost 0 1,
        silenced 0 3600,
        displaces 30 3000,
    }
    engineers: EngineerFigures {
        breach 1 3600,
        breach_untrained 1 3600,
        breach_plough 1 3600,
        line_charge 1 3600,
        line_charge_length 30 300,
        plough_risk 0 1,
        demolish 1 3600,
        lay_bridge 1 3600,
        firing_range 30 20000,
    }
    supply: SupplyFigures {
        range 30 2000,
        seconds 10 3600,
        at_once 1 100,
        squad_load 0 1,
        low 0 1,
    }
    drills: DrillFigures {
        long_move 0 50000,
        clear_of_shells 60 1500,
        clear_on_foot 60 1500,
        shells_stopped 10 1800,
        outmatched 1 1000,
        position_radius 60 600,
    }
    transport: TransportFigures {
        pick_up_range 30 2000,
        landing 0 600,
    }
    morale: MoraleFigures {
        pinned_above 0.05 1,
        suppression_fades 0.001 1,
        routs_below 0 0.5,
        rallies_above 0.5 0.59,
        returns 0.0001 1,
        shaken 0 1,
        lost_pinned 0 1,
        trench_steadies 0 1,
        trench_held_to 0 20000,
        casualties 0 5,
        damage 0 1,
        platoon_loss 0 5,
        neighbour_loss 0 1,
        neighbour_range 0 1000,
        cut_off_odds 1 100,
        cut_off_range 30 3000,
        lost_cut_off 0 1,
        surrenders_below 0 1,
    }
    cohesion: CohesionFigures {
        platoon_breaks 0.05 2,
        dug_in_bonus 0 1,
        company_breaks 0.05 2,
        broken_seconds 0 3600,
        break_at 1 100,
        warning 0 1,
    }
    training: TrainingFigures {
        green 0.1 3,
        regular 0.1 3,
        veteran 0.1 3,
        elite 0.1 3,
    }
    delay: DelayFigures {
        green 0 3600,
        regular 0 3600,
        veteran 0 3600,
        elite 0 3600,
        radio_range 0 100000,
        radio_shadow 1 10000,
        by_relay 1 20,
        on_map_guns 0 3600,
        off_map_guns 0 3600,
        aircraft 0 3600,
        observed 0 1,
        registered 0 1,
    }
    victory: VictoryFigures {
        clear 0 1,
        decisive 0 1,
    }
}

static SHIPPED: LazyLock<FigureTables> =
    LazyLock::new(|| toml::from_str(assets::RULES).expect("the embedded figures are valid"));

impl Default for RuleFigures {
    fn default() -> RuleFigures {
        RuleFigures::with(FigureTables::new())
    }
}

impl TryFrom<FigureTables> for RuleFigures {
    type Error = String;

    fn try_from(changes: FigureTables) -> Result<RuleFigures, String> {
        for (table, figures) in &changes {
            for (key, figure) in figures {
                let limits = RuleFigures::LIMITS.iter().find(|limits| (limits.0, limits.1) == (table, key));
                let (.., least, most) =
                    limits.ok_or_else(|| format!("there is no figure `{table}.{key}`"))?;
                if !(least..=most).contains(&figure) {
                    return Err(format!("`{table}.{key}` must be from {least} to {most}"));
                }
            }
        }
        Ok(RuleFigures::with(changes))
    }
}

impl From<RuleFigures> for FigureTables {
    fn from(figures: RuleFigures) -> FigureTables {
        figures.changes
    }
}

impl GunneryFigures {
    pub fn ranging(&self, fire_control: FireControl) -> f32 {
        match fire_control {
            FireControl::ByEye => self.by_eye,
            FireControl::Rangefinder => self.rangefinder,
            FireControl::Laser => self.laser,
        }
    }
}

impl TrainingFigures {
    pub fn skill(&self, training: Training) -> f32 {
        match training {
            Training::Green => self.green,
            Training::Regular => self.regular,
            Training::Veteran => self.veteran,
            Training::Elite => self.elite,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_figures_are_all_known_and_within_their_limits() {
        assert_eq!(RuleFigures::try_from(SHIPPED.clone()).err(), None);
        assert_eq!(SHIPPED.values().map(BTreeMap::len).sum::<usize>(), RuleFigures::LIMITS.len());
    }

    #[test]
    fn a_change_replaces_one_figure_and_must_be_within_its_limits() {
        let fog = |metres: f64| {
            RuleFigures::try_from(FigureTables::from([("weather".into(), [("fog".into(), metres)].into())]))
        };
        let changed = fog(90.0).unwrap().weather;
        assert_eq!((changed.fog, changed.rain), (90.0, RuleFigures::default().weather.rain));
        assert!(fog(-1.0).is_err() && fog(f64::NAN).is_err());
    }
}
