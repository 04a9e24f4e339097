//! A campaign that the player has under way, with the folder that it is kept in.

use campaign::{Campaign, ProgressFolder};
use game::Game;
use store::{Replay, StoreError};

#[derive(Clone)]
pub struct CampaignRun {
    pub campaign: Campaign,
    pub folder: ProgressFolder,
}

/// A file that could not be read, and why.
pub enum Damage {
    /// The run is then the last good copy.
    Progress(String),
    Battle(String),
}

/// So that a campaign does not go the same way each time that it is begun.
pub fn fresh_seed() -> u64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() % 100_000
}

impl CampaignRun {
    pub fn open(folder: ProgressFolder) -> Result<(CampaignRun, Option<Damage>), StoreError> {
        let (campaign, damage) = match folder.read() {
            Ok(campaign) => (campaign, None),
            Err(error) => match folder.read_last_good() {
                Ok(campaign) => (campaign, Some(Damage::Progress(error.to_string()))),
                Err(_) => return Err(error),
            },
        };
        Ok((CampaignRun { campaign, folder }, damage))
    }

    pub fn save(&self) -> Result<(), StoreError> {
        self.folder.write(&self.campaign)
    }

    pub fn battle_save(&self) -> std::path::PathBuf {
        self.folder.battle_save(self.campaign.history().len())
    }

    pub fn quick_save(&self) -> std::path::PathBuf {
        self.folder.quick_save(self.campaign.history().len())
    }

    /// The replay shows all of the enemy, so it stays with the campaign until that is over.
    pub fn conclude(&mut self, game: &Game, replay: &Replay) -> anyhow::Result<()> {
        let path = self.folder.replay(self.campaign.history().len());
        self.campaign.conclude(game.battle())?;
        self.save()?;
        Ok(replay.write(&path)?)
    }
}
