//! Many battles on all cores, each added to a results file as it ends.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use game::{Game, Seat};
use model::{Setting, SideId, Viewer};
use nav::cores;
use scenario::Scenario;
use store::{BattleKey, BattleResult, LossRow, Settings, Sheet, SideResult};

use super::appointments;

/// Makes a variant's scenario when its battles come up, so that a large experiment need not hold them all.
pub struct ScenarioMaker {
    /// For the battle with this seed.
    pub make: Box<dyn Fn(u64) -> Result<Scenario> + Send + Sync>,
    pub depends_on_seed: bool,
    /// For the results, in place of each scenario's own.
    pub name: Option<String>,
}

/// A scenario with its settings and its two commanders.
#[derive(Clone)]
pub struct BatchScenario {
    file: String,
    maker: Arc<ScenarioMaker>,
    made: Arc<Mutex<Option<Arc<Scenario>>>>,
    settings: Settings,
    fingerprint: u64,
    /// As they were asked for, and as results name them.
    calls: [String; 2],
    commanders: [String; 2],
}

pub struct Batch {
    entries: Vec<BatchScenario>,
    seeds: RangeInclusive<u64>,
    bot_timeout: Duration,
    out: Sheet,
    losses: Option<Sheet>,
    /// The battles that `out` already holds, each with its number of losses.
    done: BTreeMap<BattleKey, u32>,
    /// How many of each battle's losses `losses` already holds.
    listed: BTreeMap<BattleKey, u32>,
}

impl BatchScenario {
    pub fn load(
        file: &str,
        maker: ScenarioMaker,
        settings: &Settings,
        commanders: impl Fn(&Setting) -> Result<[Option<String>; 2]>,
    ) -> Result<BatchScenario> {
        let scenario = (maker.make)(0)?;
        let named = commanders(&scenario.setting).with_context(|| file.to_owned())?;
        // Whatever the scenario names goes through here, and so is never a program.
        let own = Seat::both(&scenario, 0, None, None)?;
        let calls = SideId::BOTH
            .map(|side| named[side].clone().unwrap_or_else(|| own[side].commander().name().to_owned()));
        let fingerprint = store::fingerprint(&scenario, settings, ai::VERSION);
        Ok(BatchScenario {
            file: file.to_owned(),
            // A file that is changed during a plain batch must not get into it.
            made: Arc::new(Mutex::new(settings.is_empty().then(|| Arc::new(scenario)))),
            maker: Arc::new(maker),
            settings: settings.clone(),
            fingerprint,
            commanders: [appointments::proper_name(&calls[0])?, appointments::proper_name(&calls[1])?],
            calls,
        })
    }

    /// With each commander on the other side.
    pub fn swapped(&self) -> BatchScenario {
        let mut entry = self.clone();
        entry.calls.reverse();
        entry.commanders.reverse();
        entry
    }

    fn key(&self, seed: u64) -> BattleKey {
        (self.fingerprint, seed, self.commanders.clone())
    }

    fn scenario(&self, seed: u64) -> Result<Arc<Scenario>> {
        if self.maker.depends_on_seed {
            return Ok(Arc::new((self.maker.make)(seed)?));
        }
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(scenario) = &*made {
            return Ok(scenario.clone());
        }
        let scenario = (self.maker.make)(0)?;
        let is_same = store::fingerprint(&scenario, &self.settings, ai::VERSION) == self.fingerprint;
        ensure!(is_same, "its files have changed since the batch began");
        Ok(made.insert(Arc::new(scenario)).clone())
    }

    fn fight(&self, seed: u64, bot_timeout: Duration) -> Result<(BattleResult, Vec<LossRow>)> {
        let scenario = self.scenario(seed)?;
        let mut game = Game::new(scenario.clone(), seed, Seat::both(&scenario, seed, None, None)?);
        appointments::appoint(&mut game, self.calls.clone().map(Some), bot_timeout)?;
        game.play(scenario.setting.end(), |_| Ok(()))?;
        let (battle, setting) = (game.battle(), &scenario.setting);
        let objectives = setting.objectives.iter().zip(battle.situation(Viewer::Observer).holders);
        let result = BattleResult {
            scenario: self.file.clone(),
            name: self.maker.name.clone().unwrap_or_else(|| setting.name.clone()),
            settings: self.settings.clone(),
            fingerprint: self.fingerprint,
            seed,
            winner: battle.outcome().and_then(|outcome| outcome.winner),
            seconds: battle.tick().0,
            ending: battle.outcome().map(|outcome| scenario::word(&outcome.ending)).unwrap_or_default(),
            sides: SideId::BOTH.map(|side| SideResult::of(battle, side, &self.commanders[side])),
            objectives: objectives
                .filter(|(it, _)| it.exit_for.is_none())
                .map(|(it, by)| (it.id.clone(), by))
                .collect(),
            hash: Some(battle.hash()),
        };
        let losses = LossRow::all_of(battle, &result);
        Ok((result, losses))
    }
}

