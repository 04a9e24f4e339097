//! A battle stopped at one tick, with its own scenario, map and rules.

use std::path::Path;
use std::sync::Arc;

use scenario::{Readers, Scenario};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sim::{Battle, BattleState, RULES_VERSION};

use super::audit::Bounds;
use super::packed::Packed;
use super::replay::{Recorder, Recording};
use super::{Fault, FileKind, StoreError, envelope, soundness};

/// Quick to take from a battle; [`Save::write`] does the packing. `Commanders` is whatever the layers
/// above keep beside the battle, such as the AIs' memory.
pub struct Save<Commanders>(SaveFile<Commanders>, Option<Recorder>);

#[derive(Serialize, Deserialize)]
struct SaveFile<Commanders> {
    /// For a later release, which may have to mend a state that was made under these rules.
    rules_version: u32,
    scenario: Arc<Scenario>,
    battle: BattleState,
    command: Commanders,
    recording: Option<Recording>,
}

impl<Commanders: Serialize + DeserializeOwned> Save<Commanders> {
    pub fn of(battle: &Battle, command: Commanders, recorder: Option<Recorder>) -> Self {
        let (scenario, battle) = (battle.scenario().clone(), battle.state());
        Save(SaveFile { rules_version: RULES_VERSION, scenario, battle, command, recording: None }, recorder)
    }

    /// Replaces the file whole, or leaves it as it was.
    pub fn write(self, readers: Readers, path: &Path) -> Result<(), StoreError> {
        envelope::write_for(readers, path, FileKind::Save, &self.packed())
            .map_err(|fault| fault.in_file(path))
    }

    pub fn packed(self) -> Packed {
        Packed::of(&SaveFile { recording: self.1.map(Recorder::close), ..self.0 })
    }

    pub fn resume(path: &Path) -> Result<(Battle, Commanders, Option<Recorder>), StoreError> {
        envelope::read(path, FileKind::Save)
            .and_then(|body| Self::unpack(&body))
            .map_err(|fault| fault.in_file(path))
    }

    fn unpack(body: &Packed) -> Result<(Battle, Commanders, Option<Recorder>), Fault> {
        let SaveFile::<Commanders> { scenario, battle, command, recording, .. } = body.value()?;
        let bounds = soundness::check(&scenario)?;
        bounds.audit(&command)?;
        let battle = restore(scenario, &bounds, battle)?;
        let recorder = recording.map(|recording| Recorder::resume(recording, &bounds, battle.tick()));
        Ok((battle, command, recorder.transpose()?))
    }
}

pub(super) fn restore(scenario: Arc<Scenario>, bounds: &Bounds, state: BattleState) -> Result<Battle, Fault> {
    bounds.audit(&state)?;
    let battle = Battle::restore(scenario, state).map_err(Fault::damaged)?;
    battle.broken_invariant().map_or(Ok(battle), |broken| Err(Fault::Damaged(broken)))
}
