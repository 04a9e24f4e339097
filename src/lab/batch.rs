//! Many battles on all cores, each added to a results file as it ends.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use game::{Game, Men, Seat};
use model::{Event, SideId, Viewer};
use nav::cores;
use scenario::Scenario;
use store::{BattleKey, BattleResult, LossRow, RunIdentity, ScenarioVersions, Settings, Sheet, SideResult};

use super::appointments::{self, Appointment, EXEC};

/// Makes a variant's scenario when its battles come up, so that a large experiment need not hold them all.
pub struct ScenarioMaker {
    /// For the battle with this seed.
    pub make: Box<dyn Fn(u64) -> Result<Scenario> + Send + Sync>,
    pub depends_on_seed: bool,
    /// For the results, in place of each scenario's own.
    pub name: Option<String>,
    /// Of all that it is made from, but for the settings.
    pub identity: RunIdentity,
}

/// A scenario with its settings and its two commanders.
#[derive(Clone)]
pub struct BatchScenario {
    file: String,
    maker: Arc<ScenarioMaker>,
    made: Arc<Mutex<Option<Arc<Scenario>>>>,
    settings: Settings,
    inputs: Arc<RunIdentity>,
    fingerprint: u64,
    commanders: [Appointment; 2],
}

pub struct Batch {
    entries: Vec<BatchScenario>,
    seeds: RangeInclusive<u64>,
    bot_timeout: Duration,
    out: Sheet,
    losses: Option<Sheet>,
    /// The battles that `out` already holds, each with its number of losses.
    done: BTreeMap<BattleKey, u32>,
    /// The numbers of each battle's losses that `losses` already holds.
    listed: BTreeMap<BattleKey, BTreeSet<u32>>,
}

impl BatchScenario {
    /// A side with no commander `named` gets the AI that `sample`, one of the maker's scenarios, gives it.
    pub fn new(
        file: &str,
        maker: ScenarioMaker,
        sample: &Scenario,
        settings: &Settings,
        named: [Option<Appointment>; 2],
    ) -> Result<BatchScenario> {
        // Whatever the scenario names goes through here, and so is never a program.
        let own = Seat::both(sample, 0, None, None)?;
        let [first, second] = SideId::BOTH.map(|side| {
            named[side]
                .clone()
                .map_or_else(|| Appointment::read(own[side].commander().map_or("none", |it| it.name())), Ok)
        });
        let commanders = [first?, second?];
        let inputs = commanders.iter().fold(maker.identity.clone(), |all, it| all.and(&it.identity()));
        Ok(BatchScenario {
            file: file.to_owned(),
            made: Arc::default(),
            maker: Arc::new(maker),
            settings: settings.clone(),
            fingerprint: inputs.fingerprint(settings),
            inputs: Arc::new(inputs),
            commanders,
        })
    }

    /// With each commander on the other side.
    pub fn swapped(&self) -> BatchScenario {
        let mut entry = self.clone();
        entry.commanders.reverse();
        entry
    }

    fn key(&self, seed: u64) -> BattleKey {
        (self.fingerprint, seed, self.commanders.each_ref().map(|it| it.name().to_owned()))
    }

    fn scenario(&self, seed: u64) -> Result<Arc<Scenario>> {
        if self.maker.depends_on_seed {
            return Ok(Arc::new((self.maker.make)(seed)?));
        }
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(scenario) = &*made {
            return Ok(scenario.clone());
        }
        Ok(made.insert(Arc::new((self.maker.make)(0)?)).clone())
    }

