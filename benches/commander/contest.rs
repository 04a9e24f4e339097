//! A contest, as it is written on the command line.

use ai::{Ai, Doctrine};
use model::SideId;
use scenario::{Armies, BattleGenerator, Mission};

/// In place of an AI: the force is given one attack mission after another.
const BY_MISSIONS: &str = "missions";

/// `TRIED/MISSION/OPPONENT`, such as `no-cover/attack/commander`.
#[derive(Clone)]
pub struct Contest {
    pub name: String,
    tried: String,
    pub setting: String,
    opponent: String,
}

impl Contest {
    pub fn parse(text: &str) -> Result<Contest, String> {
        let [tried, setting, opponent] = text.split('/').collect::<Vec<_>>()[..] else {
            return Err("write it as TRIED/MISSION/OPPONENT".into());
        };
        let contest = Contest {
            name: text.into(),
            tried: tried.into(),
            setting: setting.into(),
            opponent: opponent.into(),
        };
        contest.generator(BattleGenerator::default(), SideId::First)?;
        contest.ais(&Doctrine::default(), SideId::First, 0).map(|_| contest)
    }

    pub fn is_by_missions(&self) -> bool {
        self.tried == BY_MISSIONS
    }

    /// Whether `other` is the same contest with the whole commander.
    pub fn is_controlled_by(&self, other: &Contest) -> bool {
        self.tried != other.tried
            && other.tried == "commander"
            && (&self.setting, &self.opponent) == (&other.setting, &other.opponent)
    }

    /// `side` is the tried one. The parts of a mission are joined by `+`.
    pub fn generator(&self, usual: BattleGenerator, side: SideId) -> Result<BattleGenerator, String> {
        self.setting.split('+').try_fold(usual, |usual, part| {
            Ok(match part {
                "meeting" => usual,
                "attack" => BattleGenerator { mission: Mission::Attack, attacker: side, ..usual },
                "delay" => BattleGenerator {
                    mission: Mission::Delay,
                    odds: Mission::Delay.usual_odds(),
                    attacker: side,
                    ..usual
                },
                "breakthrough" => BattleGenerator { mission: Mission::Breakthrough, attacker: side, ..usual },
                "crossing" => BattleGenerator { mission: Mission::Crossing, attacker: side, ..usual },
                "defend" => BattleGenerator { attacker: side.enemy(), ..usual },
                _ if part.contains("-v-") => {
                    let (own, enemy) = part.split_once("-v-").expect("it has just been found");
                    let nations = if side == SideId::First { [own, enemy] } else { [enemy, own] };
                    BattleGenerator {
                        armies: Armies::new(Vec::new(), Some(nations), Armies::USUAL_YEAR)
                            .map_err(|error| error.to_string())?,
                        ..usual
                    }
                }
                "even" => BattleGenerator { odds: 1.0, ..usual },
                "night" => BattleGenerator { start: 3600, ..usual },
                _ => return Err(format!("`{part}` is no part of a mission")),
            })
        })
    }

    /// The tried AI and its opponent.
    pub fn ais(&self, usual: &Doctrine, side: SideId, seed: u64) -> Result<[Ai; 2], String> {
        let ai = |name: &str, side| match name {
            "commander" => Ok(Ai::commander(usual.clone(), side, seed)),
            "shipped" => Ok(Ai::commander(Doctrine::default(), side, seed)),
            "no-cover" => Ok(Ai::commander(Doctrine { covered_routes: false, ..usual.clone() }, side, seed)),
            "no-fire-plan" => Ok(Ai::commander(Doctrine { fire_plan: false, ..usual.clone() }, side, seed)),
            "no-scouts" => Ok(Ai::commander(Doctrine { reconnaissance: false, ..usual.clone() }, side, seed)),
            BY_MISSIONS => Ai::named("none", side, seed).map_err(|error| error.to_string()),
            "no-look-ahead" => Ok(Ai::commander(Doctrine { look_ahead: 0, ..usual.clone() }, side, seed)),
            _ if name.contains('=') => {
                usual.with(&name.replace(',', "\n")).map(|doctrine| Ai::commander(doctrine, side, seed))
            }
            _ => Ai::named(name, side, seed).map_err(|error| error.to_string()),
        };
        Ok([ai(&self.tried, side)?, ai(&self.opponent, side.enemy())?])
    }
}