impl Batch {
    pub fn new(
        mut entries: Vec<BatchScenario>,
        seeds: RangeInclusive<u64>,
        bot_timeout: Duration,
        path: &Path,
        losses: Option<&Path>,
    ) -> Result<Batch> {
        let mut seen = BTreeSet::new();
        entries.retain(|entry| seen.insert(entry.key(0)));
        let keys: Vec<String> =
            entries.iter().take(1).flat_map(|entry| entry.settings.keys().cloned()).collect();
        let (out, rows) = BattleResult::open(path, &keys)?;
        let versions: BTreeSet<_> =
            rows.iter().map(|row| (&row.scenario, &row.settings, row.fingerprint)).collect();
        for BatchScenario { file, settings, fingerprint, .. } in &entries {
            let mut same = versions.range((file, settings, 0)..=(file, settings, u64::MAX));
            ensure!(
                same.all(|(.., version)| version == fingerprint),
                "{} holds battles of another version of {file}, or under other rules: give --out a new file",
                path.display()
            );
        }
        let (losses, loss_rows) = losses.map(|path| LossRow::open(path, &keys)).transpose()?.unzip();
        // The rows of a battle are in order, so its last has their number.
        let listed = loss_rows.into_iter().flatten().map(|row| (row.battle, row.number)).collect();
        let done = rows.iter().map(|row| (row.key(), row.units_lost())).collect();
        Ok(Batch { entries, seeds, bot_timeout, out, losses, done, listed })
    }

    /// A battle whose losses are wanted and missing is fought again for them.
    fn finished(&self) -> BTreeSet<BattleKey> {
        let has_losses = |key, lost| self.losses.is_none() || self.listed.get(key).unwrap_or(&0) >= lost;
        self.done.iter().filter(|(key, lost)| has_losses(*key, *lost)).map(|(key, _)| key.clone()).collect()
    }

    /// How many battles it has in all, and how many of them are in the files already.
    pub fn size(&self) -> (u64, u64) {
        let (seeds, finished) = ((self.seeds.end() - self.seeds.start()).saturating_add(1), self.finished());
        let done_of = |entry: &BatchScenario| {
            let within = finished.range(entry.key(*self.seeds.start())..=entry.key(*self.seeds.end()));
            within.filter(|(.., commanders)| *commanders == entry.commanders).count() as u64
        };
        (seeds.saturating_mul(self.entries.len() as u64), self.entries.iter().map(done_of).sum())
    }

    /// The files' last lines that [`run`](Self::run) will drop, though this batch did not write them.
    pub fn stray_lines(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        let files = || self.entries.iter().map(|entry| entry.file.as_str());
        [&self.out]
            .into_iter()
            .chain(&self.losses)
            .filter_map(move |it| Some((it.path(), it.stray_line(files())?)))
    }

    /// Fights what is left. `ended` hears of each battle; one that failed gets no row.
    pub fn run(self, threads: usize, mut ended: impl FnMut(Result<()>)) -> Result<()> {
        let finished = self.finished();
        let Batch { entries, seeds, bot_timeout, mut out, mut losses, done, listed } = self;
        [&mut out].into_iter().chain(&mut losses).try_for_each(Sheet::mend)?;
        // The queue owns the entries, so a scenario's tables are freed after its last battle.
        let battles =
            entries.into_iter().flat_map(|entry| seeds.clone().map(move |seed| (entry.clone(), seed)));
        let queue = Mutex::new(battles.filter(|(entry, seed)| !finished.contains(&entry.key(*seed))));
        let next = || queue.lock().ok()?.next();
        let mut add = |(result, rows): (BattleResult, Vec<LossRow>)| {
            // A battle is the same each time, so after a kill its list of losses only needs finishing.
            let missing = rows.iter().skip(listed.get(&result.key()).map_or(0, |count| *count as usize));
            if let Some(losses) = &mut losses {
                missing.into_iter().try_for_each(|row| losses.add(row))?;
            }
            if done.contains_key(&result.key()) { Ok(()) } else { out.add(&result) }
        };
        thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for sender in std::iter::repeat_n(sender, threads) {
                scope.spawn(move || {
                    cores::keep_work_on_this_thread();
                    std::iter::from_fn(next).try_for_each(|(entry, seed)| {
                        let fought = panic::catch_unwind(AssertUnwindSafe(|| entry.fight(seed, bot_timeout)));
                        let result =
                            fought.unwrap_or_else(|_| Err(anyhow!("the battle hit a fault in the game")));
                        sender.send(result.with_context(|| format!("{}, seed {seed}", entry.file))).ok()
                    })
                });
            }
            for result in results {
                match result {
                    Ok(result) => ended(Ok(add(result)?)),
                    Err(error) => ended(Err(error)),
                }
            }
            Ok(())
        })
    }
}