    fn fight(&self, seed: u64, bot_timeout: Duration) -> Result<(BattleResult, Vec<LossRow>)> {
        let scenario = self.scenario(seed)?;
        let mut game = Game::new(scenario.clone(), seed, Seat::both(&scenario, seed, None, None)?);
        let unchanged = || self.commanders.iter().try_for_each(Appointment::check_unchanged);
        unchanged()?;
        appointments::appoint(&mut game, self.commanders.clone().map(Some), bot_timeout)?;
        let mut first_contact = [None; 2];
        game.play(scenario.setting.end(), |game| {
            for (side, second) in SideId::BOTH.into_iter().zip(&mut first_contact).filter(|it| it.1.is_none())
            {
                let mut events = game.battle().events(Viewer::Side(side)).iter();
                *second =
                    events.any(|it| matches!(it, Event::Sighted { .. })).then(|| game.battle().tick().0);
            }
            Ok(())
        })?;
        unchanged()?;
        let men = Men::of(game.battle());
        let (battle, setting) = (game.battle(), &scenario.setting);
        let objectives = setting.objectives.iter().zip(battle.situation(Viewer::Observer).holders);
        let result = BattleResult {
            scenario: self.file.clone(),
            name: self.maker.name.clone().unwrap_or_else(|| setting.name.clone()),
            settings: self.settings.clone(),
            inputs: self.inputs.clone(),
            fingerprint: self.fingerprint,
            seed,
            winner: battle.outcome().and_then(|outcome| outcome.winner),
            seconds: battle.tick().0,
            ending: battle.outcome().map(|outcome| scenario::word(&outcome.ending)).unwrap_or_default(),
            grade: battle.outcome().and_then(|it| it.grade).map(|it| scenario::word(&it)).unwrap_or_default(),
            sides: SideId::BOTH.map(|side| {
                SideResult::of(
                    battle,
                    side,
                    self.commanders[side].name(),
                    men[side].lost,
                    first_contact[side],
                )
            }),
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
        if let Some((file, difference)) = first_conflict(&entries, &rows) {
            bail!(
                "{} holds battles of another version of {file}, which differs in {difference}: give --out a new file",
                path.display()
            );
        }
        let (losses, loss_rows) = losses.map(|path| LossRow::open(path, &keys)).transpose()?.unzip();
        let mut listed = BTreeMap::<_, BTreeSet<u32>>::new();
        loss_rows
            .into_iter()
            .flatten()
            .for_each(|row| _ = listed.entry(row.battle).or_default().insert(row.number));
        let done = rows.iter().map(|row| (row.key(), row.units_lost())).collect();
        Ok(Batch { entries, seeds, bot_timeout, out, losses, done, listed })
    }

    /// A battle whose losses are wanted and missing is fought again for them.
    fn finished(&self) -> BTreeSet<BattleKey> {
        let has_losses = |key, lost: u32| {
            self.losses.is_none() || self.listed.get(key).map_or(0, BTreeSet::len) >= lost as usize
        };
        self.done.iter().filter(|(key, lost)| has_losses(*key, **lost)).map(|(key, _)| key.clone()).collect()
    }

    /// How many battles it has in all, and how many of them are in the files already.
    pub fn size(&self) -> (u64, u64) {
        let (seeds, finished) = ((self.seeds.end() - self.seeds.start()).saturating_add(1), self.finished());
        let done_of = |entry: &BatchScenario| {
            let within = finished.range(entry.key(*self.seeds.start())..=entry.key(*self.seeds.end()));
            let (.., own) = entry.key(0);
            within.filter(|(.., commanders)| *commanders == own).count() as u64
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
            let listed = listed.get(&result.key());
            let missing =
                rows.iter().filter(|row| listed.is_none_or(|numbers| !numbers.contains(&row.number)));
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

/// A scenario of which the rows have another version than the entries, and how it differs.
fn first_conflict<'a>(entries: &'a [BatchScenario], rows: &[BattleResult]) -> Option<(&'a str, String)> {
    let mut places = BTreeMap::new();
    for file in rows.iter().map(|row| &row.scenario).chain(entries.iter().map(|entry| &entry.file)) {
        places.entry(file).or_insert_with(|| BattleResult::place_of(file));
    }
    let mut versions = ScenarioVersions::default();
    rows.iter().for_each(|row| _ = versions.add(&places[&row.scenario], &row.inputs));
    // Without `inputs`, a row's fingerprint still shows that something differs.
    let bare: BTreeMap<_, _> = (rows.iter().filter(|row| row.inputs.is_empty()))
        .map(|row| ((&places[&row.scenario], row.fingerprint), row))
        .collect();
    let mut checked = BTreeSet::new();
    entries.iter().find_map(|entry| {
        let (place, (.., own)) = (&places[&entry.file], entry.key(0));
        let is_of_another = |row: &&BattleResult| {
            let has_other_bot = row.sides.iter().any(|it| it.ai.starts_with(EXEC) && !own.contains(&it.ai));
            let known = [&*entry.inputs, &entry.maker.identity].map(|it| it.fingerprint(&row.settings));
            !has_other_bot && !known.contains(&row.fingerprint)
        };
        let mut same = bare.range((place, 0)..=(place, u64::MAX)).map(|(_, row)| row);
        let is_unknown = checked.insert((place, &entry.inputs)) && same.any(is_of_another);
        let unknown = is_unknown.then(|| "its files, or in the release that fought them".to_owned());
        Some((&*entry.file, versions.add(place, &entry.inputs).or(unknown)?))
    })
}
