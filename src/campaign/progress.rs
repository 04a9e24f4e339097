//! The folder in which a campaign under way is kept: its progress, the last good copy of that, and its battles.

use std::fs;
use std::path::{Path, PathBuf};

use game::Game;
use serde::de::DeserializeOwned;
use store::{Fault, FileKind, Packed, StoreError, envelope};

use crate::{Campaign, CampaignError};

#[derive(Clone, Debug, PartialEq)]
pub struct ProgressFolder(pub PathBuf);

impl ProgressFolder {
    pub fn file(&self) -> PathBuf {
        self.0.join("progress.campaign")
    }

    pub fn last_good_file(&self) -> PathBuf {
        self.0.join("previous.campaign")
    }

    /// A written campaign's own copy of its scenarios. They are large and never change, so they are written once.
    fn scenarios_file(&self) -> PathBuf {
        self.0.join("scenarios.campaign")
    }

    /// Of the battle that has so many before it.
    pub fn battle_save(&self, battles_before: usize) -> PathBuf {
        self.0.join(format!("battle-{}.save", battles_before + 1))
    }

    pub fn quick_save(&self, battles_before: usize) -> PathBuf {
        self.0.join(format!("battle-{}-quick.save", battles_before + 1))
    }

    pub fn replay(&self, battles_before: usize) -> PathBuf {
        self.battle_save(battles_before).with_extension("replay")
    }

    pub fn is_used(&self) -> bool {
        self.file().exists() || self.last_good_file().exists()
    }

    pub fn read(&self) -> Result<Campaign, StoreError> {
        self.read_from(&self.file())
    }

    /// As it was before it was last written.
    pub fn read_last_good(&self) -> Result<Campaign, StoreError> {
        self.read_from(&self.last_good_file())
    }

    /// In place of one that had fought no battle, if there is any.
    pub fn begin(&self, campaign: &Campaign) -> Result<(), StoreError> {
        _ = [self.last_good_file(), self.file()].map(fs::remove_file);
        self.write(campaign)
    }

    /// A kill at any moment leaves a whole file. One that is damaged is kept aside, and never becomes the last good one.
    pub fn write(&self, campaign: &Campaign) -> Result<(), StoreError> {
        let (file, previous) = (self.file(), self.last_good_file());
        let failed = |error| Fault::Write(error).in_file(&self.0);
        fs::create_dir_all(&self.0).map_err(failed)?;
        let (mut campaign, scenarios_file) = (campaign.clone(), self.scenarios_file());
        let scenarios = campaign.scenarios_mut().map(std::mem::take);
        if let Some(scenarios) = scenarios.filter(|_| !file.exists() || !scenarios_file.exists()) {
            envelope::write(&scenarios_file, FileKind::Campaign, &Packed::of(&scenarios))
                .map_err(|fault| fault.in_file(&scenarios_file))?;
        }
        match envelope::read(&file, FileKind::Campaign) {
            Ok(body) => {
                envelope::write(&previous, FileKind::Campaign, &body).map_err(|it| it.in_file(&previous))?
            }
            Err(_) if file.exists() => fs::rename(&file, file.with_extension("damaged")).map_err(failed)?,
            Err(_) => {}
        }
        envelope::write(&file, FileKind::Campaign, &Packed::of(&campaign))
            .map_err(|fault| fault.in_file(&file))?;
        // The last battle's save stays, for the last good copy to go on from.
        if let Some(older) = campaign.history().len().checked_sub(2) {
            _ = [self.battle_save(older), self.quick_save(older)].map(fs::remove_file);
        }
        Ok(())
    }

    pub fn has_battle_under_way(&self, campaign: &Campaign) -> bool {
        !campaign.is_over() && self.battle_save(campaign.history().len()).exists()
    }

    /// The next battle from this save, or else as it was left, or else at its start.
    pub fn resume(&self, campaign: &Campaign, save: Option<&Path>) -> Result<Game, CampaignError> {
        if save.is_none() && !self.has_battle_under_way(campaign) {
            return campaign.game();
        }
        let path = save.map_or_else(|| self.battle_save(campaign.history().len()), Path::to_owned);
        let (saved, wanted) = (Game::load(&path)?, campaign.scenario().ok_or(CampaignError::Over)?);
        if saved.battle().seed() != wanted.seed || saved.battle().scenario().formations != wanted.formations {
            return Err(Fault::Damaged("it is not this campaign's next battle".into()).in_file(&path).into());
        }
        Ok(saved)
    }

    fn read_from(&self, path: &Path) -> Result<Campaign, StoreError> {
        let mut campaign: Campaign = value_in(path)?;
        if let Some(scenarios) = campaign.scenarios_mut().filter(|scenarios| scenarios.is_empty()) {
            *scenarios = value_in(&self.scenarios_file())?;
        }
        campaign.check().map(|()| campaign).map_err(|fault| fault.in_file(path))
    }
}

fn value_in<T: DeserializeOwned>(path: &Path) -> Result<T, StoreError> {
    envelope::read(path, FileKind::Campaign)
        .and_then(|body| body.value())
        .map_err(|fault| fault.in_file(path))
}
